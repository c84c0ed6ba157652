/* Gathers what each message on a period says, and posts it. */
#include "analyze/advice/follow_up.h"
#include "cli/filter_options.h"
#include "cli/mail/mailing.h"
#include "cli/mail/threshold.h"
#include "report/advice/words.h"

enum { USER_FINDINGS = 3, DIGEST_FINDINGS = 10 };

/* A message before it is put in words. */
typedef struct {
    const Addressee *to;
    Briefing *briefing;
    GPtrArray *shown; /* of const Finding * */
    bool is_due;      /* it goes, whatever became of earlier advice */
    GArray *given;    /* of FollowUp: those findings, for the next message to follow up */
} MailDraft;

static void draft_clear(void *data) {
    MailDraft *draft = data;
    briefing_free(draft->briefing);
    g_ptr_array_unref(draft->shown);
    g_array_unref(draft->given);
}

static MailDraft draft_for(const Mailing *mailing, const Addressee *to) {
    const bool is_user = to->kind == MESSAGE_USER;
    const Advice *advice = to->kind == MESSAGE_LEADER ? mailing->leaders_advice : mailing->advice;
    const MailDraft draft = {to, briefing_new(mailing->briefings, advice, to->owners, is_user), g_ptr_array_new(),
                             .given = g_array_new(false, false, sizeof(FollowUp))};
    const GPtrArray *findings = draft.briefing->findings;
    for (guint i = 0; i < MIN(findings->len, is_user ? USER_FINDINGS : DIGEST_FINDINGS); i++) {
        const FollowUp given = follow_up_begin(findings->pdata[i]);
        g_ptr_array_add(draft.shown, findings->pdata[i]);
        if (is_user && post_records(mailing->post))
            g_array_append_val(draft.given, given);
    }
    return draft;
}

static void add_each(GPtrArray *pointers, GArray *follow_ups) {
    for (guint i = 0; i < follow_ups->len; i++)
        g_ptr_array_add(pointers, &g_array_index(follow_ups, FollowUp, i));
}

static bool measure_follow_ups(const Mailing *mailing, const GArray *drafts, GError **error) {
    g_autoptr(GPtrArray) given = g_ptr_array_new();
    g_autoptr(GPtrArray) earlier = g_ptr_array_new();
    for (guint i = 0; i < drafts->len; i++)
        add_each(given, g_array_index(drafts, MailDraft, i).given);
    GHashTableIter each;
    void *advice = NULL;
    for (g_hash_table_iter_init(&each, mailing->history->advice); g_hash_table_iter_next(&each, NULL, &advice);)
        add_each(earlier, advice);
    return follow_ups_measure(&mailing->session->scope, given, earlier, error);
}

static void add_verdicts(GPtrArray *follow_ups, const MailHistory *history, const char *login) {
    const GArray *earlier = g_hash_table_lookup(history->advice, login);
    for (guint i = 0; earlier && i < earlier->len; i++)
        if (g_array_index(earlier, FollowUp, i).verdict != VERDICT_NONE)
            g_ptr_array_add(follow_ups, &g_array_index(earlier, FollowUp, i));
}

/* What users were told before is for themselves and the admins, not for their leaders. */
static GPtrArray *recall(const MailHistory *history, const MailDraft *draft) {
    GPtrArray *follow_ups = g_ptr_array_new();
    const Addressee *to = draft->to;
    for (guint i = 0; to->kind == MESSAGE_USER && i < to->names->len; i++)
        add_verdicts(follow_ups, history, to->names->pdata[i]);
    for (guint i = 0; to->kind == MESSAGE_ADMIN && i < draft->briefing->users->len; i++) {
        UserStanding *user = &g_array_index(draft->briefing->users, UserStanding, i);
        user->times_told = GPOINTER_TO_INT(g_hash_table_lookup(history->times_told, user->login));
        add_verdicts(follow_ups, history, user->login);
    }
    return follow_ups;
}

static GArray *attach_reports(const Mailing *mailing, const Addressee *to, const Language *language, GError **error) {
    const Scope *scope = &mailing->session->scope;
    g_autoptr(GArray) files = attachments_new();
    for (guint i = 0; i < to->reports->len; i++) {
        g_autoptr(Review) review = reviews_make(mailing->reviews, to->reports->pdata[i], language, error);
        GBytes *pdf = review ? review_pdf(review, error) : NULL;
        if (!pdf)
            return NULL;
        g_autofree char *project = text_file_name(to->reports->pdata[i]);
        const Attachment file = {g_strdup_printf("%s-%s.pdf", project, period_label(scope->period, scope->zone)),
                                 "application/pdf", pdf};
        g_array_append_val(files, file);
    }
    return g_steal_pointer(&files);
}

