/* The parsers, each behind a function that takes any bytes. `make fuzz` explores them, and `make check` replays
 * tests/fuzz/cases. A fault aborts. */
#pragma once

#include "ingest/reader.h"

/* What all inputs share: default settings, a zone with clock changes, and an empty ledger. */
typedef struct Bench Bench;

Bench *bench_new(void);
void bench_free(Bench *bench);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Bench, bench_free)

typedef struct Target Target;
struct Target {
    const char *name;
    void (*feed)(const Target *target, const Bench *bench, Span bytes);
    const Reader *const *readers; /* of the formats that `import` reads; ends with NULL */
};

/* Ends with a NULL name. */
extern const Target TARGETS[];
