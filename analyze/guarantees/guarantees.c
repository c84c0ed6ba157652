#include "analyze/guarantees/guarantees.h"

#include "analyze/guarantees/tally.h"
#include "analyze/site/capacity.h"
#include "core/time/slices.h"

/* Use is capped at each moment, so a meter must hold its runs until it has met them all. Each scan therefore takes only
 * so much time, and so many configurations. */
enum { SCAN_SECONDS = 8 * DAY, SCAN_SETUPS = 32 };

/* `period` in stretches that one scan can take, and in which the configuration does not change. */
static GArray *stretches_new(Site *site, Period period, GError **error) {
    g_autoptr(GArray) unchanged = site_periods(site, SITE_GUARANTEES, period, error);
    if (!unchanged)
        return NULL;
    GArray *stretches = g_array_new(false, false, sizeof(Period));
    for (guint i = 0; i < unchanged->len; i++)
        for (Period rest = slices_at(unchanged, i); rest.from < rest.to; rest.from += SCAN_SECONDS)
            g_array_append_vals(stretches, &(Period){rest.from, MIN(rest.from + SCAN_SECONDS, rest.to)}, 1);
    return stretches;
}

static void setup_clear(void *data) {
    const Setup *setup = data;
    site_layout_free(setup->layout);
    g_array_unref(setup->pools);
    g_free(setup->classes);
}

/* Adds none if there were no pools. */
static bool add_setup(const Scope *scope, const Cluster *cluster, Site *site, Period period, GArray *setups,
                      GError **error) {
    g_autoptr(GArray) pools = site_pools(site, period.from, error);
    if (!pools || !pools->len)
        return pools != NULL;
    Setup setup = {cluster, period, site_layout(site, period.from, error), g_steal_pointer(&pools)};
    if (setup.layout)
        setup.classes = site_service_classes(site, period.from, runs_owners(scope->runs), error);
    g_array_append_val(setups, setup);
    return setup.classes != NULL;
}

/* A cluster that has had pools. */
typedef struct {
    const Cluster *cluster;
    Period period;
    GArray *stretches;
    Blocked *blocked;
} PooledCluster;

struct Guarantees {
    Scope scope;
    Capacities *capacities; /* NULL if no cluster can have pools */
    GArray *clusters;       /* of PooledCluster */
    WaitScan *waits;
};

static void pooled_clear(void *data) {
    const PooledCluster *pooled = data;
    g_array_unref(pooled->stretches);
    blocked_free(pooled->blocked);
}

void guarantees_free(Guarantees *guarantees) {
    if (!guarantees)
        return;
    g_array_unref(guarantees->clusters);
    capacities_free(guarantees->capacities);
    g_free(guarantees);
}

static bool add_cluster(Guarantees *guarantees, const Cluster *cluster, GError **error) {
    const Scope *scope = &guarantees->scope;
    if (!guarantees->capacities)
        guarantees->capacities = capacities_new(scope, error);
    if (!guarantees->capacities)
        return false;
    Site *site = capacities_site(guarantees->capacities, cluster);
    const Period period =
        scope->period_given ? capacity_period_with_runs(scope, cluster) : runs_extent(scope->runs, cluster);
    g_autoptr(GArray) stretches = stretches_new(site, period, error);
    if (!stretches || !site_has_had_pools(site))
        return stretches != NULL;
    const PooledCluster pooled = {cluster, period, g_array_ref(stretches), blocked_new(scope, cluster, stretches)};
    g_array_append_val(guarantees->clusters, pooled);
    return true;
}

static Guarantees *guarantees_new(const Scope *scope, GError **error) {
    g_autoptr(Guarantees) guarantees = g_new(Guarantees, 1);
    *guarantees = (Guarantees){*scope, .clusters = g_array_new(false, false, sizeof(PooledCluster))};
    g_array_set_clear_func(guarantees->clusters, pooled_clear);
    const GPtrArray *clusters = runs_clusters(scope->runs);
    for (guint i = 0; i < clusters->len; i++) {
        const Cluster *cluster = clusters->pdata[i];
        if (cluster_traits(cluster)->has_guarantees && filter_passes_cluster(scope->filter, cluster) &&
            !add_cluster(guarantees, cluster, error))
            return NULL;
    }
    return g_steal_pointer(&guarantees);
}

static void listen_to(Guarantees *guarantees, WaitScan *waits) {
    guarantees->waits = waits;
    for (guint i = 0; i < guarantees->clusters->len; i++)
        wait_scan_add(waits, true, blocked_add, g_array_index(guarantees->clusters, PooledCluster, i).blocked);
}

