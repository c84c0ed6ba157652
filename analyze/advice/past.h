/* What users' jobs asked for and used, month by month up to the end of the period. It is the evidence for a number, and
 * tells what the same rules would have suggested in earlier months.
 *
 * Months are counted back from the period's last, which is 0. The earliest also holds the rest of a longer period. A
 * run belongs to the month in which it ended. Kinds are those below FINDING_CUT_COUNT. */
#pragma once

#include "analyze/advice/sizing.h"

enum { PAST_MONTHS = 6 };

typedef struct AdvicePast AdvicePast;

/* `context` must outlive it. Unless it is `of_everyone`, it is only of those who are asked for. */
AdvicePast *past_new(const AdviceContext *context, bool of_everyone);
void past_free(AdvicePast *history);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(AdvicePast, past_free)

/* What one user's jobs with one stem went through, whatever they asked for. */
typedef struct {
    double most[FINDING_CUT_COUNT];
    int64_t too_little;          /* the most memory for each node that a run ran out of or used */
    int64_t kills, recent_kills; /* runs that may have run out of memory; those since a month before the period */
} ScriptPast;

/* Asks for a person's history. Unless `stem` is STEM_GENERIC, past_read() also fills in the result. */
const ScriptPast *past_want(AdvicePast *history, guint person, uint64_t stem);
/* Of one lot, until past_forget() makes room for the next. */
bool past_read(AdvicePast *history, AdviceLot lot, GError **error);
void past_forget(AdvicePast *history);

/* What it reads. */
Period past_period(const AdvicePast *history);

Period past_month(const AdvicePast *history, int month);

/* From `month` and those before it. */
RequestEvidence past_evidence(const AdvicePast *history, guint person, FindingKind kind, int64_t request, int month);

/* Whether a suggestion from before `month` would have hurt one of the person's jobs by that month. */
bool past_would_have_hurt(const AdvicePast *history, guint person, FindingKind kind, int month);

/* What would have been suggested for all the person's jobs with that request at the end of `month`, from 1; or UNKNOWN.
 */
int64_t past_suggestion(const AdvicePast *history, guint person, FindingKind kind, int64_t request, int month);
/* Whether the person would have had any. */
bool past_has_suggestions(const AdvicePast *history, guint person);
/* The month, which is PAST_MONTHS - 1 for anything earlier. */
int past_month_of(const AdvicePast *history, Time time);
