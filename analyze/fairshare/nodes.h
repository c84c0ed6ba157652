/* The table of accounts and users. */
#pragma once

#include "analyze/fairshare/lineup.h"

/* A roster, with what its scheduler makes of it at the moment. */
typedef struct {
    const Roster *roster;
    SitePolicy policy;
    Factors *factors;   /* by node of the tree; NULL without a tree, or if the ledger has no runs to go by */
    ShareTree *printed; /* the latest that sshare had printed by then, or NULL */
    bool has_runs;
} ShareStanding;

/* Only a trial has the columns for what is proposed. */
Table *node_table_new(bool trial);

/* Adds the row of an entry of `listed`. In a trial that is the trial, so that new nodes are seen, and `real` is what to
 * set it against: all zeros for a tree that does not exist yet. Otherwise `real` is `listed`. */
void node_table_add(Table *table, const Settings *settings, const LineupEntry *entry, const ShareStanding *listed,
                    const ShareStanding *real);

/* Chooses the columns that people are shown. */
void node_table_finish(Table *table, bool trial);
