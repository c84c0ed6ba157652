#include "report/text/human.h"
#include "tests/support/suite.h"

#define NOVEMBER INT64_C(1793491200) /* 2026-11-01T00:00:00Z */

START_TEST(numbers_are_grouped_and_rounded) {
    ck_assert_str_eq(human_count(1234567).text, "1,234,567");
    ck_assert_str_eq(human_count(999).text, "999");
    ck_assert_str_eq(human_decimal("-123456.50").text, "-123,456.50");
    ck_assert_str_eq(human_number(1.234).text, "1.23");
    ck_assert_str_eq(human_number(99.96).text, "100");
    ck_assert_str_eq(human_number(12345.6).text, "12,346");
    ck_assert_str_eq(human_ratio(0.875).text, "87.5%");
    ck_assert_str_eq(human_bytes(3 * GIB / 2).text, "1.5 GiB");
    ck_assert_str_eq(human_bytes(GIB - 1).text, "1.0 GiB");
    ck_assert_str_eq(human_duration(2 * DAY + 3 * HOUR, NULL).text, "2d 03h");
    ck_assert_str_eq(human_duration(61, NULL).text, "1m 01s");
}

START_TEST(any_number_reads_as_printf_rounds_it) {
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    for (int round = 0; round < 2000; round++) {
        const double number = g_rand_double_range(random, 1, 10) * pow(10, round % 9) * (round % 2 ? 1 : -1);
        g_autofree char *plain = g_strdup_printf("%.*f", round % 5, number);
        const Human expected = human_decimal(plain), actual = human_fixed(number, round % 5);
        ck_assert_str_eq(actual.text, expected.text);
    }
}

START_TEST(unknown_and_little_do_not_read_as_zero) {
    ck_assert_str_eq(human_count(UNKNOWN).text, "-");
    ck_assert_str_eq(human_ratio(NAN).text, "-");
    ck_assert_str_eq(human_number(0).text, "0");
    ck_assert_str_eq(human_number(0.001).text, "<0.01");
    ck_assert_str_eq(human_fixed(0.4, 0).text, "<1");
    ck_assert_str_eq(human_fixed(-0.01, 1).text, "0.0");
    ck_assert_str_eq(human_ratio(0.0001).text, "<0.1%");
    ck_assert_str_eq(human_ratio(0.9999).text, ">99.9%");
}

START_TEST(periods_are_named_in_each_language) {
    g_autoptr(Zone) utc = zone_new("UTC", NULL);
    g_autoptr(Language) chinese = language_new("zh_CN", NULL);
    const Period month = {NOVEMBER, NOVEMBER + 30 * DAY};
    ck_assert_str_eq(human_period(month, utc, NULL).text, "November 2026");
    ck_assert_str_eq(human_period(month, utc, chinese).text, "2026年11月");
    ck_assert_str_eq(human_duration(3 * HOUR + 18 * MINUTE, chinese).text, "3小时18分");
    ck_assert_str_eq(human_period((Period){NOVEMBER, NOVEMBER + 7 * DAY}, utc, NULL).text, "2026-11-01 to 2026-11-07");
    ck_assert_str_eq(human_period((Period){NOVEMBER, NOVEMBER + DAY}, utc, NULL).text, "2026-11-01");
    ck_assert_str_eq(human_period((Period){NOVEMBER, NOVEMBER + HOUR}, utc, NULL).text,
                     "2026-11-01 00:00 to 2026-11-01 01:00");
}

SUITE(human, numbers_are_grouped_and_rounded, any_number_reads_as_printf_rounds_it,
      unknown_and_little_do_not_read_as_zero, periods_are_named_in_each_language)
