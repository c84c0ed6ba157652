/* When nodes were out of service or set aside. These are events, not settings: all listings of them add up. */
#pragma once

#include "analyze/site/site.h"

typedef struct {
    Period period; /* ends at TIME_MAX if nothing shows that it is over */
    const char *node;
} SiteOutage;

typedef struct {
    Period period; /* those of one name never overlap */
    const char *name;
    const char *const *nodes; /* ends with NULL; empty if it has none, or no listing says */
    SiteAmounts amounts;      /* `cpu`, and any licences or GRES that it names. Fewer CPUs than its nodes have means
                                 that it takes part of them. */
    bool maintenance;         /* Flags=MAINT */
    const char *const *users, *const *accounts; /* who may use it; each ends with NULL */
} SiteReservation;

typedef struct {
    GArray *outages;      /* of SiteOutage, by start. Those of one node never overlap. */
    GArray *reservations; /* of SiteReservation, by start */
    /* Nothing is known of the time before these. Each is TIME_MAX if no listing has been imported. */
    Time outages_known, reservations_known;
    /* When each was last listed, or UNKNOWN. Nothing that began later is known. */
    Time outages_listed, reservations_listed;
} SiteDowntime;

/* Of all time; it lasts as long as `site`. Outages are Slurm's events if any were imported. Otherwise a node that a
 * listing shows as down or drained is out from then until the next listing. */
const SiteDowntime *site_downtime(Site *site, GError **error);
