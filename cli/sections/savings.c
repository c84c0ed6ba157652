#include "report/sections/savings.h"
#include "analyze/advice/advice.h"
#include "cli/billing.h"
#include "cli/section.h"

bool section_savings(const Scope *scope, Review *review, GError **error) {
    g_autoptr(RateCard) card = load_rate_card(scope, error);
    g_autoptr(Advice) advice = card ? advice_new(scope, card, error) : NULL;
    if (!advice)
        return false;
    g_autoptr(Table) totals = advice_totals(advice, scope->settings);
    savings_draw(review, &(Savings){totals, advice->findings, advice_idle_share(advice)}, scope->settings);
    return true;
}
