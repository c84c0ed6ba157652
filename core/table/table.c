#include "core/table/table.h"

#include "core/base/arena.h"
#include <stdatomic.h>

/* Copies of a table share these until one of them changes. */
typedef struct {
    GArray *cells; /* each element is a whole row */
    Arena *text;
    atomic_int sharers;
} TableRows;

struct Table {
    Column *columns;
    size_t column_count;
    TableRows *rows;
    GPtrArray *notes;
};

static TableRows *rows_new(size_t width) {
    TableRows *rows = g_new(TableRows, 1);
    *rows = (TableRows){g_array_new(FALSE, FALSE, (guint)(width * sizeof(Cell))), arena_new(), 1};
    return rows;
}

static void rows_release(TableRows *rows) {
    if (--rows->sharers > 0)
        return;
    g_array_unref(rows->cells);
    arena_free(rows->text);
    g_free(rows);
}

static Table *table_with(const Column *columns, size_t count, TableRows *rows) {
    Table *table = g_new(Table, 1);
    *table = (Table){g_memdup2(columns, count * sizeof *columns), count, rows, g_ptr_array_new_with_free_func(g_free)};
    return table;
}

Table *table_new(const Column *columns, size_t count) {
    return table_with(columns, count, rows_new(count));
}

void table_free(Table *table) {
    if (!table)
        return;
    g_free(table->columns);
    rows_release(table->rows);
    g_ptr_array_unref(table->notes);
    g_free(table);
}

size_t table_column_count(const Table *table) {
    return table->column_count;
}

const Column *table_columns(const Table *table) {
    return table->columns;
}

static size_t find_column(const Table *table, const char *name) {
    size_t at = 0;
    while (at < table->column_count && strcmp(table->columns[at].name, name) != 0)
        at++;
    return at;
}

bool table_has_column(const Table *table, const char *name) {
    return find_column(table, name) < table->column_count;
}

size_t table_column(const Table *table, const char *name) {
    const size_t at = find_column(table, name);
    if (at == table->column_count)
        g_error("no column %s", name);
    return at;
}

Column *table_edit_column(Table *table, const char *name) {
    return &table->columns[table_column(table, name)];
}

static Cell *row_at(const Table *table, size_t row) {
    return (Cell *)(void *)table->rows->cells->data + row * table->column_count;
}

static void append_row(Table *table, const Cell *cells) {
    g_array_append_vals(table->rows->cells, cells, 1);
    Cell *row = row_at(table, table->rows->cells->len - 1);
    for (size_t i = 0; i < table->column_count; i++)
        if (column_holds_text(&table->columns[i]))
            row[i].text = arena_text(table->rows->text, row[i].text);
}

/* Call it before any change. */
static GArray *own_rows(Table *table) {
    const Table shared = *table;
    if (shared.rows->sharers > 1) {
        table->rows = rows_new(table->column_count);
        for (size_t row = 0; row < shared.rows->cells->len; row++)
            append_row(table, row_at(&shared, row));
        rows_release(shared.rows);
    }
    return table->rows->cells;
}

void table_add(Table *table, const Cell *cells) {
    own_rows(table);
    append_row(table, cells);
}

void table_add_rows(Table *table, const Table *other, size_t most) {
    for (size_t row = 0; row < MIN(table_row_count(other), most); row++)
        table_add(table, row_at(other, row));
}

void table_clear(Table *table) {
    g_array_set_size(own_rows(table), 0);
    arena_reset(table->rows->text);
    g_ptr_array_set_size(table->notes, 0);
}

size_t table_row_count(const Table *table) {
    return table->rows->cells->len;
}

const Cell *table_row(const Table *table, size_t row) {
    return row_at(table, row);
}

Cell table_cell(const Table *table, size_t row, const char *column) {
    return table_row(table, row)[table_column(table, column)];
}

bool column_holds_text(const Column *column) {
    return column->type == COLUMN_TEXT || column->type == COLUMN_DECIMAL;
}

bool column_holds_real(const Column *column) {
    return column->type >= COLUMN_NUMBER;
}

bool cell_is_known(Cell cell, const Column *column) {
    if (column_holds_text(column))
        return cell.text != NULL;
    return column_holds_real(column) ? !isnan(cell.real) : cell.integer != UNKNOWN;
}

typedef struct {
    const Column *column;
    size_t at;
    SortOrder order;
} SortKey;

static int compare_known(Cell a, Cell b, const Column *column) {
    if (column->type == COLUMN_TEXT)
        return strcmp(a.text, b.text);
    if (column->type == COLUMN_DECIMAL) {
        a.real = g_ascii_strtod(a.text, NULL);
        b.real = g_ascii_strtod(b.text, NULL);
    } else if (!column_holds_real(column)) {
        return COMPARE(a.integer, b.integer);
    }
    return COMPARE(a.real, b.real);
}

static int compare_rows(const void *first, const void *second, void *data) {
    const SortKey *key = data;
    const Cell a = ((const Cell *)first)[key->at], b = ((const Cell *)second)[key->at];
    const bool a_known = cell_is_known(a, key->column), b_known = cell_is_known(b, key->column);
    if (!a_known || !b_known)
        return b_known - a_known;
    return key->order == LARGEST_FIRST ? compare_known(b, a, key->column) : compare_known(a, b, key->column);
}

