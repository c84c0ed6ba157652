/* What a queue or a cluster could run at a time: from the settings where they say, else from the node snapshots. */
#pragma once

#include "analyze/measure/scope.h"
#include "analyze/site/curve.h"
#include "analyze/site/site.h"

typedef struct {
    Period period;       /* for which it holds */
    Room total;          /* total.cpus is UNKNOWN if the capacity is not known */
    size_t node_count;   /* 0 unless the capacity is the sum of known nodes */
    bool shared;         /* the queue has no capacity of its own, so this is the whole cluster's */
    SiteAmounts amounts; /* of each resource whose amount is known, but licences */
    /* What the listings say, whatever the settings do: */
    const SiteLayout *layout; /* NULL outside all time */
    const SiteQueue *queue;   /* NULL for the whole cluster, and for a queue that no listing has */
    bool is_cluster;
} Capacity;

/* Each layout is worked out when it is first asked for, so threads must not share one. */
typedef struct Capacities Capacities;

Capacities *capacities_new(const Scope *scope, GError **error);
/* As they would be if `cluster` had the Snapshots of `proposal`; see site_propose(). */
Capacities *capacities_proposed(const Scope *scope, const Cluster *cluster, const GArray *proposal, GError **error);
void capacities_free(Capacities *capacities);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Capacities, capacities_free)

/* Never NULL, and lasts as long as `capacities`. A NULL `queue` is the whole cluster, with each node counted once.
 * Queues may have nodes in common. It looks the queue up by name, so ask once for each Owner, not for each run. */
const Capacity *capacity_at(const Capacities *capacities, const Cluster *cluster, const char *queue, Time time);

/* The node of that name, if the listings put it there; else NULL. */
const SiteNode *capacity_node(const Capacity *capacity, const char *name);

/* Whether both are sums of nodes, and `outer` has all those of `inner`. */
bool capacity_contains(const Capacity *outer, const Capacity *inner);

/* Adds what it had of any resource in `period`, down or not; NAN where that is not known. Licences belong to the
 * cluster, so each queue has them all. */
void capacity_add_to(const Capacities *capacities, const Cluster *cluster, const char *queue, const char *resource,
                     Period period, Curve *curve);
/* The mean of that. */
double capacity_mean(const Capacities *capacities, const Cluster *cluster, const char *queue, const char *resource,
                     Period period);

/* Of interned names: each resource that the cluster had some of in `period`. The caller frees the array. */
GPtrArray *capacity_resources(const Capacities *capacities, const Cluster *cluster, Period period);

/* The Site from which the cluster's capacities were read. */
Site *capacities_site(const Capacities *capacities, const Cluster *cluster);

/* The scope's period, less the time before the cluster's first run and after its last where that is over a day. Nothing
 * says that the cluster stood unused then. If none is left, `from` is not before `to`. */
Period capacity_period_with_runs(const Scope *scope, const Cluster *cluster);
