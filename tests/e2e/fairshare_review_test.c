/* Share against use over a period: verdicts, trials, suggestions and the review's section. */
#include "core/base/units.h"
#include "tests/support/fairshare.h"

/* In each of June, July and August: ann asks for little, bob takes most and waits for more, cat waits and gets little.
 */
static void import_months(int64_t cat_waits) {
    TestJob jobs[9];
    for (int64_t month = 0; month < 3; month++) {
        const int64_t start = (9 + 31 * month) * DAY;
        jobs[3 * month] = (TestJob){"ann", "a", start, 10 * HOUR, 1, 5, 1};
        jobs[3 * month + 1] = (TestJob){"bob", "b", start, 10 * HOUR, 8, 4 * HOUR, 0.75};
        jobs[3 * month + 2] = (TestJob){"cat", "c", start, 10 * HOUR, 1, cat_waits, 1};
    }
    import_jobs(jobs, G_N_ELEMENTS(jobs));
    import_snapshot("2025-06-01", THREE_ACCOUNTS);
}

static void import_summer(void) {
    import_months(20 * HOUR);
}

START_TEST(verdicts_tell_waiting_from_no_demand) {
    import_summer();
    view("fairshare --month 2025-07");
    expect("account=a user= : entitled_share=0.5 allocated_share=0.1 consumed_share=0.125 verdict=under_no_demand");
    expect("account=b user= : allocated_share=0.8 wait_hours=4 excess_cpu_hours=55 wasted_cpu_hours=20 verdict=over");
    expect("account=c user= : wait_hours=20 missed_cpu_hours=10 verdict=under_waiting");
    shell(0, "jobledger fairshare --month 2025-07");
    expect_output("under, jobs waited");
    shell(0, "jobledger fairshare --month 2025-07 --sort wait_hours | tr -s ' '");
    expect_output("\nc cat ");
    ck_assert_ptr_null(strstr(last_output(), "─"));
}
END_TEST

START_TEST(waiting_for_a_dependency_is_no_demand) {
    write_file("jobs.txt", "JobID|Cluster|User|Account|State|Submit|Eligible|Start|End|Elapsed|AllocCPUS\n"
                           "1|c|ann|a|COMPLETED|2025-06-01T00:00:00|2025-06-02T00:00:00|2025-06-02T00:00:00|"
                           "2025-06-02T01:00:00|01:00:00|1\n"
                           "2|c|bob|b|COMPLETED|2025-06-01T00:00:00|2025-06-01T00:00:00|2025-06-01T00:00:00|"
                           "2025-06-01T01:00:00|01:00:00|9\n");
    write_file("shares.csv", "%s", THREE_ACCOUNTS);
    view("fairshare jobs.txt shares.csv");
    expect("user=ann : wait_hours=24 verdict=under_no_demand");
}
END_TEST

/* Of 100 CPU-hours bob takes 76, and each account is entitled to 20. */
START_TEST(waiting_explains_a_shortfall_only_if_the_work_could_fill_it) {
    write_file("jobs.txt",
               "JobID|Cluster|User|Account|State|Reason|Submit|Start|End|Elapsed|AllocCPUS\n"
               "1|c|bob|b|COMPLETED|None|2025-06-03T00:00:00|2025-06-03T00:00:00|2025-06-03T01:00:00|01:00:00|76\n"
               "2|c|ann|a|COMPLETED|None|2025-06-01T00:00:00|2025-06-03T00:00:00|2025-06-03T01:00:00|01:00:00|1\n"
               "3|c|cat|c|COMPLETED|None|2025-06-02T23:00:00|2025-06-03T00:00:00|2025-06-03T01:00:00|01:00:00|7\n"
               "4|c|dan|d|COMPLETED|QOSMaxJobsPerUserLimit|2025-06-02T23:00:00|2025-06-03T00:00:00|2025-06-03T01:00:00|"
               "01:00:00|8\n"
               "5|c|eve|e|COMPLETED|None|2025-06-02T23:56:00|2025-06-03T00:00:00|2025-06-03T00:04:00|00:04:00|120\n");
    write_file("shares.csv", "account,shares\na,1\nb,1\nc,1\nd,1\ne,1\n");
    view("fairshare jobs.txt shares.csv");
    expect("account=a user= : wait_hours=48 excess_cpu_hours=-19 missed_cpu_hours=1 verdict=under_little_demand");
    expect("account=c user= : excess_cpu_hours=-13 missed_cpu_hours=7 verdict=under_waiting");
    expect("account=d user= : missed_cpu_hours=8 verdict=under_limited");
    expect("account=e user= : excess_cpu_hours=-12 missed_cpu_hours=0 verdict=under_no_demand");
}
END_TEST

START_TEST(a_few_measured_jobs_do_not_make_consumption_known) {
    IMPORT_JOBS({"ann", "a", 0, HOUR, 90}, {"bob", "b", 0, HOUR, 10, .busy = 0.5});
    import_snapshot("2025-06-01", THREE_ACCOUNTS);
    view("fairshare");
    expect("* : consumed_share=");
    expect("user=bob : consumed_cpu_hours=5");
    expect_errors("consumption is unknown");
    shell(1, "jobledger fairshare | grep -E 'Consumed|by use  '");
}
END_TEST

