#include "report/review/fairshare_rows.h"

enum { TREND_SERIES = 6 };

#define BEYOND_ITS_PARTS 1.5 /* an account is named beside a sub-account if it has this many times as much */

/* For rows that are taken out of the tree. */
static Table *flat_like(const Table *nodes) {
    Table *flat = table_new_like(nodes);
    table_edit_column(flat, "depth")->flags = 0;
    table_edit_column(flat, "name")->flags = 0;
    return flat;
}

static bool is_headline(const Table *nodes, size_t row) {
    return table_integer(nodes, row, "headline") == 1;
}

/* The root is no account that anyone discusses. */
static bool is_unit(const Table *nodes, size_t row) {
    return is_headline(nodes, row) || (!table_text(nodes, row, "user") && table_integer(nodes, row, "depth") > 0);
}

#define RANK_COLUMNS(COLUMN)                                                                                           \
    COLUMN(COUNT, "row", "", (int64_t)i)                                                                               \
    COLUMN(NUMBER, "size", "", fmax(table_real(nodes, i, "entitled_share"), table_real(nodes, i, "allocated_share")))

/* The numbers of all rows. A node is as large as its share or its allocation, whichever is more,
 * so that the starved are not left out. An account is at least as large as its children, and stays before them. */
static Table *largest_first(const Table *nodes) {
    Table *ranked = TABLE_NEW(RANK_COLUMNS);
    for (size_t i = 0; i < table_row_count(nodes); i++)
        TABLE_ADD(ranked, RANK_COLUMNS);
    table_sort(ranked, "size", LARGEST_FIRST);
    return ranked;
}

Table *fairshare_rows_headline(const Table *nodes) {
    Table *rows = flat_like(nodes);
    g_autoptr(Table) ranked = largest_first(nodes);
    for (size_t i = 0; i < table_row_count(ranked); i++) {
        const size_t row = (size_t)table_integer(ranked, i, "row");
        if (is_headline(nodes, row))
            table_add(rows, table_row(nodes, row));
    }
    return rows;
}

Table *fairshare_rows_foremost(const Table *nodes, const char *const *verdicts, const char *column) {
    Table *rows = flat_like(nodes);
    /* By depth: the most that was named there or below since the last row above that depth, going backwards. */
    g_autofree double *named = g_new0(double, table_row_count(nodes) + 2);
    for (size_t i = table_row_count(nodes); i-- > 0;) {
        const size_t depth = MIN((size_t)table_integer(nodes, i, "depth"), table_row_count(nodes));
        const char *verdict = table_text(nodes, i, "verdict");
        double most = named[depth + 1];
        named[depth + 1] = 0;
        if (is_unit(nodes, i) && verdict && g_strv_contains(verdicts, verdict) &&
            table_real(nodes, i, column) > most * BEYOND_ITS_PARTS) {
            table_add(rows, table_row(nodes, i));
            most = table_real(nodes, i, column);
        }
        named[depth] = fmax(named[depth], most);
    }
    table_sort(rows, column, LARGEST_FIRST);
    return rows;
}

Table *fairshare_rows_pruned(const Table *nodes, size_t max_rows) {
    g_autoptr(Table) ranked = largest_first(nodes);
    g_autofree bool *kept = g_new0(bool, table_row_count(nodes));
    for (size_t i = 0, count = 0; i < table_row_count(ranked) && count < max_rows; i++) {
        const size_t row = (size_t)table_integer(ranked, i, "row");
        kept[row] =
            table_row_count(nodes) <= max_rows || is_unit(nodes, row) || table_integer(nodes, row, "depth") == 0;
        count += kept[row];
    }
    Table *rows = table_new_like(nodes);
    for (size_t i = 0; i < table_row_count(nodes); i++)
        if (kept[i])
            table_add(rows, table_row(nodes, i));
    return rows;
}

/* The node's first row in `trend`, else the row past the end. */
static size_t find_node(const Table *trend, int64_t node) {
    size_t row = 0;
    while (row < table_row_count(trend) && table_integer(trend, row, "node") != node)
        row++;
    return row;
}

