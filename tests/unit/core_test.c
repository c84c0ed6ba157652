/* Units, task and host lists, sorting, text and the splitting of runs. */
#include "core/base/numbering.h"
#include "core/base/sort.h"
#include "core/base/text.h"
#include "core/run/hosts.h"
#include "core/run/run.h"
#include "core/run/tasks.h"
#include "tests/support/suite.h"

typedef struct {
    const char *text;
    int64_t value; /* UNKNOWN if it must fail */
} Example;

START_TEST(sizes_and_durations) {
    static const Example sizes[] = {
        {"1.50G", 3 * GIB / 2}, {"512", 512 * MIB}, {"4GiB", 4 * GIB}, {"9 Mbytes", 9 * MIB}, {"2k", 2048},
        {"", UNKNOWN},          {"G", UNKNOWN},     {"4Q", UNKNOWN},   {"-1", UNKNOWN},       {"9000E", UNKNOWN}};
    static const Example durations[] = {{"01:39.900", 99900000},
                                        {"02:00:00", 2 * HOUR * MICROS},
                                        {"26-16:00:00", 640 * HOUR * MICROS},
                                        {"100:00:00", 100 * HOUR * MICROS},
                                        {"1-02:00", UNKNOWN},
                                        {"00:61:00", UNKNOWN},
                                        {"12", UNKNOWN},
                                        {"01:00:", UNKNOWN}};
    int64_t value = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++)
        ck_assert_msg((parse_size(span_of(sizes[i].text), MIB, &value) ? value : UNKNOWN) == sizes[i].value, "%s",
                      sizes[i].text);
    for (size_t i = 0; i < G_N_ELEMENTS(durations); i++)
        ck_assert_msg((parse_duration(span_of(durations[i].text), &value) ? value : UNKNOWN) == durations[i].value,
                      "%s", durations[i].text);
}
END_TEST

START_TEST(task_ranges) {
    static const Example ranges[] = {
        {"3-10,15,20-21%2", 11}, {"1-9:2", 5},           {"1,3-4,26...", 3}, {"5-1", UNKNOWN},
        {"1-9:0", UNKNOWN},      {"0-5000000", UNKNOWN}, {"", UNKNOWN}};
    for (size_t i = 0; i < G_N_ELEMENTS(ranges); i++)
        ck_assert_int_eq(tasks_count(span_of(ranges[i].text)), ranges[i].value);
    g_autoptr(GArray) tasks = tasks_parse(span_of("9,1-6"));
    g_autoptr(GArray) odd = tasks_parse(span_of("3-7:4"));
    ck_assert_uint_eq(tasks_remove(tasks, odd), 1);
    g_autofree char *text = tasks_format(tasks);
    ck_assert_str_eq(text, "1-2,4-6,9");
}
END_TEST

static void list_host(const char *host, int64_t cpus, void *text) {
    g_string_append_printf(text, "%s:%d ", host, (int)cpus);
}

START_TEST(host_lists) {
    g_autoptr(GString) text = g_string_new("");
    ck_assert(hosts_each("cn[09-10,3],4*big,r[1-2]n[1]", list_host, text));
    ck_assert_str_eq(text->str, "cn09:-1 cn10:-1 cn3:-1 big:4 r1n1:-1 r2n1:-1 ");
    ck_assert(!hosts_each("cn[1-", list_host, text));
    ck_assert_int_eq(hosts_count("cn[09-10,3],4*big,r[1-2]n[1]"), 6);
    ck_assert_int_eq(hosts_count("r[1-1000]n[1-1000]"), HOSTS_MAX);
    ck_assert_int_eq(hosts_count("r[1-99999999999]n[1-99999999999],x"), HOSTS_MAX + 1);
    ck_assert_int_eq(hosts_count("cn[2-1]"), UNKNOWN);
    g_string_truncate(text, 0);
    ck_assert(!hosts_each("cn[0-1000000]", list_host, text) && text->len == 0);
}
END_TEST

