/* Whether and where a job fits, and if it does not, why. */
#include "analyze/schedule/state.h"

/* For a job without a time limit, in a queue without one. */
#define NO_TIME_LIMIT (365 * DAY)

static Room room_of(const Model *model, const Shape *shape) {
    return (Room){shape->cpus > 0 ? shape->cpus : MAX(shape->requested_cpus, 0),
                  model->counts_memory ? MAX(shape->mem_bytes, 0) : 0, model->counts_gpus ? MAX(shape->gpus, 0) : 0};
}

JobNeed state_need(const ModelState *state, const ModelJob *job) {
    const Model *model = state->model;
    const Shape *shape = job->shape;
    JobNeed need = {room_of(model, shape), .owner = job->owner, shape};
    int64_t seconds = shape->time_limit;
    if (seconds <= 0)
        seconds = model_queue_of(model, job->owner)->max_time;
    need.until = state->now + (seconds > 0 ? MIN(seconds, NO_TIME_LIMIT) : NO_TIME_LIMIT);

    /* The record does not say how a job had to be spread. If it could not have been evenly, any way would do. */
    const int64_t nodes = need.room.cpus == 1 ? 1 : shape->nodes;
    need.even = nodes > 0 && need.room.cpus % nodes == 0 && need.room.gpus % nodes == 0 &&
                !model_pooled_node(model, job->owner);
    const int64_t parts = need.even ? nodes : MAX(need.room.cpus, 1);
    need.each = (Room){need.room.cpus / parts, need.room.mem_bytes / parts, divide_up(need.room.gpus, parts)};
    return need;
}

int64_t state_limit_reached(const ModelState *state, const ModelJob *job) {
    MODEL_LIMITS_FOR_EACH (use, state->model, job->owner, job->shape) {
        const ModelLimit *limit = model_limit(state->model, use.limit);
        if (limit->status > LIMIT_INFERRED)
            continue;
        double wanted = 0;
        if (limit->kind == LIMIT_AT_ONCE)
            wanted = state->held[use.limit] + use.amount;
        else if (limit->kind == LIMIT_REMAINING)
            wanted = state->held_due[use.limit] - state->held[use.limit] * (double)state->now +
                     use.amount * (double)MAX(job->shape->time_limit, 0);
        if (wanted > limit->amount + LIMIT_ROUNDING)
            return use.limit;
    }
    return UNKNOWN;
}

/* How many CPUs get their part of `wanted` out of `free`. */
static int64_t cpus_served(int64_t free, int64_t wanted, int64_t cpus) {
    if (free >= wanted)
        return cpus;
    return free > 0 ? (int64_t)((Wide)free * cpus / wanted) : 0;
}

int64_t state_cpus_that_fit(const JobNeed *need, Room free) {
    if (need->even) {
        const bool fits = free.cpus >= need->each.cpus && MAX(free.mem_bytes, 0) >= need->each.mem_bytes &&
                          MAX(free.gpus, 0) >= need->each.gpus;
        return fits ? need->each.cpus : 0;
    }
    const int64_t by_memory = cpus_served(MAX(free.mem_bytes, 0), need->room.mem_bytes, need->room.cpus);
    const int64_t by_gpus = cpus_served(MAX(free.gpus, 0), need->room.gpus, need->room.cpus);
    const int64_t cpus = MIN(by_memory, by_gpus);
    return CLAMP(free.cpus, 0, cpus);
}

bool state_group_suits(const ModelGroup *group, const JobNeed *need) {
    const Shape *shape = need->shape;
    if (need->room.gpus == 0 || group->gres.count == 0)
        return true;
    bool typed = false;
    for (const Holding *held = shape->holdings; held < shape->holdings + shape->holding_count; held++) {
        if (!held->resource || !g_str_has_prefix(held->resource, "gpu:"))
            continue;
        if (amounts_find(group->gres, held->resource) > 0)
            return true;
        typed = true;
    }
    return !typed;
}

/* The CPUs of a guaranteed pool that the job may take: those free, less what the other classes are still owed. */
static int64_t pool_allowance(const ModelState *state, int32_t number, const JobNeed *need) {
    const Model *model = state->model;
    const ModelPool *pool = &g_array_index(model->pools, ModelPool, number);
    int64_t free = 0, owed = 0, own = 0;
    for (guint i = 0; i < model->groups->len; i++)
        if (model_group(model, i)->pool == number)
            free += node_index_root(&state->index[i])->cpus;
    for (guint i = 0; i < pool->guarantees->len; i++) {
        const int64_t unused = g_array_index(pool->guarantees, int64_t, i) - state->guaranteed[number][i];
        if ((int32_t)i == pool->guarantee_of[need->owner])
            own = MAX(unused, 0);
        else
            owed += MAX(unused, 0);
    }
    const int64_t seconds = need->shape->time_limit;
    const bool short_enough = pool->loan_seconds == UNKNOWN || (seconds > 0 && seconds <= pool->loan_seconds);
    if (pool->borrows[need->owner] && short_enough)
        owed = MIN(owed, pool->retained);
    return MAX(free - owed, own);
}

