#include "tests/support/job_family.h"
#include "tests/support/program.h"

#define GIB 1073741824LL
#define ONE_RUN_IS_ENOUGH "[advice]\nleast_runs = 1\nleast_days = 1\n"
#define FAMILY(...) write_family("jobs.txt", (JobFamily){__VA_ARGS__})

/* A ledger with jobs.txt, and two nodes of 32 CPUs and 128 GiB in the queues cpu and whole. */
static void import_with_nodes(int threads_per_core, const char *queue_options) {
    write_file("nodes.txt",
               "NodeName=n1 Arch=x86_64\n   CPUTot=32 RealMemory=131072 ThreadsPerCore=%1$d\n\n"
               "NodeName=n2 Arch=x86_64\n   CPUTot=32 RealMemory=131072 ThreadsPerCore=%1$d\n",
               threads_per_core);
    write_file("queues.txt",
               "PartitionName=cpu\n   State=UP TotalCPUs=64\n   Nodes=n[1-2] OverSubscribe=NO %s\n\n"
               "PartitionName=whole\n   State=UP TotalCPUs=64\n   Nodes=n[1-2] OverSubscribe=EXCLUSIVE\n",
               queue_options);
    shell(0, "jobledger import jobs.txt && jobledger import --at 2025-01-01 nodes.txt queues.txt");
}

START_TEST(one_thread_on_eight_cpus) {
    view("advice $SAMPLES/cases/full-but-idle.txt.gz");
    expect("* : rows=1 finding=idle_cpus user=ann name=sim jobs=1000 requested=8 suggested=1 wasted_hours=7000 "
           "'change=#SBATCH --ntasks=1 --cpus-per-task=1 --mem=8G'");
    expect_output("on a few cases first");
}
END_TEST

START_TEST(only_the_real_waster_is_blamed) {
    view("advice $SAMPLES/cases/who-wastes.txt.gz");
    expect("* : rows=4");
    expect("finding=idle_cpus : user=waster suggested=1 'change=#SBATCH --ntasks=1 --cpus-per-task=1 --mem=32G'");
    expect("finding=spare_memory : user=waster suggested=%lld wasted_hours=50400 freed_hours=38400", 32 * GIB);
    expect("finding=out_of_memory : user=spiky suggested=%lld wasted_hours=12800", 192 * GIB);
    expect("finding=timeouts : user=killed jobs=40 requested=36000 suggested= wasted_hours=12800");
    expect_errors("queues are not known: cpu");
}
END_TEST

START_TEST(the_sentences_follow_the_rows_that_are_shown) {
    FAMILY(.user = "zed", .jobs = 30, .hours = 10, .limit_hours = 12, .cpus = 8, .busy = 1);
    FAMILY(.user = "abe", .jobs = 20, .hours = 10, .limit_hours = 12, .cpus = 8, .busy = 1);
    shell(0, "jobledger advice jobs.txt --top 1 | grep '^[0-9]'");
    ck_assert(g_str_has_prefix(last_output(), "1. 30 jobs") && !strstr(last_output(), "\n2. "));
    shell(0, "jobledger advice jobs.txt --sort user");
    expect_output("\n1. 20 jobs");
    expect_output("\n2. 30 jobs");
    shell(2, "jobledger advice jobs.txt --sort colour");
}
END_TEST

START_TEST(small_waste_is_ignored_up_to_a_setting) {
    FAMILY(.user = "under", .jobs = 7, .hours = 1, .limit_hours = 2, .busy = 1);
    FAMILY(.user = "at", .jobs = 10, .hours = 1, .limit_hours = 2, .cpus = 6, .busy = 1);
    view("advice jobs.txt");
    expect("* : rows=1 user=at wasted_hours=50 name=sim_*");
    write_file("my.conf", "[advice]\nidle_cpu_hours = 49\n");
    view("advice jobs.txt --config my.conf");
    expect("* : rows=2");
}
END_TEST

