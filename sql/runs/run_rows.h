/* Rows of the table `run`, to and from Run structs. */
#pragma once

#include "sql/runs/catalog.h"
#include "sql/runs/runs.h"

/* run_block groups job numbers by `job >> BLOCK_BITS` and submit times by `submit >> ERA_BITS`. */
enum { BLOCK_BITS = 12, ERA_BITS = 22 };

/* Reading past this many jobs or tasks costs about as much as a new search. */
enum { NEAR_KEYS = 4 };

/* A job and task as one number, in the table's order. */
typedef uint64_t JobKey;

static inline JobKey job_key(uint32_t job, int32_t task) {
    return (JobKey)job << 32 | ((uint32_t)task ^ UINT32_C(0x80000000));
}

static inline uint32_t job_key_job(JobKey key) {
    return (uint32_t)(key >> 32);
}

static inline int32_t job_key_task(JobKey key) {
    return (int32_t)((uint32_t)key ^ UINT32_C(0x80000000));
}

typedef struct {
    int64_t cluster;
    JobKey first, last; /* both included */
    Period period;      /* only runs that waited or ran in it */
    RunDetail detail;
    bool sparse;        /* a hint that most of them ended before it; `first` and `last` must take in whole jobs */
    const bool *owners; /* as in a RunSelection; `first` and `last` must then take in one job or block */
    bool only_open;     /* likewise; `first` and `last` must take in whole jobs */
    Period submitted;   /* unless it is empty, only runs submitted in it; `first` and `last` must then be one key */
} RunQuery;

/* Whether the query wants one of the runs between its keys. */
static inline bool run_rows_wanted(const RunQuery *query, const Run *run) {
    if (query->only_open && !run_is_open(run))
        return false;
    return run_in_period(run, query->period) && (!query->owners || query->owners[run->owner->index]);
}

/* Appends the runs to `runs`, a GArray of Run, in the table's order. Their text goes into `arena`. */
bool run_rows_read(Ledger *ledger, const Catalog *catalog, const RunQuery *query, GArray *runs, Arena *arena,
                   GError **error);

/* Whether two runs of one job and task stand in this order in the table. */
bool run_rows_are_in_order(const Run *first, const Run *second);

/* Run.queued, given the latest end among the earlier runs of its job and task, or UNKNOWN. */
static inline Time run_rows_queued(const Run *run, Time last_end) {
    const Time waited_until = run_left_queue(run);
    if (run->submit == UNKNOWN)
        return waited_until;
    return MIN(run->task == TASK_RANGE ? run->submit : MAX(run->submit, last_end), waited_until);
}

/* After an import's last change: completes the index by owner, and tells the RunWatcher. */
bool run_rows_finish(Ledger *ledger, GError **error);

/* Adds runs of one cluster, whose records come from the catalog. See RunWatcher for their `queued`. */
bool run_rows_insert(Ledger *ledger, int64_t import, const Run *runs, size_t count, GError **error);

/* Deletes a run that run_rows_read() gave, keeping it so that the import can be taken back. `disputed` says that the
 * import has a final record which disagrees with it. */
bool run_rows_remove(Ledger *ledger, int64_t import, const Run *run, bool disputed, GError **error);
