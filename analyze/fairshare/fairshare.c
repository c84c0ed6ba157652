#include "analyze/fairshare/fairshare.h"

#include "analyze/fairshare/caveats.h"
#include "analyze/fairshare/demand.h"
#include "analyze/fairshare/effects.h"
#include "analyze/fairshare/history.h"
#include "analyze/fairshare/nodes.h"

/* One cluster's part of the work. */
typedef struct {
    Rules rules;
    Rules trial; /* its `site` is NULL unless shares are proposed for this cluster */
    GPtrArray *tariffs;
} ClusterShares;

struct FairshareWork {
    const Scope *scope;
    FairshareRequest request;
    Time at;     /* the moment of the factors */
    Time moment; /* whose trees hold. The end of a period is not in it, so this can be a second before `at`. */
    Period period;
    GArray *parts;
    const ShareTariff **tariffs; /* by Owner.index */
    GArray *periods;             /* the period, then the months of the history */
    ShareDemand *demand;         /* NULL without a share tree, as only verdicts need it */
    OwnerShares *usage;
    Fairshare *result;
};

static void part_clear(void *data) {
    ClusterShares *part = data;
    g_clear_pointer(&part->tariffs, g_ptr_array_unref);
    site_free(part->rules.site);
    site_free(part->trial.site);
}

static bool is_trial(const FairshareRequest *request) {
    return request->proposal || request->trial_half_life != UNKNOWN;
}

static void settle_times(FairshareWork *work) {
    const Period data = runs_extent(work->scope->runs, NULL);
    work->period = work->scope->period;
    if (work->period.from == 0)
        work->period.from = MIN(data.from, work->period.to);
    if (work->period.to >= TIME_MAX)
        work->period.to = MAX(data.to, work->period.from);
    work->at = work->moment = work->request.at;
    if (work->at == UNKNOWN) {
        work->at = work->period.to > 0 ? work->period.to : TIME_MAX - 1;
        work->moment = work->at - 1;
    } else if (!work->scope->period_given) {
        work->period.to = CLAMP(work->at, work->period.from, work->period.to);
    }
}

/* A proposal is for the cluster that it names. One that names none of the ledger's is for the only one asked about. */
static bool is_meant(const FairshareWork *work, const Snapshot *snapshot, const Cluster *cluster) {
    const GPtrArray *clusters = runs_clusters(work->scope->runs);
    for (guint i = 0; i < clusters->len; i++)
        if (g_strcmp0(snapshot->cluster.name, ((Cluster *)clusters->pdata[i])->name) == 0)
            return clusters->pdata[i] == cluster;
    return work->parts->len == 1;
}

static bool lay_proposal(FairshareWork *work, GError **error) {
    bool taken = false;
    for (guint s = 0; s < work->request.proposal->len; s++) {
        const Snapshot *snapshot = &g_array_index(work->request.proposal, Snapshot, s);
        for (guint i = 0; i < work->parts->len; i++) {
            ClusterShares *part = &g_array_index(work->parts, ClusterShares, i);
            if (!is_meant(work, snapshot, part->rules.cluster))
                continue;
            if (!part->trial.site)
                part->trial.site = site_new(work->scope->ledger, part->rules.cluster);
            taken |= site_propose(part->trial.site, snapshot);
        }
    }
    if (!taken && work->parts->len > 1)
        return fail_usage(error, "say with --cluster which cluster the proposed shares are for");
    return taken || fail(error, "the file given to --shares holds no shares for this cluster");
}

static bool prepare(FairshareWork *work, GError **error) {
    const GPtrArray *clusters = runs_clusters(work->scope->runs);
    for (guint i = 0; i < clusters->len; i++) {
        const Cluster *cluster = clusters->pdata[i];
        if (!filter_passes_cluster(work->scope->filter, cluster))
            continue;
        ClusterShares part = {.trial = {work->scope, cluster, NULL, work->request.algorithm}};
        part.rules = part.trial;
        part.rules.site = site_new(work->scope->ledger, cluster);
        part.tariffs = tariffs_new(&part.rules, work->at, work->request.trial_half_life, work->tariffs, error);
        g_array_append_val(work->parts, part);
        if (!part.tariffs)
            return false;
    }
    return !work->request.proposal || lay_proposal(work, error);
}

