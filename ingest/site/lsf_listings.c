/* `bhosts`, `bmgroup`, `busers`, `lshosts` and its -gpu, and the shared resources of `bhosts -s` and `lshosts -s`. */
#include "core/site/amounts.h"
#include "ingest/site/lsf_values.h"
#include "ingest/site/rows.h"

static bool is_unreachable(const char *status) {
    static const char *const words[] = {"unavail", "unreach", "closed_LIM", "unlicensed", NULL};
    return status && g_strv_contains(words, status);
}

/* A host that an administrator has closed is out of service once its jobs have ended. Without -w, "closed" may also
 * mean full, so it says nothing of a host that has jobs. */
static void describe_host_state(const ListedRow *row, const char *host) {
    static const char *const closed[] = {"closed_Adm", "closed_Lock", "closed_Power", "closed", NULL};
    const char *status = stanza_value(row->cells, "STATUS");
    if (!status)
        return;
    const bool drained = g_strv_contains(closed, status) && stanza_count(row->cells, "NJOBS") == 0;
    survey_node_state(row->cells->survey, host, drained || is_unreachable(status));
}

/* With -w, a condensed group has its numbers of hosts after its status, as "ok 3/0/0/1". */
static bool is_condensed(Span line) {
    span_word(&line);
    return span_find(line, "/") != NULL;
}

static void describe_host(const ListedRow *row) {
    const char *host = row_required(row, "HOST_NAME");
    if (is_condensed(listing_line(row->listing)))
        survey_fail(row->cells->survey, row->cells->line, "'%s' is a condensed group of hosts; use: bhosts -w -X",
                    host);
    row_required(row, "NJOBS");
    /* Where LSF keeps the jobs of hosts that were removed. */
    if (g_str_equal(host, "lost_and_found"))
        return;
    /* Where the slots follow the host's CPUs, LSF shows 1 until the host has answered. */
    const int64_t slots = stanza_count(row->cells, "MAX");
    const bool is_placeholder = slots == 1 && is_unreachable(stanza_value(row->cells, "STATUS"));
    fact_count((About){row->facts, TOPIC_NODE, host}, is_placeholder ? "least_cpus" : "cpus", slots);
    describe_host_state(row, host);
}

ROW_READER(bhosts, "bhosts", LSF, "HOST_NAME,MAX,NJOBS", "HOST_NAME,STATUS,MAX,NJOBS", describe_host);

static void describe_host_group(const ListedRow *row) {
    /* With a GROUP_ADMIN column, all hosts but the first land in it, before the administrators in parentheses. */
    g_autofree char *text = g_strjoin(" ", row_required(row, "HOSTS"), stanza_text(row->cells, "GROUP_ADMIN"), NULL);
    Span hosts = span_of(text);
    lsf_fact_members((About){row->facts, TOPIC_HOST_GROUP, row_required(row, "GROUP_NAME")}, "members",
                     span_cut(&hosts, '('));
}

ROW_READER(bmgroup, "bmgroup", LSF, "GROUP_NAME,HOSTS", "GROUP_NAME,HOSTS,GROUP_ADMIN", describe_host_group);

static void describe_user(const ListedRow *row) {
    Span name = listing_cell(row->listing, 0);
    name.size -= span_ends(name, "/");
    g_autofree char *user = span_dup(name);
    row_required(row, "NJOBS");
    fact_count((About){row->facts, TOPIC_USER, user}, "slot_limit", stanza_count(row->cells, "MAX"));
}

ROW_READER(busers, "busers", LSF, "MAX,NJOBS,PEND", "MAX,NJOBS", describe_user, .unless = "QUEUE_NAME");

/* A host that does not answer shows dashes, which leave what is known of it as it was. */
static void describe_hardware(const ListedRow *row) {
    const About about = {row->facts, TOPIC_HARDWARE, row_required(row, "HOST_NAME")};
    row_required(row, "MAXMEM");
    if (g_strcmp0(stanza_text(row->cells, "SERVER"), "No") == 0)
        return;
    const char *memory = stanza_value(row->cells, "MAXMEM");
    int64_t bytes = UNKNOWN;
    if (memory && !parse_size(span_of(memory), MIB, &bytes))
        stanza_fail(row->cells, "MAXMEM", "a size such as 503.5G");
    if (memory)
        fact_count(about, "mem", bytes);
    if (stanza_value(row->cells, "NCPUS"))
        fact_count(about, "cpus", stanza_count(row->cells, "NCPUS"));
}

