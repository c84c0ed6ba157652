/* The forms of squeue and bjobs, checked by what the ledger stores of them. */
#include "tests/support/program.h"

static void list_stored(void) {
    shell(0, "sqlite3 -csv -header jobledger.db 'SELECT job, task, replace(text, char(10), char(47)) AS text, since, "
             "until FROM sample_interval JOIN sample_reason ON id = reason'");
}

static void import(const char *file) {
    shell(0, "rm -f jobledger.db; jobledger import --at 1800000000 %s", file);
    list_stored();
}

static void import_text(const char *text) {
    shell(0, "rm -f listing.txt");
    write_file("listing.txt", "%s", text);
    import("listing.txt");
}

START_TEST(squeue_forms_agree) {
    static const char *const files[] = {"$SAMPLES/slurm/mid/squeue.txt", "$SAMPLES/slurm/mid/squeue_default.txt"};
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        import(files[i]);
        expect("* : rows=11 since=1800000000");
        expect("job=1028 : rows=1 task=-2 text=JobArrayTaskLimit");
        expect("job=1014 : task=-1 text=DependencyNeverSatisfied");
    }
    import_text("JOBID|JOBID|REASON\n1110|1028_5|Priority\n");
    expect("* : job=1028 task=5");
    import("$SAMPLES/slurm/end/squeue_default.txt");
    expect("job=1032 : task=-2 text=PartitionTimeLimit");
}

START_TEST(job_names_do_not_shift_the_default_table) {
    import_text("$ squeue\r\n JOBID PARTITION NAME USER ST TIME NODES NODELIST(REASON)\r\n"
                " 1 cpu my (R) j ann PD 0:00 1 (ReqNodeNotAvail, UnavailableNodes:a[1-2])\r\n"
                " 2 cpu  ann PD 0:00 1 (Priority)\r\n"
                " 3 cpu a PD (x) ann R 1:00 1 cn01\r\n"
                " 4+1 cpu x ann PD 0:00 1 (Resources)\r\n");
    expect("* : rows=3");
    expect("job=1 : 'text=ReqNodeNotAvail, UnavailableNodes:a[1-2]'");
    expect("job=2 : text=Priority");
    expect("job=4 : task=-4");
}

START_TEST(a_job_in_several_partitions_counts_once) {
    import_text("JOBID|PARTITION|STATE|REASON\n1|debug|PENDING|Priority\n1|high|PENDING|Resources\n");
    expect("* : rows=1 text=Priority");
}

START_TEST(a_name_adds_no_row) {
    /* Job 1 is called "\n7 x y". */
    write_file("broken",
               " JOBID PARTITION NAME USER ST TIME NODES NODELIST(REASON)\n 1 cpu \n7 x y eve PD 0:00 1 (JobHeldUser)\n"
               " 2 cpu b ann PD 0:00 1 (Priority)\n");
    shell(3, "jobledger import broken");
    list_stored();
    expect("* : rows=1 job=2");
    /* Here the name completes its own row and writes one for job 2. */
    import_text("JOBID|NAME|STATE|REASON\n1|a|PENDING|Priority\n2|b|PENDING|Licenses\n2|b|PENDING|Priority\n");
    expect("* : rows=1 job=1");
    import_text("JOBID USER STAT QUEUE FROM_HOST JOB_NAME SUBMIT_TIME\n1 eve PEND q h \n7 u PEND[3] Jan  2 18:15\n"
                " Job slot limit reached: 1 host;\n2 ann PEND q h b Jan  2 18:16\n Job slot limit reached: 1 host;\n");
    expect("* : rows=2 sum(job)=3");
    expect("job=1 : task=3");
}

START_TEST(series_give_their_own_times) {
    static const char *const series[] = {
        "EPOCH|JOBID|REASON\n1749549600|1|Priority\n1749549900|1|Priority\n1749550200\n",
        "JOBID|REASON\n1749549600\n1|Priority\n1749549900\n1|Priority\n1749550200\n",
        "\"EPOCH\",\"JOBID\",\"REASON\"\n1749549600,\"1\",\"ReqNodeNotAvail, a\"\n"
        "1749549900,1,\"ReqNodeNotAvail, a\"\n\"1749550200\",\"\",\"\"\n",
        "1749549600|JOBID|REASON\n1749549600|1|Priority\n1749549900|JOBID|REASON\n1749549900|1|Priority\n"
        "1749550200|JOBID|REASON\n",
        "Tue Jun 10 10:00:00 2025\nJOBID ST REASON\n1 PD Priority\n\nTue Jun 10 10:05:00 2025\nJOBID ST REASON\n"
        "1 PD Priority\n\nTue Jun 10 10:10:00 2025\nJOBID ST REASON\n",
        "1749549600\nJOBID USER STAT QUEUE\n1 ann PEND q\n Host is locked: 1 host;\n1749549900\nJOBID USER STAT QUEUE\n"
        "1 ann PEND q\n Host is locked: 2 hosts;\n1749550200\nNo pending job found\n",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(series); i++) {
        import_text(series[i]);
        expect("* : rows=1 job=1 since=1749549600 until=1749550200");
        shell(0, "sqlite3 jobledger.db 'SELECT count(*) FROM sample'");
        ck_assert_str_eq(last_output(), "3\n");
    }
}

START_TEST(bjobs_forms_agree) {
    static const char *const files[] = {"$SAMPLES/lsf/openlava-4.0/bjobs-lp.t1.txt",
                                        "$SAMPLES/lsf/openlava-4.0/bjobs-p.t1.txt"};
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        import(files[i]);
        expect("* : rows=14");
        expect("job=102 : rows=3 sum(task)=9 'text=Job slot limit reached'");
        expect("job=110 : task=-1 'text=Job dependency condition not satisfied'");
    }
    import("$SAMPLES/lsf/volclava-2.2/bjobs-p.t1.txt");
    expect("job=6 : 'text=Suspended while pending (PSUSP)'");
}

