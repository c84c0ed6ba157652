#include "analyze/fairshare/fairshare.h"
#include "cli/section.h"
#include "report/sections/fairshare.h"

bool section_fairshare(const Scope *scope, Review *review, GError **error) {
    const FairshareRequest request = {.at = UNKNOWN, .trial_half_life = UNKNOWN, .history = true};
    g_autoptr(Fairshare) fairshare = fairshare_analyze(scope, &request, error);
    if (!fairshare)
        return false;
    fairshare_page(review,
                   &(FairshareTables){fairshare->trees, fairshare->nodes, fairshare->trend, fairshare->suggestions,
                                      fairshare->caveats, filter_is_personal(&scope->filter)});
    return true;
}
