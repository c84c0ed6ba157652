/* A bill's lines, its reconciliation and the balances as tables. */
#pragma once

#include "analyze/billing/bill.h"

/* One row for each line that an invoice would show of `lines`, which are the bill's. */
Table *bill_lines_table(const Bill *bill, const GArray *lines);
/* For each cluster and project, where its CPU-hours went. */
Table *bill_reconciliation_table(const Bill *bill);
/* The `balance` view of a GArray of Balance. */
Table *balances_table(const GArray *balances, int decimals, const Zone *zone);
