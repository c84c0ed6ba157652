#include "core/base/numbering.h"

void numbering_clear(Numbering *numbering) {
    g_free(numbering->keys);
    g_free(numbering->slots);
    *numbering = (Numbering){0};
}

void numbering_empty(Numbering *numbering) {
    if (numbering->count > 0)
        memset(numbering->slots, 0, 2 * (size_t)numbering->room * sizeof *numbering->slots);
    numbering->count = 0;
}

static void give_slot(const Numbering *numbering, uint32_t number, size_t words) {
    const uint32_t mask = 2 * numbering->room - 1;
    uint32_t at = numbering_hash(numbering_key(numbering, number, words), words) & mask;
    while (numbering->slots[at])
        at = (at + 1) & mask;
    numbering->slots[at] = number + 1;
}

static void grow(Numbering *numbering, size_t words) {
    enum { FIRST_ROOM = 64 };
    numbering->room = MAX(2 * numbering->room, FIRST_ROOM);
    numbering->keys = g_renew(uint64_t, numbering->keys, numbering->room * words);
    g_free(numbering->slots);
    numbering->slots = g_new0(uint32_t, 2 * (size_t)numbering->room);
    for (uint32_t number = 0; number < numbering->count; number++)
        give_slot(numbering, number, words);
}

uint32_t numbering_add(Numbering *numbering, const uint64_t *key, size_t words) {
    if (numbering->count == numbering->room)
        grow(numbering, words);
    memcpy(numbering->keys + numbering->count * words, key, words * sizeof *key);
    give_slot(numbering, numbering->count, words);
    return numbering->count++;
}
