/* Checks on the CSV that a command printed. */
#include "tests/support/program.h"

#include <csv.h>
#include <math.h>

/* A sheet is an array of rows, the header first; a row is an array of strings. */
typedef GPtrArray Sheet;

static void end_row(G_GNUC_UNUSED int terminator, void *sheet) {
    g_ptr_array_add(sheet, g_ptr_array_new_with_free_func(g_free));
}

static void end_field(void *text, size_t size, void *data) {
    const Sheet *sheet = data;
    g_ptr_array_add(sheet->pdata[sheet->len - 1], g_strndup(size ? text : "", size));
}

static Sheet *sheet_parse(const char *text) {
    Sheet *sheet = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    text += g_str_has_prefix(text, "\xef\xbb\xbf") ? 3 : 0;
    struct csv_parser parser;
    csv_init(&parser, CSV_STRICT);
    end_row(0, sheet);
    ck_assert_msg(csv_parse(&parser, text, strlen(text), end_field, end_row, sheet) == strlen(text), "not CSV");
    csv_fini(&parser, end_field, end_row, sheet);
    csv_free(&parser);
    g_ptr_array_remove_index(sheet, sheet->len - 1);
    ck_assert_msg(sheet->len > 0, "no CSV was printed");
    return sheet;
}

static const char *cell(const Sheet *sheet, const GPtrArray *row, const char *column) {
    guint at = 0;
    ck_assert_msg(g_ptr_array_find_with_equal_func(sheet->pdata[0], column, g_str_equal, &at), "no column %s", column);
    ck_assert_uint_lt(at, row->len);
    return row->pdata[at];
}

/* The rows that pass every COLUMN=VALUE, up to a ":" or the end. */
static GPtrArray *select_rows(const Sheet *sheet, char *const *filters) {
    GPtrArray *rows = g_ptr_array_new();
    for (guint i = 1; i < sheet->len; i++) {
        bool passes = true;
        for (char *const *filter = filters; passes && *filter && strcmp(*filter, ":") != 0; filter++) {
            g_auto(GStrv) sides = g_strsplit(*filter, "=", 2);
            passes = strcmp(*filter, "*") == 0 || g_strcmp0(cell(sheet, sheet->pdata[i], sides[0]), sides[1]) == 0;
        }
        if (passes)
            g_ptr_array_add(rows, sheet->pdata[i]);
    }
    return rows;
}

static double number(const char *text) {
    char *end = NULL;
    const double value = g_ascii_strtod(text, &end);
    return *text && *end == '\0' ? value : NAN;
}

static bool agrees(const char *got, const char *wanted, const char *tolerance) {
    const double a = number(got), b = number(wanted);
    if (isnan(a) || isnan(b))
        return strcmp(got, wanted) == 0;
    const double slack = tolerance ? g_ascii_strtod(tolerance, NULL) : 1e-5;
    return a == b || fabs(a - b) <= (tolerance && g_str_has_suffix(tolerance, "%") ? fabs(b) * slack / 100 : slack);
}

static double sum(const Sheet *sheet, const GPtrArray *rows, const char *column) {
    double total = 0;
    for (guint i = 0; i < rows->len; i++)
        total += g_ascii_strtod(cell(sheet, rows->pdata[i], column), NULL);
    return total;
}

static void check_rows(const Sheet *sheet, const GPtrArray *rows, const char *test, const char *whole) {
    const char *sign = test + strcspn(test, "=><");
    ck_assert_msg(*sign, "malformed test %s", test);
    g_autofree char *name = g_strndup(test, (gsize)(sign - test));
    g_auto(GStrv) wanted = g_strsplit(sign[1] ? sign + 1 : "~", "~", 2);
    const bool counts = strcmp(name, "rows") == 0, sums = g_str_has_prefix(name, "sum(");
    ck_assert_msg(counts || sums || rows->len, "%s: no such row in\n%.2500s", whole, last_output());
    for (guint i = 0; i < (counts || sums ? 1 : rows->len); i++) {
        g_autofree char *column = sums ? g_strndup(name + 4, strlen(name) - 5) : NULL;
        g_autofree char *got = counts ? g_strdup_printf("%u", rows->len)
                               : sums ? g_strdup_printf("%.9f", sum(sheet, rows, column))
                                      : g_strdup(cell(sheet, rows->pdata[i], name));
        const bool holds = *sign == '>'   ? number(got) > number(wanted[0])
                           : *sign == '<' ? number(got) < number(wanted[0])
                                          : agrees(got, wanted[0], wanted[1]);
        ck_assert_msg(holds, "%s: %s is \"%s\" in\n%.2000s", whole, name, got, last_output());
    }
}

static char **split_words(const char *text) {
    char **words = NULL;
    ck_assert_msg(g_shell_parse_argv(text, NULL, &words, NULL), "malformed test %s", text);
    return words;
}

void expect(const char *format, ...) {
    va_list args;
    va_start(args, format);
    g_autofree char *whole = g_strdup_vprintf(format, args);
    va_end(args);
    g_auto(GStrv) words = split_words(whole);
    g_autoptr(GPtrArray) sheet = sheet_parse(last_output());
    g_autoptr(GPtrArray) rows = select_rows(sheet, words);
    char **test = words;
    while (*test && strcmp(*test, ":") != 0)
        test++;
    ck_assert_msg(*test && test[1], "%s tests nothing", whole);
    while (*++test)
        check_rows(sheet, rows, *test, whole);
}

double column_sum(const char *filters, const char *column) {
    g_auto(GStrv) words = split_words(filters);
    g_autoptr(GPtrArray) sheet = sheet_parse(last_output());
    g_autoptr(GPtrArray) rows = select_rows(sheet, words);
    return sum(sheet, rows, column);
}

static void check_wanted_row(const Sheet *sheet, const GPtrArray *headings, const GPtrArray *wanted) {
    g_autoptr(GPtrArray) filters = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < headings->len; i++)
        if (!strchr(headings->pdata[i], '~'))
            g_ptr_array_add(filters, g_strconcat(headings->pdata[i], "=", wanted->pdata[i], NULL));
    g_ptr_array_add(filters, NULL);
    g_autofree char *key = g_strjoinv(" ", (char **)filters->pdata);
    g_autoptr(GPtrArray) rows = select_rows(sheet, (char **)filters->pdata);
    ck_assert_msg(rows->len == 1, "%u rows for %s", rows->len, key);
    for (guint i = 0; i < headings->len; i++) {
        g_auto(GStrv) heading = g_strsplit(headings->pdata[i], "~", 2);
        const char *value = wanted->pdata[i], *got = cell(sheet, rows->pdata[0], heading[0]);
        ck_assert_msg(!heading[1] || !*value || agrees(got, value, heading[1]), "%s: %s is \"%s\", not %s", key,
                      heading[0], got, value);
    }
}

void expect_table(const char *sample) {
    g_autofree char *path = g_build_filename(g_getenv("SAMPLES"), sample, NULL);
    g_autofree char *text = NULL;
    ck_assert_msg(g_file_get_contents(path, &text, NULL, NULL), "cannot read %s", path);
    g_autoptr(GPtrArray) wanted = sheet_parse(text);
    g_autoptr(GPtrArray) sheet = sheet_parse(last_output());
    for (guint i = 1; i < wanted->len; i++)
        check_wanted_row(sheet, wanted->pdata[0], wanted->pdata[i]);
}
