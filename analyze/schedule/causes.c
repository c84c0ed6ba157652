/* A kind of job is judged when it begins to wait, and all are judged again after each change, as often as the pace
 * allows. */
#include "analyze/schedule/causes.h"

#include "analyze/schedule/pace.h"

#define NEVER UINT32_MAX

/* Judging one kind takes about as long as this many steps of a search. */
enum { STEPS_A_KIND = 20 };

/* For the jobs that wait for a group of nodes. */
typedef struct {
    uint32_t start; /* the earliest of any that does not fit; NEVER if all do */
    int64_t nodes;  /* that they all need together */
} KeptRoom;

typedef struct {
    const Model *model;
    ModelSweep *sweep;
    GArray *causes;      /* of ModelCause, in the order in which they were found */
    uint32_t *last;      /* by kind: the position of its latest, from 1 */
    uint32_t *next;      /* by kind: the position in JobRecord.starts of its next job to leave the queue */
    uint32_t *following; /* by such a position: that of the kind's job after it */
    KeptRoom *kept;      /* by group */
    bool *all_open;      /* by queue */
    GArray *roomy;       /* of uint32_t: kinds for which there is room; scratch */
} CauseSearch;

static void link_starts(const CauseSearch *search, const JobRecord *record) {
    for (guint kind = 0; kind < record->kinds.count; kind++)
        search->next[kind] = NEVER;
    for (size_t i = record->starts.count; i-- > 0;) {
        const uint32_t job = heap_job(record->starts.at[i]);
        if (record->kind_of[job] == NO_KIND)
            continue;
        search->following[i] = search->next[record->kind_of[job]];
        search->next[record->kind_of[job]] = (uint32_t)i;
    }
}

/* Some job of the kind waits. */
static uint32_t next_start(const CauseSearch *search, uint32_t kind) {
    while (search->next[kind] < search->sweep->started)
        search->next[kind] = search->following[search->next[kind]];
    return (uint32_t)heap_rank(search->sweep->record->starts.at[search->next[kind]]);
}

static ModelCause *latest(const CauseSearch *search, uint32_t kind) {
    return search->last[kind] > 0 ? &g_array_index(search->causes, ModelCause, search->last[kind] - 1) : NULL;
}

static void note(const CauseSearch *search, ModelCause cause) {
    ModelCause *last = latest(search, cause.kind);
    if (last && last->from >= cause.from) {
        *last = cause;
    } else if (!last || last->obstacle != cause.obstacle || last->detail != cause.detail ||
               last->all_open != cause.all_open) {
        g_array_append_val(search->causes, cause);
        search->last[cause.kind] = search->causes->len;
    }
}

/* Where only totals are known, the job may have needed CPUs that were together. Only ample room is room then. */
static Obstacle obstacle_of(ModelState *state, const ModelJob *job) {
    const JobNeed need = state_need(state, job);
    const ModelNode *pooled = model_pooled_node(state->model, job->owner);
    if ((pooled && pooled->assumed) || (job->flags & MODEL_JOB_RESERVED))
        return OBSTACLE_UNKNOWN;
    const Obstacle obstacle = state_obstacle(state, &need);
    if (obstacle != OBSTACLE_NONE || !pooled || need.room.cpus == 1)
        return obstacle;
    const Room free = state->free[state->model->owners[job->owner].pooled];
    return 2 * free.cpus >= pooled->size.cpus ? OBSTACLE_NONE : OBSTACLE_UNKNOWN;
}

static ModelCause blank_cause(const CauseSearch *search, uint32_t kind) {
    const ModelJob *job = job_record_example(search->sweep->record, kind);
    return (ModelCause){(uint32_t)search->sweep->state->now, kind,
                        .all_open = search->all_open[search->model->owners[job->owner].queue]};
}

