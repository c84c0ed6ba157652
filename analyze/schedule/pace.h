/* Keeps work that is done again and again within a budget, by leaving more of the cluster's time between repeats when
 * they are dear. It counts steps and not the processor's time, so the same input always gives the same answer. */
#pragma once

#include "core/time/clock.h"

#include <math.h>

typedef struct {
    double seconds_a_step;
    double saved;        /* the most seconds of a quiet time that a busy one may spend */
    double paid;         /* the moment up to which the budget is spent */
    int64_t longest_gap; /* seconds, whatever the budget */
} Pace;

/* `steps` are spread over `period`. */
static inline Pace pace_new(Period period, double steps) {
    const double seconds = (double)(period.to - period.from);
    return (Pace){seconds / steps, seconds / 50, 0, 15 * MINUTE};
}

/* Counts `steps` that were taken at `now`, and returns the earliest moment for more. */
static inline Time pace_spend(Pace *pace, Time now, double steps) {
    pace->paid = fmax(pace->paid, (double)now - pace->saved) + steps * pace->seconds_a_step;
    pace->paid = fmin(pace->paid, (double)(now + pace->longest_gap));
    return MAX(now + 1, (Time)pace->paid);
}
