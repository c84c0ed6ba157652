/* bacct -l and bhist -l. */
#include "tests/support/program.h"

#define OPENLAVA "$SAMPLES/lsf/openlava-4.0/"
#define RUSAGE "--at 2025-07-01 $SAMPLES/cases/rusage.txt"
#define HEADER "Job <9>, User <ann>, Project <chip>, Command <./sim>\n"
#define SUBMITTED "Tue Jun 10 10:00:00 2025: Submitted from host <login>, to Queue <normal>, CWD <$HOME>;\n"
#define TABLE(by, seconds)                                                                                             \
    "\nSummary of time in seconds spent in various states by  " by "\n"                                                \
    "  PEND     PSUSP    RUN      USUSP    SSUSP    UNKWN    TOTAL\n  " seconds "\n"

START_TEST(bhist_of_the_recorded_cluster) {
    view("jobs --tz Asia/Shanghai --at 2027-01-03 " OPENLAVA "bhist-l.txt");
    expect_table("expected/openlava.csv");
    expect("job_id=105 : elapsed_seconds=31");
    expect("job_id=107 : rows=2 sum(elapsed_seconds)=8");
    expect("job_id=108 state=REQUEUED : elapsed_seconds=6");
    expect("job_id=103 : name=回归测试_时序分析_第一批_超长作业名称用于观察换行是否切断多字节字符_结束");
    expect("job_id=113 : state=PENDING wait_seconds=79");
    expect("job_id=116 : state=RUNNING elapsed_seconds=8 cpus=2");
}
END_TEST

START_TEST(reservations) {
    view("jobs " RUSAGE);
    expect("job_id=1 : mem_gib_hours=16 mem_efficiency=0.25 cpus=8 cpu_efficiency=0.75");
    expect("job_id=2 : mem_gib_hours=64");
    expect("job_id=3 : mem_gib_hours=8");
    expect("job_id=4 : mem_gib_hours=7 mem_allocated_bytes=8589934592");
    expect("job_id=5 : mem_gib_hours=2");
    expect("job_id=6 : mem_gib_hours=8");
    expect("job_id=7 : mem_efficiency=");
}
END_TEST

START_TEST(a_changed_setting_needs_no_new_import) {
    shell(0, "jobledger import --cluster birch " RUSAGE
             " && jobledger report --out a && pdftotext a/review.pdf - | tr '\\n' ' '");
    expect_output("assumed to be in MB for each host");
    write_file("c.conf", "[cluster birch]\nlsf_mem_unit = KB\nlsf_mem_scope = task\n");
    view("jobs --config c.conf");
    expect("job_id=1 : mem_allocated_bytes=33554432");
    shell(0, "jobledger report --config c.conf --out b && pdftotext b/review.pdf - | tr '\\n' ' '");
    expect_output("read as KB for each task");
}
END_TEST

START_TEST(new_year_without_years) {
    view("efficiency --by month --at 2026-02-01 $SAMPLES/cases/new-year.txt");
    expect("month=2025-12 : alloc_cpu_hours=4 cpu_efficiency=0.75");
    expect("month=2026-01 : alloc_cpu_hours=4");
}
END_TEST

