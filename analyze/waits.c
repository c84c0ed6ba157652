/* Lays the evidence over a wait, best first: samples, then the record, then inference. */
#include "analyze/waits.h"

#include "analyze/waiting/inferred.h"
#include "analyze/waiting/parts.h"
#include "analyze/waiting/recorded.h"
#include "analyze/waiting/sampled.h"

typedef struct {
    const Scope *scope;
    const Occupancy *occupancy;
    bool *passing;        /* by Owner.index */
    SlurmReason *reasons; /* by Outcome.index */
    Sampled **sampled;    /* by Owner.index */
    GArray *seen, *parts; /* of WaitPart: what samples say of one stretch, and the result */
    WaitVisitor *visit;
    void *data;
} Walk;

static void add_part(const Walk *walk, WaitPart part) {
    part.period = period_within(part.period, walk->scope->period);
    parts_add(walk->parts, part);
}

/* Explains a gap between samples in the time after the run became eligible. Allowances go to its earliest seconds. */
static void fill_after(const Walk *walk, const Run *run, Recorded *recorded, Period gap) {
    for (Allowance *allowance = recorded->allowances; allowance < recorded->allowances + ALLOWANCE_COUNT; allowance++) {
        const int64_t seconds = MIN(allowance->seconds, gap.to - gap.from);
        if (seconds <= 0)
            continue;
        add_part(walk,
                 (WaitPart){{gap.from, gap.from + seconds}, allowance->category, EVIDENCE_RECORDED, allowance->reason});
        allowance->seconds -= seconds;
        gap.from += seconds;
    }
    WaitPart part = recorded->after;
    part.period = period_within(gap, walk->scope->period);
    if (walk->occupancy && recorded->open_to_inference)
        inferred_explain(walk->occupancy, run, part, recorded->eligible, walk->parts);
    else
        parts_add(walk->parts, part);
}

/* What samples have already explained is not explained again. */
static void spend_allowances(Recorded *recorded, const GArray *seen) {
    for (size_t i = 0; i < seen->len; i++) {
        const WaitPart *part = &g_array_index(seen, WaitPart, i);
        const int64_t seconds = part->period.to - part->period.from;
        if (part->category == WAIT_HOLD)
            recorded->allowances[HELD].seconds -= seconds;
        else if (part->category == WAIT_DEPENDENCY || part->category == WAIT_LIMIT ||
                 part->category == WAIT_NODE_UNAVAILABLE)
            recorded->allowances[INELIGIBLE].seconds -= seconds;
    }
}

/* A sample says nothing of the other side of the moment when the run became eligible. */
static void explain(const Walk *walk, const Run *run, Recorded *recorded, bool after) {
    const Period stretch = after ? recorded->after.period : recorded->before.period;
    if (stretch.from >= stretch.to)
        return;
    Period taken = stretch;
    if (stretch.to == run_wait(run).to)
        taken.to = run_is_open(run) && !run_started(run) ? TIME_MAX : stretch.to + 1;
    walk->seen->len = 0;
    sampled_explain(walk->sampled[run->owner->index], run, stretch, taken, walk->seen);
    if (after)
        spend_allowances(recorded, walk->seen);

    Time from = stretch.from;
    for (size_t i = 0; i <= walk->seen->len; i++) {
        const WaitPart *next = i < walk->seen->len ? &g_array_index(walk->seen, WaitPart, i) : NULL;
        WaitPart gap = recorded->before;
        gap.period = (Period){from, next ? next->period.from : stretch.to};
        if (after)
            fill_after(walk, run, recorded, gap.period);
        else
            add_part(walk, gap);
        if (next) {
            add_part(walk, *next);
            from = next->period.to;
        }
    }
}

static void visit_runs(const Run *batch, size_t count, void *data) {
    Walk *walk = data;
    for (const Run *run = batch; run < batch + count; run++) {
        if (!walk->passing[run->owner->index] || run->queued == UNKNOWN ||
            period_overlap(run_wait(run), walk->scope->period) == 0)
            continue;
        Recorded recorded = recorded_wait(run, walk->reasons[run->outcome->index]);
        walk->parts->len = 0;
        explain(walk, run, &recorded, false);
        explain(walk, run, &recorded, true);
        walk->visit(run, (const WaitPart *)walk->parts->data, walk->parts->len, walk->data);
    }
}

/* LSF's allowances are dealt out over a whole wait. Months add up only if each sees all the samples of such a wait. */
static void widen_to_allowances(const Run *batch, size_t count, void *data) {
    Period *period = data;
    for (const Run *run = batch; run < batch + count; run++)
        if (run->queued != UNKNOWN && (run->extra->held_seconds > 0 || run->extra->ineligible_seconds > 0))
            *period = (Period){MIN(period->from, run->queued), MAX(period->to, run_wait(run).to)};
}

static Sampled *read_samples(const Scope *scope, const Cluster *cluster, GError **error) {
    Sampled *sampled = sampled_new(scope, cluster, scope->period, error);
    if (!sampled || cluster->scheduler != LSF || !scope->period_given || !sampled_has_any(sampled))
        return sampled;
    sampled_free(sampled);
    Period period = scope->period;
    if (!runs_each(scope->runs, scope->period, WITHOUT_TEXT, widen_to_allowances, &period, error))
        return NULL;
    return sampled_new(scope, cluster, period, error);
}

bool waits_each_given(const Scope *scope, const Occupancy *occupancy, WaitVisitor *visit, void *data, GError **error) {
    const GPtrArray *clusters = runs_clusters(scope->runs), *owners = runs_owners(scope->runs);
    g_autoptr(GPtrArray) samples = g_ptr_array_new_with_free_func((GDestroyNotify)sampled_free);
    g_autofree Sampled **sampled = g_new0(Sampled *, owners->len);
    for (size_t i = 0; i < clusters->len; i++) {
        if (!filter_passes_cluster(&scope->filter, clusters->pdata[i]))
            continue;
        Sampled *read = read_samples(scope, clusters->pdata[i], error);
        if (!read)
            return false;
        g_ptr_array_add(samples, read);
        for (size_t owner = 0; owner < owners->len; owner++)
            if (((const Owner *)owners->pdata[owner])->cluster == clusters->pdata[i])
                sampled[owner] = read;
    }
    const GPtrArray *outcomes = runs_outcomes(scope->runs);
    g_autofree SlurmReason *reasons = g_new(SlurmReason, outcomes->len);
    for (size_t i = 0; i < outcomes->len; i++)
        reasons[i] = slurm_reason(outcomes->pdata[i]);

    g_autofree bool *passing = scope_passing_owners(scope);
    g_autoptr(GArray) seen = g_array_new(false, false, sizeof(WaitPart));
    g_autoptr(GArray) parts = g_array_new(false, false, sizeof(WaitPart));
    Walk walk = {scope, occupancy, passing, reasons, sampled, seen, parts, visit, data};
    return runs_each(scope->runs, scope->period, WITHOUT_TEXT, visit_runs, &walk, error);
}

bool waits_each(const Scope *scope, bool infer, WaitVisitor *visit, void *data, GError **error) {
    if (!infer)
        return waits_each_given(scope, NULL, visit, data, error);
    g_autoptr(Capacities) capacities = capacities_new(scope, error);
    g_autoptr(Occupancy) occupancy = capacities ? occupancy_new(scope, capacities, error) : NULL;
    return occupancy && waits_each_given(scope, occupancy, visit, data, error);
}
