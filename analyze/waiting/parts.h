/* A run's list of parts while it is being built. */
#pragma once

#include "analyze/waits.h"

/* Appends to a GArray of WaitPart, joining like neighbours and leaving out an empty part. */
static inline void parts_add(GArray *parts, WaitPart part) {
    if (part.period.from >= part.period.to)
        return;
    WaitPart *last = parts->len ? &g_array_index(parts, WaitPart, parts->len - 1) : NULL;
    if (last && last->period.to == part.period.from && last->category == part.category &&
        last->evidence == part.evidence && last->reason == part.reason)
        last->period.to = part.period.to;
    else
        g_array_append_val(parts, part);
}

static inline Period period_within(Period period, Period bounds) {
    return (Period){MAX(period.from, bounds.from), MIN(period.to, bounds.to)};
}
