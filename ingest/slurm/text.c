/* Finds the records of an export. */
#include "ingest/slurm/text.h"

#include "ingest/slurm/cells.h"
#include "ingest/slurm/header.h"
#include "ingest/slurm/intruders.h"
#include "ingest/slurm/jobs.h"
#include "ingest/slurm/last_cell.h"
#include "ingest/slurm/refusals.h"
#include "ingest/text/ruler.h"

enum { RECORD_LINES_MAX = 1000, FIRST_LINES = 1000 };

typedef struct {
    Input *input;
    const ReadOptions *options;
    Sink *sink;
    Jobs *jobs;
    SacctHeader header; /* without columns until one is met */
    Span delimiter;
    GArray *ruler;
    SacctCells *cells;
    GString *joined;    /* a record of several lines */
    RowResult last_row; /* what more lines of text would continue; ROW_BAD for nothing */
    bool last_is_script;
    bool forgeable;     /* a user's text could pass for a row */
    bool has_steps;     /* the file has shown some */
    bool job_has_steps; /* and so has its last job */
    Refusals *refusals;
    bool stopped;
} Text;

/* The job id of the cells in hand, or what stands in its place. */
static Span id_cell(const Text *text) {
    const int column = text->header.layout.column_of[F_JOB_ID];
    if (column >= text->cells->count)
        return span_of("");
    return row_field(&text->cells->row, F_JOB_ID);
}

static void reject(Text *text, RefusalKind kind, Span record, int64_t line, const char *cause) {
    refusals_add(text->refusals, (RefusedRecord){kind, line, id_cell(text), record, input_line_is_cut(text->input)},
                 cause);
    text->last_row = ROW_BAD;
}

static bool begins_like_a_row(const Text *text) {
    const Span id = id_cell(text);
    return text->cells->count > 1 && id.size && parse_is_digit(id.at[0]) && !memchr(id.at, ' ', id.size);
}

/* For a record that did not come apart into the header's columns. */
static void reject_damaged(Text *text, Span record, int64_t line, const char *cause) {
    if (input_line_is_cut(text->input))
        sink_doubt_completeness(text->sink);
    if (jobs_is_step_of_last(text->jobs, id_cell(text)) || input_line_is_cut(text->input))
        jobs_lose_step(text->jobs);
    else if (begins_like_a_row(text))
        text->stopped = !jobs_end_job(text->jobs);
    reject(text, REFUSED_DAMAGED, record, line, cause);
}

static void split(Text *text, Span record) {
    const int columns = text->header.layout.count;
    if (text->ruler) {
        if (!cells_split_fixed(text->cells, record, text->ruler))
            text->cells->count = MIN(text->header.layout.column_of[F_JOB_ID] + 2, columns - 1);
        return;
    }
    cells_split(text->cells, record, text->delimiter);
    if (text->header.sealed)
        return;
    /* sacct itself never prints a double quote in a job's name. */
    const bool suspect =
        text->header.quoted || text->cells->count != columns || span_starts(row_field(&text->cells->row, F_NAME), "\"");
    if (suspect && text->delimiter.size == 1 && span_find(record, "\"") &&
        !(cells_split_quoted(text->cells, record, text->delimiter.at[0]) && text->cells->count == columns))
        cells_split(text->cells, record, text->delimiter);
}

/* The cells are those of a whole row. An export made with -X is soon known to have no steps to look for. */
static bool is_intruder(Text *text, int64_t line) {
    const JobRow *job = jobs_last(text->jobs);
    if (!text->forgeable || !job || !run_started(&job->run) || (!text->has_steps && line > FIRST_LINES) ||
        jobs_is_step(text->jobs, &text->cells->row))
        return false;
    return intruder_found(&(IntruderSearch){job, &text->cells->row, input_peek(text->input, 0),
                                            text->job_has_steps ? INTRUDER_REACH : INTRUDER_REACH_MAX, text->delimiter,
                                            text->options->zone});
}

