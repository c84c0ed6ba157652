#include "sql/ledger/connection.h"
#include "sql/runs/owner_index.h"
#include "sql/runs/run_rows.h"

/* The state of take_run(), an SQL function; see SQL_RUN_READ. */
typedef struct RowTaker {
    Ledger *ledger;
    const Catalog *catalog;
    const RunQuery *query;
    GArray *runs;
    Arena *arena;
    JobKey last_key;
    Time last_end; /* the latest end among the runs of `last_key` so far */
    Span last_name, last_hosts;
} RowTaker;

/* In the order of take_run()'s arguments. */
enum { JOB, TASK, SUBMIT, OWNER, SHAPE, OUTCOME, ELIGIBLE, START, END, ELAPSED, CPU, MEMORY, NAME, HOSTS, ARGUMENTS };

static inline int64_t known_int(sqlite3_value *value) {
    const int64_t number = sqlite3_value_int64(value);
    return number == 0 && sqlite3_value_type(value) == SQLITE_NULL ? UNKNOWN : number;
}

static inline const void *record(const RowTaker *taker, RecordKind kind, sqlite3_value *id) {
    const GPtrArray *records = taker->catalog->by_index[kind];
    const uint64_t index = (uint64_t)sqlite3_value_int64(id) - 1;
    if (index >= records->len)
        return NULL;
    return records->pdata[index] ? records->pdata[index]
                                 : catalog_load_shape(taker->catalog, taker->ledger, (uint32_t)index);
}

/* Neighbouring runs often have the same text, and then share it. Asking for a blob spares SQLite a copy. */
static const char *copy_text(const RowTaker *taker, sqlite3_value *value, Span *previous) {
    if (sqlite3_value_type(value) == SQLITE_NULL)
        return NULL;
    const char *bytes = sqlite3_value_blob(value);
    const Span text = {bytes, (size_t)sqlite3_value_bytes(value)};
    if (!previous->at || !span_equal(text, *previous))
        *previous = (Span){arena_span(taker->arena, text), text.size};
    return previous->at;
}

static void set_queued(RowTaker *taker, Run *run) {
    const JobKey key = job_key(run->job, run->task);
    if (key != taker->last_key)
        taker->last_end = UNKNOWN;
    run->queued = run_rows_queued(run, taker->last_end);
    taker->last_key = key;
    taker->last_end = MAX(taker->last_end, run->end);
}

static void take_run(sqlite3_context *context, G_GNUC_UNUSED int count, sqlite3_value **values) {
    RowTaker *taker = sqlite3_user_data(context);
    Run run = {.owner = record(taker, OWNERS, values[OWNER]),
               .shape = record(taker, SHAPES, values[SHAPE]),
               .outcome = record(taker, OUTCOMES, values[OUTCOME]),
               .extra = &NO_EXTRA,
               .job = (uint32_t)sqlite3_value_int64(values[JOB]),
               .task = sqlite3_value_int(values[TASK]),
               .submit = sqlite3_value_int64(values[SUBMIT]),
               .eligible = known_int(values[ELIGIBLE]),
               .start = known_int(values[START]),
               .end = known_int(values[END]),
               .elapsed = sqlite3_value_int64(values[ELAPSED]),
               .cpu_micros = known_int(values[CPU]),
               .mem_used = known_int(values[MEMORY])};
    if (!run.owner || !run.shape || !run.outcome) {
        sqlite3_result_error_code(context, SQLITE_CORRUPT);
        return;
    }
    set_queued(taker, &run);
    if (!run_rows_wanted(taker->query, &run))
        return;
    if (taker->query->detail == WITH_TEXT) {
        run.name = copy_text(taker, values[NAME], &taker->last_name);
        run.hosts = copy_text(taker, values[HOSTS], &taker->last_hosts);
    }
    g_array_append_val(taker->runs, run);
    if (run.outcome->flags & RUN_HAS_EXTRA)
        sqlite3_result_int(context, 1);
}

static void take_extra(Row *row, void *data) {
    const RowTaker *taker = data;
    Extra extra;
    row_record(row, 0, EXTRAS, &extra);
    g_array_index(taker->runs, Run, taker->runs->len - 1).extra = extra_copy(&extra, taker->arena);
}

static bool read_range(Ledger *ledger, const Catalog *catalog, const RunQuery *query, GArray *runs, Arena *arena,
                       GError **error) {
    g_autoptr(GRecMutexLocker) locked = g_rec_mutex_locker_new(&ledger->lock);
    if (!ledger->taker) {
        ledger->taker = g_new0(RowTaker, 1);
        sqlite3_create_function_v2(ledger->db, "take_run", ARGUMENTS, SQLITE_UTF8, ledger->taker, take_run, NULL, NULL,
                                   g_free);
    }
    *ledger->taker = (RowTaker){ledger, catalog, query, runs, arena, 0, UNKNOWN};
    const Period submitted =
        query->submitted.from < query->submitted.to ? query->submitted : (Period){INT64_MIN, INT64_MAX};
    return query_each(ledger, SQL_RUN_READ,
                      ARGS(ARG_INT(query->cluster), ARG_INT(job_key_job(query->first)),
                           ARG_SIGNED(job_key_task(query->first)), ARG_INT(job_key_job(query->last)),
                           ARG_SIGNED(job_key_task(query->last)), ARG_INT(query->detail == WITH_TEXT),
                           ARG_SIGNED(submitted.from), ARG_SIGNED(submitted.to)),
                      take_extra, ledger->taker, error);
}

/* *jobs is NULL if all between the query's keys must be read. */
static bool find_jobs(Ledger *ledger, const Catalog *catalog, const RunQuery *query, GArray **jobs, GError **error) {
    const uint32_t first = job_key_job(query->first), last = job_key_job(query->last);
    if (query->owners && first < last && !owner_index_jobs(ledger, query, catalog->by_index[OWNERS]->len, jobs, error))
        return false;
    if (*jobs || (!query->sparse && !query->only_open))
        return true;
    *jobs =
        query_jobs(ledger, query->only_open ? SQL_RUN_OPEN_REACHING : SQL_RUN_REACHING,
                   ARGS(ARG_INT(query->cluster), ARG_INT(first), ARG_INT(last), ARG_INT(query->period.from)), error);
    return *jobs != NULL;
}

bool run_rows_read(Ledger *ledger, const Catalog *catalog, const RunQuery *query, GArray *runs, Arena *arena,
                   GError **error) {
    g_autoptr(GArray) jobs = NULL;
    if (!find_jobs(ledger, catalog, query, &jobs, error))
        return false;
    if (!jobs)
        return read_range(ledger, catalog, query, runs, arena, error);
    /* Whole jobs are read, because a run's wait begins where the one before it ended. */
    RunQuery part = *query;
    for (guint i = 0; i < jobs->len; i++) {
        const uint32_t *job = &g_array_index(jobs, uint32_t, i);
        part.first = job_key(*job, INT32_MIN);
        for (; i + 1 < jobs->len && job[1] - job[0] <= NEAR_KEYS; i++)
            job++;
        part.last = job_key(*job, INT32_MAX);
        if (!read_range(ledger, catalog, &part, runs, arena, error))
            return false;
    }
    return true;
}
