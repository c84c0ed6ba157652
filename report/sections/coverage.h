/* What the review says about missing data: in full on the closing page, and as a warning on the first. */
#pragma once

#include "report/review.h"

/* The tables are those of analyze/coverage.h. */
void coverage_write(Review *review, const Table *clusters, const Table *gaps, int64_t rejected_rows);
