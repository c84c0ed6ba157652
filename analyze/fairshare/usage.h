/* Each owner's usage, summed in one pass over the runs. */
#pragma once

#include "analyze/fairshare/tariff.h"

/* Usage within a period, not decayed. Times are in seconds. */
typedef struct {
    double charged;     /* in the scheduler's units: by billing weights and usage factors */
    double allocated;   /* CPU time */
    double consumed;    /* CPU time; all that was allocated where it was not measured or may be lost */
    double measured;    /* the part of `allocated` whose use was measured */
    double idle;        /* CPU time that users may be blamed for */
    double waited;      /* by all jobs; NAN if some have no time of submission */
    double ready;       /* the part of `waited` in which the jobs were free to start */
    double delayed;     /* what jobs could have been charged had there been room for them */
    double limited;     /* the same, where a limit or a licence held them back, */
    double unexplained; /* and where they had room and nothing shows why they waited */
    double jobs;        /* that waited or ran */
} ShareUsage;

/* What the scheduler remembers at the moment. Times are in seconds. */
typedef struct {
    double charged, consumed; /* as in a ShareUsage, decayed */
    /* The terms of LSF's priority: */
    double cpu_time, run_time, gpu_run_time, committed_time, slots;
} Recent;

/* Whether enough was measured for `consumed` to be a figure rather than a guess. */
static inline bool share_usage_is_measured(const ShareUsage *tally) {
    return tally->measured >= tally->allocated / 2;
}

/* The CPU time that fairshare takes a run to have consumed, of the `allocated` CPU-seconds. */
double share_consumed_seconds(const Run *run, double allocated);

void share_usage_add(ShareUsage *sum, const ShareUsage *part);
void recent_add(Recent *sum, const Recent *part);

typedef struct {
    Period period;
    ShareUsage *tallies; /* by Owner.index */
    bool repeats;        /* it has the period of the first window, and shares its tallies */
} Window;

/* CPU-seconds allocated in `cluster` or, for NULL, in all. */
double window_allocated(const Window *window, const Scope *scope, const Cluster *cluster);

typedef struct {
    Window *windows; /* those asked for, in that order */
    size_t window_count;
    Recent *recent[HALF_LIVES]; /* by Owner.index */
} OwnerShares;

/* `tariffs` is by Owner.index, and NULL for an owner to leave out. The periods after the first follow one
 * another, and runs without dates fall in the first. `also`, unless it is NULL, sees each of their runs once.
 * What held work back is left to demand.h. */
OwnerShares *owner_shares_new(const Scope *scope, const ShareTariff *const *tariffs, Time at, const GArray *periods,
                              RunVisitor *also, void *data, GError **error);
void owner_shares_free(OwnerShares *usage);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(OwnerShares, owner_shares_free)

/* Only what the scheduler remembers at `at`, by Owner.index. The caller frees it. */
Recent *owner_recent_usage(const Scope *scope, const ShareTariff *const *tariffs, Time at, GError **error);
