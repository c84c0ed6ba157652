#include "analyze/measure/totals.h"

#include "analyze/measure/summaries.h"
#include "core/base/arena.h"
#include "core/base/numbering.h"

typedef struct {
    int64_t last_wait;       /* so that a run with several parts of its wait in the group counts once */
    const Owner *last_owner; /* whose user has been counted */
    int64_t users;
    Sums sums;
    double own[];
} GroupSums;

struct Totals {
    Scope scope;
    TotalsQuery query;
    Grouping *grouping;
    ResourceSet *resources;         /* NULL without the key `resource` */
    ResourceSet *priced;            /* what their amounts are made of; NULL without a pricer */
    const char *cpu, *memory, *gpu; /* the names of those resources */
    GPtrArray *groups;              /* of GroupSums in `arena`, or NULL */
    Arena *arena;
    int64_t waits;     /* added so far */
    Grouping *users;   /* numbers them; NULL unless they are counted */
    Numbering counted; /* group << 32 | user */
    bool summed;       /* the summaries gave its Sums */
    TotalsHook *hook;  /* the query's, except while they do */
};

Totals *totals_new(const Scope *scope, const TotalsQuery *query, GError **error) {
    g_autoptr(Totals) totals = g_new(Totals, 1);
    *totals = (Totals){*scope,
                       *query,
                       grouping_new(scope, query->groups, error),
                       .cpu = g_intern_static_string("cpu"),
                       .memory = g_intern_static_string("mem_gib"),
                       .gpu = g_intern_static_string("gpu"),
                       .groups = g_ptr_array_new(),
                       .arena = arena_new(),
                       .hook = query->hook};
    if (!totals->grouping)
        return NULL;
    if (query->with_users)
        totals->users = grouping_new(scope, (GroupingSpec){.keys = "user"}, NULL);
    if (!grouping_has_source(totals->grouping, KEY_OF_RESOURCE))
        return g_steal_pointer(&totals);
    totals->resources = resource_set_new(query->resources, error);
    if (!totals->resources)
        return NULL;
    if (query->pricer)
        totals->priced = resource_set_for_prices(totals->resources);
    return g_steal_pointer(&totals);
}

void totals_free(Totals *totals) {
    if (!totals)
        return;
    grouping_free(totals->grouping);
    resource_set_free(totals->resources);
    resource_set_free(totals->priced);
    g_ptr_array_unref(totals->groups);
    arena_free(totals->arena);
    grouping_free(totals->users);
    numbering_clear(&totals->counted);
    g_free(totals);
}

static void count_user(Totals *totals, GroupSums *sums, size_t group, const Owner *owner) {
    sums->last_owner = owner;
    if (!owner->user)
        return;
    const size_t user = grouping_find_owner(totals->users, owner, 0);
    const uint32_t before = totals->counted.count;
    sums->users += numbering_find(&totals->counted, &(uint64_t){group << 32 | user}, 1) == before;
}

static inline GroupSums *sums_for(Totals *totals, const Observation *observation, size_t slice) {
    const size_t group = grouping_find(totals->grouping, observation, slice);
    if (group >= totals->groups->len)
        g_ptr_array_set_size(totals->groups, (int)group + 1);
    GroupSums *sums = totals->groups->pdata[group];
    if (!sums) {
        const size_t size = sizeof *sums + totals->query.own_size;
        sums = totals->groups->pdata[group] = memset(arena_alloc(totals->arena, size), 0, size);
    }
    if (totals->users && sums->last_owner != observation->run->owner)
        count_user(totals, sums, group, observation->run->owner);
    return sums;
}

/* A run in one slice. */
typedef struct {
    Totals *totals;
    size_t slice;
    Contribution contribution;
} SlicedRun;

