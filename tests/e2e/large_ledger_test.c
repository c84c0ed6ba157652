/* What only a ledger of some size does: indexes, temporary files, and shapes that are loaded as runs need them. */
#include "tests/support/program.h"

/* Job N is user N mod 40's, waits a minute, holds one CPU for an hour and asks for N MiB, so no two have one shape. */
static void write_export(const char *name, int first, int last, const char *user_prefix) {
    g_autoptr(GString) text =
        g_string_new("JobID|User|Account|State|Submit|Start|End|ElapsedRaw|AllocCPUS|TotalCPU|ReqMem|JobName\n");
    for (int job = first; job <= last; job++) {
        const int submit = 1793491200 + 20 * job;
        g_string_append_printf(text, "%d|%s%d|p|COMPLETED|%d|%d|%d|3600|1|30:00|%dM|sweep-%050d\n", job, user_prefix,
                               job % 40, submit, submit + 60, submit + 3660, job, job);
    }
    write_file(name, "%s", text->str);
}

static void expect_shapes(int count) {
    shell(0, "test $(sqlite3 jobledger.db 'SELECT count(*) FROM shape') = %d", count);
}

START_TEST(old_shapes_are_found_again) {
    write_export("export", 1, 40000, "u");
    shell(0, "jobledger import export && jobledger import export 2>&1");
    expect_output("0 new, 0 updated, 40,000 already known");
    expect_shapes(40000);
    shell(0, "head -3 export | sed '2s/^1|/50001|/; 3s/30:00/45:00/' >changed && jobledger import changed 2>&1");
    expect_output("1 new, 1 updated");
    view("usage --by cluster --resource mem_gib");
    expect("* : alloc_hours=%f~0.01", (40000.0 * 40001 / 2 + 1) / 1024);
    shell(0, "jobledger undo");
    expect_shapes(40000);
    view("efficiency --by cluster");
    expect("* : jobs=40000 cpu_efficiency=0.5");
}
END_TEST

static void expect_jobs_of(const char *user, int count) {
    view("jobs --user %s", user);
    expect("* : rows=%d", count);
}

START_TEST(one_users_runs_are_all_found) {
    write_export("first", 1, 8000, "u");
    write_export("second", 7001, 12000, "v");
    shell(0, "jobledger import first");
    expect_jobs_of("u7", 200);
    /* The second gives a thousand of the jobs to others. */
    shell(0, "jobledger import second");
    expect_jobs_of("u7", 175);
    expect_jobs_of("v7", 125);
    shell(0, "jobledger undo");
    expect_jobs_of("u7", 200);
    shell(0, "sqlite3 jobledger.db \"UPDATE block_owners SET jobs = x'ff'\"");
    expect_jobs_of("u7", 200);
    shell(0, "jobledger import second");
    expect_jobs_of("u7", 175);
    expect_jobs_of("v7", 125);
}
END_TEST

START_TEST(temporary_files_vanish_and_a_missing_folder_is_named) {
    write_export("export", 1, 60000, "u");
    shell(0, "jobledger import export && mkdir scratch");
    shell(0, "TMPDIR=$PWD/scratch jobledger report --month 2026-11 --out review && rmdir scratch");
    shell(0, "cat review/efficiency-by-user.csv");
    expect("* : rows=40 jobs=1500 alloc_cpu_hours=1500 cpu_efficiency=0.5");
    shell(1, "TMPDIR=$PWD/scratch jobledger advice --month 2026-11");
    expect_errors("TMPDIR names another folder");
}
END_TEST

START_TEST(a_web_page_says_where_the_rest_of_a_long_table_is) {
    shell(
        0,
        "seq 10200 | awk 'BEGIN { print \"JobID|User|Account|State|Submit|Start|End|ElapsedRaw|AllocCPUS|TotalCPU\" } "
        "{ print $1 \"|u\" $1 \"|p|COMPLETED|1793491200|1793491200|1793494800|3600|1|30:00\" }' >export");
    shell(0, "jobledger report --month 2026-11 --out review export && cat review/review.html");
    expect_output("The first 10,000 of 10,200 rows are shown; the CSV file has them all.");
    shell(0, "cat review/efficiency-by-user.csv");
    expect("* : rows=10200");
}
END_TEST

SUITE(large_ledger, a_web_page_says_where_the_rest_of_a_long_table_is, old_shapes_are_found_again,
      one_users_runs_are_all_found, temporary_files_vanish_and_a_missing_folder_is_named)