START_TEST(everyone_is_told_but_a_number_needs_evidence) {
    FAMILY(.user = "far_below", .cpus = 64, .busy = 2, .days = 3);
    FAMILY(.user = "one_day", .cpus = 64, .busy = 2);
    FAMILY(.user = "few_runs", .busy = 1, .jobs = 4, .days = 4);
    FAMILY(.user = "parallel", .cpus = 32, .busy = 10, .days = 5);
    FAMILY(.user = "once_busy", .cpus = 32, .busy = 1, .jobs = 20, .days = 5);
    FAMILY(.user = "once_busy", .cpus = 32, .busy = 30, .jobs = 1, .state = "CANCELLED", .day = "2025-02-10");
    FAMILY(.user = "long_ago", .cpus = 32, .busy = 0.1);
    FAMILY(.user = "long_ago", .cpus = 32, .busy = 30, .jobs = 1, .day = "2024-12-10");
    view("advice jobs.txt --month 2025-06");
    expect("* : rows=6 finding=idle_cpus");
    expect("user=far_below : name=* script=sim_* suggested=8 mean_used=2 wasted_hours=6200 freed_hours=5600");
    expect("user=long_ago : name=sim_* suggested=1");
    expect("suggested= : rows=4 change= freed_hours=");
    expect_output("run one typical case with half the CPUs");
    /* sbatch multiplies a leftover --ntasks-per-node by the new --cpus-per-task. */
    expect_output("has it: --mem-per-cpu, --ntasks-per-node.");
    expect_output("waiting for I/O or for a licence");
}
END_TEST

START_TEST(tasks_are_told_from_threads) {
    FAMILY(.user = "copies", .tasks = 8, .busy = 1);
    FAMILY(.user = "threads", .cpus = 32, .tasks = 4, .busy = 4);
    FAMILY(.user = "ranks", .cpus = 64, .tasks = 64, .busy = 3, .days = 3);
    FAMILY(.user = "spread", .cpus = 64, .nodes = 2, .tasks = 2, .busy = 1, .gib = 16, .used_gib = 12, .days = 3);
    view("advice jobs.txt");
    expect("user=copies : 'change=#SBATCH --ntasks=1 --cpus-per-task=1 --mem=8G'");
    expect("user=threads : 'change=#SBATCH --nodes=1 --ntasks=4 --cpus-per-task=1 --ntasks-per-node=4 --mem=8G'");
    expect("user=ranks : 'change=#SBATCH --nodes=1 --ntasks=12 --cpus-per-task=1 --ntasks-per-node=12 --mem=8G'");
    expect("user=spread : 'change=#SBATCH --nodes=2 --ntasks=2 --cpus-per-task=4 --ntasks-per-node=1 --mem=8G'");
}
END_TEST

START_TEST(nobody_is_blamed_for_what_they_did_not_choose) {
    FAMILY(.user = "whole", .queue = "whole", .cpus = 32, .busy = 1, .gib = 128);
    FAMILY(.user = "listed", .queue = "big", .cpus = 32, .busy = 1);
    FAMILY(.user = "rounded", .queue = "other", .cpus = 32, .asked_cpus = 6, .busy = 1);
    FAMILY(.user = "cores", .cpus = 16, .busy = 8);
    FAMILY(.user = "default", .cpus = 16, .busy = 16, .gib = 64);
    FAMILY(.user = "signalled", .busy = 1, .jobs = 4, .state = "FAILED", .exit_code = 15);
    import_with_nodes(2, "DefMemPerCPU=4096");
    write_file("my.conf", "[cluster alpha]\nwhole_node_queues = huge, big\n");
    view("advice --config my.conf");
    expect("* : rows=0");
}
END_TEST

START_TEST(memory_is_never_cut_where_it_ran_out) {
    FAMILY(.busy = 8, .gib = 16, .jobs = 1, .hours = 1, .state = "OUT_OF_MEMORY");
    FAMILY(.busy = 8, .gib = 100, .days = 3);
    FAMILY(.name = "other", .busy = 8, .gib = 100, .used_gib = 10, .days = 3);
    view("advice jobs.txt");
    /* The 16 GiB that were too little count as used: 1.4 times that is under a quarter of the request. */
    expect("* : rows=1 name=other_* finding=spare_memory suggested=%lld wasted_hours=9000", 28 * GIB);
}
END_TEST

