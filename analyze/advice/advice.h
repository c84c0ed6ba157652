/* The findings on every family of runs in a period. The runs are dealt out to lots of a few people each. A lot is
 * read for the period's families, and once more, with the months before, for the evidence on those that are faulty. */
#pragma once

#include "analyze/advice/backtest.h"
#include "core/money/rates.h"

typedef struct {
    GPtrArray *findings; /* of const Finding *: by worth, then by share of the cluster */
    const Waste *waste;
    bool any_measured; /* without measurements, having no findings proves nothing */
    Backtest backtest; /* if it was asked for */
    /* Its own: */
    AdviceContext *context;
    Arena *arena;
    GHashTable *index, *by_owner;
} Advice;

typedef struct {
    const RateCard *card;     /* may be NULL */
    const void *const *parts; /* by Owner.index: owners with different values share no finding; may be NULL */
    bool with_backtest;
    bool only_listed; /* spares the index that the functions on runs and owners need */
} AdviceQuery;

/* What `scope` points to must outlive it. */
Advice *advice_ask(const Scope *scope, const AdviceQuery *query, GError **error);

static inline Advice *advice_new(const Scope *scope, const RateCard *card, GError **error) {
    return advice_ask(scope, &(AdviceQuery){card}, error);
}

void advice_free(Advice *advice);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Advice, advice_free)

/* Makes the index that the next three need. advice_ask() calls it, unless its query is `only_listed`. */
void advice_make_index(Advice *advice);

/* The findings whose jobs include `run`, which was read WITH_TEXT: a GPtrArray of const Finding *, ranked. */
GPtrArray *advice_findings_on(const Advice *advice, const Run *run);

/* The same for the findings whose example belongs to one of `owners` (of Owner *). */
GPtrArray *advice_findings_of(const Advice *advice, const GPtrArray *owners);

/* For a whole job. Each is UNKNOWN if it stays as it was. */
typedef struct {
    int64_t cpus, nodes, mem_bytes, gpus;
} Request;

/* What `run`, which was read WITH_TEXT, would ask for if its user followed every suggestion. */
Request advice_request_for(const Advice *advice, const Run *run);

/* The first few queues, with commas between, in which CPUs or memory are called idle although nothing shows whether
 * they give only whole nodes; NULL if there are none. The caller frees it. */
char *advice_unknown_queues(const Advice *advice);

/* A row for each kind that was found: finding, users, families, jobs, wasted_hours, unit, amount, share and
 * freed_hours. Kinds overlap, so the rows must not be added up. */
Table *advice_totals(const Advice *advice, const Settings *settings);

/* For sorting: the larger first, by worth, then by share of the cluster. */
int advice_stake_order(FindingStake a, FindingStake b);

/* For sorting. NAN counts as 0. */
static inline int advice_larger_first(double a, double b) {
    a = isnan(a) ? 0 : a;
    b = isnan(b) ? 0 : b;
    return COMPARE(b, a);
}
