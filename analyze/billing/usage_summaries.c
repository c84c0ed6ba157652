/* Takes a period's usage from the ledger's summaries, which hold what each owner was allocated by day and month.
 *
 * The period is cut wherever a price, allocation or fund changes. In each stretch an account's allotments are summed,
 * less those of the states that are waived, and priced as one. The summaries cannot tell which run came first, nor one
 * job from another. Wherever that could change an amount, they do not answer. */
#include "analyze/billing/usage_scan.h"
#include "analyze/measure/summaries.h"
#include "core/run/holding.h"

const Owner **bill_stand_ins(const Runs *runs, const ProjectList *projects) {
    const GPtrArray *owners = runs_owners(runs);
    const Owner **stand_ins = g_new(const Owner *, owners->len + 1);
    g_autoptr(GHashTable) firsts =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
    for (guint i = 0; i < owners->len; i++) {
        const Owner *owner = owners->pdata[i];
        const void *const names[] = {owner->cluster, g_intern_string(owner->project), g_intern_string(owner->queue),
                                     g_intern_string(owner->qos), project_list_member(projects, owner)};
        g_autoptr(GBytes) key = g_bytes_new(names, sizeof names);
        if (!g_hash_table_contains(firsts, key))
            g_hash_table_insert(firsts, g_bytes_ref(key), (void *)owner);
        stand_ins[i] = g_hash_table_lookup(firsts, key);
    }
    return stand_ins;
}

typedef struct {
    BillingAccount *account; /* NULL if it has nothing in the stretch */
    PricedSlice slice;
    Wide waived_cpus;
} AccountSum;

typedef struct {
    UsageScan *scan;
    const Terms *terms;
    GArray *sums;      /* of AccountSum, by BillingAccount.index */
    double stray_gpus; /* seconds by type, less those of all. Above 0, some run has more by type than in all. */
} SummedUsage;

static void account_sum_clear(void *sum) {
    priced_slice_clear(&((AccountSum *)sum)->slice);
}

static Wide quantity_of_seconds(const char *resource, double seconds) {
    const Wide per_second = quantity_per_hour(resource) / HOUR;
    const double whole = floor(seconds);
    return (Wide)whole * per_second + llround((seconds - whole) * (double)per_second);
}

/* Summaries are doubles, which are exact for whole seconds of MiB, or of thousandths of anything else. Only a suspended
 * run that spans midnight has parts that are not whole. Their sum can be off in its last bits, which would tip an
 * amount that ends in exactly half a cent. */
static void mend_last_bits(Allotment *allotment) {
    const Wide grain = (Wide)(g_str_equal(allotment->resource, "mem_gib") ? MIB : 1) * MICROS;
    const Wide nearest = (allotment->quantity + grain / 2) / grain * grain;
    if (allotment->quantity != UNKNOWN && ABS(allotment->quantity - nearest) < grain / 2000)
        allotment->quantity = nearest;
}

/* `seconds` is NAN if some run does not say. */
static void add_seconds(Allotment *allotment, double seconds) {
    if (isnan(seconds) || allotment->quantity == UNKNOWN)
        allotment->quantity = UNKNOWN;
    else if (seconds != 0)
        allotment->quantity += quantity_of_seconds(allotment->resource, seconds);
}

static double known_seconds(const Sums *sums, const ResourceSums *of) {
    return of->counted_runs < sums->jobs ? NAN : of->allocated;
}

static bool is_selected(const BillQuery *query, const Owner *owner) {
    return !query->selects_nothing && filter_passes_owner(query->filter, owner);
}

/* NULL if the owner is of no interest. */
static AccountSum *sum_for(const SummedUsage *summed, const Owner *owner) {
    const BillQuery *query = summed->scan->query;
    if (query->owners && !query->owners[owner->index])
        return NULL;
    BillingAccount *account =
        charger_owner_account(summed->scan->usage->charger, query->stand_ins ? query->stand_ins[owner->index] : owner);
    if (!account->allocations && !is_selected(query, owner))
        return NULL;
    if (account->index >= summed->sums->len)
        g_array_set_size(summed->sums, (guint)account->index + 1);
    AccountSum *sum = &g_array_index(summed->sums, AccountSum, account->index);
    if (!sum->account)
        priced_slice_reset(&sum->slice);
    sum->account = account;
    return sum;
}

