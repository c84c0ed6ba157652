/* One run of one command: its options, settings and ledger. */
#pragma once

#include "analyze/measure/scope.h"
#include "cli/console.h"
#include "core/table/table.h"
#include "report/text/render.h"

typedef struct {
    const char *name, *value;
} OptionValue;

typedef struct {
    GHashTable *options; /* name to value; "" for a flag */
    char **operands;     /* ends with NULL */
    GArray *repeated;    /* of OptionValue: the options that may be given several times */
    bool whole_owners;   /* the command cannot tell apart two runs of one owner */
    Settings *settings;
    Format format;
    Language *language; /* of tables for the terminal */
    Time now;           /* $JOBLEDGER_NOW stands in for the clock */
    bool incomplete;    /* set when some rows, files or deliveries failed: exit status 3 */
    bool changed;       /* see session_mark_changed() */
    Zone *zone;         /* --tz, or NULL */
    Scope scope;        /* `ledger` is set by session_open(), the rest by view_scope() */
    Filter *filter;     /* that the scope points to */
    bool misnamed;      /* the filter passes nothing, and another name was surely meant */
    Table *ranked;      /* the pages so far, while --sort or --top holds them back */
    GError *unprinted;  /* why a table could not be printed */
} Session;

void session_clear(Session *session);

/* Call once something has been issued or sent. Exit status 1 says that nothing changed, so any later failure, such as a
 * closed standard output, then gives 3. */
void session_mark_changed(Session *session);

/* NULL if the option was not given. */
const char *session_option(const Session *session, const char *name);
bool session_flag(const Session *session, const char *name);
/* Of char *: the values of an option that may be repeated, in order. The caller frees the array. */
GPtrArray *session_values(const Session *session, const char *name);
/* A usage error if the option was not given. */
const char *session_required(const Session *session, const char *name, GError **error);
/* *place is that of the option's value among `choices`, such as "a|b|c". It is left as it is if none was given. */
bool session_choice(const Session *session, const char *name, const char *choices, int *place, GError **error);
/* *time is UNKNOWN if the option was not given. The ledger must be open. */
bool session_time(const Session *session, const char *name, Time *time, GError **error);
/* Reads a time that an option holds. The ledger must be open. */
bool session_parse_time(const Session *session, const char *name, Span text, Time *time, GError **error);

/* --tz, else the open ledger's zone. */
const Zone *session_zone(const Session *session);

/* The stored ledger's path if --db, $JOBLEDGER_DB or the settings name one, else NULL. */
const char *session_named_ledger(const Session *session);

/* Opens the stored ledger as session->scope.ledger. */
bool session_open(Session *session, LedgerMode mode, GError **error);
