#include "analyze/site/downtime.h"

#include "analyze/site/private.h"

/* Whatever was said last of an event holds. */
#define LATEST (TIME_MAX - 1)

static Period period_of(SiteEntry event) {
    const Time to = entry_count(event, "to");
    return (Period){entry_count(event, "from"), to == UNKNOWN ? TIME_MAX : MIN(to, TIME_MAX)};
}

/* The earliest start among the events, or when they were first listed. */
static Time known_since(const GArray *events) {
    Time since = TIME_MAX;
    for (guint i = 0; i < events->len; i++) {
        const SiteEntry event = g_array_index(events, SiteEntry, i);
        const Time time = *event.name ? entry_count(event, "from") : entry_taken(event, "listed");
        since = MIN(since, time);
    }
    return since;
}

/* A listing of the nodes' states. */
typedef struct {
    Time at;
    GHashTable *down; /* a set of names that site_keep() gave */
} NodeStates;

static void states_clear(void *states) {
    g_hash_table_unref(((NodeStates *)states)->down);
}

/* A listing with at most half of the nodes that the cluster had then was of some only. `most` is the most in any. */
static bool is_partial(const Site *site, const DatedValue *list, double most) {
    if (2 * list->number > most)
        return false;
    g_autoptr(GArray) nodes = timeline_entries(site->topics[TOPIC_NODE], list->from);
    return 2 * list->number <= nodes->len;
}

/* Of NodeStates, in order: those of the whole cluster. */
static GArray *whole_states(Site *site) {
    GArray *all = g_array_new(false, false, sizeof(NodeStates));
    g_array_set_clear_func(all, states_clear);
    const ValueHistory lists = entry_history(timeline_find(site->topics[TOPIC_NODE_STATE], "", LATEST), "down");
    double most = 0;
    for (size_t i = 0; i < lists.count; i++) {
        const DatedValue *list = &lists.at[i];
        most = MAX(most, list->number);
        if (is_partial(site, list, most))
            continue;
        const NodeStates states = {list->from, g_hash_table_new(NULL, NULL)};
        g_auto(GStrv) names = g_strsplit(list->text ? list->text : "", " ", -1);
        for (char **name = names; *name; name++)
            g_hash_table_add(states.down, (char *)site_keep(site, *name));
        g_array_append_val(all, states);
    }
    return all;
}

/* When the first of the listings from `first` on that does not show the node as down was taken; else TIME_MAX. */
static Time back_in_service(const GArray *states, guint first, const char *node) {
    for (guint i = first; i < states->len; i++)
        if (!g_hash_table_contains(g_array_index(states, NodeStates, i).down, node))
            return g_array_index(states, NodeStates, i).at;
    return TIME_MAX;
}

static void add_states(const GArray *states, GArray *outages) {
    for (guint i = 0; i < states->len; i++) {
        const NodeStates *now = &g_array_index(states, NodeStates, i);
        g_autoptr(GList) nodes = g_list_sort(g_hash_table_get_keys(now->down), (GCompareFunc)strcmp);
        for (const GList *node = nodes; node; node = node->next)
            if (i == 0 || !g_hash_table_contains(now[-1].down, node->data))
                g_array_append_vals(outages,
                                    &(SiteOutage){{now->at, back_in_service(states, i, node->data)}, node->data}, 1);
    }
}

/* An event that was still open when it was listed is ended by the states that were listed later. */
static void add_event(Site *site, SiteEntry event, const GArray *states, GArray *outages) {
    SiteOutage outage = {period_of(event), site_keep(site, entry_text(event, "node"))};
    if (outage.period.to == TIME_MAX) {
        guint later = 0;
        while (later < states->len && g_array_index(states, NodeStates, later).at <= entry_taken(event, "from"))
            later++;
        outage.period.to = back_in_service(states, later, outage.node);
    }
    g_array_append_val(outages, outage);
}

static void load_outages(Site *site, SiteDowntime *downtime) {
    g_autoptr(GArray) all = g_array_new(false, false, sizeof(SiteOutage));
    g_autoptr(GArray) events = timeline_entries(site->topics[TOPIC_OUTAGE], LATEST);
    g_autoptr(GArray) states = whole_states(site);
    for (guint i = 0; i < events->len; i++)
        if (entry_text(g_array_index(events, SiteEntry, i), "node"))
            add_event(site, g_array_index(events, SiteEntry, i), states, all);
    downtime->outages_known = known_since(events);
    downtime->outages_listed = timeline_last_listed(site->topics[events->len ? TOPIC_OUTAGE : TOPIC_NODE_STATE]);
    if (!events->len && states->len) {
        add_states(states, all);
        downtime->outages_known = g_array_index(states, NodeStates, 0).at;
    }
    g_array_sort(all, site_by_start);

    /* A node's outage ends at the latest where its next begins. */
    g_autoptr(GHashTable) last = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < all->len; i++) {
        SiteOutage *next = &g_array_index(all, SiteOutage, i), *before = g_hash_table_lookup(last, next->node);
        if (before)
            before->period.to = MIN(before->period.to, next->period.from);
        g_hash_table_insert(last, (char *)next->node, next);
        /* A listing that was dated too early still shows how far it reaches. */
        downtime->outages_listed = MAX(downtime->outages_listed, next->period.from);
    }
    downtime->outages = g_array_new(false, false, sizeof(SiteOutage));
    for (guint i = 0; i < all->len; i++)
        if (period_overlap(g_array_index(all, SiteOutage, i).period, ALL_TIME) > 0)
            g_array_append_val(downtime->outages, g_array_index(all, SiteOutage, i));
}

