/* The user list: a CSV file with the columns user, email, name, language and opt_out. A NULL path has no rows. */
#pragma once

#include "core/organisation/people.h"

/* Adds its rows to `people`. `languages` are the codes that a row may name, ending with NULL. */
bool user_list_read(People *people, const char *path, const char *encoding, const char *const *languages,
                    char *const *levels, GError **error);

/* From each login to its interned value in the column of `levels[level]`, where it has one. */
GHashTable *user_list_level(const char *path, const char *encoding, char *const *levels, size_t level, GError **error);
