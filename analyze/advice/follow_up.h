/* What became of advice that was delivered. */
#pragma once

#include "analyze/advice/advice.h"

/* What to keep of a finding when it is delivered. Its text is the finding's. */
FollowUp follow_up_begin(const Finding *finding);

/* Fills in the rest from the period of `advice`: from the family of that name that was submitted last, in the same
 * queue if there is one. Returns false if no job of that name ran. */
bool follow_up_finish(FollowUp *follow_up, const Advice *advice, const Filter *filter);
