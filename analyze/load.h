/* The `load` view: capacity, allocated CPUs, used CPUs and waiting jobs, each a mean over an hour, day or month. */
#pragma once

#include "analyze/scope.h"
#include "core/table.h"

/* `keys` has one of hour, day and month (the default is day), and may have queue and cluster. The figures are those of
 * whole clusters or queues; a filter on a user or project adds columns for its own part. */
Table *load_table(const Scope *scope, const char *keys, GError **error);
