/* LSF's configuration files: lsb.params, lsb.queues, lsb.users, lsb.hosts, lsb.resources and lsb.serviceclasses. A
 * section, from "Begin X" to "End X", holds KEY = value lines, or a row of headings and then a row for each subject. */
#include "ingest/site/lsf_subjects.h"
#include "ingest/site/lsf_values.h"

/* Topics that share a file, lsb.users or lsb.resources. If it has only one of them, the other has no subjects. */
static const Topic FILE_MATES[][2] = {{TOPIC_USER, TOPIC_USER_GROUP}, {TOPIC_LIMIT, TOPIC_POOL}};

typedef struct {
    Survey survey;
    GString *text; /* the last statement */
    int64_t line;  /* where it began */
    bool includes; /* the file has #INCLUDE */
    int unnamed;   /* limits so far */
    bool seen[TOPIC_COUNT];
    GHashTable *named_lines; /* where each subject is defined */
} Config;

static const SectionKind *kind_begun(Span statement, Span *name) {
    if (!span_is_like(span_word(&statement), "Begin"))
        return NULL;
    *name = span_trim(statement);
    return lsf_section_kind(*name);
}

static void note_directive(Config *config, Span comment) {
    const Span word = span_word(&comment);
    const int64_t line = input_line_number(config->survey.input);
    if (span_is(word, "INCLUDE")) {
        config->includes = true;
        sink_note(config->survey.sink, line, "#INCLUDE is not followed; import that file too");
    } else if (span_is(word, "if") && span_find(comment, "time(")) {
        sink_note(config->survey.sink, line, "#if time(...) is not followed; the last value given holds at all hours");
    }
}

/* The next line that says something, without its comment and with its continuations. */
static bool next_statement(Config *config, Span *statement) {
    g_string_truncate(config->text, 0);
    for (Span rest; survey_line(&config->survey, &rest);) {
        if (!config->text->len)
            config->line = input_line_number(config->survey.input);
        Span line = span_trim(span_cut(&rest, '#'));
        if (!line.size)
            note_directive(config, rest);
        const bool continued = span_ends(line, "\\");
        line.size -= continued;
        survey_list_append(config->text, line);
        if (config->text->len > INPUT_RECORD_MAX)
            survey_fail(&config->survey, config->line, "a line, with its continuations, may hold at most 4 MiB");
        if (config->text->len && !continued && (line.size || !rest.size))
            break;
    }
    *statement = (Span){config->text->str, config->text->len};
    return statement->size && !config->survey.fault;
}

/* A word, or all within a pair of parentheses. */
static Span next_cell(Config *config, Span *rest) {
    *rest = span_trim(*rest);
    if (!span_starts(*rest, "("))
        return span_word(rest);
    size_t size = 0, open = 0;
    do {
        open += rest->at[size] == '(';
        open -= rest->at[size++] == ')';
    } while (open && size < rest->size);
    if (open)
        survey_fail(&config->survey, config->line, "a parenthesis is not closed");
    const Span cell = {rest->at, size};
    *rest = span_skip(*rest, size);
    return cell;
}

static void describe(Config *config, const SectionKind *kind, const Stanza *record) {
    const char *name = kind->name_key ? stanza_value(record, kind->name_key) : "";
    /* A limit need not have a name, and LSF numbers those that have none. */
    g_autofree char *numbered = NULL;
    if (!name && kind->topic == TOPIC_LIMIT)
        name = numbered = g_strdup_printf("NONAME%03d", config->unnamed++);
    if (!name) {
        stanza_fail(record, kind->name_key, "a name");
        return;
    }
    g_hash_table_insert(config->named_lines, g_strdup(name), GINT_TO_POINTER((int)record->line));
    kind->describe(record, name);
}

static void read_row(Config *config, const SectionKind *kind, Span headings, Span row) {
    g_autoptr(Stanza) record = stanza_new(&config->survey, config->line);
    for (Span heading; (heading = span_word(&headings)).size;)
        stanza_set(record, heading, next_cell(config, &row), config->line);
    if (span_trim(row).size)
        survey_fail(&config->survey, config->line, "this row has more cells than there are headings");
    describe(config, kind, record);
}

static void read_section(Config *config, const SectionKind *kind, const char *name) {
    g_autoptr(Stanza) record = stanza_new(&config->survey, config->line);
    g_autofree char *headings = NULL;
    for (Span statement, next; next_statement(config, &statement) && !kind_begun(statement, &next);) {
        Span rest = statement;
        if (span_is_like(span_word(&rest), "End") && span_is_like(span_trim(rest), name)) {
            if (kind->describe && !headings && (g_hash_table_size(record->items) || !kind->name_key))
                describe(config, kind, record);
            return;
        }
        if (!kind->describe)
            continue;
        rest = statement;
        const Span key = span_cut(&rest, '=');
        if (headings)
            read_row(config, kind, span_of(headings), statement);
        else if (key.size < statement.size)
            stanza_set(record, key, rest, config->line);
        else if (!g_hash_table_size(record->items) && kind->name_key)
            headings = span_dup(statement);
    }
    survey_fail(&config->survey, record->line, "Begin %s has no End %s", name, name);
}

static bool read_sections(Input *input, const ReadOptions *options, Sink *sink, GError **error) {
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GHashTable) lines = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Config config = {survey_begin(input, options, sink), text, .named_lines = lines};
    for (Span statement, name; next_statement(&config, &statement);) {
        const SectionKind *kind = kind_begun(statement, &name);
        if (!kind)
            continue;
        g_autofree char *copy = span_dup(name);
        if (span_is_like(name, "ClusterAdmins"))
            survey_fail(&config.survey, config.line,
                        "lsf.cluster holds nothing that is used; import lsb.params or bhosts");
        if (span_is_like(name, "HostPartition"))
            sink_note(sink, config.line, "the shares of host partitions are not read");
        config.seen[kind->topic] |= kind->name != NULL;
        read_section(&config, kind, copy);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(FILE_MATES); i++) {
        const Topic *mates = FILE_MATES[i];
        config.seen[mates[0]] = config.seen[mates[1]] = config.seen[mates[0]] || config.seen[mates[1]];
    }
    for (Topic topic = 0; topic < TOPIC_COUNT; topic++)
        if (config.seen[topic] && !config.includes)
            facts_are_whole(config.survey.facts, topic);
    lsf_check_groups(&config.survey, TOPIC_USER_GROUP, lines);
    lsf_check_groups(&config.survey, TOPIC_HOST_GROUP, lines);
    return survey_finish(&config.survey, LSF, error);
}

static bool detect_sections(Span head, const ReadOptions *options G_GNUC_UNUSED) {
    while (head.size) {
        Span line = span_cut(&head, '\n'), name;
        const SectionKind *kind = kind_begun(span_cut(&line, '#'), &name);
        if (kind && kind->name)
            return true;
    }
    return false;
}

const Reader lsf_sections_reader = {"LSF configuration", detect_sections, read_sections};
