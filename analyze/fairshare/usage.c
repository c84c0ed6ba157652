#include "analyze/fairshare/usage.h"

#include "analyze/waste.h"
#include "core/reasons.h"

void tally_add(Tally *sum, const Tally *part) {
    sum->charged += part->charged;
    sum->allocated += part->allocated;
    sum->consumed += part->consumed;
    sum->measured += part->measured;
    sum->idle += part->idle;
    sum->waited += part->waited;
    sum->ready += part->ready;
    sum->demand += part->demand;
    sum->jobs += part->jobs;
}

void recent_add(Recent *sum, const Recent *part) {
    sum->charged += part->charged;
    sum->consumed += part->consumed;
    sum->cpu_time += part->cpu_time;
    sum->run_time += part->run_time;
    sum->gpu_run_time += part->gpu_run_time;
    sum->committed_time += part->committed_time;
    sum->slots += part->slots;
}

double window_allocated(const Window *window, const Scope *scope, const Cluster *cluster) {
    const GPtrArray *owners = runs_owners(scope->runs);
    double sum = 0;
    for (guint i = 0; i < owners->len; i++)
        if (!cluster || ((Owner *)owners->pdata[i])->cluster == cluster)
            sum += window->tallies[i].allocated;
    return sum;
}

typedef struct {
    Usage *usage;
    const Tariff *const *tariffs;
    const Waste *waste;
    Time at;
} Pass;

/* A run, and its totals in seconds. */
typedef struct {
    const Run *run;
    const Tariff *tariff;
    Period ran; /* empty if it never started or has no dates */
    double cpus, allocated, consumed, measured, idle;
} Job;

/* Missing data earns no priority: what was not measured, or may have been lost in a kill, counts as fully used. */
static double consumed_seconds(const Run *run, double allocated) {
    if (!run_is_measured(run))
        return allocated;
    const double measured = (double)run->cpu_micros / MICROS;
    return run_was_killed(run) || (run->outcome->flags & RUN_NODES_UNMEASURED) ? MAX(measured, allocated) : measured;
}

/* Slurm charges from start to end, suspended or not. LSF has no such charge, so allocated CPU time stands in. */
static double charge_per_second(const Job *job, const Rate *rate) {
    if (job->run->owner->cluster->scheduler == SLURM)
        return rate_charge(rate, job->run->shape);
    return job->allocated / (double)(job->ran.to - job->ran.from);
}

static Period within(Period a, Period b) {
    return (Period){MAX(a.from, b.from), MIN(a.to, b.to)};
}

/* The part of the wait in which nothing of the job's own making held it back. */
static Period ready_wait(const Run *run) {
    const Period wait = run_wait(run), none = {0, 0};
    const int64_t excused = MAX(run->extra->held_seconds, run->extra->ineligible_seconds);
    if (excused == UNKNOWN && (run->outcome->flags & RUN_HAD_DEPENDENCY))
        return none;
    if (!run_started(run) && run->eligible == UNKNOWN && run->outcome->reason) {
        const WaitCategory why = reason_category(run->owner->cluster->scheduler, run->outcome->reason);
        if (why == WAIT_DEPENDENCY || why == WAIT_HOLD || why == WAIT_BEGIN_TIME)
            return none;
    }
    return (Period){MAX(wait.from + MAX(excused, 0), run->eligible), wait.to};
}

static void tally_wait(const Job *job, Period period, Tally *tally) {
    const int64_t waited = period_overlap(run_wait(job->run), period);
    if (waited == 0) {
        tally->jobs += run_ran_in(job->run, period);
        return;
    }
    const double jobs = (double)run_job_count(job->run);
    const double ready = jobs * (double)period_overlap(ready_wait(job->run), period);
    tally->jobs += jobs;
    tally->waited += jobs * (double)waited;
    tally->ready += ready;
    tally->demand += ready * MAX(job->cpus, 1);
}

static void tally_run(const Job *job, Period period, Tally *tally) {
    const double fraction = run_fraction(job->run, period);
    tally->allocated += fraction * job->allocated;
    tally->consumed += fraction * job->consumed;
    tally->measured += fraction * job->measured;
    tally->idle += fraction * job->idle;
    for (guint i = 0; i < job->tariff->rates->len; i++) {
        const Rate *rate = &g_array_index(job->tariff->rates, Rate, i);
        const int64_t seconds = period_overlap(within(job->ran, period), rate->period);
        if (seconds > 0)
            tally->charged += charge_per_second(job, rate) * (double)seconds;
    }
}

/* LSF decays CPU time as it accrues, and run time once the job has ended. `left` is the decayed part of the run. */
static void remember_for_lsf(const Job *job, const Decay *decay, Time at, double left, Recent *recent) {
    const Run *run = job->run;
    recent->cpu_time += left * (run->cpu_micros == UNKNOWN ? job->allocated : (double)run->cpu_micros / MICROS);
    double run_time = 0;
    /* An open run is taken to go on for an hour after it was last seen. */
    if (at < run->end + (run_is_open(run) ? HOUR : 0)) {
        run_time = (double)run_elapsed_at(run, at) / MICROS;
        recent->slots += job->cpus;
        recent->committed_time += MAX((double)run->shape->time_limit - run_time, 0);
    } else if (job->tariff->policy.hist_run_time) {
        run_time = (double)run->elapsed * decay_weight(decay, run->end);
    }
    recent->run_time += run_time;
    recent->gpu_run_time += run_time * (double)MAX(run->shape->gpus, 0);
}

