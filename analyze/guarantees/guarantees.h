/* How much of what LSF's pools guarantee was used, lent or left idle. */
#pragma once

#include "analyze/waiting/wait_scan.h"
#include "core/table/table.h"

/* One row for each cluster, pool and service class; hours are in the pool's own units. The figures are those of the
 * whole cluster. A filter keeps the classes that its runs belong to. */
Table *guarantees_table(const Scope *scope, GError **error);

/* The same in two steps, for a caller that shares the scan of the waits. The arguments must outlive it. */
typedef struct Guarantees Guarantees;

Guarantees *guarantees_begin(const Scope *scope, WaitScan *waits, GError **error);
Table *guarantees_finish(const Guarantees *guarantees, GError **error);
void guarantees_free(Guarantees *guarantees);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Guarantees, guarantees_free)
