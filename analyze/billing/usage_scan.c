#include "analyze/billing/usage_scan.h"

typedef struct {
    GArray *periods;       /* of its slices; NULL until it is first seen */
    AccountSlice **slices; /* for each of those; NULL while it has no usage */
    UsageCell *last;       /* which its next run is likely to be in */
} AccountCuts;

static void account_cuts_clear(void *data) {
    AccountCuts *cuts = data;
    g_clear_pointer(&cuts->periods, g_array_unref);
    g_free(cuts->slices);
}

static guint cell_hash(gconstpointer data) {
    const UsageCell *cell = data;
    return (guint)(((uintptr_t)cell->slice + cell->group * 2 + cell->selected) * UINT64_C(0x9e3779b97f4a7c15) >> 32);
}

static gboolean cell_equal(gconstpointer left, gconstpointer right) {
    const UsageCell *a = left, *b = right;
    return a->slice == b->slice && a->group == b->group && a->selected == b->selected;
}

UsageScan usage_scan_begin(const Scope *scope, const BillQuery *query, BillUsage *usage) {
    const UsageScan scan = {scope, query, usage, g_array_new(false, true, sizeof(AccountCuts)),
                            g_hash_table_new(cell_hash, cell_equal)};
    g_array_set_clear_func(scan.accounts, account_cuts_clear);
    return scan;
}

void usage_scan_clear(UsageScan *scan) {
    g_array_unref(scan->accounts);
    g_hash_table_unref(scan->cells);
    g_clear_pointer(&scan->days, g_array_unref);
    priced_slice_clear(&scan->priced);
}

/* The first moment after `time` at which the account's allocations or funds change. Prepaid ones are drawn day by day.
 */
static Time next_cut(UsageScan *scan, const BillingAccount *account, Time time) {
    Time cut = scan->usage->period.to;
    if (account->funds)
        cut = MIN(cut, fund_span_at(account->funds, time)->period.to);
    for (guint i = 0; account->allocations && i < account->allocations->len; i++) {
        const Allocation *allocation = account->allocations->pdata[i];
        cut = MIN(cut, allocation_next_change(allocation, scan->scope->zone, time));
        if (allocation->kind != ALLOCATION_PREPAID || !period_holds(allocation->period, time))
            continue;
        if (!scan->days)
            scan->days = slices_by_calendar(scan->usage->period, scan->scope->zone, BY_DAY);
        cut = MIN(cut, slices_at(scan->days, slices_find(scan->days, time)).to);
    }
    return cut;
}

static AccountCuts *cuts_of(UsageScan *scan, const BillingAccount *account) {
    if (scan->accounts->len <= account->index)
        g_array_set_size(scan->accounts, (guint)account->index + 1);
    AccountCuts *cuts = &g_array_index(scan->accounts, AccountCuts, account->index);
    if (cuts->periods)
        return cuts;
    cuts->periods = g_array_new(false, false, sizeof(Period));
    const Period whole = scan->usage->period;
    Period period = {whole.from, whole.from};
    do {
        period.from = period.to;
        period.to = period.from < whole.to ? next_cut(scan, account, period.from) : whole.to;
        g_array_append_val(cuts->periods, period);
    } while (period.to < whole.to);
    cuts->slices = g_new0(AccountSlice *, cuts->periods->len);
    return cuts;
}

static AccountSlice *slice_at(const UsageScan *scan, BillingAccount *account, const AccountCuts *cuts, Time time) {
    const size_t index = cuts->periods->len == 1 ? 0 : slices_find(cuts->periods, time);
    AccountSlice *slice = cuts->slices[index];
    if (!slice) {
        slice = cuts->slices[index] = g_new(AccountSlice, 1);
        *slice = (AccountSlice){account, slices_at(cuts->periods, index), time};
        if (account->allocations)
            slice->units = g_new0(UnitUsage, account->allocations->len);
        g_ptr_array_add(scan->usage->slices, slice);
    }
    slice->first = MIN(slice->first, time);
    return slice;
}

static size_t group_at(Grouping *grouping, const Run *run, Time time, Period *piece) {
    size_t slice = grouping_undated_slice(grouping);
    if (time != UNKNOWN) {
        slice = slices_find(grouping_slices(grouping), time);
        piece->to = MIN(piece->to, slices_at(grouping_slices(grouping), slice).to);
    }
    return grouping_find(grouping, &(Observation){run}, slice) + 1;
}

UsageCell *usage_scan_cell(UsageScan *scan, BillingAccount *account, const Run *run, Time time, bool selected,
                           Period *piece) {
    AccountCuts *cuts = cuts_of(scan, account);
    UsageCell wanted = {slice_at(scan, account, cuts, time == UNKNOWN ? scan->usage->period.from : time), 0, selected};
    if (time != UNKNOWN)
        *piece = (Period){time, wanted.slice->period.to};
    if (run && selected && scan->query->grouping)
        wanted.group = group_at(scan->query->grouping, run, time, piece);
    if (!cuts->last || !cell_equal(cuts->last, &wanted))
        cuts->last = g_hash_table_lookup(scan->cells, &wanted);
    if (!cuts->last) {
        wanted.charges = g_array_new(false, false, sizeof(Charge));
        cuts->last = g_memdup2(&wanted, sizeof wanted);
        g_ptr_array_add(scan->usage->cells, cuts->last);
        g_hash_table_add(scan->cells, cuts->last);
    }
    return cuts->last;
}

void usage_cell_add_charge(UsageCell *cell, const Charge *charge) {
    for (guint i = 0; i < cell->charges->len; i++) {
        Charge *sum = &g_array_index(cell->charges, Charge, i);
        if (sum->rate == charge->rate && sum->doubt == charge->doubt && sum->resource == charge->resource &&
            sum->gpu_type == charge->gpu_type) {
            sum->quantity += charge->quantity;
            return;
        }
    }
    g_array_append_vals(cell->charges, charge, 1);
}

static bool costs_something(const PricedSlice *priced) {
    for (size_t i = 0; i < priced->count; i++)
        if (!priced->charges[i].rate || priced->charges[i].rate->price > 0)
            return true;
    return false;
}

/* A budget counts usage whether or not anyone is charged for it. What is free draws on nothing that is prepaid. */
static bool counts_against(const Allocation *allocation, const PricedSlice *priced) {
    if (allocation_is_money(allocation))
        return false;
    if (allocation->kind == ALLOCATION_PREPAID)
        return resource_is_whole_job(allocation->unit) && costs_something(priced);
    const Treatment treatment = priced->treatment;
    return treatment != TREAT_WAIVED && treatment != TREAT_REFUNDED && treatment != TREAT_RUNAWAY;
}

void usage_cell_add(UsageCell *cell, const PricedSlice *priced) {
    cell->cpu_time.by_treatment[priced->treatment] += MAX(priced->allotments[ALLOTTED_CPUS].quantity, 0);
    if (priced->treatment == TREAT_BILLED)
        cell->billed_gpus += MAX(priced->allotments[ALLOTTED_GPUS].quantity, 0);
    for (size_t i = 0; i < priced->count; i++)
        usage_cell_add_charge(cell, &priced->charges[i]);
    const GPtrArray *allocations = cell->slice->account->allocations;
    for (guint i = 0; allocations && i < allocations->len; i++) {
        const Allocation *allocation = allocations->pdata[i];
        const Wide quantity = counts_against(allocation, priced) ? priced_slice_quantity(priced, allocation->unit) : 0;
        cell->slice->units[i].incomplete |= quantity == UNKNOWN;
        cell->slice->units[i].quantity += MAX(quantity, 0);
    }
}
