/* Numbers, dates and switches as spreadsheets of any country write them. */
#include "core/base/text.h"
#include "ingest/text/sheet_private.h"

static const char *past_digits(const char *at) {
    while (g_ascii_isdigit(*at))
        at++;
    return at;
}

/* `text` without currency and percent signs, with "-" for any sign of a negative and "'" for any gap between digits. */
static char *bare_number(const char *text) {
    const bool bracketed = g_str_has_prefix(text, "(") && g_str_has_suffix(text, ")");
    GString *bare = g_string_new(bracketed ? "-" : "");
    for (const char *at = text + bracketed; at[bracketed]; at = g_utf8_next_char(at)) {
        const gunichar c = g_utf8_get_char(at);
        const bool inside =
            bare->len && g_ascii_isdigit(bare->str[bare->len - 1]) && g_ascii_isdigit(*g_utf8_next_char(at));
        const bool is_sign = g_unichar_type(c) == G_UNICODE_CURRENCY_SYMBOL && c != U'¢';
        if (inside && (g_unichar_isspace(c) || c == U'’'))
            g_string_append_c(bare, '\'');
        else if (inside || !(g_unichar_isspace(c) || is_sign || (c == '+' && !bare->len) || (c == '%' && !at[1])))
            g_string_append_unichar(bare, c == U'−' ? '-' : c);
    }
    return g_string_free(bare, false);
}

/* Reads `bare` with `mark` as its decimal mark. Thousands must be grouped in threes. */
static bool read_with_mark(const char *bare, char mark, Decimal *value) {
    const char *first = bare + (*bare == '-'), *at = past_digits(first);
    g_autoptr(GString) plain = g_string_new_len(bare, at - bare);
    const char group = *at;
    if (group == '\'' || group == (mark == '.' ? ',' : '.')) {
        if (at == first || at - first > 3 || *first == '0')
            return false;
        for (; *at == group && past_digits(at + 1) == at + 4; at += 4)
            g_string_append_len(plain, at + 1, 3);
    }
    if (*at == mark)
        g_string_append_c(plain, '.');
    at += *at == mark;
    return !strchr(at, '.') && decimal_parse(span_of(g_string_append(plain, at)->str), value);
}

typedef struct {
    Decimal by_point, by_comma; /* NO_DECIMAL where it cannot be read that way */
} Number;

static Number read_number(const char *text) {
    g_autofree char *bare = bare_number(text);
    Number number;
    if (!read_with_mark(bare, '.', &number.by_point))
        number.by_point = NO_DECIMAL;
    if (!read_with_mark(bare, ',', &number.by_comma))
        number.by_comma = NO_DECIMAL;
    return number;
}

bool sheet_is_number(const char *text) {
    const Number number = read_number(text);
    return number.by_point != NO_DECIMAL || number.by_comma != NO_DECIMAL;
}

bool sheet_adds_up_to(const Sheet *sheet, size_t column, const char *total) {
    Number sum = {0, 0};
    for (size_t row = 0; row < sheet_row_count(sheet); row++) {
        const char *text = sheet_text(sheet, row, column);
        const Number number = read_number(text ? text : "");
        sum.by_point += number.by_point != NO_DECIMAL ? number.by_point : 0;
        sum.by_comma += number.by_comma != NO_DECIMAL ? number.by_comma : 0;
    }
    const Number stated = read_number(total);
    return stated.by_point == sum.by_point || stated.by_comma == sum.by_comma;
}

char sheet_find_mark(const Sheet *sheet) {
    bool point = false, comma = false;
    for (size_t i = 0; i < sheet->cells->len; i++) {
        if (!sheet->cells->pdata[i] || !(sheet->layout->columns[i % sheet->layout->count].flags & SHEET_NUMBER))
            continue;
        const Number number = read_number(sheet->cells->pdata[i]);
        point = point || (number.by_point != NO_DECIMAL && number.by_comma == NO_DECIMAL);
        comma = comma || (number.by_comma != NO_DECIMAL && number.by_point == NO_DECIMAL);
    }
    if (point == comma)
        return '\0';
    return point ? '.' : ',';
}

static bool fail_ambiguous(const Sheet *sheet, size_t row, size_t column, GError **error) {
    return sheet_fail_cell(sheet, row, column,
                           "may have decimals or thousands; add a 0 to the decimals, or drop the thousands mark",
                           error);
}

static bool read_cell(const Sheet *sheet, size_t row, size_t column, Decimal *value, GError **error) {
    const char *text = sheet_text(sheet, row, column);
    const Number number = read_number(text);
    *value = number.by_point != NO_DECIMAL ? number.by_point : number.by_comma;
    if (*value == NO_DECIMAL)
        return sheet_fail_cell(sheet, row, column, "is not a number with at most 9 decimals", error);
    if (number.by_comma == NO_DECIMAL || number.by_comma == *value)
        return true;
    /* Where commas part the cells, a point is a decimal point. */
    if (!sheet->mark && !(sheet->separator == ',' && strchr(text, '.')))
        return fail_ambiguous(sheet, row, column, error);
    *value = sheet->mark == ',' ? number.by_comma : number.by_point;
    return true;
}

