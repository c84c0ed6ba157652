#include "analyze/billing/prepaid.h"

#include "analyze/billing/lines.h"

/* Fractions of a quantity are counted in these, which keeps their products inside 128 bits. */
#define WHOLE ((Wide)1000000000000000)

/* The term of a prepaid allocation that is in force. */
typedef struct {
    const Allocation *allocation;
    size_t index; /* in its account's allocations */
    Period term;
    Wide size;
    bool is_last; /* of those that are drawn in turn: usage that it cannot cover is demand on it too */
} OpenTerm;

static int compare_terms(gconstpointer left, gconstpointer right) {
    const OpenTerm *a = left, *b = right;
    if (a->term.to != b->term.to)
        return COMPARE(a->term.to, b->term.to);
    /* Hours are good for less than money is, so they go first. */
    const int by_unit = allocation_is_money(a->allocation) - allocation_is_money(b->allocation);
    return by_unit ? by_unit : strcmp(a->allocation->key, b->allocation->key);
}

/* Of OpenTerm, in the order in which `item` draws on them. */
static GArray *open_terms(const BillItem *item, const Zone *zone) {
    GArray *terms = g_array_new(false, false, sizeof(OpenTerm));
    const GPtrArray *allocations = item->account->allocations;
    for (guint i = 0; i < allocations->len; i++) {
        const Allocation *allocation = allocations->pdata[i];
        if (allocation->kind != ALLOCATION_PREPAID || !period_holds(allocation->period, item->time))
            continue;
        const Period term = allocation_term(allocation, zone, item->time);
        const OpenTerm open = {allocation, i, term, allocation_size(allocation, term)};
        g_array_append_val(terms, open);
    }
    g_array_sort(terms, compare_terms);
    for (guint i = 0; i < terms->len; i++) {
        OpenTerm *open = &g_array_index(terms, OpenTerm, i);
        open->is_last = true;
        for (guint later = i + 1; open->is_last && later < terms->len; later++)
            open->is_last =
                !allocation_is_drawn_in_turn(open->allocation, g_array_index(terms, OpenTerm, later).allocation);
    }
    return terms;
}

static Wide left_of(const OpenTerm *open, const Meters *meters) {
    return MAX(open->size - meters_used(meters, open->allocation, open->term), 0);
}

static bool has_prepaid(const BillingAccount *account) {
    for (guint i = 0; account->allocations && i < account->allocations->len; i++)
        if (((const Allocation *)account->allocations->pdata[i])->kind == ALLOCATION_PREPAID)
            return true;
    return false;
}

/* Items of one account and slice end up side by side. The sort is stable, so each keeps the order of its lines. */
static int compare_times(gconstpointer left, gconstpointer right) {
    const BillItem *a = *(const BillItem *const *)left, *b = *(const BillItem *const *)right;
    if (a->time != b->time || a->account == b->account)
        return COMPARE(a->time, b->time);
    const Owner *x = &a->account->owner, *y = &b->account->owner;
    const char *const names[][2] = {{x->project, y->project},
                                    {x->cluster->name, y->cluster->name},
                                    {x->queue, y->queue},
                                    {x->user, y->user},
                                    {x->qos, y->qos},
                                    {x->wckey, y->wckey},
                                    {x->job_group, y->job_group}};
    const int by_name = lines_compare_names(names, G_N_ELEMENTS(names));
    if (by_name)
        return by_name;
    return x->index != y->index ? COMPARE(x->index, y->index) : COMPARE(a->account->index, b->account->index);
}

GPtrArray *prepaid_order(GArray *items) {
    GPtrArray *drawing = g_ptr_array_new();
    for (guint i = 0; i < items->len; i++) {
        BillItem *item = &g_array_index(items, BillItem, i);
        if (has_prepaid(item->account))
            g_ptr_array_add(drawing, item);
    }
    g_ptr_array_sort(drawing, compare_times);
    return drawing;
}

/* The items of one account and slice, while hours are drawn for them. */
typedef struct {
    BillItem *const *items;
    size_t count;
    Wide *open; /* for each: the quantity that nothing covers yet */
} Visit;

