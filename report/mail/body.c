#include "report/mail/body.h"

#include "core/base/text.h"
#include "report/text/markup.h"
#include "report/text/terminal.h"

/* What stands around a block, and between its lines. */
static const struct {
    const char *html_open, *html_between, *html_close;
    const char *text_open, *text_between;
} STYLES[] = {
    [LINE_TEXT] = {"<p>", " ", "</p>\n", "", " "},
    [LINE_HEADING] = {"<h2>", " ", "</h2>\n", "== ", " "},
    [LINE_SUBHEADING] = {"<h3>", " ", "</h3>\n", "", " "},
    [LINE_BULLET] = {"<ul>\n<li>", "</li>\n<li>", "</li>\n</ul>\n", "- ", "\n- "},
    [LINE_CODE] = {"<pre>", "\n", "</pre>\n", "    ", "\n    "},
    [LINE_SMALL] = {"<p class=\"small\">", " ", "</p>\n", "", " "},
};

Body *body_new(void) {
    Body *body = g_new(Body, 1);
    *body = (Body){g_string_new(NULL), g_string_new(NULL), g_string_new(NULL), LINE_BLANK,
                   g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev)};
    return body;
}

void body_free(Body *body) {
    if (!body)
        return;
    g_string_free(body->subject, true);
    g_string_free(body->text, true);
    g_string_free(body->html, true);
    g_ptr_array_unref(body->rows);
    g_free(body);
}

/* The first column is set to the left, and the others to the right. */
static void write_text_table(const GPtrArray *rows, GString *text) {
    g_autoptr(GArray) widths = g_array_new(false, true, sizeof(size_t));
    for (guint row = 0; row < rows->len; row++) {
        GStrv cells = rows->pdata[row];
        g_array_set_size(widths, MAX(widths->len, g_strv_length(cells)));
        for (guint i = 0; cells[i]; i++)
            g_array_index(widths, size_t, i) = MAX(g_array_index(widths, size_t, i), terminal_width(cells[i]));
    }
    for (guint row = 0; row < rows->len; row++) {
        GStrv cells = rows->pdata[row];
        for (guint i = 0; cells[i]; i++) {
            const int blanks = (int)(g_array_index(widths, size_t, i) - terminal_width(cells[i]));
            if (i == 0)
                g_string_append_printf(text, "  %s%*s", cells[i], blanks, "");
            else
                g_string_append_printf(text, "  %*s%s", blanks, "", cells[i]);
        }
        g_string_append_c(text, '\n');
    }
    g_string_append_c(text, '\n');
}

static void write_html_table(const GPtrArray *rows, GString *html) {
    g_string_append(html, "<table>\n");
    for (guint row = 0; row < rows->len; row++) {
        g_string_append(html, "<tr>");
        for (char **cells = rows->pdata[row], **cell = cells; *cell; cell++) {
            g_string_append(html, row == 0 ? "<th" : "<td");
            g_string_append(html, cell == cells ? " align=\"left\">" : " align=\"right\">");
            markup_append(html, *cell);
            g_string_append(html, row == 0 ? "</th>" : "</td>");
        }
        g_string_append(html, "</tr>\n");
    }
    g_string_append(html, "</table>\n");
}

static void close_block(Body *body) {
    if (body->open == LINE_ROW) {
        write_text_table(body->rows, body->text);
        write_html_table(body->rows, body->html);
        g_ptr_array_set_size(body->rows, 0);
    } else if (body->open > LINE_SUBJECT) {
        g_string_append(body->text, body->open == LINE_HEADING ? " ==\n\n" : "\n\n");
        g_string_append(body->html, STYLES[body->open].html_close);
    }
}

static void add_line(Body *body, LineKind kind, const char *line) {
    const bool continues = kind == body->open;
    /* Chinese has no blank between sentences. */
    const bool joins = continues && *STYLES[kind].text_between == ' ' && body->text->len > 0 &&
                       g_unichar_iswide(g_utf8_get_char(g_utf8_prev_char(body->text->str + body->text->len)));
    if (!joins) {
        g_string_append(body->text, continues ? STYLES[kind].text_between : STYLES[kind].text_open);
        g_string_append(body->html, continues ? STYLES[kind].html_between : STYLES[kind].html_open);
    }
    g_string_append(body->text, line);
    markup_append(body->html, line);
}

void body_add(Body *body, LineKind kind, GStrv cells) {
    g_auto(GStrv) owned = cells;
    if (kind != body->open)
        close_block(body);
    if (kind == LINE_ROW)
        g_ptr_array_add(body->rows, g_steal_pointer(&owned));
    else if (kind == LINE_SUBJECT)
        g_string_assign(body->subject, cells[0]);
    else if (kind != LINE_BLANK)
        add_line(body, kind, cells[0]);
    body->open = kind;
}

void body_line(Body *body, LineKind kind, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    GStrv cells = g_new0(char *, 2);
    cells[0] = text_printable(text);
    body_add(body, kind, cells);
}

void body_break(Body *body) {
    body_add(body, LINE_BLANK, NULL);
}
