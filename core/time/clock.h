/* Moments, periods, time zones and the calendar. Years run from 1970 to 2099. */
#pragma once

#include "core/base/fail.h"
#include "core/base/parse.h"

/* Unix seconds, or UNKNOWN. */
typedef int64_t Time;

/* `from` is included and `to` is not. */
typedef struct {
    Time from, to;
} Period;

#define TIME_MAX INT64_C(4102444800) /* 2100-01-01 */
#define ALL_TIME ((Period){0, TIME_MAX})

static inline bool period_holds(Period period, Time time) {
    return time >= period.from && time < period.to;
}

/* Whether `part` begins no earlier and ends no later. */
static inline bool period_contains(Period period, Period part) {
    return period.from <= part.from && part.to <= period.to;
}

/* The seconds that the two have in common. */
static inline int64_t period_overlap(Period a, Period b) {
    const int64_t seconds = MIN(a.to, b.to) - MAX(a.from, b.from);
    return MAX(seconds, 0);
}

/* What they have in common. Where that is nothing, `from` is not before `to`. */
static inline Period period_within(Period period, Period bounds) {
    return (Period){MAX(period.from, bounds.from), MIN(period.to, bounds.to)};
}

/* What a wall clock shows. Months and days count from 1. */
typedef struct {
    int year, month, day, hour, minute, second;
} Civil;

bool civil_is_valid(Civil civil);
/* The moment at which clocks in UTC showed it. */
Time civil_as_utc(Civil civil);
/* The reverse. */
Civil civil_of_utc(Time time);
/* 0 is Sunday. */
int civil_weekday(Civil civil);

/* A time zone. Safe to share between threads. */
typedef struct Zone Zone;

/* `name` is an IANA name such as "Asia/Shanghai", or NULL for the system's zone. */
Zone *zone_new(const char *name, GError **error);
void zone_free(Zone *zone);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Zone, zone_free)
const char *zone_name(const Zone *zone);
/* The month in which years and their first quarters begin; at first January. Set it before the zone is shared. */
int zone_year_start(const Zone *zone);
void zone_set_year_start(Zone *zone, int month);

/* The moments at which clocks showed one reading. They differ only in the hour that is repeated in autumn. */
typedef struct {
    Time first, last;
} Reading;

/* `civil` must be valid. A reading that was skipped in spring gives the moment of the change. */
Reading zone_resolve(const Zone *zone, Civil civil);
Civil zone_civil(const Zone *zone, Time time);

/* Picks one moment for each of `count` readings that happened in that order. Readings whose `first` is UNKNOWN stay
 * unknown. If `last_gap` is not UNKNOWN it is the seconds expected between the last two. Returns false if the choice
 * was a guess. */
bool time_settle_readings(const Reading *readings, size_t count, int64_t last_gap, Time *times);

/* A date ("2026-11-05", "2026/11/5", "2026年11月5日", "05.11.2026", "5 Nov 2026", "Nov 5, 2026"), optionally with "T"
 * or a blank and "HH:MM[:SS]", optionally with "Z" or an offset; or Unix seconds. "11/05/2026" is ambiguous and fails.
 */
bool time_parse(Span text, const Zone *zone, Reading *reading);

/* "2026-11-05T14:30:00" and its NUL. */
enum { TIME_TEXT_SIZE = 20 };
/* Returns `text`. */
char *time_format(Time time, const Zone *zone, char text[static TIME_TEXT_SIZE]);

typedef enum { BY_HOUR, BY_DAY, BY_WEEK, BY_MONTH, BY_QUARTER, BY_YEAR, CALENDAR_UNIT_COUNT } CalendarUnit;

/* The local hour, day or longer unit that holds `time`. Weeks begin on Monday, and quarters and years follow
 * zone_year_start(). */
Period calendar_period(const Zone *zone, CalendarUnit unit, Time time);
/* "2026-11-05T14:00", "2026-11-05", "2026-W45", "2026-11", "2026-Q4" or "2026". A fiscal year has the number of the
 * calendar year in which it begins. Returns `text`. */
char *calendar_label(const Zone *zone, CalendarUnit unit, Time time, char text[static TIME_TEXT_SIZE]);
/* Whether both its ends are the beginning of such a unit. */
bool period_is_in_whole(Period period, const Zone *zone, CalendarUnit unit);
/* The period before: as many whole months or days if `period` is made of those, else as many seconds. */
Period period_previous(Period period, const Zone *zone);

/* "2026-11" for a month, else "2026-11-01..2026-11-15" with the last day included, or two moments. Interned. */
const char *period_label(Period period, const Zone *zone);
