/* Running one of the scheduler's commands: with no shell, in UTC, and under a time limit. */
#pragma once

#include "ingest/collect/spool.h"

/* What a command printed, as a file in the spool. Freeing it deletes the file. */
typedef char Fetched;
void fetched_free(Fetched *path);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Fetched, fetched_free)

/* `name` names the file, and so the import. LSF's "No ... job found" is output like any other, though LSF gives it as
 * a failure. */
Fetched *fetch_output(const Spool *spool, const char *name, const char *const *arguments, GError **error);

/* Whether the output is empty, or says only that. */
bool fetched_is_nothing(const Fetched *path);

/* Whether the output ends in a line end, as one that was cut off seldom does. */
bool fetched_ends_line(const Fetched *path);

/* Like fetch_output(), for output that is small, as text that the caller frees. */
char *fetch_text(const Spool *spool, const char *const *arguments, GError **error);

/* Whether a failure says that the program lacks an option, as the forks of LSF do. */
bool fetch_lacked_option(const GError *failure);

/* The rest of the first line of `text` that begins with `key`, less any "=" or ":" and quotes; NULL if there is none.
 * The caller frees it. */
char *fetch_printed_value(const char *text, const char *key);
/* That of what a command prints. It is an error if there is none. */
char *fetch_value(const Spool *spool, const char *const *arguments, const char *key, GError **error);

/* A moment as the commands take it, in the `format` of strftime(). The caller frees it. */
char *fetch_utc_text(Time time, const char *format);

/* A NULL-terminated list of arguments. */
#define ARGUMENTS(...) ((const char *const[]){__VA_ARGS__, NULL})
