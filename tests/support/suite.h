/* What every suite includes. tests/unit/NAME_test.c or tests/e2e/NAME_test.c ends with SUITE(NAME, test, test...). */
#pragma once

#include <check.h>
#include <glib.h>
#include <stdbool.h>

/* Each test runs in its own process and its own empty folder. `tests` ends with NULL. */
Suite *suite_of(const char *name, const TTest *const *tests);

#define SUITE(name, ...)                                                                                               \
    Suite *name##_suite(void);                                                                                         \
    Suite *name##_suite(void) {                                                                                        \
        return suite_of(#name, (const TTest *const[]){__VA_ARGS__, NULL});                                             \
    }

/* Writes a file in the test's folder. */
void write_file(const char *name, const char *format, ...) G_GNUC_PRINTF(2, 3);
