#include "analyze/advice/briefings.h"

#include "analyze/usage/compare.h"
#include "analyze/waiting/waits.h"
#include "core/base/multimap.h"

/* Totals that are by owner and more. */
typedef struct {
    Totals *totals;
    GHashTable *groups; /* a multimap from each Owner * to the numbers of its groups */
} OwnersGroups;

/* Of one period; all NULL if there is none. */
typedef struct {
    Totals *usage;          /* by owner; each group's own sums are a Judged */
    OwnersGroups resources; /* by owner and resource */
} PeriodTotals;

struct Briefings {
    PeriodTotals now, before;
    bool partial;       /* as from comparison_period() */
    OwnersGroups waits; /* by owner, category and evidence */
};

/* Of the runs whose use is known in full, against the CPUs that their user chose. */
typedef struct {
    double allocated, chosen, used, mem_measured, mem_used;
} Judged;

static void judge_run(const Contribution *adding, const void *waste) {
    const Run *run = adding->run;
    const Exemption exemption = waste_exemption(waste, run);
    if (exemption == EXEMPT_UNMEASURED || exemption == EXEMPT_KILLED)
        return;
    waste_add_avoidable(adding, waste);
    const ResourceUse cpu = adding->use, memory = resource_memory_use(run, adding->part);
    const double chosen = cpu.allocated * (double)waste_chosen_cpus(waste, run) / (double)run->shape->cpus;
    Judged *judged = adding->own;
    judged->allocated += cpu.allocated;
    judged->chosen += MIN(cpu.allocated, MAX(chosen, cpu.used));
    judged->used += cpu.used;
    if (exemption == EXEMPT_WHOLE_NODES || isnan(memory.used))
        return;
    judged->mem_measured += memory.allocated;
    judged->mem_used += memory.used;
}

static void index_groups(OwnersGroups *index) {
    index->groups = multimap_new(NULL, NULL);
    for (size_t group = 0; group < totals_count(index->totals); group++)
        multimap_add(index->groups, totals_group(index->totals, group)->owner, GSIZE_TO_POINTER(group));
}

static void groups_clear(OwnersGroups *index) {
    totals_free(index->totals);
    g_clear_pointer(&index->groups, g_hash_table_unref);
}

static bool sum_period(const Scope *scope, const Waste *waste, PeriodTotals *period, GError **error) {
    const TotalsQuery usage = {{.by_owner = true}, .hook = judge_run, .hook_data = waste, .own_size = sizeof(Judged)};
    const TotalsQuery resources = {{.keys = "resource", .by_owner = true}, "mem_gib,gpu,shard,mps,license:*,gres:*"};
    period->usage = totals_scan(scope, &usage, error);
    period->resources.totals = period->usage ? totals_scan(scope, &resources, error) : NULL;
    if (!period->resources.totals)
        return false;
    index_groups(&period->resources);
    return true;
}

Briefings *briefings_new(const Scope *scope, const Waste *waste, GError **error) {
    g_autoptr(Briefings) briefings = g_new0(Briefings, 1);
    Scope earlier = *scope;
    if (!sum_period(scope, waste, &briefings->now, error) ||
        !comparison_period(scope, &earlier.period, &briefings->partial, error))
        return NULL;
    if (earlier.period.to > 0 && !sum_period(&earlier, waste, &briefings->before, error))
        return NULL;
    briefings->waits.totals = totals_new(scope, &(TotalsQuery){{.keys = "category,evidence", .by_owner = true}}, NULL);
    if (!waits_each(scope, true, WITHOUT_TEXT, totals_add_waits, briefings->waits.totals, error))
        return NULL;
    index_groups(&briefings->waits);
    return g_steal_pointer(&briefings);
}

void briefings_free(Briefings *briefings) {
    if (!briefings)
        return;
    totals_free(briefings->now.usage);
    totals_free(briefings->before.usage);
    groups_clear(&briefings->now.resources);
    groups_clear(&briefings->before.resources);
    groups_clear(&briefings->waits);
    g_free(briefings);
}

bool briefings_active(const Briefings *briefings, const Owner *owner) {
    return totals_of_owner(briefings->now.usage, owner, 0)->jobs > 0 ||
           g_hash_table_contains(briefings->waits.groups, owner);
}