static Room free_for(const ModelState *state, uint32_t node, const JobNeed *need) {
    const Room free = state->free[node], spare = state->plans[node].spare;
    if (need->first || need->until <= state->plans[node].from)
        return free;
    return (Room){MIN(free.cpus, spare.cpus), MIN(free.mem_bytes, spare.mem_bytes), MIN(free.gpus, spare.gpus)};
}

/* The part of `amount` that goes with the CPUs from `before` up to `after`, out of `cpus`. The parts add up. */
static int64_t part_of(int64_t amount, int64_t before, int64_t after, int64_t cpus) {
    if (after - before == cpus)
        return amount;
    return (int64_t)((Wide)amount * after / cpus - (Wide)amount * before / cpus);
}

static void add_portion(ModelState *state, uint32_t node, Room all, int64_t before, int64_t cpus) {
    const NodePortion portion = {node,
                                 {cpus, part_of(all.mem_bytes, before, before + cpus, all.cpus),
                                  part_of(all.gpus, before, before + cpus, all.cpus)}};
    g_array_append_val(state->portions, portion);
}

/* Takes up to `most` CPUs on the nodes of one group, after `placed` on others. Returns how many. */
static int64_t fill_group(ModelState *state, uint32_t number, const JobNeed *need, int64_t placed, int64_t most) {
    const ModelGroup *group = model_group(state->model, number);
    int64_t taken = 0;
    for (int64_t leaf = 0; most - taken >= need->each.cpus; leaf++) {
        leaf = node_index_find(&state->index[number], (uint32_t)leaf, need->each, need->until, &state->steps);
        if (leaf == UNKNOWN)
            break;
        const uint32_t node = group->first + (uint32_t)leaf;
        const int64_t fit = state_cpus_that_fit(need, free_for(state, node, need));
        const int64_t cpus = MIN(fit, most - taken);
        state->steps++;
        if (cpus > 0)
            add_portion(state, node, need->room, placed + taken, cpus);
        taken += cpus;
    }
    return taken;
}

static int64_t taken_of_pool(const ModelState *state, int32_t pool) {
    int64_t cpus = 0;
    for (guint i = 0; i < state->portions->len; i++) {
        const NodePortion *portion = &g_array_index(state->portions, NodePortion, i);
        if (model_group(state->model, model_node(state->model, portion->node)->group)->pool == pool)
            cpus += portion->room.cpus;
    }
    return cpus;
}

static bool place(ModelState *state, const JobNeed *need, const bool *barred, bool keep_guarantees) {
    const GArray *groups = model_queue_of(state->model, need->owner)->groups;
    state->portions->len = 0;
    int64_t placed = 0;
    for (guint i = 0; i < groups->len && placed < need->room.cpus; i++) {
        const uint32_t number = g_array_index(groups, uint32_t, i);
        const ModelGroup *group = model_group(state->model, number);
        state->steps++;
        if ((barred && barred[number]) || node_index_root(&state->index[number])->most.cpus < need->each.cpus ||
            !state_group_suits(group, need))
            continue;
        int64_t most = need->room.cpus - placed;
        if (keep_guarantees && group->pool != UNKNOWN) {
            const int64_t allowed = pool_allowance(state, group->pool, need) - taken_of_pool(state, group->pool);
            most = MIN(most, allowed);
        }
        placed += fill_group(state, number, need, placed, most);
    }
    return placed == need->room.cpus;
}

/* Of the open nodes of the job's queue. */
static Room total_free(const ModelState *state, const JobNeed *need) {
    const GArray *groups = model_queue_of(state->model, need->owner)->groups;
    Room free = {0};
    for (guint i = 0; i < groups->len; i++) {
        const uint32_t group = g_array_index(groups, uint32_t, i);
        if (!state_group_suits(model_group(state->model, group), need))
            continue;
        free.cpus += node_index_root(&state->index[group])->cpus;
        free.gpus += node_index_root(&state->index[group])->gpus;
    }
    return free;
}

bool state_queue_has_cpus(const ModelState *state, uint32_t owner) {
    return total_free(state, &(JobNeed){.owner = owner}).cpus > 0;
}

bool state_place(ModelState *state, const JobNeed *need, const bool *barred) {
    /* A wide job would otherwise go through every node to find that out. */
    if (need->room.cpus > need->each.cpus && total_free(state, need).cpus < need->room.cpus)
        return false;
    return place(state, need, barred, true);
}

static void place_anywhere(ModelState *state, JobNeed need) {
    need.until = state->now;
    need.first = true;
    if (place(state, &need, NULL, false))
        return;
    need.even = false;
    need.room.mem_bytes = need.room.gpus = 0;
    need.each = (Room){1};
    place(state, &need, NULL, false);
}

