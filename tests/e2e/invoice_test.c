#include "tests/support/program.h"

#define HEADER "JobID|Cluster|User|Account|Partition|State|Submit|Start|End|Elapsed|AllocTRES\n"
#define JUNE "invoice --month 2025-06 --out june"
#define JULY "invoice --month 2025-07 --out july"
#define AUGUST "invoice --month 2025-08 --out august"

/* A job of one hour on the 10th of a month of 2025. */
static void import_job(int id, const char *project, const char *queue, const char *state, int month, int cpus) {
    write_file("job.txt",
               HEADER "%1$d|alpha|user%1$d|%2$s|%3$s|%4$s|2025-%5$02d-10T10:00:00|2025-%5$02d-10T10:00:00|"
                      "2025-%5$02d-10T11:00:00|01:00:00|cpu=%6$d,mem=1G,node=1\n",
               id, project, queue, state, month, cpus);
    shell(0, "jobledger import %s job.txt", month < 10 ? "--covers 2025-05-01,2025-10-01" : "");
}

/* In June chem owes 100 less 10 %, and bio owes 50. */
static void set_up(void) {
    g_setenv("JOBLEDGER_NOW", "2025-10-02", true);
    write_file("jobledger.conf", "[billing]\nrates=rates.csv\nprojects=projects.csv\ncredits=credits.csv\n"
                                 "currency=EUR\nissuer=Computing Centre|1 Main Street\n");
    write_file("rates.csv", "resource,price,queue\ncpu,1,cpu\n");
    write_file("projects.csv", "project,name,fund_code,discount,budget\nchem,化学系,F-7,10%%,1000\nbio\n");
    write_file("credits.csv", "id,date,project,credit,reason\n");
    import_job(1, "chem", "cpu", "COMPLETED", 6, 100);
    import_job(2, "bio", "cpu", "COMPLETED", 6, 50);
}

START_TEST(an_invoice_shows_its_own_project) {
    set_up();
    view(JUNE);
    expect("number=INV-000001 : project=bio total=50");
    expect("number=INV-000002 : project=chem usage=100 discount=-10 total=90 fund_code=F-7");
    shell(0, "pdftotext -layout june/INV-000002-chem.pdf - && cat june/INV-000002-chem.csv");
    const char *const shown[] = {"INV-000002", "1 Main Street", "化学系", "F-7",
                                 "June 2025",  "90.00 EUR",     "910.00", "user1"};
    for (size_t i = 0; i < G_N_ELEMENTS(shown); i++)
        expect_output(shown[i]);
    ck_assert(!strstr(last_output(), "bio") && !strstr(last_output(), "user2"));
    shell(0, "tail -c +4 june/books-2025-06.csv");
    expect("* : rows=2 sum(total)=140");
}

START_TEST(tax_and_the_due_date_are_printed) {
    set_up();
    shell(0, "printf 'tax_percent=8.25\\ntax_name=VAT\\ndue_days=30\\n' >>jobledger.conf");
    view(JUNE);
    expect("project=bio : net=50 tax=4.13 total=54.13");
    shell(0, "pdftotext -layout june/INV-000001-bio.pdf -");
    expect_output("VAT 8.25%");
    expect_output("2025-11-01");
}

/* May was never invoiced, but its 200 less 10 % came out of the budget too. */
START_TEST(the_budget_counts_what_was_used_before_invoicing_began) {
    set_up();
    import_job(3, "chem", "cpu", "COMPLETED", 5, 200);
    import_job(4, "chem", "cpu", "COMPLETED", 7, 10);
    view(JUNE);
    view(JULY);
    shell(0, "pdftotext -layout july/INV-000003-chem.pdf - | tr -s ' '");
    expect_output("1,000.00 9.00 279.00 721.00");
}

