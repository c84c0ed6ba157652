/* `bjobs -p`: a row for each job, and under it a line for each reason. In a series, each listing follows its time. */
#include "ingest/queue/bjobs.h"
#include "ingest/text/listing.h"

typedef struct {
    Input *input;
    Sink *sink;
    Sampler *sampler;
    PendingJob job;
    bool begun;   /* a header has been read */
    bool pending; /* the last row was of a pending job, which `job` holds */
    GString *row; /* that row */
    int64_t row_line, unexplained_line;
    bool explained; /* some pending job had a reason */
    bool timed;     /* by the header, a row ends with the submit time */
    int lines_left; /* that may still belong to a row which a line end in the job's name has broken */
} Bjobs;

static const char HEADER[] = "JOBID USER STAT QUEUE";

static bool says_none(Span line) {
    line = span_trim(line);
    return span_starts(line, "No pending job found") || span_starts(line, "No unfinished job found");
}

static bool is_header(Span line) {
    return listing_detect(line, "JOBID,STAT");
}

static bool detect(Span head, G_GNUC_UNUSED const ReadOptions *options) {
    if (is_header(head))
        return true;
    for (int i = 0; head.size && i < 5; i++)
        if (says_none(span_cut(&head, '\n')))
            return true;
    return false;
}

static void reject(const Bjobs *bjobs, int64_t line, Span record, const char *cause) {
    sink_reject(bjobs->sink, line, span_of(HEADER), record, "%s", cause);
}

static void end_job(Bjobs *bjobs) {
    if (bjobs->pending && !pending_job_add(&bjobs->job, bjobs->sampler)) {
        bjobs->unexplained_line = bjobs->unexplained_line ? bjobs->unexplained_line : bjobs->row_line;
        reject(bjobs, bjobs->row_line, span_of(bjobs->row->str), "no reason follows this pending job");
    }
    bjobs->explained |= bjobs->pending && bjobs->job.reasons->len > 0;
    bjobs->pending = false;
}

/* The name may hold blanks, and is cut at its front; only the submit time, of three or four words, follows it. */
static int32_t task_in_row(Span row) {
    const char *bracket = row.size ? memrchr(row.at, ']', row.size) : NULL;
    if (!bracket)
        return TASK_NONE;
    Span rest = span_between(bracket + 1, span_end(row));
    if (!span_starts(rest, " ") || span_word(&rest).size != 3)
        return TASK_NONE;
    int64_t day;
    return parse_count(span_word(&rest), &day) ? bjobs_task_in_name(span_between(row.at, bracket + 1)) : TASK_NONE;
}

/* "Jan  2 18:15", perhaps with seconds or the year after it. */
static bool ends_in_time(Span line) {
    line = span_trim(line);
    const Span tail = span_skip(line, line.size - MIN(line.size, strlen("Jan  2 18:15:00 2026")));
    g_autofree char *text = text_from_bytes(tail); /* GLib's patterns take only UTF-8 */
    return g_pattern_match_simple("*??? *? ??:??*", text) && g_ascii_isdigit(span_end(tail)[-1]);
}

static bool begin_job(Bjobs *bjobs, Span line) {
    Span rest = line, range;
    uint32_t id;
    int32_t task;
    if (!run_parse_id(span_word(&rest), &id, &task, &range))
        return false;
    span_word(&rest);
    const Span state = span_word(&rest);
    bjobs->pending = pending_job_begin(&bjobs->job, id, task == TASK_NONE ? task_in_row(rest) : task, state);
    bjobs->row_line = input_line_number(bjobs->input);
    g_string_append_len(g_string_truncate(bjobs->row, 0), line.at, (gssize)line.size);
    enum { NAME_LINES_MAX = 20 }; /* without -w, bjobs shows fewer bytes of a name */
    if (bjobs->timed && state.size > 0 && !ends_in_time(line))
        bjobs->lines_left = NAME_LINES_MAX;
    return state.size > 0;
}

/* The rest of a broken row is no row, marker or reason, whatever it looks like. It holds the array index. */
static void continue_row(Bjobs *bjobs, Span line) {
    bjobs->lines_left--;
    if (!ends_in_time(line))
        return;
    bjobs->lines_left = 0;
    if (bjobs->job.task == TASK_NONE)
        bjobs->job.task = task_in_row(line);
}

static void read_line(Bjobs *bjobs, Span line) {
    if (bjobs->lines_left > 0) {
        continue_row(bjobs, line);
        return;
    }
    if (span_trim(line).size == 0 || (bjobs->pending && pending_job_offer(&bjobs->job, line)))
        return;
    /* Under a job that is not pending stand its hosts and why it is suspended. */
    if (line.at[0] == ' ' && bjobs->begun && !bjobs->pending && !is_header(line))
        return;
    end_job(bjobs);
    if (sampler_take_marker(bjobs->sampler, line) || (bjobs->begun && begin_job(bjobs, line)))
        return;
    if (says_none(line) || is_header(line)) {
        bjobs->begun = true;
        bjobs->timed = span_ends(span_trim(line), "SUBMIT_TIME");
        sampler_listed(bjobs->sampler);
    } else if (bjobs->begun) {
        reject(bjobs, input_line_number(bjobs->input), line, "neither a job nor a reason that ends in \";\"");
    }
}

static bool read_table(Input *input, const ReadOptions *options, Sink *sink, GError **error) {
    g_autoptr(Sampler) sampler = sampler_new(input, options, sink, LSF);
    sampler_shows_owners_text(sampler);
    g_auto(PendingJob) job = pending_job_init();
    g_autoptr(GString) row = g_string_new("");
    Bjobs bjobs = {input, sink, sampler, job, .row = row};
    for (Span line; sampler_wants_more(sampler) && input_line(input, &line);)
        read_line(&bjobs, line);
    end_job(&bjobs);
    if (bjobs.unexplained_line && !bjobs.explained)
        return bjobs_fail_without_reasons(input, bjobs.unexplained_line, error);
    return sampler_finish(sampler, error);
}

const Reader bjobs_table_reader = {"bjobs -p", detect, read_table};
