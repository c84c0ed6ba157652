/* Time zones: between moments and what wall clocks showed. */
#include "core/time/clock.h"

#include <stdatomic.h>
#include <time.h>

enum { DAY_COUNT = 47482, /* 1970 to 2099 */ OFFSET_BIAS = 100000, OFFSET_CHANGES = 1 };

struct Zone {
    GTimeZone *rules;
    char *name;
    int year_start;
    /* For each day: 0 until looked up, OFFSET_CHANGES near a clock change, else OFFSET_BIAS + the offset from UTC.
     * Asking GLib for every time would cost as much as reading the rest of a row. */
    atomic_int *days;
};

Zone *zone_new(const char *name, GError **error) {
    GTimeZone *rules = name ? g_time_zone_new_identifier(name) : g_time_zone_new_local();
    if (!rules) {
        fail_usage(error, "unknown time zone \"%s\"; use a name such as Asia/Shanghai, Europe/Berlin or UTC", name);
        return NULL;
    }
    Zone *zone = g_new0(Zone, 1);
    zone->rules = rules;
    zone->year_start = 1;
    zone->name = g_strdup(g_time_zone_get_identifier(rules));
    zone->days = g_new0(atomic_int, DAY_COUNT);
    return zone;
}

void zone_free(Zone *zone) {
    if (!zone)
        return;
    g_time_zone_unref(zone->rules);
    g_free(zone->name);
    g_free(zone->days);
    g_free(zone);
}

const char *zone_name(const Zone *zone) {
    return zone->name;
}

int zone_year_start(const Zone *zone) {
    return zone->year_start;
}

void zone_set_year_start(Zone *zone, int month) {
    zone->year_start = month;
}

static int offset_at(const Zone *zone, Time time) {
    return g_time_zone_get_offset(zone->rules, g_time_zone_find_interval(zone->rules, G_TIME_TYPE_UNIVERSAL, time));
}

/* Whether one offset holds for a day either side of `time`, which may therefore be local or universal. */
static bool steady_offset(const Zone *zone, Time time, int *offset) {
    const int64_t day = CLAMP(time / DAY, 0, DAY_COUNT - 1);
    int known = atomic_load_explicit(&zone->days[day], memory_order_relaxed);
    if (known == 0) {
        const int before = offset_at(zone, (day - 1) * DAY);
        known = before == offset_at(zone, (day + 2) * DAY) ? OFFSET_BIAS + before : OFFSET_CHANGES;
        atomic_store_explicit(&zone->days[day], known, memory_order_relaxed);
    }
    *offset = known - OFFSET_BIAS;
    return known != OFFSET_CHANGES;
}

bool civil_is_valid(Civil civil) {
    static const int lengths[] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    return civil.year >= 1970 && civil.year <= 2099 && civil.month >= 1 && civil.month <= 12 && civil.day >= 1 &&
           civil.day <= lengths[civil.month - 1] + (civil.month == 2 && civil.year % 4 == 0) && civil.hour >= 0 &&
           civil.hour < 24 && civil.minute >= 0 && civil.minute < 60 && civil.second >= 0 && civil.second < 60;
}

/* Every fourth year from 1970 to 2099 is a leap year. */
Time civil_as_utc(Civil civil) {
    static const int days_before[] = {0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334};
    const int leap_days = (civil.year - 1969) / 4 + (civil.month > 2 && civil.year % 4 == 0);
    const int days = (civil.year - 1970) * 365 + leap_days + days_before[civil.month - 1] + civil.day - 1;
    return days * DAY + civil.hour * HOUR + civil.minute * MINUTE + civil.second;
}

Civil civil_of_utc(Time time) {
    struct tm parts = {0};
    gmtime_r(&(time_t){time}, &parts);
    return (Civil){parts.tm_year + 1900, parts.tm_mon + 1, parts.tm_mday, parts.tm_hour, parts.tm_min, parts.tm_sec};
}

int civil_weekday(Civil civil) {
    return (int)((civil_as_utc(civil) / DAY + 4) % 7);
}

static Reading resolve_near_change(const Zone *zone, Time local) {
    const int before = offset_at(zone, local - DAY), after = offset_at(zone, local + DAY);
    const bool fits_before = offset_at(zone, local - before) == before;
    const bool fits_after = offset_at(zone, local - after) == after;
    if (fits_before || fits_after)
        return (Reading){local - (fits_before ? before : after), local - (fits_after ? after : before)};
    gint64 changed = local;
    const int interval = g_time_zone_adjust_time(zone->rules, G_TIME_TYPE_STANDARD, &changed);
    const Time time = changed - g_time_zone_get_offset(zone->rules, interval);
    return (Reading){time, time};
}

Reading zone_resolve(const Zone *zone, Civil civil) {
    const Time local = civil_as_utc(civil);
    int offset = 0;
    if (!steady_offset(zone, local, &offset))
        return resolve_near_change(zone, local);
    const Time time = MAX(local - offset, 0);
    return (Reading){time, time};
}

Civil zone_civil(const Zone *zone, Time time) {
    int offset = 0;
    if (!steady_offset(zone, time, &offset))
        offset = offset_at(zone, time);
    return civil_of_utc(time + offset);
}
