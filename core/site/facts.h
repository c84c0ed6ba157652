/* What a file says about a cluster's configuration, in words that no scheduler owns. A fact gives one property of one
 * subject, so that files which each hold a part can be combined. A fact with neither text nor number says that the
 * property is not set. Sizes are bytes, times are seconds, and lists are separated by blanks. A list of members may
 * hold groups, "all", and names with "~" before them, which are left out. Amounts are as in core/site/amounts.h. */
#pragma once

#include "core/table/table.h"

/* The Snapshot.kind of a table of facts. */
#define SITE_FACTS "site"

/* Each topic's properties stand above it. The subject is a name unless it says otherwise. */
typedef enum {
    /* Of "": algorithm, algorithm_seen, half_life, calc_period, reset, max_tres, dampening, weight, weight_used,
     * whole_nodes, LSF's factors as in SitePolicy, a queue's settings of memory, version, gpus_accounted,
     * lsf_mem_scope and lsf_mem_unit */
    TOPIC_CLUSTER,
    /* hosts, weights (NAME=WEIGHT), whole_nodes, max_time, max_nodes, mem_per_cpu, mem_per_node,
     * mem_per_gpu, max_mem_per_cpu, max_mem_per_node, cpus, mem, gpus, priority_tier, priority_factor, qos, slot_limit,
     * user_slot_limit, shares (NAME=COUNT), listed (the same, as the scheduler expanded it), share_queues, and LSF's
     * factors */
    TOPIC_QUEUE,
    /* usage_factor, priority, flags, limits */
    TOPIC_QOS,
    /* cpus (or least_cpus, where the listing may show too few), threads, mem, gpus, gres (amounts), billing, weight,
       queues */
    TOPIC_NODE,
    /* members, shares, listed */
    TOPIC_USER_GROUP,
    /* members */
    TOPIC_HOST_GROUP,
    /* type, package_slots, package_mem, resource, hosts, selection, distribution (NAME=COUNT or NAME=PERCENT%), loans,
     * total */
    TOPIC_POOL,
    /* access, queues, users, projects, share_groups, other_rules, auto_attach, pools (NAME:TYPE=COUNT) */
    TOPIC_CLASS,
    /* Of "": the members of SiteScheduling, and enforces_limits */
    TOPIC_SCHEDULER,
    /* Of fact_association(): limits, and raw_shares where the listing shows no tree */
    TOPIC_ASSOCIATION,
    /* One of LSF's general limits: amounts, mem (as written), the members of users or per_user, queues or per_queue,
     * projects or per_project, and apps or per_app, and confined (to some hosts or licence projects) */
    TOPIC_LIMIT,
    /* An LSF user, a group, each user of "GROUP@", or "default": slot_limit */
    TOPIC_USER,
    /* A host that LSF knows of, whether or not it runs jobs: cpus, mem, gpus, gres. Of "": lists_gpus */
    TOPIC_HARDWARE,
    /* Of "license:NAME": total, or at_least where a listing shows only the tokens that are free or reserved */
    TOPIC_LICENSE,
    /* Of "": down, whose text lists the nodes that are, and whose number counts all in the listing */
    TOPIC_NODE_STATE,
    /* Of fact_event(): node, from, and `to` once it is over. Of "": listed */
    TOPIC_OUTAGE,
    /* Of fact_event(): name, from, to, hosts, amounts, maintenance, users, accounts. Of "": listed, and
     * current (the subjects that the controller still had) */
    TOPIC_RESERVATION,
    TOPIC_COUNT
} Topic;

/* Subjects, which the caller frees. `user` and `partition` may be NULL. */
char *fact_association(const char *account, const char *user, const char *partition);
char *fact_event(const char *name, int64_t start);

const char *topic_name(Topic topic);

enum { FACT_TOPIC, FACT_SUBJECT, FACT_PROPERTY, FACT_TEXT, FACT_NUMBER, FACT_COLUMN_COUNT };
extern const Column fact_columns[FACT_COLUMN_COUNT];

Table *facts_new(void);

/* What the next facts are about. It borrows both. */
typedef struct {
    Table *facts;
    Topic topic;
    const char *subject;
} About;

/* NULL, NAN and UNKNOWN say that the property is not set, and so does empty text. */
void fact_text(About about, const char *property, const char *text);
void fact_number(About about, const char *property, double number);
void fact_count(About about, const char *property, int64_t count);

void facts_of_nodes_down(Table *facts, const char *nodes, int64_t listed);

/* Says that the file names every subject of `topic`, so that any other is gone. The row has no subject. */
void facts_are_whole(Table *facts, Topic topic);
