#include "report/sections/guarantees.h"
#include "analyze/guarantees.h"
#include "cli/section.h"

bool section_guarantees(const Scope *scope, Review *review, GError **error) {
    g_autoptr(Table) table = guarantees_table(scope, error);
    if (table)
        guarantees_write(review, table);
    return table != NULL;
}
