#include "analyze/site/withheld.h"

#include "analyze/site/reservation_use.h"
#include "core/time/slices.h"

/* What is worked out for one Supply. */
typedef struct {
    Curve *capacity, *down, *in_service;
    GPtrArray *set_aside; /* of Curve *, for each reservation */
} SupplyCurves;

struct Withheld {
    const Capacities *capacities;
    const Cluster *cluster;
    Period period;
    WithheldQuery query; /* its slices are held, and NULL only without bookings */
    const SiteDowntime *downtime;
    GPtrArray *reservations; /* of const SiteReservation * */
    GPtrArray *bookings;     /* of Booking *, for each of those */
    GHashTable *out;         /* a node's name to a GArray of Period: when it was down or in maintenance */
    GHashTable *supplies;    /* queue and resource to SupplyCurves * */
};

static void supply_curves_free(void *data) {
    SupplyCurves *curves = data;
    curve_free(curves->capacity);
    curve_free(curves->down);
    curve_free(curves->in_service);
    g_ptr_array_unref(curves->set_aside);
    g_free(curves);
}

void withheld_free(Withheld *withheld) {
    if (!withheld)
        return;
    g_ptr_array_unref(withheld->reservations);
    g_ptr_array_unref(withheld->bookings);
    g_clear_pointer(&withheld->query.slices, g_array_unref);
    g_hash_table_unref(withheld->out);
    g_hash_table_unref(withheld->supplies);
    g_free(withheld);
}

/* Puts periods in order, and joins those that meet. */
static void merge_periods(GArray *periods) {
    g_array_sort(periods, site_by_start);
    guint kept = 0;
    for (guint i = 0; i < periods->len; i++) {
        const Period next = g_array_index(periods, Period, i);
        Period *last = kept ? &g_array_index(periods, Period, kept - 1) : NULL;
        if (last && next.from <= last->to)
            last->to = MAX(last->to, next.to);
        else
            g_array_index(periods, Period, kept++) = next;
    }
    g_array_set_size(periods, kept);
}

static void note_out(Withheld *withheld, const char *node, Period period) {
    if (period_overlap(period, withheld->period) == 0)
        return;
    if (!g_hash_table_contains(withheld->out, node))
        g_hash_table_insert(withheld->out, (char *)node, g_array_new(false, false, sizeof(Period)));
    g_array_append_val(g_hash_table_lookup(withheld->out, node), period);
}

static bool takes_nodes_out(const Booking *booking) {
    return booking->reservation->maintenance && booking->whole_nodes;
}

static void find_nodes_out(Withheld *withheld) {
    const GArray *outages = withheld->downtime->outages;
    for (guint i = 0; i < outages->len; i++)
        note_out(withheld, g_array_index(outages, SiteOutage, i).node, g_array_index(outages, SiteOutage, i).period);
    for (guint i = 0; i < withheld->bookings->len; i++) {
        const Booking *booking = withheld->bookings->pdata[i];
        for (const char *const *node = booking->reservation->nodes; takes_nodes_out(booking) && *node; node++)
            note_out(withheld, *node, booking->period);
    }
    g_autoptr(GList) all = g_hash_table_get_values(withheld->out);
    for (const GList *periods = all; periods; periods = periods->next)
        merge_periods(periods->data);
}

Withheld *withheld_new(const Scope *scope, const Capacities *capacities, const Cluster *cluster, WithheldQuery query,
                       GError **error) {
    const SiteDowntime *downtime = site_downtime(capacities_site(capacities, cluster), error);
    if (!downtime)
        return NULL;
    g_autoptr(Withheld) withheld = g_new(Withheld, 1);
    *withheld = (Withheld){
        .capacities = capacities,
        .cluster = cluster,
        .period = scope->period,
        .query = {query.slices ? g_array_ref(query.slices) : NULL, query.only_down},
        .downtime = downtime,
        .reservations = g_ptr_array_new(),
        .bookings = g_ptr_array_new_with_free_func((GDestroyNotify)booking_free),
        .out = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_array_unref),
        .supplies = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, supply_curves_free),
    };
    g_autoptr(GPtrArray) wanted = g_ptr_array_new();
    for (guint i = 0; i < downtime->reservations->len; i++) {
        SiteReservation *reservation = &g_array_index(downtime->reservations, SiteReservation, i);
        const Period period = period_within(reservation->period, scope->period);
        if (period.from >= period.to)
            continue;
        if (!withheld->query.slices)
            withheld->query.slices = slices_by_calendar(scope->period, scope->zone, BY_HOUR);
        Booking *booking = booking_new(reservation, period, withheld->query.slices,
                                       capacity_at(capacities, cluster, NULL, period.from));
        g_ptr_array_add(withheld->reservations, reservation);
        g_ptr_array_add(withheld->bookings, booking);
        if (reservation->maintenance || !query.only_down)
            g_ptr_array_add(wanted, booking);
    }
    find_nodes_out(withheld);
    return bookings_find_use(wanted, scope, cluster, error) ? g_steal_pointer(&withheld) : NULL;
}

