/* Tables as terminal text, CSV and JSON. */
#pragma once

#include "core/table/table.h"
#include "core/time/clock.h"
#include "report/text/language.h"

#include <stdio.h>

typedef enum { FORMAT_TABLE, FORMAT_CSV, FORMAT_JSON } Format;

/* Writes the rows, and for FORMAT_TABLE the notes. The caller checks `out` for write errors. */
void render_table(const Table *table, Format format, const Zone *zone, FILE *out);

/* The same for a table that is too long to hold: call it with each page of rows in turn. Only the last may be empty.
 * `language` is that of FORMAT_TABLE; CSV and JSON are the same in all. */
void render_page(const Table *page, size_t rows_before, bool last, Format format, const Zone *zone,
                 const Language *language, FILE *out);

/* A page of CSV for a file, with the byte-order mark that Excel needs. */
GBytes *render_csv_bytes(const Table *page, size_t rows_before, const Zone *zone);
