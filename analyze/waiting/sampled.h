/* What queue samples say about a run's wait. */
#pragma once

#include "analyze/waiting/parts.h"

typedef struct Sampled Sampled;

/* Reads what is needed to explain the cluster's waiting in the scope's period. The reasons are kept in `texts`. */
Sampled *sampled_new(const Scope *scope, const Cluster *cluster, GStringChunk *texts, GError **error);
void sampled_free(Sampled *sampled);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sampled, sampled_free)

/* Whether a sample speaks for some of that period. If not, do not call the functions below. */
bool sampled_has_any(const Sampled *sampled);

/* Whether a sample names single tasks of that array. */
bool sampled_lists_tasks(const Sampled *sampled, uint32_t job);

/* Appends to `parts`, in order, those parts of `stretch` that a sample speaks for. Only samples taken in `seen` count,
 * so that none is taken from another run with the same id. Each second goes to the nearest of them, if that is within
 * the setting waiting.sample_reach_seconds. */
void sampled_explain(Sampled *sampled, const Run *run, Period stretch, Period seen, Parts *parts);
