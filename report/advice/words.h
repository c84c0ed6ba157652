/* Findings in words, the same in the terminal, the review and mail. A NULL `language` is English. */
#pragma once

#include "core/advice/finding.h"
#include "report/text/human.h"

/* For an admin, with advice_unknown_queues(). */
#define UNKNOWN_QUEUES_NOTE                                                                                            \
    N_("The settings of these queues are not known: %s. Where one gives only whole nodes, its users had no "           \
       "choice. Import `scontrol show partition`, or set whole_node_queues.")

/* Those that are not NULL, with commas between; NULL if there are none. The caller frees it. */
char *words_join(const char *const *words, size_t count);

/* A request or use in the unit of `kind`: "8 CPUs", "128 GiB", "2d 00h". */
Human finding_quantity(FindingKind kind, int64_t quantity, const Language *language);

/* The same for a use, which may be NAN. CPUs and GPUs are bare numbers. */
Human finding_use(FindingKind kind, double use, const Language *language);

/* A finding's `name` for a heading. The caller frees it. */
char *finding_jobs_name(const char *name, const Language *language);

/* "1,234.50 EUR". The caller frees it. */
char *finding_money(double amount, const Settings *settings);

/* The sentences that say what was seen. The caller frees them. */
char *finding_evidence(const Finding *finding, const Language *language);

/* What to know before following it, in sentences. The caller frees them. */
GStrv finding_hints(const Finding *finding, const Language *language);

/* The line to put in the script, or to take out of it; NULL if there is none. The caller frees it. */
char *finding_change(const Finding *finding, const Settings *settings, const Language *language);

/* The `advice` view of a GPtrArray of const Finding *. The hints are most of its size; without them their column is
 * empty. */
Table *findings_table(const GPtrArray *ranked, bool with_hints, const Settings *settings, const Language *language);
