/* Works out why runs waited, from the model of the scheduler (analyze/schedule/model.h). */
#pragma once

#include "analyze/schedule/stretches.h"
#include "analyze/site/capacity.h"
#include "analyze/waiting/parts.h"

/* Of one cluster in one stretch of time. */
typedef struct Inference Inference;

/* Adds to `findings`. The other arguments must outlive it. */
Inference *inference_new(const Scope *scope, const Cluster *cluster, const Capacities *capacities, ModelStretch stretch,
                         WaitFindings *findings, GError **error);
void inference_free(Inference *inference);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Inference, inference_free)

/* Appends `period`, which is in the stretch, to `parts`: with an inference wherever there is one, and `recorded`
 * elsewhere. */
void inference_explain(const Inference *inference, const Run *run, Period period, WaitPart recorded, Parts *parts);

/* What held the run before it became eligible, where `recorded` does not say. */
WaitPart inference_before_eligible(const Inference *inference, const Run *run, WaitPart recorded);

/* Appends what a sample said, which is in the stretch, but for any seconds in which the facts show it to be stale. */
void inference_correct(const Inference *inference, const Run *run, WaitPart sampled, Parts *parts);
