/* The `load` view: capacity, allocated CPUs, used CPUs and waiting jobs, each a mean over an hour, a day or longer. */
#pragma once

#include "analyze/site/capacity.h"
#include "core/table/table.h"

/* Rows are always by cluster and by time, which is the day unless `by` says. With no other key but queue, the figures
 * are those of whole clusters or queues, and a filter on anything else adds columns for its own part. With
 * `resources`, as for resource_set_new(), there is a row for each of them, with the columns of utilisation_table().
 * A period that has not ended stops at the present. */
Table *load_view(const Scope *scope, const char *by, const char *resources, GError **error);

/* utilisation_table() with peaks, within the time for which each cluster has runs. */
Table *load_of_resources(const Scope *scope, const char *by, const char *resources, GError **error);

/* load_view() without `resources`. */
Table *load_of_cpus(const Scope *scope, const char *by, const Capacities *capacities, GError **error);
