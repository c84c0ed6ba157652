/* squeue: its default table, any -o format with a header, and series of those with the time of each listing. */
#include "core/scheduler/reasons.h"
#include "ingest/queue/sampler.h"
#include "ingest/text/listing.h"

#define ID_COLUMN "JOBID/JOB_ID"
#define REASON_COLUMN "REASON/NODELIST(REASON)"
#define TIME_COLUMN "EPOCH/SAMPLE_TIME/TIMESTAMP/DATE"
#define OWNERS_TEXT "NAME/COMMENT/COMMAND/WORK_DIR/FEATURES/WCKEY/STDOUT/STDERR/STDIN/EXTRA/NETWORK/DEPENDENCY/LICENSES"
#define ONLY_IN_SACCT "Submit/Eligible/Start/End/Elapsed/ElapsedRaw/AllocCPUS/NCPUS/AllocTRES/JobName/TotalCPU/ExitCode"

typedef struct {
    Input *input;
    Sink *sink;
    Sampler *sampler;
    Listing *listing;
    int id, second_id, state, reason, time, cluster;
    bool bracketed; /* the reason shares a column with the node list, and stands in parentheses */
    bool has_owners_text;
    bool after_break;   /* the row before was cut short, perhaps by a line end in such text */
    GString *last_time; /* the cell that was last read as a time */
} Squeue;

static bool detect(Span head, G_GNUC_UNUSED const ReadOptions *options) {
    return listing_detect(head, ID_COLUMN "," REASON_COLUMN "/ST/SUBMIT_TIME") && !span_find(head, "JobID") &&
           !listing_detect(head, ID_COLUMN "," ONLY_IN_SACCT);
}

static void reject(const Squeue *squeue, const char *cause, Span value) {
    sink_reject(squeue->sink, input_line_number(squeue->input), listing_header(squeue->listing),
                listing_line(squeue->listing), "%s \"" SPAN_FORMAT "\"", cause, (int)MIN(value.size, 80), value.at);
}

static bool is_pending(Span state) {
    static const char *const words[] = {"PD", "PENDING",       "RH", "REQUEUE_HOLD",
                                        "RD", "RESV_DEL_HOLD", "SE", "SPECIAL_EXIT"};
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++)
        if (span_is_like(state, words[i]))
            return true;
    return false;
}

static bool is_state(Span state) {
    for (size_t i = 0; i < state.size; i++)
        if (!g_ascii_isalpha(state.at[i]) && state.at[i] != '_')
            return false;
    return state_from_name(state) != STATE_OTHER || (state.size > 0 && g_ascii_isupper(state.at[state.size - 1]));
}

/* A job name that is empty or holds blanks shifts the cells of the default table. Its end can still be read: the last
 * word for pending, and the parenthesis after it. */
static Span reason_at_end(Span line) {
    Span reason = {NULL, 0};
    bool pending = false;
    for (Span word; (word = span_word(&line)).size;) {
        if (pending && word.at[0] == '(')
            reason = span_trim(span_between(word.at, span_end(line)));
        pending = is_pending(word) || (pending && word.at[0] != '(');
    }
    return span_ends(reason, ")") ? reason : (Span){NULL, 0};
}

/* Empty if the job is not pending. Returns false after a rejection. */
static bool find_reason(const Squeue *squeue, Span *reason) {
    const Span state = listing_cell(squeue->listing, squeue->state), line = listing_line(squeue->listing);
    *reason = listing_cell(squeue->listing, squeue->reason);
    const bool whole = listing_row_is_whole(squeue->listing) && (squeue->state == UNKNOWN || is_state(state));
    const bool pending = squeue->state == UNKNOWN || is_pending(state);
    if (squeue->bracketed && span_find(listing_header(squeue->listing), " NODELIST(REASON)") &&
        !(whole && pending && span_starts(*reason, "("))) {
        *reason = reason_at_end(line);
        if (reason->size == 0 && !is_pending(state))
            return true;
    } else if (!whole) {
        reject(squeue, "the cells do not match the header; leave the job name out of squeue's format:", line);
        return false;
    } else if (!pending) {
        reason->size = 0;
        return true;
    }
    if (span_take(reason, "("))
        reason->size -= span_ends(*reason, ")");
    else if (squeue->bracketed)
        reason->size = 0;
    if (reason->size == 0 && is_pending(state)) {
        reject(squeue, "a pending job has no reason:", line);
        return false;
    }
    return true;
}

/* A last line without its end may be whole. A reason that nothing matches shows that it is not. */
static bool is_cut_off(const Squeue *squeue, Span reason) {
    g_autofree char *text = input_line_is_cut(squeue->input) ? text_from_bytes(reason) : NULL;
    return text && !reason_is_known(SLURM, text);
}

static bool take_time(Squeue *squeue) {
    const Span time = listing_cell(squeue->listing, squeue->time);
    if (squeue->time == UNKNOWN || (time.size && span_is(time, squeue->last_time->str)))
        return true;
    if (!sampler_set_time(squeue->sampler, time)) {
        reject(squeue, "the time of the sample is not Unix seconds or an ISO date and time:", time);
        return false;
    }
    g_string_append_len(g_string_truncate(squeue->last_time, 0), time.at, (gssize)time.size);
    return true;
}

