/* The time that no import covers. That the ledger has no job there does not show that none ran. */
#pragma once

#include "analyze/measure/scope.h"
#include "core/table/table.h"

/* Those in the scope's period, of the clusters that pass its filter. A cluster with no recorded coverage has none. */
typedef struct Gaps Gaps;

Gaps *gaps_new(const Scope *scope, GError **error);
void gaps_free(Gaps *gaps);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Gaps, gaps_free)

/* Of Period, in order. NULL if the cluster has no recorded coverage. */
const GArray *gaps_of(const Gaps *gaps, const Cluster *cluster);

/* Whether all of `period` is in a gap of the cluster or, for NULL, of any cluster. */
bool gaps_hold(const Gaps *gaps, const Cluster *cluster, Period period);
bool gaps_exist(const Gaps *gaps);

/* For a row that lies in a gap and has no job: makes its zeros unknown, from the column `first` on. */
void gaps_blank_zeros(Table *table, size_t row, const char *first);
