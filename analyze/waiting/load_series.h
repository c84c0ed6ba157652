/* Allocation, use and waiting, summed over each hour, day or month of the period. */
#pragma once

#include "analyze/capacity.h"
#include "analyze/slices.h"

/* CPU-seconds, but for `waiting`, which is job-seconds. `used` and `idle` are of the measured runs. */
typedef struct {
    double allocated, measured, used, idle, waiting;
    bool uncounted; /* a run does not say how many CPUs it had */
} LoadSum;

void load_sum_add(LoadSum *sum, const LoadSum *part);

/* A cluster, or one of its queues. */
typedef struct {
    const Cluster *cluster;
    const char *queue;
    LoadSum *sums; /* by bucket */
} Lane;

typedef struct {
    Period period;
    GArray *buckets;  /* of Period */
    GArray *lanes;    /* of Lane, in order of cluster and queue */
    int64_t *lane_of; /* by Owner.index; UNKNOWN if it has none */
} LoadSeries;

/* Each lane is a cluster or, `by_queue`, a queue. `lanes` picks the lanes, and `counted` the runs that are summed in
 * them. */
LoadSeries *load_series_new(const Scope *scope, CalendarUnit unit, bool by_queue, Filter lanes, Filter counted,
                            GError **error);
void load_series_free(LoadSeries *series);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(LoadSeries, load_series_free)

static inline const Lane *load_lane(const LoadSeries *series, size_t lane) {
    return &g_array_index(series->lanes, Lane, lane);
}

static inline Period load_bucket(const LoadSeries *series, size_t bucket) {
    return g_array_index(series->buckets, Period, bucket);
}

/* Loops `bucket` over those that a Period reaches into. */
#define FOR_BUCKETS(bucket, series, stretch)                                                                           \
    for (size_t bucket = slices_find((series)->buckets, (stretch).from);                                               \
         (bucket) < (series)->buckets->len && load_bucket(series, bucket).from < (stretch).to; (bucket)++)

/* The mean CPUs of a cluster or queue over `period`; NAN unless they are known throughout. */
double mean_capacity(const Capacities *capacities, const Cluster *cluster, const char *queue, Period period);
