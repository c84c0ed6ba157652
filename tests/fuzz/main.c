/* libFuzzer's entry points. $FUZZ_TARGET names the target; without it, the names are listed. */
#include "tests/fuzz/targets.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

/* libFuzzer passes no context. */
static const Target *target;
static Bench *bench;

/* GLib's fatal messages raise SIGTRAP, on which libFuzzer would not save the input. */
static void abort_instead(G_GNUC_UNUSED int number) {
    abort();
}

int LLVMFuzzerInitialize(G_GNUC_UNUSED const int *argc, G_GNUC_UNUSED char ***argv) {
    const char *name = g_getenv("FUZZ_TARGET");
    for (target = TARGETS; target->name && g_strcmp0(target->name, name) != 0;)
        target++;
    if (!target->name) {
        for (target = TARGETS; target->name; target++)
            puts(target->name);
        exit(name ? EXIT_FAILURE : EXIT_SUCCESS);
    }
    g_log_set_always_fatal(G_LOG_LEVEL_CRITICAL);
    signal(SIGTRAP, abort_instead);
    bench = bench_new();
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    target->feed(target, bench, (Span){(const char *)data, size});
    return 0;
}