Guarantees *guarantees_begin(const Scope *scope, WaitScan *waits, GError **error) {
    Guarantees *guarantees = guarantees_new(scope, error);
    if (guarantees)
        listen_to(guarantees, waits);
    return guarantees;
}

static bool tally_cluster(const Guarantees *guarantees, const PooledCluster *pooled, GPtrArray *tallies,
                          GError **error) {
    const GArray *stretches = pooled->stretches;
    Site *site = capacities_site(guarantees->capacities, pooled->cluster);
    for (guint next = 0; next < stretches->len;) {
        g_autoptr(GArray) setups = g_array_new(false, false, sizeof(Setup));
        g_array_set_clear_func(setups, setup_clear);
        const Time until = slices_at(stretches, next).from + SCAN_SECONDS;
        for (; next < stretches->len && slices_at(stretches, next).to <= until && setups->len < SCAN_SETUPS; next++)
            if (!add_setup(&guarantees->scope, pooled->cluster, site, slices_at(stretches, next), setups, error))
                return false;
        if (setups->len > 0 && !tally_use(&guarantees->scope, setups, tallies, error))
            return false;
        for (guint i = 0; i < setups->len; i++)
            tally_blocked(pooled->blocked, &g_array_index(setups, Setup, i), tallies);
    }
    return true;
}

/* The CPU-seconds that the scope's clusters had in `period`, as far as they are known; else NAN. */
static double total_capacity(const Scope *scope, const Capacities *capacities, Period period) {
    const GPtrArray *clusters = runs_clusters(scope->runs);
    double cpus = 0;
    for (guint i = 0; i < clusters->len; i++)
        if (filter_passes_cluster(scope->filter, clusters->pdata[i]))
            cpus += fmax(capacity_mean(capacities, clusters->pdata[i], NULL, "cpu", period), 0);
    return cpus > 0 ? cpus * (double)(period.to - period.from) : NAN;
}

static bool add_rows(const Guarantees *guarantees, const PooledCluster *pooled, Table *table, GError **error) {
    const Scope *scope = &guarantees->scope;
    const Period period = pooled->period;
    g_autoptr(GPtrArray) tallies = tallies_new();
    if (!wait_scan_run(guarantees->waits, error) || !tally_cluster(guarantees, pooled, tallies, error))
        return false;
    const double capacity = tallies->len ? total_capacity(scope, guarantees->capacities, period) : NAN;
    for (guint i = 0; i < tallies->len; i++) {
        const GuaranteeSums *tally = tallies->pdata[i];
        if (tally->wanted || !filter_goes_beyond(scope->filter, "cluster"))
            tally_add_row(table, pooled->cluster, tally, capacity, filter_is_personal(scope->filter));
    }
    const bool is_cut = scope->period_given && (period.from != scope->period.from || period.to != scope->period.to);
    if (is_cut || period.from >= period.to)
        table_note(table, "The runs of %s do not span the whole period. The time without them is left out.",
                   pooled->cluster->name);
    return true;
}

Table *guarantees_finish(const Guarantees *guarantees, GError **error) {
    g_autoptr(Table) table = tally_table_new();
    for (guint i = 0; i < guarantees->clusters->len; i++)
        if (!add_rows(guarantees, &g_array_index(guarantees->clusters, PooledCluster, i), table, error))
            return NULL;
    if (!table_row_count(table) && !table_notes(table)->len && !filter_goes_beyond(guarantees->scope.filter, "cluster"))
        table_note(table, "No guaranteed pools are known. On LSF, import lsb.resources or bresources -g -l.");
    return g_steal_pointer(&table);
}

/* The waits of other clusters need no cause. */
Table *guarantees_table(const Scope *scope, GError **error) {
    g_autoptr(Guarantees) guarantees = guarantees_new(scope, error);
    if (!guarantees)
        return NULL;
    g_autofree const char **names = g_new0(const char *, guarantees->clusters->len + 1);
    for (guint i = 0; i < guarantees->clusters->len; i++)
        names[i] = g_array_index(guarantees->clusters, PooledCluster, i).cluster->name;
    g_autoptr(Filter) pooled = filter_new(scope->runs);
    filter_add(pooled, (Condition){keys_find(scope->keys, span_of("cluster"), false, NULL), (char **)names});
    const Scope their_scope = scope_with_filter(scope, pooled);
    g_autoptr(WaitScan) waits = wait_scan_new(&their_scope);
    listen_to(guarantees, waits);
    return guarantees_finish(guarantees, error);
}
