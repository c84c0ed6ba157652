/* `report --for` and `--each`. */
#include "tests/support/lsf_records.h"
#include "tests/support/program.h"

#include <unistd.h>

#define HEADER "JobID|Cluster|User|Account|State|Submit|Start|End|Elapsed|AllocCPUS|TotalCPU\n"
#define JOB(id, who, day, cpus, used)                                                                                  \
    id "|alpha|" who "|COMPLETED|" day "T00:00:00|" day "T00:00:00|" day "T10:00:00|10:00:00|" cpus "|" used "\n"

/* Prints all the text of the review in a folder. */
#define READ_ALL                                                                                                       \
    "read_all() { pdftotext \"$1/review.pdf\" -; sed '/<style>/,/<.style>/d; /<script>/,$d' \"$1/review.html\"; "      \
    "cat \"$1\"/*.csv; python3 \"$JOBLEDGER_SOURCE/tests/support/read_workbook.py\" \"$1/review.xlsx\"; }; "

/* Each job runs for ten hours. In June chem has 100 + 300 CPU-hours, and optics and ../etc 200 each. */
static void import_site(void) {
    write_file("jobs.txt", HEADER JOB("1", "annika|chem", "2025-04-01", "10", "10:00:00")
                               JOB("2", "annika|chem", "2025-05-12", "20", "10:00:00")
                                   JOB("3", "annika|chem", "2025-06-10", "10", "1-16:00:00")
                                       JOB("4", "bertil|chem", "2025-06-11", "30", "4-04:00:00")
                                           JOB("5", "bertil|optics", "2025-06-12", "20", "10:00:00")
                                               JOB("6", "张伟|../etc", "2025-06-13", "20", "10:00:00"));
    write_file("projects.csv", "project,faculty\nchem,Science\noptics,Science\n../etc,Arts\n");
    write_file("site.conf", "[organisation]\nlevels = faculty\n[billing]\nprojects = projects.csv\n");
    shell(0, "jobledger import --covers 2025-04-01,2025-07-01 jobs.txt");
}

static void report(int status, const char *options) {
    shell(status, "jobledger report --config site.conf --out out %s", options);
}

static void read_csv(const char *path) {
    shell(0, "tail -c +4 'out/%s'", path);
}

START_TEST(each_project_has_its_own_figures) {
    import_site();
    report(0, "--month 2025-06 --each project");
    shell(0, "ls out | wc -l; test ! -e etc");
    expect_output("3\n");
    read_csv("chem/efficiency-by-user.csv");
    expect("user=annika : alloc_cpu_hours=100 alloc_share=0.25 cpu_efficiency=0.4");
    expect("user=bertil : alloc_cpu_hours=300 alloc_share=0.75");
    shell(0, "pdftotext -raw out/chem/review.pdf - | tr '\\n' ' '");
    expect_output("Project chem");
    expect_output("was 200 (+100.0%)");
    report(0, "--month 2025-06 --each faculty");
    read_csv("Science/efficiency-by-user.csv");
    expect("user=bertil : alloc_cpu_hours=500 jobs=2");
}
END_TEST

START_TEST(one_of_many_is_the_same_as_one_alone) {
    import_site();
    report(0, "--month 2025-06 --each user");
    shell(0, "jobledger report --config site.conf --month 2025-06 --for user --user bertil --out alone && "
             "cmp alone/review.pdf out/bertil/review.pdf && cmp alone/review.html out/bertil/review.html");
    read_csv("bertil/largest-jobs.csv");
    expect("* : rows=2 sum(cpus)=50");
}
END_TEST

START_TEST(a_list_of_subjects_is_not_shown_to_each) {
    import_site();
    report(0, "--month 2025-06 --each project --where project=chem,optics --where user!=张伟");
    shell(1, READ_ALL "read_all out/chem | grep -E 'optics|张伟'");
}
END_TEST

