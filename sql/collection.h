/* What `collect` asks of the ledger, beyond sql/imports.h. */
#pragma once

#include "sql/ledger.h"

/* Sets cluster->id from its name, which may be the one it had before it was renamed; UNKNOWN if there is none yet. */
bool collection_find_cluster(Ledger *ledger, Cluster *cluster, GError **error);
