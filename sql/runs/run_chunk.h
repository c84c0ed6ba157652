/* Some runs as bytes, for a temporary file. Their owners, shapes and outcomes are kept as addresses, so the bytes are
 * of use only to this process, while the Runs that they came from is open. */
#pragma once

#include "sql/runs/run_rows.h"

/* What a chunk's bytes hold, and how they are divided. The text comes last, so that it need not be read. */
typedef struct {
    uint32_t runs, number_bytes, text_bytes;
    Period reach; /* no run is in a period that does not touch this */
} RunChunk;

/* Collects runs for one chunk after another. */
typedef struct ChunkWriter ChunkWriter;

ChunkWriter *chunk_writer_new(size_t most_runs);
void chunk_writer_free(ChunkWriter *writer);

/* Returns whether the chunk is now full. */
bool chunk_writer_add(ChunkWriter *writer, const Run *run);

/* Appends the chunk to `bytes`, and begins the next. */
RunChunk chunk_writer_take(ChunkWriter *writer, GByteArray *bytes);

/* Writes the runs that the query wants to `runs`, which has room for all, and returns how many. It takes no notice of
 * the query's cluster and keys. Their text points into `bytes`, and their Extra into `arena`. */
size_t run_chunk_read(RunChunk chunk, const uint8_t *bytes, const RunQuery *query, Run *runs, Arena *arena);
