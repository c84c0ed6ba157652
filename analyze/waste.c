#include "analyze/waste.h"

struct Waste {
    bool *whole_nodes; /* by Owner.index */
    double gpu_busy;   /* the use of each GPU from which it counts as busy */
};

static bool is_listed(const char *list, const char *queue) {
    g_auto(GStrv) names = g_strsplit_set(list ? list : "", ", \t", -1);
    return g_strv_contains((const char *const *)names, "*") ||
           (queue && *queue && g_strv_contains((const char *const *)names, queue));
}

Waste *waste_new(const Scope *scope, GError **error) {
    (void)error;
    const GPtrArray *owners = runs_owners(scope->runs);
    Waste *waste = g_new(Waste, 1);
    waste->whole_nodes = g_new0(bool, owners->len);
    waste->gpu_busy = settings_number(scope->settings, "advice.gpu_busy_percent") / 100;
    for (guint i = 0; i < owners->len; i++) {
        const Owner *owner = owners->pdata[i];
        waste->whole_nodes[i] =
            is_listed(settings_cluster_text(scope->settings, owner->cluster->name, "whole_node_queues"), owner->queue);
    }
    return waste;
}

void waste_free(Waste *waste) {
    if (!waste)
        return;
    g_free(waste->whole_nodes);
    g_free(waste);
}

/* Rounding up to cores adds one thread on each node or, with a core for each task, doubles the count. Anything more
 * is the scheduler handing out sockets or nodes. */
static bool rounded_past_cores(const Shape *shape) {
    const int64_t asked = shape->requested_cpus;
    return asked > 0 && shape->cpus - asked > MAX(shape->nodes, 1) && shape->cpus != 2 * asked;
}

bool waste_whole_nodes(const Waste *waste, const Run *run) {
    return waste->whole_nodes[run->owner->index] || (run->outcome->flags & RUN_EXCLUSIVE) ||
           rounded_past_cores(run->shape);
}

Excuse waste_excuse(const Waste *waste, const Run *run) {
    const Outcome *outcome = run->outcome;
    /* The rows of a resized job share its CPU time in no fixed way. */
    if (!run_is_measured(run) || run->shape->cpus <= 0 || outcome->state == STATE_RESIZING ||
        (outcome->flags & (RUN_NODES_UNMEASURED | RUN_AFTER_RESIZE)))
        return EXCUSE_UNMEASURED;
    if (run_was_killed(run))
        return EXCUSE_KILLED;
    if (waste_whole_nodes(waste, run))
        return EXCUSE_WHOLE_NODES;
    const int64_t gpus = run->shape->gpus;
    const int64_t busy = gpus > 0 ? run->extra->gpu_busy_milli : 0;
    if (gpus > 0 && (busy == UNKNOWN || (double)busy >= waste->gpu_busy * 1000 * (double)gpus))
        return EXCUSE_GPU;
    return EXCUSE_NONE;
}

int64_t waste_chosen_cpus(const Waste *waste, const Run *run) {
    (void)waste;
    const Shape *shape = run->shape;
    if (shape->requested_cpus > 0)
        return MIN(shape->cpus, shape->requested_cpus);
    /* Without ReqCPUS, two CPUs may be the one that was asked for and its sibling. */
    return run->owner->cluster->scheduler == SLURM && shape->cpus == 2 ? 1 : shape->cpus;
}

double waste_idle_seconds(const Waste *waste, const Run *run) {
    if (waste_excuse(waste, run) != EXCUSE_NONE)
        return 0;
    const double idle =
        (double)waste_chosen_cpus(waste, run) * (double)run->elapsed - (double)run->cpu_micros / (double)MICROS;
    return MAX(idle, 0);
}
