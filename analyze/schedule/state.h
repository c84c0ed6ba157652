/* What is free at one moment, and what keeps a job from starting then. */
#pragma once

#include "analyze/schedule/heap.h"
#include "analyze/schedule/model.h"
#include "analyze/schedule/node_index.h"

/* Sums of fractions of a GiB or a token are not exact. */
#define LIMIT_ROUNDING 1e-6

typedef enum {
    OBSTACLE_NONE,
    OBSTACLE_UNKNOWN, /* the model cannot tell */
    OBSTACLE_LIMIT,
    OBSTACLE_OUTAGE,
    OBSTACLE_RESERVATION,
    OBSTACLE_GUARANTEE,
    OBSTACLE_CPUS, /* from here on, the job waits for other jobs to end */
    OBSTACLE_GPUS,
    OBSTACLE_MEMORY,
    OBSTACLE_SCATTERED,
    OBSTACLE_COUNT
} Obstacle;

/* What a job asks of the nodes. */
typedef struct {
    Room room;
    Room each;      /* on each node, if it is spread evenly */
    bool even;      /* otherwise it takes what it can get of any nodes */
    Time until;     /* when its time limit would be up */
    uint32_t owner; /* Owner.index */
    const Shape *shape;
    bool first; /* no job is ahead of it, so no NodePlan binds it */
} JobNeed;

/* A job's part of one node. */
typedef struct {
    uint32_t node;
    Room room;
} NodePortion;

typedef struct {
    const ModelJob *job; /* NULL if the place is unused */
    Time due;            /* when its time limit is up */
    uint32_t count;
    NodePortion one, *many; /* the first if `count` is 1 */
} RunningJob;

/* A job further up the queue is to have the node from `from`, and leaves only `spare` to jobs that run past that. */
typedef struct {
    Time from;
    Room spare;
} NodePlan;

typedef struct {
    const Model *model;
    Time now;
    Room *free;           /* by node; can be negative, since a record does not say how a job was spread */
    Time *open_until;     /* by node: 0 if it is closed, else when its next reservation begins or TIME_MAX */
    NodePlan *plans;      /* by node; `from` is TIME_MAX where there is none */
    double *held;         /* by limit */
    double *held_due;     /* by limit: the sum of each job's amount times its `due` */
    int64_t **guaranteed; /* by pool and guarantee: the CPUs that the class has in the pool */
    GArray *running;      /* of RunningJob */
    GArray *unused;       /* of uint32_t: positions in that */
    GArray *portions;     /* of NodePortion: where state_place() or state_place_as_recorded() put a job */
    NodeIndex *index;     /* by group */
    JobHeap changes;      /* of nodes, by when each closes or opens */
    int64_t steps;        /* the work done so far */
} ModelState;

/* With no job running, at the start of the model's stretch. */
ModelState *state_new(const Model *model);
void state_free(ModelState *state);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ModelState, state_free)

/* Time only moves on. */
void state_advance(ModelState *state, Time now);

JobNeed state_need(const ModelState *state, const ModelJob *job);

/* The position in Model.limits of the first that holds the job, or UNKNOWN. */
int64_t state_limit_reached(const ModelState *state, const ModelJob *job);

/* Whether any CPU is free in the owner's queue. */
bool state_queue_has_cpus(const ModelState *state, uint32_t owner);

/* Whether the job fits now, on no group that `barred` (by group; may be NULL) marks. If so, sets `portions`. */
bool state_place(ModelState *state, const JobNeed *need, const bool *barred);
/* Sets `portions` to where the record has the job, or else to where it fits best. Leaves out unknown hosts. */
void state_place_as_recorded(ModelState *state, const ModelJob *job);

/* Whether it would fit if nothing ran: on the nodes that are open for its time limit or, if not `only_open`, on all. */
bool state_could_fit(ModelState *state, const JobNeed *need, bool only_open);

/* Whether it would still fit now if any `kept` nodes were kept for others. */
bool state_fits_without(ModelState *state, const JobNeed *need, int64_t kept);

/* Why it does not fit now, leaving limits aside. */
Obstacle state_obstacle(ModelState *state, const JobNeed *need);

/* Starts a job on `portions`, and returns its position in `running`. */
uint32_t state_start(ModelState *state, const ModelJob *job, Time due);
void state_end(ModelState *state, uint32_t number);

/* How many of the job's CPUs could go on a node that has `free`. */
int64_t state_cpus_that_fit(const JobNeed *need, Room free);
/* Whether the group has the types of GPU that the job needs. */
bool state_group_suits(const ModelGroup *group, const JobNeed *need);

static inline RunningJob *state_running(const ModelState *state, uint32_t position) {
    return &g_array_index(state->running, RunningJob, position);
}

static inline const NodePortion *running_portions(const RunningJob *running) {
    return running->count == 1 ? &running->one : running->many;
}
