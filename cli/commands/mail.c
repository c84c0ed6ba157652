#include "cli/command.h"
#include "cli/lists.h"
#include "cli/mail/alerts.h"
#include "cli/mail/mailing.h"
#include "cli/period_options.h"
#include "ingest/lists/user_list.h"
#include "report/advice/words.h"

static void mailing_clear(Mailing *mailing) {
    g_ptr_array_unref(mailing->addressees);
    mail_history_free(mailing->history);
    briefings_free(mailing->briefings);
    reviews_free(mailing->reviews);
    g_clear_pointer(&mailing->balances, g_array_unref);
    advice_free(mailing->advice);
    advice_free(mailing->leaders_advice);
    tariff_clear(&mailing->tariff);
    people_free(mailing->people);
    post_free(mailing->post);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Mailing, mailing_clear)

static bool read_people(Mailing *mailing, GError **error) {
    const Settings *settings = mailing->session->settings;
    const char *domain = settings_text(settings, "mail.domain");
    const char *list = settings_text(settings, "mail.user_list");
    g_autofree char *sample = g_strconcat("login@", domain, NULL);
    if (domain && !people_address_is_valid(sample))
        return fail_usage(error, "domain: \"%s\" is not a domain, such as example.org", domain);
    mailing->people = people_new(domain);
    g_auto(GStrv) levels = levels_named(settings);
    return user_list_read(mailing->people, list, settings_text(settings, "mail.encoding"),
                          templates_languages(post_templates(mailing->post)), levels, error);
}

/* The other lists are read only where they are needed, so that a mistake in one does not hold up the users' mail. */
static bool read_ledger_and_lists(Mailing *mailing, bool all_lists, GError **error) {
    Session *session = mailing->session;
    if (post_records(mailing->post) && !session_open(session, LEDGER_WRITE, error))
        return false;
    const Scope *scope = view_scope(session, error);
    if (!scope)
        return false;
    if (all_lists)
        return lists_tariff(scope, &mailing->tariff, error);
    mailing->tariff.terms.rates = lists_rate_card(scope, error);
    return mailing->tariff.terms.rates != NULL;
}

static Table *mail_period(Mailing *mailing, GError **error) {
    const Session *session = mailing->session;
    const Scope *scope = &session->scope;
    if (!read_ledger_and_lists(mailing, settings_switch(session->settings, "mail.project_digests"), error))
        return NULL;
    runs_keep(scope->runs, scope->period);
    mailing->advice = advice_new(scope, mailing->tariff.terms.rates, error);
    mailing->briefings = mailing->advice ? briefings_new(scope, mailing->advice->waste, error) : NULL;
    mailing->history = mailing->briefings ? mail_history_read(scope->ledger, scope->period.from, error) : NULL;
    if (!mailing->history || !mailing_list_addressees(mailing, error) ||
        !mailing_post(mailing, session_flag(session, "all"), error))
        return NULL;
    Table *fates = post_finish(mailing->post, 1U << MESSAGE_USER | 1U << MESSAGE_LEADER | 1U << MESSAGE_ADMIN, error);
    if (fates && mailing->addressees->len == 0)
        table_note(fates, "The ledger has no such job in this period, so there is no message.");
    if (fates && mailing->unworthy > 0)
        table_note(fates, "Users whose findings are under mail_threshold, and who get no message: %d.",
                   mailing->unworthy);
    g_autofree char *queues = advice_unknown_queues(mailing->advice);
    if (fates && queues)
        table_note(fates, UNKNOWN_QUEUES_NOTE, queues);
    return fates;
}

static Table *mail_alerts(Mailing *mailing, GError **error) {
    if (!read_ledger_and_lists(mailing, true, error) ||
        !alerts_post(mailing->post, &mailing->session->scope, &mailing->tariff, mailing->people, error))
        return NULL;
    Table *fates = post_finish(mailing->post, 1U << MESSAGE_ALERT, error);
    if (fates && table_row_count(fates) == 0)
        table_note(fates, "No alert is due.");
    return fates;
}

static bool run(Session *session, GError **error) {
    const bool sends = session_flag(session, "send"), alerts = session_flag(session, "alerts");
    const char *folder = sends ? session_option(session, "out") : session_required(session, "out", error);
    if (!sends && !folder)
        return false;
    if (alerts && (period_options_given(session) || session_flag(session, "all")))
        return fail_usage(error,
                          "--alerts is about the balances as they stand now, so it takes no period and no --all");
    if (sends && !alerts && !period_options_are_fixed(session))
        return fail_usage(error, "--send needs a period: --month, or --from and --to");
    g_auto(Mailing) mailing = {session, .addressees = g_ptr_array_new_with_free_func((GDestroyNotify)addressee_free)};
    mailing.post = post_new(session, folder, error);
    if (!mailing.post || !read_people(&mailing, error))
        return false;
    g_autoptr(Table) fates = alerts ? mail_alerts(&mailing, error) : mail_period(&mailing, error);
    return view_print(session, fates);
}

static const Option OPTIONS[] = {
    {"out", "DIR", "Write each message there as an .eml file"},
    {"send", NULL, "Deliver the messages, and record who got one"},
    {"all", NULL, "Write also to users whose findings are small, or who have none"},
    {"alerts", NULL, "Instead, tell leaders of allocations that are nearly or wholly used, or will expire unused"},
    {"domain", "DOMAIN", "Mail unlisted users as login@DOMAIN", "mail.domain"},
    {"admins", "ADDRESSES", "Who gets the digest", "mail.admins"},
    {"users", "FILE", "The user list", "mail.user_list"},
    {"templates", "DIR", "A folder of edited templates", "mail.templates"},
    {"lang", "CODE", "The language for those who have none in the user list: en, zh_CN or zh_TW", "report.language"},
    POST_OPTIONS,
    RATES_OPTION,
    ALLOCATIONS_OPTION,
    {NULL},
};

const Command mail_command = {
    .name = "mail",
    .place = 150,
    .operands = "[FILE...]",
    .summary = "Write the efficiency e-mails, and with --send deliver them",
    .example = "jobledger mail --month last --out mail --domain example.org",
    .shared = TAKES_INPUT | TAKES_PERIOD | TAKES_FILTER | TAKES_FORMAT,
    .options = OPTIONS,
    .run = run,
};
