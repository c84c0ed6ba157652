/* The model's queues and nodes. A queue whose nodes are not known one by one gets a single node of its total size. */
#include "analyze/schedule/model.h"

/* A node before it is put in its group. */
typedef struct {
    SiteNode site;
    GString *queues; /* the positions of its queues, and its types of GPU: what tells groups apart */
    GArray *in;      /* of uint32_t: those positions */
    int32_t pool;
} DraftNode;

typedef struct {
    Model *model;
    const SiteLayout *layout;
    GArray *nodes;      /* of DraftNode; those of the layout come first */
    GHashTable *totals; /* a Capacity, or NULL for none, to the position from 1 of the node that stands for it */
} NodeDrafts;

static void draft_clear(void *data) {
    DraftNode *node = data;
    g_string_free(node->queues, true);
    g_array_unref(node->in);
}

static DraftNode *draft_at(const NodeDrafts *drafts, size_t index) {
    return &g_array_index(drafts->nodes, DraftNode, index);
}

static DraftNode *add_draft(NodeDrafts *drafts, SiteNode site, int32_t pool) {
    const DraftNode node = {site, g_string_new(""), g_array_new(false, false, sizeof(uint32_t)), pool};
    g_array_append_val(drafts->nodes, node);
    return draft_at(drafts, drafts->nodes->len - 1);
}

static void join(DraftNode *node, uint32_t queue) {
    if (node->in->len > 0 && g_array_index(node->in, uint32_t, node->in->len - 1) == queue)
        return;
    g_array_append_val(node->in, queue);
    g_string_append_printf(node->queues, "%u ", queue);
}

/* `capacity` is NULL if not even a total is known. */
static void join_total(NodeDrafts *drafts, const Capacity *capacity, uint32_t queue) {
    if (!g_hash_table_contains(drafts->totals, capacity)) {
        const Room size = capacity ? capacity->total : (Room){UNKNOWN, UNKNOWN, UNKNOWN};
        add_draft(drafts, (SiteNode){NULL, size.cpus, UNKNOWN, size.mem_bytes, size.gpus}, UNKNOWN);
        g_hash_table_insert(drafts->totals, (void *)capacity, GUINT_TO_POINTER(drafts->nodes->len));
    }
    join(draft_at(drafts, GPOINTER_TO_UINT(g_hash_table_lookup(drafts->totals, capacity)) - 1), queue);
}

/* Slurm shows a list such as "cpu,gpu" until the job starts. False if the size of any node is not known. */
static bool list_nodes(const NodeDrafts *drafts, const char *names, GArray *nodes) {
    const SiteLayout *layout = drafts->layout;
    g_auto(GStrv) each = g_strsplit(names, ",", -1);
    for (char **name = each; *name; name++) {
        const SiteQueue *queue = site_layout_queue(layout, *name);
        if (queue)
            g_array_append_vals(nodes, queue->nodes->data, queue->nodes->len);
    }
    if (nodes->len == 0 && (cluster_traits(drafts->model->jobs->cluster)->queues_share_hosts || !layout->queues->len))
        for (uint32_t i = 0; i < layout->nodes->len; i++)
            g_array_append_val(nodes, i);
    for (guint i = 0; i < nodes->len; i++)
        if (g_array_index(layout->nodes, SiteNode, g_array_index(nodes, uint32_t, i)).cpus == UNKNOWN)
            return false;
    return nodes->len > 0;
}

static void add_queue(NodeDrafts *drafts, const Capacities *capacities, const char *name) {
    Model *model = drafts->model;
    const uint32_t number = model->queues->len;
    ModelQueue queue = {name, g_array_new(false, false, sizeof(uint32_t)), UNKNOWN, UNKNOWN, UNKNOWN};
    const SiteQueue *described = site_layout_queue(drafts->layout, name);
    if (described) {
        queue.tier = described->priority_tier;
        queue.priority_factor = described->priority_factor;
        queue.max_time = described->max_time;
    }
    g_array_append_val(model->queues, queue);

    const Capacity *capacity = capacity_at(capacities, model->jobs->cluster, name, model->moment);
    g_autoptr(GArray) nodes = g_array_new(false, false, sizeof(uint32_t));
    if (capacity->node_count == 0 && capacity->total.cpus != UNKNOWN)
        join_total(drafts, capacity, number);
    else if (!list_nodes(drafts, name, nodes))
        join_total(drafts, NULL, number);
    else
        for (guint i = 0; i < nodes->len; i++)
            join(draft_at(drafts, g_array_index(nodes, uint32_t, i)), number);
}

