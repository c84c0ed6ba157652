/* The one table of what the schedulers say about a pending job. */
#include "core/scheduler/reasons.h"

#include "core/run/holding.h"

typedef enum { PLAIN, BEFORE_ELIGIBLE, EXCLUDES_HOSTS } Trait;

typedef struct {
    Scheduler scheduler;
    const char *pattern; /* in lower case, with "*" for any text, since the wording drifts between versions */
    WaitCategory category;
    Trait trait;
} Rule;

/* The first match wins. */
static const Rule RULES[] = {
    {SLURM, "none", WAIT_RESOURCES_OR_PRIORITY},
    {SLURM, "priority", WAIT_PRIORITY},
    {SLURM, "nodes required for job are *", WAIT_NODE_UNAVAILABLE},
    {SLURM, "resources", WAIT_RESOURCES},
    {SLURM, "burstbufferresources", WAIT_RESOURCES},
    {SLURM, "constraints", WAIT_RESOURCES}, /* they can be met, but not now */
    {SLURM, "mpiportsbusy", WAIT_RESOURCES},
    {SLURM, "nvidiaimexchannels", WAIT_RESOURCES},
    {SLURM, "power*", WAIT_RESOURCES},
    {SLURM, "dependency*", WAIT_DEPENDENCY, BEFORE_ELIGIBLE},
    {SLURM, "begintime", WAIT_BEGIN_TIME, BEFORE_ELIGIBLE},
    {SLURM, "jobheld*", WAIT_HOLD, BEFORE_ELIGIBLE},
    {SLURM, "jobhold*", WAIT_HOLD, BEFORE_ELIGIBLE},
    {SLURM, "*requeued?held*", WAIT_HOLD, BEFORE_ELIGIBLE},
    {SLURM, "job?requeued?in?held?state", WAIT_HOLD, BEFORE_ELIGIBLE},
    {SLURM, "job?requeued?in?special?exit?state", WAIT_HOLD, BEFORE_ELIGIBLE},
    {SLURM, "jobarraytasklimit", WAIT_LIMIT, BEFORE_ELIGIBLE},
    {SLURM, "licenses", WAIT_LICENSE},
    {SLURM, "reservation*", WAIT_RESERVATION, BEFORE_ELIGIBLE},
    {SLURM, "reqnodenotavail*reserved*", WAIT_RESERVATION},
    {SLURM, "reqnodenotavail*", WAIT_NODE_UNAVAILABLE},
    {SLURM, "nodedown", WAIT_NODE_UNAVAILABLE},
    {SLURM, "frontenddown", WAIT_NODE_UNAVAILABLE},
    {SLURM, "partitiondown", WAIT_NODE_UNAVAILABLE},
    {SLURM, "partitioninactive", WAIT_NODE_UNAVAILABLE},
    {SLURM, "block*", WAIT_NODE_UNAVAILABLE},
    {SLURM, "partition*", WAIT_LIMIT},
    {SLURM, "assoc*", WAIT_LIMIT},
    {SLURM, "qos*", WAIT_LIMIT},
    {SLURM, "max*", WAIT_LIMIT},
    {SLURM, "account*", WAIT_LIMIT},
    {SLURM, "*permitted?to?use?this?partition*", WAIT_LIMIT},
    {SLURM, "invalid*", WAIT_OTHER},
    {SLURM, "badconstraints", WAIT_OTHER},
    {SLURM, "burstbuffer*", WAIT_OTHER},
    {SLURM, "cleaning", WAIT_OTHER},
    {SLURM, "prolog", WAIT_OTHER},
    {SLURM, "scheddefer", WAIT_OTHER},
    {SLURM, "fedjoblock", WAIT_OTHER},
    /* These say how a job ended, not why it waited. */
    {SLURM, "deadline", WAIT_NOT_RECORDED},
    {SLURM, "inactivelimit", WAIT_NOT_RECORDED},
    {SLURM, "joblaunchfailure", WAIT_NOT_RECORDED},
    {SLURM, "nonzeroexitcode", WAIT_NOT_RECORDED},
    {SLURM, "outofmemory", WAIT_NOT_RECORDED},
    {SLURM, "raisedsignal*", WAIT_NOT_RECORDED},
    {SLURM, "systemfailure", WAIT_NOT_RECORDED},
    {SLURM, "timelimit", WAIT_NOT_RECORDED},

    {LSF, "*guarantee*", WAIT_GUARANTEE},
    {LSF, "*advance reservation*", WAIT_RESERVATION},
    {LSF, "*dependency condition*", WAIT_DEPENDENCY},
    {LSF, "event is rejected*", WAIT_DEPENDENCY},
    {LSF, "*specified start time*", WAIT_BEGIN_TIME},
    {LSF, "*suspended*while pending*", WAIT_HOLD},
    {LSF, "preempted job is waiting*", WAIT_PRIORITY},
    {LSF, "higher or equal priority*", WAIT_PRIORITY},
    /* A host's own slot limit is its size, so reaching it means that the host is full. */
    {LSF, "job slot limit reached*", WAIT_RESOURCES},
    {LSF, "not enough job slot*", WAIT_RESOURCES},
    {LSF, "*limit*", WAIT_LIMIT},
    {LSF, "*not enough*job slots*", WAIT_LIMIT},
    {LSF, "*exceeds quota*", WAIT_LIMIT},
    {LSF, "job will not finish*", WAIT_LIMIT},
    {LSF, "just started a job recently*", WAIT_LIMIT}, /* JOB_ACCEPT_INTERVAL */
    {LSF, "*(mem)*", WAIT_MEMORY},
    {LSF, "*(swp)*", WAIT_MEMORY},
    {LSF, "*licen?e*", WAIT_LICENSE},
    {LSF, "*(*gpu*", WAIT_RESOURCES},
    {LSF, "*(*scratch*", WAIT_RESOURCES},
    {LSF, "*(tmp)*", WAIT_RESOURCES},
    {LSF, "*(slots)*", WAIT_RESOURCES},
    {LSF, "*(ut)*", WAIT_RESOURCES},
    /* As in rusage[], a resource that the site has named is taken to be a licence. */
    {LSF, "*requirements for reserving resource (*", WAIT_LICENSE},
    {LSF, "*requirements for resource reservation*", WAIT_RESOURCES},
    {LSF, "*spanning requirement*", WAIT_RESOURCES},
    {LSF, "unable to lock host*", WAIT_NODE_UNAVAILABLE, EXCLUDES_HOSTS},
    {LSF, "*exclusive*", WAIT_RESOURCES},
    {LSF, "affinity resource requirement*", WAIT_RESOURCES},
    {LSF, "*threshold*", WAIT_RESOURCES},
    {LSF, "*resource requirements*not satisfied*", WAIT_RESOURCES, EXCLUDES_HOSTS},
    {LSF, "*queue is inactivated*", WAIT_NODE_UNAVAILABLE},
    {LSF, "closed by*", WAIT_NODE_UNAVAILABLE, EXCLUDES_HOSTS},
    {LSF, "host is locked*", WAIT_NODE_UNAVAILABLE, EXCLUDES_HOSTS},
    {LSF, "dispatch windows closed*", WAIT_NODE_UNAVAILABLE, EXCLUDES_HOSTS},
    {LSF, "load information unavailable*", WAIT_NODE_UNAVAILABLE, EXCLUDES_HOSTS},
    {LSF, "*unreachable*", WAIT_NODE_UNAVAILABLE, EXCLUDES_HOSTS},
    {LSF, "unable to reach*", WAIT_NODE_UNAVAILABLE, EXCLUDES_HOSTS},
    /* A host could not start the job. */
    {LSF, "failed in * server *start* the job*", WAIT_NODE_UNAVAILABLE, EXCLUDES_HOSTS},
    {LSF, "*server failed to accept job*", WAIT_NODE_UNAVAILABLE, EXCLUDES_HOSTS},
    {LSF, "unable to * to run job*", WAIT_NODE_UNAVAILABLE, EXCLUDES_HOSTS},
    {LSF, "unable to communicate with job*", WAIT_NODE_UNAVAILABLE, EXCLUDES_HOSTS},
    {LSF, "cleaning up zombie*", WAIT_NODE_UNAVAILABLE, EXCLUDES_HOSTS},
    /* The host is not for this job. */
    {LSF, "not usable to the queue*", WAIT_OTHER, EXCLUDES_HOSTS},
    {LSF, "not specified in job submission*", WAIT_OTHER, EXCLUDES_HOSTS},
    {LSF, "not the same type as*", WAIT_OTHER, EXCLUDES_HOSTS},
    {LSF, "*no access to the host*", WAIT_OTHER, EXCLUDES_HOSTS},
    {LSF, "*no permission to run*", WAIT_OTHER, EXCLUDES_HOSTS},
    {LSF, "*user account*", WAIT_OTHER, EXCLUDES_HOSTS},
    {LSF, "*submitted by root*", WAIT_OTHER, EXCLUDES_HOSTS},
    /* The scheduler has not come to it yet. */
    {LSF, "*waiting for *scheduling*", WAIT_OTHER},
    {LSF, "*has been requeued*", WAIT_OTHER},
    {LSF, "*postponed for a while*", WAIT_OTHER},
    {LSF, "system is * schedul*", WAIT_OTHER},
    /* Something is wrong with the job. */
    {LSF, "*pre-exec command exited*", WAIT_OTHER},
    {LSF, "*initialization failed*", WAIT_OTHER},
    {LSF, "unable to *job*", WAIT_OTHER},
    {LSF, "failed to *password*", WAIT_OTHER},
};

