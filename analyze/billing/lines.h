/* Arithmetic on a GArray of Line. */
#pragma once

#include "core/money/invoice.h"

GArray *lines_new(void);

/* For sorting: the order of the first of `count` pairs of names that differ. */
static inline int lines_compare_names(const char *const (*pairs)[2], size_t count) {
    int order = 0;
    for (size_t i = 0; i < count && order == 0; i++)
        if (pairs[i][0] != pairs[i][1])
            order = g_strcmp0(pairs[i][0], pairs[i][1]);
    return order;
}

/* Into the order of invoices: by payer; then this period's usage, adjustments, one-offs, prepaid money and tax. */
void lines_sort(GArray *lines);

/* Joins lines that differ only in quantity and amount. */
typedef GHashTable LineSums;

LineSums *line_sums_new(void);
void line_sums_add(LineSums *sums, Line line);
/* Frees `sums`, and gives its lines sorted, without those in which both come to 0. */
GArray *line_sums_finish(LineSums *sums);

/* The amounts of some lines. Start from all zeros. */
typedef struct {
    Decimal by_kind[ITEM_KIND_COUNT]; /* but for adjustments */
    Decimal adjustments, total;
} LineTotals;

void line_totals_add(LineTotals *totals, const Line *line);

/* The lines as people are shown them: not by fund, and with one discount and one tax for each payer and period. */
GArray *lines_folded(const GArray *lines);

/* The index after the last of the sorted lines that have the payer of line `first`. */
size_t lines_payer_end(const GArray *lines, size_t first);

/* The amounts from `first` up to `end`. */
Decimal lines_sum(const GArray *lines, size_t first, size_t end);

/* Adds lines like `model` that come to `share`'s product with the amounts from `first` up to `end`, one for each
 * project, cluster, queue, resource and fund among those. */
void lines_spread(const GArray *lines, size_t first, size_t end, RunningProduct share, Line model, LineSums *sums);
