#include "tests/support/program.h"

#define JUNE "bill --month 2025-06 "
#define CASE(name) " $SAMPLES/cases/" name
#define HEADER "JobID|Cluster|User|Account|Partition|QOS|State|Submit|Start|End|Elapsed|Timelimit|AllocTRES\n"
/* From 10:00 to 12:00 on 10 June. */
#define TWO_HOURS "COMPLETED|2025-06-10T10:00:00|2025-06-10T10:00:00|2025-06-10T12:00:00|02:00:00|04:00:00"

static void write_jobs(void) {
    write_file("jobs.txt", HEADER "1|alpha|ann|chem|cpu|normal|" TWO_HOURS "|cpu=10,mem=8G,node=1\n"
                                  "2|alpha|bob|chem2|cpu|high|" TWO_HOURS "|cpu=20,mem=8G,node=2\n"
                                  "3|alpha|cyd|bio|big|high|" TWO_HOURS "|cpu=30,mem=8G,node=1\n"
                                  "4|alpha|dan|default|big|normal|" TWO_HOURS "|cpu=40,mem=8G,node=1,gres/gpu=1\n");
}

/* May has 60 + 48 CPU-hours at 0.05, June 40 + 720 + 2 at 0.06, and July 24 at 0.06. */
START_TEST(runs_are_split_at_period_ends_and_price_changes) {
    shell(0, "jobledger import" CASE("month-boundary.txt"));
    view("bill --month 2025-05 --rates" CASE("rates-dated.csv"));
    expect("* : rows=1 hours=108 amount=5.40");
    view(JUNE "--rates" CASE("rates-dated-excel.csv"));
    expect("* : rows=1 hours=762 amount=45.72");
    view("bill --from 2025-05-01 --to 2025-08-01 --rates" CASE("rates-dated.csv"));
    expect("* : rows=2 sum(amount)=52.56");
    view("bill --job 2801 --rates" CASE("rates-dated.csv"));
    expect("price=0.05 : hours=60 amount=3 working='10 x 6 h, rate card line 2'");
    expect("price=0.06 : hours=40 amount=2.4");
    shell(1, "jobledger bill --job 9 --rates" CASE("rates-dated.csv"));
    expect_errors("no job 9");
}

START_TEST(node_failures_are_waived_and_runaways_held) {
    const char *arguments = JUNE "--rates" CASE("rates-dated.csv") CASE("requeue.txt") CASE("runaway.txt");
    view("%s", arguments);
    expect("* : rows=1 hours=24 amount=1.44");
    expect_errors("23068 imported = 24 billed + 4 waived + 0 unpriced + 23040 held");
    view("%s --show runaways", arguments);
    expect("* : rows=1 job_id=1801 cpu_hours=23040");
    write_file("my.conf", "[billing]\nwaived_states = requeued, node_fail\n");
    view("%s --config my.conf --show reconciliation", arguments);
    expect("project=chem : billed_cpu_hours=16 waived_cpu_hours=12");
    write_file("my.conf", "[billing]\nwaived_states = NODEFAIL\n");
    shell(1, "jobledger %s --config my.conf", arguments);
    expect_errors("NODEFAIL is not a state");
}

START_TEST(each_resource_is_priced_once) {
    view(JUNE "--rates" CASE("rates-gpu.csv") CASE("typed-gpu.txt"));
    expect("resource=gpu:a100 : hours=6 amount=15");
    expect("resource=gpu : hours=8 amount=8");
    view(JUNE "--rates" CASE("rates-billing.csv") CASE("billing-tres.txt"));
    expect("resource=billing : sum(hours)=90 sum(amount)=9");
    expect("resource=cpu : hours=4 amount=");
    view(JUNE "--at 2025-07-01 --rates" CASE("rates-eda.csv") CASE("rusage.txt"));
    expect("resource=mem_gib : hours=105 amount=1.05");
    expect("resource=license:sim_lic : hours=2 amount=12 note=");
    expect_errors("lsf_mem_unit");
    write_file("rates.csv", "resource,price\nbilling,1\ncpu,1\n");
    shell(1, "jobledger " JUNE "--rates rates.csv" CASE("billing-tres.txt"));
    expect_errors("rates.csv:2: job 3401 would be charged twice");
}

