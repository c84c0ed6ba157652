/* Runs commands for the end-to-end tests. */
#include "tests/support/program.h"

#include <sys/wait.h>

/* Each test is a process of its own. */
static char *output, *errors;

G_GNUC_PRINTF(3, 0) static void run(int status, const char *wrapper, const char *format, va_list args) {
    g_autofree char *words = g_strdup_vprintf(format, args);
    g_autofree char *command = g_strdup_printf(wrapper, words);
    const char *argv[] = {"/bin/sh", "-c", command, NULL};
    int ending = 0;
    g_clear_pointer(&output, g_free);
    g_clear_pointer(&errors, g_free);
    ck_assert(g_spawn_sync(NULL, (char **)argv, NULL, G_SPAWN_DEFAULT, NULL, NULL, &output, &errors, &ending, NULL));
    const int got = WIFEXITED(ending) ? WEXITSTATUS(ending) : 128 + WTERMSIG(ending);
    /* A sanitizer exits with 1, which may be the status that the test expects. */
    ck_assert_msg(got == status && !strstr(errors, "Sanitizer") && !strstr(errors, "runtime error:"),
                  "`%.600s` ended with %d; expected %d:\n%.2500s", command, got, status, errors);
}

void shell(int status, const char *format, ...) {
    va_list args;
    va_start(args, format);
    run(status, "%s", format, args);
    va_end(args);
}

void view(const char *format, ...) {
    va_list args;
    va_start(args, format);
    run(0, "jobledger %s --format csv", format, args);
    va_end(args);
}

const char *last_output(void) {
    return output;
}

const char *last_errors(void) {
    return errors;
}

void expect_output(const char *text) {
    ck_assert_msg(strstr(output, text), "no \"%s\" in the output:\n%.2500s", text, output);
}

void expect_errors(const char *text) {
    ck_assert_msg(strstr(errors, text), "no \"%s\" in the messages:\n%.2500s", text, errors);
}
