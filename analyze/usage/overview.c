#include "analyze/usage/overview.h"

#include "analyze/measure/gaps.h"
#include "analyze/measure/measures.h"
#include "analyze/usage/waste.h"

#define SUMMARY_MEASURES                                                                                               \
    "from,to,users," MEASURES_OF_EFFICIENCY ",attributable_idle_cpu_hours,mean_idle_cpus,failed_jobs,failed_share"
#define SHARE_MEASURES "jobs,job_share,alloc_cpu_hours,alloc_share"

static Table *usage_by(const Totals *by_owner, const char *keys) {
    g_autoptr(Totals) totals = totals_regroup(by_owner, keys, NULL);
    return measures_ranked(totals, MEASURES_OF_EFFICIENCY ",alloc_share,attributable_idle_cpu_hours",
                           "alloc_cpu_hours");
}

/* The named rows of a usage_by() that have avoidable idle time. */
static Table *waste_table(const Table *usage) {
    Table *table = table_new_like(usage);
    for (size_t row = 0; row < table_row_count(usage); row++)
        if (table_row(usage, row)[0].text && table_real(usage, row, "attributable_idle_cpu_hours") > 0)
            table_add(table, table_row(usage, row));
    table_sort(table, "attributable_idle_cpu_hours", LARGEST_FIRST);
    return table;
}

/* Appends a row for the whole period, even if nothing ran in it. *summary may be NULL at first. */
static void add_summary(Table **summary, const Totals *by_owner) {
    g_autoptr(Totals) whole = totals_regroup(by_owner, "", NULL);
    grouping_find_owner(totals_grouping(whole), &(Owner){0}, 0);
    if (*summary)
        measures_add_rows(*summary, whole, SUMMARY_MEASURES);
    else
        *summary = measures_table(whole, SUMMARY_MEASURES);
}

GArray *overview_slices(Period period, const Zone *zone) {
    const int64_t length = period.to - period.from;
    if (length <= 12 * HOUR)
        return slices_by_seconds(period, length <= 2 * HOUR ? MINUTE : 10 * MINUTE);
    if (length <= 8 * DAY)
        return slices_by_calendar(period, zone, BY_HOUR);
    return slices_by_calendar(period, zone, length <= 190 * DAY ? BY_DAY : BY_MONTH);
}

/* Groups come in the order in which they were met. Runs without dates have no place on a timeline. */
Table *overview_timeline(const Totals *totals, const char *measures, GError **error) {
    g_autoptr(Gaps) gaps = gaps_new(totals_scope(totals), error);
    if (!gaps)
        return NULL;
    Grouping *grouping = totals_grouping(totals);
    grouping_fill_slices(grouping);
    g_autoptr(Table) groups = measures_table(totals, measures);
    Table *timeline = table_new_like(groups);
    for (size_t group = 0; group < totals_count(totals); group++) {
        const Group *found = totals_group(totals, group);
        if (found->slice == grouping_undated_slice(grouping))
            continue;
        table_add(timeline, table_row(groups, group));
        if (totals_sums(totals, (int64_t)group)->jobs == 0 &&
            gaps_hold(gaps, NULL, grouping_period(grouping, found->slice)))
            gaps_blank_zeros(timeline, table_row_count(timeline) - 1, "alloc_cpus");
    }
    table_sort(timeline, "from", SMALLEST_FIRST);
    return timeline;
}

typedef struct {
    Totals *timeline, *bands, *states;
} Breakdowns;

static void add_runs(const Run *batch, size_t count, void *data) {
    const Breakdowns *breakdowns = data;
    totals_add_runs(batch, count, breakdowns->timeline);
    totals_add_runs(batch, count, breakdowns->states);
    for (const Run *run = batch; run < batch + count; run++)
        if (run_is_measured(run) && run->shape->cpus > 0 && run->elapsed > 0)
            totals_add_runs(run, 1, breakdowns->bands);
}

/* A chart's axis needs every band, in order. */
static Table *spread_table(const Totals *bands) {
    g_autoptr(Table) found = measures_table(bands, SHARE_MEASURES);
    Table *spread = table_new_like(found);
    const double no_share = table_row_count(found) ? 0 : NAN;
    for (const Label *band = key_efficiency_bands; band->word; band++) {
        const Cell empty[] = {
            {.text = band->word}, {.integer = 0}, {.real = no_share}, {.real = 0}, {.real = no_share}};
        const size_t row = table_find(found, "cpu_efficiency_band", band->word);
        table_add(spread, row < table_row_count(found) ? table_row(found, row) : empty);
    }
    return spread;
}

static bool add_breakdowns(const Scope *scope, Overview *overview, GError **error) {
    g_autoptr(GArray) slices = overview_slices(scope->period, scope->zone);
    g_autoptr(Totals) timeline = totals_begin(scope, &(TotalsQuery){{.slices = slices}, .only_cpu = true}, error);
    if (!timeline)
        return false;
    g_autoptr(Totals) bands =
        totals_new(scope, &(TotalsQuery){{.keys = "cpu_efficiency_band"}, .only_cpu = true}, NULL);
    g_autoptr(Totals) states = totals_new(scope, &(TotalsQuery){{.keys = "state"}, .only_cpu = true}, NULL);
    if (slices->len > 0) /* a period in which nothing ran has a timeline too */
        grouping_find_owner(totals_grouping(timeline), &(Owner){0}, 0);
    if (!scope_each_run(scope, WITHOUT_TEXT, add_runs, &(Breakdowns){timeline, bands, states}, error))
        return false;
    /* The last three add up to alloc_cpus. */
    overview->timeline =
        overview_timeline(timeline, "from,to,alloc_cpus,used_cpus,busy_cpus,idle_cpus,unmeasured_cpus", error);
    overview->spread = spread_table(bands);
    overview->outcomes = measures_ranked(states, SHARE_MEASURES, "alloc_cpu_hours");
    return overview->timeline != NULL;
}

bool overview_analyze(const Scope *scope, Period before, Overview *overview, GError **error) {
    g_autoptr(Waste) waste = waste_new(scope, error);
    const TotalsQuery query = {
        {.by_owner = true}, .with_waiting = true, .hook = waste_add_avoidable, .hook_data = waste};
    g_autoptr(Totals) now = waste ? totals_scan(scope, &query, error) : NULL;
    if (!now)
        return false;
    overview->empty = totals_count(now) == 0;
    overview->whole_clusters = !filter_goes_beyond(scope->filter, "cluster");
    overview->users = usage_by(now, "user");
    overview->projects = usage_by(now, "project");
    overview->queues = usage_by(now, runs_clusters(scope->runs)->len > 1 ? "cluster,queue" : "queue");
    overview->clusters = usage_by(now, "cluster");
    overview->cluster_users = usage_by(now, "cluster,user");
    overview->wasteful_users = waste_table(overview->users);
    overview->wasteful_projects = waste_table(overview->projects);
    add_summary(&overview->summary, now);
    if (before.to > before.from) {
        const Scope earlier = scope_with_period(scope, before);
        g_autoptr(Totals) then = totals_scan(&earlier, &query, error);
        if (!then)
            return false;
        add_summary(&overview->summary, then);
    }
    return add_breakdowns(scope, overview, error);
}

void overview_clear(Overview *overview) {
    Table *const tables[] = {
        overview->summary,  overview->cluster_users, overview->users,          overview->projects,
        overview->queues,   overview->clusters,      overview->wasteful_users, overview->wasteful_projects,
        overview->timeline, overview->spread,        overview->outcomes};
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++)
        table_free(tables[i]);
}
