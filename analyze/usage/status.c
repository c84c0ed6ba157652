#include "analyze/usage/status.h"

#include "analyze/measure/totals.h"
#include "sql/imports/imports.h"

enum { GAPS_LISTED = 5 };

#define STATUS_COLUMNS(COLUMN)                                                                                         \
    COLUMN(TEXT, "cluster", N_("Cluster"), cluster->name)                                                              \
    COLUMN(TEXT, "scheduler", N_("Scheduler"), scheduler_name(cluster->scheduler))                                     \
    COLUMN(TIME, "first", N_("First submitted"), held->runs > 0 ? held->seen.from : UNKNOWN)                           \
    COLUMN(TIME, "last", N_("Last seen"), held->runs > 0 ? held->seen.to : UNKNOWN)                                    \
    COLUMN(COUNT, "runs", N_("Runs"), (int64_t)held->runs)                                                             \
    COLUMN(COUNT, "open_runs", N_("Unfinished"), (int64_t)held->open_runs)                                             \
    COLUMN(HOURS, "alloc_cpu_hours", N_("Allocated CPU-hours"), held->jobs > 0 ? sums_allocated_hours(&held->cpu) : 0) \
    COLUMN(RATIO, "measured_share", N_("Measured"), sums_measured_share(&held->cpu))                                   \
    COLUMN(TIME, "covered_from", N_("Covered from"), covered.from, COLUMN_DETAIL)                                      \
    COLUMN(TIME, "covered_to", N_("Covered to"), covered.to, COLUMN_DETAIL)                                            \
    COLUMN(COUNT, "gaps", N_("Gaps"), gaps ? (int64_t)gaps->len : UNKNOWN)                                             \
    COLUMN(HOURS, "gap_hours", N_("Hours in gaps"), gap_hours, COLUMN_DETAIL)                                          \
    COLUMN(COUNT, "rejected_rows", N_("Rejected rows"), rejected, COLUMN_DETAIL)

static void note_coverage(Table *table, const Scope *scope, const Cluster *cluster, Period covered,
                          const GArray *gaps) {
    char from[TIME_TEXT_SIZE], to[TIME_TEXT_SIZE];
    if (!gaps) {
        table_note(table, "%s: no import said what time it covers, so jobs may be missing. See --covers.",
                   cluster->name);
        return;
    }
    table_note(table, "%s: imports cover %s to %s.", cluster->name, time_format(covered.from, scope->zone, from),
               time_format(covered.to, scope->zone, to));
    for (guint i = 0; i < MIN(gaps->len, GAPS_LISTED); i++) {
        const Period gap = g_array_index(gaps, Period, i);
        table_note(table, "%s: gap from %s to %s.", cluster->name, time_format(gap.from, scope->zone, from),
                   time_format(gap.to, scope->zone, to));
    }
    if (gaps->len > GAPS_LISTED)
        table_note(table, "%s: later gaps are not listed.", cluster->name);
}

static bool add_cluster(Table *table, const Scope *scope, const Cluster *cluster, const Sums *held, int64_t rejected,
                        GError **error) {
    Period covered;
    if (!imports_covered(scope->ledger, cluster, &covered, error))
        return false;
    g_autoptr(GArray) gaps = NULL;
    if (covered.from != UNKNOWN) {
        gaps = imports_gaps(scope->ledger, cluster, scope->period_given ? scope->period : covered, error);
        if (!gaps)
            return false;
    }
    double gap_hours = gaps ? 0 : NAN;
    for (guint i = 0; gaps && i < gaps->len; i++)
        gap_hours += (double)period_overlap(g_array_index(gaps, Period, i), ALL_TIME) / HOUR;
    TABLE_ADD(table, STATUS_COLUMNS);
    note_coverage(table, scope, cluster, covered, gaps);
    return true;
}

static const Sums *sums_of(const Totals *totals, const Cluster *cluster) {
    for (size_t group = 0; group < totals_count(totals); group++)
        if (totals_group(totals, group)->owner->cluster == cluster)
            return totals_sums(totals, (int64_t)group);
    return totals_sums(totals, UNKNOWN);
}

Table *status_table(const Scope *scope, GError **error) {
    const GPtrArray *clusters = runs_clusters(scope->runs);
    g_autoptr(Totals) totals =
        totals_scan(scope, &(TotalsQuery){{.keys = "cluster"}, .with_waiting = true, .only_cpu = true}, error);
    int64_t rejected = 0;
    if (!totals || !imports_open_rejects(scope->ledger, &rejected, error))
        return NULL;
    g_autoptr(Table) table = TABLE_NEW(STATUS_COLUMNS);
    for (guint i = 0; i < clusters->len; i++) {
        const Cluster *cluster = clusters->pdata[i];
        if (filter_passes_cluster(scope->filter, cluster) &&
            !add_cluster(table, scope, cluster, sums_of(totals, cluster), rejected, error))
            return NULL;
    }
    if (rejected)
        table_note(table, "Rejected rows: %" G_GINT64_FORMAT ". `jobledger rejects` lists them.", rejected);
    table_note(table, "The ledger's time zone is %s.", zone_name(ledger_zone(scope->ledger)));
    return g_steal_pointer(&table);
}
