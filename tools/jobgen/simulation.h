/* Runs a workload through a simple scheduler that respects capacity, so that waits, full queues and queue samples
 * agree with each other. The same arguments give the same jobs, whichever writer looks on. */
#pragma once

#include "tools/jobgen/writer.h"

/* Jobs are submitted for `days` from the midnight `from`; it then goes on until all have ended. */
void simulate(Workload *workload, int64_t from, int days, const Writer *writer, Export *export);