START_TEST(a_step_that_ran_out_counts_for_its_job) {
    FAMILY(.user = "went_on", .busy = 8, .gib = 100, .tasks = 8);
    FAMILY(.user = "failed", .busy = 8, .gib = 100, .tasks = 8, .state = "FAILED");
    shell(0, "sed -i '/|step|/s/COMPLETED/OUT_OF_MEMORY/' jobs.txt");
    view("advice jobs.txt");
    expect("* : rows=1 user=failed finding=out_of_memory suggested=%lld", 160 * GIB);
}
END_TEST

START_TEST(steps_side_by_side_count_together) {
    write_file("jobs.txt",
               "JobID|User|State|Submit|Start|End|Elapsed|AllocCPUS|NNodes|NTasks|ReqMem|TotalCPU|MaxRSS\n"
               "1|ann|COMPLETED|%1$s|%1$s|%2$s|20:00:00|2|1||200G|1-16:00:00|\n"
               "1.0||COMPLETED|%1$s|%1$s|%2$s|20:00:00|1|1|1||20:00:00|20G\n"
               "1.1||COMPLETED|%1$s|%1$s|%2$s|20:00:00|1|1|1||20:00:00|20G\n",
               "2025-06-10T00:00:00", "2025-06-10T20:00:00");
    view("advice jobs.txt");
    expect("* : rows=1 finding=spare_memory most_used=%lld", 40 * GIB);
}
END_TEST

START_TEST(more_memory_fits_a_node) {
    FAMILY(.user = "some", .busy = 8, .gib = 100, .state = "OUT_OF_MEMORY");
    FAMILY(.user = "all", .busy = 8, .gib = 128, .state = "OUT_OF_MEMORY");
    import_with_nodes(1, "");
    view("advice");
    expect("user=some : suggested>%lld suggested<%lld", 100 * GIB, 128 * GIB);
    expect("user=all : finding=out_of_memory suggested= change=");
}
END_TEST

START_TEST(memory_strands_cpus) {
    FAMILY(.cpus = 1, .busy = 1, .gib = 128, .used_gib = 4, .days = 3);
    FAMILY(.user = "brief", .cpus = 1, .busy = 1, .gib = 128, .used_gib = 4, .jobs = 1, .hours = 5);
    FAMILY(.user = "needs_it", .cpus = 1, .busy = 1, .gib = 128, .used_gib = 110);
    import_with_nodes(1, "");
    view("advice");
    expect("* : rows=2");
    expect("user=ann : finding=spare_memory stranded_hours=3100 'change=#SBATCH --mem=32G'");
    expect("user=brief : finding=stranded_cpus wasted_hours=155");
}
END_TEST

START_TEST(gpus_are_judged_only_on_record) {
    FAMILY(.user = "busy", .busy = 1, .gpus = 1, .gpu_use = "90");
    FAMILY(.user = "unrecorded", .busy = 1, .gpus = 1);
    FAMILY(.user = "idle", .busy = 8, .gpus = 2, .gpu_use = "0");
    FAMILY(.user = "one_of_four", .busy = 8, .gpus = 4, .gpu_use = "90");
    view("advice jobs.txt");
    expect("* : rows=2 finding=idle_gpus");
    expect("user=idle : suggested=0 wasted_hours=200 'change=remove #SBATCH --gres=gpu:2'");
    expect("user=one_of_four : suggested=1 wasted_hours=310 'change=#SBATCH --mem=8G --gres=gpu:1'");
}
END_TEST

START_TEST(a_gpu_in_light_use_is_not_taken_away) {
    FAMILY(.busy = 8, .gpus = 1, .gpu_use = "10");
    view("advice jobs.txt");
    expect("* : rows=1 finding=idle_gpus wasted_hours=90 suggested= change=");
}
END_TEST

START_TEST(gpus_that_report_nothing_for_anybody_are_not_idle) {
    FAMILY(.user = "ann", .busy = 1, .gpus = 1, .gpu_use = "0");
    FAMILY(.user = "bob", .busy = 1, .gpus = 1, .gpu_use = "0");
    FAMILY(.user = "cy", .busy = 1, .gpus = 1, .gpu_use = "0");
    view("advice jobs.txt");
    expect("* : rows=0");
    FAMILY(.user = "dee", .busy = 1, .gpus = 1, .gpu_use = "95");
    shell(0, "sed -i '/|cy|/s/gpu:a100/gpu:1g.10gb/' jobs.txt");
    view("advice jobs.txt");
    expect("* : rows=2 finding=idle_gpus");
    expect("user=cy : rows=0");
}
END_TEST

