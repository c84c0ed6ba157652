#include "tests/support/lsf_records.h"
#include "tests/support/program.h"

#define CASE "$SAMPLES/cases/guarantee"
#define WINDOW "--from 2025-06-10T10:00:00 --to 2025-06-10T14:00:00"
#define TEN_O_CLOCK 1749549600

typedef struct {
    const char *user, *queue, *service_class, *host;
    int slots, from, to; /* hours after ten */
    const char *rusage;
} Job;

/* As bhist -l prints them, which names a class only if the job has one. */
static void write_jobs(const Job *jobs, size_t count) {
    g_autoptr(GString) text = g_string_new(NULL);
    for (const Job *job = jobs; job < jobs + count; job++) {
        g_string_append_printf(text, "\nJob <%td>, User <%s>, Project <p>, ", job - jobs + 1, job->user);
        if (job->service_class)
            g_string_append_printf(text, "Service Class <%s>, ", job->service_class);
        g_string_append_printf(
            text,
            "Command <sim>\n"
            "Tue Jun 10 %02d:00:00 2025: Submitted from host <login>, to Queue <%s>, CWD </tmp>, %d Task(s), "
            "Requested Resources <rusage[%s]>;\n"
            "Tue Jun 10 %02d:00:00 2025: Dispatched %d Task(s) on Host(s) <%d*%s>, Allocated %d Slot(s) on Host(s) "
            "<%d*%s>;\n"
            "Tue Jun 10 %02d:00:00 2025: Done successfully. The CPU time used is 1.0 seconds;\n\n"
            "Summary of time in seconds spent in various states by  Tue Jun 10 %02d:00:00 2025\n"
            "  PEND PSUSP RUN USUSP SSUSP UNKWN TOTAL\n  0 0 %d 0 0 0 %d\n"
            "------------------------------------------------------------------------------\n",
            10 + job->from, job->queue, job->slots, job->rusage ? job->rusage : "", 10 + job->from, job->slots,
            job->slots, job->host, job->slots, job->slots, job->host, 10 + job->to, 10 + job->to,
            (job->to - job->from) * 3600, (job->to - job->from) * 3600);
    }
    write_file("jobs", "%s", text->str);
    write_file("bhosts", "HOST_NAME STATUS JL/U MAX NJOBS\nh1 ok - 4 0\nh2 ok - 4 0\nh3 ok - 4 0\n");
}
#define WRITE_JOBS(...) write_jobs((Job[]){__VA_ARGS__}, sizeof(Job[]){__VA_ARGS__} / sizeof(Job))

static void write_pool(const char *lines) {
    write_file("pool", "Begin GuaranteedResourcePool\nNAME = pool\n%s\nEnd GuaranteedResourcePool\n", lines);
}

START_TEST(use_is_capped_at_the_guarantee) {
    view("guarantees " WINDOW " " CASE ".acct " CASE "-lsb.resources");
    expect("pool=slotPool : service_class=mysla type=slots guaranteed=2 peak_used=2 used_hours=3 unused_hours=5 "
           "peak_total=3 above_hours=1 evidence=recorded loaned_hours= blocked_wait_hours= own_wait_seconds=0 "
           "others_wait_seconds=7200");
}
END_TEST

START_TEST(samples_show_who_was_blocked) {
    shell(0, "jobledger import --at 2025-06-10T11:00:00 " CASE ".acct " CASE "-lsb.resources " CASE "-bjobs-p.txt");
    view("pending");
    const double waited = column_sum("category=guarantee", "wait_hours");
    ck_assert_double_gt(waited, 0);
    view("guarantees " WINDOW);
    expect("pool=slotPool : blocked_wait_hours=%f", waited);
    shell(0, "jobledger report --out review && pdftotext review/review.pdf - && cat review/guarantees.csv");
    expect_output("Service class mysla used 37.5%");
    expect_output("slotPool,mysla,slots,2");
    view("guarantees --user bob");
    expect("* : rows=0");
}
END_TEST

START_TEST(percentages_and_loans_need_the_size) {
    /* 8 slots, of which 2 are free to all. The outsider's 4 borrow 2, in proportion to the 2 and 2 that are unused. */
    WRITE_JOBS({"ann", "q", "big", "h1", 2, 0, 4}, {"bob", "q", "none", "h2", 4, 0, 1},
               {"ann", "q", "big", "h3", 4, 0, 4});
    write_pool("TYPE = slots\nHOSTS = rack\nDISTRIBUTION = ([big, 50%] [small, 2])\nLOAN_POLICIES = QUEUES[all]");
    write_file("groups", "GROUP_NAME    HOSTS\nrack          h1 h2\n");
    view("guarantees " WINDOW " jobs pool bhosts groups");
    expect("service_class=big : guaranteed=4 used_hours=8 unused_hours=8 loaned_hours=1 loan_policies=QUEUES[all]");
    expect("service_class=small : unused_share_of_capacity=0.166667 guaranteed=2 used_hours=0 loaned_hours=1");
    view("guarantees " WINDOW " jobs pool groups");
    expect("service_class=big : guaranteed= used_hours= peak_used= peak_total=2");
    view("guarantees " WINDOW " jobs pool bhosts");
    expect("service_class=big : peak_total=");
    expect_errors("bmgroup");
}
END_TEST

