/* The rows of `load`: always by cluster, and about whole clusters or queues unless other keys are asked for. */
#pragma once

#include "analyze/measure/grouping.h"

typedef struct {
    char *keys;     /* those of time, the cluster, and the rest. A filter on queues implies that key. */
    Filter *places; /* the scope's conditions on clusters and queues */
    bool by_queue;
    bool only_places;  /* no key but time, cluster and queue */
    bool has_own_part; /* with those keys, the filter picks some of the runs there */
} LoadKeys;

/* `by` may be NULL. */
bool load_keys_init(LoadKeys *keys, const Scope *scope, const char *by, GError **error);
void load_keys_clear(LoadKeys *keys);

/* Gives each group of `grouping` one in every slice, unless that makes too many. */
bool load_keys_fill(Grouping *grouping, GError **error);
