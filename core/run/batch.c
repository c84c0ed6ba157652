#include "core/run/batch.h"

enum { BATCH_RUNS = 4096, BATCH_SNAPSHOT_ROWS = 50000, BATCH_BYTES = 4 << 20, RECORDS_BYTES = 16 << 20 };

struct Sink {
    BatchConsumer *consume;
    void *data;
    Batch *batch;
    Records *records;
    GPtrArray *clusters; /* those met, kept with `records` */
    size_t snapshot_rows;
    size_t scale; /* of BATCH_RUNS and BATCH_BYTES */
    bool stopped;
};

static void clear_snapshot(void *snapshot) {
    table_free(((Snapshot *)snapshot)->rows);
}

static Batch *batch_new(Records *records) {
    Batch *batch = g_new0(Batch, 1);
    batch->records = records_ref(records);
    batch->runs = g_array_sized_new(FALSE, FALSE, sizeof(ReadRun), BATCH_RUNS);
    batch->snapshots = g_array_new(FALSE, FALSE, sizeof(Snapshot));
    g_array_set_clear_func(batch->snapshots, clear_snapshot);
    batch->rejects = g_array_new(FALSE, FALSE, sizeof(Remark));
    batch->notes = g_array_new(FALSE, FALSE, sizeof(Remark));
    batch->arena = arena_new();
    return batch;
}

void batch_free(Batch *batch) {
    if (!batch)
        return;
    g_array_unref(batch->runs);
    g_array_unref(batch->snapshots);
    g_array_unref(batch->rejects);
    g_array_unref(batch->notes);
    records_unref(batch->records);
    arena_free(batch->arena);
    g_free(batch);
}

Sink *sink_new(BatchConsumer *consume, void *data) {
    Sink *sink = g_new0(Sink, 1);
    *sink =
        (Sink){.consume = consume, .data = data, .records = records_new(), .clusters = g_ptr_array_new(), .scale = 1};
    sink->batch = batch_new(sink->records);
    return sink;
}

void sink_close(Sink *sink) {
    sink->consume(sink->batch, sink->data);
    records_unref(sink->records);
    g_ptr_array_unref(sink->clusters);
    g_free(sink);
}

static bool hand_over_if_full(Sink *sink) {
    if (sink->batch->runs->len >= sink->scale * BATCH_RUNS || sink->snapshot_rows >= BATCH_SNAPSHOT_ROWS ||
        arena_size(sink->batch->arena) >= sink->scale * BATCH_BYTES) {
        sink->stopped |= !sink->consume(sink->batch, sink->data);
        if (arena_size(records_arena(sink->records)) > RECORDS_BYTES) {
            records_unref(sink->records);
            sink->records = records_new();
            g_ptr_array_set_size(sink->clusters, 0);
        }
        sink->batch = batch_new(sink->records);
        sink->snapshot_rows = 0;
    }
    return !sink->stopped;
}

static const Cluster *keep_cluster(Sink *sink, const Cluster *cluster) {
    for (guint i = sink->clusters->len; i-- > 0;) {
        const Cluster *kept = sink->clusters->pdata[i];
        if (kept->scheduler == cluster->scheduler && g_strcmp0(kept->name, cluster->name) == 0)
            return kept;
    }
    Arena *arena = records_arena(sink->records);
    Cluster *kept = arena_copy(arena, cluster, sizeof *cluster);
    kept->name = arena_text(arena, cluster->name);
    g_ptr_array_add(sink->clusters, kept);
    return kept;
}

bool sink_run(Sink *sink, const Run *run, int64_t line) {
    Arena *arena = sink->batch->arena;
    ReadRun read = {*run, line};
    read.run.extra = extra_copy(run->extra, arena);
    records_keep_run(sink->records, keep_cluster(sink, run->owner->cluster), &read.run);
    read.run.name = arena_text(arena, run->name);
    read.run.hosts = arena_text(arena, run->hosts);
    g_array_append_val(sink->batch->runs, read);
    return hand_over_if_full(sink);
}

void sink_expect_runs_of_job(Sink *sink, size_t count) {
    sink->scale = MAX(sink->scale, count / BATCH_RUNS);
}

bool sink_snapshot(Sink *sink, Snapshot snapshot) {
    snapshot.cluster.name = arena_text(sink->batch->arena, snapshot.cluster.name);
    /* Even an empty table holds a block of memory. */
    sink->snapshot_rows += table_row_count(snapshot.rows) + 500;
    g_array_append_val(sink->batch->snapshots, snapshot);
    return hand_over_if_full(sink);
}

G_GNUC_PRINTF(4, 0)
static void add_remark(Sink *sink, GArray *remarks, Remark remark, const char *format, va_list args) {
    g_autofree char *text = g_strdup_vprintf(format, args);
    Arena *arena = sink->batch->arena;
    remark.text = arena_text(arena, text);
    remark.header.at = arena_span(arena, remark.header);
    remark.record.at = arena_span(arena, remark.record);
    g_array_append_val(remarks, remark);
    hand_over_if_full(sink);
}

void sink_reject(Sink *sink, int64_t line, Span header, Span record, const char *format, ...) {
    va_list args;
    va_start(args, format);
    add_remark(sink, sink->batch->rejects, (Remark){.line = line, .header = header, .record = record}, format, args);
    va_end(args);
}

void sink_note(Sink *sink, int64_t line, const char *format, ...) {
    va_list args;
    va_start(args, format);
    add_remark(sink, sink->batch->notes, (Remark){.line = line}, format, args);
    va_end(args);
}

void sink_doubt_completeness(Sink *sink) {
    sink->batch->incomplete = true;
}