START_TEST(each_type_counts_its_own_unit) {
    WRITE_JOBS({"ann", "q", "sla", "h1", 1, 0, 2, "mem=6000:spice=3"}, {"ann", "q", "sla", "h1", 3, 1, 3},
               {"ann", "q", "sla", "h2", 1, 2, 3});
    write_pool("TYPE = hosts\nDISTRIBUTION = [sla, 2]");
    view("guarantees " WINDOW " jobs pool");
    expect("type=hosts : used_hours=4 peak_used=2");
    write_pool("TYPE = package[slots=2:mem=2000]\nDISTRIBUTION = [sla, 5]");
    view("guarantees " WINDOW " jobs pool");
    expect("type=package : used_hours=8 peak_used=3"); /* two hours of 3 by memory, one of 2 by slots */
    write_pool("TYPE = resource[spice]\nDISTRIBUTION = [sla, 4]");
    view("guarantees " WINDOW " jobs pool");
    expect("type=resource : used_hours=6 unused_hours=10");
}
END_TEST

START_TEST(access_rules_attach_runs_that_name_no_class) {
    WRITE_JOBS({"ann", "fast", NULL, "h1", 1, 0, 2}, {"bob", "fast", NULL, "h1", 1, 0, 4},
               {"ann", "slow", NULL, "h1", 1, 0, 4});
    write_pool("TYPE = slots\nDISTRIBUTION = [sla, 4]");
    write_file("class", "Begin ServiceClass\nNAME = sla\nGOALS = [GUARANTEE]\n"
                        "ACCESS_CONTROL = QUEUES[fast] USERS[all ~bob]\nEnd ServiceClass\n");
    view("guarantees " WINDOW " jobs pool class");
    expect("pool=pool : used_hours=2 evidence=inferred");
    view("guarantees " WINDOW " --user ann jobs pool class");
    expect("pool=pool : access_control=");
    view("guarantees " WINDOW " jobs pool");
    expect("pool=pool : guaranteed=4 used_hours= unused_hours=");
    shell(0, "sed -i 's/QUEUES/APPS/' class");
    view("guarantees " WINDOW " jobs pool class");
    expect("pool=pool : used_hours=");
}
END_TEST

START_TEST(commands_say_what_the_files_do) {
    WRITE_JOBS({"ann", "fast", NULL, "h1", 3, 0, 2}, {"ann", "fast", NULL, "h2", 1, 0, 1});
    write_file(
        "bsla",
        "$ bsla\nSERVICE CLASS NAME:  sla\n -- for urgent jobs\nACCESS CONTROL:  QUEUES[fast]\nAUTO ATTACH:  N\n"
        "GOAL:  GUARANTEE\n\n                  GUARANTEE GUARANTEE TOTAL\nPOOL NAME   TYPE  CONFIG    USED      USED\n"
        "pool        slots 2         0         0\n");
    write_file("bresources", "GUARANTEED RESOURCE POOL: pool\nTYPE: slots\nDISTRIBUTION: [sla, 50%%]\nHOSTS: h2\n"
                             "STATUS: ok\n\nRESOURCE SUMMARY:\n   TOTAL   5\n   FREE    2\n");
    view("guarantees " WINDOW " jobs bsla");
    expect("pool=pool : guaranteed=2 used_hours=4");
    view("guarantees " WINDOW " jobs bsla bresources");
    expect("pool=pool : rows=1 guaranteed=2 used_hours=1 loaned_hours=0");
}
END_TEST

