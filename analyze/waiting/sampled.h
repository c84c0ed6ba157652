/* What queue samples say about a run's wait. */
#pragma once

#include "analyze/waiting/parts.h"

typedef struct Sampled Sampled;

/* Reads when the cluster's queue was listed. */
Sampled *sampled_new(const Scope *scope, const Cluster *cluster, GError **error);
void sampled_free(Sampled *sampled);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sampled, sampled_free)

/* Whether a sample speaks for some of the scope's period. */
bool sampled_has_any(const Sampled *sampled);

/* Reads, once, what the functions below need to explain waiting in `period`. The reasons are kept in `texts`. */
bool sampled_read(Sampled *sampled, Period period, GStringChunk *texts, GError **error);

/* Whether a sample names single tasks of that array. */
bool sampled_lists_tasks(const Sampled *sampled, uint32_t job);

/* Appends to `parts`, in order, those parts of `stretch` that a sample speaks for. Only samples taken in `seen` count,
 * so that none is taken from another run with the same id. Each second goes to the nearest of them, if that is within
 * the setting waiting.sample_reach_seconds. */
void sampled_explain(Sampled *sampled, const Run *run, Period stretch, Period seen, Parts *parts);
