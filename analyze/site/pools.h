/* LSF's guaranteed resource pools at one moment. Text lasts as long as the Site. */
#pragma once

#include "analyze/site/site.h"

typedef enum { POOL_SLOTS, POOL_HOSTS, POOL_PACKAGE, POOL_RESOURCE, POOL_TYPE_COUNT } PoolType;

/* By PoolType: LSF's word, and what the pool's units are called. */
extern const Label pool_types[];

typedef struct {
    const char *service_class;
    double amount;      /* in the pool's units; NAN for a percentage of a pool whose size is not known */
    const char *access; /* the class's access rules as LSF writes them, or NULL */
    bool inferable;     /* those rules are known, and rest only on what a run records */
} Guarantee;

typedef struct {
    const char *name;
    PoolType type;
    int64_t package_slots;
    const char *package_mem; /* a size whose unit, if it has none, is the cluster's; or NULL */
    const char *resource;    /* of POOL_RESOURCE */
    GHashTable *hosts;       /* a set of names; NULL if it is not confined to some, or no snapshot says */
    bool hosts_listed;       /* one of `hosts` is known to be a host, rather than a group that no snapshot defines */
    bool hosts_exact;   /* `hosts` is all there is to it: no RES_SELECT narrows them, and they are not just unknown */
    double size;        /* in its units; NAN if not known */
    const char *loans;  /* its loan policies as LSF writes them, or NULL */
    GArray *guarantees; /* of Guarantee */
} Pool;

static inline bool pool_has_host(const Pool *pool, const char *name) {
    return !pool->hosts || g_hash_table_contains(pool->hosts, name);
}

/* Whether any listing names a pool or a class. site_periods() must have been asked for SITE_GUARANTEES. */
bool site_has_had_pools(const Site *site);

/* A GArray of Pool, which owns what they hold. */
GArray *site_pools(Site *site, Time time, GError **error);

/* For each of `owners` (of Owner *), the service class that its runs name or, if the export does not say, whose access
 * rules admit it; or NULL. A class that attaches jobs by itself comes before one that does not. The caller frees the
 * array. */
const char **site_service_classes(Site *site, Time time, const GPtrArray *owners, GError **error);
