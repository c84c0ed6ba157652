/* Prices that must not slip, and the correction of what was issued. A CPU-hour costs 1. */
#include "tests/support/lsf_records.h"
#include "tests/support/program.h"

#define HEADER "JobID|Cluster|User|Account|Partition|QOS|State|Submit|Start|End|Elapsed|Timelimit|AllocTRES\n"
#define ONE_HOUR(month) "2025-" month "-10T10:00:00|2025-" month "-10T10:00:00|2025-" month "-10T11:00:00|01:00:00|"
#define JOB(id, project, state, month, tres)                                                                           \
#id "|alpha|ann|" project "|cpu|normal|" state "|" ONE_HOUR(month) "|" tres "\n"
#define JUNE "invoice --month 2025-06 --out out"
#define JULY "invoice --month 2025-07 --out out"
#define AUGUST "invoice --month 2025-08 --out out"
#define COVERS "--covers 2025-05-01,2025-10-01"

enum { JUNE_10 = 1749549600, HOUR = 3600 };

static void import(const char *rows) {
    write_file("jobs.txt", HEADER "%s", rows);
    shell(0, "jobledger import " COVERS " jobs.txt");
}

static void write_lists(void) {
    g_setenv("JOBLEDGER_NOW", "2025-10-02", true);
    write_file("jobledger.conf", "[billing]\nrates=rates.csv\nprojects=projects.csv\ncredits=credits.csv\n");
    write_file("rates.csv", "resource,price\ncpu,1\n");
    write_file("projects.csv", "project\n");
    write_file("credits.csv", "id,date,project,charge,reason\n");
}

/* In June chem owes 100 and bio 50. */
static void set_up(void) {
    write_lists();
    import(JOB(1, "chem", "COMPLETED", "06", "cpu=100") JOB(2, "bio", "COMPLETED", "06", "cpu=50"));
}

static void expect_net(const char *payer, double total) {
    view("bill --show invoices");
    g_autofree char *filter = g_strconcat("project=", payer, NULL);
    ck_assert_double_eq_tol(column_sum(filter, "total"), total, 1e-6);
}

START_TEST(a_free_queue_outranks_the_price_of_a_gpu_type) {
    write_lists();
#define FOUR_H100S "|normal|COMPLETED|" ONE_HOUR("06") "|cpu=1,gres/gpu:h100=4,gres/gpu=4\n"
    import("1|alpha|ann|chem|condo" FOUR_H100S "2|alpha|ann|bio|gpu" FOUR_H100S);
    write_file("rates.csv", "resource,price,queue\ncpu,0\ngpu,1\ngpu:h100,2\ngpu,0,condo\n");
    view("bill --month 2025-06");
    expect("project=chem : sum(amount)=0");
    expect("project=bio : sum(amount)=8");
    view("usage --month 2025-06 --by project --resource gpu:h100");
    expect("project=chem : amount=0");
}

START_TEST(shards_and_licences_are_not_free_by_accident) {
    write_lists();
    import(JOB(1, "chem", "COMPLETED", "06", "cpu=1,gres/shard:l40s=2,gres/shard=2,gres/mps=50,license/ansys=3"));
    view("bill --month 2025-06");
    expect("* : rows=1");
    write_file("rates.csv", "resource,price\ncpu,1\ngpu,2\nlicense:matlab,5\n");
    shell(1, "jobledger " JUNE);
    expect_errors("no price for license:ansys on alpha/cpu, mps on alpha/cpu, shard on alpha/cpu");
    shell(0, "printf 'shard,0.5\\nmps,0.01\\nlicense:ansys,0\\n' >>rates.csv");
    view(JUNE);
    expect("* : total=2.50");
}

START_TEST(a_name_that_matches_nothing_is_accepted_once) {
    set_up();
    write_file("rates.csv", "resource,price,queue\ncpu,1\ncpu,0,debgu\n");
    shell(1, "jobledger " JUNE);
    expect_errors("rates.csv:3: the rate card names queue \"debgu\", which no run has");
    view(JUNE " --accept names");
    write_file("rates.csv", "resource,price,queue\ncpu,0,debgu\ncpu,1\n");
    view(JULY);
}

