/* Runs that were read from the ledger once and dealt out to piles, each of which can then be read alone, again and
 * again, in a tenth of the time. Beyond the first megabytes they are in a temporary file without a name, at about 70
 * bytes each, so memory does not grow with them. Threads may read at once. */
#pragma once

#include "sql/runs/runs.h"

typedef struct RunPiles RunPiles;

/* `pile_of` gives each Owner.index a pile below `count`, and lasts until it is closed; NULL puts all on one. The Runs
 * that the runs come from must outlive it. */
RunPiles *run_piles_new(const uint8_t *pile_of, size_t count);
void run_piles_free(RunPiles *piles);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RunPiles, run_piles_free)

/* A RunVisitor, whose data is a RunPiles. */
void run_piles_add(const Run *batch, size_t count, void *data);

/* After the last of those, and before it is read. False if the file could not take them. */
bool run_piles_close(RunPiles *piles, GError **error);

/* As runs_select(). `owners` is as in a RunSelection. */
bool run_piles_each(const RunPiles *piles, size_t pile, Period period, RunDetail detail, const bool *owners,
                    RunVisitor *visit, void *data, GError **error);
