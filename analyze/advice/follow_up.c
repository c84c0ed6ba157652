#include "analyze/advice/follow_up.h"

#include "analyze/advice/names.h"
#include "analyze/advice/symptoms.h"
#include "analyze/site/curve.h"
#include "core/base/multimap.h"

/* Jobs that are submitted within this time of each other are one batch. */
#define BATCH_GAP (10 * MINUTE)
/* A rise in the share of failures that is worth a warning. */
static const double NOTABLE_RISE = 0.05;

/* A Record while its runs are added, in the order of their job ids. */
typedef struct {
    Record record;
    int64_t ended, failed;
    Time last_submit;
    Curve *running;     /* NULL until there is a run */
    int64_t batch_jobs; /* of the latest batch */
    Period batch;
    bool batch_is_open;
} Recorder;

typedef struct {
    FollowUp *follow_up;
    bool is_earlier;
    uint64_t stem;
    Recorder same, moved; /* the runs with the old request, and with one that moved the right way */
} Watch;

static int64_t request_of(FindingKind kind, const Run *run) {
    switch (kind) {
    case FINDING_IDLE_CPUS:
        return waste_asked_cpus(run->shape);
    case FINDING_IDLE_GPUS:
        return run->shape->gpus;
    case FINDING_TIMEOUTS:
    case FINDING_LONG_TIME_LIMIT:
        return run->shape->time_limit;
    case FINDING_IDLE_SESSION:
    case FINDING_REPEATED_FAILURES:
        return UNKNOWN;
    default:
        return symptoms_bytes_asked(run);
    }
}

static void end_batch(Recorder *recorder) {
    if (!recorder->batch_is_open && recorder->batch_jobs >= MAX(recorder->record.batch_jobs, 1)) {
        recorder->record.batch_jobs = recorder->batch_jobs;
        recorder->record.batch_seconds = recorder->batch.to - recorder->batch.from;
    }
    recorder->batch_jobs = 0;
    recorder->batch = (Period){TIME_MAX, 0};
    recorder->batch_is_open = false;
}

static void recorder_add(Recorder *recorder, const Run *run, int64_t request) {
    if (!recorder->running) {
        recorder->running = curve_new();
        recorder->record.batch_jobs = recorder->record.batch_seconds = UNKNOWN;
    }
    if (recorder->record.jobs == 0 || llabs(run->submit - recorder->last_submit) > BATCH_GAP)
        end_batch(recorder);
    recorder->record.request = request;
    recorder->record.jobs++;
    recorder->ended += !run_is_open(run);
    recorder->failed += run_failed(run);
    recorder->last_submit = run->submit;
    recorder->batch_jobs++;
    recorder->batch = (Period){MIN(recorder->batch.from, run->submit), MAX(recorder->batch.to, run->end)};
    recorder->batch_is_open |= run_is_open(run) || run->submit == UNKNOWN;
    curve_add(recorder->running, (Period){run->start, run->end}, 1);
}

static Record recorder_finish(Recorder *recorder) {
    if (!recorder->running)
        return (Record){UNKNOWN, 0, 0, UNKNOWN, UNKNOWN, NAN};
    end_batch(recorder);
    Record record = recorder->record;
    record.failed_share = sums_share((double)recorder->failed, (double)recorder->ended);
    record.peak_running = llround(curve_peak(recorder->running, ALL_TIME));
    curve_free(recorder->running);
    return record;
}

/* Under "*" a user has other jobs too, so there only the very request that was suggested counts. */
static bool moved_the_right_way(const Watch *watch, int64_t request) {
    const FollowUp *follow_up = watch->follow_up;
    if (request == UNKNOWN || (watch->stem == STEM_GENERIC && request != follow_up->suggested))
        return false;
    const FindingKind kind = follow_up->kind;
    const bool wanted_more =
        kind == FINDING_OUT_OF_MEMORY || kind == FINDING_MEMORY_OVER_REQUEST || kind == FINDING_TIMEOUTS;
    return (request > follow_up->before.request) == wanted_more;
}

