/* `bqueues -l` and `-r`, `bugroup -l`, `bresources -g -l` and `bsla`: a stanza for each subject, of "LABEL: value"
 * lines with small tables between them. */
#include "ingest/lsf/words.h"
#include "ingest/site/lsf_values.h"
#include "ingest/text/listing.h"

/* `text` is all the stanza's lines. */
typedef void Describer(const Stanza *record, const char *name, Span text);

/* The rows of the table whose heading was just read, up to an empty line, as NAME=SHARES. */
static void describe_listed(About about, Span *text) {
    g_autoptr(GString) list = g_string_new(NULL);
    for (Span row; (row = span_cut(text, '\n')).size;) {
        Span name = span_word(&row);
        name.size -= span_ends(name, "/");
        int64_t shares;
        if (!parse_count(span_word(&row), &shares) || shares > G_MAXUINT32)
            continue;
        survey_list_append(list, name);
        g_string_append_printf(list, "=%" G_GINT64_FORMAT, shares);
    }
    fact_text(about, "listed", list->str);
}

/* `path` is "QUEUE/" or "QUEUE/GROUP/.../". */
static void describe_share_info(About queue, Span path, Span *text) {
    span_cut(&path, '/');
    Span last = path;
    while (path.size)
        last = span_cut(&path, '/');
    g_autofree char *group = span_dup(last);
    if (strcmp(group, "others") != 0)
        describe_listed(*group ? (About){queue.facts, TOPIC_USER_GROUP, group} : queue, text);
}

/* The whole number in `row` that stands under `wanted`, or UNKNOWN. */
static int64_t count_under(Span headings, Span row, const char *wanted) {
    for (Span heading; (heading = span_word(&headings)).size;) {
        const Span value = span_word(&row);
        int64_t count;
        if (span_is(heading, wanted) && parse_count(value, &count))
            return count;
    }
    return UNKNOWN;
}

static void describe_queue(const Stanza *record, const char *name, Span text) {
    const About about = {record->survey->facts, TOPIC_QUEUE, name};
    if (!stanza_text(record, "HOSTS"))
        stanza_fail(record, "HOSTS", "");
    lsf_describe_members(about, "hosts", record, "HOSTS");
    const char *policies = stanza_text(record, "SCHEDULING_POLICIES");
    if (stanza_text(record, "USER_SHARES") || !policies || !strstr(policies, "FAIRSHARE"))
        lsf_describe_pairs(about, "shares", record, "USER_SHARES");
    else /* as openlava prints it */
        sink_note(record->survey->sink, record->line, "queue '%s' has no USER_SHARES here; import lsb.queues", name);
    lsf_describe_members(about, "share_queues", record, "FAIRSHARE_QUEUES");
    lsf_describe_factors(about, record, false);
    int64_t max_time = UNKNOWN, slot_limit = UNKNOWN;
    for (bool defaults = false; text.size;) {
        Span line = span_cut(&text, '\n');
        if (span_ends(line, "LIMITS:")) {
            defaults = span_starts(line, "DEFAULT");
        } else if (span_take(&line, "SHARE_INFO_FOR:")) {
            describe_share_info(about, span_trim(line), &text);
        } else if (!defaults && !span_starts(line, "--") && span_find(line, "RUNLIMIT")) {
            max_time = words_run_limit(line, span_cut(&text, '\n'));
        } else if (span_starts(line, "PRIO ")) {
            const Span row = span_cut(&text, '\n');
            slot_limit = count_under(line, row, "MAX");
            fact_count(about, "user_slot_limit", count_under(line, row, "JL/U"));
            fact_count(about, "priority_tier", count_under(line, row, "PRIO"));
        }
    }
    fact_count(about, "max_time", max_time);
    fact_count(about, "slot_limit", slot_limit);
}

static void describe_group(const Stanza *record, const char *name, Span text G_GNUC_UNUSED) {
    const About about = {record->survey->facts, TOPIC_USER_GROUP, name};
    lsf_describe_members(about, "members", record, "USERS");
    lsf_describe_pairs(about, "shares", record, "SHARES");
}

static void describe_pool_stanza(const Stanza *record, const char *name, Span text) {
    lsf_describe_pool(record, name);
    while (text.size) {
        Span line = span_cut(&text, '\n');
        int64_t total;
        if (span_is(span_word(&line), "TOTAL") && parse_count(span_trim(line), &total))
            fact_count((About){record->survey->facts, TOPIC_POOL, name}, "total", total);
    }
}

