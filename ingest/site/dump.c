/* `sacctmgr dump`: lines of "Kind - 'name':Option=value:...", where a Parent line says which account the next are in.
 */
#include "ingest/site/forest.h"
#include "ingest/site/slurm_facts.h"

/* Whether `before` ends in the name of a GRES, so that a colon after it begins the type, as in gres/gpu:a100=4. */
static bool ends_in_gres(Span before) {
    size_t start = before.size;
    while (start > 0 && !strchr(",=:", before.at[start - 1]))
        start--;
    return span_starts(span_skip(before, start), "gres/");
}

/* Up to the next colon that parts two items. */
static Span next_item(Span *rest) {
    char quote = 0;
    size_t size = 0;
    for (; size < rest->size && (quote || rest->at[size] != ':' || ends_in_gres((Span){rest->at, size})); size++) {
        const char c = rest->at[size];
        if (c == quote && (size + 1 == rest->size || rest->at[size + 1] == ':'))
            quote = 0;
        else if (!quote && (c == '\'' || c == '"'))
            quote = c;
    }
    const Span item = {rest->at, size};
    *rest = span_skip(*rest, MIN(size + 1, rest->size));
    return item;
}

static Span unquoted(Span text) {
    text = span_trim(text);
    const bool quoted = text.size >= 2 && (*text.at == '\'' || *text.at == '"') && text.at[text.size - 1] == *text.at;
    return quoted ? (Span){text.at + 1, text.size - 2} : text;
}

static void describe_qos(const Stanza *options, const char *name) {
    const About about = {options->survey->facts, TOPIC_QOS, name};
    const double factor = stanza_number(options, "USAGEFACTOR");
    fact_number(about, "usage_factor", isnan(factor) ? 1 : factor);
    fact_count(about, "priority", stanza_value(options, "PRIORITY") ? stanza_count(options, "PRIORITY") : 0);
    slurm_describe_list(about, "flags", options, "FLAGS");
    slurm_describe_limits(about, options);
}

static void describe_association(const Stanza *options, ShareRow row) {
    g_autofree char *subject = fact_association(row.account, row.user, row.partition);
    slurm_describe_limits((About){options->survey->facts, TOPIC_ASSOCIATION, subject}, options);
}

static void read_line(Survey *survey, Forest *forest, Span text, char **parent) {
    const int64_t line = input_line_number(survey->input);
    const Span kind = span_trim(span_cut(&text, '-'));
    g_autofree char *name = text_from_bytes(unquoted(next_item(&text)));
    g_autoptr(Stanza) options = stanza_new(survey, line);
    while (text.size) {
        Span item = next_item(&text);
        const Span key = span_cut(&item, '=');
        stanza_set(options, key, unquoted(item), line);
    }
    const bool is_user = span_is_like(kind, "User"), named = *name && *name != '\'';
    if (named && span_is_like(kind, "Cluster")) {
        g_free(survey->cluster);
        survey->cluster = g_steal_pointer(&name);
        describe_association(options, (ShareRow){"root"});
    } else if (named && span_is_like(kind, "Parent")) {
        g_free(*parent);
        *parent = g_steal_pointer(&name);
    } else if (named && span_is_like(kind, "QOS")) {
        describe_qos(options, name);
    } else if (named && *parent && (is_user || span_is_like(kind, "Account"))) {
        const char *shares = stanza_text(options, "FAIRSHARE");
        const ShareRow row = {is_user ? *parent : name,
                              is_user ? NULL : *parent,
                              is_user ? name : NULL,
                              stanza_value(options, "PARTITION"),
                              shares ? forest_read_shares(survey, span_of(shares), line) : 1,
                              NOT_PRINTED};
        forest_add_once(forest, survey->cluster, row, line);
        describe_association(options, row);
    } else if (survey->cluster) {
        survey_fail(survey, line, "expected Parent - 'NAME', and after it Account - 'NAME' or User - 'NAME'");
    }
}

static bool detect(Span head, const ReadOptions *options G_GNUC_UNUSED) {
    return survey_head_has_line(head, "Cluster - ") && survey_head_has_line(head, "Parent - ");
}

static bool read_dump(Input *input, const ReadOptions *options, Sink *sink, GError **error) {
    Survey survey = survey_begin(input, options, sink);
    Forest *forest = forest_new(&survey, SHARES_OF_SLURM);
    g_autofree char *parent = NULL;
    for (Span line; survey_line(&survey, &line);)
        if (line.size && *line.at != '#')
            read_line(&survey, forest, line, &parent);
    forest_finish(forest);
    return survey_finish(&survey, SLURM, error);
}

const Reader dump_reader = {"sacctmgr dump", detect, read_dump};