static void add_queues(NodeDrafts *drafts, const Capacities *capacities) {
    Model *model = drafts->model;
    g_autoptr(GHashTable) numbers = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < model->jobs->owner_count; i++) {
        const Owner *owner = model->jobs->owners[i];
        if (!owner)
            continue;
        const char *name = owner->queue ? owner->queue : "";
        if (!g_hash_table_contains(numbers, name)) {
            g_hash_table_insert(numbers, (void *)name, GUINT_TO_POINTER(model->queues->len));
            add_queue(drafts, capacities, name);
        }
        model->owners[i].queue = GPOINTER_TO_UINT(g_hash_table_lookup(numbers, name));
    }
}

static bool is_in(const DraftNode *node, const Model *model, const char *queue) {
    for (guint i = 0; i < node->in->len; i++)
        if (g_str_equal(model_queue(model, g_array_index(node->in, uint32_t, i))->name, queue))
            return true;
    return false;
}

/* Of DraftNode positions: the queue's nodes of its commonest size. */
static GArray *commonest_nodes(const NodeDrafts *drafts, const char *queue) {
    g_autoptr(GHashTable) sizes = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_array_unref);
    GArray *best = NULL;
    for (uint32_t i = 0; i < drafts->nodes->len; i++) {
        const DraftNode *node = draft_at(drafts, i);
        if (!node->site.name || !is_in(node, drafts->model, queue))
            continue;
        g_autofree char *size = g_strdup_printf("%" G_GINT64_FORMAT " %" G_GINT64_FORMAT " %" G_GINT64_FORMAT,
                                                node->site.cpus, node->site.mem_bytes / GIB, node->site.gpus);
        GArray *alike = g_hash_table_lookup(sizes, size);
        if (!alike) {
            alike = g_array_new(false, false, sizeof(uint32_t));
            g_hash_table_insert(sizes, g_steal_pointer(&size), alike);
        }
        g_array_append_val(alike, i);
        if (!best || alike->len > best->len)
            best = alike;
    }
    return best ? g_array_ref(best) : NULL;
}

static void add_or_remove(NodeDrafts *drafts, ModelAddition addition) {
    g_autoptr(GArray) alike = commonest_nodes(drafts, addition.what);
    if (!alike) {
        if (!g_str_has_prefix(addition.what, "license:"))
            drafts->model->not_added = addition.what;
        return;
    }
    for (int64_t i = 0; i < addition.count; i++) {
        const DraftNode pattern = *draft_at(drafts, g_array_index(alike, uint32_t, 0));
        DraftNode *node = add_draft(drafts, pattern.site, pattern.pool);
        g_autofree char *name = g_strdup_printf("%s+%u", pattern.site.name, drafts->nodes->len);
        node->site.name = g_string_chunk_insert(drafts->model->text, name);
        for (guint q = 0; q < pattern.in->len; q++)
            join(node, g_array_index(pattern.in, uint32_t, q));
    }
    for (int64_t i = 0; i < -addition.count && i < alike->len; i++)
        draft_at(drafts, g_array_index(alike, uint32_t, alike->len - 1 - i))->site.cpus = 0;
}

static int by_group(const void *first, const void *second) {
    const DraftNode *a = first, *b = second;
    if (a->site.weight != b->site.weight)
        return COMPARE(a->site.weight, b->site.weight);
    if (a->pool != b->pool)
        return COMPARE(a->pool, b->pool);
    return strcmp(a->queues->str, b->queues->str);
}

