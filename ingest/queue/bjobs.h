/* What the forms of bjobs share. LSF gives a job several reasons, each for some hosts, and they share its wait. */
#pragma once

#include "ingest/queue/sampler.h"

/* How telling a reason is. */
typedef enum { REASON_EXCLUDES_HOSTS, REASON_OF_HOSTS, REASON_OF_JOB } ReasonRank;

typedef struct {
    uint32_t job;
    int32_t task;
    bool held;          /* its state is PSUSP */
    bool non_candidate; /* the reasons now being offered are for hosts that it cannot use */
    ReasonRank rank;    /* of `reasons` */
    GArray *reasons;    /* the most telling so far, in order of their texts */
    GHashTable *ranks;  /* of the texts met so far, plus 1: the table of reasons is slow to search */
} PendingJob;

PendingJob pending_job_init(void);
void pending_job_clear(PendingJob *job);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(PendingJob, pending_job_clear)

/* Begins the next job, and returns whether `state` is a pending one. */
bool pending_job_begin(PendingJob *job, uint32_t id, int32_t task, Span state);

/* Offers a line of reasons: "text;", "text: 3 hosts;" or "text: host1, host2;", or a heading of `bjobs -p2`. Reasons
 * for the whole job displace those for some hosts, which displace those that only rule hosts out. Returns false if the
 * line is none of these. */
bool pending_job_offer(PendingJob *job, Span line);

/* Weights the reasons by their hosts. Returns false, and adds nothing, if no reason was offered. */
bool pending_job_add(const PendingJob *job, Sampler *sampler);

/* The index at the end of an array element's name, "regress[7]"; else TASK_NONE. */
int32_t bjobs_task_in_name(Span name);

/* Refuses a listing that shows pending jobs but not why they are. */
bool bjobs_fail_without_reasons(const Input *input, int64_t line, GError **error);
