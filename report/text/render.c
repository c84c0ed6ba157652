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

void render_page(const Table *page, size_t rows_before, bool last, Format format, const Zone *zone,
                 const Language *language, FILE *out) {
    if (format == FORMAT_TABLE) {
        write_terminal(page, rows_before, last, zone, language, out);
        return;
    }
    g_autoptr(GString) text = g_string_new(NULL);
    if (format == FORMAT_JSON)
        plain_json(page, rows_before, last, zone, text);
    else
        plain_csv(page, rows_before, zone, fileno(out) >= 0 && isatty(fileno(out)), text);
    fwrite(text->str, 1, text->len, out);
}

void render_table(const Table *table, Format format, const Zone *zone, FILE *out) {
    render_page(table, 0, true, format, zone, NULL, out);
}

GBytes *render_csv_bytes(const Table *page, size_t rows_before, const Zone *zone) {
    GString *text = g_string_new(rows_before ? "" : BYTE_ORDER_MARK);
    plain_csv(page, rows_before, zone, false, text);
    return g_string_free_to_bytes(text);
}
