/* The moments at which the jobs of a stretch really became ready, started and ended, each in order. */
#pragma once

#include "analyze/schedule/heap.h"
#include "analyze/schedule/model.h"
#include "core/base/numbering.h"

#define NO_KIND UINT32_MAX

/* Jobs that wait and have the same owner and shape are of one kind: whatever holds one holds them all. */
typedef struct {
    const ModelJobs *jobs;
    JobEvents starts; /* of all; for one that never started, when it left */
    JobEvents ends;   /* of those that ran for some time */
    /* From job_record_find_kinds(): */
    JobEvents readies;  /* of the jobs that have a kind */
    uint32_t *kind_of;  /* by job; or NO_KIND */
    uint32_t *examples; /* by kind: one such job */
    Numbering kinds;
} JobRecord;

static inline bool model_job_ran_in(const ModelJob *job, Period period) {
    return period_overlap((Period){job->start, job->end}, period) > 0;
}

JobRecord *job_record_new(const ModelJobs *jobs);
void job_record_free(JobRecord *record);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(JobRecord, job_record_free)

/* Gives a kind to each job that waited, if model_may_hold() it. */
void job_record_find_kinds(JobRecord *record, const Model *model);

/* The same, and forgets the other jobs, which bear on no job that the model may hold. */
void job_record_narrow(JobRecord *record, const Model *model);

/* Frees all that the next function does not need. */
void job_record_keep_only_kinds(JobRecord *record);

/* UNKNOWN if no such job waited. */
int64_t job_record_kind(const JobRecord *record, uint32_t owner, const Shape *shape);

static inline const ModelJob *job_record_example(const JobRecord *record, uint32_t kind) {
    return &record->jobs->at[record->examples[kind]];
}

/* The job of one event. Events are gone through in order and jobs are not, so it asks memory for a later one. */
static inline const ModelJob *job_record_at(const JobRecord *record, JobEvents events, size_t event) {
    enum { AHEAD = 8 };
    if (event + AHEAD < events.count)
        __builtin_prefetch(&record->jobs->at[heap_job(events.at[event + AHEAD])]);
    return &record->jobs->at[heap_job(events.at[event])];
}
