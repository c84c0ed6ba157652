/* The engine through the views: any measure by any key, filters, periods and order. Figures are sums of these rows. */
#include "tests/support/program.h"

/* ann: 4 CPUs, 16 GiB and 2 GPUs for 10 h, over the midnight that begins April. bob: 16 CPUs for 2 h, failed.
 * cy: two tasks of 1 CPU for 1 h each in May, with 2 licences, one of which outgrew its memory. */
static void write_centre(void) {
    static const char *const ROWS[][4] = {
        {"1",
         "oak|ann|astro|gpu|COMPLETED|2026-03-31T20:00:00|2026-03-31T20:00:00|2026-04-01T06:00:00|10:00:00|4|20:00:00",
         "4G", "cpu=4,mem=16G,gres/gpu=2,gres/gpu:a100=2|train_a"},
        {"2",
         "oak|bob|plasma|cpu|FAILED|2026-03-02T08:00:00|2026-03-02T09:00:00|2026-03-02T11:00:00|02:00:00|16|08:00:00",
         "8G", "cpu=16,mem=8G|wrf"},
        {"3_1",
         "oak|cy|mri|cpu|COMPLETED|2026-05-04T09:00:00|2026-05-04T09:00:00|2026-05-04T10:00:00|01:00:00|1|01:00:00",
         "6G", "cpu=1,mem=2G,license/matlab=2|fit"},
        {"3_2",
         "oak|cy|mri|cpu|COMPLETED|2026-05-04T09:00:00|2026-05-04T09:00:00|2026-05-04T10:00:00|01:00:00|1|01:00:00",
         "1G", "cpu=1,mem=2G,license/matlab=2|fit"}};
    g_autoptr(GString) text = g_string_new("JobID|Cluster|User|Account|Partition|State|Submit|Start|End|Elapsed|"
                                           "AllocCPUS|TotalCPU|MaxRSS|AllocTRES|JobName\n");
    for (size_t i = 0; i < G_N_ELEMENTS(ROWS); i++) {
        const char *const *row = ROWS[i];
        g_string_append_printf(text, "%s|%s||%s\n%s.batch|%s|%s||batch\n", row[0], row[1], row[3], row[0], row[1],
                               row[2]);
    }
    write_file("jobs.txt", "%s", text->str);
    write_file("tree.csv",
               "account,parent,user,shares\nscience,root,,1\nmedicine,root,,1\nastro,science,,1\nplasma,science,,1\n"
               "mri,medicine,,1\nastro,,ann,1\nplasma,,bob,1\nmri,,cy,1\n");
    write_file("jobledger.conf",
               "[organisation]\nlevels = Faculty, department\n[apps]\npytorch = train_*, infer\nany = *a\n");
    shell(0, "jobledger import jobs.txt && jobledger import --at 2026-01-01 tree.csv");
}

START_TEST(usage_has_a_row_for_each_resource_held) {
    write_centre();
    view("usage");
    expect(
        "user=ann resource=cpu : jobs=1 alloc_hours=40 used_hours=20 idle_hours=20 efficiency=0.5 basis=total amount=");
    expect("user=ann resource=mem_gib : alloc_hours=160 used_hours=40 idle_hours=120 basis=peak");
    expect("user=ann resource=gpu : alloc_hours=20 used_hours= measured_share=0 basis=");
    expect("user=ann resource=gpu:a100 : alloc_hours=20");
    expect("user=bob resource=gpu : rows=0");
    expect("user=cy resource=license:matlab : jobs=2 users=1 alloc_hours=4 used_hours=");
    expect("user=cy resource=mem_gib : alloc_hours=4 used_hours=3 idle_hours=1 excess_hours=4");
    view("efficiency --user cy");
    expect("* : mem_efficiency=0.75");
    view("usage --by cluster --resource 'CPU,license:*'");
    expect("* : rows=2");
    expect("resource=cpu : users=3 alloc_hours=74");
    shell(2, "jobledger usage --resource cores");
    expect_errors("mem_gib");
}
END_TEST

