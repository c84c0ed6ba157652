#include "analyze/billing/charges.h"

#include "core/run/holding.h"

/* The charges that a slice can have besides one for each allotment. */
enum { OTHER_CHARGES_MAX = 4 };

static bool is_gpu_type(const char *resource) {
    return g_str_has_prefix(resource, "gpu:");
}

bool charge_is_for(const Charge *charge, const char *resource) {
    if (g_ascii_strcasecmp(charge->resource, resource) == 0)
        return true;
    return charge->gpu_type && (g_str_equal(resource, "gpu") || g_ascii_strcasecmp(charge->gpu_type, resource) == 0);
}

static bool counts_while_reserved(const BillingAccount *account, const Holding *holding) {
    if (account->license_hours == LICENSES_BY_SETTING || !g_str_has_prefix(holding->name, "license:"))
        return !holding->whole_run;
    return account->license_hours == LICENSES_WHILE_RESERVED;
}

static Wide holding_quantity(const BillingAccount *account, const Holding *holding, RunPart part) {
    if (!counts_while_reserved(account, holding))
        return holding_held_integral(holding, part.micros);
    return holding_reserved_integral(holding, part.before + part.micros) -
           holding_reserved_integral(holding, part.before);
}

void priced_slice_clear(PricedSlice *slice) {
    g_free(slice->allotments);
    g_free(slice->charges);
    *slice = (PricedSlice){0};
}

static Allotment *add_allotment(PricedSlice *slice, const char *resource) {
    if (slice->allotment_count == slice->room) {
        slice->room = 2 * slice->room + ALLOTTED_ALWAYS;
        slice->allotments = g_renew(Allotment, slice->allotments, slice->room);
        slice->charges = g_renew(Charge, slice->charges, slice->room + OTHER_CHARGES_MAX);
    }
    slice->allotments[slice->allotment_count] = (Allotment){resource};
    return &slice->allotments[slice->allotment_count++];
}

void priced_slice_reset(PricedSlice *slice) {
    static const char *const ALWAYS[ALLOTTED_ALWAYS] = {"cpu", "node", "mem_gib", "gpu", "billing"};
    *slice = (PricedSlice){.allotments = slice->allotments, .charges = slice->charges, .room = slice->room};
    for (size_t i = 0; i < ALLOTTED_ALWAYS; i++)
        add_allotment(slice, ALWAYS[i]);
}

static Allotment *find_allotment(const PricedSlice *slice, const char *resource) {
    for (size_t i = 0; i < slice->allotment_count; i++)
        if (g_ascii_strcasecmp(slice->allotments[i].resource, resource) == 0)
            return &slice->allotments[i];
    return NULL;
}

Allotment *priced_slice_allotment(PricedSlice *slice, const char *resource) {
    Allotment *found = find_allotment(slice, resource);
    return found ? found : add_allotment(slice, resource);
}

Wide priced_slice_quantity(const PricedSlice *slice, const char *resource) {
    const Allotment *found = find_allotment(slice, resource);
    if (found)
        return found->quantity;
    return slice->holdings_unknown ? UNKNOWN : 0;
}

static Wide count_quantity(int64_t count, RunPart part) {
    return count == UNKNOWN ? UNKNOWN : quantity_of_count(count, part.micros);
}

static Wide memory_quantity(const Run *run, RunPart part) {
    const Shape *shape = run->shape;
    if (shape->mem_bytes == UNKNOWN)
        return run_reserves_no_memory(run) ? 0 : UNKNOWN;
    return shape_memory_integral(shape, part.before + part.micros) - shape_memory_integral(shape, part.before);
}

