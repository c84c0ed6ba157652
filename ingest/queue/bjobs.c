#include "ingest/queue/bjobs.h"

#include "core/run/hosts.h"
#include "core/scheduler/reasons.h"
#include "core/site/queue_sample.h"

/* Host counts drift, and each change of a share is a new row in the ledger. So past this many jobs in a listing each
 * gets just one of its reasons, picked so that the jobs together still have the right shares. */
enum { JOBS_SHARED_MAX = 1000 };

enum { REASONS_MAX = 64 }; /* of one job */

typedef struct {
    char *text;
    int64_t hosts;
} Offer;

static void offer_clear(void *offer) {
    g_free(((Offer *)offer)->text);
}

PendingJob pending_job_init(void) {
    const PendingJob job = {.reasons = g_array_new(false, false, sizeof(Offer)),
                            .ranks = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    g_array_set_clear_func(job.reasons, offer_clear);
    return job;
}

void pending_job_clear(PendingJob *job) {
    g_array_unref(job->reasons);
    g_hash_table_unref(job->ranks);
}

static Offer *offer_at(const PendingJob *job, size_t index) {
    return &g_array_index(job->reasons, Offer, index);
}

bool pending_job_begin(PendingJob *job, uint32_t id, int32_t task, Span state) {
    *job = (PendingJob){id, task, span_is_like(state, "PSUSP"), .reasons = g_array_set_size(job->reasons, 0),
                        .ranks = job->ranks};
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

static ReasonRank rank_for_hosts(PendingJob *job, const char *reason) {
    if (job->non_candidate)
        return REASON_EXCLUDES_HOSTS;
    guint known = GPOINTER_TO_UINT(g_hash_table_lookup(job->ranks, reason));
    if (!known) {
        known = 1 + (reason_excludes_hosts(reason) ? REASON_EXCLUDES_HOSTS : REASON_OF_HOSTS);
        g_hash_table_insert(job->ranks, g_strdup(reason), GUINT_TO_POINTER(known));
    }
    return known - 1;
}

static void offer(PendingJob *job, Span text) {
    const int64_t hosts = take_hosts(&text);
    if (text.size == 0)
        return;
    g_autofree char *reason = text_from_bytes((Span){text.at, MIN(text.size, SAMPLE_REASON_MAX)});
    const ReasonRank rank = hosts == 0 ? REASON_OF_JOB : rank_for_hosts(job, reason);
    if (rank > job->rank)
        g_array_set_size(job->reasons, 0);
    job->rank = MAX(job->rank, rank);
    if (rank < job->rank || job->reasons->len == REASONS_MAX)
        return;
    g_strdelimit(reason, "\n", ' ');
    guint at = 0;
    while (at < job->reasons->len && strcmp(offer_at(job, at)->text, reason) < 0)
        at++;
    g_array_insert_vals(job->reasons, at, &(Offer){g_steal_pointer(&reason), MAX(hosts, 1)}, 1);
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

/* Lays the reasons' hosts end to end, and gives a share to the reason under each of `count` evenly spaced points. The
 * first point is at `phase`, from 0 to 1, of the spacing. */
static void add_shared(const PendingJob *job, int count, double phase, Sampler *sampler) {
    int64_t total = 0, hosts = 0;
    for (size_t i = 0; i < job->reasons->len; i++)
        total += offer_at(job, i)->hosts;
    g_autoptr(GString) text = g_string_new("");
    for (int i = 0, given = 0; given < count; i++) {
        const Offer *offer = offer_at(job, (size_t)i);
        hosts += offer->hosts;
        const int share = (int)ceil((double)(hosts * count) / (double)total - phase) - given;
        if (share == count)
            g_string_assign(text, offer->text);
        else if (share > 0)
            g_string_append_printf(text, "%s%d %s", given ? "\n" : "", share, offer->text);
        given += share;
    }
    sampler_add(sampler, job->job, job->task, span_of(text->str));
}

bool pending_job_add(const PendingJob *job, Sampler *sampler) {
    /* Multiples of the golden ratio spread consecutive numbers evenly. */
    const uint32_t scattered = (job->job + (uint32_t)job->task) * UINT32_C(2654435769);
    /* A held job can go on showing the reason that it had before. */
    if (job->held && (job->reasons->len != 1 || reason_category(LSF, offer_at(job, 0)->text) != WAIT_HOLD))
        sampler_add(sampler, job->job, job->task, span_of("Suspended while pending (PSUSP)"));
    else if (job->reasons->len == 0)
        return false;
    else if (sampler_count(sampler) < JOBS_SHARED_MAX)
        add_shared(job, SAMPLE_SHARES, 0.5, sampler);
    else
        add_shared(job, 1, ldexp(scattered, -32), sampler);
    return true;
}

int32_t bjobs_task_in_name(Span name) {
    const char *bracket = span_ends(name, "]") ? memrchr(name.at, '[', name.size) : NULL;
    int64_t index = 0;
    const bool found = bracket && parse_count(span_between(bracket + 1, span_end(name) - 1), &index);
    return found && index > 0 && index <= INT32_MAX ? (int32_t)index : TASK_NONE;
}

bool bjobs_fail_without_reasons(const Input *input, int64_t line, GError **error) {
    return fail_at(error, input_name(input), line,
                   "this bjobs listing does not say why jobs are pending; run `bjobs -u all -p`, and with -o ask for "
                   "\"jobid jobindex stat pend_reason\" and -json");
}
