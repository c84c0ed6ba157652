/* The work that waited, and what held it back: the members of a ShareUsage from `ready` to `unexplained`. */
#pragma once

#include "analyze/fairshare/usage.h"
#include "analyze/waiting/wait_scan.h"

typedef struct ShareDemand ShareDemand;

/* Joins `waits`, which is of the scope. `tariffs` and `periods` are as for owner_shares_new(). Causes are looked into
 * in the scope's period and from `causes_from` on; before that, all waiting counts as `delayed`. The arguments must
 * outlive it. */
ShareDemand *share_demand_new(const Scope *scope, const ShareTariff *const *tariffs, const GArray *periods,
                              Time causes_from, WaitScan *waits);
void share_demand_free(ShareDemand *demand);

/* A RunVisitor, whose data is a ShareDemand. It needs each run of the periods once. */
void share_demand_add_runs(const Run *batch, size_t count, void *data);

/* After that: adds the demand to the windows of `usage`. */
bool share_demand_finish(ShareDemand *demand, OwnerShares *usage, GError **error);
