/* Sums up a period once for each Owner, so that a briefing of any person, project or cluster is then cheap. */
#pragma once

#include "analyze/advice/advice.h"
#include "core/advice/briefing.h"

typedef struct Briefings Briefings;

/* The arguments must outlive it. */
Briefings *briefings_new(const Scope *scope, const Waste *waste, GError **error);
void briefings_free(Briefings *briefings);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Briefings, briefings_free)

/* Whether the owner passes the filter, and had a job that ran or waited in the period. */
bool briefings_active(const Briefings *briefings, const Owner *owner);

/* Of the jobs of `owners` (of Owner *), and of nobody else's, so no finding of `advice` may mix them with others. A
 * personal briefing leaves killed and partly measured runs out of its efficiency. */
Briefing *briefing_new(const Briefings *briefings, const Advice *advice, const GPtrArray *owners, bool is_personal);
void briefing_free(Briefing *briefing);
