/* Where a reader puts what it finds. A sink gathers it into batches for the ledger, and copies all that it is given.
 * Text may be any bytes: the sink makes it valid UTF-8. */
#pragma once

#include "core/run/run.h"
#include "core/table/table.h"

/* What a scheduler's configuration or queue looked like at one moment. */
typedef struct {
    Cluster cluster;
    const char *kind; /* static text. sql/site/snapshots.c says where its rows go. */
    Time at;          /* UNKNOWN if the file does not say; the import then uses --at, or now */
    Table *rows;
} Snapshot;

typedef struct Sink Sink;

/* `line` is where the run's record begins. The ledger finds the cluster by its name and scheduler, and sets `queued`.
 * Returns false if the import has been given up, when the reader should just return true. */
bool sink_run(Sink *sink, const Run *run, int64_t line);

/* Says that one submission may have had this many runs so far. The ledger reads them all back for each batch, so
 * batches grow as large, which keeps the work in proportion to the runs. */
void sink_expect_runs_of_job(Sink *sink, size_t count);

/* Takes over snapshot.rows. Returns false as sink_run() does. */
bool sink_snapshot(Sink *sink, Snapshot snapshot);

/* A record that cannot be read. The ledger keeps `record` with the cause, and the import ends with status 3. `header`
 * is whatever must precede the record for it to be read again by itself; it may be empty. */
void sink_reject(Sink *sink, int64_t line, Span header, Span record, const char *format, ...) G_GNUC_PRINTF(5, 6);

/* Something that the person importing should know. `line` is 0 for the file as a whole. */
void sink_note(Sink *sink, int64_t line, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* The file was cut off, or the command that wrote it failed. It then does not count as covering any time. */
void sink_doubt_completeness(Sink *sink);
