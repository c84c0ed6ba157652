#include "ingest/site/slurm_facts.h"

#include "core/site/amounts.h"

typedef struct {
    const char *key, *property;
    bool is_time;
} ConfigNumber;

static void describe_numbers(About about, const Stanza *config, const ConfigNumber *numbers) {
    for (const ConfigNumber *number = numbers; number->key; number++)
        if (stanza_text(config, number->key))
            fact_count(about, number->property, (number->is_time ? stanza_seconds : stanza_count)(config, number->key));
}

/* Slurm prints whichever of the two is set, and 0 or UNLIMITED for neither. */
static void describe_memory_pair(About about, const Stanza *record, const char *const keys[2],
                                 const char *const properties[2]) {
    if (!stanza_text(record, keys[0]) && !stanza_text(record, keys[1]))
        return;
    for (int i = 0; i < 2; i++) {
        const int64_t bytes = stanza_mebibytes(record, keys[i]);
        fact_count(about, properties[i], bytes > 0 ? bytes : UNKNOWN);
    }
}

void slurm_describe_memory(About about, const Stanza *record) {
    describe_memory_pair(about, record, (const char *[]){"DEFMEMPERCPU", "DEFMEMPERNODE"},
                         (const char *[]){"mem_per_cpu", "mem_per_node"});
    describe_memory_pair(about, record, (const char *[]){"MAXMEMPERCPU", "MAXMEMPERNODE"},
                         (const char *[]){"max_mem_per_cpu", "max_mem_per_node"});
    const char *defaults = stanza_text(record, "JOBDEFAULTS");
    int64_t bytes;
    if (defaults)
        fact_count(about, "mem_per_gpu",
                   parse_size(slurm_parameter(defaults, "DefMemPerGPU"), MIB, &bytes) ? bytes : UNKNOWN);
}

static const char *algorithm_of(const char *flags) {
    if (slurm_has_flag(flags, "DEPTH_OBLIVIOUS"))
        return "depth-oblivious";
    return slurm_has_flag(flags, "NO_FAIR_TREE") ? "classic" : "fair-tree";
}

static const char *max_tres_of(const char *flags) {
    if (slurm_has_flag(flags, "MAX_TRES_GRES"))
        return "gres";
    return slurm_has_flag(flags, "MAX_TRES") ? "yes" : "no";
}

static void describe_fairshare(About about, const Stanza *config) {
    static const ConfigNumber numbers[] = {
        {"PRIORITYDECAYHALFLIFE", "half_life", true},   {"PRIORITYCALCPERIOD", "calc_period", true},
        {"FAIRSHAREDAMPENINGFACTOR", "dampening"},      {"PRIORITYWEIGHTFAIRSHARE", "weight"},
        {"PRIORITYWEIGHTFAIRSHAREUSED", "weight_used"}, {NULL},
    };
    describe_numbers(about, config, numbers);
    const char *flags = stanza_text(config, "PRIORITYFLAGS");
    if (flags) {
        fact_text(about, "algorithm", algorithm_of(flags));
        fact_text(about, "max_tres", max_tres_of(flags));
    }
    const char *reset = stanza_text(config, "PRIORITYUSAGERESETPERIOD");
    if (reset) {
        g_autofree char *word = g_ascii_strdown(reset, -1);
        fact_text(about, "reset", strcmp(word, "now") == 0 ? "none" : word);
    }
}

/* Gives 1 or 0 by whether the key's value holds `part`, in any letter case. */
static void describe_switch(About about, const char *property, const Stanza *config, const char *key,
                            const char *part) {
    g_autofree char *value = stanza_text(config, key) ? g_ascii_strdown(stanza_text(config, key), -1) : NULL;
    if (value)
        fact_count(about, property, strstr(value, part) != NULL);
}

