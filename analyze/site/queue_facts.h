/* What the queue of each Owner allows and imposes, so that advice asks nothing impossible of anyone. */
#pragma once

#include "analyze/measure/scope.h"
#include "analyze/site/site.h"

typedef struct {
    int64_t cpus, mem_bytes;
} NodeSize;

/* GPUs of one type, or MIG slices of one size. */
typedef struct {
    const char *name;  /* "a100" or "1g.10gb"; interned, as is `queue` */
    int64_t mem_bytes; /* of one, where its name says, as "1g.10gb" and "a100_80gb" do; else UNKNOWN */
    const char *queue; /* one that has it: this one if it does */
    bool is_slice;
} GpuOffer;

typedef struct {
    /* At any time in the period: */
    bool described; /* by a snapshot of the queue itself, or by the setting whole_node_queues */
    bool whole_nodes;
    int64_t threads_per_core; /* the most on any node; 1 if not known */
    /* At its end: */
    QueueMemory memory;
    int64_t max_time;   /* seconds, or UNKNOWN */
    GArray *node_sizes; /* of NodeSize, each once; empty if not known */
    GArray *gpu_types;  /* of GpuOffer: each type in the whole cluster, once */
} QueueFacts;

/* A GPtrArray that owns one QueueFacts * for each Owner.index. */
GPtrArray *queue_facts_by_owner(const Scope *scope, GError **error);

/* The most memory of any node that has `cpus`, or UNKNOWN. */
int64_t queue_most_memory(const QueueFacts *queue, int64_t cpus);
