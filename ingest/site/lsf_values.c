#include "ingest/site/lsf_values.h"

#include "core/run/hosts.h"
#include "core/site/shares.h"

void lsf_fact_members(About about, const char *property, Span text) {
    g_autofree char *plain = span_dup(text);
    Span rest = span_of(g_strstrip(g_strdelimit(plain, "()", ' ')));
    if (span_starts(rest, "all users") || span_starts(rest, "all hosts"))
        rest = span_of("all");
    g_autoptr(GString) list = g_string_new(NULL);
    /* "+N" is a preference, "/" marks a group, and "!" a list that another program supplies. */
    for (Span word; (word = span_word(&rest)).size;) {
        word = span_cut(&word, '+');
        word.size -= span_ends(word, "/");
        if (!span_is(word, "!") && !span_is(word, "none"))
            survey_list_append(list, span_is(word, "others") ? span_of("all") : word);
    }
    fact_text(about, property, list->str);
}

void lsf_describe_members(About about, const char *property, const Stanza *record, const char *key) {
    const Span text = stanza_span(record, key);
    int64_t named = 0;
    g_auto(GStrv) words = g_strsplit_set(text.at, "() \t", -1);
    for (char **word = words; *word; word++)
        named += MAX(hosts_count(*word), 0);
    if (named > HOSTS_MAX)
        survey_fail(record->survey, record->line, "%s may have at most %d members", key, HOSTS_MAX);
    lsf_fact_members(about, property, text);
}

void lsf_describe_pairs(About about, const char *property, const Stanza *record, const char *key) {
    g_autofree char *plain = g_strdelimit(span_dup(stanza_span(record, key)), "()[],", ' ');
    Span rest = span_trim(span_of(plain));
    span_take(&rest, "USER_SHARES ");
    g_autoptr(GString) list = g_string_new(NULL);
    for (Span name; (name = span_word(&rest)).size;) {
        const Span amount = span_word(&rest);
        const bool percent = about.topic == TOPIC_POOL && span_ends(amount, "%");
        int64_t count;
        if (!parse_scaled((Span){amount.at, amount.size - percent}, 1, &count) || count > (percent ? 100 : G_MAXUINT32))
            stanza_fail(record, key, "a list such as [first, 60] [second, 40]");
        name.size -= span_ends(name, "/");
        survey_list_append(list, name);
        g_string_append_printf(list, "=" SPAN_FORMAT, SPAN_ARGS(amount));
    }
    fact_text(about, property, list->str);
}

void lsf_describe_factors(About about, const Stanza *record, bool whole) {
    static const char *const factors[] = {"CPU_TIME_FACTOR",           "RUN_TIME_FACTOR",     "RUN_JOB_FACTOR",
                                          "COMMITTED_RUN_TIME_FACTOR", "GPU_RUN_TIME_FACTOR", "HIST_HOURS"};
    for (size_t i = 0; i < G_N_ELEMENTS(factors); i++) {
        g_autofree char *property = g_ascii_strdown(factors[i], -1);
        if (whole || stanza_text(record, factors[i]))
            fact_number(about, property, stanza_number(record, factors[i]));
    }
    if (whole || stanza_text(record, "ENABLE_HIST_RUN_TIME"))
        fact_count(about, "hist_run_time", stanza_switch(record, "ENABLE_HIST_RUN_TIME"));
    if (whole || stanza_text(record, "ENABLE_GPU_HIST_RUN_TIME"))
        fact_count(about, "gpu_hist_run_time", stanza_switch(record, "ENABLE_GPU_HIST_RUN_TIME"));
}

/* "slots", "hosts", "package[slots=4:mem=8000]" or "resource[NAME]". */
static void describe_pool_type(About about, const Stanza *record) {
    static const char *const types[] = {"slots", "hosts", "package", "resource", NULL};
    const char *text = stanza_value(record, "TYPE");
    Span rest = span_of(text ? text : "hosts");
    const Span word = span_trim(span_cut(&rest, '['));
    g_autofree char *type = g_ascii_strdown(word.at, (gssize)word.size);
    g_autofree char *inside = span_dup(span_trim(span_cut(&rest, ']')));
    const bool is_resource = strcmp(type, "resource") == 0;
    g_autoptr(Stanza) package = stanza_new(record->survey, record->line);
    for (Span items = span_of(is_resource ? "" : inside); items.size;) {
        Span item = span_cut(&items, ':');
        const Span key = span_cut(&item, '=');
        stanza_set(package, key, item, record->line);
    }
    const char *mem = stanza_value(package, "MEM");
    int64_t bytes;
    if (!g_strv_contains(types, type) || (is_resource && !*inside) || (mem && !parse_size(span_of(mem), 1, &bytes)))
        stanza_fail(record, "TYPE", "slots, hosts, package[slots=N:mem=N] or resource[NAME]");
    fact_text(about, "type", type);
    fact_count(about, "package_slots", stanza_count(package, "SLOTS"));
    fact_text(about, "package_mem", mem);
    fact_text(about, "resource", is_resource ? inside : NULL);
}

