/* The figures of the review's section on cost. */
#pragma once

#include "analyze/billing/bill.h"
#include "core/cost.h"

/* Cost.projects with no rows. */
Table *cost_table_new(void);

/* `cost` starts out zeroed. Budgets are left out under a filter that hides part of what is spent from them. */
bool cost_analyze(const Scope *scope, const Tariff *tariff, Cost *cost, GError **error);
