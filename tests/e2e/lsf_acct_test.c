/* lsb.acct, and its merging with the other formats. */
#include "tests/support/lsf_records.h"
#include "tests/support/lsf_text.h"
#include "tests/support/program.h"

#define OPENLAVA "$SAMPLES/lsf/openlava-4.0/"

START_TEST(the_recorded_cluster) {
    view("jobs " OPENLAVA "lsb.acct");
    expect_table("expected/openlava.csv");
    expect("job_id=108 : rows=2");
    expect("job_id=110 : cpu_efficiency= start= cpus=8");
    expect("'job_id=102[3]' : name=reg state=FAILED");
}
END_TEST

START_TEST(the_order_of_import_makes_no_difference) {
    static const char *const ORDERS[] = {"lsb.acct bhist-l.txt bhist-l.t1.txt", "bhist-l.t1.txt bhist-l.txt lsb.acct",
                                         "bhist-l.txt lsb.acct bhist-l.t1.txt lsb.acct",
                                         "bhist-l.t1.txt lsb.acct bhist-l.txt"};
    for (size_t i = 0; i < G_N_ELEMENTS(ORDERS); i++) {
        shell(0,
              "rm -f jobledger.db; for f in %s; do jobledger import --tz Asia/Shanghai --at 2027-01-03 " OPENLAVA
              "$f || exit; done; jobledger jobs --format csv >%zu.csv && diff 0.csv %zu.csv",
              ORDERS[i], i, i);
    }
    view("jobs");
    expect_table("expected/openlava.csv");
    expect("* : rows=21");
    expect("job_id=105 : elapsed_seconds=31 cpu_seconds=0.037866");
    expect("job_id=107 : rows=2");
    expect("job_id=108 : rows=2 sum(cpu_seconds)=0.070553");
    expect("job_id=104 : state=CANCELLED");
}
END_TEST

START_TEST(fields_of_lsf_10) {
    append_acct_record("a", (AcctRecord){.job = 1,
                                         .submit = T0,
                                         .start = T0 + 60,
                                         .end = T0 + 3720,
                                         .run_time = 3600,
                                         .cpu = 7200,
                                         .exit_info = 16,
                                         .name = "say \"\"hi\"\"\nagain",
                                         .hosts = "3 \"2*n2\" \"n1\" \"n2\"",
                                         .slots = "2 \"8*n1\" \"8*n2\"",
                                         .effective = "rusage[mem=1024.00/task:ngpus_physical=2.00]"});
    append_acct_record(
        "a",
        (AcctRecord){.job = 2, .index = -1, .submit = T0, .end = T0 + 5, .exit_info = 14, .ranges = "2 3 9 2 20 20 1"});
    append_acct_record("a",
                       (AcctRecord){.job = 3, .submit = T0, .start = T0, .end = T0 + 9, .cpu = -1, .exit_info = 5});
    view("jobs a");
    expect("job_id=1 : state=OUT_OF_MEMORY cpus=16 gpus=4 wait_seconds=60 elapsed_seconds=3600 cpu_efficiency=0.125 "
           "mem_gib_hours=4 mem_efficiency=0.25 'name=say \"hi\"\nagain'");
    expect("'job_id=2[3-9:2,20]' : state=CANCELLED start= cpu_seconds=");
    expect("job_id=3 : state=TIMEOUT elapsed_seconds=9 cpu_seconds= name=sim");
}
END_TEST

START_TEST(damage_is_named_and_the_rest_kept) {
    for (int job = 1; job <= 4; job++)
        append_acct_record("a", (AcctRecord){.job = job, .submit = T0, .start = T0, .end = T0 + 9});
    shell(0,
          "sed -i -e '2s/ 1000 0 1 / 1000 0 x /' -e '3s/\"chip.*/\"ch/' -e '1i \"EVENT_ADRSV_FINISH\" \"10.1\" 1 2' a; "
          "head -2 a | tail -1 | head -c -30 >>a");
    shell(3, "jobledger import a");
    expect_errors("a:3: the field numProcessors cannot be 'x'");
    expect_errors("a:4: the record ends before its field projectName");
    expect_errors("a:6: the file ends in the middle of this record");
    expect_errors("1 EVENT_ADRSV_FINISH");
    view("jobs");
    expect("* : rows=2 sum(job_id)=5");
}
END_TEST