static bool may_be_cut_off(const Text *text, Span record) {
    if (!input_line_is_cut(text->input))
        return false;
    if (text->ruler)
        return record.size < g_array_index(text->ruler, RulerColumn, text->ruler->len - 1).from;
    return !last_cell_is_whole(&text->cells->row);
}

/* The cells fit the columns. */
static bool take_row(Text *text, Span record, int64_t line, GError **error) {
    if (may_be_cut_off(text, record)) {
        reject_damaged(text, record, line,
                       "the file ends without a line end, so this row may be cut off. If it is whole, add one");
        return true;
    }
    g_autofree char *problem = NULL;
    RowResult result = ROW_MISPLACED;
    if (is_intruder(text, line))
        problem = g_strdup_printf("this row stands between job " SPAN_FORMAT " and its steps. Keep the rows in the "
                                  "order that sacct prints them. " JOBS_FORGERY_HINT,
                                  SPAN_ARGS(jobs_last(text->jobs)->id));
    else
        result = jobs_add_row(text->jobs, &text->cells->row, line, &problem);
    if (result == ROW_REFUSED)
        return fail_at(error, input_name(text->input), line, "%s", problem);
    if (problem) {
        static const RefusalKind kinds[] = {
            [ROW_BAD] = REFUSED_DAMAGED, [ROW_MISPLACED] = REFUSED_MISPLACED, [ROW_ORPHAN] = REFUSED_ORPHAN};
        reject(text, kinds[result], record, line, problem);
        return true;
    }
    refusals_flush(text->refusals);
    text->stopped = result == ROW_STOP;
    text->last_row = result;
    text->job_has_steps = result == ROW_STEP;
    text->has_steps |= text->job_has_steps;
    const Span id = id_cell(text);
    text->last_is_script = result == ROW_STEP && !parse_is_digit(id.at[id.size - 1]);
    return true;
}

static Span peek_line(Text *text) {
    Span rest = input_peek(text->input, 64 << 10);
    Span line = span_cut(&rest, '\n');
    line.size -= span_ends(line, "\r");
    return line;
}

static bool use_header(Text *text, const SacctHeader *header, Span line, GError **error) {
    text->header = *header;
    text->delimiter = span_of(text->header.delimiter);
    text->forgeable = text->delimiter.size && !header->sealed && layout_has_text(&header->layout);
    jobs_next_export(text->jobs, header->sealed);
    text->last_row = ROW_BAD;
    g_autoptr(GString) lines = g_string_new("");
    g_string_printf(lines, SPAN_FORMAT "\n", SPAN_ARGS(line));
    g_clear_pointer(&text->ruler, g_array_unref);
    const int64_t number = MAX(input_line_number(text->input), 1);
    if (text->delimiter.size == 0) {
        text->ruler = ruler_parse(peek_line(text));
        if (!text->ruler || (int)text->ruler->len != header->layout.count || !input_line(text->input, &line))
            return fail_at(
                error, input_name(text->input), number,
                "columns separated by blanks need sacct's line of dashes under the header; export with --parsable2");
        g_string_append_printf(lines, SPAN_FORMAT "\n", SPAN_ARGS(line));
    }
    refusals_set_header(text->refusals, lines->str);
    return layout_check(&text->header.layout, text->options->undated_ok, input_name(text->input), number, error);
}

static bool is_blank(const Text *text, Span line) {
    for (size_t i = 0; i < line.size; i++)
        if (!g_ascii_isspace(line.at[i]) && line.at[i] != '"' &&
            !memchr(text->delimiter.at, line.at[i], text->delimiter.size))
            return false;
    return true;
}

