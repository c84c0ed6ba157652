#include "ingest/site/survey.h"

Survey survey_begin(Input *input, Sink *sink) {
    return (Survey){input, sink, facts_new(), NULL, UNKNOWN, NULL};
}

bool survey_finish(Survey *survey, Scheduler scheduler, GError **error) {
    g_autofree char *cluster = survey->cluster;
    g_autoptr(Table) facts = survey->facts;
    if (survey->fault) {
        g_propagate_error(error, survey->fault);
        return false;
    }
    if (table_row_count(facts))
        sink_snapshot(survey->sink,
                      (Snapshot){{0, cluster, scheduler}, SITE_FACTS, survey->at, g_steal_pointer(&facts)});
    return true;
}

void survey_fail(Survey *survey, int64_t line, const char *format, ...) {
    if (survey->fault)
        return;
    va_list args;
    va_start(args, format);
    g_autofree char *message = g_strdup_vprintf(format, args);
    va_end(args);
    fail_at(&survey->fault, input_name(survey->input), line, "%s", message);
}

bool survey_line(Survey *survey, Span *line) {
    if (survey->fault || !input_line(survey->input, line))
        return false;
    *line = span_trim(*line);
    return true;
}

bool head_has_line(Span head, const char *prefix) {
    while (head.size) {
        const Span line = span_trim(span_cut(&head, '\n'));
        if (span_is_like((Span){line.at, MIN(line.size, strlen(prefix))}, prefix))
            return true;
    }
    return false;
}

bool parse_number(Span text, double *number) {
    g_autofree char *copy = span_dup(text);
    char *end;
    *number = g_ascii_strtod(copy, &end);
    return text.size && end == copy + text.size && isfinite(*number) && *number >= 0;
}

void list_append(GString *list, Span word) {
    if (list->len && word.size)
        g_string_append_c(list, ' ');
    g_string_append_len(list, word.at, (gssize)word.size);
}

typedef struct {
    int64_t line;
    char value[];
} Item;

Record *record_new(Survey *survey, int64_t line) {
    Record *record = g_new(Record, 1);
    *record = (Record){survey, line, g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free)};
    return record;
}

void record_free(Record *record) {
    if (record)
        g_hash_table_unref(record->items);
    g_free(record);
}

void record_set(Record *record, Span key, Span value, int64_t line) {
    key = span_trim(key);
    value = span_trim(value);
    Item *item = g_malloc0(sizeof(Item) + value.size + 1);
    item->line = line;
    memcpy(item->value, value.at, value.size);
    g_hash_table_insert(record->items, g_strdelimit(g_ascii_strup(key.at, (gssize)key.size), " ", '_'), item);
}

const char *record_text(const Record *record, const char *key) {
    const Item *item = g_hash_table_lookup(record->items, key);
    return item ? item->value : NULL;
}

void record_fail(const Record *record, const char *key, const char *expected) {
    const Item *item = g_hash_table_lookup(record->items, key);
    if (item)
        survey_fail(record->survey, item->line, "%s '%.100s' is not %s", key, item->value, expected);
    else
        survey_fail(record->survey, record->line, "%s is missing", key);
}

const char *record_value(const Record *record, const char *key) {
    static const char *const nothing[] = {"", "-", "()", "(null)", "N/A", "UNLIMITED", "infinite", "n/a", NULL};
    const char *text = record_text(record, key);
    return text && !g_strv_contains(nothing, text) ? text : NULL;
}

int64_t record_count(const Record *record, const char *key) {
    const char *text = record_value(record, key);
    int64_t count;
    if (text && parse_count(span_of(text), &count) && count <= G_MAXUINT32)
        return count;
    if (text)
        record_fail(record, key, "a whole number");
    return UNKNOWN;
}

double record_number(const Record *record, const char *key) {
    const char *text = record_value(record, key);
    double number = NAN;
    if (text && !parse_number(span_of(text), &number))
        record_fail(record, key, "a number");
    return number;
}

int64_t record_switch(const Record *record, const char *key) {
    const char *text = record_value(record, key);
    if (text && !strchr("YyNn", *text))
        record_fail(record, key, "Y or N");
    return text ? g_ascii_toupper(*text) == 'Y' : UNKNOWN;
}
