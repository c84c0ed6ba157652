/* How the jobs of a stretch enter a replay. It is worked out once for all replays. Jobs that never started are left
 * out, since nothing says how long they would have run. */
#pragma once

#include "analyze/schedule/heap.h"
#include "analyze/schedule/jobs.h"

typedef struct {
    /* When each job is ready, or for one that ran before the stretch, its start. Leaves out those in `followers`. */
    JobEvents timed;
    /* Accounting names no dependencies. A job that became ready just as an earlier job of its user ended is taken to
     * depend on that one. The rank of each is the earlier job. */
    JobEvents followers;
    /* A line is one owner's jobs of about one size, which the scheduler takes in the order in which they came. */
    uint32_t *line_of; /* by job */
    uint32_t lines;
} JobArrivals;

/* `cycle` is Model.cycle. */
JobArrivals *arrivals_new(const ModelJobs *jobs, int64_t cycle);
void arrivals_free(JobArrivals *arrivals);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(JobArrivals, arrivals_free)

/* The job that `job` followed, or UNKNOWN: of its user's earlier jobs that ended within `cycle` before it was ready,
 * the last. `ends` are those of `jobs`, in order. */
int64_t arrivals_job_followed(const ModelJobs *jobs, JobEvents ends, const ModelJob *job, int64_t cycle);
