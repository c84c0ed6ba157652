/* Inserts runs through `new_runs`, a virtual table over an array. One INSERT ... SELECT for thousands of runs is about
 * twice as fast as binding their values. */
#include "sql/ledger/connection.h"
#include "sql/ledger/run_columns.h"
#include "sql/runs/owner_index.h"
#include "sql/runs/run_rows.h"
#include "sql/summaries/pieces.h"

typedef struct NewRuns {
    sqlite3_vtab table;
    sqlite3_vtab_cursor cursor;
    const Run *run, *end;
    int64_t import;
} NewRuns;

/* Sorts after any pass that has started. */
#define PASS_WAITING TIME_MAX

/* The last column of the key: what tells apart runs that have one job, task and submit time. */
static int64_t run_pass(const Run *run) {
    const bool waiting = run_is_open(run) && !run_started(run);
    if (run->task == TASK_RANGE)
        return waiting ? PASS_WAITING : g_ascii_strtoll(run->extra->range, NULL, 10);
    if (run->submit == UNKNOWN && run->end == UNKNOWN)
        return (int64_t)((((uint64_t)run->elapsed << 20 | run->outcome->index) * 1000003 + (uint64_t)run->cpu_micros) >>
                         1);
    if (run->submit != UNKNOWN && run_traits(run)->resubmits)
        return 0;
    if (waiting)
        return PASS_WAITING;
    /* Even for a run that started, and odd for one that left the queue without starting. */
    return 2 * (run_left_queue(run) - run->submit) + (run->start == UNKNOWN);
}

static void give_number(sqlite3_context *context, int64_t value) {
    if (value != UNKNOWN)
        sqlite3_result_int64(context, value);
}

static void give_text(sqlite3_context *context, const char *text) {
    if (text)
        sqlite3_result_text(context, text, (int)strlen(text), SQLITE_STATIC);
}

static void give_signed(sqlite3_context *context, int64_t value) {
    sqlite3_result_int64(context, value);
}

#define NUMBER_COLUMN(column, give, value) RUN_COLUMN_##column,
#define GIVE_COLUMN(column, give, value)                                                                               \
    case RUN_COLUMN_##column:                                                                                          \
        give(context, value);                                                                                          \
        return SQLITE_OK;

/* Those of the Extra follow. */
enum { RUN_COLUMNS(NUMBER_COLUMN) RUN_COLUMN_COUNT };

static int give_column(sqlite3_vtab_cursor *cursor, sqlite3_context *context, int column) {
    const NewRuns *rows = (const NewRuns *)cursor->pVtab;
    const Run *run = rows->run;
    const int64_t import = rows->import;
    switch (column) { RUN_COLUMNS(GIVE_COLUMN) default : break; }
    if (run->extra == &NO_EXTRA)
        return SQLITE_OK;
    const StoredField *field = &stored_fields[EXTRAS].at[column - RUN_COLUMN_COUNT];
    if (field->is_text)
        give_text(context, record_field(field, run->extra).text);
    else
        give_number(context, record_field(field, run->extra).integer);
    return SQLITE_OK;
}

static int connect_table(sqlite3 *db, void *rows, G_GNUC_UNUSED int count, G_GNUC_UNUSED const char *const *words,
                         sqlite3_vtab **table, G_GNUC_UNUSED char **message) {
    *table = rows;
    g_autofree char *declaration = query_text(SQL_RUN_NEW_RUNS);
    return sqlite3_declare_vtab(db, declaration);
}

static int plan(G_GNUC_UNUSED sqlite3_vtab *table, G_GNUC_UNUSED sqlite3_index_info *index) {
    return SQLITE_OK;
}

static int disconnect_table(G_GNUC_UNUSED sqlite3_vtab *table) {
    return SQLITE_OK;
}

static int open_cursor(sqlite3_vtab *table, sqlite3_vtab_cursor **cursor) {
    *cursor = &((NewRuns *)table)->cursor;
    return SQLITE_OK;
}

static int close_cursor(G_GNUC_UNUSED sqlite3_vtab_cursor *cursor) {
    return SQLITE_OK;
}

static int begin(G_GNUC_UNUSED sqlite3_vtab_cursor *cursor, G_GNUC_UNUSED int index, G_GNUC_UNUSED const char *name,
                 G_GNUC_UNUSED int count, G_GNUC_UNUSED sqlite3_value **values) {
    return SQLITE_OK;
}

static int advance(sqlite3_vtab_cursor *cursor) {
    enum { AHEAD = 4 };
    NewRuns *rows = (NewRuns *)cursor->pVtab;
    if (rows->end - ++rows->run > AHEAD) {
        __builtin_prefetch(rows->run[AHEAD].owner);
        __builtin_prefetch(rows->run[AHEAD].name);
    }
    return SQLITE_OK;
}

