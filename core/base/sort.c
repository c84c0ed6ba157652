#include "core/base/sort.h"

#include <glib.h>
#include <string.h>

enum { DIGIT_BITS = 11, DIGIT_COUNT = 1 << DIGIT_BITS };

static void distribute(const uint64_t *from, uint64_t *to, size_t count, unsigned shift) {
    size_t next[DIGIT_COUNT] = {0};
    for (size_t i = 0; i < count; i++)
        next[from[i] >> shift & (DIGIT_COUNT - 1)]++;
    for (size_t digit = 0, total = 0; digit < DIGIT_COUNT; digit++) {
        total += next[digit];
        next[digit] = total - next[digit];
    }
    for (size_t i = 0; i < count; i++)
        to[next[from[i] >> shift & (DIGIT_COUNT - 1)]++] = from[i];
}

void sort_keys_above(uint64_t *keys, size_t count, unsigned payload_bits) {
    uint64_t varying = 0, disorder = 0;
    for (size_t i = 1; i < count; i++) {
        varying |= keys[i] ^ keys[0];
        disorder |= keys[i] >> payload_bits < keys[i - 1] >> payload_bits;
    }
    if (!disorder)
        return;
    g_autofree uint64_t *spare = g_new(uint64_t, count);
    uint64_t *from = keys, *to = spare;
    for (unsigned shift = payload_bits; shift < 64 && varying >> shift; shift += DIGIT_BITS) {
        shift += (unsigned)__builtin_ctzll(varying >> shift);
        distribute(from, to, count, shift);
        uint64_t *const sorted = to;
        to = from;
        from = sorted;
    }
    if (from != keys)
        memcpy(keys, from, count * sizeof *keys);
}

size_t sort_first_from(const uint64_t *keys, size_t count, uint64_t key) {
    size_t low = 0, high = count;
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        if (keys[middle] < key)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Finds the digits of the result, the highest first, by counting the values that agree with those found so far. */
uint32_t sort_select(const uint32_t *values, size_t count, size_t rank) {
    uint32_t bits = 0;
    for (size_t i = 0; i < count; i++)
        bits |= values[i];
    uint64_t found = 0;
    for (int shift = (int)(g_bit_storage(bits) - 1) / DIGIT_BITS * DIGIT_BITS; shift >= 0; shift -= DIGIT_BITS) {
        uint32_t counts[DIGIT_COUNT] = {0};
        for (size_t i = 0; i < count; i++)
            counts[values[i] >> shift & (DIGIT_COUNT - 1)] += (uint64_t)values[i] >> shift >> DIGIT_BITS == found;
        uint32_t digit = 0;
        for (; rank >= counts[digit]; digit++)
            rank -= counts[digit];
        found = found << DIGIT_BITS | digit;
    }
    return (uint32_t)found;
}
