/* What the writers of Slurm's formats share. */
#pragma once

#include "tools/jobgen/writer.h"

#define SLURM_TIME "%Y-%m-%dT%H:%M:%S"

const char *slurm_reason(WaitReason reason);

static inline const char *slurm_qos(const Habit *habit) {
    return habit->qos ? habit->qos : "normal";
}

/* As the partitions' TRESBillingWeights have it: CPU=1.0,GRES/gpu=16. */
static inline int slurm_billing(int cpus, int gpus) {
    return cpus + 16 * gpus;
}
