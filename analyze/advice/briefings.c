#include "analyze/advice/briefings.h"

#include "analyze/usage/compare.h"
#include "analyze/waiting/waits.h"

/* Totals that are by owner and more, and the groups of each owner. */
typedef struct {
    const Totals *totals;
    GArray **groups; /* by Owner.index: of size_t; each may be NULL */
} OwnersGroups;

struct Briefings {
    const Scope *scope;
    Comparison usage;     /* by owner; each group's own sums are a Judged */
    Comparison resources; /* by owner and resource */
    Totals *waits;        /* by owner, category and evidence */
    OwnersGroups resources_now, resources_before, wait_groups;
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

static OwnersGroups groups_by_owner(const Scope *scope, const Totals *totals) {
    GArray **groups = g_new0(GArray *, runs_owners(scope->runs)->len + 1);
    for (size_t group = 0; totals && group < totals_count(totals); group++) {
        GArray **own = &groups[totals_group(totals, group)->owner->index];
        if (!*own)
            *own = g_array_new(false, false, sizeof group);
        g_array_append_val(*own, group);
    }
    return (OwnersGroups){totals, groups};
}

static void groups_clear(const Scope *scope, OwnersGroups *index) {
    for (guint i = 0; index->groups && i < runs_owners(scope->runs)->len; i++)
        g_clear_pointer(&index->groups[i], g_array_unref);
    g_free(index->groups);
}

typedef void GroupVisitor(const Group *group, const Sums *sums, void *data);

static void groups_each(const OwnersGroups *index, const GPtrArray *owners, GroupVisitor *visit, void *data) {
    for (guint i = 0; i < owners->len; i++) {
        const GArray *groups = index->groups[((const Owner *)owners->pdata[i])->index];
        for (guint j = 0; groups && j < groups->len; j++) {
            const size_t group = g_array_index(groups, size_t, j);
            visit(totals_group(index->totals, group), totals_sums(index->totals, (int64_t)group), data);
        }
    }
}

Briefings *briefings_new(const Scope *scope, const Waste *waste, GError **error) {
    const TotalsQuery usage = {{.by_owner = true}, .hook = judge_run, .hook_data = waste, .own_size = sizeof(Judged)};
    const TotalsQuery resources = {{.keys = "resource", .by_owner = true}, "mem_gib,gpu,shard,mps,license:*,gres:*"};
    g_autoptr(Briefings) briefings = g_new0(Briefings, 1);
    briefings->scope = scope;
    briefings->waits = totals_new(scope, &(TotalsQuery){{.keys = "category,evidence", .by_owner = true}}, NULL);
    if (!comparison_scan(scope, &usage, &briefings->usage, error) ||
        !comparison_scan(scope, &resources, &briefings->resources, error) ||
        !waits_each(scope, true, WITHOUT_TEXT, totals_add_waits, briefings->waits, error))
        return NULL;
    briefings->resources_now = groups_by_owner(scope, briefings->resources.now);
    briefings->resources_before = groups_by_owner(scope, briefings->resources.before);
    briefings->wait_groups = groups_by_owner(scope, briefings->waits);
    return g_steal_pointer(&briefings);
}

void briefings_free(Briefings *briefings) {
    if (!briefings)
        return;
    groups_clear(briefings->scope, &briefings->resources_now);
    groups_clear(briefings->scope, &briefings->resources_before);
    groups_clear(briefings->scope, &briefings->wait_groups);
    comparison_clear(&briefings->usage);
    comparison_clear(&briefings->resources);
    totals_free(briefings->waits);
    g_free(briefings);
}

bool briefings_active(const Briefings *briefings, const Owner *owner) {
    return totals_of_owner(briefings->usage.now, owner, 0)->jobs > 0 || briefings->wait_groups.groups[owner->index];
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
    return (Standing){
        .jobs = (int64_t)sums.jobs,
        .cpu_hours = sums_allocated_hours(&sums.cpu),
        .gpu_hours = sums_allocated_hours(&sums.gpu),
        .cpu_efficiency = is_personal ? sums_share(judged.used, judged.chosen) : sums_efficiency(&sums.cpu),
        .measured_share =
            is_personal ? sums_share(judged.allocated, sums.cpu.allocated) : sums_measured_share(&sums.cpu),
        .mem_efficiency =
            is_personal ? sums_share(judged.mem_used, judged.mem_measured) : sums_efficiency(&sums.memory),
        .plain_cpu_efficiency = sums_efficiency(&sums.cpu),
        .plain_mem_efficiency = sums_efficiency(&sums.memory),
        .idle_hours = sums_hours(sums.cpu.avoidable, sums.cpu.measured_runs),
    };
}

/* Of part of a period, only the ratios mean anything. */
static Standing standing_before(const Briefings *briefings, const GPtrArray *owners, bool is_personal) {
    Standing standing = standing_of(briefings->usage.before, owners, is_personal);
    if (briefings->usage.partial && standing.jobs > 0) {
        standing.jobs = UNKNOWN;
        standing.cpu_hours = standing.gpu_hours = standing.idle_hours = NAN;
    }
    return standing;
}

static int longer_wait_first(const void *a, const void *b) {
    return advice_larger_first(((const WaitShare *)a)->hours, ((const WaitShare *)b)->hours);
}

typedef struct {
    double hours[WAIT_CATEGORY_COUNT], inferred[WAIT_CATEGORY_COUNT], all;
} WaitHours;

static void add_wait(const Group *group, const Sums *sums, void *data) {
    WaitHours *waited = data;
    waited->all += sums->waited / HOUR;
    waited->hours[group->wait.category] += sums->waited / HOUR;
    if (group->wait.evidence == EVIDENCE_INFERRED)
        waited->inferred[group->wait.category] += sums->waited / HOUR;
}

static void list_waits(Briefing *briefing, const Briefings *briefings, const GPtrArray *owners) {
    WaitHours waited = {0};
    groups_each(&briefings->wait_groups, owners, add_wait, &waited);
    briefing->wait_hours = waited.all;
    for (WaitCategory category = 0; category < WAIT_CATEGORY_COUNT; category++) {
        const double hours = waited.hours[category];
        const WaitShare share = {category, hours, sums_share(hours, waited.all), 2 * waited.inferred[category] > hours};
        if (hours > 0)
            g_array_append_val(briefing->waits, share);
    }
    g_array_sort(briefing->waits, longer_wait_first);
}

/* `data` is a GHashTable from the resource to its Sums. */
static void add_resource(const Group *group, const Sums *sums, void *data) {
    if (!g_hash_table_contains(data, group->resource))
        g_hash_table_insert(data, (void *)group->resource, g_new0(Sums, 1));
    sums_add(g_hash_table_lookup(data, group->resource), sums);
}

/* Memory, then GPUs, then the rest by name. */
static int resource_order(const void *left, const void *right) {
    const char *a = ((const ResourceStanding *)left)->resource, *b = ((const ResourceStanding *)right)->resource;
    const int order = g_str_equal(b, "mem_gib") - g_str_equal(a, "mem_gib");
    return order ? order : strcmp(a, b);
}

static void list_resources(Briefing *briefing, const Briefings *briefings, const GPtrArray *owners) {
    g_autoptr(GHashTable) now = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autoptr(GHashTable) before = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    groups_each(&briefings->resources_now, owners, add_resource, now);
    groups_each(&briefings->resources_before, owners, add_resource, before);
    GHashTableIter each;
    void *resource = NULL;
    const Sums *sums = NULL;
    for (g_hash_table_iter_init(&each, now); g_hash_table_iter_next(&each, &resource, (void **)&sums);) {
        ResourceStanding standing = {resource, sums_allocated_hours(&sums->resource), sums_efficiency(&sums->resource),
                                     NAN, NAN};
        const Sums *earlier = g_hash_table_lookup(before, resource);
        if (earlier)
            standing.efficiency_before = sums_efficiency(&earlier->resource);
        if (earlier && !briefings->resources.partial)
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
    g_autoptr(GHashTable) by_login =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref);
    for (guint i = 0; i < owners->len; i++) {
        const Owner *owner = owners->pdata[i];
        if (!owner->user)
            continue;
        if (!g_hash_table_contains(by_login, owner->user))
            g_hash_table_insert(by_login, (void *)owner->user, g_ptr_array_new());
        g_ptr_array_add(g_hash_table_lookup(by_login, owner->user), owners->pdata[i]);
    }
    GHashTableIter each;
    void *login = NULL;
    void *own = NULL;
    for (g_hash_table_iter_init(&each, by_login); g_hash_table_iter_next(&each, &login, &own);) {
        const UserStanding user = {login, standing_of(briefings->usage.now, own, true),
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
    briefing->now = standing_of(briefings->usage.now, owners, is_personal);
    briefing->before = standing_before(briefings, owners, is_personal);
    list_waits(briefing, briefings, owners);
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
