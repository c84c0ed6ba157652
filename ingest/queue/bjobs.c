#include "ingest/queue/bjobs.h"

#include "core/hosts.h"
#include "core/reasons.h"

bool pending_job_begin(PendingJob *job, uint32_t id, int32_t task, Span state) {
    *job = (PendingJob){id, task, span_is_like(state, "PSUSP"), .reason = job->reason};
    return job->held || span_is_like(state, "PEND");
}

/* Cuts the hosts off the end of *text and counts them; 0 if it is for the whole job. */
static int64_t take_hosts(Span *text) {
    const char *colon = text->size ? memrchr(text->at, ':', text->size) : NULL;
    if (!colon || span_ends(*text, ")"))
        return 0;
    Span tail = span_trim(span_between(colon + 1, span_end(*text))), words = tail;
    int64_t hosts = 0;
    if (!parse_count(span_word(&words), &hosts) || !span_starts(span_trim(words), "host"))
        for (hosts = 0; tail.size; hosts++)
            span_cut(&tail, ',');
    *text = span_trim(span_between(text->at, colon));
    return CLAMP(hosts, 1, HOSTS_MAX);
}

static void offer(PendingJob *job, Span text) {
    const int64_t hosts = take_hosts(&text);
    if (text.size == 0)
        return;
    g_autofree char *reason = span_dup(text);
    const int64_t rank = hosts == 0 ? 2 : !job->non_candidate && !reason_excludes_hosts(reason);
    const int64_t weight = 1 + rank * (HOSTS_MAX + 1) + hosts;
    if (weight <= job->weight)
        return;
    job->weight = weight;
    g_string_assign(job->reason, reason);
}

bool pending_job_offer(PendingJob *job, Span line) {
    line = span_trim(line);
    if (span_find(line, "andidate host pending reasons")) {
        job->non_candidate = span_starts(line, "Non-");
        return true;
    }
    if (!span_ends(line, ";"))
        return false;
    while (line.size)
        offer(job, span_trim(span_cut(&line, ';')));
    return true;
}

bool pending_job_add(const PendingJob *job, Sampler *sampler) {
    /* A held job can go on showing the reason that it had before. */
    if (job->held && (job->weight == 0 || reason_category(LSF, job->reason->str) != WAIT_HOLD))
        sampler_add(sampler, job->job, job->task, span_of("Suspended while pending (PSUSP)"));
    else if (job->weight > 0)
        sampler_add(sampler, job->job, job->task, span_of(job->reason->str));
    return job->held || job->weight > 0;
}

int32_t task_in_name(Span name) {
    const char *bracket = span_ends(name, "]") ? memrchr(name.at, '[', name.size) : NULL;
    int64_t index = 0;
    const bool found = bracket && parse_count(span_between(bracket + 1, span_end(name) - 1), &index);
    return found && index > 0 && index <= INT32_MAX ? (int32_t)index : TASK_NONE;
}

bool fail_without_reasons(const Input *input, int64_t line, GError **error) {
    return fail_at(error, input_name(input), line,
                   "this bjobs listing does not say why jobs are pending; run `bjobs -u all -p`, and with -o ask for "
                   "\"jobid jobindex stat pend_reason\" and -json");
}