/* 4 h at 1.00 and 6 h at 2.00 for each CPU, half of them idle. The GPUs have only the general price. */
START_TEST(amounts_follow_the_prices_of_the_time) {
    write_centre();
    write_file("rates.csv", "resource,price,from\ncpu,1,\ncpu,2,2026-04-01\ngpu,10,\n");
    view("usage --user ann --rates rates.csv");
    expect("resource=cpu : amount=64 idle_amount=32");
    expect("resource=gpu : amount=200 idle_amount=");
    expect("resource=gpu:a100 : amount=200");
    expect("resource=mem_gib : amount=");
}
END_TEST

START_TEST(keys_of_runs_group_and_filter) {
    write_centre();
    view("efficiency --by state,size");
    expect("state=FAILED 'size=9-64 CPUs' : alloc_cpu_hours=32");
    expect("state=COMPLETED 'size=1 CPU' : jobs=2");
    view("efficiency --by app");
    expect("app=pytorch : alloc_cpu_hours=40");
    expect("app= : alloc_cpu_hours=34");
    view("jobs --where user=ann,bob --where state!=failed");
    expect("* : rows=1 job_id=1");
    view("jobs --where app=");
    expect("* : rows=3");
    view("pending --by name --where name=wrf");
    expect("* : name=wrf sum(wait_hours)=1");
    view("jobs --job 3");
    expect("* : rows=2");
    view("efficiency --job 3_2");
    expect("* : rows=1 alloc_cpu_hours=1");
    view("load --by month,user --where user!=bob");
    expect("user=bob : rows=0");
    expect("user=ann month=2026-04 : alloc_cpus=%f", 24.0 / 720);
    shell(2, "jobledger fairshare --where state=FAILED");
    shell(2, "jobledger jobs --where day=2026-03-02");
}
END_TEST

START_TEST(a_level_comes_from_the_project_list_then_the_user_list_then_the_tree) {
    write_centre();
    view("efficiency --by faculty,department");
    expect("faculty=science department=astro : alloc_cpu_hours=40");
    write_file("projects.csv", "Project,Department\nastro,physics\nplasma,\n");
    write_file("users.csv", "user,department\nann,elsewhere\nbob,fusion\n");
    shell(0, "printf '[mail]\\nuser_list = users.csv\\n' >> jobledger.conf");
    view("efficiency --by department --projects projects.csv");
    expect("department=physics : alloc_cpu_hours=40");
    expect("department=fusion : alloc_cpu_hours=32");
    expect("department=mri : alloc_cpu_hours=2");
    view("jobs --where faculty=science");
    expect("* : rows=2");
}
END_TEST

START_TEST(a_filter_that_matches_nothing_names_what_would) {
    write_centre();
    view("jobs --cluster Oak");
    expect_errors("did you mean oak?");
    view("jobs --where state=FALED");
    expect_errors("did you mean FAILED?");
    view("jobs --where name=wfr,fit");
    expect_errors("did you mean wrf?");
    view("jobs --job 77");
    expect_errors("No run of that job");
    shell(2, "jobledger report --project science --out review");
    expect_errors("--where faculty=science");
    shell(0, "test ! -e review/review.pdf && rm jobledger.conf");
    view("jobs --project science");
    expect_errors("--where project=astro,plasma");
}
END_TEST

START_TEST(periods_and_keys_of_time) {
    write_centre();
    view("efficiency --year 2026 --by quarter");
    expect("quarter=2026-Q1 : alloc_cpu_hours=48");
    expect("quarter=2026-Q2 : alloc_cpu_hours=26");
    view("efficiency --quarter 2026-q2 --by week");
    expect("week=2026-W14 : alloc_cpu_hours=24");
    expect("week=2026-W19 : alloc_cpu_hours=2");
    shell(0, "JOBLEDGER_NOW=2026-04-02 jobledger efficiency --last 20h --format csv");
    expect("* : rows=1 alloc_cpu_hours=8");
    shell(0, "JOBLEDGER_NOW=2026-04-02 jobledger efficiency --month this --format csv");
    expect("* : rows=1 alloc_cpu_hours=24");
    write_file("jobledger.conf", "[organisation]\nfiscal_year_start = 4\n");
    view("efficiency --by year,quarter");
    expect("year=2025 quarter=2025-Q4 : alloc_cpu_hours=48");
    view("efficiency --year 2026 --by year");
    expect("* : year=2026 alloc_cpu_hours=26");
    view("efficiency --quarter 2025-Q4 --by cluster");
    expect("* : alloc_cpu_hours=48");
    shell(2, "jobledger jobs --year 2026 --month 2026-01");
    shell(2, "jobledger jobs --quarter 2026-Q5");
}
END_TEST

