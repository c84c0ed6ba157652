/* The figures of the review's section on cost: usage at today's rate card, after discounts. */
#pragma once

#include "analyze/billing/balances.h"

/* The cost of one resource to one Owner. */
typedef struct {
    Owner owner;                  /* with the project that a job was moved to */
    bool is_derived;              /* as in BillingAccount */
    const char *payer, *resource; /* interned */
    Wide quantity;
    Decimal amount;
} CostShare;

typedef struct {
    const Scope *scope;
    const Tariff *tariff;
    BillHistory *history;
    GPtrArray *shares; /* of CostShare * */
    /* One row for each month: month, cpu, gpu, memory, licenses, other, amount, prepaid and invoiced. */
    Table *months;
    Decimal total, prepaid;
    Decimal invoiced; /* before tax, less credit notes; NO_DECIMAL if no month has invoices, or a filter hides some */
    Reconciliation cpu_hours;
} Cost;

/* The arguments must outlive it. */
Cost *cost_new(const Scope *scope, const Tariff *tariff, GError **error);
void cost_free(Cost *cost);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Cost, cost_free)

/* One row for each resource, the dearest first: resource, hours, amount, share, before and idle_amount. Only the owners
 * that `filter` passes count. `before` may be NULL. idle_amount is unknown until `idle_shares`, from
 * cost_idle_shares(), is given. `totals` gets the sums of amount and of before. */
Table *cost_by_resource(const Cost *cost, const Cost *before, const Filter *filter, GHashTable *idle_shares,
                        Decimal totals[static 2]);
/* A resource, in lower case, to a double *: the share of its hours that was measured to be idle. */
GHashTable *cost_idle_shares(const Scope *scope, GError **error);

/* One row for each payer, the dearest first: project, name, amount, idle_amount, working, idle, the five kinds of
 * resource, and for the first of its budgets among `balances` budget, spent, budget_used, budget_left, budget_end,
 * runs_out and outlook. *avoidable is the sum of idle_amount: what the idle CPUs that users chose have cost. */
Table *cost_by_payer(const Cost *cost, const GArray *balances, Decimal *avoidable, GError **error);

/* Those tables with no rows. */
Table *cost_payers_table_new(void);
Table *cost_resources_table_new(void);
Table *cost_months_table_new(void);
