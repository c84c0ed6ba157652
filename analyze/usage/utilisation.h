/* How full each resource was: its capacity, and the means of what was down, reserved, allocated and used. */
#pragma once

#include "analyze/site/capacity.h"
#include "core/table/table.h"

/* What the clusters had and what was kept from jobs in the scope's period, for several questions about it. */
typedef struct Utilisation Utilisation;

/* It copies the Scope, but what that points to must outlive it, as must `capacities`. `with_reserved` makes it
 * read the runs where there were reservations; without, `reserved` is unknown. */
Utilisation *utilisation_new(const Scope *scope, const Capacities *capacities, bool with_reserved, GError **error);
void utilisation_free(Utilisation *utilisation);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Utilisation, utilisation_free)

typedef struct {
    const char *by;        /* keys, as for `load`; without one of time, a row is the whole period. May be NULL. */
    const char *resources; /* as for resource_set_new(); NULL for all but `node` and `billing` */
    bool with_peaks;       /* follows each run, for peak, hours_full, served_95 and served_99; else those are unknown */
    bool within_runs; /* leaves out the time before a cluster's first run and after its last, if it is over a day */
} UtilisationQuery;

/* The keys, `resource`, and the columns in utilisation.c. A cluster has rows for each resource that it has or that its
 * runs held. With no key but time and queue the figures are those of whole clusters or queues. */
Table *utilisation_table(const Utilisation *utilisation, UtilisationQuery query, GError **error);

/* A row for each reservation but those for maintenance, with the most unused CPU-hours first. */
Table *utilisation_of_reservations(const Utilisation *utilisation);
