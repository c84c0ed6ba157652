#include "analyze/site/reserved.h"

#include "analyze/site/withheld.h"
#include "core/time/slices.h"

static bool has_all_nodes(const SiteLayout *layout, const SiteQueue *queue, const SiteReservation *reservation) {
    for (const char *const *node = reservation->nodes; *node; node++) {
        const int64_t place = site_layout_node(layout, *node);
        if (place == UNKNOWN || !site_queue_has(queue, (uint32_t)place))
            return false;
    }
    return *reservation->nodes != NULL;
}

static const char *only_queue(const SiteLayout *layout, const SiteReservation *reservation) {
    const char *found = NULL;
    for (guint i = 0; layout && i < layout->queues->len; i++) {
        const SiteQueue *queue = &g_array_index(layout->queues, SiteQueue, i);
        if (!has_all_nodes(layout, queue, reservation))
            continue;
        if (found)
            return NULL;
        found = g_intern_string(queue->name);
    }
    return found;
}

static void divide(UnusedReservation unused, const SiteReservation *reservation, GArray *all) {
    const bool by_account = *reservation->accounts != NULL;
    const char *const *names = by_account ? reservation->accounts : reservation->users;
    const guint count = g_strv_length((char **)names);
    if (count == 0) {
        g_array_append_val(all, unused);
        return;
    }
    unused.seconds /= count;
    const char **whose = by_account ? &unused.account : &unused.user;
    for (guint i = 0; i < count; i++) {
        *whose = g_intern_string(names[i]);
        g_array_append_val(all, unused);
    }
}

static void add_reservation(Withheld *withheld, guint index, UnusedReservation unused, const GArray *slices,
                            GArray *all) {
    const SiteReservation *reservation = withheld_reservations(withheld)->pdata[index];
    SLICES_FOR_EACH (slice, slices, reservation->period) {
        unused.period = period_within(reservation->period, slices_at(slices, slice));
        for (size_t i = 0; i < reservation->amounts.count; i++) {
            unused.resource = reservation->amounts.at[i].resource;
            unused.seconds = withheld_unused(withheld, index, (Supply){NULL, unused.resource}, unused.period);
            if (unused.seconds > 0)
                divide(unused, reservation, all);
        }
    }
}

static bool add_cluster(const Scope *scope, const Capacities *capacities, const Cluster *cluster, const GArray *slices,
                        GArray *all, GError **error) {
    g_autoptr(Withheld) withheld = withheld_new(scope, capacities, cluster, (WithheldQuery){(GArray *)slices}, error);
    if (!withheld)
        return false;
    const GPtrArray *reservations = withheld_reservations(withheld);
    for (guint i = 0; i < reservations->len; i++) {
        const SiteReservation *reservation = reservations->pdata[i];
        const SiteLayout *layout = capacity_at(capacities, cluster, NULL, reservation->period.from)->layout;
        const UnusedReservation unused = {cluster, g_intern_string(reservation->name),
                                          .queue = only_queue(layout, reservation)};
        if (!reservation->maintenance)
            add_reservation(withheld, i, unused, slices, all);
    }
    return true;
}

GArray *reserved_unused(const Scope *scope, const GArray *slices, GError **error) {
    g_autoptr(Capacities) capacities = capacities_new(scope, error);
    if (!capacities)
        return NULL;
    g_autoptr(GArray) whole = slices_by_units(scope->period, scope->zone, 0);
    g_autoptr(GArray) all = g_array_new(false, false, sizeof(UnusedReservation));
    const GPtrArray *clusters = runs_clusters(scope->runs);
    for (guint i = 0; i < clusters->len; i++)
        if (filter_passes_cluster(scope->filter, clusters->pdata[i]) &&
            !add_cluster(scope, capacities, clusters->pdata[i], slices ? slices : whole, all, error))
            return NULL;
    return g_steal_pointer(&all);
}
