#include "core/base/arena.h"

#include "core/base/text.h"

enum { BLOCK_SIZE = 60 << 10 };

struct Arena {
    GPtrArray *blocks; /* each BLOCK_SIZE long; those from `used` on are spare */
    guint used;
    GPtrArray *large; /* one for each allocation that is longer */
    char *next, *end;
    size_t size;
};

static void add_block(Arena *arena, size_t size) {
    if (size > BLOCK_SIZE) {
        arena->next = g_malloc(size);
        g_ptr_array_add(arena->large, arena->next);
    } else {
        if (arena->used == arena->blocks->len)
            g_ptr_array_add(arena->blocks, g_malloc(size));
        arena->next = arena->blocks->pdata[arena->used++];
    }
    arena->end = arena->next + size;
    arena->size += size;
}

Arena *arena_new(void) {
    Arena *arena = g_new0(Arena, 1);
    arena->blocks = g_ptr_array_new_with_free_func(g_free);
    arena->large = g_ptr_array_new_with_free_func(g_free);
    add_block(arena, BLOCK_SIZE);
    return arena;
}

void arena_free(Arena *arena) {
    if (!arena)
        return;
    g_ptr_array_unref(arena->blocks);
    g_ptr_array_unref(arena->large);
    g_free(arena);
}

void arena_reset(Arena *arena) {
    if (arena->large->len > 0)
        g_ptr_array_set_size(arena->large, 0);
    arena->used = 0;
    arena->size = 0;
    add_block(arena, BLOCK_SIZE);
}

size_t arena_size(const Arena *arena) {
    return arena->size;
}

static void make_room(Arena *arena, size_t size) {
    if (size > (size_t)(arena->end - arena->next))
        add_block(arena, MAX(size, BLOCK_SIZE));
}

void *arena_alloc(Arena *arena, size_t size) {
    size = (size + 7) & ~(size_t)7;
    make_room(arena, size);
    arena->next += size;
    return arena->next - size;
}

void *arena_copy(Arena *arena, const void *bytes, size_t size) {
    return memcpy(arena_alloc(arena, size), bytes, size);
}

const char *arena_span(Arena *arena, Span bytes) {
    /* Text needs no alignment, so it fills a block from the other end. */
    make_room(arena, bytes.size + 1);
    char *copy = arena->end -= bytes.size + 1;
    if (bytes.size)
        memcpy(copy, bytes.at, bytes.size);
    copy[bytes.size] = '\0';
    return copy;
}

const char *arena_text(Arena *arena, const char *text) {
    if (!text)
        return NULL;
    size_t ascii = 0;
    while ((signed char)text[ascii] > 0)
        ascii++;
    if (text[ascii] == '\0')
        return arena_span(arena, (Span){text, ascii});
    g_autofree char *valid = text_from_bytes(span_of(text));
    return arena_span(arena, span_of(valid));
}
