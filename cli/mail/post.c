#include "cli/mail/post.h"

#include "cli/mail/preview.h"
#include "cli/mail/sendmail.h"
#include "sql/mail/deliveries.h"

static const Label KINDS[] = {
    [MESSAGE_USER] = {"user", N_("User")},        [MESSAGE_LEADER] = {"leader", N_("Leader")},
    [MESSAGE_ADMIN] = {"admin", N_("Admin")},     [MESSAGE_ALERT] = {"alert", N_("Alert")},
    [MESSAGE_INVOICE] = {"invoice", N_("Payer")}, {NULL, NULL},
};

static const Label FATES[] = {
    [FATE_WRITTEN] = {"written", N_("Written, not sent")},
    [FATE_SENT] = {"sent", N_("Sent")},
    [FATE_TRIAL] = {"trial", N_("Sent to the trial address")},
    [FATE_OPTED_OUT] = {"opted_out", N_("Opted out")},
    [FATE_ALREADY_SENT] = {"already_sent", N_("Sent before")},
    [FATE_COOLDOWN] = {"cooldown", N_("In cooldown")},
    [FATE_NO_ADMINS] = {"no_admins", N_("No admins are set")},
    [FATE_NO_ADDRESS] = {"no_address", N_("No address")},
    [FATE_FAILED] = {"failed", N_("Failed")},
    [FATE_UNCERTAIN] = {"uncertain", N_("May have been sent")},
    [FATE_NOT_TRIED] = {"not_tried", N_("Not tried")},
    {NULL, NULL},
};

/* Under the table: how many messages had each fate, and what to do about it. */
static const char *const NOTES[G_N_ELEMENTS(FATES)] = {
    [FATE_WRITTEN] =
        N_("Written, not sent: %d. --send delivers them, and --send --trial ADDRESS sends them all to you."),
    [FATE_SENT] = N_("Sent: %d."),
    [FATE_TRIAL] = N_("Sent to the trial address: %d."),
    [FATE_OPTED_OUT] = N_("Opted out: %d."),
    [FATE_ALREADY_SENT] = N_("Sent before: %d."),
    [FATE_COOLDOWN] = N_("In cooldown: %d."),
    [FATE_NO_ADMINS] = N_("No admins are set: %d. The digest goes only to the addresses in admins under [mail]."),
    [FATE_NO_ADDRESS] =
        N_("No address: %d. Addresses come from the user list or --domain, and for projects from the project list."),
    [FATE_FAILED] = N_("Failed: %d. The same command tries these again."),
    [FATE_UNCERTAIN] =
        N_("May have been sent: %d. Look in the mail server's log; --resend ADDRESS sends one that did not go."),
    [FATE_NOT_TRIED] = N_("Not tried: %d. The same command sends these."),
};

#define FATE_COLUMNS(COLUMN)                                                                                           \
    COLUMN(TEXT, "kind", N_("Recipient"), KINDS[message->kind].word, 0, KINDS)                                         \
    COLUMN(TEXT, "about", N_("About"), message->about)                                                                 \
    COLUMN(TEXT, "address", N_("Address"), message->address)                                                           \
    COLUMN(COUNT, "findings", N_("Findings"), message->body && !message->topic ? message->findings : UNKNOWN)          \
    COLUMN(TEXT, "result", N_("Result"), FATES[fate].word, 0, FATES)                                                   \
    COLUMN(TEXT, "file", N_("File"), file, COLUMN_DETAIL)

struct Post {
    Session *session;
    Preview *preview; /* or NULL */
    const char *from, *reply_to;
    const char *trial_to; /* or NULL */
    GStrv sendmail;       /* NULL without --send */
    bool stopped;         /* nothing more is handed to sendmail */
    MailTemplates *templates;
    Table *fates;
    int counts[G_N_ELEMENTS(FATES)];
};

static bool check_address(const char *what, const char *address, GError **error) {
    return !address || people_address_is_valid(address) ||
           fail_usage(error, "%s: \"%s\" is not one plain address, such as hpc@example.org", what, address);
}

