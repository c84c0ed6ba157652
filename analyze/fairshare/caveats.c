#include "analyze/fairshare/caveats.h"

#include "sql/imports/imports.h"

/* Missing usage matters while the scheduler would remember more than this much of it. */
#define MATTERS 0.01

#define CAVEATS_COLUMNS(COLUMN)                                                                                        \
    COLUMN(TEXT, "format", "", format)                                                                                 \
    COLUMN(TEXT, "cluster", "", rules->cluster->name)                                                                  \
    COLUMN(TEXT, "detail", "", detail)

Table *caveats_table_new(void) {
    return TABLE_NEW(CAVEATS_COLUMNS);
}

static void add(Table *table, const Rules *rules, const char *format, const char *detail) {
    TABLE_ADD(table, CAVEATS_COLUMNS);
}

static void about_trees(Table *table, const Rules *rules, const GPtrArray *rosters) {
    bool any_tree = false, uncovered = false, outsiders = false, unmeasured = false;
    for (guint i = 0; i < rosters->len; i++) {
        const Roster *roster = rosters->pdata[i];
        const ShareMember *root = roster_member(roster, 0);
        any_tree |= roster->tree != NULL;
        unmeasured |= root->passes && !share_usage_is_measured(&root->tally);
        uncovered |= root->passes && !roster->tree;
        for (int32_t m = 0; roster->tree && m < (int32_t)roster->members->len; m++)
            outsiders |= roster_member(roster, m)->passes && !roster_member(roster, m)->in_tree;
    }
    if (!any_tree && rosters->len > 0)
        add(table, rules, N_("%s has no share tree, so only usage is shown. To supply one, run: %s"),
            cluster_traits(rules->cluster)->shares_command);
    else if (uncovered)
        add(table, rules, N_("%s: queues without a share tree have usage, but no shares."), "");
    const char *queue = filter_value(rules->scope->filter, "queue");
    if (queue && !rosters_find(rosters, queue))
        add(table, rules,
            N_("%s: those who used %s are shown, with their figures for all the queues that share their tree."), queue);
    if (unmeasured)
        add(table, rules,
            N_("%s: most CPU time was not measured, so consumption is unknown. Fairshare by use counts such jobs as "
               "fully used."),
            "");
    if (outsiders)
        add(table, rules,
            N_("%s: some usage is by accounts or users that are not in the share tree. It is marked, and counts "
               "against the account above it."),
            "");
}

static bool about_reach(Table *table, const Rules *rules, Time at, const GPtrArray *tariffs, GError **error) {
    Period covered;
    if (!imports_covered(rules->scope->ledger, rules->cluster, &covered, error))
        return false;
    /* From the first to the last moment that the ledger has runs for, or is known to be complete for. */
    Period known = runs_extent(rules->scope->runs, rules->cluster);
    if (covered.from != UNKNOWN)
        known = (Period){MIN(known.from, covered.from), MAX(known.to, covered.to)};
    bool starts_late = false, ends_early = false;
    for (guint i = 0; i < tariffs->len; i++) {
        const ShareTariff *tariff = tariffs->pdata[i];
        const Decay *trial = tariff->decay[TRIAL];
        starts_late |= decay_weight(tariff->decay[REAL], known.from - 1) > MATTERS ||
                       (trial && decay_weight(trial, known.from - 1) > MATTERS);
        ends_early |= at - known.to > DAY || decay_weight(tariff->decay[REAL], known.to) < 0.9;
    }
    char date[TIME_TEXT_SIZE];
    if (starts_late)
        add(table, rules,
            N_("%s: the ledger starts on %s, too late for the decay window. The scheduler still counts earlier usage, "
               "so its factors may differ from these. Import earlier jobs to close the gap."),
            calendar_label(rules->scope->zone, BY_DAY, known.from, date));
    if (ends_early && at > known.to)
        add(table, rules, N_("%s: the ledger ends on %s, so the factors assume that nothing ran after that."),
            calendar_label(rules->scope->zone, BY_DAY, known.to, date));
    return true;
}

static bool about_slurm(Table *table, const Rules *rules, Time at, const GPtrArray *tariffs, GError **error) {
    SitePolicy policy;
    if (!site_policy(rules->site, at, NULL, &policy, error))
        return false;
    if (policy.half_life == UNKNOWN && rules->algorithm != SHARING_LSF &&
        isnan(settings_cluster_number(rules->scope->settings, rules->cluster->name, "half_life_days")))
        add(table, rules, N_("%s: Slurm's default half-life of 7 days is assumed. For the real settings, run: %s"),
            "scontrol show config | jobledger import -");
    bool unknown_qos = false;
    for (guint i = 0; i < tariffs->len; i++) {
        const ShareTariff *tariff = tariffs->pdata[i];
        double factor;
        if (!site_qos_factor(rules->site, at, tariff->qos, &factor, error))
            return false;
        unknown_qos |= tariff->qos && isnan(factor);
    }
    if (unknown_qos)
        add(table, rules, N_("%s: a QOS whose usage factor is not known counts as 1. For the real factors, run: %s"),
            "sacctmgr -P show qos | jobledger import -");
    return true;
}

bool caveats_add(Table *table, const Rules *rules, Time at, const GPtrArray *tariffs, const GPtrArray *rosters,
                 GError **error) {
    about_trees(table, rules, rosters);
    if (rosters->len == 0 || !((Roster *)rosters->pdata[0])->tree)
        return true;
    if (tariffs->len == 0) {
        add(table, rules, N_("%s: the ledger has no jobs, so only shares are shown."), "");
        return true;
    }
    if (runs_extent(rules->scope->runs, rules->cluster).to == 0) {
        add(table, rules, N_("%s: the jobs have no dates, so their usage is not decayed."), "");
        return true;
    }
    if (cluster_traits(rules->cluster)->dynamic_priority)
        add(table, rules,
            N_("%s: LSF's priorities are estimates from job records, which do not show reserved slots or when CPU time "
               "was used."),
            "");
    else if (!about_slurm(table, rules, at, tariffs, error))
        return false;
    return about_reach(table, rules, at, tariffs, error);
}
