/* Exact quantities of usage. A quantity is a Wide: byte-microseconds of mem_gib, and microseconds times thousandths of
 * any other resource. A service, such as storage, counts each of its units as an hour. */
#pragma once

#include "core/money/decimal.h"

/* The quantity that has the price on the rate card. */
Wide quantity_per_hour(const char *resource);
/* What it costs at `price`, rounded to `places`. */
Decimal quantity_cost(const char *resource, Wide quantity, Decimal price, int places);
/* With six decimals. */
Decimal quantity_hours(const char *resource, Wide quantity);
Wide quantity_of_hours(const char *resource, Decimal hours);

/* That of `count` CPUs, GPUs or nodes over `micros`. An unknown count gives 0. */
static inline Wide quantity_of_count(int64_t count, int64_t micros) {
    return (Wide)MAX(count, 0) * micros * 1000;
}