static int is_done(sqlite3_vtab_cursor *cursor) {
    const NewRuns *rows = (const NewRuns *)cursor->pVtab;
    return rows->run == rows->end;
}

static const sqlite3_module new_runs_module = {.xConnect = connect_table,
                                               .xBestIndex = plan,
                                               .xDisconnect = disconnect_table,
                                               .xOpen = open_cursor,
                                               .xClose = close_cursor,
                                               .xFilter = begin,
                                               .xNext = advance,
                                               .xEof = is_done,
                                               .xColumn = give_column};

static bool in_same_block(const Run *a, const Run *b) {
    return a->job >> BLOCK_BITS == b->job >> BLOCK_BITS && a->submit >> ERA_BITS == b->submit >> ERA_BITS;
}

static bool widen_blocks(Ledger *ledger, int64_t import, const Run *run, const Run *end, GError **error) {
    while (run < end) {
        const Run *first = run;
        Period reach = {TIME_MAX, UNKNOWN};
        for (; run < end && in_same_block(first, run); run++) {
            const Time waited_until = run_left_queue(run);
            const Time since = run->submit != UNKNOWN ? MIN(run->submit, waited_until) : waited_until;
            /* A run of no length still needs the second that it is in. */
            const Time until = MAX(run->end, (run->start != UNKNOWN ? run->start : since) + 1);
            if (since != UNKNOWN)
                reach = (Period){MIN(reach.from, since), MAX(reach.to, until)};
        }
        if (!query_run(ledger, SQL_RUN_WIDEN_BLOCK,
                       ARGS(ARG_INT(first->owner->cluster->id), ARG_INT(first->job >> BLOCK_BITS),
                            ARG_SIGNED(first->submit >> ERA_BITS), ARG_INT(reach.from), ARG_SIGNED(reach.to),
                            ARG_INT(import)),
                       error))
            return false;
    }
    return true;
}

void runs_watch(Ledger *ledger, const RunWatcher *watcher) {
    ledger->watcher = watcher;
}

/* The summaries lack what no watcher can add to them. */
static bool tell_watcher(Ledger *ledger, const Run *runs, size_t count, GError **error) {
    const RunWatcher *watcher = ledger->watcher;
    if (!watcher)
        return pieces_mark_stale(ledger, ALL_TIME, error);
    for (const Run *run = runs; run < runs + count; run++) {
        const Period reach = {MIN(run->submit, run_left_queue(run)), MAX(run->start, run->end) + 1};
        if (run->queued == UNKNOWN && !pieces_mark_stale(ledger, reach, error))
            return false;
    }
    return watcher->add(runs, count, watcher->data, error);
}

bool run_rows_finish(Ledger *ledger, GError **error) {
    return owner_index_flush(ledger, error) &&
           (!ledger->watcher || ledger->watcher->finish(ledger->watcher->data, error));
}

bool run_rows_are_in_order(const Run *first, const Run *second) {
    if (first->submit != second->submit)
        return first->submit < second->submit;
    return run_pass(first) < run_pass(second);
}

bool run_rows_insert(Ledger *ledger, int64_t import, const Run *runs, size_t count, GError **error) {
    if (count == 0)
        return true;
    if (!ledger->new_runs) {
        ledger->new_runs = g_new0(NewRuns, 1);
        sqlite3_create_module_v2(ledger->db, "new_runs", &new_runs_module, ledger->new_runs, g_free);
    }
    ledger->new_runs->run = runs;
    ledger->new_runs->end = runs + count;
    ledger->new_runs->import = import;
    size_t plain = 0;
    while (plain < count && runs[plain].extra == &NO_EXTRA)
        plain++;
    return query_run(ledger, plain == count ? SQL_RUN_INSERT_PLAIN : SQL_RUN_INSERT, NULL, error) &&
           widen_blocks(ledger, import, runs, runs + count, error) && owner_index_add(ledger, runs, count, error) &&
           tell_watcher(ledger, runs, count, error);
}

bool run_rows_remove(Ledger *ledger, int64_t import, const Run *run, bool disputed, GError **error) {
    return query_run(ledger, SQL_RUN_REMOVE,
                     ARGS(ARG_INT(run->owner->cluster->id), ARG_INT(run->job), ARG_SIGNED(run->task),
                          ARG_SIGNED(run->submit), ARG_SIGNED(run_pass(run)), ARG_INT(import), ARG_INT(disputed)),
                     error);
}
