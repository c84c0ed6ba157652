/* Tables, and trees that open. */
#include "report/document/grid.h"
#include "report/document/html/page.h"
#include "report/text/human.h"

/* A browser takes many seconds to open a table of more than ROWS_MOST. */
enum { ROWS_AT_FIRST = 50, ROWS_MOST = 10000, SORTED_DECIMALS = 6 };

static const GridColumn *column_at(const GArray *columns, guint index) {
    return &g_array_index(columns, GridColumn, index);
}

/* A number carries its value for sorting. End tags are left out, as HTML allows, for a table may be long. */
static void write_cell(HtmlPage *page, const Table *table, size_t row, const GridColumn *column) {
    const double value = column->column->type == COLUMN_TEXT ? NAN : table_number_at(table, row, column->index);
    g_string_append(page->out, human_aligns_right(column->column) ? "<td class=n" : "<td");
    if (!isnan(value))
        markup_append_number(g_string_append(page->out, " data-v="), value, SORTED_DECIMALS);
    if (column->column->flags & COLUMN_BRANCH)
        g_string_append_printf(page->out, " class=\"branch%s\" style=\"--depth:%d\"",
                               grid_is_parent(table, row) ? " parent" : "",
                               (int)MIN(human_depth(table, row), TREE_LEVELS_SHOWN));
    g_string_append_c(page->out, '>');
    markup_append(page->out, column->texts->pdata[row]);
}

static void write_rows(HtmlPage *page, const Table *table, const GArray *columns, size_t from, size_t to) {
    g_string_append(page->out, "<tbody>\n");
    for (size_t row = from; row < to; row++) {
        g_string_append(page->out, "<tr>");
        for (guint i = 0; i < columns->len; i++)
            write_cell(page, table, row, column_at(columns, i));
        g_string_append_c(page->out, '\n');
    }
    g_string_append(page->out, "</tbody>\n");
}

static void write_switch(HtmlPage *page, size_t shown, size_t rows) {
    g_autofree char *text =
        g_strdup_printf(tr(page->document->language, "Show all %s rows"), human_count((int64_t)rows).text);
    g_autofree char *on_paper = grid_rows_note(page->document, ROWS_FIRST, shown, rows);
    g_autofree char *tag = g_markup_printf_escaped("label for=\"b%u\" data-print=\"%s\"", page->block, on_paper);
    g_string_append_printf(page->out, "<input type=\"checkbox\" id=\"b%u\">", page->block);
    html_element(page, tag, text);
}

/* The second body stays hidden until a box is ticked. That needs no script, and spares the browser its layout. */
void html_table(HtmlPage *page, const Block *block) {
    const Language *language = page->document->language;
    const size_t whole = table_row_count(block->table), all = MIN(whole, ROWS_MOST);
    const size_t shown = grid_rows_shown(block->table, block->count ? block->count : ROWS_AT_FIRST);
    if (all == 0) {
        html_element(page, "p class=\"note\"", tr(language, "Nothing to show."));
        return;
    }
    g_autoptr(GArray) columns = grid_columns(page->document, block->table, block->text, all);
    g_string_append(page->out, "<div class=\"table\">\n");
    if (shown < all)
        write_switch(page, shown, all);
    g_string_append(page->out, "<div class=\"scroll\"><table>\n<thead><tr>\n");
    for (guint i = 0; i < columns->len; i++)
        html_element(page, human_aligns_right(column_at(columns, i)->column) ? "th class=n" : "th",
                     column_at(columns, i)->title);
    g_string_append(page->out, "</tr></thead>\n");
    write_rows(page, block->table, columns, 0, shown);
    write_rows(page, block->table, columns, shown, all);
    g_string_append(page->out, "</table></div>\n</div>\n");
    if (all == whole)
        return;
    g_autofree char *note = grid_rows_note(page->document, ROWS_FIRST_OF_FILE, all, whole);
    html_element(page, "p class=\"note\"", note);
}

static void write_branch(HtmlPage *page, const Table *tree, const GArray *columns, size_t row) {
    const bool parent = grid_is_parent(tree, row);
    g_string_append_printf(page->out, "%s style=\"--depth:%d\">", parent ? "<details><summary" : "<div",
                           (int)human_depth(tree, row));
    for (guint i = 0; i < columns->len; i++)
        html_element(page, "span", column_at(columns, i)->texts->pdata[row]);
    g_string_append(page->out, parent ? "</summary>\n" : "</div>\n");
    const int64_t next_depth = row + 1 < table_row_count(tree) ? human_depth(tree, row + 1) : 0;
    for (int64_t depth = human_depth(tree, row); depth > next_depth; depth--)
        g_string_append(page->out, "</details>\n");
}

void html_drill(HtmlPage *page, const Block *block) {
    g_autoptr(GArray) columns = grid_columns(page->document, block->table, block->text, table_row_count(block->table));
    html_element(page, "h3", block->subtitle);
    g_string_append_printf(page->out, "<div class=\"scroll\"><div class=\"drill\" style=\"--numbers:%u\">\n<div>",
                           columns->len - 1);
    for (guint i = 0; i < columns->len; i++)
        html_element(page, "b", column_at(columns, i)->title);
    g_string_append(page->out, "</div>\n");
    for (size_t row = 0; row < table_row_count(block->table); row++)
        write_branch(page, block->table, columns, row);
    g_string_append(page->out, "</div></div>\n");
}
