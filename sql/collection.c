#include "sql/collection.h"

#include "sql/query.h"

bool collection_find_cluster(Ledger *ledger, Cluster *cluster, GError **error) {
    return query_int(ledger, "cluster/known_as", ARGS(ARG_TEXT(cluster->name)), &cluster->id, error);
}
