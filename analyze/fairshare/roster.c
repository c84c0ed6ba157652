#include "analyze/fairshare/roster.h"

/* A Slurm account is known by its name wherever it is moved. An LSF group can stand in several places. */
static const char *key_of(const Roster *roster, const ShareMember *member, const char *parent_key) {
    const char *path = cluster_traits(roster->cluster)->shares_by_path && parent_key ? parent_key : "";
    g_autofree char *key = g_strjoin("\n", path, member->account, member->user, member->partition, NULL);
    return g_string_chunk_insert(roster->text, key);
}

ShareMember *roster_find(const Roster *roster, const char *key) {
    void *index;
    if (!roster || !g_hash_table_lookup_extended(roster->by_key, key, NULL, &index))
        return NULL;
    return roster_member(roster, GPOINTER_TO_INT(index));
}

const ShareMember *roster_find_or_absent(const Roster *roster, const char *key) {
    static const ShareMember ABSENT = {.shares = UNKNOWN, .entitled = NAN};
    const ShareMember *member = roster_find(roster, key);
    return member ? member : &ABSENT;
}

/* Returns the index. One outside the tree is added only once. */
static int32_t enrol(Roster *roster, ShareMember member) {
    member.key = key_of(roster, &member, member.parent == UNKNOWN ? NULL : roster_member(roster, member.parent)->key);
    const ShareMember *known = member.in_tree ? NULL : roster_find(roster, member.key);
    if (known)
        return (int32_t)(known - roster_member(roster, 0));
    const int32_t index = (int32_t)roster->members->len;
    member.first_child = member.last_child = member.next_sibling = UNKNOWN;
    member.entitled = NAN;
    g_array_append_val(roster->members, member);
    g_hash_table_insert(roster->by_key, (char *)member.key, GINT_TO_POINTER(index));
    if (member.parent != UNKNOWN) {
        ShareMember *parent = roster_member(roster, member.parent);
        if (parent->last_child == UNKNOWN)
            parent->first_child = index;
        else
            roster_member(roster, parent->last_child)->next_sibling = index;
        parent->last_child = index;
    }
    return index;
}

static Roster *roster_new(const Cluster *cluster, ShareTree *tree) {
    Roster *roster = g_new(Roster, 1);
    *roster = (Roster){cluster,
                       tree ? tree->queue : NULL,
                       tree,
                       g_array_new(false, false, sizeof(ShareMember)),
                       g_hash_table_new(g_str_hash, g_str_equal),
                       g_string_chunk_new(4096)};
    if (!tree)
        enrol(roster, (ShareMember){"root", .shares = UNKNOWN, .parent = UNKNOWN});
    for (size_t i = 0; tree && i < tree->count; i++) {
        const ShareNode *node = &tree->nodes[i];
        enrol(roster, (ShareMember){node->account, node->user, node->partition, .shares = node->shares,
                                    .parent = node->parent, .in_tree = true});
    }
    return roster;
}

static void roster_free(void *data) {
    Roster *roster = data;
    share_tree_free(roster->tree);
    g_array_unref(roster->members);
    g_hash_table_unref(roster->by_key);
    g_string_chunk_free(roster->text);
    g_free(roster);
}

Roster *rosters_find(const GPtrArray *rosters, const char *queue) {
    for (guint i = 0; i < rosters->len; i++)
        if (g_strcmp0(((Roster *)rosters->pdata[i])->queue, queue) == 0)
            return rosters->pdata[i];
    return NULL;
}

static GPtrArray *empty_rosters(const Rules *rules, Time time, const GPtrArray *owners, GError **error) {
    g_autoptr(GPtrArray) trees = site_share_trees(rules->site, time, owners, error);
    if (!trees)
        return NULL;
    GPtrArray *rosters = g_ptr_array_new_with_free_func(roster_free);
    while (trees->len > 0)
        g_ptr_array_add(rosters, roster_new(rules->cluster, g_ptr_array_steal_index(trees, 0)));
    return rosters;
}

/* The account that a run outside the tree names: the group in its share path, else its project. An LSF project is no
 * group, so it stands in only where there are no groups. */
static const char *named_account(Roster *roster, const Owner *owner) {
    const char *end = owner->share_path ? strrchr(owner->share_path, '/') : NULL;
    if (end && end > owner->share_path) {
        const char *group = end;
        while (group > owner->share_path && group[-1] != '/')
            group--;
        return g_string_chunk_insert_len(roster->text, group, end - group);
    }
    if (roster->tree && cluster_traits(roster->cluster)->shares_by_path)
        return "root";
    return owner->project ? owner->project : "root";
}

/* An outsider's usage counts against its account, as a removed user's still does in the scheduler. */
static int32_t place_of(Roster *roster, const Owner *owner) {
    const int32_t node = roster->tree ? share_tree_find(roster->tree, owner) : UNKNOWN;
    if (node != UNKNOWN)
        return node;
    const char *account = named_account(roster, owner);
    int32_t parent = roster->tree ? share_tree_account(roster->tree, account) : UNKNOWN;
    if (parent == UNKNOWN)
        parent = g_str_equal(account, "root") ? 0 : enrol(roster, (ShareMember){account, .shares = UNKNOWN});
    roster_member(roster, parent)->nameless |= !owner->user;
    return enrol(roster, (ShareMember){account, owner->user ? owner->user : "?", .shares = UNKNOWN, .parent = parent});
}

