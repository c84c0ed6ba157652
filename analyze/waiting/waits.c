/* Lays the evidence over a wait: samples unless they are stale, then what the record dates, then inference.
 *
 * Inference holds one stretch of one cluster in memory at a time. The parts of a wait that goes on into the next
 * stretch are carried over, so that the visitor sees each wait whole. */
#include "analyze/waiting/waits.h"

#include "analyze/waiting/inferred.h"
#include "analyze/waiting/recorded.h"
#include "analyze/waiting/sampled.h"
#include "core/run/tasks.h"

/* A change of the configuration is followed no more closely than this. */
#define SHORTEST_STRETCH (6 * HOUR)

typedef struct {
    const Scope *scope;
    RunDetail detail;
    WaitVisitor *visit;
    void *data;
    RecordedReason *reasons; /* by Outcome.index */
    GStringChunk *texts;
    GHashTable *carried; /* a run's identity to a GArray of the parts of its wait so far */
    Parts seen, parts;   /* what samples say of one side of a wait, and the result */
    /* Of one cluster: */
    const Cluster *cluster;
    Sampled *sampled; /* NULL if no sample speaks for the period */
    Period whole;     /* all its stretches */
    /* Of one stretch: */
    Period period;
    const Inference *inference; /* may be NULL */
} Waits;

static void add_part(Waits *waits, Period period, WaitPart cause) {
    parts_add(&waits->parts, period_within(period, waits->period), cause);
}

/* Explains a gap between samples in the time after the run became eligible. Allowances go to its earliest seconds. */
static void fill_after(Waits *waits, const Run *run, Recorded *recorded, Period gap) {
    for (Allowance *allowance = recorded->allowances; allowance < recorded->allowances + ALLOWANCE_COUNT; allowance++) {
        const int64_t seconds = MIN(allowance->seconds, gap.to - gap.from);
        if (seconds <= 0)
            continue;
        add_part(waits, (Period){gap.from, gap.from + seconds},
                 (WaitPart){{0}, allowance->category, EVIDENCE_RECORDED, allowance->reason});
        allowance->seconds -= seconds;
        gap.from += seconds;
    }
    if (waits->inference && recorded->open_to_inference)
        inference_explain(waits->inference, run, period_within(gap, waits->period), recorded->after, &waits->parts);
    else
        add_part(waits, gap, recorded->after);
}

/* What samples have already explained is not explained again. */
static void spend_allowances(Recorded *recorded, const Parts *seen) {
    for (size_t i = 0; i < seen->count; i++) {
        const WaitPart *part = &seen->at[i];
        const int64_t seconds = part->period.to - part->period.from;
        if (part->category == WAIT_HOLD)
            recorded->allowances[HELD].seconds -= seconds;
        else if (part->category == WAIT_DEPENDENCY || part->category == WAIT_LIMIT ||
                 part->category == WAIT_NODE_UNAVAILABLE)
            recorded->allowances[INELIGIBLE].seconds -= seconds;
    }
}

static void add_sampled(Waits *waits, const Run *run, WaitPart part, bool after) {
    part.period = period_within(part.period, waits->period);
    if (waits->inference && after)
        inference_correct(waits->inference, run, part, &waits->parts);
    else
        parts_add(&waits->parts, part.period, part);
}

/* Explains the time before or `after` the run became eligible. A sample says nothing of the other side. */
static void explain_side(Waits *waits, const Run *run, Recorded *recorded, bool after) {
    Period stretch = after ? recorded->after.period : recorded->before.period;
    Sampled *sampled = waits->sampled;
    waits->seen.count = 0;
    if (sampled) {
        Period taken = stretch;
        if (stretch.to == run_wait(run).to)
            taken.to = run_is_open(run) && !run_started(run) ? TIME_MAX : stretch.to + 1;
        sampled_explain(sampled, run, stretch, taken, &waits->seen);
    }
    if (after)
        spend_allowances(recorded, &waits->seen);
    for (size_t i = 0; stretch.from < stretch.to; i++) {
        const WaitPart *next = i < waits->seen.count ? &waits->seen.at[i] : NULL;
        const Period gap = {stretch.from, next ? next->period.from : stretch.to};
        if (after)
            fill_after(waits, run, recorded, gap);
        else
            add_part(waits, gap, recorded->before);
        if (!next)
            return;
        add_sampled(waits, run, *next, after);
        stretch.from = next->period.to;
    }
}

static char *identity_of(const Run *run) {
    return g_strdup_printf("%u %d %u %" G_GINT64_FORMAT " %s", run->job, run->task, run->owner->index, run->queued,
                           run->extra->range ? run->extra->range : "");
}

static void take_carried(Waits *waits, const Run *run) {
    g_autofree char *identity = identity_of(run);
    const GArray *parts = g_hash_table_lookup(waits->carried, identity);
    for (guint i = 0; parts && i < parts->len; i++)
        parts_add(&waits->parts, g_array_index(parts, WaitPart, i).period, g_array_index(parts, WaitPart, i));
    g_hash_table_remove(waits->carried, identity);
}

