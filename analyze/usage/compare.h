/* The period before, and whether the two can be set against each other. */
#pragma once

#include "analyze/measure/scope.h"

/* *before is all zeros if there is no earlier period to show. *partial is set if the ledger seems to have only part of
 * one of the two, so that only ratios can be compared. */
bool comparison_period(const Scope *scope, Period *before, bool *partial, GError **error);
