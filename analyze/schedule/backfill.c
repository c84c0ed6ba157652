#include "analyze/schedule/backfill.h"

/* A node as it will be when some of its jobs have ended. */
typedef struct {
    Room free;
    int64_t cpus;    /* of the job that is being planned, which it could then take */
    uint64_t serial; /* of the plan for which this was worked out */
} FutureNode;

struct Backfill {
    ModelState *state;
    JobHeap dues;        /* of running jobs. Those that have ended are dropped when they come to the top. */
    GArray *earliest;    /* of entries taken from `dues` in this pass, in order */
    FutureNode *future;  /* by node */
    uint64_t *usable;    /* by group: the serial of the last plan that could use it */
    uint32_t *unplanned; /* by group: how many of its nodes have no plan */
    GArray *seen;        /* of uint32_t: the nodes that this plan has looked at */
    GArray *planned;     /* of uint32_t: those with a plan */
    uint64_t serial;
};

Backfill *backfill_new(ModelState *state) {
    const Model *model = state->model;
    Backfill *backfill = g_new(Backfill, 1);
    *backfill = (Backfill){state,
                           .earliest = g_array_new(false, false, sizeof(uint64_t)),
                           g_new0(FutureNode, model->nodes->len),
                           g_new0(uint64_t, model->groups->len),
                           g_new(uint32_t, model->groups->len),
                           g_array_new(false, false, sizeof(uint32_t)),
                           g_array_new(false, false, sizeof(uint32_t))};
    for (guint i = 0; i < model->groups->len; i++)
        backfill->unplanned[i] = model_group(model, i)->count;
    return backfill;
}

void backfill_free(Backfill *backfill) {
    if (!backfill)
        return;
    g_free(backfill->dues.at);
    g_array_unref(backfill->earliest);
    g_free(backfill->future);
    g_free(backfill->usable);
    g_free(backfill->unplanned);
    g_array_unref(backfill->seen);
    g_array_unref(backfill->planned);
    g_free(backfill);
}

/* Ended jobs would otherwise pile up, since most end long before they are due. */
static void drop_ended(Backfill *backfill) {
    backfill->dues.count = 0;
    for (uint32_t i = 0; i < backfill->state->running->len; i++)
        if (state_running(backfill->state, i)->job)
            heap_push(&backfill->dues, heap_entry(state_running(backfill->state, i)->due, i));
}

void backfill_note_start(Backfill *backfill, uint32_t running) {
    if (backfill->earliest->len == 0 && backfill->dues.count > 4 * backfill->state->running->len)
        drop_ended(backfill);
    else
        heap_push(&backfill->dues, heap_entry(state_running(backfill->state, running)->due, running));
}

/* The running job whose time limit is the `nth` to be up, or NULL. */
static const RunningJob *nth_due(Backfill *backfill, guint nth) {
    GArray *earliest = backfill->earliest;
    while (earliest->len <= nth && backfill->dues.count > 0) {
        const uint64_t entry = heap_pop(&backfill->dues);
        const RunningJob *running = state_running(backfill->state, heap_job(entry));
        const bool repeats = earliest->len > 0 && g_array_index(earliest, uint64_t, earliest->len - 1) == entry;
        backfill->state->steps += 10;
        if (running->job && heap_entry(running->due, heap_job(entry)) == entry && !repeats)
            g_array_append_val(earliest, entry);
    }
    return nth < earliest->len ? state_running(backfill->state, heap_job(g_array_index(earliest, uint64_t, nth)))
                               : NULL;
}

/* Frees `more` on the node. Returns how many more of the job's CPUs fit for that. */
static int64_t free_on(Backfill *backfill, uint32_t node, Room more, const JobNeed *need) {
    ModelState *state = backfill->state;
    state->steps++;
    if (backfill->usable[model_node(state->model, node)->group] != backfill->serial ||
        state->plans[node].from < TIME_MAX || state->open_until[node] < need->until)
        return 0;
    FutureNode *future = &backfill->future[node];
    if (future->serial != backfill->serial) {
        *future = (FutureNode){state->free[node], 0, backfill->serial};
        g_array_append_val(backfill->seen, node);
    }
    const int64_t before = future->cpus;
    future->free = room_add(future->free, more, 1);
    future->cpus = state_cpus_that_fit(need, future->free);
    return future->cpus - before;
}

/* The job's CPUs that fit already; UNKNOWN if every node that it could use has a plan. */
static int64_t cpus_that_fit_now(Backfill *backfill, const JobNeed *need) {
    ModelState *state = backfill->state;
    const GArray *groups = model_queue_of(state->model, need->owner)->groups;
    int64_t cpus = 0;
    bool any = false;
    for (guint i = 0; i < groups->len; i++) {
        const uint32_t number = g_array_index(groups, uint32_t, i);
        const ModelGroup *group = model_group(state->model, number);
        if (backfill->unplanned[number] == 0 || !state_group_suits(group, need))
            continue;
        any = true;
        backfill->usable[number] = backfill->serial;
        const NodeIndex *index = &state->index[number];
        for (int64_t leaf = node_index_find(index, 0, need->each, need->until, &state->steps); leaf != UNKNOWN;
             leaf = node_index_find(index, (uint32_t)leaf + 1, need->each, need->until, &state->steps))
            cpus += free_on(backfill, group->first + (uint32_t)leaf, (Room){0}, need);
    }
    return any ? cpus : UNKNOWN;
}

static void keep_nodes(Backfill *backfill, const JobNeed *need, Time from) {
    ModelState *state = backfill->state;
    int64_t cpus = 0;
    for (guint i = 0; i < backfill->seen->len && cpus < need->room.cpus; i++) {
        const uint32_t node = g_array_index(backfill->seen, uint32_t, i);
        const FutureNode *future = &backfill->future[node];
        if (future->cpus == 0)
            continue;
        cpus += future->cpus;
        state->plans[node] = (NodePlan){from};
        if (!model_node(state->model, node)->name)
            state->plans[node].spare = room_add(future->free, need->room, -1);
        backfill->unplanned[model_node(state->model, node)->group]--;
        g_array_append_val(backfill->planned, node);
    }
}

void backfill_plan(Backfill *backfill, const JobNeed *need) {
    const ModelState *state = backfill->state;
    const int64_t window = state->model->scheduling.backfill_window;
    backfill->serial++;
    backfill->seen->len = 0;
    int64_t cpus = cpus_that_fit_now(backfill, need);
    if (cpus == UNKNOWN)
        return;
    Time from = state->now;
    for (guint nth = 0; cpus < need->room.cpus; nth++) {
        const RunningJob *running = nth_due(backfill, nth);
        if (!running || (window > 0 && running->due > state->now + window))
            return;
        from = MAX(from, running->due);
        const NodePortion *portions = running_portions(running);
        for (uint32_t i = 0; i < running->count; i++)
            cpus += free_on(backfill, portions[i].node, portions[i].room, need);
    }
    keep_nodes(backfill, need, from);
}

void backfill_forget(Backfill *backfill) {
    for (guint i = 0; i < backfill->planned->len; i++) {
        const uint32_t node = g_array_index(backfill->planned, uint32_t, i);
        backfill->state->plans[node].from = TIME_MAX;
        backfill->unplanned[model_node(backfill->state->model, node)->group]++;
    }
    backfill->planned->len = 0;
}

void backfill_end_pass(Backfill *backfill) {
    for (guint i = 0; i < backfill->earliest->len; i++)
        heap_push(&backfill->dues, g_array_index(backfill->earliest, uint64_t, i));
    backfill->earliest->len = 0;
}
