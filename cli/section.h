/* A section of the review. Each has a file in cli/sections/ that runs its analyses and hands the tables to its page in
 * report/sections/, and a line in cli/commands/report.c. One with nothing to show says why in a line, or adds nothing.
 */
#pragma once

#include "cli/session.h"
#include "report/review.h"

typedef bool Section(const Scope *scope, Review *review, GError **error);

Section section_efficiency, section_fairshare, section_guarantees, section_waiting, section_savings, section_cost,
    section_assumptions, section_coverage;
