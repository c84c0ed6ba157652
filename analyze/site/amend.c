/* Proposed changes to some nodes of a share tree. */
#include "analyze/site/private.h"
#include "core/site/share_rows.h"

static char *key_of(ShareRow row) {
    return fact_association(row.account, row.user, row.partition);
}

Table *site_amend_rows(const Site *site, const Table *rows) {
    const size_t count = table_row_count(site->amendments);
    g_autoptr(GHashTable) unused = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (size_t i = 0; i < count; i++)
        g_hash_table_insert(unused, key_of(share_rows_get(site->amendments, i)), GSIZE_TO_POINTER(i + 1));
    Table *amended = share_rows_new();
    for (size_t i = 0; i < table_row_count(rows); i++) {
        ShareRow row = share_rows_get(rows, i);
        g_autofree char *key = key_of(row);
        const size_t place = GPOINTER_TO_SIZE(g_hash_table_lookup(unused, key));
        const ShareRow change = place ? share_rows_get(site->amendments, place - 1) : row;
        g_hash_table_remove(unused, key);
        row.shares = change.shares != UNKNOWN ? change.shares : row.shares;
        row.parent = change.parent ? change.parent : row.parent;
        share_rows_add(amended, row);
    }
    for (size_t i = 0; i < count; i++) {
        const ShareRow row = share_rows_get(site->amendments, i);
        g_autofree char *key = key_of(row);
        if (g_hash_table_remove(unused, key))
            share_rows_add(amended, row);
    }
    return amended;
}

static bool amend_tree(ShareTree *tree, ShareRow change) {
    if (change.partition && strcmp(change.partition, tree->queue) != 0)
        return false;
    bool found = false;
    for (int32_t i = 1; i < (int32_t)tree->count; i++) {
        if (strcmp(tree->nodes[i].account, change.account) == 0 && g_strcmp0(tree->nodes[i].user, change.user) == 0) {
            share_tree_set_shares(tree, i, change.shares);
            found = true;
        }
    }
    return found;
}

bool site_amend_queue_trees(const Site *site, GPtrArray *trees, GError **error) {
    for (size_t row = 0; row < table_row_count(site->amendments); row++) {
        const ShareRow change = share_rows_get(site->amendments, row);
        if (change.shares == UNKNOWN || (!change.user && strcmp(change.account, "root") == 0))
            continue;
        bool found = false;
        for (guint i = 0; i < trees->len; i++)
            found = amend_tree(trees->pdata[i], change) || found;
        if (!found)
            return fail(error,
                        "no queue has '%s%s%s' in its tree; to add users or groups, propose lsb.queues or lsb.users",
                        change.account, change.user ? "/" : "", change.user ? change.user : "");
    }
    return true;
}