static void add_summary(Summary *summary, void *data) {
    SummedUsage *summed = data;
    const Sums *sums = &summary->sums;
    const char *resource = summary->resource;
    AccountSum *sum = sum_for(summed, summary->owner);
    if (!sum)
        return;
    const double seconds = known_seconds(sums, &sums->resource);
    if (!resource) {
        Allotment *allotted = sum->slice.allotments;
        add_seconds(&allotted[ALLOTTED_CPUS], seconds);
        add_seconds(&allotted[ALLOTTED_NODES], sums->nodes);
        add_seconds(&allotted[ALLOTTED_MEMORY], known_seconds(sums, &sums->memory));
        add_seconds(&allotted[ALLOTTED_GPUS], known_seconds(sums, &sums->gpu));
        add_seconds(&allotted[ALLOTTED_BILLING], sums->billing);
    } else if (summary->state != STATE_OTHER) {
        if (!sum->account->edition->waived[summary->state])
            return;
        add_seconds(priced_slice_allotment(&sum->slice, resource), -seconds);
        sum->waived_cpus += g_str_equal(resource, "cpu") ? quantity_of_seconds(resource, seconds) : 0;
    } else {
        const bool is_all = g_str_equal(resource, "gpu"), is_untyped = g_str_equal(resource, RESOURCE_UNTYPED_GPUS);
        if (!is_all && !is_untyped)
            add_seconds(priced_slice_allotment(&sum->slice, resource), seconds);
        if (is_untyped || g_str_has_prefix(resource, "gpu"))
            summed->stray_gpus += is_all ? -sums->resource.allocated : sums->resource.allocated;
    }
}

/* What is drawn from a prepaid allocation in all depends on no order if no other could pay instead. But which usage it
 * pays for does. With hours, so then do the cost of the rest, the cents of a discount, and what whole jobs need. */
static bool order_matters(const BillQuery *query, const AccountSum *sum) {
    const GPtrArray *allocations = sum->account->allocations;
    const Allocation *prepaid = NULL;
    bool counts_money = sum->account->discount != 0;
    for (guint i = 0; allocations && i < allocations->len; i++) {
        const Allocation *allocation = allocations->pdata[i];
        counts_money |= allocation_is_money(allocation);
        if (allocation->kind != ALLOCATION_PREPAID || !period_holds(allocation->period, sum->slice.period.from))
            continue;
        if (prepaid || !query->selects_nothing)
            return true;
        prepaid = allocation;
    }
    return prepaid && !allocation_is_money(prepaid) &&
           (counts_money || (resource_is_whole_job(prepaid->unit) && sum->slice.count > 1));
}

static bool waives_what_is_not_kept_apart(const ReadyEdition *edition) {
    for (State state = 0; state < STATE_COUNT; state++)
        if (edition->waived[state] && !summaries_keep_apart(state))
            return true;
    return false;
}

static bool memory_may_be_assumed(const Scope *scope, const Cluster *cluster) {
    if (!cluster_traits(cluster)->reserves_resources)
        return false;
    const HoldingRules rules = holding_rules(scope->settings, cluster->name);
    return rules.mem_unit_assumed || rules.mem_scope_assumed;
}

