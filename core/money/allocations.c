#include "core/money/allocations.h"

#include "core/base/multimap.h"
#include "core/money/quantity.h"
#include "core/money/renewal.h"

const Label allocation_kinds[] = {{"budget", N_("Budget")}, {"prepaid", N_("Prepaid")}, {NULL, NULL}};

const Label balance_states[] = {{"lasts", N_("lasts")},
                                {"runs_out", N_("runs out early")},
                                {"used_up", N_("used up")},
                                {"overspent", N_("overspent")},
                                {"expired", N_("expired")},
                                {"not_begun", N_("not begun")},
                                {NULL, NULL}};

static CalendarUnit unit_of_months(int months) {
    if (months == 1)
        return BY_MONTH;
    return months == 3 ? BY_QUARTER : BY_YEAR;
}

/* One that has no first day renews with the calendar. */
Period allocation_term(const Allocation *allocation, const Zone *zone, Time time) {
    const Period whole = allocation->period;
    if (allocation->every == 0)
        return whole;
    const Time inside = CLAMP(time, whole.from, whole.to - 1);
    if (whole.from == 0)
        return period_within(calendar_period(zone, unit_of_months(allocation->every), inside), whole);
    return period_within(renewal_term(zone, whole.from, allocation->every, inside), whole);
}

Time allocation_next_change(const Allocation *allocation, const Zone *zone, Time time) {
    if (time < allocation->period.from)
        return allocation->period.from;
    return time < allocation->period.to ? allocation_term(allocation, zone, time).to : TIME_MAX;
}

Wide allocation_size(const Allocation *allocation, Period term) {
    if (allocation_is_money(allocation))
        return allocation->amount;
    const Wide quantity = quantity_of_hours(allocation->unit, allocation->amount);
    return allocation->owned ? quantity * (term.to - term.from) / HOUR : quantity;
}

AllocationList *allocation_list_new(void) {
    AllocationList *list = g_new(AllocationList, 1);
    list->rows = g_ptr_array_new_with_free_func(g_free);
    list->by_name = multimap_new(NULL, NULL);
    return list;
}

void allocation_list_free(AllocationList *list) {
    if (!list)
        return;
    g_hash_table_unref(list->by_name);
    g_ptr_array_unref(list->rows);
    g_free(list);
}

void allocation_list_add(AllocationList *list, Allocation allocation) {
    Allocation *row = g_memdup2(&allocation, sizeof allocation);
    g_ptr_array_add(list->rows, row);
    multimap_add(list->by_name, row->name, row);
}

const GPtrArray *allocation_list_named(const AllocationList *list, const char *name) {
    return g_hash_table_lookup(list->by_name, name);
}

bool currency_continues(const char *then, const char *now) {
    return !then || g_strcmp0(then, now) == 0;
}

/* From the surest match to the least sure. */
typedef enum { SAME_ROW, SAME_DATES, SAME_FIRST_DAY, SAME_LAST_DAY, LIKENESS_COUNT } AwardLikeness;

static bool continues(const Allocation *row, const Allocation *known, AwardLikeness likeness) {
    if (row->kind != known->kind || row->unit != known->unit || row->every != known->every ||
        !currency_continues(known->currency, row->currency))
        return false;
    const bool same_from = row->period.from == known->period.from, same_to = row->period.to == known->period.to;
    const bool same_place = row->cluster == known->cluster && row->queue == known->queue;
    switch (likeness) {
    case SAME_ROW:
        return same_from && same_to && same_place && row->amount == known->amount;
    case SAME_DATES:
        return same_from && same_to;
    case SAME_FIRST_DAY:
        return same_from;
    default:
        return same_to && row->period.to < TIME_MAX;
    }
}

static void take_over_key(Allocation *row, const AllocationList *known, AwardLikeness likeness, GHashTable *taken) {
    const GPtrArray *earlier = allocation_list_named(known, row->name);
    for (guint i = 0; earlier && !row->key && i < earlier->len; i++) {
        const Allocation *candidate = earlier->pdata[i];
        if (continues(row, candidate, likeness) && g_hash_table_add(taken, (void *)candidate->key))
            row->key = candidate->key;
    }
}

/* It spells out all that decides what is used of the row, so that a stored sum never answers for a changed budget. */
static const char *new_key(const Allocation *row, GHashTable *taken) {
    g_autoptr(GString) key = g_string_new(NULL);
    g_string_printf(key, "%s %s=%s %s/%s %s %s %" G_GINT64_FORMAT "-%" G_GINT64_FORMAT "/%d",
                    allocation_kinds[row->kind].word, row->of_payer ? "payer" : "project", row->name,
                    row->cluster ? row->cluster : "", row->queue ? row->queue : "", row->unit,
                    row->currency ? row->currency : "", row->period.from, row->period.to, row->every);
    const size_t stem = key->len;
    for (int copy = 2; !g_hash_table_add(taken, (void *)g_intern_string(key->str)); copy++)
        g_string_append_printf(g_string_truncate(key, stem), " #%d", copy);
    return g_intern_string(key->str);
}

void allocation_list_identify(AllocationList *list, const AllocationList *known) {
    g_autoptr(GHashTable) taken = g_hash_table_new(NULL, NULL);
    for (AwardLikeness likeness = SAME_ROW; likeness < LIKENESS_COUNT; likeness++)
        for (guint i = 0; i < list->rows->len; i++)
            take_over_key(list->rows->pdata[i], known, likeness, taken);
    for (guint i = 0; i < known->rows->len; i++)
        g_hash_table_add(taken, (void *)((const Allocation *)known->rows->pdata[i])->key);
    for (guint i = 0; i < list->rows->len; i++) {
        Allocation *row = list->rows->pdata[i];
        row->is_new = !row->key;
        if (row->is_new)
            row->key = new_key(row, taken);
    }
}

double balance_used_share(const Balance *balance) {
    return balance->amount > 0 ? decimal_to_double(balance->used) / decimal_to_double(balance->amount) : NAN;
}
