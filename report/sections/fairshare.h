/* The review's fairshare pages, findings and CSV files. */
#pragma once

#include "report/review.h"

/* The tables of analyze/fairshare/fairshare.h, or the rows of one share tree from them. */
typedef struct {
    const Table *trees, *nodes, *trend, *suggestions, *caveats;
    bool personal; /* they hold one user or project, who is not to be ranked against anyone */
} FairshareTables;

void fairshare_page(Review *review, const FairshareTables *tables);
