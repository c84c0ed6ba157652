#include "cli/invoice/issuing.h"

#include "analyze/billing/books.h"
#include "analyze/billing/invoices.h"
#include "analyze/billing/lines.h"
#include "cli/invoice/folder.h"
#include "cli/invoice/invoice_files.h"
#include "cli/lists.h"
#include "cli/view.h"

enum { OBJECTIONS_SHOWN = 50 };

static Ledger *ledger_of(const Issuing *issuing) {
    return issuing->session->scope.ledger;
}

static const char *label_of(const Issuing *issuing, Period period) {
    return period_label(period, ledger_zone(ledger_of(issuing)));
}

static GPtrArray *documents_new(void) {
    return g_ptr_array_new_with_free_func((GDestroyNotify)invoice_free);
}

static bool check_objections(const Issuing *issuing, const Bill *bill, const GArray *objections, GError **error) {
    g_autoptr(GString) open = g_string_new(NULL);
    for (size_t i = 0; i < objections->len; i++) {
        const Objection *objection = &g_array_index(objections, Objection, i);
        const char *name = objection_names[objection->kind];
        if (i < OBJECTIONS_SHOWN || objection->kind != OBJECTION_NAMES)
            console_say("%s%s: %s", issuing->accepted[objection->kind] ? "accepted " : "", name, objection->text);
        if (!issuing->accepted[objection->kind] && !strstr(open->str, name))
            g_string_append_printf(open, "%s%s", open->len ? "," : "", name);
    }
    if (objections->len > OBJECTIONS_SHOWN)
        console_say("There are %u causes in all.", objections->len);
    return open->len == 0 || issuing->draft ||
           fail(error, "%s is not invoiced. Mend the above, or issue it as it is with --accept %s",
                label_of(issuing, bill->scope->period), open->str);
}

/* Commits, and only then lets the files appear. What was committed stands even if they cannot be written. `bill` is
 * NULL for a credit note alone. */
static bool publish(Issuing *issuing, const Bill *bill, const GPtrArray *documents, FileSet set, GError **error) {
    Session *session = issuing->session;
    Ledger *ledger = ledger_of(issuing);
    const Invoice *first = documents->len ? documents->pdata[0] : NULL;
    issuing->period = set.period;
    issuing->books = books_table(documents, BOOKS_BY_INVOICE, session->settings, ledger_zone(ledger));
    if (bill)
        bill_history_copy_notes(bill->history, issuing->books);
    if (issuing->draft)
        return invoice_files_draft(session, bill, documents, issuing->folder, error);
    const bool has_files = first || (bill && bill->owns_period);
    if (has_files && (!folder_check_numbers(issuing->folder, session->settings, first ? first->id : INT64_MAX, error) ||
                      !invoice_files_store(session, bill, documents, set, error)))
        return false;
    if (!ledger_commit(ledger, error))
        return false;
    session_mark_changed(session);
    g_autoptr(GError) unwritten = NULL;
    if (!has_files || folder_write(ledger, set, issuing->folder, KEEP_OTHERS, &unwritten))
        return true;
    console_say("%s", unwritten->message);
    console_say(
        "It is issued, and the ledger holds its files. Mend that and run the same command again%s to write them.",
        session_flag(session, "reissue") ? ", without --reissue," : "");
    session->incomplete = true;
    return true;
}

static bool store_bill(const Bill *bill, const GArray *objections, const GPtrArray *invoices, const GArray *loose,
                       GError **error) {
    Ledger *ledger = bill->scope->ledger;
    bool stored = bill_freeze(bill, error);
    for (size_t i = 0; stored && i < objections->len; i++) {
        const Objection *objection = &g_array_index(objections, Objection, i);
        stored = periods_store_accepted(ledger, bill->own->id, objection_names[objection->kind], objection->record,
                                        g_get_user_name(), error);
    }
    for (size_t i = 0; stored && i < invoices->len; i++)
        stored = invoices_store(ledger, bill->scope->settings, bill->own->id, invoices->pdata[i], error);
    for (size_t i = 0; stored && i < loose->len; i++)
        stored = invoices_store_loose_line(ledger, &g_array_index(loose, Line, i), error);
    return stored;
}

static void name_what_is_replaced(const GPtrArray *invoices, const GPtrArray *credit_notes) {
    g_autoptr(GHashTable) by_payer = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < invoices->len; i++)
        g_hash_table_insert(by_payer, (void *)((Invoice *)invoices->pdata[i])->payer.id, invoices->pdata[i]);
    for (guint i = 0; i < credit_notes->len; i++) {
        const Invoice *note = credit_notes->pdata[i];
        Invoice *invoice = g_hash_table_lookup(by_payer, note->payer.id);
        if (!invoice)
            continue;
        g_autofree char *both = invoice->replaces ? g_strjoin(", ", invoice->replaces, note->cancels, NULL) : NULL;
        invoice->replaces = both ? g_intern_string(both) : note->cancels;
    }
}

