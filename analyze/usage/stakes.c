#include "analyze/usage/stakes.h"

#include "analyze/site/capacity.h"

/* Waiting costs people time but uses up nothing, so it has at most this at stake, and half of that where the mean wait
 * is this long. */
#define WAITING_WORTH 0.5
#define LONG_WAIT (8 * HOUR)

/* For what a rate card leaves out, and for memory without a price: spare memory need not keep any job from starting. */
#define UNPRICED_WEIGHT 0.25

#define STAKE_COLUMNS(COLUMN)                                                                                          \
    COLUMN(TEXT, "resource", "", resource)                                                                             \
    COLUMN(NUMBER, "quantity", "", quantity)                                                                           \
    COLUMN(NUMBER, "stake", "", stake)                                                                                 \
    COLUMN(RATIO, "reach", "", reach)

static void add_row(Table *table, const char *resource, double quantity, double stake, double reach) {
    TABLE_ADD(table, STAKE_COLUMNS);
}

/* What the scope's clusters had of the resource, as far as is known. */
static double capacity_hours(const Scope *scope, const Capacities *capacities, const char *resource) {
    const GPtrArray *clusters = runs_clusters(scope->runs);
    double units = 0;
    for (guint i = 0; i < clusters->len; i++)
        if (filter_passes_cluster(scope->filter, clusters->pdata[i]))
            units += capacity_mean(capacities, clusters->pdata[i], NULL, resource, scope->period);
    return units * (double)(scope->period.to - scope->period.from) / HOUR;
}

/* A GPU's type is priced again under `gpu`. */
static double whole_amount(const Totals *totals) {
    double amount = 0;
    for (size_t group = 0; group < totals_count(totals); group++)
        if (!g_str_has_prefix(totals_group(totals, group)->resource, "gpu:"))
            amount += totals_sums(totals, (int64_t)group)->resource.amount;
    return amount;
}

/* The share of all CPU time that the jobs with the resource had. One owner's jobs are taken to be alike in size, which
 * spares reading them. */
static double reach_of(const char *resource, const Totals *held_by_owner, const Totals *by_owner, double all_cpu) {
    double cpu = 0;
    for (size_t group = 0; group < totals_count(held_by_owner); group++) {
        const Group *holder = totals_group(held_by_owner, group);
        if (holder->resource != resource)
            continue;
        const Sums *owner = totals_of_owner(by_owner, holder->owner, 0);
        cpu += owner->cpu.allocated * totals_sums(held_by_owner, (int64_t)group)->jobs / owner->jobs;
    }
    return all_cpu > 0 ? cpu / all_cpu : 1;
}

/* With a price, an hour is its share of all charges. Without one it is its share of the resource, and the resource is
 * as much of the cluster as the jobs that held it: two idle GPUs beside ten thousand CPUs are not the whole site. */
static void add_resources(Table *table, const Totals *totals, const Totals *held_by_owner, const Totals *by_owner,
                          const Capacities *capacities) {
    const double amount = whole_amount(totals), all_cpu = totals_whole(by_owner).cpu.allocated;
    for (size_t group = 0; group < totals_count(totals); group++) {
        const char *resource = totals_group(totals, group)->resource;
        const ResourceSums *sums = &totals_sums(totals, (int64_t)group)->resource;
        const double hours = sums->allocated / HOUR, reach = reach_of(resource, held_by_owner, by_owner, all_cpu);
        if (amount > 0 && sums->priced_parts > 0) {
            add_row(table, resource, hours, sums_share(sums->amount / amount, hours), reach);
            continue;
        }
        const double most = fmax(hours, capacity_hours(totals_scope(totals), capacities, resource));
        const double weight = amount > 0 || g_str_equal(resource, "mem_gib") ? UNPRICED_WEIGHT : 1;
        add_row(table, resource, hours, sums_share(reach * weight, most), reach);
    }
    if (amount > 0)
        add_row(table, "money", amount, 1 / amount, NAN);
}

Table *stakes_table(const Scope *scope, const Pricer *pricer, GError **error) {
    const TotalsQuery of_resources = {{.keys = "resource"}, .pricer = pricer};
    const TotalsQuery of_holders = {{.keys = "resource", .by_owner = true}};
    const TotalsQuery of_owners = {{.by_owner = true}, .with_waiting = true, .only_cpu = true};
    g_autoptr(Capacities) capacities = capacities_new(scope, error);
    g_autoptr(Totals) held = capacities ? totals_scan(scope, &of_resources, error) : NULL;
    g_autoptr(Totals) held_by_owner = held ? totals_scan(scope, &of_holders, error) : NULL;
    g_autoptr(Totals) by_owner = held_by_owner ? totals_scan(scope, &of_owners, error) : NULL;
    if (!by_owner)
        return NULL;
    Table *table = TABLE_NEW(STAKE_COLUMNS);
    add_resources(table, held, held_by_owner, by_owner, capacities);
    const Sums whole = totals_whole(by_owner);
    add_row(table, "waiting", whole.waited / HOUR,
            sums_share(WAITING_WORTH, (whole.waited + whole.runs * LONG_WAIT) / HOUR), NAN);
    return table;
}
