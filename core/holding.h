/* What a run holds besides CPUs: GPUs by type, licences, and memory that is reserved in phases.
 *
 * Shape.resources lists them, separated by commas. The plain form is NAME=COUNT, a whole number for the whole job and
 * the whole run: "gpu:a100=2,license:matlab=1". Names are "gpu:TYPE", "license:NAME", "gres:NAME" and "mem". */
#pragma once

#include "core/run.h"
#include "core/settings.h"

typedef struct Phase Phase;

struct Holding {
    const char *name;
    int64_t peak; /* for the whole job: bytes of "mem", thousandths of anything else; UNKNOWN if not settled */
    const Phase *phases;
    uint32_t phase_count; /* 0 if `peak` is held throughout */
};

/* Fills in shape->holdings from shape->resources. A "mem" holding also sets shape->mem_bytes and shape->mem_assumed,
 * by the cluster's settings. What it allocates is added to `owned`, whose free function is g_free. */
void holdings_resolve(Shape *shape, const Cluster *cluster, const Settings *settings, GPtrArray *owned);

/* NULL if the shape has no holding of that name. */
const Holding *holding_find(const Shape *shape, const char *name);

/* Units of `peak` times microseconds, over the first `micros` of the run. `peak` must be known. */
Wide holding_integral(const Holding *holding, int64_t micros);

/* Byte-microseconds of memory allocated over the first `micros` of the run. shape->mem_bytes must be known. */
Wide shape_memory_integral(const Shape *shape, int64_t micros);
