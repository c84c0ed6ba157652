#include "analyze/schedule/survey.h"

#include "analyze/schedule/pace.h"
#include "analyze/schedule/sweep.h"

/* A few starts over a limit are jobs that were suspended, or that an administrator forced. */
#define EXCESS_TOLERATED 0.02

/* A peak is steady if this many of the jobs that had waited, and this part of them, started right up to it. It is taken
 * for a limit if it held for this part of the time that the jobs under it waited with room, and for this many of the
 * scheduler's cycles, and was seen to at this many moments. */
enum { STEADY_STARTS = 3, STEADY_CYCLES = 3, STEADY_SIGHTINGS = 3 };
#define STEADY_STARTS_SHARE 0.02
#define STEADY_SHARE 0.6

/* A stated size that was exceeded by more than this is not the cluster's. */
#define SIZE_TOLERATED 1.1

typedef struct {
    double held, peak;
    double enforced; /* the amount of a limit on what is held at once; else INFINITY */
    uint32_t starts, excesses, starts_after_waiting, starts_at_peak;
    uint32_t sightings, last_sighting; /* of jobs that waited at the peak: at how many moments, and the last */
    double seconds_with_room, seconds_at_peak;
} LimitWitness;

typedef struct {
    Room used, peak;
    Time last_start, last_end;
    Time first_gap; /* the first end since the last start; 0 if there was none */
} NodeWitness;

typedef struct {
    Model *model;
    LimitWitness *limits;
    NodeWitness *nodes;   /* room is counted only for those that stand for a queue, */
    NodeWitness named;    /* and here for all the others together */
    Time *owner_end;      /* by Owner.index: its last */
    int64_t lags[MINUTE]; /* how many jobs that waited started so long after that */
} ModelSurvey;

static bool has_waited(const Model *model, const ModelJob *job) {
    return job->start - job->ready > model->cycle && job->start >= model->jobs->period.from;
}

static void witness_start(LimitWitness *seen, double amount, bool waited) {
    seen->starts++;
    seen->starts_after_waiting += waited;
    seen->excesses += seen->held > seen->enforced + LIMIT_ROUNDING;
    if (seen->held > seen->peak) {
        /* What was at the old peak is not at the new one, unless that is higher by less than a job. */
        if (seen->held - seen->peak >= amount)
            seen->starts_at_peak = 0;
        seen->peak = seen->held;
    }
    seen->starts_at_peak += waited && seen->held + amount > seen->peak;
}

static void count_limits(const ModelSurvey *survey, const ModelJob *job, int sign) {
    const bool waited = has_waited(survey->model, job);
    MODEL_LIMITS_FOR_EACH (use, survey->model, job->owner, job->shape) {
        survey->limits[use.limit].held += sign * use.amount;
        if (sign > 0)
            witness_start(&survey->limits[use.limit], use.amount, waited);
    }
}

static void count_room(ModelSurvey *survey, const ModelJob *job, int sign) {
    const Shape *shape = job->shape;
    const Room room = {MAX(shape->cpus, 0), MAX(shape->mem_bytes, 0), MAX(shape->gpus, 0)};
    const int32_t pooled = survey->model->owners[job->owner].pooled;
    NodeWitness *seen = pooled != UNKNOWN ? &survey->nodes[pooled] : &survey->named;
    seen->used = room_add(seen->used, room, sign);
    seen->peak = room_most(seen->peak, seen->used);
}

/* Slurm logs a drain from when the node has emptied. It began by the time that a job's place was first left free. */
static void date_drains(const ModelSurvey *survey, uint32_t number, Time next_start) {
    const ModelNode *node = model_node(survey->model, number);
    const NodeWitness *seen = &survey->nodes[number];
    for (uint32_t i = 0; i < node->closure_count; i++) {
        ModelClosure *closure = model_closure(survey->model, node, i);
        const Time from = closure->period.from;
        const bool between_starts = from > seen->last_start && from < next_start;
        const bool as_it_emptied = seen->first_gap > 0 && ABS(from - seen->last_end) <= survey->model->cycle;
        if (!closure->reservation && between_starts && as_it_emptied)
            closure->period.from = MIN(from, seen->first_gap);
    }
}

