/* The review's section on how long jobs waited and why. */
#pragma once

#include "core/waiting_tables.h"
#include "report/review.h"

void waiting_write(Review *review, const WaitingTables *waiting);
