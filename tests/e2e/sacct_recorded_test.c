/* Output recorded from a real Slurm, against what its own seff and sreport printed. */
#include "tests/support/program.h"

#define END "$SAMPLES/slurm/end/"
#define SHORT_FIELDS                                                                                                   \
    "JobID,JobName,User,Account,Partition,QOS,State,Submit,Eligible,Start,End,Elapsed,AllocCPUS,TotalCPU,ReqMem,"      \
    "MaxRSS,AllocTRES"

static void expect_whole_cluster(void) {
    view("jobs");
    expect_table("expected/alder-seff.csv");
    expect("* : rows=162");
    view("efficiency --by user,project");
    expect_table("expected/alder-sreport.csv");
}

START_TEST(full_exports_agree_with_seff_and_sreport) {
    static const char *const files[] = {"sacct_P_dup.txt", "sacct_all.txt", "sacct_P_dup_epoch_us.txt",
                                        "sacct.json.gz"};
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        shell(0, "rm -f jobledger.db; jobledger import " END "%s", files[i]);
        expect_whole_cluster();
        view("jobs");
        expect("job_id=1072 : 'name=pipe|in|name'");
        expect("job_id=1078 : 'name=two\nlines'");
        expect("job_id=1077 : name=分子动力学模拟_测试");
        expect("job_id=1004 : rows=3 sum(elapsed_seconds)=63");
        expect("job_id=1005 : rows=2 sum(elapsed_seconds)=28 sum(wait_seconds)=3");
        expect("job_id=1061+1 : gpus=1");
        expect("job_id=1123 : cpu_efficiency=");
        expect("state=PENDING : rows=2");
    }
}
END_TEST

START_TEST(every_form_of_one_export_reads_alike) {
    static const char *const forms[] = {"P", "trailing", "multichar", "comma", "epoch", "noconvert", "unitsG", "fixed"};
    for (size_t i = 0; i < G_N_ELEMENTS(forms); i++) {
        shell(0, "jobledger jobs --format csv " END "sacct_short_%s.txt; test $? -ne 1", forms[i]);
        expect_table("expected/alder-seff-cpu.csv");
        expect("job_id=1073 : user=dave project=genomics queue=cpu");
    }
    view("jobs --fields " SHORT_FIELDS " - < " END "sacct_short_noheader.txt");
    expect_table("expected/alder-seff-cpu.csv");
    shell(0, "gzip < " END "sacct_short_P.txt | jobledger jobs --format csv -");
    expect_table("expected/alder-seff-cpu.csv");
}
END_TEST

START_TEST(an_export_without_dates_is_viewed_but_not_stored) {
    shell(0, "jobledger jobs --format csv " END "sacct_fixed_5col.txt; test $? -ne 1");
    expect_table("expected/alder-seff-cpu.csv");
    expect("job_id=1005 : sum(elapsed_seconds)=28 wait_seconds=");
    shell(1, "jobledger import " END "sacct_fixed_5col.txt");
    expect_errors("lacks User, Submit, Start, End");
    shell(1, "jobledger efficiency --month 2027-01 " END "sacct_fixed_5col.txt");
}
END_TEST

