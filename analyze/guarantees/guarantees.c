#include "analyze/guarantees/guarantees.h"
#include "analyze/guarantees/tally.h"
#include "analyze/site/capacity.h"
#include "core/time/slices.h"

static const Label TYPES[] = {
    {"slots", N_("slots")}, {"hosts", N_("hosts")}, {"package", N_("packages")}, {"resource", N_("tokens")}, {NULL}};

static const Label ATTACHMENTS[] = {{"recorded", N_("as recorded")},
                                    {"inferred", N_("by access rules")},
                                    {"mixed", N_("partly by access rules")},
                                    {NULL}};

#define GUARANTEE_COLUMNS(COLUMN)                                                                                      \
    COLUMN(TEXT, "cluster", N_("Cluster"), cluster->name)                                                              \
    COLUMN(TEXT, "pool", N_("Pool"), tally->pool)                                                                      \
    COLUMN(TEXT, "service_class", N_("Service class"), tally->service_class)                                           \
    COLUMN(TEXT, "type", N_("Unit"), pool_type_name(tally->type), 0, TYPES)                                            \
    COLUMN(COUNT, "guaranteed", N_("Guaranteed"), isnan(tally->amount) ? UNKNOWN : llround(tally->amount))             \
    COLUMN(NUMBER, "peak_used", N_("Peak"), isnan(tally->guaranteed) ? NAN : known * tally->peak_used)                 \
    COLUMN(HOURS, "used_hours", N_("Used h"), hours * tally->used)                                                     \
    COLUMN(HOURS, "unused_hours", N_("Unused h"), hours *unused)                                                       \
    COLUMN(HOURS, "blocked_wait_hours", N_("Others waited h"),                                                         \
           tally->waited && !tally->explained ? NAN : tally->blocked / HOUR)                                           \
    COLUMN(SECONDS, "own_wait_seconds", N_("Its mean wait"), mean_delay(tally, delays.own))                            \
    COLUMN(SECONDS, "others_wait_seconds", N_("Others' mean wait"), mean_delay(tally, delays.others))                  \
    COLUMN(HOURS, "loaned_hours", N_("On loan h"), hours * tally->loaned)                                              \
    COLUMN(RATIO, "used_share", N_("Share used"), known * tally->used / tally->guaranteed)                             \
    COLUMN(HOURS, "guaranteed_hours", N_("Guaranteed h"), tally->guaranteed / HOUR, COLUMN_DETAIL)                     \
    COLUMN(RATIO, "unused_share", N_("Share unused"), known *unused / tally->guaranteed, COLUMN_DETAIL)                \
    COLUMN(RATIO, "unused_share_of_capacity", N_("Unused, of all CPUs"), known * tally->unused_slots / capacity,       \
           COLUMN_DETAIL)                                                                                              \
    COLUMN(HOURS, "unused_slot_hours", N_("Unused CPU h"), hours * tally->unused_slots, COLUMN_DETAIL)                 \
    COLUMN(TEXT, "resource", N_("Resource"), tally->resource, COLUMN_DETAIL)                                           \
    COLUMN(HOURS, "above_hours", N_("Above guarantee h"), hours *(tally->consumed - tally->used), COLUMN_DETAIL)       \
    COLUMN(NUMBER, "peak_total", N_("Peak in all"), known * tally->peak, COLUMN_DETAIL)                                \
    COLUMN(TEXT, "evidence", N_("Runs attached"), attachment(tally), COLUMN_DETAIL, ATTACHMENTS)                       \
    COLUMN(TEXT, "access_control", N_("Access"), personal ? NULL : tally->access, COLUMN_DETAIL)                       \
    COLUMN(TEXT, "loan_policies", N_("Loans"), tally->loans, COLUMN_DETAIL)

static const char *attachment(const GuaranteeSums *tally) {
    if (tally->inferred)
        return tally->recorded ? "mixed" : "inferred";
    return tally->recorded ? "recorded" : NULL;
}