static void allot(const BillingAccount *account, const Run *run, RunPart part, PricedSlice *slice) {
    const Shape *shape = run->shape;
    slice->micros = part.micros;
    slice->allotments[ALLOTTED_CPUS].quantity = count_quantity(shape->cpus, part);
    slice->allotments[ALLOTTED_NODES].quantity = count_quantity(shape->nodes, part);
    slice->allotments[ALLOTTED_MEMORY].quantity = memory_quantity(run, part);
    slice->allotments[ALLOTTED_GPUS].quantity = count_quantity(shape->gpus, part);
    slice->allotments[ALLOTTED_BILLING].quantity = count_quantity(shape->billing, part);
    slice->memory_assumed = shape->mem_assumed;
    /* An export that does not count GPUs has no AllocTRES, so it is silent on their types and on licences too. */
    slice->holdings_unknown = shape->gpus == UNKNOWN && shape->holding_count == 0;
    for (uint32_t i = 0; i < shape->holding_count; i++) {
        const Holding *holding = &shape->holdings[i];
        if (!holding->resource)
            continue;
        Allotment *allotment = add_allotment(slice, holding->resource);
        allotment->quantity = holding->peak == UNKNOWN ? UNKNOWN : holding_quantity(account, holding, part);
        allotment->reserved =
            holding->reserved && !is_gpu_type(holding->resource) && counts_while_reserved(account, holding);
    }
}

/* One slice, while its charges are listed. */
typedef struct {
    const ReadyEdition *edition;
    const PriceSet *set;
    PricedSlice *slice;
} Pricing;

/* `rate` is NULL if there is no price. What is free costs nothing, however much of it was held. */
static void add_charge(PricedSlice *slice, Allotment allotment, const Rate *rate) {
    Charge charge = {.resource = rate ? rate->resource : allotment.resource,
                     .rate = rate,
                     .doubt = rate ? DOUBT_NONE : DOUBT_NO_PRICE};
    if (allotment.quantity != UNKNOWN) {
        charge.gpu_type = is_gpu_type(allotment.resource) ? allotment.resource : NULL;
        charge.reserved = allotment.reserved;
        charge.quantity = allotment.quantity;
    } else if (!rate || rate->price > 0) {
        charge.doubt = DOUBT_NO_QUANTITY;
        charge.quantity = quantity_of_count(1, slice->micros);
    } else {
        return;
    }
    slice->charges[slice->count++] = charge;
}

static void add_memory(PricedSlice *slice, const Rate *rate) {
    const Allotment memory = slice->allotments[ALLOTTED_MEMORY];
    if (memory.quantity != 0)
        add_charge(slice, memory, rate);
    if (memory.quantity > 0 && slice->memory_assumed)
        slice->charges[slice->count - 1].doubt = DOUBT_ASSUMED;
}

static const Rate *holding_rate(const Pricing *pricing, const Allotment *holding) {
    const bool has_no_fallback = pricing->edition->terms->rules == RULES_OF_FORMAT_1 ||
                                 (holding->quantity == UNKNOWN && !price_set_find(pricing->set, holding->resource));
    if (has_no_fallback)
        return price_set_find(pricing->set, holding->resource);
    return price_set_rate(pricing->set, holding->resource);
}

/* Nothing is free by accident: a card that prices one licence, or GPUs, was meant to price their like too. */
static bool lacks_a_price(const Pricing *pricing, const Allotment *holding) {
    const ReadyEdition *edition = pricing->edition;
    if (edition->terms->rules == RULES_OF_FORMAT_1 || holding_rate(pricing, holding))
        return false;
    if (resource_shares_a_gpu(holding->resource))
        return edition->prices_gpus && !pricing->set->node;
    return edition->prices_licenses && g_str_has_prefix(holding->resource, "license:");
}

/* Returns the quantity of the GPUs that no row for a type or for `gpu` covers. */
static Wide add_gpus_and_holdings(const Pricing *pricing, bool by_billing) {
    const PriceSet *set = pricing->set;
    PricedSlice *slice = pricing->slice;
    Allotment other_gpus = slice->allotments[ALLOTTED_GPUS];
    for (size_t i = ALLOTTED_ALWAYS; i < slice->allotment_count; i++) {
        const Allotment *holding = &slice->allotments[i];
        const Rate *rate = holding_rate(pricing, holding);
        if (!rate)
            continue;
        add_charge(slice, *holding, rate);
        if (is_gpu_type(holding->resource) && holding->quantity > 0 && other_gpus.quantity > 0)
            other_gpus.quantity = MAX(other_gpus.quantity - holding->quantity, 0);
    }
    if (set->gpu && (other_gpus.quantity > 0 || (other_gpus.quantity == UNKNOWN && !by_billing)))
        add_charge(slice, other_gpus, set->gpu);
    const Rate *unseen = slice->holdings_unknown && !by_billing ? price_set_any_holding(set) : NULL;
    if (unseen)
        add_charge(slice, (Allotment){.quantity = UNKNOWN}, unseen);
    return set->gpu ? 0 : other_gpus.quantity;
}

