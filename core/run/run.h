/* A run: one pass of a job through the queue. Readers make runs, the ledger stores them, analyses read them.
 *
 * Unknown numbers are UNKNOWN and unknown text is NULL. What many runs share stands in three records (Owner, Shape,
 * Outcome; core/run/fields.h lists their members), which the ledger stores once each. In runs read from the ledger
 * equal owners and outcomes are the same pointer, and equal shapes nearly always. `index` numbers them densely from 0,
 * so that sums can be kept in plain arrays. */
#pragma once

#include "core/base/arena.h"
#include "core/run/fields.h"
#include "core/run/tasks.h"
#include "core/scheduler/scheduler.h"
#include "core/time/clock.h"

typedef struct {
    int64_t id;       /* set by the ledger */
    const char *name; /* NULL from a reader whose file does not say */
    Scheduler scheduler;
} Cluster;

static inline const SchedulerTraits *cluster_traits(const Cluster *cluster) {
    return &scheduler_traits[cluster->scheduler];
}

/* Whose run it is, and where it queued. */
typedef struct {
    const Cluster *cluster;
    uint32_t index; /* beside `cluster`, as most scans need no more of it */
    OWNER_FIELDS(FIELD_MEMBER)
} Owner;

typedef struct Holding Holding;

/* What the run was given or, if it never started, what it asked for. */
typedef struct {
    SHAPE_FIELDS(FIELD_MEMBER)
    /* Worked out when the ledger is read: */
    const Holding *holdings;
    uint32_t holding_count;
    bool mem_assumed; /* `mem_bytes` rests on an LSF unit or scope that the settings do not state */
    uint32_t index;
} Shape;

typedef enum {
    STATE_OTHER, /* a word that this version does not know; it counts as ended if the run has an end */
    STATE_PENDING,
    STATE_RUNNING,
    STATE_SUSPENDED,
    STATE_COMPLETED,
    STATE_FAILED,
    STATE_CANCELLED,
    STATE_TIMEOUT,
    STATE_OUT_OF_MEMORY,
    STATE_NODE_FAIL,
    STATE_BOOT_FAIL,
    STATE_PREEMPTED,
    STATE_REQUEUED,
    STATE_RESIZING,
    STATE_DEADLINE,
    STATE_REVOKED,
    STATE_COUNT
} State;

/* Slurm's word; NULL for STATE_OTHER. */
const char *state_name(State state);
State state_from_name(Span name);

typedef enum {
    RUN_OPEN = 1 << 0,                /* it had not ended when it was last seen */
    RUN_TIME_GUESSED = 1 << 1,        /* its times fall in the repeated autumn hour and could be an hour later */
    RUN_LAST_TASK = 1 << 2,           /* the task that took over its array's record, so no more tasks are pending */
    RUN_AFTER_RESIZE = 1 << 3,        /* continues a RESIZING run */
    RUN_NODES_UNMEASURED = 1 << 4,    /* it had several nodes, and the measured steps did not reach them all */
    RUN_HAD_DEPENDENCY = 1 << 5,      /* LSF: submitted with -w */
    RUN_HAD_BEGIN_TIME = 1 << 6,      /* LSF: submitted with -b; `eligible` is that time */
    RUN_EXCLUSIVE = 1 << 7,           /* the export says that it had whole nodes */
    RUN_HAS_EXTRA = 1 << 8,           /* set by the ledger */
    RUN_STEP_OUT_OF_MEMORY = 1 << 9,  /* a step was killed for memory, however the job ended */
    RUN_INTERACTIVE = 1 << 10,        /* LSF: submitted with -I. Slurm: it has an .interactive step. */
    RUN_SUSPENSION_UNKNOWN = 1 << 11, /* LSF: no record of it gives suspended time, so `elapsed` includes any */
    RUN_END_UNSEEN = 1 << 12,         /* LSF: it was last seen running at `end`, and the job has been requeued since */
    RUN_STEP_KILLED = 1 << 14,        /* a step that the user started got SIGKILL, however the job ended */
    RUN_GPU_USE_SEEN = 1 << 15,       /* Slurm saw it use a GPU, and so can ask that cluster's GPUs */
} RunFlag;

/* How far a source's word on one part of a run can be trusted, from 0 to 15. When two exports hold the same run, the
 * higher grade wins whichever came first, and only equal grades can disagree. */
typedef struct {
    uint8_t owner;   /* Owner, name, hosts, state, reason and the number of CPUs */
    uint8_t shape;   /* the rest of Shape */
    uint8_t times;   /* start and end */
    uint8_t elapsed; /* elapsed */
    uint8_t cpu;     /* cpu_micros */
    uint8_t memory;  /* mem_used */
    uint16_t steps;  /* how many steps the measurements rest on, or 0. sacct leaves out those outside -S and -E. */
} Grades;

/* How the run ended. */
typedef struct {
    OUTCOME_FIELDS(FIELD_MEMBER)
    State state; /* of `state_name`; set by the ledger */
    uint32_t index;
} Outcome;

/* What few runs have. */
typedef struct {
    EXTRA_FIELDS(FIELD_MEMBER)
} Extra;

/* Run.task is an array index from 0, or one of these. */
enum {
    TASK_NONE = -1,
    TASK_RANGE = -2,       /* array tasks that never started and share one record */
    TASK_COMPONENT_0 = -3, /* component N of a heterogeneous job is TASK_COMPONENT_0 - N */
};

