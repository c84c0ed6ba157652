/* What sheet.c and sheet_cells.c share. */
#pragma once

#include "ingest/sheet.h"

struct Sheet {
    const SheetLayout *layout;
    char *file;
    char separator;
    bool *present;    /* for each column of the layout */
    GPtrArray *cells; /* layout->count for each row */
    GArray *lines;    /* of int64_t, for each row */
    char mark;        /* the file's decimal mark; 0 if it does not show */
};

/* The decimal mark that the sheet's numbers show, or 0. */
char sheet_find_mark(const Sheet *sheet);