START_TEST(use_that_was_lost_is_not_waste) {
    FAMILY(.user = "signalled", .busy = 0.01, .state = "FAILED", .exit_code = 143, .jobs = 4);
    FAMILY(.user = "signalled", .busy = 0.01, .hours = 1, .jobs = 1);
    FAMILY(.user = "by_ssh", .busy = 1.0 / 36000);
    shell(0, "sed -i 's/0-00:00:01/00:00.020/' jobs.txt");
    view("advice jobs.txt");
    expect("* : rows=0");
}
END_TEST

START_TEST(a_line_suits_all_the_jobs_that_it_may_reach) {
    FAMILY(.user = "two_projects", .busy = 8, .gib = 100, .used_gib = 2, .days = 3);
    FAMILY(.user = "two_projects", .busy = 8, .gib = 100, .used_gib = 90, .project = "bio");
    FAMILY(.user = "sigkill", .busy = 8, .gib = 100);
    FAMILY(.user = "sigkill", .busy = 8, .gib = 100, .jobs = 1, .state = "FAILED", .exit_code = 9);
    FAMILY(.user = "last_month", .busy = 8, .gib = 16, .jobs = 1, .state = "OUT_OF_MEMORY", .day = "2025-05-20");
    FAMILY(.user = "last_month", .busy = 8, .gib = 100);
    FAMILY(.user = "grew", .busy = 8, .gib = 16, .state = "OUT_OF_MEMORY");
    FAMILY(.user = "grew", .busy = 8, .gib = 64, .used_gib = 50);
    FAMILY(.user = "two_sizes", .busy = 1);
    FAMILY(.user = "two_sizes", .cpus = 16, .busy = 16);
    view("advice jobs.txt --month 2025-06 --project chip");
    expect("* : rows=3");
    expect("user=grew : finding=out_of_memory suggested=%lld", 80 * GIB);
    expect("user=two_sizes : suggested=");
    expect("user=two_projects : suggested=");
}
END_TEST

START_TEST(the_helpers_of_mpirun_are_not_its_ranks) {
    FAMILY(.cpus = 128, .nodes = 4, .tasks = 3, .busy = 10, .gib = 64, .used_gib = 40, .days = 3);
    view("advice jobs.txt");
    expect("* : 'change=#SBATCH --nodes=4 --ntasks=40 --cpus-per-task=1 --ntasks-per-node=10 --mem=16G'");
}
END_TEST

START_TEST(default_memory_goes_with_the_cpus) {
    FAMILY(.cpus = 16, .busy = 1, .gib = 64, .days = 3);
    import_with_nodes(1, "DefMemPerCPU=4096");
    view("advice");
    expect("* : rows=1 'change=#SBATCH --ntasks=1 --cpus-per-task=1 --mem=16G'");
}
END_TEST

START_TEST(time_limits_and_failures) {
    FAMILY(.user = "long", .hours = 2, .limit_hours = 48);
    FAMILY(.user = "long", .hours = 3, .limit_hours = 72);
    FAMILY(.user = "timed_out", .busy = 8, .hours = 2, .limit_hours = 48);
    FAMILY(.user = "timed_out", .busy = 8, .hours = 5, .limit_hours = 5, .jobs = 1, .state = "TIMEOUT");
    FAMILY(.user = "fails", .busy = 8, .state = "FAILED", .is_array = true);
    view("advice jobs.txt");
    expect("* : rows=2");
    expect("user=long : finding=long_time_limit jobs=20 requested=172800 most_used=10800 suggested= change=");
    expect("user=fails : finding=repeated_failures wasted_hours=800 'change=#SBATCH --array=0'");
}
END_TEST

