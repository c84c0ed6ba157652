/* How long a typical and an unlucky job waited. */
#pragma once

#include "analyze/scope.h"
#include "core/table.h"

/* The median and 95th percentile of the whole waits of runs that started in the period, by queue and job size. */
Table *wait_percentiles(const Scope *scope, GError **error);
