/* What a period cost each project, and how its budget stands. All amounts are after discounts and before tax. */
#pragma once

#include "core/bill.h"
#include "core/table.h"

typedef struct {
    /* One row for each payer, the dearest first: project, name, amount, idle_amount, working, idle, budget, spent,
     * budget_used, budget_left, budget_end, runs_out and outlook. `idle` and `working` split `amount` for a chart. */
    Table *projects;
    Decimal total, idle;
    double idle_share; /* of `total`; NAN if that is 0 */
    Reconciliation cpu_hours;
    int64_t budgets, at_risk; /* payers with a budget, and those that are overspent or running out early */
    double share_at_risk;     /* their part of `total` */
} Cost;

static inline void cost_clear(Cost *cost) {
    g_clear_pointer(&cost->projects, table_free);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Cost, cost_clear)
