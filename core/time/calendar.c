/* Local hours, days, weeks, months, quarters and years. */
#include "core/time/clock.h"

static Time midnight(const Zone *zone, Civil day) {
    if (day.year < 1970 || day.year > 2099)
        return day.year < 1970 ? 0 : TIME_MAX;
    return zone_resolve(zone, (Civil){day.year, day.month, day.day}).first;
}

/* Months are numbered from January of the year 0. */
static Time month_start(const Zone *zone, int month) {
    return midnight(zone, (Civil){month / 12, month % 12 + 1, 1});
}

static int months_into_year(const Zone *zone, Civil civil) {
    return (civil.month - zone_year_start(zone) + 12) % 12;
}

static Civil days_later(Civil day, int days) {
    return civil_of_utc(civil_as_utc((Civil){day.year, day.month, day.day}) + days * DAY);
}

static int days_since_monday(Civil day) {
    return (civil_weekday(day) + 6) % 7;
}

static Period period_holding(const Zone *zone, CalendarUnit unit, Civil civil) {
    if (unit == BY_DAY)
        return (Period){midnight(zone, civil), midnight(zone, days_later(civil, 1))};
    if (unit == BY_WEEK) {
        const int past = days_since_monday(civil);
        return (Period){midnight(zone, days_later(civil, -past)), midnight(zone, days_later(civil, 7 - past))};
    }
    static const int MONTHS[] = {[BY_MONTH] = 1, [BY_QUARTER] = 3, [BY_YEAR] = 12};
    const int first = civil.year * 12 + civil.month - 1 - months_into_year(zone, civil) % MONTHS[unit];
    return (Period){month_start(zone, first), month_start(zone, first + MONTHS[unit])};
}

Period calendar_period(const Zone *zone, CalendarUnit unit, Time time) {
    const Civil civil = zone_civil(zone, time);
    if (unit == BY_HOUR) {
        const Time from = time - civil.minute * MINUTE - civil.second;
        return (Period){from, from + HOUR};
    }
    const Period period = period_holding(zone, unit, civil);
    /* Where clocks go back across midnight, the old date returns for a while. */
    return period.to > time ? period : (Period){time, time + 1};
}

/* ISO 8601: a week belongs to the year of its Thursday. */
static void label_week(Civil day, char text[static TIME_TEXT_SIZE]) {
    const Civil thursday = days_later(day, 3 - days_since_monday(day));
    const int64_t days = (civil_as_utc(thursday) - civil_as_utc((Civil){thursday.year, 1, 1})) / DAY;
    g_snprintf(text, TIME_TEXT_SIZE, "%d-W%02d", thursday.year, (int)(days / 7 + 1));
}

char *calendar_label(const Zone *zone, CalendarUnit unit, Time time, char text[static TIME_TEXT_SIZE]) {
    static const size_t LENGTHS[] = {[BY_HOUR] = 16, [BY_DAY] = 10, [BY_MONTH] = 7};
    const Civil civil = zone_civil(zone, time);
    const int year = civil.year - (civil.month < zone_year_start(zone));
    if (unit == BY_HOUR)
        time = calendar_period(zone, unit, time).from;
    if (unit == BY_WEEK)
        label_week(civil, text);
    else if (unit == BY_QUARTER)
        g_snprintf(text, TIME_TEXT_SIZE, "%d-Q%d", year, months_into_year(zone, civil) / 3 + 1);
    else if (unit == BY_YEAR)
        g_snprintf(text, TIME_TEXT_SIZE, "%d", year);
    else
        time_format(time, zone, text)[LENGTHS[unit]] = '\0';
    return text;
}

bool period_is_in_whole(Period period, const Zone *zone, CalendarUnit unit) {
    return calendar_period(zone, unit, period.from).from == period.from &&
           calendar_period(zone, unit, period.to).from == period.to;
}

Period period_previous(Period period, const Zone *zone) {
    static const CalendarUnit units[] = {BY_MONTH, BY_DAY};
    for (size_t i = 0; i < G_N_ELEMENTS(units); i++) {
        const CalendarUnit unit = units[i];
        if (!period_is_in_whole(period, zone, unit))
            continue;
        Time from = period.from;
        for (Time at = period.from; at < period.to && from > 0; at = calendar_period(zone, unit, at).to)
            from = calendar_period(zone, unit, from - 1).from;
        return (Period){from, period.from};
    }
    return (Period){MAX(2 * period.from - period.to, 0), period.from};
}

const char *period_label(Period period, const Zone *zone) {
    char from[TIME_TEXT_SIZE], to[TIME_TEXT_SIZE];
    const Period month = calendar_period(zone, BY_MONTH, period.from);
    if (month.from == period.from && month.to == period.to)
        return g_intern_string(calendar_label(zone, BY_MONTH, period.from, from));
    const bool whole_days = period.from < period.to && calendar_period(zone, BY_DAY, period.from).from == period.from &&
                            calendar_period(zone, BY_DAY, period.to - 1).to == period.to;
    g_autofree char *label =
        whole_days ? g_strconcat(calendar_label(zone, BY_DAY, period.from, from), "..",
                                 calendar_label(zone, BY_DAY, period.to - 1, to), NULL)
                   : g_strconcat(time_format(period.from, zone, from), "..", time_format(period.to, zone, to), NULL);
    return g_intern_string(label);
}
