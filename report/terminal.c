#include "report/terminal.h"

#include "report/human.h"

#include <libsmartcols.h>
#include <locale.h>
#include <unistd.h>

/* Titles stand on two lines, the upper of which may be empty, so that they do not make narrow columns wide. */
enum { TITLE_LINES = 2 };

enum { NEVER_FOLDED = 28 }; /* bytes */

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

/* One very long name must not widen every row, so text far longer than is usual in its column is folded. */
static size_t fold_width(const GPtrArray *texts) {
    size_t total = 0;
    for (size_t row = 0; row < texts->len; row++)
        total += strlen(texts->pdata[row]);
    return MAX(NEVER_FOLDED, 2 * total / MAX(texts->len, 1));
}

static char *folded(const char *text, size_t width) {
    GString *lines = g_string_new("");
    for (size_t used = 0; *text; text = g_utf8_next_char(text)) {
        const gunichar character = g_utf8_get_char(text);
        const size_t cells = g_unichar_iswide(character) ? 2 : 1;
        if ((used += cells) > width) {
            g_string_append_c(lines, '\n');
            used = cells;
        }
        g_string_append_unichar(lines, character);
    }
    return g_string_free(lines, false);
}

static void allow_folds(struct libscols_column *column) {
    scols_column_set_flags(column, scols_column_get_flags(column) | SCOLS_FL_WRAP);
    scols_column_set_wrapfunc(column, scols_wrapnl_chunksize, scols_wrapnl_nextchunk, NULL);
    scols_column_set_safechars(column, "\n");
}

/* Returns whether the title takes both lines. */
static bool fill_column(struct libscols_table *grid, struct libscols_line **lines, size_t position,
                        const Column *column, const GPtrArray *texts) {
    const size_t fold = column->type == COLUMN_TEXT && !(column->flags & COLUMN_BRANCH) ? fold_width(texts) : SIZE_MAX;
    size_t width = 0;
    for (size_t row = 0; row < texts->len; row++) {
        const char *text = texts->pdata[row];
        g_autofree char *several = strlen(text) > fold ? folded(text, fold) : NULL;
        width = MAX(width, strlen(text));
        scols_line_set_data(lines[TITLE_LINES + row], position, several ? several : text);
    }
    if (width > fold)
        allow_folds(scols_table_get_column(grid, position));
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
    for (size_t i = 0, position = 0; i < table_column_count(table); i++) {
        const Column *column = &table_columns(table)[i];
        if (column->flags & COLUMN_DETAIL)
            continue;
        g_autoptr(GPtrArray) texts = human_column(table, i, table_row_count(table), zone, NULL);
        two_lines |= fill_column(grid, (struct libscols_line **)lines->pdata, position++, column, texts);
    }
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
    flockfile(out); /* it pads a blank at a time, and would take the lock for each */
    scols_print_table(grid);
    funlockfile(out);
    scols_unref_table(grid);
    uselocale(before);
    if (utf8)
        freelocale(utf8);
}
