#include "ingest/site/slurm_facts.h"

#include "core/site/limit_types.h"

/* A listing gives a time as 1-00:00:00, and a dump in minutes. */
static int64_t limit_of_jobs(const LimitType *type, const Stanza *record, const char *key) {
    int64_t minutes;
    if (type->kind == LIMIT_AT_ONCE)
        return stanza_count(record, key);
    if (parse_count(span_of(stanza_value(record, key)), &minutes) && minutes <= G_MAXUINT32)
        return minutes * MINUTE;
    return stanza_seconds(record, key);
}

static void append_limit(GString *limits, const LimitType *type, const Stanza *record, const char *key) {
    g_autofree char *prefix = g_strconcat(type->name, ":", NULL);
    if (type->of_jobs) {
        g_autofree char *name = g_strconcat(prefix, AMOUNT_OF_JOBS, NULL);
        amounts_append(limits, span_of(name), (double)limit_of_jobs(type, record, key));
        return;
    }
    const bool in_minutes = type->kind != LIMIT_AT_ONCE && type->kind != LIMIT_JOB_SIZE;
    slurm_append_tres(limits, prefix, in_minutes ? MINUTE : 1, record, key);
}

void slurm_describe_limits(About about, const Stanza *options) {
    g_autoptr(GString) limits = g_string_new(NULL);
    for (const LimitType *type = limit_types; type < limit_types + LIMIT_TYPE_COUNT; type++) {
        for (Span spellings = span_of(type->spellings); spellings.size;) {
            const Span spelling = span_cut(&spellings, '/');
            g_autofree char *key = g_ascii_strup(spelling.at, (gssize)spelling.size);
            if (stanza_value(options, key) && !g_str_equal(stanza_value(options, key), "-1")) {
                append_limit(limits, type, options, key);
                break;
            }
        }
    }
    fact_text(about, "limits", limits->str);
}

void slurm_describe_listed_limits(About about, Survey *survey, const Listing *listing) {
    g_autoptr(Stanza) cells = stanza_new(survey, input_line_number(survey->input));
    for (const LimitType *type = limit_types; type < limit_types + LIMIT_TYPE_COUNT; type++) {
        const int column = listing_column(listing, type->spellings);
        if (listing_cell_is_cut(listing, column)) {
            sink_note(survey->sink, cells->line,
                      "%s was cut short, so this row's limits are not read; run the command with -P", type->name);
            return;
        }
        if (column != UNKNOWN)
            stanza_set(cells, span_of(type->name), listing_cell(listing, column), cells->line);
    }
    if (g_hash_table_size(cells->items))
        slurm_describe_limits(about, cells);
}
