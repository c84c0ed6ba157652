/* Cuts a period into the times for which one Model holds. */
#pragma once

#include "analyze/measure/scope.h"
#include "analyze/site/site.h"

typedef struct {
    Period period;
    Time moment; /* when the configuration that stood longest in it did */
} ModelStretch;

/* The scope's period as a GArray of ModelStretch. It is cut at the ends of months, into equal parts where a month has
 * more jobs than fit in little memory, and where the configuration changed. No cut but the first kind leaves less than
 * `shortest` seconds. Time without runs at either end is left out. */
GArray *model_stretches(const Scope *scope, const Cluster *cluster, Site *site, int64_t shortest, GError **error);
