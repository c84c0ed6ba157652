#include "analyze/fairshare/demand.h"

#include "analyze/schedule/jobs.h"

/* A shorter wait is the scheduler's own pace, and shows no demand. */
#define PROMPT_START (5 * MINUTE)

typedef struct {
    double ready, delayed, limited, unexplained;
} HeldWork;

/* What one thread adds to. */
typedef struct {
    const ShareTariff *const *tariffs;
    const GArray *periods;
    GPtrArray *work; /* for each period, HeldWork by Owner.index; NULL until it has some */
    size_t owner_count;
} DemandSums;

struct ShareDemand {
    const Scope *scope;
    WaitScan *waits;
    Time causes_from;
    DemandSums within, before; /* the scope's period */
};

/* The seconds of `part` in `period` in which nothing of the job's own making held it back. */
static double seconds_ready(const WaitPart *part, Time ready, Period period) {
    if (part->category == WAIT_DEPENDENCY || part->category == WAIT_HOLD || part->category == WAIT_BEGIN_TIME)
        return 0;
    if (part->evidence != EVIDENCE_SAMPLED)
        period.from = MAX(period.from, ready);
    return (double)period_overlap(part->period, period);
}

/* Work is counted as the scheduler would charge it, so that a job for a GPU weighs more than its few CPUs. However
 * long a job waited, it could not have used more than its own length. */
static double work_a_second(const ShareTariff *tariff, const Run *run, double waited) {
    const ShareRate *rate = &g_array_index(tariff->rates, ShareRate, tariff->rates->len - 1);
    double work = run_traits(run)->dynamic_priority ? (double)run->shape->cpus : share_rate_charge(rate, run->shape);
    if (work <= 0)
        work = (double)MAX(run->shape->requested_cpus, 1);
    const int64_t length = run_started(run) ? run->elapsed : run->shape->time_limit;
    return length == UNKNOWN ? work : work * fmin((double)length / waited, 1);
}

static double *work_held_by(HeldWork *tally, WaitCategory category) {
    if (category == WAIT_LIMIT || category == WAIT_LICENSE)
        return &tally->limited;
    return category == WAIT_UNEXPLAINED ? &tally->unexplained : &tally->delayed;
}

/* A WaitVisitor, whose data is a DemandSums. */
static void add_causes(const Run *run, const WaitPart *parts, size_t count, void *data) {
    const DemandSums *sums = data;
    const Time ready = model_ready_time(run);
    const double waited = (double)(run_wait(run).to - ready), jobs = (double)run_job_count(run);
    if (!sums->tariffs[run->owner->index] || waited < PROMPT_START || count == 0)
        return;
    const double work = work_a_second(sums->tariffs[run->owner->index], run, waited);
    for (guint i = 0; i < sums->periods->len; i++) {
        const Period period = g_array_index(sums->periods, Period, i);
        if (period_overlap((Period){parts[0].period.from, parts[count - 1].period.to}, period) == 0)
            continue;
        if (!sums->work->pdata[i])
            sums->work->pdata[i] = g_new0(HeldWork, sums->owner_count);
        HeldWork *tally = (HeldWork *)sums->work->pdata[i] + run->owner->index;
        for (const WaitPart *part = parts; part < parts + count; part++) {
            const double seconds = jobs * seconds_ready(part, ready, period);
            tally->ready += seconds;
            *work_held_by(tally, part->category) += seconds * work;
        }
    }
}

static DemandSums sums_new(const Scope *scope, const ShareTariff *const *tariffs, const GArray *periods) {
    GPtrArray *work = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_set_size(work, (int)periods->len);
    return (DemandSums){tariffs, periods, work, runs_owners(scope->runs)->len};
}

ShareDemand *share_demand_new(const Scope *scope, const ShareTariff *const *tariffs, const GArray *periods,
                              Time causes_from, WaitScan *waits) {
    ShareDemand *demand = g_new(ShareDemand, 1);
    *demand = (ShareDemand){scope, waits, MIN(causes_from, scope->period.from), sums_new(scope, tariffs, periods),
                            sums_new(scope, tariffs, periods)};
    wait_scan_add(waits, true, add_causes, &demand->within);
    return demand;
}

void share_demand_free(ShareDemand *demand) {
    if (!demand)
        return;
    g_ptr_array_unref(demand->within.work);
    g_ptr_array_unref(demand->before.work);
    g_free(demand);
}

void share_demand_add_runs(const Run *batch, size_t count, void *data) {
    ShareDemand *demand = data;
    for (const Run *run = batch; run < batch + count; run++) {
        const WaitPart part = {period_within(run_wait(run), (Period){0, demand->causes_from}), WAIT_NOT_RECORDED,
                               EVIDENCE_NONE};
        if (part.period.from < part.period.to)
            add_causes(run, &part, 1, &demand->before);
    }
}

static void add_to_windows(const DemandSums *sums, OwnerShares *usage) {
    for (guint i = 0; i < sums->work->len; i++) {
        const Window *window = &usage->windows[i];
        const HeldWork *work = sums->work->pdata[i];
        for (size_t owner = 0; work && !window->repeats && owner < sums->owner_count; owner++)
            share_usage_add(&window->tallies[owner], &(ShareUsage){.ready = work[owner].ready,
                                                                   .delayed = work[owner].delayed,
                                                                   .limited = work[owner].limited,
                                                                   .unexplained = work[owner].unexplained});
    }
}

bool share_demand_finish(ShareDemand *demand, OwnerShares *usage, GError **error) {
    const Scope *scope = demand->scope;
    g_autoptr(Filter) clusters = filter_only(scope->filter, scope->runs, "cluster");
    Scope before = scope_with_filter(scope, clusters);
    before.period = (Period){demand->causes_from, scope->period.from};
    if (before.period.from < before.period.to &&
        !waits_each(&before, true, WITHOUT_TEXT, add_causes, &demand->before, error))
        return false;
    if (!wait_scan_run(demand->waits, error))
        return false;
    add_to_windows(&demand->before, usage);
    add_to_windows(&demand->within, usage);
    return true;
}
