/* The settings by which a cluster orders its queue: those of scheduling.h, and the policy of its shares. */
#include "analyze/site/scheduling.h"

#include "analyze/site/private.h"

bool site_scheduling(Site *site, Time time, SiteScheduling *scheduling, GError **error) {
    if (!site_load(site, SITE_SCHEDULING, error))
        return false;
    const SiteEntry entry = timeline_find(site->topics[TOPIC_SCHEDULER], "", time);
    *scheduling = (SiteScheduling){
        .multifactor = (int)entry_count(entry, "multifactor"),
        .weight_age = entry_number(entry, "weight_age"),
        .weight_job_size = entry_number(entry, "weight_job_size"),
        .weight_queue = entry_number(entry, "weight_queue"),
        .weight_qos = entry_number(entry, "weight_qos"),
        .weight_resources = site_amounts(site, entry, "weight_resources"),
        .max_age = entry_count(entry, "max_age"),
        .favour_small = entry_count(entry, "favour_small") == 1,
        .backfill = (int)entry_count(entry, "backfill"),
        .interval = entry_count(entry, "interval"),
        .backfill_interval = entry_count(entry, "backfill_interval"),
        .backfill_window = entry_count(entry, "backfill_window"),
        .backfill_jobs = entry_count(entry, "backfill_jobs"),
        .allocates_memory = (int)entry_count(entry, "allocates_memory"),
    };
    return true;
}

bool site_qos_priority(Site *site, Time time, const char *qos, double *priority, double *highest, GError **error) {
    if (!site_load(site, SITE_QOS, error))
        return false;
    *priority = entry_number(timeline_find(site->topics[TOPIC_QOS], qos, time), "priority");
    *highest = NAN;
    g_autoptr(GArray) all = timeline_entries(site->topics[TOPIC_QOS], time);
    for (guint i = 0; i < all->len; i++)
        *highest = fmax(*highest, entry_number(g_array_index(all, SiteEntry, i), "priority"));
    return true;
}

/* The position of `word` among `words`, whose first stands for any other. */
static int word_index(const char *word, const char *const *words, int count) {
    for (int i = 1; i < count; i++)
        if (g_strcmp0(word, words[i]) == 0)
            return i;
    return 0;
}

static double inherited(SiteEntry queue, SiteEntry cluster, const char *property) {
    const double own = entry_number(queue, property);
    return isnan(own) ? entry_number(cluster, property) : own;
}

static int inherited_switch(SiteEntry queue, SiteEntry cluster, const char *property) {
    const double value = inherited(queue, cluster, property);
    return isnan(value) ? UNKNOWN : value != 0;
}

bool site_policy(Site *site, Time time, const char *queue_name, SitePolicy *policy, GError **error) {
    static const char *const algorithms[] = {NULL, "fair-tree", "classic", "depth-oblivious"};
    static const char *const resets[] = {NULL, "none", "daily", "weekly", "monthly", "quarterly", "yearly"};
    if (!site_load(site, SITE_POLICY, error))
        return false;
    const SiteEntry cluster = timeline_find(site->topics[TOPIC_CLUSTER], "", time);
    const SiteEntry queue = timeline_find(site->topics[TOPIC_QUEUE], queue_name, time);
    const char *algorithm = entry_text(cluster, entry_has(cluster, "algorithm") ? "algorithm" : "algorithm_seen");
    const char *max_tres = entry_text(cluster, "max_tres");
    *policy = (SitePolicy){
        .algorithm = (Sharing)word_index(algorithm, algorithms, G_N_ELEMENTS(algorithms)),
        .half_life = entry_count(cluster, "half_life"),
        .calc_period = entry_count(cluster, "calc_period"),
        .reset = (Reset)word_index(entry_text(cluster, "reset"), resets, G_N_ELEMENTS(resets)),
        .max_tres = max_tres && strcmp(max_tres, "no") != 0,
        .max_tres_gres = g_strcmp0(max_tres, "gres") == 0,
        .dampening = entry_number(cluster, "dampening"),
        .weight = entry_number(cluster, "weight"),
        .weight_used = entry_number(cluster, "weight_used"),
        .cpu_time_factor = inherited(queue, cluster, "cpu_time_factor"),
        .run_time_factor = inherited(queue, cluster, "run_time_factor"),
        .run_job_factor = inherited(queue, cluster, "run_job_factor"),
        .committed_run_time_factor = inherited(queue, cluster, "committed_run_time_factor"),
        .gpu_run_time_factor = inherited(queue, cluster, "gpu_run_time_factor"),
        .hist_hours = inherited(queue, cluster, "hist_hours"),
        .hist_run_time = inherited_switch(queue, cluster, "hist_run_time"),
        .gpu_hist_run_time = inherited_switch(queue, cluster, "gpu_hist_run_time"),
    };
    if (cluster_traits(site->cluster)->dynamic_priority)
        policy->algorithm = SHARING_LSF;
    return true;
}

bool site_qos_factor(Site *site, Time time, const char *qos, double *factor, GError **error) {
    if (!site_load(site, SITE_QOS, error))
        return false;
    *factor = entry_number(timeline_find(site->topics[TOPIC_QOS], qos, time), "usage_factor");
    return true;
}
