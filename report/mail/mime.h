/* A finished message as MIME: text and HTML, and any attachments. */
#pragma once

#include "core/time/clock.h"

typedef struct {
    char *name;       /* of the file, as its reader sees it */
    const char *type; /* such as "application/pdf" */
    GBytes *content;
} Attachment;

/* An empty GArray of Attachment, which frees their names and content. */
GArray *attachments_new(void);

/* Addresses are valid ones. Names may be NULL, and may hold anything. */
typedef struct {
    const char *from_name, *from, *reply_to;
    const char *to_name, *to;
    const char *message_id;
    Time date;
} Envelope;

typedef struct {
    const char *subject, *text, *html;
    const char *language_tag;  /* such as "zh-CN" */
    const GArray *attachments; /* of Attachment; may be NULL */
} MimeContent;

/* Calls of mime_write() lie between these two. */
void mime_begin(void);
void mime_end(void);

GBytes *mime_write(const Envelope *envelope, const MimeContent *content);
