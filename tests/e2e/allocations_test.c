/* Allocations, funds, payers, services and the mailing of invoices. A CPU-hour costs 0.10. */
#include "tests/support/program.h"

#define MARCH "--month 2026-03"
#define APRIL "--month 2026-04"
#define ALLOCATIONS "project,kind,amount,unit,from,to,every\n"

/* A job of ten hours that holds a billing unit for each CPU. */
static void import_job(int id, const char *user, const char *project, const char *queue, const char *day, int cpus,
                       int gpus) {
    write_file("job.txt",
               "JobID|Cluster|User|Account|Partition|State|Submit|Start|End|Elapsed|AllocTRES\n"
               "%1$d|alder|%2$s|%3$s|%4$s|COMPLETED|2026-%5$sT00:00:00|2026-%5$sT00:00:00|2026-%5$sT10:00:00|10:00:00|"
               "billing=%6$d,cpu=%6$d,node=1,gres/gpu=%7$d,gres/gpu:a100=%7$d\n",
               id, user, project, queue, day, cpus, gpus);
    shell(0, "jobledger import --covers 2026-01-01,2026-07-01 job.txt");
}

/* lab_a uses 1,000 CPU-hours on 5 and on 20 March, and 2,000 in April. lab_b uses 1,000 in March. */
static void set_up(void) {
    g_setenv("JOBLEDGER_NOW", "2026-07-02", true);
    write_file("jobledger.conf", "[billing]\nrates=rates.csv\nallocations=allocations.csv\n");
    write_file("rates.csv", "resource,price\ncpu,0.10\ngpu,2\n");
    write_file("allocations.csv", ALLOCATIONS);
    import_job(1, "ann", "lab_a", "cpu", "03-05", 100, 0);
    import_job(2, "bob", "lab_a", "big", "03-20", 100, 0);
    import_job(3, "cyd", "lab_b", "cpu", "03-20", 100, 0);
    import_job(4, "ann", "lab_a", "cpu", "04-20", 200, 0);
}

START_TEST(prepaid_money_is_drawn_in_order_of_time) {
    set_up();
    write_file("allocations.csv", ALLOCATIONS "lab_a,prepaid,150,money,2026-01-01,2026-12-31\n");
    view("bill " MARCH " --by user");
    expect("user=ann : usage=100 prepaid=-100 amount=0");
    expect("user=bob : prepaid=-50 amount=50");
    view("bill " MARCH " --user bob");
    expect("* : sum(amount)=50");
    view("bill " MARCH " --show reconciliation");
    expect("project=lab_a : imported_cpu_hours=2000 prepaid_cpu_hours=1500 billed_cpu_hours=500");
    view("bill " APRIL);
    expect("* : sum(amount)=200");
}

START_TEST(a_late_run_draws_what_a_later_month_had) {
    set_up();
    write_file("allocations.csv", ALLOCATIONS "lab_a,prepaid,250,money,2026-01-01,2026-12-31\n");
    view("invoice " MARCH " --out out");
    expect("project=lab_a : usage=200 prepaid=-200 total=0");
    shell(0, "pdftotext -layout out/INV-000001-lab_a.pdf - | tr -s ' '");
    expect_output("250.00 200.00 200.00 50.00");
    view("invoice " APRIL " --out out");
    expect("* : total=150");
    import_job(5, "ann", "lab_a", "cpu", "03-25", 30, 0);
    view("bill --month 2026-05");
    expect("period=2026-03 : sum(amount)=0");
    expect("period=2026-04 : sum(amount)=30");
    view("invoice --month 2026-05 --out out");
    import_job(1, "ann", "lab_a", "cpu", "03-05", 1, 0);
    view("invoice --month 2026-06 --out out");
    expect("* : total=-99");
}

START_TEST(an_allocation_that_is_edited_is_not_filled_up_again) {
    set_up();
    write_file("allocations.csv", ALLOCATIONS "lab_a,prepaid,250,money,2026-01-01,2026-03-31\n");
    view("invoice " MARCH " --out out");
    write_file("allocations.csv", ALLOCATIONS "lab_a,prepaid,40,money,2026-04-01,\n"
                                              "lab_a,prepaid,300,money,2026-01-01,2026-12-31\n");
    view("invoice " APRIL " --out out");
    expect("* : prepaid=-140 total=60");
    write_file("allocations.csv", ALLOCATIONS "lab_a,prepaid,300,money,2026-02-01,2026-12-31\n");
    view("balance");
    expect("* : used=300 left=0 outlook=used_up");
}

