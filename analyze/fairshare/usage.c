#include "analyze/fairshare/usage.h"

#include "analyze/usage/waste.h"

void share_usage_add(ShareUsage *sum, const ShareUsage *part) {
    sum->charged += part->charged;
    sum->allocated += part->allocated;
    sum->consumed += part->consumed;
    sum->measured += part->measured;
    sum->idle += part->idle;
    sum->waited += part->waited;
    sum->ready += part->ready;
    sum->delayed += part->delayed;
    sum->limited += part->limited;
    sum->unexplained += part->unexplained;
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
    OwnerShares *usage;
    Totals *period, *month; /* by owner; each group's own sums are a ShareUsage */
    const ShareTariff *const *tariffs;
    const Waste *waste;
    Time at;
    RunVisitor *also; /* sees each run too; may be NULL */
    void *also_data;
    Period done; /* the runs that touch it have been added; empty at first */
} UsagePass;

/* A run, and its totals in seconds. */
typedef struct {
    const Run *run;
    const ShareTariff *tariff;
    Period ran; /* empty if it never started or has no dates */
    double cpus, allocated, consumed;
} Job;

/* Missing data earns no priority: what was not measured, or may have been lost in a kill, counts as fully used. */
double share_consumed_seconds(const Run *run, double allocated) {
    if (!run_is_measured(run))
        return allocated;
    const double measured = (double)run->cpu_micros / MICROS;
    return run_was_killed(run) || (run->outcome->flags & RUN_NODES_UNMEASURED) ? MAX(measured, allocated) : measured;
}

/* Slurm charges from start to end, suspended or not. LSF has no such charge, so allocated CPU time stands in. */
static double charge_per_second(const Job *job, const ShareRate *rate) {
    if (!run_traits(job->run)->dynamic_priority)
        return share_rate_charge(rate, job->run->shape);
    return job->allocated / (double)(job->ran.to - job->ran.from);
}

static Job job_of(const UsagePass *pass, const Run *run) {
    Job job = {run, pass->tariffs[run->owner->index], .cpus = (double)MAX(run->shape->cpus, 0)};
    if (run->start != UNKNOWN)
        job.ran = (Period){run->start, run->end};
    job.allocated = job.cpus * (double)run->elapsed;
    job.consumed = share_consumed_seconds(run, job.allocated);
    return job;
}

/* Without dates nothing can be split, and the latest weights hold. */
static double charge_undated(const Job *job) {
    const GArray *rates = job->tariff->rates;
    return share_rate_charge(&g_array_index(rates, ShareRate, rates->len - 1), job->run->shape) *
           (double)job->run->elapsed;
}

static double charge_in(const Job *job, Period period) {
    if (job->run->start == UNKNOWN)
        return charge_undated(job);
    double charged = 0;
    for (guint i = 0; i < job->tariff->rates->len; i++) {
        const ShareRate *rate = &g_array_index(job->tariff->rates, ShareRate, i);
        const int64_t seconds = period_overlap(period_within(job->ran, period), rate->period);
        if (seconds > 0)
            charged += charge_per_second(job, rate) * (double)seconds;
    }
    return charged;
}

/* A TotalsHook: what a scheduler's fairshare adds to the engine's sums. */
static void add_share_usage(const Contribution *adding, const void *data) {
    const UsagePass *pass = data;
    const Run *run = adding->run;
    ShareUsage *tally = adding->own;
    Job job = job_of(pass, run);
    waste_add_avoidable(adding, pass->waste);
    tally->consumed += adding->part.fraction * job.consumed;
    tally->charged += charge_in(&job, adding->slice);
    if (run->submit == UNKNOWN)
        tally->waited = NAN;
    if (period_overlap(run_wait(run), adding->slice) == 0)
        tally->jobs += run->submit == UNKNOWN || run_ran_in(run, adding->slice);
    else
        tally->jobs += (double)run_job_count(run);
}

