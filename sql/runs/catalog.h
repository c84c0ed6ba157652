/* The ledger's clusters, owners, shapes and outcomes, in memory. Each distinct one is stored once, but for shapes:
 * where requests vary there is one for nearly every run, so an import loads only the latest, and may store an older one
 * again.
 */
#pragma once

#include "core/run/records.h"
#include "sql/ledger/ledger.h"

typedef enum { NAMED_BY_NOBODY, NAMED_BY_ADMIN, NAMED_BY_EXPORT } NamedBy;

/* Every Cluster that comes from a catalog is the first member of one of these. */
typedef struct {
    Cluster cluster;
    NamedBy named_by;
} StoredCluster;

typedef struct {
    GPtrArray *clusters;               /* of StoredCluster, by name as loaded */
    Records *records;                  /* a record's SQL id is its `index` + 1 */
    GPtrArray *by_index[RECORD_KINDS]; /* those that the ledger has; NULL for a shape that has not been loaded */
    guint saved[RECORD_KINDS];         /* how many of records_all() it has */
} Catalog;

Catalog *catalog_load(Ledger *ledger, GError **error);
/* With no owners, shapes or outcomes. */
Catalog *catalog_load_clusters(Ledger *ledger, GError **error);
void catalog_free(Catalog *catalog);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Catalog, catalog_free)

bool catalog_count_shapes(Ledger *ledger, uint32_t *count, GError **error);

/* `record` and its text last for the call. Returns false if it shows the ledger to be damaged. */
typedef bool RecordVisitor(RecordKind kind, const Cluster *cluster, const AnyRecord *record, uint32_t index,
                           void *data);

/* Visits the shapes with an `index` from `from` until `to`, or all records of another kind, in order. */
bool catalog_each_record(const Catalog *catalog, Ledger *ledger, RecordKind kind, uint32_t from, uint32_t to,
                         RecordVisitor *visit, void *data, GError **error);

/* NULL if there is none. */
StoredCluster *catalog_cluster(const Catalog *catalog, int64_t id);

/* Loads the shape with that `index`. NULL if the ledger does not have it. */
const Shape *catalog_load_shape(const Catalog *catalog, Ledger *ledger, uint32_t index);

/* Points a run from a Batch at the catalog's own Owner, Shape and Outcome for `cluster`. */
void catalog_adopt(Catalog *catalog, const Cluster *cluster, Run *run);

/* Stores the records that have been added. */
bool catalog_save(Catalog *catalog, Ledger *ledger, int64_t import, GError **error);
