/* The targets for the formats that `import` reads. */
#include "analyze/guarantees/guarantees.h"
#include "analyze/site/downtime.h"
#include "analyze/site/limits.h"
#include "analyze/site/pools.h"
#include "analyze/site/scheduling.h"
#include "analyze/usage/load.h"
#include "core/run/holding.h"
#include "core/site/queue_sample.h"
#include "sql/imports/store.h"
#include "tests/fuzz/targets.h"

static void ask_site(Site *site, const Bench *bench, const Cluster *cluster) {
    const Time now = bench->options.now;
    Owner owner = {cluster, .user = "alice", "cfd", "normal", "normal"};
    g_autoptr(GPtrArray) owners = g_ptr_array_new();
    g_ptr_array_add(owners, &owner);
    G_GNUC_UNUSED g_autoptr(GPtrArray) trees = site_share_trees(site, now, owners, NULL);
    G_GNUC_UNUSED g_autoptr(GArray) pools = site_pools(site, now, NULL);
    g_free(site_service_classes(site, now, owners, NULL));
    site_layout_free(site_layout(site, now, NULL));
    site_downtime(site, NULL);
    site_scheduling(site, now, &(SiteScheduling){0}, NULL);
    site_licenses(site, bench->settings, now, &(SiteAmounts){0}, NULL);
    g_autoptr(SiteLimits) limits = site_limits(site, now, NULL);
    if (limits)
        site_limits_of(limits, &owner);
}

static bool check_batch(Batch *batch, void *data) {
    const Bench *bench = data;
    for (guint i = 0; i < batch->runs->len; i++) {
        const Run *run = &g_array_index(batch->runs, ReadRun, i).run;
        g_assert(run->elapsed >= 0 && run_job_count(run) >= 0);
        g_assert(run->start == UNKNOWN || run->end == UNKNOWN || run->end >= run->start);
    }
    g_autoptr(Site) site = NULL;
    Cluster cluster;
    for (guint i = 0; i < batch->snapshots->len; i++) {
        const Snapshot *snapshot = &g_array_index(batch->snapshots, Snapshot, i);
        if (g_str_equal(snapshot->kind, QUEUE_SAMPLE))
            continue;
        cluster = snapshot->cluster;
        if (!site)
            site = site_new(bench->ledger, &cluster);
        site_propose(site, snapshot);
    }
    if (site)
        ask_site(site, bench, &cluster);
    batch_free(batch);
    return true;
}

/* A reader gives a cause exactly when it refuses. */
static bool read_bytes(const Reader *reader, const Bench *bench, Span bytes, Sink *sink) {
    g_autoptr(Input) input = input_from_bytes("input", bytes);
    g_autoptr(GError) refusal = NULL;
    const bool is_read = reader->read(input, &bench->options, sink, &refusal);
    sink_close(sink);
    g_assert(is_read == (refusal == NULL));
    return is_read;
}

bool feed_reader(const Reader *reader, const Bench *bench, Span bytes) {
    g_autoptr(Input) input = input_from_bytes("input", bytes);
    if (!reader->detect(input_peek(input, bytes.size), &bench->options))
        return false;
    read_bytes(reader, bench, bytes, sink_new(check_batch, (Bench *)bench));
    return true;
}

typedef struct {
    Store *store;
    GError *error;
} Storing;

static bool keep_batch(Batch *batch, void *data) {
    Storing *storing = data;
    if (!storing->error)
        store_batch(storing->store, batch, &storing->error);
    batch_free(batch);
    return !storing->error;
}

/* How many runs it added or changed; UNKNOWN if the bytes were refused. */
static int64_t import(const Bench *bench, Span bytes, Time at) {
    g_autoptr(Input) input = input_from_bytes("input", bytes);
    const Reader *reader = reader_detect(input, &bench->options, NULL);
    if (!reader)
        return UNKNOWN;
    const Source source = {
        "input", reader->name, bench->zone, .covers = {UNKNOWN, UNKNOWN}, .at = at, .now = bench->options.now};
    g_autoptr(Store) store = store_begin(bench->ledger, &source, NULL);
    Storing storing = {store};
    const bool stored = read_bytes(reader, bench, bytes, sink_new(keep_batch, &storing)) && !storing.error &&
                        store_finish(store, &storing.error);
    if (storing.error && storing.error->code != ERROR_INPUT)
        g_error("the ledger failed: %s", storing.error->message);
    g_clear_error(&storing.error);
    return stored ? store_counts(store)->added + store_counts(store)->updated : UNKNOWN;
}

static void check_runs(const Run *batch, size_t count, G_GNUC_UNUSED void *data) {
    for (const Run *run = batch; run < batch + count; run++) {
        g_assert(run->elapsed >= 0 && run_job_count(run) >= 0);
        g_assert(run->start == UNKNOWN || run->end >= run->start);
        if (run->shape->mem_bytes != UNKNOWN)
            g_assert(shape_memory_integral(run->shape, run->elapsed * MICROS) >= 0);
    }
}

/* The last day of runs. */
static void analyse(const Bench *bench) {
    g_autoptr(Runs) runs = runs_open(bench->ledger, NULL);
    if (!runs || !runs_each(runs, ALL_TIME, WITH_TEXT, check_runs, NULL, NULL))
        g_error("the ledger cannot read what it stored");
    g_autoptr(Keys) keys = keys_new(bench->settings, NULL, NULL, NULL);
    const Time end = CLAMP(runs_extent(runs, NULL).to, DAY, TIME_MAX);
    const Scope scope = {
        bench->ledger, runs, keys, bench->settings, bench->zone, {end - DAY, end}, true, .now = bench->options.now};
    table_free(load_of_resources(&scope, "queue", NULL, NULL));
    table_free(guarantees_table(&scope, NULL));
}

bool feed_import(Bench *bench, Span bytes) {
    if (!bytes.size || !ledger_begin(bench->ledger, NULL))
        return false;
    bool is_stored = true;
    for (Time at = bench->options.now - 10 * DAY; is_stored && bytes.size; at += HOUR / 2) {
        const Span file = span_cut(&bytes, '\f');
        is_stored = import(bench, file, at) != UNKNOWN;
        const int64_t changed = is_stored ? import(bench, file, at) : UNKNOWN;
        if (changed > 0)
            g_error("a second import of the same file changed runs");
        is_stored = changed == 0;
    }
    if (is_stored)
        analyse(bench);
    ledger_rollback(bench->ledger);
    return is_stored;
}
