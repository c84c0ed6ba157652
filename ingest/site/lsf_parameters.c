/* LSF's settings for the whole cluster: `bparams -l`, which prints the lines of lsb.params, and lsf.conf. */
#include "core/run/holding.h"
#include "ingest/site/lsf_values.h"

void lsf_describe_parameters(const Stanza *record, bool whole) {
    const About about = {record->survey->facts, TOPIC_CLUSTER, ""};
    lsf_describe_factors(about, record, whole);
    const int64_t per_task =
        MAX(stanza_switch(record, "RESOURCE_RESERVE_PER_TASK"), stanza_switch(record, "RESOURCE_RESERVE_PER_SLOT"));
    if (whole || per_task != UNKNOWN)
        fact_text(about, "lsf_mem_scope", per_task == 1 ? "task" : "host");
    const char *interval = stanza_value(record, "JOB_SCHEDULING_INTERVAL");
    int64_t seconds;
    if (!interval)
        interval = stanza_value(record, "MBD_SLEEP_TIME");
    if (interval && parse_count(span_of(interval), &seconds))
        fact_count((About){about.facts, TOPIC_SCHEDULER, ""}, "interval", seconds);
}

static bool detect_bparams(Span head, const ReadOptions *options G_GNUC_UNUSED) {
    return survey_head_has_line(head, "MBD_SLEEP_TIME =") || survey_head_has_line(head, "RUN_JOB_FACTOR =");
}

static bool read_bparams(Input *input, const ReadOptions *options, Sink *sink, GError **error) {
    Survey survey = survey_begin(input, options, sink);
    g_autoptr(Stanza) record = stanza_new(&survey, 1);
    for (Span line; survey_line(&survey, &line);) {
        const Span key = span_cut(&line, '=');
        stanza_set(record, key, span_word(&line), input_line_number(input));
    }
    lsf_describe_parameters(record, false);
    return survey_finish(&survey, LSF, error);
}

#define UNIT_KEY "LSF_UNIT_FOR_LIMITS"

static bool detect_lsf_conf(Span head, const ReadOptions *options G_GNUC_UNUSED) {
    return survey_head_has_line(head, UNIT_KEY) || survey_head_has_line(head, "LSF_CONFDIR=");
}

/* Of lsf.conf only the unit of memory is kept. */
static bool read_lsf_conf(Input *input, const ReadOptions *options, Sink *sink, GError **error) {
    Survey survey = survey_begin(input, options, sink);
    for (Span line; survey_line(&survey, &line);) {
        if (!span_is(span_trim(span_cut(&line, '=')), UNIT_KEY))
            continue;
        Span value = span_trim(span_cut(&line, '#'));
        span_take(&value, "\"");
        const int64_t unit = value.size ? parse_size_unit(*value.at) : 0;
        if (unit == 0 || unit > KIB * GIB)
            survey_fail(&survey, input_line_number(input), UNIT_KEY " is not KB, MB, GB or TB");
        fact_text((About){survey.facts, TOPIC_CLUSTER, ""}, "lsf_mem_unit", holding_unit_name(unit));
    }
    if (!table_row_count(survey.facts))
        sink_note(sink, 0, "this lsf.conf does not set " UNIT_KEY ", which is all that is read of it");
    return survey_finish(&survey, LSF, error);
}

const Reader bparams_reader = {"bparams", detect_bparams, read_bparams};
const Reader lsf_conf_reader = {"lsf.conf", detect_lsf_conf, read_lsf_conf};
