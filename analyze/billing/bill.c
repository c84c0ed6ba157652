#include "analyze/billing/bill.h"

#include "analyze/billing/lines.h"

void tariff_clear(Tariff *tariff) {
    terms_clear(&tariff->terms);
    g_clear_pointer(&tariff->credits, g_array_unref);
}

const char *period_label(Period period, const Zone *zone) {
    char from[TIME_TEXT_SIZE], to[TIME_TEXT_SIZE];
    const Period month = calendar_period(zone, BY_MONTH, period.from);
    if (month.from == period.from && month.to == period.to)
        return g_intern_string(calendar_label(zone, BY_MONTH, period.from, from));
    const bool whole_days = period.from < period.to && calendar_period(zone, BY_DAY, period.from).from == period.from &&
                            calendar_period(zone, BY_DAY, period.to - 1).to == period.to;
    g_autofree char *label =
        whole_days ? g_strconcat(calendar_label(zone, BY_DAY, period.from, from), "..",
                                 calendar_label(zone, BY_DAY, period.to - 1, to), NULL)
                   : g_strconcat(time_format(period.from, zone, from), "..", time_format(period.to, zone, to), NULL);
    return g_intern_string(label);
}

void bill_note(Bill *bill, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_ptr_array_add(bill->notes, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}

static bool ran_project(const Runs *runs, const char *project) {
    const GPtrArray *owners = runs_owners(runs);
    for (size_t i = 0; i < owners->len; i++)
        if (g_strcmp0(((const Owner *)owners->pdata[i])->project, project) == 0)
            return true;
    return false;
}

/* The payer that a one-off names, by itself or through one of its projects. */
static const char *credit_payer(const Bill *bill, const Credit *credit, GError **error) {
    const ProjectList *list = bill->tariff->terms.projects;
    const GPtrArray *members = project_list_members(list);
    if (members->len ? project_list_payer(list, credit->project) != NULL
                     : ran_project(bill->scope->runs, credit->project))
        return g_intern_string(credit->project);
    const Payer *payer = NULL;
    for (size_t i = 0; i < members->len; i++) {
        const Membership *member = members->pdata[i];
        if (strcmp(member->project, credit->project) != 0)
            continue;
        if (payer && payer != member->payer) {
            fail(error, "%s: project \"%s\" has several payers; name the payer", credit->place, credit->project);
            return NULL;
        }
        payer = member->payer;
    }
    if (!payer)
        fail(error, "%s: project \"%s\" is not known; correct it, or put it on the project list", credit->place,
             credit->project);
    return payer ? g_intern_string(payer->id) : NULL;
}

static bool add_one_off(Bill *bill, const Credit *credit, const ProjectList *budgets, GError **error) {
    const Filter *filter = &bill->scope->filter;
    if (filter->user || filter->cluster || filter->queue ||
        (filter->project && strcmp(filter->project, credit->project) != 0))
        return true;
    if (decimal_round(credit->amount, bill->tariff->decimals) != credit->amount)
        return fail(error, "%s: the amount has more than the currency's %d decimals", credit->place,
                    bill->tariff->decimals);
    const Line line = {.kind = ITEM_ONE_OFF,
                       .payer = credit_payer(bill, credit, error),
                       .period = bill->usage->period,
                       .project = g_intern_string(credit->project),
                       .id = g_intern_string(credit->id),
                       .reason = g_intern_string(credit->reason),
                       .date = credit->date,
                       .price = NO_DECIMAL,
                       .amount = credit->amount};
    if (line.payer && (!budgets || period_holds(project_list_budget_period(budgets, line.payer), credit->date)))
        g_array_append_val(bill->lines, line);
    return line.payer != NULL;
}

static bool add_own_one_offs(Bill *bill, const ProjectList *budgets, GError **error) {
    const Period period = bill->scope->period_given || budgets ? bill->usage->period : ALL_TIME;
    for (size_t i = 0; i < bill->tariff->credits->len; i++) {
        const Credit *credit = &g_array_index(bill->tariff->credits, Credit, i);
        if (period_holds(period, credit->date) && !add_one_off(bill, credit, budgets, error))
            return false;
    }
    return true;
}

/* All that are dated from the start of invoicing to the end of this period, unless an invoice already has them. */
static bool add_due_one_offs(Bill *bill, GError **error) {
    const Period period = bill->usage->period;
    const IssuedPeriod *first = issued_overlap(bill->issued, (Period){0, period.from});
    for (size_t i = 0; i < bill->tariff->credits->len; i++) {
        const Credit *credit = &g_array_index(bill->tariff->credits, Credit, i);
        AppliedOneOff applied;
        if (!invoices_find_one_off(bill->scope->ledger, credit->id, &applied, error))
            return false;
        if (applied.number && (applied.amount != credit->amount || strcmp(applied.project, credit->project) != 0))
            return fail(error, "%s: id \"%s\" is on invoice %s with another project or amount; give this row a new id",
                        credit->place, credit->id, applied.number);
        if (applied.number || credit->date >= period.to)
            continue;
        if (credit->date >= (first ? first->period.from : period.from)) {
            if (!add_one_off(bill, credit, NULL, error))
                return false;
        } else if (!filter_is_personal(&bill->scope->filter)) {
            bill_note(bill,
                      "%s: \"%s\" is left out, because it is dated before the first invoiced period. A later date "
                      "applies it.",
                      credit->place, credit->id);
        }
    }
    return true;
}

static Bill *bill_of_usage(const Scope *scope, const Tariff *tariff, Period period, Purpose purpose,
                           const ProjectList *budgets, GError **error) {
    BillUsage *usage = bill_usage_new(scope, &tariff->terms, period, purpose, budgets, error);
    if (usage && usage->clash) {
        g_propagate_error(error, g_steal_pointer(&usage->clash));
        g_clear_pointer(&usage, bill_usage_free);
    }
    if (!usage)
        return NULL;
    Bill *bill = g_new(Bill, 1);
    *bill = (Bill){.scope = scope,
                   .tariff = tariff,
                   .usage = usage,
                   .lines = bill_usage_lines(usage, tariff->terms.projects, tariff->decimals),
                   .notes = g_ptr_array_new_with_free_func(g_free)};
    return bill;
}

Bill *bill_new_plain(const Scope *scope, const Tariff *tariff, Period period, const ProjectList *budgets,
                     GError **error) {
    g_autoptr(Bill) bill = bill_of_usage(scope, tariff, period, FOR_PREVIEW, budgets, error);
    if (!bill || !add_own_one_offs(bill, budgets, error))
        return NULL;
    lines_sort(bill->lines);
    return g_steal_pointer(&bill);
}

static bool add_what_is_due(Bill *bill, GError **error) {
    const Period period = bill->usage->period;
    const IssuedPeriod *overlap = issued_overlap(bill->issued, period);
    if (overlap)
        bill_note(bill, "%s has been invoiced. This is a fresh bill from today's runs and prices; the invoices stand.",
                  period_label(overlap->period, bill->scope->zone));
    if (overlap || !bill->scope->period_given)
        return add_own_one_offs(bill, NULL, error);
    return bill_add_adjustments(bill, error) && add_due_one_offs(bill, error);
}

Bill *bill_new(const Scope *scope, const Tariff *tariff, Purpose purpose, GError **error) {
    g_autoptr(Bill) bill = bill_of_usage(scope, tariff, scope->period, purpose, NULL, error);
    if (!bill)
        return NULL;
    bill->issued = invoices_periods(scope->ledger, error);
    if (!bill->issued || !add_what_is_due(bill, error))
        return NULL;
    lines_sort(bill->lines);
    lines_add_tax(bill->lines, tariff->tax_percent, scope->period, tariff->decimals);
    lines_sort(bill->lines);
    bill_explain(bill);
    return g_steal_pointer(&bill);
}

void bill_free(Bill *bill) {
    if (!bill)
        return;
    bill_usage_free(bill->usage);
    g_array_unref(bill->lines);
    g_clear_pointer(&bill->issued, g_ptr_array_unref);
    g_clear_pointer(&bill->check.unlisted, g_ptr_array_unref);
    g_ptr_array_unref(bill->notes);
    g_free(bill);
}
