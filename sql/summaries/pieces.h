/* The pieces in which summaries are stored. What is in them is the engine's business: analyze/measure/summaries.h. */
#pragma once

#include "sql/ledger/ledger.h"

/* The ledger stores these numbers. */
typedef enum {
    PIECE_DAY,          /* the amounts of a day, and the counts of the runs that began to wait or run in it */
    PIECE_CARRIED,      /* the counts of the runs that were already waiting or running when that day began */
    PIECE_DAY_BY_PLACE, /* those two for each cluster and queue, under one of the owners that they have */
    PIECE_CARRIED_BY_PLACE,
    PIECE_MONTH,    /* the sum of a month's PIECE_DAY */
    PIECE_UNSUMMED, /* holds nothing, and says that a run of that time is in no summary */
} PieceKind;

typedef struct {
    PieceKind kind;
    Period period;
    const char *resource; /* interned; NULL for all of a run */
    Span sums;
} Piece;

bool pieces_add(Ledger *ledger, const Piece *piece, GError **error);
/* Those that reach into the period. */
bool pieces_remove(Ledger *ledger, PieceKind kind, Period period, GError **error);
/* Removes all, and leaves nothing stale. */
bool pieces_clear(Ledger *ledger, GError **error);

typedef void PieceVisitor(const Piece *piece, void *data);

/* Visits those that reach into the period, the earliest first. */
bool pieces_each(Ledger *ledger, PieceKind kind, Period period, bool with_resources, PieceVisitor *visit, void *data,
                 GError **error);
/* Of Period: the stretches that reach into the period and are worth joining into one piece. */
GArray *pieces_fragmented(Ledger *ledger, PieceKind kind, Period period, GError **error);

/* *rules is NULL if none are stored. The caller frees it. */
bool pieces_rules(Ledger *ledger, const Cluster *cluster, char **rules, GError **error);
bool pieces_set_rules(Ledger *ledger, const Cluster *cluster, const char *rules, GError **error);

bool pieces_mark_stale(Ledger *ledger, Period period, GError **error);
/* Of Period, in the order of their starts: what has been marked, which is then forgotten. */
GArray *pieces_take_stale(Ledger *ledger, GError **error);
/* Whether the pieces hold every run of the period that has ended, as it now is. */
bool pieces_are_whole(Ledger *ledger, Period period, bool *whole, GError **error);