/* Whether its use can be stated at all. */
static bool is_measured(const GuaranteeSums *tally) {
    return !tally->hosts_unknown && (!tally->unattached || tally->recorded);
}

static int64_t mean_delay(const GuaranteeSums *tally, StartDelay delay) {
    return is_measured(tally) && delay.runs > 0 ? llround(delay.seconds / delay.runs) : UNKNOWN;
}

static void add_row(Table *table, const Cluster *cluster, const GuaranteeSums *tally, double capacity, bool personal) {
    const double known = is_measured(tally) ? 1 : NAN, hours = known / HOUR;
    const double unused = tally->guaranteed - tally->used;
    const QueueDelays delays = tally_delays(tally);
    TABLE_ADD(table, GUARANTEE_COLUMNS);
}

/* `format` takes `name`, or nothing. */
static void note_once(Table *table, const char *format, const char *name) {
    g_autofree char *note = g_strdup_printf(format, name);
    if (!g_ptr_array_find_with_equal_func((GPtrArray *)table_notes(table), note, g_str_equal, NULL))
        table_note(table, format, name);
}

static void add_notes(Table *table, const GuaranteeSums *tally) {
    const char *pool = tally->pool, *class = tally->service_class;
    if (tally->inferred)
        note_once(table,
                  N_("The use of %s is inferred: runs that name no service class were attached by its access rules."),
                  class);
    if (tally->unattached)
        note_once(table,
                  N_("Not all runs of %s can be told. Import lsb.acct, or lsb.resources and lsb.serviceclasses."),
                  class);
    if (isnan(tally->guaranteed))
        note_once(
            table,
            N_("Pool %s is divided by percentages of a size that is not known. Import bhosts or bresources -g -l."),
            pool);
    if (tally->hosts_unknown)
        note_once(table, N_("No run or listing names a host of pool %s. Import bhosts and bmgroup -w."), pool);
    else if (tally->hosts_inexact)
        note_once(table, N_("Which hosts are in pool %s is not exactly known, so runs on others may count as its use."),
                  pool);
    else if (isnan(tally->loaned))
        note_once(table, N_("Loans show only where a pool's size is known. Import bhosts or bresources -g -l."), NULL);
    if (tally->waited && !tally->explained)
        note_once(table, N_("Only samples of bjobs -p show who waited for reserved resources; collect takes them."),
                  NULL);
}

/* Use is capped at each moment, so a meter must hold its runs until it has met them all. Each scan therefore takes only
 * so much time, and so many configurations. */
enum { SCAN_SECONDS = 8 * DAY, SCAN_SETUPS = 32 };

/* `period` in stretches that one scan can take, and in which the configuration does not change. */
static GArray *stretches_new(Site *site, Period period, GError **error) {
    g_autoptr(GArray) unchanged = site_periods(site, SITE_GUARANTEES, period, error);
    if (!unchanged)
        return NULL;
    GArray *stretches = g_array_new(false, false, sizeof(Period));
    for (guint i = 0; i < unchanged->len; i++)
        for (Period rest = slices_at(unchanged, i); rest.from < rest.to; rest.from += SCAN_SECONDS)
            g_array_append_vals(stretches, &(Period){rest.from, MIN(rest.from + SCAN_SECONDS, rest.to)}, 1);
    return stretches;
}

static void setup_clear(void *data) {
    const Setup *setup = data;
    site_layout_free(setup->layout);
    g_array_unref(setup->pools);
    g_free(setup->classes);
}

/* Adds none if there were no pools. */
static bool add_setup(const Scope *scope, const Cluster *cluster, Site *site, Period period, GArray *setups,
                      GError **error) {
    g_autoptr(GArray) pools = site_pools(site, period.from, error);
    if (!pools || !pools->len)
        return pools != NULL;
    Setup setup = {cluster, period, site_layout(site, period.from, error), g_steal_pointer(&pools)};
    if (setup.layout)
        setup.classes = site_admitting_classes(site, period.from, runs_owners(scope->runs), error);
    g_array_append_val(setups, setup);
    return setup.classes != NULL;
}

