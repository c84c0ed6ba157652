#include "core/site/facts.h"

const Column fact_columns[FACT_COLUMN_COUNT] = {
    {"topic", NULL, COLUMN_TEXT}, {"subject", NULL, COLUMN_TEXT},  {"property", NULL, COLUMN_TEXT},
    {"text", NULL, COLUMN_TEXT},  {"number", NULL, COLUMN_NUMBER},
};

const char *topic_name(Topic topic) {
    static const char *const names[TOPIC_COUNT] = {
        [TOPIC_CLUSTER] = "cluster",
        [TOPIC_QUEUE] = "queue",
        [TOPIC_QOS] = "qos",
        [TOPIC_NODE] = "node",
        [TOPIC_USER_GROUP] = "user_group",
        [TOPIC_HOST_GROUP] = "host_group",
        [TOPIC_POOL] = "pool",
        [TOPIC_CLASS] = "class",
        [TOPIC_SCHEDULER] = "scheduler",
        [TOPIC_ASSOCIATION] = "association",
        [TOPIC_LIMIT] = "limit",
        [TOPIC_USER] = "user",
        [TOPIC_HARDWARE] = "hardware",
        [TOPIC_LICENSE] = "license",
        [TOPIC_NODE_STATE] = "node_state",
        [TOPIC_OUTAGE] = "outage",
        [TOPIC_RESERVATION] = "reservation",
    };
    return names[topic];
}

/* Slurm keeps account names in lower case, however they were typed. */
char *fact_association(const char *account, const char *user, const char *partition) {
    g_autofree char *lower = g_ascii_strdown(account, -1);
    return g_strjoin("\t", lower, user ? user : "", partition ? partition : "", NULL);
}

char *fact_event(const char *name, int64_t start) {
    return g_strdelimit(g_strdup_printf("%s@%" G_GINT64_FORMAT, name, start), " ", '_');
}

Table *facts_new(void) {
    return table_new(fact_columns, FACT_COLUMN_COUNT);
}

static void add(About about, const char *property, const char *text, double number) {
    table_add(about.facts, (Cell[]){{topic_name(about.topic)}, {about.subject}, {property}, {text}, {.real = number}});
}

void fact_text(About about, const char *property, const char *text) {
    add(about, property, text && *text ? text : NULL, NAN);
}

void fact_number(About about, const char *property, double number) {
    add(about, property, NULL, number);
}

void fact_count(About about, const char *property, int64_t count) {
    add(about, property, NULL, count == UNKNOWN ? NAN : (double)count);
}

void facts_are_whole(Table *facts, Topic topic) {
    add((About){facts, topic, NULL}, "whole", NULL, NAN);
}

void facts_of_nodes_down(Table *facts, const char *nodes, int64_t listed) {
    add((About){facts, TOPIC_NODE_STATE, ""}, "down", *nodes ? nodes : NULL, (double)listed);
}