bool sheet_decimal(const Sheet *sheet, size_t row, size_t column, Decimal *value, GError **error) {
    const char *text = sheet_text(sheet, row, column);
    *value = NO_DECIMAL;
    if (text && strchr(text, '%'))
        return sheet_fail_cell(sheet, row, column, "cannot be a percentage", error);
    return !text || read_cell(sheet, row, column, value, error);
}

bool sheet_count(const Sheet *sheet, size_t row, size_t column, int64_t *count, GError **error) {
    Decimal value;
    *count = UNKNOWN;
    if (!sheet_decimal(sheet, row, column, &value, error))
        return false;
    if (value == NO_DECIMAL)
        return true;
    /* Nobody writes a whole number with three decimals, so "1.000" is more likely a thousand than one. */
    const Number number = read_number(sheet_text(sheet, row, column));
    if (!sheet->mark && number.by_comma != NO_DECIMAL && number.by_comma != value)
        return fail_ambiguous(sheet, row, column, error);
    if (value < 0 || value % DECIMAL_ONE != 0 || value / DECIMAL_ONE > INT64_MAX)
        return sheet_fail_cell(sheet, row, column, "is not a whole number from 0", error);
    *count = (int64_t)(value / DECIMAL_ONE);
    return true;
}

bool sheet_percent(const Sheet *sheet, size_t row, size_t column, Decimal *percent, GError **error) {
    const char *text = sheet_text(sheet, row, column);
    *percent = NO_DECIMAL;
    if (!text)
        return true;
    if (!read_cell(sheet, row, column, percent, error))
        return false;
    if (*percent < 0 || *percent > 100 * DECIMAL_ONE)
        return sheet_fail_cell(sheet, row, column, "is not between 0% and 100%", error);
    if (*percent > 0 && *percent <= DECIMAL_ONE && !strchr(text, '%'))
        return sheet_fail_cell(sheet, row, column, "may be a fraction or a percentage; write it with %", error);
    return true;
}

typedef struct {
    int64_t first, second, year;
    const char *rest; /* its time of day */
    unsigned order;   /* the DateOrder that it shows by itself, or 0 */
} YearLast;

static bool read_year_last(const char *text, YearLast *date) {
    const char *one = past_digits(text);
    if (!*one || !strchr("./-", *one) || one - text > 2)
        return false;
    const char *two = past_digits(one + 1);
    if (*two != *one)
        return false;
    date->rest = past_digits(two + 1);
    if (date->rest - two != 5 || !parse_count(span_between(text, one), &date->first) ||
        !parse_count(span_between(one + 1, two), &date->second) ||
        !parse_count(span_between(two + 1, date->rest), &date->year))
        return false;
    date->order = date->first > 12 || *one == '.' ? DAY_FIRST : 0;
    if (date->second > 12)
        date->order = MONTH_FIRST;
    return true;
}

unsigned sheet_find_date_order(const Sheet *sheet) {
    unsigned orders = 0;
    YearLast date;
    for (size_t i = 0; i < sheet->cells->len; i++)
        if (sheet->cells->pdata[i] && read_year_last(sheet->cells->pdata[i], &date) && !*date.rest)
            orders |= date.order;
    return orders;
}

/* `text` with its year first, or NULL if the day cannot be told from the month. */
static char *year_first(const Sheet *sheet, const char *text) {
    YearLast date;
    if (!read_year_last(text, &date))
        return g_strdup(text);
    const unsigned order = date.first == date.second ? DAY_FIRST : date.order | sheet->date_order;
    if (order != DAY_FIRST && order != MONTH_FIRST)
        return NULL;
    return g_strdup_printf("%d-%02d-%02d%s", (int)date.year, (int)(order == DAY_FIRST ? date.second : date.first),
                           (int)(order == DAY_FIRST ? date.first : date.second), date.rest);
}

bool sheet_time(const Sheet *sheet, size_t row, size_t column, const Zone *zone, Time *time, GError **error) {
    const char *text = sheet_text(sheet, row, column);
    g_autofree char *date = text ? year_first(sheet, text) : NULL;
    Reading reading = {UNKNOWN, UNKNOWN};
    if (text && !date)
        return sheet_fail_cell(sheet, row, column, "may have the day or the month first; write it as 2026-11-05",
                               error);
    if (date && (!*past_digits(date) || !time_parse(span_of(date), zone, &reading)))
        return sheet_fail_cell(sheet, row, column, "is not a date such as 2026-11-05", error);
    *time = reading.first;
    return true;
}

bool sheet_switch(const Sheet *sheet, size_t row, size_t column, bool *on, GError **error) {
    const char *text = sheet_text(sheet, row, column);
    if (!text)
        return true;
    *on = text_choice(text, "yes|y|true|1|是") != UNKNOWN;
    return *on || text_choice(text, "no|n|false|0|否") != UNKNOWN ||
           sheet_fail_cell(sheet, row, column, "is neither yes nor no", error);
}
