/* What one run shows of each kind of finding. */
#pragma once

#include "analyze/advice/context.h"

/* Requests, use and hours are in the units of the kind, and for the whole run. */
typedef struct {
    bool applies;    /* the run belongs to a family of this kind */
    bool shows;      /* it is one of a finding's jobs */
    bool proves;     /* it counts as evidence for a number */
    int64_t request; /* which tells families apart */
    double use;      /* the least that it needs, even if it was killed; NAN if unknown */
    double held;     /* hours */
    double wasted;   /* the part of them that the finding is about */
} Symptom;

/* Fills in one for each FindingKind. Stranded CPUs are a form of spare memory, and have none of their own. */
void symptoms_of(const AdviceContext *context, const Run *run, Symptom symptoms[static FINDING_COUNT]);

/* 0 if the run reserved no memory. UNKNOWN if its request is not known, or rests on an assumption. */
int64_t symptoms_bytes_asked(const Run *run);

/* Without cgroups, a job that is killed for its memory just fails by SIGKILL. */
bool symptoms_may_have_run_out(const Run *run);
