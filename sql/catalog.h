/* The ledger's clusters, owners, shapes and outcomes, in memory. Each distinct one is stored once. */
#pragma once

#include "sql/ledger.h"

typedef enum { NAMED_BY_NOBODY, NAMED_BY_ADMIN, NAMED_BY_EXPORT } NamedBy;

/* Every Cluster that comes from a catalog is the first member of one of these. */
typedef struct {
    Cluster cluster;
    NamedBy named_by;
    const char *exported_as; /* its name in exports if it has been renamed, else NULL */
    int64_t import;          /* that added it */
} StoredCluster;

typedef enum { OWNERS, SHAPES, OUTCOMES, RECORD_KINDS } RecordKind;

typedef struct {
    GPtrArray *clusters;              /* of StoredCluster, by name as loaded */
    GPtrArray *records[RECORD_KINDS]; /* by `index`, which is the SQL id less 1 */
    GHashTable *known[RECORD_KINDS];  /* the same records by content; made when first needed */
    Arena *arena;
} Catalog;

Catalog *catalog_load(Ledger *ledger, GError **error);
void catalog_free(Catalog *catalog);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Catalog, catalog_free)

/* NULL if there is none. */
StoredCluster *catalog_cluster(const Catalog *catalog, int64_t id);
/* The cluster of a record that the catalog holds. */
const Cluster *catalog_record_cluster(const void *record);

/* Points the run at the catalog's own Owner, Shape and Outcome for `cluster`, storing those that are new. */
bool catalog_intern(Catalog *catalog, Ledger *ledger, int64_t import, const Cluster *cluster, Run *run, GError **error);
