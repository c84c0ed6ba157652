/* One run of one command: its options, settings and ledger. */
#pragma once

#include "analyze/scope.h"
#include "core/table.h"
#include "report/render.h"

typedef struct {
    GHashTable *options; /* name to value; "" for a flag */
    char **operands;     /* ends with NULL */
    Settings *settings;
    Format format;
    Time now;        /* $JOBLEDGER_NOW stands in for the clock */
    bool incomplete; /* set when some rows, files or deliveries failed: exit status 3 */
    Zone *zone;      /* --tz, or NULL */
    Scope scope;     /* `ledger` is set by session_open(), the rest by session_scope() */
} Session;

void session_clear(Session *session);

/* NULL if the option was not given. */
const char *session_option(const Session *session, const char *name);
bool session_flag(const Session *session, const char *name);
/* A usage error if the option was not given. */
const char *session_required(const Session *session, const char *name, GError **error);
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

/* What to analyse. Unless session_open() was called, it reads the stored ledger or, if the command was given files, a
 * temporary one made from them. A command that writes calls session_open() and ledger_begin() first. */
const Scope *session_scope(Session *session, GError **error);

/* Prints a table in --format, and its notes. A NULL table, as from an analysis that failed, gives false. */
bool session_print(Session *session, const Table *table);

/* The same for a long table that comes in pages. `session` is the Session. */
void session_print_page(const Table *page, size_t rows_before, bool last, void *session);

/* A line for the person at the terminal, on standard error. Control characters are made visible. */
void say(const char *format, ...) G_GNUC_PRINTF(1, 2);
/* The same for an error, with the program's name unless it begins with a file and line. */
void say_error(const GError *error);
