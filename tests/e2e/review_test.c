/* `report`: its first and last pages, and its section on efficiency. */
#include "tests/support/program.h"

#define HEADER "JobID|Cluster|User|Account|State|Submit|Start|End|Elapsed|AllocCPUS|TotalCPU\n"
#define JOB(id, who, state, day, cpus, used)                                                                           \
    id "|alpha|" who "|" state "|" day "T00:00:00|" day "T00:00:00|" day "T10:00:00|10:00:00|" cpus "|" used "\n"

/* In June 400 CPU-hours are allocated and 150 used. 张伟's 190 idle hours are in doubt, as the job was killed. */
static void write_exports(void) {
    write_file("may.txt", HEADER JOB("1", "ann|chem", "COMPLETED", "2025-05-12", "32", "3-08:00:00"));
    write_file("june.txt", HEADER JOB("2", "ann|chem", "COMPLETED", "2025-06-10", "10", "1-16:00:00")
                               JOB("3", "josé|chem", "COMPLETED", "2025-06-11", "10", "4-04:00:00")
                                   JOB("4", "张伟|芯片", "TIMEOUT", "2025-06-12", "20", "10:00:00"));
}

/* The text of some pages on one line. */
static void read_pages(const char *pages) {
    shell(0, "pdftotext -raw %s out/review.pdf - | tr '\\n' ' '", pages);
}

static void read_csv(const char *name) {
    shell(0, "test \"$(head -c 3 out/%s.csv)\" = \uFEFF && tail -c +4 out/%s.csv", name, name);
}

static void expect_no_output(const char *text) {
    ck_assert_msg(!strstr(last_output(), text), "\"%s\" is in: %.2000s", text, last_output());
}

START_TEST(the_csv_files_hold_the_figures) {
    write_exports();
    shell(0, "jobledger report --month 2025-06 --out out june.txt && qpdf --check out/review.pdf");
    read_csv("summary");
    expect("* : rows=1 users=3 jobs=3 alloc_cpu_hours=400 idle_cpu_hours=250 cpu_efficiency=0.375 failed_share=0.5");
    read_csv("efficiency-by-project");
    expect("project=chem : alloc_share=0.5 idle_cpu_hours=60 attributable_idle_cpu_hours=60");
    expect("project=芯片 : idle_cpu_hours=190 attributable_idle_cpu_hours=0");
    read_csv("cpus-over-time");
    expect("from=2025-06-12T00:00:00 : alloc_cpus=%f used_cpus=%f", 200.0 / 24, 10.0 / 24);
    expect("* : rows=30 sum(alloc_cpus)=%f", 400.0 / 24);
    read_csv("efficiency-spread");
    expect("cpu_efficiency_band=40-50%% : jobs=1 alloc_share=0.25");
    expect("cpu_efficiency_band=90%%+ : jobs=1");
    read_csv("outcomes");
    expect("state=TIMEOUT : jobs=1 alloc_cpu_hours=200");
}
END_TEST

/* The export has its latest jobs first, and most days and months have none. */
START_TEST(rows_over_time_are_in_the_order_of_time) {
    write_exports();
    shell(0, "{ head -1 june.txt; tail -qn +2 may.txt june.txt | tac; } > reversed.txt");
    const char *const asked[] = {"--month 2025-06", "--year 2025", "--from 2025-06-09 --to 2025-06-13",
                                 "--month 2025-06 --project chem"};
    for (size_t i = 0; i < G_N_ELEMENTS(asked); i++) {
        shell(0, "jobledger report %s --out out reversed.txt", asked[i]);
        shell(0, "for name in cpus-over-time waiting-over-time load; do "
                 "tail -n +2 out/$name.csv | cut -d, -f1 | LC_ALL=C sort -c || exit 1; done");
    }
}
END_TEST

START_TEST(a_run_without_dates_is_on_no_timeline) {
    write_exports();
    write_file("undated.txt", "JobID|Cluster|User|Account|Elapsed|AllocCPUS\n9|alpha|ann|chem|10:00:00|100\n");
    shell(0, "jobledger report --out out undated.txt june.txt");
    read_csv("cpus-over-time");
    expect("* : rows=%d sum(alloc_cpus)=400", 2 * 24 + 10);
}
END_TEST

START_TEST(page_one_blames_only_attributable_waste) {
    write_exports();
    shell(0, "jobledger report --month 2025-06 --out out june.txt");
    read_pages("-l 1");
    expect_output("June 2025");
    expect_output("used 37.5% of the CPU time");
    expect_output("One user, ann, could have avoided 60.0 of them.");
    expect_output("no earlier period");
    expect_output("alpha reach only from 2025-06-10 00:00 to 2025-06-12 10:00");
}
END_TEST

START_TEST(totals_are_compared_only_between_whole_periods) {
    write_exports();
    shell(0, "jobledger import may.txt june.txt && jobledger report --month 2025-06 --out out");
    read_pages("-l 1");
    expect_output("only part of one of the two");
    expect_output("was 25.0% (+12.5 points)");
    expect_no_output("+25.0%");
    shell(0, "jobledger import --covers 2025-05-01,2025-07-01 may.txt && jobledger report --month 2025-06 --out out");
    read_pages("-l 1");
    expect_output("was 320 (+25.0%)");
    expect_output("Compared with May 2025.");
    expect_output("Allocated CPU-hours rose to 400, from 320 in the period before.");
    expect_no_output("gaps");
}
END_TEST

