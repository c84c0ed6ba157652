#include "analyze/site/capacity.h"

#include "core/time/slices.h"

static const Capacity NO_CAPACITY = {{0, TIME_MAX}, {UNKNOWN, UNKNOWN, UNKNOWN}};

/* A cluster while its layout stays the same. */
typedef struct {
    Capacity whole;
    Capacity unlisted;  /* of a queue that is not in `queues` */
    GHashTable *queues; /* name to Capacity * */
    SiteLayout *layout;
} Era;

/* Its licences while they stay the same. */
typedef struct {
    Period period;
    SiteAmounts tokens;
} TokenEra;

/* An item of the setting queue_sizes. */
typedef struct {
    const char *queue;
    Room room;
} StatedRoom;

typedef struct {
    const Cluster *cluster;
    Site *site;
    Arena *arena;
    double stated_cpus; /* NAN unless the settings say */
    GArray *stated;     /* of StatedRoom */
    GArray *periods;    /* all time, cut where the layout changes */
    GPtrArray *eras;    /* of Era *, for each of those; NULL until it is asked for */
    GArray *token_eras; /* in order */
} ClusterHistory;

struct Capacities {
    GArray *clusters; /* of ClusterHistory */
};

static void era_free(void *data) {
    Era *era = data;
    if (!era)
        return;
    g_hash_table_unref(era->queues);
    site_layout_free(era->layout);
    g_free(era);
}

static void history_clear(void *data) {
    ClusterHistory *history = data;
    g_clear_pointer(&history->periods, g_array_unref);
    g_ptr_array_unref(history->eras);
    g_array_unref(history->stated);
    g_array_unref(history->token_eras);
    arena_free(history->arena);
    site_free(history->site);
}

void capacities_free(Capacities *capacities) {
    if (capacities)
        g_array_unref(capacities->clusters);
    g_free(capacities);
}

static size_t count_nodes(const Capacity *capacity) {
    if (capacity->is_cluster)
        return capacity->layout->nodes->len;
    return capacity->queue ? capacity->queue->nodes->len : 0;
}

static const SiteNode *node_at(const Capacity *capacity, size_t index) {
    if (capacity->queue)
        return site_queue_node(capacity->layout, capacity->queue, index);
    return &g_array_index(capacity->layout->nodes, SiteNode, index);
}

/* Sets the total from the nodes. Returns false, and counts none, unless the CPUs of each are known. */
static bool total_nodes(Capacity *capacity) {
    Room total = {0};
    for (size_t i = 0; i < count_nodes(capacity); i++)
        site_add_room(&total, node_at(capacity, i));
    if (count_nodes(capacity) == 0 || total.cpus == UNKNOWN)
        return false;
    capacity->total = total;
    capacity->node_count = count_nodes(capacity);
    return true;
}

/* What the total says, and for the rest the sum of the nodes. */
static void list_amounts(Capacity *capacity, Arena *arena) {
    const SiteNode total = {.cpus = capacity->total.cpus,
                            .mem_bytes = capacity->total.mem_bytes,
                            .gpus = capacity->total.gpus,
                            .billing = UNKNOWN};
    static const char *const usual[] = {"cpu", "mem_gib", "gpu", "billing", "node"};
    const size_t count = count_nodes(capacity);
    g_autoptr(GArray) sums = g_array_new(false, false, sizeof(SiteAmount));
    for (size_t k = 0; k < G_N_ELEMENTS(usual); k++) {
        double sum = count ? 0 : NAN;
        for (size_t i = 0; i < count; i++)
            sum += site_node_amount(node_at(capacity, i), usual[k]);
        const double stated = g_str_equal(usual[k], "node") ? NAN : site_node_amount(&total, usual[k]);
        amounts_add(sums, g_intern_static_string(usual[k]), isnan(stated) ? sum : stated);
    }
    for (size_t i = 0; i < count; i++) {
        const SiteAmounts gres = node_at(capacity, i)->gres;
        for (size_t k = 0; k < gres.count; k++)
            amounts_add(sums, gres.at[k].resource, gres.at[k].amount);
    }
    capacity->amounts = amounts_keep(sums, arena);
}

static void set_queue(Era *era, const char *name, Capacity capacity) {
    g_hash_table_insert(era->queues, g_strdup(name), g_memdup2(&capacity, sizeof capacity));
}

static void add_layout(Era *era, const Cluster *cluster, Period period) {
    const SiteLayout *layout = era->layout;
    era->whole = (Capacity){period, {layout->cpus, UNKNOWN, UNKNOWN}, .layout = layout, .is_cluster = true};
    total_nodes(&era->whole);
    for (size_t i = 0; i < layout->queues->len; i++) {
        const SiteQueue *queue = &g_array_index(layout->queues, SiteQueue, i);
        /* An LSF queue with every host is left to share the whole cluster. */
        if (cluster_traits(cluster)->queues_share_hosts && queue->nodes->len == layout->nodes->len)
            continue;
        Capacity capacity = {period, {queue->cpus, queue->mem_bytes, queue->gpus}, .layout = layout, .queue = queue};
        if (total_nodes(&capacity) || queue->cpus != UNKNOWN)
            set_queue(era, queue->name, capacity);
    }
}