const GPtrArray *withheld_reservations(const Withheld *withheld) {
    return withheld->reservations;
}

/* Without a list of nodes, nothing says how much one has. */
static double node_amount(const Capacity *capacity, const char *name, const char *resource) {
    if (g_str_has_prefix(resource, "license:"))
        return 0;
    if (!capacity->layout || capacity->layout->nodes->len == 0 || (!capacity->is_cluster && !capacity->queue))
        return NAN;
    const SiteNode *node = capacity_node(capacity, name);
    return node ? site_node_amount(node, resource) : 0;
}

/* Adds `factor` times what the node has of the supply, following each change of the layout. */
static void add_node(const Withheld *withheld, Supply supply, const char *node, Period period, double factor,
                     Curve *curve) {
    period = period_within(period, withheld->period);
    while (period.from < period.to) {
        const Capacity *capacity = capacity_at(withheld->capacities, withheld->cluster, supply.queue, period.from);
        curve_add(curve, period_within(period, capacity->period),
                  factor * node_amount(capacity, node, supply.resource));
        period.from = capacity->period.to;
    }
}

/* When the node was not the booking's, because it was out of service or a later reservation had it; in order. */
static GArray *taken_from(const Withheld *withheld, guint index, const char *node) {
    const Booking *booking = withheld->bookings->pdata[index];
    const GArray *out = g_hash_table_lookup(withheld->out, node);
    GArray *taken = out ? g_array_copy((GArray *)out) : g_array_new(false, false, sizeof(Period));
    for (guint i = index + 1; i < withheld->bookings->len; i++) {
        const Booking *later = withheld->bookings->pdata[i];
        if (later->period.from >= booking->period.to)
            break;
        if (later->whole_nodes && g_hash_table_contains(later->nodes, node))
            g_array_append_val(taken, later->period);
    }
    merge_periods(taken);
    return taken;
}

static void add_booked_node(const Withheld *withheld, guint index, Supply supply, const char *node, double factor,
                            Curve *curve) {
    Period left = ((const Booking *)withheld->bookings->pdata[index])->period;
    g_autoptr(GArray) taken = taken_from(withheld, index, node);
    for (guint i = 0; i < taken->len; i++) {
        const Period gap = g_array_index(taken, Period, i);
        add_node(withheld, supply, node, (Period){left.from, MIN(gap.from, left.to)}, factor, curve);
        left.from = MAX(left.from, gap.to);
    }
    add_node(withheld, supply, node, left, factor, curve);
}

/* A reservation of whole nodes has all that is in them. Any other has what it names, spread over its nodes by their
 * CPUs. One whose nodes are not known cannot be placed in a queue, and may have had any resource of a node. */
static Curve *set_aside_new(const Withheld *withheld, guint index, Supply supply) {
    const Booking *booking = withheld->bookings->pdata[index];
    const SiteAmounts amounts = booking->reservation->amounts;
    const double named = amounts_find(amounts, supply.resource);
    const bool is_license = g_str_has_prefix(supply.resource, "license:");
    const bool nodes_known = booking->node_cpus > 0;
    const bool may_have_unnamed = nodes_known ? booking->whole_nodes : amounts_find(amounts, "cpu") > 0;
    Curve *curve = curve_new();
    if (isnan(named) && (is_license || !may_have_unnamed))
        return curve;
    if (is_license || !nodes_known) {
        const bool placed =
            is_license ||
            capacity_at(withheld->capacities, withheld->cluster, supply.queue, booking->period.from)->is_cluster;
        curve_add(curve, booking->period, placed ? named : NAN);
        return curve;
    }
    const Supply measure = {supply.queue, booking->whole_nodes ? supply.resource : "cpu"};
    const double factor = booking->whole_nodes ? 1 : named / booking->node_cpus;
    for (const char *const *node = booking->reservation->nodes; *node; node++)
        add_booked_node(withheld, index, measure, *node, factor, curve);
    return curve;
}