START_TEST(the_one_that_ends_first_goes_first) {
    set_up();
    write_file("allocations.csv", ALLOCATIONS "lab_a,prepaid,5000,cpu,2026-01-01,2026-12-31\n"
                                              "lab_a,prepaid,130,money,2026-01-01,2026-06-30\n"
                                              "lab_a,prepaid,9999,cpu,2026-01-01,2026-03-04\n");
    view("balance --at 2026-04-01");
    expect("to=2026-03-04 : used=0 outlook=expired");
    expect("unit=money : used=130");
    expect("to=2026-12-31 : used=700");
}

START_TEST(hours_renew_and_are_not_spent_on_what_is_free) {
    set_up();
    write_file("rates.csv", "resource,price,queue\ncpu,0.10\ncpu,0,big\n");
    write_file("allocations.csv", ALLOCATIONS "lab_a,prepaid,1500,cpu,2026-01-01,,month\n");
    view("balance --at 2026-03-31");
    expect("* : from=2026-03-01 to=2026-03-31 used=1000");
    view("bill " APRIL);
    expect("resource=prepaid : hours=-1500 amount=-150");
    write_file("allocations.csv", ALLOCATIONS "lab_a,prepaid,1500,cpu,2026-01-15,,quarter\n");
    view("balance --at 2026-04-30");
    expect("* : from=2026-04-15 to=2026-07-14 left=0");
}

START_TEST(service_units_pay_for_whole_jobs) {
    set_up();
    import_job(5, "dee", "lab_c", "gpu", "03-06", 10, 1);
    write_file("allocations.csv", ALLOCATIONS "lab_c,prepaid,25,billing\n");
    view("bill " MARCH " --by resource --project lab_c");
    expect("resource=cpu : usage=10 amount=7.50");
    expect("resource=gpu : usage=20 amount=15");
    write_file("allocations.csv", ALLOCATIONS "lab_c,prepaid,4,gpu:A100\n");
    view("bill " MARCH " --project lab_c");
    expect("* : sum(amount)=22");
}

/* Two CPUs for the 744 hours of March, in one queue. */
START_TEST(an_owner_sees_what_they_own_against_what_they_used) {
    set_up();
    write_file("allocations.csv", "project,kind,owns,unit,every,queue\nlab_a,prepaid,2,cpu,month,big\n");
    view("balance --at 2026-03-31");
    expect("* : owns=2 amount=1488 used=1000 left=488");
    view("bill " MARCH " --by queue --project lab_a");
    expect("queue=big : amount=0");
    expect("queue=cpu : amount=100");
}

/* From 1 March to 20 April, 10:00, lab_a used 4,000 in 1,210 hours. 1,000 more last 302.5 hours. */
START_TEST(a_balance_says_when_it_runs_out) {
    set_up();
    import_job(9, "cyd", "lab_b", "cpu", "02-01", 1, 0);
    write_file("allocations.csv", ALLOCATIONS "lab_a,budget,5000,billing,2026-01-01,2026-12-31\n"
                                              "lab_a,budget,40,gpu\nlab_b,budget,90,money\n");
    view("balance --at 2026-04-21");
    expect("unit=billing : used=4000 left=1000 runs_out=2026-05-03 outlook=runs_out");
    expect("project=lab_b : used=101 left=-11 outlook=overspent");
    view("balance --user cyd");
    expect("* : rows=1");
    shell(0, "cp jobledger.db before && jobledger balance --limits && cmp before jobledger.db");
    expect_output(
        "\nsacctmgr -i modify account where name=lab_a cluster=alder set GrpTRESMins=billing=300000,gres/gpu=2400");
    expect_output("# lab_b: Slurm cannot limit money");
}

/* From 1 April to 1 May, 10:00, lab_a wanted 2,010 hours in 730, though few were prepaid. 290 more last 105 hours. */
START_TEST(the_forecast_counts_usage_beyond_what_was_prepaid) {
    set_up();
    import_job(9, "ann", "lab_a", "cpu", "05-01", 1, 0);
    const char *const rows[] = {"lab_a,prepaid,300,cpu,,,month\n", "lab_a,prepaid,30,money,,,month\n",
                                "lab_a,prepaid,300,billing,,,month\n",
                                "lab_a,prepaid,300,cpu,,,month\nlab_a,prepaid,50,cpu,2026-04-01,2026-04-25\n"};
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        write_file("allocations.csv", ALLOCATIONS "%s", rows[i]);
        view("balance --at 2026-05-02");
        expect("from=2026-05-01 : runs_out=2026-05-05");
    }
    view("invoice " APRIL " --out out");
    view("balance --at 2026-05-02");
    expect("from=2026-05-01 : left=290 runs_out=2026-05-05");
}

