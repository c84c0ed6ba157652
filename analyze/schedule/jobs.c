#include "analyze/schedule/jobs.h"

#include "analyze/fairshare/usage.h"
#include "core/run/holding.h"
#include "core/run/hosts.h"

typedef struct {
    ModelJobs *jobs;
    size_t room;
    GHashTable *place_of, *host_of; /* text to a position, which for hosts counts from 1 */
    GStringChunk *lists;            /* the keys of `place_of` */
    bool *timed;                    /* by Outcome.index */
    ModelJobHook *hook;
    void *data;
} JobLoading;

static void add_host(const char *name, int64_t cpus, void *data) {
    const JobLoading *loading = data;
    GPtrArray *hosts = loading->jobs->hosts;
    uint32_t number = GPOINTER_TO_UINT(g_hash_table_lookup(loading->host_of, name));
    if (number == 0) {
        g_ptr_array_add(hosts, g_strdup(name));
        number = hosts->len;
        g_hash_table_insert(loading->host_of, hosts->pdata[number - 1], GUINT_TO_POINTER(number));
    }
    const PlaceHost host = {number - 1, (int32_t)MIN(cpus, INT32_MAX)};
    g_array_append_val(loading->jobs->place_hosts, host);
}

static uint32_t find_place(JobLoading *loading, const char *list) {
    ModelJobs *jobs = loading->jobs;
    if (!list)
        return 0;
    uint32_t number = GPOINTER_TO_UINT(g_hash_table_lookup(loading->place_of, list));
    if (number > 0 || jobs->places->len > MODEL_JOB_MASK)
        return number;
    const uint32_t first = jobs->place_hosts->len;
    if (!hosts_each(list, add_host, loading) || jobs->place_hosts->len == first) {
        g_array_set_size(jobs->place_hosts, first);
        return 0;
    }
    number = jobs->places->len;
    g_array_append_val(jobs->places, ((JobPlace){first, jobs->place_hosts->len - first}));
    g_hash_table_insert(loading->place_of, g_string_chunk_insert(loading->lists, list), GUINT_TO_POINTER(number));
    return number;
}

bool model_dependency_hides_ready(const Run *run) {
    return (run->outcome->flags & RUN_HAD_DEPENDENCY) && run->extra->ineligible_seconds == UNKNOWN;
}

Time model_ready_time(const Run *run) {
    const Period wait = run_wait(run);
    const Time eligible = CLAMP(run->eligible, wait.from, wait.to);
    if (run_traits(run)->records_reason)
        return run->eligible == UNKNOWN && run->start == UNKNOWN ? wait.to : eligible;
    if (model_dependency_hides_ready(run))
        return wait.to;
    /* LSF's ineligible time includes the time held and the time before the begin time. */
    const Time released = eligible + MAX(run->extra->held_seconds, 0);
    const Time ready = MAX(released, wait.from + run->extra->ineligible_seconds);
    return MIN(ready, wait.to);
}

static unsigned flags_of(const JobLoading *loading, const Run *run) {
    unsigned flags = 0;
    if (run->start != UNKNOWN)
        flags |= MODEL_JOB_STARTED;
    if (run->owner->reservation && *run->owner->reservation)
        flags |= MODEL_JOB_RESERVED;
    if (loading->timed[run->outcome->index] || run->extra->held_seconds > 0)
        flags |= MODEL_JOB_TIMED;
    return flags;
}

static unsigned busy_percent(const Run *run) {
    const double allocated = (double)run->shape->cpus * (double)run->elapsed;
    if (allocated <= 0)
        return 100;
    return (unsigned)fmin(round(100 * share_consumed_seconds(run, allocated) / allocated), UINT8_MAX);
}

static void note_licences(ModelJobs *jobs, const Shape *shape) {
    for (const Holding *held = shape->holdings; held < shape->holdings + shape->holding_count; held++)
        if (held->resource && g_str_has_prefix(held->resource, "license:") &&
            !g_ptr_array_find(jobs->licences, held->resource, NULL))
            g_ptr_array_add(jobs->licences, (void *)held->resource);
}

static void add_runs(const Run *batch, size_t count, void *data) {
    JobLoading *loading = data;
    ModelJobs *jobs = loading->jobs;
    if (jobs->count + count > loading->room) {
        loading->room = loading->room + loading->room / 2 + count;
        jobs->at = g_renew(ModelJob, jobs->at, loading->room);
    }
    for (const Run *run = batch; run < batch + count; run++) {
        if (run->owner->cluster != jobs->cluster || run->queued == UNKNOWN || run->end == UNKNOWN)
            continue;
        const Period wait = run_wait(run);
        const uint32_t place = run->start != UNKNOWN ? find_place(loading, run->hosts) : 0;
        ModelJob *job = &jobs->at[jobs->count++];
        *job = (ModelJob){run->shape,
                          (uint32_t)wait.from,
                          (uint32_t)model_ready_time(run),
                          (uint32_t)wait.to,
                          (uint32_t)MAX(run->end, wait.to),
                          run->owner->index & MODEL_JOB_MASK,
                          (uint8_t)busy_percent(run),
                          place & MODEL_JOB_MASK,
                          (uint8_t)flags_of(loading, run)};
        jobs->owners[run->owner->index] = run->owner;
        note_licences(jobs, run->shape);
        if (loading->hook)
            loading->hook(run, job, loading->data);
    }
}

static bool is_timed(const Outcome *outcome) {
    if (outcome->flags & RUN_HAD_BEGIN_TIME)
        return true;
    const WaitCategory category = outcome->reason ? reason_category(SLURM, outcome->reason) : WAIT_NOT_RECORDED;
    return category == WAIT_BEGIN_TIME || category == WAIT_HOLD || category == WAIT_RESERVATION;
}

ModelJobs *model_jobs_new(const Scope *scope, const Cluster *cluster, Period period, ModelJobHook *hook, void *data,
                          GError **error) {
    const size_t owners = runs_owners(scope->runs)->len;
    const GPtrArray *outcomes = runs_outcomes(scope->runs);
    g_autoptr(ModelJobs) jobs = g_new(ModelJobs, 1);
    *jobs = (ModelJobs){cluster,
                        period,
                        .owners = g_new0(const Owner *, owners),
                        .owner_count = owners,
                        .hosts = g_ptr_array_new_with_free_func(g_free),
                        .places = g_array_set_size(g_array_new(false, true, sizeof(JobPlace)), 1),
                        .place_hosts = g_array_new(false, false, sizeof(PlaceHost)),
                        .licences = g_ptr_array_new()};
    g_autoptr(GHashTable) place_of = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) host_of = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GStringChunk) lists = g_string_chunk_new(4096);
    g_autofree bool *timed = g_new(bool, outcomes->len);
    for (guint i = 0; i < outcomes->len; i++)
        timed[i] = is_timed(outcomes->pdata[i]);
    JobLoading loading = {jobs, 0, place_of, host_of, lists, timed, hook, data};
    if (!runs_each(scope->runs, period, WITH_TEXT, add_runs, &loading, error))
        return NULL;
    return g_steal_pointer(&jobs);
}

void model_jobs_free(ModelJobs *jobs) {
    if (!jobs)
        return;
    g_free(jobs->at);
    g_free(jobs->owners);
    g_ptr_array_unref(jobs->hosts);
    g_array_unref(jobs->places);
    g_array_unref(jobs->place_hosts);
    g_ptr_array_unref(jobs->licences);
    g_free(jobs);
}
