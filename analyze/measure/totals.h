/* The engine: splits runs over time, sorts the parts into groups, and keeps the Sums of each group.
 *
 * totals_scan() is the one place that turns a question into sums. The stored summaries answer it there, unless it has
 * a key or filter on single runs, or a slice that is not made of whole days. A hook still sees every run. */
#pragma once

#include "analyze/measure/grouping.h"
#include "analyze/measure/sums.h"

/* A run's part in one group. */
typedef struct {
    const Run *run;
    Period slice;
    RunPart part;         /* all zeros if it only waited in the slice */
    const char *resource; /* with the key `resource`; else NULL */
    ResourceUse use;      /* of that resource, else of CPUs */
    Sums *sums;
    void *own; /* the group's TotalsQuery.own_size bytes, which begin as zeros */
} Contribution;

/* Adds what only one area can work out, such as who is to blame. */
typedef void TotalsHook(const Contribution *contribution, const void *data);

/* List prices, for estimates. A bill keeps exact arithmetic of its own. */
typedef struct {
    const GArray *terms; /* all time, in slices within which no price changes */
    /* Of one unit for an hour; NAN if it has no price. `gpu` is asked for GPUs of no known type. */
    double (*hourly)(const Owner *owner, const char *resource, Time time, const void *data);
    const void *data;
} Pricer;

typedef struct {
    GroupingSpec groups;
    const char *resources; /* with the key `resource`: as for resource_set_new() */
    const Pricer *pricer;  /* with that key too: adds the amounts; may be NULL */
    bool with_waiting;     /* a run also counts where it only waited, and `waited` is summed */
    bool with_users;       /* distinct users are counted */
    bool only_cpu;         /* `memory` and `gpu` are not needed */
    TotalsHook *hook;      /* may be NULL */
    const void *hook_data;
    size_t own_size;
} TotalsQuery;

typedef struct Totals Totals;

/* Of the scope's runs. It copies the Scope, but what that points to must outlive it. */
Totals *totals_scan(const Scope *scope, const TotalsQuery *query, GError **error);
void totals_free(Totals *totals);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Totals, totals_free)

/* The same in steps, for a caller that feeds several from one scan, which must have every run of the scope. Those that
 * the filter leaves out are passed over. */
Totals *totals_begin(const Scope *scope, const TotalsQuery *query, GError **error);

/* With nothing from the summaries, for sums of waits or of some runs only. */
Totals *totals_new(const Scope *scope, const TotalsQuery *query, GError **error);
/* A RunVisitor, whose data is a Totals. */
void totals_add_runs(const Run *batch, size_t count, void *data);
/* In place of that, for keys on waits: sums `waited` and `jobs` over the parts of one run's wait. */
void totals_add_waits(const Run *run, const WaitPart *parts, size_t count, void *data);

/* Totals that were made `by_owner`, by `keys` on owners instead. A hook's own sums are not carried over. */
Totals *totals_regroup(const Totals *totals, const char *keys, GError **error);

const Scope *totals_scope(const Totals *totals);
Grouping *totals_grouping(const Totals *totals);
size_t totals_count(const Totals *totals);
static inline const Group *totals_group(const Totals *totals, size_t group) {
    return grouping_group(totals_grouping(totals), group);
}
/* A group of UNKNOWN, or one to which nothing was added, gives zeros; its own sums are NULL. */
const Sums *totals_sums(const Totals *totals, int64_t group);
const void *totals_own(const Totals *totals, int64_t group);
/* The sums of the group that grouping_look_up() finds. */
const Sums *totals_of_owner(const Totals *totals, const Owner *owner, size_t slice);
/* UNKNOWN if the group's runs name no user. */
int64_t totals_users(const Totals *totals, size_t group);
/* Over all groups. */
Sums totals_whole(const Totals *totals);