static const Rule UNKNOWN_TEXT = {.category = WAIT_OTHER};

static const Rule *find_rule(Scheduler scheduler, const char *text) {
    g_autofree char *lower = g_ascii_strdown(text, -1);
    for (const Rule *rule = RULES; rule < RULES + G_N_ELEMENTS(RULES); rule++)
        if (rule->scheduler == scheduler && g_pattern_match_simple(rule->pattern, lower))
            return rule;
    return &UNKNOWN_TEXT;
}

bool reason_is_known(Scheduler scheduler, const char *text) {
    return find_rule(scheduler, text) != &UNKNOWN_TEXT;
}

WaitCategory reason_category(Scheduler scheduler, const char *text) {
    return find_rule(scheduler, text)->category;
}

bool reason_precedes_eligible(const char *text) {
    return find_rule(SLURM, text)->trait == BEFORE_ELIGIBLE;
}

bool reason_may_be_of_busy_nodes(const char *text) {
    return g_str_has_prefix(text, "Nodes required for job are ");
}

bool reason_is_budget(const char *text) {
    return strstr(text, "Grp") && !strstr(text, "Run") && (strstr(text, "Minutes") || strstr(text, "Wall"));
}

bool reason_excludes_hosts(const char *text) {
    return find_rule(LSF, text)->trait == EXCLUDES_HOSTS;
}

/* LSF's words are "Job's requirements for reserving resource (vcs) not satisfied". */
const char *reason_licence(const Run *run, const char *text) {
    const char *opens = text ? strstr(text, "resource (") : NULL;
    if (opens) {
        Span rest = span_of(opens + strlen("resource ("));
        const Span feature = span_cut(&rest, ')');
        g_autofree char *name = g_strdup_printf("license:" SPAN_FORMAT, SPAN_ARGS(feature));
        return g_intern_string(name);
    }
    const char *only = NULL;
    for (const Holding *held = run->shape->holdings; held < run->shape->holdings + run->shape->holding_count; held++) {
        if (!held->resource || !g_str_has_prefix(held->resource, "license:"))
            continue;
        if (only)
            return NULL;
        only = held->resource;
    }
    return only;
}