static void remember(const Job *job, const Decay *decay, Time at, Recent *recent) {
    double left = 0;
    for (guint i = 0; i < job->tariff->rates->len; i++) {
        const Rate *rate = &g_array_index(job->tariff->rates, Rate, i);
        if (period_overlap(job->ran, rate->period) == 0)
            continue;
        const double seconds = decay_seconds(decay, within(job->ran, rate->period));
        recent->charged += charge_per_second(job, rate) * seconds;
        left += seconds / (double)(job->ran.to - job->ran.from);
    }
    recent->consumed += left * job->consumed;
    if (job->tariff->policy.algorithm == SHARING_LSF)
        remember_for_lsf(job, decay, at, left, recent);
}

/* Without dates nothing can be decayed or split. */
static void add_undated(const Pass *pass, const Job *job) {
    const GArray *rates = job->tariff->rates;
    const Rate *latest = &g_array_index(rates, Rate, rates->len - 1);
    const double charged = rate_charge(latest, job->run->shape) * (double)job->run->elapsed;
    const uint32_t owner = job->run->owner->index;
    tally_add(&g_array_index(pass->usage->windows, Window, 0).tallies[owner],
              &(Tally){charged, job->allocated, job->consumed, job->measured, job->idle, .waited = NAN, .jobs = 1});
    for (int i = 0; i < HALF_LIVES; i++)
        recent_add(&pass->usage->recent[i][owner], &(Recent){charged, job->consumed, .cpu_time = job->consumed});
}

static void add_dated(const Pass *pass, const Job *job) {
    const Run *run = job->run;
    for (guint i = 0; i < pass->usage->windows->len; i++) {
        const Window *window = &g_array_index(pass->usage->windows, Window, i);
        if (run->end < window->period.from || run->queued >= window->period.to)
            continue;
        tally_wait(job, window->period, &window->tallies[run->owner->index]);
        tally_run(job, window->period, &window->tallies[run->owner->index]);
    }
    for (int i = 0; i < HALF_LIVES; i++)
        if (job->tariff->decay[i] && run->start != UNKNOWN && run->start <= pass->at)
            remember(job, job->tariff->decay[i], pass->at, &pass->usage->recent[i][run->owner->index]);
}

static void add_runs(const Run *runs, size_t count, void *data) {
    const Pass *pass = data;
    for (const Run *run = runs; run < runs + count; run++) {
        Job job = {run, pass->tariffs[run->owner->index], .cpus = (double)MAX(run->shape->cpus, 0)};
        if (!job.tariff)
            continue;
        if (run->start != UNKNOWN)
            job.ran = (Period){run->start, run->end};
        job.allocated = job.cpus * (double)run->elapsed;
        job.consumed = consumed_seconds(run, job.allocated);
        job.measured = run_is_measured(run) ? job.allocated : 0;
        job.idle = waste_idle_seconds(pass->waste, run);
        if (run->submit == UNKNOWN)
            add_undated(pass, &job);
        else
            add_dated(pass, &job);
    }
}

static Period time_that_matters(const Pass *pass, guint owner_count) {
    Period reach = {pass->at, pass->at + 1};
    for (guint i = 0; i < pass->usage->windows->len; i++) {
        const Period period = g_array_index(pass->usage->windows, Window, i).period;
        reach = (Period){MIN(reach.from, period.from), MAX(reach.to, period.to)};
    }
    for (guint owner = 0; owner < owner_count; owner++)
        for (int i = 0; pass->tariffs[owner] && i < HALF_LIVES; i++)
            if (pass->tariffs[owner]->decay[i])
                reach.from = MIN(reach.from, decay_start(pass->tariffs[owner]->decay[i]));
    return reach;
}

Usage *usage_new(const Scope *scope, const Tariff *const *tariffs, Time at, const GArray *periods, GError **error) {
    g_autoptr(Waste) waste = waste_new(scope, error);
    if (!waste)
        return NULL;
    const guint owner_count = runs_owners(scope->runs)->len;
    g_autoptr(Usage) usage = g_new0(Usage, 1);
    usage->windows = g_array_new(false, false, sizeof(Window));
    for (guint i = 0; i < periods->len; i++) {
        const Window window = {g_array_index(periods, Period, i), g_new0(Tally, owner_count)};
        g_array_append_val(usage->windows, window);
    }
    for (int i = 0; i < HALF_LIVES; i++)
        usage->recent[i] = g_new0(Recent, owner_count);
    Pass pass = {usage, tariffs, waste, at};
    if (!runs_each(scope->runs, time_that_matters(&pass, owner_count), WITHOUT_TEXT, add_runs, &pass, error))
        return NULL;
    return g_steal_pointer(&usage);
}

void usage_free(Usage *usage) {
    if (!usage)
        return;
    for (guint i = 0; i < usage->windows->len; i++)
        g_free(g_array_index(usage->windows, Window, i).tallies);
    g_array_unref(usage->windows);
    for (int i = 0; i < HALF_LIVES; i++)
        g_free(usage->recent[i]);
    g_free(usage);
}
