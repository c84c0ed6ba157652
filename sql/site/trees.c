/* Which share trees hold at a moment. */
#include "core/share_rows.h"
#include "sql/site/private.h"

/* The last that was taken by `time`, or NULL. */
static const Dated *latest(const GArray *all, Time time) {
    for (guint i = all->len; i-- > 0;)
        if (g_array_index(all, Dated, i).at <= time)
            return &g_array_index(all, Dated, i);
    return NULL;
}

static ShareTree *load_tree(const Site *site, const Dated *dated, GError **error) {
    g_autoptr(Table) rows =
        query_table(site->ledger, "shares/rows", ARGS(ARG_INT(dated->content)), share_columns, SHARE_COLUMN_COUNT, error);
    size_t bad_row;
    return rows ? share_rows_tree(rows, dated->at, &bad_row, error) : NULL;
}

bool site_printed_tree(Site *site, Time time, ShareTree **tree, GError **error) {
    g_autoptr(GArray) all =
        dated_load(site->ledger, "shares/listings", ARGS(ARG_INT(site->cluster->id), ARG_INT(1)), error);
    const Dated *dated = all ? latest(all, time) : NULL;
    *tree = dated ? load_tree(site, dated, error) : NULL;
    return all && (!dated || *tree);
}

/* The tree of the whole cluster that holds at `time`, or NULL where LSF queues have trees that are nearer to it. */
static const Dated *cluster_tree(const Site *site, const GArray *queues, Time time) {
    if (!site->trees->len)
        return NULL;
    const Dated *tree = latest(site->trees, time);
    if (!tree)
        tree = latest(site->trees, g_array_index(site->trees, Dated, 0).at);
    for (guint i = 0; i < queues->len; i++) {
        const Entry queue = g_array_index(queues, Entry, i);
        const Time taken = entry_text(queue, "shares") ? entry_taken(queue, "shares") : UNKNOWN;
        const bool nearer = taken <= time ? taken > tree->at || tree->at > time : taken < tree->at;
        if (taken == TIME_MAX || (taken != UNKNOWN && nearer))
            return NULL;
    }
    return tree;
}

GPtrArray *site_share_trees(Site *site, Time time, const GPtrArray *owners, GError **error) {
    if (!site_load(site, SITE_SHARES, error))
        return NULL;
    g_autoptr(GPtrArray) trees = g_ptr_array_new_with_free_func((GDestroyNotify)share_tree_free);
    g_autoptr(GArray) queues = timeline_entries(site->topics[TOPIC_QUEUE], time);
    const Dated *whole = cluster_tree(site, queues, time);
    if (site->proposed_tree || whole) {
        size_t bad_row;
        ShareTree *tree = site->proposed_tree ? share_rows_tree(site->proposed_tree, UNKNOWN, &bad_row, error)
                                              : load_tree(site, whole, error);
        g_ptr_array_add(trees, tree);
        return tree ? g_steal_pointer(&trees) : NULL;
    }
    for (guint i = 0; i < queues->len; i++) {
        const Entry queue = g_array_index(queues, Entry, i);
        if (entry_text(queue, "shares") && !queue_tree_add(site, queue, owners, trees, error))
            return NULL;
    }
    return g_steal_pointer(&trees);
}
