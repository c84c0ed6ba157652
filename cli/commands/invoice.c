#include "cli/command.h"
#include "cli/invoice/issuing.h"
#include "cli/invoice/send.h"
#include "cli/lists.h"
#include "cli/period_options.h"

static bool read_accepted(Issuing *issuing, GError **error) {
    g_auto(GStrv) words = text_split(session_option(issuing->session, "accept"), ",");
    for (char **word = words; *word; word++) {
        size_t kind = 0;
        while (kind < OBJECTION_COUNT && !g_str_equal(*word, objection_names[kind]))
            kind++;
        if (kind == OBJECTION_COUNT)
            return fail_usage(error, "--accept takes " OBJECTION_NAMES_TEXT ", not \"%s\"", *word);
        issuing->accepted[kind] = true;
    }
    return true;
}

static bool wants_mail(const Session *session) {
    return session_flag(session, "send") || session_flag(session, "preview");
}

static bool check_options(const Session *session, GError **error) {
    if (session_flag(session, "payer") && !session_flag(session, "reissue"))
        return fail_usage(error, "--payer goes with --reissue");
    if (session_flag(session, "draft") && wants_mail(session))
        return fail_usage(error, "drafts are not mailed");
    if (!session_flag(session, "send") && (session_flag(session, "trial") || session_flag(session, "resend")))
        return fail_usage(error, "--trial and --resend go with --send");
    if (session_flag(session, "cancel") && session_flag(session, "reissue"))
        return fail_usage(error, "give either --cancel or --reissue");
    if (session_flag(session, "cancel"))
        return !period_options_given(session) || fail_usage(error, "--cancel takes no period");
    if (session_flag(session, "rebill"))
        return fail_usage(error, "--rebill goes with --cancel");
    return period_options_are_fixed(session) ||
           fail_usage(error, "invoice needs a period: --month, or both --from and --to");
}

static bool run(Session *session, GError **error) {
    g_auto(Issuing) issuing = {.session = session,
                               .folder = session_required(session, "out", error),
                               .draft = session_flag(session, "draft"),
                               .is_trial = session_flag(session, "trial") || session_flag(session, "preview")};
    if (!issuing.folder || !check_options(session, error) || !read_accepted(&issuing, error))
        return false;
    g_autofree char *mails = g_build_filename(issuing.folder, "mails", NULL);
    g_autoptr(Post) post =
        wants_mail(session) ? post_new(session, session_flag(session, "preview") ? mails : NULL, error) : NULL;
    if (wants_mail(session) && !post)
        return false;
    /* The draft of a correction needs its credit notes in the ledger, until it is rolled back. */
    const bool writes = !issuing.draft || session_flag(session, "reissue");
    if (!session_open(session, writes ? LEDGER_WRITE : LEDGER_READ, error) ||
        (writes && !ledger_begin(session->scope.ledger, error)))
        return false;
    const char *number = session_option(session, "cancel");
    if (!(number ? issuing_cancel(&issuing, number, error) : issuing_period(&issuing, error)))
        return false;
    if (!post)
        return !issuing.books || view_print(session, issuing.books);
    if (issuing.books)
        view_say_notes(issuing.books);
    g_autoptr(Table) fates = invoices_send(session, post, issuing.period, number, error);
    return view_print(session, fates);
}

const Command invoice_command = {
    .name = "invoice",
    .place = 140,
    .operands = "--out DIR",
    .summary = "Issue and freeze a period's invoices, correct them, and mail them",
    .example = "jobledger invoice --month last --out invoices",
    .shared = TAKES_PERIOD | TAKES_FORMAT,
    .options =
        (const Option[]){
            {"out", "DIR", "The folder for the PDF and CSV files"},
            {"draft", NULL, "Write drafts without numbers, and store nothing"},
            {"accept", "LIST", "Issue in spite of these, and record it: " OBJECTION_NAMES_TEXT},
            {"reissue", NULL, "Cancel the period's invoices and issue them again, on today's lists"},
            {"payer", "ID", "With --reissue: only this payer's"},
            {"cancel", "NUMBER", "Issue a credit note for this invoice, and write off what it charged"},
            {"rebill", NULL, "With --cancel: charge it again on the next invoice instead, on that day's lists"},
            {"preview", NULL, "Write the message for each invoice to DIR/mails"},
            {"send", NULL, "Mail each invoice with its files to the payer's addresses, once"},
            POST_OPTIONS,
            RATES_OPTION,
            {"projects", "FILE", "The project list", "billing.projects"},
            CREDITS_OPTION,
            ALLOCATIONS_OPTION,
            FUNDS_OPTION,
            {"encoding", "NAME", "The encoding of those files, such as GB18030", "billing.encoding"},
            {"lang", "CODE", "The language of the PDF files and mail: en, zh_CN or zh_TW", "report.language"},
            {NULL},
        },
    .run = run,
};
