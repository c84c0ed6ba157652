/* What more than one of Slurm's commands says in the same words. */
#pragma once

#include "ingest/site/slurm_values.h"
#include "ingest/text/listing.h"

/* The settings that `scontrol show config` prints. Nothing is said of a key that is absent, since the output is often
 * passed through grep. */
void slurm_describe_config(const Stanza *config);
/* The defaults and limits of memory, of the cluster or a partition. */
void slurm_describe_memory(About about, const Stanza *record);

/* The fact `limits` of a QOS or an association, from a line of `sacctmgr dump`, which leaves out those not set. */
void slurm_describe_limits(About about, const Stanza *options);
/* From a listing's row. It says nothing if the listing has no column of limits, or one of them was cut short. */
void slurm_describe_listed_limits(About about, Survey *survey, const Listing *listing);

/* Where scontrol and sacctmgr differ. */
typedef struct {
    const char *name, *start, *end, *nodes;
} ReservationKeys;

/* It says nothing of what the record lacks, which the other command may give. Returns the subject of the facts, which
 * the caller frees. */
char *slurm_describe_reservation(Table *facts, const Stanza *record, const ReservationKeys *keys);
