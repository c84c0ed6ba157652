/* Invoiced periods, and the terms that are frozen with them. Functions that store run inside the caller's transaction.
 */
#pragma once

#include "core/money/credits.h"
#include "core/money/terms.h"
#include "sql/ledger/ledger.h"

/* What was drawn from one term of an allocation, or counted against it, in one stretch of time. */
typedef struct {
    const char *key; /* Allocation.key */
    AllocationKind kind;
    Time term; /* its start; 0 if the allocation has only one */
    Period when;
    Wide used;        /* as allocation_size() */
    unsigned omitted; /* Omission bits */
    Wide demand;      /* what usage would have drawn, had there been enough; forecasts rest on it */
} Draw;

/* What was found when a period's runs were last read. */
typedef struct {
    int64_t mark;      /* from imports_change_mark(); UNKNOWN if they must be read again */
    Time since;        /* the runs from here on were read */
    const char *basis; /* interned: a digest of all else that the result rested on */
    bool unlisted;     /* some usage had no payer */
    bool settled;      /* nothing more was due */
    GArray *draws;     /* of Draw; NULL until they are read or found */
} PeriodCheck;

typedef struct {
    int64_t id; /* UNKNOWN for one that is not issued yet */
    Period period;
    GArray *editions; /* of Edition; NULL until periods_read_editions() */
    PeriodCheck check;
    bool read_again; /* `check` is newer than the ledger's */
} IssuedPeriod;

void issued_period_free(IssuedPeriod *issued);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(IssuedPeriod, issued_period_free)

/* Of IssuedPeriod *, in time order. */
GPtrArray *periods_issued(Ledger *ledger, GError **error);
/* The first of those that has time in common with `period`, or NULL. */
IssuedPeriod *periods_overlapping(const GPtrArray *issued, Period period);

/* If payers are waiting to be charged again, the last edition is theirs, and borrows the lists of `today`. */
bool periods_read_editions(Ledger *ledger, IssuedPeriod *issued, const Terms *today, GError **error);
bool periods_read_draws(Ledger *ledger, IssuedPeriod *issued, GError **error);

/* Stores a period that is new, and gives it its id. Stores its editions that are new, and its check if that is. */
bool periods_store(Ledger *ledger, IssuedPeriod *issued, Time now, GError **error);

/* From the next invoice on, the period is charged to `payer` on the terms of that day. NULL stands for everyone. */
bool periods_release(Ledger *ledger, int64_t period, const char *payer, GError **error);

/* The prepaid allocations of all editions, each in its latest form. */
AllocationList *periods_known_allocations(Ledger *ledger, GError **error);

/* Of JobCredit. */
GArray *periods_job_credits(Ledger *ledger, GError **error);
bool periods_store_job_credit(Ledger *ledger, const JobCredit *credit, GError **error);

/* *name is what the cluster that was once called `former` is called now, else NULL. The caller frees it. */
bool periods_renamed_cluster(Ledger *ledger, const char *former, char **name, GError **error);

/* Records that `login` accepted an objection. */
bool periods_store_accepted(Ledger *ledger, int64_t period, const char *kind, const char *detail, const char *login,
                            GError **error);
/* Columns: kind, detail, login. */
Table *periods_accepted(Ledger *ledger, int64_t period, GError **error);
/* Whether that very objection was accepted for any period. */
bool periods_was_accepted(Ledger *ledger, const char *kind, const char *detail, bool *accepted, GError **error);
