/* Jobs, each with a time or other rank, in a binary heap or a sorted list: the lowest first, and among equals the
 * first job. */
#pragma once

#include "core/base/sort.h"
#include "core/time/clock.h"

/* Start from all zeros, and free `at`. */
typedef struct {
    uint64_t *at;
    uint32_t count, room;
} JobHeap;

/* A rank and a job in one number, so that entries order as numbers do. */
static inline uint64_t heap_entry(Time rank, uint32_t job) {
    return (uint64_t)CLAMP(rank, 0, UINT32_MAX) << 32 | job;
}

static inline Time heap_rank(uint64_t entry) {
    return (Time)(entry >> 32);
}

static inline uint32_t heap_job(uint64_t entry) {
    return (uint32_t)entry;
}

/* TIME_MAX if it is empty. */
static inline Time heap_first_rank(const JobHeap *heap) {
    return heap->count > 0 ? heap_rank(heap->at[0]) : TIME_MAX;
}

static inline bool heap_is_due(const JobHeap *heap, Time now) {
    return heap->count > 0 && heap_rank(heap->at[0]) <= now;
}

static inline void heap_push(JobHeap *heap, uint64_t entry) {
    if (heap->count == heap->room) {
        heap->room = 2 * heap->room + 2;
        heap->at = g_renew(uint64_t, heap->at, heap->room);
    }
    size_t hole = heap->count++;
    for (; hole > 0 && heap->at[(hole - 1) / 2] > entry; hole = (hole - 1) / 2)
        heap->at[hole] = heap->at[(hole - 1) / 2];
    heap->at[hole] = entry;
}

static inline uint64_t heap_pop(JobHeap *heap) {
    const uint64_t first = heap->at[0], last = heap->at[--heap->count];
    size_t hole = 0;
    for (size_t child = 1; child < heap->count; hole = child, child = 2 * hole + 1) {
        const bool right_is_lower = child + 1 < heap->count && heap->at[child + 1] < heap->at[child];
        child += right_is_lower; /* without a branch, which could not be predicted */
        if (heap->at[child] >= last)
            break;
        heap->at[hole] = heap->at[child];
    }
    heap->at[hole] = last;
    return first;
}

/* Entries that are added by job and then sorted once. Free `at`. */
typedef struct {
    uint64_t *at;
    size_t count;
} JobEvents;

static inline void events_sort(JobEvents events) {
    sort_keys_above(events.at, events.count, 32);
}

/* The position of the first that has at least that rank. */
static inline size_t events_from(JobEvents events, Time rank) {
    return sort_first_from(events.at, events.count, heap_entry(rank, 0));
}

/* TIME_MAX past the last. */
static inline Time events_rank(JobEvents events, size_t position) {
    return position < events.count ? heap_rank(events.at[position]) : TIME_MAX;
}
