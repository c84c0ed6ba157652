/* What has been used of each term of each allocation, as a period's history is gone through in order of time. */
#pragma once

#include "sql/billing/periods.h"

typedef struct Meters Meters;

Meters *meters_new(void);
void meters_free(Meters *meters);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Meters, meters_free)

void meters_add(Meters *meters, Draw draw);

/* As in a Draw. */
typedef struct {
    Wide used, demand;
    unsigned omitted;
} MeterCount;

/* meters_add() for one term of `allocation`. */
void meters_count(Meters *meters, const Allocation *allocation, Period term, Period when, MeterCount counted);

Wide meters_used(const Meters *meters, const Allocation *allocation, Period term);

/* As Draw.term. One that does not renew stays the same when its dates are changed. */
static inline Time meters_term_id(const Allocation *allocation, Period term) {
    return allocation->every ? term.from : 0;
}

/* Of Draw: all that was added, in order, with one for each term and stretch of time. */
const GArray *meters_log(const Meters *meters);

/* Changes whenever what is left of any prepaid allocation does. */
uint64_t meters_prepaid_digest(const Meters *meters);
