/* The review's headline figures and its section on usage and efficiency. */
#pragma once

#include "core/overview.h"
#include "report/review.h"

/* Page one's figures, and the findings that they give. */
void headline_write(Review *review, const Overview *overview);

void efficiency_write(Review *review, const Overview *overview);