/* Of June, only the second half of job 1 (45 after discount) and the credit of the 20th are inside the budget. */
START_TEST(a_budget_that_begins_inside_a_period_takes_only_its_part) {
    set_up();
    write_file("projects.csv", "project,discount,budget,budget_start\nchem,10%%,1000,2025-06-10T10:30:00\nbio\n");
    write_file("credits.csv", "id,date,project,credit,reason\nA,2025-06-03,chem,7,x\nB,2025-06-20,chem,5,y\n");
    import_job(3, "chem", "cpu", "COMPLETED", 7, 10);
    const char *const spent = "jobledger report --month 2025-06 --out review && tail -c +4 review/cost.csv";
    shell(0, "%s", spent);
    expect("project=chem : spent=40");
    view(JUNE);
    shell(0, "%s", spent);
    expect("project=chem : spent=40");
    write_file("rates.csv", "resource,price\ncpu,2\n");
    view(JULY);
    shell(0, "(pdftotext -layout june/*chem.pdf -; pdftotext -layout july/*chem.pdf -) | tr -s ' '");
    expect_output("1,000.00 40.00 40.00 960.00");
    expect_output("1,000.00 18.00 58.00 942.00");
}

START_TEST(a_draft_stores_nothing) {
    set_up();
    shell(0, "cp jobledger.db before && jobledger " JUNE " --draft --lang zh_CN && cmp before jobledger.db");
    shell(0, "pdftotext june/draft-chem.pdf -");
    expect_output("草稿");
}

START_TEST(issuing_freezes) {
    set_up();
    view(JUNE);
    import_job(3, "chem", "cpu", "COMPLETED", 6, 7);
    shell(0, "rm rates.csv; JOBLEDGER_NOW=2026-01-01 jobledger invoice --month 2025-06 --out again --lang zh_TW");
    shell(0, "diff -r june again");
    shell(1, "jobledger invoice --from 2025-06-30 --to 2025-08-01 --out x");
    expect_errors("overlaps 2025-06");
    shell(2, "jobledger invoice --out x");
    shell(2, "jobledger " JULY " --project chem");
}

START_TEST(late_data_is_adjusted_once_on_its_own_terms) {
    set_up();
    view(JUNE);
    import_job(3, "chem", "cpu", "COMPLETED", 6, 20);
    import_job(2, "bio", "cpu", "NODE_FAIL", 6, 50);
    import_job(4, "chem", "cpu", "COMPLETED", 5, 999);
    import_job(5, "chem", "cpu", "COMPLETED", 7, 10);
    write_file("rates.csv", "resource,price\ncpu,3\n");
    write_file("projects.csv", "project,discount\nchem,50%%\nbio\n");
    shell(0, "jobledger rename-cluster alpha beta");
    view("bill --month 2025-07");
    expect("project=chem kind=adjustment resource=cpu : period=2025-06 hours=20 price=1");
    view("bill --job 3");
    expect("* : amount=20");
    view(JULY);
    expect("project=chem : usage=30 discount=-15 adjustments=18 total=33");
    expect("project=bio : total=-50");
    shell(0, "pdftotext july/INV-000004-chem.pdf -");
    expect_output("Adjustment to June 2025");
    shell(0, "tail -c +4 july/INV-000004-chem+2025-06.csv");
    expect("job_id=3 : amount=20");
    expect("* : rows=2 sum(amount)=120");
    view(AUGUST);
    expect("* : rows=0");
}

START_TEST(held_usage_is_released_when_its_project_is_listed) {
    set_up();
    import_job(3, "new", "cpu", "COMPLETED", 6, 40);
    view(JUNE);
    expect("* : rows=2");
    expect_errors("40 held");
    write_file("projects.csv", "project,discount\nnew,25%%\n");
    view(JULY);
    expect("* : rows=1 project=new adjustments=30");
    write_file("projects.csv", "project\nchem\n");
    view(AUGUST);
    expect("* : rows=0");
}

