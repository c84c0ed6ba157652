/* Gives each second that a run waited one category, from the best evidence that there is for that second. */
#pragma once

#include "analyze/measure/scope.h"
#include "core/scheduler/reasons.h"

/* `parts` are in time order and cover exactly what run_wait() has in the scope's period. Each stands for
 * run_job_count() jobs. */
typedef void WaitVisitor(const Run *run, const WaitPart *parts, size_t count, void *data);

/* Visits every run that passes the scope's filter and waited in its period, once. Without `infer`, which takes most of
 * the time, the evidence is only what was sampled or recorded. */
bool waits_each(const Scope *scope, bool infer, RunDetail detail, WaitVisitor *visit, void *data, GError **error);

/* CPU-seconds that one Owner's jobs left free on nodes whose memory they took. */
typedef struct {
    double seconds;
    double avoidable_seconds; /* by jobs that were measured to use under half of their memory */
} Stranded;

/* What else inference finds on its way. */
typedef struct {
    Stranded *stranded; /* by Owner.index */
    int64_t step;       /* the most seconds for which a change went unseen; 0 if no capacity is known */
} WaitFindings;

/* Like waits_each(), which infers if there are `findings`. Those start as all zeros; the caller frees `stranded`. */
bool waits_infer(const Scope *scope, RunDetail detail, WaitVisitor *visit, void *data, WaitFindings *findings,
                 GError **error);
