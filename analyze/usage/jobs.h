/* The `jobs` view: one row for each run that waited or ran in the period. A row describes the whole run. */
#pragma once

#include "analyze/measure/scope.h"
#include "core/table/table.h"

typedef enum {
    JOBS_BY_ID,         /* in memory that does not grow with the number of runs */
    JOBS_LARGEST_FIRST, /* by allocated CPU time */
} JobsOrder;

/* `page` lasts for the call. Only the last page may be empty, and only it has notes. */
typedef void JobsPageVisitor(const Table *page, size_t rows_before, bool last, void *data);

/* Rows after the first `most` may be left out. On failure there is no last page. */
bool jobs_each_page(const Scope *scope, JobsOrder order, int64_t most, JobsPageVisitor *visit, void *data,
                    GError **error);