START_TEST(money_periods_and_filters) {
    FAMILY(.busy = 1, .day = "2025-06-30", .hours = 48, .limit_hours = 72);
    FAMILY(.user = "bob", .queue = "dear", .busy = 1);
    write_file("rates.csv", "resource,price,queue\ncpu,0.01,\ncpu,0.10,dear\n");
    shell(0, "jobledger advice jobs.txt --month 2025-06 --rates rates.csv --format csv | head -2");
    expect("* : user=bob amount=70.00");
    view("advice jobs.txt --month 2025-06 --rates rates.csv --user ann");
    expect("* : rows=1 wasted_hours=1680 amount=16.80");
}
END_TEST

START_TEST(memory_is_cut_in_bounded_steps) {
    FAMILY(.busy = 8, .gib = 256, .used_gib = 2, .days = 3, .day = "2025-05-10");
    FAMILY(.busy = 8, .gib = 64, .used_gib = 2, .days = 3);
    FAMILY(.user = "like_jobs", .busy = 8, .gib = 256, .used_gib = 2, .days = 3);
    FAMILY(.user = "like_jobs", .name = "other", .busy = 8, .gib = 128, .used_gib = 100, .jobs = 1,
           .day = "2025-03-10");
    FAMILY(.user = "unlike_jobs", .busy = 8, .gib = 32, .used_gib = 2, .days = 3);
    FAMILY(.user = "unlike_jobs", .name = "other", .busy = 8, .gib = 1024, .used_gib = 1000, .jobs = 1);
    view("advice jobs.txt --month 2025-05");
    expect("* : rows=1 suggested=%lld", 64 * GIB);
    expect_output("a first, careful step");
    view("advice jobs.txt --month 2025-06");
    expect("user=ann : suggested=%lld", 16 * GIB);
    expect("user=like_jobs : suggested=%lld", 160 * GIB);
    expect("user=unlike_jobs : suggested=%lld", 8 * GIB);
}
END_TEST

START_TEST(a_user_whom_a_suggestion_would_have_hurt_gets_no_number) {
    FAMILY(.user = "grew", .busy = 8, .gib = 64, .used_gib = 2, .days = 3, .day = "2025-04-10");
    FAMILY(.user = "grew", .busy = 8, .gib = 64, .used_gib = 20, .jobs = 2, .day = "2025-05-10");
    FAMILY(.user = "grew", .busy = 8, .gib = 256, .used_gib = 20, .days = 3);
    FAMILY(.user = "steady", .busy = 8, .gib = 64, .used_gib = 2, .days = 3, .day = "2025-05-10");
    FAMILY(.user = "steady", .busy = 8, .gib = 64, .used_gib = 2, .days = 3, .jobs = 5);
    view("advice jobs.txt --month 2025-06");
    expect("user=grew : finding=spare_memory suggested=");
    expect("user=steady : suggested=%lld", 16 * GIB);
    /* Each promised 48 GiB for 100 hours. Only steady's 50 hours bore that out, so a quarter is to be expected. */
    shell(0, "jobledger report jobs.txt --month 2025-06 --out out >/dev/null && cat out/advice-backtest.csv");
    expect("* : rows=1 later_jobs=7 hurt_jobs=2 promised_hours=9600 freed_hours=2400 expected_hours=600");
}
END_TEST

START_TEST(runs_are_grouped_by_what_a_user_would_change) {
    FAMILY(.user = "tests", .own_names = true, .jobs = 100, .hours = 1, .limit_hours = 2, .busy = 1);
    FAMILY(.user = "limits", .busy = 1);
    FAMILY(.user = "limits", .busy = 1, .limit_hours = 48, .gib = 7, .project = "bio");
    FAMILY(.user = "scripts", .name = "serial", .busy = 1);
    FAMILY(.user = "scripts", .name = "parallel", .busy = 8);
    FAMILY(.user = "wrapped", .name = "wrap", .busy = 1);
    for (int cpus = 4; cpus < 10; cpus++)
        FAMILY(.user = "scattered", .cpus = cpus, .busy = 1, .jobs = 1, .hours = 1);
    for (int cpus = 4; cpus < 10; cpus++)
        FAMILY(.user = "scattered", .cpus = cpus, .busy = 1, .jobs = 1, .hours = 1, .queue = "other");
    shell(0, "sed -i 's/|wrap_[0-9]*|/|wrap|/' jobs.txt");
    view("advice jobs.txt");
    expect("* : rows=5 finding=idle_cpus");
    expect("user=tests : name=* jobs=100 suggested=1 wasted_hours=700");
    expect("user=limits : name=sim_* jobs=20 project= 'change=#SBATCH --ntasks=1 --cpus-per-task=1'");
    expect("user=scripts : name=serial_* suggested=1");
    expect("user=wrapped : name=* suggested=1");
    expect("user=scattered : name=* queue= requested= jobs=12 wasted_hours=66");
    view("advice jobs.txt --project bio");
    expect("* : rows=1 jobs=10 project=bio");
}
END_TEST

