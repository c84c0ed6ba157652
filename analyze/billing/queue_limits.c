#include "analyze/billing/queue_limits.h"

#include "analyze/site/site.h"

static bool add_cluster(QueueLimits *limits, const Scope *scope, const Cluster *cluster, GError **error) {
    g_autoptr(Site) site = site_new(scope->ledger, cluster);
    g_autoptr(SiteLayout) layout = site_layout(site, TIME_MAX - 1, error);
    GHashTable *queues = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    g_hash_table_insert(limits, (void *)cluster, queues);
    for (guint i = 0; layout && i < layout->queues->len; i++) {
        const SiteQueue *queue = &g_array_index(layout->queues, SiteQueue, i);
        g_hash_table_insert(queues, (void *)g_intern_string(queue->name), g_memdup2(&queue->max_time, sizeof(int64_t)));
    }
    return layout != NULL;
}

QueueLimits *queue_limits_new(const Scope *scope, GError **error) {
    g_autoptr(GHashTable) limits = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_hash_table_unref);
    const GPtrArray *clusters = runs_clusters(scope->runs);
    for (guint i = 0; i < clusters->len; i++)
        if (!add_cluster(limits, scope, clusters->pdata[i], error))
            return NULL;
    return g_steal_pointer(&limits);
}

int64_t queue_limits_time(QueueLimits *limits, const Owner *owner) {
    GHashTable *queues = owner->queue ? g_hash_table_lookup(limits, owner->cluster) : NULL;
    const int64_t *seconds = queues ? g_hash_table_lookup(queues, owner->queue) : NULL;
    return seconds ? *seconds : UNKNOWN;
}

void queue_limits_add_names(QueueLimits *limits, GHashTable *names) {
    g_autoptr(GList) clusters = g_hash_table_get_values(limits);
    for (const GList *queues = clusters; queues; queues = queues->next) {
        g_autoptr(GList) keys = g_hash_table_get_keys(queues->data);
        for (const GList *name = keys; name; name = name->next)
            g_hash_table_add(names, name->data);
    }
}
