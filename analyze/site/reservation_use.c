#include "analyze/site/reservation_use.h"

#include "analyze/site/held.h"
#include "core/run/hosts.h"
#include "core/time/slices.h"

static guint hash_in_any_case(const void *text) {
    guint hash = 0;
    for (const char *at = text; *at; at++)
        hash = hash * 31 + (guchar)g_ascii_tolower(*at);
    return hash;
}

static gboolean equal_in_any_case(const void *a, const void *b) {
    return g_ascii_strcasecmp(a, b) == 0;
}

Booking *booking_new(const SiteReservation *reservation, Period period, const GArray *slices, const Capacity *cluster) {
    Booking *booking = g_new(Booking, 1);
    *booking = (Booking){reservation, period, g_hash_table_new(g_str_hash, g_str_equal), .slices = slices,
                         .used = g_hash_table_new_full(hash_in_any_case, equal_in_any_case, NULL, g_free)};
    for (const char *const *name = reservation->nodes; *name; name++) {
        const SiteNode *node = capacity_node(cluster, *name);
        booking->node_cpus += node ? site_node_amount(node, "cpu") : NAN;
        g_hash_table_add(booking->nodes, (char *)*name);
    }
    booking->whole_nodes = booking->node_cpus > 0 && !(amounts_find(reservation->amounts, "cpu") < booking->node_cpus);
    return booking;
}

void booking_free(Booking *booking) {
    g_hash_table_unref(booking->nodes);
    g_hash_table_unref(booking->used);
    g_free(booking);
}

double booking_used(const Booking *booking, const char *resource, Period period) {
    const double *used = g_hash_table_lookup(booking->used, resource);
    period = period_within(period, booking->period);
    if (!used || period.from >= period.to)
        return 0;
    const size_t first = slices_find(booking->slices, booking->period.from);
    double seconds = 0;
    SLICES_FOR_EACH (slice, booking->slices, period)
        seconds += used[slice - first];
    return seconds;
}

/* One run in one booking. */
typedef struct {
    Booking *booking;
    const Run *run;
    RunPart part;
    int64_t hosts, hosts_inside;
} BookingUse;

typedef struct {
    const Cluster *cluster;
    ResourceSet *resources;
    const GArray *days;
    GPtrArray *by_day; /* for each of those, a GPtrArray of the Booking * that reach into it */
    GArray *uses;      /* of BookingUse: those that the run in hand may have */
} BookingSearch;

/* A run that reaches beyond a reservation's nodes uses it by the share of its own that are inside. But the licences of
 * one that it names are on no node. */
static double share_inside(const BookingUse *adding, const char *resource) {
    if (adding->hosts == 0 || !(adding->booking->node_cpus > 0))
        return 1;
    if (adding->run->owner->reservation && g_str_has_prefix(resource, "license:"))
        return 1;
    return (double)adding->hosts_inside / (double)adding->hosts;
}

static void add_resource(const char *resource, ResourceUse use, void *data) {
    const BookingUse *adding = data;
    const Booking *booking = adding->booking;
    const HeldAmount held = held_amount(adding->run, resource, use, adding->part);
    const Period inside = period_within(held.period, booking->period);
    if (inside.from >= inside.to)
        return;
    const size_t first = slices_find(booking->slices, booking->period.from);
    double *used = g_hash_table_lookup(booking->used, resource);
    if (!used) {
        used = g_new0(double, slices_find(booking->slices, booking->period.to) - first + 1);
        g_hash_table_insert(booking->used, (char *)resource, used);
    }
    const double amount = held.amount * share_inside(adding, resource);
    SLICES_FOR_EACH (slice, booking->slices, inside)
        used[slice - first] += amount * (double)period_overlap(inside, slices_at(booking->slices, slice));
}

static void count_host(const char *host, int64_t cpus G_GNUC_UNUSED, void *data) {
    const GArray *uses = data;
    for (guint i = 0; i < uses->len; i++) {
        BookingUse *use = &g_array_index(uses, BookingUse, i);
        use->hosts++;
        use->hosts_inside += g_hash_table_contains(use->booking->nodes, host);
    }
}

