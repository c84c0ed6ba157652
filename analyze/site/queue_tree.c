/* The share tree of an LSF queue. Its shares name users and groups, and a group may divide its own in turn. "default"
 * gives each member that is not named that many, "others" gives them that many together, and "GROUP@" gives each user
 * in the group that many. */
#include "analyze/site/private.h"

typedef struct {
    const Timeline *groups;
    Time time;
    ShareTree *tree;
    Names *users;        /* all who ran in the queue */
    GHashTable *charged; /* group name, or "" for the top, to the Names that runs were charged to directly under it */
} Growth;

static void note_charge(Growth *growth, const char *above, const char *name) {
    if (!g_hash_table_contains(growth->charged, above))
        g_hash_table_insert(growth->charged, g_strdup(above), names_new());
    names_add(g_hash_table_lookup(growth->charged, above), name);
}

static void note_owner(Growth *growth, const Owner *owner) {
    names_add(growth->users, owner->user);
    g_auto(GStrv) steps = g_strsplit(owner->share_path ? owner->share_path : "", "/", -1);
    const char *above = "";
    for (char **step = steps; *step; step++) {
        if (!**step || strcmp(*step, "others") == 0 || (!step[1] && strcmp(*step, owner->user) == 0))
            continue;
        note_charge(growth, above, *step);
        above = *step;
    }
    if (*steps)
        note_charge(growth, above, owner->user);
}

/* A user may have the name of a group that it is in. */
static bool is_group(const Growth *growth, int32_t parent, const char *name) {
    for (; parent > 0; parent = growth->tree->nodes[parent].parent)
        if (strcmp(growth->tree->nodes[parent].account, name) == 0)
            return false;
    return timeline_find(growth->groups, name, growth->time).name || g_hash_table_contains(growth->charged, name);
}

static Names *users_of(const Growth *growth, const char *list) {
    return site_expand_members(growth->groups, growth->time, list, growth->users);
}

/* Everyone who may stand directly under a group, or at the top for "". */
static Names *members_of(const Growth *growth, SiteEntry entry, const char *name) {
    Names *members = names_new();
    g_autoptr(Names) users = users_of(growth, entry_text(entry, "members"));
    g_auto(GStrv) words = entry_list(entry, "members");
    for (char **word = words; *word; word++) {
        if (strcmp(*word, "all") == 0)
            names_add_matching(members, users, NULL);
        else if (names_have(users, *word) || timeline_find(growth->groups, *word, growth->time).name)
            names_add(members, *word);
    }
    g_auto(GStrv) listed = entry_list(entry, "listed");
    for (char **pair = listed; *pair; pair++) {
        site_split_pair(*pair);
        if (strcmp(*pair, "others") != 0)
            names_add(members, *pair);
    }
    names_add_matching(members, g_hash_table_lookup(growth->charged, name), NULL);
    return members;
}

static bool divide(Growth *growth, int32_t parent, SiteEntry entry, const char *name);

/* These return false if the tree outgrows its limits. */
static bool add_member(Growth *growth, int32_t parent, const char *name, int64_t shares) {
    if (growth->tree->count == SHARE_NODES_MAX || growth->tree->nodes[parent].depth >= SHARE_DEPTH_MAX)
        return false;
    const bool group = is_group(growth, parent, name);
    const int32_t node = share_tree_add(
        growth->tree, (ShareNode){name, group ? NULL : name, NULL, shares, parent, .printed = NOT_PRINTED});
    return !group || divide(growth, node, timeline_find(growth->groups, name, growth->time), name);
}

/* Adds those of `names` that are not yet `placed`. */
static bool add_each(Growth *growth, int32_t parent, const Names *names, int64_t shares, Names *placed) {
    for (guint i = 0; i < names->list->len; i++)
        if (names_add(placed, names->list->pdata[i]) && !add_member(growth, parent, names->list->pdata[i], shares))
            return false;
    return true;
}

/* At the top, a user whom no group accounts for stands alone. */
static void add_loose_users(const Growth *growth, Names *members) {
    for (guint i = 0; i < growth->users->list->len; i++) {
        const Cluster cluster = {.scheduler = LSF};
        const Owner owner = {&cluster, .user = growth->users->list->pdata[i]};
        if (share_tree_find(growth->tree, &owner) == UNKNOWN)
            names_add(members, owner.user);
    }
}

static bool divide(Growth *growth, int32_t parent, SiteEntry entry, const char *name) {
    g_auto(GStrv) pairs = entry_list(entry, entry_text(entry, "shares") ? "shares" : "listed");
    g_autoptr(Names) placed = names_new();
    int64_t each = *pairs ? UNKNOWN : SHARES_PARENT, together = UNKNOWN;
    for (char **pair = pairs; *pair; pair++) {
        const int64_t shares = g_ascii_strtoll(site_split_pair(*pair), NULL, 10);
        if (strcmp(*pair, "default") == 0) {
            each = shares;
        } else if (strcmp(*pair, "others") == 0) {
            together = shares;
        } else if (g_str_has_suffix(*pair, "@")) {
            (*pair)[strlen(*pair) - 1] = '\0';
            g_autoptr(Names) users = is_group(growth, parent, *pair) ? users_of(growth, *pair) : names_new();
            names_add(placed, *pair);
            if (!add_each(growth, parent, users, shares, placed))
                return false;
        } else if (names_add(placed, *pair) && !add_member(growth, parent, *pair, shares)) {
            return false;
        }
    }
    g_autoptr(Names) members = members_of(growth, entry, name);
    if (parent == 0)
        add_loose_users(growth, members);
    if (together != UNKNOWN) {
        const ShareNode others = {"others", .shares = together, .parent = parent, .printed = NOT_PRINTED};
        return add_each(growth, share_tree_add(growth->tree, others), members, SHARES_PARENT, placed);
    }
    return each == UNKNOWN || add_each(growth, parent, members, each, placed);
}

bool site_add_queue_tree(Site *site, SiteEntry queue, const GPtrArray *owners, GPtrArray *trees, GError **error) {
    g_auto(GStrv) share_queues = entry_list(queue, "share_queues");
    if (*share_queues && strcmp(*share_queues, queue.name) != 0 &&
        entry_text(timeline_find(site->topics[TOPIC_QUEUE], *share_queues, queue.time), "shares"))
        return true; /* it competes in the tree of the first of them */
    const Time taken = entry_taken(queue, "shares");
    ShareTree *tree = share_tree_new(queue.name, taken == TIME_MAX ? UNKNOWN : taken);
    g_ptr_array_add(trees, tree);
    for (char **name = share_queues; *name; name++)
        share_tree_cover(tree, *name);

    g_autoptr(Names) users = names_new();
    g_autoptr(GHashTable) charged = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)names_free);
    Growth growth = {site->topics[TOPIC_USER_GROUP], queue.time, tree, users, charged};
    for (guint i = 0; owners && i < owners->len; i++) {
        const Owner *owner = owners->pdata[i];
        if (owner->cluster->id == site->cluster->id && owner->user && share_tree_covers(tree, owner))
            note_owner(&growth, owner);
    }
    return divide(&growth, 0, queue, "") ||
           fail(error, "the groups of queue '%s' make a tree of more than %d levels or %d nodes", queue.name,
                SHARE_DEPTH_MAX, SHARE_NODES_MAX);
}