/* Against a count made hour by hour, with a guarantee that changes at noon. */
START_TEST(random_runs_agree_with_a_plain_count) {
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    for (int round = 0; round < 5; round++) {
        Job jobs[8];
        int held[4] = {0}, used = 0;
        for (size_t i = 0; i < G_N_ELEMENTS(jobs); i++) {
            const bool inside = g_rand_boolean(random);
            const int from = g_rand_int_range(random, 0, 4), slots = g_rand_int_range(random, 1, 4);
            jobs[i] =
                (Job){"ann", "q", "sla", inside ? "h1" : "h2", slots, from, g_rand_int_range(random, from + 1, 7)};
            for (int hour = from; inside && hour < MIN(jobs[i].to, 4); hour++)
                held[hour] += slots;
        }
        for (int hour = 0; hour < 4; hour++)
            used += MIN(held[hour], hour < 2 ? 2 : 6);
        write_jobs(jobs, G_N_ELEMENTS(jobs));
        write_pool("TYPE = slots\nHOSTS = h1\nDISTRIBUTION = [sla, 2]");
        shell(0,
              "rm -f jobledger.db && jobledger import --at %d jobs bhosts pool && sed -i 's/, 2/, 6/' pool && "
              "jobledger import --at %d pool",
              TEN_O_CLOCK, TEN_O_CLOCK + 7200);
        view("guarantees " WINDOW);
        expect("pool=pool : guaranteed=6 guaranteed_hours=16 used_hours=%d unused_hours=%d", used, 16 - used);
    }
}
END_TEST

START_TEST(unused_hosts_count_by_their_own_size) {
    WRITE_JOBS({"ann", "q", "sla", "big", 1, 0, 1});
    write_pool("TYPE = hosts\nHOSTS = big\nDISTRIBUTION = [sla, 1]");
    shell(0, "echo 'big ok - 20 0' >>bhosts");
    view("guarantees " WINDOW " jobs pool bhosts");
    expect("pool=pool : unused_hours=3 unused_slot_hours=60 unused_share_of_capacity=%f", 60 / (32 * 4.0));
    shell(
        0,
        "jobledger import --at %d jobs bhosts pool && echo 'new ok - 32 0' >>bhosts && jobledger import --at %d bhosts",
        TEN_O_CLOCK, TEN_O_CLOCK + 7200);
    view("guarantees " WINDOW);
    expect("pool=pool : unused_share_of_capacity=%f", 60 / (32 * 2 + 64 * 2.0));
}
END_TEST

START_TEST(time_without_runs_is_left_out) {
    WRITE_JOBS({"ann", "q", "sla", "h1", 1, 0, 4});
    write_pool("TYPE = slots\nDISTRIBUTION = [sla, 2]");
    view("guarantees --month 2025-06 jobs pool");
    expect("pool=pool : guaranteed_hours=8 used_share=0.5");
    expect_errors("left out");
}
END_TEST

/* It takes several scans. The third job is resized, which is no second start, from a size that is not on record. */
START_TEST(a_long_period_adds_up) {
    const int64_t day = 86400, first = TEN_O_CLOCK;
    append_acct_record("lsb.acct",
                       (AcctRecord){.job = 1, .submit = first, .start = first + day, .end = first + 21 * day});
    append_acct_record("lsb.acct",
                       (AcctRecord){.job = 2, .submit = first, .start = first + 11 * day, .end = first + 30 * day});
    write_pool("TYPE = slots\nDISTRIBUTION = [gold, 1]");
    view("guarantees lsb.acct pool");
    expect("pool=pool : guaranteed_hours=%d used_hours=%d above_hours=%d", 30 * 24, 29 * 24, 10 * 24);
    append_acct_record(
        "lsb.acct",
        (AcctRecord){
            .job = 3, .submit = first, .start = first + 3 * day, .end = first + 5 * day, .resized = first + 4 * day});
    view("guarantees lsb.acct pool");
    expect("pool=pool : used_hours= own_wait_seconds=%d", (1 + 11 + 3) / 3 * 86400);
}
END_TEST

/* Job 2 may have waited all its ten hours for job 1, which no guarantee would have shortened. */
START_TEST(a_wait_for_a_dependency_is_no_delay) {
    const int64_t hour = 3600, first = TEN_O_CLOCK;
    append_acct_record("lsb.acct",
                       (AcctRecord){.job = 1, .submit = first, .start = first + hour, .end = first + 10 * hour});
    append_acct_record(
        "lsb.acct",
        (AcctRecord){
            .job = 2, .submit = first, .start = first + 10 * hour, .end = first + 11 * hour, .dependency = "done(1)"});
    write_pool("TYPE = slots\nDISTRIBUTION = [gold, 1]");
    view("guarantees lsb.acct pool");
    expect("pool=pool : used_hours=10 own_wait_seconds=3600");
}
END_TEST

SUITE(guarantees, use_is_capped_at_the_guarantee, samples_show_who_was_blocked, percentages_and_loans_need_the_size,
      each_type_counts_its_own_unit, access_rules_attach_runs_that_name_no_class, commands_say_what_the_files_do,
      random_runs_agree_with_a_plain_count, unused_hosts_count_by_their_own_size, time_without_runs_is_left_out,
      a_long_period_adds_up, a_wait_for_a_dependency_is_no_delay)
