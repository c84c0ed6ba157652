/* What the review says about how LSF's reservations were read. */
#pragma once

#include "report/review.h"

/* The table is that of analyze/assumptions.h. */
void assumptions_write(Review *review, const Table *clusters);
