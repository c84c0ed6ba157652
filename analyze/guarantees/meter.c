#include "analyze/guarantees/meter.h"

#include "core/base/sort.h"
#include "core/run/holding.h"
#include "core/run/hosts.h"

/* What a run holds in the pool or, in a pool of whole hosts, that it is on one of them. */
typedef struct {
    int32_t consumer; /* the runs of no class come after the last */
    int32_t host;
    float amount; /* slots, or tokens of the resource */
    float packages_by_memory;
} PoolUse;

struct Meter {
    const Pool *pool;
    Period period;
    int consumers;
    double package_bytes; /* 0 if memory is no part of a package */
    char *holding_names[2];
    bool host_seen;
    GHashTable *host_numbers;
    GArray *uses;
    GArray *events; /* of uint64_t: the time, then whether a use begins, then its index */
};

enum { TIME_SHIFT = 32, BEGINS_SHIFT = 31 };

Meter *meter_new(const Pool *pool, Period period, int64_t mem_unit) {
    int64_t bytes = 0;
    if (pool->package_mem && !parse_size(span_of(pool->package_mem), mem_unit, &bytes))
        bytes = 0;
    Meter *meter = g_new(Meter, 1);
    *meter = (Meter){pool,
                     period,
                     (int)pool->guarantees->len,
                     (double)bytes,
                     {g_strconcat("license:", pool->resource, NULL), g_strconcat("gres:", pool->resource, NULL)},
                     false,
                     g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                     g_array_new(FALSE, FALSE, sizeof(PoolUse)),
                     g_array_new(FALSE, FALSE, sizeof(uint64_t))};
    return meter;
}

void meter_free(Meter *meter) {
    if (!meter)
        return;
    g_free(meter->holding_names[0]);
    g_free(meter->holding_names[1]);
    g_hash_table_unref(meter->host_numbers);
    g_array_unref(meter->uses);
    g_array_unref(meter->events);
    g_free(meter);
}

bool meter_knows_hosts(const Meter *meter) {
    return !meter->pool->hosts || meter->pool->hosts_listed || meter->host_seen;
}

static bool shows_loans(const Meter *meter) {
    return meter->pool->hosts_exact && !isnan(meter->pool->size);
}

static void add_use(Meter *meter, Period held, PoolUse use) {
    const uint64_t index = meter->uses->len;
    const uint64_t events[] = {(uint64_t)held.from << TIME_SHIFT | UINT64_C(1) << BEGINS_SHIFT | index,
                               (uint64_t)held.to << TIME_SHIFT | index};
    g_array_append_val(meter->uses, use);
    g_array_append_vals(meter->events, events, G_N_ELEMENTS(events));
}

typedef struct {
    Meter *meter;
    Period held;
    int consumer;
    double inside, all; /* slots as the list of hosts gives them, where a bare name is one */
} PoolPlacement;

static void visit_host(const char *host, int64_t cpus, void *data) {
    PoolPlacement *placement = data;
    Meter *meter = placement->meter;
    const double slots = cpus == UNKNOWN ? 1 : (double)cpus;
    placement->all += slots;
    if (!pool_has_host(meter->pool, host))
        return;
    meter->host_seen = true;
    placement->inside += slots;
    if (meter->pool->type != POOL_HOSTS)
        return;
    if (!g_hash_table_contains(meter->host_numbers, host))
        g_hash_table_insert(meter->host_numbers, g_strdup(host),
                            GUINT_TO_POINTER(g_hash_table_size(meter->host_numbers)));
    add_use(meter, placement->held,
            (PoolUse){placement->consumer, GPOINTER_TO_INT(g_hash_table_lookup(meter->host_numbers, host)), 1, 0});
}

static double tokens_held(const Meter *meter, const Shape *shape) {
    const Holding *holding = holding_find(shape, meter->holding_names[0]);
    if (!holding)
        holding = holding_find(shape, meter->holding_names[1]);
    return holding && holding->peak != UNKNOWN ? (double)holding->peak / 1000 : 0;
}

