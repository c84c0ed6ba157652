/* Sorts the runs of a period into families, and picks those that are worth a finding.
 *
 * A group is one user's runs with one queue, application and request, where the request is only what the kind of
 * finding is about: CPUs, say, whatever the time limit. A group with few names is judged name by name. Where names are
 * many or generic it is judged whole. What is faulty but too small for a finding of its own is pooled, first in its
 * group and then over all the user's groups, so that scattered waste is still told. */
#pragma once

#include "analyze/advice/appraiser.h"
#include "analyze/advice/family.h"

typedef struct {
    FindingKind kind;
    int64_t request; /* as in a Symptom */
    const char *app;
    uint64_t stem; /* STEM_GENERIC if it is pooled */
    char *name;    /* a glob */
    char *script;  /* of a pool: the glob of the name that has most of its waste; or NULL */
    bool is_scattered;
    /* If not 0, this is a whole group, and the next so many families are the same runs name by name. Only one of the
     * two views is shown. */
    guint stands_for;
    bool names_come_and_go;
    Family sums;
} FaultyFamily;

typedef struct FamilyScan FamilyScan;

/* Owners with different `parts` (by Owner.index; may be NULL) share no family. The arguments must outlive it. */
FamilyScan *families_new(const AdviceContext *context, Appraiser *appraiser, const void *const *parts);
void families_free(FamilyScan *scan);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FamilyScan, families_free)

/* Of FaultyFamily, in an order that depends only on the runs. It lasts until the next call. A filter on single runs
 * picks the families that they are in. */
const GArray *families_find(FamilyScan *scan, AdviceLot lot, GError **error);

/* Whether the use of any run so far was known. */
bool families_any_measured(const FamilyScan *scan);
