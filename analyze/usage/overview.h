/* Usage and efficiency from every side. */
#pragma once

#include "analyze/measure/totals.h"
#include "core/table/table.h"

typedef struct {
    Table *summary;      /* a row for the period and, if the ledger has it, one for the period before */
    bool empty;          /* no job waited or ran */
    bool whole_clusters; /* the filter leaves out no job of a cluster that it passes */
    Table *users, *projects, *queues, *clusters; /* the most allocated CPU time first */
    Table *cluster_users;                        /* the same by cluster and user */
    Table *wasteful_users, *wasteful_projects;   /* those with attributable idle time, the most first */
    Table *timeline;                             /* mean CPUs, from slice to slice */
    Table *spread;                               /* bands of CPU efficiency */
    Table *outcomes;                             /* states */
} Overview;

void overview_clear(Overview *overview);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Overview, overview_clear)

/* `before` is the period to compare with, or all zeros. *overview starts as all zeros, and the caller clears it even
 * after a failure. */
bool overview_analyze(const Scope *scope, Period before, Overview *overview, GError **error);

/* Slices of a period, so many that a chart shows a shape and so few that it shows each. */
GArray *overview_slices(Period period, const Zone *zone);
/* The measures, among them `from`, of totals over such slices: a row for each slice and key, in the order of time.
 * They end with `alloc_cpus` and its parts, which are unknown in a gap where nothing is seen to run. */
Table *overview_timeline(const Totals *totals, const char *measures, GError **error);
