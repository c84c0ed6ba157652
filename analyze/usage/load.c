#include "analyze/usage/load.h"

#include "analyze/measure/gaps.h"
#include "analyze/measure/totals.h"
#include "analyze/usage/load_keys.h"
#include "analyze/usage/utilisation.h"

#define LOAD_COLUMNS(COLUMN)                                                                                           \
    COLUMN(NUMBER, "capacity_cpus", N_("Capacity"), mean_capacity(load, capacities, group->owner, period))             \
    COLUMN(NUMBER, "alloc_cpus", N_("Allocated CPUs"), sums_mean_allocated(all, period))                               \
    COLUMN(NUMBER, "used_cpus", N_("Used CPUs"), sums_mean_measured(all, all->cpu.used, period))                       \
    COLUMN(NUMBER, "waiting_jobs", N_("Waiting jobs"), all->waited / seconds)                                          \
    COLUMN(RATIO, "measured_share", N_("Measured share"), sums_measured_share(&all->cpu))                              \
    COLUMN(NUMBER, "own_alloc_cpus", N_("Own allocated CPUs"), sums_mean_allocated(own, period))                       \
    COLUMN(NUMBER, "own_used_cpus", N_("Own used CPUs"), sums_mean_measured(own, own->cpu.used, period))               \
    COLUMN(NUMBER, "own_waiting_jobs", N_("Own waiting jobs"), own->waited / seconds)

enum { OWN_COLUMNS = 3 };

typedef struct {
    Totals *own; /* of the runs that pass the filter; it has a group for each row */
    Totals *all; /* of their whole clusters or queues; NULL if `own` stands alone */
    LoadKeys keys;
    Gaps *gaps;
} Load;

static void load_clear(Load *load) {
    totals_free(load->own);
    totals_free(load->all);
    load_keys_clear(&load->keys);
    gaps_free(load->gaps);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Load, load_clear)

/* A cluster or queue in which nothing ran still gets its rows. */
static void add_quiet_places(const Scope *scope, Grouping *grouping) {
    const GPtrArray *owners = runs_owners(scope->runs);
    for (guint i = 0; grouping_slices(grouping)->len && i < owners->len; i++)
        if (filter_passes_owner(scope->filter, owners->pdata[i]))
            grouping_find_owner(grouping, owners->pdata[i], 0);
}

/* `by`, with the day if it has no key of time. The caller frees it. */
static char *with_time(const Scope *scope, const char *by) {
    if (!by)
        return g_strdup("day");
    return g_strconcat(keys_divide_time(scope->keys, by) ? "" : "day,", by, NULL);
}

static bool load_scan(Load *load, const Scope *scope, const char *by, GError **error) {
    g_autofree char *timed = with_time(scope, by);
    if (!load_keys_init(&load->keys, scope, timed, error))
        return false;
    load->gaps = gaps_new(scope, error);
    if (!load->gaps)
        return false;
    const TotalsQuery query = {{.keys = load->keys.keys}, .with_waiting = true, .only_cpu = true};
    load->own = totals_scan(scope, &query, error);
    if (!load->own)
        return false;
    if (load->keys.only_places) {
        add_quiet_places(scope, totals_grouping(load->own));
        if (!load_keys_fill(totals_grouping(load->own), error))
            return false;
    }
    if (!load->keys.has_own_part)
        return true;
    const Scope places = scope_with_filter(scope, load->keys.places);
    load->all = totals_scan(&places, &query, error);
    return load->all != NULL;
}

/* NAN unless the CPUs are known throughout `period`. */
static double mean_capacity(const Load *load, const Capacities *capacities, const Owner *owner, Period period) {
    if (load->keys.by_queue && !owner->queue)
        return NAN;
    return capacity_mean(capacities, owner->cluster, load->keys.by_queue ? owner->queue : NULL, "cpu", period);
}

static void add_notes(Table *table) {
    bool any_capacity = false, all_measured = true;
    for (size_t row = 0; row < table_row_count(table); row++) {
        any_capacity |= !isnan(table_real(table, row, "capacity_cpus"));
        all_measured &= !(table_real(table, row, "measured_share") < 0.95);
    }
    if (table_row_count(table) && !any_capacity)
        table_note(table, "The capacity is not known. Import `scontrol show node` or `bhosts`, or set cluster.cpus.");
    if (!all_measured)
        table_note(table, "Used CPUs count only measured runs. A job is measured once it has ended.");
}

