#include "cli/invoice/send.h"

#include "cli/invoice/invoice_files.h"
#include "cli/lists.h"
#include "core/base/gzip.h"
#include "report/invoice/letter.h"

/* Mail servers commonly refuse more than 10 to 25 MB. Lists of runs shrink about tenfold. */
enum { PLAIN_BYTES_MAX = 4 << 20, ATTACHED_BYTES_MAX = 7 << 20 };

typedef struct {
    char *name;
    GByteArray *packed, *plain; /* each NULL once it has grown too large */
} StoredFile;

static void stored_file_clear(void *data) {
    StoredFile *file = data;
    g_free(file->name);
    g_clear_pointer(&file->packed, g_byte_array_unref);
    g_clear_pointer(&file->plain, g_byte_array_unref);
}

static void append_within(GByteArray **bytes, Span part, size_t most) {
    if (*bytes && (*bytes)->len + part.size > most)
        g_clear_pointer(bytes, g_byte_array_unref);
    if (*bytes)
        g_byte_array_append(*bytes, (const guint8 *)part.at, (guint)part.size);
}

/* Packed parts that follow each other are a gzip file as they are. */
static bool add_part(const char *name, GBytes *gzip, void *data, GError **error) {
    GArray *files = data;
    if (files->len == 0 || !g_str_equal(g_array_index(files, StoredFile, files->len - 1).name, name)) {
        const StoredFile added = {g_strdup(name), g_byte_array_new(), g_byte_array_new()};
        g_array_append_val(files, added);
    }
    StoredFile *file = &g_array_index(files, StoredFile, files->len - 1);
    append_within(&file->packed, span_of_bytes(gzip), ATTACHED_BYTES_MAX);
    if (!file->plain)
        return true;
    g_autoptr(GBytes) plain = gzip_unpack(gzip, error);
    if (plain)
        append_within(&file->plain, span_of_bytes(plain), g_str_has_suffix(name, ".pdf") ? G_MAXUINT : PLAIN_BYTES_MAX);
    return plain != NULL;
}

static Attachment attachment_of(StoredFile *file) {
    const char *type = g_str_has_suffix(file->name, ".pdf") ? "application/pdf" : "text/csv";
    if (file->plain)
        return (Attachment){g_strdup(file->name), type, g_byte_array_free_to_bytes(g_steal_pointer(&file->plain))};
    return (Attachment){g_strconcat(file->name, ".gz", NULL), "application/gzip",
                        g_byte_array_free_to_bytes(g_steal_pointer(&file->packed))};
}

/* Of Attachment, with the PDF first. *left_out says whether some list of runs was too large. */
static GArray *attachments_of(Ledger *ledger, int64_t period, const Invoice *invoice, bool *left_out, GError **error) {
    g_autoptr(GArray) files = g_array_new(false, false, sizeof(StoredFile));
    g_array_set_clear_func(files, stored_file_clear);
    g_autofree char *stem = invoice_files_stem(invoice);
    if (!invoices_each_file(ledger, (FileSet){period, UNKNOWN}, stem, add_part, files, error))
        return NULL;
    GArray *attachments = attachments_new();
    size_t total = 0;
    for (guint i = files->len; i-- > 0;) {
        StoredFile *file = &g_array_index(files, StoredFile, i);
        const GByteArray *content = file->plain ? file->plain : file->packed;
        if (!content || (attachments->len > 0 && total + content->len > ATTACHED_BYTES_MAX)) {
            *left_out = true;
            continue;
        }
        total += content->len;
        const Attachment attachment = attachment_of(file);
        g_array_append_val(attachments, attachment);
    }
    return attachments;
}

typedef struct {
    Session *session;
    Post *post;
    int64_t period;
    const ProjectList *projects;
    const Language *language;
} InvoiceMailing;

/* It goes to the addresses on today's list, so that one which was wrong can be mended. */
static bool send_one(const InvoiceMailing *mailing, const Invoice *invoice, GError **error) {
    const Session *session = mailing->session;
    bool left_out = false;
    g_autoptr(GArray) attachments = attachments_of(session->scope.ledger, mailing->period, invoice, &left_out, error);
    if (!attachments)
        return false;
    g_autoptr(Body) body =
        invoice_letter(invoice, left_out, session->settings, ledger_zone(session->scope.ledger), mailing->language);
    const Payer *listed = project_list_payer(mailing->projects, invoice->payer.id);
    g_auto(GStrv) addresses = payer_addresses(listed ? listed : &invoice->payer);
    for (guint i = 0; i < MAX(g_strv_length(addresses), 1); i++) {
        const bool is_valid = addresses[i] && people_address_is_valid(addresses[i]);
        if (addresses[i] && !is_valid)
            console_say("%s: \"%s\" is not a plain address, such as ann@example.org.", invoice->payer.id, addresses[i]);
        g_autofree char *label = i ? g_strdup_printf("%s-%u", invoice->number, i + 1) : g_strdup(invoice->number);
        const Message message = {MESSAGE_INVOICE, is_valid ? addresses[i] : NULL, .about = invoice->payer.id,
                                 .label = label,  .topic = invoice->number,       .period = invoice->period,
                                 .body = body,    .language = mailing->language,  .attachments = attachments};
        if (!post_message(mailing->post, &message, error))
            return false;
    }
    return true;
}

Table *invoices_send(Session *session, Post *post, int64_t period, const char *number, GError **error) {
    session->scope.settings = session->settings;
    g_autoptr(Language) language = language_new(settings_text(session->settings, "report.language"), error);
    g_autoptr(ProjectList) projects = language ? lists_projects(&session->scope, error) : NULL;
    g_autoptr(GPtrArray) invoices = projects ? invoices_list(session->scope.ledger, number, period, error) : NULL;
    if (!invoices)
        return NULL;
    const InvoiceMailing mailing = {session, post, period, projects, language};
    for (guint i = 0; i < invoices->len; i++) {
        const Invoice *invoice = invoices->pdata[i];
        if (!invoice->cancelled_by && !send_one(&mailing, invoice, error))
            return NULL;
    }
    return post_finish(post, 1U << MESSAGE_INVOICE, error);
}