static bool find_any_tree(const FairshareWork *work, bool *found, GError **error) {
    *found = work->request.proposal != NULL;
    for (guint i = 0; !*found && i < work->parts->len; i++) {
        Site *site = g_array_index(work->parts, ClusterShares, i).rules.site;
        g_autoptr(GArray) eras = site_periods(site, SITE_SHARES, ALL_TIME, error);
        if (!eras)
            return false;
        for (guint era = 0; !*found && era < eras->len; era++) {
            g_autoptr(GPtrArray) trees = site_share_trees(site, g_array_index(eras, Period, era).from, NULL, error);
            if (!trees)
                return false;
            *found = trees->len > 0;
        }
    }
    return true;
}

/* Inferring causes is slow, so it is done only for the months that a suggestion rests on. */
static Time causes_from(const FairshareWork *work) {
    const int64_t months = work->periods->len - 1;
    const int64_t spare = history_may_end_early(work->scope) ? 1 : 0;
    const int64_t needed = MIN(history_months_needed(work->scope->settings) + spare, months);
    return months == 0 ? work->period.from : g_array_index(work->periods, Period, 1 + months - needed).from;
}

FairshareWork *fairshare_begin(const Scope *scope, const FairshareRequest *request, WaitScan *waits, GError **error) {
    g_autoptr(FairshareWork) work = g_new(FairshareWork, 1);
    *work = (FairshareWork){scope, *request, .parts = g_array_new(false, false, sizeof(ClusterShares)),
                            g_new0(const ShareTariff *, runs_owners(scope->runs)->len),
                            g_array_new(false, false, sizeof(Period))};
    g_array_set_clear_func(work->parts, part_clear);
    settle_times(work);
    g_array_append_val(work->periods, work->period);
    if (request->history)
        history_months(scope, work->period, work->periods);
    bool has_tree = false;
    if (!prepare(work, error) || !find_any_tree(work, &has_tree, error))
        return NULL;
    if (has_tree)
        work->demand = share_demand_new(scope, work->tariffs, work->periods, causes_from(work), waits);
    return g_steal_pointer(&work);
}

void fairshare_work_free(FairshareWork *work) {
    if (!work)
        return;
    owner_shares_free(work->usage);
    share_demand_free(work->demand);
    g_array_unref(work->periods);
    g_free(work->tariffs);
    g_array_unref(work->parts);
    g_free(work);
}

static bool measure(FairshareWork *work, GError **error) {
    work->usage = owner_shares_new(work->scope, work->tariffs, work->at, work->periods,
                                   work->demand ? share_demand_add_runs : NULL, work->demand, error);
    return work->usage && (!work->demand || share_demand_finish(work->demand, work->usage, error));
}

static void standing_clear(ShareStanding *standing) {
    g_free(standing->factors);
    share_tree_free(standing->printed);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ShareStanding, standing_clear)

static bool stand(const FairshareWork *work, const ClusterShares *part, const Roster *roster, ShareStanding *standing,
                  GError **error) {
    *standing = (ShareStanding){roster, .has_runs = part->tariffs->len > 0};
    if (!rules_policy(&part->rules, work->moment, roster->queue, &standing->policy, error) ||
        !site_printed_tree(part->rules.site, work->moment, &standing->printed, error))
        return false;
    if (roster->tree && standing->has_runs) {
        g_autofree Recent *usage = g_new(Recent, roster->tree->count);
        for (size_t i = 0; i < roster->tree->count; i++)
            usage[i] = roster_member(roster, (int32_t)i)->recent;
        standing->factors = factors_compute(roster->tree, usage, &standing->policy);
    }
    return true;
}

#define TREES_COLUMNS(COLUMN)                                                                                          \
    COLUMN(TEXT, "cluster", "", roster->cluster->name)                                                                 \
    COLUMN(TEXT, "queue", "", roster->queue)                                                                           \
    COLUMN(TEXT, "algorithm", "", roster->tree ? algorithms[standing->policy.algorithm] : NULL)                        \
    COLUMN(SECONDS, "half_life", "", lsf ? UNKNOWN : standing->policy.half_life)                                       \
    COLUMN(NUMBER, "hist_hours", "", lsf ? standing->policy.hist_hours : NAN)                                          \
    COLUMN(HOURS, "alloc_cpu_hours", "", roster_member(roster, 0)->tally.allocated / HOUR)                             \
    COLUMN(HOURS, "all_hours", "", window_allocated(work->usage->windows, work->scope, NULL) / HOUR)                   \
    COLUMN(COUNT, "months", "", history_months_held(history))                                                          \
    COLUMN(COUNT, "months_needed", "", history_months_needed(work->scope->settings))

