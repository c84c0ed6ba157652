#include "analyze/billing/assessment.h"

#include "analyze/billing/lines.h"
#include "analyze/billing/prepaid.h"
#include "core/base/multimap.h"

static BillItem *item_at(const Assessment *assessment, size_t index) {
    return &g_array_index(assessment->items, BillItem, index);
}

static int item_decimals(const BillItem *item) {
    return item->account->edition->terms->decimals;
}

/* Items that compare equal share a discount. What a filter selects is rounded apart from the rest. */
static int compare_payers(const BillItem *a, const BillItem *b) {
    if (a->account->payer != b->account->payer)
        return g_strcmp0(a->account->payer, b->account->payer);
    if (a->account->edition != b->account->edition)
        return COMPARE(a->account->edition, b->account->edition);
    return COMPARE(a->cell->selected, b->cell->selected);
}

/* Items that compare equal make one line. */
static int compare_lines(const BillItem *a, const BillItem *b) {
    const char *const names[][2] = {{a->account->project, b->account->project},
                                    {a->account->cluster, b->account->cluster},
                                    {a->account->queue, b->account->queue},
                                    {a->cell->reservation, b->cell->reservation},
                                    {a->charge.resource, b->charge.resource}};
    int order = compare_payers(a, b);
    if (order == 0)
        order = lines_compare_names(names, G_N_ELEMENTS(names));
    if (order == 0)
        order = COMPARE(a->charge.doubt, b->charge.doubt);
    return order ? order : COMPARE(charge_price(&a->charge), charge_price(&b->charge));
}

/* The order decides who gets the odd cents, so it rests on names, never on the order in which runs were stored. */
static int compare_items(gconstpointer left, gconstpointer right) {
    const BillItem *a = left, *b = right;
    const char *const names[][2] = {{a->account->owner.user, b->account->owner.user},
                                    {a->account->owner.qos, b->account->owner.qos},
                                    {a->charge.gpu_type, b->charge.gpu_type}};
    int order = compare_lines(a, b);
    if (order == 0)
        order = COMPARE(a->cell->slice->period.from, b->cell->slice->period.from);
    return order ? order : lines_compare_names(names, G_N_ELEMENTS(names));
}

static void list_usage(Assessment *assessment) {
    const BillUsage *usage = assessment->usage;
    for (guint i = 0; i < usage->cells->len; i++) {
        UsageCell *cell = usage->cells->pdata[i];
        for (guint j = 0; j < cell->charges->len; j++) {
            BillItem item = {cell, NULL, cell->slice->account, cell->slice->first,
                             g_array_index(cell->charges, Charge, j)};
            item.charge.resource = g_intern_string(item.charge.resource);
            item.priced = charger_prices_doubt(usage->charger, item.charge.doubt);
            if (item.charge.quantity != 0)
                g_array_append_val(assessment->items, item);
        }
    }
    g_array_sort(assessment->items, compare_items);
}

static void list_one_offs(Assessment *assessment) {
    for (guint i = 0; i < assessment->one_offs->len; i++) {
        const Line *line = &g_array_index(assessment->one_offs, Line, i);
        const BillItem item = {.one_off = line,
                               .account = charger_one_off_account(assessment->usage->charger, line),
                               .time = line->date,
                               .priced = true,
                               .amount = line->amount};
        g_array_append_val(assessment->items, item);
    }
}

/* The end of the items from `first`, below `count`, that compare equal to it. */
static size_t end_of(const Assessment *assessment, size_t first, size_t count,
                     int (*compare)(const BillItem *, const BillItem *)) {
    size_t end = first + 1;
    while (end < count && compare(item_at(assessment, first), item_at(assessment, end)) == 0)
        end++;
    return end;
}

/* The covered quantities come first in the running total, so that both the line and its prepaid part multiply out. */
static void price_line(const Assessment *assessment, size_t first, size_t end) {
    const BillItem *head = item_at(assessment, first);
    RunningProduct total = {charge_price(&head->charge), quantity_per_hour(head->charge.resource), item_decimals(head)};
    for (BillItem *item = item_at(assessment, first); item < item_at(assessment, end); item++)
        item->prepaid_hours = running_product_add(&total, item->covered);
    for (BillItem *item = item_at(assessment, first); item < item_at(assessment, end); item++)
        item->amount = item->prepaid_hours + running_product_add(&total, item->charge.quantity - item->covered);
}

