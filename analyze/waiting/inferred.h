/* Works out why runs waited, from the model of the scheduler (analyze/schedule/model.h). */
#pragma once

#include "analyze/schedule/model.h"
#include "analyze/waiting/parts.h"
#include "analyze/waiting/recorded.h"
#include "analyze/waiting/stranded.h"

/* Of one cluster in one stretch of time. */
typedef struct Inference Inference;

Inference *inference_new(const Scope *scope, const Cluster *cluster, Site *site, const Capacities *capacities,
                         ModelStretch stretch, GError **error);
void inference_free(Inference *inference);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Inference, inference_free)

/* By Owner.index. */
const Stranded *inference_stranded(const Inference *inference);

/* The most seconds for which a change went unseen; 0 if the size of no queue is known. */
int64_t inference_step(const Inference *inference);

/* Appends `period`, which is in the stretch, to `parts`: with an inference wherever there is one, and `recorded`
 * elsewhere. */
void inference_explain(const Inference *inference, const Run *run, Period period, WaitPart recorded, Parts *parts);

/* What held the run before it became eligible, where `recorded` does not say. */
WaitPart inference_before_eligible(const Inference *inference, const Run *run, WaitPart recorded);

/* Appends what a sample said, which is in the stretch, but for any seconds in which the facts show it to be stale. */
void inference_correct(const Inference *inference, const Run *run, WaitPart sampled, Parts *parts);
