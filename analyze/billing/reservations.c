/* Charges the unused time of reservations. */
#include "analyze/billing/usage_scan.h"
#include "analyze/site/reserved.h"

/* Each reservation has accounts of its own, so its cells hold nothing else. */
static BillingAccount *account_for(const UsageScan *scan, GHashTable *accounts, const UnusedReservation *unused) {
    char *key = g_strdup_printf("%p %p %p %p %p", (const void *)unused->cluster, (const void *)unused->reservation,
                                (const void *)unused->account, (const void *)unused->user,
                                (const void *)g_intern_string(unused->queue));
    BillingAccount *account = g_hash_table_lookup(accounts, key);
    if (!account) {
        const Owner owner = {unused->cluster, .user = unused->user, .project = unused->account,
                             .queue = g_intern_string(unused->queue), .reservation = unused->reservation};
        account = charger_add_account(scan->usage->charger, owner);
    }
    g_hash_table_insert(accounts, key, account);
    return account;
}

/* An account that is no run's has no place in the organisation, nor any key of a run. */
static bool is_selected(const BillQuery *query, const BillingAccount *account) {
    return !query->selects_nothing && !filter_goes_beyond(query->filter, "cluster,project,queue,user,reservation") &&
           bill_filter_passes_derived(query->filter, &account->owner, NULL);
}

static void add_unused(UsageScan *scan, BillingAccount *account, const UnusedReservation *unused) {
    const bool selected = is_selected(scan->query, account);
    const Time time = unused->period.from;
    const Rate *rate = price_set_rate(billing_account_prices(account, time), unused->resource);
    if (!account->edition->terms->charges_reservations || (!rate && !g_str_equal(unused->resource, "cpu")))
        return;
    if (!account->payer && !account->project) {
        scan->usage->unclaimed_reservations |= selected;
        return;
    }
    UsageCell *cell = usage_scan_cell(scan, account, NULL, time, selected, &(Period){0});
    cell->reservation = unused->reservation;
    const Wide quantity = (Wide)llround(unused->seconds) * (quantity_per_hour(unused->resource) / HOUR);
    const Charge charge = {.resource = rate ? rate->resource : unused->resource,
                           .gpu_type = g_str_has_prefix(unused->resource, "gpu:") ? unused->resource : NULL,
                           .rate = rate,
                           .doubt = rate ? DOUBT_NONE : DOUBT_NO_PRICE,
                           .quantity = quantity};
    if (account->treatment == TREAT_BILLED)
        usage_cell_add_charge(cell, &charge);
    for (guint i = 0; account->allocations && i < account->allocations->len; i++) {
        const Allocation *allocation = account->allocations->pdata[i];
        if (allocation->kind == ALLOCATION_BUDGET && charge_is_for(&charge, allocation->unit))
            cell->slice->units[i].quantity += quantity;
    }
}

static bool is_same_stretch(const UnusedReservation *a, const UnusedReservation *b) {
    return a->cluster == b->cluster && a->reservation == b->reservation && a->period.from == b->period.from;
}

/* `gpu` is all types together, and each type is charged by itself. The entries of one stretch stand side by side. */
static void leave_out_typed_gpus(GArray *all, guint index) {
    UnusedReservation *gpus = &g_array_index(all, UnusedReservation, index);
    guint first = index;
    while (first > 0 && is_same_stretch(gpus, &g_array_index(all, UnusedReservation, first - 1)))
        first--;
    for (guint i = first; i < all->len && is_same_stretch(gpus, &g_array_index(all, UnusedReservation, i)); i++) {
        const UnusedReservation *other = &g_array_index(all, UnusedReservation, i);
        if (other->account == gpus->account && other->user == gpus->user && g_str_has_prefix(other->resource, "gpu:"))
            gpus->seconds = MAX(gpus->seconds - other->seconds, 0);
    }
}

bool usage_scan_reservations(UsageScan *scan, GError **error) {
    if (!editions_charge_reservations(scan->query->terms.editions) ||
        scan->usage->period.from >= scan->usage->period.to)
        return true;
    Scope scope = scope_with_filter(scan->scope, NULL);
    scope.period = scan->usage->period;
    g_autoptr(GArray) days = slices_by_calendar(scope.period, scope.zone, BY_DAY);
    g_autoptr(GArray) all = reserved_unused(&scope, days, error);
    g_autoptr(GHashTable) accounts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; all && i < all->len; i++) {
        const UnusedReservation *unused = &g_array_index(all, UnusedReservation, i);
        if (g_str_equal(unused->resource, "gpu"))
            leave_out_typed_gpus(all, i);
        add_unused(scan, account_for(scan, accounts, unused), unused);
    }
    return all != NULL;
}
