/* A table of typed values. Analyses return tables, and every renderer draws the same ones. */
#pragma once

#include "core/base/text.h"
#include "core/base/units.h"

#include <math.h>

/* The type says which member of a Cell holds the value, and how people are shown it. */
typedef enum {
    COLUMN_TEXT,    /* .text, NULL if unknown */
    COLUMN_DECIMAL, /* .text: an exact number such as "-1234.50", for money */
    COLUMN_COUNT,   /* .integer, UNKNOWN if unknown */
    COLUMN_SECONDS, /* .integer */
    COLUMN_BYTES,   /* .integer */
    COLUMN_TIME,    /* .integer: a Time */
    COLUMN_NUMBER,  /* .real, NAN if unknown */
    COLUMN_HOURS,   /* .real */
    COLUMN_RATIO,   /* .real: a fraction, shown as a percentage */
    COLUMN_FACTOR,  /* .real: a scheduler's factor, always shown to six decimals */
} ColumnType;

typedef union {
    const char *text;
    int64_t integer;
    double real;
} Cell;

/* A word of a fixed vocabulary, and what people are shown for it. */
typedef struct {
    const char *word;
    const char *title; /* N_() */
} Label;

typedef enum {
    COLUMN_DETAIL = 1 << 0, /* only in CSV and JSON, or where a document asks for it by name */
    COLUMN_DEPTH = 1 << 1,  /* a count: the row's depth in a tree, whose rows are in depth-first order */
    COLUMN_BRANCH = 1 << 2, /* the column in which people are shown that tree */
} ColumnFlag;

typedef struct {
    const char *name;  /* in CSV and JSON */
    const char *title; /* for people; N_() */
    ColumnType type;
    unsigned flags;      /* ColumnFlag bits */
    const Label *labels; /* for a text column with a fixed vocabulary; ends with a NULL word */
} Column;

/* A view lists its columns once, each with its value:
 *
 *     #define GAP_COLUMNS(COLUMN)                                           \
 *         COLUMN(TEXT, "cluster", N_("Cluster"), cluster->name)             \
 *         COLUMN(TIME, "from", N_("From"), gap.from, COLUMN_DETAIL)
 *
 * That is the ColumnType, name, title and value, then any flags and labels. TABLE_NEW(GAP_COLUMNS) makes the table.
 * TABLE_ADD(table, GAP_COLUMNS) appends a row, working the values out from the variables where it stands. */
#define TABLE_NEW(list) table_new(TABLE_COLUMNS(list), TABLE_WIDTH(list))
#define TABLE_ADD(table, list) table_add(table, TABLE_CELLS(list))
#define TABLE_COLUMNS(list) ((const Column[]){list(TABLE_COLUMN_)})
#define TABLE_CELLS(list) ((const Cell[]){list(TABLE_CELL_)})
#define TABLE_WIDTH(list) G_N_ELEMENTS(TABLE_COLUMNS(list))

/* clang-format off */
#define TABLE_COLUMN_(type, name, title, ...) {name, title, COLUMN_##type, TABLE_REST_(__VA_ARGS__, )},
#define TABLE_CELL_(type, name, title, ...) {CELL_##type = (TABLE_FIRST_(__VA_ARGS__, ))},
#define TABLE_FIRST_(first, ...) first
#define TABLE_REST_(first, ...) __VA_ARGS__
#define CELL_TYPE(type) __typeof__(((Cell){0})CELL_##type)
#define CELL_TEXT .text
#define CELL_DECIMAL .text
#define CELL_COUNT .integer
#define CELL_SECONDS .integer
#define CELL_BYTES .integer
#define CELL_TIME .integer
#define CELL_NUMBER .real
#define CELL_HOURS .real
#define CELL_RATIO .real
#define CELL_FACTOR .real
/* clang-format on */

typedef struct Table Table;

/* Copies the Column structs, but not the text that they point to. */
Table *table_new(const Column *columns, size_t count);
/* With the same columns and no rows. */
Table *table_new_like(const Table *table);
/* With the same rows and notes too. It outlasts the text of the columns' names and titles. */
Table *table_copy(const Table *table);
void table_free(Table *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Table, table_free)

size_t table_column_count(const Table *table);
const Column *table_columns(const Table *table);
/* The position of a column that must exist. */
size_t table_column(const Table *table, const char *name);
bool table_has_column(const Table *table, const char *name);
/* To change its title, flags or labels, in this table alone. */
Column *table_edit_column(Table *table, const char *name);

/* Appends one cell for each column, copying text. */
void table_add(Table *table, const Cell *cells);
/* Appends the rows of another table with the same columns, up to `most` of them. */
void table_add_rows(Table *table, const Table *other, size_t most);
void table_move_last(Table *table, const char *column);
/* Drops the rows after the first `count`. */
void table_truncate(Table *table, size_t count);
/* Drops every row and note. */
void table_clear(Table *table);
size_t table_row_count(const Table *table);
/* Valid until the table next changes. */
const Cell *table_row(const Table *table, size_t row);
/* The cell of a column that must exist. */
Cell table_cell(const Table *table, size_t row, const char *column);
/* Its value. A name that no table has, or a type that no column of that name holds, stops the build (see
 * tools/check-columns). Any other such slip aborts. */
const char *table_text(const Table *table, size_t row, const char *column);
int64_t table_integer(const Table *table, size_t row, const char *column);
double table_real(const Table *table, size_t row, const char *column);
/* A cell that is no plain text, as a number. NAN unless it is known and finite. */
double table_number_at(const Table *table, size_t row, size_t column);
/* The same by name. A NULL table, or a row past the end, gives NAN too. */
double table_number(const Table *table, size_t row, const char *column);
/* Text is copied. */
void table_set_text(Table *table, size_t row, const char *column, const char *text);
void table_set_real(Table *table, size_t row, const char *column, double real);

bool column_holds_text(const Column *column);
bool column_holds_real(const Column *column);
bool cell_is_known(Cell cell, const Column *column);

/* Whether any row has a value in the column. */
bool table_knows(const Table *table, const char *column);
/* Whether any has a number above 0 there. */
bool table_any_positive(const Table *table, const char *column);
/* Whether the rows differ in a column of text. */
bool table_varies(const Table *table, const char *column);

/* The first row that has `text`, which may be NULL, in the column; else the row past the end. */
size_t table_find(const Table *table, const char *column, const char *text);
/* A new table with all such rows. */
Table *table_where(const Table *table, const char *column, const char *text);

/* A stable sort on one column; unknown values go last. */
typedef enum { SMALLEST_FIRST, LARGEST_FIRST } SortOrder;
void table_sort(Table *table, const char *column, SortOrder order);
/* The same for `rows`, of size_t, which leaves the table as it is. */
void table_sort_row_numbers(const Table *table, GArray *rows, const char *column, SortOrder order);

/* Something that a reader of the table must be told, such as an assumption. The terminal shows it under the table;
 * with CSV and JSON it goes to standard error. */
void table_note(Table *table, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Adds the notes of another table after its own. */
void table_add_notes(Table *table, const Table *from);
/* Of char *. */
const GPtrArray *table_notes(const Table *table);