/* A person's efficiency is no accusation, so it rests on the judged runs. A group's is the review's figure. */
static Standing standing_of(const Totals *totals, const GPtrArray *owners, bool is_personal) {
    Sums sums = {0};
    Judged judged = {0};
    for (guint i = 0; totals && i < owners->len; i++) {
        const int64_t group = grouping_look_up(totals_grouping(totals), owners->pdata[i], 0);
        const Judged *own = totals_own(totals, group);
        if (!own)
            continue;
        sums_add(&sums, totals_sums(totals, group));
        judged = (Judged){judged.allocated + own->allocated, judged.chosen + own->chosen, judged.used + own->used,
                          judged.mem_measured + own->mem_measured, judged.mem_used + own->mem_used};
    }
    Standing standing = {
        .jobs = (int64_t)sums.jobs,
        .cpu_hours = sums_allocated_hours(&sums.cpu),
        .gpu_hours = sums_allocated_hours(&sums.gpu),
        .cpu_efficiency = sums_efficiency(&sums.cpu),
        .measured_share = sums_measured_share(&sums.cpu),
        .mem_efficiency = sums_efficiency(&sums.memory),
        .plain_cpu_efficiency = sums_efficiency(&sums.cpu),
        .plain_mem_efficiency = sums_efficiency(&sums.memory),
        .idle_hours = sums_hours(sums.cpu.avoidable, sums.cpu.measured_runs),
    };
    if (is_personal) {
        standing.cpu_efficiency = sums_share(judged.used, judged.chosen);
        standing.measured_share = sums_share(judged.allocated, sums.cpu.allocated);
        standing.mem_efficiency = sums_share(judged.mem_used, judged.mem_measured);
    }
    return standing;
}

/* Of part of a period, only the ratios mean anything. */
static Standing standing_before(const Briefings *briefings, const GPtrArray *owners, bool is_personal) {
    Standing standing = standing_of(briefings->before.usage, owners, is_personal);
    if (briefings->partial && standing.jobs > 0) {
        standing.jobs = UNKNOWN;
        standing.cpu_hours = standing.gpu_hours = standing.idle_hours = NAN;
    }
    return standing;
}

static int longer_wait_first(const void *a, const void *b) {
    return advice_larger_first(((const WaitShare *)a)->hours, ((const WaitShare *)b)->hours);
}

static void list_waits(Briefing *briefing, const OwnersGroups *waits, const GPtrArray *owners) {
    double hours[WAIT_CATEGORY_COUNT] = {0}, inferred[WAIT_CATEGORY_COUNT] = {0};
    g_autoptr(GPtrArray) groups = multimap_collect(waits->groups, owners);
    for (guint i = 0; i < groups->len; i++) {
        const size_t group = GPOINTER_TO_SIZE(groups->pdata[i]);
        const WaitPart *wait = &totals_group(waits->totals, group)->wait;
        const double waited = totals_sums(waits->totals, (int64_t)group)->waited / HOUR;
        briefing->wait_hours += waited;
        hours[wait->category] += waited;
        if (wait->evidence == EVIDENCE_INFERRED)
            inferred[wait->category] += waited;
    }
    for (WaitCategory cause = 0; cause < WAIT_CATEGORY_COUNT; cause++) {
        const WaitShare share = {cause, hours[cause], sums_share(hours[cause], briefing->wait_hours),
                                 2 * inferred[cause] > hours[cause]};
        if (share.hours > 0)
            g_array_append_val(briefing->waits, share);
    }
    g_array_sort(briefing->waits, longer_wait_first);
}

/* From each resource that the owners held to its Sums. */
static GHashTable *sum_resources(const OwnersGroups *resources, const GPtrArray *owners) {
    GHashTable *by_resource = struct_map_new();
    g_autoptr(GPtrArray) groups = resources->totals ? multimap_collect(resources->groups, owners) : NULL;
    for (guint i = 0; groups && i < groups->len; i++) {
        const size_t group = GPOINTER_TO_SIZE(groups->pdata[i]);
        Sums *sums = struct_map_at(by_resource, totals_group(resources->totals, group)->resource, sizeof *sums);
        sums_add(sums, totals_sums(resources->totals, (int64_t)group));
    }
    return by_resource;
}

