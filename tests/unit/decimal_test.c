#include "core/money/decimal.h"
#include "tests/support/suite.h"

static Decimal number(const char *text) {
    Decimal value;
    ck_assert_msg(decimal_parse(span_of(text), &value), "%s", text);
    return value;
}

static void assert_decimal(Decimal value, int places, const char *expected) {
    const NumberText actual = decimal_format(value, places);
    ck_assert_str_eq(actual.text, expected);
}

START_TEST(reads_and_writes) {
    static const char *const cases[][2] = {{"0", "0.00"},
                                           {"-.5", "-0.50"},
                                           {"5E-05", "0.00005"},
                                           {"1.5e+3", "1500.00"},
                                           {"1.2300000000000", "1.23"},
                                           {"123456789012345678901", "123456789012345678901.00"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_decimal(number(cases[i][0]), 2, cases[i][1]);
    static const char *const wrong[] = {"",
                                        "-",
                                        ".",
                                        "1.2.3",
                                        "1e",
                                        "1e99",
                                        "0.0000000001",
                                        "1 ",
                                        "0x10",
                                        "1000000000000000000000000000000000000000000"};
    Decimal value;
    for (size_t i = 0; i < G_N_ELEMENTS(wrong); i++)
        ck_assert_msg(!decimal_parse(span_of(wrong[i]), &value), "%s", wrong[i]);
}

START_TEST(halves_round_away_from_zero) {
    assert_decimal(decimal_round(number("1.005"), 2), 2, "1.01");
    assert_decimal(decimal_round(number("-1.005"), 2), 2, "-1.01");
    assert_decimal(decimal_round(number("1.004999999"), 2), 2, "1.00");
    assert_decimal(decimal_round(number("2.5"), 0), 0, "3");
    assert_decimal(decimal_scale(number("0.05"), 360, 3600, 2), 2, "0.01");
    assert_decimal(decimal_scale(number("0.05"), 359999999999, 3600000000000, 2), 2, "0.00");
}

/* Ten PiB for a year are 10 x 2^20 x 8760 = 91,855,257,600 GiB-hours. */
START_TEST(a_national_centre_does_not_overflow) {
    const Wide per = (Wide)GIB * HOUR * MICROS;
    assert_decimal(decimal_scale(number("999999999.5"), per * 91855257600 + per / 2, per, 2), 2,
                   "91855257554572371199.75");
}

START_TEST(scaling_agrees_with_whole_number_arithmetic) {
    g_autoptr(GRand) random = g_rand_new_with_seed(6);
    for (int i = 0; i < 5000; i++) {
        const int64_t mills = g_rand_int_range(random, 0, 5000), seconds = g_rand_int_range(random, 0, 100000000);
        const Decimal price = mills * DECIMAL_ONE / 1000,
                      amount = (mills * seconds + 18000) / 36000 * DECIMAL_ONE / 100;
        ck_assert(decimal_scale(price, seconds, HOUR, 2) == amount &&
                  decimal_scale(price, -seconds, HOUR, 2) == -amount);
        ck_assert(number(decimal_format(-amount, i % 4).text) == -amount);
    }
}

SUITE(decimal, reads_and_writes, halves_round_away_from_zero, a_national_centre_does_not_overflow,
      scaling_agrees_with_whole_number_arithmetic)
