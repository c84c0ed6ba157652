/* The review's pages on cost and budgets. */
#pragma once

#include "core/cost.h"
#include "report/review.h"

/* `currency` may be NULL. */
void cost_pages(Review *review, const Cost *cost, const char *currency, int decimals);
