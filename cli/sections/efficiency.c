#include "analyze/overview/overview.h"
#include "cli/section.h"
#include "report/sections/overview.h"

bool section_efficiency(const Scope *scope, Review *review, GError **error) {
    g_auto(Overview) overview = {0};
    if (!overview_analyze(scope, &overview, error))
        return false;
    headline_write(review, &overview);
    efficiency_write(review, &overview);
    return true;
}