/* Someone whom our advice may have harmed must hear of it, however small their findings are. */
static bool needs_warning(const MailHistory *history, const MailDraft *draft) {
    g_autoptr(GPtrArray) follow_ups = recall(history, draft);
    for (guint i = 0; i < follow_ups->len; i++)
        if (((const FollowUp *)follow_ups->pdata[i])->failures_rose)
            return true;
    return false;
}

static bool post_draft(const Mailing *mailing, const MailDraft *draft, const MailContext *context, GError **error) {
    const Addressee *to = draft->to;
    const bool is_user = to->kind == MESSAGE_USER;
    const MailTemplates *templates = post_templates(mailing->post);
    g_autofree char *about = words_join((const char *const *)to->names->pdata, to->names->len);
    Message message = {
        .kind = to->kind,
        .address = to->person->address,
        .to_name = to->person->name,
        .about = about,
        .label = is_user ? to->names->pdata[0] : to->person->address,
        .period = context->period,
        .language = templates_language(templates, to->person->language),
        .withheld = to->withheld,
        .findings = draft->shown->len,
        .logins = is_user ? to->names : NULL,
        .advice = draft->given,
    };
    if (to->person->opted_out && to->kind != MESSAGE_ADMIN)
        return post_message(mailing->post, &message, error);
    g_autoptr(GPtrArray) follow_ups = recall(mailing->history, draft);
    g_autoptr(GArray) attachments = attach_reports(mailing, to, message.language, error);
    if (!attachments)
        return false;
    const Letter letter = {!is_user,     to->person->name, about,        draft->briefing,
                           draft->shown, follow_ups,       to->balances, attachments->len > 0};
    g_autoptr(Fields) fields = letter_fields(&letter, context, message.language);
    g_autoptr(Body) body =
        templates_fill(templates, is_user ? TEMPLATE_USER : TEMPLATE_DIGEST, message.language, fields);
    message.body = body;
    message.attachments = attachments;
    return post_message(mailing->post, &message, error);
}

static GArray *make_drafts(const Mailing *mailing, bool to_all, GError **error) {
    g_autoptr(GHashTable) thresholds = mail_thresholds_new(&mailing->session->scope, error);
    if (!thresholds)
        return NULL;
    GArray *drafts = g_array_new(false, false, sizeof(MailDraft));
    g_array_set_clear_func(drafts, draft_clear);
    for (guint i = 0; i < mailing->addressees->len; i++) {
        MailDraft draft = draft_for(mailing, mailing->addressees->pdata[i]);
        draft.is_due = to_all || draft.to->kind != MESSAGE_USER ||
                       mail_thresholds_are_reached(thresholds, draft.briefing->findings);
        g_array_append_val(drafts, draft);
    }
    return drafts;
}

bool mailing_post(Mailing *mailing, bool to_all, GError **error) {
    const Scope *scope = &mailing->session->scope;
    g_autofree char *others = filter_options_describe(scope->filter, "cluster,user,project,queue");
    const char *const limits[] = {filter_value(scope->filter, "cluster"), filter_value(scope->filter, "project"),
                                  filter_value(scope->filter, "queue"), *others ? others : NULL};
    g_autofree char *only = words_join(limits, G_N_ELEMENTS(limits));
    const MailContext context = {scope->settings,
                                 scope->zone,
                                 scope->period,
                                 only,
                                 post_reply_to(mailing->post),
                                 mailing->tariff.terms.decimals,
                                 mailing_as_of(mailing)};
    g_autoptr(GArray) drafts = make_drafts(mailing, to_all, error);
    if (!drafts || !measure_follow_ups(mailing, drafts, error))
        return false;
    for (guint i = 0; i < drafts->len; i++) {
        const MailDraft *draft = &g_array_index(drafts, MailDraft, i);
        if (!draft->is_due && !needs_warning(mailing->history, draft))
            mailing->unworthy += draft->shown->len > 0;
        else if (!post_draft(mailing, draft, &context, error))
            return false;
    }
    return true;
}
