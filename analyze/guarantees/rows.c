/* The table of guarantees. */
#include "analyze/guarantees/tally.h"

static const Label ATTACHMENTS[] = {{"recorded", N_("as recorded")},
                                    {"inferred", N_("by access rules")},
                                    {"mixed", N_("partly by access rules")},
                                    {NULL}};

#define GUARANTEE_COLUMNS(COLUMN)                                                                                      \
    COLUMN(TEXT, "cluster", N_("Cluster"), cluster->name)                                                              \
    COLUMN(TEXT, "pool", N_("Pool"), tally->pool)                                                                      \
    COLUMN(TEXT, "service_class", N_("Service class"), tally->service_class)                                           \
    COLUMN(TEXT, "type", N_("Unit"), pool_types[tally->type].word, 0, pool_types)                                      \
    COLUMN(COUNT, "guaranteed", N_("Guaranteed"), isnan(tally->amount) ? UNKNOWN : llround(tally->amount))             \
    COLUMN(NUMBER, "peak_used", N_("Peak"), isnan(tally->guaranteed) ? NAN : known * tally->peak_used)                 \
    COLUMN(HOURS, "used_hours", N_("Used h"), hours * tally->used)                                                     \
    COLUMN(HOURS, "unused_hours", N_("Unused h"), unused *hours)                                                       \
    COLUMN(HOURS, "blocked_wait_hours", N_("Others waited h"),                                                         \
           tally->waited && !tally->explained ? NAN : tally->blocked / HOUR)                                           \
    COLUMN(SECONDS, "own_wait_seconds", N_("Its mean wait"), mean_delay(tally, delays.own))                            \
    COLUMN(SECONDS, "others_wait_seconds", N_("Others' mean wait"), mean_delay(tally, delays.others))                  \
    COLUMN(HOURS, "loaned_hours", N_("On loan h"), hours * tally->loaned)                                              \
    COLUMN(RATIO, "used_share", N_("Share used"), known * tally->used / tally->guaranteed)                             \
    COLUMN(HOURS, "guaranteed_hours", N_("Guaranteed h"), tally->guaranteed / HOUR, COLUMN_DETAIL)                     \
    COLUMN(RATIO, "unused_share", N_("Share unused"), unused / tally->guaranteed * known, COLUMN_DETAIL)               \
    COLUMN(RATIO, "unused_share_of_capacity", N_("Unused, of all CPUs"), known * tally->unused_slots / capacity,       \
           COLUMN_DETAIL)                                                                                              \
    COLUMN(HOURS, "unused_slot_hours", N_("Unused CPU h"), hours * tally->unused_slots, COLUMN_DETAIL)                 \
    COLUMN(TEXT, "resource", N_("Resource"), tally->resource, COLUMN_DETAIL)                                           \
    COLUMN(HOURS, "above_hours", N_("Above guarantee h"), (tally->consumed - tally->used) * hours, COLUMN_DETAIL)      \
    COLUMN(NUMBER, "peak_total", N_("Peak in all"), known * tally->peak, COLUMN_DETAIL)                                \
    COLUMN(TEXT, "evidence", N_("Runs attached"), attachment(tally), COLUMN_DETAIL, ATTACHMENTS)                       \
    COLUMN(TEXT, "access_control", N_("Access"), personal ? NULL : tally->access, COLUMN_DETAIL)                       \
    COLUMN(TEXT, "loan_policies", N_("Loans"), tally->loans, COLUMN_DETAIL)

/* The class is compared with the other runs in its queues or, if it had those to itself, in the cluster. */
static QueueDelays tally_delays(const GuaranteeSums *tally) {
    QueueDelays beside = {{0}};
    StartDelay anywhere = {0};
    g_autoptr(GList) queues = g_hash_table_get_values(tally->delays);
    for (const GList *queue = queues; queue; queue = queue->next) {
        const QueueDelays *delays = queue->data;
        start_delay_add(&beside.own, delays->own);
        start_delay_add(&anywhere, delays->others);
        if (delays->own.runs > 0)
            start_delay_add(&beside.others, delays->others);
    }
    return beside.others.runs > 0 ? beside : (QueueDelays){beside.own, anywhere};
}

static const char *attachment(const GuaranteeSums *tally) {
    if (tally->inferred)
        return tally->recorded ? "mixed" : "inferred";
    return tally->recorded ? "recorded" : NULL;
}

/* Whether its runs can be told. */
static bool is_attached(const GuaranteeSums *tally) {
    return !tally->hosts_unknown && (!tally->unattached || tally->recorded);
}

static int64_t mean_delay(const GuaranteeSums *tally, StartDelay delay) {
    return is_attached(tally) && delay.runs > 0 ? llround(delay.seconds / delay.runs) : UNKNOWN;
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
    if (tally->size_unknown)
        note_once(table, N_("A job of %s was resized, and its size before that is unknown. Import bhist -l for it."),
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

Table *tally_table_new(void) {
    return TABLE_NEW(GUARANTEE_COLUMNS);
}

void tally_add_row(Table *table, const Cluster *cluster, const GuaranteeSums *tally, double capacity, bool personal) {
    /* A factor that makes a figure unknown where the use is. */
    const double known = is_attached(tally) && !tally->size_unknown ? 1 : NAN;
    const double hours = known / HOUR;
    const double unused = tally->guaranteed - tally->used;
    const QueueDelays delays = tally_delays(tally);
    TABLE_ADD(table, GUARANTEE_COLUMNS);
    add_notes(table, tally);
}
