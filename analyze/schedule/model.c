#include "analyze/schedule/model.h"

#include "analyze/site/downtime.h"

static void queue_clear(void *queue) {
    g_array_unref(((ModelQueue *)queue)->groups);
}

static void pool_clear(void *data) {
    ModelPool *pool = data;
    g_array_unref(pool->guarantees);
    g_free(pool->guarantee_of);
    g_free(pool->borrows);
}

void model_free(Model *model) {
    if (!model)
        return;
    GArray *const arrays[] = {model->nodes, model->groups, model->queues,  model->closures,
                              model->pools, model->limits, model->bindings};
    for (size_t i = 0; i < G_N_ELEMENTS(arrays); i++)
        g_array_unref(arrays[i]);
    g_hash_table_unref(model->node_places);
    g_hash_table_unref(model->licences);
    g_string_chunk_free(model->text);
    g_free(model->node_of_host);
    g_free(model->owners);
    g_free(model);
}

static bool read_scheduling(Model *model, GError **error) {
    if (!site_scheduling(model->site, model->moment, &model->scheduling, error))
        return false;
    const SiteScheduling *scheduling = &model->scheduling;
    model->cycle = MAX(scheduling->interval, scheduling->backfill_interval);
    if (model->cycle <= 0)
        model->cycle = MINUTE;
    model->holds_room = cluster_traits(model->jobs->cluster)->holds_room;
    model->counts_memory = scheduling->allocates_memory != 0;
    model->counts_gpus = true;
    return true;
}

static void add_closure(Model *model, const char *name, Period period, bool reservation) {
    const int32_t node = model_find_node(model, name);
    /* A job that starts in the stretch can run into a reservation that begins after it. */
    const Period reach = {model->jobs->period.from, model->jobs->period.to + 31 * DAY};
    if (node != UNKNOWN && period_overlap(period, reach) > 0)
        g_array_append_val(model->closures, ((ModelClosure){(uint32_t)node, period, reservation}));
}

static bool takes_whole_nodes(const Model *model, const SiteReservation *reservation) {
    double cpus = 0;
    for (const char *const *name = reservation->nodes; *name; name++) {
        const int32_t node = model_find_node(model, *name);
        if (node != UNKNOWN)
            cpus += (double)model_node(model, (size_t)node)->size.cpus;
    }
    return !(amounts_find(reservation->amounts, "cpu") < cpus);
}

static int by_node_and_time(const void *first, const void *second) {
    const ModelClosure *a = first, *b = second;
    return a->node != b->node ? COMPARE(a->node, b->node) : COMPARE(a->period.from, b->period.from);
}

static bool read_closures(Model *model, GError **error) {
    const SiteDowntime *downtime = site_downtime(model->site, error);
    if (!downtime)
        return false;
    model->outages_known = downtime->outages_known < model->jobs->period.to;
    for (guint i = 0; i < downtime->outages->len; i++) {
        const SiteOutage *outage = &g_array_index(downtime->outages, SiteOutage, i);
        add_closure(model, outage->node, outage->period, false);
    }
    for (guint i = 0; i < downtime->reservations->len; i++) {
        const SiteReservation *reservation = &g_array_index(downtime->reservations, SiteReservation, i);
        if (!takes_whole_nodes(model, reservation))
            continue;
        for (const char *const *name = reservation->nodes; *name; name++)
            add_closure(model, *name, reservation->period, true);
    }
    g_array_sort(model->closures, by_node_and_time);
    for (guint i = model->closures->len; i-- > 0;) {
        ModelNode *node = model_node(model, g_array_index(model->closures, ModelClosure, i).node);
        node->first_closure = i;
        node->closure_count++;
    }
    return true;
}

Model *model_new(const Scope *scope, const ModelJobs *jobs, const Capacities *capacities, Time moment,
                 const GArray *additions, GError **error) {
    g_autoptr(Model) model = g_new(Model, 1);
    *model = (Model){scope,
                     jobs,
                     capacities_site(capacities, jobs->cluster),
                     moment,
                     g_string_chunk_new(4096),
                     .nodes = g_array_new(false, false, sizeof(ModelNode)),
                     .groups = g_array_new(false, false, sizeof(ModelGroup)),
                     .queues = g_array_new(false, false, sizeof(ModelQueue)),
                     .node_places = g_hash_table_new(g_str_hash, g_str_equal),
                     .closures = g_array_new(false, false, sizeof(ModelClosure)),
                     .pools = g_array_new(false, false, sizeof(ModelPool)),
                     .limits = g_array_new(false, false, sizeof(ModelLimit)),
                     .bindings = g_array_new(false, false, sizeof(ModelBinding)),
                     .licences = g_hash_table_new(NULL, NULL),
                     .owners = g_new0(ModelOwner, jobs->owner_count)};
    g_array_set_clear_func(model->queues, queue_clear);
    g_array_set_clear_func(model->pools, pool_clear);
    if (!read_scheduling(model, error) || !model_read_nodes(model, capacities, additions, error) ||
        !read_closures(model, error) || !model_read_limits(model, additions, error))
        return NULL;
    return g_steal_pointer(&model);
}