/* A ResourceVisitor, whose data is a SlicedRun. */
static void add_resource(const char *resource, ResourceUse use, void *data) {
    SlicedRun *sliced = data;
    Contribution *adding = &sliced->contribution;
    GroupSums *group = sums_for(sliced->totals, &(Observation){adding->run, resource}, sliced->slice);
    sums_add_resource(&group->sums, use);
    *adding = (Contribution){adding->run, adding->slice, adding->part, resource, use, &group->sums, group->own};
    if (sliced->totals->query.hook)
        sliced->totals->query.hook(adding, sliced->totals->query.hook_data);
}

/* Seconds of one resource that were held within one term of prices. */
typedef struct {
    Totals *totals;
    const Run *run;
    size_t slice;
    Time time;
} PricedPart;

static void add_amount(const PricedPart *part, const char *resource, double price, double allocated, double idle) {
    if (!resource_set_has(part->totals->resources, resource))
        return;
    ResourceSums *sums = &sums_for(part->totals, &(Observation){part->run, resource}, part->slice)->sums.resource;
    if (isnan(price)) {
        sums->unpriced_parts++;
        return;
    }
    sums->priced_parts++;
    sums->amount += price * allocated / HOUR;
    sums->idle_amount += price * idle / HOUR;
}

/* The amount of `gpu` is that of each type, and that of the GPUs which have none. */
static void price_seconds(const PricedPart *part, const char *resource, double allocated, double idle) {
    const Totals *totals = part->totals;
    const Pricer *pricer = totals->query.pricer;
    if (!(allocated > 0))
        return;
    const bool is_untyped = g_str_equal(resource, RESOURCE_UNTYPED_GPUS);
    const double price =
        pricer->hourly(part->run->owner, is_untyped ? totals->gpu : resource, part->time, pricer->data);
    add_amount(part, resource, price, allocated, idle);
    if (is_untyped || g_str_has_prefix(resource, "gpu:"))
        add_amount(part, totals->gpu, price, allocated, idle);
}

/* A ResourceVisitor, whose data is a PricedPart. */
static void price_use(const char *resource, ResourceUse use, void *part) {
    price_seconds(part, resource, use.allocated, fmax(use.allocated - use.used, 0));
}

static void price_run(Totals *totals, const Run *run, size_t slice, Period period) {
    const GArray *terms = totals->query.pricer->terms;
    if (run_is_undated(run)) {
        resource_set_each(totals->priced, run, run_part(run, period), price_use,
                          &(PricedPart){totals, run, slice, TIME_MAX});
        return;
    }
    const Period ran = period_within((Period){run->start, run->end}, period);
    SLICES_FOR_EACH (term, terms, ran) {
        const Period priced = period_within(slices_at(terms, term), period);
        resource_set_each(totals->priced, run, run_part(run, priced), price_use,
                          &(PricedPart){totals, run, slice, MAX(priced.from, ran.from)});
    }
}

static inline void add_in_slice(Totals *totals, const Run *run, size_t slice) {
    const Period period = grouping_period(totals->grouping, slice);
    const bool ran = run_ran_in(run, period);
    const bool present = totals->query.with_waiting && run_in_period(run, period);
    if (!ran && !present)
        return;
    Contribution adding = {run, period, run_part(run, period)};
    if (totals->resources) {
        if (ran)
            resource_set_each(totals->resources, run, adding.part, add_resource, &(SlicedRun){totals, slice, adding});
        if (ran && totals->priced)
            price_run(totals, run, slice, period);
        return;
    }
    GroupSums *group = sums_for(totals, &(Observation){run}, slice);
    adding.sums = &group->sums;
    adding.own = group->own;
    if (present && !totals->summed)
        sums_add_presence(adding.sums, run, period);
    if (ran && !totals->summed)
        sums_add_running(adding.sums, run, adding.part, totals->query.only_cpu);
    if (!totals->hook)
        return;
    if (ran)
        adding.use = resource_cpu_use(run, adding.part);
    totals->hook(&adding, totals->query.hook_data);
}