static void price_usage(const Assessment *assessment, size_t count) {
    for (size_t first = 0, end; first < count; first = end) {
        end = end_of(assessment, first, count, compare_lines);
        if (item_at(assessment, first)->priced)
            price_line(assessment, first, end);
    }
    for (size_t first = 0, end; first < count; first = end) {
        end = end_of(assessment, first, count, compare_payers);
        const BillItem *head = item_at(assessment, first);
        RunningProduct discount = {head->account->discount, ALL_PERCENT, item_decimals(head)};
        for (BillItem *item = item_at(assessment, first); item < item_at(assessment, end); item++)
            item->discount = running_product_add(&discount, item->amount - item->prepaid_hours);
    }
}

/* One of the lines that an item gives. */
static Line item_line(const BillItem *item, ItemKind kind, Period period) {
    const BillingAccount *account = item->account;
    const Rate *rate = item->charge.rate;
    if (kind == ITEM_ONE_OFF)
        return *item->one_off;
    Line line = {.kind = kind,
                 .payer = account->payer,
                 .period = period,
                 .project = account->project,
                 .cluster = account->cluster,
                 .queue = account->queue,
                 .resource = item->cell ? item->charge.resource : item->one_off->resource,
                 .group = item->cell ? item->cell->group : 0,
                 .price = NO_DECIMAL,
                 .amount = -item->prepaid_money};
    if (kind == ITEM_PREPAID_MONEY)
        return line;
    if (kind == ITEM_DISCOUNT) {
        line.price = account->discount;
        line.amount = -item->discount;
        return line;
    }
    line.reason = item->cell ? item->cell->reservation : NULL;
    line.doubt = item->charge.doubt;
    line.reserved = item->charge.reserved;
    line.price = charge_price(&item->charge);
    line.qos = rate ? rate->qos : NULL;
    line.price_from = rate && rate->from > period.from ? rate->from : 0;
    line.quantity = kind == ITEM_USAGE ? item->charge.quantity : -item->covered;
    line.amount = kind == ITEM_USAGE ? item->amount : -item->prepaid_hours;
    if (!item->priced)
        line.amount = NO_DECIMAL;
    return line;
}

static bool gives_line(const BillItem *item, ItemKind kind) {
    switch (kind) {
    case ITEM_USAGE:
        return item->cell != NULL;
    case ITEM_PREPAID_HOURS:
        return item->covered != 0 && item->priced;
    case ITEM_DISCOUNT:
        return item->discount != 0;
    case ITEM_PREPAID_MONEY:
        return item->prepaid_money != 0;
    default:
        return kind == ITEM_ONE_OFF && item->one_off;
    }
}

/* Splits a line among funds. *total is what they have shared so far: each gets the growth of its part of that, so
 * that in the end it has its percentage of the whole, rounded once. The payer's own fund code takes what is left. */
static void split_line(Line line, const FundSpan *span, Decimal *total, int decimals, LineSums *sums) {
    const Decimal before = *total, after = before + line_amount(&line);
    *total = after;
    Line rest = line;
    Decimal percent = 0, given = 0;
    for (guint i = 0; span->percent <= ALL_PERCENT && i < span->funds->len; i++) {
        const Fund *fund = &g_array_index(span->funds, Fund, i);
        percent += fund->percent;
        const Decimal due = decimal_scale(percent, after, ALL_PERCENT, decimals) -
                            decimal_scale(percent, before, ALL_PERCENT, decimals);
        Line part = line;
        part.fund = fund->code;
        part.quantity =
            decimal_scale(percent, line.quantity, ALL_PERCENT, DECIMAL_PLACES) - (line.quantity - rest.quantity);
        rest.quantity -= part.quantity;
        if (line.amount != NO_DECIMAL) {
            part.amount = due - given;
            rest.amount -= part.amount;
        }
        given = due;
        line_sums_add(sums, part);
    }
    if (span->percent != ALL_PERCENT)
        line_sums_add(sums, rest);
}

/* For items that share their running totals. */
static void add_lines(const Assessment *assessment, size_t first, size_t end, LineSums *sums) {
    g_autoptr(GHashTable) totals = struct_map_new();
    for (ItemKind kind = ITEM_USAGE; kind <= ITEM_ONE_OFF; kind++) {
        for (const BillItem *item = item_at(assessment, first); item < item_at(assessment, end); item++) {
            if (!gives_line(item, kind))
                continue;
            Line line = item_line(item, kind, assessment->usage->period);
            if (!item->account->funds) {
                line_sums_add(sums, line);
                continue;
            }
            const FundSpan *span = fund_span_at(item->account->funds, item->time);
            if (span->percent != ALL_PERCENT && line_amount(&line) > 0)
                line.unfunded = MAX(item->time, 1);
            split_line(line, span, struct_map_at(totals, span, sizeof(Decimal)), item_decimals(item), sums);
        }
    }
}

