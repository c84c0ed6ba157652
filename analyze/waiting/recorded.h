/* What a run's accounting record says about its wait. */
#pragma once

#include "analyze/waiting/waits.h"

/* Waiting whose length is recorded, but not when it was. */
typedef struct {
    int64_t seconds;
    WaitCategory category;
    const char *reason;
} Allowance;

enum { HELD, INELIGIBLE, ALLOWANCE_COUNT };

typedef struct {
    WaitPart before, after;                /* the wait, cut where the run became eligible; either may be empty */
    Allowance allowances[ALLOWANCE_COUNT]; /* taken out of `after` */
    bool open_to_inference;                /* its reason need not have held for all of `after` */
} Recorded;

/* Outcome.reason, and what it means on Slurm. Work it out once for each Outcome. */
typedef struct {
    const char *text;
    WaitCategory category;
    bool precedes_eligible;
} RecordedReason;

RecordedReason recorded_reason(const Outcome *outcome);

Recorded recorded_wait(const Run *run, RecordedReason reason);