/* A payer that has left the project list can still be owed a refund, which must reach it. */
static bool address_former_payers(const Bill *bill, const GPtrArray *invoices, GError **error) {
    const ProjectList *list = bill->tariff->terms.projects;
    for (guint i = 0; i < invoices->len && project_list_members(list)->len > 0; i++) {
        Invoice *invoice = invoices->pdata[i];
        if (!project_list_payer(list, invoice->payer.id) &&
            !invoices_last_payer(bill->scope->ledger, &invoice->payer, error))
            return false;
    }
    return true;
}

/* `documents` holds the credit notes that go with it, and takes the invoices. */
static bool issue(Issuing *issuing, const Scope *scope, GPtrArray *documents, GError **error) {
    if (!settings_text(scope->settings, "billing.rates"))
        return fail(error, "invoices need a rate card; name one with --rates, or as rates under [billing]");
    g_auto(Tariff) tariff = {0};
    if (!lists_tariff(scope, &tariff, error))
        return false;
    g_autoptr(Bill) bill = bill_to_issue(scope, &tariff, session_option(issuing->session, "payer"), error);
    g_autoptr(GArray) objections = bill ? bill_objections(bill, error) : NULL;
    if (!objections || !check_objections(issuing, bill, objections, error))
        return false;
    g_autoptr(GArray) loose = lines_new();
    g_autoptr(GPtrArray) invoices = bill_invoices(bill, loose);
    name_what_is_replaced(invoices, documents);
    if (!address_former_payers(bill, invoices, error))
        return false;
    if (!issuing->draft && !store_bill(bill, objections, invoices, loose, error))
        return false;
    g_ptr_array_extend_and_steal(documents, g_steal_pointer(&invoices));
    FileSet set = {bill->own->id, UNKNOWN};
    if (!bill->owns_period && documents->len > 0)
        set.first = ((const Invoice *)documents->pdata[0])->id;
    if (!bill->owns_period && documents->len == 0)
        bill_history_note(bill->history, "Nothing was issued: there was no invoice to cancel, and nothing is due.");
    return publish(issuing, bill, documents, set, error);
}

static bool is_payer_of(const char *payer, const Invoice *invoice) {
    return !payer || g_str_equal(payer, invoice->payer.id);
}

/* A slip in --payer must not pass for a correction that changed nothing. */
static bool check_payer(const Issuing *issuing, const char *payer, const GPtrArray *invoices, GError **error) {
    const Scope *scope = &issuing->session->scope;
    for (guint i = 0; i < invoices->len; i++)
        if (is_payer_of(payer, invoices->pdata[i]))
            return true;
    g_autoptr(ProjectList) projects = lists_projects(scope, error);
    if (!projects)
        return false;
    const GPtrArray *owners = runs_owners(scope->runs);
    bool is_known = !payer || project_list_payer(projects, payer);
    for (guint i = 0; i < owners->len && project_list_members(projects)->len == 0; i++)
        is_known |= g_strcmp0(((const Owner *)owners->pdata[i])->project, payer) == 0;
    return is_known ||
           fail(error, "%s is no payer, and has no invoice for %s; `jobledger bill --show invoices` lists them", payer,
                label_of(issuing, scope->period));
}

static bool reissue(Issuing *issuing, const Scope *scope, const IssuedPeriod *issued, GError **error) {
    const char *payer = session_option(issuing->session, "payer");
    g_autoptr(GPtrArray) earlier = invoices_list(scope->ledger, NULL, issued->id, error);
    if (!earlier || !check_payer(issuing, payer, earlier, error) ||
        !periods_release(scope->ledger, issued->id, payer, error))
        return false;
    g_autoptr(GPtrArray) documents = documents_new();
    for (guint i = 0; i < earlier->len; i++) {
        const Invoice *invoice = earlier->pdata[i];
        if (invoice->cancels || !is_payer_of(payer, invoice))
            continue;
        if (invoice->cancelled_by && !invoice->rebill)
            console_say("%s stays written off. `invoice --cancel %s --rebill` makes it due again.", invoice->number,
                        invoice->number);
        if (invoice->cancelled_by)
            continue;
        Invoice *note = bill_credit_note(invoice, scope->now, true);
        g_ptr_array_add(documents, note);
        if (!invoices_store(scope->ledger, scope->settings, issued->id, note, error))
            return false;
        if (issuing->draft)
            note->number = NULL;
    }
    return issue(issuing, scope, documents, error);
}

static bool write_again(Issuing *issuing, const IssuedPeriod *issued, GError **error) {
    Ledger *ledger = ledger_of(issuing);
    ledger_rollback(ledger);
    issuing->period = issued->id;
    g_autoptr(Table) accepted = periods_accepted(ledger, issued->id, error);
    g_autoptr(GPtrArray) invoices = accepted ? invoices_list(ledger, NULL, issued->id, error) : NULL;
    if (!invoices || !folder_write(ledger, (FileSet){issued->id, UNKNOWN}, issuing->folder, KEEP_OTHERS, error))
        return false;
    console_say("%s was invoiced earlier. Its files are written again as they were issued; --reissue corrects them.",
                label_of(issuing, issued->period));
    for (size_t row = 0; row < table_row_count(accepted); row++)
        console_say("%s accepted %s: %s", table_text(accepted, row, "login"), table_text(accepted, row, "kind"),
                    table_text(accepted, row, "detail"));
    for (guint i = 0; i < invoices->len; i++) {
        const Invoice *invoice = invoices->pdata[i];
        if (invoice->cancelled_by)
            console_say("%s was cancelled by %s.", invoice->number, invoice->cancelled_by);
    }
    return true;
}

