/* Queues and their nodes. */
#include "analyze/site/private.h"

static void queue_clear(void *data) {
    SiteQueue *queue = data;
    g_array_unref(queue->nodes);
    g_array_unref(queue->weights);
}

void site_layout_free(SiteLayout *layout) {
    if (!layout)
        return;
    g_array_unref(layout->queues);
    g_array_unref(layout->nodes);
    g_hash_table_unref(layout->node_places);
    g_free(layout);
}

const SiteQueue *site_layout_queue(const SiteLayout *layout, const char *name) {
    for (guint i = 0; name && i < layout->queues->len; i++)
        if (strcmp(g_array_index(layout->queues, SiteQueue, i).name, name) == 0)
            return &g_array_index(layout->queues, SiteQueue, i);
    return NULL;
}

int64_t site_layout_node(const SiteLayout *layout, const char *name) {
    return GPOINTER_TO_INT(g_hash_table_lookup(layout->node_places, name)) - 1;
}

double site_node_amount(const SiteNode *node, const char *resource) {
    const struct {
        const char *resource;
        int64_t count, unit;
    } sizes[] = {{"cpu", node->cpus, 1},
                 {"mem_gib", node->mem_bytes, GIB},
                 {"gpu", node->gpus, 1},
                 {"node", 1, 1},
                 {"billing", node->billing, 1}};
    for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++)
        if (g_str_equal(resource, sizes[i].resource))
            return sizes[i].count == UNKNOWN ? NAN : (double)sizes[i].count / (double)sizes[i].unit;
    const double amount = amounts_find(node->gres, resource);
    return isnan(amount) && node->gres_known ? 0 : amount;
}

/* What the scheduler does not say of a host, LSF's list of hardware may. */
static uint32_t add_node(Site *site, SiteLayout *layout, const char *name, SiteEntry entry) {
    const SiteEntry hardware = timeline_find(site->topics[TOPIC_HARDWARE], name, entry.time);
    const SiteEntry cards = entry_has(entry, "gpus") ? entry : hardware;
    SiteNode node = {
        .name = name,
        .cpus = entry_count(entry, "cpus"),
        .threads_per_core = entry_count(entry, "threads"),
        .mem_bytes = entry_count(entry_has(entry, "mem") ? entry : hardware, "mem"),
        .gpus = entry_count(cards, "gpus"),
        .gres = site_amounts(site, cards, "gres"),
        .weight = entry_count(entry, "weight"),
        .billing = entry_count(entry, "billing"),
    };
    if (node.cpus == UNKNOWN)
        node.cpus = entry_count(hardware, "cpus");
    if (node.cpus == UNKNOWN)
        node.cpus = entry_count(entry, "least_cpus");
    if (node.gpus == UNKNOWN && timeline_knows(site->topics[TOPIC_HARDWARE], ""))
        node.gpus = 0;
    node.gres_known = entry_has(cards, "gres") || node.gpus == 0;
    g_array_append_val(layout->nodes, node);
    g_hash_table_insert(layout->node_places, (char *)name, GINT_TO_POINTER((int)layout->nodes->len));
    return layout->nodes->len - 1;
}

/* The queue if it sets either of two properties that exclude each other, else the cluster. */
static SiteEntry setter_of(SiteEntry queue, SiteEntry cluster, const char *one, const char *other) {
    return entry_count(queue, one) != UNKNOWN || entry_count(queue, other) != UNKNOWN ? queue : cluster;
}

