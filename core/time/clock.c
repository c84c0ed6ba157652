/* Reading and writing times. */
#include "core/time/clock.h"

static inline bool take_part(Span *text, size_t most_digits, int *part) {
    const size_t before = text->size;
    int64_t value = 0;
    if (!parse_leading_count(text, &value) || before - text->size > most_digits)
        return false;
    *part = (int)value;
    return true;
}

static bool take_date_mark(Span *text, const char *chinese) {
    return span_take(text, "-") || span_take(text, "/") || span_take(text, ".") || span_take(text, chinese);
}

/* "Jun" or "June". */
static bool take_month_name(Span *text, int *month) {
    static const char *const names[] = {"January", "February", "March",     "April",   "May",      "June",
                                        "July",    "August",   "September", "October", "November", "December"};
    size_t size = 0;
    while (size < text->size && g_ascii_isalpha(text->at[size]))
        size++;
    for (*month = 1; size >= 3 && *month <= 12; ++*month)
        if (g_ascii_strncasecmp(text->at, names[*month - 1], size) == 0) {
            *text = span_skip(*text, size);
            return true;
        }
    return false;
}

static bool take_gap(Span *text) {
    return span_take(text, ", ") || span_take(text, " ") || span_take(text, "-");
}

/* Every spelling but 6/10/2026 and 6-10-2026, which are June in one country and October in another. */
static bool take_date(Span *text, Civil *civil) {
    if (take_month_name(text, &civil->month))
        return take_gap(text) && take_part(text, 2, &civil->day) && take_gap(text) && take_part(text, 4, &civil->year);
    if (!take_part(text, 4, &civil->year))
        return false;
    if (civil->year <= 31) {
        civil->day = civil->year;
        const bool has_month = span_take(text, ".")
                                   ? take_part(text, 2, &civil->month) && span_take(text, ".")
                                   : take_gap(text) && take_month_name(text, &civil->month) && take_gap(text);
        return has_month && take_part(text, 4, &civil->year);
    }
    if (!take_date_mark(text, "年") || !take_part(text, 2, &civil->month) || !take_date_mark(text, "月") ||
        !take_part(text, 2, &civil->day))
        return false;
    span_take(text, "日");
    return true;
}

static bool take_clock(Span *text, Civil *civil) {
    if (!take_part(text, 2, &civil->hour) || !span_take(text, ":") || !take_part(text, 2, &civil->minute))
        return false;
    const bool has_seconds = span_take(text, ":");
    if (has_seconds && !take_part(text, 2, &civil->second))
        return false;
    if (has_seconds && span_take(text, ".") && !parse_leading_count(text, &(int64_t){0}))
        return false;
    const bool afternoon = span_take(text, " PM");
    if (!afternoon && !span_take(text, " AM"))
        return true;
    const bool on_the_dial = civil->hour >= 1 && civil->hour <= 12;
    civil->hour = civil->hour % 12 + (afternoon ? 12 : 0);
    return on_the_dial;
}

static bool take_date_and_clock(Span *text, Civil *civil) {
    if (!take_date(text, civil))
        return false;
    const bool has_clock = span_take(text, "T") || span_take(text, "t") || span_take(text, " ");
    return has_clock ? take_clock(text, civil) : text->size == 0;
}

/* "Z", "+08", "+0800" or "+08:00". */
static bool parse_offset(Span text, int64_t *seconds) {
    *seconds = 0;
    span_take(&text, " ");
    if (span_is_like(text, "z") || span_is_like(text, "utc"))
        return true;
    const bool west = span_take(&text, "-");
    int hours = 0, minutes = 0;
    if (!(west || span_take(&text, "+")) || text.size < 2)
        return false;
    Span first = {text.at, 2};
    text = span_skip(text, 2);
    span_take(&text, ":");
    if (!take_part(&first, 2, &hours) || first.size || (text.size && !take_part(&text, 2, &minutes)) || text.size)
        return false;
    *seconds = (hours * HOUR + minutes * MINUTE) * (west ? -1 : 1);
    return hours <= 14 && minutes < 60;
}

static inline int two_digits(const char *at) {
    return parse_is_digit(at[0]) && parse_is_digit(at[1]) ? (at[0] - '0') * 10 + (at[1] - '0') : -10000;
}

