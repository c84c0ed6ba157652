/* The sums of a family: some runs of one user, as one kind of finding sees them. They only add up, so that families
 * can be merged. Hours are those in the period. */
#pragma once

#include "analyze/advice/symptoms.h"

/* Of a figure that runs may differ in. UNKNOWN counts as a low value. */
typedef struct {
    int64_t least, most;
} FamilySpread;

typedef struct {
    int32_t runs, jobs, proofs; /* all; those that show the symptom; those that prove something */
    int32_t kills;              /* runs that may have run out of memory */
    bool picked;                /* one passes the filter */
    bool several_projects, several_queues;
    bool use_may_be_lost;                    /* one of `jobs` was killed, where that can lose its CPU time */
    double hours, measured_hours, job_hours; /* elapsed: of all runs, of those whose use is known, of `jobs` */
    double held, wasted;                     /* as in a Symptom */
    double used_hours;                       /* use times elapsed, over `jobs` */
    double most_used;                        /* NAN if unknown */
    int64_t longest, mem_used, gpu_mem_used; /* the most of any run */
    FamilySpread nodes, tasks, mem_bytes, time_limit;
    FindingStake stake;
    struct {
        const Owner *owner; /* NULL until there are `jobs` */
        const Shape *shape;
        uint32_t job;
        int32_t task;
        double wasted;
    } example; /* the job that wasted the most */
} Family;

/* The family of `run` alone, as far as it is the same for every kind. */
Family family_of_run(const Run *run, Period period);

/* Completes that for one kind, but for its stake. `fraction` of the run is in the period. */
void family_show(Family *family, const Run *run, const Symptom *symptom, double fraction);

/* `sum` may be all zeros. */
void family_add(Family *sum, const Family *part);

static inline double family_efficiency(const Family *family) {
    return 1 - sums_share(family->wasted, family->held);
}
