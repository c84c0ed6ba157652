#include "core/advice/finding.h"

const Label finding_titles[] = {
    [FINDING_IDLE_CPUS] = {"idle_cpus", N_("Idle CPUs")},
    [FINDING_SPARE_MEMORY] = {"spare_memory", N_("Spare memory")},
    [FINDING_IDLE_GPUS] = {"idle_gpus", N_("Idle GPUs")},
    [FINDING_STRANDED_CPUS] = {"stranded_cpus", N_("Stranded CPUs")},
    [FINDING_IDLE_SESSION] = {"idle_session", N_("Idle sessions")},
    [FINDING_OUT_OF_MEMORY] = {"out_of_memory", N_("Out of memory")},
    [FINDING_MEMORY_OVER_REQUEST] = {"memory_over_request", N_("More memory than requested")},
    [FINDING_TIMEOUTS] = {"timeouts", N_("Timeouts")},
    [FINDING_REPEATED_FAILURES] = {"repeated_failures", N_("Repeated failures")},
    [FINDING_LONG_TIME_LIMIT] = {"long_time_limit", N_("Long time limit")},
    [FINDING_COUNT] = {NULL, NULL},
};

const Label finding_units[] = {
    [FINDING_IDLE_CPUS] = {"cpu", N_("CPU-hours")},
    [FINDING_SPARE_MEMORY] = {"mem_gib", N_("GiB-hours")},
    [FINDING_IDLE_GPUS] = {"gpu", N_("GPU-hours")},
    [FINDING_STRANDED_CPUS] = {"cpu", N_("CPU-hours")},
    [FINDING_IDLE_SESSION] = {"session", N_("session-hours")},
    [FINDING_OUT_OF_MEMORY] = {"cpu", N_("CPU-hours")},
    [FINDING_MEMORY_OVER_REQUEST] = {"mem_gib", N_("GiB-hours")},
    [FINDING_TIMEOUTS] = {"cpu", N_("CPU-hours")},
    [FINDING_REPEATED_FAILURES] = {"cpu", N_("CPU-hours")},
    [FINDING_LONG_TIME_LIMIT] = {"booked_cpu", N_("booked CPU-hours")},
    [FINDING_COUNT] = {NULL, NULL},
};

void finding_stake_add(FindingStake *sum, FindingStake part) {
    if (isnan(sum->amount))
        sum->amount = part.amount;
    else if (!isnan(part.amount))
        sum->amount += part.amount;
    sum->share += part.share;
    sum->worth += part.worth;
}

/* GLib's patterns would also take "?" for any character. */
bool finding_name_matches(const char *glob, const char *name) {
    const char *after_star = NULL, *retry = NULL;
    for (const char *at = name ? name : ""; *at;) {
        if (*glob == '*') {
            after_star = ++glob;
            retry = at;
        } else if (*glob == *at) {
            glob++;
            at++;
        } else if (after_star) {
            glob = after_star;
            at = ++retry;
        } else {
            return false;
        }
    }
    return glob[strspn(glob, "*")] == '\0';
}
