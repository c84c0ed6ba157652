/* The `pending` view: hours of waiting by group, category and evidence. */
#pragma once

#include "analyze/measure/totals.h"
#include "analyze/waiting/waits.h"

typedef struct {
    const char *keys;     /* the value of --by */
    bool reasons;         /* also one row for each of the scheduler's texts */
    const char *category; /* the only one to show, or NULL */
} PendingQuery;

Table *pending_view(const Scope *scope, PendingQuery query, GError **error);

/* The Totals behind it, for a caller that feeds several from one waits_each() through totals_add_waits(). */
Totals *pending_totals(const Scope *scope, const char *by, bool reasons, GError **error);

/* The view's table. */
Table *pending_table(const Totals *totals);

/* Of rows of that table, one row for each category that has any waiting, the largest first: `category wait_hours
 * share`, the share of it that was `sampled`, `recorded` and `inferred`, and `cure` and `actor`. */
Table *pending_summary(const Table *rows);

/* For totals by the one `key`, a row for each of its values: `wait_hours`, a column for each of the first `count` rows
 * of `summary`, and `rest`. */
Table *pending_spread(const Totals *totals, const char *key, const Table *summary, size_t count);