START_TEST(a_request_for_each_job_loses_no_waste) {
    /* More groups than are kept at once. Each job leaves about 100 GiB idle for six minutes. */
    shell(0, "awk 'BEGIN { print "
             "\"JobID|User|State|Submit|Start|End|Elapsed|AllocCPUS|NNodes|NTasks|ReqMem|TotalCPU|MaxRSS\"; "
             "t = \"|COMPLETED|2025-06-10T00:00:00|2025-06-10T00:00:00|2025-06-10T00:06:00|06:00|1|1|1|\"; "
             "for (i = 1; i <= 62000; i++) { print i \"|ann\" t (i > 1000 ? 104857600 + i : 104857600) \"K|06:00|\"; "
             "print i \".batch|\" t \"|06:00|1K\" } }' >jobs.txt");
    view("advice jobs.txt");
    expect("* : finding=spare_memory sum(jobs)=62000 sum(wasted_hours)=620183~5");
    expect("requested=%lld : jobs=1000", 100 * GIB);
}
END_TEST

START_TEST(the_queue_may_leave_no_choice) {
    FAMILY(.user = "forced", .cpus = 16, .busy = 1, .gib = 64, .used_gib = 58);
    FAMILY(.user = "partly", .cpus = 16, .busy = 1, .gib = 12, .used_gib = 10);
    FAMILY(.user = "per_gpu", .cpus = 16, .busy = 16, .gpus = 1, .gib = 60);
    FAMILY(.user = "all_cpus", .cpus = 32, .busy = 32, .gib = 120);
    FAMILY(.user = "shards", .busy = 1, .gres = ",gres/shard=2");
    import_with_nodes(1, "MaxMemPerCPU=4096 JobDefaults=DefMemPerGPU=61440");
    view("advice");
    expect("* : rows=1 user=partly suggested=3 wasted_hours=1300");
}
END_TEST

START_TEST(a_whole_node_is_not_blamed_while_its_queue_is_unknown) {
    FAMILY(.user = "whole", .cpus = 32, .busy = 1);
    FAMILY(.user = "half", .cpus = 16, .busy = 1);
    write_file("nodes.txt", "NodeName=n1 Arch=x86_64\n   CPUTot=32 RealMemory=131072 Partitions=cpu\n");
    shell(0, "jobledger import jobs.txt && jobledger import --at 2025-01-01 nodes.txt");
    view("advice");
    expect("* : rows=1 user=half");
    import_with_nodes(1, "");
    view("advice");
    expect("* : rows=2");
}
END_TEST

START_TEST(a_smaller_gpu_is_named_where_the_site_has_one) {
    FAMILY(.user = "small", .busy = 8, .gpus = 1, .gpu_use = "10", .gpu_memory = "4G");
    FAMILY(.user = "large", .busy = 8, .gpus = 1, .gpu_use = "10", .gpu_memory = "35G");
    FAMILY(.user = "fewer", .busy = 8, .gpus = 4, .gpu_use = "90", .gres = ",gres/scratch=100");
    write_file("nodes.txt",
               "NodeName=g1 Arch=x86_64\n   CPUTot=32 RealMemory=131072 Gres=gpu:a100:4 Partitions=cpu\n\n"
               "NodeName=g2 Arch=x86_64\n   CPUTot=32 RealMemory=131072 Gres=gpu:1g.10gb:7 Partitions=mig\n");
    shell(0, "jobledger import jobs.txt && jobledger import --at 2025-01-01 nodes.txt");
    view("advice --user small");
    expect_output("would fit the smaller type 1g.10gb (10.0 GiB) in the queue mig");
    view("advice");
    expect("user=fewer : 'change=#SBATCH --mem=8G --gres=gpu:1,scratch:100'");
    shell(1, "jobledger advice --user large | grep smaller");
}
END_TEST

