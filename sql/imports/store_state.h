/* What the parts of the store share. */
#pragma once

#include "sql/imports/store.h"
#include "sql/runs/run_rows.h"

/* A cluster that this import puts runs into. */
typedef struct {
    StoredCluster *stored;
    JobKey last_before;     /* the highest key that it held before; 0 if none */
    JobKey lowest, highest; /* that this import has read */
    GPtrArray *doubles;     /* of Cluster: others that could be this one under another name */
} Target;

/* Runs of which something must be said, and the first of them. */
typedef struct {
    int64_t count, line;
    char *first;
} Cases;

struct Store {
    Ledger *ledger;
    const Source *source;
    int64_t import;
    Catalog *catalog;
    GPtrArray *targets; /* of Target */
    ImportCounts tally;
    Cases disputed, clipped;
    int64_t shifted;        /* runs that the file holds twice, in two zones */
    int64_t overlapped;     /* jobs with runs that overlap */
    Time earliest_end;      /* of the runs written or replaced */
    Period changed;         /* from the first start to the last end of the runs written or replaced */
    Time latest;            /* the latest moment that the file mentions */
    bool has_running;       /* and so `latest` is when it was made */
    GHashTable *new_ranges; /* the job numbers of the array ranges that it added */
    uint8_t *met;           /* a bit for each hashed key that the file has held */
    GArray *stored;         /* of Run: scratch, what the ledger has for the runs in hand */
    GArray *outgoing;       /* of Run: scratch, what is about to be inserted */
    Arena *arena;           /* their text */
    bool read_in_part;      /* `stored` lacks some runs of a key that has many */
    bool finished;
};

void store_note(Store *store, int64_t line, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* A run that was counted as new has proved to be one that the ledger has in another form. */
void store_count_as_known(Store *store);

/* All that the ledger has from one key to another, in `stored`. NULL is a failure. */
const GArray *store_read_keys(Store *store, int64_t cluster, JobKey first, JobKey last, GError **error);
