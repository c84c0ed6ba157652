#include "report/text/human.h"

#include "core/money/decimal.h"

static const Human DASH = {"-"};

G_GNUC_PRINTF(1, 2) static Human human_printf(const char *format, ...) {
    Human human;
    va_list arguments;
    va_start(arguments, format);
    g_vsnprintf(human.text, sizeof human.text, format, arguments);
    va_end(arguments);
    return human;
}

Human human_decimal(const char *decimal) {
    Decimal value;
    if (!decimal)
        return DASH;
    if (!decimal_parse(span_of(decimal), &value))
        return human_printf("%s", decimal);
    const char *point = strchr(decimal, '.');
    const int places = point ? (int)MIN(strlen(point + 1), DECIMAL_PLACES) : 0;
    for (int unused = DECIMAL_PLACES - places; unused > 0; unused--)
        value /= 10;
    return number_format(value, places, NUMBER_GROUPED);
}

static Human with_unit(double number, int decimals, const char *unit) {
    Human human = number_format_real(number, decimals, NUMBER_GROUPED);
    g_strlcat(human.text, unit, sizeof human.text);
    return human;
}

Human human_count(int64_t count) {
    return count == UNKNOWN ? DASH : number_format(count, 0, NUMBER_GROUPED);
}

Human human_fixed(double number, int decimals) {
    const double scaled = number * pow(10, decimals);
    if (isnan(number))
        return DASH;
    if (scaled > 0 && scaled <= 0.5)
        return human_printf("<%s", number_format(1, decimals, NUMBER_PLAIN).text);
    return number_format_real(number, decimals, NUMBER_GROUPED);
}

/* Two below `small`, one below `large`, and none from there on or for 0. */
static int decimals_for(double size, double small, double large) {
    if (size == 0 || size >= large)
        return 0;
    return size < small ? 2 : 1;
}

Human human_number(double number) {
    return human_fixed(number, decimals_for(fabs(number), 9.995, 99.95));
}

Human human_ratio(double fraction) {
    if (isnan(fraction))
        return DASH;
    /* Nearly none and nearly all must not read as none and all. */
    if (fraction > 1e-9 && fraction < 0.0005)
        return (Human){"<0.1%"};
    if (fraction >= 0.9995 && fraction < 1 - 1e-9)
        return (Human){">99.9%"};
    return with_unit(fraction * 100, 1, "%");
}

Human human_bytes(int64_t bytes) {
    if (bytes == UNKNOWN)
        return DASH;
    static const char *const UNITS[] = {" B", " KiB", " MiB", " GiB", " TiB", " PiB", " EiB"};
    size_t unit = 0;
    double size = (double)bytes;
    for (; size >= 1023.5; unit++)
        size /= KIB;
    return with_unit(size, unit > 0 && size < 99.95 ? 1 : 0, UNITS[unit]);
}

Human human_duration(int64_t seconds, const Language *language) {
    static const struct {
        int64_t unit, lesser;
        const char *format;
    } UNITS[] = {
        {DAY, HOUR, N_("%dd %02dh")},
        {HOUR, MINUTE, N_("%dh %02dm")},
        {MINUTE, 1, N_("%dm %02ds")},
        {1, 1, N_("%ds")},
    };
    if (seconds == UNKNOWN)
        return DASH;
    size_t at = 0;
    while (seconds < UNITS[at].unit && UNITS[at].unit > 1)
        at++;
    const int64_t whole = MIN(seconds / UNITS[at].unit, G_MAXINT), rest = seconds % UNITS[at].unit;
    return human_printf(tr(language, UNITS[at].format), (int)whole, (int)(rest / UNITS[at].lesser));
}

Human human_money(const char *decimal, const char *currency) {
    if (!decimal || !currency)
        return human_decimal(decimal);
    return human_printf("%s %s", human_decimal(decimal).text, currency);
}

Human human_date(Time time, const Zone *zone) {
    char text[TIME_TEXT_SIZE];
    return time == UNKNOWN ? DASH : human_printf("%s", calendar_label(zone, BY_DAY, time, text));
}

Human human_time(Time time, const Zone *zone) {
    if (time == UNKNOWN)
        return DASH;
    Human human;
    time_format(time, zone, human.text);
    human.text[strlen("2026-11-05")] = ' ';
    human.text[strlen("2026-11-05 14:30")] = '\0';
    return human;
}

