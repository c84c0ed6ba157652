/* Works out why a run waited from what was free in its queue. */
#pragma once

#include "analyze/waiting/occupancy.h"
#include "analyze/waits.h"

/* Appends `part` to `parts`, split up and replaced by an inference wherever there is one. Unless the run is known to
 * have been `eligible`, room for it says nothing. */
void inferred_explain(const Occupancy *occupancy, const Run *run, WaitPart part, bool eligible, GArray *parts);

/* waits_each() for a caller that has the occupancy already. With NULL, nothing is inferred. */
bool waits_each_given(const Scope *scope, const Occupancy *occupancy, WaitVisitor *visit, void *data, GError **error);