/* 3 GiB used of 6 x 2,048 MiB is 25 %. */
START_TEST(printed_efficiency_names_the_setting) {
    write_file(
        "h", "%s",
        HEADER SUBMITTED
        "Tue Jun 10 10:00:00 2025: Dispatched 6 Task(s) on Host(s) <6*n1>, Allocated 8 Slot(s) on Host(s) <8*n1>, "
        "Effective RES_REQ <rusage[mem=2048.00:ngpus_physical=2.00] >;\n"
        "Tue Jun 10 11:00:00 2025: Exited with exit code 140. The CPU time used is 14400.0 seconds;\n"
        "Tue Jun 10 11:00:00 2025: Completed <exit>; TERM_RUNLIMIT: job killed;\n"
        "\n CPULIMIT        RUNLIMIT\n 900.0 min of n1 120.0 min of n1\n"
        "\nMAX MEM: 3 Gbytes;  AVG MEM: 1 Gbytes; MEM Efficiency: 25.00%\n" TABLE("Tue Jun 10 11:00:00 2025",
                                                                                  "0 0 3600 0 0 0 3600"));
    shell(0, "jobledger import h");
    expect_errors("lsf_mem_unit = MB and lsf_mem_scope = task would agree");
    view("jobs");
    expect("* : state=TIMEOUT cpus=8 gpus=2 cpu_efficiency=0.5 mem_used_bytes=3221225472");
    view("efficiency");
    expect("* : time_limit_use=0.5");
    write_file("c.conf", "[cluster lsf]\nlsf_mem_scope = task\n");
    shell(0, "jobledger jobs --config c.conf h 2>&1 | { ! grep contradicts; }");
    write_file("c.conf", "[cluster]\nlsf_mem_scope = task\n");
    shell(0, "jobledger import --config c.conf h 2>&1 | { ! grep contradicts; }");
}
END_TEST

START_TEST(a_job_that_waits_again_is_replaced_by_its_next_run) {
#define FIRST_RUN                                                                                                      \
    HEADER SUBMITTED "Tue Jun 10 10:01:00 2025: Dispatched to <n1>;\n"                                                 \
                     "Tue Jun 10 10:02:00 2025: Unknown; unable to reach the execution host;\n"                        \
                     "Tue Jun 10 10:03:00 2025: Pending: Job has been requeued;\n"
    write_file("early", FIRST_RUN TABLE("Tue Jun 10 10:04:00 2025", "120 0 60 0 0 60 240"));
    write_file("late",
               FIRST_RUN "Tue Jun 10 10:05:00 2025: Dispatched to <n2>;\n"
                         "Tue Jun 10 10:06:00 2025: Suspended:  Job was preempted;\n"
                         "Tue Jun 10 10:08:00 2025: Running;\n"
                         "Tue Jun 10 10:09:00 2025: Done successfully. The CPU time used is 60.0 seconds;\n" TABLE(
                             "Tue Jun 10 10:09:00 2025", "180 0 180 0 120 60 540"));
    view("jobs early");
    expect("state=PENDING : wait_seconds=60");
    for (int i = 0; i < 2; i++) {
        view("jobs %s", i ? "early late" : "late early");
        expect("* : rows=2");
        expect("state=NODE_FAIL : elapsed_seconds=120 cpu_efficiency=");
        expect("state=COMPLETED : wait_seconds=120 elapsed_seconds=120 cpu_efficiency=0.5");
    }
}
END_TEST

/* Amsterdam's clocks went back from 03:00 to 02:00 that night. */
START_TEST(the_table_of_seconds_settles_the_repeated_hour) {
    write_file("h", HEADER "Sun Oct 26 01:00:00 2025: Submitted from host <login>, to Queue <normal>, CWD <$HOME>;\n"
                           "Sun Oct 26 02:10:00 2025: Dispatched to <n1>;\n"
                           "Sun Oct 26 02:20:00 2025: Done successfully. The CPU time used is 1.0 seconds;\n" TABLE(
                               "Sun Oct 26 02:20:00 2025", "7800 0 600 0 0 0 8400"));
    view("jobs --tz Europe/Amsterdam h");
    expect("* : wait_seconds=7800 elapsed_seconds=600");
}
END_TEST

START_TEST(a_character_cut_in_two_is_decoded_whole) {
    write_file(
        "h",
        "Job <9>, User <ann>, Project <\xd0\xbe\xc6\n                          \xac>, Command <x>\n" SUBMITTED TABLE(
            "Tue Jun 10 10:00:09 2025", "9 0 0 0 0 0 9"));
    view("jobs --encoding GB18030 h");
    expect("* : project=芯片");
}
END_TEST