static void add_run(Totals *totals, const Run *run) {
    const size_t whole = grouping_undated_slice(totals->grouping);
    if (run_is_undated(run) || whole == 0) {
        add_in_slice(totals, run, whole);
        return;
    }
    /* A run of no length reaches into the second that it is in. */
    const Time left_queue = run_left_queue(run);
    const Period reach = {totals->query.with_waiting ? run->queued : left_queue, MAX(run->end, left_queue + 1)};
    const GArray *slices = grouping_slices(totals->grouping);
    SLICES_FOR_EACH (slice, slices, reach) {
        add_in_slice(totals, run, slice);
    }
}

static bool needs_runs(const Totals *totals) {
    return !totals->summed || totals->hook;
}

void totals_add_runs(const Run *batch, size_t count, void *data) {
    enum { AHEAD = 8 }; /* with thousands of owners, waiting for memory takes longer than the arithmetic */
    Totals *totals = data;
    for (size_t i = 0; i < count && needs_runs(totals); i++) {
        if (i + AHEAD < count) {
            __builtin_prefetch(&batch[i + AHEAD].owner->index);
            __builtin_prefetch(batch[i + AHEAD].shape);
        }
        if (filter_passes(totals->scope.filter, &batch[i]))
            add_run(totals, &batch[i]);
    }
}

void totals_add_waits(const Run *run, const WaitPart *parts, size_t count, void *data) {
    Totals *totals = data;
    const GArray *slices = grouping_slices(totals->grouping);
    const int64_t jobs = run_job_count(run), serial = ++totals->waits;
    for (const WaitPart *part = parts; part < parts + count; part++) {
        SLICES_FOR_EACH (slice, slices, part->period) {
            GroupSums *group = sums_for(totals, &(Observation){run, .wait = part}, slice);
            group->sums.waited += (double)(jobs * period_overlap(part->period, slices_at(slices, slice)));
            if (group->last_wait != serial)
                group->sums.jobs += (double)jobs;
            group->last_wait = serial;
        }
    }
}

/* Whether sums by owner, resource and day hold all that the question needs. */
static bool asks_of_owners_alone(const Totals *totals) {
    if (filter_is_by_run(totals->scope.filter))
        return false;
    if (totals->resources && (totals->hook || !resource_set_is_usual(totals->resources)))
        return false;
    return !grouping_has_source(totals->grouping, KEY_OF_RUN);
}

static void add_resource_summary(Totals *totals, const Summary *summary, const char *resource, const Sums *sums) {
    const Run any = {summary->owner};
    if (resource_set_has(totals->resources, resource))
        sums_add(&sums_for(totals, &(Observation){&any, resource}, summary->slice)->sums, sums);
    if (totals->priced && resource_set_has(totals->priced, resource))
        price_seconds(&(PricedPart){totals, &any, summary->slice, summary->time}, resource, sums->resource.allocated,
                      sums->resource.idle);
}

/* A SummaryVisitor. */
static void add_summary(Summary *summary, void *data) {
    Totals *totals = data;
    if (!filter_passes_owner(totals->scope.filter, summary->owner))
        return;
    if (!totals->query.with_waiting || totals->resources) {
        sums_drop_presence(&summary->sums);
        if (sums_are_empty(&summary->sums))
            return;
    }
    if (!totals->resources) {
        sums_add(&sums_for(totals, &(Observation){&(Run){summary->owner}}, summary->slice)->sums, &summary->sums);
    } else if (summary->resource) {
        add_resource_summary(totals, summary, summary->resource, &summary->sums);
    } else {
        add_resource_summary(totals, summary, totals->cpu,
                             &(Sums){.jobs = summary->sums.jobs, .resource = summary->sums.cpu});
        add_resource_summary(totals, summary, totals->memory,
                             &(Sums){.jobs = summary->sums.jobs, .resource = summary->sums.memory});
    }
}