/* From 1 April to 1 May, 10:00, lab_a used 3,000 hours in 730, under two awards. 1,500 more last 365 hours. */
START_TEST(the_forecast_spans_an_award_and_its_successor) {
    set_up();
    import_job(9, "ann", "lab_a", "cpu", "05-01", 100, 0);
    write_file("allocations.csv", ALLOCATIONS "lab_a,prepaid,9000,cpu,2026-01-01,2026-04-24\n"
                                              "lab_a,prepaid,2500,cpu,2026-04-25,2026-12-31\n");
    view("balance --at 2026-05-02");
    expect("from=2026-04-25 : left=1500 runs_out=2026-05-16");
}

/* In minutes: 100 hours are 6,000, and 30 + 20 are 3,000. */
START_TEST(a_limit_is_the_smallest_budget_or_all_that_is_prepaid) {
    set_up();
    write_file("allocations.csv",
               ALLOCATIONS "lab_a,budget,900,cpu\nlab_a,budget,100,cpu,2026-07-01\nlab_a,prepaid,7,cpu\n"
                           "lab_b,prepaid,30,cpu\nlab_b,prepaid,20,cpu,,2026-12-31\n");
    shell(0, "jobledger balance --limits");
    expect_output("name=lab_a cluster=alder set GrpTRESMins=cpu=6000  # counted from 2026-07-01\n");
    expect_output("name=lab_b cluster=alder set GrpTRESMins=cpu=3000\n");
}

/* Three jobs each leave 8 of 10 CPUs idle for 10 hours, which costs 8.00. One is refunded, and one moved to lab_b. */
START_TEST(the_cost_of_idle_cpus_follows_refunded_and_moved_jobs) {
    set_up();
    shell(0, "(echo 'JobID|Cluster|User|Account|State|Submit|Start|End|Elapsed|NNodes|AllocCPUS|TotalCPU'; for id in 7 "
             "8 9; do "
             "echo "
             "\"$id|alder|ann|lab_a|COMPLETED|2026-05-02T00:00:00|2026-05-02T00:00:00|2026-05-02T10:00:00|10:00:00|1|"
             "10|20:00:00\"; "
             "done) >idle.txt && jobledger import idle.txt");
    write_file("credits.csv",
               "id,date,project,reason,job,move_to\nR,2026-05-03,lab_a,Refund,7,\nM,2026-05-03,lab_a,Move,8,lab_b\n");
    shell(0, "echo credits=credits.csv >>jobledger.conf && jobledger report --month 2026-05 --out out && tail -c +4 "
             "out/cost.csv");
    expect("project=lab_a : amount=10 idle_amount=8");
    expect("project=lab_b : amount=10 idle_amount=8");
}

START_TEST(the_longest_pattern_wins_and_then_the_first) {
    set_up();
    write_file("projects.csv", "project,payer\n*,rest\nlab*,short\n?ab_?,first\nlab_*,second\n*ab*_b,longest\n");
    shell(0, "echo projects=projects.csv >>jobledger.conf");
    view("invoice " MARCH " --out out --accept names");
    expect("project=first : total=200");
    expect("project=longest : total=100");
    import_job(5, "ann", "lab_a", "cpu", "03-25", 30, 0);
    view("bill " APRIL);
    expect("period=2026-03 : payer=first amount=30");
}

START_TEST(a_trial_issues_nothing) {
    set_up();
    shell(0, "printf '[mail]\\nfrom_address=hpc@example.org\\nsendmail=/bin/true\\n' >>jobledger.conf");
    shell(1, "jobledger invoice " MARCH " --out out --send --trial me@example.org");
    expect_errors("issue nothing");
    shell(1, "jobledger invoice " MARCH " --out out --preview");
    view("invoice " MARCH " --out out");
    expect("project=lab_a : number=INV-000001");
    shell(1, "jobledger invoice " MARCH " --out out --reissue --preview");
    shell(1, "jobledger invoice --cancel INV-000001 --out out --send --trial me@example.org");
    view("bill --show invoices");
    expect("* : rows=2");
}