/* LSF decays CPU time as it accrues, and run time once the job has ended. `left` is the decayed part of the run. */
static void remember_for_lsf(const Job *job, const Decay *decay, Time at, double left, Recent *recent) {
    const Run *run = job->run;
    recent->cpu_time += left * (run->cpu_micros == UNKNOWN ? job->allocated : (double)run->cpu_micros / MICROS);
    const SitePolicy *policy = &job->tariff->policy;
    /* An open run is taken to go on for an hour after it was last seen. */
    const bool is_running = at < run->end + (run_is_open(run) ? HOUR : 0);
    const double seconds =
        is_running ? (double)run_elapsed_at(run, at) / MICROS : (double)run->elapsed * decay_weight(decay, run->end);
    if (is_running) {
        recent->slots += job->cpus;
        recent->committed_time += MAX((double)run->shape->time_limit - seconds, 0);
    }
    if (is_running || policy->hist_run_time)
        recent->run_time += seconds * (job->tariff->run_time_by_cpus ? MAX(job->cpus, 1) : 1);
    if (is_running || policy->gpu_hist_run_time)
        recent->gpu_run_time += seconds * (double)MAX(run->shape->gpus, 0);
}

static void remember(const Job *job, const Decay *decay, Time at, Recent *recent) {
    double left = 0;
    for (guint i = 0; i < job->tariff->rates->len; i++) {
        const ShareRate *rate = &g_array_index(job->tariff->rates, ShareRate, i);
        if (period_overlap(job->ran, rate->period) == 0)
            continue;
        const double seconds = decay_seconds(decay, period_within(job->ran, rate->period));
        recent->charged += charge_per_second(job, rate) * seconds;
        left += seconds / (double)(job->ran.to - job->ran.from);
    }
    recent->consumed += left * job->consumed;
    if (job->tariff->policy.algorithm == SHARING_LSF)
        remember_for_lsf(job, decay, at, left, recent);
}

static void remember_run(const UsagePass *pass, const Run *run) {
    const Job job = job_of(pass, run);
    for (int i = 0; i < HALF_LIVES; i++) {
        Recent *recent = &pass->usage->recent[i][run->owner->index];
        if (run->submit == UNKNOWN) /* nothing can be decayed */
            recent_add(recent, &(Recent){charge_undated(&job), job.consumed, .cpu_time = job.consumed});
        else if (job.tariff->decay[i] && run->start != UNKNOWN && run->start <= pass->at)
            remember(&job, job.tariff->decay[i], pass->at, recent);
    }
}

static bool is_new(const UsagePass *pass, const Run *run) {
    return pass->tariffs[run->owner->index] && !(pass->done.to > pass->done.from && run_in_period(run, pass->done));
}

static void add_new_runs(const UsagePass *pass, const Run *runs, size_t count) {
    if (pass->period)
        totals_add_runs(runs, count, pass->period);
    if (pass->also)
        pass->also(runs, count, pass->also_data);
    for (size_t i = 0; i < count; i++)
        remember_run(pass, &runs[i]);
}

static void add_runs(const Run *runs, size_t count, void *data) {
    const UsagePass *pass = data;
    if (pass->month)
        totals_add_runs(runs, count, pass->month);
    for (size_t from = 0; from < count;) {
        size_t to = from;
        while (to < count && is_new(pass, &runs[to]))
            to++;
        add_new_runs(pass, runs + from, to - from);
        from = to + 1;
    }
}

static void fill_window(const Totals *totals, const Window *window) {
    const Grouping *grouping = totals_grouping(totals);
    for (size_t number = 0; number < totals_count(totals); number++) {
        const Group *group = grouping_group(grouping, number);
        const Sums *sums = totals_sums(totals, (int64_t)number);
        if (group->slice == grouping_slices(grouping)->len)
            continue; /* runs without dates are in no month */
        ShareUsage *tally = &window->tallies[group->owner->index];
        *tally = *(const ShareUsage *)totals_own(totals, (int64_t)number);
        tally->allocated = sums->cpu.allocated;
        tally->measured = sums->cpu.measured;
        tally->idle = sums->cpu.avoidable;
        tally->waited += sums->waited;
    }
}

static Period time_that_matters(const UsagePass *pass, guint owner_count) {
    Period reach = {pass->at, pass->at + 1};
    for (size_t i = 0; i < pass->usage->window_count; i++) {
        const Period period = pass->usage->windows[i].period;
        reach = (Period){MIN(reach.from, period.from), MAX(reach.to, period.to)};
    }
    for (guint owner = 0; owner < owner_count; owner++)
        for (int i = 0; pass->tariffs[owner] && i < HALF_LIVES; i++)
            if (pass->tariffs[owner]->decay[i])
                reach.from = MIN(reach.from, decay_start(pass->tariffs[owner]->decay[i]));
    return reach;
}

