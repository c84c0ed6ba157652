#include "analyze/advice/appraiser.h"

#include "analyze/measure/totals.h"
#include "analyze/site/capacity.h"
#include "core/base/multimap.h"

/* The hours of each resource that one cluster has in the period. */
typedef struct {
    double cpu, mem_gib, gpu;
    GHashTable *others; /* an interned resource to a double */
} ClusterHours;

struct Appraiser {
    Period period;
    const RateCard *prices; /* or NULL */
    Capacities *capacities;
    ResourceSet *resources;
    GHashTable *clusters; /* Cluster * to ClusterHours */
};

static void cluster_hours_free(void *data) {
    g_hash_table_unref(((ClusterHours *)data)->others);
    g_free(data);
}

static double capacity_hours(const Appraiser *appraiser, const Cluster *cluster, const char *resource,
                             double otherwise) {
    const Period period = appraiser->period;
    const double hours = capacity_mean(appraiser->capacities, cluster, NULL, resource, period) *
                         (double)(period.to - period.from) / HOUR;
    return hours > 0 ? hours : otherwise;
}

/* Where the capacity is not known, the CPUs are those that were allocated, and the rest is in proportion to them. */
static void add_cluster(Appraiser *appraiser, const Settings *settings, const Cluster *cluster, const Sums *sums) {
    ClusterHours *hours = g_new(ClusterHours, 1);
    hours->cpu = capacity_hours(appraiser, cluster, "cpu", MAX(sums->cpu.allocated / HOUR, 1));
    const double gib_per_cpu = MAX(settings_number(settings, "advice.gib_per_cpu"), 0.001);
    const double cpus_per_gpu = MAX(settings_number(settings, "advice.cpus_per_gpu"), 0.001);
    hours->mem_gib = capacity_hours(appraiser, cluster, "mem_gib", hours->cpu * gib_per_cpu);
    hours->gpu = capacity_hours(appraiser, cluster, "gpu", hours->cpu / cpus_per_gpu);
    hours->others = struct_map_new();
    g_hash_table_insert(appraiser->clusters, (void *)cluster, hours);
}

Appraiser *appraiser_new(const Scope *scope, const RateCard *card, GError **error) {
    g_autoptr(Appraiser) appraiser = g_new0(Appraiser, 1);
    appraiser->period = scope->period;
    appraiser->prices = card && card->rates->len > 0 ? card : NULL;
    appraiser->resources = resource_set_new("license:*,shard,mps,gres:*", NULL);
    appraiser->clusters = g_hash_table_new_full(NULL, NULL, NULL, cluster_hours_free);
    appraiser->capacities = capacities_new(scope, error);
    const Scope everyone = scope_with_filter(scope, NULL);
    const TotalsQuery query = {{.keys = "cluster"}, .only_cpu = true};
    g_autoptr(Totals) totals = appraiser->capacities ? totals_scan(&everyone, &query, error) : NULL;
    if (!totals)
        return NULL;
    const GPtrArray *owners = runs_owners(scope->runs);
    for (guint i = 0; i < owners->len; i++) {
        const Owner *owner = owners->pdata[i];
        if (!g_hash_table_contains(appraiser->clusters, owner->cluster))
            add_cluster(appraiser, scope->settings, owner->cluster, totals_of_owner(totals, owner, 0));
    }
    return g_steal_pointer(&appraiser);
}

void appraiser_free(Appraiser *appraiser) {
    if (!appraiser)
        return;
    capacities_free(appraiser->capacities);
    resource_set_free(appraiser->resources);
    g_hash_table_unref(appraiser->clusters);
    g_free(appraiser);
}

/* The stake of one run, as its resources are added. */
typedef struct {
    Appraiser *appraiser;
    const Run *run;
    ClusterHours *cluster;
    HourlyCost cost;
    double unpriced_share;
    FindingStake stake;
} Appraisal;

/* A run's share of the cluster is that of the resource of which it has the most. */
static void add_hours(Appraisal *appraisal, double hours, double cluster_hours, double price) {
    if (!(hours > 0))
        return;
    appraisal->stake.share = MAX(appraisal->stake.share, hours / cluster_hours);
    if (isnan(price))
        appraisal->unpriced_share = MAX(appraisal->unpriced_share, hours / cluster_hours);
    else
        finding_stake_add(&appraisal->stake, (FindingStake){hours * price, 0, hours * price});
}

/* A ResourceVisitor. A licence or other resource whose number is not known counts as a CPU. */
static void add_other(const char *resource, ResourceUse use, void *data) {
    Appraisal *appraisal = data;
    const Run *run = appraisal->run;
    double *capacity = struct_map_at(appraisal->cluster->others, resource, sizeof *capacity);
    if (*capacity == 0)
        *capacity = capacity_hours(appraisal->appraiser, run->owner->cluster, resource, appraisal->cluster->cpu);
    const RateCard *prices = appraisal->appraiser->prices;
    const Time time = run->start == UNKNOWN ? TIME_MAX : run->start;
    const Rate *rate = prices ? prices_rate(prices, run->owner, resource, time) : NULL;
    add_hours(appraisal, use.allocated / HOUR, *capacity, rate ? decimal_to_double(rate->price) : NAN);
}

static void add_all_held(Appraisal *appraisal) {
    const Run *run = appraisal->run;
    const ClusterHours *cluster = appraisal->cluster;
    const RunPart part = run_part(run, appraisal->appraiser->period);
    add_hours(appraisal, resource_cpu_use(run, part).allocated / HOUR, cluster->cpu, appraisal->cost.cpu);
    add_hours(appraisal, resource_gpu_use(run, part).allocated / HOUR, cluster->gpu, appraisal->cost.gpu);
    if (!run->shape->mem_assumed)
        add_hours(appraisal, resource_memory_use(run, part).allocated / HOUR, cluster->mem_gib,
                  appraisal->cost.mem_gib);
    resource_set_each(appraisal->appraiser->resources, run, part, add_other, appraisal);
}

FindingStake appraiser_stake(Appraiser *appraiser, FindingKind kind, const Run *run, double hours) {
    /* Booked time is given back when the job ends. */
    if (kind == FINDING_LONG_TIME_LIMIT || !(hours > 0))
        return NO_STAKE;
    ClusterHours *cluster = g_hash_table_lookup(appraiser->clusters, run->owner->cluster);
    const HourlyCost cost = appraiser->prices ? prices_hourly(appraiser->prices, run) : (HourlyCost){NAN, NAN, NAN};
    Appraisal appraisal = {appraiser, run, cluster, cost, .stake = NO_STAKE};
    switch (kind) {
    case FINDING_IDLE_CPUS:
        add_hours(&appraisal, hours, cluster->cpu, cost.cpu);
        break;
    case FINDING_SPARE_MEMORY:
        add_hours(&appraisal, hours, cluster->mem_gib, cost.mem_gib);
        break;
    case FINDING_IDLE_GPUS:
        add_hours(&appraisal, hours, cluster->gpu, cost.gpu);
        break;
    /* Nobody is charged for the next two. */
    case FINDING_STRANDED_CPUS:
        add_hours(&appraisal, hours, cluster->cpu, NAN);
        break;
    case FINDING_MEMORY_OVER_REQUEST:
        add_hours(&appraisal, hours, cluster->mem_gib, NAN);
        break;
    default:
        add_all_held(&appraisal);
    }
    if (!isnan(cost.cpu))
        appraisal.stake.worth = MAX(appraisal.stake.worth, appraisal.unpriced_share * cluster->cpu * cost.cpu);
    return appraisal.stake;
}