/* A queue's own tree comes before one of the whole cluster. */
static Roster *roster_for(GPtrArray *rosters, const Owner *owner) {
    for (guint i = 0; i < rosters->len; i++) {
        Roster *roster = rosters->pdata[i];
        if (roster->queue && share_tree_covers(roster->tree, owner))
            return roster;
    }
    if (!rosters_find(rosters, NULL))
        g_ptr_array_add(rosters, roster_new(owner->cluster, NULL));
    return rosters_find(rosters, NULL);
}

static void sum_upwards(Roster *roster) {
    for (int32_t i = (int32_t)roster->members->len - 1; i > 0; i--) {
        const ShareMember *member = roster_member(roster, i);
        ShareMember *parent = roster_member(roster, member->parent);
        share_usage_add(&parent->tally, &member->tally);
        recent_add(&parent->recent, &member->recent);
        parent->passes |= member->passes;
    }
}

static void entitle(ShareMember *member, double part) {
    if (member && !isnan(part))
        member->entitled = (isnan(member->entitled) ? 0 : member->entitled) + part;
}

/* Adds `weight` of the entitlements in the tree of `then`. A transparent account has those of its children. */
static void add_entitlements(Roster *roster, const Roster *then, double weight) {
    g_autofree ShareLevel *levels = factors_levels(then->tree);
    for (int32_t i = (int32_t)then->tree->count - 1; i >= 0; i--) {
        const ShareMember *member = roster_member(then, i);
        if (member->shares == SHARES_PARENT)
            continue;
        entitle(roster_find(roster, member->key), weight * levels[i].overall);
        for (int32_t above = member->parent; above != levels[i].parent; above = roster_member(then, above)->parent)
            entitle(roster_find(roster, roster_member(then, above)->key), weight * levels[i].overall);
    }
}

static bool entitle_all(const Rules *rules, Period period, const GPtrArray *owners, GPtrArray *rosters,
                        GError **error) {
    g_autoptr(GArray) parts = site_periods(rules->site, SITE_SHARES, period, error);
    if (!parts)
        return false;
    for (guint p = 0; p < parts->len; p++) {
        const Period part = g_array_index(parts, Period, p);
        g_autoptr(GPtrArray) then = empty_rosters(rules, part.from, owners, error);
        if (!then)
            return false;
        for (guint i = 0; i < then->len; i++)
            add_entitlements(rosters_find(rosters, ((Roster *)then->pdata[i])->queue), then->pdata[i],
                             (double)(part.to - part.from));
    }
    /* The root was entitled to everything for as long as there was a tree. */
    for (guint r = 0; r < rosters->len; r++) {
        const Roster *roster = rosters->pdata[r];
        for (int32_t i = (int32_t)roster->members->len - 1; i >= 0; i--)
            roster_member(roster, i)->entitled /= roster_member(roster, 0)->entitled;
    }
    return true;
}

static int by_name(const void *first, const void *second) {
    const Owner *a = *(Owner *const *)first, *b = *(Owner *const *)second;
    const int order = g_strcmp0(a->project, b->project);
    return order ? order : g_strcmp0(a->user, b->user);
}

/* Sorted, so that the result does not depend on the order of imports. */
static GPtrArray *active_owners(const Rules *rules, const Window *window, const Recent *recent) {
    GPtrArray *active = g_ptr_array_new();
    const GPtrArray *owners = runs_owners(rules->scope->runs);
    for (guint i = 0; i < owners->len; i++) {
        const bool remembered = recent && (recent[i].charged > 0 || recent[i].slots > 0);
        if (((Owner *)owners->pdata[i])->cluster == rules->cluster && (window->tallies[i].jobs > 0 || remembered))
            g_ptr_array_add(active, owners->pdata[i]);
    }
    g_ptr_array_sort(active, by_name);
    return active;
}

GPtrArray *rosters_new(const Rules *rules, Time moment, const Window *window, const Recent *recent, GError **error) {
    g_autoptr(GPtrArray) owners = active_owners(rules, window, recent);
    g_autoptr(GPtrArray) rosters = empty_rosters(rules, moment, owners, error);
    if (!rosters)
        return NULL;
    for (guint i = 0; i < owners->len; i++) {
        const Owner *owner = owners->pdata[i];
        Roster *roster = roster_for(rosters, owner);
        const int32_t place = place_of(roster, owner);
        ShareMember *member = roster_member(roster, place);
        share_usage_add(&member->tally, &window->tallies[owner->index]);
        if (recent)
            recent_add(&member->recent, &recent[owner->index]);
        member->passes |= filter_passes_owner(rules->scope->filter, owner);
    }
    for (guint i = 0; i < rosters->len; i++)
        sum_upwards(rosters->pdata[i]);
    const Period period = window->period.to > window->period.from ? window->period : (Period){moment, moment + 1};
    return entitle_all(rules, period, owners, rosters, error) ? g_steal_pointer(&rosters) : NULL;
}
