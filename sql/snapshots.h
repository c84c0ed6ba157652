/* Dated snapshots of a scheduler's configuration. Each holds until the next of its kind, and the earliest also covers
 * the time before it. Equal snapshots share one `content`, the key under which their rows are stored: a kind's table
 * has the column `content INTEGER NOT NULL REFERENCES snapshot_content ON DELETE CASCADE`. */
#pragma once

#include "core/sink.h"
#include "sql/ledger.h"

typedef struct {
    Period period; /* for which it holds */
    Time taken;    /* the first time that it was seen */
    int64_t content;
} SnapshotSpan;

/* A GArray of SnapshotSpan in time order that covers all time, with equal neighbours joined; empty if the cluster has
 * no snapshot of that kind. */
GArray *snapshots_history(Ledger *ledger, const Cluster *cluster, const char *kind, GError **error);

/* *content is the snapshot that holds at `time`, or UNKNOWN if there is none. */
bool snapshots_at(Ledger *ledger, const Cluster *cluster, const char *kind, Time time, int64_t *content,
                  GError **error);

/* Stores one whose `at` and cluster id are settled. */
bool snapshots_store(Ledger *ledger, int64_t import, const Snapshot *snapshot, GError **error);