START_TEST(a_credit_applies_once) {
    set_up();
    write_file("credits.csv", "id,date,project,credit,reason\nA,2025-06-03,bio,5,outage\nOld,2025-01-01,bio,7,x\n");
    view(JUNE);
    expect("project=bio : one_offs=-5 total=45");
    expect_errors("\"Old\" is left out");
    shell(0, "echo B,2025-06-04,bio,2,entered late >>credits.csv");
    view(JULY);
    expect("* : rows=1 total=-2");
    shell(1, "sed -i s/,5,/,6,/ credits.csv && jobledger " AUGUST);
    expect_errors("credits.csv:2: id \"A\" is on invoice INV-000001");
}

START_TEST(objections_stop_it_until_each_is_accepted) {
    set_up();
    import_job(3, "chem", "new", "COMPLETED", 10, 4);
    write_file("bad.txt", HEADER "9|alpha|ann|chem|cpu|COMPLETED|soon|later|never|long|cpu=1\n"
                                 "8|alpha|ann|chem|cpu|PENDING|2025-10-01T00:00:00|Unknown|Unknown|00:00:00|cpu=1\n");
    shell(3, "jobledger import bad.txt");
    shell(1, "jobledger invoice --month 2025-10 --out x");
    expect_errors("no price for cpu on alpha/new");
    expect_errors("--accept unpriced,rejects,gaps,unfinished");
    shell(1, "jobledger invoice --month 2025-10 --out x --accept unpriced,rejects,gaps");
    shell(0, "test ! -e x && jobledger invoice --month 2025-10 --out x --accept unpriced,rejects,gaps,unfinished");
    shell(0, "jobledger invoice --month 2025-10 --out x");
    expect_errors("accepted gaps: No import is known to cover 2025-10");
    shell(0, "jobledger invoice --month 2025-11 --out x --accept rejects,gaps,unfinished");
}

START_TEST(lsf_memory_waits_for_its_unit_and_scope) {
    shell(0, "cp $SAMPLES/cases/rates-eda.csv rates.csv && "
             "jobledger import --at 2025-08-02 --covers 2025-06-01,2025-08-01 $SAMPLES/cases/rusage.txt");
    shell(1, "jobledger " JUNE " --rates rates.csv");
    expect_errors("lsf_mem_unit");
    view(JUNE " --rates rates.csv --accept unknown");
    expect("* : total=14.80");
    write_file("jobledger.conf", "[cluster]\nlsf_mem_unit=MB\nlsf_mem_scope=host\n");
    view(JULY " --rates rates.csv");
    expect("* : adjustments=1.05");
}

START_TEST(only_a_credit_note_cancels) {
    set_up();
    view(JUNE);
    view("invoice --cancel INV-000001 --out notes");
    expect("* : number=INV-000003 cancels=INV-000001 total=-50");
    view("invoice --cancel INV-000002 --rebill --out notes");
    shell(0,
          "jobledger invoice --cancel INV-000001 --out again && cmp notes/INV-000003-bio.pdf again/INV-000003-bio.pdf");
    shell(1, "jobledger invoice --cancel INV-000003 --out notes");
    import_job(2, "bio", "cpu", "NODE_FAIL", 6, 50);
    view(JULY);
    expect("* : rows=1 number=INV-000005 project=chem total=90");
    view("bill --show invoices");
    expect("* : rows=5 sum(total)=90");
}

/* July refunded all of bio's June, so a credit note for June as well would pay it back twice. */
START_TEST(a_refund_and_a_credit_note_do_not_add_up) {
    set_up();
    view(JUNE);
    import_job(2, "bio", "cpu", "NODE_FAIL", 6, 50);
    view(JULY);
    view("invoice --cancel INV-000001 --out notes");
    view(AUGUST);
    view("invoice --month 2025-09 --out september");
    expect("* : rows=0");
    view("bill --show invoices --project bio");
    expect("* : rows=4 sum(total)=0");
}

