#include "ingest/site/survey.h"

Survey survey_begin(Input *input, const ReadOptions *options, Sink *sink) {
    return (Survey){.input = input, .sink = sink, .facts = facts_new(), .at = UNKNOWN, .options = options};
}

static void other_free(void *data) {
    Snapshot *other = data;
    g_free((char *)other->cluster.name);
    table_free(other->rows);
    g_free(other);
}

Table *survey_facts_of(Survey *survey, const char *cluster) {
    if (!survey->cluster)
        survey->cluster = g_strdup(cluster);
    if (!cluster || g_str_equal(cluster, survey->cluster))
        return survey->facts;
    if (!survey->others)
        survey->others = g_ptr_array_new_with_free_func(other_free);
    for (guint i = survey->others->len; i-- > 0;) {
        const Snapshot *other = survey->others->pdata[i];
        if (g_str_equal(other->cluster.name, cluster))
            return other->rows;
    }
    if (survey->others->len + 1 == SURVEY_CLUSTERS_MAX)
        survey_fail(survey, input_line_number(survey->input), "a file may describe at most %d clusters",
                    SURVEY_CLUSTERS_MAX);
    const Snapshot other = {{0, g_strdup(cluster)}, .rows = facts_new()};
    g_ptr_array_add(survey->others, g_memdup2(&other, sizeof other));
    return other.rows;
}

void survey_node_state(Survey *survey, const char *node, bool down) {
    if (!survey->nodes_down)
        survey->nodes_down = g_string_new(NULL);
    survey->nodes_with_state++;
    if (down)
        survey_list_append(survey->nodes_down, span_of(node));
}

static void hand_over(const Survey *survey, Cluster cluster, Table **facts) {
    if (table_row_count(*facts))
        sink_snapshot(survey->sink, (Snapshot){cluster, SITE_FACTS, survey->at, g_steal_pointer(facts)});
}

bool survey_finish(Survey *survey, Scheduler scheduler, GError **error) {
    g_autofree char *cluster = survey->cluster;
    g_autoptr(Table) facts = survey->facts;
    g_autoptr(GPtrArray) others = survey->others;
    g_autoptr(GString) nodes_down = survey->nodes_down;
    if (survey->fault) {
        g_propagate_error(error, survey->fault);
        return false;
    }
    if (nodes_down && survey->options->has_all_nodes)
        facts_are_whole(facts, TOPIC_NODE);
    hand_over(survey, (Cluster){0, cluster, scheduler}, &facts);
    if (nodes_down) {
        g_autoptr(Table) states = facts_new();
        facts_of_nodes_down(states, nodes_down->str, survey->nodes_with_state);
        hand_over(survey, (Cluster){0, cluster, scheduler}, &states);
    }
    for (guint i = 0; others && i < others->len; i++) {
        Snapshot *other = others->pdata[i];
        hand_over(survey, (Cluster){0, other->cluster.name, scheduler}, &other->rows);
    }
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

bool survey_head_has_line(Span head, const char *prefix) {
    while (head.size) {
        const Span line = span_trim(span_cut(&head, '\n'));
        if (span_is_like((Span){line.at, MIN(line.size, strlen(prefix))}, prefix))
            return true;
    }
    return false;
}

bool survey_parse_number(Span text, double *number) {
    g_autofree char *copy = span_dup(text);
    char *end;
    *number = g_ascii_strtod(copy, &end);
    return text.size && end == copy + text.size && isfinite(*number) && *number >= 0;
}

void survey_list_append(GString *list, Span word) {
    if (list->len && word.size)
        g_string_append_c(list, ' ');
    g_string_append_len(list, word.at, (gssize)word.size);
}
