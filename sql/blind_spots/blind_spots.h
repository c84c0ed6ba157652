/* What a Slurm cluster did not record, although its exports show a zero or a figure. Its imported configuration tells,
 * and that may come before or after the runs, so runs are corrected as they are read.
 *
 * - Without gres/gpu in AccountingStorageTRES no job shows a GPU. GPUs are then unknown, except in queues that are
 * known to have none.
 * - Before 24.05.1 a step's GPU use and memory are those of its last GPU on each node. They are unknown for a run with
 *   more GPUs than nodes.
 * - No use and no memory is also what Slurm records where it cannot see the processes on a GPU. That is a measurement
 *   only on a cluster where some run has shown more. */
#pragma once

#include "sql/ledger/ledger.h"

typedef struct BlindSpots BlindSpots;

BlindSpots *blind_spots_load(Ledger *ledger, const Cluster *cluster, GError **error);
void blind_spots_free(BlindSpots *spots);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(BlindSpots, blind_spots_free)

/* For a run of that cluster: whether its Shape's 0 GPUs must be read as UNKNOWN. */
bool blind_spots_hide_gpus(const BlindSpots *spots, const Run *run);

/* Where its use of GPUs is in doubt, gives it a copy of its Extra without that, in `arena`. */
void blind_spots_hide_gpu_use(const BlindSpots *spots, Run *run, Arena *arena);

/* Appends text that changes only when the corrections do. */
void blind_spots_describe(const BlindSpots *spots, GString *text);