/* With `is_month`, runs without dates are left out. */
static Totals *begin_window(const Scope *scope, UsagePass *pass, Period period, bool is_month, GError **error) {
    g_autoptr(GArray) slices = is_month ? slices_by_units(period, scope->zone, 0) : NULL;
    const TotalsQuery query = {{.by_owner = true, .slices = slices},
                               .with_waiting = true,
                               .only_cpu = true,
                               .hook = add_share_usage,
                               .hook_data = pass,
                               .own_size = sizeof(ShareUsage)};
    const Scope within = scope_with_period(scope, period);
    return totals_begin(&within, &query, error);
}

/* Reads on from the time that has been read, until `to`. */
static bool read_until(const Scope *scope, UsagePass *pass, Time to, GError **error) {
    if (to <= pass->done.to)
        return true;
    const bool read = runs_each(scope->runs, (Period){pass->done.to, to}, WITHOUT_TEXT, add_runs, pass, error);
    pass->done.to = to;
    return read;
}

static bool read_month(const Scope *scope, UsagePass *pass, const Window *month, GError **error) {
    if (!read_until(scope, pass, month->period.from, error))
        return false;
    if (month->repeats)
        return read_until(scope, pass, month->period.to, error);
    g_autoptr(Totals) totals = begin_window(scope, pass, month->period, true, error);
    pass->month = totals;
    if (!totals || !read_until(scope, pass, month->period.to, error))
        return false;
    pass->month = NULL;
    fill_window(totals, month);
    return true;
}

/* Month by month, so that the sums of only one are held at a time. */
static bool add_all(const Scope *scope, UsagePass *pass, GError **error) {
    const Period reach = time_that_matters(pass, runs_owners(scope->runs)->len);
    pass->done = (Period){reach.from, reach.from};
    for (size_t i = 1; i < pass->usage->window_count; i++)
        if (!read_month(scope, pass, &pass->usage->windows[i], error))
            return false;
    return read_until(scope, pass, reach.to, error);
}

static OwnerShares *owner_shares_blank(guint owner_count) {
    OwnerShares *usage = g_new0(OwnerShares, 1);
    for (int i = 0; i < HALF_LIVES; i++)
        usage->recent[i] = g_new0(Recent, owner_count);
    return usage;
}

OwnerShares *owner_shares_new(const Scope *scope, const ShareTariff *const *tariffs, Time at, const GArray *periods,
                              RunVisitor *also, void *data, GError **error) {
    g_autoptr(Waste) waste = waste_new(scope, error);
    if (!waste)
        return NULL;
    const guint owner_count = runs_owners(scope->runs)->len;
    g_autoptr(OwnerShares) usage = owner_shares_blank(owner_count);
    usage->windows = g_new(Window, periods->len);
    usage->window_count = periods->len;
    const Window *first = usage->windows;
    for (guint i = 0; i < periods->len; i++) {
        const Period period = g_array_index(periods, Period, i);
        const bool repeats = i > 0 && period.from == first->period.from && period.to == first->period.to;
        usage->windows[i] = (Window){period, repeats ? first->tallies : g_new0(ShareUsage, owner_count), repeats};
    }

    UsagePass pass = {usage, .tariffs = tariffs, .waste = waste, .at = at, also, data};
    g_autoptr(Filter) clusters = filter_only(scope->filter, scope->runs, "cluster");
    const Scope everyone = scope_with_filter(scope, clusters);
    g_autoptr(Totals) period = begin_window(&everyone, &pass, g_array_index(periods, Period, 0), false, error);
    pass.period = period;
    if (!period || !add_all(&everyone, &pass, error))
        return NULL;
    fill_window(period, first);
    return g_steal_pointer(&usage);
}

Recent *owner_recent_usage(const Scope *scope, const ShareTariff *const *tariffs, Time at, GError **error) {
    g_autoptr(OwnerShares) usage = owner_shares_blank(runs_owners(scope->runs)->len);
    UsagePass pass = {usage, .tariffs = tariffs, .at = at};
    if (!runs_each(scope->runs, time_that_matters(&pass, runs_owners(scope->runs)->len), WITHOUT_TEXT, add_runs, &pass,
                   error))
        return NULL;
    return g_steal_pointer(&usage->recent[REAL]);
}

void owner_shares_free(OwnerShares *usage) {
    if (!usage)
        return;
    for (size_t i = 0; i < usage->window_count; i++)
        if (!usage->windows[i].repeats)
            g_free(usage->windows[i].tallies);
    g_free(usage->windows);
    for (int i = 0; i < HALF_LIVES; i++)
        g_free(usage->recent[i]);
    g_free(usage);
}
