/* What the parts of analyze/site/site.h share. */
#pragma once

#include "analyze/site/downtime.h"
#include "analyze/site/site.h"
#include "analyze/site/timeline.h"

struct Site {
    Ledger *ledger;
    const Cluster *cluster;
    Timeline *topics[TOPIC_COUNT]; /* each NULL until site_load() is asked for it */
    GArray *trees;                 /* of Dated: share trees of the whole cluster */
    Table *proposed_facts, *proposed_tree, *amendments;
    GStringChunk *text;
    Arena *arena;
    GHashTable *amounts;   /* the text of a fact to its SiteAmounts in `arena` */
    SiteDowntime downtime; /* all NULL until it is asked for */
};

/* Makes sure of the topics, and trees, that `parts` (SitePart bits) rest on. */
bool site_load(Site *site, unsigned parts, GError **error);

/* A copy that lasts as long as `site`. */
const char *site_keep(Site *site, const char *text);

/* A property that is a list of amounts. They last as long as `site`. */
SiteAmounts site_amounts(Site *site, SiteEntry entry, const char *property);

/* How long a count of free and reserved tokens stands as proof that the cluster has that many. */
#define SITE_TOKENS_WINDOW (30 * DAY)

/* Cuts "NAME=VALUE" in place and returns the value, which is empty if there is none. */
const char *site_split_pair(char *pair);

/* A set of names that keeps their order. */
typedef struct {
    GPtrArray *list; /* of char * */
    GHashTable *set;
} Names;

Names *names_new(void);
void names_free(Names *names);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Names, names_free)
/* Adds a copy, and returns whether it is new. */
bool names_add(Names *names, const char *name);
/* Adds those of `from` that match `pattern`. Either may be NULL, for none and for all. */
void names_add_matching(Names *names, const Names *from, const char *pattern);
/* Adds those of a list such as "cn[01-03],gpu1". */
void names_add_hosts(Names *names, const char *list);
bool names_have(const Names *names, const char *name);

/* The users or hosts that `list` stands for at `time`. `groups` is the topic that defines its groups, or NULL, and
 * `everyone` is what "all" means. */
Names *site_expand_members(const Timeline *groups, Time time, const char *list, const Names *everyone);

/* These apply site->amendments: to the rows of a tree, giving new rows, and to the trees of LSF's queues. */
Table *site_amend_rows(const Site *site, const Table *rows);
bool site_amend_queue_trees(const Site *site, GPtrArray *trees, GError **error);

/* Appends the tree of an LSF queue whose entry has shares. */
bool site_add_queue_tree(Site *site, SiteEntry queue, const GPtrArray *owners, GPtrArray *trees, GError **error);
