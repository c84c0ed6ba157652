/* Numbers distinct keys from 0, in the order in which they first come. A key is a few 64-bit words.
 *
 * It is for loops over every run, where a GHashTable's calls through pointers take most of the time. Every call on one
 * Numbering must give the same `words`, and a constant lets the compiler unroll the rest. */
#pragma once

#include "core/base/units.h"

#include <glib.h>
#include <stdbool.h>
#include <string.h>

/* Start from all zeros. */
typedef struct {
    uint64_t *keys;  /* by number */
    uint32_t *slots; /* a number from 1, or 0; at most half are taken */
    uint32_t count, room;
} Numbering;

/* Leaves it empty, and fit for use. */
void numbering_clear(Numbering *numbering);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Numbering, numbering_clear)

/* Forgets the keys, and keeps the room for them. */
void numbering_empty(Numbering *numbering);

/* Adds a key that it does not have, and returns its number. */
uint32_t numbering_add(Numbering *numbering, const uint64_t *key, size_t words);

static inline const uint64_t *numbering_key(const Numbering *numbering, uint32_t number, size_t words) {
    return numbering->keys + number * words;
}

static inline uint32_t numbering_hash(const uint64_t *key, size_t words) {
    uint64_t hash = 0;
    for (size_t i = 0; i < words; i++)
        hash = (hash ^ hash >> 32 ^ key[i]) * UINT64_C(0x9e3779b97f4a7c15);
    return (uint32_t)(hash >> 32);
}

/* UNKNOWN if it does not have the key. */
static inline int64_t numbering_look_up(const Numbering *numbering, const uint64_t *key, size_t words) {
    if (numbering->count == 0)
        return UNKNOWN;
    const uint32_t mask = 2 * numbering->room - 1;
    for (uint32_t at = numbering_hash(key, words) & mask; numbering->slots[at]; at = (at + 1) & mask) {
        const uint64_t *known = numbering_key(numbering, numbering->slots[at] - 1, words);
        uint64_t difference = 0;
        for (size_t i = 0; i < words; i++)
            difference |= known[i] ^ key[i];
        if (difference == 0)
            return numbering->slots[at] - 1;
    }
    return UNKNOWN;
}

/* A new key gets the number that `count` had before. */
static inline uint32_t numbering_find(Numbering *numbering, const uint64_t *key, size_t words) {
    const int64_t number = numbering_look_up(numbering, key, words);
    return number != UNKNOWN ? (uint32_t)number : numbering_add(numbering, key, words);
}
