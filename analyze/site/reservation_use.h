/* What jobs used of reservations. */
#pragma once

#include "analyze/site/capacity.h"
#include "analyze/site/downtime.h"

/* A reservation within the period that is asked about. */
typedef struct {
    const SiteReservation *reservation;
    Period period;
    GHashTable *nodes;    /* a set of names */
    double node_cpus;     /* all that its nodes have; 0 or NAN if that is not known */
    bool whole_nodes;     /* it has all of those */
    const GArray *slices; /* of Period, by which its use is summed */
    GHashTable *used;     /* a resource to its seconds in each of those, from the one in which `period` begins */
} Booking;

/* `cluster` is the capacity of the whole cluster when `period` begins. `slices` must outlive the booking. */
Booking *booking_new(const SiteReservation *reservation, Period period, const GArray *slices, const Capacity *cluster);
void booking_free(Booking *booking);

/* Reads the cluster's runs into `bookings` (of Booking *, by start). A run uses the reservation that it names. One that
 * names none uses those whose whole nodes it is on. It also uses one on part of its nodes if both began in the same
 * second, since sacct then leaves the name out. */
bool bookings_find_use(const GPtrArray *bookings, const Scope *scope, const Cluster *cluster, GError **error);

/* In resource-seconds, in the slices that `period` reaches into. */
double booking_used(const Booking *booking, const char *resource, Period period);