static void add_charges(const Charger *charger, const Pricing *pricing) {
    const PriceSet *set = pricing->set;
    PricedSlice *slice = pricing->slice;
    const Allotment *allotted = slice->allotments;
    const bool by_billing = set->billing && allotted[ALLOTTED_BILLING].quantity != UNKNOWN;
    if (set->cpu)
        add_charge(slice, allotted[ALLOTTED_CPUS], set->cpu);
    if (set->node)
        add_charge(slice, allotted[ALLOTTED_NODES], set->node);
    if (set->mem_gib)
        add_memory(slice, set->mem_gib);
    const Wide other_gpus = add_gpus_and_holdings(pricing, by_billing);
    if (by_billing && slice->count) {
        slice->clash[0] = set->billing;
        slice->clash[1] = slice->charges[0].rate;
        slice->count = 0;
    } else if (by_billing) {
        add_charge(slice, allotted[ALLOTTED_BILLING], set->billing);
    }

    slice->treatment = TREAT_UNPRICED;
    for (size_t i = 0; i < slice->count; i++)
        if (charger_prices_doubt(charger, slice->charges[i].doubt))
            slice->treatment = TREAT_BILLED;
    if (slice->treatment == TREAT_UNPRICED && (!set->cpu || slice->clash[0]))
        add_charge(slice, (Allotment){"cpu", MAX(allotted[ALLOTTED_CPUS].quantity, 0)}, NULL);
    if (other_gpus > 0 && !set->node && !by_billing)
        add_charge(slice, (Allotment){"gpu", other_gpus}, NULL);
    for (size_t i = ALLOTTED_ALWAYS; i < slice->allotment_count && !by_billing; i++)
        if (lacks_a_price(pricing, &allotted[i]))
            add_charge(slice, allotted[i], NULL);
}

bool charges_next_slice(const Charger *charger, BillingAccount *account, const Run *run, Period *rest,
                        PricedSlice *slice) {
    if (rest->from == UNKNOWN || run->elapsed <= 0 || !run_ran_in(run, *rest))
        return false;
    const bool dated = run->start != UNKNOWN;
    const Time from = MAX(rest->from, run->start);
    const PriceSet *set = billing_account_prices(account, dated ? from : TIME_MAX);
    priced_slice_reset(slice);
    slice->period = dated ? (Period){from, MIN(rest->to, set->period.to)} : ALL_TIME;
    rest->from = slice->period.to < rest->to ? slice->period.to : UNKNOWN;
    allot(account, run, run_part(run, slice->period), slice);
    slice->treatment = charger_treatment(charger, account, run);
    if (slice->treatment == TREAT_BILLED)
        add_charges(charger, &(Pricing){account->edition, set, slice});
    return true;
}

/* Charges grow in step with the allotments, but for three things. An unknown quantity counts by runs. A clash leaves
 * only some runs unpriced. And without a price for what every run holds, those that hold nothing priced are listed. */
bool charges_of_sum(const Charger *charger, BillingAccount *account, PricedSlice *slice) {
    const PriceSet *set = billing_account_prices(account, slice->period.from);
    const bool may_be_unknown[ALLOTTED_ALWAYS] = {
        [ALLOTTED_NODES] = !set->node, [ALLOTTED_MEMORY] = !set->mem_gib, [ALLOTTED_BILLING] = !set->billing};
    for (size_t i = 0; i < slice->allotment_count; i++)
        if (slice->allotments[i].quantity == UNKNOWN && !(i < ALLOTTED_ALWAYS && may_be_unknown[i]))
            return false;
    slice->treatment = account->treatment;
    if (slice->treatment == TREAT_BILLED)
        add_charges(charger, &(Pricing){account->edition, set, slice});
    return !slice->clash[0] && (slice->treatment != TREAT_BILLED || set->cpu || set->node || set->billing);
}
