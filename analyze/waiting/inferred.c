#include "analyze/waiting/inferred.h"

#include "analyze/schedule/arrivals.h"
#include "analyze/schedule/causes.h"
#include "analyze/schedule/survey.h"
#include "analyze/waiting/stranded.h"

static const struct {
    WaitCategory category;
    const char *reason, *resource;
} WORDS[OBSTACLE_COUNT] = {
    [OBSTACLE_NONE] = {WAIT_UNEXPLAINED, N_("There was room, and nothing shows why it waited")},
    [OBSTACLE_OUTAGE] = {WAIT_NODE_UNAVAILABLE, N_("Its nodes were down or drained")},
    [OBSTACLE_RESERVATION] = {WAIT_RESERVATION, N_("Its nodes were reserved within its time limit")},
    [OBSTACLE_GUARANTEE] = {WAIT_GUARANTEE, N_("The free CPUs were guaranteed to others")},
    [OBSTACLE_CPUS] = {WAIT_RESOURCES, N_("Too few CPUs were free"), "cpu"},
    [OBSTACLE_GPUS] = {WAIT_RESOURCES, N_("Too few GPUs were free"), "gpu"},
    [OBSTACLE_MEMORY] = {WAIT_MEMORY, N_("CPUs were free, but not the memory"), "mem_gib"},
    [OBSTACLE_SCATTERED] = {WAIT_RESOURCES, N_("Enough CPUs were free, but on no single node"), "cpu"},
};

static const WaitPart BEHIND = {{0}, WAIT_PRIORITY, EVIDENCE_INFERRED, N_("The room was kept for a job ahead of it")};

struct Inference {
    ModelJobs *jobs; /* without the jobs themselves, once the causes are known */
    Model *model;
    JobRecord *record;
    ModelCauses *causes;
    GHashTable *followers; /* the follower_key() of each job that became ready as an earlier one ended */
    WaitPart parts[OBSTACLE_COUNT];
};

void inference_free(Inference *inference) {
    if (!inference)
        return;
    causes_free(inference->causes);
    job_record_free(inference->record);
    model_free(inference->model);
    model_jobs_free(inference->jobs);
    g_clear_pointer(&inference->followers, g_hash_table_unref);
    g_free(inference);
}

static void *follower_key(uint32_t owner, Time queued, Time ready) {
    return GSIZE_TO_POINTER((gsize)ready << 32 | (uint32_t)(((gsize)owner << 12) ^ (gsize)queued));
}

static GHashTable *find_followers(const Inference *inference) {
    GHashTable *followers = g_hash_table_new(NULL, NULL);
    const ModelJobs *jobs = inference->jobs;
    for (uint32_t i = 0; i < jobs->count; i++) {
        const ModelJob *job = &jobs->at[i];
        if (job->ready > job->queued && !(job->flags & MODEL_JOB_TIMED) &&
            arrivals_job_followed(jobs, inference->record->ends, job, inference->model->cycle) != UNKNOWN)
            g_hash_table_add(followers, follower_key(job->owner, job->queued, job->ready));
    }
    return followers;
}

Inference *inference_new(const Scope *scope, const Cluster *cluster, const Capacities *capacities, ModelStretch stretch,
                         WaitFindings *findings, GError **error) {
    const Scope within = scope_with_period(scope, stretch.period);
    g_autoptr(Waste) waste = waste_new(&within, error);
    if (!waste)
        return NULL;
    Stranding stranding = {waste, findings->stranded};
    g_autoptr(Inference) inference = g_new0(Inference, 1);
    inference->jobs = model_jobs_new(scope, cluster, stretch.period, stranding_mark, &stranding, error);
    if (!inference->jobs)
        return NULL;
    inference->model = model_new(scope, inference->jobs, capacities, stretch.moment, NULL, error);
    if (!inference->model)
        return NULL;
    inference->record = job_record_new(inference->jobs);
    model_survey(inference->model, inference->record);
    inference->followers = find_followers(inference);
    job_record_narrow(inference->record, inference->model);
    stranding.nodes = g_new0(StrandedNode, inference->model->nodes->len);
    inference->causes = causes_new(inference->model, inference->record, stranding_watch, &stranding);
    g_free(stranding.nodes);
    for (guint i = 0; i < inference->model->nodes->len; i++)
        if (!model_node(inference->model, i)->assumed)
            findings->step = MAX(findings->step, inference->causes->step);

    for (Obstacle i = 0; i < OBSTACLE_COUNT; i++)
        inference->parts[i] =
            (WaitPart){{0}, WORDS[i].category, EVIDENCE_INFERRED, WORDS[i].reason, g_intern_string(WORDS[i].resource)};
    job_record_keep_only_kinds(inference->record);
    g_clear_pointer(&inference->jobs->at, g_free);
    inference->jobs->count = 0;
    return g_steal_pointer(&inference);
}

static WaitPart part_of_limit(const ModelLimit *limit) {
    const char *resource = limit->category == WAIT_LIMIT ? NULL : limit->resource;
    return (WaitPart){{0}, limit->category, EVIDENCE_INFERRED, limit->name, resource};
}

/* Room was being kept for a job ahead of this one if that job did start first. */
static bool is_behind(const Inference *inference, const ModelCause *cause, const Run *run) {
    if (run->start == UNKNOWN)
        return cause->detail < run->end;
    return cause->detail <= run->start + inference->model->cycle;
}

