#include "analyze/usage/waste.h"

#include "core/run/signals.h"

struct Waste {
    GPtrArray *queues; /* of QueueFacts *, by Owner.index */
    double gpu_busy;   /* the use of each GPU from which it counts as busy */
};

Waste *waste_new(const Scope *scope, GError **error) {
    GPtrArray *queues = queue_facts_by_owner(scope, error);
    if (!queues)
        return NULL;
    Waste *waste = g_new(Waste, 1);
    *waste = (Waste){queues, settings_number(scope->settings, "advice.gpu_busy_percent") / 100};
    return waste;
}

void waste_free(Waste *waste) {
    if (!waste)
        return;
    g_ptr_array_unref(waste->queues);
    g_free(waste);
}

const QueueFacts *waste_queue(const Waste *waste, const Owner *owner) {
    return waste->queues->pdata[owner->index];
}

/* Rounding up to cores adds one thread on each node or, with a core for each task, doubles the count. Anything more
 * is the scheduler handing out sockets or nodes. */
static bool rounded_past_cores(const Shape *shape) {
    const int64_t asked = shape->requested_cpus;
    return asked > 0 && shape->cpus - asked > MAX(shape->nodes, 1) && shape->cpus != 2 * asked;
}

static bool holds_all_cpus_of_a_node(const QueueFacts *queue, const Shape *shape) {
    for (guint i = 0; i < queue->node_sizes->len; i++)
        if (shape->cpus == g_array_index(queue->node_sizes, NodeSize, i).cpus * MAX(shape->nodes, 1))
            return true;
    return false;
}

bool waste_whole_nodes(const Waste *waste, const Run *run) {
    const QueueFacts *queue = waste_queue(waste, run->owner);
    return queue->whole_nodes || (run->outcome->flags & RUN_EXCLUSIVE) || rounded_past_cores(run->shape) ||
           (!queue->described && holds_all_cpus_of_a_node(queue, run->shape));
}

bool waste_has_gpus(const Shape *shape) {
    for (uint32_t i = 0; i < shape->holding_count; i++)
        if (!g_strcmp0(shape->holdings[i].resource, "shard") || !g_strcmp0(shape->holdings[i].resource, "mps"))
            return true;
    return shape->gpus > 0;
}

/* LSF sees other hosts only if blaunch started the work there, and no record says whether it did. One busy CPU or less,
 * where each host had several, is not the first host's share of a parallel job. */
static bool may_be_first_host_only(const Run *run) {
    const Shape *shape = run->shape;
    return shape->nodes > 1 && run_traits(run)->sees_one_host &&
           (shape->cpus < 2 * shape->nodes || (double)run->cpu_micros > ONE_BUSY * (double)run->elapsed * MICROS);
}

/* Work that left Slurm's sight, through ssh, a daemon or an orphan, leaves only the milliseconds of its shell or,
 * on several nodes, the little that its launcher does. */
static bool saw_only_the_shell(const Run *run) {
    if (run->elapsed < 10 * MINUTE || !run_traits(run)->has_steps || run->cpu_micros == UNKNOWN)
        return false;
    const bool may_be_spread = run->shape->nodes != 1 && run->shape->cpus > 1;
    return (double)run->cpu_micros < (may_be_spread ? LEAST_BUSY * (double)run->elapsed : 1) * MICROS;
}

/* The rows of a resized job share its use in no fixed way. */
static bool is_partly_measured(const Run *run) {
    return run->outcome->state == STATE_RESIZING || (run->outcome->flags & (RUN_NODES_UNMEASURED | RUN_AFTER_RESIZE)) ||
           may_be_first_host_only(run);
}

static bool was_killed(const Run *run) {
    return run_was_killed(run) || run_signal(run) != 0;
}

/* No use at all is also what Slurm records where it cannot ask the GPUs. */
static bool gpus_may_be_busy(const Waste *waste, const Run *run) {
    const int64_t busy = MAX(run->extra->gpu_busy_milli, run->extra->gpu_mean_milli);
    return waste_has_gpus(run->shape) &&
           (busy <= 0 || (double)busy >= waste->gpu_busy * 1000 * (double)run->shape->gpus);
}

Exemption waste_exemption(const Waste *waste, const Run *run) {
    if (!run_is_measured(run) || run->shape->cpus <= 0 || is_partly_measured(run))
        return EXEMPT_UNMEASURED;
    if (was_killed(run))
        return EXEMPT_KILLED;
    if (saw_only_the_shell(run))
        return EXEMPT_UNMEASURED;
    if (waste_whole_nodes(waste, run))
        return EXEMPT_WHOLE_NODES;
    return gpus_may_be_busy(waste, run) ? EXEMPT_GPU : EXEMPT_NONE;
}

bool waste_memory_is_judged(const Waste *waste, const Run *run) {
    return run->mem_used > 0 && !run_is_open(run) && !is_partly_measured(run) && !was_killed(run) &&
           !saw_only_the_shell(run) && !waste_whole_nodes(waste, run) &&
           !holds_all_cpus_of_a_node(waste_queue(waste, run->owner), run->shape);
}

static bool is_default(int64_t bytes, int64_t each, int64_t count) {
    return each > 0 && count > 0 && (Wide)each * count == bytes;
}

bool waste_has_default_memory(const Waste *waste, const Run *run) {
    const QueueFacts *queue = waste_queue(waste, run->owner);
    const Shape *shape = run->shape;
    return is_default(shape->mem_bytes, queue->memory.default_per_cpu, shape->cpus) ||
           is_default(shape->mem_bytes, queue->memory.default_per_cpu, waste_asked_cpus(shape)) ||
           is_default(shape->mem_bytes, queue->memory.default_per_node, MAX(shape->nodes, 1)) ||
           is_default(shape->mem_bytes, queue->memory.default_per_gpu, shape->gpus);
}

/* MaxMemPerCPU raises a job's CPUs to suit its memory. Where the memory came with the CPUs, what it used counts. */
static double cpus_tied_to_memory(const Waste *waste, const Run *run) {
    const int64_t most = waste_queue(waste, run->owner)->memory.max_per_cpu;
    if (most <= 0)
        return 0;
    const bool by_use = run->mem_used > 0 && waste_has_default_memory(waste, run);
    return ceil((double)(by_use ? run->mem_used : run->shape->mem_bytes) / (double)most);
}

int64_t waste_chosen_cpus(const Waste *waste, const Run *run) {
    const Shape *shape = run->shape;
    const int64_t asked = waste_asked_cpus(shape);
    if (!run_traits(run)->allocates_threads)
        return asked;
    /* Without ReqCPUS, two CPUs may be the one that was asked for and its sibling. */
    if (shape->requested_cpus <= 0 && shape->cpus == 2)
        return 1;
    /* A program that keeps one thread of each core busy leaves no core idle. */
    const int64_t threads = waste_queue(waste, run->owner)->threads_per_core;
    return threads > 1 ? MIN(asked, divide_up(shape->cpus, threads)) : asked;
}

double waste_idle_seconds(const Waste *waste, const Run *run) {
    if (waste_exemption(waste, run) != EXEMPT_NONE)
        return 0;
    const double seconds = (double)run->elapsed;
    const double needed = MAX((double)run->cpu_micros / MICROS, cpus_tied_to_memory(waste, run) * seconds);
    return MAX((double)waste_chosen_cpus(waste, run) * seconds - needed, 0);
}

void waste_add_avoidable(const Contribution *contribution, const void *waste) {
    if (contribution->use.used < contribution->use.allocated)
        contribution->sums->cpu.avoidable += waste_idle_seconds(waste, contribution->run) * contribution->part.fraction;
}