static Table *load_table(const Load *load, const Capacities *capacities) {
    const Grouping *grouping = totals_grouping(load->own);
    Table *table = grouping_table(grouping, TABLE_COLUMNS(LOAD_COLUMNS),
                                  TABLE_WIDTH(LOAD_COLUMNS) - (load->all ? 0 : OWN_COLUMNS));
    for (size_t number = 0; number < grouping_count(grouping); number++) {
        const Group *group = grouping_group(grouping, number);
        if (group->slice == grouping_undated_slice(grouping))
            continue;
        const Period period = grouping_period(grouping, group->slice);
        const double seconds = (double)(period.to - period.from);
        const Sums *own = totals_sums(load->own, (int64_t)number);
        const Sums *all = load->all ? totals_of_owner(load->all, group->owner, group->slice) : own;
        grouping_add_row(grouping, table, number, TABLE_CELLS(LOAD_COLUMNS));
        if (all->jobs == 0 && gaps_hold(load->gaps, group->owner->cluster, period))
            gaps_blank_zeros(table, table_row_count(table) - 1, "alloc_cpus");
    }
    grouping_sort_by_time(grouping, table);
    grouping_sort_by_name(grouping, table);
    add_notes(table);
    return table;
}

Table *load_of_cpus(const Scope *scope, const char *by, const Capacities *capacities, GError **error) {
    g_auto(Load) load = {0};
    return load_scan(&load, scope, by, error) ? load_table(&load, capacities) : NULL;
}

/* The first `count` cells of a row, which are text. The caller frees it. */
static char *row_key(const Table *table, size_t row, size_t count) {
    GString *key = g_string_new(NULL);
    for (const Cell *cell = table_row(table, row); cell < table_row(table, row) + count; cell++)
        g_string_append_printf(key, "%zu:%s", cell->text ? strlen(cell->text) + 1 : 0, cell->text ? cell->text : "");
    return g_string_free(key, false);
}

/* Each row of `resources`, and as details the figures of the row of `cpus` that has the same keys. */
static Table *join(const Table *resources, const Table *cpus) {
    const size_t keys = table_column(cpus, "capacity_cpus"), width = table_column_count(resources);
    const size_t added = table_column_count(cpus) - keys;
    g_autofree Column *columns = g_new(Column, width + added);
    memcpy(columns, table_columns(resources), width * sizeof *columns);
    for (size_t i = 0; i < added; i++) {
        columns[width + i] = table_columns(cpus)[keys + i];
        columns[width + i].flags |= COLUMN_DETAIL;
    }
    g_autoptr(GHashTable) by_key = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (size_t row = 0; row < table_row_count(cpus); row++)
        g_hash_table_insert(by_key, row_key(cpus, row, keys), (Cell *)table_row(cpus, row));
    Table *joined = table_new(columns, width + added);
    g_autofree Cell *cells = g_new(Cell, width + added);
    for (size_t row = 0; row < table_row_count(resources); row++) {
        g_autofree char *key = row_key(resources, row, keys);
        const Cell *other = g_hash_table_lookup(by_key, key);
        memcpy(cells, table_row(resources, row), width * sizeof *cells);
        for (size_t i = 0; i < added; i++)
            cells[width + i] = other ? other[keys + i] : (Cell){.real = NAN};
        table_add(joined, cells);
    }
    table_add_notes(joined, resources);
    return joined;
}

/* Whether the first column is unknown in a row in which the second is known. */
static bool any_lacks(const Table *table, const char *lacking, const char *known) {
    for (size_t row = 0; row < table_row_count(table); row++)
        if (isnan(table_real(table, row, lacking)) && !isnan(table_real(table, row, known)))
            return true;
    return false;
}

