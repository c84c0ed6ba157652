#include "ingest/lsf/readers.h"

static bool is_short_bhist(Span head, const ReadOptions *options G_GNUC_UNUSED) {
    return span_find(head, "Summary of time in seconds spent in various states:") ||
           span_find(head, "> submitted from host <");
}

static bool refuse_short_bhist(Input *input, const ReadOptions *options G_GNUC_UNUSED, Sink *sink G_GNUC_UNUSED,
                               GError **error) {
    return fail_at(error, input_name(input), 1,
                   "this is bhist without -l, which does not give each job's dates, slots and CPU time; "
                   "run: " BHIST_COMMAND);
}

static const Reader short_bhist_reader = {"bhist", is_short_bhist, refuse_short_bhist};

const Reader *const lsf_job_readers[] = {&acct_log_reader, &bacct_reader, &bhist_reader, &short_bhist_reader, NULL};
