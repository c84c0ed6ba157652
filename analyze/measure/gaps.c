#include "analyze/measure/gaps.h"

#include "sql/imports/imports.h"

struct Gaps {
    GHashTable *of_cluster; /* a Cluster * to its GArray of Period */
    GArray *all;            /* of Period */
};

static bool add_cluster(Gaps *gaps, const Scope *scope, Cluster *cluster, GError **error) {
    Time until;
    if (!imports_covered_until(scope->ledger, cluster, &until, error))
        return false;
    if (until == UNKNOWN)
        return true;
    GArray *found = imports_gaps(scope->ledger, cluster, scope->period, error);
    if (!found)
        return false;
    g_hash_table_insert(gaps->of_cluster, cluster, found);
    g_array_append_vals(gaps->all, found->data, found->len);
    return true;
}

Gaps *gaps_new(const Scope *scope, GError **error) {
    g_autoptr(Gaps) gaps = g_new(Gaps, 1);
    *gaps = (Gaps){g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref),
                   g_array_new(false, false, sizeof(Period))};
    const GPtrArray *clusters = runs_clusters(scope->runs);
    for (guint i = 0; i < clusters->len; i++)
        if (filter_passes_cluster(scope->filter, clusters->pdata[i]) &&
            !add_cluster(gaps, scope, clusters->pdata[i], error))
            return NULL;
    return g_steal_pointer(&gaps);
}

void gaps_free(Gaps *gaps) {
    if (!gaps)
        return;
    g_hash_table_unref(gaps->of_cluster);
    g_array_unref(gaps->all);
    g_free(gaps);
}

const GArray *gaps_of(const Gaps *gaps, const Cluster *cluster) {
    return g_hash_table_lookup(gaps->of_cluster, cluster);
}

bool gaps_hold(const Gaps *gaps, const Cluster *cluster, Period period) {
    const GArray *periods = cluster ? gaps_of(gaps, cluster) : gaps->all;
    for (guint i = 0; periods && i < periods->len; i++)
        if (period_contains(g_array_index(periods, Period, i), period))
            return true;
    return false;
}

bool gaps_exist(const Gaps *gaps) {
    return gaps->all->len > 0;
}

void gaps_blank_zeros(Table *table, size_t row, const char *first) {
    for (size_t i = table_column(table, first); i < table_column_count(table); i++) {
        const Column *column = &table_columns(table)[i];
        if (column_holds_real(column) && table_number_at(table, row, i) == 0)
            table_set_real(table, row, column->name, NAN);
    }
}
