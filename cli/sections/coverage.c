#include "analyze/coverage.h"
#include "cli/section.h"
#include "report/sections/coverage.h"
#include "sql/imports.h"

bool section_coverage(const Scope *scope, Review *review, GError **error) {
    g_autoptr(Table) clusters = NULL;
    g_autoptr(Table) gaps = NULL;
    int64_t rejected_rows;
    if (!coverage_tables(scope, &clusters, &gaps, error) || !imports_open_rejects(scope->ledger, &rejected_rows, error))
        return false;
    coverage_write(review, clusters, gaps, rejected_rows);
    return true;
}
