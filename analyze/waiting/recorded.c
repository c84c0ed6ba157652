#include "analyze/waiting/recorded.h"

RecordedReason recorded_reason(const Outcome *outcome) {
    if (!outcome->reason)
        return (RecordedReason){NULL, WAIT_NOT_RECORDED, false};
    return (RecordedReason){outcome->reason, reason_category(SLURM, outcome->reason),
                            reason_precedes_eligible(outcome->reason)};
}

static WaitPart said(Period period, WaitCategory category, const char *reason) {
    return (WaitPart){period, category, category == WAIT_NOT_RECORDED ? EVIDENCE_NONE : EVIDENCE_RECORDED, reason};
}

/* Slurm keeps the last reason other than Priority and Resources. If that is one which keeps a job from being eligible,
 * it explains the time before Eligible, and also shows that only those two came after. */
static Recorded read_slurm(const Run *run, Period before, Period after, RecordedReason reason) {
    /* From 24.11 on, sacct says None of every job that has not started, whatever holds it. */
    if (!run_started(run) && reason.category == WAIT_RESOURCES_OR_PRIORITY)
        reason = (RecordedReason){NULL, WAIT_NOT_RECORDED};
    const bool met_at_once = reason.category == WAIT_DEPENDENCY || reason.category == WAIT_BEGIN_TIME;
    const bool over = reason.precedes_eligible && run->eligible != UNKNOWN &&
                      (run->eligible > run->submit || (met_at_once && run_started(run)));
    Recorded recorded = {said(before, reason.category, reason.text), said(after, reason.category, reason.text),
                         .open_to_inference = over || !reason.precedes_eligible};
    if (!reason.precedes_eligible)
        recorded.before = said(before, WAIT_OTHER, N_("Not yet eligible: a dependency, hold or begin time"));
    if (over)
        recorded.after = said(after, WAIT_RESOURCES_OR_PRIORITY, NULL);
    return recorded;
}

/* LSF's ineligible time includes the time held and the time before the begin time. A reason in the record is only why
 * the job went back to the queue, not why it stayed there. */
static Recorded read_lsf(const Run *run, Period before, Period after, const char *reason) {
    const bool depended = (run->outcome->flags & RUN_HAD_DEPENDENCY) != 0;
    const int64_t held = MAX(run->extra->held_seconds, 0), ineligible = run->extra->ineligible_seconds;
    const bool eligible = !depended || ineligible != UNKNOWN;
    return (Recorded){said(before, WAIT_BEGIN_TIME, N_("Submitted with a begin time")),
                      said(after, WAIT_NOT_RECORDED, eligible ? reason : N_("Submitted with a dependency")),
                      {[HELD] = {held, WAIT_HOLD, N_("Suspended while pending")},
                       [INELIGIBLE] = {MAX(ineligible - held - (before.to - before.from), 0),
                                       depended ? WAIT_DEPENDENCY : WAIT_OTHER, N_("Counted as ineligible")}},
                      .open_to_inference = eligible};
}

Recorded recorded_wait(const Run *run, RecordedReason reason) {
    const Period wait = run_wait(run);
    const Time eligible = CLAMP(run->eligible, wait.from, wait.to);
    const Period before = {wait.from, eligible}, after = {eligible, wait.to};
    return run_traits(run)->records_reason ? read_slurm(run, before, after, reason)
                                           : read_lsf(run, before, after, reason.text);
}
