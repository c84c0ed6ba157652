/* Reasons not to issue a bill. The admin can accept each kind by its name. */
#pragma once

#include "analyze/billing/bill.h"

typedef enum {
    OBJECTION_UNPRICED,
    OBJECTION_UNKNOWN, /* a price depends on something that the exports or settings do not say */
    OBJECTION_REJECTS,
    OBJECTION_GAPS,
    OBJECTION_UNFINISHED,
    OBJECTION_COUNT
} ObjectionKind;

/* By ObjectionKind; ends with NULL. */
extern const char *const objection_names[];

typedef struct {
    ObjectionKind kind;
    char *text; /* the cause and the cure */
} Objection;

/* A GArray of Objection that frees their text. */
GArray *bill_objections(const Bill *bill, GError **error);
