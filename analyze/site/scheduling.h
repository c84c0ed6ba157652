/* How a cluster orders its queue and fills gaps. What no snapshot says is UNKNOWN, NAN or NULL. */
#pragma once

#include "analyze/site/site.h"

typedef struct {
    int multifactor; /* 1; 0 for priority/basic, which is first come, first served; or UNKNOWN */
    /* PriorityWeight*; those of fairshare are in SitePolicy. */
    double weight_age, weight_job_size, weight_queue, weight_qos;
    SiteAmounts weight_resources;
    int64_t max_age; /* seconds */
    bool favour_small;

    int backfill; /* 1, 0 or UNKNOWN */
    /* SchedulerParameters, with Slurm's defaults for those that it leaves out. Times are seconds. On LSF `interval`
     * is MBD_SLEEP_TIME or JOB_SCHEDULING_INTERVAL, and the rest are UNKNOWN. */
    int64_t interval;
    int64_t backfill_interval, backfill_window, backfill_jobs;

    int allocates_memory; /* memory is a consumable resource: 1, 0 or UNKNOWN */
} SiteScheduling;

bool site_scheduling(Site *site, Time time, SiteScheduling *scheduling, GError **error);

/* *priority is that of `qos`, which may be NULL, and *highest that of any QOS. Both may be NAN. */
bool site_qos_priority(Site *site, Time time, const char *qos, double *priority, double *highest, GError **error);