START_TEST(idle_sessions_are_priced_by_all_that_they_held) {
    FAMILY(.name = "jupyter", .cpus = 2, .gpus = 1, .busy = 0.0001, .jobs = 2, .state = "CANCELLED",
           .gres = ",license/matlab=1");
    FAMILY(.user = "lost", .cpus = 1, .gib = 64, .busy = 0.0001, .jobs = 2, .state = "CANCELLED");
    FAMILY(.user = "trains", .cpus = 1, .gpus = 1, .gpu_use = "95", .busy = 0.01, .jobs = 2);
    FAMILY(.user = "cheap", .name = "jupyter", .cpus = 1, .busy = 0.01, .jobs = 2);
    write_file("rates.csv", "resource,price\ncpu,0.1\ngpu,2\nmem_gib,0.01\nlicense:matlab,5\n");
    view("advice jobs.txt --rates rates.csv");
    expect("* : rows=1 user=ann finding=idle_session jobs=2 wasted_hours=20 amount=145.60");
    write_file("rates.csv", "resource,price\ncpu,0.1\n");
    shell(0, "jobledger advice jobs.txt --rates rates.csv");
    expect_output("held 1 GPU, 2 CPUs, 8.0 GiB of memory, the licence matlab");
}
END_TEST

START_TEST(findings_are_ranked_by_their_share_of_the_cluster) {
    FAMILY(.user = "cpus", .busy = 1);
    FAMILY(.user = "memory", .cpus = 16, .busy = 16, .gib = 48);
    import_with_nodes(1, "");
    /* 700 of 64 x 720 CPU-hours are less than 4,200 of 256 x 720 GiB-hours. */
    shell(0, "jobledger advice --month 2025-06 --format csv | head -2");
    expect("* : user=memory share=0.022786");
}
END_TEST

/* A job of 20 hours on 8 slots, which kept one busy and used 6 GiB. any.conf lets one run be enough. */
static void write_lsf_job(const char *more) {
    write_file("any.conf", ONE_RUN_IS_ENOUGH);
    write_file(
        "bacct.txt",
        "Job <7>, Job Name <sim>, User <ann>, Project <chip>, Status <DONE>, Queue <normal>, Command <sim>\n"
        "Tue Jun 10 00:00:00 2025: Submitted from host <login>, CWD <$HOME>, 8 Task(s), Requested Resources "
        "<rusage[mem=1024,vcs=1:duration=2]>;\n"
        "Tue Jun 10 00:00:00 2025: Dispatched 8 Task(s) on Host(s) <8*n1>, Allocated 8 Slot(s) on Host(s) <8*n1>;\n"
        "Tue Jun 10 20:00:00 2025: Completed <done>.\n\n"
        "Accounting information about this job:\n"
        "     CPU_T     WAIT     TURNAROUND   STATUS     HOG_FACTOR    MEM    SWAP\n"
        "  72000.00        0          72000     done         1.0000     6G      0M\n%s",
        more);
}

START_TEST(lsf_lines_keep_the_memory) {
    write_lsf_job("");
    write_file("my.conf", ONE_RUN_IS_ENOUGH "[cluster]\nlsf_mem_unit = MB\nlsf_mem_scope = task\n");
    view("advice bacct.txt --cluster birch --config my.conf");
    expect("* : rows=1 wasted_hours=140 'change=bsub -n 1 -R \"rusage[mem=8192,vcs=1:duration=120s]\"'");
    view("advice bacct.txt --cluster birch --config any.conf");
    expect("* : rows=1 'change=bsub -n 1 -R \"rusage[mem=10GB/host,vcs=1:duration=120s]\"'");
}
END_TEST

