/* Attaches runs to service classes, and meters each pool. */
#include "analyze/guarantees/meter.h"
#include "analyze/guarantees/tally.h"
#include "analyze/schedule/jobs.h"
#include "core/base/multimap.h"
#include "core/run/holding.h"

typedef struct {
    int consumer; /* a position in Pool.guarantees, or UNKNOWN */
    bool ran, counted, size_unknown;
    StartDelay delay;
} PoolOwner;

/* One pool under one setup. */
typedef struct {
    const Setup *setup;
    const Pool *pool;
    Meter *meter;
    PoolOwner *owners; /* by Owner.index */
} PoolWatch;

static void watch_clear(void *data) {
    PoolWatch *watch = data;
    meter_free(watch->meter);
    g_free(watch->owners);
}

static int consumer_of(const Pool *pool, const char *service_class) {
    for (guint i = 0; service_class && i < pool->guarantees->len; i++)
        if (strcmp(g_array_index(pool->guarantees, Guarantee, i).service_class, service_class) == 0)
            return (int)i;
    return UNKNOWN;
}

/* No guarantee shortens the wait of a job that is not ready. What follows a resize is no new start. */
static void add_delay(StartDelay *delay, const Run *run) {
    if (!(run->outcome->flags & RUN_AFTER_RESIZE) && !model_dependency_hides_ready(run))
        start_delay_add(delay, (StartDelay){1, (double)MAX(run->start - model_ready_time(run), 0)});
}

static void watch_runs(const PoolWatch *watch, const Run *batch, size_t count) {
    const Period period = watch->setup->period;
    for (const Run *run = batch; run < batch + count; run++) {
        if (run->start == UNKNOWN || !run_ran_in(run, period) || run->owner->cluster != watch->setup->cluster)
            continue;
        PoolOwner *owner = &watch->owners[run->owner->index];
        owner->ran = true;
        owner->size_unknown |= run->shape->cpus == UNKNOWN;
        if (period_holds(period, run->start))
            add_delay(&owner->delay, run);
        owner->counted |= meter_add(watch->meter, run, owner->consumer);
    }
}

static void visit(const Run *batch, size_t count, void *data) {
    const GArray *watches = data;
    for (guint i = 0; i < watches->len; i++)
        watch_runs(&g_array_index(watches, PoolWatch, i), batch, count);
}

static void note_delay(GuaranteeSums *tally, const Owner *owner, bool is_own, StartDelay delay) {
    QueueDelays *delays = struct_map_at(tally->delays, owner->queue ? owner->queue : "", sizeof *delays);
    start_delay_add(is_own ? &delays->own : &delays->others, delay);
}

static void note_owners(const Scope *scope, const PoolWatch *watch, int consumer, GuaranteeSums *tally) {
    const GPtrArray *owners = runs_owners(scope->runs);
    const bool inferable = g_array_index(watch->pool->guarantees, Guarantee, consumer).inferable;
    for (guint i = 0; i < owners->len; i++) {
        const Owner *owner = owners->pdata[i];
        const PoolOwner *seen = &watch->owners[i];
        if (seen->ran && seen->consumer == UNKNOWN) {
            tally->unattached |= !owner->service_class && !inferable;
            note_delay(tally, owner, false, seen->delay);
        } else if (seen->ran && seen->consumer == consumer) {
            tally->wanted |= filter_passes_owner(scope->filter, owner);
            tally->recorded |= seen->counted && owner->service_class;
            tally->inferred |= seen->counted && !owner->service_class;
            tally->size_unknown |= seen->size_unknown;
            tally->hosts_unknown |= !meter_knows_hosts(watch->meter);
            note_delay(tally, owner, true, seen->delay);
        }
    }
}

/* A host counts as the mean of those in the pool. NAN if that is not known, and for tokens. */
static double slots_in_unit(const SiteLayout *layout, const Pool *pool) {
    if (pool->type != POOL_HOSTS)
        return pool->type == POOL_RESOURCE ? NAN : (double)pool->package_slots;
    double slots = 0, hosts = 0;
    for (guint i = 0; i < layout->nodes->len; i++) {
        const SiteNode *node = &g_array_index(layout->nodes, SiteNode, i);
        if (pool_has_host(pool, node->name)) {
            slots += site_node_amount(node, "cpu");
            hosts++;
        }
    }
    return hosts > 0 ? slots / hosts : NAN;
}

static void add_readings(const Scope *scope, const PoolWatch *watch, GPtrArray *tallies) {
    const Pool *pool = watch->pool;
    const double seconds = (double)(watch->setup->period.to - watch->setup->period.from);
    const double slots = slots_in_unit(watch->setup->layout, pool);
    g_autofree Metered *metered = meter_read(watch->meter);
    for (guint i = 0; i < pool->guarantees->len; i++) {
        const Guarantee *guarantee = &g_array_index(pool->guarantees, Guarantee, i);
        GuaranteeSums *tally = tally_of(tallies, pool, guarantee);
        tally->amount = guarantee->amount;
        tally->access = guarantee->access;
        tally->loans = pool->loans;
        tally->resource = pool->resource;
        tally->hosts_inexact |= !pool->hosts_exact;
        tally->peak = fmax(tally->peak, metered[i].peak);
        tally->peak_used = fmax(tally->peak_used, fmin(metered[i].peak, guarantee->amount));
        tally->guaranteed += guarantee->amount * seconds;
        tally->unused_slots += slots * (guarantee->amount * seconds - metered[i].used);
        tally->consumed += metered[i].consumed;
        tally->used += metered[i].used;
        tally->loaned += meter_knows_hosts(watch->meter) ? metered[i].loaned : NAN;
        /* bsla does not say which resource a pool holds. */
        tally->unattached |= pool->type == POOL_RESOURCE && !pool->resource;
        note_owners(scope, watch, (int)i, tally);
    }
}

static PoolWatch watch_of(const Scope *scope, const Setup *setup, const Pool *pool) {
    const GPtrArray *owners = runs_owners(scope->runs);
    const int64_t mem_unit = holding_rules(scope->settings, setup->cluster->name).mem_unit;
    const PoolWatch watch = {setup, pool, meter_new(pool, setup->period, mem_unit), g_new0(PoolOwner, owners->len)};
    for (guint i = 0; i < owners->len; i++)
        watch.owners[i].consumer = consumer_of(pool, setup->classes[i]);
    return watch;
}

bool tally_use(const Scope *scope, const GArray *setups, GPtrArray *tallies, GError **error) {
    g_autoptr(GArray) watches = g_array_new(FALSE, FALSE, sizeof(PoolWatch));
    g_array_set_clear_func(watches, watch_clear);
    Period reach = g_array_index(setups, Setup, 0).period;
    RunDetail detail = WITHOUT_TEXT;
    for (guint i = 0; i < setups->len; i++) {
        const Setup *setup = &g_array_index(setups, Setup, i);
        reach.to = setup->period.to;
        for (guint p = 0; p < setup->pools->len; p++) {
            const PoolWatch watch = watch_of(scope, setup, &g_array_index(setup->pools, Pool, p));
            g_array_append_val(watches, watch);
            if (watch.pool->hosts || watch.pool->type == POOL_HOSTS)
                detail = WITH_TEXT;
        }
    }
    if (!runs_each(scope->runs, reach, detail, visit, watches, error))
        return false;
    for (guint i = 0; i < watches->len; i++)
        add_readings(scope, &g_array_index(watches, PoolWatch, i), tallies);
    return true;
}
