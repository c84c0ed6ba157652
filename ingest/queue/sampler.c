#include "ingest/queue/sampler.h"

#include "core/site/queue_sample.h"
#include "ingest/lsf/stamp.h"

const Reader *const queue_readers[] = {&bjobs_json_reader, &bjobs_long_reader, &bjobs_table_reader, &squeue_reader,
                                       NULL};

struct Sampler {
    Input *input;
    const Zone *zone;
    Sink *sink;
    Scheduler scheduler;
    char *cluster;
    Time at;
    Table *rows;          /* NULL until something shows that the queue was listed */
    GHashTable *ranged;   /* the jobs that have a TASK_RANGE row in `rows` */
    GHashTable *listed;   /* each job and task in `rows` to its row plus 1 */
    GHashTable *disputed; /* a set of such rows, which are left out */
    bool has_owners_text, too_long, given_up;
};

Sampler *sampler_new(Input *input, const ReadOptions *options, Sink *sink, Scheduler scheduler) {
    Sampler *sampler = g_new(Sampler, 1);
    *sampler = (Sampler){input,
                         options->zone,
                         sink,
                         scheduler,
                         .at = UNKNOWN,
                         .ranged = g_hash_table_new(NULL, NULL),
                         .listed = g_hash_table_new(NULL, NULL),
                         .disputed = g_hash_table_new(NULL, NULL)};
    return sampler;
}

void sampler_free(Sampler *sampler) {
    if (!sampler)
        return;
    table_free(sampler->rows);
    g_hash_table_unref(sampler->ranged);
    g_hash_table_unref(sampler->listed);
    g_hash_table_unref(sampler->disputed);
    g_free(sampler->cluster);
    g_free(sampler);
}

static void drop_disputed(Sampler *sampler) {
    g_autoptr(Table) all = g_steal_pointer(&sampler->rows);
    sampler->rows = table_new_like(all);
    for (size_t row = 0; row < table_row_count(all); row++)
        if (!g_hash_table_contains(sampler->disputed, GSIZE_TO_POINTER(row + 1)))
            table_add(sampler->rows, table_row(all, row));
    g_hash_table_remove_all(sampler->disputed);
}

static void hand_over(Sampler *sampler) {
    if (!sampler->rows)
        return;
    if (g_hash_table_size(sampler->disputed))
        drop_disputed(sampler);
    g_hash_table_remove_all(sampler->listed);
    const Cluster cluster = {.name = sampler->cluster, .scheduler = sampler->scheduler};
    if (!sink_snapshot(sampler->sink, (Snapshot){cluster, QUEUE_SAMPLE, sampler->at, g_steal_pointer(&sampler->rows)}))
        sampler->given_up = true;
    g_hash_table_remove_all(sampler->ranged);
}

static bool parse_moment(Span text, const Zone *zone, Reading *reading) {
    Span rest = text;
    Stamp stamp;
    int64_t seconds;
    if (stamp_take(&rest, &stamp) && rest.size == 0 && stamp.civil.year) {
        *reading = stamp_place(&stamp, stamp.civil, zone);
        return reading->first != UNKNOWN;
    }
    /* Ten digits tell Unix seconds from a job id. */
    const bool has_clock = parse_count(text, &seconds) ? text.size == 10 : span_find(text, ":") != NULL;
    return has_clock && time_parse(text, zone, reading) && reading->last < TIME_MAX;
}

bool sampler_set_time(Sampler *sampler, Span text) {
    Reading reading;
    if (!parse_moment(text, sampler->zone, &reading))
        return false;
    /* A series runs forwards, which settles the repeated autumn hour. */
    const Time at = reading.first < sampler->at ? reading.last : reading.first;
    /* A header above the first time is no listing of its own. */
    if (at != sampler->at && (sampler->at != UNKNOWN || sampler_count(sampler) > 0))
        hand_over(sampler);
    sampler->at = at;
    return true;
}

void sampler_set_cluster(Sampler *sampler, Span name) {
    if (name.size == 0 || (sampler->cluster && span_is(name, sampler->cluster)))
        return;
    hand_over(sampler);
    g_free(sampler->cluster);
    sampler->cluster = span_dup(name);
}

bool sampler_take_marker(Sampler *sampler, Span line) {
    line = span_trim(line);
    if (!span_take(&line, "CLUSTER: "))
        return sampler_set_time(sampler, line);
    sampler_set_cluster(sampler, span_trim(line));
    return true;
}

