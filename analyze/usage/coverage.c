#include "analyze/usage/coverage.h"

#include "analyze/measure/gaps.h"
#include "analyze/measure/sums.h"

static const Label SCHEDULERS[] = {{"slurm", "Slurm"}, {"lsf", "LSF"}, {NULL}};

#define CLUSTER_COLUMNS(COLUMN)                                                                                        \
    COLUMN(TEXT, "cluster", N_("Cluster"), cluster->name)                                                              \
    COLUMN(TEXT, "scheduler", N_("Scheduler"), scheduler_name(cluster->scheduler), 0, SCHEDULERS)                      \
    COLUMN(RATIO, "covered_share", N_("Share of the period covered"),                                                  \
           found ? sums_share((double)covered, (double)length) : NAN)                                                  \
    COLUMN(TIME, "jobs_from", N_("From"), reached ? MAX(extent.from, scope->period.from) : UNKNOWN)                    \
    COLUMN(TIME, "jobs_to", N_("To"), reached ? MIN(extent.to, scope->period.to) : UNKNOWN)                            \
    COLUMN(RATIO, "spanned_share", N_("Share of the period covered"), sums_share((double)reached, (double)length))

#define GAP_COLUMNS(COLUMN)                                                                                            \
    COLUMN(TEXT, "cluster", N_("Cluster"), cluster->name)                                                              \
    COLUMN(TIME, "from", N_("From"), gap.from)                                                                         \
    COLUMN(TIME, "to", N_("To"), gap.to)                                                                               \
    COLUMN(SECONDS, "seconds", N_("Length of the gap"), gap.to - gap.from)

static void add_cluster(const Scope *scope, const Cluster *cluster, const GArray *found, Table *clusters, Table *gaps) {
    const int64_t length = scope->period.to - scope->period.from;
    int64_t covered = length;
    for (size_t i = 0; found && i < found->len; i++) {
        const Period gap = g_array_index(found, Period, i);
        covered -= gap.to - gap.from;
        TABLE_ADD(gaps, GAP_COLUMNS);
    }
    const Period extent = runs_extent(scope->runs, cluster);
    const int64_t reached = period_overlap(extent, scope->period);
    TABLE_ADD(clusters, CLUSTER_COLUMNS);
}

bool coverage_tables(const Scope *scope, Table **clusters, Table **gaps, GError **error) {
    const GPtrArray *all = runs_clusters(scope->runs);
    *clusters = TABLE_NEW(CLUSTER_COLUMNS);
    *gaps = TABLE_NEW(GAP_COLUMNS);
    g_autoptr(Gaps) found = gaps_new(scope, error);
    if (!found)
        return false;
    for (size_t i = 0; i < all->len; i++)
        if (filter_passes_cluster(scope->filter, all->pdata[i]))
            add_cluster(scope, all->pdata[i], gaps_of(found, all->pdata[i]), *clusters, *gaps);
    return true;
}