/* "CPUS[/MEMORY[/GPUS]]" */
static bool parse_room(Span text, Room *room) {
    const Span cpus = span_trim(span_cut(&text, '/')), memory = span_trim(span_cut(&text, '/')), gpus = span_trim(text);
    *room = NO_CAPACITY.total;
    /* A bare number of bytes is surely a slip. */
    return parse_count(cpus, &room->cpus) &&
           (memory.size == 0 || (parse_size(memory, 1, &room->mem_bytes) && room->mem_bytes >= GIB)) &&
           (gpus.size == 0 || parse_count(gpus, &room->gpus));
}

static bool read_settings(ClusterHistory *history, const Settings *settings, GError **error) {
    history->stated_cpus = settings_cluster_number(settings, history->cluster->name, "cpus");
    const char *sizes = settings_cluster_text(settings, history->cluster->name, "queue_sizes");
    for (Span rest = span_of(sizes ? sizes : ""); rest.size;) {
        const Span item = span_trim(span_cut(&rest, ','));
        Span value = item;
        StatedRoom stated = {arena_span(history->arena, span_trim(span_cut(&value, '=')))};
        if (!parse_room(value, &stated.room))
            return fail(error,
                        "the setting queue_sizes has \"" SPAN_FORMAT "\"; write NAME=CPUS[/MEMORY[/GPUS]], "
                        "such as gpu=64/1T/8",
                        SPAN_ARGS(item));
        g_array_append_val(history->stated, stated);
    }
    return true;
}

static void add_settings(Era *era, const ClusterHistory *history, Period period) {
    if (!isnan(history->stated_cpus))
        era->whole = (Capacity){
            period, {(int64_t)history->stated_cpus, UNKNOWN, UNKNOWN}, .layout = era->layout, .is_cluster = true};
    for (guint i = 0; i < history->stated->len; i++) {
        const StatedRoom *stated = &g_array_index(history->stated, StatedRoom, i);
        set_queue(era, stated->queue,
                  (Capacity){period, stated->room, .layout = era->layout,
                             .queue = site_layout_queue(era->layout, stated->queue)});
    }
}

/* site_periods() has read all that the layout rests on, so this cannot fail. */
static Era *era_new(const ClusterHistory *history, Period period) {
    Era *era = g_new0(Era, 1);
    era->queues = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    era->layout = site_layout(history->site, period.from, NULL);
    add_layout(era, history->cluster, period);
    add_settings(era, history, period);
    list_amounts(&era->whole, history->arena);
    g_autoptr(GList) queues = g_hash_table_get_values(era->queues);
    for (const GList *queue = queues; queue; queue = queue->next)
        list_amounts(queue->data, history->arena);
    /* Where Slurm's queues are known, one that is missing is gone or is a list such as "cpu,gpu". */
    const bool shared = cluster_traits(history->cluster)->queues_share_hosts || !queues;
    era->unlisted = shared ? era->whole : (Capacity){period, NO_CAPACITY.total, .layout = era->layout};
    era->unlisted.shared = shared;
    return era;
}

static const Era *era_at(const ClusterHistory *history, size_t index) {
    if (!history->eras->pdata[index])
        history->eras->pdata[index] = era_new(history, slices_at(history->periods, index));
    return history->eras->pdata[index];
}

static bool read_history(ClusterHistory *history, const Settings *settings, GError **error) {
    history->periods = site_periods(history->site, SITE_LAYOUT, ALL_TIME, error);
    g_autoptr(GArray) licenses = history->periods ? site_periods(history->site, SITE_LICENSES, ALL_TIME, error) : NULL;
    if (!licenses || !read_settings(history, settings, error))
        return false;
    g_ptr_array_set_size(history->eras, (int)history->periods->len);
    for (guint i = 0; i < licenses->len; i++) {
        TokenEra era = {g_array_index(licenses, Period, i)};
        if (!site_licenses(history->site, settings, era.period.from, &era.tokens, error))
            return false;
        g_array_append_val(history->token_eras, era);
    }
    return true;
}

Capacities *capacities_proposed(const Scope *scope, const Cluster *cluster, const GArray *proposal, GError **error) {
    g_autoptr(Capacities) capacities = g_new(Capacities, 1);
    capacities->clusters = g_array_new(false, false, sizeof(ClusterHistory));
    g_array_set_clear_func(capacities->clusters, history_clear);
    const GPtrArray *clusters = runs_clusters(scope->runs);
    for (guint i = 0; i < clusters->len; i++) {
        const ClusterHistory blank = {clusters->pdata[i],
                                      site_new(scope->ledger, clusters->pdata[i]),
                                      arena_new(),
                                      .stated = g_array_new(false, false, sizeof(StatedRoom)),
                                      .eras = g_ptr_array_new_with_free_func(era_free),
                                      .token_eras = g_array_new(false, false, sizeof(TokenEra))};
        g_array_append_val(capacities->clusters, blank);
        for (guint s = 0; proposal && blank.cluster == cluster && s < proposal->len; s++)
            site_propose(blank.site, &g_array_index(proposal, Snapshot, s));
        if (!read_history(&g_array_index(capacities->clusters, ClusterHistory, i), scope->settings, error))
            return NULL;
    }
    return g_steal_pointer(&capacities);
}

