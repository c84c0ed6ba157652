#include "analyze/billing/cost.h"

#include "analyze/usage/waste.h"
#include "core/base/multimap.h"

typedef enum { FAMILY_CPU, FAMILY_GPU, FAMILY_MEMORY, FAMILY_LICENSES, FAMILY_OTHER, FAMILY_COUNT } ResourceFamily;

static ResourceFamily family_of(const char *resource) {
    if (g_str_equal(resource, "cpu"))
        return FAMILY_CPU;
    if (g_str_has_prefix(resource, "gpu") || resource_shares_a_gpu(resource))
        return FAMILY_GPU;
    if (g_str_equal(resource, "mem_gib"))
        return FAMILY_MEMORY;
    return g_str_has_prefix(resource, "license:") ? FAMILY_LICENSES : FAMILY_OTHER;
}

#define FAMILY_COLUMNS(COLUMN)                                                                                         \
    COLUMN(NUMBER, "cpu", N_("CPUs"), decimal_to_double(families[FAMILY_CPU]))                                         \
    COLUMN(NUMBER, "gpu", N_("GPUs"), decimal_to_double(families[FAMILY_GPU]))                                         \
    COLUMN(NUMBER, "memory", N_("Memory"), decimal_to_double(families[FAMILY_MEMORY]))                                 \
    COLUMN(NUMBER, "licenses", N_("Licences"), decimal_to_double(families[FAMILY_LICENSES]))                           \
    COLUMN(NUMBER, "other", N_("Other cost"), decimal_to_double(families[FAMILY_OTHER]))

#define MONTH_COLUMNS(COLUMN)                                                                                          \
    COLUMN(TEXT, "month", N_("Month"), calendar_label(scope->zone, BY_MONTH, month.from, label))                       \
    FAMILY_COLUMNS(COLUMN)                                                                                             \
    COLUMN(DECIMAL, "amount", N_("Cost of usage"), DECIMAL_TEXT(amount, decimals))                                     \
    COLUMN(DECIMAL, "prepaid", N_("Prepaid"), DECIMAL_TEXT(prepaid, decimals))                                         \
    COLUMN(DECIMAL, "invoiced", N_("Invoiced"), DECIMAL_TEXT(invoiced, decimals))

Table *cost_months_table_new(void) {
    return TABLE_NEW(MONTH_COLUMNS);
}

static guint share_hash(gconstpointer data) {
    const CostShare *share = data;
    return share->owner.index * 31 + g_direct_hash(share->resource);
}

/* Owners that are not the ledger's share their numbers with others. */
static gboolean share_equal(gconstpointer left, gconstpointer right) {
    const CostShare *a = left, *b = right;
    return a->owner.index == b->owner.index && a->resource == b->resource && a->is_derived == b->is_derived &&
           a->owner.cluster == b->owner.cluster && a->owner.project == b->owner.project &&
           a->owner.user == b->owner.user && a->owner.queue == b->owner.queue;
}

static void add_share(const Cost *cost, GHashTable *known, const BillItem *item) {
    const BillingAccount *account = item->account;
    const CostShare wanted = {account->owner, account->is_derived, account->payer, item->charge.resource};
    CostShare *share = g_hash_table_lookup(known, &wanted);
    if (!share) {
        share = g_memdup2(&wanted, sizeof wanted);
        g_ptr_array_add(cost->shares, share);
        g_hash_table_add(known, share);
    }
    share->quantity += item->charge.quantity;
    share->amount += item->amount - item->discount;
}

/* What stands on invoices for the periods that end in `month`. */
static bool find_invoiced(const BillHistory *history, Period month, Decimal *invoiced, GError **error) {
    const Filter *filter = history->scope->filter;
    *invoiced = NO_DECIMAL;
    for (guint i = 0; i < history->issued->len && !filter_goes_beyond(filter, "project"); i++) {
        const Period period = ((const IssuedPeriod *)history->issued->pdata[i])->period;
        if (!period_holds(month, period.to - 1) || period.from < history->scope->period.from)
            continue;
        g_autoptr(GArray) lines = invoices_settled_lines(history->scope->ledger, period, error);
        if (!lines)
            return false;
        for (guint j = 0; j < lines->len; j++) {
            const IssuedLine *issued = &g_array_index(lines, IssuedLine, j);
            if (!currency_continues(issued->currency, history->tariff->terms.currency))
                continue;
            const bool counts = !issued->written_off && filter_allows(filter, "project", issued->line.project);
            *invoiced = decimal_add(*invoiced, counts ? line_amount(&issued->line) : 0);
        }
    }
    return true;
}