static bool read_options(Post *post, GError **error) {
    const Session *session = post->session;
    const bool sends = session_flag(session, "send");
    const char *from = settings_text(session->settings, "mail.from_address");
    const char *reply_to = settings_text(session->settings, "mail.reply_to");
    post->from = from ? from : "jobledger@invalid";
    post->reply_to = reply_to ? reply_to : post->from;
    post->trial_to = session_option(session, "trial");
    if (!sends && (post->trial_to || session_option(session, "resend")))
        return fail_usage(error, "--trial and --resend deliver messages, so they need --send");
    if (sends && !from)
        return fail_usage(error, "--send needs a sender: give --from-address, or set from_address under [mail]");
    if (sends && session->operands[0])
        return fail_usage(error, "--send works on the ledger, which records who was mailed; import the files first");
    if (!check_address("from_address", from, error) || !check_address("reply_to", reply_to, error) ||
        !check_address("--trial", post->trial_to, error))
        return false;
    if (sends)
        post->sendmail = sendmail_command(session->settings, error);
    return !sends || post->sendmail;
}

Post *post_new(Session *session, const char *folder, GError **error) {
    mime_begin();
    g_autoptr(Post) post = g_new0(Post, 1);
    post->session = session;
    post->preview = folder ? preview_new(folder) : NULL;
    post->fates = TABLE_NEW(FATE_COLUMNS);
    post->templates = templates_new(session->settings, error);
    return post->templates && read_options(post, error) ? g_steal_pointer(&post) : NULL;
}

void post_free(Post *post) {
    if (!post)
        return;
    g_strfreev(post->sendmail);
    templates_free(post->templates);
    preview_free(post->preview);
    table_free(post->fates);
    g_free(post);
    mime_end();
}

bool post_records(const Post *post) {
    return post->sendmail && !post->trial_to;
}

const MailTemplates *post_templates(const Post *post) {
    return post->templates;
}

const char *post_sender(const Post *post) {
    return post->from;
}

const char *post_reply_to(const Post *post) {
    return post->reply_to;
}

static GBytes *as_mime(const Post *post, const Message *message, const char *id) {
    const Settings *settings = post->session->settings;
    const char *from_name = settings_text(settings, "mail.from_name");
    Envelope envelope = {
        .from_name = from_name ? from_name : settings_text(settings, "report.site_name"),
        .from = post->from,
        .reply_to = post->reply_to,
        .to_name = message->to_name,
        .to = message->address ? message->address : "no-address@invalid",
        .message_id = id,
        .date = post->session->now,
    };
    g_autoptr(GString) subject = g_string_new(NULL);
    if (post->trial_to) {
        g_string_printf(subject, "[trial for %s] ", envelope.to);
        envelope.to = post->trial_to;
        envelope.to_name = NULL;
    }
    g_string_append(subject, message->body->subject->str);
    g_autofree char *tag = g_strdelimit(g_strdup(language_code(message->language)), "_", '-');
    g_autofree char *html = templates_frame(post->templates, message->body, tag);
    return mime_write(&envelope,
                      &(MimeContent){subject->str, message->body->text->str, html, tag, message->attachments});
}

/* *problem is set if sendmail did not take the message. */
static Fate hand_over(Post *post, const char *to, GBytes *content, GError **problem) {
    const int64_t seconds = settings_count(post->session->settings, "mail.sendmail_seconds");
    const Handover handover = sendmail_run(post->sendmail, post->from, to, content, seconds, problem);
    session_mark_changed(post->session);
    if (handover == HANDOVER_TAKEN)
        return post->trial_to ? FATE_TRIAL : FATE_SENT;
    console_say("%s: %s", to, (*problem)->message);
    if (handover == HANDOVER_REFUSED)
        return FATE_FAILED;
    /* A sendmail that hangs would leave every other message uncertain too, and so never sent. */
    post->stopped = true;
    return FATE_UNCERTAIN;
}

