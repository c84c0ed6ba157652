/* The sending cluster writes its hosts as "HOST@CLUSTER". Its copy is the run of the same user on the same host, with
 * the same CPU time and nearly the same times, since each cluster goes by its own clock. Where neither record has that
 * mark, they must agree exactly, and the one that the ledger had first stays. */
#include "sql/imports/store_forwarded.h"

#include "sql/ledger/query.h"

enum { CLOCKS_DIFFER = 5 * 60 };

typedef struct {
    int64_t cluster;
    JobKey key;
    Time submit, start, end;
    int64_t cpu_micros;
    bool is_open, is_marked, is_new;
} HostRun;

typedef struct {
    GString *place; /* the user and first host of `recent` */
    GArray *recent; /* of HostRun: those that began in the last CLOCKS_DIFFER seconds */
    GArray *copies; /* of HostRun */
} Pairing;

/* Whether `copy` is a second record of `run`. */
static bool is_copy(const HostRun *copy, const HostRun *run) {
    if (copy->cluster == run->cluster || run->is_marked)
        return false;
    if (!copy->is_marked)
        return copy->is_new && copy->submit == run->submit && copy->start == run->start && copy->end == run->end &&
               copy->cpu_micros == run->cpu_micros && copy->cpu_micros > 0;
    const bool cpu_agrees =
        MIN(copy->cpu_micros, run->cpu_micros) == UNKNOWN || ABS(copy->cpu_micros - run->cpu_micros) < MICROS;
    return copy->is_open || run->is_open || (ABS(copy->end - run->end) <= CLOCKS_DIFFER && cpu_agrees);
}

static void pair_run(Row *row, void *data) {
    Pairing *pairing = data;
    HostRun run = {row_int(row, 1), job_key((uint32_t)row_int(row, 2), (int32_t)row_int(row, 3)),
                   row_int(row, 4), row_int(row, 5),
                   row_int(row, 6), row_int(row, 7),
                   row_int(row, 8), row_int(row, 9),
                   row_int(row, 10)};
    GArray *recent = pairing->recent;
    if (strcmp(pairing->place->str, row_text(row, 0)) != 0) {
        g_string_assign(pairing->place, row_text(row, 0));
        g_array_set_size(recent, 0);
    }
    guint old = 0;
    while (old < recent->len && g_array_index(recent, HostRun, old).start < run.start - CLOCKS_DIFFER)
        old++;
    g_array_remove_range(recent, 0, old);
    for (guint i = 0; i < recent->len; i++) {
        HostRun *other = &g_array_index(recent, HostRun, i);
        const HostRun *copy = is_copy(&run, other) ? &run : other;
        if (copy == &run || is_copy(other, &run)) {
            g_array_append_vals(pairing->copies, copy, 1);
            g_array_remove_index(recent, i);
            return;
        }
    }
    g_array_append_val(recent, run);
}

static bool remove_copy(Store *store, const HostRun *copy, GError **error) {
    const GArray *runs = store_read_keys(store, copy->cluster, copy->key, copy->key, error);
    if (!runs)
        return false;
    for (guint i = 0; i < runs->len; i++) {
        const Run *run = &g_array_index(runs, Run, i);
        if (run->submit == copy->submit && run->start == copy->start &&
            !run_rows_remove(store->ledger, store->import, run, false, error))
            return false;
    }
    store->changed = (Period){MIN(store->changed.from, copy->start), MAX(store->changed.to, copy->end)};
    if (copy->is_new)
        store_count_as_known(store);
    return true;
}

static bool has_peer(const Store *store, const Cluster *cluster) {
    for (guint i = 0; i < store->catalog->clusters->len; i++) {
        const Cluster *other = store->catalog->clusters->pdata[i];
        if (other != cluster && other->scheduler == cluster->scheduler)
            return true;
    }
    return false;
}

bool store_drop_forwarded(Store *store, const Target *target, GError **error) {
    const Cluster *cluster = &target->stored->cluster;
    /* Slurm's federations keep one id, and their records say which sibling ran. */
    if (cluster_traits(cluster)->names_its_cluster || store->earliest_end == TIME_MAX || !has_peer(store, cluster))
        return true;
    g_autoptr(GString) place = g_string_new(NULL);
    g_autoptr(GArray) recent = g_array_new(false, false, sizeof(HostRun));
    g_autoptr(GArray) copies = g_array_new(false, false, sizeof(HostRun));
    if (!query_each(store->ledger, SQL_RUNS_BY_HOST,
                    ARGS(ARG_TEXT(scheduler_name(cluster->scheduler)), ARG_SIGNED(store->earliest_end - CLOCKS_DIFFER),
                         ARG_INT(store->changed.to + CLOCKS_DIFFER), ARG_INT(store->import)),
                    pair_run, &(Pairing){place, recent, copies}, error))
        return false;
    for (guint i = 0; i < copies->len; i++)
        if (!remove_copy(store, &g_array_index(copies, HostRun, i), error))
            return false;
    if (copies->len > 0)
        store_note(store, 0,
                   "job %u is in two clusters' records, as a forwarded job is, and counts once (%u such runs in all)",
                   job_key_job(g_array_index(copies, HostRun, 0).key), copies->len);
    return true;
}
