#include "analyze/fairshare/effects.h"

#include "analyze/measure/sums.h"
#include "analyze/schedule/prediction.h"
#include "core/site/share_rows.h"

enum { CHANGES_TRIED = 6 };

/* The jobs of several groups, as they were and after the change. */
typedef struct {
    double jobs;
    PredictedGroup before, after;
} PooledWaits;

static void pool_waits(PooledWaits *pool, const Prediction *prediction, size_t scenario, size_t group) {
    pool->jobs += (double)g_array_index(prediction->jobs, int64_t, group);
    for (size_t i = 0; i < PREDICTION_REPLAYS; i++) {
        pool->before.waited[i] += predicted_group(&prediction->actual, group)->waited[i];
        pool->after.waited[i] += predicted_group(&prediction->cases[scenario], group)->waited[i];
    }
}

static PredictedRange change_of(const PooledWaits *pool) {
    const PredictedRange sum = predicted_wait(&pool->after, &pool->before);
    const double job_hours = pool->jobs * HOUR;
    return (PredictedRange){sums_share(sum.mean, job_hours), sums_share(sum.low, job_hours),
                            sums_share(sum.high, job_hours)};
}

static ShareRow change_in(const Table *suggestions, size_t row) {
    return (ShareRow){table_text(suggestions, row, "account"),   NULL,
                      table_text(suggestions, row, "user"),      table_text(suggestions, row, "queue"),
                      table_integer(suggestions, row, "shares"), NOT_PRINTED};
}

static bool is_under(const GPtrArray *trees, const Owner *owner, ShareRow change) {
    for (guint i = 0; i < trees->len; i++) {
        const ShareTree *tree = trees->pdata[i];
        if (g_strcmp0(tree->queue, change.partition) != 0 || !share_tree_covers(tree, owner))
            continue;
        for (int32_t node = share_tree_find(tree, owner); node > 0; node = tree->nodes[node].parent)
            if (g_str_equal(tree->nodes[node].account, change.account) &&
                g_strcmp0(tree->nodes[node].user, change.user) == 0)
                return true;
    }
    return false;
}

/* The project most affected is the one whose hours of waiting change most, not one with a single unlucky job. */
static void set_effect(Table *suggestions, size_t row, const Prediction *prediction, size_t scenario,
                       const GPtrArray *trees) {
    const ShareRow change = change_in(suggestions, row);
    PooledWaits own = {0}, others = {0};
    g_autoptr(Grouping) projects = grouping_new(&prediction->scope, (GroupingSpec){"project"}, NULL);
    g_autofree PooledWaits *by_project = g_new0(PooledWaits, prediction->jobs->len);
    for (size_t group = 0; group < prediction->jobs->len; group++) {
        const Owner *owner = grouping_group(prediction->grouping, group)->owner;
        if (is_under(trees, owner, change)) {
            pool_waits(&own, prediction, scenario, group);
            continue;
        }
        pool_waits(&others, prediction, scenario, group);
        pool_waits(&by_project[grouping_find_owner(projects, owner, 0)], prediction, scenario, group);
    }
    const PredictedRange own_change = change_of(&own);
    table_set_real(suggestions, row, "wait_hours", sums_share(predicted_wait(&own.before, NULL).mean, own.jobs * HOUR));
    table_set_real(suggestions, row, "wait_change_hours", own_change.mean);
    table_set_real(suggestions, row, "wait_change_low_hours", own_change.low);
    table_set_real(suggestions, row, "wait_change_high_hours", own_change.high);
    table_set_real(suggestions, row, "others_change_hours", change_of(&others).mean);
    double largest = 0;
    for (size_t i = 0; i < grouping_count(projects); i++) {
        const PredictedRange range = change_of(&by_project[i]);
        const double hours = fabs(range.mean) * by_project[i].jobs;
        if (hours <= largest || range.low * range.high <= 0)
            continue;
        largest = hours;
        table_set_real(suggestions, row, "most_affected_change_hours", range.mean);
        table_set_text(suggestions, row, "most_affected", grouping_group(projects, i)->owner->project);
    }
}

static void snapshot_clear(void *snapshot) {
    table_free(((Snapshot *)snapshot)->rows);
}

static GArray *proposal_of(const Cluster *cluster, ShareRow change) {
    GArray *proposal = g_array_new(false, false, sizeof(Snapshot));
    g_array_set_clear_func(proposal, snapshot_clear);
    const Snapshot snapshot = {*cluster, SHARES_OF_ANY, UNKNOWN, share_rows_new()};
    share_rows_add(snapshot.rows, change);
    return g_array_append_val(proposal, snapshot);
}

static bool predict_cluster(const Scope *scope, const Cluster *cluster, Table *suggestions, GError **error) {
    g_autoptr(GPtrArray) proposals = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    Scenario scenarios[CHANGES_TRIED];
    size_t rows[CHANGES_TRIED] = {0};
    for (size_t row = 0; row < table_row_count(suggestions) && proposals->len < CHANGES_TRIED; row++) {
        if (g_strcmp0(table_text(suggestions, row, "cluster"), cluster->name) != 0 ||
            table_integer(suggestions, row, "shares") == table_integer(suggestions, row, "current_shares"))
            continue;
        GArray *proposal = proposal_of(cluster, change_in(suggestions, row));
        rows[proposals->len] = row;
        scenarios[proposals->len] = (Scenario){proposal};
        g_ptr_array_add(proposals, proposal);
    }
    if (proposals->len == 0)
        return true;
    const Scope everyone = scope_with_filter(scope, NULL);
    const PredictionQuery query = {"user,project,queue", scenarios, proposals->len, PREDICTION_JOBS_IN_REVIEW, cluster};
    g_autoptr(Prediction) prediction = prediction_new(&everyone, &query, error);
    g_autoptr(Site) site = site_new(scope->ledger, cluster);
    g_autoptr(GPtrArray) trees =
        prediction ? site_share_trees(site, scope->period.to - 1, runs_owners(scope->runs), error) : NULL;
    if (!trees)
        return false;
    for (size_t i = 0; prediction->trusted && i < proposals->len; i++) {
        set_effect(suggestions, rows[i], prediction, i, trees);
        if (filter_is_personal(scope->filter))
            table_set_text(suggestions, rows[i], "most_affected", NULL);
    }
    return true;
}

bool share_effects_predict(const Scope *scope, Table *suggestions, GError **error) {
    const GPtrArray *clusters = runs_clusters(scope->runs);
    for (guint i = 0; i < clusters->len; i++)
        if (!predict_cluster(scope, clusters->pdata[i], suggestions, error))
            return false;
    return true;
}
