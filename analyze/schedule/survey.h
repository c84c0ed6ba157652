/* Sets a model against the record, which always wins.
 *
 *   - A limit that jobs kept exceeding was not enforced, and a node on which a job started was not closed.
 *   - Memory or GPUs of which more was in use than there is are not counted by the scheduler as we count them.
 *   - A queue of unknown size has the most that was in use.
 *   - A limit that was not imported is inferred where jobs waited with room for them, mostly at a steady peak. */
#pragma once

#include "analyze/schedule/record.h"

void model_survey(Model *model, JobRecord *record);

/* Carries what the survey found of `actual` over to a model of the same jobs under another configuration. */
void model_adopt(Model *proposed, const Model *actual);