ROW_READER(lshosts, "lshosts", LSF, "HOST_NAME,ncpus,maxmem", "HOST_NAME,ncpus,maxmem,server", describe_hardware);

static bool is_indented(const ListedRow *row) {
    return span_starts(listing_line(row->listing), " ");
}

/* Only a host's first GPU has its name. `seen` has each host's GPUs, and under "" the last host. */
static void describe_gpu(const ListedRow *row) {
    Span line = listing_line(row->listing);
    GString *host = row_seen(row, "");
    if (!is_indented(row)) {
        const Span name = span_word(&line);
        g_string_append_len(g_string_truncate(host, 0), name.at, (gssize)name.size);
    }
    const Span id = span_word(&line), model = span_word(&line);
    int64_t number;
    if (span_is(id, "-"))
        return;
    if (!host->len || !parse_count(id, &number) || !model.size) {
        survey_fail(row->cells->survey, row->cells->line, "this is not a whole row of the listing");
        return;
    }
    g_autofree char *resource = g_strdup_printf("gpu:" SPAN_FORMAT, SPAN_ARGS(model));
    amounts_append(row_seen(row, host->str), span_of(resource), 1);
}

/* The keys in order, so that equal listings give equal facts. */
static GList *sorted_keys(GHashTable *seen) {
    return g_list_sort(g_hash_table_get_keys(seen), (GCompareFunc)strcmp);
}

static void finish_gpus(Survey *survey, GHashTable *seen) {
    g_hash_table_remove(seen, "");
    g_autoptr(GList) hosts = sorted_keys(seen);
    for (const GList *host = hosts; host; host = host->next) {
        const About about = {survey->facts, TOPIC_HARDWARE, host->data};
        const GString *list = g_hash_table_lookup(seen, host->data);
        int64_t count = 0;
        for (Span rest = span_of(list->str); span_word(&rest).size;)
            count++;
        fact_count(about, "gpus", count);
        fact_text(about, "gres", list->str);
    }
    fact_count((About){survey->facts, TOPIC_HARDWARE, ""}, "lists_gpus", 1);
}

ROW_READER(lshosts_gpu, "lshosts -gpu", LSF, "HOST_NAME,gpu_id,gpu_model", "HOST_NAME", describe_gpu, finish_gpus);

/* TOTAL is what is free. A resource has a row for each set of hosts that shares some, whose names may run on over
 * further lines. One whose value is no number is no licence. `seen` has each resource's amounts. */
static void describe_shared_resource(const ListedRow *row) {
    double available, reserved = 0;
    if (is_indented(row) && !stanza_value(row->cells, "LOCATION"))
        return;
    if (!survey_parse_number(stanza_span(row->cells, "TOTAL"), &available))
        return;
    if (stanza_value(row->cells, "RESERVED"))
        reserved = stanza_number(row->cells, "RESERVED");
    g_autofree char *name = g_ascii_strdown(row_required(row, "RESOURCE"), -1);
    amounts_append(row_seen(row, name), span_of("tokens"), available + reserved);
}

static void finish_shared_resources(Survey *survey, GHashTable *seen) {
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GList) names = sorted_keys(seen);
    for (const GList *name = names; name; name = name->next) {
        g_autofree char *resource = g_strconcat("license:", name->data, NULL);
        const GString *list = g_hash_table_lookup(seen, name->data);
        fact_number((About){survey->facts, TOPIC_LICENSE, resource}, "at_least",
                    amounts_find(amounts_parse(list->str, arena), "tokens"));
    }
}

ROW_READER(shared_resources, "bhosts -s", LSF, "RESOURCE,TOTAL/VALUE,LOCATION",
           "RESOURCE,TOTAL/VALUE,RESERVED,LOCATION", describe_shared_resource, finish_shared_resources);