START_TEST(lines_are_rounded_and_not_jobs) {
    view(JUNE "--rates" CASE("rates-dated.csv") CASE("many-tiny-jobs.txt.gz"));
    expect("* : rows=1 amount=0.60");
}

START_TEST(the_most_specific_price_wins) {
    write_jobs();
    write_file("rates.csv", "resource,price,from,cluster,queue,qos,project\n"
                            "cpu,1,2025-06-01,alpha,,,\ncpu,2,,,big,,\ncpu,3,,,,high,\ncpu,0,,,,,bio\n"
                            "cpu,9,2025-07-01,,,,chem\ncpu,9,,,Big,,\n");
    view(JUNE "--rates rates.csv jobs.txt");
    expect("project=chem : amount=20");
    expect("project=chem2 : amount=120");
    expect("project=bio : hours=60 amount=0");
    expect("project=default resource=cpu : amount=160");
    expect("resource=gpu : hours=2 price= amount=");
    expect_errors("rates.csv:7: a name here differs from the runs' only in letter case");
    write_file("rates.csv", "resource,price\nnode,5\n");
    view(JUNE "--rates rates.csv jobs.txt");
    expect("* : rows=4 resource=node sum(amount)=50");
}

START_TEST(what_is_unknown_is_not_free) {
    write_file("jobs.txt", "JobID|User|Account|State|Submit|Start|End|Elapsed|Timelimit|AllocCPUS\n"
                           "1|ann|chem|" TWO_HOURS "|4\n");
    write_file("rates.csv", "resource,price,qos\ncpu,1,\nmem_gib,1,\ncpu,2,high\n");
    view(JUNE "--rates rates.csv jobs.txt");
    expect("resource=mem_gib : hours= amount=");
    expect_errors("rates.csv:4: this price depends on a queue or QOS");
    view(JUNE "--rates" CASE("rates-cpu-queue.csv") CASE("unpriced-partition.txt"));
    expect("queue=newgpu : hours=8 price= amount=");
}

START_TEST(lists_give_payers_discounts_credits_and_tax) {
    write_jobs();
    write_file("rates.csv", "resource,price\ncpu,1\n");
    write_file("projects.csv", "project,payer,discount,billable\nchem,,12.5%%,\nchem2,chem,,\nbio,,,no\n");
    write_file("credits.csv", "id,date,project,credit,charge,reason\n"
                              "A,2025-06-30,chem2,2.50,,outage\nB,2025-07-01,chem,,9,next month\n");
    write_file("my.conf", "[billing]\nrates=rates.csv\nprojects=projects.csv\ncredits=credits.csv\ntax_percent=8.25\n");
    view(JUNE "--config my.conf jobs.txt");
    expect("resource=discount : amount=-7.5");
    expect("resource=credit : amount=-2.5");
    expect("resource=tax : amount=4.13");
    expect("* : payer=chem sum(amount)=54.13");
    expect_errors("200 imported = 60 billed + 60 waived + 0 unpriced + 80 held");
    view(JUNE "--config my.conf --user bob jobs.txt");
    expect("resource=cpu : rows=1 amount=40");
    ck_assert(!strstr(last_errors(), "default"));
}

START_TEST(slips_in_lists_are_refused) {
    static const char *const cases[][3] = {
        {"rates", "resource,price\ncpu,1\nCPU,2\n", ":3: this price of cpu ties with line 2"},
        {"rates", "resource,price\ncpus,1\n", ":2: resource \"cpus\" is not"},
        {"rates", "resource,price\ncpu,-1\n", ":2: price \"-1\" must be"},
        {"rates", "resource,price,from\ncpu,1,01/06/2025\n", ":2: from \"01/06/2025\" may have the day"},
        {"rates", "resource,price,from\ncpu,1,45809\n", ":2: from \"45809\" is not a date"},
        {"projects", "project,discount\nchem,0.1\n", ":2: discount \"0.1\" may be a fraction"},
        {"projects", "project\nchem\nchem\n", ":3: project \"chem\" is listed twice"},
        {"projects", "project,payer,budget\na,p,1\nb,p,2\n", ":3: budget \"2\" differs from line 2"},
        {"credits", "id,date,project,credit,reason\nA,2025-06-01,chem,-1,x\n", ":2: credit \"-1\" is negative"},
        {"credits", "id,date,project,credit,reason\nA,2025-06-01,chem,1,x\nA,2025-06-02,chem,1,x\n",
         ":3: id \"A\" is used twice"},
        {"credits", "id,date,project,credit,reason\nA,2025-06-01,chme,1,x\n", ":2: project \"chme\" is not known"},
        {"credits", "id,date,project,credit,reason\nA,2025-06-01,chem,0.001,x\n", ":2: the amount has more"},
    };
    write_jobs();
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        write_file("list.csv", "%s", cases[i][1]);
        shell(1, "jobledger " JUNE "--%s list.csv jobs.txt", cases[i][0]);
        expect_errors(cases[i][2]);
    }
}