/* A queue that is known only because nodes name it has an empty `entry`. */
static SiteQueue *add_queue(Site *site, SiteLayout *layout, const char *name, SiteEntry entry) {
    const SiteEntry cluster = timeline_find(site->topics[TOPIC_CLUSTER], "", entry.time);
    const SiteEntry defaults = setter_of(entry, cluster, "mem_per_cpu", "mem_per_node");
    const SiteEntry for_gpus = entry_count(entry, "mem_per_gpu") != UNKNOWN ? entry : cluster;
    const SiteEntry most = setter_of(entry, cluster, "max_mem_per_cpu", "max_mem_per_node");
    const SiteQueue queue = {
        .name = site_keep(site, name),
        .nodes = g_array_new(FALSE, FALSE, sizeof(uint32_t)),
        .weights = g_array_new(FALSE, FALSE, sizeof(BillingWeight)),
        .described = entry_has(entry, "hosts"),
        .whole_nodes = entry_count(entry, "whole_nodes") == 1 || entry_count(cluster, "whole_nodes") == 1,
        .max_time = entry_count(entry, "max_time"),
        .memory = {entry_count(defaults, "mem_per_cpu"), entry_count(defaults, "mem_per_node"),
                   entry_count(for_gpus, "mem_per_gpu"), entry_count(most, "max_mem_per_cpu"),
                   entry_count(most, "max_mem_per_node")},
        .cpus = entry_count(entry, "cpus"),
        .mem_bytes = entry_count(entry, "mem"),
        .gpus = entry_count(entry, "gpus"),
        .priority_tier = entry_count(entry, "priority_tier"),
        .priority_factor = entry_count(entry, "priority_factor"),
    };
    g_auto(GStrv) pairs = entry_list(entry, "weights");
    for (char **pair = pairs; *pair; pair++) {
        const double weight = g_ascii_strtod(site_split_pair(*pair), NULL);
        g_array_append_val(queue.weights, ((BillingWeight){site_keep(site, *pair), weight}));
    }
    g_array_append_val(layout->queues, queue);
    return &g_array_index(layout->queues, SiteQueue, layout->queues->len - 1);
}

/* On LSF a name that is no listed host is a group that no snapshot defines, which leaves the queue's nodes unknown. */
static void add_hosts(Site *site, SiteLayout *layout, SiteQueue *queue, SiteEntry entry, const Names *listed) {
    g_autoptr(Names) hosts =
        site_expand_members(site->topics[TOPIC_HOST_GROUP], entry.time, entry_text(entry, "hosts"), listed);
    for (guint i = 0; i < hosts->list->len; i++) {
        const char *host = hosts->list->pdata[i];
        const int64_t known = site_layout_node(layout, host);
        /* A node that has been taken away may linger in a queue's list. */
        if (known == UNKNOWN && timeline_knows(site->topics[TOPIC_NODE], host))
            continue;
        if (known == UNKNOWN && cluster_traits(site->cluster)->queues_share_hosts) {
            g_array_set_size(queue->nodes, 0);
            return;
        }
        const uint32_t place = known != UNKNOWN
                                   ? (uint32_t)known
                                   : add_node(site, layout, site_keep(site, host), (SiteEntry){.time = entry.time});
        g_array_append_val(queue->nodes, place);
    }
}

/* Before the queue's nodes are in order. */
static bool lists_node(const SiteQueue *queue, uint32_t place) {
    for (guint i = 0; i < queue->nodes->len; i++)
        if (g_array_index(queue->nodes, uint32_t, i) == place)
            return true;
    return false;
}

/* Puts a node in the queues that it names, unless they have lists of their own. A proposed node joins even those, if
 * the lists are not proposed too. */
static void join_queues(Site *site, SiteLayout *layout, SiteEntry node, uint32_t place) {
    g_auto(GStrv) names = entry_list(node, "queues");
    for (char **name = names; *name; name++) {
        const SiteQueue *queue = site_layout_queue(layout, *name);
        if (!queue)
            queue = add_queue(site, layout, *name, (SiteEntry){.time = node.time});
        const SiteEntry listed = timeline_find(site->topics[TOPIC_QUEUE], *name, node.time);
        const bool proposed = entry_taken(node, "queues") == TIME_MAX && entry_taken(listed, "hosts") != TIME_MAX;
        const bool joins = !queue->described || (proposed && !lists_node(queue, place));
        if (joins && !g_strv_contains((const char *const *)name + 1, *name))
            g_array_append_val(queue->nodes, place);
    }
}

static int64_t add_known(int64_t sum, int64_t term) {
    return sum == UNKNOWN || term == UNKNOWN || term > G_MAXINT64 - sum ? UNKNOWN : sum + term;
}

void site_add_room(Room *sum, const SiteNode *node) {
    *sum = (Room){add_known(sum->cpus, node->cpus), add_known(sum->mem_bytes, node->mem_bytes),
                  add_known(sum->gpus, node->gpus)};
}

static int compare_places(const void *a, const void *b) {
    return COMPARE(*(const uint32_t *)a, *(const uint32_t *)b);
}

bool site_queue_has(const SiteQueue *queue, uint32_t node) {
    return g_array_binary_search(queue->nodes, &node, compare_places, NULL);
}

