/* The manual's examples work: each page's ```sh blocks run, in order, in a fresh copy of the demo's folder. */
#include "tests/support/program.h"

#include <glob.h>

/* Returns how many blocks the page has. */
static int run_page(const char *path) {
    g_autofree char *page = NULL;
    ck_assert(g_file_get_contents(path, &page, NULL, NULL));
    g_autoptr(GRegex) block = g_regex_new("^ *```sh\\n(.*?)^ *```", G_REGEX_MULTILINE | G_REGEX_DOTALL, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    g_autoptr(GString) script = g_string_new("trap 'echo \"failed: $BASH_COMMAND\" >&2' ERR\n");
    int blocks = 0;
    for (g_regex_match(block, page, 0, &match); g_match_info_matches(match); g_match_info_next(match, NULL)) {
        g_autofree char *commands = g_match_info_fetch(match, 1);
        g_string_append(script, commands);
        blocks++;
    }
    if (blocks) {
        g_autofree char *name = g_path_get_basename(path);
        write_file(name, "%s", script->str);
        shell(0, "rm -rf copy && cp -R demo copy && cd copy && JOBLEDGER_NOW=2026-12-04 bash -e ../%s >/dev/null",
              name);
    }
    return blocks;
}

START_TEST(examples_run) {
    shell(0, "\"$SAMPLES/demo/run\" demo");
    g_autofree char *pattern = g_strconcat(g_getenv("JOBLEDGER_SOURCE"), "/{README,docs/*}.md", NULL);
    glob_t pages;
    ck_assert_int_eq(glob(pattern, GLOB_BRACE, NULL, &pages), 0);
    int blocks = 0;
    for (size_t i = 0; i < pages.gl_pathc; i++)
        blocks += run_page(pages.gl_pathv[i]);
    globfree(&pages);
    ck_assert_int_gt(blocks, 0);
}

SUITE(manual, examples_run)
