/* What has been spent from each budget, before tax. */
#pragma once

#include "analyze/billing/bill.h"

typedef struct {
    Decimal invoiced;   /* less credit notes */
    Decimal uninvoiced; /* in time that has no invoices, at today's prices */
} Spending;

/* Spending by interned payer id up to the end of the scope's period, for each budget that overlaps it, whatever the
 * filter. FOR_INVOICE leaves out the lines of the new invoices for which budget_takes_whole() is true. */
GHashTable *budgets_spending(const Scope *scope, const Tariff *tariff, Purpose purpose, GError **error);

/* Whether all of the line is spent from a budget for `period`. */
bool budget_takes_whole(Period period, const Line *line);
