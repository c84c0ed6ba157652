/* What a table shows, whichever back end draws it: which rows and columns, and their text. */
#pragma once

#include "report/document/blocks.h"

enum { TREE_LEVELS_SHOWN = 12 }; /* deeper rows are indented no further */

typedef struct {
    const Column *column;
    size_t index; /* in the table */
    char *title;
    GPtrArray *texts; /* of char *, for each row */
} GridColumn;

/* Of GridColumn: the first `rows` rows of the columns that `names` lists, less any that has only dashes. */
GArray *grid_columns(const Document *document, const Table *table, const char *names, size_t rows);

/* How many rows to show at first of a table that may have `most`, or any number for 0. A few more are shown rather than
 * a note that they are missing. */
size_t grid_rows_shown(const Table *table, size_t most);

typedef enum { ROWS_FIRST, ROWS_FIRST_OF_FILE, ROWS_LARGEST_OF_FILE } RowsShown;

/* Says which rows those are and, for the last two, that the CSV file has the others. The caller frees it. */
char *grid_rows_note(const Document *document, RowsShown which, size_t shown, size_t all);

/* Whether the row of a tree has rows below it. */
bool grid_is_parent(const Table *table, size_t row);
