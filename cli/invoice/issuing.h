/* One run of `invoice`. It begins inside a writing transaction, unless it is a plain draft, and ends outside one. */
#pragma once

#include "analyze/billing/objections.h"
#include "cli/session.h"

typedef struct {
    Session *session;
    const char *folder;
    bool draft;
    bool is_trial; /* of the mail, or its preview: nothing may be issued */
    bool accepted[OBJECTION_COUNT];

    /* What came of it: */
    int64_t period; /* the id of the period that it was about */
    Table *books;   /* a row for each new document; NULL if earlier files were only written again */
} Issuing;

static inline void issuing_clear(Issuing *issuing) {
    table_free(issuing->books);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Issuing, issuing_clear)

/* Issues the period that the options name; issues it again with --reissue; or else writes its files again. */
bool issuing_period(Issuing *issuing, GError **error);
bool issuing_cancel(Issuing *issuing, const char *number, GError **error);