/* Returns whether that is what its runs would have added. */
static bool add_to_usage(const SummedUsage *summed, AccountSum *sum, Period stretch) {
    UsageScan *scan = summed->scan;
    BillingAccount *account = sum->account;
    PricedSlice *slice = &sum->slice;
    slice->period = stretch;
    for (size_t i = 0; i < slice->allotment_count; i++)
        mend_last_bits(&slice->allotments[i]);
    if (billing_account_prices(account, stretch.from)->mem_gib &&
        memory_may_be_assumed(scan->scope, account->owner.cluster))
        return false;
    if (waives_what_is_not_kept_apart(account->edition) || !charges_of_sum(scan->usage->charger, account, slice) ||
        order_matters(scan->query, sum))
        return false;
    UsageCell *cell =
        usage_scan_cell(scan, account, NULL, stretch.from, is_selected(scan->query, &account->owner), &(Period){0});
    usage_cell_add(cell, slice);
    cell->cpu_time.by_treatment[TREAT_WAIVED] += sum->waived_cpus;
    cell->cpu_time.imported += sum->waived_cpus + MAX(slice->allotments[ALLOTTED_CPUS].quantity, 0);
    for (guint i = 0; account->allocations && i < account->allocations->len; i++)
        if (cell->slice->units[i].incomplete)
            return false;
    return true;
}

static Time next_change(const SummedUsage *summed, Time time) {
    const Terms *terms = summed->terms;
    Time next = slices_at(terms->rates->terms, slices_find(terms->rates->terms, time)).to;
    for (guint i = 0; i < terms->allocations->rows->len; i++)
        next = MIN(next, allocation_next_change(terms->allocations->rows->pdata[i], summed->scan->scope->zone, time));
    const GArray *funds = fund_list_rows(terms->funds);
    for (guint i = 0; i < funds->len && !summed->scan->query->selects_nothing; i++) {
        const Fund *fund = &g_array_index(funds, Fund, i);
        next = MIN(next, fund_span_at(fund_list_spans(terms->funds, fund->name, fund->of_payer), time)->period.to);
    }
    return next;
}

static bool add_stretch(SummedUsage *summed, Period stretch, bool *answered, GError **error) {
    const Scope scope = scope_with_period(summed->scan->scope, stretch);
    g_autoptr(GArray) slices = slices_by_units(stretch, scope.zone, 0);
    g_array_set_size(summed->sums, 0);
    if (!summaries_each(&scope, &(SummaryQuery){slices, NULL, true, add_summary, summed, true}, answered, error))
        return false;
    *answered = *answered && summed->stray_gpus < 0.5;
    for (guint i = 0; *answered && i < summed->sums->len; i++) {
        AccountSum *sum = &g_array_index(summed->sums, AccountSum, i);
        *answered = !sum->account || add_to_usage(summed, sum, stretch);
    }
    return true;
}

typedef struct {
    uint32_t job;
    bool ran;
} JobSighting;

static void sight_job(const Run *batch, size_t count, void *data) {
    JobSighting *sighting = data;
    for (size_t i = 0; i < count; i++)
        sighting->ran |= batch[i].job == sighting->job;
}

bool usage_scan_summaries(UsageScan *scan, bool *answered, GError **error) {
    const Period period = scan->query->period;
    const GArray *credits = scan->query->terms.job_credits;
    JobSighting credited = {0};
    for (guint i = 0; i < credits->len && !credited.ran; i++) {
        credited.job = g_array_index(credits, JobCredit, i).job;
        if (!runs_select(scan->scope->runs, period, WITHOUT_TEXT, (RunSelection){NULL, credited.job}, sight_job,
                         &credited, error))
            return false;
    }
    g_autoptr(GArray) sums = g_array_new(false, true, sizeof(AccountSum));
    g_array_set_clear_func(sums, account_sum_clear);
    const Terms *terms = &g_array_index(scan->query->terms.editions, Edition, 0).terms;
    SummedUsage summed = {scan, terms, sums};
    *answered = !credited.ran && period.from < period.to;
    for (Period stretch = {.to = period.from}; *answered && stretch.to < period.to;) {
        stretch = (Period){stretch.to, MIN(next_change(&summed, stretch.to), period.to)};
        if (!add_stretch(&summed, stretch, answered, error))
            return false;
    }
    return true;
}
