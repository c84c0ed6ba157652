/* Which share trees hold at a moment. */
#include "analyze/site/private.h"
#include "core/site/share_rows.h"

/* The last that was taken by `time`, or NULL. */
static const Dated *latest(const GArray *all, Time time) {
    for (guint i = all->len; i-- > 0;)
        if (g_array_index(all, Dated, i).at <= time)
            return &g_array_index(all, Dated, i);
    return NULL;
}

bool site_printed_tree(Site *site, Time time, ShareTree **tree, GError **error) {
    g_autoptr(GArray) all = snapshots_of_shares(site->ledger, site->cluster, true, error);
    const Dated *dated = all ? latest(all, time) : NULL;
    g_autoptr(Table) rows = dated ? snapshots_share_rows(site->ledger, dated, error) : NULL;
    size_t bad_row;
    *tree = rows ? share_rows_tree(rows, dated->at, &bad_row, error) : NULL;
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
        const SiteEntry queue = g_array_index(queues, SiteEntry, i);
        if (!entry_text(queue, "shares"))
            continue;
        const Time taken = entry_taken(queue, "shares");
        const bool nearer = taken <= time ? taken > tree->at || tree->at > time : taken < tree->at;
        if (taken == TIME_MAX || nearer)
            return NULL;
    }
    return tree;
}

static bool add_cluster_tree(const Site *site, const Table *rows, Time taken, GPtrArray *trees, GError **error) {
    g_autoptr(Table) amended = table_row_count(site->amendments) ? site_amend_rows(site, rows) : NULL;
    size_t bad_row;
    ShareTree *tree = share_rows_tree(amended ? amended : rows, amended ? UNKNOWN : taken, &bad_row, error);
    g_ptr_array_add(trees, tree);
    return tree != NULL;
}

static bool add_trees(Site *site, Time time, const GPtrArray *owners, GPtrArray *trees, GError **error) {
    if (table_row_count(site->proposed_tree))
        return add_cluster_tree(site, site->proposed_tree, UNKNOWN, trees, error);
    g_autoptr(GArray) queues = timeline_entries(site->topics[TOPIC_QUEUE], time);
    const Dated *whole = cluster_tree(site, queues, time);
    if (whole) {
        g_autoptr(Table) rows = snapshots_share_rows(site->ledger, whole, error);
        return rows && add_cluster_tree(site, rows, whole->at, trees, error);
    }
    for (guint i = 0; i < queues->len; i++) {
        const SiteEntry queue = g_array_index(queues, SiteEntry, i);
        if (entry_text(queue, "shares") && !site_add_queue_tree(site, queue, owners, trees, error))
            return false;
    }
    if (trees->len)
        return site_amend_queue_trees(site, trees, error);
    return !table_row_count(site->amendments) || add_cluster_tree(site, site->proposed_tree, UNKNOWN, trees, error);
}

GPtrArray *site_share_trees(Site *site, Time time, const GPtrArray *owners, GError **error) {
    g_autoptr(GPtrArray) trees = g_ptr_array_new_with_free_func((GDestroyNotify)share_tree_free);
    if (!site_load(site, SITE_SHARES, error) || !add_trees(site, time, owners, trees, error))
        return NULL;
    return g_steal_pointer(&trees);
}