static bool tally_cluster(const Scope *scope, const Cluster *cluster, Site *site, Period period, GPtrArray *tallies,
                          GError **error) {
    g_autoptr(GArray) stretches = stretches_new(site, period, error);
    g_autoptr(Blocked) blocked = NULL;
    for (guint next = 0; stretches && next < stretches->len;) {
        g_autoptr(GArray) setups = g_array_new(false, false, sizeof(Setup));
        g_array_set_clear_func(setups, setup_clear);
        const Time until = slices_at(stretches, next).from + SCAN_SECONDS;
        for (; next < stretches->len && slices_at(stretches, next).to <= until && setups->len < SCAN_SETUPS; next++)
            if (!add_setup(scope, cluster, site, slices_at(stretches, next), setups, error))
                return false;
        if (setups->len == 0)
            continue;
        if (!blocked)
            blocked = blocked_new(scope, cluster, stretches, error);
        if (!blocked || !tally_use(scope, setups, tallies, error))
            return false;
        for (guint i = 0; i < setups->len; i++)
            tally_blocked(blocked, &g_array_index(setups, Setup, i), tallies);
    }
    return stretches != NULL;
}

/* The CPU-seconds that the scope's clusters had in `period`, as far as they are known; else NAN. */
static double total_capacity(const Scope *scope, const Capacities *capacities, Period period) {
    const GPtrArray *clusters = runs_clusters(scope->runs);
    double cpus = 0;
    for (guint i = 0; i < clusters->len; i++)
        if (filter_passes_cluster(scope->filter, clusters->pdata[i]))
            cpus += fmax(capacity_mean(capacities, clusters->pdata[i], NULL, "cpu", period), 0);
    return cpus > 0 ? cpus * (double)(period.to - period.from) : NAN;
}

static bool add_cluster(const Scope *scope, const Cluster *cluster, Table *table, GError **error) {
    g_autoptr(Capacities) capacities = capacities_new(scope, error);
    const Period period =
        scope->period_given ? capacity_period_with_runs(scope, cluster) : runs_extent(scope->runs, cluster);
    g_autoptr(GPtrArray) tallies = tallies_new();
    if (!capacities || !tally_cluster(scope, cluster, capacities_site(capacities, cluster), period, tallies, error))
        return false;
    const double capacity = tallies->len ? total_capacity(scope, capacities, period) : NAN;
    for (guint i = 0; i < tallies->len; i++) {
        const GuaranteeSums *tally = tallies->pdata[i];
        if (tally->wanted || !filter_goes_beyond(scope->filter, "cluster")) {
            add_row(table, cluster, tally, capacity, filter_is_personal(scope->filter));
            add_notes(table, tally);
        }
    }
    const bool is_cut = scope->period_given && (period.from != scope->period.from || period.to != scope->period.to);
    if (period.from >= period.to || (is_cut && tallies->len))
        table_note(table, "The runs of %s do not span the whole period. The time without them is left out.",
                   cluster->name);
    return true;
}

Table *guarantees_table(const Scope *scope, GError **error) {
    g_autoptr(Table) table = TABLE_NEW(GUARANTEE_COLUMNS);
    const GPtrArray *clusters = runs_clusters(scope->runs);
    for (guint i = 0; i < clusters->len; i++) {
        const Cluster *cluster = clusters->pdata[i];
        if (cluster_traits(cluster)->has_guarantees && filter_passes_cluster(scope->filter, cluster) &&
            !add_cluster(scope, cluster, table, error))
            return NULL;
    }
    if (!table_row_count(table) && !table_notes(table)->len && !filter_goes_beyond(scope->filter, "cluster"))
        table_note(table, "No guaranteed pools are known. On LSF, import lsb.resources or bresources -g -l.");
    return g_steal_pointer(&table);
}
