/* What people are told about each category of waiting. */
#include "core/scheduler/reasons.h"

const Label wait_titles[] = {
    [WAIT_RESOURCES] = {"resources", N_("No free CPUs or GPUs")},
    [WAIT_PRIORITY] = {"priority", N_("Other jobs came first")},
    [WAIT_RESOURCES_OR_PRIORITY] = {"resources_or_priority", N_("Resources or priority")},
    [WAIT_MEMORY] = {"memory", N_("No free memory")},
    [WAIT_LIMIT] = {"limit", N_("A limit was reached")},
    [WAIT_DEPENDENCY] = {"dependency", N_("Waiting for another job")},
    [WAIT_HOLD] = {"hold", N_("On hold")},
    [WAIT_BEGIN_TIME] = {"begin_time", N_("Asked to start later")},
    [WAIT_LICENSE] = {"license", N_("No free licence")},
    [WAIT_RESERVATION] = {"reservation", N_("Reservation")},
    [WAIT_GUARANTEE] = {"guarantee", N_("Guaranteed to others")},
    [WAIT_NODE_UNAVAILABLE] = {"node_unavailable", N_("Nodes or queue closed")},
    [WAIT_OTHER] = {"other", N_("Other reasons")},
    [WAIT_UNEXPLAINED] = {"unexplained", N_("Unexplained")},
    [WAIT_NOT_RECORDED] = {"not_recorded", N_("Not recorded")},
    [WAIT_CATEGORY_COUNT] = {NULL, NULL},
};

const WaitRemedy wait_remedies[WAIT_CATEGORY_COUNT] = {
    [WAIT_RESOURCES] = {N_("User or admin"),
                        N_("Ask only for the CPUs, GPUs and time that jobs use, or add capacity.")},
    [WAIT_PRIORITY] = {N_("User or admin"),
                       N_("Shorten time limits so that jobs fit into gaps, or review the shares.")},
    [WAIT_RESOURCES_OR_PRIORITY] = {N_("User or admin"),
                                    N_("Smaller, shorter requests start sooner. Queue samples tell the two apart.")},
    [WAIT_MEMORY] = {N_("User"), N_("Ask for the memory that jobs use at their peak, plus a margin.")},
    [WAIT_LIMIT] = {N_("User or admin"), N_("Keep requests within the limit, or raise it if the cluster has room.")},
    [WAIT_DEPENDENCY] = {N_("User"), N_("Check the earlier job, and cancel jobs whose dependency has failed.")},
    [WAIT_HOLD] = {N_("Whoever held it"), N_("Release the job, or cancel it.")},
    [WAIT_BEGIN_TIME] = {N_("User"), N_("Nothing, unless the start time was set by mistake.")},
    [WAIT_LICENSE] = {N_("User or admin"), N_("Reserve licences only while they are used, or buy more.")},
    [WAIT_RESERVATION] = {N_("User or admin"), N_("Pick a time limit that ends before the reservation, or shrink it.")},
    [WAIT_GUARANTEE] = {N_("Admin"), N_("Lend unused guaranteed slots, or lower the guarantee.")},
    [WAIT_NODE_UNAVAILABLE] = {N_("User or admin"), N_("Bring the nodes or the queue back, or submit elsewhere.")},
    [WAIT_OTHER] = {N_("Admin"), N_("Read the scheduler's own text with pending --reasons.")},
    [WAIT_UNEXPLAINED] = {N_("Admin"), N_("There was room. Run collect to import the limits and sample the queue.")},
    [WAIT_NOT_RECORDED] = {N_("Admin"), N_("Run collect every few minutes to sample the queue.")},
};

const Label evidence_titles[] = {
    [EVIDENCE_SAMPLED] = {"sampled", N_("Queue sample")},
    [EVIDENCE_RECORDED] = {"recorded", N_("Accounting record")},
    [EVIDENCE_INFERRED] = {"inferred", N_("Inferred")},
    [EVIDENCE_NONE] = {"none", N_("No evidence")},
    [EVIDENCE_COUNT] = {NULL, NULL},
};

bool wait_is_for_room(WaitCategory category) {
    return category == WAIT_RESOURCES || category == WAIT_PRIORITY || category == WAIT_RESOURCES_OR_PRIORITY ||
           category == WAIT_MEMORY;
}

WaitCategory wait_category_named(const char *word) {
    WaitCategory category = 0;
    while (category < WAIT_CATEGORY_COUNT && !span_is_like(span_of(word), wait_titles[category].word))
        category++;
    return category;
}

const char *wait_user_cure(WaitCategory category) {
    switch (category) {
    case WAIT_RESOURCES:
    case WAIT_PRIORITY:
    case WAIT_RESOURCES_OR_PRIORITY:
        return N_("Smaller requests and shorter time limits start sooner.");
    case WAIT_LIMIT:
        return N_("Only an administrator can raise a limit.");
    case WAIT_LICENSE:
        return N_("Reserve licences only for jobs that use them.");
    case WAIT_RESERVATION:
        return N_("A job whose time limit ends before the reservation can still start.");
    case WAIT_MEMORY:
    case WAIT_DEPENDENCY:
    case WAIT_HOLD:
    case WAIT_BEGIN_TIME:
        return wait_remedies[category].cure;
    default:
        return N_("No change to the jobs is known to help.");
    }
}