static void start_on_node(const ModelSurvey *survey, const ModelJob *job, uint32_t number) {
    const Model *model = survey->model;
    const ModelNode *node = model_node(model, number);
    date_drains(survey, number, job->start);
    for (uint32_t i = 0; i < node->closure_count && !(job->flags & MODEL_JOB_RESERVED); i++) {
        ModelClosure *closure = model_closure(model, node, i);
        if (job->start <= closure->period.from + model->cycle || job->start >= closure->period.to)
            continue;
        if (closure->reservation)
            closure->disproved = true;
        else
            closure->period.to = job->start;
    }
    survey->nodes[number].last_start = job->start;
    survey->nodes[number].first_gap = 0;
}

static void visit_nodes(const ModelSurvey *survey, const ModelJob *job, int sign) {
    const ModelJobs *jobs = survey->model->jobs;
    const JobPlace list = g_array_index(jobs->places, JobPlace, job->place);
    for (uint32_t i = 0; i < list.count; i++) {
        const int32_t node =
            survey->model->node_of_host[g_array_index(jobs->place_hosts, PlaceHost, list.first + i).host];
        if (node == UNKNOWN)
            continue;
        if (sign > 0) {
            start_on_node(survey, job, (uint32_t)node);
            continue;
        }
        survey->nodes[node].last_end = job->end;
        if (survey->nodes[node].first_gap == 0)
            survey->nodes[node].first_gap = job->end;
    }
}

static void count_job(ModelSurvey *survey, const ModelJob *job, int sign) {
    count_limits(survey, job, sign);
    count_room(survey, job, sign);
    if (survey->model->closures->len > 0)
        visit_nodes(survey, job, sign);
    const int64_t lag = job->start - survey->owner_end[job->owner];
    if (sign < 0)
        survey->owner_end[job->owner] = job->end;
    else if (has_waited(survey->model, job) && lag >= 0 && lag < MIN(survey->model->cycle, MINUTE))
        survey->lags[lag]++;
}

static void follow_record(ModelSurvey *survey, const JobRecord *record) {
    const ModelJobs *jobs = record->jobs;
    size_t ended = 0;
    for (size_t i = 0; i < record->starts.count; i++) {
        const Time now = heap_rank(record->starts.at[i]);
        const ModelJob *job = job_record_at(record, record->starts, i);
        if (job->end == job->start || now >= jobs->period.to)
            continue;
        for (; events_rank(record->ends, ended) <= now; ended++)
            count_job(survey, job_record_at(record, record->ends, ended), -1);
        count_job(survey, job, 1);
    }
    for (; ended < record->ends.count; ended++)
        count_job(survey, job_record_at(record, record->ends, ended), -1);
    for (uint32_t node = 0; node < survey->model->nodes->len; node++)
        date_drains(survey, node, TIME_MAX);
}

/* The commonest, since most starts have nothing to do with the end before. */
static int64_t usual_lag(const ModelSurvey *survey) {
    int64_t lag = 0;
    for (int64_t i = 1; i < MINUTE; i++)
        if (survey->lags[i] > survey->lags[lag])
            lag = i;
    return lag;
}

static int64_t add_sizes(int64_t sum, int64_t size) {
    return MIN(sum + size, MODEL_PLENTY);
}

static void settle_sizes(const ModelSurvey *survey) {
    Model *model = survey->model;
    Room total = {0};
    for (guint i = 0; i < model->nodes->len; i++) {
        ModelNode *node = model_node(model, i);
        const Room peak = survey->nodes[i].peak;
        if (node->name) {
            total = (Room){0, add_sizes(total.mem_bytes, node->size.mem_bytes), add_sizes(total.gpus, node->size.gpus)};
            continue;
        }
        node->assumed |= (double)peak.cpus > SIZE_TOLERATED * (double)node->size.cpus;
        if (node->assumed)
            node->size.cpus = peak.cpus;
        if (peak.mem_bytes > node->size.mem_bytes)
            node->size.mem_bytes = MODEL_PLENTY;
        if (peak.gpus > node->size.gpus || (node->assumed && node->size.gpus == MODEL_PLENTY))
            node->size.gpus = peak.gpus;
    }
    model->counts_memory &= survey->named.peak.mem_bytes <= total.mem_bytes;
    model->counts_gpus &= survey->named.peak.gpus <= total.gpus;
}

