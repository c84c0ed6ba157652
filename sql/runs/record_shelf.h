/* The ledger's owners, shapes and outcomes, for reading runs. A site whose requests vary has a shape for nearly every
 * run, so a shape is read only once a run needs it. Threads may share it. */
#pragma once

#include "sql/runs/catalog.h"

typedef struct RecordShelf RecordShelf;

RecordShelf *record_shelf_new(Ledger *ledger, GError **error);
void record_shelf_free(RecordShelf *shelf);

/* For run_rows_read(). Its shapes are all zeros until they are filled. */
const Catalog *record_shelf_catalog(const RecordShelf *shelf);

/* Fills in the shapes of those runs, with their holdings. `ledger` is any connection that the caller may use. */
bool record_shelf_fill(RecordShelf *shelf, Ledger *ledger, const Run *runs, size_t count, GError **error);
bool record_shelf_fill_all(RecordShelf *shelf, Ledger *ledger, GError **error);

/* A filled shape with UNKNOWN for its GPUs. It has the same `index`, and lasts as long. */
const Shape *record_shelf_without_gpus(RecordShelf *shelf, const Shape *shape);
