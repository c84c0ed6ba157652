/* What the parts of analyze/site/limits.h share. */
#pragma once

#include "analyze/site/limits.h"
#include "analyze/site/private.h"

struct SiteLimits {
    Site *site;
    Time time;
    GPtrArray *trees;     /* of ShareTree *: that of the associations, if it is known */
    GHashTable *counters; /* a SiteLimit.key to its SiteLimit */
    GHashTable *by_owner; /* Owner.index to the answer of site_limits_of() */
    GHashTable *members;  /* a list of members to its Names */
};

/* The limits of one owner, while they are gathered. */
typedef struct {
    SiteLimits *limits;
    const Owner *owner;
    SiteEntry queue;
    GPtrArray *found;
} LimitSearch;

/* Adds a limit, which is one counter for all that give the same name, resource and `sharers`. That may be NULL. */
void limits_bind(LimitSearch *search, SiteLimit limit, const char *sharers);

/* Slurm's QOS and associations, and LSF's users and general limits. */
void limits_add_of_associations(LimitSearch *search);
void limits_add_of_rules(LimitSearch *search);