/* After an automatic requeue, lsb.acct has one record, with the CPU time of both runs. */
START_TEST(cpu_time_is_not_counted_twice_after_a_requeue) {
    append_acct_record(
        "a", (AcctRecord){.job = 1, .submit = T0, .start = T0 + 200, .end = T0 + 300, .cpu = 130, .project = "final"});
    write_file("h", "Job <1>, User <ann>, Project <first>, Command <./sim>\n"
                    "Tue Jun 10 10:00:00 2025: Submitted from host <login>, to Queue <normal>, CWD <$HOME>;\n"
                    "Tue Jun 10 10:00:00 2025: Dispatched to <n1>;\n"
                    "Tue Jun 10 10:01:00 2025: Exited with exit code 99. The CPU time used is 50.0 seconds;\n"
                    "Tue Jun 10 10:01:00 2025: Pending: Requeued job is waiting for rescheduling;\n"
                    "Tue Jun 10 10:02:00 2025: Dispatched to <n2>;\n"
                    "Tue Jun 10 10:02:05 2025: Pending: Job execution initialization failed;\n"
                    "Tue Jun 10 10:03:20 2025: Dispatched to <n1>;\n"
                    "Tue Jun 10 10:05:00 2025: Done successfully. The CPU time used is 80.0 seconds;\n"
                    "Summary of time in seconds spent in various states by  Tue Jun 10 10:05:00 2025\n"
                    "  PEND     PSUSP    RUN      USUSP    SSUSP    UNKWN    TOTAL\n  135 0 165 0 0 0 300\n");
    for (int i = 0; i < 2; i++) {
        view("jobs %s", i ? "a h" : "h a");
        expect("* : rows=3 sum(cpu_seconds)=130 sum(wait_seconds)=135");
        expect("state=COMPLETED : project=final cpu_seconds=80");
    }
}
END_TEST

START_TEST(gpus_are_priced_by_the_model_that_bhist_shows) {
    static const struct {
        const char *request, *message, *table, *line;
    } CASES[] = {
        {":gmodel=Big-80G", "", "", "resource=gpu:big : amount=10"},
        {":gmodel=B", "GPU_MODELS=\"Big-81000{0[0,1]}\"", "", "resource=gpu:big : amount=10"},
        {"", "", " n1   0    0  Big 80G 0G\n      0    1  Big 80G 0G\n", "resource=gpu:big : amount=10"},
        {"", "", " n1   0    0  Big 80G 0G\n      0    1  Small 15.7G 0G\n", "resource=gpu : amount=2"},
        {"", "GPU_MODELS=\"Big-81000{0[0]}Small-16000{0[1]}\"", "", "resource=gpu : amount=2"},
    };
    write_file("rates.csv", "resource,price\ncpu,0\ngpu,1\ngpu:Big,5\n");
    append_acct_record(
        "a",
        (AcctRecord){.job = 1, .submit = T0, .start = T0, .end = T0 + 3600, .effective = "rusage[ngpus_physical=2]"});
    for (size_t i = 0; i < 2 * G_N_ELEMENTS(CASES); i++) {
        write_file(
            "h",
            BHIST_HEADER SUBMISSION
            ", Requested GPU <num=2%s>;\n"
            "Tue Jun 10 10:00:00 2025: Dispatched to <n1>, Effective RES_REQ <rusage[ngpus_physical=2.00] >;\n"
            "Tue Jun 10 10:00:01 2025: External Message \"%s\" was posted from \"_system_\";\n"
            "Tue Jun 10 11:00:00 2025: Done successfully. The CPU time used is 1.0 seconds;\n"
            "\nGPU_ALLOCATION:\n HOST TASK ID MODEL MTOTAL MRSV\n%s" BHIST_TABLE("11:00:00", "0 0 3600 0 0 0 3600"),
            CASES[i / 2].request, CASES[i / 2].message, CASES[i / 2].table);
        view("bill --rates rates.csv %s", i % 2 ? "a h" : "h a");
        expect("%s hours=2", CASES[i / 2].line);
    }
}
END_TEST

