/* For each block of job numbers, which owners each job has had runs under, in two or three bytes a job. An index of
 * SQLite's own would take six times the room, and a third of an import's time.
 *
 * It only grows: a job that is listed need not have such a run any more. So nothing is done to it when runs are
 * changed, taken away or put back. */
#pragma once

#include "sql/runs/run_rows.h"

/* Notes runs of one cluster as they are stored. Some are held in memory until owner_index_flush(). */
bool owner_index_add(Ledger *ledger, const Run *runs, size_t count, GError **error);
bool owner_index_flush(Ledger *ledger, GError **error);

/* For a query of one block that has `owners`, of which there are `owner_count`: sets *jobs to a GArray of the uint32_t
 * jobs that may have such runs, in order. It is NULL where reading the whole block is as quick, or the only way. */
bool owner_index_jobs(Ledger *ledger, const RunQuery *query, size_t owner_count, GArray **jobs, GError **error);
