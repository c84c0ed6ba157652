/* The months before the end of the period: their trend, and the changes of shares that they would justify. */
#pragma once

#include "analyze/fairshare/lineup.h"

/* Appends to `periods` up to twelve calendar months that end with `period`, oldest first. */
void history_months(const Scope *scope, Period period, GArray *periods);

/* Whether the period or the data stop short of the last month's end, so that it may be too small a part to judge by. */
bool history_may_end_early(const Scope *scope);

typedef struct ShareHistory ShareHistory;

/* `months` are the windows for those. Each is judged by its own shares. */
ShareHistory *history_new(const Rules *rules, const Window *months, size_t count, GError **error);
void history_free(ShareHistory *history);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ShareHistory, history_free)

/* How many months it has, and for how many a verdict must stand before anything is suggested. */
int64_t history_months_held(const ShareHistory *history);
int64_t history_months_needed(const Settings *settings);

Table *history_trend_table(void);
Table *history_suggestions_table(void);

/* Adds the accounts and headline users among `entries`, which are of `roster`, to both tables. */
void history_add(const ShareHistory *history, const Roster *roster, const GArray *entries, Table *trend,
                 Table *suggestions);