static bool add_month(Cost *cost, Period month, GHashTable *known, CpuTime *time, GError **error) {
    const Scope *scope = cost->scope;
    const BillHistory *history = cost->history;
    const BillQuery query = {month, bill_history_terms(history, history->today, FOR_PREVIEW), scope->filter,
                             .amounts_only = true};
    g_autoptr(Assessment) assessment = assessment_new(scope, &query, NULL, history->meters, error);
    Decimal families[FAMILY_COUNT] = {0}, amount = 0, prepaid = 0, invoiced;
    if (!assessment || !assessment_has_no_clash(assessment, error) || !find_invoiced(history, month, &invoiced, error))
        return false;
    for (guint i = 0; i < assessment->items->len; i++) {
        const BillItem *item = &g_array_index(assessment->items, BillItem, i);
        if (!item->cell->selected || !item->priced)
            continue;
        add_share(cost, known, item);
        families[family_of(item->charge.resource)] += item->amount - item->discount;
        amount += item->amount - item->discount;
        prepaid += item->prepaid_hours + item->prepaid_money;
    }
    const CpuTime more = bill_usage_cpu_time(assessment->usage);
    cpu_time_add(time, &more);
    cost->total += amount;
    cost->prepaid += prepaid;
    cost->invoiced = decimal_add(cost->invoiced, invoiced);
    const int decimals = cost->tariff->terms.decimals;
    char label[TIME_TEXT_SIZE];
    /* Outside the ledger's time, cost is not 0 but unknown. */
    if (amount != 0 || invoiced != NO_DECIMAL || period_overlap(month, runs_extent(scope->runs, NULL)) > 0)
        TABLE_ADD(cost->months, MONTH_COLUMNS);
    return true;
}

/* Month by month, as it is invoiced, which also keeps a year small in memory. Runs without dates are in every period,
 * so without a period that was asked for there is one for all. */
Cost *cost_new(const Scope *scope, const Tariff *tariff, GError **error) {
    g_autoptr(Cost) cost = g_new(Cost, 1);
    *cost = (Cost){
        scope, tariff, NULL, g_ptr_array_new_with_free_func(g_free), cost_months_table_new(), .invoiced = NO_DECIMAL};
    cost->history = bill_history_new(scope, tariff, 0, scope->period.to, error);
    if (!cost->history || !bill_history_catch_up(cost->history, scope->period.from, error))
        return NULL;
    g_autoptr(GArray) months = slices_by_units(scope->period, scope->zone, scope->period_given ? 1U << BY_MONTH : 0);
    g_autoptr(GHashTable) known = g_hash_table_new(share_hash, share_equal);
    CpuTime time = {0};
    for (guint i = 0; i < months->len; i++)
        if (!add_month(cost, slices_at(months, i), known, &time, error))
            return NULL;
    cost->cpu_hours = cpu_time_reconcile(&time, 2);
    return g_steal_pointer(&cost);
}

void cost_free(Cost *cost) {
    if (!cost)
        return;
    g_ptr_array_unref(cost->shares);
    table_free(cost->months);
    bill_history_free(cost->history);
    g_free(cost);
}

static bool share_passes(const CostShare *share, const Filter *filter) {
    if (!share->is_derived)
        return filter_passes_owner(filter, &share->owner);
    return bill_filter_passes_derived(filter, &share->owner, NULL);
}

/* A resource to the CostShare of all the owners that pass. */
static GHashTable *sums_by_resource(const Cost *cost, const Filter *filter, Decimal *total) {
    GHashTable *sums = struct_map_new();
    *total = 0;
    for (guint i = 0; cost && i < cost->shares->len; i++) {
        const CostShare *share = cost->shares->pdata[i];
        if (!share_passes(share, filter))
            continue;
        CostShare *sum = struct_map_at(sums, share->resource, sizeof *sum);
        sum->quantity += share->quantity;
        sum->amount += share->amount;
        *total += share->amount;
    }
    return sums;
}

GHashTable *cost_idle_shares(const Scope *scope, GError **error) {
    const TotalsQuery query = {.groups = {.keys = "resource"}, .resources = "cpu,mem_gib,gpu,gpu:*"};
    g_autoptr(Totals) totals = totals_scan(scope, &query, error);
    if (!totals)
        return NULL;
    GHashTable *shares = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    for (size_t i = 0; i < totals_count(totals); i++) {
        const ResourceSums *sums = &totals_sums(totals, (int64_t)i)->resource;
        if (!(sums->measured > 0))
            continue;
        const double share = sums->idle / sums->allocated;
        const char *resource = grouping_group(totals_grouping(totals), i)->resource;
        g_hash_table_insert(shares, g_ascii_strdown(resource, -1), g_memdup2(&share, sizeof share));
    }
    return shares;
}