static void add_tree(const FairshareWork *work, const ShareStanding *standing, const ShareHistory *history) {
    static const char *const algorithms[] = {[SHARING_FAIR_TREE] = "fair-tree",
                                             [SHARING_CLASSIC] = "classic",
                                             [SHARING_DEPTH_OBLIVIOUS] = "depth-oblivious",
                                             [SHARING_LSF] = "lsf"};
    const Roster *roster = standing->roster;
    const bool lsf = standing->policy.algorithm == SHARING_LSF;
    TABLE_ADD(work->result->trees, TREES_COLUMNS);
}

/* `listed` is the trial's roster if there is a trial, and then `real` may be NULL. */
static bool add_roster(const FairshareWork *work, const ClusterShares *part, const Roster *listed, const Roster *real,
                       const ShareHistory *history, GError **error) {
    g_autoptr(GArray) entries = lineup_new(listed, work->scope->filter);
    if (entries->len == 0)
        return true;
    g_auto(ShareStanding) standing = {0}, beside = {0};
    if (!stand(work, part, listed, &standing, error))
        return false;
    add_tree(work, &standing, history);
    history_add(history, listed, entries, work->result->trend, work->result->suggestions);
    if (real && real != listed && !stand(work, part, real, &beside, error))
        return false;
    for (guint i = 0; i < entries->len; i++)
        node_table_add(work->result->nodes, work->scope->settings, &g_array_index(entries, LineupEntry, i), &standing,
                       real == listed ? &standing : &beside);
    return true;
}

static bool add_cluster(const FairshareWork *work, const ClusterShares *part, GError **error) {
    const Window *windows = work->usage->windows;
    g_autoptr(GPtrArray) real = rosters_new(&part->rules, work->moment, windows, work->usage->recent[REAL], error);
    if (!real)
        return false;
    g_autoptr(GPtrArray) trial = NULL;
    if (is_trial(&work->request)) {
        const Recent *recent = work->usage->recent[work->request.trial_half_life == UNKNOWN ? REAL : TRIAL];
        trial = rosters_new(part->trial.site ? &part->trial : &part->rules, work->moment, windows, recent, error);
        if (!trial)
            return false;
    }
    g_autoptr(ShareHistory) history = history_new(&part->rules, windows + 1, work->usage->window_count - 1, error);
    if (!history)
        return false;
    const GPtrArray *listed = trial ? trial : real;
    const size_t trees_before = table_row_count(work->result->trees);
    for (guint i = 0; i < listed->len; i++) {
        const Roster *roster = listed->pdata[i];
        if (!add_roster(work, part, roster, rosters_find(real, roster->queue), history, error))
            return false;
    }
    return table_row_count(work->result->trees) == trees_before ||
           caveats_add(work->result->caveats, &part->rules, work->at, part->tariffs, listed, error);
}

Fairshare *fairshare_finish(FairshareWork *work, GError **error) {
    g_autoptr(Fairshare) result = g_new(Fairshare, 1);
    *result = (Fairshare){TABLE_NEW(TREES_COLUMNS), node_table_new(is_trial(&work->request)), history_trend_table(),
                          history_suggestions_table(), caveats_table_new()};
    work->result = result;
    if (!measure(work, error))
        return NULL;
    for (guint i = 0; i < work->parts->len; i++)
        if (!add_cluster(work, &g_array_index(work->parts, ClusterShares, i), error))
            return NULL;
    node_table_finish(result->nodes, is_trial(&work->request));
    table_sort(result->trees, "alloc_cpu_hours", LARGEST_FIRST);
    table_sort(result->suggestions, "gap", LARGEST_FIRST);
    const Scope period = scope_with_period(work->scope, work->period);
    if (work->request.predict && !share_effects_predict(&period, result->suggestions, error))
        return NULL;
    return g_steal_pointer(&result);
}

Fairshare *fairshare_analyze(const Scope *scope, const FairshareRequest *request, GError **error) {
    g_autoptr(WaitScan) waits = wait_scan_new(scope);
    g_autoptr(FairshareWork) work = fairshare_begin(scope, request, waits, error);
    return work ? fairshare_finish(work, error) : NULL;
}

void fairshare_free(Fairshare *fairshare) {
    if (!fairshare)
        return;
    table_free(fairshare->trees);
    table_free(fairshare->nodes);
    table_free(fairshare->trend);
    table_free(fairshare->suggestions);
    table_free(fairshare->caveats);
    g_free(fairshare);
}
