/* The model of one cluster's scheduler for one stretch of time: its nodes, queues, limits, licences, downtime and
 * guarantees, as flat arrays. It does not change while jobs run; that is ModelState (state.h).
 *
 *     stretches.h          the times for which one model holds
 *     jobs.h, model.h      what is read from the ledger
 *     record.h             when the jobs really became ready, started and ended
 *     survey.h             corrects the model by the record, and infers the limits that were not imported
 *     state.h              what is free, and what keeps a job from starting
 *     sweep.h, causes.h    the state as the record has it, and from that why each job waited
 *     replay.h             the state as the model's own scheduler makes it, by priority.h and backfill.h
 *     prediction.h         replays with and without a change, set against the record */
#pragma once

#include "analyze/schedule/jobs.h"
#include "analyze/site/capacity.h"
#include "analyze/site/limits.h"
#include "analyze/site/scheduling.h"
#include "core/run/holding.h"

/* Stands for memory or GPUs of which no lack is ever found. */
#define MODEL_PLENTY (INT64_C(1) << 61)

typedef struct {
    const char *name; /* NULL for one that stands for a whole queue or cluster, of which only totals are known */
    Room size;
    Room stated; /* its size by the configuration, before the record corrected it */
    uint32_t group;
    uint32_t first_closure, closure_count; /* in Model.closures */
    bool assumed;                          /* its size is only the most that was seen in use */
} ModelNode;

/* Neighbouring nodes that are in the same queues and the same guaranteed pool, and have the same types of GPU. */
typedef struct {
    uint32_t first, count;
    SiteAmounts gres;
    int32_t pool; /* in Model.pools, or UNKNOWN */
} ModelGroup;

typedef struct {
    const char *name; /* "" if the runs name none */
    GArray *groups;   /* of uint32_t, in the order in which they are filled */
    int64_t tier, priority_factor;
    int64_t max_time; /* seconds, or UNKNOWN */
} ModelQueue;

typedef struct {
    uint32_t node;
    Period period;
    bool reservation; /* it is known beforehand, so no job starts that could run into it */
    bool disproved;   /* the record shows that jobs started in it */
} ModelClosure;

typedef enum { OF_JOBS, OF_CPUS, OF_MEMORY, OF_GPUS, OF_NODES, OF_BILLING, OF_HOLDING } ModelMeasure;

typedef enum {
    LIMIT_IMPORTED,
    LIMIT_INFERRED,  /* from a steady peak */
    LIMIT_SUSPECTED, /* it may be one, until the survey decides */
    LIMIT_VOID,      /* there is none, or the record shows that it was not enforced */
} LimitStatus;

/* A limit, or the tokens of a licence. */
typedef struct {
    const char *key;  /* with `name`, the same for the same limit in any model */
    const char *name; /* for people; interned */
    LimitKind kind;
    ModelMeasure measure;
    const char *resource; /* interned */
    double amount;
    WaitCategory category;
    LimitStatus status;
} ModelLimit;

typedef struct {
    GArray *guarantees;    /* of int64_t: the CPUs that are guaranteed to each service class */
    int32_t *guarantee_of; /* by Owner.index: a position in those, or UNKNOWN */
    bool *borrows;         /* by Owner.index: its queue may have what the classes do not use */
    int64_t loan_seconds;  /* the longest time limit of a job that borrows, or UNKNOWN */
    int64_t retained;      /* CPUs that are never lent */
} ModelPool;

/* That a limit holds for an owner. */
typedef struct {
    uint32_t limit; /* in Model.limits */
    ModelMeasure measure;
} ModelBinding;

typedef struct {
    uint32_t queue;                    /* in Model.queues */
    int32_t pooled;                    /* the node that stands for the whole of that, or UNKNOWN */
    uint32_t first_limit, limit_count; /* in Model.bindings */
} ModelOwner;

/* A trial of more, or with a negative `count` fewer, of one thing. */
typedef struct {
    const char *what; /* a queue, for nodes like its commonest; or "license:NAME" */
    int64_t count;
} ModelAddition;

typedef struct {
    const Scope *scope;
    const ModelJobs *jobs;
    Site *site;
    Time moment; /* of the configuration */
    GStringChunk *text;

    GArray *nodes, *groups, *queues; /* of ModelNode, ModelGroup and ModelQueue */
    GHashTable *node_places;         /* a name to its position in `nodes`, from 1 */
    int32_t *node_of_host;           /* by position in ModelJobs.hosts; UNKNOWN if there is no such node */
    GArray *closures;                /* of ModelClosure, by node */
    GArray *pools;                   /* of ModelPool */
    GArray *limits;                  /* of ModelLimit */
    GArray *bindings;                /* of ModelBinding */
    GHashTable *licences;            /* an interned "license:NAME" to its position in `limits`, from 1 */
    ModelOwner *owners;              /* by Owner.index */

    SiteScheduling scheduling;
    int64_t cycle;   /* the most seconds before the scheduler looks at a job again */
    int64_t lag;     /* the seconds from a job's end until another can start in its place */
    bool holds_room; /* room is kept for a job that does not fit yet, and no later job may delay it */
    bool counts_memory, counts_gpus;
    bool limits_known, outages_known;
    const char *not_added; /* the queue of a ModelAddition whose nodes are not known, or NULL */
} Model;

