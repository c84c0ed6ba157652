#include "cli/collect/collector.h"
#include "ingest/collect/slurm.h"
#include "sql/imports/imports.h"

static bool collect_by_id(Collector *collector, const GPtrArray *ids, GError **error) {
    for (guint i = 0; i < ids->len; i += SLURM_JOBS_MAX) {
        const Time at = collector_now(collector);
        g_autoptr(Fetched) jobs = slurm_fetch_jobs(collector->spool, (const char *const *)ids->pdata + i,
                                                   MIN(ids->len - i, SLURM_JOBS_MAX), error);
        if (!jobs || !collector_import(collector, jobs, at, NO_COVERAGE, error))
            return false;
    }
    return true;
}

/* Runs that cross an edge go in whole first, so that the ledger never holds a part of their CPU time. The window counts
 * as covered only once all of it is in, and only within `whole`. */
static bool collect_window(Collector *collector, Period window, Period whole, GError **error) {
    const Time at = collector_now(collector);
    collector->may_lack_jobs = false;
    /* In this order, the second holds each run of the first that started. */
    g_autoptr(Fetched) cancelled = slurm_fetch_cancelled(collector->spool, window, error);
    g_autoptr(Fetched) jobs = cancelled ? slurm_fetch_window(collector->spool, window, error) : NULL;
    if (!jobs)
        return false;
    g_autoptr(GPtrArray) crossing =
        slurm_crossing_jobs(jobs, collector->options.encoding, &collector->options.read, window, error);
    return crossing && collect_by_id(collector, crossing, error) &&
           collector_import(collector, cancelled, at, NO_COVERAGE, error) &&
           collector_import(collector, jobs, at, period_within(window, whole), error);
}

static bool collect_period(Collector *collector, Period period, int64_t length, Period whole, GError **error) {
    for (Time from = period.from; from < period.to; from += length)
        if (!collect_window(collector, (Period){from, MIN(from + length, period.to)}, whole, error))
            return false;
    return true;
}

static bool is_database_caught_up(Collector *collector) {
    g_autoptr(GError) failure = NULL;
    bool is_caught_up = false;
    if (!slurm_await_backlog(collector->spool, &is_caught_up, &failure)) {
        console_say("%s. Only sdiag shows that slurmdbd has every record, so no time counts as covered",
                    failure->message);
        collector->session->incomplete = true;
    } else if (!is_caught_up) {
        console_say("slurmdbd has yet to take some of the controller's records, so this time will be read again");
    }
    return is_caught_up;
}

static bool collect_windows(Collector *collector, GError **error) {
    SlurmLimits limits;
    if (!slurm_access_limits(collector->access, &limits, error))
        return false;
    /* The time wanted ends before the backlog is looked at, so all its records had been queued by then. */
    g_autoptr(GArray) wanted = collector_wanted(collector, error);
    if (!wanted)
        return false;
    const Period whole = is_database_caught_up(collector) ? (Period){limits.whole_from, TIME_MAX} : NO_COVERAGE;
    /* A gap that cannot be filled must not hold up the later ones. */
    GError *failure = NULL;
    for (guint i = 0; i < wanted->len; i++)
        collect_period(collector, g_array_index(wanted, Period, i), limits.window_seconds, whole,
                       failure ? NULL : &failure);
    if (failure) {
        g_propagate_error(error, failure);
        return false;
    }
    return whole.from == UNKNOWN ||
           collector_give_up_before(collector, whole.from, "PurgeJobAfter may have removed older jobs", error);
}

/* Windows leave out jobs that are not eligible. Those are the jobs in the queue that the ledger lacks, and the open
 * runs that have left the queue. The other open runs are seen again now and then, so that their waits grow. */
static GPtrArray *find_unseen(const Collector *collector, GError **error) {
    g_autoptr(GHashTable) queued = slurm_queued_jobs(collector->spool, error);
    g_autoptr(GArray) open =
        queued ? imports_open_jobs(collector->session->scope.ledger, &collector->cluster, error) : NULL;
    if (!open)
        return NULL;
    GPtrArray *unseen = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < open->len; i++) {
        const uint32_t job = g_array_index(open, uint32_t, i);
        if (!g_hash_table_remove(queued, GUINT_TO_POINTER(job)) || collector->is_slow_turn)
            g_ptr_array_add(unseen, g_strdup_printf("%u", job));
    }
    GHashTableIter rest;
    g_hash_table_iter_init(&rest, queued);
    for (void *key; g_hash_table_iter_next(&rest, &key, NULL);)
        g_ptr_array_add(unseen, g_strdup_printf("%u", GPOINTER_TO_UINT(key)));
    return unseen;
}

static bool collect_jobs(Collector *collector, GError **error) {
    if (!slurm_access_check(collector->access, "squeue", "jobs", error) ||
        !slurm_access_check(collector->access, "sacct", "jobs", error) || !collect_windows(collector, error))
        return false;
    g_autoptr(GPtrArray) unseen = find_unseen(collector, error);
    return unseen && collect_by_id(collector, unseen, error);
}

static Fetched *fetch_queue(const Collector *collector, GError **error) {
    if (!slurm_access_check(collector->access, "squeue", "jobs", error))
        return NULL;
    return slurm_fetch_queue(collector->spool, error);
}

static Fetched *fetch_job(const Spool *spool, const char *id, GError **error) {
    return slurm_fetch_jobs(spool, &id, 1, error);
}

const Routine SLURM_ROUTINE = {.scheduler = SLURM,
                               .program = "sacct",
                               .cluster_name = slurm_cluster_name,
                               .fetch_queue = fetch_queue,
                               .collect_jobs = collect_jobs,
                               .snapshots = SLURM_SNAPSHOTS,
                               .fetch_job = fetch_job};
