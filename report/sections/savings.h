/* The review's pages on the largest savings. */
#pragma once

#include "core/finding.h"
#include "report/review.h"

typedef struct {
    const Table *totals;    /* from advice_totals() */
    const GArray *findings; /* of Finding, ranked */
    double idle_share;      /* the hours of idle_cpus, as a part of all allocated CPU-hours */
} Savings;

void savings_draw(Review *review, const Savings *savings, const Settings *settings);
