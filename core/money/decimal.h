/* Exact decimal numbers, for money, prices and percentages. */
#pragma once

#include "core/base/number.h"
#include "core/base/parse.h"
#include "core/settings/settings.h"

/* A number of billionths. */
typedef Wide Decimal;

enum { DECIMAL_PLACES = 9 };
#define DECIMAL_ONE ((Decimal)1000000000)
/* A number that is not known or not given. */
#define NO_DECIMAL (-((Decimal)1 << 126))

/* The sum of those that are known; NO_DECIMAL if neither is. */
static inline Decimal decimal_add(Decimal a, Decimal b) {
    if (a == NO_DECIMAL || b == NO_DECIMAL)
        return a == NO_DECIMAL ? b : a;
    return a + b;
}

/* "-12.345" or "5E-05", with at most DECIMAL_PLACES places that are not 0, and less than 10^24. */
bool decimal_parse(Span text, Decimal *value);

/* Halves go away from zero, so that a credit mirrors its charge. */
Decimal decimal_round(Decimal value, int places);

/* `value` x `count` / `per`, rounded once to `places`. Exact while `value` x `per` and the result are below 10^38. */
Decimal decimal_scale(Decimal value, Wide count, Wide per, int places);

#define ALL_PERCENT (100 * DECIMAL_ONE)

/* `value` x a growing count / `per`. Only the running total is rounded, so the parts always add up to it. */
typedef struct {
    Decimal value;
    Wide per;
    int places;
    Wide count;
    Decimal total;
} RunningProduct;

/* Adds to the count, and returns by how much the rounded total grew. */
Decimal running_product_add(RunningProduct *product, Wide count);

/* With at least `places` places, and more where `value` has them. NO_DECIMAL gives "". */
NumberText decimal_format(Decimal value, int places);

/* For charts and estimates, never for an amount. NO_DECIMAL gives NAN. */
double decimal_to_double(Decimal value);

/* An estimate, rounded to `places`. NAN gives NO_DECIMAL. */
Decimal decimal_from_double(double value, int places);

/* With the currency's decimals, such as "1234.50". NAN gives "". */
NumberText decimal_format_estimate(double amount, const Settings *settings);

/* The value of a COLUMN_DECIMAL. It lasts to the end of the statement. */
#define DECIMAL_TEXT(value, places) ((value) == NO_DECIMAL ? NULL : decimal_format(value, places).text)