typedef struct {
    const Owner *owner;
    const Shape *shape;
    const Outcome *outcome;
    const Extra *extra; /* never NULL; &NO_EXTRA if there is nothing */
    const char *name;
    const char *hosts; /* in the notation of core/run/hosts.h */
    uint32_t job;
    int32_t task;
    Time submit;     /* UNKNOWN, like all its times, only in an export without dates */
    Time queued;     /* when its wait began: `submit`, or the previous run's end if later. Set by the ledger. */
    Time eligible;   /* may lie in the future */
    Time start;      /* UNKNOWN if it never started */
    Time end;        /* for an open run, when it was last seen; a reader that cannot tell gives UNKNOWN */
    int64_t elapsed; /* seconds, without suspended time; 0 if it never started */
    int64_t cpu_micros;
    int64_t mem_used; /* bytes */
} Run;

/* Records in which everything is unknown, for readers to start from. */
extern const Shape NO_SHAPE;
extern const Outcome NO_OUTCOME;
extern const Extra NO_EXTRA;
extern const Run NO_RUN;

/* A copy in `arena`, or &NO_EXTRA if `extra` holds nothing. */
const Extra *extra_copy(const Extra *extra, Arena *arena);

static inline const SchedulerTraits *run_traits(const Run *run) {
    return cluster_traits(run->owner->cluster);
}

static inline bool run_is_open(const Run *run) {
    return (run->outcome->flags & RUN_OPEN) != 0;
}

static inline bool run_started(const Run *run) {
    /* Without dates, only what it used can tell. */
    return run->start != UNKNOWN || run->elapsed > 0 || (run->end == UNKNOWN && run->cpu_micros > 0);
}

/* Whether `cpu_micros` is a measurement that efficiency can rest on. More than 1,024 busy CPUs beyond those allocated
 * is a broken counter. */
static inline bool run_is_measured(const Run *run) {
    return run->cpu_micros != UNKNOWN && !run_is_open(run) && run->outcome->state != STATE_NODE_FAIL &&
           run_started(run) && run->cpu_micros <= (Wide)(run->shape->cpus + 1024) * (run->elapsed + 1) * MICROS;
}

/* Whether `elapsed` may include time for which it was suspended. */
static inline bool run_suspension_is_unknown(const Run *run) {
    return (run->outcome->flags & RUN_SUSPENSION_UNKNOWN) && run_started(run);
}

/* Whether Extra.gpu_busy_milli is a measurement. */
bool run_gpu_use_is_known(const Run *run);

/* What "failed" means everywhere: it ended in an error, ran out of time or memory, or lost a node. */
bool run_failed(const Run *run);

/* Whether it was killed from outside, which can lose the CPU time of its child processes. */
bool run_was_killed(const Run *run);

/* Whether it ran during `period`. A run of no length belongs to the period that holds its start, and a run without
 * dates to every period. */
static inline bool run_ran_in(const Run *run, Period period) {
    if (run->start == UNKNOWN)
        return run_started(run);
    return run->start < period.to && (run->end > period.from || run->start >= period.from);
}

/* What "in the period" means everywhere: it waited or ran then, or has no dates. */
static inline bool run_in_period(const Run *run, Period period) {
    if (run->end == UNKNOWN)
        return true;
    return run->queued < period.to && (run->end > period.from || MAX(run->queued, run->start) >= period.from);
}

/* Microseconds of `elapsed` that had passed at `time`, with suspension spread evenly. Differences of this add up
 * exactly, however a run is split. */
static inline int64_t run_elapsed_at(const Run *run, Time time) {
    if (time <= run->start)
        return 0;
    if (run->start == UNKNOWN || time >= run->end)
        return run->elapsed * MICROS;
    if (run->elapsed == run->end - run->start) /* spares a slow division */
        return (time - run->start) * MICROS;
    return (int64_t)((Wide)run->elapsed * MICROS * (time - run->start) / (run->end - run->start));
}

/* What falls in one stretch of time. Every figure and every bill splits a run this way. */
typedef struct {
    int64_t before;  /* microseconds of `elapsed` that had passed when the stretch began */
    int64_t micros;  /* those in the stretch */
    double fraction; /* of the run, from 0 to 1 */
} RunPart;

static inline RunPart run_part(const Run *run, Period period) {
    if (!run_ran_in(run, period))
        return (RunPart){0};
    if (run->start == UNKNOWN || (run->start >= period.from && run->end <= period.to))
        return (RunPart){0, MAX(run->elapsed, 0) * MICROS, 1};
    const int64_t before = run_elapsed_at(run, period.from);
    const int64_t seconds = period_overlap((Period){run->start, run->end}, period);
    return (RunPart){before, run_elapsed_at(run, period.to) - before,
                     (double)seconds / (double)(run->end - run->start)};
}

/* Its start or, if it never started, its end. */
static inline Time run_left_queue(const Run *run) {
    return run->start != UNKNOWN ? run->start : run->end;
}

/* When it waited. Empty for a run without dates. */
static inline Period run_wait(const Run *run) {
    return (Period){run->queued, MAX(run->queued, run_left_queue(run))};
}

/* From its submission to its end. */
static inline Period run_extent(const Run *run) {
    return (Period){run->submit == UNKNOWN ? run->queued : MIN(run->submit, run->queued), run->end};
}

/* Whether its use cannot be placed in time, and so counts for the whole of any period. */
static inline bool run_is_undated(const Run *run) {
    return run->end == UNKNOWN || (run->start == UNKNOWN && run_started(run));
}

/* How many jobs it stands for: more than 1 only for an array range. */
static inline int64_t run_job_count(const Run *run) {
    return run->task == TASK_RANGE ? tasks_count(span_of(run->extra->range)) : 1;
}

/* Appends its id as the scheduler prints it: "1028_10", "1061+1", "2[3]", "1030_[5-10%2]". */
void run_append_id(const Run *run, GString *text);

/* Reads an id in any of those forms. For a range, *range is the text between the brackets. */
bool run_parse_id(Span text, uint32_t *job, int32_t *task, Span *range);