bool meter_add(Meter *meter, const Run *run, int consumer) {
    const Pool *pool = meter->pool;
    const Period held = period_within((Period){run->start, run->end}, meter->period);
    if (run->start == UNKNOWN || held.to <= held.from)
        return false;
    const bool wanted = consumer != UNKNOWN || shows_loans(meter);
    if (!wanted && meter_knows_hosts(meter))
        return false;
    PoolPlacement placement = {meter, held, consumer == UNKNOWN ? meter->consumers : consumer};
    if (run->hosts && (pool->hosts || pool->type == POOL_HOSTS))
        hosts_each(run->hosts, visit_host, &placement);
    if (pool->type == POOL_HOSTS)
        return placement.inside > 0;
    /* A class's run on hosts that are not recorded is taken to be in its pool. */
    double part = !pool->hosts || consumer != UNKNOWN;
    if (placement.all > 0)
        part = placement.inside / placement.all;
    const double amount =
        pool->type == POOL_RESOURCE ? tokens_held(meter, run->shape) : part * (double)run->shape->cpus;
    const double bytes = part * (double)MAX(run->shape->mem_bytes, 0);
    if (amount > 0)
        add_use(meter, held,
                (PoolUse){placement.consumer, 0, (float)amount,
                          meter->package_bytes > 0 ? (float)(bytes / meter->package_bytes) : 0});
    return amount > 0;
}

/* What one consumer holds now. */
typedef struct {
    double amount, packages_by_memory;
} PoolLevel;

/* A package is used up by its slots or by its memory, whichever goes first. */
static double level_units(const Pool *pool, PoolLevel level) {
    const double by_slots = level.amount / (double)(pool->type == POOL_PACKAGE ? pool->package_slots : 1);
    return fmax(by_slots, level.packages_by_memory);
}

/* What is not guaranteed is free to all, so a loan begins only when use outside the guarantees exceeds that. It is
 * charged to the classes in proportion to what they leave unused. `occupied` is what all runs hold together. */
static void accrue(const Meter *meter, const PoolLevel *levels, double occupied, double seconds, Metered *totals) {
    const Guarantee *guarantees = &g_array_index(meter->pool->guarantees, Guarantee, 0);
    double unused = 0;
    for (int i = 0; i < meter->consumers; i++) {
        const double units = level_units(meter->pool, levels[i]);
        totals[i].peak = fmax(totals[i].peak, units);
        totals[i].consumed += units * seconds;
        totals[i].used += (units < guarantees[i].amount ? units : guarantees[i].amount) * seconds;
        unused += units > guarantees[i].amount ? 0 : guarantees[i].amount - units;
    }
    const double loaned = shows_loans(meter) ? CLAMP(unused - (meter->pool->size - occupied), 0, unused) : NAN;
    for (int i = 0; i < meter->consumers; i++) {
        const double own = fmax(guarantees[i].amount - level_units(meter->pool, levels[i]), 0);
        totals[i].loaned += (loaned == 0 ? 0 : loaned * own / unused) * seconds;
    }
}

/* Counts a run on or off a host, and returns the change in the number of hosts that have any. */
static int count_on_host(int32_t *runs, int sign) {
    const bool had_any = *runs > 0;
    *runs += sign;
    return (*runs > 0) - had_any;
}

Metered *meter_read(Meter *meter) {
    const int everyone = meter->consumers + 1; /* the level of all runs together, after that of those of no class */
    const size_t hosts = g_hash_table_size(meter->host_numbers);
    Metered *totals = g_new0(Metered, (size_t)everyone);
    g_autofree PoolLevel *levels = g_new0(PoolLevel, (size_t)everyone + 1);
    g_autofree int32_t *runs_on = g_new0(int32_t, ((size_t)everyone + 1) * hosts + 1);
    uint64_t *events = (uint64_t *)meter->events->data;
    sort_keys_above(events, meter->events->len, TIME_SHIFT);
    Time now = meter->period.from;
    for (guint i = 0;; i++) {
        const Time time = i < meter->events->len ? (Time)(events[i] >> TIME_SHIFT) : meter->period.to;
        if (time > now)
            accrue(meter, levels, level_units(meter->pool, levels[everyone]), (double)(time - now), totals);
        now = time;
        if (i == meter->events->len)
            return totals;
        const PoolUse *use = &g_array_index(meter->uses, PoolUse, events[i] & G_MAXINT32);
        const int sign = events[i] >> BEGINS_SHIFT & 1 ? 1 : -1;
        const int holders[] = {use->consumer, everyone};
        for (size_t h = 0; h < G_N_ELEMENTS(holders); h++) {
            PoolLevel *level = &levels[holders[h]];
            if (meter->pool->type == POOL_HOSTS)
                level->amount += count_on_host(&runs_on[(size_t)holders[h] * hosts + (size_t)use->host], sign);
            else
                level->amount += sign * (double)use->amount;
            level->packages_by_memory += sign * (double)use->packages_by_memory;
        }
    }
}
