/* Runs that were read from the ledger once and dealt out to piles, each of which can then be read alone, again and
 * again, in a tenth of the time. Beyond the first megabytes they are in a temporary file without a name, at about 70
 * bytes each, so memory does not grow with them. Threads may read at once. */
#pragma once

#include "sql/runs/runs.h"

typedef struct RunPiles RunPiles;

enum { PILE_NONE = UINT8_MAX };

/* Of the runs in `period`, with their text. `pile_of` gives each Owner.index a pile below `count`, or PILE_NONE; NULL
 * puts all on one. `runs` must outlive it. */
RunPiles *run_piles_new(Runs *runs, Period period, const uint8_t *pile_of, size_t count, GError **error);
void run_piles_free(RunPiles *piles);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RunPiles, run_piles_free)

/* As runs_select(), for a period within theirs. `owners` is as in a RunSelection. */
bool run_piles_each(const RunPiles *piles, size_t pile, Period period, RunDetail detail, const bool *owners,
                    RunVisitor *visit, void *data, GError **error);
