/* The queues that the clusters' configuration names, and how long each lets a job run. */
#pragma once

#include "analyze/measure/scope.h"

/* From a Cluster to a table from the interned name of each queue to its int64_t. */
typedef GHashTable QueueLimits;

/* By the latest snapshots. */
QueueLimits *queue_limits_new(const Scope *scope, GError **error);

/* Seconds; UNKNOWN if it has none, or none is known. */
int64_t queue_limits_time(QueueLimits *limits, const Owner *owner);
/* Adds the name of every queue, interned, to a set. */
void queue_limits_add_names(QueueLimits *limits, GHashTable *names);
