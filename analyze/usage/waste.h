/* Whose fault idle CPUs are. Every ranking of waste and all advice go through here, so that nobody is blamed for what
 * was not measured or what they did not choose. */
#pragma once

#include "analyze/measure/totals.h"
#include "analyze/site/queue_facts.h"

/* A single-threaded program shows a little over one busy CPU, from helper threads and the shell around it. */
#define ONE_BUSY 1.05

/* With fewer busy CPUs than this, a parallel job was probably measured by its launcher alone. */
#define LEAST_BUSY 0.05

typedef struct Waste Waste;

/* Learns which queues give only whole nodes, from the ledger and the setting cluster.whole_node_queues. */
Waste *waste_new(const Scope *scope, GError **error);
void waste_free(Waste *waste);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Waste, waste_free)

const QueueFacts *waste_queue(const Waste *waste, const Owner *owner);

/* The CPUs in the job's script: those allocated, less any that the scheduler is known to have added. */
static inline int64_t waste_asked_cpus(const Shape *shape) {
    return shape->requested_cpus > 0 ? MIN(shape->cpus, shape->requested_cpus) : shape->cpus;
}

/* Why a run's idle CPUs are not held against its user. */
typedef enum {
    EXEMPT_NONE,
    EXEMPT_UNMEASURED,  /* no CPU time, or none from some of its nodes */
    EXEMPT_KILLED,      /* its CPU time may be lost */
    EXEMPT_WHOLE_NODES, /* asking for fewer CPUs would have freed none */
    EXEMPT_GPU,         /* its GPUs were busy or, as their use was not recorded, may have been */
} Exemption;

Exemption waste_exemption(const Waste *waste, const Run *run);

/* Whether it holds a GPU, or a part of one as shards or MPS. */
bool waste_has_gpus(const Shape *shape);

/* Whether its peak memory is a full measurement, and less memory would have freed any for others. */
bool waste_memory_is_judged(const Waste *waste, const Run *run);

/* Whether its memory is what the queue gives to a job that asks for none. */
bool waste_has_default_memory(const Waste *waste, const Run *run);

/* Whether the run was given whole nodes, whatever it asked for, or may have been. */
bool waste_whole_nodes(const Waste *waste, const Run *run);

/* The CPUs that the user answers for: those asked for, less any that are a core's second hyper-thread. */
int64_t waste_chosen_cpus(const Waste *waste, const Run *run);

/* The avoidable idle CPU-seconds of the whole run: multiply by RunPart.fraction for a period. 0 for a run that is
 * exempt. CPUs that MaxMemPerCPU tied to its memory are not avoidable. */
double waste_idle_seconds(const Waste *waste, const Run *run);
/* A TotalsHook, whose data is a Waste: sums that as Sums.cpu.avoidable. */
void waste_add_avoidable(const Contribution *contribution, const void *waste);
