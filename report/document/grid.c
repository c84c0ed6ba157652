#include "report/document/grid.h"

#include "report/text/human.h"

enum { SPARE_ROWS_LEAST = 3, SPARE_ROWS_MOST = 8 };

static bool any_is_known(const Table *table, size_t column, size_t rows) {
    for (size_t row = 0; row < rows; row++)
        if (cell_is_known(table_row(table, row)[column], &table_columns(table)[column]))
            return true;
    return false;
}

/* Three decimals, unless that would leave even the largest with fewer than three digits, as with LSF's priorities. */
static GPtrArray *factor_texts(const Table *table, size_t column, size_t rows) {
    enum { USUAL = 3, MOST = 6 };
    double largest = 0;
    for (size_t row = 0; row < rows; row++)
        largest = fmax(largest, fabs(table_number_at(table, row, column)));
    int decimals = USUAL;
    while (decimals < MOST && largest > 0 && largest * pow(10, decimals) < 100)
        decimals++;
    GPtrArray *texts = g_ptr_array_new_with_free_func(g_free);
    for (size_t row = 0; row < rows; row++)
        g_ptr_array_add(texts, g_strdup(human_fixed(table_row(table, row)[column].real, decimals).text));
    return texts;
}

static void clear_column(void *data) {
    GridColumn *column = data;
    g_free(column->title);
    g_ptr_array_unref(column->texts);
}

GArray *grid_columns(const Document *document, const Table *table, const char *names, size_t rows) {
    g_auto(GStrv) wanted = g_strsplit(names, ",", -1);
    GArray *columns = g_array_new(false, false, sizeof(GridColumn));
    g_array_set_clear_func(columns, clear_column);
    for (char **name = wanted; *name; name++) {
        const size_t index = table_column(table, g_strstrip(*name));
        const Column *column = &table_columns(table)[index];
        if (name != wanted && !any_is_known(table, index, rows))
            continue;
        const GridColumn shown = {column, index, human_title(column, document->language),
                                  column->type == COLUMN_FACTOR
                                      ? factor_texts(table, index, rows)
                                      : human_column(table, index, rows, document->zone, document->language)};
        g_array_append_val(columns, shown);
    }
    return columns;
}

size_t grid_rows_shown(const Table *table, size_t most) {
    const size_t all = table_row_count(table);
    return most == 0 || all <= most + CLAMP(most / 2, SPARE_ROWS_LEAST, SPARE_ROWS_MOST) ? all : most;
}

char *grid_rows_note(const Document *document, RowsShown which, size_t shown, size_t all) {
    static const char *const NOTES[] = {
        [ROWS_FIRST] = N_("The first %s of %s rows are shown."),
        [ROWS_FIRST_OF_FILE] = N_("The first %s of %s rows are shown; the CSV file has them all."),
        [ROWS_LARGEST_OF_FILE] = N_("The largest %s of %s rows are shown; the CSV file has them all."),
    };
    return g_strdup_printf(tr(document->language, NOTES[which]), human_count((int64_t)shown).text,
                           human_count((int64_t)all).text);
}

bool grid_is_parent(const Table *table, size_t row) {
    return row + 1 < table_row_count(table) && human_depth(table, row + 1) > human_depth(table, row);
}