/* The form that Slurm prints, which an import meets millions of times. Bad digits make the result invalid. */
static inline bool parse_iso(Span text, Civil *civil) {
    const char *at = text.at;
    if (text.size != TIME_TEXT_SIZE - 1 || at[4] != '-' || at[7] != '-' || at[10] != 'T' || at[13] != ':' ||
        at[16] != ':')
        return false;
    *civil = (Civil){two_digits(at) * 100 + two_digits(at + 2),
                     two_digits(at + 5),
                     two_digits(at + 8),
                     two_digits(at + 11),
                     two_digits(at + 14),
                     two_digits(at + 17)};
    return true;
}

bool time_parse(Span text, const Zone *zone, Reading *reading) {
    Civil civil = {0};
    Time time = 0;
    if (parse_iso(text, &civil)) {
        text.size = 0;
    } else if (parse_count(text, &time)) {
        /* Fewer digits are a year, a date without marks or a spreadsheet's day number, not a moment before 1973. */
        *reading = (Reading){time, time};
        return text.size >= 9 && time < TIME_MAX;
    } else if (!take_date_and_clock(&text, &civil)) {
        return false;
    }
    int64_t offset = 0;
    if (!civil_is_valid(civil) || (text.size && !parse_offset(text, &offset)))
        return false;
    if (text.size == 0) {
        *reading = zone_resolve(zone, civil);
        return true;
    }
    time = MAX(civil_as_utc(civil) - offset, 0);
    *reading = (Reading){time, time};
    return true;
}

/* Bit i of `choice` picks the later moment of reading i. Returns how badly that fits: 0 if it does. */
static int64_t try_choice(const Reading *readings, size_t count, unsigned choice, int64_t last_gap, Time *times) {
    int64_t misfit = 0;
    Time previous = 0;
    for (size_t i = 0; i < count; i++) {
        times[i] = choice >> i & 1 ? readings[i].last : readings[i].first;
        if (times[i] == UNKNOWN)
            continue;
        misfit += times[i] < previous ? DAY : 0;
        previous = times[i];
    }
    if (last_gap != UNKNOWN && count >= 2 && times[count - 2] != UNKNOWN && times[count - 1] != UNKNOWN) {
        /* A gap can be longer than expected, through suspension, but not shorter. */
        const int64_t excess = times[count - 1] - times[count - 2] - last_gap;
        misfit += excess < -MINUTE ? DAY : ABS(excess);
    }
    return misfit;
}

bool time_settle_readings(const Reading *readings, size_t count, int64_t last_gap, Time *times) {
    g_assert(count <= 16);
    unsigned doubtful = 0;
    for (size_t i = 0; i < count; i++) {
        times[i] = readings[i].first;
        doubtful |= (unsigned)(times[i] != UNKNOWN && times[i] != readings[i].last) << i;
    }
    if (!doubtful)
        return true;
    unsigned best = 0;
    bool is_tied = false;
    int64_t least = INT64_MAX;
    for (unsigned choice = 0; choice <= doubtful; choice++) {
        if (choice & ~doubtful)
            continue;
        const int64_t misfit = try_choice(readings, count, choice, last_gap, times);
        is_tied = misfit == least || (misfit > least && is_tied);
        if (misfit < least) {
            best = choice;
            least = misfit;
        }
    }
    try_choice(readings, count, best, last_gap, times);
    return !is_tied;
}

char *time_format(Time time, const Zone *zone, char text[static TIME_TEXT_SIZE]) {
    const Civil civil = zone_civil(zone, time);
    const int pairs[] = {civil.year / 100, civil.year % 100, civil.month, civil.day,
                         civil.hour,       civil.minute,     civil.second};
    static const size_t places[] = {0, 2, 5, 8, 11, 14, 17};
    g_strlcpy(text, "0000-00-00T00:00:00", TIME_TEXT_SIZE);
    for (size_t i = 0; i < G_N_ELEMENTS(pairs); i++) {
        text[places[i]] = (char)('0' + pairs[i] / 10 % 10);
        text[places[i] + 1] = (char)('0' + pairs[i] % 10);
    }
    return text;
}
