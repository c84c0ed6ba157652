/* Which members of a roster are shown, and in what order. */
#pragma once

#include "analyze/fairshare/roster.h"

typedef struct {
    const ShareMember *member;
    int64_t depth; /* how many of its ancestors are shown */
    bool detached; /* its parent is not shown */
    bool headline; /* it is on the first level at which several compete: the level that a meeting discusses */
    int64_t node;  /* its number in the roster: names repeat, as when an LSF group stands in two places */
} LineupEntry;

/* A GArray of LineupEntry, depth first. A filter on user or project shows nobody else, not even the accounts above. */
GArray *lineup_new(const Roster *roster, const Filter *filter);

/* "physics", "alice", or "physics/alice" for a user who is not shown under the account. The caller frees it. */
char *lineup_entry_name(const LineupEntry *entry, bool alone);
