/* Full but idle: hours in which jobs waited for a queue whose CPUs were nearly all allocated, yet mostly idle. */
#pragma once

#include "analyze/site/capacity.h"
#include "analyze/waiting/waits.h"
#include "core/table/table.h"

typedef struct FullIdle FullIdle;

/* It looks at slices of `unit`, an hour or a day. The arguments must outlive it. */
FullIdle *full_idle_new(const Scope *scope, const Capacities *capacities, CalendarUnit unit);
void full_idle_free(FullIdle *finding);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FullIdle, full_idle_free)

/* Another thread may call the next function meanwhile. */
bool full_idle_read_load(FullIdle *finding, GError **error);
/* Takes what waits_each() visits. */
void full_idle_add(FullIdle *finding, const Run *run, const WaitPart *parts, size_t count);

/* After both: one row for each queue in which jobs waited behind idle CPUs. `full` is "unknown" if its
 * capacity is, and then the row counts every such hour, full or not. */
Table *full_idle_queues(FullIdle *finding);

/* After full_idle_queues(): who held the idle CPUs in those hours, as far as analyze/usage/waste.h blames them. */
Table *full_idle_holders(const FullIdle *finding, GError **error);
