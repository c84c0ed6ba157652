/* Setting up: init, help, the man page, completion and `make install`. */
#include "tests/support/program.h"

START_TEST(what_init_writes_works_as_it_is) {
    shell(0, "jobledger init");
    write_file(
        "export.txt",
        "JobID|User|Account|State|Submit|Start|End|Elapsed|AllocTRES\n"
        "1|ann|chem|COMPLETED|2026-11-02T00:00:00|2026-11-02T00:00:00|2026-11-02T10:00:00|10:00:00|cpu=4,node=1\n");
    shell(0, "jobledger import export.txt");
    view("bill --month 2026-11");
    expect("project=chem : rows=1 hours=40 price=0.05 amount=2");
    shell(0, "jobledger mail --month 2026-11 --all --domain example.org --from-address hpc@example.org --out mails");
    shell(0, "grep -l ann@example.org mails/*.eml");
    shell(0, "grep -Ec '^(file|rates|projects|credits|user_list) = ' jobledger.conf");
    ck_assert_str_eq(last_output(), "5\n");
}

START_TEST(init_overwrites_nothing) {
    shell(0,
          "mkdir site && echo mine >site/rates.csv && ln -s elsewhere site/credits.csv && jobledger init --out site");
    expect_errors("Kept site/rates.csv");
    shell(0, "echo '# mine' >site/jobledger.conf && jobledger init --out site");
    shell(0, "cat site/rates.csv site/jobledger.conf && readlink site/credits.csv && stat -c %%a site/projects.csv");
    ck_assert_str_eq(last_output(), "mine\n# mine\nelsewhere\n600\n");
}

START_TEST(init_for_one_scheduler_is_short) {
    shell(0, "jobledger init --scheduler slurm --out s && ! grep -i lsf s/jobledger.conf && grep -qx '#time_zone =' "
             "s/jobledger.conf");
    shell(0, "test $(grep -c '^#\\?[a-z_]* =' s/jobledger.conf) -le 20");
    shell(0, "cd s && jobledger import $SAMPLES/cases/finished.txt && jobledger bill --month 2025-06");
    shell(0, "cd s && for list in *.csv; do grep -q \"^[a-z_]* = $list$\" jobledger.conf || exit 1; done");
    shell(0, "jobledger init --scheduler LSF --out l && grep -qx '#lsf_mem_unit =' l/jobledger.conf");
    shell(2, "jobledger init --scheduler pbs --out p");
    shell(0, "test ! -e p");
}

START_TEST(help_explains_own_options_and_names_the_shared) {
    shell(0, "jobledger usage --help");
    ck_assert(strstr(last_output(), "--resource") < strstr(last_output(), "--month --quarter --year"));
    ck_assert_ptr_null(strstr(last_output(), "--covers FROM,TO"));
    shell(0, "jobledger import --help");
    expect_output("--covers FROM,TO");
    shell(0, "jobledger help --options");
    expect_output("--where KEY=A,B");
}

START_TEST(help_is_the_same_either_way) {
    shell(0, "jobledger help import >a && jobledger import --help | cmp - a");
    shell(0, "jobledger help >a && jobledger --help | cmp - a");
    shell(2, "jobledger help imprt");
    expect_errors("import");
    shell(2, "jobledger help import --man");
}

START_TEST(man_page_renders_without_warnings) {
    shell(0, "jobledger help --man >page.1 && LC_ALL=C.UTF-8 MANWIDTH=120 man --warnings -l page.1");
    ck_assert_str_eq(last_errors(), "");
    expect_output("jobledger help report");
    expect_output("--covers FROM,TO");
    expect_output("--completion");
}

/* The last of `words` is the one being typed. */
static void expect_completion(const char *words, const char *offered) {
    write_file(
        "try",
        "source <(jobledger help --completion)\nCOMP_WORDS=(jobledger %s)\nCOMP_CWORD=$((${#COMP_WORDS[@]} - 1))\n"
        "_jobledger jobledger \"${COMP_WORDS[-1]}\" \"${COMP_WORDS[-2]}\"\nprintf %%s \"${COMPREPLY[*]}\"\n",
        words);
    shell(0, "bash try");
    ck_assert_str_eq(last_output(), offered);
}

START_TEST(bash_completes_commands_options_and_values) {
    expect_completion("effi", "efficiency");
    expect_completion("help imp", "import");
    expect_completion("import --cov", "--covers");
    expect_completion("init --cov", "");
    expect_completion("jobs --format ''", "table csv json");
    expect_completion("import ''", "");
}

/* -o keeps make from building the program again with other flags. */
#define MAKE                                                                                                           \
    "env -u MAKEFLAGS make -s -C \"$JOBLEDGER_SOURCE\" BUILD=\"$JOBLEDGER_BUILD\" -o \"$JOBLEDGER_BUILD/jobledger\" "  \
    "DESTDIR=\"$PWD/a stage\" PREFIX=/opt/site "

START_TEST(install_honours_prefix_and_destdir) {
    shell(0, MAKE "install");
    shell(0, "cd 'a stage/opt/site/share' && ls man/man1/jobledger.1 bash-completion/completions/jobledger "
             "jobledger/templates/init/rates.csv jobledger/examples/jobledger.cron doc/jobledger/docs/install.md");
    shell(0, "jobgen sacct | 'a stage/opt/site/bin/jobledger' report --out review - && qpdf --check review/review.pdf");
    shell(0, MAKE "uninstall && find 'a stage' -type f");
    ck_assert_str_eq(last_output(), "");
}

SUITE(install, what_init_writes_works_as_it_is, init_overwrites_nothing, init_for_one_scheduler_is_short,
      help_explains_own_options_and_names_the_shared, help_is_the_same_either_way, man_page_renders_without_warnings,
      bash_completes_commands_options_and_values, install_honours_prefix_and_destdir)
