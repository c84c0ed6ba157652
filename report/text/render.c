#include "report/text/render.h"

#include "report/text/notes.h"
#include "report/text/plain.h"
#include "report/text/terminal.h"

#include <unistd.h>

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

static void write_terminal(const Table *page, size_t rows_before, bool last, const Zone *zone, const Language *language,
                           FILE *out) {
    if (table_row_count(page) > 0) {
        fputs(rows_before ? "\n" : "", out);
        terminal_write(page, zone, language, out);
    } else if (rows_before == 0) {
        fprintf(out, "%s\n", tr(language, "Nothing to show."));
    }
    const GPtrArray *notes = table_notes(page);
    for (size_t i = 0; last && i < notes->len; i++) {
        g_autofree char *translated = note_translate(notes->pdata[i], language), *note = text_printable(translated);
        fprintf(out, "%s%s\n", i ? "" : "\n", note);
    }
}

static void append_json(const Table *page, size_t rows_before, bool last, const Zone *zone, GString *text) {
    g_string_append(text, rows_before ? "" : "[");
    for (size_t row = 0; row < table_row_count(page); row++) {
        g_string_append(text, rows_before + row ? ",\n" : "\n");
        plain_json_row(page, row, zone, text);
    }
    g_string_append(text, last ? "\n]\n" : "");
}

static GString *plain_page(const Table *page, size_t rows_before, bool last, Format format, const Zone *zone,
                           bool for_terminal) {
    GString *text = g_string_new(format == FORMAT_SPREADSHEET && !rows_before ? BYTE_ORDER_MARK : "");
    if (format == FORMAT_JSON) {
        append_json(page, rows_before, last, zone, text);
        return text;
    }
    if (!rows_before)
        plain_csv_header(page, text);
    for (size_t row = 0; row < table_row_count(page); row++)
        plain_csv_row(page, row, zone, for_terminal, text);
    return text;
}

void render_page(const Table *page, size_t rows_before, bool last, Format format, const Zone *zone,
                 const Language *language, FILE *out) {
    if (format == FORMAT_TABLE) {
        write_terminal(page, rows_before, last, zone, language, out);
        return;
    }
    g_autoptr(GString) text =
        plain_page(page, rows_before, last, format, zone, fileno(out) >= 0 && isatty(fileno(out)));
    fwrite(text->str, 1, text->len, out);
}

void render_table(const Table *table, Format format, const Zone *zone, FILE *out) {
    render_page(table, 0, true, format, zone, NULL, out);
}

GBytes *render_csv_bytes(const Table *page, size_t rows_before, const Zone *zone) {
    return g_string_free_to_bytes(plain_page(page, rows_before, true, FORMAT_SPREADSHEET, zone, false));
}