static void watch_run(Watch *watch, const Run *run, uint64_t stem) {
    const FollowUp *follow_up = watch->follow_up;
    if (strcmp(follow_up->cluster, run->owner->cluster->name) != 0 ||
        (watch->stem != STEM_GENERIC && watch->stem != stem))
        return;
    const bool in_queue = !follow_up->queue || g_strcmp0(follow_up->queue, run->owner->queue) == 0;
    /* What was submitted before the advice was given cannot have followed it. */
    if (watch->is_earlier && run->submit < follow_up->period.to)
        return;
    const int64_t request = request_of(follow_up->kind, run);
    if (follow_up->before.request == UNKNOWN || request == follow_up->before.request) {
        if (in_queue)
            recorder_add(&watch->same, run, follow_up->before.request);
    } else if (watch->is_earlier && (in_queue || watch->stem != STEM_GENERIC) && moved_the_right_way(watch, request)) {
        recorder_add(&watch->moved, run, request);
    }
}

typedef struct {
    Period period;
    GHashTable *by_login; /* a multimap of Watch * */
} WatchScan;

static void watch_runs(const Run *batch, size_t count, void *data) {
    const WatchScan *scan = data;
    for (const Run *run = batch; run < batch + count; run++) {
        const GPtrArray *watches = run->owner->user ? g_hash_table_lookup(scan->by_login, run->owner->user) : NULL;
        if (!watches || !run_ran_in(run, scan->period))
            continue;
        const uint64_t stem = job_name_stem(run->name);
        for (guint i = 0; i < watches->len; i++)
            watch_run(watches->pdata[i], run, stem);
    }
}

static void conclude(Watch *watch) {
    FollowUp *follow_up = watch->follow_up;
    const bool has_moved = watch->moved.record.jobs > 0 && watch->moved.last_submit >= watch->same.last_submit;
    const Record same = recorder_finish(&watch->same), moved = recorder_finish(&watch->moved);
    if (!watch->is_earlier) {
        follow_up->before = same;
        return;
    }
    follow_up->after = has_moved ? moved : same;
    const double failed = follow_up->after.failed_share;
    if (has_moved || (follow_up->kind == FINDING_REPEATED_FAILURES && failed < follow_up->before.failed_share / 2))
        follow_up->verdict = VERDICT_FOLLOWED;
    else if (same.jobs > 0 && follow_up->suggested != UNKNOWN)
        follow_up->verdict = VERDICT_UNCHANGED;
    follow_up->failures_rose = has_moved && failed > follow_up->before.failed_share + NOTABLE_RISE;
}

bool follow_ups_measure(const Scope *scope, const GPtrArray *given, const GPtrArray *earlier, GError **error) {
    const guint count = given->len + earlier->len;
    if (count == 0)
        return true;
    g_autofree Watch *watches = g_new(Watch, count);
    g_autoptr(GHashTable) by_login = multimap_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < count; i++) {
        const bool is_earlier = i >= given->len;
        FollowUp *follow_up = is_earlier ? earlier->pdata[i - given->len] : given->pdata[i];
        const bool pooled = !follow_up->name || g_str_equal(follow_up->name, "*");
        watches[i] = (Watch){follow_up, is_earlier, pooled ? STEM_GENERIC : job_name_stem(follow_up->name)};
        multimap_add(by_login, follow_up->user, &watches[i]);
    }
    const bool read = scope_each_run(scope, WITH_TEXT, watch_runs, &(WatchScan){scope->period, by_login}, error);
    for (guint i = 0; i < count; i++)
        conclude(&watches[i]);
    return read;
}

FollowUp follow_up_begin(const Finding *finding) {
    const Owner *owner = finding->example->owner;
    return (FollowUp){
        .kind = finding->kind,
        .cluster = owner->cluster->name,
        .user = owner->user,
        .queue = finding->queue,
        .name = finding->script ? finding->script : finding->name,
        .suggested = finding->suggested,
        .before.request = finding->requested,
    };
}
