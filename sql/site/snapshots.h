/* Dated snapshots of a scheduler's configuration. Each holds until the next of its kind, and the earliest also covers
 * the time before it. Equal snapshots share one `content`, the key under which their rows are stored: a kind's table
 * has the column `content INTEGER NOT NULL REFERENCES snapshot_content ON DELETE CASCADE`. */
#pragma once

#include "core/run/sink.h"
#include "core/site/facts.h"
#include "sql/ledger/ledger.h"

/* Stores one whose `at` and cluster id are settled. */
bool snapshots_store(Ledger *ledger, int64_t import, const Snapshot *snapshot, GError **error);

/* A snapshot's place in time. */
typedef struct {
    Time at;
    int64_t content;
    int64_t id; /* orders those of one moment */
} Dated;

/* A GArray of Dated, in order: the snapshots that speak of a topic. `collect` stores one every few minutes. So of a
 * content that is repeated with no other in between, it gives only those up to the first after `window` seconds, and
 * the last. */
GArray *snapshots_of_topic(Ledger *ledger, const Cluster *cluster, Topic topic, int64_t window, GError **error);
/* The same, without repeats, of the share trees of the whole cluster, or of those in which sshare printed usage. */
GArray *snapshots_of_shares(Ledger *ledger, const Cluster *cluster, bool as_printed, GError **error);
/* The rows of one of those. */
Table *snapshots_facts(Ledger *ledger, const Dated *snapshot, Topic topic, GError **error);
Table *snapshots_share_rows(Ledger *ledger, const Dated *snapshot, GError **error);
