/* What is said of all the findings together. */
#include "analyze/advice/advice.h"

char *advice_unknown_queues(const Advice *advice) {
    enum { NAMED = 5 };
    g_autoptr(GPtrArray) queues = g_ptr_array_new();
    for (guint i = 0; i < advice->findings->len && queues->len < NAMED; i++) {
        const Finding *finding = advice->findings->pdata[i];
        if ((finding->hints & HINT_QUEUE_UNKNOWN) && finding->queue &&
            !g_ptr_array_find_with_equal_func(queues, finding->queue, g_str_equal, NULL))
            g_ptr_array_add(queues, (void *)finding->queue);
    }
    g_ptr_array_add(queues, NULL);
    return queues->len > 1 ? g_strjoinv(", ", (char **)queues->pdata) : NULL;
}

#define ADVICE_TOTALS_COLUMNS(COLUMN)                                                                                  \
    COLUMN(TEXT, "finding", N_("Finding"), finding_titles[kind].word, 0, finding_titles)                               \
    COLUMN(COUNT, "users", N_("Users"), named > 0 ? named : UNKNOWN)                                                   \
    COLUMN(COUNT, "families", N_("Job families"), families)                                                            \
    COLUMN(COUNT, "jobs", N_("Jobs"), jobs)                                                                            \
    COLUMN(HOURS, "wasted_hours", N_("Hours"), hours)                                                                  \
    COLUMN(TEXT, "unit", N_("Unit"), finding_units[kind].word, 0, finding_units)                                       \
    COLUMN(DECIMAL, "amount", N_("At list price"), isnan(stake.amount) ? NULL : money.text)                            \
    COLUMN(RATIO, "share", N_("Of the cluster"), stake.share > 0 && !several_clusters ? stake.share : NAN)             \
    COLUMN(HOURS, "freed_hours", N_("Safe to free"), kind < FINDING_CUT_COUNT ? freed : NAN)

static void add_total(Table *table, const Advice *advice, FindingKind kind, const Settings *settings) {
    g_autoptr(GHashTable) users = g_hash_table_new(g_str_hash, g_str_equal);
    int64_t families = 0, jobs = 0;
    double hours = 0, freed = 0;
    FindingStake stake = NO_STAKE;
    const Cluster *cluster = NULL;
    bool several_clusters = false;
    for (guint i = 0; i < advice->findings->len; i++) {
        const Finding *finding = advice->findings->pdata[i];
        const Owner *owner = finding->example->owner;
        several_clusters |= cluster && cluster != owner->cluster;
        cluster = owner->cluster;
        if (finding->kind != kind)
            continue;
        if (owner->user)
            g_hash_table_add(users, (void *)owner->user);
        families++;
        jobs += finding->jobs;
        hours += finding->wasted_hours;
        freed += fmax(finding->freed_hours, 0);
        finding_stake_add(&stake, finding->stake);
    }
    const int64_t named = g_hash_table_size(users);
    const NumberText money = decimal_format_estimate(stake.amount, settings);
    if (families > 0)
        TABLE_ADD(table, ADVICE_TOTALS_COLUMNS);
}

Table *advice_totals(const Advice *advice, const Settings *settings) {
    Table *table = TABLE_NEW(ADVICE_TOTALS_COLUMNS);
    for (FindingKind kind = 0; kind < FINDING_COUNT; kind++)
        add_total(table, advice, kind, settings);
    return table;
}
