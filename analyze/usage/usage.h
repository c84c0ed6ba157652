/* What was allocated and used, by any keys: the views `usage` and `efficiency`, and who left a resource idle. */
#pragma once

#include "analyze/measure/totals.h"

typedef struct {
    const char *by;
    const char *resources; /* as for resource_set_new() */
    const Pricer *pricer;  /* may be NULL */
} UsageQuery;

/* A row for each group and resource: by time, then by resource, then with the most allocated first. */
Table *usage_table(const Scope *scope, UsageQuery query, GError **error);

/* For UsageQuery.resources: each type of GPU, and those of no known type. Together they are `gpu`. */
#define USAGE_GPU_TYPES "gpu:*," RESOURCE_UNTYPED_GPUS

/* Of GPUs or memory, which `key` names: `resource` or `gpu_type`. Whoever left the most idle comes first: by price,
 * else by hours. */
Table *usage_idle_table(const Scope *scope, UsageQuery query, const char *key, GError **error);

/* A row for each group in which something ran, with the most allocated CPU time first. */
Table *usage_efficiency_table(const Scope *scope, const char *by, GError **error);