static size_t visit_end(const GPtrArray *items, size_t first) {
    const BillItem *head = items->pdata[first];
    size_t end = first + 1;
    while (end < items->len && ((const BillItem *)items->pdata[end])->account == head->account &&
           ((const BillItem *)items->pdata[end])->time == head->time)
        end++;
    return end;
}

/* What is free draws on nothing. What has no price does, so that hours can be awarded without a rate card. */
static bool takes_hours(const BillItem *item) {
    if (!item->cell)
        return false;
    return item->charge.doubt == DOUBT_NO_PRICE || (item->priced && item->charge.rate->price > 0);
}

static void cover(const Visit *visit, size_t index, Wide quantity) {
    visit->items[index]->covered += quantity;
    visit->open[index] -= quantity;
}

/* Each of these returns what it used of `left`, and as the demand what it would have taken to cover all. */

static MeterCount cover_resource(const Visit *visit, const char *unit, Wide left) {
    Wide used = 0, needed = 0;
    for (size_t i = 0; i < visit->count; i++) {
        if (!takes_hours(visit->items[i]) || !charge_is_for(&visit->items[i]->charge, unit))
            continue;
        needed += visit->open[i];
        const Wide quantity = MIN(visit->open[i], left - used);
        cover(visit, i, quantity);
        used += quantity;
    }
    return (MeterCount){used, needed};
}

static Wide fraction_of(Wide part, Wide whole) {
    while (whole > WHOLE * DECIMAL_ONE / 100) {
        part /= 10;
        whole /= 10;
    }
    return whole > 0 ? part * WHOLE / whole : 0;
}

/* Nodes and billing units stand for the whole job, so they cover the same share of each of its charges. */
static MeterCount cover_whole_jobs(const Visit *visit, Wide held, Wide left) {
    Wide open_share = 0;
    for (size_t i = 0; i < visit->count; i++)
        if (takes_hours(visit->items[i]))
            open_share = MAX(open_share, fraction_of(visit->open[i], visit->items[i]->charge.quantity));
    const Wide needed = decimal_scale(open_share, held, WHOLE, DECIMAL_PLACES), used = MIN(needed, left);
    for (size_t i = 0; used > 0 && i < visit->count; i++)
        if (takes_hours(visit->items[i]))
            cover(visit, i, decimal_scale(fraction_of(used, needed), visit->open[i], WHOLE, DECIMAL_PLACES));
    return (MeterCount){used, needed};
}

static bool is_priced_by(const Visit *visit, const char *unit) {
    for (size_t i = 0; i < visit->count; i++)
        if (takes_hours(visit->items[i]) && !charge_is_for(&visit->items[i]->charge, unit))
            return false;
    return true;
}

/* Money that ends sooner goes before hours. It is only set aside here, since no amount is rounded yet. */
static Wide set_aside_money(const Visit *visit, Decimal left) {
    Decimal used = 0;
    for (size_t i = 0; i < visit->count; i++) {
        const BillItem *item = visit->items[i];
        if (!item->cell) {
            used += CLAMP(item->amount, 0, left - used);
            continue;
        }
        if (!item->priced)
            continue;
        const Decimal list =
            quantity_cost(item->charge.resource, visit->open[i], item->charge.rate->price, DECIMAL_PLACES);
        const Decimal cost = decimal_scale(ALL_PERCENT - item->account->discount, list, ALL_PERCENT, DECIMAL_PLACES);
        const Decimal paid = MIN(cost, left - used);
        if (paid > 0)
            visit->open[i] -= decimal_scale(fraction_of(paid, cost), visit->open[i], WHOLE, DECIMAL_PLACES);
        used += paid;
    }
    return used;
}

