/* `collect` against stand-ins for the scheduler's commands, which replay recorded output and log how they were called.
 */
#include "tests/support/lsf_records.h"
#include "tests/support/program.h"
#include <unistd.h>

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
            "scontrol*licenses) echo 'No licenses configured in Slurm.' ;;\n"
            "scontrol*reservation) echo 'No reservations in the system' ;;\n"
            "'sacctmgr show config') printf 'PrivateData = none\\nSlurmDBD configuration:\\n'; cat dbd.conf ;;\n"
            "sacctmgr*AdminLevel*) cat standing ;;\n"
            "sacctmgr*event*) echo 'Cluster|NodeName|TimeStart|TimeEnd|State' ;;\n"
            "sacctmgr*reservation*) echo 'Cluster|Name|NodeName|Flags|TRES|TimeStart|TimeEnd' ;;\n"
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
    write_file("dbd.conf", "PrivateData = none\nSLURMDBD_VERSION = 24.11.5\n");
    write_file("standing", "Operator|\n");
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

START_TEST(a_failed_window_is_fetched_by_the_next_run) {
    static const char *const FAULTS[] = {
        "head -30 $S/end/sacct_P_dup.txt; exit 1",
        "head -1 $S/end/sacct_P_dup.txt; echo 'sacct: error: slurmdbd: Connection refused' >&2; exit 0",
        "head -30 $S/end/sacct_P_dup.txt; echo 'sacct: error: slurmdbd: Connection reset' >&2; exit 0",
        "head -c 3000 $S/end/sacct_P_dup.txt; exit 0",
        "head -1 $S/end/sacct_P_dup.txt; echo 'sacct: error: Too wide of a date range in query' >&2; exit 1",
        "head -30 $S/end/sacct_P_dup.txt; sleep 60",
    };
    static const char *const MESSAGES[] = {"sacct failed",
                                           "sacct failed",
                                           "sacct failed",
                                           "cut off",
                                           "window_hours under [collect] below MaxQueryTimeRange",
                                           "sacct did not finish in 2 seconds"};
    install_slurm("history_days = 2\ntimeout_seconds = 2\n");
    for (size_t i = 0; i < G_N_ELEMENTS(FAULTS); i++) {
        shell(0, "rm -f fault");
        write_file("fault", "case $call in sacct*--starttime*) %s ;; esac\n", FAULTS[i]);
        collect(3, "end", SLURM_END, "");
        expect_errors(MESSAGES[i]);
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

/* Root sees every job, so there `collect` runs as another user of a namespace of its own. */
static const char *as_plain_user(void) {
    return geteuid() == 0 ? "unshare --map-user=65534" : "";
}

static void collect_as_plain_user(bool sees_all) {
    shell(sees_all ? 0 : 3, "rm -f l.db; : >calls; STAGE=end JOBLEDGER_NOW=%d %s jobledger collect", SLURM_END,
          as_plain_user());
    if (!sees_all) {
        expect_errors("set AdminLevel=Operator");
        expect_calls(0, "--duplicates");
    }
    view("status");
    expect("* : gaps=%s", sees_all ? "0" : "");
}

START_TEST(time_is_covered_only_with_proof_that_all_jobs_are_seen) {
    static const struct {
        const char *controller, *database, *version, *standing, *owners;
        bool sees_all;
    } CASES[] = {
        {"none", "none", "24.11.5", "None|", "", true},
        {"none", "jobs,usage", "24.11.5", "None|", "", false},
        {"none", "jobs,usage", "24.11.5", "Operator|", "", true},
        {"jobs", "none", "24.11.5", "None|", "", false},
        {"jobs", "jobs", "26.05.5", "Administrator|", "", true},
        /* 26.05 prints "none" whatever slurmdbd.conf says. */
        {"none", "none", "26.05.5", "None|", "$(id -u)", false},
        {"none", "none", "26.05.5", "None|", "$(id -u) 41001", true},
        {"none", "none", "26.05.5", "None|genomics", "$(id -u) 41001", false},
    };
    shell(0, "%s true 2>&1 || echo unable", as_plain_user());
    if (strstr(last_output(), "unable"))
        return;
    install_slurm("history_days = 1\n");
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        write_file("dbd.conf", "PrivateData = %s\nSLURMDBD_VERSION = %s\nSlurmUser = slurm(64030)\n", CASES[i].database,
                   CASES[i].version);
        write_file("standing", "%s\n", CASES[i].standing);
        write_file("fault",
                   "case $call in\n"
                   "'scontrol show config') sed '/^PrivateData/s/none/%s/' $S/config/scontrol_config.txt; exit ;;\n"
                   "sacct*format=UID*) printf '%%s\\n' %s; exit ;;\nesac\n",
                   CASES[i].controller, CASES[i].owners);
        collect_as_plain_user(CASES[i].sees_all);
    }

    shell(0, "rm fault; echo 'None|' >standing");
    write_file("dbd.conf", "PrivateData = users\nSLURMDBD_VERSION = 24.11.5\nMaxQueryTimeRange = 12:01:00\n");
    collect_as_plain_user(true);
    expect_calls(0, "show assoc");
    expect_calls(1, "--starttime 2027-01-01T10:28:18 --endtime 2027-01-01T22:28:18$");
}

START_TEST(nothing_is_covered_unless_the_database_is_seen_to_be_current) {
    install_slurm("history_days = 1\n");
    write_file("fault", "case $call in sdiag*) echo 'DBD Agent queue size: 1'; exit ;; esac\n");
    collect(0, "mid", SLURM_MID, "");
    shell(0, "echo 'case $call in sdiag*) exit 1 ;; esac' >fault");
    collect(3, "mid", SLURM_MID, "");
    view("status");
    expect("* : runs>0 covered_from=");
    shell(0, "rm fault");
    collect(0, "end", SLURM_END, "");
    expect_calls(2, "--starttime 2027-01-01T10:26:48");
}

/* Of four days that are kept, the older two are in doubt. */
START_TEST(time_that_may_have_been_purged_is_read_once_and_not_covered) {
    install_slurm("window_hours = 240\n");
    write_file("dbd.conf", "SLURMDBD_VERSION = 24.11.5\nPurgeJobAfter = 4 days*\n");
    collect(0, "end", SLURM_END, "--from 2026-12-25");
    expect_errors("PurgeJobAfter may have removed older jobs, so the gap before 2026-12-31T10:28:18 stays");
    expect_calls(2, "--starttime 2026-12-25");
    view("status");
    expect("* : covered_from=2026-12-31T10:28:18 gaps=0");
    collect(0, "end", SLURM_END + 300, "");
    expect_calls(0, "--starttime 2026");
}

/* The first day's answer ends well and in a line end, but holds an error. Then only that for its cancelled jobs does.
 */
START_TEST(a_gap_is_asked_for_until_it_is_filled) {
    install_slurm("history_days = 2\n");
    write_file("fault", "case $call in sacct*'--starttime 2026-12-31'*) head -1 $S/end/sacct_P_dup.txt;"
                        "echo 'sacct: error: slurmdbd: Connection reset'; exit ;; esac\n");
    collect(3, "end", SLURM_END, "");
    shell(0, "sed -i \"s/'--starttime 2026-12-31'/&*--state/\" fault");
    collect(3, "end", SLURM_END + 300, "");
    view("status --from 2026-12-31T10:28:18 --to 2027-01-02T10:33:18");
    expect("* : gaps=1 gap_hours=24");
    shell(0, "rm fault");
    collect(0, "end", SLURM_END + 600, "");
    view("status");
    expect("* : covered_from=2026-12-31T10:28:18 gaps=0");
    collect(0, "end", SLURM_END + 900, "");
    expect_calls(0, "--starttime 2026");
}

START_TEST(each_export_has_a_delimiter_of_its_own) {
    install_slurm("history_days = 2\n");
    collect(0, "end", SLURM_END, "");
    shell(0, "grep -o -e '--delimiter=<[A-Za-z0-9]\\{8,\\}>' calls >used && test $(sort -u used | wc -l) = $(grep -c "
             "'^sacct ' calls)");
}

/* Job 7 is named after a row that would charge bio, and one that would waive its own charge. Its owner knows the
 * delimiter of the call before. */
START_TEST(a_jobs_name_cannot_become_a_row) {
    install_slurm("history_days = 1\nwindow_hours = 48\n");
    write_file("fault",
               "case $call in\nsqueue*noheader*) exit 0 ;;\n'sacct '*)\n"
               "old=$(cat used 2>/dev/null || echo '|'); new=${call#*--delimiter=}; new=${new%%%% *}; echo $new >used\n"
               "row() { printf %%s \"$2\" | sed \"s/|/$1/g\"; }\n"
               "times='1798880000|1798880000|1798883600|01:00:00'\n"
               "row $new 'JobID|User|Account|State|Submit|Start|End|Elapsed|AllocCPUS|JobName|JobIDRaw'; echo\n"
               "row $new \"7|eve|evil|COMPLETED|$times|4|x\"; row $old '|7'; echo\n"
               "row $old \"8|bob|bio|COMPLETED|$times|99|y|8\"; echo\n"
               "row $old \"7|eve|evil|NODE_FAIL|$times|4|z\"; row $new '|7'; echo; exit ;;\nesac\n");
    collect(0, "end", SLURM_END, "");
    view("jobs");
    expect("* : rows=1 project=evil state=COMPLETED cpus=4");
}

START_TEST(a_listing_that_is_withheld_is_mentioned_once_a_day) {
    install_slurm("history_days = 1\nwindow_hours = 48\n");
    write_file("fault",
               "case $call in *event*) echo 'sacctmgr: error: Access/permission denied' >&2; exit 1 ;; esac\n");
    collect(0, "end", SLURM_END, "");
    expect_errors("Going on without events");
    collect(0, "end", SLURM_END + 300, "");
    ck_assert_str_eq(last_errors(), "");
    expect_calls(1, "show event cluster=alder start=2027-01-01T10:28:18");
    collect(0, "end", SLURM_END + 86400, "");
    expect_errors("AdminLevel=Operator");
}

START_TEST(from_fills_in_earlier_time) {
    install_slurm("history_days = 1\n");
    collect(0, "end", SLURM_END, "");
    collect(0, "end", SLURM_END, "--from 2027-01-01");
    expect_calls(1, "show event .*start=2027-01-01T00:00:00");
    expect_calls(1, "--starttime 2027-01-01T00:00:00 --endtime 2027-01-01T10:28:..$");
}

START_TEST(it_needs_a_named_ledger_and_runs_alone) {
    shell(2, "jobledger collect");
    expect_errors("--db");
    install_slurm("");
    shell(1, "mkdir l.db.collect && : >calls && flock l.db.collect/.lock jobledger collect --config jobledger.conf");
    expect_errors("another collect is still running");
    expect_calls(0, ".");
}

/* Stand-ins print in UTC, as collect asks; the recording is eight hours ahead. */
static void install_lsf(void) {
    install("lsid bhist bjobs bparams bhosts bqueues bugroup bmgroup bsla",
            "lsid*) cat $L/lsid.txt ;;\n"
            "bhist*-C*) echo 'No matching job found' >&2; exit 255 ;;\n"
            "bhist*) sed 's/Jan  2 18:/Jan  2 10:/' $L/bhist-l$STAGE.txt ;;\n"
            "bjobs*) echo 'No pending job found' >&2; exit 255 ;;\n"
            "bparams*) cat $L/bparams-l.txt ;;\n'bhosts -w') cat $L/bhosts.txt ;;\n"
            "'bhosts -w -X') echo \"bhosts: invalid option -- 'X'\" >&2; exit 255 ;;\n"
            "'bhosts -s') echo 'No resource has been defined' >&2; exit 255 ;;\n"
            "bmgroup*) echo 'host group: No host group defined in the system' >&2; exit 255 ;;\n"
            "bqueues*) cat $L/bqueues-l.txt ;;\nbugroup*) cat $L/bugroup-l.txt >&2; exit 255 ;;\n"
            "bsla*) echo 'No service class defined' >&2; exit 255 ;;\n",
            "lsf_log_dir = log\noverlap_minutes = 0\n");
    shell(0, "mkdir log");
}

START_TEST(lsf_is_collected_across_rotation) {
    install_lsf();
    shell(0, "head -c 500 $SAMPLES/lsf/openlava-4.0/lsb.acct >log/lsb.acct");
    collect(0, ".t1", LSF_MID, "");
    ck_assert_ptr_null(strstr(last_errors(), "failed"));
    expect_calls(2, "^bhosts -w");
    expect_calls(1, "^bhist .*-C 2026/10/02/");
    view("jobs --db l.db");
    expect("job_id=101 : state=RUNNING cluster=demo");

    shell(0, "a=$SAMPLES/lsf/openlava-4.0/lsb.acct; sed -n 1,4p $a | gzip >log/lsb.acct.2.gz; "
             "sed -n 5,9p $a | xz >log/lsb.acct.1.xz; sed 1,9d $a >log/lsb.acct");
    collect(0, "", LSF_END, "");
    view("jobs --db l.db");
    expect_table("expected/openlava.csv");
    expect("* : rows=21");
    expect("job_id=101 : state=COMPLETED cpu_seconds=10.618248");
}

/* Two tasks on one host, that each reserve 3 GB. */
START_TEST(lsf_gives_its_own_memory_unit_and_scope) {
    install_lsf();
    append_acct_record("log/lsb.acct", (AcctRecord){.job = 7,
                                                    .submit = LSF_END - 90,
                                                    .start = LSF_END - 90,
                                                    .end = LSF_END - 9,
                                                    .hosts = "2 \"h1\" \"h1\"",
                                                    .effective = "rusage[mem=3.00]"});
    write_file("lsf.conf", "LSB_SHAREDIR=/share\n#LSF_UNIT_FOR_LIMITS=KB\nLSF_UNIT_FOR_LIMITS=GB\n");
    write_file(
        "fault",
        "case $call in bparams*) cat $L/bparams-l.txt; echo '    RESOURCE_RESERVE_PER_TASK = Y'; exit ;; esac\n");
    g_setenv("LSF_ENVDIR", ".", true);
    collect(0, "", LSF_END, "");
    view("jobs --job 7");
    expect("* : mem_allocated_bytes=6442450944");
    shell(0, "printf '[cluster demo]\\nlsf_mem_scope = job\\n' >>jobledger.conf");
    view("jobs --job 7");
    expect("* : mem_allocated_bytes=3221225472");

    write_file("lsf.conf", "LSF_UNIT_FOR_LIMITS=TB\n");
    collect(0, "", LSF_END + 3600, "");
    view("jobs --job 7");
    expect_errors("assumed LSF unit");
}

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

/* As one that borrows hosts from a cloud does. */
START_TEST(a_cluster_may_lose_most_of_its_hosts) {
    install_lsf();
    append_acct_record("log/lsb.acct",
                       (AcctRecord){.job = 7, .submit = LSF_END - 90, .start = LSF_END - 90, .end = LSF_END - 9});
    write_file("fault",
               "case $call in bhosts*-X) echo HOST_NAME STATUS MAX NJOBS; seq $STAGE | sed 's/.*/h& ok 8 0/'; exit ;;\n"
               "bhist*) echo 'No matching job found'; exit ;; esac\n");
    collect(0, "10", LSF_END, "");
    collect(0, "2", LSF_END + 300, "");
    view("load --from %d --to %d", LSF_END + 400, LSF_END + 500);
    expect("* : capacity_cpus=16");
}

SUITE(collect, slurm_is_collected_in_windows_and_resumed, a_failed_window_is_fetched_by_the_next_run,
      a_run_that_crosses_an_edge_is_fetched_whole, time_is_covered_only_with_proof_that_all_jobs_are_seen,
      nothing_is_covered_unless_the_database_is_seen_to_be_current,
      time_that_may_have_been_purged_is_read_once_and_not_covered, a_gap_is_asked_for_until_it_is_filled,
      each_export_has_a_delimiter_of_its_own, a_jobs_name_cannot_become_a_row,
      a_listing_that_is_withheld_is_mentioned_once_a_day, lsf_gives_its_own_memory_unit_and_scope,
      from_fills_in_earlier_time, it_needs_a_named_ledger_and_runs_alone, lsf_is_collected_across_rotation,
      only_the_new_part_of_a_log_is_read, a_cluster_may_lose_most_of_its_hosts)