static void explain(Waits *waits, const Run *run) {
    Recorded recorded = recorded_wait(run, waits->reasons[run->outcome->index]);
    const Period wait = period_within(run_wait(run), waits->whole);
    waits->parts.count = 0;
    if (wait.from < waits->period.from)
        take_carried(waits, run);
    if (period_overlap(recorded.before.period, waits->period) > 0) {
        if (waits->inference)
            recorded.before = inference_before_eligible(waits->inference, run, recorded.before);
        explain_side(waits, run, &recorded, false);
    }
    if (recorded.after.period.from < recorded.after.period.to)
        explain_side(waits, run, &recorded, true);
    if (wait.to > waits->period.to) {
        GArray *parts = g_array_new(false, false, sizeof(WaitPart));
        g_hash_table_insert(waits->carried, identity_of(run),
                            g_array_append_vals(parts, waits->parts.at, (guint)waits->parts.count));
        return;
    }
    for (WaitPart *part = waits->parts.at; part < waits->parts.at + waits->parts.count; part++)
        if (part->category == WAIT_LICENSE && !part->resource)
            part->resource = reason_licence(run, part->reason);
    waits->visit(run, waits->parts.at, waits->parts.count, waits->data);
}

/* Where samples list the tasks of a range one by one, each can have its own reason. False if they do not. */
static bool explain_tasks(Waits *waits, const Run *run) {
    Sampled *sampled = waits->sampled;
    if (!run->extra->range || !sampled || !sampled_lists_tasks(sampled, run->job))
        return false;
    g_autoptr(GArray) tasks = tasks_parse(span_of(run->extra->range));
    Extra extra = *run->extra;
    extra.range = NULL;
    Run task = *run;
    task.extra = &extra;
    for (size_t i = 0; tasks && i < tasks->len; i++) {
        task.task = g_array_index(tasks, int32_t, i);
        explain(waits, &task);
    }
    return tasks && tasks->len;
}

static void add_runs(const Run *batch, size_t count, void *data) {
    Waits *waits = data;
    for (const Run *run = batch; run < batch + count; run++) {
        if (run->owner->cluster != waits->cluster || run->queued == UNKNOWN ||
            period_overlap(run_wait(run), waits->period) == 0)
            continue;
        if (run->task != TASK_RANGE || !explain_tasks(waits, run))
            explain(waits, run);
    }
}

static bool explain_period(Waits *waits, Period period, GError **error) {
    const Scope scope = scope_with_period(waits->scope, period);
    waits->period = period;
    return scope_each_run(&scope, waits->detail, add_runs, waits, error);
}

static bool infer_cluster(Waits *waits, const Capacities *capacities, WaitFindings *findings, GError **error) {
    Site *site = capacities_site(capacities, waits->cluster);
    g_autoptr(GArray) stretches = model_stretches(waits->scope, waits->cluster, site, SHORTEST_STRETCH, error);
    if (!stretches)
        return false;
    for (guint i = 0; i < stretches->len; i++) {
        const ModelStretch stretch = g_array_index(stretches, ModelStretch, i);
        waits->whole = (Period){g_array_index(stretches, ModelStretch, 0).period.from,
                                g_array_index(stretches, ModelStretch, stretches->len - 1).period.to};
        g_autoptr(Inference) inference =
            inference_new(waits->scope, waits->cluster, capacities, stretch, findings, error);
        waits->inference = inference;
        if (!inference || !explain_period(waits, stretch.period, error))
            return false;
    }
    return true;
}

/* Without `findings` nothing is inferred. */
static bool explain_clusters(Waits *waits, WaitFindings *findings, GError **error) {
    const Scope *scope = waits->scope;
    g_autoptr(Capacities) capacities = findings ? capacities_new(scope, error) : NULL;
    if (findings && !capacities)
        return false;
    const GPtrArray *clusters = runs_clusters(scope->runs);
    for (size_t i = 0; i < clusters->len; i++) {
        waits->cluster = clusters->pdata[i];
        if (!filter_passes_cluster(scope->filter, waits->cluster))
            continue;
        g_autoptr(Sampled) sampled = sampled_new(scope, waits->cluster, waits->texts, error);
        if (!sampled)
            return false;
        waits->sampled = sampled_has_any(sampled) ? sampled : NULL;
        const bool done =
            findings ? infer_cluster(waits, capacities, findings, error) : explain_period(waits, scope->period, error);
        if (!done)
            return false;
    }
    return true;
}

bool waits_infer(const Scope *scope, RunDetail detail, WaitVisitor *visit, void *data, WaitFindings *findings,
                 GError **error) {
    const GPtrArray *outcomes = runs_outcomes(scope->runs);
    g_autofree RecordedReason *reasons = g_new(RecordedReason, outcomes->len);
    g_autoptr(GStringChunk) texts = g_string_chunk_new(1024);
    g_autoptr(GHashTable) carried =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_array_unref);
    for (size_t i = 0; i < outcomes->len; i++) {
        reasons[i] = recorded_reason(outcomes->pdata[i]);
        if (reasons[i].text)
            reasons[i].text = g_string_chunk_insert_const(texts, reasons[i].text);
    }
    if (findings)
        findings->stranded = g_new0(Stranded, runs_owners(scope->runs)->len);
    Waits waits = {scope, detail, visit, data, reasons, texts, carried, .whole = scope->period};
    const bool done = explain_clusters(&waits, findings, error);
    g_free(waits.seen.at);
    g_free(waits.parts.at);
    return done;
}

bool waits_each(const Scope *scope, bool infer, RunDetail detail, WaitVisitor *visit, void *data, GError **error) {
    WaitFindings findings = {0};
    const bool done = waits_infer(scope, detail, visit, data, infer ? &findings : NULL, error);
    g_free(findings.stranded);
    return done;
}
