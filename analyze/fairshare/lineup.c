#include "analyze/fairshare/lineup.h"

/* Users and accounts are nodes of a tree. Any other key, and LSF's projects, select those who ran with it. */
static bool is_shown(const Roster *roster, const ShareMember *member, const Filter *filter) {
    if (!filter_allows(filter, "user", member->user))
        return false;
    const bool in_the_queue = roster->queue && filter_allows(filter, "queue", roster->queue);
    if (filter_goes_beyond(filter, in_the_queue ? "cluster,user,project,queue" : "cluster,user,project") &&
        !member->passes)
        return false;
    if (!filter_allows(filter, "project", member->account))
        return cluster_traits(roster->cluster)->shares_by_path && member->user && member->passes;
    return true;
}

/* Its child that competes; UNKNOWN if there are none or several. */
static int32_t only_competitor(const Roster *roster, int32_t parent) {
    int32_t count = 0, last = UNKNOWN;
    for (int32_t i = roster_member(roster, parent)->first_child; i != UNKNOWN;
         i = roster_member(roster, i)->next_sibling)
        if (member_competes(roster_member(roster, i))) {
            count++;
            last = i;
        }
    return count == 1 ? last : UNKNOWN;
}

/* Passes over an account that has no rival, unless there is no more than one user below it. */
static int32_t headline_parent(const Roster *roster, int32_t parent) {
    const int32_t only = only_competitor(roster, parent);
    if (only == UNKNOWN)
        return parent;
    const int32_t child = roster_member(roster, only)->first_child;
    if (child == UNKNOWN || (child == roster_member(roster, only)->last_child && roster_member(roster, child)->user))
        return parent;
    return headline_parent(roster, only);
}

typedef struct {
    const Roster *roster;
    const Filter *filter;
    int32_t headline_parent;
    GArray *entries;
} Lister;

static void list_from(const Lister *lister, int32_t index, int64_t depth, bool detached) {
    const ShareMember *member = roster_member(lister->roster, index);
    const bool shown = is_shown(lister->roster, member, lister->filter);
    if (shown) {
        const bool headline = filter_is_personal(lister->filter)
                                  ? depth == 0
                                  : member->parent == lister->headline_parent && member_competes(member);
        const LineupEntry entry = {member, depth, detached, headline, index};
        g_array_append_val(lister->entries, entry);
    }
    for (int32_t i = member->first_child; i != UNKNOWN; i = roster_member(lister->roster, i)->next_sibling)
        list_from(lister, i, depth + shown, !shown);
}

GArray *lineup_new(const Roster *roster, const Filter *filter) {
    const Lister lister = {roster, filter, headline_parent(roster, 0), g_array_new(false, false, sizeof(LineupEntry))};
    list_from(&lister, 0, 0, false);
    return lister.entries;
}

char *lineup_entry_name(const LineupEntry *entry, bool alone) {
    const ShareMember *member = entry->member;
    GString *name = g_string_new(member->user ? member->user : member->account);
    if (member->user && member->parent != 0 && (alone || entry->detached))
        g_string_prepend(g_string_prepend_c(name, '/'), member->account);
    if (member->partition)
        g_string_append_printf(name, " (%s)", member->partition);
    return g_string_free(name, false);
}