START_TEST(a_slip_in_any_list_stands_against_issuing) {
    static const char *const cases[][3] = {
        {"projects", "project\nChem\nbio\n", "list.csv:2: a name here differs from the runs' only in letter case"},
        {"projects", "project\nchme\nbio\n", "list.csv:2: the project list names project \"chme\""},
        {"projects", "project,user,payer\nchem\nbio\nchem,Ann,x\n", "list.csv:4: a name here differs"},
        {"projects", "project,payer\nche*,x\nbo*,y\n*,z\n", "list.csv:3: the project list names project \"bo*\""},
        {"funds", "project,fund_code\nBIO,F\n", "list.csv:2: a name here differs"},
        {"allocations", "project,kind,amount,unit\nboi,prepaid,5,money\n", "allocations list names project \"boi\""},
        {"allocations", "project,kind,amount,unit\nbio,prepaid,5,gpu\n", "the rate card does not price gpu"},
        {"credits", "id,date,project,job,reason\nA,2025-06-20,bio,1,x\n", "job 1 ran in project chem, not in bio"},
        {"credits", "id,date,project,job,move_to,reason\nA,2025-06-20,bio,2,chme,x\n", "names project \"chme\""},
    };
    set_up();
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        write_file("list.csv", "%s", cases[i][1]);
        shell(1, "jobledger " JUNE " --%s list.csv", cases[i][0]);
        expect_errors(cases[i][2]);
    }
    write_file("list.csv", "project\nchem\nbio\nnew_group\n");
    view(JUNE " --projects list.csv");
}

START_TEST(an_open_run_without_a_limit_is_held_by_its_queues) {
    write_lists();
    write_file("jobs.txt", HEADER "1|alpha|ann|chem|cpu|normal|RUNNING|2025-06-01T00:00:00|2025-06-01T00:00:00|Unknown|"
                                  "10-00:00:00|UNLIMITED|cpu=1\n");
    shell(0, "jobledger import jobs.txt");
    view("bill --month 2025-06");
    expect("* : amount=240");
    expect_errors("Still running without a time limit");
    write_file("short.conf", "[billing]\nrates=rates.csv\nlongest_run_days=5\n");
    view("bill --month 2025-06 --show runaways --config short.conf");
    expect("* : rows=1");
    write_file("partitions.txt", "PartitionName=cpu MaxTime=2-00:00:00 Nodes=n1 State=UP TotalCPUs=4 TotalNodes=1\n");
    shell(0, "jobledger import --cluster alpha --at 2025-01-01 partitions.txt");
    view("bill --month 2025-06 --show reconciliation");
    expect("* : held_cpu_hours=240");
}

START_TEST(a_wrong_price_is_mended_for_one_payer_or_all) {
    set_up();
    view(JUNE);
    write_file("rates.csv", "resource,price\ncpu,2\n");
    shell(0, "cp jobledger.db before && jobledger " JUNE " --reissue --draft && cmp before jobledger.db");
    shell(1, "jobledger " JUNE " --reissue --payer boi");
    view(JUNE " --reissue --payer bio");
    expect("number=INV-000003 : cancels=INV-000001 total=-50");
    expect("number=INV-000004 : project=bio usage=100 total=100");
    shell(0, "pdftotext -layout out/INV-000004-bio.pdf - | tr -s ' '");
    expect_output("Replaces invoice INV-000001");
    import(JOB(3, "chem", "COMPLETED", "06", "cpu=7") JOB(4, "bio", "COMPLETED", "06", "cpu=7"));
    view(JULY);
    expect("project=chem : adjustments=7");
    expect("project=bio : adjustments=14");
    view(JUNE " --reissue");
    expect_net("chem", 214);
    expect_net("bio", 114);
    shell(0, "jobledger invoice --month 2025-06 --out again && cmp out/INV-000004-bio.pdf again/INV-000004-bio.pdf");
}

START_TEST(a_rebill_goes_to_the_payer_of_the_day) {
    set_up();
    write_file("projects.csv", "project,payer\nchem,bio\nbio,bio\n");
    view(JUNE);
    view("invoice --cancel INV-000001 --rebill --out out");
    write_file("projects.csv", "project\nchem\nbio\n");
    view(JULY);
    expect_net("chem", 100);
    expect_net("bio", 50);
    shell(0, "tail -c +4 out/INV-000003-bio+2025-06.csv");
    expect("* : rows=1 job_id=2");
}

START_TEST(a_rebill_keeps_a_charge_whose_row_is_gone) {
    set_up();
    write_file("credits.csv", "id,date,project,charge,reason\nA,2025-06-02,bio,30,storage\nB,2025-06-02,bio,4,slip\n");
    view(JUNE);
    view("invoice --cancel INV-000001 --out out");
    view("invoice --cancel INV-000001 --rebill --out out");
    shell(1, "jobledger invoice --cancel INV-000001 --out out");
    write_file("credits.csv", "id,date,project,charge,reason\nB,2025-06-02,bio,0,slip\n");
    view(JULY);
    expect_errors("\"A\" is no longer on the credits list");
    write_file("credits.csv", "id,date,project,charge,reason\n");
    view(AUGUST);
    expect_net("bio", 80);
}

