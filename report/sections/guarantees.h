/* The review's page on LSF's guaranteed pools. */
#pragma once

#include "report/review.h"

/* `table` is that of the guarantees view, and has rows. */
void guarantees_write(Review *review, const Table *table);
