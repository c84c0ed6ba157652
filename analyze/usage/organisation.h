/* Who used the clusters: the levels of the organisation, and its projects. */
#pragma once

#include "analyze/measure/scope.h"
#include "core/table/table.h"

typedef struct {
    /* Of Table, for each level that any job has and then for projects. The first column is the key, and `change` is
     * that of the ranked hours since the period before. */
    GPtrArray *units;
    Table *tree;  /* from the first of those levels down, in the columns `depth` and `name` */
    Table *trend; /* a row for each month: `month`, then the hours of the largest of units[0], then of all others */
} Organisation;

typedef struct {
    Period before;   /* all zeros if totals cannot be compared */
    bool by_gpus;    /* units are ranked and drawn by GPU-hours, not CPU-hours */
    bool with_users; /* the tree goes down to them */
} OrganisationRequest;

/* *organisation starts as all zeros, and the caller clears it even after a failure. */
bool organisation_analyze(const Scope *scope, OrganisationRequest request, Organisation *organisation, GError **error);
void organisation_clear(Organisation *organisation);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Organisation, organisation_clear)