START_TEST(a_skipped_month_is_named_and_its_credits_apply) {
    set_up();
    import_job(3, "bio", "cpu", "COMPLETED", 7, 30);
    write_file("projects.csv", "project,budget\nchem\nbio,500\n");
    write_file("credits.csv", "id,date,project,credit,reason\nA,2025-07-03,bio,5,outage\n");
    view(JUNE);
    view(AUGUST);
    expect("* : rows=1 total=-5");
    expect_errors("Not invoiced yet, and not part of this bill: 2025-07");
    shell(0, "pdftotext -layout august/*bio.pdf - | tr -s ' '");
    expect_output("500.00 0.00 75.00 425.00");
    shell(0, "jobledger report --month 2025-07 --out review && tail -c +4 review/cost.csv");
    expect("project=bio : spent=75");
    view(JULY);
    expect("* : rows=1 total=30");
}

/* A run that is altered behind the program's back shows whether its period is read. */
START_TEST(an_invoiced_period_is_read_again_only_after_a_change) {
    set_up();
    view(JUNE);
    import_job(3, "bio", "cpu", "COMPLETED", 7, 30);
    shell(0, "sqlite3 jobledger.db 'UPDATE run SET elapsed = 1800 WHERE job = 2' && echo other >>projects.csv");
    view(JULY);
    expect("* : rows=1 total=30");
    import_job(4, "bio", "cpu", "COMPLETED", 6, 7);
    view(AUGUST);
    expect("* : rows=1 adjustments=-18");
    shell(0, "jobledger undo --force");
    view("invoice --month 2025-09 --out september");
    expect("* : rows=1 adjustments=-7");
}

START_TEST(a_price_under_a_clusters_old_name_stops_it) {
    set_up();
    write_file("rates.csv", "resource,price,cluster\ncpu,1\ncpu,2,alpha\n");
    shell(1, "jobledger rename-cluster alpha beta && jobledger " JUNE);
    expect_errors("names cluster alpha, which is now called beta");
}

START_TEST(gpus_by_type_are_not_free_when_the_export_lacks_them) {
    set_up();
    write_file("rates.csv", "resource,price\ncpu,1\ngpu:a100,2\n");
    write_file("thin.txt",
               "JobID|Cluster|User|Account|State|Submit|Start|End|Elapsed|AllocCPUS\n"
               "7|alpha|ann|bio|COMPLETED|2025-06-02T00:00:00|2025-06-02T00:00:00|2025-06-02T01:00:00|01:00:00|4\n");
    shell(1, "jobledger import thin.txt && jobledger " JUNE);
    expect_errors("does not say how much they held: gpu:a100");
}

START_TEST(a_long_list_of_runs_is_whole_and_in_order) {
    set_up();
    shell(0, "(head -1 job.txt; for id in $(seq 3 5001); do echo $id; done | sed \"s/$/|$(tail -1 job.txt | cut -d'|' "
             "-f2-)/\") | jobledger import -");
    view(JUNE);
    shell(0, "seq 2 5001 >ids && tail -n +2 june/INV-000001-bio.csv | cut -d, -f1 | cmp - ids");
    shell(0, "jobledger invoice --month 2025-06 --out again && diff -r june again");
    write_file("rates.csv", "resource,price\ncpu,1\nnode,2\nmem_gib,3\n");
    view("bill --month 2025-06 --show runs --project bio");
    expect("* : rows=15000 sum(amount)=275000");
}

START_TEST(a_name_cannot_steer_a_path) {
    set_up();
    write_file("projects.csv", "project\n");
    import_job(3, "../../up", "cpu", "COMPLETED", 6, 1);
    view(JUNE);
    shell(0, "test $(ls june/*.pdf | wc -l) = 3 && test $(find . -name '*.pdf' | wc -l) = 3");
}

START_TEST(files_that_cannot_be_written_stay_in_the_ledger) {
    set_up();
    shell(3, "touch june && jobledger " JUNE);
    expect_errors("run the same command again");
    shell(0, "rm june && jobledger " JUNE " && test -s june/INV-000001-bio.pdf");
}

