/* The jobs of one cluster in one stretch of time, in the 32 bytes each that the model needs. */
#pragma once

#include "analyze/measure/scope.h"

typedef enum {
    MODEL_JOB_STARTED = 1 << 0,
    MODEL_JOB_RESERVED = 1 << 1, /* it ran in a reservation */
    MODEL_JOB_TIMED = 1 << 2,    /* it became ready at a time that its user chose, and not when another job ended */
    MODEL_JOB_OWN = 1 << 3,      /* this bit and the higher ones are a ModelJobHook's */
} ModelJobFlag;

typedef struct {
    const Shape *shape;
    uint32_t queued;
    uint32_t ready;      /* from then on only the scheduler kept it from starting */
    uint32_t start, end; /* if it never started, both are when it left the queue or was last seen */
    uint32_t owner : 24; /* Owner.index */
    uint32_t busy : 8;   /* percent of its CPU time that fairshare takes it to have consumed */
    uint32_t place : 24; /* in ModelJobs.places; 0 if the record names no hosts */
    uint32_t flags : 8;  /* ModelJobFlag bits */
} ModelJob;

/* The highest `owner` and `place`. */
#define MODEL_JOB_MASK 0xFFFFFFU

typedef struct {
    uint32_t host; /* in ModelJobs.hosts */
    int32_t cpus;  /* UNKNOWN unless the record says */
} PlaceHost;

/* A list of hosts. */
typedef struct {
    uint32_t first, count; /* in ModelJobs.place_hosts */
} JobPlace;

typedef struct {
    const Cluster *cluster;
    Period period;
    ModelJob *at; /* in the order of runs_each() */
    uint32_t count;
    const Owner **owners; /* by Owner.index; NULL for one that has no job here */
    size_t owner_count;
    GPtrArray *hosts;    /* of names */
    GArray *places;      /* of JobPlace */
    GArray *place_hosts; /* of PlaceHost */
    GPtrArray *licences; /* of interned "license:NAME": those that any job asked for */
} ModelJobs;

/* Sees each job as it is added. `run` has its text. */
typedef void ModelJobHook(const Run *run, ModelJob *job, void *data);

/* Of every run with dates that waited or ran in `period`, whatever the scope's filter. `hook` may be NULL. */
ModelJobs *model_jobs_new(const Scope *scope, const Cluster *cluster, Period period, ModelJobHook *hook, void *data,
                          GError **error);
void model_jobs_free(ModelJobs *jobs);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ModelJobs, model_jobs_free)

/* ModelJob.ready. Where the record shows that something of its own may have held a job, but not until when, that is
 * the end of its wait. */
Time model_ready_time(const Run *run);
/* Whether it had a dependency, and nothing shows when that was met. */
bool model_dependency_hides_ready(const Run *run);

static inline bool model_job_started(const ModelJob *job) {
    return (job->flags & MODEL_JOB_STARTED) != 0;
}
