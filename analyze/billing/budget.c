#include "analyze/billing/budget.h"

#include "analyze/billing/lines.h"

static Period budget_period(const char *id, const Terms *terms) {
    const Payer *payer = id ? project_list_payer(terms->projects, id) : NULL;
    return payer && payer->budget != NO_DECIMAL ? payer->budget_period : (Period){0, 0};
}

static bool add_uninvoiced(const Scope *scope, const Tariff *tariff, Period stretch, GHashTable *budgets,
                           GError **error) {
    if (stretch.from >= stretch.to)
        return true;
    Scope whole = *scope;
    whole.filter = (Filter){0};
    g_autoptr(Bill) bill = bill_new_plain(&whole, tariff, stretch, budget_period, error);
    for (size_t i = 0; bill && i < bill->lines->len; i++) {
        Spending *spending = g_hash_table_lookup(budgets, g_array_index(bill->lines, Line, i).payer);
        if (spending)
            spending->uninvoiced += lines_sum(bill->lines, i, i + 1);
    }
    return bill != NULL;
}

GHashTable *budgets_spending(const Scope *scope, const Tariff *tariff, Period current, Time until, GError **error) {
    g_autoptr(GHashTable) budgets = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    const GPtrArray *members = project_list_members(tariff->terms.projects);
    Period rest = {until, until};
    for (size_t i = 0; i < members->len; i++) {
        const char *id = g_intern_string(((const Membership *)members->pdata[i])->payer->id);
        const Period period = budget_period(id, &tariff->terms);
        if (period_overlap(period, current) == 0)
            continue;
        Spending *spending = g_new0(Spending, 1);
        g_hash_table_insert(budgets, (void *)id, spending);
        rest.from = MIN(rest.from, period.from);
        if (!invoices_net(scope->ledger, id, (Period){period.from, MIN(period.to, current.to)}, &spending->invoiced,
                          error))
            return NULL;
    }
    g_autoptr(GPtrArray) issued = invoices_periods(scope->ledger, error);
    if (!issued)
        return NULL;
    for (const IssuedPeriod *next; (next = issued_overlap(issued, rest)); rest.from = next->period.to)
        if (!add_uninvoiced(scope, tariff, (Period){rest.from, next->period.from}, budgets, error))
            return NULL;
    return add_uninvoiced(scope, tariff, rest, budgets, error) ? g_steal_pointer(&budgets) : NULL;
}
