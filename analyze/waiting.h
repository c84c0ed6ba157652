/* All that the review says about waiting, from one scan of the runs. */
#pragma once

#include "analyze/scope.h"
#include "core/waiting_tables.h"

/* Fills in `waiting`, which starts as all zeros and is to be cleared even after a failure. */
bool waiting_analyze(const Scope *scope, WaitingTables *waiting, GError **error);
