/* Arithmetic on a GArray of Line. */
#pragma once

#include "analyze/billing/charges.h"

/* Into the order of invoices: by payer; then this period's usage, adjustments, one-offs and tax. */
void lines_sort(GArray *lines);

/* Joins usage lines that differ only in quantity, drops those that come to nothing, and gives the rest their amount. */
void lines_merge(GArray *lines, const Charger *charger, int decimals);

/* For the sorted usage lines of one period, appends each payer's discount. */
void lines_add_discounts(GArray *lines, const ProjectList *projects, int decimals);

/* For sorted lines, appends each payer's tax. */
void lines_add_tax(GArray *lines, Decimal percent, Period period, int decimals);

/* The index after the last of the sorted lines that have the payer of line `first`. */
size_t lines_payer_end(const GArray *lines, size_t first);

/* The amounts from `first` up to `end`. */
Decimal lines_sum(const GArray *lines, size_t first, size_t end);
