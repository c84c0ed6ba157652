#include "report/text/plain.h"

#include "core/base/number.h"

#include <csv.h>
#include <jansson.h>

/* A known value of any column but COLUMN_TEXT. */
static void append_value(GString *out, Cell cell, const Column *column, const Zone *zone) {
    char time[TIME_TEXT_SIZE];
    if (column->type == COLUMN_DECIMAL)
        g_string_append(out, cell.text);
    else if (column->type == COLUMN_TIME)
        g_string_append(out, time_format(cell.integer, zone, time));
    else if (!column_holds_real(column))
        g_string_append(out, number_format(cell.integer, 0, NUMBER_PLAIN).text);
    else
        g_string_append(out, number_format_real(cell.real, 6, NUMBER_PLAIN).text);
}

/* Spreadsheets may skip blanks first, and in East Asian locales take the full-width signs as well. */
static bool looks_like_formula(const char *text) {
    if (*text == '\t' || *text == '\r')
        return true;
    while (g_ascii_isspace(*text))
        text++;
    if (*text & 0x80)
        return g_utf8_strchr("＝＋－＠", -1, g_utf8_get_char(text)) != NULL;
    return *text == '=' || *text == '+' || *text == '-' || *text == '@';
}

static void append_csv_text(GString *out, const char *text, bool printable) {
    g_autofree char *visible = printable ? text_printable(text) : NULL;
    g_autofree char *defused = looks_like_formula(text) ? g_strconcat("'", visible ? visible : text, NULL) : NULL;
    if (defused || visible)
        text = defused ? defused : visible;
    const size_t size = strlen(text), start = out->len;
    if (!strpbrk(text, "\",;\t\r\n ")) {
        g_string_append_len(out, text, (gssize)size);
        return;
    }
    g_string_set_size(out, start + csv_write(NULL, 0, text, size));
    csv_write(out->str + start, out->len - start, text, size);
}

static void append_csv_row(const Table *table, size_t row, const Zone *zone, bool printable, GString *out) {
    const Cell *cells = table_row(table, row);
    const Column *columns = table_columns(table);
    for (size_t i = 0, count = table_column_count(table); i < count; i++) {
        if (i)
            g_string_append_c(out, ',');
        if (!cell_is_known(cells[i], &columns[i]))
            continue;
        if (columns[i].type == COLUMN_TEXT)
            append_csv_text(out, cells[i].text, printable);
        else
            append_value(out, cells[i], &columns[i], zone);
    }
    g_string_append_c(out, '\n');
}

void plain_csv(const Table *page, size_t rows_before, const Zone *zone, bool printable, GString *out) {
    for (size_t i = 0, count = table_column_count(page); rows_before == 0 && i < count; i++)
        g_string_append_printf(out, "%s%c", table_columns(page)[i].name, i + 1 < count ? ',' : '\n');
    for (size_t row = 0; row < table_row_count(page); row++)
        append_csv_row(page, row, zone, printable, out);
}

static bool needs_json_escapes(const char *text) {
    for (; *text; text++)
        if ((unsigned char)*text < ' ' || *text == '"' || *text == '\\')
            return true;
    return false;
}

static int append_dumped(const char *bytes, size_t size, void *out) {
    g_string_append_len(out, bytes, (gssize)size);
    return 0;
}

static void append_json_text(GString *out, const char *text) {
    if (!needs_json_escapes(text)) {
        g_string_append_c(out, '"');
        g_string_append(out, text);
        g_string_append_c(out, '"');
        return;
    }
    json_t *string = json_string_nocheck(text);
    json_dump_callback(string, append_dumped, out, JSON_ENCODE_ANY);
    json_decref(string);
}

static void append_json_value(GString *out, Cell cell, const Column *column, const Zone *zone) {
    if (!cell_is_known(cell, column)) {
        g_string_append(out, "null");
    } else if (column->type == COLUMN_TEXT) {
        append_json_text(out, cell.text);
    } else if (column->type == COLUMN_TIME || (column_holds_real(column) && isinf(cell.real))) {
        g_string_append_c(out, '"');
        append_value(out, cell, column, zone);
        g_string_append_c(out, '"');
    } else {
        append_value(out, cell, column, zone);
    }
}

static void append_json_row(const Table *table, size_t row, const Zone *zone, GString *out) {
    const Cell *cells = table_row(table, row);
    const Column *columns = table_columns(table);
    for (size_t i = 0, count = table_column_count(table); i < count; i++) {
        g_string_append_len(out, i ? ", \"" : " {\"", 3);
        g_string_append(out, columns[i].name);
        g_string_append_len(out, "\": ", 3);
        append_json_value(out, cells[i], &columns[i], zone);
    }
    g_string_append_c(out, '}');
}

void plain_json(const Table *page, size_t rows_before, bool last, const Zone *zone, GString *out) {
    g_string_append(out, rows_before ? "" : "[");
    for (size_t row = 0; row < table_row_count(page); row++) {
        g_string_append(out, rows_before + row ? ",\n" : "\n");
        append_json_row(page, row, zone, out);
    }
    g_string_append(out, last ? "\n]\n" : "");
}
