/* What a run held at each moment, where the engine gives only sums. */
#pragma once

#include "analyze/measure/resources.h"

typedef struct {
    Period period; /* empty if that is not known */
    double amount;
} HeldAmount;

/* `use` is that of `part`, from the engine.
 *
 * A run holds its full amount from its start, for as long as makes up all that it was allocated. That is exact but for
 * a run that was suspended, which nothing dates, and for a reservation that decays. */
HeldAmount held_amount(const Run *run, const char *resource, ResourceUse use, RunPart part);
