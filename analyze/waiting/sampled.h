/* What queue samples say about a run's wait. */
#pragma once

#include "analyze/waits.h"

typedef struct Sampled Sampled;

/* Reads what is needed to explain waiting in `period`. */
Sampled *sampled_new(const Scope *scope, const Cluster *cluster, Period period, GError **error);
void sampled_free(Sampled *sampled);

/* Whether any job was pending in a sample that speaks for that period. */
bool sampled_has_any(const Sampled *sampled);

/* Appends to `parts`, in order, those parts of `stretch` that a sample speaks for. Only samples taken in `seen` count,
 * so that none is taken from another run with the same id. Each second goes to the nearest of them, if that is within
 * the setting waiting.sample_reach_seconds. */
void sampled_explain(Sampled *sampled, const Run *run, Period stretch, Period seen, GArray *parts);
