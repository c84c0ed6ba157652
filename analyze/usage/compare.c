#include "analyze/usage/compare.h"

#include "sql/imports/imports.h"

/* How much of a period may be without data before its totals are not compared. */
#define GAPS_TOLERATED 0.01
#define QUIET_EDGE_TOLERATED 0.1

/* How much of a period the ledger has. */
typedef enum { HAS_NOTHING, HAS_PART, HAS_ALL } Completeness;

/* A RunVisitor that finds the first and last end of one cluster's runs in a period, whatever the filter. */
typedef struct {
    const Cluster *cluster;
    Period period, ends;
} EndScan;

static void add_ends(const Run *batch, size_t count, void *data) {
    EndScan *scan = data;
    for (const Run *run = batch; run < batch + count; run++)
        if (run->owner->cluster == scan->cluster && run->start != UNKNOWN && run->end <= scan->period.to)
            scan->ends = (Period){MIN(scan->ends.from, run->end), MAX(scan->ends.to, run->end)};
}

/* An export of one month also has the runs that reach into it from the month before, so only runs that ended in a
 * period show that it was exported. Without recorded coverage this cannot prove a period whole; it only keeps the
 * totals of half a month from being set against those of a full one. */
static bool find_completeness(const Scope *scope, const Cluster *cluster, Period period, Completeness *found,
                              GError **error) {
    g_autoptr(GArray) gaps = imports_gaps(scope->ledger, cluster, period, error);
    if (!gaps)
        return false;
    const double length = (double)(period.to - period.from);
    double missing = 0;
    for (guint i = 0; i < gaps->len; i++)
        missing += (double)period_overlap(g_array_index(gaps, Period, i), period);
    if (missing < length) {
        *found = missing <= length * GAPS_TOLERATED ? HAS_ALL : HAS_PART;
        return true;
    }
    EndScan scan = {cluster, period, {TIME_MAX, UNKNOWN}};
    const bool reaches = period_overlap(runs_extent(scope->runs, cluster), period) > 0;
    if (reaches && !runs_each(scope->runs, period, WITHOUT_TEXT, add_ends, &scan, error))
        return false;
    *found = HAS_NOTHING;
    if (scan.ends.to != UNKNOWN) {
        const double quiet = (double)MAX(scan.ends.from - period.from, period.to - scan.ends.to);
        *found = quiet <= length * QUIET_EDGE_TOLERATED ? HAS_ALL : HAS_PART;
    }
    return true;
}

bool comparison_period(const Scope *scope, Period *before, bool *partial, GError **error) {
    *before = (Period){0};
    *partial = false;
    if (!scope->period_given || runs_extent(scope->runs, NULL).from >= scope->period.from)
        return true;
    const Period earlier = period_previous(scope->period, scope->zone);
    const GPtrArray *clusters = runs_clusters(scope->runs);
    bool any_before = false, whole = true;
    for (guint i = 0; i < clusters->len; i++) {
        Completeness now, then;
        if (!filter_passes_cluster(scope->filter, clusters->pdata[i]))
            continue;
        if (!find_completeness(scope, clusters->pdata[i], scope->period, &now, error) ||
            !find_completeness(scope, clusters->pdata[i], earlier, &then, error))
            return false;
        any_before |= then != HAS_NOTHING;
        whole &= now == then && now != HAS_PART;
    }
    if (any_before) {
        *before = earlier;
        *partial = !whole;
    }
    return true;
}
