/* End-to-end tests: run the built program through the shell and check what it printed.
 *
 * Commands run in the test's folder with TZ=UTC, `jobledger` and the built tools on PATH, $SAMPLES naming data-samples/
 * and $JOBLEDGER_SOURCE the checkout. */
#pragma once

#include "tests/support/suite.h"

/* Runs a command that must end with `status`. */
void shell(int status, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* What the last command printed. Valid until the next. */
const char *last_output(void);
const char *last_errors(void);

void expect_output(const char *text);
void expect_errors(const char *text);

/* Runs "jobledger ARGUMENTS --format csv", which must succeed. */
void view(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* Checks the CSV that the last command printed: "FILTERS : TESTS", in words quoted as in the shell.
 *
 *     expect("user=ann : rows=2 cpus=4 sum(wait_hours)=9~0.5 jobs>0 mem_efficiency=");
 *
 * "*" is no filter. A test on a column holds for every row that passes, and there must be one. Numbers agree within
 * 0.00001 or what follows "~"; an empty value is unknown. */
void expect(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* Checks it against a CSV file under data-samples/. Columns headed "NAME~TOLERANCE" (absolute, or in %) are compared
 * where they are not empty; the others pick the one row. */
void expect_table(const char *sample);

/* The sum of a column over the rows that pass FILTERS. */
double column_sum(const char *filters, const char *column);