static void describe_class_stanza(const Stanza *record, const char *name, Span text) {
    lsf_describe_class(record, name);
    g_autoptr(GString) pools = g_string_new(NULL);
    for (bool in_table = false; text.size;) {
        Span line = span_cut(&text, '\n');
        in_table = span_starts(line, "POOL NAME") || (in_table && line.size);
        const Span pool = span_word(&line), type = span_word(&line);
        int64_t count;
        if (in_table && parse_count(span_word(&line), &count)) {
            survey_list_append(pools, pool);
            g_string_append_printf(pools, ":" SPAN_FORMAT "=%" G_GINT64_FORMAT, SPAN_ARGS(type), count);
        }
    }
    fact_text((About){record->survey->facts, TOPIC_CLASS, name}, "pools", pools->str);
}

enum { BQUEUES, BUGROUP, BRESOURCES, BSLA, STANZA_KINDS };

static const struct {
    const char *opening;
    Describer *describe;
} STANZAS[STANZA_KINDS] = {
    [BQUEUES] = {"QUEUE: ", describe_queue},
    [BUGROUP] = {"GROUP_NAME: ", describe_group},
    [BRESOURCES] = {"GUARANTEED RESOURCE POOL: ", describe_pool_stanza},
    [BSLA] = {"SERVICE CLASS NAME: ", describe_class_stanza},
};

/* If `line` opens a stanza, leaves its name in it. */
static Describer *opened_by(Span *line) {
    for (size_t i = 0; i < STANZA_KINDS; i++)
        if (span_take(line, STANZAS[i].opening))
            return STANZAS[i].describe;
    return NULL;
}

/* Reads the stanza that was opened with the name in *line. Returns what opens the next, as opened_by() does. */
static Describer *read_stanza(Survey *survey, Describer *describe, Span *line, GHashTable *lines) {
    g_autoptr(Stanza) record = stanza_new(survey, input_line_number(survey->input));
    g_autoptr(GString) text = g_string_new(NULL);
    char *name = span_dup(span_word(line));
    g_hash_table_replace(lines, name, GINT_TO_POINTER((int)record->line));
    Describer *next = NULL;
    while (survey_line(survey, line) && !(next = opened_by(line))) {
        g_string_append_c(g_string_append_len(text, line->at, (gssize)line->size), '\n');
        if (text->len > 16 * INPUT_RECORD_MAX)
            survey_fail(survey, record->line,
                        "the lines about one queue, group, pool or class may hold at most 64 MiB");
        const size_t size = line->size;
        const Span label = span_cut(line, ':');
        if (label.size < size)
            stanza_set(record, label, *line, input_line_number(survey->input));
    }
    describe(record, name, (Span){text->str, text->len});
    return next;
}

static bool read_stanzas(Input *input, const ReadOptions *options, Sink *sink, GError **error) {
    Survey survey = survey_begin(input, options, sink);
    g_autoptr(GHashTable) lines = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Describer *describe = NULL;
    Span line;
    while (!describe && survey_line(&survey, &line))
        describe = opened_by(&line);
    while (describe)
        describe = read_stanza(&survey, describe, &line, lines);
    lsf_check_groups(&survey, TOPIC_USER_GROUP, lines);
    return survey_finish(&survey, LSF, error);
}

static bool opens_with(Span head, size_t kind) {
    while (head.size) {
        Span line = span_trim(span_cut(&head, '\n'));
        Describer *describe = opened_by(&line);
        if (describe)
            return describe == STANZAS[kind].describe;
    }
    return false;
}

static bool detect_short_form(Span head, const ReadOptions *options G_GNUC_UNUSED) {
    return listing_detect(head, "GROUP_NAME/QUEUE_NAME/POOL_NAME,USERS/PRIO/STATUS");
}

const Reader lsf_short_form_reader = {
    "LSF listing without -l", detect_short_form,
    .refusal = "the short form shows no shares; use bqueues -r, bugroup -l or bresources -g -l"};

#define STANZA_READER(name, title, kind)                                                                               \
    static bool name##_detect(Span head, const ReadOptions *options G_GNUC_UNUSED) {                                   \
        return opens_with(head, kind);                                                                                 \
    }                                                                                                                  \
    const Reader name##_reader = {title, name##_detect, read_stanzas}

STANZA_READER(bqueues, "bqueues -l", BQUEUES);
STANZA_READER(bugroup, "bugroup -l", BUGROUP);
STANZA_READER(bresources, "bresources -g -l", BRESOURCES);
STANZA_READER(bsla, "bsla", BSLA);
