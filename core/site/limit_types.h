/* The limits of Slurm's QOS and associations. The fact `limits` lists them as amounts named TYPE:RESOURCE. */
#pragma once

#include "core/site/amounts.h"

typedef enum {
    LIMIT_AT_ONCE,   /* what the counter's running jobs hold together */
    LIMIT_JOB_SIZE,  /* what one job may ask for */
    LIMIT_JOB_TIME,  /* the same, times its time limit in seconds; so with AMOUNT_OF_JOBS, the longest time limit */
    LIMIT_REMAINING, /* what the running jobs hold, times the seconds left of their time limits */
    LIMIT_BUDGET,    /* resource-seconds used */
} LimitKind;

typedef enum { LIMIT_FOR_ALL, LIMIT_PER_USER, LIMIT_PER_ACCOUNT } LimitSharing;

typedef struct {
    const char *name;      /* sacctmgr's heading */
    const char *spellings; /* that and the others that sacctmgr prints, separated by "/" */
    LimitKind kind;
    bool of_jobs;         /* it is a count of jobs or their time, not a list of TRES */
    LimitSharing sharing; /* in a QOS */
    bool inherited;       /* in an account it is the default for each user below, not a total over them */
} LimitType;

enum { LIMIT_TYPE_COUNT = 15 };
extern const LimitType limit_types[LIMIT_TYPE_COUNT];
