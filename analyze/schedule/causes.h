/* What held each waiting job at each moment of a stretch, by the state that the record gives the model. */
#pragma once

#include "analyze/schedule/sweep.h"

/* It holds until the next of its kind. */
typedef struct {
    uint32_t from;
    uint32_t kind;
    /* With OBSTACLE_LIMIT, a position in Model.limits. With OBSTACLE_NONE, the earliest start of a job for which room
     * was being kept on the same nodes; UINT32_MAX if there was none. */
    uint32_t detail;
    uint8_t obstacle;
    bool all_open; /* no node of its queue was closed, or soon to be */
} ModelCause;

typedef struct {
    GArray *all;     /* of ModelCause, by kind and time */
    uint32_t *first; /* by kind, and one more: where its own begin */
    int64_t step;    /* the most seconds for which a change went unseen */
} ModelCauses;

/* Of a record that has its kinds. `watcher` may be NULL. */
ModelCauses *causes_new(const Model *model, const JobRecord *record, SweepWatcher *watcher, void *data);
void causes_free(ModelCauses *causes);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ModelCauses, causes_free)

/* The cause of that kind which holds at `time`, or else its first. *end is after its last. */
const ModelCause *causes_from(const ModelCauses *causes, uint32_t kind, Time time, const ModelCause **end);

/* The scheduler takes up to `cycle` to see that an obstacle has gone. If `cause` is such a short spell of room in
 * `wait`, this is the obstacle before it; otherwise it is `cause`. */
const ModelCause *causes_as_seen(const ModelCauses *causes, const ModelCause *cause, Period wait, int64_t cycle);