static void add_group(Model *model, const DraftNode *first) {
    const uint32_t number = model->groups->len;
    g_array_append_val(model->groups, ((ModelGroup){model->nodes->len, 0, first->site.gres, first->pool}));
    for (guint i = 0; i < first->in->len; i++)
        g_array_append_val(model_queue(model, g_array_index(first->in, uint32_t, i))->groups, number);
}

static int64_t or_plenty(int64_t size) {
    return size == UNKNOWN ? MODEL_PLENTY : size;
}

static void form_groups(const NodeDrafts *drafts) {
    Model *model = drafts->model;
    for (guint i = 0; i < drafts->nodes->len; i++) {
        DraftNode *node = draft_at(drafts, i);
        for (size_t g = 0; g < node->site.gres.count; g++)
            g_string_append_printf(node->queues, "%s ", node->site.gres.at[g].resource);
    }
    g_array_sort(drafts->nodes, by_group);
    const DraftNode *last = NULL;
    for (guint i = 0; i < drafts->nodes->len; i++) {
        const DraftNode *draft = draft_at(drafts, i);
        if (draft->in->len == 0)
            continue;
        if (!last || by_group(last, draft) != 0)
            add_group(model, draft);
        last = draft;
        const SiteNode *site = &draft->site;
        const Room size = {MAX(site->cpus, 0), or_plenty(site->mem_bytes), or_plenty(site->gpus)};
        const ModelNode node = {site->name, size, size, model->groups->len - 1, .assumed = site->cpus == UNKNOWN};
        g_array_append_val(model->nodes, node);
        g_array_index(model->groups, ModelGroup, node.group).count++;
        if (node.name)
            g_hash_table_insert(model->node_places, (void *)node.name, GUINT_TO_POINTER(model->nodes->len));
    }
}

static void find_pooled_nodes(const Model *model) {
    for (uint32_t i = 0; i < model->jobs->owner_count; i++) {
        model->owners[i].pooled = UNKNOWN;
        if (!model->jobs->owners[i])
            continue;
        const uint32_t first = model_group(model, g_array_index(model_queue_of(model, i)->groups, uint32_t, 0))->first;
        if (!model_node(model, first)->name)
            model->owners[i].pooled = (int32_t)first;
    }
}

bool model_read_nodes(Model *model, const Capacities *capacities, const GArray *additions, GError **error) {
    g_autoptr(SiteLayout) layout = site_layout(model->site, model->moment, error);
    g_autoptr(GHashTable) pool_of_host = g_hash_table_new(g_str_hash, g_str_equal);
    if (!layout || !model_read_pools(model, layout, pool_of_host, error))
        return false;
    g_autoptr(GArray) nodes = g_array_new(false, false, sizeof(DraftNode));
    g_array_set_clear_func(nodes, draft_clear);
    g_autoptr(GHashTable) totals = g_hash_table_new(NULL, NULL);
    NodeDrafts drafts = {model, layout, nodes, totals};
    for (guint i = 0; i < layout->nodes->len; i++) {
        const SiteNode node = g_array_index(layout->nodes, SiteNode, i);
        add_draft(&drafts, node, GPOINTER_TO_INT(g_hash_table_lookup(pool_of_host, node.name)) - 1);
    }
    add_queues(&drafts, capacities);
    for (guint i = 0; additions && i < additions->len; i++)
        add_or_remove(&drafts, g_array_index(additions, ModelAddition, i));
    form_groups(&drafts);
    find_pooled_nodes(model);

    const GPtrArray *hosts = model->jobs->hosts;
    model->node_of_host = g_new(int32_t, hosts->len);
    for (guint i = 0; i < hosts->len; i++)
        model->node_of_host[i] = model_find_node(model, hosts->pdata[i]);
    return true;
}

Room model_size(const Model *model) {
    Room total = {0};
    for (guint i = 0; i < model->nodes->len; i++) {
        const Room size = model_node(model, i)->size;
        if (size.cpus == 0)
            continue;
        total.cpus += size.cpus;
        total.mem_bytes += size.mem_bytes < MODEL_PLENTY ? size.mem_bytes : 0;
        total.gpus += size.gpus < MODEL_PLENTY ? size.gpus : 0;
    }
    return total;
}
