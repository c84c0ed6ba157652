/* A table as people read it in a terminal. */
#pragma once

#include "core/table/table.h"
#include "core/time/clock.h"
#include "report/text/language.h"

#include <stdio.h>

void terminal_write(const Table *table, const Zone *zone, const Language *language, FILE *out);

/* In character cells. */
size_t terminal_width(const char *text);
