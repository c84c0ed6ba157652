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
        .flags = entry_text(entry, "flags"),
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
