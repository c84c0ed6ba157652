/* Sums by owner for days and months, held in a bounded amount of memory on their way into the ledger's pieces. */
#pragma once

#include "analyze/measure/sums.h"
#include "sql/summaries/pieces.h"

typedef struct SummaryBuffer SummaryBuffer;

SummaryBuffer *summary_buffer_new(Ledger *ledger);
/* Drops what has not been written. */
void summary_buffer_free(SummaryBuffer *buffer);

/* Adds what a run that has ended did in `days`, to each day and its month. */
void summary_buffer_add_run(SummaryBuffer *buffer, const Run *run, Period days);
/* A hint that the run will soon be added. */
void summary_buffer_expect(SummaryBuffer *buffer, const Run *run);

/* Writes what was last added to longest ago, if the buffer has outgrown its bound. */
bool summary_buffer_trim(SummaryBuffer *buffer, GError **error);
bool summary_buffer_flush(SummaryBuffer *buffer, GError **error);

/* Replaces the pieces of `kind` for one day or month with the sum of those of `source`. */
bool summary_buffer_join(Ledger *ledger, PieceKind kind, Period stretch, PieceKind source, GError **error);