/* A copy that ends with NULL and lasts as long as `site`. */
static const char *const *keep_names(Site *site, char *const *names, size_t count) {
    const char **kept = arena_alloc(site->arena, (count + 1) * sizeof *kept);
    for (size_t i = 0; i < count; i++)
        kept[i] = site_keep(site, names[i]);
    kept[count] = NULL;
    return kept;
}

/* A name with "-" before it is barred, which leaves everyone else: such a list names nobody. */
static const char *const *keep_allowed(Site *site, SiteEntry entry, const char *property) {
    g_auto(GStrv) names = entry_list(entry, property);
    return keep_names(site, names, *names && **names == '-' ? 0 : g_strv_length(names));
}

static SiteReservation reservation_of(Site *site, SiteEntry entry) {
    g_autoptr(Names) nodes = names_new();
    if (entry_text(entry, "hosts"))
        names_add_hosts(nodes, entry_text(entry, "hosts"));
    return (SiteReservation){
        .name = entry_text(entry, "name"),
        .period = period_of(entry),
        .nodes = keep_names(site, (char **)nodes->list->pdata, nodes->list->len),
        .amounts = site_amounts(site, entry, "amounts"),
        .maintenance = entry_count(entry, "maintenance") == 1,
        .users = keep_allowed(site, entry, "users"),
        .accounts = keep_allowed(site, entry, "accounts"),
    };
}

/* Maps each reservation that scontrol once showed and later did not to the time of that later listing. */
static GHashTable *deletions(const Site *site) {
    GHashTable *gone = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    const ValueHistory lists = entry_history(timeline_find(site->topics[TOPIC_RESERVATION], "", LATEST), "current");
    for (size_t i = 0; i < lists.count; i++) {
        g_auto(GStrv) subjects = g_strsplit(lists.at[i].text, " ", -1);
        const Time next = i + 1 < lists.count ? lists.at[i + 1].from : TIME_MAX;
        for (char **subject = subjects; *subject; subject++)
            g_hash_table_insert(gone, g_strdup(*subject), g_memdup2(&next, sizeof next));
    }
    return gone;
}

/* Slurm's accounting begins a new record when a reservation is changed, and names no users there. */
static void inherit(SiteReservation *next, const SiteReservation *before) {
    if (!before || before->period.to < next->period.from || *next->users || *next->accounts)
        return;
    next->users = before->users;
    next->accounts = before->accounts;
}

static void load_reservations(Site *site, SiteDowntime *downtime) {
    g_autoptr(GArray) all = g_array_new(false, false, sizeof(SiteReservation));
    g_autoptr(GArray) entries = timeline_entries(site->topics[TOPIC_RESERVATION], LATEST);
    g_autoptr(GHashTable) gone = deletions(site);
    downtime->reservations_known = known_since(entries);
    downtime->reservations_listed = timeline_last_listed(site->topics[TOPIC_RESERVATION]);
    for (guint i = 0; i < entries->len; i++) {
        const SiteEntry entry = g_array_index(entries, SiteEntry, i);
        if (!entry_text(entry, "name"))
            continue;
        SiteReservation reservation = reservation_of(site, entry);
        const Time *deleted = g_hash_table_lookup(gone, entry.name);
        if (deleted)
            reservation.period.to = MIN(reservation.period.to, *deleted);
        if (reservation.period.from < reservation.period.to)
            g_array_append_val(all, reservation);
    }
    g_array_sort(all, site_by_start);
    g_autoptr(GHashTable) last = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < all->len; i++) {
        SiteReservation *next = &g_array_index(all, SiteReservation, i);
        SiteReservation *before = g_hash_table_lookup(last, next->name);
        inherit(next, before);
        if (before)
            before->period.to = MIN(before->period.to, next->period.from);
        g_hash_table_insert(last, (char *)next->name, next);
        downtime->reservations_listed = MAX(downtime->reservations_listed, next->period.from);
    }
    downtime->reservations = g_steal_pointer(&all);
}

const SiteDowntime *site_downtime(Site *site, GError **error) {
    if (!site_load(site, SITE_DOWNTIME | SITE_LAYOUT, error))
        return NULL;
    if (!site->downtime.outages) {
        load_outages(site, &site->downtime);
        load_reservations(site, &site->downtime);
    }
    return &site->downtime;
}