/* Each one-off is split by itself, so that the cents of usage do not depend on which one-offs an invoice has. */
static GArray *make_lines(const Assessment *assessment, size_t usage_count) {
    LineSums *sums = line_sums_new();
    for (size_t first = 0, end; first < assessment->items->len; first = end) {
        end = first < usage_count ? end_of(assessment, first, usage_count, compare_payers) : first + 1;
        const UsageCell *cell = item_at(assessment, first)->cell;
        if (!cell || cell->selected)
            add_lines(assessment, first, end, sums);
    }
    return line_sums_finish(sums);
}

Assessment *assessment_new(const Scope *scope, const BillQuery *query, GArray *one_offs, Meters *meters,
                           GError **error) {
    BillUsage *usage = bill_usage_new(scope, query, error);
    if (!usage)
        return NULL;
    Assessment *assessment = g_new(Assessment, 1);
    *assessment = (Assessment){usage, one_offs ? g_array_ref(one_offs) : lines_new(),
                               g_array_new(false, false, sizeof(BillItem))};
    list_usage(assessment);
    const size_t usage_count = assessment->items->len;
    list_one_offs(assessment);
    g_autoptr(GPtrArray) drawing = prepaid_order(assessment->items);
    prepaid_draw_hours(drawing, usage->period, scope->zone, meters);
    price_usage(assessment, usage_count);
    prepaid_draw_money(drawing, usage->period, scope->zone, meters);
    prepaid_reconcile(drawing);
    assessment->lines = make_lines(assessment, usage_count);
    return assessment;
}

void assessment_free(Assessment *assessment) {
    if (!assessment)
        return;
    g_array_unref(assessment->lines);
    g_array_unref(assessment->items);
    g_array_unref(assessment->one_offs);
    bill_usage_free(assessment->usage);
    g_free(assessment);
}

bool assessment_has_no_clash(const Assessment *assessment, GError **error) {
    if (assessment->usage->clash)
        g_propagate_error(error, g_error_copy(assessment->usage->clash));
    return !assessment->usage->clash;
}

static bool is_budget_at(const Allocation *allocation, Time time) {
    return allocation->kind == ALLOCATION_BUDGET && period_holds(allocation->period, time);
}

static void count_hours(const AccountSlice *slice, Period when, const Zone *zone, Meters *meters) {
    const GPtrArray *allocations = slice->account->allocations;
    for (guint i = 0; allocations && i < allocations->len; i++) {
        const Allocation *budget = allocations->pdata[i];
        if (!is_budget_at(budget, slice->first) || allocation_is_money(budget))
            continue;
        const UnitUsage *held = &slice->units[i];
        meters_count(meters, budget, allocation_term(budget, zone, slice->first), when,
                     (MeterCount){held->quantity, held->quantity, held->incomplete ? OMITTED_UNKNOWN : 0});
    }
}

static void count_money(const BillItem *item, Decimal cost, Period when, const Zone *zone, Meters *meters) {
    const GPtrArray *allocations = item->account->allocations;
    for (guint i = 0; i < allocations->len; i++) {
        const Allocation *budget = allocations->pdata[i];
        if (!is_budget_at(budget, item->time) || !allocation_is_money(budget))
            continue;
        const Period term = allocation_term(budget, zone, item->time);
        if (currency_continues(item->account->edition->terms->currency, budget->currency))
            meters_count(meters, budget, term, when, (MeterCount){cost, cost, item->priced ? 0 : OMITTED_UNKNOWN});
        else
            meters_count(meters, budget, term, when, (MeterCount){.omitted = OMITTED_CURRENCY});
    }
}

void assessment_count_budgets(const Assessment *assessment, const Zone *zone, GHashTable *forgiven, Meters *meters) {
    const BillUsage *usage = assessment->usage;
    for (guint i = 0; i < usage->slices->len; i++)
        count_hours(usage->slices->pdata[i], usage->period, zone, meters);
    for (guint i = 0; i < assessment->items->len; i++) {
        const BillItem *item = item_at(assessment, i);
        if (!item->cell || !item->account->allocations)
            continue;
        const Decimal *share = forgiven ? g_hash_table_lookup(forgiven, item->account->payer) : NULL;
        Decimal cost = bill_item_cost(item);
        if (share)
            cost -= decimal_scale(*share, cost - item->prepaid_money, DECIMAL_ONE, DECIMAL_PLACES);
        count_money(item, cost, usage->period, zone, meters);
    }
}
