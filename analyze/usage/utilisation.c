#include "analyze/usage/utilisation.h"

#include "analyze/measure/gaps.h"
#include "analyze/measure/totals.h"
#include "analyze/site/held.h"
#include "analyze/site/withheld.h"
#include "analyze/usage/load_keys.h"

#define UTILISATION_COLUMNS(COLUMN)                                                                                    \
    COLUMN(NUMBER, "capacity", N_("Capacity"), row.capacity)                                                           \
    COLUMN(NUMBER, "down", N_("Down"), row.down)                                                                       \
    COLUMN(NUMBER, "reserved", N_("Reserved, unused"), row.reserved)                                                   \
    COLUMN(NUMBER, "allocated", N_("Allocated"), row.allocated)                                                        \
    COLUMN(NUMBER, "used", N_("Used"), row.used)                                                                       \
    COLUMN(NUMBER, "peak", N_("Peak"), row.peak)                                                                       \
    COLUMN(HOURS, "hours_full", N_("Hours full"), row.seconds_full / HOUR)                                             \
    COLUMN(RATIO, "utilisation", N_("Utilisation"), sums_share(row.allocated, row.capacity))                           \
    COLUMN(RATIO, "availability", N_("Availability"), 1 - sums_share(row.down, row.capacity), COLUMN_DETAIL)           \
    COLUMN(NUMBER, "served_95", N_("Enough for 95%"), row.served_95, COLUMN_DETAIL)                                    \
    COLUMN(NUMBER, "served_99", N_("Enough for 99%"), row.served_99, COLUMN_DETAIL)                                    \
    COLUMN(RATIO, "used_measured_share", N_("Measured share"), row.measured_share, COLUMN_DETAIL)                      \
    COLUMN(HOURS, "hours", N_("Hours"), (double)(row.period.to - row.period.from) / HOUR, COLUMN_DETAIL)               \
    COLUMN(NUMBER, "own_allocated", N_("Own allocated"), row.own_allocated)

typedef struct {
    Period period;
    double capacity, down, reserved, allocated, used, measured_share, own_allocated;
    double peak, seconds_full, served_95, served_99;
    bool uncounted; /* its runs do not say how much they held */
} UtilisationRow;

struct Utilisation {
    Scope scope;
    const Capacities *capacities;
    GHashTable *withheld; /* each Cluster * that passes the filter to its Withheld * */
    Gaps *gaps;
};

Utilisation *utilisation_new(const Scope *scope, const Capacities *capacities, bool with_reserved, GError **error) {
    g_autoptr(Utilisation) utilisation = g_new(Utilisation, 1);
    *utilisation =
        (Utilisation){*scope, capacities, g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)withheld_free)};
    utilisation->gaps = gaps_new(scope, error);
    if (!utilisation->gaps)
        return NULL;
    const GPtrArray *clusters = runs_clusters(scope->runs);
    for (guint i = 0; i < clusters->len; i++) {
        if (!filter_passes_cluster(scope->filter, clusters->pdata[i]))
            continue;
        Withheld *withheld =
            withheld_new(scope, capacities, clusters->pdata[i], (WithheldQuery){.only_down = !with_reserved}, error);
        if (!withheld)
            return NULL;
        g_hash_table_insert(utilisation->withheld, clusters->pdata[i], withheld);
    }
    return g_steal_pointer(&utilisation);
}

void utilisation_free(Utilisation *utilisation) {
    if (!utilisation)
        return;
    g_hash_table_unref(utilisation->withheld);
    gaps_free(utilisation->gaps);
    g_free(utilisation);
}

/* One question while it is answered. */
typedef struct {
    const Scope *scope;
    const Capacities *capacities;
    UtilisationQuery query;
    LoadKeys keys;
    Totals *own;           /* of the runs that pass the filter; it has a group for each row */
    Totals *all;           /* of their whole clusters or queues; NULL if `own` stands alone */
    GPtrArray *curves;     /* owns those of the groups */
    GHashTable *withheld;  /* the Utilisation's */
    const Gaps *gaps;      /* the same */
    GHashTable *uncounted; /* a set of the Cluster * whose runs do not say how many GPUs they had */
} UtilisationScan;