START_TEST(what_was_written_off_is_not_refunded) {
    set_up();
    view(JUNE);
    import(JOB(3, "bio", "COMPLETED", "06", "cpu=20"));
    view(JULY);
    view("invoice --cancel INV-000003 --out out");
    import(JOB(3, "bio", "NODE_FAIL", "06", "cpu=20") JOB(2, "bio", "COMPLETED", "06", "cpu=45"));
    view(AUGUST);
    expect("* : rows=1 total=-5");
    shell(0, "pdftotext -layout out/INV-000005-bio.pdf - | tr -s ' '");
    expect_output("written off 20.00");
}

START_TEST(a_job_is_refunded_or_moved) {
    set_up();
    import(
        "1|alpha|ann|chem|cpu|normal|COMPLETED|2025-05-02T10:00:00|2025-05-02T10:00:00|2025-05-02T11:00:00|01:00:00||"
        "cpu=9\n" JOB(3, "chem", "COMPLETED", "06", "cpu=8"));
    view("invoice --month 2025-05 --out out");
    view(JUNE);
    write_file("credits.csv",
               "id,date,project,job,move_to,reason\nA,2025-07-02,chem,1,bio,x\nB,2025-07-02,chem,3,,y\n");
    view("bill --month 2025-06 --project bio");
    expect("* : sum(amount)=50");
    view(JULY);
    expect("project=chem : total=-108");
    expect("project=bio : total=100");
    write_file("credits.csv", "id,date,project,charge,reason\n");
    view(AUGUST);
    expect("* : rows=0");
    view("bill --month 2025-06 --by project,user");
    expect("* : rows=1 project=bio amount=150");
}

START_TEST(runs_that_were_taken_out_are_not_refunded_unawares) {
    write_lists();
    write_file("june.txt", HEADER JOB(1, "chem", "COMPLETED", "06", "cpu=100"));
    write_file("july.txt", HEADER JOB(2, "chem", "COMPLETED", "07", "cpu=4"));
    shell(0, "jobledger import --covers 2025-07-01,2025-08-01 july.txt && "
             "jobledger import --covers 2025-06-01,2025-07-01 june.txt && jobledger " JUNE);
    shell(1, "jobledger undo");
    shell(1, "jobledger undo --force && jobledger " JULY);
    expect_errors("An invoiced period would be refunded");
}

/* Two slots for an hour, with one licence that LSF reserves for a minute. */
static void import_licensed_job(void) {
    append_acct_record("lsb.acct",
                       (AcctRecord){1, .submit = JUNE_10, .start = JUNE_10, .end = JUNE_10 + HOUR, .run_time = HOUR,
                                    .hosts = "1 \"2*h1\"", .effective = "rusage[vcs=1:duration=1]"});
    shell(0, "jobledger import " COVERS " lsb.acct");
    write_file("rates.csv", "resource,price\ncpu,0\nlicense:vcs,60\n");
}

START_TEST(a_period_keeps_its_rule_for_licences) {
    write_lists();
    import_licensed_job();
    shell(0, "cp jobledger.conf old.conf && printf '[cluster]\\nlsf_license_hours=reserved\\n' >>old.conf");
    view(JUNE " --config old.conf");
    expect("* : total=1");
    view(JULY);
    expect("* : rows=0");
    view(JUNE " --reissue");
    expect_net("chip", 60);
    shell(1, "printf '[cluster]\\nlsf_license_scope=task\\n' >>jobledger.conf && jobledger " AUGUST);
    expect_errors("lsf_license_scope of cluster lsf was job when 2025-06 was invoiced");
    view(AUGUST " --accept changed");
    expect("* : adjustments=60");
}

/* The terms of a ledger of format 1 are marked like this when it is opened. Its last cent is as that release left it.
 */
START_TEST(an_upgrade_alone_changes_no_period) {
    write_lists();
    import_licensed_job();
    import(
        "1|alpha|ann|chem|condo|normal|COMPLETED|" ONE_HOUR("06") "|cpu=1,gres/gpu:h100=4,gres/gpu=4,gres/shard=1\n");
    write_file("rates.csv", "resource,price,queue\ncpu,0\nlicense:vcs,60\ngpu:h100,2\n");
    shell(0, "cp jobledger.conf old.conf && printf '[cluster]\\nlsf_license_hours=reserved\\n' >>old.conf");
    view(JUNE " --config old.conf --accept unpriced");
    shell(0, "sqlite3 jobledger.db \"UPDATE invoice_terms SET rules = 1; DELETE FROM invoice_terms_setting; "
             "DELETE FROM invoice_period_check; DELETE FROM invoice_line WHERE resource = 'shard'; "
             "INSERT INTO invoice_terms_rate VALUES (1, 9, 'gpu', NULL, 'condo', NULL, NULL, 0, '0'); "
             "UPDATE invoice_line SET amount = '8.01' WHERE amount = '8.00'\"");
    view("bill --month 2025-07");
    expect("* : rows=0");
    shell(0, "gzip -dc $SAMPLES/ledgers/format-1.db.gz >old.db");
    view("bill --month 2025-06 --db old.db");
    expect("kind=adjustment : rows=0");
}

