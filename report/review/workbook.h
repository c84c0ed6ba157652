/* Tables as an Excel workbook, with numbers, dates and percentages that a spreadsheet can work with. */
#pragma once

#include "core/table/table.h"
#include "core/time/clock.h"
#include "report/text/language.h"

typedef struct {
    char *name;  /* of its CSV file, without the ending */
    char *title; /* translated */
    Table *table;
} TitledTable;

/* A sheet for each TitledTable of `tables`, and more for one that has more rows than Excel. The same input gives the
 * same bytes. */
GBytes *workbook_render(const GArray *tables, const Zone *zone, const Language *language);
