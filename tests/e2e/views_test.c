/* The `jobs` and `efficiency` views. */
#include "tests/support/program.h"

#define HEADER                                                                                                         \
    "JobID|JobName|User|Account|Partition|State|Submit|Start|End|Elapsed|Timelimit|AllocCPUS|AllocTRES|TotalCPU|"      \
    "MaxRSS|NTasks\n"

/* Ann's first job holds 4 CPUs for 4 hours, 1 of them in May, and uses 8 CPU-hours. */
static void write_export(void) {
    write_file("export.txt", HEADER "1|a|ann|chem|cpu|COMPLETED|2025-05-31T22:00:00|2025-05-31T23:00:00|2025-06-01T03:"
                                    "00:00|04:00:00|08:00:00|4|cpu=4,mem=8G|08:00:00||\n"
                                    "1.batch|batch||chem||COMPLETED|2025-05-31T23:00:00|2025-05-31T23:00:00|2025-06-"
                                    "01T03:00:00|04:00:00||4|cpu=4,mem=8G|08:00:00|2G|1\n"
                                    "2|b|ann|phys|cpu|COMPLETED|2025-06-02T10:00:00|2025-06-02T10:00:00|2025-06-02T11:"
                                    "00:00|01:00:00|02:00:00|2|cpu=2,mem=4G,gres/gpu=1|03:00:00||\n"
                                    "2.batch|batch||phys||COMPLETED|2025-06-02T10:00:00|2025-06-02T10:00:00|2025-06-"
                                    "02T11:00:00|01:00:00||2|cpu=2,mem=4G|03:00:00|4G|1\n"
                                    "3|=c|bob|chem|big|NODE_FAIL|2025-06-02T10:00:00|2025-06-02T10:30:00|2025-06-02T12:"
                                    "30:00|02:00:00|02:00:00|50|cpu=50,mem=4G|00:00:00||\n"
                                    "4|d|cat|chem|big|CANCELLED by "
                                    "7|2025-06-02T10:00:00|None|2025-06-02T10:10:00|00:00:00|02:00:00|0||00:00:00||\n");
}

START_TEST(groups_sum_before_they_divide) {
    write_export();
    view("efficiency export.txt");
    expect("* : rows=2");
    expect("user=ann : jobs=2 alloc_cpu_hours=18 used_cpu_hours=11 idle_cpu_hours=8 cpu_efficiency=%f gpu_hours=1",
           11.0 / 18);
    expect("user=ann : mem_efficiency=%f time_limit_use=0.5 measured_share=1", (2.0 * 4 + 4) / (8 * 4 + 4));
    expect("user=bob : alloc_cpu_hours=100 used_cpu_hours= idle_cpu_hours= cpu_efficiency= measured_share=0");
    view("efficiency --by project --queue cpu export.txt");
    expect("project=chem : alloc_cpu_hours=16");
}
END_TEST

START_TEST(runs_are_split_where_the_zone_begins_a_month) {
    write_export();
    shell(0, "jobledger import export.txt");
    view("efficiency --by month,user");
    expect("month=2025-05 : user=ann jobs=1 alloc_cpu_hours=4 used_cpu_hours=2 time_limit_use=0.5");
    expect("month=2025-06 user=ann : jobs=2 alloc_cpu_hours=14");
    view("efficiency --by month --user ann --tz Asia/Shanghai");
    expect("* : rows=1 month=2025-06 alloc_cpu_hours=18");
}
END_TEST

START_TEST(every_grouping_has_the_same_total) {
    const char *const keys[] = {"user", "day", "month,project", "qos,queue,cluster", "day,month,user"};
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    g_autoptr(GString) export =
        g_string_new("JobID|User|Account|State|Submit|Start|End|ElapsedRaw|AllocCPUS|TotalCPU\n");
    double hours = 0;
    for (int job = 1; job <= 4500; job++) {
        const int start = 1740000000 + g_rand_int_range(random, 0, 60 * 86400), cpus = g_rand_int_range(random, 1, 9);
        const int elapsed = job % 10 ? g_rand_int_range(random, 0, 4 * 86400) : 0;
        g_string_append_printf(export, "%d|u%d|p%d|COMPLETED|%d|%d|%d|%d|%d|00:00:01\n", job, job % 7, job % 3, start,
                               start, start + elapsed, elapsed, cpus);
        hours += cpus * (elapsed / 3600.0);
    }
    write_file("export.txt", "%s", export->str);
    shell(0, "jobledger import --tz Europe/Berlin export.txt");
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++) {
        view("efficiency --by %s", keys[i]);
        expect("* : sum(alloc_cpu_hours)=%f~0.001 sum(used_cpu_hours)=1.25~0.001", hours);
    }
    /* More rows than one page holds. */
    view("jobs");
    expect("* : rows=4500");
    shell(0,
          "jobledger jobs --format json | python3 -c 'import json, sys; sys.exit(len(json.load(sys.stdin)) != 4500)'");
}
END_TEST

START_TEST(jobs_describe_whole_runs) {
    write_export();
    view("jobs export.txt");
    expect("job_id=1 : wait_seconds=3600 cpu_seconds=28800 cpu_efficiency=0.5 mem_efficiency=0.25 mem_gib_hours=32");
    expect("job_id=2 : cpu_efficiency=1.5 gpus=1 end=2025-06-02T11:00:00");
    expect("job_id=3 : \"name='=c\" cpu_seconds= cpu_efficiency=");
    expect("job_id=4 : state=CANCELLED start= wait_seconds=600 cpu_efficiency=");
    view("jobs --month 2025-05 export.txt");
    expect("* : rows=1 elapsed_seconds=14400 share_in_period=0.25");
}
END_TEST

START_TEST(people_see_the_largest_first) {
    write_export();
    shell(0, "jobledger efficiency export.txt | awk '{ printf \"%%s \", $1 }'");
    expect_output("User bob ann");
    shell(0, "jobledger jobs export.txt | awk 'NR > 2 { printf \"%%s \", $2 }'");
    expect_output("3 1 2 4");
    shell(2, "jobledger efficiency --by account export.txt");
    expect_errors("project");
}
END_TEST

START_TEST(colour_is_only_for_terminals_that_want_it) {
    write_export();
    shell(0, "NO_COLOR= TERM=xterm script -qec 'jobledger efficiency export.txt' /dev/null </dev/null");
    expect_output("\033[1m");
    shell(0, "NO_COLOR=1 TERM=xterm script -qec 'jobledger efficiency export.txt' /dev/null </dev/null");
    ck_assert_ptr_null(strstr(last_output(), "\033[1m"));
}
END_TEST

SUITE(views, groups_sum_before_they_divide, runs_are_split_where_the_zone_begins_a_month,
      every_grouping_has_the_same_total, jobs_describe_whole_runs, people_see_the_largest_first,
      colour_is_only_for_terminals_that_want_it)
