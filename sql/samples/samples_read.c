/* Reads queue samples back. */
#include "sql/ledger/query.h"
#include "sql/samples/samples.h"

int sample_interval_compare(const void *a, const void *b) {
    const SampleInterval *left = a, *right = b;
    if (left->job != right->job)
        return COMPARE(left->job, right->job);
    if (left->task != right->task)
        return COMPARE(left->task, right->task);
    return COMPARE(left->reason, right->reason);
}

static void add_moment(Row *row, void *moments) {
    const Time at = row_int(row, 0);
    g_array_append_val(moments, at);
}

GArray *samples_moments(Ledger *ledger, const Cluster *cluster, GError **error) {
    g_autoptr(GArray) moments = g_array_new(false, false, sizeof(Time));
    if (!query_each(ledger, SQL_SAMPLE_MOMENTS, ARGS(ARG_INT(cluster->id)), add_moment, moments, error))
        return NULL;
    return g_steal_pointer(&moments);
}

static void add_interval(Row *row, void *intervals) {
    const SampleInterval interval = {(uint32_t)row_int(row, 0), (int32_t)row_int(row, 1), (uint32_t)row_int(row, 2),
                                     (uint32_t)row_int(row, 3), (uint32_t)row_int(row, 4)};
    g_array_append_val(intervals, interval);
}

GArray *samples_intervals(Ledger *ledger, int64_t cluster_id, Time from, Time to, GError **error) {
    g_autoptr(GArray) intervals = g_array_new(false, false, sizeof(SampleInterval));
    const Arg *args = ARGS(ARG_INT(cluster_id), ARG_INT(MAX(from, 0)), ARG_INT(to));
    if (!query_each(ledger, SQL_SAMPLE_INTERVALS, args, add_interval, intervals, error))
        return NULL;
    g_array_sort(intervals, sample_interval_compare);
    return g_steal_pointer(&intervals);
}

static void add_reason(Row *row, void *reasons) {
    g_ptr_array_set_size(reasons, (int)row_int(row, 0));
    g_ptr_array_add(reasons, g_strdup(row_text(row, 1)));
}

GPtrArray *samples_reasons(Ledger *ledger, GError **error) {
    g_autoptr(GPtrArray) reasons = g_ptr_array_new_with_free_func(g_free);
    if (!query_each(ledger, SQL_SAMPLE_REASONS, NULL, add_reason, reasons, error))
        return NULL;
    return g_steal_pointer(&reasons);
}