/* A run that is altered behind the program's back shows whether its period is read. */
START_TEST(a_balance_does_not_read_invoiced_months_again) {
    set_up();
    write_file("allocations.csv", ALLOCATIONS "lab_a,budget,5000,cpu\nlab_a,prepaid,250,money\n");
    view("invoice " MARCH " --out out");
    shell(0, "sqlite3 jobledger.db 'UPDATE run SET elapsed = 18000 WHERE job = 1'");
    view("balance");
    expect("unit=cpu : used=4000");
    write_file("allocations.csv", ALLOCATIONS "lab_a,budget,5000,billing\nlab_a,prepaid,250,money\n");
    view("balance");
    expect("unit=billing : used=3500");
}

START_TEST(funds_share_a_bill_to_the_cent) {
    set_up();
    write_file("rates.csv", "resource,price\ncpu,0.10001\nnode,0.333\n");
    write_file("allocations.csv", ALLOCATIONS "lab_b,prepaid,50,money\n");
    write_file("funds.csv",
               "项目,经费编号,比例,起始日期,截止日期\nlab_a,OLD,,,2026-03-15\nlab_a,NEW,100%%,2026-03-16,\n"
               "lab_b,PI,60,,\nlab_b,COLLEGE,40,,\n");
    write_file("projects.csv", "project,tax\nlab_a,0\nlab_b\n");
    shell(
        0,
        "printf 'funds=funds.csv\\nprojects=projects.csv\\ntax_percent=10\\n[revenue_accounts]\\n4010=cpu\\n4000=*\\n'"
        " >>jobledger.conf");
    view("bill " MARCH " --by fund");
    expect("fund=OLD : amount=103.34 tax=0");
    expect("fund=PI : amount=32.00");
    expect("fund=COLLEGE : amount=21.34");
    view("bill " MARCH " --where fund=PI,COLLEGE --where payer!=lab_a");
    expect("* : sum(amount)=58.67");
    view("invoice " MARCH " --out out");
    expect("project=lab_b : total=58.67 fund_code='COLLEGE; PI'");
    shell(0, "tail -c +4 out/books-2026-03.csv");
    expect("* : rows=8 sum(total)=265.35");
    expect("fund_code=NEW resource=node : total=3.33 revenue_account=4000");
    expect("fund_code=NEW resource=cpu : total=100.01 revenue_account=4010");
}

START_TEST(charges_need_funds_that_make_a_whole) {
    set_up();
    write_file("funds.csv", "project,fund_code,percent,to\nlab_a,OLD,100,2026-03-15\nlab_a,SOME,0%%,\nlab_b,B,70\n");
    shell(1, "jobledger invoice " MARCH " --funds funds.csv --out out");
    expect_errors("funds of lab_a do not make 100% on 2026-03-20");
    view("invoice " MARCH " --funds funds.csv --out out --accept funds");
    view("bill --show books");
    expect("fund_code=B : total=70");
    expect("fund_code= : sum(total)=130");
}

START_TEST(a_user_outranks_a_project_and_a_name_a_pattern) {
    set_up();
    write_file("projects.csv", "project,user,payer\n*,,overhead\nlab_?,,labs\nlab_a,,a\n,bob,design\n");
    view("bill " MARCH " --by payer,user --projects projects.csv");
    expect("user=ann : payer=a");
    expect("user=bob : payer=design");
    expect("user=cyd : payer=labs");
    shell(0, "jobledger bill " MARCH " --projects projects.csv | tail -4");
    ck_assert_str_eq(last_output(),
                     "Total for a: 100.00\nTotal for design: 100.00\nTotal for labs: 100.00\nTotal: 300.00\n");
}

START_TEST(any_key_adds_up_to_the_bill) {
    static const char *const keys[] = {"day", "user,state", "payer,fund,resource", "size,week", "name,qos,cluster"};
    set_up();
    write_file("rates.csv", "resource,price\ncpu,0.033337\n");
    write_file("projects.csv", "project,payer,discount\nlab_a,all,7%%\nlab_b,all\n");
    write_file("allocations.csv", ALLOCATIONS "all,prepaid,40,money\n");
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++) {
        view("bill " MARCH " --projects projects.csv --by %s", keys[i]);
        expect("* : sum(usage)=100.02 sum(discount)=-7 sum(amount)=53.02");
    }
    view("balance --projects projects.csv --project lab_b --at 2026-03-10");
    expect("* : rows=1 project=all used=31.01~0.01");
    view("bill --job 4 --by month");
    expect("* : rows=1 month=2026-04 cpu_hours=2000");
    shell(2, "jobledger bill --by colour");
}

