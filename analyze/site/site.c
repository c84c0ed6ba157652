#include "analyze/site/private.h"
#include "core/site/share_rows.h"

/* The parts that rest on each topic. */
static const unsigned PARTS_OF[TOPIC_COUNT] = {
    [TOPIC_CLUSTER] = SITE_POLICY | SITE_LAYOUT | SITE_LIMITS,
    [TOPIC_QUEUE] = SITE_SHARES | SITE_POLICY | SITE_LAYOUT | SITE_LIMITS,
    [TOPIC_QOS] = SITE_QOS | SITE_SCHEDULING | SITE_LIMITS,
    [TOPIC_NODE] = SITE_LAYOUT | SITE_GUARANTEES,
    [TOPIC_USER_GROUP] = SITE_SHARES | SITE_GUARANTEES | SITE_LIMITS,
    [TOPIC_HOST_GROUP] = SITE_LAYOUT | SITE_GUARANTEES,
    [TOPIC_POOL] = SITE_GUARANTEES,
    [TOPIC_CLASS] = SITE_GUARANTEES,
    [TOPIC_SCHEDULER] = SITE_SCHEDULING | SITE_LIMITS,
    [TOPIC_ASSOCIATION] = SITE_LIMITS,
    [TOPIC_LIMIT] = SITE_LIMITS,
    [TOPIC_USER] = SITE_LIMITS,
    [TOPIC_HARDWARE] = SITE_LAYOUT,
    [TOPIC_LICENSE] = SITE_LICENSES,
    [TOPIC_NODE_STATE] = SITE_DOWNTIME,
    [TOPIC_OUTAGE] = SITE_DOWNTIME,
    [TOPIC_RESERVATION] = SITE_DOWNTIME,
};

Site *site_new(Ledger *ledger, const Cluster *cluster) {
    Site *site = g_new(Site, 1);
    *site = (Site){ledger,
                   cluster,
                   .proposed_facts = facts_new(),
                   .proposed_tree = share_rows_new(),
                   .amendments = share_rows_new(),
                   .text = g_string_chunk_new(4096),
                   .arena = arena_new(),
                   .amounts = g_hash_table_new(NULL, NULL)};
    return site;
}

void site_free(Site *site) {
    if (!site)
        return;
    for (Topic topic = 0; topic < TOPIC_COUNT; topic++)
        timeline_free(site->topics[topic]);
    g_clear_pointer(&site->trees, g_array_unref);
    table_free(site->proposed_facts);
    table_free(site->proposed_tree);
    table_free(site->amendments);
    g_string_chunk_free(site->text);
    arena_free(site->arena);
    g_hash_table_unref(site->amounts);
    g_clear_pointer(&site->downtime.outages, g_array_unref);
    g_clear_pointer(&site->downtime.reservations, g_array_unref);
    g_free(site);
}

const char *site_keep(Site *site, const char *text) {
    return g_string_chunk_insert_const(site->text, text);
}

SiteAmounts site_amounts(Site *site, SiteEntry entry, const char *property) {
    const char *list = entry_text(entry, property);
    const SiteAmounts *known = g_hash_table_lookup(site->amounts, list);
    if (known)
        return *known;
    const SiteAmounts amounts = amounts_parse(list, site->arena);
    g_hash_table_insert(site->amounts, (char *)list, arena_copy(site->arena, &amounts, sizeof amounts));
    return amounts;
}

/* A listing of associations that shows no tree changes the shares of those that it names. */
static void propose_listed_shares(Site *site, const Cell *fact) {
    g_auto(GStrv) names = g_strsplit(fact[FACT_SUBJECT].text, "\t", 3);
    const char *user = *names[1] ? names[1] : NULL, *partition = *names[2] ? names[2] : NULL;
    share_rows_add(site->amendments,
                   (ShareRow){names[0], NULL, user, partition, (int64_t)fact[FACT_NUMBER].real, NOT_PRINTED});
}

static bool propose_facts(Site *site, const Table *facts) {
    bool has_shares = false;
    for (size_t row = 0; row < table_row_count(facts); row++) {
        const Cell *fact = table_row(facts, row);
        table_add(site->proposed_facts, fact);
        const bool listed = g_str_equal(fact[FACT_PROPERTY].text, "raw_shares");
        if (listed)
            propose_listed_shares(site, fact);
        has_shares |= listed || (fact[FACT_TEXT].text && g_str_equal(fact[FACT_PROPERTY].text, "shares"));
    }
    return has_shares;
}

bool site_propose(Site *site, const Snapshot *snapshot) {
    if (g_str_equal(snapshot->kind, SITE_FACTS))
        return propose_facts(site, snapshot->rows);
    const bool whole = g_str_equal(snapshot->kind, SHARES_OF_SLURM);
    if (!whole && !g_str_equal(snapshot->kind, SHARES_OF_ANY))
        return false;
    if (whole)
        table_clear(site->proposed_tree);
    for (size_t row = 0; row < table_row_count(snapshot->rows); row++)
        table_add(whole ? site->proposed_tree : site->amendments, table_row(snapshot->rows, row));
    return true;
}

bool site_load(Site *site, unsigned parts, GError **error) {
    for (Topic topic = 0; topic < TOPIC_COUNT; topic++) {
        if (site->topics[topic] || !(PARTS_OF[topic] & parts))
            continue;
        site->topics[topic] = timeline_load(site->ledger, site->cluster, topic, error);
        if (!site->topics[topic])
            return false;
        timeline_override(site->topics[topic], site->proposed_facts);
    }
    if (site->trees || !(parts & SITE_SHARES))
        return true;
    site->trees = snapshots_of_shares(site->ledger, site->cluster, false, error);
    return site->trees != NULL;
}

int site_by_start(const void *a, const void *b) {
    return COMPARE(*(const Time *)a, *(const Time *)b);
}

GArray *site_periods(Site *site, unsigned parts, Period period, GError **error) {
    if (!site_load(site, parts, error))
        return NULL;
    g_autoptr(GArray) cuts = g_array_new(FALSE, FALSE, sizeof(Time));
    for (Topic topic = 0; topic < TOPIC_COUNT; topic++) {
        if (!(PARTS_OF[topic] & parts))
            continue;
        const GArray *changes = timeline_changes(site->topics[topic]);
        g_array_append_vals(cuts, changes->data, changes->len);
        for (guint i = 0; topic == TOPIC_LICENSE && i < changes->len; i++)
            g_array_append_vals(cuts, &(Time){g_array_index(changes, Time, i) + SITE_TOKENS_WINDOW}, 1);
    }
    /* The first tree also covers the time before it, unless it may take over from the trees of queues. */
    const guint first_cut = cluster_traits(site->cluster)->shares_by_path ? 0 : 1;
    for (guint i = first_cut; (parts & SITE_SHARES) && i < site->trees->len; i++)
        g_array_append_val(cuts, g_array_index(site->trees, Dated, i).at);
    g_array_sort(cuts, site_by_start);

    GArray *periods = g_array_new(FALSE, FALSE, sizeof(Period));
    for (guint i = 0; i < cuts->len; i++) {
        const Period before = {period.from, g_array_index(cuts, Time, i)};
        if (before.to > period.from && before.to < period.to) {
            g_array_append_val(periods, before);
            period.from = before.to;
        }
    }
    return g_array_append_val(periods, period);
}
