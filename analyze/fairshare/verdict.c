#include "analyze/fairshare/verdict.h"

const Label verdict_titles[] = {
    [VERDICT_UNDER_WAITING] = {"under_waiting", N_("under, jobs waited")},
    [VERDICT_UNDER_NO_DEMAND] = {"under_no_demand", N_("under, no demand")},
    [VERDICT_UNDER] = {"under", N_("under its share")},
    [VERDICT_NEAR] = {"near", N_("near its share")},
    [VERDICT_OVER] = {"over", N_("over its share")},
    [VERDICT_OVER_IDLE] = {"over_idle", N_("over, mostly idle")},
    [VERDICT_POOLED] = {"pooled", N_("pooled share")},
    [VERDICT_OUTSIDE] = {"outside", N_("outside the tree")},
    [VERDICT_NONE] = {NULL, NULL},
};

/* Nearly every job waits a little. Waiting shows demand if it could have filled this much of the gap, */
#define DEMAND_PART_OF_GAP 0.1
/* or if the average job waited this long. */
#define DEMAND_MEAN_WAIT HOUR

static Verdict verdict_of(const Member *member, const Judgement *judgement, double tolerance) {
    if (isnan(member->entitled) && member->shares == SHARES_PARENT)
        return VERDICT_POOLED;
    if (isnan(member->entitled))
        return member->in_tree ? VERDICT_NONE : VERDICT_OUTSIDE;
    if (isnan(judgement->allocated))
        return VERDICT_NONE;
    if (judgement->allocated > member->entitled * (1 + tolerance))
        return member->tally.idle > member->tally.allocated / 2 ? VERDICT_OVER_IDLE : VERDICT_OVER;
    if (judgement->allocated >= member->entitled * (1 - tolerance))
        return VERDICT_NEAR;
    if (isnan(member->tally.waited))
        return VERDICT_UNDER;
    return judgement->waited ? VERDICT_UNDER_WAITING : VERDICT_UNDER_NO_DEMAND;
}

Judgement judge(const Roster *roster, const Member *member, const Settings *settings) {
    const Tally *all = &roster_member(roster, 0)->tally, *own = &member->tally;
    Judgement judgement = {
        .allocated = all->charged > 0 ? own->charged / all->charged : NAN,
        .consumed = all->measured > 0 && all->consumed > 0 ? own->consumed / all->consumed : NAN,
        .verdict = VERDICT_NONE,
    };
    judgement.gap = (judgement.allocated - member->entitled) * all->allocated;
    judgement.missed = isnan(judgement.gap + own->waited) ? NAN
                       : judgement.gap < 0                ? MIN(-judgement.gap, own->demand)
                                                          : 0;
    judgement.waited = own->demand > 0 && (own->demand >= DEMAND_PART_OF_GAP * fabs(judgement.gap) ||
                                           own->ready >= DEMAND_MEAN_WAIT * own->jobs);
    if (roster->tree && member->parent != UNKNOWN)
        judgement.verdict = verdict_of(member, &judgement, settings_number(settings, "fairshare.tolerance"));
    return judgement;
}