START_TEST(storage_is_priced_recurs_and_draws_on_what_is_prepaid) {
    set_up();
    write_file("rates.csv", "resource,price,from\ncpu,0\nstorage,2.5\nstorage,3,2026-04-01\n");
    write_file("credits.csv", "id,date,project,resource,quantity,every,to,reason\n"
                              "S,2025-01-31,lab_b,storage,10,month,2026-05-31,TB\n");
    write_file("allocations.csv", ALLOCATIONS "lab_b,prepaid,35,money,2026-03-01\n");
    shell(0, "echo credits=credits.csv >>jobledger.conf");
    view("invoice " MARCH " --out out");
    expect("project=lab_b : one_offs=25 total=0");
    view("invoice " APRIL " --out out");
    expect("project=lab_b : one_offs=30 total=20");
    shell(0, "sed -i s/,10,/,20,/ credits.csv");
    view("bill --month 2026-06");
    expect("* : rows=1 resource=storage amount=60");
}

START_TEST(a_small_amount_waits_for_the_next_invoice) {
    set_up();
    import_job(5, "cyd", "lab_b", "cpu", "04-02", 60, 0);
    shell(0, "echo minimum_charge=150 >>jobledger.conf");
    view("invoice " MARCH " --out out");
    expect("* : rows=1 project=lab_a");
    expect_errors("carried forward to the next invoice: lab_b (100.00)");
    view("invoice " APRIL " --out out");
    expect("project=lab_b : usage=60 total=160");
    shell(0, "pdftotext out/*lab_b.pdf -");
    expect_output("Brought forward from March 2026");
}

START_TEST(an_invoice_is_short_and_a_run_takes_one_row) {
    set_up();
    import_job(5, "cyd", "lab_b", "gpu", "03-06", 10, 1);
    write_file("rates.csv", "resource,price\ncpu,0.10\ngpu,2\nnode,0\n");
    view("invoice " MARCH " --out out");
    shell(0, "pdftotext out/*lab_b.pdf -");
    expect_output("2 lines that are free");
    shell(0, "tail -c +4 out/*lab_b.csv");
    expect("* : rows=2");
    expect("job_id=5 : amount=30 gpu_hours=10 working='cpu 100 h x 0.10 + node 10 h x 0.00 + gpu 10 h x 2.00'");
}

START_TEST(invoices_are_mailed_once_to_each_address) {
    set_up();
    write_file("projects.csv", "project,email\nlab_a,pi@example.org; office@example.org\nlab_b\n");
    write_file("sendmail", "#!/bin/sh\ncat >last.eml && echo \"$5\" >>delivered\n");
    shell(0, "chmod +x sendmail && printf 'projects=projects.csv\\n[mail]\\nfrom_address=hpc@example.org\\n"
             "sendmail=./sendmail\\n' >>jobledger.conf");
    view("invoice " MARCH " --out out");
    shell(0, "jobledger invoice " MARCH
             " --out out --preview >&2 && test ! -e delivered && cat out/mails/*INV-000001.eml");
    expect_output("INV-000001-lab_a.pdf");
    expect_output("INV-000001-lab_a.csv");
    ck_assert(!strstr(last_output(), "lab_b"));
    shell(0, "jobledger invoice " MARCH " --out out --send --trial me@example.org; sort -u delivered; rm delivered");
    expect_output("me@example.org\n");
    shell(3, "jobledger invoice " MARCH " --out out --send --format csv");
    expect("about=lab_b : result=no_address");
    shell(0, "sed -i 's/^lab_b/&,b@example.org/' projects.csv");
    view("invoice " MARCH " --out out --send");
    expect("about=lab_a : rows=2 result=already_sent");
    view("invoice --cancel INV-000002 --out out --send");
    shell(0, "cat delivered && grep -q INV-000003-lab_b.pdf last.eml");
    ck_assert_str_eq(last_output(), "pi@example.org\noffice@example.org\nb@example.org\nb@example.org\n");
}

