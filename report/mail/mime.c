#include "report/mail/mime.h"

#include "core/base/text.h"

#include <gmime/gmime.h>

static void attachment_clear(void *data) {
    Attachment *attachment = data;
    g_free(attachment->name);
    g_bytes_unref(attachment->content);
}

GArray *attachments_new(void) {
    GArray *attachments = g_array_new(false, false, sizeof(Attachment));
    g_array_set_clear_func(attachments, attachment_clear);
    return attachments;
}

void mime_begin(void) {
    g_mime_init();
}

void mime_end(void) {
    g_mime_shutdown();
}

/* Takes over `part`. */
static void add_part(GMimeMultipart *parts, GMimePart *part, Span bytes, GMimeContentEncoding encoding) {
    GMimeStream *stream = g_mime_stream_mem_new_with_buffer(bytes.at, bytes.size);
    GMimeDataWrapper *content = g_mime_data_wrapper_new_with_stream(stream, GMIME_CONTENT_ENCODING_DEFAULT);
    g_mime_part_set_content(part, content);
    g_mime_part_set_content_encoding(part, encoding);
    g_mime_multipart_add(parts, GMIME_OBJECT(part));
    g_object_unref(content);
    g_object_unref(stream);
    g_object_unref(part);
}

static void add_text(GMimeMultipart *parts, const char *subtype, const char *text) {
    GMimePart *part = g_mime_part_new_with_type("text", subtype);
    g_mime_object_set_content_type_parameter(GMIME_OBJECT(part), "charset", "utf-8");
    add_part(parts, part, span_of(text), GMIME_CONTENT_ENCODING_QUOTEDPRINTABLE);
}

static void add_attachment(GMimeMultipart *parts, const Attachment *attachment) {
    g_auto(GStrv) type = g_strsplit(attachment->type, "/", 2);
    g_autofree char *name = text_printable(attachment->name);
    GMimePart *part = g_mime_part_new_with_type(type[0], type[1]);
    if (g_str_equal(type[0], "text"))
        g_mime_object_set_content_type_parameter(GMIME_OBJECT(part), "charset", "utf-8");
    g_mime_object_set_disposition(GMIME_OBJECT(part), GMIME_DISPOSITION_ATTACHMENT);
    g_mime_part_set_filename(part, name);
    add_part(parts, part, span_of_bytes(attachment->content), GMIME_CONTENT_ENCODING_BASE64);
}

/* Neither quoted-printable nor base64 ever holds the "=_" of these boundaries. */
static GMimeMultipart *parts_of(const MimeContent *content) {
    GMimeMultipart *texts = g_mime_multipart_new_with_subtype("alternative");
    g_mime_multipart_set_boundary(texts, "=_jobledger");
    g_mime_object_set_header(GMIME_OBJECT(texts), "Content-Language", content->language_tag, NULL);
    add_text(texts, "plain", content->text);
    add_text(texts, "html", content->html);
    if (!content->attachments || content->attachments->len == 0)
        return texts;
    GMimeMultipart *all = g_mime_multipart_new_with_subtype("mixed");
    g_mime_multipart_set_boundary(all, "=_files");
    g_mime_multipart_add(all, GMIME_OBJECT(texts));
    g_object_unref(texts);
    for (guint i = 0; i < content->attachments->len; i++)
        add_attachment(all, &g_array_index(content->attachments, Attachment, i));
    return all;
}

static void add_address(GMimeMessage *message, GMimeAddressType type, const char *name, const char *address) {
    g_autofree char *one_line = name ? text_printable(name) : NULL;
    InternetAddress *mailbox = internet_address_mailbox_new(one_line, address);
    internet_address_set_charset(mailbox, "utf-8");
    internet_address_list_add(g_mime_message_get_addresses(message, type), mailbox);
    g_object_unref(mailbox);
}

static void address_message(GMimeMessage *message, const Envelope *envelope) {
    add_address(message, GMIME_ADDRESS_TYPE_FROM, envelope->from_name, envelope->from);
    add_address(message, GMIME_ADDRESS_TYPE_REPLY_TO, NULL, envelope->reply_to);
    add_address(message, GMIME_ADDRESS_TYPE_TO, envelope->to_name, envelope->to);
    g_autoptr(GDateTime) date = g_date_time_new_from_unix_utc(envelope->date);
    g_mime_message_set_date(message, date);
    g_mime_message_set_message_id(message, envelope->message_id);
    /* RFC 3834, and Exchange's own way to ask for no out-of-office reply. */
    g_mime_object_set_header(GMIME_OBJECT(message), "Auto-Submitted", "auto-generated", NULL);
    g_mime_object_set_header(GMIME_OBJECT(message), "X-Auto-Response-Suppress", "OOF, AutoReply", NULL);
}

GBytes *mime_write(const Envelope *envelope, const MimeContent *content) {
    GMimeMessage *message = g_mime_message_new(true);
    address_message(message, envelope);
    g_autofree char *subject = text_printable(content->subject);
    g_mime_message_set_subject(message, subject, "utf-8");
    GMimeMultipart *parts = parts_of(content);
    g_mime_message_set_mime_part(message, GMIME_OBJECT(parts));
    char *text = g_mime_object_to_string(GMIME_OBJECT(message), NULL);
    g_object_unref(parts);
    g_object_unref(message);
    return g_bytes_new_take(text, strlen(text));
}