/* Of the demo, so that every section has something to say. */
START_TEST(nobody_is_named_outside_their_subject) {
    shell(0, "\"$SAMPLES/demo/run\" demo");
    shell(0, "cd demo && export JOBLEDGER_CONFIG=jobledger.conf JOBLEDGER_DB=jobledger.db && "
             "jobledger report --month 2026-11 --each project --out project && "
             "jobledger report --month 2026-11 --each user --out user && "
             "jobledger report --quarter 2026-Q3 --for director --out director && "
             "jobledger efficiency --by user,project --format csv > members.csv && "
             "python3 \"$JOBLEDGER_SOURCE/tests/support/find_outsiders.py\" members.csv project user director");
    expect_output("no outsider");
    shell(0, "for pdf in demo/project/*/review.pdf; do test $(qpdf --show-npages $pdf) -le 3 || exit 1; done");
}
END_TEST

START_TEST(a_large_group_still_has_three_pages) {
    shell(0, "(printf '" HEADER "'; seq 2000 | sed 's/.*/"
             "&|alpha|u&|big|COMPLETED|1750000000|1750000000|1750360000|100:00:00|8|100:00:00/') > many.txt");
    shell(0, "jobledger report --for leader --project big --out out many.txt && "
             "test $(qpdf --show-npages out/review.pdf) -le 3 && grep -c '<tr><td>u' out/review.html");
    ck_assert_int_ge(g_ascii_strtoll(last_output(), NULL, 10), 2000);
}
END_TEST

START_TEST(the_director_sees_levels_and_newcomers) {
    import_site();
    report(0, "--quarter 2025-Q2");
    report(0, "--quarter 2025-Q2 --for director");
    shell(1, READ_ALL "read_all out | grep -E 'annika|bertil|张伟|jobledger '");
    read_csv("use-by-faculty.csv");
    expect("faculty=Science : users=2 alloc_cpu_hours=900 share=%f", 900.0 / 1100);
    read_csv("users-by-month.csv");
    expect("month=2025-04 : active_users=1 new_users=");
    expect("month=2025-05 : active_users=1 new_users=0");
    expect("month=2025-06 : active_users=3 new_users=2 active_projects=3 new_projects=2");
    report(0, "--month 2025-06 --for director");
    read_csv("use-by-faculty.csv");
    expect("faculty=Science : change=2");
    expect("faculty=Arts : change=");
}
END_TEST

START_TEST(an_earlier_review_does_not_pass_for_this_one) {
    import_site();
    report(0, "--month 2025-06 --each user");
    report(0, "--month 2025-05 --each user");
    shell(0, "pdftotext out/bertil/review.pdf -");
    expect_output("May 2025");
    expect_output("no job that ran");
}
END_TEST

START_TEST(a_folder_without_a_list_loses_its_logins_too) {
    import_site();
    shell(0, "mkdir out && cd out && echo annika | tee review.pdf advice.csv waiting-by-user.csv "
             "efficiency-by-user.csv mine.csv");
    report(0, "--quarter 2025-Q2 --for director");
    shell(0, "test \"$(grep -l annika out/*)\" = out/mine.csv");
}
END_TEST

START_TEST(files_are_private_unless_a_group_is_named) {
    import_site();
    report(0, "--month 2025-06 --each project");
    shell(0, "test -z \"$(find out -perm /077)\" && rm -r out");
    shell(0,
          "jobledger report --month 2025-06 --each project --out out/june --group %u && "
          "stat -c '%%a %%g' out out/june out/june/chem out/june/chem/review.pdf && rm -r out",
          getgid());
    g_autofree char *modes =
        g_strdup_printf("750 %u\n750 %u\n750 %u\n640 %u\n", getgid(), getgid(), getgid(), getgid());
    ck_assert_str_eq(last_output(), modes);
    report(3, "--month 2025-06 --each project --group 'absent-{name}'");
    expect_errors("no group \"absent-chem\"");
    shell(0, "test -z \"$(find out/* -perm /077)\" && test -s out/chem/review.pdf");
}
END_TEST

