#include "analyze/waiting/recorded.h"

SlurmReason slurm_reason(const Outcome *outcome) {
    if (!outcome->reason)
        return (SlurmReason){WAIT_NOT_RECORDED, false};
    return (SlurmReason){reason_category(SLURM, outcome->reason), reason_precedes_eligible(outcome->reason)};
}

static void say(WaitPart *part, WaitCategory category, const char *reason) {
    *part =
        (WaitPart){part->period, category, category == WAIT_NOT_RECORDED ? EVIDENCE_NONE : EVIDENCE_RECORDED, reason};
}

/* Slurm keeps the last reason other than Priority and Resources. If that is one which keeps a job from being eligible,
 * it explains the time before Eligible, and also shows that only those two came after. */
static void read_slurm(Recorded *recorded, const Run *run, SlurmReason reason) {
    const char *text = run->outcome->reason;
    if (reason.precedes_eligible)
        say(&recorded->before, reason.category, text);
    else
        say(&recorded->before, WAIT_OTHER, N_("Not yet eligible: a dependency, hold or begin time"));

    const bool met_at_once = reason.category == WAIT_DEPENDENCY || reason.category == WAIT_BEGIN_TIME;
    const bool over = run->eligible != UNKNOWN && (run->eligible > run->submit || (met_at_once && run_started(run)));
    if (reason.precedes_eligible && over)
        say(&recorded->after, WAIT_RESOURCES_OR_PRIORITY, NULL);
    else
        say(&recorded->after, reason.category, text);
    const WaitCategory after = recorded->after.category;
    recorded->open_to_inference = after == WAIT_RESOURCES_OR_PRIORITY || after == WAIT_NOT_RECORDED;
    recorded->eligible = run->eligible != UNKNOWN;
}

/* LSF's ineligible time includes the time held and the time before the begin time. */
static void read_lsf(Recorded *recorded, const Run *run) {
    const bool depended = (run->outcome->flags & RUN_HAD_DEPENDENCY) != 0;
    const int64_t held = MAX(run->extra->held_seconds, 0), ineligible = run->extra->ineligible_seconds;
    const int64_t early = recorded->before.period.to - recorded->before.period.from;
    say(&recorded->before, WAIT_BEGIN_TIME, N_("Submitted with a begin time"));
    recorded->allowances[HELD] = (Allowance){held, WAIT_HOLD, N_("Suspended while pending")};
    recorded->allowances[INELIGIBLE] = (Allowance){
        MAX(ineligible - held - early, 0), depended ? WAIT_DEPENDENCY : WAIT_OTHER, N_("Counted as ineligible")};
    recorded->open_to_inference = recorded->eligible = !depended || ineligible != UNKNOWN;
    /* A reason in the record is only why the job went back to the queue, not why it stayed there. */
    say(&recorded->after, WAIT_NOT_RECORDED,
        recorded->eligible ? run->outcome->reason : N_("Submitted with a dependency"));
}

Recorded recorded_wait(const Run *run, SlurmReason reason) {
    const Period wait = run_wait(run);
    const Time eligible = CLAMP(run->eligible, wait.from, wait.to);
    Recorded recorded = {.before.period = {wait.from, eligible}, .after.period = {eligible, wait.to}};
    if (run->owner->cluster->scheduler == SLURM)
        read_slurm(&recorded, run, reason);
    else
        read_lsf(&recorded, run);
    return recorded;
}
