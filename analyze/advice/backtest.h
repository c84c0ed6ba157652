/* Tries the rules on the site's own history: each of the last months' jobs against what would have been suggested at
 * the end of the month before. */
#pragma once

#include "analyze/advice/past.h"

/* Of one kind of finding. Hours are in its unit. */
typedef struct {
    int64_t jobs, hurt;    /* later jobs that a suggestion covered, and those that needed more */
    double promised_hours; /* what the suggestions would have freed in their own months */
    double freed_hours;    /* what they would have freed in the later jobs that they did not hurt */
} Hindsight;

typedef struct {
    Period period; /* of the later jobs */
    Hindsight kinds[FINDING_CUT_COUNT];
} Backtest;

Backtest backtest_begin(const AdvicePast *history);

/* Adds the lot's owners that pass the scope's filter. `history` must have been read for everyone in it. */
bool backtest_add(const AdviceContext *context, const AdvicePast *history, AdviceLot lot, Backtest *result,
                  GError **error);
