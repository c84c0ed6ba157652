/* The running sums behind one row of the guarantees table, and the parts that add to them. */
#pragma once

#include "analyze/measure/scope.h"
#include "analyze/site/pools.h"

/* Of runs that started: from when each could have, until it did. */
typedef struct {
    double runs, seconds;
} StartDelay;

static inline void start_delay_add(StartDelay *sum, StartDelay part) {
    sum->runs += part.runs;
    sum->seconds += part.seconds;
}

typedef struct {
    StartDelay own, others; /* of the class, and of the runs of no class of its pool */
} QueueDelays;

/* Amounts are in the pool's units, and sums in those times seconds. */
typedef struct {
    const char *pool, *service_class;
    /* As last configured: */
    PoolType type;
    double amount;
    const char *access, *loans, *resource;
    GHashTable *delays; /* a queue, or "", to its QueueDelays */
    double peak, peak_used, guaranteed, consumed, used, loaned;
    double unused_slots;     /* slot-seconds; NAN for a resource */
    double blocked;          /* seconds that jobs waited */
    bool waited, explained;  /* whether any job of the cluster did, and whether a sample or the model says why */
    bool recorded, inferred; /* whether any run was attached in that way */
    bool unattached;         /* some runs name no class, and its rules cannot tell whether they are its own */
    bool size_unknown;       /* of a run of the class, before it was resized */
    bool hosts_unknown, hosts_inexact;
    bool wanted; /* a run of the class passes the filter */
} GuaranteeSums;

/* An empty GPtrArray that owns its GuaranteeSums. */
GPtrArray *tallies_new(void);
/* That of the guarantee, added if it is new. */
GuaranteeSums *tally_of(GPtrArray *tallies, const Pool *pool, const Guarantee *guarantee);

Table *tally_table_new(void);
/* Adds its row and notes. `capacity` is in CPU-seconds. With `personal` the row names no users. */
void tally_add_row(Table *table, const Cluster *cluster, const GuaranteeSums *tally, double capacity, bool personal);

/* A cluster's configuration in a stretch of time in which it does not change. */
typedef struct {
    const Cluster *cluster;
    Period period;
    SiteLayout *layout;
    GArray *pools;        /* of Pool; never empty */
    const char **classes; /* by Owner.index: from site_service_classes() */
} Setup;

/* Adds what was used under `setups`, a GArray of Setup in order, in one scan. */
bool tally_use(const Scope *scope, const GArray *setups, GPtrArray *tallies, GError **error);

/* How long each owner's jobs waited for what was guaranteed to others, in each of `stretches` (of Period). */
typedef struct Blocked Blocked;
Blocked *blocked_new(const Scope *scope, const Cluster *cluster, const GArray *stretches);
void blocked_free(Blocked *blocked);
/* A WaitVisitor, whose data is a Blocked. */
void blocked_add(const Run *run, const WaitPart *parts, size_t count, void *data);
/* Adds those of the stretch that is the setup's. */
void tally_blocked(const Blocked *blocked, const Setup *setup, GPtrArray *tallies);