#define RESOURCE_COLUMNS(COLUMN)                                                                                       \
    COLUMN(TEXT, "resource", N_("Resource"), resource)                                                                 \
    COLUMN(HOURS, "hours", N_("Hours"), decimal_to_double(quantity_hours(resource, sum->quantity)))                    \
    COLUMN(DECIMAL, "amount", N_("Cost"), DECIMAL_TEXT(sum->amount, decimals))                                         \
    COLUMN(RATIO, "share", N_("Share of cost"), sums_share(decimal_to_double(sum->amount), total))                     \
    COLUMN(DECIMAL, "before", N_("Period before"), before ? DECIMAL_TEXT(earlier, decimals) : NULL)                    \
    COLUMN(DECIMAL, "idle_amount", N_("Cost of idle hours"), DECIMAL_TEXT(idle, decimals))

Table *cost_resources_table_new(void) {
    return TABLE_NEW(RESOURCE_COLUMNS);
}

Table *cost_by_resource(const Cost *cost, const Cost *before, const Filter *filter, GHashTable *idle_shares,
                        Decimal totals[static 2]) {
    g_autoptr(GHashTable) sums = sums_by_resource(cost, filter, &totals[0]),
                          sums_before = sums_by_resource(before, filter, &totals[1]);
    g_autoptr(GList) gone = g_hash_table_get_keys(sums_before);
    for (const GList *item = gone; item; item = item->next)
        struct_map_at(sums, item->data, sizeof(CostShare));
    g_autoptr(GList) resources = g_list_sort(g_hash_table_get_keys(sums), (GCompareFunc)strcmp);
    const int decimals = cost->tariff->terms.decimals;
    const double total = decimal_to_double(totals[0]);
    Table *table = cost_resources_table_new();
    for (const GList *item = resources; item; item = item->next) {
        const char *resource = item->data;
        const CostShare *sum = g_hash_table_lookup(sums, resource), *then = g_hash_table_lookup(sums_before, resource);
        const double *idle_share = idle_shares ? g_hash_table_lookup(idle_shares, resource) : NULL;
        const Decimal earlier = then ? then->amount : 0;
        const Decimal idle =
            idle_share ? decimal_from_double(*idle_share * decimal_to_double(sum->amount), decimals) : NO_DECIMAL;
        TABLE_ADD(table, RESOURCE_COLUMNS);
    }
    table_sort(table, "amount", LARGEST_FIRST);
    return table;
}

typedef struct {
    const char *id;
    Decimal amount, families[FAMILY_COUNT];
    double avoidable; /* at list price */
    const Balance *budget;
} PayerCost;

static PayerCost *payer_cost(GHashTable *payers, const char *id) {
    PayerCost *payer = struct_map_at(payers, id, sizeof *payer);
    payer->id = id;
    return payer;
}

typedef struct {
    const Scope *scope;
    const Waste *waste;
    Charger *charger;
    GHashTable *payers;
} AvoidableScan;

static void add_avoidable(const Run *batch, size_t count, void *data) {
    const AvoidableScan *scan = data;
    for (const Run *run = batch; run < batch + count; run++) {
        const double seconds = waste_idle_seconds(scan->waste, run) * run_part(run, scan->scope->period).fraction;
        if (seconds <= 0)
            continue;
        BillingAccount *account = charger_account(scan->charger, run);
        if (charger_treatment(scan->charger, account, run) != TREAT_BILLED ||
            !bill_filter_passes(scan->scope->filter, account, run))
            continue;
        const double price = price_set_hourly(billing_account_prices(account, price_time(run)), run->shape).cpu;
        if (!isnan(price))
            payer_cost(scan->payers, account->payer)->avoidable +=
                seconds / HOUR * price * (1 - decimal_to_double(account->discount) / 100);
    }
}

static bool scan_avoidable(const Cost *cost, GHashTable *payers, GError **error) {
    const Scope *scope = cost->scope;
    g_autoptr(Charger) charger =
        charger_new(bill_history_terms(cost->history, cost->history->today, FOR_PREVIEW), scope->runs, error);
    g_autoptr(Waste) waste = charger ? waste_new(scope, error) : NULL;
    return waste &&
           scope_each_run(scope, WITHOUT_TEXT, add_avoidable, &(AvoidableScan){scope, waste, charger, payers}, error);
}

