/* `sacctmgr show qos`, `event` and `reservation`, and `sinfo`. */
#include "core/run/hosts.h"
#include "ingest/site/rows.h"
#include "ingest/site/slurm_facts.h"

static void describe_qos(const ListedRow *row) {
    const About about = {row->facts, TOPIC_QOS, row_required(row, "NAME")};
    if (stanza_text(row->cells, "USAGEFACTOR")) {
        row_required(row, "USAGEFACTOR");
        fact_number(about, "usage_factor", stanza_number(row->cells, "USAGEFACTOR"));
    }
    if (stanza_text(row->cells, "PRIORITY"))
        fact_count(about, "priority", stanza_count(row->cells, "PRIORITY"));
    if (stanza_text(row->cells, "FLAGS"))
        slurm_describe_list(about, "flags", row->cells, "FLAGS");
    if (!listing_row_is_whole(row->listing))
        survey_fail(row->cells->survey, row->cells->line, "this is not a whole row of the listing");
    slurm_describe_listed_limits(about, row->cells->survey, row->listing);
}

ROW_READER(qos, "sacctmgr show qos", SLURM, "Name,UsageFactor/MaxJobsPU/MaxTRESPU", "Name,UsageFactor,Priority,Flags",
           describe_qos);

/* A row without a node is a change of the cluster's size. It shows only that the listing reaches back so far. */
static void describe_event(const ListedRow *row) {
    const char *node = stanza_value(row->cells, "NODENAME");
    const Period period = stanza_period(row->cells, "TIMESTART", "TIMEEND");
    g_autofree char *subject = fact_event(node ? node : "", period.from);
    const About about = {row->facts, TOPIC_OUTAGE, subject};
    fact_text(about, "node", node);
    fact_count(about, "from", period.from);
    if (period.to != UNKNOWN)
        fact_count(about, "to", period.to);
}

static void finish_events(Survey *survey, GHashTable *seen G_GNUC_UNUSED) {
    fact_count((About){survey->facts, TOPIC_OUTAGE, ""}, "listed", 1);
}

ROW_READER(events, "sacctmgr show event", SLURM, "NodeName,TimeStart/Start,TimeEnd/End",
           "Cluster,NodeName,TimeStart/Start,TimeEnd/End", describe_event, finish_events,
           .unless = "NodeName,Flags/UnusedWall");

static void describe_reservation(const ListedRow *row) {
    static const ReservationKeys keys = {"NAME", "TIMESTART", "TIMEEND", "NODENAME"};
    row_required(row, "NAME");
    g_free(slurm_describe_reservation(row->facts, row->cells, &keys));
}

static void finish_reservations(Survey *survey, GHashTable *seen G_GNUC_UNUSED) {
    fact_count((About){survey->facts, TOPIC_RESERVATION, ""}, "listed", 1);
}

ROW_READER(reservations, "sacctmgr show reservation", SLURM, "Name,TRES,TimeStart/Start,TimeEnd/End",
           "Cluster,Name,TRES,TimeStart/Start,TimeEnd/End,NodeName/Nodes/NodeList,Flags", describe_reservation,
           finish_reservations);

typedef struct {
    const ListedRow *row;
    Span partition;
    int64_t cpus, mem, threads;
} ListedNode;

static void describe_node(const char *host, int64_t cpus G_GNUC_UNUSED, void *data) {
    const ListedNode *node = data;
    const Stanza *cells = node->row->cells;
    const About about = {node->row->facts, TOPIC_NODE, host};
    if (table_row_count(about.facts) > 8 * (size_t)HOSTS_MAX || g_hash_table_size(node->row->seen) > HOSTS_MAX)
        survey_fail(cells->survey, cells->line, "a listing may name at most %d nodes", HOSTS_MAX);
    if (cells->survey->fault)
        return;
    GString *queues = row_seen(node->row, host);
    survey_list_append(queues, node->partition);
    const char *const properties[] = {"cpus", "mem", "threads"};
    const int64_t values[] = {node->cpus, node->mem, node->threads};
    for (size_t i = 0; i < G_N_ELEMENTS(values); i++)
        if (values[i] != UNKNOWN)
            fact_count(about, properties[i], values[i]);
    slurm_describe_gres(about, cells);
    if (node->partition.size)
        fact_text(about, "queues", queues->str);
}

/* "32+" is the least among nodes that differ, and so the size of none of them for certain. */
static bool is_exact(const Stanza *cells, const char *key) {
    return stanza_text(cells, key) && !g_str_has_suffix(stanza_text(cells, key), "+");
}

static void describe_nodes(const ListedRow *row) {
    const Stanza *cells = row->cells;
    const char *partition = stanza_text(cells, "PARTITION"), *shape = stanza_text(cells, "S:C:T");
    ListedNode node = {row, span_of(partition ? partition : ""), UNKNOWN, UNKNOWN, UNKNOWN};
    row_required(row, partition ? "PARTITION" : "CPUS");
    node.partition = span_cut(&node.partition, '*');
    if (is_exact(cells, "CPUS"))
        node.cpus = stanza_count(cells, "CPUS");
    if (is_exact(cells, "MEMORY"))
        node.mem = stanza_mebibytes(cells, "MEMORY");
    if (shape && strrchr(shape, ':') && !parse_count(span_of(strrchr(shape, ':') + 1), &node.threads))
        node.threads = UNKNOWN;
    const char *hosts = stanza_hosts(cells, "NODELIST");
    if (hosts)
        hosts_each(hosts, describe_node, &node);
    g_autofree char *queue = span_dup(node.partition);
    if (*queue && stanza_text(cells, "TIMELIMIT"))
        fact_count((About){row->facts, TOPIC_QUEUE, queue}, "max_time", stanza_seconds(cells, "TIMELIMIT"));
}

ROW_READER(sinfo, "sinfo", SLURM, "NODELIST/HOSTNAMES,PARTITION/CPUS,CPUS/NODES/STATE/AVAIL/MEMORY",
           "NODELIST/HOSTNAMES,PARTITION,CPUS,MEMORY,GRES,S:C:T,TIMELIMIT", describe_nodes,
           .unless = "NODELIST,JOBID/JobIDRaw/USER");
