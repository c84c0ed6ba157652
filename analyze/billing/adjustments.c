/* An adjustment is the difference between what an invoiced period's runs come to today, on that period's frozen terms,
 * and what has been invoiced for it so far. */
#include "analyze/billing/bill.h"
#include "analyze/billing/lines.h"

/* Releases usage that was held because its project was not yet on the list. */
static void add_new_projects(IssuedPeriod *earlier, const ProjectList *today) {
    ProjectList *frozen = earlier->terms.projects;
    const GPtrArray *members = project_list_members(today);
    if (project_list_members(frozen)->len == 0)
        return;
    /* Found first and added after, so that a new row for all clusters does not hide a new row for one. */
    g_autoptr(GPtrArray) added = g_ptr_array_new();
    for (size_t i = 0; i < members->len; i++) {
        const Membership *member = members->pdata[i];
        if (!project_list_find(frozen, member->cluster, member->project))
            g_ptr_array_add(added, members->pdata[i]);
    }
    for (size_t i = 0; i < added->len; i++) {
        const Membership *member = added->pdata[i];
        const bool known = project_list_payer(frozen, member->payer->id) != NULL;
        Payer *payer = project_list_add(frozen, member->cluster, member->project, member->payer->id);
        if (!known) {
            payer->discount = member->payer->discount;
            payer->billable = member->payer->billable;
        }
    }
}

static bool filter_passes_line(const Filter *filter, const Line *line) {
    const Cluster cluster = {.name = line->cluster};
    return filter_passes(filter, &(Owner){.cluster = &cluster, .project = line->project, .queue = line->queue});
}

/* A difference that rounds to nothing is left until it grows. So is usage in doubt that has since been cleared up. */
static bool is_due(const Line *line, const IssuedPeriod *earlier) {
    return (line->amount == NO_DECIMAL ? line->quantity > 0 : line->amount != 0) &&
           !g_ptr_array_find(earlier->written_off, line->payer, NULL);
}

bool bill_add_adjustments(Bill *bill, IssuedPeriod *earlier, GError **error) {
    const Scope *scope = bill->scope;
    const Terms *today = &bill->tariff->terms;
    add_new_projects(earlier, today->projects);
    g_autoptr(BillUsage) usage = bill_usage_new(scope, &earlier->terms, earlier->period, FOR_INVOICE, NULL, error);
    g_autoptr(GArray) invoiced = usage ? invoices_usage_lines(scope->ledger, earlier, error) : NULL;
    if (!invoiced)
        return false;
    g_autoptr(GArray) lines = g_array_new(false, false, sizeof(Line));
    bill_usage_add_lines(usage, lines);
    for (size_t i = 0; i < invoiced->len; i++) {
        Line line = line_reversed(g_array_index(invoiced, Line, i));
        line.adjustment = false;
        if (filter_passes_line(&scope->filter, &line))
            g_array_append_val(lines, line);
    }
    lines_merge(lines, usage->charger, bill->tariff->decimals);

    g_autoptr(GArray) due = g_array_new(false, false, sizeof(Line));
    for (size_t i = 0; i < lines->len; i++) {
        Line line = g_array_index(lines, Line, i);
        line.adjustment = true;
        if (is_due(&line, earlier))
            g_array_append_val(due, line);
    }
    if (due->len && earlier->terms.currency && g_strcmp0(earlier->terms.currency, today->currency) != 0) {
        bill_note(bill, "The runs of %s have changed, but it was invoiced in %s; settle that with a one-off charge.",
                  period_label(earlier->period, scope->zone), earlier->terms.currency);
        return true;
    }
    lines_add_discounts(due, earlier->terms.projects, bill->tariff->decimals);
    g_array_append_vals(bill->lines, due->data, due->len);
    return true;
}