Human human_period(Period period, const Zone *zone, const Language *language) {
    static const char *const MONTHS[] = {
        N_("January %d"), N_("February %d"), N_("March %d"),     N_("April %d"),   N_("May %d"),      N_("June %d"),
        N_("July %d"),    N_("August %d"),   N_("September %d"), N_("October %d"), N_("November %d"), N_("December %d"),
    };
    if (period.from == UNKNOWN || period.to <= period.from)
        return human_printf("%s", tr(language, "No dates"));
    const Period month = calendar_period(zone, BY_MONTH, period.from);
    if (month.from == period.from && month.to == period.to) {
        const Civil civil = zone_civil(zone, period.from);
        return human_printf(tr(language, MONTHS[civil.month - 1]), civil.year);
    }
    const Civil start = zone_civil(zone, period.from), end = zone_civil(zone, period.to);
    const bool days = period_is_in_whole(period, zone, BY_DAY);
    if (days && start.month == 1 && start.day == 1 && end.month == 1 && end.day == 1 && end.year == start.year + 1)
        return human_printf("%d", start.year);
    const Human first = days ? human_date(period.from, zone) : human_time(period.from, zone);
    const Human last = days ? human_date(period.to - 1, zone) : human_time(period.to, zone);
    return strcmp(first.text, last.text) == 0 ? first : human_printf(tr(language, "%s to %s"), first.text, last.text);
}

static char *human_text(const char *text, const Label *labels, const Language *language) {
    if (!text)
        return g_strdup(DASH.text);
    for (const Label *label = labels; label && label->word; label++)
        if (strcmp(label->word, text) == 0)
            return g_strdup(tr(language, label->title));
    return text_printable(text);
}

char *human_cell(Cell cell, const Column *column, const Zone *zone, const Language *language) {
    switch (column->type) {
    case COLUMN_TEXT:
        return human_text(cell.text, column->labels, language);
    case COLUMN_DECIMAL:
        return g_strdup(human_decimal(cell.text).text);
    case COLUMN_COUNT:
        return g_strdup(human_count(cell.integer).text);
    case COLUMN_SECONDS:
        return g_strdup(human_duration(cell.integer, language).text);
    case COLUMN_BYTES:
        return g_strdup(human_bytes(cell.integer).text);
    case COLUMN_TIME:
        return g_strdup(human_time(cell.integer, zone).text);
    case COLUMN_NUMBER:
    case COLUMN_HOURS:
        return g_strdup(human_number(cell.real).text);
    case COLUMN_RATIO:
        return g_strdup(human_ratio(cell.real).text);
    case COLUMN_FACTOR:
        break;
    }
    return g_strdup(isnan(cell.real) ? DASH.text : number_format_real(cell.real, 6, NUMBER_PLAIN).text);
}

static int hours_decimals(const Table *table, size_t column, size_t rows) {
    double largest = 0;
    for (size_t row = 0; row < rows; row++)
        largest = fmax(largest, fabs(table_row(table, row)[column].real));
    return decimals_for(largest, 100, 1000);
}

GPtrArray *human_column(const Table *table, size_t column, size_t rows, const Zone *zone, const Language *language) {
    const Column *kind = &table_columns(table)[column];
    const bool hours = kind->type == COLUMN_HOURS;
    const int decimals = hours ? hours_decimals(table, column, rows) : 0;
    GPtrArray *texts = g_ptr_array_new_full((unsigned)rows, g_free);
    for (size_t row = 0; row < rows; row++) {
        const Cell cell = table_row(table, row)[column];
        g_ptr_array_add(texts, hours ? g_strdup(human_fixed(cell.real, decimals).text)
                                     : human_cell(cell, kind, zone, language));
    }
    return texts;
}

char *human_title(const Column *column, const Language *language) {
    static const Label LEVELS[] = {
        {"faculty", N_("Faculty")},
        {"department", N_("Department")},
        {"school", N_("School")},
        {"institute", N_("Institute")},
        {"division", N_("Division")},
        {"team", N_("Team")},
        {NULL},
    };
    if (strcmp(column->title, column->name) != 0)
        return g_strdup(tr(language, column->title));
    char *title = human_text(column->title, LEVELS, language);
    title[0] = g_ascii_toupper(title[0]);
    return title;
}

int64_t human_depth(const Table *table, size_t row) {
    for (size_t i = 0; i < table_column_count(table); i++)
        if (table_columns(table)[i].flags & COLUMN_DEPTH)
            return MAX(table_row(table, row)[i].integer, 0);
    return 0;
}

bool human_aligns_right(const Column *column) {
    return column->type != COLUMN_TEXT && column->type != COLUMN_TIME;
}
