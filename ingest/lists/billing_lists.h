/* The lists behind a bill, read from CSV. */
#pragma once

#include "core/money/credits.h"
#include "core/money/terms.h"

typedef struct {
    const char *path;     /* NULL for a list with no rows */
    const char *encoding; /* NULL for UTF-8 */
    const Zone *zone;     /* of its dates */
    const char *currency; /* another word for the unit `money`; may be NULL */
} ListFile;

RateCard *rate_card_read(const ListFile *file, GError **error);
ProjectList *project_list_read(const ListFile *file, char *const *levels, GError **error);
/* A GArray of Credit. */
GArray *credits_read(const ListFile *file, GError **error);
/* A GArray of Allocation, without keys. */
GArray *allocations_read(const ListFile *file, GError **error);
/* A GArray of Fund. */
GArray *funds_read(const ListFile *file, GError **error);
