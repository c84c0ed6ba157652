/* libFuzzer's entry points. $FUZZ_TARGET names the target; without it, the names are listed. Inputs that are of its
 * format are counted, and saved in the folder $FUZZ_KEEP if that is set. */
#include "tests/fuzz/targets.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

/* libFuzzer passes no context. */
static Target target;
static Bench *bench;
static const char *keep_in;
static size_t recognised;

/* GLib's fatal messages raise SIGTRAP, on which libFuzzer would not save the input. */
static void abort_instead(G_GNUC_UNUSED int number) {
    abort();
}

/* GLib leaks its table of interned text on purpose each time that grows, so the linker sends the calls here. */
/* NOLINTBEGIN(*-reserved-identifier,cert-dcl*) */
const char *__wrap_g_intern_string(const char *text) {
    static GStringChunk *all;
    static GMutex lock;
    g_autoptr(GMutexLocker) locked G_GNUC_UNUSED = g_mutex_locker_new(&lock);
    if (!all)
        all = g_string_chunk_new(4096);
    return text ? g_string_chunk_insert_const(all, text) : NULL;
}

const char *__wrap_g_intern_static_string(const char *text) {
    return __wrap_g_intern_string(text);
}
/* NOLINTEND(*-reserved-identifier,cert-dcl*) */

static void clean_up(void) {
    (void)fprintf(stderr, "stat::recognised: %zu\n", recognised);
    bench_free(bench);
}

int LLVMFuzzerInitialize(G_GNUC_UNUSED const int *argc, G_GNUC_UNUSED char ***argv) {
    const char *name = g_getenv("FUZZ_TARGET");
    g_autoptr(GArray) targets = targets_new();
    for (guint i = 0; i < targets->len; i++) {
        if (!name)
            puts(g_array_index(targets, Target, i).name);
        else if (g_str_equal(g_array_index(targets, Target, i).name, name))
            target = g_array_index(targets, Target, i);
    }
    if (!target.name)
        exit(name ? EXIT_FAILURE : EXIT_SUCCESS);
    g_log_set_always_fatal(G_LOG_LEVEL_CRITICAL);
    signal(SIGTRAP, abort_instead);
    keep_in = g_getenv("FUZZ_KEEP");
    bench = bench_new();
    atexit(clean_up);
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (!target_feed(&target, bench, (Span){(const char *)data, size}))
        return 0;
    recognised++;
    if (keep_in) {
        g_autofree char *path = g_strdup_printf("%s/seed-%zu", keep_in, recognised);
        g_file_set_contents_full(path, (const char *)data, (gssize)size, G_FILE_SET_CONTENTS_NONE, 0644, NULL);
    }
    return 0;
}
