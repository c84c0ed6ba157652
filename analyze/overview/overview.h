/* Usage and efficiency from every side, in one pass over the runs. */
#pragma once

#include "analyze/scope.h"
#include "core/overview.h"

/* *overview starts as all zeros, and the caller clears it even after a failure. */
bool overview_analyze(const Scope *scope, Overview *overview, GError **error);
