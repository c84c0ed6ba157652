/* Reads the summaries that analyze/measure/summarizer.h stores: the Sums, by owner, of the runs that have ended. */
#pragma once

#include "analyze/measure/scope.h"
#include "analyze/measure/sums.h"

/* A part of what one owner did in one slice. The parts add up. */
typedef struct {
    const Owner *owner;
    const char *resource; /* interned, and one of resource_set_of_extras(); NULL for all of the runs */
    size_t slice;
    Time time; /* a moment in the term in which it all lies */
    Sums sums;
    State state; /* STATE_OTHER, but see SummaryQuery.with_states */
} Summary;

/* Whether what runs were allocated is also kept apart for that state, as a bill may waive it. */
static inline bool summaries_keep_apart(State state) {
    return state > STATE_OUT_OF_MEMORY;
}

/* It may change the summary. */
typedef void SummaryVisitor(Summary *summary, void *data);

typedef struct {
    const GArray *slices;
    const GArray *terms; /* further slices, which no summary may cross; or NULL */
    bool with_resources;

    SummaryVisitor *visit;
    void *data;
    bool with_states; /* with_resources: also visits, for each such state, `allocated` of every resource once more */
    bool by_place;    /* one owner may stand for all of its cluster and queue */
} SummaryQuery;

/* It takes no notice of the scope's filter. *answered is false if the summaries cannot tell, and whatever was visited
 * must then be thrown away. */
bool summaries_each(const Scope *scope, const SummaryQuery *query, bool *answered, GError **error);

/* All that summaries of the cluster's runs rest on, apart from the runs. The caller frees it. */
char *summaries_rules(Ledger *ledger, const Cluster *cluster, GError **error);
