/* What has been spent from each budget, before tax. */
#pragma once

#include "analyze/billing/bill.h"

typedef struct {
    Decimal invoiced;   /* less credit notes */
    Decimal uninvoiced; /* in time that has no invoices, at today's prices */
} Spending;

/* Spending by interned payer id, for each budget whose period overlaps `current`, whatever the scope's filter. Time
 * without invoices counts up to `until`. */
GHashTable *budgets_spending(const Scope *scope, const Tariff *tariff, Period current, Time until, GError **error);