static bool asks_of_places_alone(const Totals *totals) {
    return grouping_is_by_place(totals->grouping) && !totals->users && !totals->priced &&
           !filter_goes_beyond(totals->scope.filter, "cluster,queue");
}

/* The summaries hold the runs that have ended, and the others are few. */
static bool add_summaries(Totals *totals, bool *answered, GError **error) {
    const Scope *scope = &totals->scope;
    const SummaryQuery query = {grouping_slices(totals->grouping),
                                totals->priced ? totals->query.pricer->terms : NULL,
                                totals->resources != NULL,
                                add_summary,
                                totals,
                                .by_place = asks_of_places_alone(totals)};
    if (!summaries_each(scope, &query, answered, error))
        return false;
    totals->hook = NULL;
    const RunSelection open = {.job = UNKNOWN, .only_open = true};
    return !*answered || runs_select(scope->runs, scope->period, WITHOUT_TEXT, open, totals_add_runs, totals, error);
}

Totals *totals_begin(const Scope *scope, const TotalsQuery *query, GError **error) {
    g_autoptr(Totals) totals = totals_new(scope, query, error);
    if (!totals || !asks_of_owners_alone(totals))
        return g_steal_pointer(&totals);
    bool answered = false;
    if (!add_summaries(totals, &answered, error))
        return NULL;
    if (!answered)
        return totals_new(scope, query, error);
    totals->summed = true;
    totals->hook = query->hook;
    return g_steal_pointer(&totals);
}

Totals *totals_scan(const Scope *scope, const TotalsQuery *query, GError **error) {
    g_autoptr(Totals) totals = totals_begin(scope, query, error);
    if (totals && needs_runs(totals) &&
        !scope_each_run(scope, grouping_detail(totals->grouping), totals_add_runs, totals, error))
        return NULL;
    return g_steal_pointer(&totals);
}

Totals *totals_regroup(const Totals *totals, const char *keys, GError **error) {
    g_assert(totals->query.groups.by_owner && grouping_undated_slice(totals->grouping) == 0);
    Totals *coarse = totals_new(&totals->scope, &(TotalsQuery){{.keys = keys}, .with_users = true}, error);
    for (guint group = 0; coarse && group < totals->groups->len; group++) {
        const Sums *part = totals_sums(totals, group);
        const Run any = {grouping_group(totals->grouping, group)->owner};
        if (part->jobs > 0)
            sums_add(&sums_for(coarse, &(Observation){&any}, 0)->sums, part);
    }
    return coarse;
}

const Scope *totals_scope(const Totals *totals) {
    return &totals->scope;
}

Grouping *totals_grouping(const Totals *totals) {
    return totals->grouping;
}

size_t totals_count(const Totals *totals) {
    return grouping_count(totals->grouping);
}

static const GroupSums *group_at(const Totals *totals, int64_t group) {
    return group >= 0 && group < totals->groups->len ? totals->groups->pdata[group] : NULL;
}

const Sums *totals_sums(const Totals *totals, int64_t group) {
    static const Sums NOTHING;
    const GroupSums *found = group_at(totals, group);
    return found ? &found->sums : &NOTHING;
}

const void *totals_own(const Totals *totals, int64_t group) {
    const GroupSums *found = group_at(totals, group);
    return found ? found->own : NULL;
}

const Sums *totals_of_owner(const Totals *totals, const Owner *owner, size_t slice) {
    return totals_sums(totals, grouping_look_up(totals->grouping, owner, slice));
}

int64_t totals_users(const Totals *totals, size_t group) {
    const GroupSums *found = group_at(totals, (int64_t)group);
    if (!found)
        return 0;
    return found->users > 0 ? found->users : UNKNOWN;
}

Sums totals_whole(const Totals *totals) {
    Sums whole = {0};
    for (guint group = 0; group < totals->groups->len; group++)
        sums_add(&whole, totals_sums(totals, group));
    return whole;
}
