#include "report/sections/savings.h"
#include "analyze/advice/advice.h"
#include "cli/billing.h"
#include "cli/section.h"

bool section_savings(const Scope *scope, Review *review, GError **error) {
    g_auto(Tariff) tariff = {0};
    g_autoptr(Advice) advice =
        load_tariff(scope, NULL, &tariff, error) ? advice_new(scope, tariff.terms.rates, error) : NULL;
    if (!advice)
        return false;
    g_autoptr(Table) totals = advice_totals(advice, scope->settings);
    savings_draw(review, &(Savings){totals, advice->findings, advice->any_measured}, scope->settings);
    return true;
}