static void draw_hours(const Visit *visit, const OpenTerm *open, Period when, Meters *meters) {
    const UsageCell *cell = visit->items[0]->cell;
    const char *unit = open->allocation->unit;
    if (!cell)
        return;
    const UnitUsage *held = &cell->slice->units[open->index];
    const Wide left = left_of(open, meters);
    const bool whole_jobs = resource_is_whole_job(unit) && !is_priced_by(visit, unit);
    MeterCount drawn = whole_jobs ? cover_whole_jobs(visit, held->quantity, left) : cover_resource(visit, unit, left);
    if (!open->is_last)
        drawn.demand = drawn.used;
    drawn.omitted = held->incomplete ? OMITTED_UNKNOWN : 0;
    meters_count(meters, open->allocation, open->term, when, drawn);
}

void prepaid_draw_hours(const GPtrArray *items, Period when, const Zone *zone, Meters *meters) {
    g_autoptr(Meters) set_aside = meters_new();
    for (size_t first = 0, end; first < items->len; first = end) {
        end = visit_end(items, first);
        g_autofree Wide *open = g_new(Wide, end - first);
        const Visit visit = {(BillItem *const *)items->pdata + first, end - first, open};
        for (size_t i = 0; i < visit.count; i++)
            open[i] = visit.items[i]->charge.quantity;
        g_autoptr(GArray) terms = open_terms(visit.items[0], zone);
        for (guint i = 0; i < terms->len; i++) {
            const OpenTerm *term = &g_array_index(terms, OpenTerm, i);
            const Allocation *allocation = term->allocation;
            if (!allocation_is_money(allocation)) {
                draw_hours(&visit, term, when, meters);
                continue;
            }
            const Decimal left = left_of(term, meters) - meters_used(set_aside, allocation, term->term);
            meters_count(set_aside, allocation, term->term, when, (MeterCount){set_aside_money(&visit, left)});
        }
    }
}

void prepaid_draw_money(const GPtrArray *items, Period when, const Zone *zone, Meters *meters) {
    for (size_t first = 0, end; first < items->len; first = end) {
        end = visit_end(items, first);
        g_autoptr(GArray) terms = open_terms(items->pdata[first], zone);
        for (guint i = 0; i < terms->len; i++) {
            const OpenTerm *term = &g_array_index(terms, OpenTerm, i);
            for (size_t at = first; at < end && allocation_is_money(term->allocation); at++) {
                BillItem *item = items->pdata[at];
                const Decimal open = MAX(bill_item_cost(item) - item->prepaid_money, 0);
                const Decimal paid = MIN(open, left_of(term, meters));
                item->prepaid_money += paid;
                const Decimal demand = term->is_last ? open : paid;
                meters_count(meters, term->allocation, term->term, when,
                             (MeterCount){paid, item->one_off ? 0 : demand});
            }
        }
    }
}

/* The quantity of the item that hours or money paid for. */
static Wide prepaid_quantity(const BillItem *item) {
    const Wide rest = item->charge.quantity - item->covered;
    if (item->prepaid_money == 0)
        return item->covered;
    return item->covered +
           decimal_scale(fraction_of(item->prepaid_money, bill_item_cost(item)), rest, WHOLE, DECIMAL_PLACES);
}

/* CPU-hours count as prepaid as far as the charge that stands for them is. */
void prepaid_reconcile(const GPtrArray *items) {
    for (guint i = 0; i < items->len; i++) {
        const BillItem *item = items->pdata[i];
        if (!item->cell || !item->priced)
            continue;
        const char *resource = item->charge.resource;
        Wide all = 0;
        bool has_cpus = false;
        for (guint j = 0; j < item->cell->charges->len; j++) {
            const Charge *charge = &g_array_index(item->cell->charges, Charge, j);
            has_cpus |= charge->rate && g_str_equal(charge->resource, "cpu");
            if (charge->rate && g_str_equal(charge->resource, resource))
                all += charge->quantity;
        }
        if (has_cpus ? !g_str_equal(resource, "cpu") : !resource_is_whole_job(resource))
            continue;
        CpuTime *time = &item->cell->cpu_time;
        const Wide billed = time->by_treatment[TREAT_BILLED];
        const Wide prepaid = decimal_scale(fraction_of(prepaid_quantity(item), all), billed, WHOLE, DECIMAL_PLACES);
        time->prepaid = MIN(time->prepaid + prepaid, billed);
    }
}