/* Its evidence is EVIDENCE_NONE if the model cannot tell. */
static WaitPart part_of_cause(const Inference *inference, const ModelCause *cause, const Run *run) {
    if (cause->obstacle == OBSTACLE_UNKNOWN)
        return (WaitPart){.evidence = EVIDENCE_NONE};
    if (cause->obstacle == OBSTACLE_LIMIT)
        return part_of_limit(model_limit(inference->model, cause->detail));
    if (cause->obstacle == OBSTACLE_NONE && is_behind(inference, cause, run))
        return BEHIND;
    return inference->parts[cause->obstacle];
}

/* Picks between what other evidence says and what the model does, for a time in which `cause` held. */
typedef WaitPart CauseArbiter(const Inference *inference, const Run *run, const ModelCause *cause, WaitPart other);

static void lay_over(const Inference *inference, const Run *run, WaitPart other, CauseArbiter *choose, Parts *parts) {
    Period rest = other.period;
    if (rest.from >= rest.to)
        return;
    const int64_t kind = job_record_kind(inference->record, run->owner->index, run->shape);
    const Time ready = model_ready_time(run);
    const ModelCause *end = NULL, *cause = NULL;
    if (kind != UNKNOWN)
        cause = causes_from(inference->causes, (uint32_t)kind, MAX(rest.from, ready), &end);
    for (; cause != end && cause->from < rest.to; cause++) {
        const Period held = {MAX(cause->from, ready), cause + 1 < end ? cause[1].from : TIME_MAX};
        const Period inside = period_within(held, rest);
        if (inside.from >= inside.to)
            continue;
        parts_add(parts, (Period){rest.from, inside.from}, other);
        const ModelCause *seen =
            causes_as_seen(inference->causes, cause, (Period){ready, run_left_queue(run)}, inference->model->cycle);
        parts_add(parts, inside, choose(inference, run, seen, other));
        rest.from = inside.to;
    }
    parts_add(parts, rest, other);
}

static bool is_imported_licence(const Model *model, const char *licence) {
    const guint place = GPOINTER_TO_UINT(g_hash_table_lookup(model->licences, licence));
    return place > 0 && model_limit(model, place - 1)->status == LIMIT_IMPORTED;
}

/* Whether the model has all that it needs to find a cause of that category. */
static bool could_find(const Model *model, const Run *run, WaitCategory category) {
    if (category == WAIT_LIMIT)
        return model->limits_known;
    if (category == WAIT_LICENSE)
        return is_imported_licence(model, reason_licence(run, NULL));
    return (category == WAIT_NODE_UNAVAILABLE || category == WAIT_RESERVATION) && model->outages_known;
}

/* The record's reason held at some time in the wait. It gets the time for which the model has nothing better. */
static WaitPart against_record(const Inference *inference, const Run *run, const ModelCause *cause, WaitPart recorded) {
    const WaitPart found = part_of_cause(inference, cause, run);
    if (found.evidence == EVIDENCE_NONE)
        return recorded;
    if (recorded.category == WAIT_RESOURCES_OR_PRIORITY || recorded.category == WAIT_NOT_RECORDED)
        return found;
    if (found.category == WAIT_UNEXPLAINED)
        return recorded;
    /* For a job that never started it is also the last word on why. */
    const bool weak = found.category == WAIT_PRIORITY || (run->start == UNKNOWN && wait_is_for_room(found.category));
    const bool unseen = !could_find(inference->model, run, recorded.category) || reason_is_budget(recorded.reason);
    return weak && unseen ? recorded : found;
}

void inference_explain(const Inference *inference, const Run *run, Period period, WaitPart recorded, Parts *parts) {
    const ModelLimit *refusal = NULL;
    if (run->start == UNKNOWN && period.from < period.to && model_ready_time(run) < run->end)
        refusal = model_refusal(inference->model, run->owner->index, run->shape);
    recorded.period = period;
    if (refusal)
        parts_add(parts, period, part_of_limit(refusal));
    else
        lay_over(inference, run, recorded, against_record, parts);
}

WaitPart inference_before_eligible(const Inference *inference, const Run *run, WaitPart recorded) {
    if (recorded.category != WAIT_OTHER ||
        !g_hash_table_contains(inference->followers, follower_key(run->owner->index, run->queued, run->eligible)))
        return recorded;
    return (WaitPart){recorded.period, WAIT_DEPENDENCY, EVIDENCE_INFERRED,
                      N_("It became eligible as an earlier job of its user ended")};
}

/* Once one job of a queue does not fit, Slurm stops looking at those behind it. They show Priority, or keep what they
 * showed last. Only what was imported counts as a fact against that. */
static WaitPart against_sample(const Inference *inference, const Run *run, const ModelCause *cause, WaitPart sampled) {
    const Model *model = inference->model;
    const WaitPart found = part_of_cause(inference, cause, run);
    if (cause->obstacle <= OBSTACLE_UNKNOWN && found.category != WAIT_PRIORITY)
        return sampled;
    if (found.evidence == EVIDENCE_NONE || found.category == sampled.category ||
        (cause->obstacle == OBSTACLE_LIMIT && model_limit(model, cause->detail)->status != LIMIT_IMPORTED))
        return sampled;
    bool stale = false;
    if (sampled.category == WAIT_PRIORITY || sampled.category == WAIT_RESOURCES)
        stale = !wait_is_for_room(found.category);
    else if (sampled.category == WAIT_LICENSE)
        stale = could_find(model, run, WAIT_LICENSE) && cause->obstacle != OBSTACLE_LIMIT;
    else if (sampled.category == WAIT_NODE_UNAVAILABLE || sampled.category == WAIT_RESERVATION)
        stale = reason_may_be_of_busy_nodes(sampled.reason) || (model->outages_known && cause->all_open);
    return stale ? found : sampled;
}

void inference_correct(const Inference *inference, const Run *run, WaitPart sampled, Parts *parts) {
    lay_over(inference, run, sampled, against_sample, parts);
}
