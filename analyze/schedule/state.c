/* Keeps the state as jobs start and end and as nodes close and open. state_fit.c asks questions of it. */
#include "analyze/schedule/state.h"

static void index_node(ModelState *state, uint32_t node) {
    const uint32_t group = model_node(state->model, node)->group;
    node_index_set(&state->index[group], node - model_group(state->model, group)->first, state->free[node],
                   state->open_until[node]);
}

static Time open_until(const Model *model, uint32_t number, Time now) {
    const ModelNode *node = model_node(model, number);
    Time until = TIME_MAX;
    for (uint32_t i = 0; i < node->closure_count; i++) {
        const ModelClosure *closure = model_closure(model, node, i);
        if (closure->disproved || closure->period.to <= now)
            continue;
        if (closure->period.from <= now)
            return 0;
        if (closure->reservation)
            until = MIN(until, closure->period.from);
    }
    return until;
}

static JobHeap list_changes(const Model *model, Time from) {
    JobHeap changes = {0};
    for (guint i = 0; i < model->closures->len; i++) {
        const ModelClosure *closure = &g_array_index(model->closures, ModelClosure, i);
        const Time edges[] = {closure->period.from, closure->period.to};
        for (size_t e = 0; e < G_N_ELEMENTS(edges); e++)
            if (!closure->disproved && edges[e] > from && edges[e] < TIME_MAX)
                heap_push(&changes, heap_entry(edges[e], closure->node));
    }
    return changes;
}

ModelState *state_new(const Model *model) {
    const guint nodes = model->nodes->len;
    const Time now = model->jobs->period.from;
    ModelState *state = g_new(ModelState, 1);
    *state = (ModelState){model,
                          now,
                          g_new(Room, nodes),
                          g_new(Time, nodes),
                          g_new(NodePlan, nodes),
                          g_new0(double, model->limits->len),
                          g_new0(double, model->limits->len),
                          g_new(int64_t *, model->pools->len),
                          g_array_new(false, false, sizeof(RunningJob)),
                          g_array_new(false, false, sizeof(uint32_t)),
                          g_array_new(false, false, sizeof(NodePortion)),
                          g_new(NodeIndex, model->groups->len),
                          list_changes(model, now)};
    for (guint i = 0; i < model->pools->len; i++)
        state->guaranteed[i] = g_new0(int64_t, g_array_index(model->pools, ModelPool, i).guarantees->len);
    for (guint i = 0; i < model->groups->len; i++)
        state->index[i] = node_index_new(model_group(model, i)->count);
    for (uint32_t i = 0; i < nodes; i++) {
        state->free[i] = model_node(model, i)->size;
        state->open_until[i] = open_until(model, i, now);
        state->plans[i] = (NodePlan){TIME_MAX};
        index_node(state, i);
    }
    return state;
}

void state_free(ModelState *state) {
    if (!state)
        return;
    for (guint i = 0; i < state->running->len; i++)
        g_free(state_running(state, i)->many);
    for (guint i = 0; i < state->model->pools->len; i++)
        g_free(state->guaranteed[i]);
    for (guint i = 0; i < state->model->groups->len; i++)
        g_free(state->index[i].at);
    void *const blocks[] = {state->free,     state->open_until, state->plans, state->held,
                            state->held_due, state->guaranteed, state->index, state->changes.at};
    for (size_t i = 0; i < G_N_ELEMENTS(blocks); i++)
        g_free(blocks[i]);
    g_array_unref(state->running);
    g_array_unref(state->unused);
    g_array_unref(state->portions);
    g_free(state);
}

void state_advance(ModelState *state, Time now) {
    state->now = now;
    while (heap_is_due(&state->changes, now)) {
        const uint32_t node = heap_job(heap_pop(&state->changes));
        state->open_until[node] = open_until(state->model, node, now);
        index_node(state, node);
    }
}

static void apply(ModelState *state, const RunningJob *running, int sign) {
    const Model *model = state->model;
    const ModelJob *job = running->job;
    MODEL_LIMITS_FOR_EACH (use, model, job->owner, job->shape) {
        state->held[use.limit] += sign * use.amount;
        state->held_due[use.limit] += sign * use.amount * (double)running->due;
    }
    const NodePortion *portions = running_portions(running);
    for (const NodePortion *portion = portions; portion < portions + running->count; portion++) {
        state->free[portion->node] = room_add(state->free[portion->node], portion->room, -sign);
        index_node(state, portion->node);
        NodePlan *plan = &state->plans[portion->node];
        if (sign > 0 && running->due > plan->from)
            plan->spare = room_add(plan->spare, portion->room, -1);
        const int32_t pool = model_group(model, model_node(model, portion->node)->group)->pool;
        if (pool == UNKNOWN)
            continue;
        const int32_t guarantee = g_array_index(model->pools, ModelPool, pool).guarantee_of[job->owner];
        if (guarantee != UNKNOWN)
            state->guaranteed[pool][guarantee] += sign * portion->room.cpus;
    }
}

uint32_t state_start(ModelState *state, const ModelJob *job, Time due) {
    uint32_t number = state->running->len;
    if (state->unused->len > 0)
        number = g_array_index(state->unused, uint32_t, --state->unused->len);
    else
        g_array_set_size(state->running, number + 1);
    RunningJob *running = state_running(state, number);
    *running = (RunningJob){job, due, state->portions->len};
    if (running->count == 1)
        running->one = g_array_index(state->portions, NodePortion, 0);
    else
        running->many = g_memdup2(state->portions->data, running->count * sizeof(NodePortion));
    apply(state, running, 1);
    return number;
}

void state_end(ModelState *state, uint32_t number) {
    RunningJob *running = state_running(state, number);
    apply(state, running, -1);
    g_free(running->many);
    *running = (RunningJob){0};
    g_array_append_val(state->unused, number);
}
