#include "analyze/waiting.h"
#include "cli/section.h"
#include "report/sections/waiting.h"

bool section_waiting(const Scope *scope, Review *review, GError **error) {
    g_auto(WaitingTables) waiting = {0};
    if (!waiting_analyze(scope, &waiting, error))
        return false;
    waiting_write(review, &waiting);
    return true;
}
