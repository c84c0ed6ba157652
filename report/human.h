/* Values as people read them: "12,345", "87.5%", "1.5 GiB", "2d 03h". Unknown is a dash. Each result is returned by
 * value, so that a call can be an argument of printf: human_ratio(x).text. */
#pragma once

#include "core/clock.h"
#include "core/table.h"
#include "report/language.h"

typedef struct {
    char text[64];
} Human;

Human human_count(int64_t count);
/* With fewer decimals the larger it is. Also for hours, without a unit. */
Human human_number(double number);
Human human_ratio(double fraction);
Human human_bytes(int64_t bytes);
Human human_seconds(int64_t seconds);
/* An exact number with its thousands grouped. */
Human human_decimal(const char *decimal);
Human human_date(Time time, const Zone *zone);
/* "2026-11-05 14:30". */
Human human_time(Time time, const Zone *zone);
/* "November 2026" for a whole month, else its first and last day or moment. */
Human human_period(Period period, const Zone *zone, const Language *language);

/* Any cell, with labels translated and text made printable. The caller frees it. */
char *human_cell(Cell cell, const Column *column, const Zone *zone, const Language *language);

/* Whether people expect the column's values aligned at the right. */
bool human_aligns_right(const Column *column);
