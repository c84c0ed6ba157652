/* How the allocations stand. */
#pragma once

#include "analyze/billing/bill_history.h"

/* Of Balance, by name: one for each allocation, in the term that holds `at` or else the nearest. Usage counts through
 * that second. It takes no notice of the scope's period and filter. */
GArray *balances_new(const Scope *scope, const Tariff *tariff, Time at, GError **error);

/* The same, but only those of balances_chosen(), which is quicker. */
GArray *balances_of_filter(const Scope *scope, const Tariff *tariff, Time at, GError **error);

/* Of Balance: one for each term that has time in `period`, to whose end `history` has been gone through, with its
 * budgets. `one_offs` (of Line) are those that no invoice has yet. */
GArray *balances_after(const BillHistory *history, Period period, const GArray *one_offs);

/* A new GArray with those that the scope's filter lets anyone draw on. `projects` is today's list. */
GArray *balances_chosen(const GArray *balances, const Scope *scope, const ProjectList *projects);