/* The totals that the scheduler printed give way to the sum of the nodes, where all of those are known. */
static void total_queue(SiteLayout *layout, SiteQueue *queue) {
    if (!queue->nodes->len)
        return;
    g_array_sort(queue->nodes, compare_places);
    Room sum = {0};
    for (guint i = 0; i < queue->nodes->len; i++)
        site_add_room(&sum, site_queue_node(layout, queue, i));
    queue->cpus = sum.cpus != UNKNOWN ? sum.cpus : queue->cpus;
    queue->mem_bytes = sum.mem_bytes != UNKNOWN ? sum.mem_bytes : queue->mem_bytes;
    queue->gpus = sum.gpus != UNKNOWN ? sum.gpus : queue->gpus;
    if (queue->nodes->len == 1) {
        SiteNode *node = site_queue_node(layout, queue, 0);
        node->cpus = queue->cpus;
        node->mem_bytes = queue->mem_bytes;
        node->gpus = queue->gpus;
    }
}

static int compare_sizes(const void *a, const void *b) {
    return (int)((const SiteQueue *)b)->nodes->len - (int)((const SiteQueue *)a)->nodes->len;
}

/* Nodes of unknown size are counted through queues that do not overlap, the largest first. */
static int64_t total_cpus(SiteLayout *layout) {
    g_autofree bool *counted = g_new0(bool, layout->nodes->len + 1);
    int64_t total = layout->nodes->len ? 0 : UNKNOWN;
    g_array_sort(layout->queues, compare_sizes);
    for (guint q = 0; q < layout->queues->len; q++) {
        const SiteQueue *queue = &g_array_index(layout->queues, SiteQueue, q);
        bool apart = queue->cpus != UNKNOWN && queue->nodes->len;
        for (guint i = 0; apart && i < queue->nodes->len; i++)
            apart = !counted[g_array_index(queue->nodes, uint32_t, i)];
        for (guint i = 0; apart && i < queue->nodes->len; i++)
            counted[g_array_index(queue->nodes, uint32_t, i)] = true;
        if (apart)
            total = add_known(total, queue->cpus);
    }
    for (guint i = 0; i < layout->nodes->len; i++)
        if (!counted[i])
            total = add_known(total, g_array_index(layout->nodes, SiteNode, i).cpus);
    return total;
}

static int compare_names(const void *a, const void *b) {
    return strcmp(((const SiteQueue *)a)->name, ((const SiteQueue *)b)->name);
}

/* Of SiteEntry. Until the hosts that run jobs are listed, all of LSF's servers stand for them. */
static GArray *nodes_at(const Site *site, Time time) {
    if (timeline_is_listed(site->topics[TOPIC_NODE]))
        return timeline_entries(site->topics[TOPIC_NODE], time);
    GArray *servers = timeline_entries(site->topics[TOPIC_HARDWARE], time);
    for (guint i = servers->len; i-- > 0;)
        if (!*g_array_index(servers, SiteEntry, i).name)
            g_array_remove_index(servers, i);
    return servers;
}

SiteLayout *site_layout(Site *site, Time time, GError **error) {
    if (!site_load(site, SITE_LAYOUT, error))
        return NULL;
    SiteLayout *layout = g_new(SiteLayout, 1);
    *layout = (SiteLayout){g_array_new(FALSE, FALSE, sizeof(SiteQueue)), g_array_new(FALSE, FALSE, sizeof(SiteNode)),
                           UNKNOWN, g_hash_table_new(g_str_hash, g_str_equal)};
    g_array_set_clear_func(layout->queues, queue_clear);
    g_autoptr(GArray) nodes = nodes_at(site, time);
    g_autoptr(GArray) queues = timeline_entries(site->topics[TOPIC_QUEUE], time);
    g_autoptr(Names) listed = names_new();
    for (guint i = 0; i < nodes->len; i++) {
        const SiteEntry node = g_array_index(nodes, SiteEntry, i);
        add_node(site, layout, node.name, node);
        names_add(listed, node.name);
    }
    for (guint i = 0; i < queues->len; i++) {
        const SiteEntry queue = g_array_index(queues, SiteEntry, i);
        add_hosts(site, layout, add_queue(site, layout, queue.name, queue), queue, listed);
    }
    for (guint i = 0; i < nodes->len; i++)
        join_queues(site, layout, g_array_index(nodes, SiteEntry, i), i);
    for (guint i = 0; i < layout->queues->len; i++)
        total_queue(layout, &g_array_index(layout->queues, SiteQueue, i));
    layout->cpus = total_cpus(layout);
    g_array_sort(layout->queues, compare_names);
    return layout;
}
