/* The numbers: what request is safe on given evidence. Each constant has its reason in docs/advice.md. */
#pragma once

#include "analyze/advice/context.h"

/* What a user's past says of one request, in the unit of a kind of finding. */
typedef struct {
    int64_t runs, days; /* that prove something, with this request */
    double most;        /* the high end with this request */
    double most_alike;  /* that of all the user's jobs that asked for less, or for up to four times as much */
    bool one_node;      /* every run with this request is known to have had one */
    bool killed;        /* one of them may have run out of memory */
} RequestEvidence;

typedef struct {
    int64_t size;   /* UNKNOWN if no number is safe */
    unsigned hints; /* Hint bits: why not, or that it is a first step */
} SafeCut;

/* For a kind below FINDING_CUT_COUNT. Memory is for each node. */
SafeCut sizing_cut(const Thresholds *limits, FindingKind kind, int64_t request, const RequestEvidence *evidence);

/* Whether the runs are enough to show how a program is built: how many threads it has, or whether it uses a GPU. */
bool sizing_shows_structure(const Thresholds *limits, const RequestEvidence *evidence);

/* Whether a run with that `use` would have been killed or slowed by `size`. */
bool sizing_hurts(FindingKind kind, int64_t size, double use);

/* Up to a figure that people would write. */
int64_t sizing_round_memory(double bytes);