START_TEST(dates_and_accents_are_read_as_spreadsheets_save_them) {
    static const char *const dates[][2] = {
        {"31/01/2025", "01/06/2025"}, {"1/31/2025", "6/1/2025"}, {"2025/1/31", "1.6.2025"}};
    for (size_t i = 0; i < G_N_ELEMENTS(dates); i++) {
        write_file("rates.csv", "from,resource,price\n%s,cpu,0.05\n%s,cpu,0.06\n", dates[i][0], dates[i][1]);
        view("bill --rates rates.csv" CASE("month-boundary.txt"));
        expect("* : sum(amount)=52.56");
    }
    write_file("jobs.txt", HEADER "1|alpha|ann|caf\u00e9|cpu|normal|" TWO_HOURS "|cpu=10,mem=8G,node=1\n");
    write_file("projects.csv", "project\ncafe\u0301\n");
    view("bill --rates rates.csv --projects projects.csv jobs.txt");
    expect("* : amount=1.20");
    shell(0, "printf 'project,name\\ncaf\u00e9,化学\\n' | iconv -f UTF-8 -t GB18030 >projects.csv");
    write_file("my.conf", "[billing]\nencoding=GB18030\n");
    view("bill --config my.conf --rates rates.csv --projects projects.csv jobs.txt");
    expect("* : amount=1.20");
}

START_TEST(the_templates_work_as_they_are) {
    write_jobs();
    shell(0, "cp $JOBLEDGER_SOURCE/report/templates/init/*.csv .");
    view(JUNE "--rates rates.csv --projects projects.csv --credits credits.csv jobs.txt");
    expect("* : sum(amount)=12");
}

/* chem spends 20 in June's 30 days, so the 10 that are left last 15 more. */
START_TEST(the_review_foresees_when_budgets_run_out) {
    write_file("jobs.txt",
               "JobID|User|Account|State|Submit|Start|End|Elapsed|AllocCPUS|TotalCPU\n"
               "1|ann|chem|COMPLETED|2025-05-10T10:00:00|2025-05-10T10:00:00|2025-05-10T11:00:00|01:00:00|70|01:00:00\n"
               "2|ann|chem|COMPLETED|2025-06-30T22:00:00|2025-06-30T22:00:00|2025-07-01T00:00:00|02:00:00|10|05:00:00\n"
               "3|bob|bio|COMPLETED|2025-06-10T10:00:00|2025-06-10T10:00:00|2025-06-10T11:00:00|01:00:00|8|08:00:00\n");
    write_file("projects.csv", "project,budget,budget_start,budget_end\nchem,100,2025-05-01,2025-12-31\nbio,5\n");
    write_file("rates.csv", "resource,price\ncpu,1\n");
    write_file("my.conf", "[billing]\nrates=rates.csv\nprojects=projects.csv\n");
    shell(0, "jobledger report --config my.conf --month 2025-06 --out out jobs.txt >&2 && tail -c +4 out/cost.csv");
    expect("project=chem : amount=20 idle_amount=15 spent=90 runs_out=2025-07-16 outlook=runs_out");
    expect("project=bio : amount=8 budget_left=-3 outlook=overspent");
}

SUITE(bill, runs_are_split_at_period_ends_and_price_changes, node_failures_are_waived_and_runaways_held,
      each_resource_is_priced_once, lines_are_rounded_and_not_jobs, the_most_specific_price_wins,
      what_is_unknown_is_not_free, lists_give_payers_discounts_credits_and_tax, slips_in_lists_are_refused,
      dates_and_accents_are_read_as_spreadsheets_save_them, the_templates_work_as_they_are,
      the_review_foresees_when_budgets_run_out)
