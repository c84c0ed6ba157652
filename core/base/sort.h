/* Sorting millions of numbers in linear time. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* Ascending, stable, and blind to the lowest `payload_bits`, which can carry an index. Bits in which all keys agree
 * cost nothing. Needs as much memory again while it runs. */
void sort_keys_above(uint64_t *keys, size_t count, unsigned payload_bits);

/* The position of the first of the ascending `keys` that is at least `key`; `count` if none is. */
size_t sort_first_from(const uint64_t *keys, size_t count, uint64_t key);

/* The value that would stand at `rank`, from 0, if they were sorted. */
uint32_t sort_select(const uint32_t *values, size_t count, size_t rank);