static void add_resource_notes(Table *table) {
    bool over = false, all_measured = true;
    for (size_t row = 0; row < table_row_count(table); row++) {
        /* Jobs that share a node each count it. */
        if (!g_str_equal(table_text(table, row, "resource"), "node"))
            over |= table_real(table, row, "peak") > 1.000001 * table_real(table, row, "capacity");
        all_measured &= !(table_real(table, row, "used_measured_share") < 0.95);
    }
    if (table_row_count(table) == 0)
        table_note(
            table,
            "No run held such a resource, and no imported listing shows one. `usage` lists those that runs held.");
    if (any_lacks(table, "capacity", "hours"))
        table_note(table, "Some capacity is not known. On Slurm import `scontrol show node` and `scontrol show "
                          "licenses`; on LSF, `bhosts -w`, `lshosts -w`, `lshosts -gpu` and `bhosts -s`. The setting "
                          "cluster.licenses can state the tokens.");
    if (any_lacks(table, "down", "capacity"))
        table_note(table, "Outages are not known for all of the time. Import `sacctmgr -P show event start=DATE`; on "
                          "LSF, collect takes the hosts' states.");
    if (over)
        table_note(table, "A peak is above the mean capacity. The capacity changed, jobs were suspended, or the "
                          "listings show less than there is.");
    if (!all_measured)
        table_note(table, "Used counts only measured runs. A job is measured once it has ended.");
}

static Table *table_of_resources(const Scope *scope, const Capacities *capacities, UtilisationQuery query,
                                 GError **error) {
    g_autoptr(Utilisation) utilisation = utilisation_new(scope, capacities, true, error);
    return utilisation ? utilisation_table(utilisation, query, error) : NULL;
}

static Table *view_table(const Scope *scope, const char *by, const char *resources, GError **error) {
    g_autoptr(Capacities) capacities = capacities_new(scope, error);
    g_autoptr(Table) cpus = capacities ? load_of_cpus(scope, by, capacities, error) : NULL;
    if (!cpus || !resources)
        return g_steal_pointer(&cpus);
    g_autofree char *timed = with_time(scope, by);
    g_autoptr(Table) each =
        table_of_resources(scope, capacities, (UtilisationQuery){timed, resources, .with_peaks = true}, error);
    if (!each)
        return NULL;
    Table *joined = join(each, cpus);
    add_resource_notes(joined);
    return joined;
}

/* Time that is still to come would count as free. A run that reaches past this machine's clock is kept whole. */
static Period period_so_far(const Scope *scope) {
    Period period = scope->period;
    if (period.from < scope->now)
        period.to = MIN(period.to, MAX(scope->now, runs_extent(scope->runs, NULL).to));
    return period;
}

/* Where coverage is recorded, the gaps say what is not known. */
static bool goes_beyond_runs(const Scope *scope, const Gaps *gaps) {
    const GPtrArray *clusters = runs_clusters(scope->runs);
    for (guint i = 0; i < clusters->len; i++) {
        const Period with_runs = capacity_period_with_runs(scope, clusters->pdata[i]);
        const bool shorter = !period_contains(with_runs, scope->period);
        if (shorter && !gaps_of(gaps, clusters->pdata[i]) && filter_passes_cluster(scope->filter, clusters->pdata[i]))
            return true;
    }
    return false;
}

Table *load_view(const Scope *scope, const char *by, const char *resources, GError **error) {
    const Scope so_far = scope_with_period(scope, period_so_far(scope));
    g_autoptr(Gaps) gaps = gaps_new(&so_far, error);
    Table *table = gaps ? view_table(&so_far, by, resources, error) : NULL;
    if (table && gaps_exist(gaps))
        table_note(table, "No import covers some of the period, so jobs may be missing. `status` lists the gaps.");
    if (table && goes_beyond_runs(&so_far, gaps))
        table_note(table,
                   "The period reaches over a day beyond a cluster's first or last job. That time counts as free.");
    return table;
}

Table *load_of_resources(const Scope *scope, const char *by, const char *resources, GError **error) {
    g_autoptr(Capacities) capacities = capacities_new(scope, error);
    const UtilisationQuery query = {by, resources, .with_peaks = true, .within_runs = true};
    return capacities ? table_of_resources(scope, capacities, query, error) : NULL;
}