START_TEST(a_file_with_other_content_is_kept_and_the_rest_are_written) {
    static const char *const changes[] = {"echo more >>", "truncate -s -1 ", "sed -i s/user2/userX/ ", ": >"};
    set_up();
    view(JUNE);
    for (size_t i = 0; i < G_N_ELEMENTS(changes); i++) {
        shell(0,
              "rm -rf again && mkdir again && cp june/*bio.csv again && %sagain/INV-000001-bio.csv && cp again/* kept",
              changes[i]);
        shell(1, "jobledger invoice --month 2025-06 --out again");
        expect_errors("again/INV-000001-bio.csv exists and is not the file that was issued");
        shell(0, "cmp kept again/INV-000001-bio.csv && diff -r -x '*bio.csv' june again");
    }
}

START_TEST(two_at_once_issue_once) {
    set_up();
    shell(0, "jobledger " JUNE " & jobledger invoice --month 2025-06 --out other && wait $! && diff -r june other");
    view("bill --show invoices");
    expect("* : rows=2");
}

START_TEST(a_ledger_that_cannot_grow_issues_nothing) {
    set_up();
    shell(0, "cp jobledger.db before");
    shell(1, "trap '' XFSZ; prlimit --fsize=$(stat -c %%s jobledger.db) jobledger " JUNE);
    shell(0, "test ! -e june && cmp before jobledger.db");
}

/* Wherever it is killed, a second go gives the files of an undisturbed one, and nothing is issued twice. */
START_TEST(kill_leaves_all_or_nothing) {
    set_up();
    shell(0, "cp jobledger.db before");
    const int64_t start = g_get_monotonic_time();
    shell(0, "jobledger invoice --month 2025-06 --out whole");
    const double seconds = (double)(g_get_monotonic_time() - start) / G_USEC_PER_SEC;
    g_autoptr(GRand) random = g_rand_new_with_seed(8);
    for (int round = 0; round < 12; round++) {
        shell(0, "rm -rf june jobledger.db*; cp before jobledger.db; timeout -s KILL %.4f jobledger " JUNE "; true",
              0.001 + seconds * g_rand_double(random));
        shell(0,
              "for file in june/*.pdf june/*.csv; do test ! -e $file || cmp $file whole/${file#june/} || exit 1; done");
        view("bill --show invoices");
        const double total = column_sum("*", "total");
        ck_assert(total == 0 || total == 140);
        shell(0, "jobledger " JUNE " && for file in whole/*; do cmp $file june/${file#whole/} || exit 1; done");
    }
}

SUITE(invoice, an_invoice_shows_its_own_project, tax_and_the_due_date_are_printed,
      the_budget_counts_what_was_used_before_invoicing_began, a_budget_that_begins_inside_a_period_takes_only_its_part,
      a_draft_stores_nothing, issuing_freezes, late_data_is_adjusted_once_on_its_own_terms,
      held_usage_is_released_when_its_project_is_listed, a_credit_applies_once,
      objections_stop_it_until_each_is_accepted, lsf_memory_waits_for_its_unit_and_scope, only_a_credit_note_cancels,
      a_refund_and_a_credit_note_do_not_add_up, a_skipped_month_is_named_and_its_credits_apply,
      an_invoiced_period_is_read_again_only_after_a_change, a_price_under_a_clusters_old_name_stops_it,
      gpus_by_type_are_not_free_when_the_export_lacks_them, a_long_list_of_runs_is_whole_and_in_order,
      a_name_cannot_steer_a_path, files_that_cannot_be_written_stay_in_the_ledger,
      a_file_with_other_content_is_kept_and_the_rest_are_written, two_at_once_issue_once,
      a_ledger_that_cannot_grow_issues_nothing, kill_leaves_all_or_nothing)
