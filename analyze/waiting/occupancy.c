/* Sweeps through the starts and ends of runs, once for each cluster and each stretch in which its capacity is fixed. */
#include "analyze/waiting/occupancy.h"

#include "analyze/waiting/parts.h"
#include "analyze/waiting/pool.h"
#include "core/sort.h"

struct Occupancy {
    GPtrArray *timelines; /* owns them */
    GPtrArray **by_owner; /* of Vacancies *; NULL for none */
    Stranded *stranded;   /* by owner */
    size_t owner_count;
    int64_t step;
};

typedef struct {
    const Cluster *cluster;
    Period period;
    RunSet runs;
    Placement *placement;
    GPtrArray *pools;
    Pool **pool_of; /* by owner; NULL where the capacity is not known */
    Pool *shared;   /* the whole cluster, if some queue has no capacity of its own */
    int64_t loose_cpus;
} Sweep;

static void sweep_clear(Sweep *sweep) {
    placement_free(sweep->placement);
    g_ptr_array_unref(sweep->pools);
    g_free(sweep->pool_of);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Sweep, sweep_clear)

void occupancy_free(Occupancy *occupancy) {
    if (!occupancy)
        return;
    for (size_t i = 0; i < occupancy->owner_count; i++)
        g_clear_pointer(&occupancy->by_owner[i], g_ptr_array_unref);
    g_ptr_array_unref(occupancy->timelines);
    g_free(occupancy->by_owner);
    g_free(occupancy->stranded);
    g_free(occupancy);
}

static Pool *find_pool(Occupancy *occupancy, Sweep *sweep, const Capacity *capacity) {
    for (size_t i = 0; i < sweep->pools->len; i++)
        if (((Pool *)sweep->pools->pdata[i])->capacity == capacity)
            return sweep->pools->pdata[i];
    Pool *pool = pool_new(capacity, sweep->period, sweep->placement);
    g_ptr_array_add(sweep->pools, pool);
    g_ptr_array_add(occupancy->timelines, pool->timeline);
    if (capacity->shared)
        sweep->shared = pool;
    return pool;
}

static void add_pools(Occupancy *occupancy, Sweep *sweep, const GPtrArray *owners, const Capacities *capacities) {
    for (size_t i = 0; i < owners->len; i++) {
        const Owner *owner = owners->pdata[i];
        if (owner->cluster != sweep->cluster)
            continue;
        const Capacity *capacity =
            capacity_at(capacities, owner->cluster, owner->queue ? owner->queue : "", sweep->period.from);
        if (capacity->total.cpus == UNKNOWN)
            continue;
        sweep->pool_of[i] = find_pool(occupancy, sweep, capacity);
        if (!occupancy->by_owner[i])
            occupancy->by_owner[i] = g_ptr_array_new();
        g_ptr_array_add(occupancy->by_owner[i], sweep->pool_of[i]->timeline);
    }
}

/* The finest step at which the work stays under a few tenths of a second: each step looks at every node, and each wait
 * at every step in it. There are never more steps than starts and ends. */
static int64_t choose_step(const Sweep *sweep) {
    static const int64_t steps[] = {1, 10, 60, 300, 900};
    const double budget = 3e7;
    double runs = 0, waited = 0, nodes = 0;
    for (const Run *run = sweep->runs.at; run < sweep->runs.at + sweep->runs.count; run++) {
        if (run->owner->cluster != sweep->cluster)
            continue;
        const int64_t wait = period_overlap(run_wait(run), sweep->period);
        runs += wait > 0 || run_ran_in(run, sweep->period);
        waited += (double)wait;
    }
    for (size_t i = 0; i < sweep->pools->len; i++)
        nodes += 50 + (double)((const Pool *)sweep->pools->pdata[i])->capacity->node_count;
    const double seconds = (double)(sweep->period.to - sweep->period.from);
    size_t i = 0;
    for (; i + 1 < G_N_ELEMENTS(steps); i++) {
        const double step = (double)steps[i];
        if (MIN(2 * runs, seconds / step) * nodes + MIN(2 * runs * runs, waited / step) <= budget)
            break;
    }
    return steps[i];
}

/* The nearest step, as seconds into the period. */
static uint64_t stepped(Period period, int64_t step, Time time) {
    if (time <= period.from || time >= period.to)
        return time <= period.from ? 0 : (uint64_t)(period.to - period.from);
    return (uint64_t)(CLAMP((time + step / 2) / step * step, period.from, period.to) - period.from);
}

/* An event is its second in the period, then the run's index, then 1 for an end. */
enum { EVENT_BITS = 32 };

