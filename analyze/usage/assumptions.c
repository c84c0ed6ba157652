#include "analyze/usage/assumptions.h"

#include "core/run/holding.h"

#define ASSUMPTION_COLUMNS(COLUMN)                                                                                     \
    COLUMN(TEXT, "cluster", N_("Cluster"), tally.cluster->name)                                                        \
    COLUMN(TEXT, "mem_unit", N_("Unit of mem="), holding_unit_name(rules.mem_unit))                                    \
    COLUMN(TEXT, "mem_scope", N_("Memory is reserved for each"), holding_scope_name(rules.mem_scope))                  \
    COLUMN(TEXT, "license_scope", N_("Licences are reserved for each"), holding_scope_name(rules.other_scope))         \
    COLUMN(COUNT, "assumed_runs", N_("Runs that rest on an assumption"), tally.assumed)                                \
    COLUMN(COUNT, "license_runs", N_("Runs that reserved a licence"), tally.licensed)                                  \
    COLUMN(COUNT, "unsettled_runs", N_("Runs with an unknown reservation"), tally.unsettled)

typedef struct {
    const Cluster *cluster;
    Period period;
    int64_t runs, assumed, licensed, unsettled;
} AssumptionCounts;

static void add_runs(const Run *batch, size_t count, void *data) {
    AssumptionCounts *tally = data;
    for (const Run *run = batch; run < batch + count; run++) {
        if (run->owner->cluster != tally->cluster || !run_ran_in(run, tally->period))
            continue;
        bool is_licensed = false, is_unsettled = false;
        for (uint32_t i = 0; i < run->shape->holding_count; i++) {
            is_licensed |= g_str_has_prefix(run->shape->holdings[i].name, "license:");
            is_unsettled |= run->shape->holdings[i].peak == UNKNOWN;
        }
        tally->runs++;
        tally->assumed += run->shape->mem_assumed;
        tally->licensed += is_licensed;
        tally->unsettled += is_unsettled;
    }
}

Table *assumptions_table(const Scope *scope, GError **error) {
    g_autoptr(Table) table = TABLE_NEW(ASSUMPTION_COLUMNS);

    const GPtrArray *clusters = runs_clusters(scope->runs);
    for (guint i = 0; i < clusters->len; i++) {
        AssumptionCounts tally = {.cluster = clusters->pdata[i], .period = scope->period};
        if (!cluster_traits(tally.cluster)->reserves_resources || !filter_passes_cluster(scope->filter, tally.cluster))
            continue;
        if (!scope_each_run(scope, WITHOUT_TEXT, add_runs, &tally, error))
            return NULL;
        const HoldingRules rules = holding_rules(scope->settings, tally.cluster->name);
        if (tally.runs > 0)
            TABLE_ADD(table, ASSUMPTION_COLUMNS);
    }
    return g_steal_pointer(&table);
}
