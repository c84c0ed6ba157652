/* A period's runs, summed into quantities of each resource at each price. No amount is worked out here. */
#pragma once

#include "analyze/billing/charges.h"
#include "analyze/measure/grouping.h"

/* Quantities of CPU time. `imported` is counted apart from the rest, as a check on them. */
typedef struct {
    Wide imported, by_treatment[TREAT_COUNT];
    Wide prepaid; /* the part of what is billed that allocations paid for */
} CpuTime;

void cpu_time_add(CpuTime *sum, const CpuTime *more);
/* With that many decimals. */
Reconciliation cpu_time_reconcile(const CpuTime *time, int places);

/* What an account held of the unit of one of its allocations. */
typedef struct {
    Wide quantity;
    bool incomplete; /* the export of some runs does not say */
} UnitUsage;

/* One account in a slice of time in which its allocations and funds do not change. With prepaid ones, a day at most. */
typedef struct {
    BillingAccount *account;
    Period period;
    Time first;       /* when its first run in the slice began */
    UnitUsage *units; /* for each of account->allocations; NULL if it has none */
} AccountSlice;

/* The runs of such a slice that the bill does not tell apart. */
typedef struct {
    AccountSlice *slice;
    size_t group;            /* as Line.group */
    bool selected;           /* they pass the filter. Others are only there because they draw on allocations. */
    const char *reservation; /* whose unused time this is, in place of runs; interned */
    CpuTime cpu_time;
    Wide billed_gpus;             /* a quantity */
    int64_t runs_with_suspension; /* billed, and perhaps for suspended time too */
    GArray *charges;              /* of Charge, one for each rate and doubt */
} UsageCell;

typedef struct {
    Period period;
    ChargerSpec terms;
    const Filter *filter; /* may be NULL */
    bool selects_nothing; /* only what allocations are used for is wanted */
    const bool *owners;   /* by Owner.index: if not NULL, the allocations of no others matter */
    Grouping *grouping;   /* for the scope's period; may be NULL */
    bool amounts_only;    /* on today's terms, and for no invoice or note, so that summaries may stand for the runs */
    const Owner *const *stand_ins; /* with `selects_nothing`: from bill_stand_ins(), or NULL */
} BillQuery;

typedef struct {
    Period period;
    Charger *charger;
    GPtrArray *slices; /* of AccountSlice * */
    GPtrArray *cells;  /* of UsageCell * */
    Table *runaways;
    GError *clash;               /* the first run that both `billing` and another row price; may be NULL */
    bool undated;                /* some runs have no dates */
    int64_t open_unlimited;      /* billed runs that have not ended, and have no time limit of their own */
    bool unclaimed_reservations; /* unused time is to be charged, but some names nobody who pays */
} BillUsage;

/* It takes no notice of the scope's period and filter. */
BillUsage *bill_usage_new(const Scope *scope, const BillQuery *query, GError **error);
void bill_usage_free(BillUsage *usage);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(BillUsage, bill_usage_free)

/* By Owner.index: the first owner that has the same prices, payer and allocations, and whose account can take its
 * summaries. The caller frees the array. */
const Owner **bill_stand_ins(const Runs *runs, const ProjectList *projects);

/* Whether the filter passes a run that is charged to `account`. */
bool bill_filter_passes(const Filter *filter, const BillingAccount *account, const Run *run);

/* The same for an Owner that is not the ledger's. Without a `run`, only conditions on owners count. */
bool bill_filter_passes_derived(const Filter *filter, const Owner *owner, const Run *run);

/* The selected cells, sorted as by g_ptr_array_sort(). */
GPtrArray *bill_usage_cells(const BillUsage *usage, GCompareFunc compare);

/* Over the selected cells. */
CpuTime bill_usage_cpu_time(const BillUsage *usage);

/* The names, interned, of the projects whose usage is held because they are not listed. */
GPtrArray *bill_usage_unlisted(const BillUsage *usage);