START_TEST(a_reader_needs_a_subject) {
    import_site();
    const char *const refused[][2] = {{"--for leader", "--project NAME"},
                                      {"--for user --each project", "--each user"},
                                      {"--for director --user annika", "no logins"},
                                      {"--for dean", "committee, director"},
                                      {"--each month", "whose a job is"},
                                      {"--group staff", "--each"}};
    for (size_t i = 0; i < G_N_ELEMENTS(refused); i++) {
        report(2, refused[i][0]);
        expect_errors(refused[i][1]);
    }
    shell(1, "test -e out");
}
END_TEST

/* Twelve users hold 10 CPU-hours each, and one holds 60: a third. */
START_TEST(one_user_with_a_third_of_the_cluster_is_news) {
    shell(
        0,
        "(printf '" HEADER JOB(
            "99", "whale|p", "2025-06-10", "6",
            "2-12:00:00") "'; seq 12 | sed 's/.*/"
                          "&|alpha|u&|p|COMPLETED|1750000000|1750000000|1750036000|10:00:00|1|10:00:00/') > jobs.txt");
    shell(0, "jobledger report --out out jobs.txt && pdftotext -l 1 -raw out/review.pdf - | tr '\\n' ' '");
    expect_output("Main findings One user, whale, held 33.3% of the CPU time allocated on alpha");
    shell(0, "jobledger report --for director --out out jobs.txt && pdftotext -raw out/review.pdf - | tr '\\n' ' '");
    expect_output("One user held 33.3%");
}
END_TEST

/* Ten queues each give ann and bob equal shares. In queue N ann runs for N hours and bob not at all, and q10 has a
 * further 100 hours. */
START_TEST(small_share_trees_are_one_table) {
    g_autoptr(GString) queues = g_string_new("");
    for (int n = 1; n <= 10; n++) {
        const int64_t start = 1750000000, seconds = (n == 10 ? 110 : n) * INT64_C(3600);
        g_string_append_printf(
            queues, "Begin Queue\nQUEUE_NAME = q%d\nFAIRSHARE = USER_SHARES[[ann,1] [bob,1]]\nEnd Queue\n", n);
        append_acct_record("lsb.acct", (AcctRecord){n, 0, start, start, start + seconds, seconds, 10});
        shell(0, "sed -i 's/\"normal\"/\"q%d\"/' lsb.acct", n);
    }
    write_file("lsb.queues", "%s", queues->str);
    shell(0, "jobledger report --cluster c --out out lsb.acct lsb.queues && pdftotext -f 2 -layout out/review.pdf - | "
             "tr -s ' '");
    expect_output("Fairshare: queue q10 on c");
    expect_output("queue q8 on c 8.00 ann 4.00");
    ck_assert_ptr_null(strstr(last_output(), "Fairshare: queue q9"));
}
END_TEST

START_TEST(a_wait_that_grew_leads_page_one) {
    write_file(
        "jobs.txt", HEADER
        "1|alpha|ann|p|COMPLETED|2025-05-10T00:00:00|2025-05-10T00:07:00|2025-05-10T01:07:00|01:00:00|1|01:00:00\n"
        "2|alpha|ann|p|COMPLETED|2025-06-10T00:00:00|2025-06-10T17:00:00|2025-06-10T18:00:00|01:00:00|1|01:00:00\n");
    shell(0,
          "jobledger report --month 2025-06 --out out jobs.txt && pdftotext -l 1 -raw out/review.pdf - | tr '\\n' ' '");
    expect_output("Main findings Median wait rose to 17h 00m, from 7m 00s in the period before.");
}
END_TEST

SUITE(readers, a_folder_without_a_list_loses_its_logins_too, a_wait_that_grew_leads_page_one,
      small_share_trees_are_one_table, each_project_has_its_own_figures, one_of_many_is_the_same_as_one_alone,
      a_list_of_subjects_is_not_shown_to_each, nobody_is_named_outside_their_subject,
      a_large_group_still_has_three_pages, the_director_sees_levels_and_newcomers,
      an_earlier_review_does_not_pass_for_this_one, files_are_private_unless_a_group_is_named, a_reader_needs_a_subject,
      one_user_with_a_third_of_the_cluster_is_news)
