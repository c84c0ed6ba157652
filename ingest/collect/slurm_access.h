/* What Slurm lets this user see. Its commands leave out what PrivateData hides or PurgeJobAfter has removed, and say
 * nothing of it. Each question is put to Slurm once, when its answer is first needed. */
#pragma once

#include "ingest/collect/fetch.h"

typedef struct SlurmAccess SlurmAccess;

SlurmAccess *slurm_access_new(const Spool *spool, Time now);
void slurm_access_free(SlurmAccess *access);

/* Fails, with the cure, unless there is proof that `program` shows all of `data`, which is a word of PrivateData.
 * For sacct and sacctmgr that is "jobs" or "users"; they refuse the other kinds aloud. */
bool slurm_access_check(SlurmAccess *access, const char *program, const char *data, GError **error);

typedef struct {
    int64_t window_seconds; /* the most that one sacct should ask for */
    Time whole_from;        /* jobs before this may have been purged; 0 if none are */
} SlurmLimits;

bool slurm_access_limits(SlurmAccess *access, SlurmLimits *limits, GError **error);