START_TEST(bhist_tells_what_a_job_that_never_started_asked_for) {
    write_file("h", BHIST_HEADER SUBMISSION
               ", 4 Task(s), Requested GPU <num=2/task>;\n"
               "Tue Jun 10 11:00:00 2025: Exited;\n"
               "Tue Jun 10 11:00:00 2025: Completed <exit>; TERM_OWNER: job killed;\n" BHIST_TABLE(
                   "11:00:00", "3600 0 0 0 0 0 3600"));
    write_file("b",
               "Job <1>, User <ann>, Project <chip>, Status <EXIT>, Queue <normal>, Command <./sim>\n" SUBMISSION ";\n"
               "Tue Jun 10 11:00:00 2025: Completed <exit>; TERM_OWNER: job killed.\n"
               "\nAccounting information about this job:\n CPU_T WAIT TURNAROUND STATUS\n 0.00 3600 3600 exit\n");
    for (int i = 0; i < 2; i++) {
        view("jobs %s", i ? "b h" : "h b");
        expect("* : rows=1 state=CANCELLED cpus=4 gpus=8");
    }
}
END_TEST

START_TEST(a_run_is_as_long_as_its_exact_times_say) {
    append_acct_record("a", (AcctRecord){.job = 1, .submit = T0, .start = T0 + 5, .end = T0 + 3600});
    write_file("h", BHIST_HEADER SUBMISSION
               ";\nTue Jun 10 10:00:00 2025: Dispatched to <n1>;\n"
               "Tue Jun 10 11:00:00 2025: Done successfully.\n" BHIST_TABLE("11:00:00", "0 0 3600 0 0 0 3600"));
    for (int i = 0; i < 2; i++) {
        view("jobs %s", i ? "a h" : "h a");
        expect("* : rows=1 wait_seconds=5 elapsed_seconds=3595");
    }
}
END_TEST

START_TEST(memory_that_cannot_be_read_is_not_billed_as_none) {
    write_file("rates.csv", "resource,price\ncpu,1\nmem_gib,1\n");
    append_acct_record(
        "a", (AcctRecord){.job = 1, .submit = T0, .start = T0, .end = T0 + 3600, .effective = "rusage[mem=4/rack]"});
    view("bill --rates rates.csv a");
    expect("resource=mem_gib : hours= amount=");
}
END_TEST

START_TEST(other_logs_are_refused_with_the_command) {
    shell(1, "jobledger import " OPENLAVA "lsb.events");
    expect_errors("bhist -u all -a -l");
}
END_TEST

START_TEST(a_job_may_be_requeued_without_end) {
    enum { RUNS = 13000, FIRST = 1780000000 }; /* enough for the batches to grow */
    for (int i = 0; i < RUNS; i++)
        append_acct_record(
            "loop",
            (AcctRecord){
                .job = 7, .submit = FIRST, .start = FIRST + 60 * i + 24, .end = FIRST + 60 * i + 60, .exit_info = 10});
    shell(0, "jobledger import loop loop");
    expect_errors("0 new, 0 updated, 13,000 already known");
    view("efficiency --by user");
    expect("user=ann : alloc_cpu_hours=%d", RUNS * 36 / 3600);
}
END_TEST

SUITE(lsf_acct, the_recorded_cluster, the_order_of_import_makes_no_difference, fields_of_lsf_10,
      damage_is_named_and_the_rest_kept, cpu_time_is_not_counted_twice_after_a_requeue,
      gpus_are_priced_by_the_model_that_bhist_shows, bhist_tells_what_a_job_that_never_started_asked_for,
      a_run_is_as_long_as_its_exact_times_say, memory_that_cannot_be_read_is_not_billed_as_none,
      other_logs_are_refused_with_the_command, a_job_may_be_requeued_without_end)