START_TEST(a_run_across_the_edges_of_the_period_counts_once) {
    IMPORT_JOBS({"ann", "a", 0, 5 * DAY, 1}, {"bob", "b", 0, DAY, 1}, {"cat", "c", 2 * DAY, 0, 1},
                {"cat", "c", 2 * DAY, DAY, 1}, {"cat", "c", 3 * DAY, DAY, 1});
    write_file("my.conf", "[cluster]\nhalf_life_days = 0\n");
    view("fairshare --config my.conf --from 2025-06-02 --to 2025-06-03 --at 2025-06-30");
    expect("user=ann : raw_usage=%ld alloc_cpu_hours=24", 5 * DAY);
    expect("user=bob : raw_usage=%ld alloc_cpu_hours=0", DAY);
    expect("user=cat : raw_usage=%ld alloc_cpu_hours=0", 2 * DAY);
}
END_TEST

START_TEST(each_period_is_reviewed_with_its_own_shares) {
    import_summer();
    import_snapshot("2025-07-01", "account,parent,user,shares\na,root,,10\nb,root,,80\nc,root,,10\nb,,bob,1\n");
    view("fairshare --month 2025-06");
    expect("account=b user= : raw_shares=25 entitled_share=0.25 verdict=over");
    view("fairshare --month 2025-07");
    expect("account=b user= : raw_shares=80 entitled_share=0.8 verdict=near");
    view("fairshare --from 2025-06-21 --to 2025-07-31");
    expect("account=b user= : entitled_share=%f", (10 * 0.25 + 30 * 0.8) / 40);
    view("fairshare --trend --month 2025-08");
    expect("account=b : rows=3 allocated_share=0.8");
    expect("account=b month=2025-06 : entitled_share=0.25");
}
END_TEST

START_TEST(usage_outside_the_tree_is_shown) {
    IMPORT_JOBS({"ann", "a", 0, HOUR, 5}, {"guest", "a", 0, HOUR, 3}, {"zed", "gone", 0, HOUR, 2});
    view("fairshare");
    expect("account=a user= : allocated_share=0.8 entitled_share= fairshare= verdict=");
    expect_errors("sshare -a -P | jobledger import -");
    import_snapshot("2025-06-01", THREE_ACCOUNTS);
    view("fairshare");
    expect("account=root : alloc_cpu_hours=10");
    expect("account=a user= : allocated_share=0.8");
    expect("user=guest : allocated_share=0.3 fairshare= verdict=outside");
    expect("account=gone : rows=2 allocated_share=0.2 verdict=outside");
    expect("user=ann : fairshare=0.333333");
}
END_TEST

START_TEST(what_an_export_lacks_is_unknown) {
    write_file(
        "jobs.txt",
        "JobID|User|Account|State|AllocCPUS|Elapsed\n1|ann|a|COMPLETED|1|01:00:00\n2|bob|b|COMPLETED|9|01:00:00\n");
    write_file("shares.csv", "%s", THREE_ACCOUNTS);
    view("fairshare jobs.txt shares.csv");
    expect("user=ann : raw_usage=3600 allocated_share=0.1 consumed_share= wasted_part= wait_hours= verdict=under");
}
END_TEST

START_TEST(an_export_without_users_passes_no_verdict_on_them) {
    write_file("jobs.txt",
               "JobID|Account|State|Elapsed|AllocCPUS\n1|a|COMPLETED|01:00:00|1\n2|b|COMPLETED|01:00:00|9\n");
    write_file("shares.csv", "%s", THREE_ACCOUNTS);
    view("fairshare jobs.txt shares.csv");
    expect("account=a user= : allocated_share=0.1 wait_hours= verdict=under");
    expect("user=ann : verdict=");
}
END_TEST

START_TEST(a_tree_without_jobs_has_no_factors) {
    view("fairshare $SAMPLES/slurm/config/sacctmgr_dump.cfg");
    expect("user=dave : raw_shares=5 raw_usage= fairshare= allocated_share= verdict=");
}
END_TEST

START_TEST(a_trial_stands_beside_the_real_figures) {
    import_summer();
    write_file("new.csv", "account,shares\nb,900\n");
    view("fairshare --month 2025-08 --shares new.csv");
    expect("account=b user= : raw_shares=25 proposed_shares=900 proposed_entitled_share=%f", 900.0 / 975);
    expect("user=bob : rank=3 proposed_rank=1 fairshare=0.333333 proposed_fairshare=1");
    view("fairshare --month 2025-08");
    expect("account=b user= : raw_shares=25");
    write_file("bad.csv", "account,shares\nb,lots\n");
    shell(1, "jobledger fairshare --shares bad.csv");
    expect_errors("bad.csv:2:");
    shell(1, "jobledger fairshare --shares jobs.txt");
}
END_TEST

