/* Goes through the time before a bill, in order: what each stretch used of the allocations, and what is still due for
 * each invoiced period.
 *
 * An invoiced period is assessed on its frozen terms. So is time before it that was never invoiced, so that no change
 * to today's lists can alter what that period found left. Time after the last one is on today's terms.
 *
 * The result for an invoiced period is stored with a digest of all that it rested on. While that digest and the runs
 * stay the same, the period is not read again. */
#pragma once

#include "analyze/billing/assessment.h"
#include "analyze/billing/tariff.h"
#include "sql/billing/invoices.h"

typedef enum {
    HISTORY_BUDGETS = 1 << 0, /* count budgets too, not only what is prepaid */
    HISTORY_DUES = 1 << 1,    /* find what is still due */
} BillHistoryFlag;

typedef struct {
    const Scope *scope;
    const Tariff *tariff;
    unsigned flags;          /* BillHistoryFlag bits */
    GPtrArray *issued;       /* of IssuedPeriod *: all in the ledger */
    GArray *one_offs;        /* of IssuedLine: all in the ledger */
    GArray *job_credits;     /* of JobCredit: those in the ledger, then those that are new */
    GPtrArray *unfound_jobs; /* of char *: why a row of the credits list gives no JobCredit */
    GArray *today;           /* of Edition: one, with today's terms */
    QueueLimits *queue_limits;
    int64_t mark; /* of the runs as they are now */

    Time reached; /* how far it has been gone through */
    Meters *meters;
    GArray *due;                /* of Line: adjustments */
    GHashTable *reached_payers; /* a set: those whose usage an edition took over that is not stored yet */
    GPtrArray *notes;           /* of char * */
    GArray *pending_one_offs;   /* of Line, or NULL: charges on no invoice yet, which then draw on prepaid money */
    const bool *owners;         /* as BillQuery.owners, for the time on today's terms */
} BillHistory;

/* Rows of the credits list that name a job count if they are dated before `until`. The scope's filter is ignored. */
BillHistory *bill_history_new(const Scope *scope, const Tariff *tariff, unsigned flags, Time until, GError **error);
void bill_history_free(BillHistory *history);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(BillHistory, bill_history_free)

/* Goes through the invoiced time before `until`. */
bool bill_history_advance(BillHistory *history, Time until, GError **error);
/* The same, and then on to `until` itself on today's terms. */
bool bill_history_catch_up(BillHistory *history, Time until, GError **error);

/* What runs are charged by, under `editions`. */
ChargerSpec bill_history_terms(const BillHistory *history, const GArray *editions, Purpose purpose);

/* Reads the editions of an invoiced period. Usage that was held because it had no payer, and has one on today's list,
 * gets an edition with the period's prices and today's other lists. */
bool bill_history_read_editions(BillHistory *history, IssuedPeriod *issued, GError **error);

/* Goes through one period from history->reached, whether or not it is issued yet, and adds what is due for it to
 * history->due. It is charged `one_offs` (of Line; may be NULL) besides those that stand on its invoices. */
Assessment *bill_history_settle(BillHistory *history, IssuedPeriod *issued, const GArray *one_offs, GError **error);

void bill_history_note(BillHistory *history, const char *format, ...) G_GNUC_PRINTF(2, 3);
void bill_history_copy_notes(const BillHistory *history, Table *table);
