/* Dated snapshots of a scheduler's configuration. Each holds until the next of its kind, and the earliest also covers
 * the time before it. Equal snapshots share one `content`, the key under which their rows are stored: a kind's table
 * has the column `content INTEGER NOT NULL REFERENCES snapshot_content ON DELETE CASCADE`. */
#pragma once

#include "core/sink.h"
#include "sql/ledger.h"

/* Stores one whose `at` and cluster id are settled. */
bool snapshots_store(Ledger *ledger, int64_t import, const Snapshot *snapshot, GError **error);