START_TEST(gaps_and_rejected_rows_are_shown) {
    write_exports();
    shell(3, "sed '2s/|10|/|ten|/' june.txt > bad.txt; jobledger import --covers "
             "2025-06-01,2025-06-16 bad.txt");
    shell(0, "jobledger report --month 2025-06 --out out");
    read_pages("-l 1");
    expect_output("the imports of alpha cover 50.0% of this period");
    read_pages("-f 2");
    expect_output("2025-06-16 00:00 2025-07-01 00:00 15d 00h");
    expect_output("1 row of input could not be read");
}
END_TEST

START_TEST(a_personal_review_names_nobody_else) {
    write_exports();
    shell(0, "jobledger report --user josé --out out june.txt && pdftotext out/review.pdf - && cat out/*.csv");
    expect_output("josé");
    shell(1, "{ pdftotext out/review.pdf -; cat out/*.csv; } | grep -wE 'ann|张伟|芯片'");
    shell(0, "jobledger report --project 芯片 --out out june.txt");
    shell(1, "{ pdftotext out/review.pdf -; cat out/*.csv; } | grep -wE 'ann|josé|chem'");
}
END_TEST

/* A file that the new review did not write would still hold the earlier one's people. */
START_TEST(a_review_replaces_every_file_of_an_earlier_one) {
    write_exports();
    shell(0, "\"$SAMPLES/demo/run\" demo && mv demo/review out && echo mine > out/notes.csv");
    shell(0, "jobledger report --user josé --month 2024-01 --out fresh june.txt && "
             "jobledger report --user josé --month 2024-01 --out out june.txt");
    shell(1, "diff -r out fresh");
    ck_assert_str_eq(last_output(), "Only in out: notes.csv\n");
    shell(1, "wc -l out/*.csv | grep -w 0");
}
END_TEST

START_TEST(no_section_names_other_people) {
    shell(0, "\"$SAMPLES/demo/run\" demo && cut -d, -f1 demo/review/efficiency-by-user.csv | sed 1d > users");
    const char *const reviews[][2] = {
        {"--user mlarsen", "mlarsen"}, {"--user hpark", "hpark"}, {"--project cfd", "aokafor\nhbrandt"}};
    for (size_t i = 0; i < G_N_ELEMENTS(reviews); i++) {
        shell(0,
              "cd demo && jobledger report --config jobledger.conf --db jobledger.db --month 2026-11 %s --out review",
              reviews[i][0]);
        shell(0,
              "pdftotext demo/review/review.pdf - | cat - demo/review/*.csv | grep -owFf users | sort -u | head -c -1");
        ck_assert_str_eq(last_output(), reviews[i][1]);
    }
}
END_TEST

START_TEST(page_one_shows_only_what_is_known) {
    write_file("bare.txt", "JobID|User|State|Elapsed|AllocCPUS\n1|ann|COMPLETED|10:00:00|4\n");
    shell(0, "jobledger report --out out bare.txt");
    read_pages("");
    expect_output("their efficiency is unknown");
    expect_output("40.0");
    expect_no_output("CPU efficiency -");
    expect_no_output("GPU");
}
END_TEST

START_TEST(long_names_can_be_told_apart_in_charts) {
#define LONG_NAME "firstname.middlename.lastname@department.university.example."
    write_file("long.txt", HEADER JOB("1", LONG_NAME "org|p", "COMPLETED", "2025-06-10", "10", "10:00:00")
                               JOB("2", LONG_NAME "net|p", "COMPLETED", "2025-06-10", "20", "10:00:00"));
    shell(0, "jobledger report --out out long.txt && pdftotext -raw out/review.pdf - | tr -d '\\n' | "
             "sed 's/.*idle CPU-hours by user//; s/Usage by.*//'");
    expect_output(LONG_NAME "org");
    expect_output(LONG_NAME "net");
}
END_TEST

START_TEST(an_empty_period_says_so) {
    write_exports();
    shell(0, "jobledger report --month 2024-01 --out out june.txt");
    read_pages("-l 1");
    expect_output("No jobs ran in this period");
    expect_output("Page 1 of 1");
}
END_TEST

START_TEST(many_users_make_few_pages) {
    shell(0, "(printf '" HEADER "'; seq 5000 | sed 's/.*/"
             "&|alpha|u&|p&|COMPLETED|1750000000|1750000000|1750003600|01:00:00|2|01:00:00/') > many.txt");
    shell(0, "jobledger report --out out many.txt && test $(qpdf --show-npages out/review.pdf) -lt 20");
    read_pages("");
    expect_output("The first 20 of 5,000 rows");
    read_csv("efficiency-by-user");
    expect("* : rows=5000 sum(alloc_cpu_hours)=10000");
}
END_TEST

START_TEST(the_same_input_gives_the_same_bytes_in_any_language) {
    write_exports();
    shell(0,
          "JOBLEDGER_NOW=1800000000 jobledger report --lang zh_TW --out out june.txt && "
          "LC_ALL=C JOBLEDGER_NOW=1900000000 jobledger report --lang zh_TW --out again june.txt && diff -r out again");
    read_pages("-l 1");
    expect_output("叢集使用情形報告");
    shell(2, "jobledger report --lang klingon --out never june.txt");
    shell(1, "test -e never");
}
END_TEST

SUITE(review, the_csv_files_hold_the_figures, rows_over_time_are_in_the_order_of_time,
      a_run_without_dates_is_on_no_timeline, page_one_blames_only_attributable_waste,
      totals_are_compared_only_between_whole_periods, gaps_and_rejected_rows_are_shown,
      a_personal_review_names_nobody_else, a_review_replaces_every_file_of_an_earlier_one,
      no_section_names_other_people, page_one_shows_only_what_is_known, long_names_can_be_told_apart_in_charts,
      an_empty_period_says_so, many_users_make_few_pages, the_same_input_gives_the_same_bytes_in_any_language)