/* 8 CPUs for 10 hours are reserved, and a job uses 2 of them. */
START_TEST(unused_reserved_time_is_charged_on_request) {
    set_up();
    write_file("nodes.txt", "NodeName=n1 CPUTot=8 RealMemory=1000 State=IDLE Partitions=cpu\n");
    write_file("reservations.txt",
               "ReservationName=course StartTime=2026-05-04T00:00:00 EndTime=2026-05-04T10:00:00 "
               "Duration=10:00:00\n   Nodes=n1 NodeCnt=1 CoreCnt=8 Features=(null) "
               "PartitionName=(null) Flags=SPEC_NODES\n   TRES=cpu=8\n   Users=(null) Groups=(null) "
               "Accounts=lab_b Licenses=(null) State=INACTIVE\n");
    write_file("job.txt", "JobID|Cluster|User|Account|Partition|State|Submit|Start|End|Elapsed|AllocTRES|Reservation|"
                          "NodeList\n9|alder|cyd|lab_b|cpu|COMPLETED|2026-05-04T00:00:00|2026-05-04T00:00:00|"
                          "2026-05-04T10:00:00|10:00:00|cpu=2,node=1|course|n1\n");
    shell(0, "jobledger import job.txt && jobledger import --at 2026-05-01 nodes.txt reservations.txt");
    view("bill --month 2026-05");
    expect("* : rows=1 amount=2");
    shell(0, "echo charge_unused_reservations=yes >>jobledger.conf");
    view("bill --month 2026-05");
    expect("note='unused time of reservation course' : project=lab_b hours=60 amount=6");
    view("invoice --month 2026-05 --out out");
    shell(0, "sed -i /charge_unused/d jobledger.conf");
    view("bill --month 2026-06");
    expect("* : rows=0");
}

START_TEST(slips_in_the_new_lists_are_refused) {
    static const char *const cases[][3] = {
        {"allocations", ALLOCATIONS "lab_a,grant,5,money\n", ":2: kind \"grant\" is neither"},
        {"allocations", ALLOCATIONS "lab_a,budget,5,SU\n", ":2: unit \"SU\" is not money"},
        {"allocations", ALLOCATIONS "lab_a,budget,-5,cpu\n", ":2: amount \"-5\" is negative"},
        {"allocations", ALLOCATIONS "lab_a,budget,,cpu\n", ":2: a row needs either an amount"},
        {"allocations", ALLOCATIONS "lab_a,budget,5,cpu,2026-02-01,2026-01-01\n", ":2: to \"2026-01-01\" is before"},
        {"allocations", ALLOCATIONS "lab_a,budget,5,cpu,,,week\n", ":2: every \"week\" is not"},
        {"funds", "project,fund_code,percent\nlab_a,F,0.6\n", ":2: percent \"0.6\" may be a fraction"},
        {"projects", "project,user\nlab_a,ann\n", ":2: a row with a user or a pattern needs a payer"},
        {"credits", "id,date,project,resource,quantity,reason\nA,2026-03-01,lab_a,storage,1,x\n", ":2: the rate card"},
    };
    set_up();
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        write_file("list.csv", "%s", cases[i][1]);
        shell(1, "jobledger bill " MARCH " --%s list.csv", cases[i][0]);
        expect_errors(cases[i][2]);
    }
    shell(0, "cp $JOBLEDGER_SOURCE/report/templates/init/*.csv . && sed -i 's/^# \\([a-zA-Z0-9-]*,\\)/\\1/' "
             "allocations.csv funds.csv credits.csv");
    view("bill " MARCH " --funds funds.csv --credits credits.csv");
}

SUITE(allocations, the_longest_pattern_wins_and_then_the_first, a_limit_is_the_smallest_budget_or_all_that_is_prepaid,
      the_cost_of_idle_cpus_follows_refunded_and_moved_jobs, a_trial_issues_nothing,
      prepaid_money_is_drawn_in_order_of_time, a_late_run_draws_what_a_later_month_had,
      an_allocation_that_is_edited_is_not_filled_up_again, the_one_that_ends_first_goes_first,
      hours_renew_and_are_not_spent_on_what_is_free, service_units_pay_for_whole_jobs,
      an_owner_sees_what_they_own_against_what_they_used, a_balance_says_when_it_runs_out,
      the_forecast_counts_usage_beyond_what_was_prepaid, the_forecast_spans_an_award_and_its_successor,
      a_balance_does_not_read_invoiced_months_again, funds_share_a_bill_to_the_cent,
      charges_need_funds_that_make_a_whole, a_user_outranks_a_project_and_a_name_a_pattern, any_key_adds_up_to_the_bill,
      storage_is_priced_recurs_and_draws_on_what_is_prepaid, a_small_amount_waits_for_the_next_invoice,
      an_invoice_is_short_and_a_run_takes_one_row, invoices_are_mailed_once_to_each_address,
      unused_reserved_time_is_charged_on_request, slips_in_the_new_lists_are_refused)