void table_sort(Table *table, const char *column, SortOrder order) {
    const size_t at = table_column(table, column);
    g_array_sort_with_data(own_rows(table), compare_rows, &(SortKey){&table->columns[at], at, order});
}

typedef struct {
    const Table *table;
    SortKey key;
} RowOrder;

static int compare_row_numbers(const void *first, const void *second, void *data) {
    RowOrder *order = data;
    return compare_rows(table_row(order->table, *(const size_t *)first),
                        table_row(order->table, *(const size_t *)second), &order->key);
}

void table_sort_row_numbers(const Table *table, GArray *rows, const char *column, SortOrder order) {
    const size_t at = table_column(table, column);
    g_array_sort_with_data(rows, compare_row_numbers, &(RowOrder){table, {&table->columns[at], at, order}});
}

void table_note(Table *table, const char *format, ...) {
    va_list args;
    va_start(args, format);
    g_ptr_array_add(table->notes, g_strdup_vprintf(format, args));
    va_end(args);
}

void table_add_notes(Table *table, const Table *from) {
    for (guint i = 0; i < from->notes->len; i++)
        table_note(table, "%s", (const char *)from->notes->pdata[i]);
}

const GPtrArray *table_notes(const Table *table) {
    return table->notes;
}

Table *table_new_like(const Table *table) {
    return table_new(table->columns, table->column_count);
}

Table *table_copy(const Table *table) {
    table->rows->sharers++;
    Table *copy = table_with(table->columns, table->column_count, table->rows);
    for (Column *column = copy->columns; column < copy->columns + copy->column_count; column++) {
        column->name = g_intern_string(column->name);
        column->title = g_intern_string(column->title);
    }
    table_add_notes(copy, table);
    return copy;
}

void table_truncate(Table *table, size_t count) {
    if (count < table_row_count(table))
        g_array_set_size(own_rows(table), (guint)count);
}

static bool column_holds_integer(const Column *column) {
    return !column_holds_text(column) && !column_holds_real(column);
}

static Cell *typed_cell(const Table *table, size_t row, const char *column, bool (*holds)(const Column *)) {
    const size_t at = table_column(table, column);
    if (!holds(&table->columns[at]) || row >= table->rows->cells->len)
        g_error("column %s has no cell of that type in row %zu", column, row);
    return &row_at(table, row)[at];
}

const char *table_text(const Table *table, size_t row, const char *column) {
    return typed_cell(table, row, column, column_holds_text)->text;
}

int64_t table_integer(const Table *table, size_t row, const char *column) {
    return typed_cell(table, row, column, column_holds_integer)->integer;
}

double table_real(const Table *table, size_t row, const char *column) {
    return typed_cell(table, row, column, column_holds_real)->real;
}

double table_number_at(const Table *table, size_t row, size_t column) {
    const Column *kind = &table_columns(table)[column];
    const Cell cell = table_row(table, row)[column];
    if (!cell_is_known(cell, kind))
        return NAN;
    if (column_holds_text(kind))
        return g_ascii_strtod(cell.text, NULL);
    if (!column_holds_real(kind))
        return (double)cell.integer;
    return isfinite(cell.real) ? cell.real : NAN;
}

double table_number(const Table *table, size_t row, const char *column) {
    if (!table || row >= table_row_count(table))
        return NAN;
    return table_number_at(table, row, table_column(table, column));
}

void table_set_text(Table *table, size_t row, const char *column, const char *text) {
    own_rows(table);
    typed_cell(table, row, column, column_holds_text)->text = arena_text(table->rows->text, text);
}

void table_set_real(Table *table, size_t row, const char *column, double real) {
    own_rows(table);
    typed_cell(table, row, column, column_holds_real)->real = real;
}

void table_move_last(Table *table, const char *column) {
    own_rows(table);
    for (size_t at = table_column(table, column); at + 1 < table->column_count; at++) {
        const Column moved = table->columns[at];
        table->columns[at] = table->columns[at + 1];
        table->columns[at + 1] = moved;
        for (size_t row = 0; row < table->rows->cells->len; row++) {
            Cell *cells = row_at(table, row);
            const Cell cell = cells[at];
            cells[at] = cells[at + 1];
            cells[at + 1] = cell;
        }
    }
}

bool table_knows(const Table *table, const char *column) {
    const size_t at = table_column(table, column);
    for (size_t row = 0; row < table_row_count(table); row++)
        if (cell_is_known(table_row(table, row)[at], &table_columns(table)[at]))
            return true;
    return false;
}

bool table_any_positive(const Table *table, const char *column) {
    for (size_t row = 0; row < table_row_count(table); row++)
        if (table_number(table, row, column) > 0)
            return true;
    return false;
}

bool table_varies(const Table *table, const char *column) {
    for (size_t row = 1; row < table_row_count(table); row++)
        if (g_strcmp0(table_text(table, row, column), table_text(table, 0, column)) != 0)
            return true;
    return false;
}

size_t table_find(const Table *table, const char *column, const char *text) {
    size_t row = 0;
    while (row < table_row_count(table) && g_strcmp0(table_text(table, row, column), text) != 0)
        row++;
    return row;
}

Table *table_where(const Table *table, const char *column, const char *text) {
    Table *rows = table_new_like(table);
    const size_t at = table_column(table, column);
    for (size_t row = 0; row < table_row_count(table); row++)
        if (g_strcmp0(row_at(table, row)[at].text, text) == 0)
            table_add(rows, row_at(table, row));
    return rows;
}
