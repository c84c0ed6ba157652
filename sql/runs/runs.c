#include "sql/blind_spots/blind_spots.h"
#include "sql/ledger/connection.h"
#include "sql/runs/block_scan.h"
#include "sql/runs/run_piles.h"

typedef struct {
    int64_t cluster;
    Period period;
} ClusterExtent;

struct Runs {
    BlockSource source;
    const Catalog *catalog;
    GArray *extents; /* of ClusterExtent */
    RunPiles *kept;  /* or NULL */
    Period kept_period;
};

static void add_extent(Row *row, void *extents) {
    const ClusterExtent extent = {row_int(row, 0), {row_int(row, 1), row_int(row, 2)}};
    g_array_append_val(extents, extent);
}

static bool load_blind_spots(Runs *runs, GError **error) {
    for (guint i = 0; i < runs->catalog->clusters->len; i++) {
        Cluster *cluster = runs->catalog->clusters->pdata[i];
        BlindSpots *spots = blind_spots_load(runs->source.ledger, cluster, error);
        if (!spots)
            return false;
        g_hash_table_insert(runs->source.blind_spots, &cluster->id, spots);
    }
    return true;
}

Runs *runs_open(Ledger *ledger, GError **error) {
    g_autoptr(Runs) runs = g_new0(Runs, 1);
    runs->source.ledger = ledger;
    runs->source.blind_spots =
        g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, (GDestroyNotify)blind_spots_free);
    runs->extents = g_array_new(FALSE, FALSE, sizeof(ClusterExtent));
    if (!ledger_begin_read(ledger, error))
        return NULL;
    runs->source.shelf = record_shelf_new(ledger, error);
    if (!runs->source.shelf)
        return NULL;
    runs->catalog = record_shelf_catalog(runs->source.shelf);
    if (!query_each(ledger, SQL_RUN_EXTENTS, NULL, add_extent, runs->extents, error) || !load_blind_spots(runs, error))
        return NULL;
    return g_steal_pointer(&runs);
}

void runs_free(Runs *runs) {
    if (!runs)
        return;
    run_piles_free(runs->kept);
    g_hash_table_unref(runs->source.blind_spots);
    record_shelf_free(runs->source.shelf);
    g_array_unref(runs->extents);
    g_free(runs);
}

const GPtrArray *runs_clusters(const Runs *runs) {
    return runs->catalog->clusters;
}

const GPtrArray *runs_owners(const Runs *runs) {
    return runs->catalog->by_index[OWNERS];
}

const GPtrArray *runs_outcomes(const Runs *runs) {
    return runs->catalog->by_index[OUTCOMES];
}

const GPtrArray *runs_shapes(const Runs *runs, GError **error) {
    return record_shelf_fill_all(runs->source.shelf, runs->source.ledger, error) ? runs->catalog->by_index[SHAPES]
                                                                                 : NULL;
}

Period runs_extent(const Runs *runs, const Cluster *cluster) {
    Period whole = {TIME_MAX, 0};
    for (guint i = 0; i < runs->extents->len; i++) {
        const ClusterExtent *extent = &g_array_index(runs->extents, ClusterExtent, i);
        if (!cluster || cluster->id == extent->cluster)
            whole = (Period){MIN(whole.from, extent->period.from), MAX(whole.to, extent->period.to)};
    }
    return whole.to ? whole : (Period){0, 0};
}

/* A period's part beyond the ledger's runs makes no difference. */
static bool is_kept(const Runs *runs, Period period) {
    const Period extent = runs_extent(runs, NULL);
    const Period wanted = period_within(period, (Period){extent.from, extent.to + 1});
    return runs->kept && period_contains(runs->kept_period, wanted);
}

/* Whatever goes wrong, later scans read the ledger, and tell of it if it was the ledger's fault. */
void runs_keep(Runs *runs, Period period) {
    if (is_kept(runs, period))
        return;
    g_clear_pointer(&runs->kept, run_piles_free);
    g_autoptr(RunPiles) pile = run_piles_new(NULL, 1);
    if (runs_each(runs, period, WITH_TEXT, run_piles_add, pile, NULL) && run_piles_close(pile, NULL))
        runs->kept = g_steal_pointer(&pile);
    runs->kept_period = period;
}

typedef struct {
    RunQuery pattern;
    int64_t job;
    GArray *reads;
} Plan;

/* Few runs of a block that began this long before a period reach into it. */
enum { SPARSE_SECONDS = DAY / 2 };

static void plan_block(Row *row, void *data) {
    const Plan *plan = data;
    const int64_t block = row_int(row, 1);
    const Time since = row_int(row, 2);
    const bool is_whole = plan->job == UNKNOWN;
    if (!is_whole && plan->job >> BLOCK_BITS != block)
        return;
    RunQuery query = plan->pattern;
    query.cluster = row_int(row, 0);
    query.first = job_key((uint32_t)(is_whole ? block << BLOCK_BITS : plan->job), INT32_MIN);
    query.last = job_key((uint32_t)(is_whole ? ((block + 1) << BLOCK_BITS) - 1 : plan->job), INT32_MAX);
    query.sparse = since < query.period.from - SPARSE_SECONDS;
    g_array_append_val(plan->reads, query);
}

bool runs_select(Runs *runs, Period period, RunDetail detail, RunSelection selection, RunVisitor *visit, void *data,
                 GError **error) {
    if (is_kept(runs, period) && selection.job == UNKNOWN && !selection.only_open)
        return run_piles_each(runs->kept, 0, period, detail, selection.owners, visit, data, error);
    g_autoptr(GArray) reads = g_array_new(FALSE, FALSE, sizeof(RunQuery));
    Plan plan = {{.period = period, .detail = detail, .owners = selection.owners, .only_open = selection.only_open},
                 selection.job,
                 reads};
    return query_each(runs->source.ledger, selection.only_open ? SQL_RUN_OPEN_BLOCKS : SQL_RUN_BLOCKS,
                      ARGS(ARG_SIGNED(period.from), ARG_SIGNED(period.to)), plan_block, &plan, error) &&
           block_scan(&runs->source, reads, visit, data, error);
}

bool runs_each(Runs *runs, Period period, RunDetail detail, RunVisitor *visit, void *data, GError **error) {
    return runs_select(runs, period, detail, (RunSelection){.job = UNKNOWN}, visit, data, error);
}