static void judge(const CauseSearch *search, uint32_t kind) {
    ModelState *state = search->sweep->state;
    const ModelJob *job = job_record_example(search->sweep->record, kind);
    ModelCause cause = blank_cause(search, kind);
    const int64_t limit = state_limit_reached(state, job);
    cause.obstacle = (uint8_t)(limit != UNKNOWN ? OBSTACLE_LIMIT : obstacle_of(state, job));
    cause.detail = (uint32_t)MAX(limit, 0);
    if (cause.obstacle == OBSTACLE_NONE)
        g_array_append_val(search->roomy, kind);
    else
        note(search, cause);
    if ((cause.obstacle != OBSTACLE_NONE && cause.obstacle < OBSTACLE_CPUS) || !search->model->holds_room)
        return;
    const GArray *groups = model_queue_of(search->model, job->owner)->groups;
    const uint32_t start = cause.obstacle == OBSTACLE_NONE ? NEVER : next_start(search, kind);
    for (guint i = 0; i < groups->len; i++) {
        KeptRoom *kept = &search->kept[g_array_index(groups, uint32_t, i)];
        kept->start = MIN(kept->start, start);
        kept->nodes += search->sweep->kinds[kind].jobs * MAX(job->shape->nodes, 1);
    }
}

/* NEVER if nobody waits for the job's nodes, or there is room for it on more of them than they could all take. */
static uint32_t room_kept_until(const CauseSearch *search, const ModelJob *job) {
    const GArray *groups = model_queue_of(search->model, job->owner)->groups;
    KeptRoom all = {NEVER};
    for (guint i = 0; i < groups->len; i++) {
        const KeptRoom *kept = &search->kept[g_array_index(groups, uint32_t, i)];
        all = (KeptRoom){MIN(all.start, kept->start), MAX(all.nodes, kept->nodes)};
    }
    if (all.start == NEVER || all.nodes >= search->model->nodes->len)
        return all.start;
    const JobNeed need = state_need(search->sweep->state, job);
    return state_fits_without(search->sweep->state, &need, all.nodes) ? NEVER : all.start;
}

static void judge_kinds(const CauseSearch *search, const GArray *kinds) {
    search->roomy->len = 0;
    for (guint i = 0; i < kinds->len; i++)
        judge(search, g_array_index(kinds, uint32_t, i));
    for (guint i = 0; i < search->roomy->len; i++) {
        ModelCause cause = blank_cause(search, g_array_index(search->roomy, uint32_t, i));
        cause.detail = room_kept_until(search, job_record_example(search->sweep->record, cause.kind));
        note(search, cause);
    }
}

static void find_open_queues(const CauseSearch *search) {
    const Model *model = search->model;
    const ModelState *state = search->sweep->state;
    g_autofree bool *shut = g_new0(bool, model->groups->len);
    for (guint i = 0; i < model->closures->len; i++) {
        const uint32_t node = g_array_index(model->closures, ModelClosure, i).node;
        shut[model_node(model, node)->group] |= state->open_until[node] < TIME_MAX;
    }
    for (guint q = 0; q < model->queues->len; q++) {
        const GArray *groups = model_queue(model, q)->groups;
        search->all_open[q] = true;
        for (guint g = 0; g < groups->len; g++)
            search->all_open[q] &= !shut[g_array_index(groups, uint32_t, g)];
    }
}

/* Returns the most seconds for which a change went unseen. */
static int64_t search_stretch(const CauseSearch *search) {
    ModelSweep *sweep = search->sweep;
    const ModelJobs *jobs = search->model->jobs;
    Pace pace = pace_new(jobs->period, STEPS_A_KIND * (4e5 + jobs->count / 2.0));
    Time allowed = jobs->period.from, unseen_since = jobs->period.from, nodes_change = jobs->period.from;
    int64_t step = 1;
    for (Time now = jobs->period.from; now < jobs->period.to;) {
        sweep_advance(sweep, now);
        if (now >= nodes_change)
            find_open_queues(search);
        nodes_change = heap_first_rank(&sweep->state->changes);
        unseen_since = MIN(unseen_since, now);
        if (now < allowed) {
            judge_kinds(search, sweep->arrived);
            now = MIN(sweep_next(sweep), allowed);
            continue;
        }
        const int64_t steps = sweep->state->steps;
        for (guint i = 0; i < search->model->groups->len; i++)
            search->kept[i] = (KeptRoom){NEVER};
        judge_kinds(search, sweep->waiting);
        allowed = pace_spend(&pace, now, (double)(sweep->state->steps - steps) + STEPS_A_KIND * sweep->waiting->len);
        step = MAX(step, now - unseen_since);
        unseen_since = TIME_MAX;
        now = sweep_next(sweep);
    }
    return step;
}

