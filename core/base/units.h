/* The units of counts, sizes and durations. */
#pragma once

#include "core/base/span.h"

/* A count, size, duration or time that is not known. Unknown text is NULL and an unknown real is NAN. */
enum { UNKNOWN = -1 };

#define MINUTE INT64_C(60)
#define HOUR INT64_C(3600)
#define DAY INT64_C(86400)
#define MICROS INT64_C(1000000) /* in a second */

#define KIB (INT64_C(1) << 10)
#define MIB (INT64_C(1) << 20)
#define GIB (INT64_C(1) << 30)

/* For exact sums and products that outgrow 64 bits, such as byte-seconds. */
__extension__ typedef __int128 Wide;

/* `amount` is not negative, and `parts` is above 0. */
static inline int64_t divide_up(int64_t amount, int64_t parts) {
    return (amount + parts - 1) / parts;
}

/* -1, 0 or 1, for sorting numbers of any type. */
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))