START_TEST(sorting_is_stable_above_the_payload) {
    enum { COUNT = 5000, PAYLOAD_BITS = 13 };
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    g_autofree uint64_t *keys = g_new(uint64_t, COUNT);
    uint64_t total = 0;
    for (uint64_t i = 0; i < COUNT; i++)
        total += keys[i] = (g_rand_int(random) & UINT64_C(0xf000010f)) << 32 | i;
    sort_keys_above(keys, COUNT, PAYLOAD_BITS);
    for (size_t i = 0; i < COUNT; total -= keys[i++])
        ck_assert(i == 0 || keys[i - 1] < keys[i]);
    ck_assert_uint_eq(total, 0);
}
END_TEST

START_TEST(names_cannot_steer_a_path) {
    static const char *const cases[][2] = {
        {"../etc", "%2E.%2Fetc"}, {"芯片 A", "芯片%20A"}, {"-rf", "%2Drf"}, {"%2F", "%252F"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *name = text_file_name(cases[i][0]);
        ck_assert_str_eq(name, cases[i][1]);
    }
}
END_TEST

START_TEST(the_parts_of_a_split_run_add_up) {
    g_autoptr(GRand) random = g_rand_new_with_seed(4);
    for (int i = 0; i < 1000; i++) {
        Run run = NO_RUN;
        run.start = g_rand_int_range(random, 0, 100);
        run.end = run.start + g_rand_int_range(random, 0, 100);
        run.elapsed = g_rand_int_range(random, 0, (gint32)(run.end - run.start) + 1);
        double whole = 0;
        int64_t micros = 0;
        for (Period part = {0, 0}; part.to < 200;) {
            part = (Period){part.to, part.to + g_rand_int_range(random, 1, 50)};
            whole += run_part(&run, part).fraction;
            micros += run_elapsed_at(&run, part.to) - run_elapsed_at(&run, part.from);
        }
        ck_assert_double_eq_tol(whole, 1, 1e-12);
        ck_assert_int_eq(micros, run.elapsed * MICROS);
    }
}
END_TEST

static int by_value(const void *a, const void *b) {
    return (*(const uint32_t *)a > *(const uint32_t *)b) - (*(const uint32_t *)a < *(const uint32_t *)b);
}

START_TEST(selecting_equals_sorting) {
    g_autoptr(GRand) random = g_rand_new_with_seed(5);
    for (int round = 0; round < 200; round++) {
        uint32_t values[300], sorted[G_N_ELEMENTS(values)];
        const size_t count = g_rand_int_range(random, 1, G_N_ELEMENTS(values));
        for (size_t i = 0; i < count; i++)
            values[i] = sorted[i] = g_rand_int(random) >> round % 32;
        qsort(sorted, count, sizeof *sorted, by_value);
        const size_t ranks[] = {0, count / 2, count * 9 / 10, count - 1};
        for (size_t i = 0; i < G_N_ELEMENTS(ranks); i++)
            ck_assert_uint_eq(sort_select(values, count, ranks[i]), sorted[ranks[i]]);
    }
}
END_TEST

START_TEST(keys_are_numbered_as_they_first_come) {
    enum { KEYS = 5000, WORDS = 2 };
    g_auto(Numbering) numbering = {0};
    for (int filling = 0; filling < 2; filling++) {
        for (uint64_t i = 0; i < KEYS; i++) {
            const uint64_t key[WORDS] = {i % 7, i / 7 << 40}, earlier[WORDS] = {i / 2 % 7, i / 2 / 7 << 40};
            ck_assert_int_eq(numbering_look_up(&numbering, key, WORDS), UNKNOWN);
            ck_assert_uint_eq(numbering_find(&numbering, key, WORDS), i);
            ck_assert_uint_eq(numbering_find(&numbering, earlier, WORDS), i / 2);
            ck_assert_uint_eq(numbering_key(&numbering, i / 2, WORDS)[1], earlier[1]);
        }
        ck_assert_uint_eq(numbering.count, KEYS);
        numbering_empty(&numbering);
    }
}
END_TEST

SUITE(core, selecting_equals_sorting, keys_are_numbered_as_they_first_come, sizes_and_durations, task_ranges,
      host_lists, sorting_is_stable_above_the_payload, names_cannot_steer_a_path, the_parts_of_a_split_run_add_up)
