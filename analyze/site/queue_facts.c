#include "analyze/site/queue_facts.h"

#include "core/site/gpu_cards.h"

static void clear_facts(void *facts) {
    g_array_unref(((QueueFacts *)facts)->node_sizes);
    g_array_unref(((QueueFacts *)facts)->gpu_types);
}

/* The owners of one queue share its facts. */
static void release_facts(void *facts) {
    if (facts)
        g_rc_box_release_full(facts, clear_facts);
}

static bool is_listed(const char *list, const char *queue) {
    g_auto(GStrv) names = g_strsplit_set(list ? list : "", ", \t", -1);
    return g_strv_contains((const char *const *)names, "*") ||
           (queue && *queue && g_strv_contains((const char *const *)names, queue));
}

static void add_size(GArray *sizes, NodeSize size) {
    for (guint i = 0; i < sizes->len; i++)
        if (memcmp(&g_array_index(sizes, NodeSize, i), &size, sizeof size) == 0)
            return;
    g_array_append_val(sizes, size);
}

static void learn(QueueFacts *facts, const SiteLayout *layout, const SiteQueue *queue) {
    facts->described |= queue->described;
    facts->whole_nodes |= queue->whole_nodes;
    facts->memory = queue->memory;
    facts->max_time = queue->max_time;
    g_array_set_size(facts->node_sizes, 0);
    for (guint i = 0; i < queue->nodes->len; i++) {
        const SiteNode *node = site_queue_node(layout, queue, i);
        facts->threads_per_core = MAX(facts->threads_per_core, node->threads_per_core);
        if (node->cpus > 0 && node->mem_bytes > 0)
            add_size(facts->node_sizes, (NodeSize){node->cpus, node->mem_bytes});
    }
}

/* Adds the types that the queue has and `offers` has not. */
static void add_offers(GArray *offers, const Settings *settings, const SiteLayout *layout, const SiteQueue *queue) {
    for (guint i = 0; i < queue->nodes->len; i++) {
        const SiteAmounts gres = site_queue_node(layout, queue, i)->gres;
        for (size_t k = 0; k < gres.count; k++) {
            Span type = span_of(gres.at[k].resource);
            bool wanted = span_take(&type, "gpu:");
            for (guint known = 0; wanted && known < offers->len; known++)
                wanted = !span_is(type, g_array_index(offers, GpuOffer, known).name);
            if (!wanted)
                continue;
            const GpuOffer offer = {g_intern_string(type.at), gpu_card_bytes(settings, type.at),
                                    g_intern_string(queue->name), g_pattern_match_simple("*g.*gb*", type.at)};
            g_array_append_val(offers, offer);
        }
    }
}

static GArray *offers_new(const Settings *settings, const SiteLayout *layout, const SiteQueue *own) {
    GArray *offers = g_array_new(false, false, sizeof(GpuOffer));
    if (own)
        add_offers(offers, settings, layout, own);
    for (guint i = 0; i < layout->queues->len; i++)
        add_offers(offers, settings, layout, &g_array_index(layout->queues, SiteQueue, i));
    return offers;
}

static QueueFacts *queue_facts_new(const Scope *scope, const Owner *owner, const GPtrArray *layouts) {
    const char *listed = settings_cluster_text(scope->settings, owner->cluster->name, "whole_node_queues");
    QueueFacts *facts = g_rc_box_new(QueueFacts);
    const SiteLayout *last = layouts->pdata[layouts->len - 1];
    *facts = (QueueFacts){
        .described = listed != NULL,
        .whole_nodes = is_listed(listed, owner->queue),
        .threads_per_core = 1,
        .memory = {UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN},
        .max_time = UNKNOWN,
        .node_sizes = g_array_new(false, false, sizeof(NodeSize)),
        .gpu_types = offers_new(scope->settings, last, site_layout_queue(last, owner->queue)),
    };
    for (guint i = 0; i < layouts->len; i++) {
        const SiteQueue *queue = site_layout_queue(layouts->pdata[i], owner->queue);
        if (queue)
            learn(facts, layouts->pdata[i], queue);
    }
    return facts;
}

static bool add_cluster(const Scope *scope, const Cluster *cluster, GPtrArray *by_owner, GError **error) {
    g_autoptr(Site) site = site_new(scope->ledger, cluster);
    g_autoptr(GArray) periods = site_periods(site, SITE_LAYOUT, scope->period, error);
    if (!periods)
        return false;
    g_autoptr(GPtrArray) layouts = g_ptr_array_new_with_free_func((GDestroyNotify)site_layout_free);
    for (guint i = 0; i < periods->len; i++) {
        SiteLayout *layout = site_layout(site, g_array_index(periods, Period, i).from, error);
        if (!layout)
            return false;
        g_ptr_array_add(layouts, layout);
    }
    g_autoptr(GHashTable) by_queue = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, release_facts);
    const GPtrArray *owners = runs_owners(scope->runs);
    for (guint i = 0; i < owners->len; i++) {
        const Owner *owner = owners->pdata[i];
        if (owner->cluster != cluster)
            continue;
        const char *name = owner->queue ? owner->queue : "";
        QueueFacts *facts = g_hash_table_lookup(by_queue, name);
        if (!facts) {
            facts = queue_facts_new(scope, owner, layouts);
            g_hash_table_insert(by_queue, (void *)name, facts);
        }
        by_owner->pdata[i] = g_rc_box_acquire(facts);
    }
    return true;
}

GPtrArray *queue_facts_by_owner(const Scope *scope, GError **error) {
    g_autoptr(GPtrArray) by_owner = g_ptr_array_new_with_free_func(release_facts);
    g_ptr_array_set_size(by_owner, (int)runs_owners(scope->runs)->len);
    const GPtrArray *clusters = runs_clusters(scope->runs);
    for (guint i = 0; i < clusters->len; i++)
        if (!add_cluster(scope, clusters->pdata[i], by_owner, error))
            return NULL;
    return g_steal_pointer(&by_owner);
}

int64_t queue_most_memory(const QueueFacts *queue, int64_t cpus) {
    int64_t most = UNKNOWN;
    for (guint i = 0; i < queue->node_sizes->len; i++) {
        const NodeSize *size = &g_array_index(queue->node_sizes, NodeSize, i);
        if (size->cpus >= cpus)
            most = MAX(most, size->mem_bytes);
    }
    return most;
}
