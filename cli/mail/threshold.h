/* Whether a user's findings are worth a message: the setting cluster.mail_threshold. */
#pragma once

#include "analyze/measure/scope.h"

/* Reads the setting of every cluster, into a table by Cluster. */
GHashTable *mail_thresholds_new(const Scope *scope, GError **error);

/* Each finding (of const Finding *) counts as a part of its own queue's threshold, and the parts must make a whole. */
bool mail_thresholds_are_reached(GHashTable *thresholds, const GPtrArray *findings);
