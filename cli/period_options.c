#include "cli/period_options.h"

typedef struct {
    const char *option;
    CalendarUnit unit;
    const char *example;
} CalendarOption;

static const CalendarOption CALENDAR_OPTIONS[] = {
    {"month", BY_MONTH, "2026-11"}, {"quarter", BY_QUARTER, "2026-Q1"}, {"year", BY_YEAR, "2026"}};

/* The first that is given, or NULL. */
static const CalendarOption *calendar_option(const Session *session) {
    for (size_t i = 0; i < G_N_ELEMENTS(CALENDAR_OPTIONS); i++)
        if (session_flag(session, CALENDAR_OPTIONS[i].option))
            return &CALENDAR_OPTIONS[i];
    return NULL;
}

/* --from and --to count as one. */
static int count_given(const Session *session) {
    int count = session_flag(session, "last") + (session_flag(session, "from") || session_flag(session, "to"));
    for (size_t i = 0; i < G_N_ELEMENTS(CALENDAR_OPTIONS); i++)
        count += session_flag(session, CALENDAR_OPTIONS[i].option);
    return count;
}

/* *time is a moment in the month, quarter or year that `text` names. */
static bool parse_label(Span text, CalendarUnit unit, const Zone *zone, Time *time) {
    int64_t year = 0, part = 1;
    if (!parse_leading_count(&text, &year) || year < 1970 || year > 2099)
        return false;
    if (unit != BY_YEAR) {
        span_take(&text, "-");
        const bool marked = span_take(&text, "Q") || span_take(&text, "q");
        if (marked != (unit == BY_QUARTER) || !parse_leading_count(&text, &part))
            return false;
    }
    if (text.size || part < 1 || part > (unit == BY_MONTH ? 12 : 4))
        return false;
    int month = (int)part - 1; /* counted from January of `year` */
    if (unit != BY_MONTH)
        month = 3 * month + zone_year_start(zone) - 1;
    const Civil civil = {(int)year + month / 12, month % 12 + 1, 15};
    *time = civil_is_valid(civil) ? zone_resolve(zone, civil).first : UNKNOWN;
    return *time != UNKNOWN;
}

static bool read_calendar(const Session *session, const CalendarOption *option, Period *period, GError **error) {
    const Zone *zone = session_zone(session);
    const Span text = span_of(session_option(session, option->option));
    Time time = session->now;
    if (span_is_like(text, "last"))
        time = calendar_period(zone, option->unit, time).from - 1;
    else if (!span_is_like(text, "this") && !parse_label(text, option->unit, zone, &time))
        return fail_usage(error, "--%s must be like %s, \"this\" or \"last\"; not \"%s\"", option->option,
                          option->example, text.at);
    *period = calendar_period(zone, option->unit, time);
    return true;
}

static bool read_last(const Session *session, Period *period, GError **error) {
    const char *text = session_option(session, "last");
    int64_t seconds = 0;
    if (!parse_time_span(span_of(text), &seconds) || seconds == 0)
        return fail_usage(error, "--last is a length of time such as 12h, 7d or 4w, not \"%s\"", text);
    *period = (Period){MAX(session->now - seconds, 0), session->now};
    return true;
}

bool period_options_read(const Session *session, Period *period, GError **error) {
    const CalendarOption *calendar = calendar_option(session);
    if (count_given(session) > 1)
        return fail_usage(error, "give either --month, --quarter, --year or --last, or --from and --to");
    if (calendar)
        return read_calendar(session, calendar, period, error);
    if (session_flag(session, "last"))
        return read_last(session, period, error);
    if (!session_time(session, "from", &period->from, error) || !session_time(session, "to", &period->to, error))
        return false;
    return period->to == UNKNOWN || period->from < period->to || fail_usage(error, "--from must be before --to");
}

bool period_options_given(const Session *session) {
    return count_given(session) > 0;
}

bool period_options_are_fixed(const Session *session) {
    return calendar_option(session) || (session_flag(session, "from") && session_flag(session, "to"));
}
