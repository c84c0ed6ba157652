/* The time that jobs waited because resources were reserved for guarantees. LSF does not say for which, so each wait is
 * divided evenly among the pools that could be the cause, and within a pool by the size of the other classes'
 * guarantees. */
#include "analyze/guarantees/tally.h"
#include "core/base/multimap.h"
#include "core/time/slices.h"

struct Blocked {
    const Cluster *cluster;
    const GPtrArray *owners;
    const GArray *stretches;
    GPtrArray *seconds; /* for each of those, a struct map from Owner.index to a double */
    bool waited, explained;
};

static void add_wait(const Blocked *blocked, const Run *run, Period wait) {
    void *owner = GUINT_TO_POINTER(run->owner->index);
    SLICES_FOR_EACH (i, blocked->stretches, wait) {
        double *seconds = struct_map_at(blocked->seconds->pdata[i], owner, sizeof *seconds);
        *seconds += (double)(period_overlap(wait, slices_at(blocked->stretches, i)) * run_job_count(run));
    }
}

void blocked_add(const Run *run, const WaitPart *parts, size_t count, void *data) {
    Blocked *blocked = data;
    if (run->owner->cluster != blocked->cluster)
        return;
    blocked->waited = true;
    for (const WaitPart *part = parts; part < parts + count; part++) {
        blocked->explained |= part->evidence == EVIDENCE_SAMPLED || part->category == WAIT_GUARANTEE;
        if (part->category == WAIT_GUARANTEE)
            add_wait(blocked, run, part->period);
    }
}

Blocked *blocked_new(const Scope *scope, const Cluster *cluster, const GArray *stretches) {
    Blocked *blocked = g_new(Blocked, 1);
    *blocked = (Blocked){cluster, runs_owners(scope->runs), stretches,
                         g_ptr_array_new_with_free_func((GDestroyNotify)g_hash_table_unref)};
    while (blocked->seconds->len < stretches->len)
        g_ptr_array_add(blocked->seconds, struct_map_new());
    return blocked;
}

void blocked_free(Blocked *blocked) {
    if (blocked)
        g_ptr_array_unref(blocked->seconds);
    g_free(blocked);
}

static bool may_block(const Pool *pool, const SiteLayout *layout, const Owner *owner) {
    const SiteQueue *queue = site_layout_queue(layout, owner->queue);
    if (!pool->hosts || !pool->hosts_listed || !queue || !queue->nodes->len)
        return pool->type != POOL_RESOURCE;
    for (guint i = 0; i < queue->nodes->len; i++)
        if (pool_has_host(pool, site_queue_node(layout, queue, i)->name))
            return true;
    return false;
}

static double weight(const Guarantee *guarantee, const char *own_class) {
    if (g_strcmp0(guarantee->service_class, own_class) == 0)
        return 0;
    return guarantee->amount > 0 ? guarantee->amount : 1;
}

static double pool_weight(const Pool *pool, const char *own_class) {
    double sum = 0;
    for (guint i = 0; i < pool->guarantees->len; i++)
        sum += weight(&g_array_index(pool->guarantees, Guarantee, i), own_class);
    return sum;
}

/* `layout` is NULL to suspect every pool. Returns false if none is suspect. */
static bool divide(const GArray *pools, const SiteLayout *layout, const Owner *owner, const char *own_class,
                   double seconds, GPtrArray *tallies) {
    g_autoptr(GPtrArray) suspects = g_ptr_array_new();
    for (guint p = 0; p < pools->len; p++) {
        Pool *pool = &g_array_index(pools, Pool, p);
        if (pool_weight(pool, own_class) > 0 && (!layout || may_block(pool, layout, owner)))
            g_ptr_array_add(suspects, pool);
    }
    for (guint p = 0; p < suspects->len; p++) {
        const Pool *pool = suspects->pdata[p];
        const double for_each = seconds / suspects->len / pool_weight(pool, own_class);
        for (guint i = 0; i < pool->guarantees->len; i++) {
            const Guarantee *guarantee = &g_array_index(pool->guarantees, Guarantee, i);
            tally_of(tallies, pool, guarantee)->blocked += for_each * weight(guarantee, own_class);
        }
    }
    return suspects->len > 0;
}

void tally_blocked(const Blocked *blocked, const Setup *setup, GPtrArray *tallies) {
    GHashTable *by_owner = blocked->seconds->pdata[slices_find(blocked->stretches, setup->period.from)];
    for (guint i = 0; i < blocked->owners->len; i++) {
        const Owner *owner = blocked->owners->pdata[i];
        const double *seconds = g_hash_table_lookup(by_owner, GUINT_TO_POINTER(i));
        if (seconds && !divide(setup->pools, setup->layout, owner, setup->classes[i], *seconds, tallies))
            divide(setup->pools, NULL, owner, NULL, *seconds, tallies);
    }
    for (guint i = 0; i < tallies->len; i++) {
        GuaranteeSums *tally = tallies->pdata[i];
        tally->waited = blocked->waited;
        tally->explained = blocked->explained;
    }
}
