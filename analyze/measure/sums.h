/* The sums behind every figure. They only add up, so those of any parts give those of the whole. */
#pragma once

#include "analyze/measure/resources.h"
#include "core/base/packing.h"

/* Of one resource. Amounts are as in a ResourceUse. */
typedef struct {
    double counted_runs;                        /* whose allocation, even of 0, is known */
    double measured_runs, mean_runs, peak_runs; /* with a measurement, and those of them on these two bases */
    double allocated;
    double measured; /* the part of `allocated` that the measured runs had */
    double used, idle, excess;
    double avoidable;                    /* the part of `idle` that users chose, from a TotalsHook */
    double amount, idle_amount;          /* at list price, from a Pricer */
    double priced_parts, unpriced_parts; /* of runs: those in `amount`, and those that have no price */
} ResourceSums;

/* GPU memory, of the runs in which it was measured. Each run's peak counts by the GPU-seconds that the run held. */
typedef struct {
    double seconds, used;       /* GPU-seconds, and those times the peak bytes on one GPU */
    double sized_seconds, size; /* the same for the bytes that one GPU has, where the record says */
} CardSums;

/* Of one group. Start from all zeros. Every member before `seen` is a double. */
typedef struct {
    double runs, open_runs;         /* that waited or ran; the latter had not ended */
    double jobs;                    /* that ran or, in sums of waits, that waited */
    double failed_jobs, failed_cpu; /* of those that ran, and their allocated CPU-seconds */
    double limit, limited;          /* CPU-seconds: within the time limits, and elapsed in the runs that have one */
    double waited;                  /* job-seconds */
    double nodes, billing;          /* seconds of those, for charges; NAN if a run does not say */
    union {
        ResourceSums cpu;
        ResourceSums resource; /* a group with the key `resource` has that one alone */
    };
    ResourceSums memory, gpu;
    CardSums cards; /* with the key `resource` */
    Period seen;    /* from the first submission to the last end among `runs` */
} Sums;

void sums_add(Sums *restrict sum, const Sums *restrict part);

/* Adds a run's part in a stretch of time. Its CPUs alone take half the time. */
void sums_add_running(Sums *sums, const Run *run, RunPart part, bool only_cpu);
/* Adds that it waited or ran in `slice`, and how long it waited then. */
void sums_add_presence(Sums *sums, const Run *run, Period slice);
/* Takes out again what that adds. */
void sums_drop_presence(Sums *sums);
/* Moves what counts runs, and so must not be added for each day of one run, from `sums` to `counts`. */
void sums_move_counts(Sums *sums, Sums *counts);
bool sums_are_empty(const Sums *sums);

enum { SUMS_PACKED_MAX = sizeof(Sums) / sizeof(double) * PACKED_NUMBER_MAX + PACKED_NUMBER_MAX };

/* Without loss. Returns where the next thing goes. */
uint8_t *sums_pack(const Sums *sums, uint8_t at[static SUMS_PACKED_MAX]);
void sums_unpack(Packed *packed, Sums *sums);

static inline void sums_add_use(ResourceSums *sums, ResourceUse use) {
    if (isnan(use.allocated))
        return;
    sums->counted_runs++;
    sums->allocated += use.allocated;
    if (isnan(use.used))
        return;
    sums->measured_runs++;
    sums->mean_runs += use.basis == BASIS_MEAN;
    sums->peak_runs += use.basis == BASIS_PEAK;
    sums->measured += use.allocated;
    sums->used += use.used;
    sums->idle += MAX(use.allocated - use.used, 0);
    sums->excess += use.excess;
}

static inline void sums_add_cards(CardSums *sums, ResourceUse use) {
    if (!(use.card_used > 0 && use.allocated > 0))
        return;
    sums->seconds += use.allocated;
    sums->used += use.allocated * use.card_used;
    sums->sized_seconds += use.card_size > 0 ? use.allocated : 0;
    sums->size += use.allocated * use.card_size;
}

/* For a group with the key `resource`. */
static inline void sums_add_resource(Sums *sums, ResourceUse use) {
    sums->jobs++;
    sums_add_use(&sums->resource, use);
    sums_add_cards(&sums->cards, use);
}

/* `part` / `whole`, or NAN if there is no whole. */
static inline double sums_share(double part, double whole) {
    return whole > 0 ? part / whole : NAN;
}

/* NAN if no run has what the figure needs. */
static inline double sums_hours(double seconds, double runs) {
    return runs > 0 ? seconds / HOUR : NAN;
}

static inline double sums_allocated_hours(const ResourceSums *sums) {
    return sums_hours(sums->allocated, sums->counted_runs);
}

static inline double sums_efficiency(const ResourceSums *sums) {
    return sums_share(sums->used, sums->measured);
}

static inline double sums_measured_share(const ResourceSums *sums) {
    return sums_share(sums->measured, sums->allocated);
}

/* The mean over `period` of the CPUs or other resource allocated; NAN if a run does not say how many it had. */
double sums_mean_allocated(const Sums *sums, Period period);
/* The mean of `seconds`, a sum over the measured runs; NAN if something ran and nothing was measured. */
double sums_mean_measured(const Sums *sums, double seconds, Period period);
