/* A mail template, in the notation of docs/mail.md. What each line is gets settled before any value is put into it, so
 * a value is always plain text. */
#pragma once

#include "report/mail/body.h"
#include "report/mail/fields.h"

/* The placeholders that a template may use, in one list or, where `list` is NULL, everywhere. An array of these begins
 * with the latter and ends with NULL `names`. */
typedef struct {
    const char *list;
    const char *names; /* separated by blanks */
} Vocabulary;

typedef struct Template Template;

/* `source` is valid UTF-8. A mistake anywhere in it, even in a branch that is never taken, is an error "FILE:LINE: ".
 */
Template *template_parse(const char *file, const char *source, const Vocabulary *vocabulary, GError **error);
void template_free(Template *template);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Template, template_free)

Body *template_fill(const Template *template, const Fields *fields);

/* Text cut at its placeholders: literal text and names take turns, beginning with text. NULL if one is not closed, or
 * is not among `names`. */
GStrv template_split(const char *text, const char *names, GError **error);
