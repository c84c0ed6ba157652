/* `collect` against stand-ins for the scheduler's commands, which replay recorded output and log how they were called.
 */
#include "tests/support/lsf_records.h"
#include "tests/support/program.h"

/* When the recordings were made. */
enum { SLURM_MID = 1798885608, SLURM_END = 1798885698, LSF_MID = 1798885405, LSF_END = 1798885477 };

static void install(const char *programs, const char *cases, const char *settings) {
    write_file("jobledger.conf", "[ledger]\nfile = l.db\nlock_wait_seconds = 0\n[collect]\nbin_dir = bin\n%s",
               settings);
    write_file("stand-in",
               "#!/bin/sh\ncall=\"${0##*/} $*\"\necho \"$call\" >>calls\nS=$SAMPLES/slurm L=$SAMPLES/lsf/openlava-4.0\n"
               "[ ! -f fault ] || . ./fault\ncase $call in\n%s*) exit 9 ;;\nesac\n",
               cases);
    shell(0, "mkdir bin && chmod +x stand-in && for p in %s; do ln -s ../stand-in bin/$p; done", programs);
}

static void install_slurm(const char *settings) {
    install("sacct sacctmgr scontrol squeue sshare sdiag",
            "'scontrol show config') cat $S/config/scontrol_config.txt ;;\n"
            "scontrol*partition) cat $S/config/scontrol_partition.txt ;;\n"
            "scontrol*node) cat $S/config/scontrol_node.txt ;;\n"
            "'sacctmgr show config') echo 'SlurmDBD configuration:'; echo 'PrivateData = none' ;;\n"
            "sacctmgr*qos*) cat $S/config/qos.txt ;;\n"
            "sacctmgr*assoc*cluster=alder*) cat $S/config/assoc_tree.txt ;;\n"
            "sshare*) cat $S/oracle/sshare_fairtree.txt ;;\n"
            "sdiag*) echo 'DBD Agent queue size: 0' ;;\n"
            "squeue*noheader*) sed 1d $S/$STAGE/squeue.txt | cut -d'|' -f1 ;;\n"
            "squeue*) cat $S/$STAGE/squeue.txt ;;\n"
            "sacct*--state=*) head -1 $S/end/sacct_P_dup_epoch_us.txt ;;\n"
            "sacct*--jobs=*) cat $S/end/sacct_by_jobid.txt ;;\n"
            "sacct*) [ \"$TZ $SLURM_TIME_FORMAT $SACCT_FORMAT\" = 'UTC %s ' ] && cat "
            "$S/$STAGE/sacct_P_dup_epoch_us.txt ;;\n",
            settings);
}

static void collect(int status, const char *stage, int now, const char *options) {
    shell(status, ": >calls; SACCT_FORMAT=User STAGE=%s JOBLEDGER_NOW=%d jobledger collect --config jobledger.conf %s",
          stage, now, options);
}

static void expect_calls(int count, const char *pattern) {
    shell(0, "test $(grep -c -e '%s' calls) = %d || { cat calls >&2; false; }", pattern, count);
}

START_TEST(slurm_is_collected_in_windows_and_resumed) {
    install_slurm("history_days = 2\n");
    collect(0, "mid", SLURM_MID, "");
    ck_assert_str_eq(last_errors(), "");
    expect_calls(2, "^sacct --allusers --duplicates .*--endtime [^ ]*$");
    expect_calls(1, "--starttime 2026-12-31T10:26:.. --endtime 2027-01-01T10:26:..$");
    expect_calls(1, "--jobs=.*1020");
    view("jobs --db l.db");
    expect("state=RUNNING : rows>0");

    collect(0, "end", SLURM_END, "");
    expect_calls(1, "^sacct .*--starttime 2027-01-02T10:11:.. --endtime [^ ]*$");
    expect_calls(0, "assoc");
    view("efficiency --by cluster $SAMPLES/slurm/end/sacct_P_dup.txt");
    const double hours = column_sum("*", "alloc_cpu_hours");
    view("efficiency --by cluster --db l.db");
    expect("cluster=alder : alloc_cpu_hours=%f", hours);
    view("pending --db l.db");
    expect("evidence=sampled : rows>0");
    view("fairshare --db l.db");
    expect("user=alice account=astro : raw_shares=2");
    shell(0, "jobledger report --db l.db --from 2027-01-01 --to 2027-01-02T10:28 --out r && cat r/coverage.csv && ls "
             "l.db.collect");
    expect_output("1.000000");
    ck_assert_ptr_null(strstr(last_output(), "sacct"));
}
END_TEST

