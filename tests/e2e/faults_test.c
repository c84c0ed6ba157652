/* After a fault the ledger is as before or as after, and the message says what to do. */
#include "tests/support/program.h"

enum { JOBS = 40000 };

/* A ledger with one run, and big.txt with JOBS more. */
static void prepare(void) {
    g_autoptr(GString) text = g_string_new("JobID|User|State|Submit|Start|End|Elapsed|AllocCPUS|JobName\n");
    for (int job = 10000; job < 10000 + JOBS; job++)
        g_string_append_printf(text, "%d|ann|COMPLETED|1749549600|1749549600|1749553200|01:00:00|1|job\n", job);
    write_file("big.txt", "%s", text->str);
    write_file("impatient.conf", "[ledger]\nlock_wait_seconds = 0\n");
    shell(0, "jobledger import $SAMPLES/cases/finished.txt");
}

static int runs_in(const char *ledger) {
    view("status --db %s", ledger);
    const int runs = (int)column_sum("*", "runs");
    shell(0, "test \"$(sqlite3 %s 'PRAGMA integrity_check')\" = ok", ledger);
    return runs;
}

/* Runs `commands` while an import has stored most of big.txt and waits for the end of its input. */
static void during_an_import(int status, const char *commands) {
    shell(status,
          "rm -f pipe; mkfifo pipe; jobledger import pipe & importer=$!; exec 3> pipe; cat big.txt >&3; "
          "until [ -e jobledger.db-journal ]; do sleep 0.01; done; %s; status=$?; exec 3>&-; wait; exit $status",
          commands);
}

START_TEST(an_import_killed_at_any_moment_is_whole_or_absent) {
    prepare();
    during_an_import(0, "kill -9 $importer");
    ck_assert_int_eq(runs_in("jobledger.db"), 1);
    const int64_t began = g_get_monotonic_time();
    shell(0, "cp jobledger.db timed.db; jobledger import --db timed.db big.txt");
    const double duration = (double)(g_get_monotonic_time() - began) / 1e6;
    g_autoptr(GRand) random = g_rand_new_with_seed(9);
    for (int i = 0; i < 12; i++) {
        shell(0,
              "rm -f killed.db*; cp jobledger.db killed.db; timeout -s KILL %.4f jobledger import --db killed.db "
              "big.txt; true",
              g_rand_double_range(random, 0.1, 1.1) * duration);
        const int runs = runs_in("killed.db");
        ck_assert_msg(runs == 1 || runs == 1 + JOBS, "%d runs", runs);
    }
}
END_TEST

START_TEST(readers_see_the_ledger_as_it_was_during_an_import) {
    prepare();
    during_an_import(0, "jobledger backup copy.db && jobledger report --out review && jobledger jobs --format csv");
    expect("* : rows=1");
    ck_assert_int_eq(runs_in("copy.db"), 1);
    ck_assert_int_eq(runs_in("jobledger.db"), 1 + JOBS);
}
END_TEST

START_TEST(a_second_writer_waits_or_says_that_the_ledger_is_locked) {
    prepare();
    during_an_import(1, "jobledger import --config impatient.conf $SAMPLES/cases/requeue.txt");
    expect_errors("locked by another command");
    ck_assert_int_eq(runs_in("jobledger.db"), 1 + JOBS);
    shell(0, "jobledger import --db new.db big.txt & first=$!; jobledger import --db new.db big.txt && wait $first");
    ck_assert_int_eq(runs_in("new.db"), JOBS);
}
END_TEST

START_TEST(a_full_disk_changes_nothing) {
    prepare();
    shell(1, "ulimit -f $(($(wc -c < jobledger.db) / 512 + 100)); jobledger import big.txt");
    expect_errors("free some space");
    ck_assert_int_eq(runs_in("jobledger.db"), 1);
    shell(1, "ulimit -f 8; jobledger report --out review");
    shell(1, "ulimit -f 8; jobledger backup copy.db");
    shell(0, "test ! -e review/review.pdf && ! ls copy.db* review/*.pdf.*");
    shell(1, "jobledger jobs > /dev/full");
    expect_errors("No space left");
}
END_TEST

START_TEST(a_read_only_ledger_can_be_read_but_not_written) {
    prepare();
    /* Permissions do not bind root unless it gives up that power. */
    const char *const bound = "$(test $(id -u) = 0 && echo setpriv --bounding-set -dac_override)";
    shell(1, "chmod 400 jobledger.db; %s jobledger import big.txt", bound);
    expect_errors("read-only");
    shell(0, "%s jobledger jobs --format csv", bound);
    expect("* : rows=1");
}
END_TEST

START_TEST(other_files_are_left_alone) {
    prepare();
    static const char *const cases[][2] = {
        {"cp big.txt other", "not a jobledger ledger"},
        {"sqlite3 other 'CREATE TABLE run (x)'", "not a jobledger ledger"},
        {"cp jobledger.db other; sqlite3 other 'PRAGMA user_version = 99'", "newer jobledger"},
        {"head -c 20000 jobledger.db > other", "restore it from a backup"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        shell(1, "rm -f other; %s; cp other before; jobledger import --db other big.txt", cases[i][0]);
        expect_errors(cases[i][1]);
        shell(0, "cmp other before");
    }
    shell(1, "jobledger jobs --db absent.db");
    shell(0, "test ! -e absent.db");
}
END_TEST

START_TEST(a_closed_pipe_ends_quietly) {
    prepare();
    shell(0, "jobledger import big.txt 2>&1 | true; jobledger jobs --format csv | head -1");
    ck_assert_str_eq(last_errors(), "");
    ck_assert_int_eq(runs_in("jobledger.db"), 1 + JOBS);
}
END_TEST

SUITE(faults, an_import_killed_at_any_moment_is_whole_or_absent, readers_see_the_ledger_as_it_was_during_an_import,
      a_second_writer_waits_or_says_that_the_ledger_is_locked, a_full_disk_changes_nothing,
      a_read_only_ledger_can_be_read_but_not_written, other_files_are_left_alone, a_closed_pipe_ends_quietly)
