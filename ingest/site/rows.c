#include "ingest/site/rows.h"

static void string_free(void *string) {
    g_string_free(string, TRUE);
}

bool rows_detect(const RowFormat *format, Span head) {
    return listing_detect(head, format->required) && !(format->unless && listing_detect(head, format->unless));
}

typedef struct {
    Span key;
    int position;
} RowColumn;

/* Of RowColumn: those of the format that the listing has. */
static GArray *find_columns(const RowFormat *format, const Listing *listing) {
    GArray *columns = g_array_new(false, false, sizeof(RowColumn));
    for (Span rest = span_of(format->columns); rest.size;) {
        Span names = span_cut(&rest, ',');
        g_autofree char *wanted = span_dup(names);
        const RowColumn column = {span_cut(&names, '/'), listing_column(listing, wanted)};
        if (column.position != UNKNOWN)
            g_array_append_val(columns, column);
    }
    return columns;
}

static void take_cells(const Listing *listing, const GArray *columns, Stanza *cells) {
    for (guint i = 0; i < columns->len; i++) {
        const RowColumn column = g_array_index(columns, RowColumn, i);
        const Span cell = listing_cell(listing, column.position);
        if (listing_cell_is_cut(listing, column.position))
            survey_fail(cells->survey, cells->line, "'" SPAN_FORMAT "' was cut short; run the command with -P",
                        SPAN_ARGS(cell));
        if (span_find(cell, "|"))
            survey_fail(cells->survey, cells->line,
                        "this row has more cells than the header; leave free text such as Reason out of format=");
        stanza_set(cells, column.key, cell, cells->line);
    }
}

bool rows_read(const RowFormat *format, Input *input, const ReadOptions *options, Sink *sink, GError **error) {
    g_autoptr(Listing) listing = listing_open(input, format->required, error);
    if (!listing)
        return false;
    Survey survey = survey_begin(input, options, sink);
    g_autoptr(GArray) columns = find_columns(format, listing);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, string_free);
    while (!survey.fault && listing_next(listing)) {
        g_autoptr(Stanza) cells = stanza_new(&survey, input_line_number(input));
        take_cells(listing, columns, cells);
        format->describe(&(ListedRow){cells, listing, survey_facts_of(&survey, stanza_value(cells, "CLUSTER")), seen});
    }
    if (format->finish)
        format->finish(&survey, seen);
    else if (!table_row_count(survey.facts))
        survey_fail(&survey, input_line_number(input), "the listing has no rows");
    return survey_finish(&survey, format->scheduler, error);
}

const char *row_required(const ListedRow *row, const char *key) {
    const char *text = stanza_text(row->cells, key);
    if (!text || !*text)
        survey_fail(row->cells->survey, row->cells->line, "this is not a whole row of the listing: it has no %s", key);
    return text ? text : "";
}

GString *row_seen(const ListedRow *row, const char *key) {
    if (!g_hash_table_contains(row->seen, key))
        g_hash_table_insert(row->seen, g_strdup(key), g_string_new(NULL));
    return g_hash_table_lookup(row->seen, key);
}