Capacities *capacities_new(const Scope *scope, GError **error) {
    return capacities_proposed(scope, NULL, NULL, error);
}

static const ClusterHistory *history_of(const Capacities *capacities, const Cluster *cluster) {
    const ClusterHistory *history = &g_array_index(capacities->clusters, ClusterHistory, 0);
    while (history->cluster->id != cluster->id)
        history++;
    return history;
}

Site *capacities_site(const Capacities *capacities, const Cluster *cluster) {
    return history_of(capacities, cluster)->site;
}

const Capacity *capacity_at(const Capacities *capacities, const Cluster *cluster, const char *queue, Time time) {
    if (!period_holds(ALL_TIME, time))
        return &NO_CAPACITY;
    const ClusterHistory *history = history_of(capacities, cluster);
    const Era *era = era_at(history, slices_find(history->periods, time));
    if (!queue)
        return &era->whole;
    const Capacity *capacity = g_hash_table_lookup(era->queues, queue);
    return capacity ? capacity : &era->unlisted;
}

const SiteNode *capacity_node(const Capacity *capacity, const char *name) {
    const int64_t place = capacity->layout ? site_layout_node(capacity->layout, name) : UNKNOWN;
    if (place == UNKNOWN)
        return NULL;
    const bool has_it = capacity->is_cluster || (capacity->queue && site_queue_has(capacity->queue, (uint32_t)place));
    return has_it ? &g_array_index(capacity->layout->nodes, SiteNode, place) : NULL;
}

bool capacity_contains(const Capacity *outer, const Capacity *inner) {
    bool has_all = outer->node_count > 0 && inner->node_count > 0;
    for (size_t i = 0; has_all && i < inner->node_count; i++)
        has_all = capacity_node(outer, node_at(inner, i)->name) != NULL;
    return has_all;
}

static bool names(SiteAmounts amounts, const char *resource) {
    return !isnan(amounts_find(amounts, resource));
}

/* A GRES that no node of the cluster has may only go by another name there, so it is not known to be 0. */
static double amount_at(const Capacities *capacities, const Cluster *cluster, const Capacity *capacity,
                        const char *resource) {
    const Capacity *whole = capacity_at(capacities, cluster, NULL, capacity->period.from);
    const bool lacks_it =
        capacity->node_count > 0 && !names(capacity->amounts, resource) && names(whole->amounts, resource);
    return lacks_it ? 0 : amounts_find(capacity->amounts, resource);
}

void capacity_add_to(const Capacities *capacities, const Cluster *cluster, const char *queue, const char *resource,
                     Period period, Curve *curve) {
    const ClusterHistory *history = history_of(capacities, cluster);
    if (g_str_has_prefix(resource, "license:")) {
        for (guint i = 0; i < history->token_eras->len; i++) {
            const TokenEra *era = &g_array_index(history->token_eras, TokenEra, i);
            curve_add(curve, period_within(era->period, period), amounts_find(era->tokens, resource));
        }
        return;
    }
    SLICES_FOR_EACH (i, history->periods, period) {
        const Period era = slices_at(history->periods, i);
        curve_add(curve, period_within(era, period),
                  amount_at(capacities, cluster, capacity_at(capacities, cluster, queue, era.from), resource));
    }
}

double capacity_mean(const Capacities *capacities, const Cluster *cluster, const char *queue, const char *resource,
                     Period period) {
    g_autoptr(Curve) curve = curve_new();
    capacity_add_to(capacities, cluster, queue, resource, period, curve);
    return curve_integral(curve, period) / (double)(period.to - period.from);
}

static void add_names(GPtrArray *resources, SiteAmounts amounts) {
    for (size_t i = 0; i < amounts.count; i++)
        if (amounts.at[i].amount > 0 && !g_ptr_array_find(resources, amounts.at[i].resource, NULL))
            g_ptr_array_add(resources, (char *)amounts.at[i].resource);
}

GPtrArray *capacity_resources(const Capacities *capacities, const Cluster *cluster, Period period) {
    const ClusterHistory *history = history_of(capacities, cluster);
    GPtrArray *resources = g_ptr_array_new();
    SLICES_FOR_EACH (i, history->periods, period)
        add_names(resources, era_at(history, i)->whole.amounts);
    for (guint i = 0; i < history->token_eras->len; i++)
        if (period_overlap(g_array_index(history->token_eras, TokenEra, i).period, period) > 0)
            add_names(resources, g_array_index(history->token_eras, TokenEra, i).tokens);
    return resources;
}

Period capacity_period_with_runs(const Scope *scope, const Cluster *cluster) {
    const Period extent = runs_extent(scope->runs, cluster);
    Period period = scope->period;
    if (extent.from - period.from > DAY)
        period.from = extent.from;
    if (period.to - extent.to > DAY)
        period.to = extent.to;
    return period;
}
