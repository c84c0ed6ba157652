/* What an analysis is asked about. It owns nothing, so a copy with another period or filter is a Scope too. */
#pragma once

#include "analyze/measure/filter.h"

typedef struct {
    Ledger *ledger;
    Runs *runs; /* never filtered: shares and load are computed on the whole cluster */
    Keys *keys;
    const Settings *settings;
    const Zone *zone;        /* where days and months begin */
    Period period;           /* as asked for, else the extent of all data */
    bool period_given;       /* whether it was asked for */
    const Filter *filter;    /* may be NULL */
    Time now;                /* nothing that is written to a report may depend on it */
    struct ListCache *lists; /* see cli/lists.h */
} Scope;

static inline Scope scope_with_filter(const Scope *scope, const Filter *filter) {
    Scope other = *scope;
    other.filter = filter;
    return other;
}

static inline Scope scope_with_period(const Scope *scope, Period period) {
    Scope other = *scope;
    other.period = period;
    return other;
}

/* Visits the runs of the period that pass the filter. */
static inline bool scope_each_run(const Scope *scope, RunDetail detail, RunVisitor *visit, void *data, GError **error) {
    return filter_each_run(scope->filter, scope->runs, scope->period, detail, visit, data, error);
}
