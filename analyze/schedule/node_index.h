/* Finds the first node of a group that has enough free, without looking at every node. It is a binary tree in which
 * each branch knows the most that any node under it has. */
#pragma once

#include "analyze/site/site.h"

static inline Room room_add(Room room, Room more, int sign) {
    return (Room){room.cpus + sign * more.cpus, room.mem_bytes + sign * more.mem_bytes, room.gpus + sign * more.gpus};
}

static inline Room room_most(Room a, Room b) {
    return (Room){MAX(a.cpus, b.cpus), MAX(a.mem_bytes, b.mem_bytes), MAX(a.gpus, b.gpus)};
}

typedef struct {
    Room most;
    Time open_until;    /* the latest */
    int64_t cpus, gpus; /* free on all its open nodes */
} IndexBranch;

typedef struct {
    IndexBranch *at; /* the root is 1, and the children of N are 2N and 2N + 1 */
    uint32_t leaves; /* a power of two, and the position of the first */
} NodeIndex;

/* With nothing free on any of `nodes`. Free `at` with g_free(). */
NodeIndex node_index_new(uint32_t nodes);

/* `open_until` is 0 for a node that is closed. */
void node_index_set(NodeIndex *index, uint32_t node, Room free, Time open_until);

/* The first node from `from` on that has `least` free and is open until `until`, or UNKNOWN. Adds to *steps. */
int64_t node_index_find(const NodeIndex *index, uint32_t from, Room least, Time until, int64_t *steps);

static inline const IndexBranch *node_index_root(const NodeIndex *index) {
    return &index->at[1];
}