START_TEST(a_failed_window_is_fetched_by_the_next_run) {
    static const char *const FAULTS[] = {
        "head -30 $S/end/sacct_P_dup.txt; exit 1",
        "head -1 $S/end/sacct_P_dup.txt; echo 'sacct: error: slurmdbd: Connection refused' >&2; exit 0",
        "head -30 $S/end/sacct_P_dup.txt; sleep 60",
    };
    install_slurm("history_days = 2\ntimeout_seconds = 2\n");
    for (size_t i = 0; i < G_N_ELEMENTS(FAULTS); i++) {
        shell(0, "rm -f fault");
        write_file("fault", "case $call in sacct*--starttime*) %s ;; esac\n", FAULTS[i]);
        collect(3, "end", SLURM_END, "");
        expect_errors(i < 2 ? "sacct failed" : "sacct did not finish in 2 seconds");
        shell(0, "! jobledger jobs --db l.db | grep alice");
    }
    shell(0, "rm fault");
    write_file("fault", "case $call in sacct*'--starttime 2027-01-01'*) exit 1 ;; esac\n");
    collect(3, "end", SLURM_END, "");
    shell(0, "rm fault");
    collect(0, "end", SLURM_END, "");
    expect_calls(0, "--starttime 2026");
    expect_calls(2, "--starttime 2027-01-01T10:13");
}
END_TEST

/* As sacct does, the stand-in gives a window only its own steps, and adds up those. Job 7's first step ended before it.
 */
START_TEST(a_run_that_crosses_an_edge_is_fetched_whole) {
    install_slurm("");
    write_file(
        "fault",
        "rows() { printf '%%s\\n' "
        "'JobID|JobIDRaw|User|State|Submit|Start|End|ElapsedRaw|AllocCPUS|TotalCPU|MaxRSS|NTasks' "
        "\"$@\" | tr '|' '\\037'; exit; }\n"
        "long='COMPLETED|1798880000|1798880000|1798885600|5600|1'\n"
        "case $call in\n"
        "sacct*--state=*) rows ;;\n"
        "sacct*--jobs=7) [ -f up ] || exit 1; rows \"7|7|ann|$long|50:00||\" \"7.batch|7.batch||$long|10:00|1024|1\" "
        "'7.0|7.0||COMPLETED|1798880000|1798880000|1798883000|3000|1|40:00|8192|1' ;;\n"
        "'sacct '*) rows \"7|7|ann|$long|10:00||\" \"7.batch|7.batch||$long|10:00|1024|1\" "
        "'8|8|ann|COMPLETED|1798885100|1798885100|1798885200|100|1|01:00||' ;;\n"
        "squeue*noheader*) exit ;;\nesac\n");
    collect(3, "end", SLURM_END, "--from 1798885000");
    shell(0, "! jobledger jobs --db l.db | grep ann && touch up");
    collect(0, "end", SLURM_END, "--from 1798885000");
    ck_assert_str_eq(last_errors(), "");
    view("jobs --db l.db");
    expect("job_id=7 : rows=1 cpu_seconds=3000 mem_used_bytes=8192");
    expect("job_id=8 : cpu_seconds=60");
}
END_TEST

/* Root sees every job, so there the test runs as another user of a namespace of its own, where the kernel allows it. */
START_TEST(hidden_jobs_are_refused) {
    install_slurm("history_days = 1\n");
    write_file("fault", "case $call in\n"
                        "'sacctmgr show config') printf 'PrivateData = none\\nSlurmDBD configuration:\\n"
                        "PrivateData = jobs,usage\\nSlurmUser = slurm(64030)\\n'; exit ;;\n"
                        "sacctmgr*AdminLevel) cat level; exit ;;\nesac\n");
    shell(0,
          "echo None >level; as=; [ $(id -u) != 0 ] || as='unshare --map-user=65534'; $as true || exit 0;"
          "export STAGE=end JOBLEDGER_NOW=%d; $as jobledger collect --config jobledger.conf 2>said;"
          "[ $? = 3 ] && grep 'PrivateData hides.*AdminLevel=Operator' said && ! grep '^sacct ' calls &&"
          "echo Operator >level && $as jobledger collect --config jobledger.conf && grep '^sacct ' calls",
          SLURM_END);
}
END_TEST