static void scan_clear(UtilisationScan *work) {
    totals_free(work->own);
    totals_free(work->all);
    load_keys_clear(&work->keys);
    g_ptr_array_unref(work->curves);
    g_hash_table_unref(work->uncounted);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(UtilisationScan, scan_clear)

/* A TotalsHook. A group's own sum is a pointer to its Curve. */
static void follow_run(const Contribution *contribution, const void *data) {
    Curve **curve = contribution->own;
    if (!*curve) {
        *curve = curve_new();
        g_ptr_array_add(((const UtilisationScan *)data)->curves, *curve);
    }
    const HeldAmount held =
        held_amount(contribution->run, contribution->resource, contribution->use, contribution->part);
    curve_add(*curve, period_within(held.period, contribution->slice), held.amount);
}

static Totals *scan(const UtilisationScan *work, const Scope *scope, bool with_peaks, GError **error) {
    g_autofree char *keys = g_strconcat(work->keys.keys, ",resource", NULL);
    TotalsQuery query = {{.keys = keys}, work->query.resources};
    if (with_peaks) {
        query.hook = follow_run;
        query.hook_data = work;
        query.own_size = sizeof(Curve *);
    }
    return totals_scan(scope, &query, error);
}

static bool is_gpu(const char *resource) {
    return g_str_equal(resource, "gpu") || g_str_has_prefix(resource, "gpu:");
}

static gboolean is_same_name(const void *a, const void *b) {
    return g_ascii_strcasecmp(a, b) == 0;
}

/* Those of the query that the cluster's runs held or that it has. */
static GPtrArray *resources_of(const UtilisationScan *work, const Cluster *cluster) {
    GPtrArray *resources = g_ptr_array_new();
    const Grouping *grouping = totals_grouping(work->all ? work->all : work->own);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (size_t number = 0; number < grouping_count(grouping); number++) {
        const Group *group = grouping_group(grouping, number);
        if (group->owner->cluster == cluster && g_hash_table_add(seen, (char *)group->resource))
            g_ptr_array_add(resources, (char *)group->resource);
    }
    g_autoptr(ResourceSet) wanted = resource_set_new(work->query.resources, NULL);
    g_autoptr(GPtrArray) owned = capacity_resources(work->capacities, cluster, work->scope->period);
    for (guint i = 0; i < owned->len; i++)
        if (resource_set_has(wanted, owned->pdata[i]) &&
            !g_ptr_array_find_with_equal_func(resources, owned->pdata[i], is_same_name, NULL))
            g_ptr_array_add(resources, owned->pdata[i]);
    return resources;
}

/* Any one owner for each cluster and queue that passes the filter. */
static GPtrArray *place_owners(const UtilisationScan *work, const Cluster *cluster) {
    GPtrArray *found = g_ptr_array_new();
    g_autoptr(GHashTable) queues = g_hash_table_new(g_str_hash, g_str_equal);
    const GPtrArray *owners = runs_owners(work->scope->runs);
    for (guint i = 0; i < owners->len; i++) {
        Owner *owner = owners->pdata[i];
        const char *queue = work->keys.by_queue && owner->queue ? owner->queue : "";
        /* A job that waits in several partitions names them all. */
        if (owner->cluster == cluster && !strchr(queue, ',') && filter_passes_owner(work->scope->filter, owner) &&
            g_hash_table_add(queues, (char *)queue))
            g_ptr_array_add(found, owner);
    }
    return found;
}

/* A cluster or queue gets its rows where nothing ran too, but a queue none for what it has not. */
static void add_quiet_places(const UtilisationScan *work, const Cluster *cluster) {
    Grouping *grouping = totals_grouping(work->own);
    g_autoptr(GPtrArray) resources = resources_of(work, cluster);
    g_autoptr(GPtrArray) owners = place_owners(work, cluster);
    for (guint i = 0; grouping_slices(grouping)->len && i < owners->len; i++) {
        const Owner *owner = owners->pdata[i];
        for (guint k = 0; k < resources->len; k++)
            if (!work->keys.by_queue ||
                capacity_mean(work->capacities, cluster, owner->queue, resources->pdata[k], work->scope->period) != 0)
                grouping_find(grouping, &(Observation){&(Run){owner}, resources->pdata[k]}, 0);
    }
}

static bool has_gpus(const UtilisationScan *work, const Cluster *cluster) {
    return capacity_mean(work->capacities, cluster, NULL, "gpu", work->scope->period) > 0;
}

/* The engine has no part for GPUs in a run that does not say how many it had. */
static bool find_uncounted_gpus(UtilisationScan *work, GError **error) {
    const Grouping *rows = totals_grouping(work->own);
    g_autoptr(GHashTable) empty = g_hash_table_new(NULL, NULL), held = g_hash_table_new(NULL, NULL);
    for (size_t number = 0; number < grouping_count(rows); number++) {
        const Group *group = grouping_group(rows, number);
        if (is_gpu(group->resource))
            g_hash_table_add(totals_sums(work->own, (int64_t)number)->jobs > 0 ? held : empty,
                             (Cluster *)group->owner->cluster);
    }
    bool doubtful = false;
    const GPtrArray *clusters = runs_clusters(work->scope->runs);
    for (guint i = 0; i < clusters->len; i++)
        doubtful |= g_hash_table_contains(empty, clusters->pdata[i]) &&
                    !g_hash_table_contains(held, clusters->pdata[i]) && has_gpus(work, clusters->pdata[i]);
    if (!doubtful)
        return true;
    const Scope places = scope_with_filter(work->scope, work->keys.places);
    g_autoptr(Totals) totals = totals_scan(&places, &(TotalsQuery){{.keys = "cluster"}}, error);
    for (size_t number = 0; totals && number < totals_count(totals); number++) {
        const Sums *sums = totals_sums(totals, (int64_t)number);
        if (sums->jobs > 0 && sums->gpu.counted_runs == 0)
            g_hash_table_add(work->uncounted, (Cluster *)totals_group(totals, number)->owner->cluster);
    }
    return totals != NULL;
}

static bool gather(UtilisationScan *work, GError **error) {
    const Scope places = scope_with_filter(work->scope, work->keys.places);
    work->own = scan(work, work->scope, work->query.with_peaks && !work->keys.has_own_part, error);
    if (!work->own)
        return false;
    if (work->keys.has_own_part && !(work->all = scan(work, &places, work->query.with_peaks, error)))
        return false;
    const GPtrArray *clusters = runs_clusters(work->scope->runs);
    for (guint i = 0; work->keys.only_places && i < clusters->len; i++)
        if (g_hash_table_contains(work->withheld, clusters->pdata[i]))
            add_quiet_places(work, clusters->pdata[i]);
    if (work->keys.only_places && !load_keys_fill(totals_grouping(work->own), error))
        return false;
    return find_uncounted_gpus(work, error);
}

static Period period_of(const UtilisationScan *work, const Group *group) {
    const Period period = grouping_period(totals_grouping(work->own), group->slice);
    if (!work->query.within_runs)
        return period;
    return period_within(period, capacity_period_with_runs(work->scope, group->owner->cluster));
}

static double mean_allocated(const Sums *sums, double seconds) {
    return sums->jobs > 0 && sums->resource.counted_runs == 0 ? NAN : sums->resource.allocated / seconds;
}

static double mean_used(const Sums *sums, const char *resource, double seconds) {
    const bool measurable = is_gpu(resource) || g_str_equal(resource, "cpu") || g_str_equal(resource, "mem_gib");
    if (sums->resource.measured_runs > 0 || (measurable && sums->jobs == 0))
        return sums->resource.used / seconds;
    return NAN;
}

/* A job that runs on while its node is drained or in maintenance counts as allocated, and as nothing else. */
static double at_most(double amount, double room) {
    return amount > room ? MAX(room, 0) : amount;
}

static void add_supply(UtilisationRow *row, Withheld *withheld, Supply supply) {
    const double seconds = (double)(row->period.to - row->period.from);
    row->capacity = curve_integral(withheld_capacity(withheld, supply), row->period) / seconds;
    row->down = at_most(withheld_down(withheld, supply, row->period) / seconds, row->capacity - row->allocated);
    const double in_service = row->capacity - (isnan(row->down) ? 0 : row->down);
    row->reserved = at_most(withheld_reserved(withheld, supply, row->period) / seconds, in_service - row->allocated);
}

static void add_peaks(UtilisationRow *row, Curve *held, Curve *in_service) {
    row->peak = curve_peak(held, row->period);
    row->seconds_full = curve_seconds_at(held, in_service, row->period);
    row->served_95 = curve_quantile(held, row->period, 0.95);
    row->served_99 = curve_quantile(held, row->period, 0.99);
}

static UtilisationRow row_of(const UtilisationScan *work, size_t number, Period period) {
    const Group group = *totals_group(work->own, number);
    const double seconds = (double)(period.to - period.from);
    UtilisationRow row = {period, .peak = NAN, .seconds_full = NAN, .served_95 = NAN, .served_99 = NAN};
    row.own_allocated = mean_allocated(totals_sums(work->own, (int64_t)number), seconds);
    const Totals *totals = work->all ? work->all : work->own;
    if (work->all)
        number =
            grouping_find(totals_grouping(totals), &(Observation){&(Run){group.owner}, group.resource}, group.slice);
    const Sums *sums = totals_sums(totals, (int64_t)number);
    row.allocated = mean_allocated(sums, seconds);
    row.used = mean_used(sums, group.resource, seconds);
    row.measured_share = isnan(row.used) ? NAN : sums_measured_share(&sums->resource);
    if (is_gpu(group.resource) && g_hash_table_contains(work->uncounted, group.owner->cluster))
        row.allocated = row.used = row.own_allocated = NAN;
    row.uncounted = isnan(row.allocated);
    if (sums->jobs == 0 && gaps_hold(work->gaps, group.owner->cluster, period))
        row.allocated = row.used = row.own_allocated = NAN;

    const char *queue = group.owner->queue ? group.owner->queue : "";
    const Supply supply = {work->keys.by_queue ? queue : NULL, group.resource};
    Withheld *withheld = g_hash_table_lookup(work->withheld, group.owner->cluster);
    add_supply(&row, withheld, supply);
    Curve *const *held = work->query.with_peaks ? totals_own(totals, (int64_t)number) : NULL;
    if (work->query.with_peaks && !isnan(row.allocated))
        add_peaks(&row, held ? *held : NULL, withheld_in_service(withheld, supply));
    return row;
}

Table *utilisation_table(const Utilisation *utilisation, UtilisationQuery query, GError **error) {
    const Scope *scope = &utilisation->scope;
    g_auto(UtilisationScan) work = {
        scope,
        utilisation->capacities,
        query,
        .curves = g_ptr_array_new_with_free_func((GDestroyNotify)curve_free),
        .withheld = utilisation->withheld,
        .gaps = utilisation->gaps,
        .uncounted = g_hash_table_new(NULL, NULL),
    };
    if (!load_keys_init(&work.keys, scope, query.by, error) || !gather(&work, error))
        return NULL;
    const Grouping *grouping = totals_grouping(work.own);
    const size_t width = TABLE_WIDTH(UTILISATION_COLUMNS) - (work.all ? 0 : 1); /* the last is its own part */
    Table *table = grouping_table(grouping, TABLE_COLUMNS(UTILISATION_COLUMNS), width);
    const bool by_time = grouping_has_source(grouping, KEY_OF_TIME);
    bool any_uncounted = false;
    for (size_t number = 0; number < grouping_count(grouping); number++) {
        const Group *group = grouping_group(grouping, number);
        const Period period = period_of(&work, group);
        if ((by_time && group->slice == grouping_undated_slice(grouping)) || period.from >= period.to)
            continue;
        const UtilisationRow row = row_of(&work, number, period);
        grouping_add_row(grouping, table, number, TABLE_CELLS(UTILISATION_COLUMNS));
        any_uncounted |= row.uncounted && !isnan(row.capacity);
    }
    if (any_uncounted)
        table_note(table, "Some runs do not say how much they were allocated, as where Slurm does not account GPUs.");
    grouping_sort_by_time(grouping, table);
    grouping_sort_by_name(grouping, table);
    return table;
}

#define RESERVATION_COLUMNS(COLUMN)                                                                                    \
    COLUMN(TEXT, "cluster", N_("Cluster"), cluster->name)                                                              \
    COLUMN(TEXT, "reservation", N_("Reservation"), reservation->name)                                                  \
    COLUMN(TEXT, "accounts", N_("Account"), *accounts ? accounts : NULL)                                               \
    COLUMN(TIME, "from", N_("From"), period.from)                                                                      \
    COLUMN(TIME, "to", N_("To"), period.to)                                                                            \
    COLUMN(NUMBER, "cpus", N_("CPUs"), amounts_find(reservation->amounts, "cpu"))                                      \
    COLUMN(HOURS, "unused_cpu_hours", N_("Unused CPU h"),                                                              \
           withheld_unused(withheld, i, (Supply){NULL, "cpu"}, period) / HOUR)

Table *utilisation_of_reservations(const Utilisation *utilisation) {
    Table *table = TABLE_NEW(RESERVATION_COLUMNS);
    const GPtrArray *clusters = runs_clusters(utilisation->scope.runs);
    for (guint c = 0; c < clusters->len; c++) {
        const Cluster *cluster = clusters->pdata[c];
        Withheld *withheld = g_hash_table_lookup(utilisation->withheld, cluster);
        for (guint i = 0; withheld && i < withheld_reservations(withheld)->len; i++) {
            const SiteReservation *reservation = withheld_reservations(withheld)->pdata[i];
            const Period period = period_within(reservation->period, utilisation->scope.period);
            g_autofree char *accounts = g_strjoinv(", ", (char **)reservation->accounts);
            if (!reservation->maintenance)
                TABLE_ADD(table, RESERVATION_COLUMNS);
        }
    }
    table_sort(table, "unused_cpu_hours", LARGEST_FIRST);
    return table;
}