/* Whether the record stops inside something that a user typed. */
static bool stops_in_text(const Text *text, Span record) {
    const SacctLayout *layout = &text->header.layout;
    for (int i = 0; i < layout->count; i++) {
        const RulerColumn column = text->ruler ? g_array_index(text->ruler, RulerColumn, i) : (RulerColumn){0};
        const bool inside = text->ruler ? record.size >= column.from && record.size < column.from + column.width &&
                                              i + 1 < layout->count
                                        : i < text->cells->count && text->cells->count < layout->count;
        if (inside && layout->holds[i] == HOLDS_TEXT)
            return true;
    }
    size_t quotes = 0;
    for (size_t i = 0; i < record.size; i++)
        quotes += record.at[i] == '"';
    return quotes % 2 && (text->header.quoted || span_is(text->delimiter, ",") || span_is(text->delimiter, ";"));
}

/* A name with a line end in it spreads a record over several lines. */
static Span join_lines(Text *text, Span first) {
    g_string_append_len(g_string_truncate(text->joined, 0), first.at, (gssize)first.size);
    for (int lines = 1;; lines++) {
        const Span record = {text->joined->str, text->joined->len};
        split(text, record);
        if (lines == RECORD_LINES_MAX || record.size > INPUT_RECORD_MAX || !stops_in_text(text, record))
            return record;
        const int columns = text->header.layout.count, so_far = text->cells->count;
        Span next = peek_line(text);
        split(text, next);
        /* The rest of this record has only the cells that it lacks. */
        const int room = text->ruler ? columns - 1 : columns - so_far + 1;
        const bool is_row = text->cells->count > MIN(room, columns - 1) && begins_like_a_row(text);
        if (is_row || line_is_complaint(next) || !input_line(text->input, &next)) {
            split(text, record);
            return record;
        }
        g_string_append_len(g_string_append_c(text->joined, '\n'), next.at, (gssize)next.size);
    }
}

/* In a sealed export a record goes on until it has all its delimiters, whatever its lines look like. */
static Span join_sealed_lines(Text *text, Span line) {
    g_string_append_len(g_string_truncate(text->joined, 0), line.at, (gssize)line.size);
    int count = text->cells->count;
    while (count > 1 && count < text->header.layout.count && text->joined->len <= INPUT_RECORD_MAX &&
           input_line(text->input, &line)) {
        split(text, line);
        count += text->cells->count - 1;
        g_string_append_len(g_string_append_c(text->joined, '\n'), line.at, (gssize)line.size);
    }
    const Span record = {text->joined->str, text->joined->len};
    split(text, record);
    return record;
}

/* Whether a line that is no row goes on with the text in the last column of the row before. */
static bool continues_last_cell(Text *text, Span line) {
    const SacctLayout *layout = &text->header.layout;
    const int last = layout->count - 1;
    const bool is_name = layout->fields[last] == F_NAME;
    if (layout->holds[last] != HOLDS_TEXT || text->last_row == ROW_BAD || text->last_is_script ||
        begins_like_a_row(text) || (!text->ruler && text->cells->count * 2 > layout->count) ||
        input_line_is_cut(text->input) || (layout->fields[0] == F_JOB_ID && parse_count(line, &(int64_t){0})))
        return false;
    if (is_name && text->last_row == ROW_JOB)
        jobs_continue_name(text->jobs, line);
    return true;
}

static bool take_record(Text *text, Span line, GError **error) {
    const int64_t number = input_line_number(text->input);
    const Span record = text->header.sealed ? join_sealed_lines(text, line) : join_lines(text, line);
    if (record.size > INPUT_RECORD_MAX)
        return fail_at(error, input_name(text->input), number, "the row is longer than the limit of %zu MiB",
                       INPUT_RECORD_MAX >> 20);
    const int count = text->cells->count, columns = text->header.layout.count;
    if (count > CELLS_MAX)
        return fail_at(error, input_name(text->input), number, "the row has more than the limit of %d fields",
                       CELLS_MAX);
    const char *misfit = NULL;
    if (count > columns && text->header.sealed)
        misfit = "the row has more fields than the header";
    else if (count > columns)
        misfit = cells_fit(text->cells, text->delimiter);
    if (count >= columns && !misfit)
        return take_row(text, record, number, error);
    g_autofree char *too_few = g_strdup_printf("the row has %d of the header's %d fields%s", count, columns,
                                               input_line_is_cut(text->input) ? "; the file is cut off" : "");
    if (!misfit)
        misfit = text->ruler ? "the row does not keep to the header's columns" : too_few;
    reject_damaged(text, record, number, misfit);
    return true;
}