static SupplyCurves *supply_curves_new(const Withheld *withheld, Supply supply) {
    SupplyCurves *curves = g_new(SupplyCurves, 1);
    *curves = (SupplyCurves){curve_new(), curve_new(), curve_new(),
                             g_ptr_array_new_with_free_func((GDestroyNotify)curve_free)};
    capacity_add_to(withheld->capacities, withheld->cluster, supply.queue, supply.resource, withheld->period,
                    curves->capacity);
    capacity_add_to(withheld->capacities, withheld->cluster, supply.queue, supply.resource, withheld->period,
                    curves->in_service);
    g_autoptr(GList) nodes = g_hash_table_get_keys(withheld->out);
    for (const GList *node = nodes; node; node = node->next) {
        const GArray *periods = g_hash_table_lookup(withheld->out, node->data);
        for (guint i = 0; i < periods->len; i++) {
            add_node(withheld, supply, node->data, g_array_index(periods, Period, i), 1, curves->down);
            add_node(withheld, supply, node->data, g_array_index(periods, Period, i), -1, curves->in_service);
        }
    }
    for (guint i = 0; i < withheld->bookings->len; i++)
        g_ptr_array_add(curves->set_aside, set_aside_new(withheld, i, supply));
    return curves;
}

static SupplyCurves *curves_of(Withheld *withheld, Supply supply) {
    g_autofree char *key = g_strjoin("\n", supply.resource, supply.queue, NULL);
    SupplyCurves *curves = g_hash_table_lookup(withheld->supplies, key);
    if (!curves) {
        curves = supply_curves_new(withheld, supply);
        g_hash_table_insert(withheld->supplies, g_steal_pointer(&key), curves);
    }
    return curves;
}

Curve *withheld_capacity(Withheld *withheld, Supply supply) {
    return curves_of(withheld, supply)->capacity;
}

Curve *withheld_in_service(Withheld *withheld, Supply supply) {
    return curves_of(withheld, supply)->in_service;
}

/* A queue has the same part of what was unused as of what was set aside. */
double withheld_unused(Withheld *withheld, guint index, Supply supply, Period period) {
    const Booking *booking = withheld->bookings->pdata[index];
    if (period_overlap(booking->period, period) == 0)
        return 0;
    const double here = curve_integral(curves_of(withheld, supply)->set_aside->pdata[index], period);
    if (!(here > 0))
        return here;
    const double all =
        curve_integral(curves_of(withheld, (Supply){NULL, supply.resource})->set_aside->pdata[index], period);
    const double used = booking_used(booking, supply.resource, period);
    return used >= all ? 0 : (all - used) * (here / all);
}

static double sum_unused(Withheld *withheld, bool maintenance, Supply supply, Period period) {
    double seconds = 0;
    for (guint i = 0; i < withheld->bookings->len; i++)
        if (((const Booking *)withheld->bookings->pdata[i])->reservation->maintenance == maintenance)
            seconds += withheld_unused(withheld, i, supply, period);
    return seconds;
}

/* Finding nothing shows that there was nothing only in a period that the listings reach. */
static double if_listed(double seconds, Period period, Time known, Time listed) {
    return seconds == 0 && (period.to <= known || period.from > listed) ? NAN : seconds;
}

double withheld_down(Withheld *withheld, Supply supply, Period period) {
    const double seconds =
        curve_integral(curves_of(withheld, supply)->down, period) + sum_unused(withheld, true, supply, period);
    return if_listed(seconds, period, withheld->downtime->outages_known, withheld->downtime->outages_listed);
}

double withheld_reserved(Withheld *withheld, Supply supply, Period period) {
    if (withheld->query.only_down)
        return NAN;
    return if_listed(sum_unused(withheld, false, supply, period), period, withheld->downtime->reservations_known,
                     withheld->downtime->reservations_listed);
}
