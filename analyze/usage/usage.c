#include "analyze/usage/usage.h"

#include "analyze/measure/measures.h"

static void note_limits(Table *table, const Totals *totals) {
    bool uncounted = false, partly_priced = false, any_peak = false;
    for (size_t group = 0; group < totals_count(totals); group++) {
        const Sums *sums = totals_sums(totals, (int64_t)group);
        uncounted |= sums->resource.counted_runs > 0 && sums->resource.counted_runs < sums->jobs;
        partly_priced |= sums->resource.priced_parts > 0 && sums->resource.unpriced_parts > 0;
        any_peak |= sums->resource.peak_runs > 0;
    }
    if (any_peak)
        table_note(table,
                   "Where the basis is a peak, a run counts as using that much throughout, so at least this was idle.");
    if (uncounted)
        table_note(table, "Hours leave out runs for which the export does not say how much they held.");
    if (partly_priced)
        table_note(table, "Amounts leave out usage that the rate card does not price; `jobledger bill` lists it.");
}

Table *usage_table(const Scope *scope, UsageQuery query, GError **error) {
    const TotalsQuery asked = {{query.by, "resource"}, query.resources, query.pricer, .with_users = true};
    g_autoptr(Totals) totals = totals_scan(scope, &asked, error);
    if (!totals)
        return NULL;
    Table *table = measures_ranked(
        totals,
        "jobs,users,alloc_hours,used_hours,idle_hours,excess_hours,efficiency,measured_share,basis,amount,idle_amount,"
        "gpu_mem_peak_bytes,gpu_mem_size_bytes,gpu_mem_share",
        "alloc_hours");
    table_sort(table, "resource", SMALLEST_FIRST);
    grouping_sort_by_time(totals_grouping(totals), table);
    note_limits(table, totals);
    if (query.resources && totals_count(totals) == 0)
        table_note(table, "No run is known to have held %s. Without --resource, all that were held are listed.",
                   query.resources);
    return table;
}

Table *usage_idle_table(const Scope *scope, UsageQuery query, const char *key, GError **error) {
    g_autoptr(Totals) totals =
        totals_scan(scope, &(TotalsQuery){{query.by, key}, query.resources, query.pricer}, error);
    if (!totals)
        return NULL;
    const bool of_gpus = g_str_has_prefix(query.resources, "gpu");
    g_autofree char *measures = g_strconcat(
        "jobs,alloc_hours,used_hours,idle_hours,unmeasured_hours,efficiency,measured_share,basis,amount,idle_amount,",
        of_gpus ? "gpu_mem_peak_bytes,gpu_mem_size_bytes,gpu_mem_share" : "excess_hours", NULL);
    Table *table = measures_ranked(totals, measures, "alloc_hours");
    table_sort(table, "idle_hours", LARGEST_FIRST);
    table_sort(table, "idle_amount", LARGEST_FIRST);
    return table;
}

Table *usage_efficiency_table(const Scope *scope, const char *by, GError **error) {
    g_autoptr(Totals) totals = totals_scan(scope, &(TotalsQuery){{by}}, error);
    if (!totals)
        return NULL;
    Table *table = measures_ranked(totals, MEASURES_OF_EFFICIENCY, "alloc_cpu_hours");
    const Sums whole = totals_whole(totals);
    if (whole.jobs > 0 && whole.cpu.measured_runs == 0)
        table_note(table, "No run has a measurement of CPU time, so efficiency is unknown. For Slurm, export TotalCPU "
                          "and leave out sacct's -X.");
    if (whole.cpu.counted_runs < whole.jobs)
        table_note(table, "CPU-hours leave out runs whose number of CPUs the export does not give.");
    if (whole.gpu.allocated > 0 && whole.gpu.counted_runs < whole.jobs)
        table_note(table, "GPU-hours leave out runs whose number of GPUs the export does not give.");
    return table;
}
