/* Lets several analyses see the waits of one period, so that their causes are inferred once. */
#pragma once

#include "analyze/waiting/waits.h"

typedef struct WaitScan WaitScan;

/* Of the scope's period, in the clusters that its filter passes. What the scope points to must outlive it. */
WaitScan *wait_scan_new(const Scope *scope);
void wait_scan_free(WaitScan *scan);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WaitScan, wait_scan_free)

/* Before it runs: has it visit, as waits_each() would, the runs that pass the scope's filter or, with `everyone`, all
 * those of the clusters. The visits can come on any thread. */
void wait_scan_add(WaitScan *scan, bool everyone, WaitVisitor *visit, void *data);

/* Returns when all have been visited. Only the first call does the work, and threads may call it at once. NULL is a
 * failure. */
const WaitFindings *wait_scan_run(WaitScan *scan, GError **error);
