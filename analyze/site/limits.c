#include "analyze/site/limits.h"

#include "analyze/site/limits_private.h"

SiteLimits *site_limits(Site *site, Time time, GError **error) {
    if (!site_load(site, SITE_LIMITS, error))
        return NULL;
    const bool has_associations = cluster_traits(site->cluster)->has_qos;
    GPtrArray *trees = has_associations ? site_share_trees(site, time, NULL, error) : g_ptr_array_new();
    if (!trees)
        return NULL;
    SiteLimits *limits = g_new(SiteLimits, 1);
    *limits = (SiteLimits){
        .site = site,
        .time = time,
        .trees = trees,
        .counters = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
        .by_owner = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref),
        .members = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)names_free),
    };
    return limits;
}

void site_limits_free(SiteLimits *limits) {
    if (!limits)
        return;
    g_ptr_array_unref(limits->trees);
    g_hash_table_unref(limits->counters);
    g_hash_table_unref(limits->by_owner);
    g_hash_table_unref(limits->members);
    g_free(limits);
}

void limits_bind(LimitSearch *search, SiteLimit limit, const char *sharers) {
    SiteLimits *limits = search->limits;
    g_autofree char *key = g_strjoin("\n", limit.name, limit.resource, sharers, NULL);
    SiteLimit *counter = g_hash_table_lookup(limits->counters, key);
    if (!counter) {
        limit.name = site_keep(limits->site, limit.name);
        limit.resource = g_intern_string(limit.resource);
        limit.key = key;
        counter = g_memdup2(&limit, sizeof limit);
        g_hash_table_insert(limits->counters, g_steal_pointer(&key), counter);
    }
    g_ptr_array_add(search->found, counter);
}

static void add_queue_limits(LimitSearch *search) {
    static const struct {
        const char *property, *name, *resource;
        LimitKind kind;
        bool per_user;
    } kinds[] = {
        {"max_time", "the time limit", AMOUNT_OF_JOBS, LIMIT_JOB_TIME},
        {"max_nodes", "MaxNodes", "node", LIMIT_JOB_SIZE},
        {"slot_limit", "QJOB_LIMIT", "cpu", LIMIT_AT_ONCE},
        {"user_slot_limit", "UJOB_LIMIT", "cpu", LIMIT_AT_ONCE, true},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
        const double amount = entry_number(search->queue, kinds[i].property);
        if (isnan(amount))
            continue;
        g_autofree char *name = g_strdup_printf("%s of queue %s", kinds[i].name, search->queue.name);
        limits_bind(search, (SiteLimit){kinds[i].kind, kinds[i].resource, amount, .name = name},
                    kinds[i].per_user ? search->owner->user : NULL);
    }
}

const GPtrArray *site_limits_of(SiteLimits *limits, const Owner *owner) {
    GPtrArray *found = g_hash_table_lookup(limits->by_owner, GUINT_TO_POINTER(owner->index));
    if (found)
        return found;
    Span queues = span_of(owner->queue ? owner->queue : "");
    g_autofree char *queue = span_dup(span_cut(&queues, ','));
    Owner in_one_queue = *owner;
    in_one_queue.queue = queue;
    LimitSearch search = {limits, &in_one_queue, timeline_find(limits->site->topics[TOPIC_QUEUE], queue, limits->time),
                          g_ptr_array_new()};
    add_queue_limits(&search);
    limits_add_of_associations(&search);
    limits_add_of_rules(&search);
    g_hash_table_insert(limits->by_owner, GUINT_TO_POINTER(owner->index), search.found);
    return search.found;
}

static bool any_has(const SiteLimits *limits, Topic topic, const char *property) {
    g_autoptr(GArray) entries = timeline_entries(limits->site->topics[topic], limits->time);
    for (guint i = 0; i < entries->len; i++)
        if (entry_has(g_array_index(entries, SiteEntry, i), property))
            return true;
    return false;
}

bool site_limits_are_known(const SiteLimits *limits) {
    Timeline *const *topics = limits->site->topics;
    if (cluster_traits(limits->site->cluster)->has_qos)
        return any_has(limits, TOPIC_QOS, "limits") && any_has(limits, TOPIC_ASSOCIATION, "limits");
    return any_has(limits, TOPIC_QUEUE, "user_slot_limit") && timeline_is_listed(topics[TOPIC_USER]) &&
           timeline_is_listed(topics[TOPIC_LIMIT]);
}
