/* A table as people read it in a terminal. Only report/render.c calls this. */
#pragma once

#include "core/clock.h"
#include "core/table.h"

#include <stdio.h>

void terminal_write(const Table *table, const Zone *zone, FILE *out);
