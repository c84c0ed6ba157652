#include "analyze/waiting/placement.h"

#include "core/hosts.h"

/* A node with this much of its memory allocated can start next to nothing. */
#define MEMORY_TAKEN 0.95

typedef struct {
    Node *node; /* NULL if it is not known */
    int64_t cpus;
} Host;

struct Placement {
    GHashTable *by_name;
    GArray *hosts; /* of Host: the run that is being placed */
    const Waste *waste;
    Stranded *stranded;
};

Placement *placement_new(const Waste *waste, Stranded *stranded) {
    Placement *placement = g_new(Placement, 1);
    *placement = (Placement){g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free),
                             g_array_new(false, false, sizeof(Host)), waste, stranded};
    return placement;
}

void placement_free(Placement *placement) {
    if (!placement)
        return;
    g_hash_table_unref(placement->by_name);
    g_array_unref(placement->hosts);
    g_free(placement);
}

const Node *placement_add(Placement *placement, const CapacityNode *described) {
    Node *node = g_hash_table_lookup(placement->by_name, described->name);
    if (!node) {
        node = g_new0(Node, 1);
        node->size = described->room;
        g_hash_table_insert(placement->by_name, (void *)described->name, node);
    }
    node->queues++;
    return node;
}

static void add_host(const char *name, int64_t cpus, void *data) {
    const Placement *placement = data;
    const Host host = {g_hash_table_lookup(placement->by_name, name), cpus};
    g_array_append_val(placement->hosts, host);
}

/* More memory allocated than there is shows that the scheduler does not count it, and then it strands nothing. */
static int64_t stranded_cpus(const Node *node) {
    const bool taken = node->size.mem_bytes > 0 && node->used.mem_bytes <= node->size.mem_bytes &&
                       (double)node->used.mem_bytes >= MEMORY_TAKEN * (double)node->size.mem_bytes;
    return taken ? MAX(node->size.cpus - node->used.cpus, 0) : 0;
}

static bool memory_was_spare(const Waste *waste, const Run *run) {
    const QueueFacts *queue = waste_queue(waste, run->owner);
    const bool by_default = run->shape->mem_bytes == queue->default_mem_per_cpu * run->shape->cpus ||
                            run->shape->mem_bytes == queue->default_mem_per_node * MAX(run->shape->nodes, 1);
    return !by_default && run->mem_used != UNKNOWN && run->outcome->state == STATE_COMPLETED &&
           !run->shape->mem_assumed && !(run->outcome->flags & RUN_NODES_UNMEASURED) &&
           MAX(run->mem_used, run->extra->mem_side_by_side) < run->shape->mem_bytes / 2;
}

/* A run that has more of a node's memory than of its CPUs answers for its memory's share of what is stranded while it
 * runs: the node's running total at its end, less that at its start. */
static void blame(const Placement *placement, const Run *run, const Node *node, Room held, int sign) {
    if (node->stranded_seconds == 0 || waste_whole_nodes(placement->waste, run))
        return;
    const double share = (double)held.mem_bytes / (double)node->size.mem_bytes;
    if (share * (double)node->size.cpus <= (double)held.cpus)
        return;
    Stranded *stranded = &placement->stranded[run->owner->index];
    stranded->seconds -= sign * share * node->stranded_seconds;
    if (memory_was_spare(placement->waste, run))
        stranded->avoidable_seconds -= sign * share * node->stranded_seconds;
}

/* The part of `amount` that falls to one of `count` hosts when it is dealt out evenly. */
static int64_t dealt(int64_t amount, int64_t count, int64_t host) {
    return count == 1 ? amount : amount / count + (host < amount % count);
}

bool placement_apply(Placement *placement, const Run *run, int sign, Time time) {
    if (!run->hosts || g_hash_table_size(placement->by_name) == 0)
        return false;
    Host only = {g_hash_table_lookup(placement->by_name, run->hosts), UNKNOWN};
    const Host *hosts = &only;
    int64_t count = 1;
    if (!only.node) {
        g_array_set_size(placement->hosts, 0);
        if (!hosts_each(run->hosts, add_host, placement))
            return false;
        hosts = (const Host *)placement->hosts->data;
        count = placement->hosts->len;
    }
    for (int64_t i = 0; i < count; i++)
        if (!hosts[i].node)
            return false;

    const Room all = shape_room(run->shape);
    for (int64_t i = 0; i < count; i++) {
        Node *node = hosts[i].node;
        const Room held = {hosts[i].cpus != UNKNOWN ? hosts[i].cpus : dealt(all.cpus, count, i),
                           dealt(all.mem_bytes, count, i), dealt(all.gpus, count, i)};
        node->stranded_seconds += (double)(stranded_cpus(node) * (time - node->changed));
        node->changed = time;
        blame(placement, run, node, held, sign);
        node->used = room_add(node->used, held, sign);
    }
    return count > 0;
}
