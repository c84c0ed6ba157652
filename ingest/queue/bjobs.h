/* What the forms of bjobs share. LSF gives a job several reasons at once, each for some hosts, and one is picked. */
#pragma once

#include "ingest/queue/sampler.h"

typedef struct {
    uint32_t job;
    int32_t task;
    bool held;          /* its state is PSUSP */
    bool non_candidate; /* the reasons now being offered are for hosts that it cannot use */
    int64_t weight;     /* of `reason`; 0 while there is none */
    GString *reason;
} PendingJob;

/* Begins a job, if `state` is a pending one. `job->reason` must have been made. */
bool pending_job_begin(PendingJob *job, uint32_t id, int32_t task, Span state);

/* Offers a line of reasons: "text;", "text: 3 hosts;" or "text: host1, host2;", or a heading of `bjobs -p2`. A reason
 * for the whole job wins, then the one for the most hosts, with those that only rule hosts out coming last. Returns
 * false if the line is none of these. */
bool pending_job_offer(PendingJob *job, Span line);

/* Returns false, and adds nothing, if no reason was offered. */
bool pending_job_add(const PendingJob *job, Sampler *sampler);

/* The index at the end of an array element's name, "regress[7]"; else TASK_NONE. */
int32_t task_in_name(Span name);

/* Refuses a listing that shows pending jobs but not why they are. */
bool fail_without_reasons(const Input *input, int64_t line, GError **error);