static Delivery delivery_of(const Session *session, const Message *message, const char *id) {
    const char *resend = session_option(session, "resend");
    const int64_t days = MIN(settings_count(session->settings, "mail.cooldown_days"), TIME_MAX / DAY);
    return (Delivery){
        .kind = KINDS[message->kind].word,
        .topic = message->topic,
        .address = message->address,
        .message_id = id,
        .logins = message->logins,
        .advice = message->advice,
        .period = message->period,
        .now = session->now,
        .cooldown = message->kind == MESSAGE_USER ? days * DAY : 0,
        .resend = resend && g_ascii_strcasecmp(resend, message->address) == 0,
    };
}

/* With a record before and after. */
static Fate deliver(Post *post, const Message *message, const char *id, GBytes *content, GError **error) {
    static const Fate FATE_OF[] = {[OBSTACLE_COOLDOWN] = FATE_COOLDOWN,
                                   [OBSTACLE_UNCERTAIN] = FATE_UNCERTAIN,
                                   [OBSTACLE_ALREADY_SENT] = FATE_ALREADY_SENT};
    Ledger *ledger = post->session->scope.ledger;
    const Delivery delivery = delivery_of(post->session, message, id);
    DeliveryObstacle obstacle = OBSTACLE_NONE;
    int64_t row = UNKNOWN;
    if (!delivery_begin(ledger, &delivery, &obstacle, &row, error))
        return FATE_NOT_TRIED;
    if (obstacle != OBSTACLE_NONE)
        return FATE_OF[obstacle];
    g_autoptr(GError) problem = NULL;
    const Fate fate = hand_over(post, message->address, content, &problem);
    if (fate != FATE_UNCERTAIN)
        delivery_end(ledger, row, problem ? problem->message : NULL, error);
    return fate;
}

static Fate dispatch(Post *post, const Message *message, const char *id, GBytes *content) {
    if (!post->trial_to && !message->address)
        return FATE_NO_ADDRESS;
    if (!post->trial_to && (message->withheld || !post->sendmail))
        return message->withheld;
    if (post->stopped)
        return FATE_NOT_TRIED;
    g_autoptr(GError) problem = NULL;
    if (post->trial_to)
        return hand_over(post, post->trial_to, content, &problem);
    const Fate fate = deliver(post, message, id, content, &problem);
    if (problem) {
        console_say("%s", problem->message);
        post->stopped = post->session->incomplete = true;
    }
    return fate;
}

bool post_message(Post *post, const Message *message, GError **error) {
    const char *file = NULL;
    Fate fate = FATE_OPTED_OUT;
    if (message->body) {
        g_autofree char *uuid = g_uuid_string_random();
        g_autofree char *id = g_strconcat(uuid, strchr(post->from, '@'), NULL);
        g_autoptr(GBytes) content = as_mime(post, message, id);
        if (post->preview) {
            file = preview_write(post->preview, KINDS[message->kind].word, message->label, content, error);
            if (!file)
                return false;
        }
        fate = dispatch(post, message, id, content);
    }
    post->session->incomplete |= post->sendmail && fate >= FATE_NO_ADDRESS;
    post->counts[fate]++;
    TABLE_ADD(post->fates, FATE_COLUMNS);
    return true;
}

Table *post_finish(Post *post, unsigned kinds, GError **error) {
    const char *words[G_N_ELEMENTS(KINDS)] = {NULL};
    for (size_t kind = 0, count = 0; KINDS[kind].word; kind++)
        if (kinds & 1U << kind)
            words[count++] = KINDS[kind].word;
    if (post->preview && !preview_set_aside_others(post->preview, words, error))
        return NULL;
    for (Fate fate = 0; FATES[fate].word; fate++)
        if (post->counts[fate] > 0)
            table_note(post->fates, NOTES[fate], post->counts[fate]);
    return g_steal_pointer(&post->fates);
}
