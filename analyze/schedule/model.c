#include "analyze/schedule/model.h"

#include "analyze/measure/totals.h"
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

Model *model_new(const Scope *scope, const ModelJobs *jobs, Site *site, const Capacities *capacities, Time moment,
                 const GArray *additions, GError **error) {
    g_autoptr(Model) model = g_new(Model, 1);
    *model = (Model){scope,
                     jobs,
                     site,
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
        !model_read_closures(model, error) || !model_read_limits(model, additions, error))
        return NULL;
    return g_steal_pointer(&model);
}

static int64_t find_node(const Model *model, const char *name) {
    return GPOINTER_TO_INT(g_hash_table_lookup(model->node_places, name)) - 1;
}

static void add_closure(Model *model, const char *name, Period period, bool reservation) {
    const int64_t node = find_node(model, name);
    /* A job that starts in the stretch can run into a reservation that begins after it. */
    const Period reach = {model->jobs->period.from, model->jobs->period.to + 31 * DAY};
    if (node != UNKNOWN && period_overlap(period, reach) > 0)
        g_array_append_val(model->closures, ((ModelClosure){(uint32_t)node, period, reservation}));
}

static bool takes_whole_nodes(const Model *model, const SiteReservation *reservation) {
    double cpus = 0;
    for (const char *const *name = reservation->nodes; *name; name++)
        if (find_node(model, *name) != UNKNOWN)
            cpus += (double)model_node(model, (size_t)find_node(model, *name))->size.cpus;
    return !(amounts_find(reservation->amounts, "cpu") < cpus);
}

static int by_node_and_time(const void *first, const void *second) {
    const ModelClosure *a = first, *b = second;
    if (a->node != b->node)
        return a->node < b->node ? -1 : 1;
    return (a->period.from > b->period.from) - (a->period.from < b->period.from);
}

bool model_read_closures(Model *model, GError **error) {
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

/* Where a stretch that begins at `from` must end. A month's review is one stretch, whichever day it begins on. */
static Time latest_end(const Scope *scope, Time from, Time to) {
    if (to - from <= 32 * DAY)
        return to;
    return calendar_period(scope->zone, BY_MONTH, from).to;
}

static bool cut_at_changes(Site *site, Period period, int64_t shortest, GArray *stretches, GError **error) {
    const unsigned parts = SITE_LAYOUT | SITE_LIMITS | SITE_LICENSES | SITE_GUARANTEES | SITE_SCHEDULING;
    g_autoptr(GArray) eras = site_periods(site, parts, period, error);
    Period longest = {0};
    for (guint i = 0; eras && i < eras->len; i++) {
        const Period era = g_array_index(eras, Period, i);
        if (era.to - era.from > longest.to - longest.from)
            longest = era;
        if (era.to < period.to && (era.to - period.from < shortest || period.to - era.to < shortest))
            continue;
        g_array_append_val(stretches, ((ModelStretch){{period.from, era.to}, longest.from}));
        period.from = era.to;
        longest = (Period){0};
    }
    return eras != NULL;
}

/* The model takes about a hundred bytes for each job of a stretch. */
static bool count_parts(const Scope *scope, const Cluster *cluster, Period month, int64_t shortest, int64_t *parts,
                        GError **error) {
    enum { MOST_JOBS = 260000 };
    const int64_t most_parts = (month.to - month.from) / MAX(shortest, 2 * DAY);
    *parts = 1;
    if (most_parts < 2)
        return true;
    Scope everyone = scope_with_period(scope, month);
    everyone.filter = NULL;
    g_autoptr(Totals) totals = totals_scan(&everyone, &(TotalsQuery){{.keys = "cluster"}, .with_waiting = true}, error);
    for (size_t group = 0; totals && group < totals_count(totals); group++)
        if (grouping_group(totals_grouping(totals), group)->owner->cluster == cluster)
            *parts = MIN((int64_t)totals_sums(totals, (int64_t)group)->runs / MOST_JOBS + 1, most_parts);
    return totals != NULL;
}

GArray *model_stretches(const Scope *scope, const Cluster *cluster, Site *site, int64_t shortest, GError **error) {
    Period extent = runs_extent(scope->runs, cluster);
    extent.to++;
    const Period whole = period_within(scope->period, extent);
    g_autoptr(GArray) stretches = g_array_new(false, false, sizeof(ModelStretch));
    for (Period month = {0, whole.from}; month.to < whole.to;) {
        month = (Period){month.to, latest_end(scope, month.to, whole.to)};
        int64_t parts = 1;
        if (!count_parts(scope, cluster, month, shortest, &parts, error))
            return NULL;
        const int64_t length = month.to - month.from;
        for (int64_t part = 0; part < parts; part++) {
            const Period period = {month.from + length * part / parts, month.from + length * (part + 1) / parts};
            if (!cut_at_changes(site, period, shortest, stretches, error))
                return NULL;
        }
    }
    return g_steal_pointer(&stretches);
}