static size_t list_events(const Sweep *sweep, int64_t step, uint64_t *events) {
    size_t count = 0;
    for (size_t i = 0; i < sweep->runs.count; i++) {
        const Run *run = &sweep->runs.at[i];
        if (run->owner->cluster != sweep->cluster || run->start == UNKNOWN)
            continue;
        const uint64_t start = stepped(sweep->period, step, run->start), end = stepped(sweep->period, step, run->end);
        if (start >= end)
            continue;
        events[count++] = start << EVENT_BITS | i << 1;
        events[count++] = end << EVENT_BITS | i << 1 | 1;
    }
    sort_keys_above(events, count, EVENT_BITS);
    return count;
}

static void apply(Sweep *sweep, const Run *run, int sign, Time time) {
    const bool placed = placement_apply(sweep->placement, run, sign, time);
    const Room held = shape_room(run->shape);
    Pool *own = sweep->pool_of[run->owner->index];
    Pool *const pools[] = {own, own != sweep->shared ? sweep->shared : NULL};
    for (size_t i = 0; i < G_N_ELEMENTS(pools); i++)
        if (pools[i] && (!placed || pools[i]->capacity->node_count == 0))
            pools[i]->loose = room_add(pools[i]->loose, held, sign);
    if (!placed)
        sweep->loose_cpus += sign * held.cpus;
}

static void record(const Sweep *sweep, Time time) {
    for (size_t i = 0; i < sweep->pools->len; i++)
        pool_record(sweep->pools->pdata[i], time, sweep->loose_cpus);
}

static void run_sweep(Sweep *sweep, int64_t step) {
    g_autofree uint64_t *events = g_new(uint64_t, 2 * sweep->runs.count);
    const size_t count = list_events(sweep, step, events);
    Time now = sweep->period.from;
    for (size_t i = 0; i < count; i++) {
        const Time time = sweep->period.from + (Time)(events[i] >> EVENT_BITS);
        if (time > now)
            record(sweep, now);
        now = time;
        apply(sweep, &sweep->runs.at[(uint32_t)events[i] >> 1], events[i] & 1 ? -1 : 1, time);
    }
    if (now < sweep->period.to)
        record(sweep, now);
}

static bool add_cluster(Occupancy *occupancy, const Scope *scope, const Capacities *capacities, const Waste *waste,
                        const Cluster *cluster, GError **error) {
    for (Time from = scope->period.from; from < scope->period.to;) {
        g_auto(Sweep)
            sweep = {cluster, period_within(capacity_at(capacities, cluster, NULL, from)->period, scope->period),
                     .placement = placement_new(waste, occupancy->stranded),
                     .pools = g_ptr_array_new_with_free_func((GDestroyNotify)pool_free),
                     .pool_of = g_new0(Pool *, occupancy->owner_count)};
        from = sweep.period.to < TIME_MAX ? sweep.period.to : scope->period.to;
        add_pools(occupancy, &sweep, runs_owners(scope->runs), capacities);
        if (sweep.pools->len == 0 || sweep.period.from >= sweep.period.to)
            continue;
        if (!runs_load(scope->runs, scope->period, &sweep.runs, error))
            return false;
        const int64_t step = choose_step(&sweep);
        occupancy->step = MAX(occupancy->step, step);
        run_sweep(&sweep, step);
    }
    return true;
}

Occupancy *occupancy_new(const Scope *scope, const Capacities *capacities, GError **error) {
    g_autoptr(Waste) waste = waste_new(scope, error);
    if (!waste)
        return NULL;
    const size_t owners = runs_owners(scope->runs)->len;
    g_autoptr(Occupancy) occupancy = g_new(Occupancy, 1);
    *occupancy = (Occupancy){g_ptr_array_new_with_free_func((GDestroyNotify)vacancies_free),
                             g_new0(GPtrArray *, owners), g_new0(Stranded, owners), owners};
    const GPtrArray *clusters = runs_clusters(scope->runs);
    for (size_t i = 0; i < clusters->len; i++)
        if (filter_passes_cluster(&scope->filter, clusters->pdata[i]) &&
            !add_cluster(occupancy, scope, capacities, waste, clusters->pdata[i], error))
            return NULL;
    return g_steal_pointer(&occupancy);
}

const GPtrArray *occupancy_timelines(const Occupancy *occupancy, const Owner *owner) {
    return occupancy->by_owner[owner->index];
}

Stranded occupancy_stranded(const Occupancy *occupancy, const Owner *owner) {
    return occupancy->stranded[owner->index];
}

int64_t occupancy_step(const Occupancy *occupancy) {
    return occupancy->step;
}