void sampler_listed(Sampler *sampler) {
    static const Column columns[SAMPLE_COLUMNS] = {[SAMPLE_JOB] = {"job", NULL, COLUMN_COUNT},
                                                   [SAMPLE_TASK] = {"task", NULL, COLUMN_COUNT},
                                                   [SAMPLE_REASON] = {"reason", NULL, COLUMN_TEXT}};
    if (!sampler->rows)
        sampler->rows = table_new(columns, SAMPLE_COLUMNS);
}

size_t sampler_count(const Sampler *sampler) {
    return sampler->rows ? table_row_count(sampler->rows) : 0;
}

static bool has_room(Sampler *sampler, int64_t jobs) {
    sampler_listed(sampler);
    sampler->too_long |= (int64_t)sampler_count(sampler) + jobs > SAMPLE_JOBS_MAX;
    return !sampler->too_long;
}

void sampler_shows_owners_text(Sampler *sampler) {
    sampler->has_owners_text = true;
}

/* A job may have a row for each partition that it waits in, and the first stands. But where a job's name can add rows,
 * nothing says which of two that differ is the scheduler's. */
static void note_repeat(Sampler *sampler, size_t row, const char *reason) {
    const Cell *first = table_row(sampler->rows, row);
    if (!sampler->has_owners_text || g_str_equal(first[SAMPLE_REASON].text, reason))
        return;
    g_hash_table_add(sampler->disputed, GSIZE_TO_POINTER(row + 1));
    sink_note(
        sampler->sink, input_line_number(sampler->input),
        "job %" G_GINT64_FORMAT
        " is listed twice with different reasons, so it is left out of this sample; a job's name may have added a row",
        first[SAMPLE_JOB].integer);
}

void sampler_add(Sampler *sampler, uint32_t job, int32_t task, Span reason) {
    if (!has_room(sampler, 1))
        return;
    g_autofree char *text = text_from_bytes(reason);
    /* GLib hashes a pointer by its low half, so the job is mixed into that too. */
    void *key = GSIZE_TO_POINTER((gsize)job << 32 | ((uint32_t)task ^ job * UINT32_C(2654435761)));
    const size_t known = GPOINTER_TO_SIZE(g_hash_table_lookup(sampler->listed, key));
    if (known) {
        note_repeat(sampler, known - 1, text);
        return;
    }
    table_add(sampler->rows, (const Cell[SAMPLE_COLUMNS]){{.integer = job}, {.integer = task}, {.text = text}});
    g_hash_table_insert(sampler->listed, key, GSIZE_TO_POINTER(table_row_count(sampler->rows)));
}

/* Slurm keeps one range for each array. Should there be more, they are told from the first task by task. */
static void add_range(Sampler *sampler, uint32_t job, Span range, Span reason) {
    if (g_hash_table_add(sampler->ranged, GUINT_TO_POINTER(job))) {
        sampler_add(sampler, job, TASK_RANGE, reason);
        return;
    }
    g_autoptr(GArray) tasks = has_room(sampler, tasks_count(range)) ? tasks_parse(range) : NULL;
    for (size_t i = 0; tasks && i < tasks->len; i++)
        sampler_add(sampler, job, g_array_index(tasks, int32_t, i), reason);
}

bool sampler_add_id(Sampler *sampler, Span id, Span reason) {
    uint32_t job;
    int32_t task;
    Span range;
    reason.size = MIN(reason.size, SAMPLE_REASON_MAX);
    const char *bracket = span_find(id, "_[");
    const bool cut_short = bracket && !span_ends(id, "]");
    if (!run_parse_id(cut_short ? span_between(id.at, bracket) : id, &job, &task, &range))
        return false;
    if (cut_short)
        add_range(sampler, job, span_of(""), reason);
    else if (task == TASK_RANGE)
        add_range(sampler, job, range, reason);
    else
        sampler_add(sampler, job, task, reason);
    return true;
}

bool sampler_wants_more(const Sampler *sampler) {
    return !sampler->too_long && !sampler->given_up;
}

bool sampler_finish(Sampler *sampler, GError **error) {
    if (sampler->too_long)
        return fail_at(error, input_name(sampler->input), input_line_number(sampler->input),
                       "one listing names more than %d pending jobs; a series needs the time of each listing",
                       SAMPLE_JOBS_MAX);
    hand_over(sampler);
    return true;
}
