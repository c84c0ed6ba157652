/* The CPUs that are left free on nodes whose memory is all taken, and whose jobs took it. */
#pragma once

#include "analyze/schedule/sweep.h"
#include "analyze/usage/waste.h"
#include "analyze/waiting/waits.h"

typedef struct {
    int64_t cpus;   /* that are stranded now */
    Time changed;   /* since then */
    double seconds; /* CPU-seconds before that */
} StrandedNode;

/* Works that out for one stretch. It owns nothing. */
typedef struct {
    const Waste *waste;
    Stranded *owners;    /* by Owner.index; is added to */
    StrandedNode *nodes; /* by node of the model, all zeros at first; only the second function needs them */
} Stranding;

/* A ModelJobHook, and then a SweepWatcher. Their data is a Stranding. */
void stranding_mark(const Run *run, ModelJob *job, void *data);
void stranding_watch(const ModelState *state, const RunningJob *running, int sign, void *data);

/* By user, project, cluster and queue, for the owners that pass the scope's filter. Adds up *total_hours. */
Table *stranded_table(const Scope *scope, const Stranded *by_owner, double *total_hours);