/* By the configuration at `moment`. `additions` is of ModelAddition and may be NULL. The arguments must outlive it. It
 * is of no use until model_survey() or model_adopt() has been called. */
Model *model_new(const Scope *scope, const ModelJobs *jobs, const Capacities *capacities, Time moment,
                 const GArray *additions, GError **error);
void model_free(Model *model);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Model, model_free)

static inline ModelNode *model_node(const Model *model, size_t index) {
    return &g_array_index(model->nodes, ModelNode, index);
}

static inline const ModelGroup *model_group(const Model *model, size_t index) {
    return &g_array_index(model->groups, ModelGroup, index);
}

static inline const ModelQueue *model_queue(const Model *model, size_t index) {
    return &g_array_index(model->queues, ModelQueue, index);
}

static inline const ModelQueue *model_queue_of(const Model *model, uint32_t owner) {
    return model_queue(model, model->owners[owner].queue);
}

static inline ModelClosure *model_closure(const Model *model, const ModelNode *node, uint32_t nth) {
    return &g_array_index(model->closures, ModelClosure, node->first_closure + nth);
}

/* Its position in Model.nodes, or UNKNOWN. */
static inline int32_t model_find_node(const Model *model, const char *name) {
    return GPOINTER_TO_INT(g_hash_table_lookup(model->node_places, name)) - 1;
}

static inline ModelLimit *model_limit(const Model *model, size_t index) {
    return &g_array_index(model->limits, ModelLimit, index);
}

/* Of all nodes. Memory and GPUs are those of the nodes for which they are known. */
Room model_size(const Model *model);

/* The node that stands for the whole of the owner's queue; NULL if its nodes are known one by one. */
static inline ModelNode *model_pooled_node(const Model *model, uint32_t owner) {
    const int32_t node = model->owners[owner].pooled;
    return node == UNKNOWN ? NULL : model_node(model, (size_t)node);
}

/* A job's part in one limit. */
typedef struct {
    uint32_t limit; /* in Model.limits */
    double amount;  /* above 0 */
    uint32_t next;  /* of the owner's bindings, and then of the job's holdings */
} LimitUse;

/* The tokens or GPUs of that name which a shape holds. */
double model_held_amount(const Shape *shape, const char *resource);

static inline double model_bound_amount(const Model *model, ModelBinding binding, const Shape *shape) {
    switch (binding.measure) {
    case OF_JOBS:
        return 1;
    case OF_CPUS:
        return (double)(shape->cpus > 0 ? shape->cpus : shape->requested_cpus);
    case OF_MEMORY:
        return (double)shape->mem_bytes / GIB;
    case OF_GPUS:
        return (double)shape->gpus;
    case OF_NODES:
        return (double)shape->nodes;
    case OF_BILLING:
        return (double)shape->billing;
    default:
        return model_held_amount(shape, model_limit(model, binding.limit)->resource);
    }
}

static inline bool model_next_limit(const Model *model, uint32_t owner, const Shape *shape, LimitUse *use) {
    const ModelOwner *bound = &model->owners[owner];
    while (use->next < bound->limit_count) {
        const ModelBinding binding = g_array_index(model->bindings, ModelBinding, bound->first_limit + use->next++);
        use->limit = binding.limit;
        use->amount = model_bound_amount(model, binding, shape);
        if (use->amount > 0)
            return true;
    }
    while (model->jobs->licences->len > 0 && use->next < bound->limit_count + shape->holding_count) {
        const Holding *held = &shape->holdings[use->next++ - bound->limit_count];
        const uint32_t place = GPOINTER_TO_UINT(g_hash_table_lookup(model->licences, held->resource));
        use->limit = place - 1;
        use->amount = (double)held->peak / 1000;
        if (place > 0 && use->amount > 0)
            return true;
    }
    return false;
}

/* Loops the LimitUse `use` over the limits that a job counts in: those of its owner, then its licences. */
#define MODEL_LIMITS_FOR_EACH(use, model, owner, shape)                                                                \
    for (LimitUse use = {0}; model_next_limit(model, owner, shape, &(use));)

/* Whether the model knows of anything that could hold such a job: a limit, or the size of its queue. */
static inline bool model_may_hold(const Model *model, uint32_t owner, const Shape *shape) {
    const ModelNode *pooled = model_pooled_node(model, owner);
    return !pooled || !pooled->assumed || model_next_limit(model, owner, shape, &(LimitUse){0});
}

/* A limit on single jobs that such a job exceeds, so that it can never start; or NULL. */
const ModelLimit *model_refusal(const Model *model, uint32_t owner, const Shape *shape);

/* Parts of model_new(). */
bool model_read_pools(Model *model, const SiteLayout *layout, GHashTable *pool_of_host, GError **error);
bool model_read_nodes(Model *model, const Capacities *capacities, const GArray *additions, GError **error);
bool model_read_limits(Model *model, const GArray *additions, GError **error);
