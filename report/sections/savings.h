/* The review's pages on the largest savings. */
#pragma once

#include "core/finding.h"
#include "report/review.h"

typedef struct {
    const Table *totals;    /* from advice_totals() */
    const GArray *findings; /* of Finding, ranked */
    bool any_measured;
} Savings;

void savings_draw(Review *review, const Savings *savings, const Settings *settings);