/* Memory, then GPUs, then the rest by name. */
static int resource_order(const void *left, const void *right) {
    const char *a = ((const ResourceStanding *)left)->resource, *b = ((const ResourceStanding *)right)->resource;
    const int order = g_str_equal(b, "mem_gib") - g_str_equal(a, "mem_gib");
    return order ? order : strcmp(a, b);
}

static void list_resources(Briefing *briefing, const Briefings *briefings, const GPtrArray *owners) {
    g_autoptr(GHashTable) now = sum_resources(&briefings->now.resources, owners);
    g_autoptr(GHashTable) before = sum_resources(&briefings->before.resources, owners);
    GHashTableIter each;
    void *resource = NULL;
    const Sums *sums = NULL;
    for (g_hash_table_iter_init(&each, now); g_hash_table_iter_next(&each, &resource, (void **)&sums);) {
        ResourceStanding standing = {resource, sums_allocated_hours(&sums->resource), sums_efficiency(&sums->resource),
                                     NAN, NAN};
        const Sums *earlier = g_hash_table_lookup(before, resource);
        if (earlier)
            standing.efficiency_before = sums_efficiency(&earlier->resource);
        if (earlier && !briefings->partial)
            standing.hours_before = sums_allocated_hours(&earlier->resource);
        if (standing.hours > 0)
            g_array_append_val(briefing->resources, standing);
    }
    g_array_sort(briefing->resources, resource_order);
}

static int more_at_stake_first(const void *left, const void *right) {
    const UserStanding *a = left;
    const UserStanding *b = right;
    const int order = advice_stake_order(a->stake, b->stake);
    return order ? order : strcmp(a->login, b->login);
}

static FindingStake stake_of(const Advice *advice, const GPtrArray *owners) {
    g_autoptr(GPtrArray) findings = advice_findings_of(advice, owners);
    FindingStake stake = NO_STAKE;
    for (guint i = 0; i < findings->len; i++)
        finding_stake_add(&stake, ((const Finding *)findings->pdata[i])->stake);
    return stake;
}

static void list_users(Briefing *briefing, const Briefings *briefings, const Advice *advice, const GPtrArray *owners) {
    g_autoptr(GHashTable) by_login = multimap_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < owners->len; i++) {
        const Owner *owner = owners->pdata[i];
        if (owner->user)
            multimap_add(by_login, owner->user, owner);
    }
    GHashTableIter each;
    void *login = NULL;
    void *own = NULL;
    for (g_hash_table_iter_init(&each, by_login); g_hash_table_iter_next(&each, &login, &own);) {
        const UserStanding user = {login, standing_of(briefings->now.usage, own, true),
                                   standing_before(briefings, own, true), stake_of(advice, own)};
        if (user.now.jobs > 0)
            g_array_append_val(briefing->users, user);
    }
    g_array_sort(briefing->users, more_at_stake_first);
}

Briefing *briefing_new(const Briefings *briefings, const Advice *advice, const GPtrArray *owners, bool is_personal) {
    Briefing *briefing = g_new0(Briefing, 1);
    briefing->findings = advice_findings_of(advice, owners);
    briefing->waits = g_array_new(false, false, sizeof(WaitShare));
    briefing->resources = g_array_new(false, false, sizeof(ResourceStanding));
    briefing->users = g_array_new(false, false, sizeof(UserStanding));
    briefing->now = standing_of(briefings->now.usage, owners, is_personal);
    briefing->before = standing_before(briefings, owners, is_personal);
    list_waits(briefing, &briefings->waits, owners);
    list_resources(briefing, briefings, owners);
    if (!is_personal)
        list_users(briefing, briefings, advice, owners);
    return briefing;
}

void briefing_free(Briefing *briefing) {
    if (!briefing)
        return;
    g_ptr_array_unref(briefing->findings);
    g_array_unref(briefing->waits);
    g_array_unref(briefing->resources);
    g_array_unref(briefing->users);
    g_free(briefing);
}
