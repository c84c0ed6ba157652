/* The limits of QOS and associations, in the order of Slurm's "Resource Limits" guide. */
#include "analyze/site/limits_private.h"

/* A QOS or an association. */
typedef struct {
    SiteEntry entry;
    const char *title; /* "QOS normal" */
    bool is_qos;
    /* Holds the TYPE:RESOURCE of limits that an earlier source has set, and gains those that hide later ones. */
    GHashTable *hidden;
} LimitSource;

static bool has_flag(SiteEntry qos, const char *flag) {
    g_auto(GStrv) flags = entry_list(qos, "flags");
    return g_strv_contains((const char *const *)flags, flag);
}

/* Cuts TYPE off "TYPE:RESOURCE". NULL if this version does not know it. */
static const LimitType *take_type(Span *name) {
    const Span word = span_cut(name, ':');
    for (const LimitType *type = limit_types; type < limit_types + LIMIT_TYPE_COUNT; type++)
        if (span_is_like(word, type->name))
            return type;
    return NULL;
}

static const char *sharers_of(const LimitSearch *search, const LimitSource *source, const LimitType *type) {
    if (type->sharing == LIMIT_PER_USER)
        return search->owner->user;
    return type->sharing == LIMIT_PER_ACCOUNT && source->is_qos ? search->owner->project : NULL;
}

static void add_source(LimitSearch *search, const LimitSource *source, const char *association) {
    const SiteAmounts amounts = site_amounts(search->limits->site, source->entry, "limits");
    for (const SiteAmount *set = amounts.at; set && set < amounts.at + amounts.count; set++) {
        Span resource = span_of(set->resource);
        const LimitType *type = take_type(&resource);
        if (!type || g_hash_table_contains(source->hidden, set->resource))
            continue;
        if (source->is_qos || type->inherited)
            g_hash_table_add(source->hidden, (char *)set->resource);
        /* Either of a QOS's limits on running jobs takes the place of the association's. */
        if (source->is_qos && type->of_jobs && type->sharing != LIMIT_FOR_ALL)
            g_hash_table_add(source->hidden, (char *)g_intern_static_string("maxjobs:" AMOUNT_OF_JOBS));
        g_autofree char *name = g_strdup_printf("%s of %s", type->name, source->title);
        const char *sharers = type->inherited && !source->is_qos ? association : sharers_of(search, source, type);
        limits_bind(search, (SiteLimit){type->kind, resource.at, set->amount, name}, sharers);
    }
}

static void add_qos(LimitSearch *search, SiteEntry qos, GHashTable *hidden) {
    g_autofree char *title = g_strconcat("QOS ", qos.name, NULL);
    add_source(search, &(LimitSource){qos, title, true, hidden}, NULL);
}

static SiteEntry find_association(const LimitSearch *search, const char *account, const char *user, const char *queue) {
    g_autofree char *subject = fact_association(account, user, queue);
    return timeline_find(search->limits->site->topics[TOPIC_ASSOCIATION], subject, search->limits->time);
}

/* The owner's account, then each above it. Without a tree, only the root is known to be. */
static GPtrArray *accounts_above(const LimitSearch *search) {
    GPtrArray *accounts = g_ptr_array_new();
    const ShareTree *tree = search->limits->trees->len ? search->limits->trees->pdata[0] : NULL;
    int32_t node = tree ? share_tree_account(tree, search->owner->project) : UNKNOWN;
    if (node == UNKNOWN && !g_str_equal(search->owner->project, "root"))
        g_ptr_array_add(accounts, (char *)search->owner->project);
    for (; node > 0; node = tree->nodes[node].parent)
        g_ptr_array_add(accounts, (char *)tree->nodes[node].account);
    g_ptr_array_add(accounts, (char *)"root");
    return accounts;
}

static void add_associations(LimitSearch *search, GHashTable *hidden) {
    const Owner *owner = search->owner;
    const char *partition = owner->queue;
    if (!find_association(search, owner->project, owner->user, partition).name)
        partition = NULL;
    g_autofree char *association = fact_association(owner->project, owner->user, partition);
    g_autofree char *title = g_strdup_printf("user %s in account %s%s%s", owner->user, owner->project,
                                             partition ? " and partition " : "", partition ? partition : "");
    const SiteEntry own = find_association(search, owner->project, owner->user, partition);
    add_source(search, &(LimitSource){own, title, false, hidden}, association);
    g_autoptr(GPtrArray) accounts = accounts_above(search);
    for (guint i = 0; i < accounts->len; i++) {
        g_autofree char *account = g_strconcat("account ", accounts->pdata[i], NULL);
        const SiteEntry above = find_association(search, accounts->pdata[i], NULL, NULL);
        add_source(search, &(LimitSource){above, account, false, hidden}, association);
    }
}

void limits_add_of_associations(LimitSearch *search) {
    Timeline *const *topics = search->limits->site->topics;
    const Time time = search->limits->time;
    if (entry_count(timeline_find(topics[TOPIC_SCHEDULER], "", time), "enforces_limits") == 0)
        return;
    const SiteEntry of_job = timeline_find(topics[TOPIC_QOS], search->owner->qos, time);
    const SiteEntry of_queue = timeline_find(topics[TOPIC_QOS], entry_text(search->queue, "qos"), time);
    const bool job_first = has_flag(of_job, "OverPartQOS");
    g_autoptr(GHashTable) hidden = g_hash_table_new(NULL, NULL);
    add_qos(search, job_first ? of_job : of_queue, hidden);
    add_qos(search, job_first ? of_queue : of_job, hidden);
    if (search->owner->project && search->owner->user)
        add_associations(search, hidden);
}
