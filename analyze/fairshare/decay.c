#include "analyze/fairshare/decay.h"

#define NEGLIGIBLE 1e-6

/* A time in which the policy stayed the same. */
typedef struct {
    Period period;
    double rate;     /* usage shrinks by f = e^-rate each second */
    int64_t pass;    /* seconds between Slurm's decay passes; 0 for smooth decay */
    double per_pass; /* p f^p / (1 - f^p): what endless passes of p seconds add up to */
    double carry;    /* what later stretches leave of this one's usage */
} DecayStretch;

struct Decay {
    GArray *stretches; /* latest first */
    Time start;
};

/* Slurm's factor for a second is 1 - 0.693 / half-life. LSF's usage falls to a tenth in HIST_HOURS. */
static DecayStretch stretch_of(Period period, const SitePolicy *policy, int64_t half_life) {
    DecayStretch stretch = {.period = period};
    if (policy->algorithm == SHARING_LSF && half_life == UNKNOWN) {
        stretch.rate = policy->hist_hours > 0 ? G_LN10 / (policy->hist_hours * HOUR) : 0;
    } else if (policy->algorithm == SHARING_LSF) {
        stretch.rate = half_life > 0 ? G_LN2 / (double)half_life : 0;
    } else {
        const int64_t seconds = half_life == UNKNOWN ? policy->half_life : half_life;
        stretch.rate = seconds > 0 ? -log1p(-0.693 / (double)seconds) : 0;
        stretch.pass = policy->calc_period;
        stretch.per_pass = seconds > 0 ? (double)stretch.pass / expm1(stretch.rate * (double)stretch.pass) : 0;
    }
    return stretch;
}

double decay_rate(const SitePolicy *policy) {
    return stretch_of((Period){0}, policy, UNKNOWN).rate;
}

/* The latest reset before `time`, or 0. Weeks begin on Sunday. */
static Time last_reset(Reset reset, const Zone *zone, Time time) {
    if (reset == RESET_UNKNOWN || reset == RESET_NEVER)
        return 0;
    const CalendarUnit unit = reset == RESET_DAILY || reset == RESET_WEEKLY ? BY_DAY : BY_MONTH;
    while (time > 0) {
        time = calendar_period(zone, unit, time - 1).from;
        const Civil day = zone_civil(zone, time);
        const bool between = (reset == RESET_WEEKLY && civil_weekday(day) != 0) ||
                             (reset == RESET_QUARTERLY && day.month % 3 != 1) ||
                             (reset == RESET_YEARLY && day.month != 1);
        if (!between)
            break;
    }
    return MAX(time, 0);
}

static double left_after(const DecayStretch *stretch, int64_t seconds) {
    return exp(-stretch->rate * (double)seconds);
}

/* Adds the stretch before those that `decay` has, from `start` at the earliest. */
static void reach_back(Decay *decay, DecayStretch stretch, Time start) {
    DecayStretch *later =
        decay->stretches->len ? &g_array_index(decay->stretches, DecayStretch, decay->stretches->len - 1) : NULL;
    stretch.carry = later ? later->carry * left_after(later, later->period.to - later->period.from) : 1;
    if (stretch.rate > 0)
        start = (Time)fmax((double)start, (double)stretch.period.to - log(stretch.carry / NEGLIGIBLE) / stretch.rate);
    decay->start = stretch.period.from = CLAMP(start, stretch.period.from, stretch.period.to);
    if (later && later->rate == stretch.rate && later->pass == stretch.pass)
        later->period.from = stretch.period.from;
    else
        g_array_append_val(decay->stretches, stretch);
}

Decay *decay_new(const Rules *rules, const char *queue, Time at, int64_t half_life, GError **error) {
    g_autoptr(GArray) periods = site_periods(rules->site, SITE_POLICY, (Period){0, MAX(at, 1)}, error);
    if (!periods)
        return NULL;
    g_autoptr(Decay) decay = g_new0(Decay, 1);
    decay->stretches = g_array_new(false, false, sizeof(DecayStretch));
    for (guint i = periods->len; i-- > 0;) {
        const Period period = g_array_index(periods, Period, i);
        SitePolicy policy;
        if (!rules_policy(rules, period.from, queue, &policy, error))
            return NULL;
        const Time reset = last_reset(policy.reset, ledger_zone(rules->scope->ledger), period.to);
        reach_back(decay, stretch_of(period, &policy, half_life), reset);
        if (decay->start > period.from || reset == period.from)
            break;
    }
    return g_steal_pointer(&decay);
}

void decay_free(Decay *decay) {
    if (!decay)
        return;
    g_array_unref(decay->stretches);
    g_free(decay);
}

Time decay_start(const Decay *decay) {
    return decay->start;
}

double decay_weight(const Decay *decay, Time time) {
    for (guint i = 0; i < decay->stretches->len; i++) {
        const DecayStretch *stretch = &g_array_index(decay->stretches, DecayStretch, i);
        if (time >= stretch->period.from)
            return stretch->carry * left_after(stretch, MAX(stretch->period.to - time, 0));
    }
    return 0;
}

/* Use that began `began` and ended `ended` seconds ago, as slurmctld charges it (priority_multifactor.c). Each pass
 * multiplies usage by f^p, and then a running job adds n f^n for its n new seconds. A job that ends between passes adds
 * its n f^n at once, and the next pass decays that by a whole p. The latest pass is taken to be now. */
static double left_by_passes(const DecayStretch *stretch, int64_t began, int64_t ended) {
    const int64_t pass = stretch->pass;
    const int64_t first = began / pass * pass, last = divide_up(ended, pass) * pass; /* ages of the passes it saw */
    if (last > first)
        return (double)(began - ended) * left_after(stretch, began - ended + last);
    return (double)(began - first) * left_after(stretch, began) +
           stretch->per_pass * (left_after(stretch, last) - left_after(stretch, first)) +
           (double)(last - ended) * left_after(stretch, last - ended + last);
}

double decay_seconds(const Decay *decay, Period use) {
    double sum = 0;
    for (guint i = 0; i < decay->stretches->len; i++) {
        const DecayStretch *stretch = &g_array_index(decay->stretches, DecayStretch, i);
        const int64_t seconds = period_overlap(use, stretch->period), ended = MAX(stretch->period.to - use.to, 0);
        if (seconds == 0)
            continue;
        if (stretch->rate == 0)
            sum += stretch->carry * (double)seconds;
        else if (stretch->pass > 0)
            sum += stretch->carry * left_by_passes(stretch, ended + seconds, ended);
        else
            sum += stretch->carry * left_after(stretch, ended) * (1 - left_after(stretch, seconds)) / stretch->rate;
    }
    return sum;
}
