#include "analyze/waiting/waiting.h"

#include "analyze/usage/load.h"
#include "analyze/waiting/full_idle.h"
#include "analyze/waiting/pending.h"
#include "analyze/waiting/percentiles.h"
#include "analyze/waiting/purchases.h"
#include "analyze/waiting/stranded.h"

enum { BREAKDOWNS = WAITING_BY_USER - WAITING_REASONS + 1, CATEGORIES_CHARTED = 5 };

struct WaitingSums {
    const Scope *scope;
    WaitScan *waits;
    Capacities *capacities;
    Totals *shortages;
    Totals *breakdowns[BREAKDOWNS]; /* from WAITING_REASONS */
    FullIdle *full_idle;
};

void waiting_sums_free(WaitingSums *sums) {
    if (!sums)
        return;
    for (size_t i = 0; i < BREAKDOWNS; i++)
        totals_free(sums->breakdowns[i]);
    full_idle_free(sums->full_idle);
    totals_free(sums->shortages);
    capacities_free(sums->capacities);
    g_free(sums);
}

static void add_wait(const Run *run, const WaitPart *parts, size_t count, void *data) {
    const WaitingSums *sums = data;
    for (size_t i = 0; i < BREAKDOWNS; i++)
        totals_add_waits(run, parts, count, sums->breakdowns[i]);
    totals_add_waits(run, parts, count, sums->shortages);
    full_idle_add(sums->full_idle, run, parts, count);
}

static void add_totals(WaitingTables *waiting) {
    const Table *summary = waiting->tables[WAITING_SUMMARY];
    for (size_t row = 0; row < table_row_count(summary); row++) {
        const WaitCategory category = wait_category_named(table_text(summary, row, "category"));
        waiting->wait_hours += table_real(summary, row, "wait_hours");
        waiting->inferred_share += table_real(summary, row, "share") * table_real(summary, row, "inferred");
        if (category == WAIT_NOT_RECORDED || category == WAIT_UNEXPLAINED || category == WAIT_RESOURCES_OR_PRIORITY)
            waiting->unexplained_share += table_real(summary, row, "share");
    }
}

static const char *unit_of_charts(Period period) {
    if (period.to - period.from > 100 * DAY)
        return "month";
    return period.to - period.from > 3 * DAY ? "day" : "hour";
}

/* The key of a breakdown. */
static const char *key_of(Period period, size_t breakdown) {
    const char *const keys[BREAKDOWNS] = {"", g_str_equal(unit_of_charts(period), "month") ? "month" : "day", "project",
                                          "user"};
    return keys[breakdown];
}

WaitingSums *waiting_begin(const Scope *scope, WaitScan *waits, GError **error) {
    Capacities *capacities = capacities_new(scope, error);
    if (!capacities)
        return NULL;
    WaitingSums *sums = g_new(WaitingSums, 1);
    *sums = (WaitingSums){scope, waits, capacities, purchases_totals(scope)};
    for (size_t i = 0; i < BREAKDOWNS; i++)
        sums->breakdowns[i] = pending_totals(scope, key_of(scope->period, i), i == 0, NULL);
    sums->full_idle =
        full_idle_new(scope, capacities, scope->period.to - scope->period.from > 800 * DAY ? BY_DAY : BY_HOUR);
    wait_scan_add(waits, false, add_wait, sums);
    return sums;
}

/* What needs no causes comes first, as another thread may be inferring those. */
bool waiting_finish(const WaitingSums *sums, WaitingTables *waiting, GError **error) {
    const Scope *scope = sums->scope;
    Table **tables = waiting->tables;
    tables[WAITING_LOAD] = load_of_cpus(scope, unit_of_charts(scope->period), sums->capacities, error);
    tables[WAITING_PERCENTILES] = tables[WAITING_LOAD] ? percentiles_view(scope, error) : NULL;
    if (!tables[WAITING_PERCENTILES] || !full_idle_read_load(sums->full_idle, error))
        return false;
    const WaitFindings *findings = wait_scan_run(sums->waits, error);
    if (!findings)
        return false;
    for (size_t i = 0; i < BREAKDOWNS; i++)
        tables[WAITING_REASONS + i] = pending_table(sums->breakdowns[i]);
    tables[WAITING_SUMMARY] = pending_summary(tables[WAITING_REASONS]);
    for (size_t i = 1; i < BREAKDOWNS; i++)
        tables[WAITING_TIME_SPREAD + i - 1] =
            pending_spread(sums->breakdowns[i], key_of(scope->period, i), tables[WAITING_SUMMARY], CATEGORIES_CHARTED);
    tables[WAITING_SHORTAGES] = purchases_shortages(sums->shortages);
    tables[WAITING_FULL_IDLE] = full_idle_queues(sums->full_idle);
    waiting->inference_step = findings->step;
    waiting->sample_reach = settings_count(scope->settings, "waiting.sample_reach_seconds");
    add_totals(waiting);
    tables[WAITING_STRANDED] = stranded_table(scope, findings->stranded, &waiting->stranded_hours);
    tables[WAITING_HOLDERS] = full_idle_holders(sums->full_idle, error);
    return tables[WAITING_HOLDERS] != NULL;
}
