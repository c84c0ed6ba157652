/* Samples of the pending queue, stored as intervals. */
#pragma once

#include "core/sink.h"
#include "sql/ledger.h"

/* The Snapshot.kind that the import hands to samples_store() instead of snapshots_store(). */
#define QUEUE_SAMPLE "queue_sample"

/* Stores one listing of the queue, whose `at` and cluster id are settled. */
bool samples_store(Ledger *ledger, int64_t import, const Snapshot *snapshot, GError **error);

/* Takes back what the latest import stored. */
bool samples_undo(Ledger *ledger, int64_t import, GError **error);
