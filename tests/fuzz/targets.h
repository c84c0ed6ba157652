/* The parsers, each behind a function that takes any bytes. `make fuzz` explores them, and `make check` replays
 * tests/fuzz/cases. A fault aborts. */
#pragma once

#include "ingest/collect/spool.h"
#include "ingest/reader.h"
#include "sql/ledger/ledger.h"

/* What all inputs share: default settings, a zone with clock changes, and an empty ledger. */
typedef struct {
    Settings *settings;
    Zone *zone;
    ReadOptions options;
    Ledger *ledger;
    Spool *spool; /* a folder of its own; NULL until a target needs one */
    int file;     /* in memory, for the parsers that take a path */
    char path[32];
} Bench;

Bench *bench_new(void);
void bench_free(Bench *bench);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Bench, bench_free)

typedef struct {
    const char *name;
    bool (*feed)(Bench *bench, Span bytes);
    const Reader *reader; /* in place of `feed` */
} Target;

/* A GArray of Target. Every reader of `import` has one, named after its format. */
GArray *targets_new(void);
/* Returns whether the bytes were of the target's format. */
bool target_feed(const Target *target, Bench *bench, Span bytes);

/* One reader by itself, and what is made of the configuration that it finds. */
bool feed_reader(const Reader *reader, const Bench *bench, Span bytes);
/* Files with a form feed between them, imported twice into the ledger and then analysed. It is slow. */
bool feed_import(Bench *bench, Span bytes);