static bool refuse_trial(GError **error) {
    return fail(error, "--trial and --preview issue nothing, and this is not issued yet. Look at it with --draft, or "
                       "issue it without them and --send, and then try the mail");
}

bool issuing_period(Issuing *issuing, GError **error) {
    const Scope *scope = view_scope(issuing->session, error);
    g_autoptr(GPtrArray) periods = scope ? periods_issued(scope->ledger, error) : NULL;
    if (!periods)
        return false;
    const char *label = label_of(issuing, scope->period);
    const bool is_reissue = session_flag(issuing->session, "reissue");
    const IssuedPeriod *issued = periods_overlapping(periods, scope->period);
    if (!issued && is_reissue)
        return fail(error, "%s has not been invoiced, so there is nothing to issue again", label);
    if (issuing->is_trial && (!issued || is_reissue))
        return refuse_trial(error);
    if (!issued) {
        g_autoptr(GPtrArray) documents = documents_new();
        return issue(issuing, scope, documents, error);
    }
    if (issued->period.from != scope->period.from || issued->period.to != scope->period.to)
        return fail(error, "%s overlaps %s, which has been invoiced; periods cannot overlap", label,
                    label_of(issuing, issued->period));
    if (is_reissue)
        return reissue(issuing, scope, issued, error);
    if (issuing->draft)
        return fail(error, "%s has been invoiced; without --draft, its files are written again", label);
    return write_again(issuing, issued, error);
}

static void say_what_becomes_of(const Invoice *invoice, bool rebill) {
    if (rebill)
        console_say("What %s charged will be on the next invoice for a later period, on that day's lists. "
                    "`invoice --reissue --payer` issues it now.",
                    invoice->number);
    else
        console_say("What %s charged is written off.", invoice->number);
}

/* A write-off can still be made due again. The reverse would have to take back later invoices. */
static bool cancel_again(Issuing *issuing, const Invoice *invoice, const Invoice *note, GError **error) {
    Ledger *ledger = ledger_of(issuing);
    const bool rebill = session_flag(issuing->session, "rebill");
    if (note->rebill && !rebill)
        return fail(
            error,
            "%s was cancelled by %s to be charged again. To write that off, cancel the invoice that charges it; "
            "with --rebill, this command writes %s again",
            invoice->number, note->number, note->number);
    if (rebill && !note->rebill && !issuing->draft) {
        if (!invoices_rebill(ledger, invoice->number, error) ||
            !periods_release(ledger, issuing->period, invoice->payer.id, error) || !ledger_commit(ledger, error))
            return false;
        session_mark_changed(issuing->session);
        say_what_becomes_of(invoice, true);
    }
    ledger_rollback(ledger);
    console_say("%s was cancelled earlier, by %s. Those files are written again.", invoice->number, note->number);
    const FileSet set = {issuing->period, invoice->rebill ? UNKNOWN : note->id};
    return folder_write(ledger, set, issuing->folder, KEEP_OTHERS, error);
}

bool issuing_cancel(Issuing *issuing, const char *number, GError **error) {
    const Session *session = issuing->session;
    Ledger *ledger = ledger_of(issuing);
    g_autoptr(GPtrArray) periods = periods_issued(ledger, error);
    g_autoptr(GPtrArray) found = periods ? invoices_list(ledger, number, UNKNOWN, error) : NULL;
    if (!found)
        return false;
    if (found->len == 0)
        return fail(error, "there is no invoice %s; `jobledger bill --show invoices` lists them", number);
    const Invoice *invoice = found->pdata[0];
    if (invoice->cancels)
        return fail(error, "%s is a credit note, and cannot be cancelled", number);
    issuing->period = periods_overlapping(periods, invoice->period)->id;
    const bool rebill = session_flag(session, "rebill");
    if (issuing->is_trial && (found->len == 1 || (rebill && !invoice->rebill)))
        return refuse_trial(error);
    if (found->len > 1)
        return cancel_again(issuing, invoice, found->pdata[1], error);
    Invoice *note = bill_credit_note(invoice, session->now, rebill);
    g_autoptr(GPtrArray) documents = documents_new();
    g_ptr_array_add(documents, note);
    if (!issuing->draft && !invoices_store(ledger, session->settings, issuing->period, note, error))
        return false;
    if (!issuing->draft && rebill && !periods_release(ledger, issuing->period, invoice->payer.id, error))
        return false;
    if (!publish(issuing, NULL, documents, (FileSet){issuing->period, note->id}, error))
        return false;
    if (!issuing->draft)
        say_what_becomes_of(invoice, rebill);
    return true;
}
