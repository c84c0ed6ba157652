/* The templates and translations of every language, and the MIME messages made from them. */
#pragma once

#include "report/mail/content.h"

typedef struct Stationery Stationery;

/* Reads and checks every template: those in the folder `mail.templates`, and the built-in ones that it lacks. */
Stationery *stationery_new(const Settings *settings, GError **error);
void stationery_free(Stationery *stationery);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Stationery, stationery_free)

/* The codes of its languages, ending with NULL. */
const char *const *stationery_languages(const Stationery *stationery);

/* Addresses are valid ones. */
typedef struct {
    const char *from_name; /* may be NULL */
    const char *from, *to;
    const char *trial_to; /* where it goes instead, or NULL */
    const char *language; /* NULL for the site's */
    const char *message_id;
    Time date;
} Envelope;

/* The whole message, in text and HTML. */
GBytes *stationery_write(const Stationery *stationery, const Letter *letter, const Occasion *occasion,
                         const Envelope *envelope);
