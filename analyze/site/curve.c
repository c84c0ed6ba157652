#include "analyze/site/curve.h"

#include "core/base/sort.h"

#include <math.h>

/* A time and a float in one number, which sorts by the time. A double sums floats of like size without rounding, so the
 * sum comes back to exactly 0 when all have ended. */
typedef uint64_t TimedAmount;

struct Curve {
    GArray *points; /* of TimedAmount: the changes as they were added or, once settled, each level from its time on */
    bool settled;
};

/* What rounding to floats may leave between two amounts that are the same. */
static const double TOLERANCE = 1e-6;

static uint32_t bits_of(float amount) {
    uint32_t bits;
    memcpy(&bits, &amount, sizeof bits);
    return bits;
}

static double amount_in(uint64_t key) {
    const uint32_t bits = (uint32_t)key;
    float amount;
    memcpy(&amount, &bits, sizeof amount);
    return amount;
}

static TimedAmount timed(Time time, float amount) {
    return (uint64_t)time << 32 | bits_of(amount);
}

static Time time_in(TimedAmount point) {
    return (Time)(point >> 32);
}

Curve *curve_new(void) {
    Curve *curve = g_new(Curve, 1);
    *curve = (Curve){g_array_new(false, false, sizeof(TimedAmount))};
    return curve;
}

void curve_free(Curve *curve) {
    if (curve)
        g_array_unref(curve->points);
    g_free(curve);
}

/* An unknown stretch begins with plus infinity and ends with minus infinity. */
void curve_add(Curve *curve, Period period, double amount) {
    g_assert(!curve->settled);
    period = period_within(period, ALL_TIME);
    if (period.from >= period.to || amount == 0)
        return;
    const float change = isfinite((float)amount) ? (float)amount : INFINITY;
    const TimedAmount points[] = {timed(period.from, change), timed(period.to, -change)};
    g_array_append_vals(curve->points, points, G_N_ELEMENTS(points));
}

static void settle(Curve *curve) {
    TimedAmount *points = (TimedAmount *)(void *)curve->points->data;
    const guint count = curve->points->len;
    sort_keys_above(points, count, 32);
    guint kept = 0;
    double sum = 0;
    int64_t unknown = 0;
    for (guint i = 0; i < count; i++) {
        const double change = amount_in(points[i]);
        if (isinf(change))
            unknown += change > 0 ? 1 : -1;
        else
            sum += change;
        if (i + 1 == count || time_in(points[i + 1]) != time_in(points[i]))
            points[kept++] = timed(time_in(points[i]), unknown ? NAN : (float)sum);
    }
    g_array_set_size(curve->points, kept);
    curve->settled = true;
}

/* Goes through the stretches of a period in which the sum stays the same. */
typedef struct {
    const TimedAmount *next, *end;
    Period stretch;
    Time until;
    double level;
} CurveWalk;

static CurveWalk walk_begin(Curve *curve, Period period) {
    CurveWalk walk = {.stretch = {period.from, period.from}, .until = period.to};
    if (!curve || curve->points->len == 0)
        return walk;
    if (!curve->settled)
        settle(curve);
    const TimedAmount *points = &g_array_index(curve->points, TimedAmount, 0);
    const size_t passed = sort_first_from(points, curve->points->len, timed(CLAMP(period.from + 1, 0, UINT32_MAX), 0));
    walk.next = points + passed;
    walk.end = points + curve->points->len;
    walk.level = passed > 0 ? amount_in(points[passed - 1]) : 0;
    return walk;
}

static bool walk_next(CurveWalk *walk) {
    const Time from = walk->stretch.to;
    if (walk->next != walk->end && time_in(*walk->next) == from)
        walk->level = amount_in(*walk->next++);
    walk->stretch = (Period){from, walk->next != walk->end ? MIN(time_in(*walk->next), walk->until) : walk->until};
    return from < walk->until;
}

static int64_t walk_seconds(const CurveWalk *walk) {
    return walk->stretch.to - walk->stretch.from;
}

double curve_integral(Curve *curve, Period period) {
    double sum = 0;
    for (CurveWalk walk = walk_begin(curve, period); walk_next(&walk);)
        sum += walk.level * (double)walk_seconds(&walk);
    return sum;
}

double curve_peak(Curve *curve, Period period) {
    double peak = 0;
    for (CurveWalk walk = walk_begin(curve, period); walk_next(&walk);) {
        if (isnan(walk.level))
            return NAN;
        peak = MAX(peak, walk.level);
    }
    return peak;
}

/* The bits of floats from 0 sort as the floats do. */
double curve_quantile(Curve *curve, Period period, double share) {
    g_autoptr(GArray) levels = g_array_new(false, false, sizeof(uint64_t));
    for (CurveWalk walk = walk_begin(curve, period); walk_next(&walk);) {
        if (isnan(walk.level))
            return NAN;
        const uint64_t key =
            (uint64_t)bits_of(walk.level > 0 ? (float)walk.level : 0) << 32 | (uint64_t)walk_seconds(&walk);
        g_array_append_val(levels, key);
    }
    sort_keys_above((uint64_t *)(void *)levels->data, levels->len, 32);
    const double needed = share * (double)(period.to - period.from) - TOLERANCE;
    double seconds = 0;
    for (guint i = 0; i < levels->len; i++) {
        const uint64_t key = g_array_index(levels, uint64_t, i);
        seconds += (uint32_t)key;
        if (seconds >= needed)
            return amount_in(key >> 32);
    }
    return NAN;
}

double curve_seconds_at(Curve *curve, Curve *ceiling, Period period) {
    double seconds = 0;
    for (CurveWalk limit = walk_begin(ceiling, period); walk_next(&limit);) {
        for (CurveWalk walk = walk_begin(curve, limit.stretch); walk_next(&walk);) {
            if (isnan(walk.level) || isnan(limit.level))
                return NAN;
            if (walk.level > TOLERANCE && walk.level >= limit.level * (1 - TOLERANCE))
                seconds += (double)walk_seconds(&walk);
        }
    }
    return seconds;
}
