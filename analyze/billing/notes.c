/* What whoever reads a bill must be told besides its lines. */
#include "analyze/billing/bill.h"
#include "analyze/billing/lines.h"

enum { NAMES_SHOWN = 10 };

static void note_totals(Bill *bill) {
    const CpuTime time = bill_usage_cpu_time(bill->usage);
    const Reconciliation hours = cpu_time_reconcile(&time, 6);
    const char *currency = bill->tariff->terms.currency;
    bill_note(bill, "Total: %s%s%s",
              decimal_format(lines_sum(bill->lines, 0, bill->lines->len), bill->tariff->decimals).text,
              currency ? " " : "", currency ? currency : "");
    bill_note(bill, "CPU-hours: %s imported = %s billed + %s waived + %s unpriced + %s held",
              decimal_format(hours.imported, 0).text, decimal_format(hours.billed, 0).text,
              decimal_format(hours.waived, 0).text, decimal_format(hours.unpriced, 0).text,
              decimal_format(hours.held, 0).text);
}

/* Notes `format` with the first few of `names`, if there are any. */
static void note_names(Bill *bill, const char *format, const GPtrArray *names) {
    g_autoptr(GString) list = g_string_new(NULL);
    for (size_t i = 0; i < MIN(names->len, NAMES_SHOWN); i++)
        g_string_append_printf(list, "%s%s", i ? ", " : "", (const char *)names->pdata[i]);
    if (names->len > NAMES_SHOWN)
        g_string_append_printf(list, " and %u more", names->len - NAMES_SHOWN);
    if (names->len)
        bill_note(bill, format, list->str);
}

static void note_held(Bill *bill) {
    g_autoptr(GPtrArray) jobs = g_ptr_array_new_with_free_func(g_free);
    for (size_t row = 0; row < table_row_count(bill->usage->runaways); row++)
        g_ptr_array_add(jobs, g_strdup(table_cell(bill->usage->runaways, row, "job_id").text));
    note_names(bill, "Held, as still running far past their time limit: jobs %s. `bill --show runaways` lists them.",
               jobs);

    g_autoptr(GPtrArray) projects = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < bill->usage->owners->len; i++) {
        const OwnerUsage *use = &g_array_index(bill->usage->owners, OwnerUsage, i);
        const char *project = use->owner->project;
        if (use->cpu_time.by_treatment[TREAT_UNLISTED] > 0 && project &&
            !g_ptr_array_find_with_equal_func(projects, project, g_str_equal, NULL))
            g_ptr_array_add(projects, g_strdup(project));
    }
    note_names(bill, "Held until they are on the project list: %s. `bill --show reconciliation` has their hours.",
               projects);
}

/* A slip in a name would silently leave its runs to a more general price. */
static void note_idle_rates(Bill *bill) {
    const RateCard *card = bill->tariff->terms.rates;
    g_autoptr(GPtrArray) unused = rates_unused(card, bill->scope->runs);
    g_autoptr(GPtrArray) lines = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < unused->len; i++)
        g_ptr_array_add(lines,
                        g_strdup_printf("%s:%" G_GINT64_FORMAT, card->file, ((const Rate *)unused->pdata[i])->line));
    note_names(bill, "No run matches %s. If that is unexpected, check the spelling of the names there.", lines);
}

void bill_explain(Bill *bill) {
    note_totals(bill);
    note_held(bill);
    note_idle_rates(bill);
    if (bill->tariff->terms.rates->rates->len == 0)
        bill_note(bill,
                  "There are no prices. Name a rate card with --rates; `jobledger init` writes one to start from.");
    if (bill->usage->undated)
        bill_note(bill, "Runs without dates are charged whole, at the latest prices.");
}