/* Returns whether any limit is still suspected. */
static bool settle_limits(const ModelSurvey *survey) {
    bool suspected = false;
    for (guint i = 0; i < survey->model->limits->len; i++) {
        ModelLimit *limit = model_limit(survey->model, i);
        const LimitWitness *seen = &survey->limits[i];
        if (limit->status == LIMIT_IMPORTED && (double)seen->excesses > EXCESS_TOLERATED * (double)seen->starts)
            limit->status = LIMIT_VOID;
        if (limit->status != LIMIT_SUSPECTED)
            continue;
        limit->amount = seen->peak;
        if (seen->starts_at_peak < fmax(STEADY_STARTS, STEADY_STARTS_SHARE * seen->starts_after_waiting))
            limit->status = LIMIT_VOID;
        suspected |= limit->status == LIMIT_SUSPECTED;
    }
    return suspected;
}

/* Every start and end would otherwise pay for them. */
static void unbind_void_limits(Model *model) {
    ModelBinding *bindings = &g_array_index(model->bindings, ModelBinding, 0);
    for (size_t i = 0; i < model->jobs->owner_count; i++) {
        ModelOwner *owner = &model->owners[i];
        uint32_t kept = 0;
        for (uint32_t place = owner->first_limit; place < owner->first_limit + owner->limit_count; place++)
            if (model_limit(model, bindings[place].limit)->status != LIMIT_VOID)
                bindings[owner->first_limit + kept++] = bindings[place];
        owner->limit_count = kept;
    }
}

static bool is_at_peak(const ModelState *state, LimitUse use) {
    const ModelLimit *limit = model_limit(state->model, use.limit);
    return limit->status == LIMIT_SUSPECTED && state->held[use.limit] + use.amount > limit->amount + LIMIT_ROUNDING;
}

/* Counts `seconds` in which such a job waits, if there is room for it. A queue that may be full is no room for the
 * purposes of any other limit. */
static void try_suspects(const ModelSurvey *survey, ModelState *state, const ModelJob *job, double seconds) {
    const Model *model = survey->model;
    const JobNeed need = state_need(state, job);
    if (need.room.cpus == 0 || state_limit_reached(state, job) != UNKNOWN || !state_place(state, &need, NULL))
        return;
    bool full = false;
    MODEL_LIMITS_FOR_EACH (use, model, job->owner, job->shape) {
        full |= model_limit(model, use.limit)->category == WAIT_RESOURCES && is_at_peak(state, use);
    }
    MODEL_LIMITS_FOR_EACH (use, model, job->owner, job->shape) {
        if (full && model_limit(model, use.limit)->category == WAIT_LIMIT)
            continue;
        LimitWitness *seen = &survey->limits[use.limit];
        seen->seconds_with_room += seconds;
        if (!is_at_peak(state, use))
            continue;
        seen->seconds_at_peak += seconds;
        seen->sightings += seen->last_sighting != state->now;
        seen->last_sighting = (uint32_t)state->now;
    }
}

static bool is_steady(const Model *model, const LimitWitness *seen) {
    return seen->sightings >= STEADY_SIGHTINGS && seen->seconds_at_peak >= STEADY_SHARE * seen->seconds_with_room &&
           seen->seconds_at_peak >= (double)(STEADY_CYCLES * model->cycle);
}

static char *likeness_of(const ModelLimit *limit) {
    return g_strdup_printf("%s %g", limit->name, limit->amount);
}

/* Most limits are the same for everyone, so one that is plain for one user stands for others with the same peak. */
static void judge_suspects(const ModelSurvey *survey) {
    const Model *model = survey->model;
    g_autoptr(GHashTable) plain = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < model->limits->len; i++) {
        ModelLimit *limit = model_limit(model, i);
        if (limit->status != LIMIT_SUSPECTED || !is_steady(model, &survey->limits[i]))
            continue;
        limit->status = LIMIT_INFERRED;
        if (limit->category == WAIT_LIMIT)
            g_hash_table_add(plain, likeness_of(limit));
    }
    for (guint i = 0; i < model->limits->len; i++) {
        ModelLimit *limit = model_limit(model, i);
        if (limit->status != LIMIT_SUSPECTED)
            continue;
        g_autofree char *likeness = survey->limits[i].seconds_at_peak > 0 ? likeness_of(limit) : NULL;
        const bool alike = likeness && g_hash_table_contains(plain, likeness);
        limit->status = alike ? LIMIT_INFERRED : LIMIT_VOID;
    }
}