/* %A and %i are both headed JOBID, and only %i names the array or heterogeneous job. */
static Span job_id(const Squeue *squeue) {
    const Span first = listing_cell(squeue->listing, squeue->id);
    const Span second = listing_cell(squeue->listing, squeue->second_id);
    return span_find(second, "_") || span_find(second, "+") ? second : first;
}

static int second_id_column(const Listing *listing) {
    Span header = listing_header(listing);
    for (int column = 0; header.size; column++)
        if (span_is_like(span_trim(span_cut(&header, '|')), "JOBID") && column > listing_column(listing, ID_COLUMN))
            return column;
    return UNKNOWN;
}

/* What follows a line end in a job's name is no row, whatever it looks like. The default table always ends in a reason
 * or a list of nodes, though blanks in a name shift its cells. */
static bool continues_broken_row(Squeue *squeue) {
    const Span line = listing_line(squeue->listing), id = listing_cell(squeue->listing, squeue->id);
    const bool continues = squeue->after_break;
    const bool is_whole = listing_row_is_whole(squeue->listing) || (squeue->bracketed && reason_at_end(line).size);
    const bool is_job = id.size && g_ascii_isdigit(id.at[0]) && id.size < span_trim(line).size;
    const bool has_state = squeue->state != UNKNOWN && is_state(listing_cell(squeue->listing, squeue->state));
    squeue->after_break = squeue->has_owners_text && !is_whole && !has_state && (is_job || continues);
    if (continues || squeue->after_break)
        reject(squeue, "a line end in a job's name has broken this row; leave the name out of squeue's format:", line);
    return continues || squeue->after_break;
}

static void read_row(Squeue *squeue) {
    const Span id = job_id(squeue);
    if (continues_broken_row(squeue))
        return;
    if (sampler_take_marker(squeue->sampler, listing_line(squeue->listing))) {
        g_string_truncate(squeue->last_time, 0);
        sampler_listed(squeue->sampler);
        return;
    }
    if (!take_time(squeue))
        return;
    sampler_set_cluster(squeue->sampler, listing_cell(squeue->listing, squeue->cluster));
    sampler_listed(squeue->sampler);
    Span reason;
    const bool has_only_a_time =
        squeue->time != UNKNOWN && id.size == 0 && listing_cell(squeue->listing, squeue->reason).size == 0;
    if (span_is_like(id, "JOBID") || has_only_a_time || !find_reason(squeue, &reason))
        return;
    if (reason.size == 0 && id.size && g_ascii_isdigit(id.at[0]))
        return; /* a job that is not pending */
    if (reason.size && is_cut_off(squeue, reason))
        reject(squeue, "the file ends in the middle of the reason", reason);
    else if (reason.size == 0 || !sampler_add_id(squeue->sampler, id, reason))
        reject(squeue, "not a job id:", id);
}

/* `squeue -o "$(date +%s)|%i|..."` prints the time in the header too. */
static int time_column(const Squeue *squeue) {
    Span header = listing_header(squeue->listing);
    if (sampler_set_time(squeue->sampler, span_cut(&header, '|')))
        return 0;
    return listing_column(squeue->listing, TIME_COLUMN);
}

static void take_markers_above_header(Input *input, Sampler *sampler) {
    Span head = input_peek(input, 4096);
    for (Span line; head.size && !listing_detect(line = span_cut(&head, '\n'), ID_COLUMN);)
        sampler_take_marker(sampler, line);
}

static bool read_squeue(Input *input, const ReadOptions *options, Sink *sink, GError **error) {
    g_autoptr(Sampler) sampler = sampler_new(input, options, sink, SLURM);
    take_markers_above_header(input, sampler);
    g_autoptr(Listing) listing = listing_open(input, ID_COLUMN, error);
    if (!listing)
        return false;
    g_autoptr(GString) last_time = g_string_new("");
    Squeue squeue = {input,
                     sink,
                     sampler,
                     listing,
                     .id = listing_column(listing, ID_COLUMN),
                     .second_id = second_id_column(listing),
                     .state = listing_column(listing, "STATE/ST"),
                     .reason = listing_column(listing, REASON_COLUMN),
                     .cluster = listing_column(listing, "CLUSTER"),
                     .bracketed = listing_column(listing, "REASON") == UNKNOWN,
                     .has_owners_text = listing_column(listing, OWNERS_TEXT) != UNKNOWN,
                     .last_time = last_time};
    if (squeue.has_owners_text)
        sampler_shows_owners_text(sampler);
    if (squeue.reason == UNKNOWN)
        return fail_at(error, input_name(input), 1,
                       "this squeue listing gives no reasons; run `squeue -a -t PD -o '%%i|%%T|%%r'`");
    squeue.time = time_column(&squeue);
    /* Where rows say when and where they were listed, the header alone is not a sample. */
    if (squeue.cluster == UNKNOWN && listing_column(listing, TIME_COLUMN) == UNKNOWN)
        sampler_listed(sampler);
    while (sampler_wants_more(sampler) && listing_next(listing))
        read_row(&squeue);
    return sampler_finish(sampler, error);
}

const Reader squeue_reader = {"squeue", detect, read_squeue};
