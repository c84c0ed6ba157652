/* Loads the lists that the settings of [billing] name. Call view_scope() first: dates are in the ledger's zone. */
#pragma once

#include "analyze/billing/tariff.h"
#include "analyze/measure/totals.h"
#include "cli/session.h"

/* For a Command's own options. */
/* clang-format off */
#define RATES_OPTION {"rates", "FILE", "The rate card", "billing.rates"}
#define CREDITS_OPTION {"credits", "FILE", "Credits and one-off charges", "billing.credits"}
#define ALLOCATIONS_OPTION {"allocations", "FILE", "Budgets and prepaid allocations", "billing.allocations"}
#define FUNDS_OPTION {"funds", "FILE", "The funds that pay for each project", "billing.funds"}
/* clang-format on */

/* Keeps the rate card, so that a command reads it once. Threads may share it. */
typedef struct ListCache ListCache;

ListCache *list_cache_new(void);
void list_cache_free(ListCache *cache);

/* Each gives an empty list if no file is named, and NULL if the file cannot be read. */
RateCard *lists_rate_card(const Scope *scope, GError **error);
ProjectList *lists_projects(const Scope *scope, GError **error);

/* The rate card's prices for the engine, which last as long as the session. *pricer is NULL if there are none. */
bool lists_pricer(const Scope *scope, const Pricer **pricer, GError **error);

/* All the lists, and the settings that go with them. `tariff` starts out zeroed, and the caller clears it. */
bool lists_tariff(const Scope *scope, Tariff *tariff, GError **error);

/* A LevelFinder, whose data is the Scope: from the project list, else the user list, else the share tree. */
const char **lists_level(size_t level, void *scope_data, GError **error);