START_TEST(lsf_jobs_that_take_more_than_they_reserve_are_told) {
    write_lsf_job("");
    write_file("my.conf", "[cluster]\nlsf_mem_unit = MB\nlsf_mem_scope = host\n");
    shell(0, "sed -i 's/ 6G /60G /' bacct.txt && sed 's/mem=1024,//' bacct.txt >none.txt");
    view("advice bacct.txt --cluster birch --config my.conf");
    expect("finding=memory_over_request : requested=%lld suggested=%lld wasted_hours=1180", GIB, 80 * GIB);
    view("advice none.txt --cluster birch");
    expect("finding=memory_over_request : requested=0 wasted_hours=1200");
}
END_TEST

START_TEST(an_lsf_line_drops_no_licence) {
    write_lsf_job("");
    shell(0, "sed -i 's/,vcs=1:duration=2/:v2=1 || mem=1024:v1=1/' bacct.txt");
    view("advice bacct.txt --cluster birch --config any.conf");
    expect("* : rows=1 'change=bsub -n 1 -R \"rusage[mem=10GB/host,...]\"'");
    expect_output("The dots stand for the licences");
}
END_TEST

START_TEST(lsf_may_have_measured_only_the_first_host) {
    write_lsf_job("");
    shell(0,
          "sed -i 's/<8.n1>/<2*n1> <2*n2> <2*n3> <2*n4>/g' bacct.txt && sed 's/72000.00/144000.0/' bacct.txt >mpi.txt");
    view("advice mpi.txt --cluster birch --config any.conf");
    expect("* : rows=0");
    view("advice bacct.txt --cluster birch --config any.conf");
    expect("* : rows=1 finding=idle_cpus");
}
END_TEST

START_TEST(lsf_running_out_of_memory_needs_no_settings) {
    write_lsf_job("");
    shell(0, "sed -i 's/<DONE>/<EXIT>/; s/<done>/<exit>; TERM_MEMLIMIT: job killed/; s/ done / exit /' bacct.txt");
    view("advice bacct.txt --cluster birch --config any.conf");
    expect("* : rows=1 finding=out_of_memory requested= 'change=bsub -R \"rusage[mem=10GB/host,vcs=1:duration=120s]\" "
           "-M 10GB'");
}
END_TEST

START_TEST(a_recorded_peak_shows_parallel_phases) {
    write_lsf_job("     CPU_PEAK     CPU_EFFICIENCY      MEM_EFFICIENCY\n"
                  "         3.00             37.50%              75.00%\n");
    view("advice bacct.txt --cluster birch --config any.conf");
    expect("* : mean_used=1 most_used=3 suggested=");
}
END_TEST

SUITE(advice, one_thread_on_eight_cpus, only_the_real_waster_is_blamed, the_sentences_follow_the_rows_that_are_shown,
      small_waste_is_ignored_up_to_a_setting, everyone_is_told_but_a_number_needs_evidence, tasks_are_told_from_threads,
      nobody_is_blamed_for_what_they_did_not_choose, memory_is_never_cut_where_it_ran_out,
      a_step_that_ran_out_counts_for_its_job, steps_side_by_side_count_together, more_memory_fits_a_node,
      memory_strands_cpus, gpus_are_judged_only_on_record, a_gpu_in_light_use_is_not_taken_away,
      gpus_that_report_nothing_for_anybody_are_not_idle, use_that_was_lost_is_not_waste,
      a_line_suits_all_the_jobs_that_it_may_reach, the_helpers_of_mpirun_are_not_its_ranks,
      default_memory_goes_with_the_cpus, time_limits_and_failures, money_periods_and_filters,
      memory_is_cut_in_bounded_steps, a_user_whom_a_suggestion_would_have_hurt_gets_no_number,
      runs_are_grouped_by_what_a_user_would_change, a_request_for_each_job_loses_no_waste,
      the_queue_may_leave_no_choice, a_whole_node_is_not_blamed_while_its_queue_is_unknown,
      a_smaller_gpu_is_named_where_the_site_has_one, idle_sessions_are_priced_by_all_that_they_held,
      findings_are_ranked_by_their_share_of_the_cluster, lsf_lines_keep_the_memory,
      lsf_jobs_that_take_more_than_they_reserve_are_told, an_lsf_line_drops_no_licence,
      lsf_may_have_measured_only_the_first_host, lsf_running_out_of_memory_needs_no_settings,
      a_recorded_peak_shows_parallel_phases)
