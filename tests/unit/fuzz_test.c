/* Replays what the fuzzers found. The targets assert, and the sanitizers of .ci/run catch the rest. */
#include "tests/fuzz/targets.h"
#include "tests/support/suite.h"

START_TEST(every_target_survives_every_case) {
    g_autoptr(Bench) bench = bench_new();
    g_autoptr(GArray) targets = targets_new();
    g_autofree char *folder = g_build_filename(g_getenv("JOBLEDGER_SOURCE"), "tests/fuzz/cases", NULL);
    g_autoptr(GDir) cases = g_dir_open(folder, 0, NULL);
    ck_assert_ptr_nonnull(cases);
    for (const char *name; (name = g_dir_read_name(cases));) {
        g_autofree char *path = g_build_filename(folder, name, NULL), *text = NULL;
        gsize size = 0;
        ck_assert(g_file_get_contents(path, &text, &size, NULL));
        for (guint i = 0; i < targets->len; i++)
            target_feed(&g_array_index(targets, Target, i), bench, (Span){text, size});
    }
}

SUITE(fuzz, every_target_survives_every_case)
