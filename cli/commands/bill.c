#include "analyze/billing/books.h"
#include "analyze/billing/breakdown.h"
#include "analyze/billing/lines.h"
#include "analyze/billing/notes.h"
#include "analyze/billing/objections.h"
#include "analyze/billing/run_tables.h"
#include "analyze/billing/tables.h"
#include "cli/command.h"
#include "cli/lists.h"

enum { OBJECTIONS_SHOWN = 20 };

/* The values of --show. */
#define SHOWN "lines|reconciliation|runaways|runs|invoices|books"
enum { SHOW_LINES, SHOW_RECONCILIATION, SHOW_RUNAWAYS, SHOW_RUNS, SHOW_INVOICES, SHOW_BOOKS };

/* Payers and funds belong to lines, not to runs, so conditions on them are taken out of --where and kept here. */
static GPtrArray *take_line_conditions(Session *session) {
    GPtrArray *taken = g_ptr_array_new();
    for (guint i = session->repeated->len; i-- > 0;) {
        const OptionValue option = g_array_index(session->repeated, OptionValue, i);
        const Span key = span_trim(span_between(option.value, option.value + strcspn(option.value, "!=")));
        const bool is_on_lines = span_is_like(key, "payer") || span_is_like(key, "fund");
        if (g_str_equal(option.name, "where") && strchr(option.value, '=') && is_on_lines) {
            g_ptr_array_add(taken, (void *)option.value);
            g_array_remove_index(session->repeated, i);
        }
    }
    return taken;
}

static bool meets(const char *condition, const Line *line, const Terms *terms) {
    const char *sign = strchr(condition, '=');
    const bool negated = sign[-1] == '!';
    const bool on_payer = span_is_like(span_trim(span_between(condition, sign - negated)), "payer");
    const char *value = on_payer ? line->payer : breakdown_fund(line, terms);
    bool found = !value && !sign[1];
    for (Span rest = span_of(sign + 1); value && rest.size;)
        found |= span_is(span_trim(span_cut(&rest, ',')), value);
    return found != negated;
}

static GArray *chosen_lines(const Bill *bill, const GPtrArray *conditions) {
    GArray *lines = lines_new();
    for (guint i = 0; i < bill->lines->len; i++) {
        const Line *line = &g_array_index(bill->lines, Line, i);
        guint met = 0;
        while (met < conditions->len && meets(conditions->pdata[met], line, &bill->tariff->terms))
            met++;
        if (met == conditions->len)
            g_array_append_vals(lines, line, 1);
    }
    return lines;
}

static bool show_invoices(Session *session, const Scope *scope, BooksDetail detail, GError **error) {
    if (filter_goes_beyond(scope->filter, "project"))
        return fail_usage(error, "invoices can be chosen only by period and --project");
    g_autoptr(GPtrArray) invoices = invoices_list(scope->ledger, NULL, UNKNOWN, error);
    if (!invoices)
        return false;
    g_autoptr(GPtrArray) chosen = g_ptr_array_new();
    for (size_t i = 0; i < invoices->len; i++) {
        const Invoice *invoice = invoices->pdata[i];
        if ((!scope->period_given || period_overlap(invoice->period, scope->period) > 0) &&
            filter_allows(scope->filter, "project", invoice->payer.id))
            g_ptr_array_add(chosen, invoices->pdata[i]);
    }
    g_autoptr(Table) table = books_table(chosen, detail, scope->settings, ledger_zone(scope->ledger));
    return view_print(session, table);
}

static bool note_objections(const Bill *bill, GError **error) {
    g_autoptr(GArray) objections = bill_objections(bill, error);
    for (size_t i = 0; objections && i < MIN(objections->len, OBJECTIONS_SHOWN); i++)
        bill_history_note(bill->history, "Not ready to invoice: %s", g_array_index(objections, Objection, i).text);
    if (objections && objections->len > OBJECTIONS_SHOWN)
        bill_history_note(bill->history, "And %u more such causes.", objections->len - OBJECTIONS_SHOWN);
    return objections != NULL;
}

