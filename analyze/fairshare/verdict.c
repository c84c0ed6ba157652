#include "analyze/fairshare/verdict.h"

#include "analyze/measure/sums.h"

const Label verdict_titles[] = {
    [VERDICT_UNDER_WAITING] = {"under_waiting", N_("under, jobs waited")},
    [VERDICT_UNDER_LIMITED] = {"under_limited", N_("under, held by limits")},
    [VERDICT_UNDER_UNEXPLAINED] = {"under_unexplained", N_("under, waits unexplained")},
    [VERDICT_UNDER_LITTLE_DEMAND] = {"under_little_demand", N_("under, waited, little work")},
    [VERDICT_UNDER_NO_DEMAND] = {"under_no_demand", N_("under, no demand")},
    [VERDICT_UNDER] = {"under", N_("under its share")},
    [VERDICT_NEAR] = {"near", N_("near its share")},
    [VERDICT_OVER] = {"over", N_("over its share")},
    [VERDICT_OVER_IDLE] = {"over_idle", N_("over, mostly idle")},
    [VERDICT_POOLED] = {"pooled", N_("pooled share")},
    [VERDICT_OUTSIDE] = {"outside", N_("outside the tree")},
    [VERDICT_NONE] = {NULL, NULL},
};

/* Waiting explains a gap only if the work that waited could have filled this much of it. */
#define EXPLAINS 0.5

static double work_held_back(const ShareUsage *tally) {
    return tally->delayed + tally->limited + tally->unexplained;
}

static ShareVerdict what_held_it(const ShareUsage *tally) {
    if (tally->unexplained > fmax(tally->delayed, tally->limited))
        return VERDICT_UNDER_UNEXPLAINED;
    return tally->limited > tally->delayed ? VERDICT_UNDER_LIMITED : VERDICT_UNDER_WAITING;
}

/* `shortfall` is in the scheduler's units. */
static ShareVerdict why_under(const ShareUsage *tally, double shortfall) {
    if (isnan(tally->waited))
        return VERDICT_UNDER;
    if (work_held_back(tally) >= EXPLAINS * shortfall)
        return what_held_it(tally);
    return tally->jobs > 0 && tally->ready >= HOUR * tally->jobs ? VERDICT_UNDER_LITTLE_DEMAND
                                                                 : VERDICT_UNDER_NO_DEMAND;
}

static ShareVerdict verdict_of(const ShareMember *member, const Judgement *judgement, double gap, double tolerance) {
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
    return why_under(&member->tally, -gap);
}

Judgement verdict_judge(const Roster *roster, const ShareMember *member, const Settings *settings) {
    const ShareUsage *all = &roster_member(roster, 0)->tally, *own = &member->tally;
    Judgement judgement = {sums_share(own->charged, all->charged), NAN, .missed = NAN, .verdict = VERDICT_NONE};
    if (share_usage_is_measured(all) && share_usage_is_measured(own))
        judgement.consumed = sums_share(own->consumed, all->consumed);
    judgement.gap = (judgement.allocated - member->entitled) * all->allocated;
    const double gap = (judgement.allocated - member->entitled) * all->charged; /* in the scheduler's units */
    if (!isnan(gap + own->waited))
        judgement.missed = CLAMP(-gap, 0, work_held_back(own)) * all->allocated / all->charged;
    judgement.wants_more = own->delayed >= EXPLAINS * fabs(gap);
    const bool unsure = member->user && member->in_tree && roster_member(roster, member->parent)->nameless;
    if (roster->tree && member->parent != UNKNOWN && member_competes(member) && !unsure)
        judgement.verdict = verdict_of(member, &judgement, gap, settings_number(settings, "fairshare.tolerance"));
    return judgement;
}