static void sort_by_kind(ModelCauses *causes, const GArray *found, size_t kinds) {
    for (guint i = 0; i < found->len; i++)
        causes->first[g_array_index(found, ModelCause, i).kind]++;
    for (size_t kind = 1; kind <= kinds; kind++)
        causes->first[kind] += causes->first[kind - 1];
    g_array_set_size(causes->all, found->len);
    for (guint i = found->len; i-- > 0;) {
        const ModelCause cause = g_array_index(found, ModelCause, i);
        g_array_index(causes->all, ModelCause, --causes->first[cause.kind]) = cause;
    }
}

ModelCauses *causes_new(const Model *model, const JobRecord *record, SweepWatcher *watcher, void *data) {
    const size_t kinds = record->kinds.count;
    ModelCauses *causes = g_new(ModelCauses, 1);
    *causes = (ModelCauses){g_array_new(false, false, sizeof(ModelCause)), g_new0(uint32_t, kinds + 1)};
    g_autoptr(GArray) found = g_array_new(false, false, sizeof(ModelCause));
    {
        g_autoptr(ModelSweep) sweep = sweep_new(model, record, watcher, data);
        g_autofree uint32_t *last = g_new0(uint32_t, kinds), *next = g_new(uint32_t, kinds);
        g_autofree uint32_t *following = g_new(uint32_t, record->starts.count);
        g_autofree KeptRoom *kept = g_new0(KeptRoom, model->groups->len);
        g_autofree bool *all_open = g_new(bool, model->queues->len);
        g_autoptr(GArray) roomy = g_array_new(false, false, sizeof(uint32_t));
        const CauseSearch search = {model, sweep, found, last, next, following, kept, all_open, roomy};
        link_starts(&search, record);
        causes->step = search_stretch(&search);
        sweep_finish(sweep);
    }
    sort_by_kind(causes, found, kinds);
    return causes;
}

void causes_free(ModelCauses *causes) {
    if (!causes)
        return;
    g_array_unref(causes->all);
    g_free(causes->first);
    g_free(causes);
}

const ModelCause *causes_from(const ModelCauses *causes, uint32_t kind, Time time, const ModelCause **end) {
    const ModelCause *first = &g_array_index(causes->all, ModelCause, causes->first[kind]);
    *end = &g_array_index(causes->all, ModelCause, causes->first[kind + 1]);
    for (size_t count = (size_t)(*end - first); count > 1; count -= count / 2)
        if (first[count / 2].from <= time)
            first += count / 2;
    return first;
}

const ModelCause *causes_as_seen(const ModelCauses *causes, const ModelCause *cause, Period wait, int64_t cycle) {
    if (cause->obstacle > OBSTACLE_UNKNOWN)
        return cause;
    const ModelCause *first = &g_array_index(causes->all, ModelCause, causes->first[cause->kind]);
    const ModelCause *end = &g_array_index(causes->all, ModelCause, causes->first[cause->kind + 1]);
    const ModelCause *before = cause, *after = cause;
    while (before > first && before->obstacle <= OBSTACLE_UNKNOWN && before->from + cycle >= cause->from)
        before--;
    if (before->obstacle <= OBSTACLE_UNKNOWN || before[1].from <= wait.from)
        return cause;
    const Time latest = before[1].from + cycle;
    while (after < end && after->obstacle <= OBSTACLE_UNKNOWN && after->from <= latest)
        after++;
    const bool brief = wait.to <= latest || (after < end && after->from <= latest);
    return brief ? before : cause;
}
