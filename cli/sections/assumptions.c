#include "analyze/assumptions.h"
#include "cli/section.h"
#include "report/sections/assumptions.h"

bool section_assumptions(const Scope *scope, Review *review, GError **error) {
    g_autoptr(Table) clusters = assumptions_table(scope, error);
    if (clusters)
        assumptions_write(review, clusters);
    return clusters != NULL;
}
