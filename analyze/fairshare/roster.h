/* Everyone who competes in one share tree: its nodes, and those who ran although it has no place for them. */
#pragma once

#include "analyze/fairshare/factors.h"

typedef struct {
    const char *account, *user, *partition;                /* as in a ShareNode */
    const char *key;                                       /* the same for the same node in any snapshot */
    int64_t shares;                                        /* as in a ShareNode; UNKNOWN outside the tree */
    int32_t parent, first_child, last_child, next_sibling; /* indexes, or UNKNOWN */
    bool in_tree;
    bool passes;      /* it, or a descendant, has a run that passes the scope's filter */
    bool nameless;    /* runs that name no user are charged to it, so what each of its users got is not known */
    ShareUsage tally; /* these include its descendants' */
    Recent recent;
    double entitled; /* its part of the whole over the period; NAN if it has none of its own */
} ShareMember;

typedef struct {
    const Cluster *cluster;
    const char *queue; /* as in a ShareTree */
    ShareTree *tree;   /* NULL for usage that no tree covers */
    GArray *members;   /* of ShareMember: the tree's nodes at their own indexes, then the rest. The root is first. */
    GHashTable *by_key;
    GStringChunk *text;
} Roster;

static inline ShareMember *roster_member(const Roster *roster, int32_t index) {
    return &g_array_index(roster->members, ShareMember, index);
}

/* Slurm gives the user root a share of its own, which is nobody's concern until it runs something. */
static inline bool member_competes(const ShareMember *member) {
    return member->parent != 0 || g_strcmp0(member->user, "root") != 0 || member->tally.jobs > 0;
}

/* NULL if there is none, or `roster` is NULL. */
ShareMember *roster_find(const Roster *roster, const char *key);
/* In place of NULL, a member with no key, shares or usage. */
const ShareMember *roster_find_or_absent(const Roster *roster, const char *key);

/* The cluster's rosters by its trees at `moment`, as a GPtrArray that owns them. They hold the usage in `window` and
 * `recent` (by Owner.index; may be NULL). Entitlements follow each change of the shares during the window. */
GPtrArray *rosters_new(const Rules *rules, Time moment, const Window *window, const Recent *recent, GError **error);

/* The roster of `queue`, which may be NULL; NULL if there is none. */
Roster *rosters_find(const GPtrArray *rosters, const char *queue);