START_TEST(a_shorter_half_life_forgives_sooner) {
    IMPORT_JOBS({"bob", "b", 0, HOUR, 8}, {"cat", "c", 7 * DAY, HOUR, 1});
    import_snapshot("2025-06-01", THREE_ACCOUNTS);
    view("fairshare --half-life 1d");
    expect("user=bob : rank=3 proposed_rank=2");
    shell(2, "jobledger fairshare --half-life 14");
}
END_TEST

START_TEST(sustained_demand_suggests_shares) {
    import_summer();
    view("fairshare --suggest --month 2025-07");
    expect("* : rows=0");
    view("fairshare --suggest --month 2025-08");
    expect("account=a : suggestion=lower current_shares=50 shares=30");
    expect("account=c : suggestion=check_queue shares=25");
    expect("* : rows=2"); /* b is not raised at the expense of c */
    write_file("suggested.csv", "%s", last_output());
    view("fairshare --shares suggested.csv");
    expect("account=a user= : proposed_shares=30");
}
END_TEST

/* In the first hour of September only ann ran. */
START_TEST(a_sliver_of_a_month_is_no_evidence) {
    import_summer();
    IMPORT_JOBS({"ann", "a", 92 * DAY, HOUR, 1});
    const char *const periods[] = {"--year 2025", "--month 2025-09", "--from 2025-06-01 --to 2025-09-02"};
    for (size_t i = 0; i < G_N_ELEMENTS(periods); i++) {
        view("fairshare --suggest %s", periods[i]);
        expect("account=a : suggestion=lower allocated_share=0.1 shares=30");
    }
    /* Once the ledger has all of it, it was a quiet month. */
    IMPORT_JOBS({"bob", "b", 123 * DAY, HOUR, 1});
    view("fairshare --trend --month 2025-09");
    expect("account=a month=2025-09 : allocated_share=1");
}
END_TEST

START_TEST(shares_that_nobody_waits_for_may_be_given_away) {
    import_months(0);
    view("fairshare --suggest --month 2025-08");
    expect("account=b : suggestion=raise shares=52.5~0.5");
}
END_TEST

START_TEST(the_review_leads_with_who_went_short) {
    import_summer();
    shell(0, "jobledger report --month 2025-08 --out out && pdftotext -l 1 out/review.pdf - | tr '\\n' ' '");
    expect_output("c was short-changed: it got 10.0% of c against a share of 25.0%");
    shell(0, "pdftotext out/review.pdf - | tr -s '\\n' ' '");
    expect_output("Allocated share, month by month");
    expect_output("Fairshare: c For decision a: lower its shares?");
    shell(0, "cat out/fairshare-trend.csv | wc -l");
    expect_output("10");
}
END_TEST

START_TEST(a_filter_names_nobody_else) {
    import_summer();
    view("fairshare --month 2025-08 --user cat");
    expect("* : rows=1 allocated_share=0.1 rank=2");
    view("fairshare --month 2025-08 --project c");
    expect("* : rows=2 account=c");
    shell(0, "jobledger report --month 2025-08 --user cat --out out && pdftotext out/review.pdf out/review.txt");
    shell(1, "grep -wE 'ann|bob' out/review.txt out/fairshare*.csv");
}
END_TEST

START_TEST(three_hundred_accounts_fit_a_meeting) {
    enum { ACCOUNTS = 300 };
    TestJob jobs[ACCOUNTS];
    char names[ACCOUNTS][8];
    g_autoptr(GString) tree = g_string_new("account,parent,user,shares\n");
    for (int i = 0; i < ACCOUNTS; i++) {
        g_snprintf(names[i], sizeof names[i], "acct%d", i);
        g_string_append_printf(tree, "%s,root,,1\n%s,,u,1\n", names[i], names[i]);
        jobs[i] = (TestJob){"u", names[i], DAY, HOUR, i + 1, 2 * HOUR, 1};
    }
    import_jobs(jobs, ACCOUNTS);
    import_snapshot("2025-06-01", tree->str);
    shell(0, "jobledger report --out out && pdftotext out/review.pdf - | tr '\\n' ' '");
    expect_output("The largest 30 of 601 rows");
    ck_assert_ptr_null(strstr(last_output(), "acct150 "));
}
END_TEST

SUITE(fairshare_review, an_export_without_users_passes_no_verdict_on_them, verdicts_tell_waiting_from_no_demand,
      waiting_for_a_dependency_is_no_demand, waiting_explains_a_shortfall_only_if_the_work_could_fill_it,
      a_few_measured_jobs_do_not_make_consumption_known, a_run_across_the_edges_of_the_period_counts_once,
      shares_that_nobody_waits_for_may_be_given_away, each_period_is_reviewed_with_its_own_shares,
      usage_outside_the_tree_is_shown, what_an_export_lacks_is_unknown, a_tree_without_jobs_has_no_factors,
      a_trial_stands_beside_the_real_figures, a_shorter_half_life_forgives_sooner, sustained_demand_suggests_shares,
      a_sliver_of_a_month_is_no_evidence, the_review_leads_with_who_went_short, a_filter_names_nobody_else,
      three_hundred_accounts_fit_a_meeting)
