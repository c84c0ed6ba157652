/* One run of `collect`. Each step fetches first and then imports in a transaction of its own, so a step that fails
 * changes nothing, and the next run does it again. */
#pragma once

#include "cli/import/importer.h"
#include "ingest/collect/slurm_access.h"
#include "ingest/collect/snapshots.h"

typedef struct Routine Routine;

typedef struct {
    Session *session;
    const Routine *routine;
    Spool *spool;
    SlurmAccess *access;
    Cluster cluster; /* as the ledger names it */
    char *own_name;  /* as the scheduler names it */
    Time from;       /* --from, or UNKNOWN */
    Time since;      /* from here on, the ledger should have no gap */
    ImportOptions options;
    Zone *utc;            /* in which the commands print */
    GHashTable *failures; /* the messages given so far */
    int64_t began;        /* session->now, on the monotonic clock */
    bool is_slow_turn;    /* every open run is due to be seen again */
    bool is_new_cluster;  /* so any marks in the spool are of another ledger */
    bool may_lack_jobs;   /* some output for the window in hand; the routine clears it for each */
    bool has_imported;
} Collector;

/* What differs between schedulers. */
struct Routine {
    Scheduler scheduler;
    const char *program; /* one that only this scheduler has */
    char *(*cluster_name)(const Spool *spool, GError **error);
    Fetched *(*fetch_queue)(const Collector *collector, GError **error);
    bool (*collect_jobs)(Collector *collector, GError **error);
    const SnapshotCommand *snapshots;
    Fetched *(*fetch_job)(const Spool *spool, const char *id, GError **error); /* one job, or all of an array */
};

extern const Routine SLURM_ROUTINE, LSF_ROUTINE;

/* Takes over `spool`, chooses the routine, and asks the scheduler for its cluster's name. A NULL `spool`, as from a
 * failure, gives false. `collector` starts out zeroed, and the caller clears it. */
bool collector_begin(Collector *collector, Session *session, Spool *spool, GError **error);
/* Then opens the ledger, in which the cluster is called `name`. */
bool collector_open(Collector *collector, LedgerMode mode, const char *name, GError **error);
void collector_clear(Collector *collector);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Collector, collector_clear)

#define NO_COVERAGE ((Period){UNKNOWN, UNKNOWN})

Time collector_now(const Collector *collector);

/* Times that are kept from one run to the next, for this cluster. UNKNOWN if that one has not been set. */
Time collector_marked(const Collector *collector, const char *name);
bool collector_mark(const Collector *collector, const char *name, Time time, GError **error);
/* Whether that many minutes have passed since the mark. */
bool collector_is_due(const Collector *collector, const char *name, int64_t minutes);

/* Sets `since`, from the first run on this ledger and from --from. *has_grown tells whether it is earlier than before.
 */
bool collector_settle_since(Collector *collector, bool *has_grown, GError **error);
/* Stops asking for the time before `time`, of which the scheduler has lost records. Says so, with `cause`, if that
 * leaves a gap in what was asked for or collected before. */
bool collector_give_up_before(Collector *collector, Time time, const char *cause, GError **error);

/* What the ledger lacks from `since` to now, as a GArray of Period in order. The last begins a little early, for late
 * records. */
GArray *collector_wanted(const Collector *collector, GError **error);

/* Imports output that was printed at `at`, and records that the ledger now has every job of `covers`, unless
 * `may_lack_jobs`. */
bool collector_import(Collector *collector, const Fetched *path, Time at, Period covers, GError **error);
