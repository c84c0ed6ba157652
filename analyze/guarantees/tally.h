/* The running sums behind one row of the guarantees table. */
#pragma once

#include "analyze/scope.h"
#include "sql/pools.h"

/* Amounts are in the pool's units, and sums in those times seconds. */
typedef struct {
    const char *pool, *service_class;
    /* As last configured: */
    PoolType type;
    double amount;
    const char *access, *loans;
    double peak, peak_used, guaranteed, consumed, used, loaned;
    double blocked; /* seconds that jobs waited */
    bool waited, sampled;    /* whether any job of the cluster did, and whether a sample says why */
    bool recorded, inferred; /* whether any run was attached in that way */
    bool unattached;         /* some runs name no class, and its rules cannot tell whether they are its own */
    bool hosts_unknown, hosts_inexact;
    bool wanted; /* a run of the class passes the filter */
} Tally;

/* The tally of that guarantee among `tallies` (a GPtrArray that owns them), added if it is new. */
Tally *tally_of(GPtrArray *tallies, const Pool *pool, const Guarantee *guarantee);

/* These add what happened in the scope's period, throughout which the site had `pools` (of Pool). */
bool tally_use(const Scope *scope, const Cluster *cluster, const GArray *pools, const char *const *classes,
               GPtrArray *tallies, GError **error);
bool tally_blocked(const Scope *scope, const Cluster *cluster, Site *site, const GArray *pools,
                   const char *const *classes, GPtrArray *tallies, GError **error);

/* The class that the owner's runs name or, if they name none, `classes` has for its index. May be NULL. */
static inline const char *class_of(const Owner *owner, const char *const *classes) {
    return owner->service_class ? owner->service_class : classes[owner->index];
}