#define BUDGET_TEXT(member) (budget ? DECIMAL_TEXT(budget->member, decimals) : NULL)

#define PAYER_COLUMNS(COLUMN)                                                                                          \
    COLUMN(TEXT, "project", N_("Project"), project ? project : payer->id)                                              \
    COLUMN(TEXT, "name", N_("Name"), listed && (!project || g_str_equal(project, listed->id)) ? listed->name : NULL)   \
    COLUMN(DECIMAL, "amount", N_("Cost"), DECIMAL_TEXT(payer->amount, decimals))                                       \
    COLUMN(DECIMAL, "idle_amount", N_("Avoidable idle CPUs"), DECIMAL_TEXT(idle, decimals))                            \
    COLUMN(NUMBER, "working", N_("Other cost"), decimal_to_double(MAX(payer->amount - idle, 0)))                       \
    COLUMN(NUMBER, "idle", N_("Avoidable idle CPUs"), decimal_to_double(idle))                                         \
    COLUMN(DECIMAL, "budget", N_("Budget"), BUDGET_TEXT(amount))                                                       \
    COLUMN(DECIMAL, "spent", N_("Spent"), BUDGET_TEXT(used))                                                           \
    COLUMN(RATIO, "budget_used", N_("Share used"), budget ? balance_used_share(budget) : NAN)                          \
    COLUMN(DECIMAL, "budget_left", N_("Budget left"), BUDGET_TEXT(left))                                               \
    COLUMN(TEXT, "budget_end", N_("Last day"), end < TIME_MAX ? calendar_label(zone, BY_DAY, end - 1, last) : NULL)    \
    COLUMN(TEXT, "runs_out", N_("Runs out on"), out != UNKNOWN ? calendar_label(zone, BY_DAY, out, day) : NULL)        \
    COLUMN(TEXT, "outlook", N_("Outlook"), budget ? balance_states[budget->state].word : NULL, 0, balance_states)      \
    FAMILY_COLUMNS(COLUMN)

Table *cost_payers_table_new(void) {
    return TABLE_NEW(PAYER_COLUMNS);
}

static Decimal add_payer_row(Table *table, const Cost *cost, const PayerCost *payer) {
    const Zone *zone = cost->scope->zone;
    const int decimals = cost->tariff->terms.decimals;
    const Payer *listed = project_list_payer(cost->tariff->terms.projects, payer->id);
    const char *project = filter_value(cost->scope->filter, "project");
    const Balance *budget = payer->budget;
    const Time end = budget ? budget->period.to : TIME_MAX, out = budget ? budget->runs_out : UNKNOWN;
    const Decimal idle = decimal_from_double(payer->avoidable, decimals), *families = payer->families;
    char last[TIME_TEXT_SIZE], day[TIME_TEXT_SIZE];
    TABLE_ADD(table, PAYER_COLUMNS);
    return idle;
}

static int compare_payers(gconstpointer left, gconstpointer right) {
    const PayerCost *a = left, *b = right;
    return a->amount != b->amount ? COMPARE(b->amount, a->amount) : g_strcmp0(a->id, b->id);
}

Table *cost_by_payer(const Cost *cost, const GArray *balances, Decimal *avoidable, GError **error) {
    g_autoptr(GHashTable) payers = struct_map_new();
    if (!scan_avoidable(cost, payers, error))
        return NULL;
    for (guint i = 0; i < cost->shares->len; i++) {
        const CostShare *share = cost->shares->pdata[i];
        PayerCost *payer = payer_cost(payers, share->payer);
        payer->amount += share->amount;
        payer->families[family_of(share->resource)] += share->amount;
    }
    for (guint i = 0; i < balances->len; i++) {
        const Balance *balance = &g_array_index(balances, Balance, i);
        if (balance->kind == ALLOCATION_BUDGET && g_str_equal(balance->unit, UNIT_MONEY) &&
            balance->payer == balance->name && !payer_cost(payers, balance->payer)->budget)
            payer_cost(payers, balance->payer)->budget = balance;
    }
    Table *table = cost_payers_table_new();
    g_autoptr(GList) sorted = g_list_sort(g_hash_table_get_values(payers), compare_payers);
    *avoidable = 0;
    for (const GList *item = sorted; item; item = item->next)
        *avoidable += add_payer_row(table, cost, item->data);
    return table;
}
