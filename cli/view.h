/* What the commands that analyse runs share: from their options to a Scope, and from a Table to the output. */
#pragma once

#include "cli/session.h"

/* What to analyse. Unless session_open() was called, it reads the stored ledger or, if the command was given files, a
 * temporary one made from them. A command that writes calls session_open() and ledger_begin() first. */
const Scope *view_scope(Session *session, GError **error);
/* --by, or else `fallback`. */
const char *view_keys(const Session *session, const char *fallback);

/* For a Command's own options. */
#define VIEW_BY_OPTION(fallback)                                                                                       \
    {                                                                                                                  \
        "by", "KEY[,KEY]",                                                                                             \
            "Rows for each user, project, queue, qos, cluster, state, size, name, app, wckey, reservation, "           \
            "job_group, service_class, license_project, level of the organisation, hour, day, week, month, quarter "   \
            "or year. Default: " fallback                                                                              \
    }

/* Prints a table in --format, by --sort and --top, and its notes. A NULL table, as from an analysis that failed, gives
 * false. */
bool view_print(Session *session, const Table *table);
/* The same for a long table that comes in pages. `data` is the Session. */
void view_print_page(const Table *page, size_t rows_before, bool last, void *data);
/* Only its notes, on standard error. */
void view_say_notes(const Table *table);

/* Of size_t: the rows of `table` that --sort and --top would print, in that order. */
GArray *view_shown_rows(const Session *session, const Table *table, GError **error);

/* The value of --top; INT64_MAX without it. */
bool view_top(const Session *session, int64_t *top, GError **error);
