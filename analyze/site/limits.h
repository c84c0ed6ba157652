/* The limits that hold a job in the queue, of whatever origin, as counters.
 *
 * Slurm's order is applied: for each limit, the partition's QOS comes before the job's (unless that has OverPartQOS),
 * and both before the associations. A group limit of an account binds everyone under it. Where
 * AccountingStorageEnforce leaves limits out, only the partition's own remain. LSF's come from lsb.queues, lsb.users
 * and lsb.resources, and all of them bind, but those that are confined to some hosts are left out. */
#pragma once

#include "analyze/site/site.h"
#include "core/site/limit_types.h"

typedef struct {
    LimitKind kind;
    const char *resource; /* interned: a name on the rate card, or AMOUNT_OF_JOBS */
    double amount;
    const char *name; /* for people: "MaxJobsPU of QOS normal", "GrpTRES of account cfd" */
    const char *key;  /* of the total that its owners count against; the same in any SiteLimits */
} SiteLimit;

typedef struct SiteLimits SiteLimits;

/* As they stood at `time`. `site` must outlive them. */
SiteLimits *site_limits(Site *site, Time time, GError **error);
void site_limits_free(SiteLimits *limits);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SiteLimits, site_limits_free)

/* Of const SiteLimit *: all that bind the jobs of `owner`. `limits` owns the array and remembers it, by Owner.index.
 * A list of queues, which Slurm shows until a job starts, stands for its first. */
const GPtrArray *site_limits_of(SiteLimits *limits, const Owner *owner);

/* Whether the ledger has each source of limits, so that a limit that is not here does not exist: QOS and associations
 * on Slurm, and on LSF the queues, the users and lsb.resources. */
bool site_limits_are_known(const SiteLimits *limits);