/* Each node has the same months, in a run of rows. */
Table *fairshare_rows_by_month(const Table *trend, const Table *headline) {
    const size_t count = MIN(table_row_count(headline), TREND_SERIES);
    Column columns[1 + TREND_SERIES] = {{"month", N_("Month"), COLUMN_TEXT}};
    size_t firsts[TREND_SERIES] = {0};
    for (size_t s = 0; s < count; s++) {
        columns[1 + s] = (Column){"", table_text(headline, s, "name"), COLUMN_RATIO};
        firsts[s] = find_node(trend, table_integer(headline, s, "node"));
    }
    Table *rows = table_new(columns, 1 + count);
    for (size_t month = 0; month < table_row_count(trend); month++) {
        if (month > 0 && g_str_equal(table_text(trend, month, "month"), table_text(trend, 0, "month")))
            break;
        Cell cells[1 + TREND_SERIES] = {table_cell(trend, month, "month")};
        for (size_t s = 0; s < count; s++)
            cells[1 + s].real = table_number(trend, firsts[s] + month, "allocated_share");
        table_add(rows, cells);
    }
    return rows;
}

static int descending(const void *a, const void *b) {
    const double first = *(const double *)a, second = *(const double *)b;
    return COMPARE(second, first);
}

/* Those of the users that have a rank, the largest first. */
static GArray *sorted_factors(const Table *nodes, const char *column) {
    GArray *factors = g_array_new(false, false, sizeof(double));
    for (size_t i = 0; i < table_row_count(nodes); i++) {
        const double factor = table_real(nodes, i, column);
        if (table_integer(nodes, i, "rank") != UNKNOWN && !isnan(factor))
            g_array_append_val(factors, factor);
    }
    g_array_sort(factors, descending);
    return factors;
}

/* One more than the number of larger factors. */
static int64_t rank_among(const GArray *factors, double factor) {
    guint low = 0, high = factors->len;
    while (low < high) {
        const guint middle = low + (high - low) / 2;
        if (g_array_index(factors, double, middle) > factor)
            low = middle + 1;
        else
            high = middle;
    }
    return low + 1;
}

#define SERVED_COLUMNS(COLUMN)                                                                                         \
    COLUMN(TEXT, "user", N_("User"), table_text(nodes, i, "user"))                                                     \
    COLUMN(TEXT, "account", table_columns(nodes)[table_column(nodes, "account")].title,                                \
           table_text(nodes, i, "account"))                                                                            \
    COLUMN(COUNT, "rank", N_("Rank"), table_integer(nodes, i, "rank"))                                                 \
    COLUMN(FACTOR, "priority", N_("Priority"), table_real(nodes, i, "priority"))                                       \
    COLUMN(FACTOR, "fairshare", N_("Fairshare factor"), table_real(nodes, i, "fairshare"))                             \
    COLUMN(COUNT, "fairshare_points", N_("Priority points"), table_integer(nodes, i, "fairshare_points"))              \
    COLUMN(FACTOR, "fairshare_used", N_("Fairshare by use"), moves ? by_use : NAN)                                     \
    COLUMN(COUNT, "rank_by_use", N_("Rank by use"), moves ? rank_among(used, by_use) : UNKNOWN)

Table *fairshare_rows_last_served(const Table *nodes, bool whole) {
    Table *users = TABLE_NEW(SERVED_COLUMNS);
    g_autoptr(GArray) used = sorted_factors(nodes, "fairshare_used");
    const bool measured = whole && table_knows(nodes, "consumed_share");
    for (size_t i = 0; i < table_row_count(nodes); i++) {
        const int64_t rank = table_integer(nodes, i, "rank");
        const double by_use = table_real(nodes, i, "fairshare_used");
        const bool moves = measured && !isnan(by_use) && rank_among(used, by_use) != rank;
        if (rank != UNKNOWN && table_real(nodes, i, "alloc_cpu_hours") > 0)
            TABLE_ADD(users, SERVED_COLUMNS);
    }
    table_sort(users, "rank", LARGEST_FIRST);
    return users;
}

int64_t fairshare_rows_count(const Table *nodes, const char *verdict) {
    int64_t count = 0;
    for (size_t i = 0; i < table_row_count(nodes); i++) {
        const char *own = table_text(nodes, i, "verdict");
        count += own && g_str_has_prefix(own, verdict);
    }
    return count;
}
