/* Reads blocks of runs on other threads while the caller visits the one before. */
#pragma once

#include "sql/runs/record_shelf.h"
#include "sql/runs/run_rows.h"

typedef struct {
    Ledger *ledger;
    RecordShelf *shelf;
    GHashTable *blind_spots; /* a cluster's id to its BlindSpots */

} BlockSource;

/* Visits the runs of each RunQuery of `reads` in turn, on the calling thread. */
bool block_scan(const BlockSource *source, const GArray *reads, RunVisitor *visit, void *data, GError **error);
