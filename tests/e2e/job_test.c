/* One job's story. */
#include "tests/support/program.h"

#define HEADER                                                                                                         \
    "JobID|JobName|Cluster|User|Account|Partition|State|ExitCode|Reason|Submit|Eligible|Start|End|Elapsed|Timelimit|"  \
    "AllocCPUS|NNodes|NTasks|AllocTRES|NodeList|TotalCPU|MaxRSS\n"

/* From `submit` on 10 June 2025; it has all 8 CPUs and 16 GiB of the node for an hour, and uses 2 and 4. */
static void append_job(GString *text, const char *id, const char *ending, const char *day, int submit, int start) {
    for (int step = 0; step < 2; step++)
        g_string_append_printf(text,
                               "%s%s|sim|c|ann|p|cpu|%s|None|%sT%02d:00:00|%sT%02d:00:00|%sT%02d:00:00|%sT%02d:00:00|"
                               "01:00:00|04:00:00|8|1|1|cpu=8,mem=16G,node=1|a|02:00:00|4G\n",
                               id, step ? ".batch" : "", ending, day, submit, day, submit, day, start, day, start + 1);
}

static void import_jobs(void) {
    g_autoptr(GString) text = g_string_new(HEADER);
    append_job(text, "7_1", "COMPLETED|0:0", "2025-06-10", 0, 0);
    append_job(text, "7_2", "FAILED|3:0", "2025-06-10", 0, 1);
    append_job(text, "9", "COMPLETED|0:0", "2025-06-10", 0, 2);
    append_job(text, "9", "COMPLETED|0:0", "2025-01-10", 0, 0);
    write_file("jobs.txt", "%s", text->str);
    write_file("nodes.txt", "NODELIST|PARTITION|CPUS|MEMORY\na|cpu|8|65536\n");
    write_file("rates.csv", "resource,price\ncpu,0.50\n");
    shell(0, "jobledger import jobs.txt nodes.txt");
}

static void expect_json(const char *arguments, const char *condition) {
    shell(0, "jobledger job %s --format json | python3 -c \"import json, sys; s = json.load(sys.stdin); assert %s, s\"",
          arguments, condition);
}

START_TEST(a_job_is_told_whole) {
    import_jobs();
    shell(0, "jobledger job 9 --rates rates.csv");
    expect_output("It waited 2h 00m.\nJobs ahead of it in its queue when it became ready: 1, with 8");
    expect_output("Too few CPUs were free");
    expect_output("Inferred");
    expect_output("Charge: 4.00");
    expect_output("An earlier job had this id too");
    shell(0, "jobledger job 9 --lang zh_CN");
    expect_output("共等待");
    expect_json("9", "[(r['resource'], r['allocated'], r['used']) for r in s['resources']] == "
                     "[('cpu', 8, 2), ('mem_gib', 16, 4), ('time', 4, 1)]");
    view("job 9");
    expect("* : rows=1 wait_seconds=7200 jobs_ahead=1 cpu_hours_ahead=8 state=COMPLETED");
    view("job 9 --month 2025-01");
    expect("* : wait_seconds=0");
}

START_TEST(an_array_is_one_story) {
    import_jobs();
    shell(0, "jobledger job 7 --rates rates.csv");
    expect_output("1 FAILED (exit code 3)");
    expect_output("Charge: 8.00");
    view("job 7");
    expect("* : tasks=2 wait_seconds=1800 elapsed_seconds=3600");
    view("job 7_2 jobs.txt");
    expect("* : tasks=1 wait_seconds=3600 state=FAILED");
}

START_TEST(a_job_without_a_price_is_not_shown_as_free) {
    import_jobs();
    write_file("rates.csv", "resource,price,queue\ncpu,0.50,other\n");
    shell(0, "jobledger job 9 --rates rates.csv");
    expect_output("It is not billed (unpriced)");
    ck_assert_ptr_null(strstr(last_output(), "Charge:"));
}

START_TEST(it_says_what_to_change) {
    shell(0, "jobledger import $SAMPLES/cases/full-but-idle.txt.gz && jobledger jobs --top 1 --format csv | "
             "awk -F, 'NR == 2 { print $2 }' > id && jobledger job $(cat id)");
    expect_output("What to change");
    expect_output("--cpus-per-task=1");
}

START_TEST(a_wrong_id_is_refused) {
    import_jobs();
    shell(1, "jobledger job 8");
    expect_errors("there is no job 8");
    shell(2, "jobledger job jobs.txt");
    shell(2, "jobledger job");
}

START_TEST(live_needs_no_ledger) {
    write_file("stand-in", "#!/bin/sh\ncase \"${0##*/} $*\" in\n"
                           "'scontrol show config') cat $SAMPLES/slurm/config/scontrol_config.txt ;;\n"
                           "sacct*--jobs=1001*) grep '^JobID\\|^1001' $SAMPLES/slurm/end/sacct_P_dup_epoch_us.txt ;;\n"
                           "sacct*) head -1 $SAMPLES/slurm/end/sacct_P_dup_epoch_us.txt ;;\n*) exit 9 ;;\nesac\n");
    shell(0, "mkdir bin && chmod +x stand-in && for p in sacct scontrol; do ln -s ../stand-in bin/$p; done");
    shell(0, "PATH=$PWD/bin:$PATH jobledger job --live 1001 --format csv");
    expect("* : rows=1 job_id=1001 cluster=alder jobs_ahead=");
    shell(1, "PATH=$PWD/bin:$PATH jobledger job --live 5");
    expect_errors("no job 5");
    shell(0, "[ ! -e jobledger.db ]");
}

SUITE(job, a_job_is_told_whole, an_array_is_one_story, a_job_without_a_price_is_not_shown_as_free,
      it_says_what_to_change, a_wrong_id_is_refused, live_needs_no_ledger)
