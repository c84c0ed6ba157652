/* Chooses the rows that the fairshare pages have room for. Each table returned is new. */
#pragma once

#include "core/table/table.h"

/* The nodes on the level that a meeting discusses, largest first. */
Table *fairshare_rows_headline(const Table *nodes);

/* The accounts with one of the `verdicts` (ending with NULL) and the most of `column`, largest first. An account that
 * mostly repeats one of its sub-accounts is not named. In a tree without accounts, users stand in. */
Table *fairshare_rows_foremost(const Table *nodes, const char *const *verdicts, const char *column);

/* The whole tree if it has at most `max_rows`; else that many of its largest accounts, still as a tree. */
Table *fairshare_rows_pruned(const Table *nodes, size_t max_rows);

/* A row for each month: `month`, then the allocated share of each of the first few of `headline`. The table points to
 * text in `headline`. */
Table *fairshare_rows_by_month(const Table *trend, const Table *headline);

/* The users who have a factor and ran in the period, lowest factor first. `fairshare_used` and `rank_by_use` are known
 * only for those whose rank that changes, which takes the `whole` tree to tell. */
Table *fairshare_rows_last_served(const Table *nodes, bool whole);

/* How many have a verdict that begins with that word. */
int64_t fairshare_rows_count(const Table *nodes, const char *verdict);
