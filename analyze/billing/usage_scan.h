/* Finds the cell that a part of a run belongs in, while a BillUsage is being filled. */
#pragma once

#include "analyze/billing/usage.h"

typedef struct {
    const Scope *scope;
    const BillQuery *query;
    BillUsage *usage;
    GArray *accounts;  /* by BillingAccount.index: how each is cut into slices */
    GHashTable *cells; /* a set of usage->cells */
    GArray *days;      /* of the period; NULL until they are needed */
    PricedSlice priced;
} UsageScan;

UsageScan usage_scan_begin(const Scope *scope, const BillQuery *query, BillUsage *usage);
void usage_scan_clear(UsageScan *scan);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(UsageScan, usage_scan_clear)

/* The cell for what `run` does from `time`, and in *piece how long that cell lasts. For a run without dates `time` is
 * UNKNOWN, and *piece is left as it is. Without a `run`, the cell is in no group. */
UsageCell *usage_scan_cell(UsageScan *scan, BillingAccount *account, const Run *run, Time time, bool selected,
                           Period *piece);

void usage_cell_add_charge(UsageCell *cell, const Charge *charge);
/* Adds its charges, its CPU time but for `imported`, and what it counts against allocations. */
void usage_cell_add(UsageCell *cell, const PricedSlice *priced);

/* Adds the runs that have ended from the ledger's summaries, if that gives what reading them would. Otherwise *answered
 * is false, and the usage must be thrown away. */
bool usage_scan_summaries(UsageScan *scan, bool *answered, GError **error);

/* Charges the time in reservations that no job used, where the terms say so. */
bool usage_scan_reservations(UsageScan *scan, GError **error);
