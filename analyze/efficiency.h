/* The `efficiency` view. */
#pragma once

#include "analyze/scope.h"
#include "core/table.h"

/* The figures of analyze/usage.h for each group of `keys` (see analyze/grouping.h) in which something ran, with the
 * most allocated CPU time first. */
Table *efficiency_table(const Scope *scope, const char *keys, GError **error);