/* Whether runs that name no reservation can use it. Whole nodes in maintenance count as down whatever runs there. */
static bool is_found_by_nodes(const Booking *booking) {
    return booking->node_cpus > 0 && !(booking->whole_nodes && booking->reservation->maintenance);
}

static bool may_use(const Run *run, const Booking *booking) {
    if (run->owner->reservation)
        return g_str_equal(run->owner->reservation, booking->reservation->name);
    return is_found_by_nodes(booking) && (booking->whole_nodes || run->start == booking->reservation->period.from);
}

/* A booking is in the list of each of its days, and is taken from the first that it shares with the run. */
static void find_uses(const BookingSearch *search, const Run *run) {
    const Period ran = {run->start, run->end};
    SLICES_FOR_EACH (day, search->days, ran) {
        const GPtrArray *bookings = search->by_day->pdata[day];
        for (guint i = 0; i < bookings->len; i++) {
            Booking *booking = bookings->pdata[i];
            const Period shared = period_within(ran, booking->period);
            if (shared.from < shared.to && period_holds(slices_at(search->days, day), shared.from) &&
                may_use(run, booking))
                g_array_append_vals(search->uses, &(BookingUse){booking, run}, 1);
        }
    }
}

static void add_run(const BookingSearch *search, const Run *run) {
    find_uses(search, run);
    if (search->uses->len == 0)
        return;
    if (run->hosts)
        hosts_each(run->hosts, count_host, search->uses);
    for (guint i = 0; i < search->uses->len; i++) {
        BookingUse *use = &g_array_index(search->uses, BookingUse, i);
        if (!run->owner->reservation && use->hosts_inside == 0)
            continue;
        use->part = run_part(run, use->booking->period);
        resource_set_each(search->resources, run, use->part, add_resource, use);
    }
    g_array_set_size(search->uses, 0);
}

static void visit(const Run *batch, size_t count, void *data) {
    const BookingSearch *search = data;
    for (const Run *run = batch; run < batch + count; run++)
        if (run->owner->cluster == search->cluster && run->start != UNKNOWN)
            add_run(search, run);
}

/* By Owner.index, whose runs could use any of them; NULL if nobody's. The caller frees it. */
static bool *find_owners(const GPtrArray *bookings, const Scope *scope, const Cluster *cluster) {
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    bool by_nodes = false, any = false;
    for (guint i = 0; i < bookings->len; i++) {
        const Booking *booking = bookings->pdata[i];
        g_hash_table_add(names, (char *)booking->reservation->name);
        by_nodes |= is_found_by_nodes(booking);
    }
    const GPtrArray *owners = runs_owners(scope->runs);
    g_autofree bool *wanted = g_new0(bool, owners->len);
    for (guint i = 0; i < owners->len; i++) {
        const Owner *owner = owners->pdata[i];
        if (owner->cluster == cluster)
            wanted[i] = owner->reservation ? g_hash_table_contains(names, owner->reservation) : by_nodes;
        any |= wanted[i];
    }
    return any ? g_steal_pointer(&wanted) : NULL;
}

bool bookings_find_use(const GPtrArray *bookings, const Scope *scope, const Cluster *cluster, GError **error) {
    g_autofree bool *owners = find_owners(bookings, scope, cluster);
    if (!owners)
        return true;
    Period reach = ((const Booking *)bookings->pdata[0])->period;
    for (guint i = 0; i < bookings->len; i++)
        reach.to = MAX(reach.to, ((const Booking *)bookings->pdata[i])->period.to);
    g_autoptr(GArray) days = slices_by_seconds(reach, DAY);
    g_autoptr(GPtrArray) by_day = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    while (by_day->len < days->len)
        g_ptr_array_add(by_day, g_ptr_array_new());
    for (guint i = 0; i < bookings->len; i++) {
        Booking *booking = bookings->pdata[i];
        SLICES_FOR_EACH (day, days, booking->period)
            g_ptr_array_add(by_day->pdata[day], booking);
    }
    g_autoptr(ResourceSet) resources = resource_set_new("*", NULL);
    g_autoptr(GArray) uses = g_array_new(false, false, sizeof(BookingUse));
    return runs_select(scope->runs, reach, WITH_TEXT, (RunSelection){owners, UNKNOWN}, visit,
                       &(BookingSearch){cluster, resources, days, by_day, uses}, error);
}
