/* `scontrol show config`, whose lines are "Key = value", and `show partition`, `node`, `reservation` and `licenses`,
 * whose records are Key=value words on one line or several. */
#include "ingest/site/slurm_facts.h"

#define NO_RESERVATIONS "No reservations in the system"
#define NO_LICENSES "No licenses configured"

/* "Mem=0.25G" is 0.25 for each GiB, and "Mem=0.25" for each MiB. Slurm reads only the first letter of a unit. */
static bool append_weight(GString *weights, Span item) {
    Span name = span_cut(&item, '=');
    const Span type = span_cut(&name, '/');
    size_t digits = item.size;
    while (digits > 0 && g_ascii_isalpha(item.at[digits - 1]))
        digits--;
    int64_t unit = digits < item.size ? parse_size_unit(item.at[digits]) : 0;
    double weight;
    if (!survey_parse_number((Span){item.at, unit ? digits : item.size}, &weight))
        return false;
    if (!unit)
        unit = span_is_like(type, "mem") ? MIB : 1;
    g_autofree char *lower = g_ascii_strdown(type.at, (gssize)type.size);
    const bool is_gpu = strcmp(lower, "gres") == 0 && (span_is_like(name, "gpu") || span_starts(name, "gpu:"));
    char number[G_ASCII_DTOSTR_BUF_SIZE];
    g_autofree char *pair =
        g_strdup_printf("%s%s" SPAN_FORMAT "=%s", is_gpu ? "gpu" : lower, name.size && !is_gpu ? ":" : "",
                        SPAN_ARGS(span_skip(name, is_gpu ? strlen("gpu") : 0)),
                        g_ascii_dtostr(number, sizeof number, weight / (double)unit));
    survey_list_append(weights, span_of(pair));
    return true;
}

/* One item of a list of TRES. */
static int64_t tres_total(const Stanza *record, const char *key, const char *name, int64_t bare_unit) {
    int64_t amount;
    return parse_size(slurm_parameter(stanza_value(record, key), name), bare_unit, &amount) ? amount : UNKNOWN;
}

static bool gives_whole_nodes(const Stanza *record) {
    const char *exclusive = stanza_text(record, "EXCLUSIVE");
    return slurm_has_flag(stanza_text(record, "OVERSUBSCRIBE"), "EXCLUSIVE") || slurm_has_flag(exclusive, "NODE") ||
           slurm_has_flag(exclusive, "TOPO") || slurm_has_flag(stanza_text(record, "EXCLUSIVETOPO"), "YES");
}

static void describe_partition(const Stanza *record, GString *reservations G_GNUC_UNUSED) {
    const About about = {record->survey->facts, TOPIC_QUEUE, stanza_text(record, "PARTITIONNAME")};
    const char *hosts = stanza_hosts(record, "NODES");
    if (!stanza_text(record, "TOTALCPUS"))
        stanza_fail(record, "TOTALCPUS", "");
    g_autoptr(GString) weights = g_string_new(NULL);
    for (Span rest = stanza_span(record, "TRESBILLINGWEIGHTS"); rest.size;)
        if (!append_weight(weights, span_cut(&rest, ',')))
            stanza_fail(record, "TRESBILLINGWEIGHTS", "a list such as CPU=1.0,Mem=0.25G");
    fact_text(about, "hosts", g_strcmp0(hosts, "ALL") == 0 ? "all" : hosts);
    fact_text(about, "weights", weights->str);
    fact_count(about, "whole_nodes", gives_whole_nodes(record));
    fact_count(about, "max_time", stanza_seconds(record, "MAXTIME"));
    fact_count(about, "max_nodes", stanza_count(record, "MAXNODES"));
    fact_count(about, "priority_tier", stanza_count(record, "PRIORITYTIER"));
    fact_count(about, "priority_factor", stanza_count(record, "PRIORITYJOBFACTOR"));
    fact_text(about, "qos", stanza_value(record, "QOS"));
    fact_count(about, "cpus", stanza_count(record, "TOTALCPUS"));
    fact_count(about, "mem", tres_total(record, "TRES", "mem", MIB));
    fact_count(about, "gpus", tres_total(record, "TRES", "gres/gpu", 1));
    slurm_describe_memory(about, record);
}

/* A state is a base and flags, such as "IDLE+DRAIN" or "DOWN*". A draining node is out of service once it is empty. */
static void describe_node_state(const Stanza *record) {
    const char *state = stanza_text(record, "STATE");
    if (!state)
        return;
    const bool drained = g_str_has_prefix(state, "IDLE") && (strstr(state, "DRAIN") || strstr(state, "FAIL"));
    const bool down = drained || g_str_has_prefix(state, "DOWN") || g_str_has_prefix(state, "FUTURE");
    survey_node_state(record->survey, stanza_text(record, "NODENAME"), down);
}

