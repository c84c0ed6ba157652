/* What was kept from jobs: nodes that were down or in maintenance, and reservations that nobody used.
 *
 * Each node counts once at each moment. Down comes before maintenance, and that before any other reservation. Of two
 * reservations that both have a whole node, the one that began later has it. */
#pragma once

#include "analyze/site/capacity.h"
#include "analyze/site/downtime.h"

typedef struct Withheld Withheld;

typedef struct {
    GArray *slices; /* of Period: the scope's period, cut wherever one that is asked about may begin. NULL for hours. */
    bool only_down; /* reserved time is left unknown, which mostly spares reading the runs */
} WithheldQuery;

/* Of one cluster in the scope's period, whatever its filter. It reads the runs if there were reservations.
 * `capacities` must outlive it. */
Withheld *withheld_new(const Scope *scope, const Capacities *capacities, const Cluster *cluster, WithheldQuery query,
                       GError **error);
void withheld_free(Withheld *withheld);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Withheld, withheld_free)

/* One resource of the cluster, or of one queue. */
typedef struct {
    const char *queue; /* NULL for the cluster */
    const char *resource;
} Supply;

/* What it had, less the nodes that were out of service. `withheld` owns both. */
Curve *withheld_capacity(Withheld *withheld, Supply supply);
Curve *withheld_in_service(Withheld *withheld, Supply supply);

/* In resource-seconds. NAN if no listing of outages, or of reservations, reaches the period, or if it does
 * not say enough. */
double withheld_down(Withheld *withheld, Supply supply, Period period);
double withheld_reserved(Withheld *withheld, Supply supply, Period period);

/* Of const SiteReservation *: those in the period. */
const GPtrArray *withheld_reservations(const Withheld *withheld);
/* The part of withheld_reserved() that is from the one at `index`. */
double withheld_unused(Withheld *withheld, guint index, Supply supply, Period period);