START_TEST(a_bad_block_is_rejected_and_the_rest_kept) {
    shell(0, "sed -e '/^Job <2>/,/^---/{/Completed/d}' -e '/^Job <3>/,/^---/s/<4.node2>, Al/<3*node2>, Al/' "
             "$SAMPLES/cases/rusage.txt >b; echo ' Total number of done jobs: 8  Total number of exited jobs: 1' >>b");
    shell(3, "jobledger import --at 2025-07-01 b");
    expect_errors("b:24: the job lacks its 'Submitted' or its 'Completed' line");
    expect_errors("not as many as stated");
    expect_errors("summary counts 9 jobs, but the file holds only 7");
    view("jobs");
    expect("* : rows=5");
}
END_TEST

START_TEST(a_file_cut_anywhere_never_gives_a_wrong_run) {
    for (int size = 900; size < 1950; size += 37) {
        shell(0, "head -c %d $SAMPLES/cases/rusage.txt >b; jobledger jobs --at 2025-07-01 --format csv b; true", size);
        if (strstr(last_output(), "ann"))
            expect("* : cpus=8 elapsed_seconds=7200 cpu_seconds=43200 mem_used_bytes=2147483648");
        else
            expect_errors("b:7: ");
    }
}
END_TEST

START_TEST(an_incomplete_file_covers_nothing) {
    static const char *const FILES[] = {
        "cat $SAMPLES/cases/rusage.txt; echo ' Total number of done jobs: 8'", "head -c -300 $SAMPLES/cases/rusage.txt",
        "head -c -200 " OPENLAVA "lsb.acct",
        "cat $SAMPLES/cases/rusage.txt; echo ' Total number of done jobs: 7'", /* whole */
    };
    for (size_t i = 0; i < G_N_ELEMENTS(FILES); i++) {
        shell(0, "{ %s; } | jobledger import --at 2025-07-01 --covers 2025-06-01,2025-07-01 -; jobledger status 2>&1",
              FILES[i]);
        ck_assert_int_eq(strstr(last_output(), "2025-06-01") != NULL, i == 3);
    }
}
END_TEST

START_TEST(a_job_can_have_many_events) {
    g_autoptr(GString) text = g_string_new(HEADER SUBMITTED);
    for (int minute = 10; minute < 50; minute += 2)
        g_string_append_printf(text,
                               "Tue Jun 10 10:%d:00 2025: Dispatched to <n1>;\n"
                               "Tue Jun 10 10:%d:30 2025: Pending: Job execution initialization failed;\n",
                               minute, minute);
    write_file("h", "%s" TABLE("Tue Jun 10 11:00:00 2025", "3000 0 600 0 0 0 3600"), text->str);
    view("jobs h");
    expect("* : rows=21 sum(elapsed_seconds)=600 sum(wait_seconds)=3000");
}
END_TEST

START_TEST(lost_line_ends_are_not_read_as_fewer_jobs) {
    shell(1, "tr '\\n' '\\r' <$SAMPLES/cases/rusage.txt | jobledger import -");
    expect_errors("carriage return alone");
    shell(3, "tr '\\n' ' ' <" OPENLAVA "lsb.acct | jobledger import -");
    expect_errors("several records stand on this line");
}
END_TEST

START_TEST(summaries_are_refused_with_the_command) {
    shell(1, "jobledger import " OPENLAVA "bhist.txt");
    expect_errors("bhist -u all -a -l");
    write_file("b",
               "Accounting information about jobs that are:\n  - submitted by all users.\n"
               "SUMMARY:      ( time unit: second )\n Total number of done jobs: 3  Total number of exited jobs: 0\n");
    shell(1, "jobledger import b");
    expect_errors("bacct -u all -l");
}
END_TEST

SUITE(lsf_text, bhist_of_the_recorded_cluster, reservations, a_changed_setting_needs_no_new_import,
      new_year_without_years, printed_efficiency_names_the_setting, a_job_that_waits_again_is_replaced_by_its_next_run,
      the_table_of_seconds_settles_the_repeated_hour, a_character_cut_in_two_is_decoded_whole,
      a_bad_block_is_rejected_and_the_rest_kept, a_file_cut_anywhere_never_gives_a_wrong_run,
      an_incomplete_file_covers_nothing, a_job_can_have_many_events, lost_line_ends_are_not_read_as_fewer_jobs,
      summaries_are_refused_with_the_command)
