/* A period's bill: what `bill` previews and `invoice` issues. */
#pragma once

#include "analyze/billing/usage.h"
#include "core/credits.h"
#include "sql/invoices.h"

/* The site's lists and settings as they stand today. */
typedef struct {
    Terms terms;
    GArray *credits; /* of Credit */
    int decimals;
    Decimal tax_percent;
} Tariff;

void tariff_clear(Tariff *tariff);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Tariff, tariff_clear)

typedef struct {
    const Scope *scope;
    const Tariff *tariff;
    BillUsage *usage;
    GArray *lines; /* of Line, in the order of lines_sort() */
    GPtrArray
        *issued; /* of IssuedPeriod *: all in the ledger, with earlier project lists and checks brought up to date */
    PeriodCheck check; /* of this period, to be stored with its invoices */
    GPtrArray *notes;  /* of char * */
} Bill;

/* The bill for the scope's period. If none of that period has been invoiced, it also holds what is due for earlier
 * periods that have. `scope` and `tariff` must outlive it. */
Bill *bill_new(const Scope *scope, const Tariff *tariff, Purpose purpose, GError **error);
/* The period's own usage, discounts and one-offs, without adjustments or tax. For `budgets`, see bill_usage_new(). */
Bill *bill_new_plain(const Scope *scope, const Tariff *tariff, Period period, const ProjectList *budgets,
                     GError **error);
void bill_free(Bill *bill);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Bill, bill_free)

void bill_note(Bill *bill, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Steps of bill_new(). */
bool bill_add_adjustments(Bill *bill, GError **error);
void bill_explain(Bill *bill);

/* "2026-11" for a month, else "2026-11-01..2026-11-15" with the last day included, or two moments. Interned. */
const char *period_label(Period period, const Zone *zone);
