/* What each suggested change of shares would do to the waits, by the model of the scheduler. */
#pragma once

#include "analyze/measure/scope.h"
#include "core/table/table.h"

/* Fills in the last columns of `suggestions`, all in hours for the mean job: the account's `wait_hours` and
 * `wait_change_hours` with its range, `others_change_hours` for everyone else, and the other project that is
 * `most_affected`, with its change. Each change is tried alone. They stay unknown for rows that change no shares, past
 * the first few of a cluster, and where the model cannot reproduce the record. */
bool share_effects_predict(const Scope *scope, Table *suggestions, GError **error);
