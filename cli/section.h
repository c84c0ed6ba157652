/* A section of the review. cli/sections/NAME.c defines NAME_section, which runs its analyses and hands their tables to
 * report/review/review.h. One with nothing to show says why in a line, or adds nothing. */
#pragma once

#include "analyze/measure/scope.h"
#include "analyze/waiting/wait_scan.h"
#include "cli/lists.h"
#include "report/review/review.h"

/* Whom a run of `report` writes for, when they are leaders or users. */
typedef struct {
    const Scope *scope; /* all of them together */
    const char *key;    /* a key on owners with a document for each value, as with --each; NULL for one document */
    ReviewReader reader;
    Period before; /* what they compare with; all zeros if there is nothing */
} Readership;

/* A section's part in the short document of a leader or user. There may be thousands of those, so the ledger is read
 * once for all, by `gather`, and `add` only picks from what that found. */
typedef struct {
    int place; /* parts follow in this order */
    /* Groups by Readership.key, or by owner. NULL is a failure. */
    void *(*gather)(const Readership *readership, GError **error);
    /* `own` passes the subject's owners alone: see filter_passes_owner() and review_own_rows(). */
    void (*add)(const void *gathered, const Scope *own, Review *review);
    GDestroyNotify free;
} OwnPart;

/* In place of Section.add, for a section that needs the cause of every wait. All such sections begin before any
 * finishes, so that the causes are inferred once. */
typedef struct {
    void *(*begin)(const Scope *scope, WaitScan *waits, GError **error); /* NULL is a failure */
    bool (*finish)(void *begun, const Scope *scope, Review *review, GError **error);
    GDestroyNotify free;
} WaitsPart;

/* Sections are worked out side by side on several threads, each into a Review of its own. */
typedef struct {
    const char *topic; /* N_(): under which the closing page gives its method */
    int place;         /* sections follow in this order */
    unsigned readers;  /* ReviewReader bits; none is the committee alone. review_reader() says who reads this time. */
    bool (*add)(const Scope *scope, Review *review, GError **error); /* for the committee and the director */
    OwnPart own;                                                     /* for a leader and a user */
    WaitsPart on_waits;
} Section;

/* The scope of the period that page one compares with. False if the ledger has none. */
static inline bool section_before(const Scope *scope, const Review *review, Scope *before) {
    *before = scope_with_period(scope, review_subject(review)->before);
    return before->period.to > before->period.from;
}

/* document_table() in the review's body, with the column `cluster` first if there are `several_clusters`. */
static inline void section_table(Review *review, const Table *table, bool several_clusters, const char *columns,
                                 size_t max_rows) {
    g_autofree char *all = g_strconcat(several_clusters ? "cluster," : "", columns, NULL);
    document_table(review_body(review), table, all, max_rows);
}