void lsf_describe_pool(const Stanza *record, const char *name) {
    const About about = {record->survey->facts, TOPIC_POOL, name};
    describe_pool_type(about, record);
    if (!stanza_value(record, "DISTRIBUTION"))
        stanza_fail(record, "DISTRIBUTION", "a list such as [first, 60%] [second, 8]");
    lsf_describe_pairs(about, "distribution", record, "DISTRIBUTION");
    lsf_describe_members(about, "hosts", record, "HOSTS");
    fact_text(about, "selection", stanza_value(record, "RES_SELECT"));
    fact_text(about, "loans", stanza_value(record, "LOAN_POLICIES"));
}

void lsf_describe_class(const Stanza *record, const char *name) {
    static const struct {
        const char *key, *property;
    } rules[] = {
        {"QUEUES", "queues"}, {"USERS", "users"}, {"PROJECTS", "projects"}, {"FAIRSHARE_GROUPS", "share_groups"}};
    const About about = {record->survey->facts, TOPIC_CLASS, name};
    const char *access = stanza_value(record, "ACCESS_CONTROL");
    g_autoptr(Stanza) lists = stanza_new(record->survey, record->line);
    for (Span rest = stanza_span(record, "ACCESS_CONTROL"); span_trim(rest).size;) {
        if (!span_find(rest, "[") || !span_find(rest, "]"))
            stanza_fail(record, "ACCESS_CONTROL", "a list such as QUEUES[a b] USERS[c]");
        const Span key = span_cut(&rest, '[');
        stanza_set(lists, key, span_cut(&rest, ']'), record->line);
    }
    guint known = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(rules); i++) {
        lsf_describe_members(about, rules[i].property, lists, rules[i].key);
        known += stanza_text(lists, rules[i].key) != NULL;
    }
    fact_count(about, "other_rules", g_hash_table_size(lists->items) > known);
    fact_text(about, "access", access);
    fact_count(about, "auto_attach", stanza_switch(record, "AUTO_ATTACH") == 1);
}

typedef struct {
    Survey *survey;
    GHashTable *members, *lines, *heights; /* each by group */
} Nesting;

enum { UNDER_WAY = -1 };

/* The levels of groups from `group` down. A member with its group's own name is a user. */
static int height(Nesting *nesting, const char *group, int depth) {
    gpointer name, members;
    if (!g_hash_table_lookup_extended(nesting->members, group, &name, &members))
        return 0;
    int levels = GPOINTER_TO_INT(g_hash_table_lookup(nesting->heights, name));
    const int64_t line = GPOINTER_TO_INT(g_hash_table_lookup(nesting->lines, name));
    if (levels == UNDER_WAY)
        survey_fail(nesting->survey, line, "group '%s' is its own member: the groups form a cycle", group);
    if (depth + MAX(levels, 1) >= SHARE_DEPTH_MAX)
        survey_fail(nesting->survey, line, "the groups are more than %d levels deep", SHARE_DEPTH_MAX - 1);
    if (levels || nesting->survey->fault)
        return levels;
    g_hash_table_insert(nesting->heights, name, GINT_TO_POINTER(UNDER_WAY));
    g_auto(GStrv) words = g_strsplit(members, " ", -1);
    for (char **word = words; *word; word++) {
        const int below = strcmp(*word, group) == 0 ? 0 : height(nesting, *word, depth + 1);
        levels = MAX(levels, below);
    }
    g_hash_table_insert(nesting->heights, name, GINT_TO_POINTER(levels + 1));
    return levels + 1;
}

void lsf_check_groups(Survey *survey, Topic topic, GHashTable *lines) {
    g_autoptr(GHashTable) members = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) heights = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) groups = g_ptr_array_new();
    for (size_t row = 0; row < table_row_count(survey->facts); row++) {
        const Cell *fact = table_row(survey->facts, row);
        if (strcmp(fact[FACT_TOPIC].text, topic_name(topic)) == 0 && fact[FACT_TEXT].text &&
            strcmp(fact[FACT_PROPERTY].text, "members") == 0) {
            g_hash_table_insert(members, (char *)fact[FACT_SUBJECT].text, (char *)fact[FACT_TEXT].text);
            g_ptr_array_add(groups, (char *)fact[FACT_SUBJECT].text);
        }
    }
    for (guint i = 0; i < groups->len; i++)
        height(&(Nesting){survey, members, lines, heights}, groups->pdata[i], 0);
}
