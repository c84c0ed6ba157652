/* Works out why a run waited from what was free in its queue. */
#pragma once

#include "analyze/waiting/occupancy.h"
#include "analyze/waiting/parts.h"
#include "analyze/waiting/recorded.h"

/* Appends `period` to `parts`, with an inference wherever there is one and `recorded->after` elsewhere. Unless the run
 * is known to have been eligible, room for it says nothing. */
void inferred_explain(const Occupancy *occupancy, const Run *run, Period period, const Recorded *recorded,
                      Parts *parts);
