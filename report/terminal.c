#include "report/terminal.h"

#include "report/human.h"

#include <libsmartcols.h>
#include <locale.h>
#include <unistd.h>

/* Titles stand on two lines, the upper of which may be empty, so that they do not make narrow columns wide. */
enum { TITLE_LINES = 2 };

static bool wants_colour(FILE *out) {
    const char *no_colour = g_getenv("NO_COLOR");
    return isatty(fileno(out)) && !(no_colour && *no_colour) && g_strcmp0(g_getenv("TERM"), "dumb") != 0;
}

/* The blank that leaves the shortest lines, or NULL if the title fits `width` or has none. */
static const char *title_break(const char *title, size_t width) {
    const char *best = NULL;
    size_t best_width = strlen(title);
    for (const char *blank = title; strlen(title) > width && (blank = strchr(blank, ' ')); blank++) {
        const size_t longer = MAX((size_t)(blank - title), strlen(blank + 1));
        if (longer < best_width) {
            best = blank;
            best_width = longer;
        }
    }
    return best;
}

/* Adds a line for each row, below its parent if the table is a tree. */
static void add_lines(struct libscols_table *grid, const Table *table) {
    g_autoptr(GPtrArray) ancestors = g_ptr_array_new();
    for (size_t row = 0; row < table_row_count(table); row++) {
        const int64_t depth = human_depth(table, row);
        g_ptr_array_set_size(ancestors, (int)MIN(depth, (int64_t)ancestors->len));
        struct libscols_line *parent = ancestors->len ? ancestors->pdata[ancestors->len - 1] : NULL;
        g_ptr_array_add(ancestors, scols_table_new_line(grid, parent));
    }
}

static void add_columns(struct libscols_table *grid, const Table *table) {
    for (size_t i = 0; i < table_column_count(table); i++) {
        const Column *column = &table_columns(table)[i];
        const int tree = column->flags & COLUMN_BRANCH ? SCOLS_FL_TREE : 0;
        if (!(column->flags & COLUMN_DETAIL))
            scols_table_new_column(grid, "", 0, tree | (human_aligns_right(column) ? SCOLS_FL_RIGHT : 0));
    }
}

/* Returns whether the title takes both lines. */
static bool fill_column(struct libscols_line **lines, size_t position, const Table *table, size_t index,
                        const Zone *zone) {
    const Column *column = &table_columns(table)[index];
    g_autoptr(GPtrArray) texts = human_column(table, index, table_row_count(table), zone, NULL);
    size_t width = 0;
    for (size_t row = 0; row < table_row_count(table); row++) {
        width = MAX(width, strlen(texts->pdata[row]));
        scols_line_set_data(lines[TITLE_LINES + row], position, texts->pdata[row]);
    }
    const char *blank = column->flags & COLUMN_BRANCH ? NULL : title_break(column->title, width);
    g_autofree char *upper = g_strndup(column->title, blank ? (size_t)(blank - column->title) : 0);
    scols_line_set_data(lines[0], position, upper);
    scols_line_set_data(lines[1], position, blank ? blank + 1 : column->title);
    return blank != NULL;
}

static void fill(struct libscols_table *grid, const Table *table, const Zone *zone) {
    g_autoptr(GPtrArray) lines = g_ptr_array_new();
    struct libscols_iter *iterator = scols_new_iter(SCOLS_ITER_FORWARD);
    for (struct libscols_line *line; scols_table_next_line(grid, iterator, &line) == 0;)
        g_ptr_array_add(lines, line);
    scols_free_iter(iterator);
    bool two_lines = false;
    for (size_t i = 0, position = 0; i < table_column_count(table); i++)
        if (!(table_columns(table)[i].flags & COLUMN_DETAIL))
            two_lines |= fill_column((struct libscols_line **)lines->pdata, position++, table, i, zone);
    if (!two_lines)
        scols_table_remove_line(grid, lines->pdata[0]);
}

void terminal_write(const Table *table, const Zone *zone, FILE *out) {
    /* libsmartcols measures text by the locale, and in cron's or a bare shell's it would print Chinese as escapes. */
    locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL), before = uselocale(utf8);
    struct libscols_table *grid = scols_new_table();
    scols_table_set_stream(grid, out);
    scols_table_set_termforce(grid, SCOLS_TERMFORCE_NEVER); /* never cut a figure or a name to fit */
    scols_table_set_column_separator(grid, "  ");
    scols_table_enable_noencoding(grid, true); /* cells are printable already */
    scols_table_enable_noheadings(grid, true);
    scols_table_enable_colors(grid, wants_colour(out));
    add_columns(grid, table);
    for (int i = 0; i < TITLE_LINES; i++)
        scols_line_set_color(scols_table_new_line(grid, NULL), "bold");
    add_lines(grid, table);
    fill(grid, table, zone);
    scols_print_table(grid);
    scols_unref_table(grid);
    uselocale(before);
    if (utf8)
        freelocale(utf8);
}
