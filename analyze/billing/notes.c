#include "analyze/billing/notes.h"

#include "analyze/billing/lines.h"

enum { NAMES_SHOWN = 10 };

static char *total_text(const GArray *lines, size_t first, size_t end, const Terms *terms) {
    return g_strjoin(" ", decimal_format(lines_sum(lines, first, end), terms->decimals).text, terms->currency, NULL);
}

void notes_add_totals(Table *table, const GArray *lines, const Terms *terms, bool by_payer) {
    for (size_t first = 0, end; by_payer && first < lines->len; first = end) {
        end = lines_payer_end(lines, first);
        const char *payer = g_array_index(lines, Line, first).payer;
        g_autofree char *total = total_text(lines, first, end, terms);
        table_note(table, "Total for %s: %s", payer ? payer : N_("runs without a project"), total);
    }
    g_autofree char *total = total_text(lines, 0, lines->len, terms);
    table_note(table, "Total: %s", total);
}

static void note_reconciliation(const Bill *bill) {
    const CpuTime time = bill_usage_cpu_time(bill->usage);
    const Reconciliation hours = cpu_time_reconcile(&time, 6);
#define HOURS(part) decimal_format(hours.part, 0).text
    if (hours.prepaid)
        bill_history_note(bill->history,
                          "CPU-hours: %s imported = %s billed + %s prepaid + %s waived + %s unpriced + %s held",
                          HOURS(imported), HOURS(billed), HOURS(prepaid), HOURS(waived), HOURS(unpriced), HOURS(held));
    else
        bill_history_note(bill->history, "CPU-hours: %s imported = %s billed + %s waived + %s unpriced + %s held",
                          HOURS(imported), HOURS(billed), HOURS(waived), HOURS(unpriced), HOURS(held));
}

/* Notes `format` with the first few of `names`, if there are any. */
static void note_names(const Bill *bill, const char *format, const GPtrArray *names) {
    g_autoptr(GString) list = g_string_new(NULL);
    for (size_t i = 0; i < MIN(names->len, NAMES_SHOWN); i++)
        g_string_append_printf(list, "%s%s", i ? ", " : "", (const char *)names->pdata[i]);
    if (names->len > NAMES_SHOWN)
        g_string_append_printf(list, " and %u more", names->len - NAMES_SHOWN);
    if (names->len)
        bill_history_note(bill->history, format, list->str);
}

void notes_add_carried(Bill *bill) {
    g_autoptr(GPtrArray) payers = g_ptr_array_new_with_free_func(g_free);
    for (size_t first = 0, end; first < bill->lines->len && !filter_goes_beyond(bill->scope->filter, ""); first = end) {
        end = lines_payer_end(bill->lines, first);
        const char *payer = g_array_index(bill->lines, Line, first).payer;
        const NumberText net = decimal_format(lines_sum(bill->lines, first, end), bill->tariff->terms.decimals);
        if (payer && bill_carries_forward(bill, first, end))
            g_ptr_array_add(payers, g_strdup_printf("%s (%s)", payer, net.text));
    }
    note_names(bill, N_("Under minimum_charge, and carried forward to the next invoice: %s."), payers);
}

static void note_held(const Bill *bill) {
    g_autoptr(GPtrArray) jobs = g_ptr_array_new();
    for (size_t row = 0; row < table_row_count(bill->usage->runaways); row++)
        g_ptr_array_add(jobs, (void *)table_text(bill->usage->runaways, row, "job_id"));
    note_names(bill,
               N_("Held, as still running far past their time limit: jobs %s. `bill --show runaways` lists them."),
               jobs);

    g_autoptr(GPtrArray) projects = bill_usage_unlisted(bill->usage);
    note_names(bill, N_("Held until they are on the project list: %s. `bill --show reconciliation` has their hours."),
               projects);
}

/* Adjustments do not reach time that was skipped, so nothing else would bring it up. */
static void note_skipped_time(const Bill *bill) {
    const GPtrArray *issued = bill->history->issued;
    g_autoptr(GPtrArray) gaps = g_ptr_array_new();
    for (size_t i = 0; i < issued->len && bill->scope->period_given; i++) {
        Period gap = {((const IssuedPeriod *)issued->pdata[i])->period.to, bill->usage->period.from};
        if (i + 1 < issued->len)
            gap.to = MIN(gap.to, ((const IssuedPeriod *)issued->pdata[i + 1])->period.from);
        if (gap.from < gap.to)
            g_ptr_array_add(gaps, (void *)period_label(gap, bill->scope->zone));
    }
    note_names(bill, N_("Not invoiced yet, and not part of this bill: %s."), gaps);
}

static void note_late_allocations(const Bill *bill) {
    const GPtrArray *rows = bill->tariff->terms.allocations->rows;
    g_autoptr(GPtrArray) places = g_ptr_array_new();
    for (guint i = 0; i < rows->len; i++) {
        const Allocation *row = rows->pdata[i];
        const Period earlier = period_within(row->period, (Period){0, bill->usage->period.from});
        if (row->kind == ALLOCATION_PREPAID && row->is_new && periods_overlapping(bill->history->issued, earlier))
            g_ptr_array_add(places, (void *)row->place);
    }
    note_names(
        bill,
        N_("These prepaid allocations begin in periods that were invoiced without them, which draw nothing unless "
           "they are issued again with --reissue: %s."),
        places);
}

static void note_doubtful_time(const Bill *bill) {
    int64_t suspended = 0;
    for (guint i = 0; i < bill->usage->cells->len; i++)
        suspended += ((const UsageCell *)bill->usage->cells->pdata[i])->runs_with_suspension;
    if (suspended > 0)
        bill_history_note(bill->history,
                          "The export of %" G_GINT64_FORMAT
                          " of the runs does not give suspended time, so it could not be "
                          "left out. Importing lsb.acct or bhist for them corrects that.",
                          suspended);
    if (bill->usage->open_unlimited > 0)
        bill_history_note(
            bill->history,
            "Still running without a time limit, and charged up to when they were last seen: %" G_GINT64_FORMAT
            " of the runs.",
            bill->usage->open_unlimited);
    if (bill->usage->unclaimed_reservations)
        bill_history_note(bill->history,
                          "The unused time of some reservations is not charged, because they name no account. "
                          "`scontrol show reservation` gives that, while they last.");
    if (bill->usage->undated)
        bill_history_note(bill->history, "Runs without dates are charged whole, at the latest prices.");
}

void notes_add(Bill *bill) {
    note_reconciliation(bill);
    note_held(bill);
    note_skipped_time(bill);
    note_late_allocations(bill);
    note_doubtful_time(bill);
    if (bill->tariff->terms.rates->rates->len == 0)
        bill_history_note(
            bill->history,
            "There are no prices. Name a rate card with --rates; `jobledger init` writes one to start from.");
}
