/* The SQLite connection behind a Ledger, for the files of sql/ that need more than sql/ledger/query.h. */
#pragma once

#include "sql/ledger/query.h"

#include <sqlite3.h>

struct Ledger {
    sqlite3 *db;
    char *path; /* NULL if temporary */
    const Settings *settings;
    Zone *zone;
    GPtrArray *queries; /* the prepared statements, by QueryName */
    GRecMutex lock;     /* held for each query, so that analyses can run side by side */
    bool writing;
    int64_t waiting_since; /* for a lock, on the monotonic clock */
    bool has_told_of_wait;
    struct RowTaker *taker;           /* see sql/runs/run_reader.c */
    const struct RunWatcher *watcher; /* see sql/runs/runs.h; may be NULL */
    struct NewRuns *new_runs;         /* see sql/runs/run_writer.c */
    GArray *unindexed;                /* see sql/runs/owner_index.c; may be NULL */
    int64_t unindexed_cluster;
};

/* Another connection to the same ledger, for one other thread to read from. */
Ledger *ledger_share(const Ledger *ledger, GError **error);

/* Holds the ledger still until it is closed, unless a transaction already does. */
bool ledger_begin_read(Ledger *ledger, GError **error);

/* SQLite's busy handler, for a Ledger. A wait that a person would notice is logged under LEDGER_WAIT_DOMAIN. */
int connection_wait(void *data, int tries);

/* Explains SQLite's last error and what to do about it. Returns false. */
bool connection_fail(const Ledger *ledger, GError **error);

/* Runs SQL that takes no arguments. */
bool connection_execute(Ledger *ledger, const char *sql, GError **error);
