/* Many small allocations that are freed together. */
#pragma once

#include "core/base/span.h"

typedef struct Arena Arena;

Arena *arena_new(void);
void arena_free(Arena *arena);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Arena, arena_free)

/* Forgets every allocation, and keeps its blocks for reuse. */
void arena_reset(Arena *arena);
/* The bytes of the blocks in use. */
size_t arena_size(const Arena *arena);

/* Uninitialised, and aligned for pointers and 64-bit numbers. */
void *arena_alloc(Arena *arena, size_t size);
void *arena_copy(Arena *arena, const void *bytes, size_t size);
/* A NUL-terminated copy, byte for byte. */
const char *arena_span(Arena *arena, Span bytes);
/* A copy as valid UTF-8. NULL gives NULL. */
const char *arena_text(Arena *arena, const char *text);