static void describe_priority(About about, const Stanza *config) {
    static const ConfigNumber numbers[] = {
        {"PRIORITYWEIGHTAGE", "weight_age"},         {"PRIORITYWEIGHTJOBSIZE", "weight_job_size"},
        {"PRIORITYWEIGHTPARTITION", "weight_queue"}, {"PRIORITYWEIGHTQOS", "weight_qos"},
        {"PRIORITYMAXAGE", "max_age", true},         {NULL},
    };
    describe_numbers(about, config, numbers);
    describe_switch(about, "multifactor", config, "PRIORITYTYPE", "multifactor");
    describe_switch(about, "favour_small", config, "PRIORITYFAVORSMALL", "y");
    if (stanza_text(config, "PRIORITYFLAGS"))
        slurm_describe_list(about, "flags", config, "PRIORITYFLAGS");
    if (!stanza_text(config, "PRIORITYWEIGHTTRES"))
        return;
    g_autoptr(GString) weights = g_string_new(NULL);
    for (Span rest = stanza_span(config, "PRIORITYWEIGHTTRES"); rest.size;) {
        Span item = span_cut(&rest, ',');
        g_autofree char *resource = slurm_resource_name(span_cut(&item, '='));
        g_autofree char *weight = span_dup(item);
        amounts_append(weights, span_of(resource), g_ascii_strtod(weight, NULL));
    }
    fact_text(about, "weight_resources", weights->str);
}

/* The defaults are those of slurm.conf(5). */
static void describe_passes(About about, const Stanza *config) {
    static const struct {
        const char *name, *property;
        int64_t fallback, unit;
    } parameters[] = {
        {"sched_interval", "interval", 60, 1},
        {"bf_interval", "backfill_interval", 30, 1},
        {"bf_window", "backfill_window", 1440, MINUTE},
        {"bf_max_job_test", "backfill_jobs", 500, 1},
    };
    describe_switch(about, "backfill", config, "SCHEDULERTYPE", "backfill");
    const char *list = stanza_text(config, "SCHEDULERPARAMETERS");
    for (size_t i = 0; list && i < G_N_ELEMENTS(parameters); i++) {
        int64_t value;
        if (!parse_count(slurm_parameter(list, parameters[i].name), &value) || value > G_MAXUINT32)
            value = parameters[i].fallback;
        fact_count(about, parameters[i].property, value * parameters[i].unit);
    }
}

static void describe_scheduler(About about, const Stanza *config) {
    describe_priority(about, config);
    describe_passes(about, config);
    describe_switch(about, "allocates_memory", config, "SELECTTYPEPARAMETERS", "memory");
    const char *enforced = stanza_text(config, "ACCOUNTINGSTORAGEENFORCE");
    if (enforced)
        fact_count(about, "enforces_limits",
                   slurm_has_flag(enforced, "limits") || slurm_has_flag(enforced, "safe") ||
                       slurm_has_flag(enforced, "all"));
}

static void describe_licenses(const Stanza *config) {
    for (Span rest = stanza_span(config, "LICENSES"); rest.size;) {
        int64_t count;
        g_autofree char *resource = slurm_next_license(&rest, &count);
        fact_count((About){config->survey->facts, TOPIC_LICENSE, resource}, "total", count);
    }
}

/* A cluster without GPUs accounts for all that it has. */
static void describe_gpu_accounting(About about, const Stanza *config) {
    const char *accounted = stanza_text(config, "ACCOUNTINGSTORAGETRES");
    if (accounted)
        fact_count(about, "gpus_accounted",
                   strstr(accounted, "gres/gpu") || !slurm_has_flag(stanza_text(config, "GRESTYPES"), "gpu"));
}

void slurm_describe_config(const Stanza *config) {
    Survey *survey = config->survey;
    const About about = {survey->facts, TOPIC_CLUSTER, ""};
    survey->cluster = g_strdup(stanza_value(config, "CLUSTERNAME"));
    describe_fairshare(about, config);
    describe_switch(about, "whole_nodes", config, "SELECTTYPE", "select/linear");
    slurm_describe_memory(about, config);
    if (stanza_text(config, "SLURM_VERSION"))
        fact_text(about, "version", stanza_text(config, "SLURM_VERSION"));
    describe_gpu_accounting(about, config);
    describe_scheduler((About){survey->facts, TOPIC_SCHEDULER, ""}, config);
    describe_licenses(config);
    if (g_strcmp0(stanza_text(config, "PRIORITYTYPE"), "priority/basic") == 0)
        sink_note(survey->sink, 0, "PriorityType is priority/basic, so shares do not affect this cluster's scheduling");
}