static void describe_node(const Stanza *record, GString *reservations G_GNUC_UNUSED) {
    const About about = {record->survey->facts, TOPIC_NODE, stanza_text(record, "NODENAME")};
    if (!stanza_text(record, "REALMEMORY"))
        stanza_fail(record, "REALMEMORY", "");
    /* CPUEfctv and MemSpecLimit tell what is set aside for the system. */
    const int64_t memory = stanza_mebibytes(record, "REALMEMORY"), spare = stanza_mebibytes(record, "MEMSPECLIMIT");
    fact_count(about, "cpus", stanza_count(record, stanza_text(record, "CPUEFCTV") ? "CPUEFCTV" : "CPUTOT"));
    fact_count(about, "mem", spare > 0 && spare <= memory ? memory - spare : memory);
    fact_count(about, "threads", stanza_count(record, "THREADSPERCORE"));
    fact_count(about, "weight", stanza_count(record, "WEIGHT"));
    fact_count(about, "billing", tres_total(record, "CFGTRES", "billing", 1));
    slurm_describe_gres(about, record);
    slurm_describe_list(about, "queues", record, "PARTITIONS");
    describe_node_state(record);
}

static void describe_reservation(const Stanza *record, GString *reservations) {
    static const ReservationKeys keys = {"RESERVATIONNAME", "STARTTIME", "ENDTIME", "NODES"};
    if (!stanza_text(record, "TRES"))
        stanza_fail(record, "TRES", "");
    g_autofree char *subject = slurm_describe_reservation(record->survey->facts, record, &keys);
    survey_list_append(reservations, span_of(subject));
}

static void describe_license(const Stanza *record, GString *reservations G_GNUC_UNUSED) {
    g_autofree char *tres = g_strconcat("license/", stanza_text(record, "LICENSENAME"), NULL);
    g_autofree char *resource = slurm_resource_name(span_of(tres));
    if (!stanza_value(record, "TOTAL"))
        stanza_fail(record, "TOTAL", "a whole number");
    fact_count((About){record->survey->facts, TOPIC_LICENSE, resource}, "total", stanza_count(record, "TOTAL"));
}

/* `reservations` lists the subjects of those in the file. */
typedef void RecordDescriber(const Stanza *record, GString *reservations);

/* What reads the record that `line` begins, or NULL. A reservation of part of a node has a NodeName line of its own. */
static RecordDescriber *record_begun(Span line) {
    if (span_starts(line, "NodeName=") && !span_find(line, " CoreIDs="))
        return describe_node;
    if (span_starts(line, "PartitionName="))
        return describe_partition;
    if (span_starts(line, "ReservationName=") && span_find(line, " StartTime="))
        return describe_reservation;
    return span_starts(line, "LicenseName=") ? describe_license : NULL;
}

/* Reason, Comment and Extra are free text, which comes after all that is wanted on its line. */
static void read_words(Stanza *record, Span line) {
    for (Span word; (word = span_word(&line)).size;) {
        const Span key = span_cut(&word, '=');
        if (span_is(key, "Reason") || span_is(key, "Comment") || span_is(key, "Extra"))
            return;
        if (span_end(key) != span_end(word))
            stanza_set(record, key, word, input_line_number(record->survey->input));
    }
}

static bool read_scontrol(Input *input, const ReadOptions *options, Sink *sink, GError **error) {
    Survey survey = survey_begin(input, options, sink);
    g_autoptr(Stanza) config = stanza_new(&survey, 1);
    g_autoptr(GString) reservations = g_string_new(NULL);
    g_autoptr(Stanza) record = NULL;
    RecordDescriber *describe = NULL;
    for (Span line; survey_line(&survey, &line);) {
        Span value = line;
        const Span key = span_cut(&value, '=');
        Reading reading;
        if (span_take(&line, "Configuration data as of ") && time_parse(line, options->zone, &reading)) {
            survey.at = reading.first;
        } else if (span_is(line, NO_RESERVATIONS)) {
            g_string_assign(reservations, "none");
        } else if (span_ends(key, " ")) {
            stanza_set(config, key, value, input_line_number(input));
        } else if (record_begun(line)) {
            if (record)
                describe(record, reservations);
            stanza_free(record);
            record = stanza_new(&survey, input_line_number(input));
            describe = record_begun(line);
        }
        if (record && !span_ends(key, " "))
            read_words(record, line);
    }
    if (record)
        describe(record, reservations);
    if (reservations->len) {
        fact_count((About){survey.facts, TOPIC_RESERVATION, ""}, "listed", 1);
        fact_text((About){survey.facts, TOPIC_RESERVATION, ""}, "current", reservations->str);
    }
    slurm_describe_config(config);
    return survey_finish(&survey, SLURM, error);
}

static bool detect_scontrol(Span head, const ReadOptions *options G_GNUC_UNUSED) {
    static const struct {
        const char *begins, *holds;
    } signs[] = {
        {"Configuration data as of ", ""}, {"PriorityDecayHalfLife  ", ""}, {"PriorityWeight", " = "},
        {"PartitionName=", " TotalCPUs="}, {"NodeName=", " CPUTot="},       {"ReservationName=", " StartTime="},
        {"LicenseName=", "Total="},        {NO_RESERVATIONS, ""},           {NO_LICENSES, ""},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(signs); i++)
        if (survey_head_has_line(head, signs[i].begins) && span_find(head, signs[i].holds))
            return true;
    return false;
}

static bool detect_slurm_conf(Span head, const ReadOptions *options G_GNUC_UNUSED) {
    return survey_head_has_line(head, "SlurmctldHost=") || survey_head_has_line(head, "ControlMachine=");
}

const Reader scontrol_reader = {"scontrol show", detect_scontrol, read_scontrol};
const Reader slurm_conf_reader = {
    "slurm.conf", detect_slurm_conf,
    .refusal = "slurm.conf leaves out defaults and included files; import the output of scontrol show config, "
               "scontrol show partition and scontrol show node"};
