/* Turns a site's habits into jobs, one day at a time. */
#pragma once

#include "tools/jobgen/site.h"

/* One pass of a job through the queue. Times are Unix seconds. */
typedef struct Job {
    const Habit *habit;
    int64_t id;       /* its own, as Slurm gives each array task one */
    int64_t array_id; /* 0 outside an array */
    int task;         /* from 1 */
    int name_number;  /* follows the habit's name, outside arrays */
    int64_t submit, eligible;
    int64_t elapsed, suspended;
    Outcome outcome;
    double busy_cpus, used_gib; /* on each node */
    /* The simulation's: */
    int64_t start, end;
    int nodes[MOST_NODES_PER_JOB]; /* indexes into the pool, rising */
    WaitReason reason;             /* the last, other than resources or priority */
    struct Job *earlier;           /* the run that was requeued as this one; owned */
} Job;

void job_free(Job *job);

/* The next run of a job that was requeued as it ended. Takes over `earlier`. */
Job *job_requeue(Job *earlier, GRand *random);

static inline double job_cpu_seconds(const Job *job) {
    return job->busy_cpus * habit_nodes(job->habit) * (double)job->elapsed;
}

typedef struct {
    const Site *site;
    GRand *random;
    int64_t next_id;
    double *owed; /* for each habit, the jobs that are due and not yet submitted */
} Workload;

void workload_init(Workload *workload, const Site *site, int64_t first_id, GRand *random);
void workload_clear(Workload *workload);

/* Appends the jobs that are submitted in the 24 hours from `midnight`, in order. The caller frees them. */
void workload_day(Workload *workload, int64_t midnight, GQueue *jobs);