START_TEST(rows_are_sorted_and_cut) {
    write_centre();
    view("efficiency --sort cpu_efficiency --top 1");
    expect("* : rows=1 user=cy");
    view("jobs --sort cpus --top 1");
    expect("* : rows=1 job_id=2");
    view("jobs --top 1");
    expect("* : rows=1 job_id=1");
    shell(2, "jobledger jobs --sort colour");
    expect_errors("elapsed_seconds");
    /* More rows than one page holds. */
    shell(0, "jobgen --site demo-slurm --from 2026-06-01 --days 20 sacct > many.txt && jobledger jobs many.txt "
             "--format csv --sort elapsed_seconds | head -4 > all && jobledger jobs many.txt --format csv --sort "
             "elapsed_seconds --top 3 | cmp - all");
}
END_TEST

START_TEST(a_run_that_ended_as_the_period_began_is_not_in_it) {
    write_centre();
    view("status --from 2026-03-02T11:00:00 --to 2026-03-03");
    expect("* : runs=0");
    view("status --from 2026-03-02T10:59:59 --to 2026-03-03");
    expect("* : runs=1");
}
END_TEST

START_TEST(keys_and_encodings_hold_however_they_are_given) {
    write_file("undated.txt", "JobID|User|State|Elapsed|AllocCPUS|TotalCPU\n1|ann|COMPLETED|01:00:00|1|30:00.000\n");
    shell(1, "jobledger efficiency --by DAY undated.txt");
    write_centre();
    shell(
        0,
        "printf '资源,单价\\ncpu,1\\n' | iconv -f UTF-8 -t GB18030 > rates.csv && jobledger report --encoding GB18030 "
        "--rates rates.csv --out review && cat review/cost.csv | tail -c +4");
    expect("project=astro : amount=40");
}
END_TEST

/* Whatever the keys, the parts add up to the whole, and the SQL views agree with the program. */
START_TEST(every_split_has_the_same_total) {
    static const char *const KEYS[] = {"hour", "week,month", "name,day", "state,size,user", "quarter,queue", "app"};
    static const char *const RESOURCES[] = {"cpu", "mem_gib", "gpu", "gpu:a100", "license:matlab"};
    shell(0, "export TZ=Europe/Amsterdam; jobgen --site demo-slurm --from 2026-10-20 --days 14 sacct > jobs.txt && "
             "jobledger import jobs.txt");
    for (size_t r = 0; r < G_N_ELEMENTS(RESOURCES); r++) {
        view("usage --by day --resource %s", RESOURCES[r]);
        const double hours = column_sum("*", "alloc_hours"), long_day = column_sum("day=2026-10-25", "alloc_hours");
        const double idle = column_sum("day=2026-10-25", "idle_hours");
        ck_assert_double_gt(hours, 0);
        for (size_t k = 0; k < G_N_ELEMENTS(KEYS); k++) {
            view("usage --by %s --resource %s", KEYS[k], RESOURCES[r]);
            expect("* : sum(alloc_hours)=%f~0.01", hours);
        }
        shell(0, "sqlite3 -csv -header jobledger.db \"SELECT * FROM usage_by_day WHERE resource = '%s'\"",
              RESOURCES[r]);
        expect("* : sum(alloc_hours)=%f~0.01", hours);
        ck_assert_double_eq_tol(column_sum("day=2026-10-25", "alloc_hours"), long_day, 0.01);
        ck_assert_double_eq_tol(column_sum("day=2026-10-25", "idle_hours"), idle, 0.01);
    }
}
END_TEST

SUITE(keys, usage_has_a_row_for_each_resource_held, amounts_follow_the_prices_of_the_time,
      keys_of_runs_group_and_filter, a_level_comes_from_the_project_list_then_the_user_list_then_the_tree,
      a_filter_that_matches_nothing_names_what_would, periods_and_keys_of_time, rows_are_sorted_and_cut,
      a_run_that_ended_as_the_period_began_is_not_in_it, keys_and_encodings_hold_however_they_are_given,
      every_split_has_the_same_total)
