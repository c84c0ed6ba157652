/* A table as programs read it: CSV and JSON with plain values. Only report/text/render.c calls this. */
#pragma once

#include "core/table/table.h"
#include "core/time/clock.h"

/* Each appends a page of rows, as render_page() has them. */

/* With `printable`, control characters are made visible, as a terminal needs. */
void plain_csv(const Table *page, size_t rows_before, const Zone *zone, bool printable, GString *out);
void plain_json(const Table *page, size_t rows_before, bool last, const Zone *zone, GString *out);
