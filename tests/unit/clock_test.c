#include "core/time/clock.h"
#include "tests/support/suite.h"

static const char *const zones[] = {
    "UTC", "Europe/Berlin", "America/New_York", "Asia/Kathmandu", "Australia/Lord_Howe", "America/Santiago"};

START_TEST(spellings_of_one_moment) {
    /* date -d '2026-11-05 14:30 +0800' +%s */
    const Time moment = 1793860200;
    static const char *const good[] = {
        "2026-11-05T14:30:00",       "2026-11-05 14:30",   "2026/11/5 14:30:00",     "2026年11月5日 14:30",
        "05.11.2026 14:30",          "5 Nov 2026 2:30 PM", "November 5, 2026 14:30", "2026-11-05T06:30:00Z",
        "2026-11-05T01:30:00-05:00", "1793860200"};
    static const char *const bad[] = {
        "",         "11/05/2026",         "05-11-2026", "20261105", "2026-02-29", "2026-11-05T24:00:00", "2026-11-05x",
        "14:30:00", "2026-1x-05T14:30:00"};
    g_autoptr(Zone) zone = zone_new("Asia/Shanghai", NULL);
    Reading reading;
    for (size_t i = 0; i < G_N_ELEMENTS(good); i++)
        ck_assert_msg(time_parse(span_of(good[i]), zone, &reading) && reading.first == moment, "%s", good[i]);
    for (size_t i = 0; i < G_N_ELEMENTS(bad); i++)
        ck_assert_msg(!time_parse(span_of(bad[i]), zone, &reading), "%s", bad[i]);
}

START_TEST(times_agree_with_glib_and_read_back) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (size_t i = 0; i < G_N_ELEMENTS(zones); i++) {
        g_autoptr(Zone) zone = zone_new(zones[i], NULL);
        g_autoptr(GTimeZone) rules = g_time_zone_new_identifier(zones[i]);
        for (Time time = 1735689600; time < 1735689600 + 400 * DAY; time += g_rand_int_range(random, 1, 2 * HOUR)) {
            g_autoptr(GDateTime) universal = g_date_time_new_from_unix_utc(time);
            g_autoptr(GDateTime) local = g_date_time_to_timezone(universal, rules);
            g_autofree char *wanted = g_date_time_format(local, "%Y-%m-%dT%H:%M:%S");
            char text[TIME_TEXT_SIZE];
            Reading reading;
            if (strcmp(time_format(time, zone, text), wanted) != 0 || !time_parse(span_of(text), zone, &reading) ||
                (reading.first != time && reading.last != time))
                ck_abort_msg("%s in %s", wanted, zones[i]);
        }
    }
}

START_TEST(days_and_months_tile_the_year) {
    for (size_t i = 0; i < G_N_ELEMENTS(zones); i++) {
        g_autoptr(Zone) zone = zone_new(zones[i], NULL);
        const Period year = {zone_resolve(zone, (Civil){2028, 1, 1}).first,
                             zone_resolve(zone, (Civil){2029, 1, 1}).first};
        static const int COUNTS[] = {[BY_DAY] = 366, [BY_MONTH] = 12, [BY_QUARTER] = 4, [BY_YEAR] = 1};
        for (CalendarUnit unit = BY_DAY; unit <= BY_YEAR; unit++) {
            if (unit == BY_WEEK)
                continue;
            int count = 0;
            for (Time at = year.from; at < year.to; at = calendar_period(zone, unit, at).to, count++)
                ck_assert_int_eq(calendar_period(zone, unit, at + HOUR).from, at);
            ck_assert_int_eq(count, COUNTS[unit]);
        }
        ck_assert_int_eq(period_previous(year, zone).from, zone_resolve(zone, (Civil){2027, 1, 1}).first);
    }
}

/* As `date +%G-W%V` gives them. */
START_TEST(weeks_follow_iso_8601) {
    static const struct {
        Civil day;
        const char *label;
    } CASES[] = {{{2027, 1, 3}, "2026-W53"},
                 {{2027, 1, 4}, "2027-W01"},
                 {{2024, 12, 30}, "2025-W01"},
                 {{2026, 11, 5}, "2026-W45"}};
    g_autoptr(Zone) zone = zone_new("Asia/Shanghai", NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        const Time time = zone_resolve(zone, CASES[i].day).first;
        const Period week = calendar_period(zone, BY_WEEK, time);
        char label[TIME_TEXT_SIZE];
        ck_assert_str_eq(calendar_label(zone, BY_WEEK, time, label), CASES[i].label);
        ck_assert(period_holds(week, time) && week.to - week.from == 7 * DAY);
        ck_assert_int_eq(civil_weekday(zone_civil(zone, week.from)), 1);
    }
}

START_TEST(the_repeated_hour_is_settled_by_order_and_length) {
    Time times[2];
    ck_assert(time_settle_readings((Reading[]){{2400, 6000}, {600, 4200}}, 2, 1800, times));
    ck_assert(times[0] == 2400 && times[1] == 4200);
    ck_assert(time_settle_readings((Reading[]){{300, 3900}, {7500, 7500}}, 2, 3600, times));
    ck_assert_int_eq(times[0], 3900);
    ck_assert(!time_settle_readings((Reading[]){{600, 4200}, {1200, 4800}}, 2, 600, times));
}

SUITE(clock, spellings_of_one_moment, times_agree_with_glib_and_read_back, days_and_months_tile_the_year,
      weeks_follow_iso_8601, the_repeated_hour_is_settled_by_order_and_length)
