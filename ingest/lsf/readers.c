#include "ingest/lsf/readers.h"

#include "ingest/lsf/long_text.h"

static bool is_short_bhist(Span head, const ReadOptions *options G_GNUC_UNUSED) {
    if (long_text_kind(head) != LONG_NONE)
        return false;
    return long_text_has_line(head, "Summary of time in seconds spent in various states:") ||
           (long_text_has_line(head, "Job <") && span_find(head, "> submitted from host <"));
}

static const Reader short_bhist_reader = {
    "bhist", is_short_bhist,
    .refusal =
        "this is bhist without -l, which does not give each job's dates, slots and CPU time; run: " BHIST_COMMAND};

const Reader *const lsf_job_readers[] = {&acct_log_reader, &bacct_reader, &bhist_reader, &short_bhist_reader, NULL};