void state_place_as_recorded(ModelState *state, const ModelJob *job) {
    const Model *model = state->model;
    const Room room = room_of(model, job->shape);
    const int32_t pooled = model->owners[job->owner].pooled;
    state->portions->len = 0;
    if (room.cpus == 0)
        return;
    if (pooled != UNKNOWN) {
        add_portion(state, (uint32_t)pooled, room, 0, room.cpus);
        return;
    }
    if (job->place == 0) {
        place_anywhere(state, state_need(state, job));
        return;
    }
    const JobPlace list = g_array_index(model->jobs->places, JobPlace, job->place);
    int64_t before = 0;
    for (uint32_t i = 0; i < list.count; i++) {
        const PlaceHost host = g_array_index(model->jobs->place_hosts, PlaceHost, list.first + i);
        const int64_t cpus = host.cpus != UNKNOWN ? host.cpus : part_of(room.cpus, i, i + 1, list.count);
        if (model->node_of_host[host.host] != UNKNOWN)
            add_portion(state, (uint32_t)model->node_of_host[host.host], room, before, cpus);
        before += cpus;
    }
}

bool state_could_fit(ModelState *state, const JobNeed *need, bool only_open) {
    const GArray *groups = model_queue_of(state->model, need->owner)->groups;
    int64_t cpus = 0;
    for (guint i = 0; i < groups->len; i++) {
        const uint32_t number = g_array_index(groups, uint32_t, i);
        const ModelGroup *group = model_group(state->model, number);
        if (!state_group_suits(group, need) ||
            (only_open && node_index_root(&state->index[number])->open_until < need->until))
            continue;
        for (uint32_t node = group->first; node < group->first + group->count; node++) {
            state->steps++;
            if (!only_open || state->open_until[node] >= need->until)
                cpus += state_cpus_that_fit(need, model_node(state->model, node)->size);
            if (cpus >= need->room.cpus)
                return true;
        }
    }
    return false;
}

bool state_fits_without(ModelState *state, const JobNeed *need, int64_t kept) {
    const GArray *groups = model_queue_of(state->model, need->owner)->groups;
    int64_t wanted = kept + (need->even ? need->room.cpus / need->each.cpus : MAX(need->shape->nodes, 1));
    for (guint i = 0; i < groups->len; i++) {
        const uint32_t number = g_array_index(groups, uint32_t, i);
        if (!state_group_suits(model_group(state->model, number), need))
            continue;
        for (int64_t leaf = 0;; leaf++) {
            leaf = node_index_find(&state->index[number], (uint32_t)leaf, need->each, need->until, &state->steps);
            if (leaf == UNKNOWN)
                break;
            if (--wanted == 0)
                return true;
        }
    }
    return false;
}

/* Whichever closes more of the job's nodes. */
static Obstacle why_closed(ModelState *state, const JobNeed *need) {
    const Model *model = state->model;
    const GArray *groups = model_queue_of(model, need->owner)->groups;
    int64_t reserved = 0, out = 0;
    for (guint g = 0; g < groups->len; g++) {
        const ModelGroup *group = model_group(model, g_array_index(groups, uint32_t, g));
        const ModelNode *first = model_node(model, group->first), *end = first + group->count;
        for (const ModelNode *node = first; node < end; node++)
            for (uint32_t i = 0; i < node->closure_count; i++) {
                const ModelClosure *closure = model_closure(model, node, i);
                state->steps++;
                if (closure->disproved)
                    continue;
                if (closure->reservation)
                    reserved += period_overlap(closure->period, (Period){state->now, need->until}) > 0;
                else
                    out += period_holds(closure->period, state->now);
            }
    }
    return reserved >= out ? OBSTACLE_RESERVATION : OBSTACLE_OUTAGE;
}

Obstacle state_obstacle(ModelState *state, const JobNeed *need) {
    if (need->room.cpus == 0)
        return OBSTACLE_UNKNOWN;
    if (state_place(state, need, NULL))
        return OBSTACLE_NONE;
    /* A job that the queue could never hold shows that its nodes are not what we were told. */
    if (!state_could_fit(state, need, true))
        return state_could_fit(state, need, false) ? why_closed(state, need) : OBSTACLE_UNKNOWN;
    const Room free = total_free(state, need);
    if (free.gpus < need->room.gpus)
        return OBSTACLE_GPUS;
    if (free.cpus < need->room.cpus)
        return OBSTACLE_CPUS;
    if (state->model->pools->len > 0 && place(state, need, NULL, false))
        return OBSTACLE_GUARANTEE;
    JobNeed less = *need;
    less.room.mem_bytes = less.each.mem_bytes = 0;
    if (need->room.mem_bytes > 0 && place(state, &less, NULL, false))
        return OBSTACLE_MEMORY;
    less.room.gpus = less.each.gpus = 0;
    if (need->room.gpus > 0 && place(state, &less, NULL, false))
        return OBSTACLE_GPUS;
    return OBSTACLE_SCATTERED;
}