/* Any line but a plain row. */
static bool take_other_line(Text *text, Span line, GError **error) {
    const int64_t number = input_line_number(text->input);
    const bool begun = text->header.layout.count > 0, like_a_row = begun && begins_like_a_row(text);
    const bool is_part = begun && text->cells->count > 1 && text->cells->count < text->header.layout.count;
    SacctHeader header;
    if (like_a_row || (text->header.sealed && is_part))
        return take_record(text, line, error);
    if (header_parse(&header, line, text->options->delimiter))
        return use_header(text, &header, line, error);
    if (line_is_complaint(line)) {
        sink_doubt_completeness(text->sink);
        g_autofree char *cause = g_strdup_printf("a message in the export, which may be incomplete: %.*s",
                                                 (int)MIN(line.size, 200), line.at);
        reject(text, REFUSED_DAMAGED, line, number, cause);
        return true;
    }
    if (!begun || is_blank(text, line) || line_is_prompt(line) || continues_last_cell(text, line))
        return true;
    g_autofree char *own = span_dup(line);
    if (text->cells->count * 2 <= text->header.layout.count &&
        header_parse(&header, peek_line(text), text->options->delimiter))
        return true;
    return take_record(text, span_of(own), error);
}

/* Reads ahead first, so that is_intruder() can see what follows without moving the line. */
static bool next_line(Text *text, Span *line) {
    input_peek(text->input, (size_t)4 * INTRUDER_REACH_MAX);
    return !text->stopped && input_line(text->input, line);
}

static bool read_lines(Text *text, GError **error) {
    for (Span line; next_line(text, &line);) {
        const int columns = text->header.layout.count;
        if (columns)
            split(text, line);
        const bool plain = columns && !text->ruler && text->cells->count == columns && begins_like_a_row(text);
        if (!(plain ? take_row(text, line, input_line_number(text->input), error) : take_other_line(text, line, error)))
            return false;
    }
    refusals_flush(text->refusals);
    jobs_finish(text->jobs);
    return true;
}

static bool use_fields(Text *text, Span head, GError **error) {
    const ReadOptions *options = text->options;
    SacctHeader header;
    if (!header_from_options(&header, options->fields, options->delimiter, head, error))
        return false;
    g_autofree char *line = header_from_options_text(&header, options->fields);
    return use_header(text, &header, span_of(line), error);
}

bool sacct_text_read(Input *input, const ReadOptions *options, Sink *sink, GError **error) {
    const Span head = input_peek(input, 64 << 10);
    if (span_starts(head, REFUSALS_MISPLACED_MARK))
        return fail_at(error, input_name(input), 1,
                       "the row was out of place, and may be forged. Import a new export, and dismiss it");
    g_autoptr(Jobs) jobs = jobs_new(options, sink);
    g_autoptr(Refusals) refusals = refusals_new(sink);
    g_autoptr(GString) joined = g_string_new("");
    Text text = {input,
                 options,
                 sink,
                 jobs,
                 .delimiter = span_of(""),
                 .joined = joined,
                 .last_row = ROW_BAD,
                 .refusals = refusals};
    text.cells = cells_new(&text.header.layout);
    const bool needs_fields = options->fields && !header_is_in(head, options);
    const bool read = (!needs_fields || use_fields(&text, head, error)) && read_lines(&text, error);
    g_clear_pointer(&text.ruler, g_array_unref);
    cells_free(text.cells);
    return read;
}
