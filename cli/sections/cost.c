#include "report/sections/cost.h"
#include "analyze/billing/cost.h"
#include "cli/billing.h"
#include "cli/section.h"

bool section_cost(const Scope *scope, Review *review, GError **error) {
    if (!settings_text(scope->settings, "billing.rates")) {
        g_autoptr(Table) none = cost_table_new();
        review_csv(review, "cost", none);
        return true;
    }
    g_auto(Tariff) tariff = {0};
    g_auto(Cost) cost = {0};
    if (!load_tariff(scope, NULL, &tariff, error) || !cost_analyze(scope, &tariff, &cost, error))
        return false;
    cost_pages(review, &cost, tariff.terms.currency, tariff.decimals);
    return true;
}
