/* Reading runs from the ledger. */
#pragma once

#include "sql/ledger/ledger.h"

/* The ledger's runs as they were when this was opened. It owns every Cluster, Owner, Shape and Outcome that they point
 * to, so those pointers last as long as it does. */
typedef struct Runs Runs;

Runs *runs_open(Ledger *ledger, GError **error);
void runs_free(Runs *runs);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Runs, runs_free)

/* Of Cluster *, by name. */
const GPtrArray *runs_clusters(const Runs *runs);
/* Of Owner * and Outcome *, by their `index`. Some may belong to no run. */
const GPtrArray *runs_owners(const Runs *runs);
const GPtrArray *runs_outcomes(const Runs *runs);
/* The same of Shape *. There can be one for each run, so a scan reads only those that it needs, and this the rest. */
const GPtrArray *runs_shapes(const Runs *runs, GError **error);

/* From the first submission to the last moment that any run reaches, in one cluster or, for NULL, in all. {0, 0} if
 * there are no dated runs. */
Period runs_extent(const Runs *runs, const Cluster *cluster);

/* What costs time to read. Without WITH_TEXT, a run's `name` and `hosts` may be NULL. */
typedef enum { WITHOUT_TEXT, WITH_TEXT } RunDetail;

/* `batch`, and the text and Extra of its runs, last for the call. */
typedef void RunVisitor(const Run *batch, size_t count, void *data);

/* Visits every run that is run_in_period(), on the calling thread and always in
 * the same order: by cluster, job, task and time. Its memory does not grow with the period. */
bool runs_each(Runs *runs, Period period, RunDetail detail, RunVisitor *visit, void *data, GError **error);

/* What a scan may leave out. It is a hint: others may be visited too. */
typedef struct {
    const bool *owners; /* by Owner.index: whose runs are wanted; NULL for everyone's */
    int64_t job;        /* the only job number that is wanted, or UNKNOWN */
    bool only_open;     /* no hint: only the runs that have not ended are visited */
} RunSelection;

bool runs_select(Runs *runs, Period period, RunDetail detail, RunSelection selection, RunVisitor *visit, void *data,
                 GError **error);

/* Reads the runs of a period that will be scanned several times into a temporary file (sql/runs/run_piles.h), where
 * any scan within it finds them. Apart from this, threads may share a Runs. */
void runs_keep(Runs *runs, Period period);

/* Is told of the runs that an import stores, with the ledger's own records. Their `queued` is UNKNOWN where other runs
 * of the job may have changed with them. */
typedef struct RunWatcher {
    bool (*add)(const Run *runs, size_t count, void *data, GError **error); /* some of one cluster */
    bool (*finish)(void *data, GError **error);                             /* after the import's last change */
    void *data;
} RunWatcher;

/* NULL ends the watching. */
void runs_watch(Ledger *ledger, const RunWatcher *watcher);
