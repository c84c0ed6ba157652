/* Fairshare: the scheduler's factors at one moment, and each account's share against its use over the period.
 * docs/fairshare.md gives the formulas and the columns. */
#pragma once

#include "analyze/measure/scope.h"
#include "analyze/site/site.h"
#include "analyze/waiting/wait_scan.h"

typedef struct {
    Time at;                 /* UNKNOWN for the end of the period */
    Sharing algorithm;       /* SHARING_UNKNOWN for what each cluster uses */
    int64_t trial_half_life; /* seconds, to try beside the real one; or UNKNOWN */
    const GArray *proposal;  /* of Snapshot: shares to try beside the real ones; or NULL */
    bool history;            /* whether to fill `trend` and `suggestions` */
    bool predict;            /* whether to work out the effect of those; see effects.h */
} FairshareRequest;

/* In each table, `cluster` and `queue` say which share tree a row belongs to. */
typedef struct {
    Table *trees;       /* one row for each, busiest first */
    Table *nodes;       /* each account, and each user in an account */
    Table *trend;       /* each account in each of up to twelve months */
    Table *suggestions; /* changes of shares that sustained demand would justify */
    Table *caveats;     /* what the reader must be told: an N_() `format`, and the `cluster` and `detail` for its %s */
} Fairshare;

Fairshare *fairshare_analyze(const Scope *scope, const FairshareRequest *request, GError **error);
void fairshare_free(Fairshare *fairshare);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Fairshare, fairshare_free)

/* The same in two steps, for a caller that shares `waits`, which is of the same scope, with other analyses. Both must
 * outlive the work. */
typedef struct FairshareWork FairshareWork;

FairshareWork *fairshare_begin(const Scope *scope, const FairshareRequest *request, WaitScan *waits, GError **error);
Fairshare *fairshare_finish(FairshareWork *work, GError **error);
void fairshare_work_free(FairshareWork *work);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FairshareWork, fairshare_work_free)