START_TEST(what_cannot_be_read_rightly_is_refused_with_the_cure) {
    static const char *const cases[][2] = {{"sacct_default.txt", "lacks Elapsed"},
                                           {"sacct_default.txt", "sacct --allusers --duplicates"},
                                           {"sacct_short_noheader.txt", "--fields"},
                                           {"sacct_short_relative.txt", "SLURM_TIME_FORMAT"},
                                           {"sacct_window_T.txt", "without -T"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        shell(1, "jobledger import " END "%s", cases[i][0]);
        expect_errors(cases[i][1]);
    }
    view("jobs");
    expect("* : rows=0");
}
END_TEST

START_TEST(overlapping_exports_count_once_in_any_order) {
    static const char *const files[] = {
        "mid/sacct_P_dup.txt",   "mid/sacct_P_dup_X.txt",    "mid/sacct_all.txt.gz",  "end/sacct_P_dup.txt",
        "end/sacct_P_dup_X.txt", "end/sacct.json.gz",        "end/sacct_short_P.txt", "end/sacct_short_unitsG.txt",
        "end/sacct_window.txt",  "end/sacct_short_comma.txt"};
    g_autoptr(GRand) random = g_rand_new_with_seed(7);
    g_autofree char *first = NULL;
    for (int round = 0; round < 8; round++) {
        g_autoptr(GString) order = g_string_new("");
        g_autoptr(GPtrArray) left = g_ptr_array_new();
        for (size_t i = 0; i < G_N_ELEMENTS(files); i++)
            g_ptr_array_add(left, (void *)files[i]);
        while (left->len)
            g_string_append_printf(
                order, " $SAMPLES/slurm/%s",
                (char *)g_ptr_array_steal_index(left, (guint)g_rand_int_range(random, 0, (gint32)left->len)));
        shell(0, "rm -f jobledger.db; jobledger import%s", order->str);
        ck_assert_msg(!strstr(last_errors(), "differs"), "%s", last_errors());
        expect_whole_cluster();
        first = first ? first : g_strdup(last_output());
        ck_assert_str_eq(last_output(), first);
    }
}
END_TEST

START_TEST(allocations_alone_are_unmeasured) {
    view("efficiency --by cluster " END "sacct_P_dup_X.txt");
    expect("cluster=alder : cpu_efficiency= measured_share=0 alloc_cpu_hours=1.683889");
}
END_TEST

START_TEST(a_wrong_zone_is_refused_and_the_right_one_merges) {
    shell(0, "jobledger import " END "sacct_P_dup.txt");
    shell(1, "jobledger import " END "sacct_short_tz_newyork.txt");
    expect_errors("5 hours");
    shell(1, "cat " END "sacct_short_X.txt " END "sacct_short_tz_newyork.txt | jobledger jobs -");
    expect_errors("5 hours");
    shell(0, "jobledger import --tz America/New_York " END "sacct_short_tz_newyork.txt");
    expect_errors(" 0 new");
    expect_whole_cluster();
}
END_TEST

START_TEST(clipped_rows_never_shrink_a_run) {
    shell(0, "grep -av '|PENDING|' " END "sacct_window_T.txt > clipped.txt");
    shell(0, "jobledger import " END "sacct_P_dup.txt clipped.txt");
    expect_errors("sacct -T");
    expect_whole_cluster();
    shell(0, "rm jobledger.db; jobledger import clipped.txt " END "sacct_P_dup.txt");
    expect_whole_cluster();
}
END_TEST

START_TEST(an_export_without_duplicates_is_recognised) {
    shell(0, "jobledger import " END "sacct_short_P.txt");
    expect_errors("job 1003 was requeued");
    shell(0, "jobledger import " END "sacct_P_dup.txt");
    ck_assert_ptr_null(strstr(last_errors(), "--duplicates"));
}
END_TEST

START_TEST(values_that_fixed_width_cut_are_unknown) {
    view("jobs $SAMPLES/slurm/extras/edited_db_fixed.txt");
    expect("job_id=1056 : elapsed_seconds=300020 cpu_seconds= mem_used_bytes=");
    expect("job_id=1065 : state=OUT_OF_MEMORY");
    view("jobs $SAMPLES/slurm/extras/edited_db_P.txt");
    expect("job_id=1056 : cpu_seconds=2304000~60");
}
END_TEST

START_TEST(the_sql_views_agree_with_the_program) {
    shell(0, "jobledger import " END "sacct_P_dup.txt");
    view("jobs");
    const double waited = column_sum("*", "wait_seconds");
    shell(0, "sqlite3 -csv -header jobledger.db 'SELECT * FROM runs'");
    expect_table("expected/alder-seff.csv");
    expect("* : rows=162 sum(wait_seconds)=%f", waited);
    expect("job_id=1123 : cpu_seconds=");
    expect("job_id=1061+1 : resources=gpu:a100=1");
    shell(0, "sqlite3 -csv -header jobledger.db 'SELECT user, project, sum(alloc_cpu_hours) AS alloc_cpu_hours, "
             "sum(gpu_hours) AS gpu_hours FROM usage_totals GROUP BY 1, 2'");
    expect_table("expected/alder-sreport.csv");
}
END_TEST

SUITE(sacct_recorded, full_exports_agree_with_seff_and_sreport, every_form_of_one_export_reads_alike,
      an_export_without_dates_is_viewed_but_not_stored, what_cannot_be_read_rightly_is_refused_with_the_cure,
      overlapping_exports_count_once_in_any_order, allocations_alone_are_unmeasured,
      a_wrong_zone_is_refused_and_the_right_one_merges, clipped_rows_never_shrink_a_run,
      an_export_without_duplicates_is_recognised, values_that_fixed_width_cut_are_unknown,
      the_sql_views_agree_with_the_program)
