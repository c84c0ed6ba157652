/* The KEY=value or "LABEL: value" items of one queue, node or the like. Keys match in any letter case, and a blank in
 * one matches an underscore. */
#pragma once

#include "ingest/site/survey.h"

typedef struct {
    Survey *survey;
    int64_t line; /* where it begins */
    GHashTable *items;
} Stanza;

Stanza *stanza_new(Survey *survey, int64_t line);
void stanza_free(Stanza *record);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Stanza, stanza_free)

void stanza_set(Stanza *record, Span key, Span value, int64_t line);
/* `key` is in capitals. NULL if it is absent. */
const char *stanza_text(const Stanza *record, const char *key);
/* Fails the survey with: KEY 'value' is not `expected`. */
void stanza_fail(const Stanza *record, const char *key, const char *expected);

/* UNKNOWN or NAN if it is absent, or one of the schedulers' words for no value. Anything else that cannot be read fails
 * the survey. */
int64_t stanza_count(const Stanza *record, const char *key);
double stanza_number(const Stanza *record, const char *key);
int64_t stanza_switch(const Stanza *record, const char *key);
/* NULL likewise. */
const char *stanza_value(const Stanza *record, const char *key);
/* The same, but empty in place of NULL. */
Span stanza_span(const Stanza *record, const char *key);
