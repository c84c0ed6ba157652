/* A run's list of parts while it is being built. */
#pragma once

#include "analyze/waiting/waits.h"

/* Start from all zeros, and free `at`. Unlike a GArray it appends without a call, which millions of waits feel. */
typedef struct {
    WaitPart *at;
    size_t count, room;
} Parts;

/* Whatever their periods. Their texts are compared as pointers. */
static inline bool parts_are_alike(const WaitPart *a, const WaitPart *b) {
    return a->category == b->category && a->evidence == b->evidence && a->reason == b->reason &&
           a->resource == b->resource;
}

/* Appends `cause` with `period` for its own, joining like neighbours and leaving out an empty period. */
static inline void parts_add(Parts *parts, Period period, WaitPart cause) {
    if (period.from >= period.to)
        return;
    if (parts->count > 0) {
        WaitPart *last = &parts->at[parts->count - 1];
        if (last->period.to == period.from && parts_are_alike(last, &cause)) {
            last->period.to = period.to;
            return;
        }
    }
    if (parts->count == parts->room) {
        parts->room = 2 * parts->room + 8;
        parts->at = g_renew(WaitPart, parts->at, parts->room);
    }
    cause.period = period;
    parts->at[parts->count++] = cause;
}
