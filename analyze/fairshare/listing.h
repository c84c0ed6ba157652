/* Which members of a roster are shown, and in what order. */
#pragma once

#include "analyze/fairshare/roster.h"

typedef struct {
    const Member *member;
    int64_t depth; /* how many of its ancestors are shown */
    bool detached; /* its parent is not shown */
    bool headline; /* it is on the first level at which several compete: the level that a meeting discusses */
} Entry;

/* A GArray of Entry, depth first. A filter on user or project shows nobody else, not even the accounts above. */
GArray *listing_new(const Roster *roster, const Filter *filter);

/* "physics", "alice", or "physics/alice" for a user who is not shown under the account. The caller frees it. */
char *entry_name(const Entry *entry, bool alone);
