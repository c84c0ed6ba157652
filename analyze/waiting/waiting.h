/* All that the review says about waiting. */
#pragma once

#include "analyze/measure/scope.h"
#include "analyze/waiting/wait_scan.h"
#include "core/table/table.h"

typedef enum {
    WAITING_SUMMARY,     /* pending_summary() */
    WAITING_REASONS,     /* the `pending` view by the scheduler's text, */
    WAITING_BY_TIME,     /* by day or month, */
    WAITING_BY_PROJECT,  /* by project */
    WAITING_BY_USER,     /* and by user */
    WAITING_TIME_SPREAD, /* the last three with a column for each of the largest categories */
    WAITING_PROJECT_SPREAD,
    WAITING_USER_SPREAD,
    WAITING_SHORTAGES, /* purchases_shortages() */
    WAITING_PERCENTILES,
    WAITING_LOAD,
    WAITING_FULL_IDLE,
    WAITING_HOLDERS,
    WAITING_STRANDED,
    WAITING_TABLE_COUNT
} WaitingTable;

typedef struct {
    Table *tables[WAITING_TABLE_COUNT];
    double wait_hours;
    double unexplained_share; /* of those, what is unexplained, not_recorded or resources_or_priority */
    double inferred_share;
    double stranded_hours;
    int64_t inference_step; /* seconds; 0 if no capacity is known */
    int64_t sample_reach;   /* seconds */
} WaitingTables;

static inline void waiting_tables_clear(WaitingTables *waiting) {
    for (size_t i = 0; i < WAITING_TABLE_COUNT; i++)
        table_free(waiting->tables[i]);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(WaitingTables, waiting_tables_clear)

typedef struct WaitingSums WaitingSums;

/* Joins `waits`, which is of the same scope. Both must outlive the result. */
WaitingSums *waiting_begin(const Scope *scope, WaitScan *waits, GError **error);
void waiting_sums_free(WaitingSums *sums);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(WaitingSums, waiting_sums_free)

/* Fills in `waiting`, which starts as all zeros and is to be cleared even after a failure. */
bool waiting_finish(const WaitingSums *sums, WaitingTables *waiting, GError **error);
