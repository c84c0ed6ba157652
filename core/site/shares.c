#include "core/site/shares.h"

#include "core/site/facts.h"

struct ShareIndex {
    GArray *nodes;
    GStringChunk *text;
    GHashTable *queues;
    /* From a key, which each owns, to a node's index plus one: */
    GHashTable *accounts, *associations, *paths, *users;
    GHashTable *repeated_users; /* those with several nodes */
};

static GHashTable *index_new(void) {
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

/* Takes over `key`. The first node to have it keeps it. */
static bool index_add(GHashTable *index, char *key, int32_t node) {
    if (!g_hash_table_contains(index, key))
        return g_hash_table_insert(index, key, GINT_TO_POINTER(node + 1));
    g_free(key);
    return false;
}

static int32_t index_find(GHashTable *index, const char *key) {
    return key ? GPOINTER_TO_INT(g_hash_table_lookup(index, key)) - 1 : UNKNOWN;
}

static char *path_key(const ShareTree *tree, int32_t node) {
    GString *path = g_string_new(NULL);
    for (; node > 0; node = tree->nodes[node].parent) {
        const ShareNode *step = &tree->nodes[node];
        g_string_prepend_c(g_string_prepend(path, step->user ? step->user : step->account), '/');
    }
    return g_string_free(path, FALSE);
}

static const char *keep(ShareTree *tree, const char *text) {
    return text ? g_string_chunk_insert_const(tree->index->text, text) : NULL;
}

ShareTree *share_tree_new(const char *queue, Time taken) {
    ShareTree *tree = g_new0(ShareTree, 1);
    tree->index = g_new(ShareIndex, 1);
    *tree->index = (ShareIndex){g_array_new(FALSE, FALSE, sizeof(ShareNode)),
                                g_string_chunk_new(4096),
                                index_new(),
                                index_new(),
                                index_new(),
                                index_new(),
                                index_new(),
                                index_new()};
    tree->queue = keep(tree, queue);
    tree->taken = taken;
    if (queue)
        share_tree_cover(tree, queue);
    share_tree_add(tree, (ShareNode){.account = "root", .shares = UNKNOWN, .parent = UNKNOWN, .printed = NOT_PRINTED});
    return tree;
}

void share_tree_free(ShareTree *tree) {
    if (!tree)
        return;
    ShareIndex *index = tree->index;
    GHashTable *tables[] = {index->queues, index->accounts, index->associations,
                            index->paths,  index->users,    index->repeated_users};
    for (size_t i = 0; i < G_N_ELEMENTS(tables); i++)
        g_hash_table_unref(tables[i]);
    g_array_unref(index->nodes);
    g_string_chunk_free(index->text);
    g_free(index);
    g_free(tree);
}

int32_t share_tree_add(ShareTree *tree, ShareNode node) {
    ShareIndex *index = tree->index;
    const int32_t place = (int32_t)tree->count++;
    node.account = node.user ? tree->nodes[node.parent].account : keep(tree, node.account);
    node.user = keep(tree, node.user);
    node.partition = keep(tree, node.partition);
    node.depth = place ? tree->nodes[node.parent].depth + 1 : 0;
    g_array_append_val(index->nodes, node);
    ShareNode *nodes = &g_array_index(index->nodes, ShareNode, 0);
    tree->nodes = nodes;
    for (int32_t above = place; above != UNKNOWN; above = nodes[above].parent)
        nodes[above].end = place + 1;

    if (!node.user) {
        index_add(index->accounts, g_ascii_strdown(node.account, -1), place);
        return place;
    }
    index_add(index->associations, fact_association(node.account, node.user, node.partition), place);
    index_add(index->paths, path_key(tree, place), place);
    if (!index_add(index->users, g_strdup(node.user), place))
        index_add(index->repeated_users, g_strdup(node.user), place);
    return place;
}

void share_tree_set_shares(ShareTree *tree, int32_t node, int64_t shares) {
    g_array_index(tree->index->nodes, ShareNode, node).shares = shares;
}

void share_tree_cover(ShareTree *tree, const char *queue) {
    index_add(tree->index->queues, g_strdup(queue), 0);
}

bool share_tree_covers(const ShareTree *tree, const Owner *owner) {
    return !tree->queue || index_find(tree->index->queues, owner->queue) != UNKNOWN;
}

static int32_t find_association(const ShareTree *tree, const Owner *owner) {
    if (!owner->project)
        return UNKNOWN;
    g_autofree char *exact = fact_association(owner->project, owner->user, owner->queue);
    g_autofree char *plain = fact_association(owner->project, owner->user, NULL);
    const int32_t node = index_find(tree->index->associations, exact);
    return node != UNKNOWN ? node : index_find(tree->index->associations, plain);
}

int32_t share_tree_find(const ShareTree *tree, const Owner *owner) {
    const ShareIndex *index = tree->index;
    if (!owner->user)
        return UNKNOWN;
    const int32_t first = index_find(index->users, owner->user);
    if (!cluster_traits(owner->cluster)->shares_by_path) {
        const bool only_choice = !owner->project && index_find(index->repeated_users, owner->user) == UNKNOWN;
        return only_choice ? first : find_association(tree, owner);
    }
    int32_t node = index_find(index->paths, owner->share_path);
    if (node == UNKNOWN && owner->share_path) {
        g_autofree char *through_group = g_strconcat(owner->share_path, "/", owner->user, NULL);
        node = index_find(index->paths, through_group);
    }
    if (node == UNKNOWN && !tree->queue)
        node = find_association(tree, owner);
    return node != UNKNOWN ? node : first;
}

int32_t share_tree_account(const ShareTree *tree, const char *account) {
    g_autofree char *key = account ? g_ascii_strdown(account, -1) : NULL;
    return index_find(tree->index->accounts, key);
}