static Table *lines_view(const Session *session, const Bill *bill, const GArray *lines, const Grouping *grouping) {
    if (grouping)
        return breakdown_table(lines, &bill->tariff->terms, grouping, session_option(session, "by"));
    return bill_lines_table(bill, lines);
}

static bool show_bill(Session *session, const Tariff *tariff, int show, const GPtrArray *conditions, GError **error) {
    const Scope *scope = &session->scope;
    const char *keys = session_option(session, "by");
    g_autoptr(Grouping) grouping = keys ? breakdown_grouping(scope, keys, error) : NULL;
    g_autoptr(Bill) bill = !keys || grouping ? bill_preview(scope, tariff, grouping, error) : NULL;
    if (!bill)
        return false;
    if (show == SHOW_RUNAWAYS)
        return view_print(session, bill->usage->runaways);
    if (!note_objections(bill, error))
        return false;
    if (show == SHOW_RUNS)
        return bill_each_runs_page(bill, view_print_page, session, error);
    g_autoptr(GArray) lines = chosen_lines(bill, conditions);
    g_autoptr(Table) table =
        show == SHOW_LINES ? lines_view(session, bill, lines, grouping) : bill_reconciliation_table(bill);
    /* The notes are about all payers. */
    if (conditions->len == 0)
        bill_history_copy_notes(bill->history, table);
    notes_add_totals(table, lines, &tariff->terms, !filter_is_personal(scope->filter));
    return view_print(session, table);
}

static bool check_options(const Session *session, int show, const GPtrArray *conditions, GError **error) {
    const char *keys = session_option(session, "by");
    if (session_flag(session, "show") && session_flag(session, "job"))
        return fail_usage(error, "give either --job or --show");
    if (keys && !*keys)
        return fail_usage(error, "--by needs a key, such as payer");
    const bool shows_lines = show == SHOW_LINES && (keys || !session_flag(session, "job"));
    if (!shows_lines && (keys || conditions->len))
        return fail_usage(error, "--by, and --where on payer or fund, go only with a bill's lines");
    return true;
}

static bool run(Session *session, GError **error) {
    const char *job = session_option(session, "job");
    g_autoptr(GPtrArray) conditions = take_line_conditions(session);
    int show = SHOW_LINES;
    if (!session_choice(session, "show", SHOWN, &show, error) || !check_options(session, show, conditions, error))
        return false;
    const Scope *scope = view_scope(session, error);
    if (!scope)
        return false;
    if (show == SHOW_INVOICES || show == SHOW_BOOKS)
        return show_invoices(session, scope, show == SHOW_BOOKS ? BOOKS_BY_FUND_AND_RESOURCE : BOOKS_BY_INVOICE, error);
    g_auto(Tariff) tariff = {0};
    if (!lists_tariff(scope, &tariff, error))
        return false;
    if (!job || session_flag(session, "by"))
        return show_bill(session, &tariff, show, conditions, error);
    g_autoptr(Table) table = bill_job_table(scope, &tariff, job, error);
    return view_print(session, table);
}

const Command bill_command = {
    .name = "bill",
    .place = 120,
    .operands = "[FILE...]",
    .summary = "Preview what each payer owes for a period",
    .example = "jobledger bill --month last --rates rates.csv",
    .shared = TAKES_VIEW,
    .options =
        (const Option[]){
            {"by", "KEY[,KEY]", "Sum the bill by payer, fund, resource, or any key of `usage`"},
            {"job", "ID", "Show how this job's charge is worked out; with --by, keep only this job"},
            {"show", "TABLE", "lines (the default), reconciliation, runaways, runs, or the invoices or books issued"},
            RATES_OPTION,
            CREDITS_OPTION,
            ALLOCATIONS_OPTION,
            FUNDS_OPTION,
            {NULL},
        },
    .run = run,
};
