#include "ingest/site/slurm_values.h"
#include "core/run/hosts.h"
#include "core/site/amounts.h"

int64_t stanza_seconds(const Stanza *record, const char *key) {
    const char *text = stanza_value(record, key);
    int64_t micros;
    if (text && parse_duration(span_of(text), &micros))
        return micros / MICROS;
    if (text)
        stanza_fail(record, key, "a time such as 7-00:00:00");
    return UNKNOWN;
}

int64_t stanza_mebibytes(const Stanza *record, const char *key) {
    const int64_t count = stanza_count(record, key);
    return count == UNKNOWN ? UNKNOWN : count * MIB;
}

Period stanza_period(const Stanza *record, const char *start, const char *end) {
    const char *keys[] = {start, end};
    Reading readings[] = {{UNKNOWN, UNKNOWN}, {UNKNOWN, UNKNOWN}};
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++) {
        const char *text = stanza_text(record, keys[i]);
        const Span cell = span_of(text ? text : "");
        const bool open = keys[i] == end && (span_is_like(cell, "Unknown") || span_is_like(cell, "None"));
        if (!open && !time_parse(cell, record->survey->options->zone, &readings[i])) {
            stanza_fail(record, keys[i], "a time such as 2026-11-05T14:30:00");
            return (Period){0, UNKNOWN};
        }
    }
    Time times[G_N_ELEMENTS(keys)];
    time_settle_readings(readings, G_N_ELEMENTS(keys), UNKNOWN, times);
    return (Period){times[0], times[1]};
}

bool slurm_has_flag(const char *list, const char *flag) {
    for (Span rest = span_of(list ? list : ""); rest.size;)
        if (span_is_like(span_cut(&rest, ','), flag))
            return true;
    return false;
}

Span slurm_parameter(const char *list, const char *name) {
    for (Span rest = span_of(list ? list : ""); rest.size;) {
        Span item = span_cut(&rest, ',');
        if (span_is_like(span_cut(&item, '='), name))
            return item;
    }
    return span_of("");
}

void slurm_describe_list(About about, const char *property, const Stanza *record, const char *key) {
    g_autofree char *list = g_strdup(stanza_value(record, key));
    fact_text(about, property, list ? g_strdelimit(list, ",", ' ') : NULL);
}

char *slurm_resource_name(Span tres) {
    g_autofree char *lower = g_ascii_strdown(tres.at, (gssize)tres.size);
    Span name = span_of(lower);
    if (span_is(name, "mem"))
        return g_strdup("mem_gib");
    if (!span_take(&name, "gres/"))
        return g_strdup(g_strdelimit(lower, "/", ':'));
    Span type = name;
    const Span kind = span_cut(&type, ':');
    if (span_is(kind, "gpu"))
        return span_dup(name);
    if (span_is(kind, "shard") || span_is(kind, "mps"))
        return span_dup(kind);
    return g_strdup_printf("gres:" SPAN_FORMAT, SPAN_ARGS(name));
}

/* Shards and MPS of every type go by one name, so "gres/shard:a100" must not be added to "gres/shard". */
static bool is_part_of_total(const char *list, Span tres) {
    return (span_starts(tres, "gres/shard:") && slurm_parameter(list, "gres/shard").size) ||
           (span_starts(tres, "gres/mps:") && slurm_parameter(list, "gres/mps").size);
}

void slurm_append_tres(GString *amounts, const char *prefix, double scale, const Stanza *record, const char *key) {
    for (Span rest = stanza_span(record, key); rest.size;) {
        Span item = span_cut(&rest, ',');
        const Span tres = span_trim(span_cut(&item, '='));
        const bool is_memory = span_is_like(tres, "mem");
        int64_t count;
        /* A file for `sacctmgr load` clears a limit so. */
        if (span_is(item, "-1"))
            continue;
        if (!tres.size || !parse_size(item, is_memory ? MIB : 1, &count)) {
            stanza_fail(record, key, "a list such as cpu=64,mem=500G");
            return;
        }
        g_autofree char *resource = slurm_resource_name(tres);
        if (is_part_of_total(stanza_value(record, key), tres))
            continue;
        g_autofree char *name = g_strconcat(prefix, resource, NULL);
        amounts_append(amounts, span_of(name), scale * (double)count / (is_memory ? (double)GIB : 1));
    }
}

/* The next item of a list of GRES, without the sockets in parentheses, which may hold commas. */
static Span next_gres(Span *rest) {
    size_t size = 0;
    while (size < rest->size && rest->at[size] != ',' && rest->at[size] != '(')
        size++;
    const Span item = {rest->at, size};
    *rest = span_skip(*rest, size);
    if (span_starts(*rest, "("))
        span_cut(rest, ')');
    span_cut(rest, ',');
    return item;
}

/* An item is NAME[:TYPE][:no_consume][:COUNT]. */
void slurm_describe_gres(About about, const Stanza *record) {
    if (!stanza_text(record, "GRES"))
        return;
    g_autoptr(GString) amounts = g_string_new(NULL);
    int64_t gpus = 0;
    for (Span rest = stanza_span(record, "GRES"); rest.size;) {
        Span item = next_gres(&rest), type = {0};
        const Span kind = span_cut(&item, ':');
        int64_t count = 1;
        while (item.size) {
            const Span part = span_cut(&item, ':');
            int64_t number;
            if (!item.size && parse_size(part, 1, &number))
                count = number;
            else if (!span_is(part, "no_consume"))
                type = part;
        }
        const bool is_gpu = span_is(kind, "gpu");
        if (is_gpu && count > G_MAXUINT16) {
            stanza_fail(record, "GRES", "a list with at most 65535 GPUs of a type");
            return;
        }
        gpus += is_gpu ? count : 0;
        if (!kind.size || (is_gpu && !type.size))
            continue;
        g_autofree char *tres = is_gpu ? g_strdup_printf("gres/gpu:" SPAN_FORMAT, SPAN_ARGS(type))
                                       : g_strdup_printf("gres/" SPAN_FORMAT, SPAN_ARGS(kind));
        g_autofree char *resource = slurm_resource_name(span_of(tres));
        amounts_append(amounts, span_of(resource), (double)count);
    }
    fact_count(about, "gpus", gpus);
    fact_text(about, "gres", amounts->str);
}

char *slurm_next_license(Span *list, int64_t *count) {
    Span item = span_cut(list, ',');
    const Span name = span_cut(&item, ':');
    if (!parse_count(item, count))
        *count = 1;
    g_autofree char *tres = g_strdup_printf("license/" SPAN_FORMAT, SPAN_ARGS(name));
    return slurm_resource_name(span_of(tres));
}

const char *stanza_hosts(const Stanza *record, const char *key) {
    const char *hosts = stanza_value(record, key);
    const int64_t count = hosts ? hosts_count(hosts) : 0;
    if (count == UNKNOWN)
        stanza_fail(record, key, "a whole list of hosts");
    if (count > HOSTS_MAX)
        survey_fail(record->survey, record->line, "%s may name at most %d hosts", key, HOSTS_MAX);
    return record->survey->fault ? NULL : hosts;
}
