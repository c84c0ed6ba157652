#include "analyze/usage/newcomers.h"

#include "analyze/measure/totals.h"

/* Everyone is new when a ledger begins, and the few long jobs that reach back from its first export do not make a past.
 * So the time before a month must be this long, and have this many jobs for each of the month's. */
#define PAST_NEEDED (28 * DAY)
#define PAST_JOBS_NEEDED 0.25

typedef struct {
    int64_t active, first_seen;
    double jobs;
} MonthCount;

/* For each of `slices`. The caller frees them. */
static MonthCount *count_by(const Scope *scope, const char *name, const GArray *slices, GError **error) {
    const Key *key = keys_find(scope->keys, span_of(name), false, NULL);
    g_autoptr(Totals) totals =
        totals_scan(scope, &(TotalsQuery){{.keys = name, .slices = slices}, .only_cpu = true}, error);
    if (!totals)
        return NULL;
    MonthCount *counts = g_new0(MonthCount, slices->len);
    g_autoptr(GHashTable) firsts = g_hash_table_new(g_str_hash, g_str_equal); /* name to its first MonthCount */
    for (size_t i = 0; i < totals_count(totals); i++) {
        const Group *group = totals_group(totals, i);
        const char *value = key_of_owner(key, group->owner);
        if (group->slice >= slices->len)
            continue;
        MonthCount *count = &counts[group->slice];
        count->jobs += totals_sums(totals, (int64_t)i)->jobs;
        if (!value)
            continue;
        count->active++;
        MonthCount *first = g_hash_table_lookup(firsts, value);
        if (first && first < count)
            continue;
        if (first)
            first->first_seen--;
        count->first_seen++;
        g_hash_table_insert(firsts, (void *)value, count);
    }
    return counts;
}

/* Jobs that name nobody say nothing of how many there were. */
static int64_t if_named(const MonthCount *count, int64_t figure) {
    return count->jobs > 0 && count->active == 0 ? UNKNOWN : figure;
}

#define NEWCOMER_COLUMNS(COLUMN)                                                                                       \
    COLUMN(TEXT, "month", N_("Month"), calendar_label(scope->zone, BY_MONTH, from, label))                             \
    COLUMN(COUNT, "active_users", N_("Active users"), if_named(&users[i], users[i].active))                            \
    COLUMN(COUNT, "new_users", N_("New users"), has_past ? if_named(&users[i], users[i].first_seen) : UNKNOWN)         \
    COLUMN(COUNT, "active_projects", N_("Active projects"), if_named(&projects[i], projects[i].active))                \
    COLUMN(COUNT, "new_projects", N_("New projects"),                                                                  \
           has_past ? if_named(&projects[i], projects[i].first_seen) : UNKNOWN)

Table *newcomers_table(const Scope *scope, GError **error) {
    const Time began = runs_extent(scope->runs, NULL).from;
    g_autoptr(GArray) slices = slices_by_calendar(scope->period, scope->zone, BY_MONTH);
    const Period past = {calendar_period(scope->zone, BY_MONTH, began).from, scope->period.from};
    Scope ever = *scope;
    guint first_month = 0; /* among the slices, which begin with all the past if there is any */
    if (began > 0 && past.from < past.to) {
        g_array_prepend_val(slices, past);
        ever.period.from = past.from;
        first_month = 1;
    }
    g_autofree MonthCount *users = count_by(&ever, "user", slices, error);
    g_autofree MonthCount *projects = users ? count_by(&ever, "project", slices, error) : NULL;
    if (!projects)
        return NULL;
    Table *table = TABLE_NEW(NEWCOMER_COLUMNS);
    guint end = slices->len;
    while (end > 0 && users[end - 1].jobs == 0)
        end--;
    double past_jobs = 0;
    for (guint i = 0; i < end; i++) {
        const Time from = slices_at(slices, i).from;
        const bool has_past = from - began >= PAST_NEEDED && past_jobs >= PAST_JOBS_NEEDED * users[i].jobs;
        char label[TIME_TEXT_SIZE];
        past_jobs += users[i].jobs;
        if (i >= first_month && past_jobs > 0)
            TABLE_ADD(table, NEWCOMER_COLUMNS);
    }
    return table;
}
