/* One thing that a user could change, in one family of runs. analyze/advice/ makes findings, and report/advice/ puts
 * them in words. */
#pragma once

#include "core/money/decimal.h"
#include "core/run/run.h"
#include "core/settings/settings.h"
#include "core/table/table.h"

/* With the unit of its request and use, and of its hours. */
typedef enum {
    FINDING_IDLE_CPUS,           /* CPUs; idle CPU-hours */
    FINDING_SPARE_MEMORY,        /* bytes; idle GiB-hours */
    FINDING_IDLE_GPUS,           /* GPUs; idle GPU-hours */
    FINDING_STRANDED_CPUS,       /* bytes; CPU-hours that nobody could have */
    FINDING_IDLE_SESSION,        /* none; hours that the sessions stayed open */
    FINDING_OUT_OF_MEMORY,       /* bytes; CPU-hours lost */
    FINDING_MEMORY_OVER_REQUEST, /* bytes; GiB-hours beyond the request */
    FINDING_TIMEOUTS,            /* seconds; CPU-hours lost */
    FINDING_REPEATED_FAILURES,   /* none; CPU-hours lost */
    FINDING_LONG_TIME_LIMIT,     /* seconds; CPU-hours booked but not run */
    FINDING_COUNT,
    FINDING_CUT_COUNT = FINDING_IDLE_GPUS + 1 /* the first kinds are those that lead to a smaller request */
} FindingKind;

/* Indexed by FindingKind, and ending with a NULL word. */
extern const Label finding_titles[];
extern const Label finding_units[]; /* of its hours */

/* What the user should know before following a finding. */
typedef enum {
    /* Why it has no number: */
    HINT_FEW_RUNS = 1 << 0,
    HINT_OTHERS_NEED_MORE = 1 << 1,
    HINT_WOULD_HAVE_HURT = 1 << 2, /* an earlier suggestion to this user would have been too small */
    HINT_MAY_HAVE_RUN_OUT = 1 << 3,
    HINT_NODE_FULL = 1 << 4, /* the queue allows no more memory */
    /* On the number: */
    HINT_FIRST_STEP = 1 << 5, /* the cut is bounded, and less may do */
    HINT_SINGLE_THREADED = 1 << 6,
    HINT_IDLE_TASKS = 1 << 7,       /* several tasks were started, and there are too many */
    HINT_IDLE_THREADS = 1 << 8,     /* the tasks are right, but each has too many CPUs */
    HINT_TASKS_UNSEEN = 1 << 9,     /* no step shows whether the CPUs are tasks or threads */
    HINT_NEAR_TIME_LIMIT = 1 << 10, /* with fewer CPUs a run could reach its limit */
    HINT_MEMORY_KEPT = 1 << 11,     /* the change names memory only so that it does not shrink with the rest */
    HINT_MEMORY_SIZED = 1 << 12,    /* it also changes the memory, to suit its use */
    HINT_MEMORY_UNKNOWN = 1 << 13,  /* it could not name any */
    HINT_NODE_UNKNOWN = 1 << 14,    /* nothing shows whether a node has that much */
    HINT_GPU_MEMORY = 1 << 15,      /* the GPUs may be there for their memory */
    /* On the jobs: */
    HINT_WAITING = 1 << 16, /* well under one busy CPU */
    HINT_GPU_UNUSED = 1 << 17,
    HINT_GPU_UNDERFED = 1 << 18, /* the GPUs are used, but little */
    HINT_ONE_TASK_FIRST = 1 << 19,
    HINT_TEST_FIRST = 1 << 20,
    HINT_QUEUE_UNKNOWN = 1 << 21,    /* the queue may give only whole nodes */
    HINT_USE_MAY_BE_LOST = 1 << 22,  /* killed jobs can lose their CPU time */
    HINT_AT_LONGEST_LIMIT = 1 << 23, /* the queue allows no longer time limit */
} Hint;

/* The options to set in the job script. Those that are UNKNOWN stay as they are. */
typedef struct {
    int64_t nodes, tasks, cpus_per_task;
    int64_t mem_per_node; /* bytes */
    int64_t gpus_per_node;
    int64_t array_task;
    bool tell_of_failure;
} Change;

#define NO_CHANGE ((Change){UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN, false})

static inline int64_t change_cpus(const Change *change) {
    return change->tasks * change->cpus_per_task;
}

/* What some hours of a resource are worth. */
typedef struct {
    double amount; /* at list price; NAN if none of it has a price */
    double share;  /* of what the cluster has in the period */
    double worth;  /* `amount` or, if that is more, the unpriced share at the price of CPUs; 0 with no rate card */
} FindingStake;

#define NO_STAKE ((FindingStake){NAN, 0, 0})

void finding_stake_add(FindingStake *sum, FindingStake part);

/* A smaller type of GPU, or a slice of one, that the jobs would fit. */
typedef struct {
    const char *type; /* NULL if there is none */
    const char *queue;
    int64_t mem_bytes, mem_used;
} SmallerGpu;

/* Requests and use are for a whole job. All that it points to lasts as long as its Advice. */
typedef struct {
    FindingKind kind;
    unsigned rank;               /* from 0 */
    unsigned hints;              /* Hint bits */
    const Run *example;          /* one that shows the fault: its id, owner and shape alone */
    const char *name;            /* a glob, in which only "*" is special */
    const char *script;          /* the glob of the name that has all or most of the waste; or NULL */
    const char *project, *queue; /* NULL if the runs have several */
    const char *app;
    bool is_scattered; /* it sums runs with various requests, none of which is worth a finding */
    int64_t jobs;      /* the runs that show it */
    int64_t family_jobs;
    int64_t requested, suggested;
    double mean_used, most_used; /* NAN where they do not apply */
    double wasted_hours;
    double freed_hours;    /* by the suggestion, had these runs followed it; NAN if it is no cut */
    double stranded_hours; /* CPU-hours that spare memory kept from others */
    FindingStake stake;
    Change change;
    SmallerGpu smaller_gpu;
} Finding;

static inline bool finding_is_pooled(const Finding *finding) {
    return g_str_equal(finding->name, "*");
}

/* Whether a finding's `glob` covers a job's `name`, which may be NULL. */
bool finding_name_matches(const char *glob, const char *name);

/* How a family did in one period, to judge what advice achieved. */
typedef struct {
    int64_t request; /* in the unit of the finding's kind */
    int64_t jobs;
    int64_t peak_running;
    int64_t batch_jobs, batch_seconds; /* of the largest batch: from its first submission to its last end */
    double failed_share;
} Record;

typedef enum { VERDICT_NONE, VERDICT_UNCHANGED, VERDICT_FOLLOWED } Verdict;

/* A finding that was delivered, and what became of it. */
typedef struct {
    FindingKind kind;
    const char *cluster, *user, *queue, *name;
    Period period; /* that it was about */
    int64_t suggested;
    Record before, after;
    Verdict verdict;
    bool failures_rose;
} FollowUp;
