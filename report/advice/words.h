/* Findings in words, the same in the terminal, the review and mail. A NULL `language` is English. */
#pragma once

#include "core/finding.h"
#include "report/human.h"

/* A request or use in the unit of `kind`: "8 CPUs", "128 GiB", "2d 00h". */
Human finding_quantity(FindingKind kind, int64_t quantity, const Language *language);

/* "1,234.50 EUR". The caller frees it. */
char *finding_money(double amount, const Settings *settings);

/* The sentences that say what was seen. The caller frees them. */
char *finding_evidence(const Finding *finding, const Language *language);

/* What to know before following it, as a GPtrArray of translated sentences that it does not own. */
GPtrArray *finding_hints(const Finding *finding, const Language *language);

/* The `advice` view of the first `count` findings. */
Table *findings_table(const Finding *findings, size_t count, const Settings *settings, const Language *language);
