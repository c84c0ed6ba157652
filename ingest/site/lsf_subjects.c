#include "ingest/site/lsf_subjects.h"

#include "core/site/amounts.h"
#include "ingest/site/lsf_values.h"

static void describe_parameters(const Stanza *record, const char *name G_GNUC_UNUSED) {
    lsf_describe_parameters(record, true);
}

/* RUNLIMIT is "[DEFAULT] MAXIMUM", each "[HOURS:]MINUTES[/HOST]". */
static int64_t run_limit(const Stanza *record) {
    const char *text = stanza_value(record, "RUNLIMIT");
    if (!text)
        return UNKNOWN;
    Span rest = span_of(text), last = rest;
    while (span_trim(rest).size)
        last = span_word(&rest);
    Span minutes = span_cut(&last, '/');
    const Span hours = span_find(minutes, ":") ? span_cut(&minutes, ':') : span_of("0");
    int64_t whole, part;
    if (parse_scaled(hours, HOUR, &whole) && parse_scaled(minutes, MINUTE, &part) && whole < TIME_MAX &&
        part < TIME_MAX)
        return whole + part;
    stanza_fail(record, "RUNLIMIT", "a time such as 12:00");
    return UNKNOWN;
}

static void describe_queue(const Stanza *record, const char *name) {
    const About about = {record->survey->facts, TOPIC_QUEUE, name};
    const char *hosts = stanza_value(record, "HOSTS"), *others = stanza_value(record, "FAIRSHARE_QUEUES");
    g_autofree char *share_queues = others ? g_strjoin(" ", name, others, NULL) : g_strdup("");
    lsf_describe_pairs(about, "shares", record, "FAIRSHARE");
    lsf_fact_members(about, "share_queues", span_of(share_queues));
    lsf_fact_members(about, "hosts", span_of(hosts ? hosts : "all"));
    fact_count(about, "slot_limit", stanza_count(record, "QJOB_LIMIT"));
    fact_count(about, "user_slot_limit", stanza_count(record, "UJOB_LIMIT"));
    fact_count(about, "priority_tier", stanza_count(record, "PRIORITY"));
    fact_count(about, "max_time", run_limit(record));
    lsf_describe_factors(about, record, true);
}

static void describe_user_group(const Stanza *record, const char *name) {
    const About about = {record->survey->facts, TOPIC_USER_GROUP, name};
    lsf_describe_members(about, "members", record, "GROUP_MEMBER");
    lsf_describe_pairs(about, "shares", record, "USER_SHARES");
}

static void describe_host_group(const Stanza *record, const char *name) {
    lsf_describe_members((About){record->survey->facts, TOPIC_HOST_GROUP, name}, "members", record, "GROUP_MEMBER");
}

static void describe_user(const Stanza *record, const char *name) {
    fact_count((About){record->survey->facts, TOPIC_USER, name}, "slot_limit", stanza_count(record, "MAX_JOBS"));
}

/* RESOURCE and LICENSE are lists such as "[vcs,4] [calibre,2]". */
static void append_limited_resources(GString *amounts, const Stanza *record, const char *key) {
    g_autofree char *plain = g_strdelimit(span_dup(stanza_span(record, key)), "()[],", ' ');
    Span rest = span_of(plain);
    for (Span name; (name = span_word(&rest)).size && !span_is(name, "-");) {
        double amount;
        if (!survey_parse_number(span_word(&rest), &amount))
            stanza_fail(record, key, "a list such as [vcs, 4] [calibre, 2]");
        g_autofree char *license = g_strdup_printf("license:" SPAN_FORMAT, SPAN_ARGS(name));
        amounts_append(amounts, span_of(span_is(name, "ngpus_physical") ? "gpu" : license), amount);
    }
}

/* A cell of a table may stand in parentheses, and be "(-)" for nothing. */
static char *bare_cell(const Stanza *record, const char *key) {
    g_autofree char *bare = g_strstrip(g_strdelimit(span_dup(stanza_span(record, key)), "()", ' '));
    return *bare && !g_str_equal(bare, "-") ? g_steal_pointer(&bare) : NULL;
}

static void describe_limit(const Stanza *record, const char *name) {
    static const char *const consumers[] = {"USERS",    "PER_USER",    "QUEUES", "PER_QUEUE",
                                            "PROJECTS", "PER_PROJECT", "APPS",   "PER_APP"};
    static const char *const counts[][2] = {{"SLOTS", "cpu"}, {"JOBS", AMOUNT_OF_JOBS}};
    const About about = {record->survey->facts, TOPIC_LIMIT, name};
    for (size_t i = 0; i < G_N_ELEMENTS(consumers); i++) {
        g_autofree char *property = g_ascii_strdown(consumers[i], -1), *members = bare_cell(record, consumers[i]);
        lsf_fact_members(about, property, span_of(members ? members : ""));
    }
    g_autofree char *hosts = bare_cell(record, "HOSTS"), *per_host = bare_cell(record, "PER_HOST");
    g_autofree char *projects = bare_cell(record, "LIC_PROJECTS"), *per_project = bare_cell(record, "PER_LIC_PROJECT");
    const bool confined = per_host || (hosts && !g_str_equal(hosts, "all")) || projects || per_project;
    fact_count(about, "confined", confined);
    g_autoptr(GString) amounts = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(counts); i++) {
        g_autofree char *text = bare_cell(record, counts[i][0]);
        int64_t count;
        if (text && parse_count(span_of(text), &count))
            amounts_append(amounts, span_of(counts[i][1]), (double)count);
        else if (text)
            stanza_fail(record, counts[i][0], "a whole number");
    }
    append_limited_resources(amounts, record, "RESOURCE");
    append_limited_resources(amounts, record, "LICENSE");
    fact_text(about, "amounts", amounts->str);
    g_autofree char *memory = bare_cell(record, "MEM");
    fact_text(about, "mem", memory);
}

static const SectionKind KINDS[] = {
    {"Parameters", TOPIC_CLUSTER, NULL, describe_parameters},
    {"Queue", TOPIC_QUEUE, "QUEUE_NAME", describe_queue},
    {"UserGroup", TOPIC_USER_GROUP, "GROUP_NAME", describe_user_group},
    {"HostGroup", TOPIC_HOST_GROUP, "GROUP_NAME", describe_host_group},
    {"GuaranteedResourcePool", TOPIC_POOL, "NAME", lsf_describe_pool},
    {"ServiceClass", TOPIC_CLASS, "NAME", lsf_describe_class},
    {"User", TOPIC_USER, "USER_NAME", describe_user},
    {"Limit", TOPIC_LIMIT, "NAME", describe_limit},
};

const SectionKind *lsf_section_kind(Span name) {
    static const SectionKind other = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(KINDS); i++)
        if (span_is_like(name, KINDS[i].name))
            return &KINDS[i];
    return &other;
}