START_TEST(the_telling_ones_of_several_reasons_are_kept) {
    import_text("JOBID USER STAT QUEUE FROM_HOST JOB_NAME SUBMIT_TIME\n"
                "1 ann PEND q h a[3] b Jun 10 10:00\n Not specified in job submission: 90 hosts;\n"
                " Load threshold reached: 2 hosts;\n Not enough job slot(s): 8 hosts;\n"
                "2 ann PEND q h b Jun 10 10:00\n Not enough job slot(s): 8 hosts;\n Limit hit (Name: x, Value: 4);\n"
                "3 ann PEND q h c Jun 10 10:00\n Candidate host pending reasons (1 of 9 hosts):\n"
                "   Running an exclusive job: 1 host;\n Non-candidate host pending reasons (8 of 9 hosts):\n"
                "   Load threshold reached: 8 hosts;\n");
    expect("job=1 : task=-1 'text=2 Load threshold reached/10 Not enough job slot(s)'");
    expect("job=2 : 'text=Limit hit (Name: x, Value: 4)'");
    expect("job=3 : 'text=Running an exclusive job'");
}

START_TEST(a_long_listing_deals_the_reasons_out_among_its_jobs) {
    g_autoptr(GString) text = g_string_new("JOBID USER STAT QUEUE\n");
    for (int job = 1; job <= 3000; job++)
        g_string_append_printf(
            text, "%d ann PEND q\n Load threshold reached: 1 host;\n Job slot limit reached: 3 hosts;\n", job);
    import_text(text->str);
    expect("'text=9 Job slot limit reached/3 Load threshold reached' : rows=1000");
    ck_assert_double_eq_tol(column_sum("'text=Load threshold reached'", "task"), -500, 5);
    ck_assert_double_eq_tol(column_sum("'text=Job slot limit reached'", "task"), -1500, 5);
}

START_TEST(bjobs_json_is_read) {
    import_text("$ bjobs -json\n{\"COMMAND\":\"bjobs\",\"JOBS\":3,\"RECORDS\":[\n"
                "{\"JOBID\":\"1\",\"JOBINDEX\":\"0\",\"STAT\":\"PEND\",\"PEND_REASON\":\"Host is locked: 9 hosts; "
                "Not enough job slot(s): 1 host;\"},\n"
                "{\"JOBID\":\"2\",\"JOBINDEX\":\"5\",\"STAT\":\"PEND\",\"PEND_REASON\":\"Job has been requeued;\"},\n"
                "{\"JOBID\":\"3\",\"JOBINDEX\":\"0\",\"STAT\":\"RUN\",\"PEND_REASON\":\"\"}]}\n");
    expect("* : rows=2");
    expect("job=1 : task=-1 'text=Not enough job slot(s)'");
    expect("job=2 : task=5");
}

START_TEST(listings_without_reasons_are_refused_with_the_cure) {
    shell(1, "jobledger import $SAMPLES/lsf/openlava-4.0/bjobs-w.t1.txt");
    expect_errors("bjobs-w.t1.txt:6: this bjobs listing does not say why");
    shell(1, "jobledger import $SAMPLES/lsf/volclava-2.2/bjobs-json.txt");
    expect_errors("pend_reason");
    write_file("listing.txt", "JOBID ST\n1 PD\n");
    shell(1, "jobledger import listing.txt");
    expect_errors("%r");
}

START_TEST(bad_rows_are_reported_and_the_rest_kept) {
    write_file("listing.txt", "JOBID|STATE|REASON\n1|PENDING|Priority\nx|PENDING|Priority\n3|PENDING\n4|PENDING|Prio");
    shell(3, "jobledger import listing.txt");
    expect_errors("listing.txt:3: ");
    expect_errors("listing.txt:4: ");
    expect_errors("listing.txt:5: ");
    list_stored();
    expect("* : rows=1 job=1");
}

START_TEST(a_listing_past_the_limit_is_refused) {
    write_file("listing.txt", "JOBID|REASON\n1_[0-1]|Priority\n1_[2-4000000]|Priority\n");
    shell(1, "jobledger import listing.txt");
    expect_errors("more than 2000000 pending jobs");
}

/* The first and last are in GBK. The second is UTF-8, whose characters the end of the row cuts through. */
START_TEST(a_name_need_not_be_utf8) {
    import_text("JOBID USER STAT QUEUE FROM_HOST JOB_NAME SUBMIT_TIME\n"
                "7 ann PEND normal h1 \xb7\xc2\xd5\xe6\xf0\nJan  2 18:15\n Job slot limit reached;\n"
                "8 ann PEND normal h1 *\xe4\xbb\xbf\xe7\x9c\x9f\xe4\xbb\xbf Jan  2 18:15\n Job slot limit reached;\n"
                "9 ann PEND normal h1 \xb7\xc2\xd5\xe6\xfc Jan  2 18:15\n \xf0 limit reached: 2 hosts;\n");
    expect("* : rows=3 sum(job)=24");
}
END_TEST

SUITE(queue_listings, a_long_listing_deals_the_reasons_out_among_its_jobs, squeue_forms_agree,
      job_names_do_not_shift_the_default_table, a_job_in_several_partitions_counts_once, a_name_adds_no_row,
      series_give_their_own_times, bjobs_forms_agree, the_telling_ones_of_several_reasons_are_kept, bjobs_json_is_read,
      listings_without_reasons_are_refused_with_the_cure, bad_rows_are_reported_and_the_rest_kept,
      a_listing_past_the_limit_is_refused, a_name_need_not_be_utf8)