static void infer_limits(const ModelSurvey *survey, const JobRecord *record) {
    Model *model = survey->model;
    const Period period = model->jobs->period;
    g_autoptr(ModelSweep) sweep = sweep_new(model, record, NULL, NULL);
    Pace pace = pace_new(period, 1.5e5);
    pace.longest_gap = HOUR; /* it only takes samples */
    for (Time now = period.from; now < period.to;) {
        sweep_advance(sweep, now);
        const Time paced = pace_spend(&pace, now, 1 + sweep->waiting->len), change = sweep_next(sweep);
        const Time next = MIN(MAX(paced, change), period.to);
        for (guint i = 0; i < sweep->waiting->len; i++) {
            const uint32_t kind = g_array_index(sweep->waiting, uint32_t, i);
            /* Until the scheduler has looked at a job, its waiting shows nothing. */
            const Time from = MAX(now, sweep->kinds[kind].since + model->cycle);
            if (from < next && (from == now || next == change))
                try_suspects(survey, sweep->state, job_record_example(record, kind), (double)(next - from));
        }
        now = next;
    }
    judge_suspects(survey);
}

void model_survey(Model *model, JobRecord *record) {
    g_autofree LimitWitness *limits = g_new0(LimitWitness, model->limits->len);
    g_autofree NodeWitness *nodes = g_new0(NodeWitness, model->nodes->len);
    g_autofree Time *owner_end = g_new0(Time, model->jobs->owner_count);
    ModelSurvey survey = {model, limits, nodes, .owner_end = owner_end};
    for (guint i = 0; i < model->limits->len; i++)
        limits[i].enforced = model_limit(model, i)->kind == LIMIT_AT_ONCE ? model_limit(model, i)->amount : INFINITY;
    follow_record(&survey, record);
    model->lag = usual_lag(&survey);
    settle_sizes(&survey);
    const bool suspected = settle_limits(&survey);
    unbind_void_limits(model);
    if (!suspected)
        return;
    job_record_find_kinds(record, model);
    infer_limits(&survey, record);
    unbind_void_limits(model);
}

static char *identity_of(const ModelLimit *limit) {
    return g_strconcat(limit->key, "\n", limit->name, NULL);
}

/* A limit that held nobody in the record still holds nobody, unless the change lowers it. */
static void adopt_limits(Model *proposed, const Model *actual) {
    g_autoptr(GHashTable) surveyed = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < actual->limits->len; i++)
        g_hash_table_insert(surveyed, identity_of(model_limit(actual, i)), model_limit(actual, i));
    for (guint i = 0; i < proposed->limits->len; i++) {
        ModelLimit *limit = model_limit(proposed, i);
        g_autofree char *identity = identity_of(limit);
        const ModelLimit *known = g_hash_table_lookup(surveyed, identity);
        if (limit->status == LIMIT_SUSPECTED && known) {
            limit->amount += known->amount; /* it holds any tokens that are added */
            limit->status = known->status;
        } else if (limit->status == LIMIT_SUSPECTED ||
                   (known && known->status == LIMIT_VOID && limit->amount >= known->amount)) {
            limit->status = LIMIT_VOID;
        }
    }
    unbind_void_limits(proposed);
}

static void adopt_closures(Model *proposed, const Model *actual) {
    for (guint i = 0; i < proposed->nodes->len; i++) {
        const ModelNode *node = model_node(proposed, i);
        const int32_t place = node->name ? model_find_node(actual, node->name) : UNKNOWN;
        if (place == UNKNOWN || model_node(actual, (size_t)place)->closure_count != node->closure_count)
            continue;
        for (uint32_t c = 0; c < node->closure_count; c++) {
            ModelClosure *closure = model_closure(proposed, node, c);
            *closure = *model_closure(actual, model_node(actual, (size_t)place), c);
            closure->node = i;
        }
    }
}

/* A proposal can change only what the record bore out. */
static void adopt_size(ModelNode *node, const ModelNode *known) {
    node->assumed = known->assumed;
    if (known->assumed)
        node->size = known->size;
    if (known->size.mem_bytes != known->stated.mem_bytes)
        node->size.mem_bytes = known->size.mem_bytes;
    if (known->size.gpus != known->stated.gpus)
        node->size.gpus = known->size.gpus;
}

void model_adopt(Model *proposed, const Model *actual) {
    proposed->lag = actual->lag;
    proposed->counts_memory = actual->counts_memory;
    proposed->counts_gpus = actual->counts_gpus;
    for (uint32_t owner = 0; owner < actual->jobs->owner_count; owner++) {
        if (!actual->jobs->owners[owner])
            continue;
        ModelNode *node = model_pooled_node(proposed, owner);
        const ModelNode *known = model_pooled_node(actual, owner);
        if (node && known)
            adopt_size(node, known);
    }
    adopt_limits(proposed, actual);
    adopt_closures(proposed, actual);
}
