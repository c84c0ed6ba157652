#include "analyze/schedule/node_index.h"

/* No sum over nodes overflows, even where their GPUs are not counted. */
#define GPUS_MAX INT32_MAX

NodeIndex node_index_new(uint32_t nodes) {
    uint32_t leaves = 1;
    while (leaves < nodes)
        leaves *= 2;
    return (NodeIndex){g_new0(IndexBranch, 2 * (size_t)leaves), leaves};
}

void node_index_set(NodeIndex *index, uint32_t node, Room free, Time open_until) {
    size_t at = (size_t)index->leaves + node;
    index->at[at] = (IndexBranch){0};
    if (open_until > 0) {
        index->at[at] = (IndexBranch){{0}, open_until, MAX(free.cpus, 0), CLAMP(free.gpus, 0, GPUS_MAX)};
        /* Memory is of no use on a node without a free CPU, and would only lead the search there. */
        if (free.cpus > 0)
            index->at[at].most = (Room){free.cpus, MAX(free.mem_bytes, 0), MAX(free.gpus, 0)};
    }
    for (at /= 2; at > 0; at /= 2) {
        const IndexBranch *a = &index->at[2 * at], *b = a + 1;
        index->at[at] = (IndexBranch){room_most(a->most, b->most), MAX(a->open_until, b->open_until), a->cpus + b->cpus,
                                      a->gpus + b->gpus};
    }
}

static bool may_hold(const IndexBranch *branch, Room least, Time until) {
    return branch->most.cpus >= least.cpus && branch->most.mem_bytes >= least.mem_bytes &&
           branch->most.gpus >= least.gpus && branch->open_until >= until;
}

/* Goes down into a branch that may hold such a node, and otherwise on to the next branch to the right. */
int64_t node_index_find(const NodeIndex *index, uint32_t from, Room least, Time until, int64_t *steps) {
    if (from >= index->leaves)
        return UNKNOWN;
    size_t at = from == 0 ? 1 : (size_t)index->leaves + from;
    for (;; ++*steps) {
        if (may_hold(&index->at[at], least, until)) {
            if (at >= index->leaves)
                return (int64_t)(at - index->leaves);
            at *= 2;
            continue;
        }
        while (at % 2 == 1)
            at /= 2;
        if (at == 0)
            return UNKNOWN;
        at++;
    }
}