START_TEST(currencies_are_never_added) {
    set_up();
    shell(0, "cp jobledger.conf su.conf && echo currency=USD >>jobledger.conf && echo currency=SU >>su.conf");
    write_file("projects.csv", "project,budget\nchem,1000\nbio\n");
    view(JUNE);
    import(JOB(3, "chem", "COMPLETED", "06", "cpu=7") JOB(4, "chem", "COMPLETED", "07", "cpu=20"));
    view("balance --config su.conf");
    expect("* : used=20");
    expect_errors("another currency");
    view(JULY " --config su.conf");
    expect("* : rows=1 total=20 currency=SU");
    expect_errors("it was invoiced in USD");
}

START_TEST(a_restored_backup_issues_no_number_twice) {
    set_up();
    shell(0, "cp jobledger.db backup && jobledger " JUNE " && cp -R out first && cp backup jobledger.db");
    import(JOB(3, "astro", "COMPLETED", "06", "cpu=7"));
    shell(1, "jobledger " JUNE);
    expect_errors("first_number = 3");
    shell(0, "jobledger invoice --month 2025-06 --out other");
    shell(1, "jobledger " JUNE);
    shell(0, "cmp first/books-2025-06.csv out/books-2025-06.csv");
    shell(0, "cp backup jobledger.db && echo first_number=3 >>jobledger.conf");
    view("invoice --month 2025-06 --out third");
    expect("project=bio : number=INV-000003");
}

START_TEST(an_invoice_from_bacct_alone_says_that_suspended_time_is_in_it) {
    write_lists();
    write_file("bacct.txt", "Job <1>, User <ann>, Project <chem>, Status <DONE>, Queue <normal>, Command <./sim>\n"
                            "Mon Jun  2 00:00:00 2025: Submitted from host <login1>, CWD <$HOME>;\n"
                            "Mon Jun  2 00:00:00 2025: Dispatched to <h1>;\n"
                            "Mon Jun  2 10:00:00 2025: Completed <done>.\n\n"
                            "Accounting information about this job:\n"
                            "     CPU_T     WAIT     TURNAROUND   STATUS     HOG_FACTOR    MEM    SWAP\n"
                            "   3600.00        0          36000     done         0.1000   500M      0M\n"
                            "------------------------------------------------------------------------------\n");
    shell(0, "jobledger import " COVERS " bacct.txt && jobledger " JUNE " && pdftotext out/*.pdf - | tr '\\n' ' '");
    expect_output("could not be left out");
}

START_TEST(a_former_payer_is_still_addressed_and_usage_without_one_is_named) {
    set_up();
    write_file("projects.csv", "project,payer,name\nchem,old,Old Department\nbio\n");
    view(JUNE);
    write_file("projects.csv", "project,payer\nchem,bio\nbio\n");
    view(JUNE " --reissue --payer bio");
    expect("project=old : total=-100 name='Old Department'");
    write_file("projects.csv", "project\nbio\n");
    view(JUNE " --reissue");
    expect_errors("chem has no payer on today's project list");
    expect_net("old", 0);
    expect_net("bio", 50);
}

START_TEST(a_failed_output_does_not_deny_what_was_issued) {
    set_up();
    shell(3, "jobledger " JUNE " >/dev/full");
    expect_net("chem", 100);
}

SUITE(corrections, a_free_queue_outranks_the_price_of_a_gpu_type, shards_and_licences_are_not_free_by_accident,
      a_name_that_matches_nothing_is_accepted_once, a_slip_in_any_list_stands_against_issuing,
      an_open_run_without_a_limit_is_held_by_its_queues, a_wrong_price_is_mended_for_one_payer_or_all,
      a_rebill_goes_to_the_payer_of_the_day, a_rebill_keeps_a_charge_whose_row_is_gone,
      what_was_written_off_is_not_refunded, a_job_is_refunded_or_moved,
      runs_that_were_taken_out_are_not_refunded_unawares, a_period_keeps_its_rule_for_licences,
      an_upgrade_alone_changes_no_period, currencies_are_never_added, a_restored_backup_issues_no_number_twice,
      an_invoice_from_bacct_alone_says_that_suspended_time_is_in_it,
      a_former_payer_is_still_addressed_and_usage_without_one_is_named, a_failed_output_does_not_deny_what_was_issued)
