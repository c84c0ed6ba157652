#include "sql/imports/store_components.h"

#include "sql/ledger/query.h"

/* Slurm's limit. */
enum { COMPONENTS_MAX = 128 };

typedef struct {
    uint32_t job;
    Time submit;
    int64_t import;
} StartedComponent;

static void add_started(Row *row, void *found) {
    const StartedComponent started = {(uint32_t)row_int(row, 0), row_int(row, 1), row_int(row, 2)};
    g_array_append_val(found, started);
}

static bool remove_waiting(Store *store, int64_t cluster, const StartedComponent *started, GError **error) {
    const JobKey key = job_key(started->job, TASK_NONE);
    const GArray *runs = store_read_keys(store, cluster, key, key, error);
    if (!runs)
        return false;
    for (guint i = 0; i < runs->len; i++) {
        const Run *run = &g_array_index(runs, Run, i);
        if (run->submit == started->submit && !run_rows_remove(store->ledger, store->import, run, false, error))
            return false;
    }
    if (started->import == store->import)
        store_count_as_known(store);
    return true;
}

/* The query finds only the first waiting component of each job, so it is asked until it finds none. */
bool store_settle_components(Store *store, const Target *target, GError **error) {
    const int64_t cluster = target->stored->cluster.id;
    const int64_t first = job_key_job(target->lowest), last = (int64_t)job_key_job(target->highest) + COMPONENTS_MAX;
    for (int round = 0; round < COMPONENTS_MAX; round++) {
        g_autoptr(GArray) found = g_array_new(FALSE, FALSE, sizeof(StartedComponent));
        if (!query_each(store->ledger, SQL_RUN_STARTED_COMPONENTS,
                        ARGS(ARG_INT(cluster), ARG_INT(first), ARG_INT(last)), add_started, found, error))
            return false;
        if (found->len == 0)
            break;
        for (guint i = 0; i < found->len; i++)
            if (!remove_waiting(store, cluster, &g_array_index(found, StartedComponent, i), error))
                return false;
    }
    return true;
}