START_TEST(nothing_is_covered_while_the_database_lags) {
    install_slurm("history_days = 1\n");
    write_file("fault", "case $call in sdiag*) echo 'DBD Agent queue size: 4000'; exit ;; esac\n");
    collect(0, "mid", SLURM_MID, "");
    shell(0, "rm fault");
    collect(0, "end", SLURM_END, "");
    expect_calls(2, "--starttime 2027-01-01T10:28");
}
END_TEST

START_TEST(from_fills_in_earlier_time) {
    install_slurm("history_days = 1\n");
    collect(0, "end", SLURM_END, "");
    collect(0, "end", SLURM_END, "--from 2027-01-01");
    expect_calls(1, "--starttime 2027-01-01T00:00:00 --endtime 2027-01-01T10:28:..$");
}
END_TEST

START_TEST(it_needs_a_named_ledger_and_runs_alone) {
    shell(2, "jobledger collect");
    expect_errors("--db");
    install_slurm("");
    shell(1, "mkdir l.db.collect && : >calls && flock l.db.collect/.lock jobledger collect --config jobledger.conf");
    expect_errors("another collect is still running");
    expect_calls(0, ".");
}
END_TEST

/* Stand-ins print in UTC, as collect asks; the recording is eight hours ahead. */
static void install_lsf(void) {
    install("lsid bhist bjobs bparams bhosts bqueues bugroup bsla",
            "lsid*) cat $L/lsid.txt ;;\n"
            "bhist*-C*) echo 'No matching job found' >&2; exit 255 ;;\n"
            "bhist*) sed 's/Jan  2 18:/Jan  2 10:/' $L/bhist-l$STAGE.txt ;;\n"
            "bjobs*) echo 'No pending job found' >&2; exit 255 ;;\n"
            "bparams*) cat $L/bparams-l.txt ;;\nbhosts*) cat $L/bhosts.txt ;;\n"
            "bqueues*) cat $L/bqueues-l.txt ;;\nbugroup*) cat $L/bugroup-l.txt >&2; exit 255 ;;\n"
            "bsla*) echo 'No service class defined' >&2; exit 255 ;;\n",
            "lsf_log_dir = log\noverlap_minutes = 0\n");
    shell(0, "mkdir log");
}

START_TEST(lsf_is_collected_across_rotation) {
    install_lsf();
    shell(0, "head -c 500 $SAMPLES/lsf/openlava-4.0/lsb.acct >log/lsb.acct");
    collect(0, ".t1", LSF_MID, "");
    expect_calls(1, "^bhist .*-C 2026/10/02/");
    view("jobs --db l.db");
    expect("job_id=101 : state=RUNNING cluster=demo");

    shell(0, "a=$SAMPLES/lsf/openlava-4.0/lsb.acct; sed -n 1,4p $a | gzip >log/lsb.acct.2.gz; "
             "sed -n 5,9p $a >log/lsb.acct.1; sed 1,9d $a >log/lsb.acct");
    collect(0, "", LSF_END, "");
    view("jobs --db l.db");
    expect_table("expected/openlava.csv");
    expect("* : rows=21");
    expect("job_id=101 : state=COMPLETED cpu_seconds=10.618248");
}
END_TEST

START_TEST(only_the_new_part_of_a_log_is_read) {
    install_lsf();
    for (int job = 1000; job < 1500; job++) {
        const int end = LSF_END - 1500 + job;
        append_acct_record(
            "log/lsb.acct",
            (AcctRecord){
                .job = job, .submit = end - 9, .start = end - 9, .end = end, .project = "bulk", .name = "two\nlines"});
    }
    g_autofree char *from = g_strdup_printf("--from %d", LSF_END - 123);
    collect(0, "", LSF_END, from);
    view("jobs --db l.db --project bulk");
    expect("* : rows=123 job_id>1376");

    shell(0, "rm l.db; gzip <log/lsb.acct >whole; head -c -20 whole >log/lsb.acct.1.gz; : >log/lsb.acct");
    collect(3, "", LSF_END, from);
    expect_errors("the gzip file is cut off");
    shell(0, "mv whole log/lsb.acct.1.gz");
    collect(0, "", LSF_END, from);
    view("jobs --db l.db --project bulk");
    expect("* : rows=123 job_id>1376");
}
END_TEST

SUITE(collect, slurm_is_collected_in_windows_and_resumed, a_failed_window_is_fetched_by_the_next_run,
      a_run_that_crosses_an_edge_is_fetched_whole, hidden_jobs_are_refused, nothing_is_covered_while_the_database_lags,
      from_fills_in_earlier_time, it_needs_a_named_ledger_and_runs_alone, lsf_is_collected_across_rotation,
      only_the_new_part_of_a_log_is_read)
