/* Load, inference and the findings that rest on capacity. Times are hours of 10 June 2025. */
#include "tests/support/program.h"

typedef struct {
    const char *user, *queue, *node;
    int submit, start, end;
    int cpus, gib, gpus;
    int busy, used_gib;
} Job;

/* Nodes a and b, each of 8 CPUs, 64 GiB and 2 GPUs, make the queue "cpu"; b is also the queue "big". */
static void import_nodes(void) {
    write_file("nodes.txt", "NODELIST|PARTITION|CPUS|MEMORY|GRES|STATE\na|cpu|8|65536|gpu:2|idle\n"
                            "b|cpu|8|65536|gpu:2|idle\nb|big|8|65536|gpu:2|idle\n");
    shell(0, "jobledger import nodes.txt");
}

/* Ends with a NULL user. */
static void import_jobs(const Job *jobs) {
    g_autoptr(GString) text =
        g_string_new("JobID|Cluster|User|Account|Partition|State|Reason|Submit|Eligible|Start|End|"
                     "Elapsed|AllocCPUS|NNodes|NTasks|AllocTRES|NodeList|TotalCPU|MaxRSS\n");
    for (const Job *job = jobs; job->user; job++)
        for (int step = 0; step < 2; step++)
            g_string_append_printf(
                text,
                "%d%s|c|%s|p|%s|COMPLETED|None|2025-06-10T%02d:00:00|2025-06-10T%02d:00:00|2025-06-10T%02d:00:00|"
                "2025-06-10T%02d:00:00|%02d:00:00|%d|1|1|cpu=%d,mem=%dG,gres/gpu=%d,node=1|%s|%02d:00:00|%dG\n",
                (int)(job - jobs) + 1, step ? ".batch" : "", job->user, job->queue, job->submit, job->submit,
                job->start, job->end, job->end - job->start, job->cpus, job->cpus, job->gib, job->gpus, job->node,
                job->busy * (job->end - job->start), job->used_gib);
    write_file("jobs.txt", "%s", text->str);
    shell(0, "jobledger import jobs.txt");
}

/* In each hour until 5, something else keeps bob's job of 4 CPUs, 16 GiB and a GPU from starting. */
static const Job OBSTACLES[] = {
    {"bob", "cpu", "a", 0, 5, 6, 4, 16, 1, 4, 1},  {"ann", "cpu", "a", 0, 0, 1, 8, 8, 0, 1, 1},
    {"eve", "big", "b", 0, 0, 1, 8, 8, 0, 8, 1},   {"ann", "cpu", "a", 1, 1, 2, 6, 8, 0, 6, 1},
    {"ann", "cpu", "b", 1, 1, 2, 6, 8, 0, 6, 1},   {"ann", "cpu", "a", 2, 2, 3, 1, 64, 0, 1, 4},
    {"eve", "cpu", "b", 2, 2, 3, 2, 64, 0, 2, 60}, {"ann", "cpu", "a", 3, 3, 4, 1, 8, 2, 1, 1},
    {"ann", "cpu", "b", 3, 3, 4, 1, 8, 2, 1, 1},   {NULL},
};

START_TEST(inference_tells_the_obstacles_apart) {
    import_jobs(OBSTACLES);
    view("pending");
    expect("* : rows=1 category=resources_or_priority evidence=recorded wait_hours=5");
    import_nodes();
    view("pending --reasons --user bob");
    expect("* : rows=5 evidence=inferred wait_hours=1");
    expect("'reason=Too few CPUs were free' : category=resources");
    expect("'reason=Enough CPUs were free, but on no single node' : category=resources");
    expect("'reason=CPUs were free, but not the memory' : category=memory");
    expect("'reason=Too few GPUs were free' : category=resources");
    expect("'reason=There was room, and nothing shows why it waited' : category=unexplained");
}

START_TEST(settings_give_capacity_in_total) {
    import_jobs(OBSTACLES);
    write_file("sizes.conf", "[cluster c]\nqueue_sizes = cpu=16/128G/4\n");
    view("pending --config sizes.conf --from 2025-06-10T01:00 --to 2025-06-10T03:00");
    expect("category=resources_or_priority : wait_hours=1");
    expect("category=memory : wait_hours=1");
    write_file("cpus.conf", "[cluster]\ncpus = 16\n");
    view("pending --config cpus.conf --to 2025-06-10T01:00 --from 2025-06-10");
    expect("* : category=resources evidence=inferred wait_hours=1");
    write_file("bad.conf", "[cluster]\nqueue_sizes = cpu=16/128\n");
    shell(1, "jobledger load --config bad.conf");
    expect_errors("cpu=16/128");
}

START_TEST(memory_takers_strand_cpus) {
    import_jobs(OBSTACLES);
    import_nodes();
    view("load --finding stranded");
    expect("user=ann : stranded_cpu_hours=7 avoidable_cpu_hours=7");
    expect("user=eve : stranded_cpu_hours=6 avoidable_cpu_hours=0");
    view("load --finding stranded --user eve");
    expect("* : rows=1");
}

/* Her two GPUs came with all 64 GiB of the node, which left its other 7 CPUs free for an hour. */
START_TEST(memory_that_came_with_the_gpus_is_not_avoidable) {
    import_jobs((const Job[]){{"ann", "cpu", "a", 0, 0, 1, 1, 64, 2, 1, 4}, {NULL}});
    import_nodes();
    write_file("partitions.txt", "PartitionName=cpu Nodes=a,b TotalCPUs=16 JobDefaults=DefMemPerGPU=32768\n");
    shell(0, "jobledger import partitions.txt");
    view("load --finding stranded");
    expect("user=ann : stranded_cpu_hours=7 avoidable_cpu_hours=0");
}

START_TEST(load_counts_shared_nodes_once) {
    import_jobs(OBSTACLES);
    import_nodes();
    view("load --by hour");
    expect("hour=2025-06-10T00:00 : cluster=c capacity_cpus=16 alloc_cpus=16 used_cpus=9 waiting_jobs=1");
    expect("hour=2025-06-10T04:00 : alloc_cpus=0 used_cpus=0");
    view("load --by hour --queue big");
    expect("hour=2025-06-10T00:00 : capacity_cpus=8 alloc_cpus=8 waiting_jobs=0");
    view("load --by hour --user ann");
    expect("hour=2025-06-10T00:00 : alloc_cpus=16 own_alloc_cpus=8 own_used_cpus=1 own_waiting_jobs=0");
    view("load");
    expect("* : rows=1 day=2025-06-10 alloc_cpus=%f", (16 + 12 + 3 + 2 + 4) / 6.0);
    shell(2, "jobledger load --by colour");
}

/* The jobs hold 37 CPU-hours of the 16 CPUs, and end at 06:00. */
START_TEST(a_running_period_stops_at_the_present) {
    import_jobs(OBSTACLES);
    import_nodes();
    const char *const week = "--from 2025-06-10 --to 2025-06-17 --format csv";
    shell(0, "JOBLEDGER_NOW=2025-06-11T00:00 jobledger load %s --by month --resource cpu", week);
    expect("* : rows=1 hours=24 alloc_cpus=%f utilisation=%f", 37 / 24.0, 37 / 24.0 / 16);
    ck_assert_ptr_null(strstr(last_errors(), "counts as free"));
    shell(0, "JOBLEDGER_NOW=2025-06-10T02:00 jobledger load %s", week);
    expect("* : rows=1 alloc_cpus=%f", 37 / 6.0);
    shell(0, "JOBLEDGER_NOW=2025-06-13T12:00 jobledger load %s", week);
    expect("* : rows=4");
    expect_errors("counts as free");
}

/* The jobs hold 37 CPU-hours on the 10th. The 11th is covered and quiet; the 12th is a gap. */
START_TEST(a_gap_without_jobs_is_not_free_time) {
    import_jobs(OBSTACLES);
    import_nodes();
    write_file("late.txt", "JobID|Cluster|User|Account|Partition|State|Submit|Start|End|Elapsed|AllocCPUS\n"
                           "99|c|ann|p|cpu|COMPLETED|2025-06-13T00:00:00|2025-06-13T00:00:00|2025-06-14T00:00:00|"
                           "1-00:00:00|4\n");
    shell(0, "jobledger import --covers 2025-06-10,2025-06-12 jobs.txt && jobledger import late.txt");
    const char *const days = "--from 2025-06-10 --to 2025-06-14";
    shell(0, "jobledger load %s --resource cpu --format csv", days);
    expect("day=2025-06-11 : allocated=0 utilisation=0 alloc_cpus=0 waiting_jobs=0");
    expect("day=2025-06-12 : capacity=16 allocated= used= peak= utilisation= alloc_cpus= used_cpus= waiting_jobs=");
    expect("day=2025-06-13 : allocated=4 alloc_cpus=4");
    expect_errors("jobs may be missing");
    ck_assert_ptr_null(strstr(last_errors(), "do not say how much"));
    view("load --from 2025-06-10 --to 2025-06-12");
    ck_assert_ptr_null(strstr(last_errors(), "jobs may be missing"));

    shell(0, "jobledger report %s --out out && tail -c +4 out/cpus-over-time.csv", days);
    expect("from=2025-06-11T23:00:00 : alloc_cpus=0 idle_cpus=0");
    expect("from=2025-06-12T00:00:00 : alloc_cpus= used_cpus= idle_cpus= unmeasured_cpus=");
}

START_TEST(unmeasured_use_is_unknown) {
    view("load $SAMPLES/slurm/end/sacct_P_dup_X.txt");
    expect("* : alloc_cpus>0 used_cpus= capacity_cpus=");
}

/* 1,000 jobs of 8 CPUs use one each, and run 32 at a time for an hour. */
START_TEST(full_but_idle_names_the_holders) {
    shell(0, "jobledger import $SAMPLES/cases/full-but-idle.txt.gz");
    view("load --by hour --from 2025-06-10T00:00:00 --to 2025-06-10T01:00:00");
    expect("* : rows=1 alloc_cpus=256 used_cpus=32 waiting_jobs=968 capacity_cpus=");
    view("load --finding full-but-idle");
    expect("* : full=unknown");

    write_file("c.conf", "[cluster]\ncpus = 256\n");
    view("load --config c.conf --finding full-but-idle");
    expect("* : rows=1 full=yes hours=31 wait_hours=%d alloc_cpus=256 idle_cpus=224", 31 * (968 + 8) / 2);
    view("load --config c.conf --finding holders");
    expect("* : rows=1 user=ann jobs=%d idle_cpu_hours=%d", 31 * 32, 31 * 224);
    shell(0, "jobledger report --config c.conf --out out && pdftotext -layout out/review.pdf - && cat "
             "out/full-but-idle.csv");
    expect_output("Full but idle");
    expect_output("15,128");

    write_file("c.conf", "[cluster]\ncpus = 512\n");
    view("load --config c.conf --finding full-but-idle");
    expect("* : rows=0");
}

/* The queue "cpu" is full only with eve's job in "big", whose one node is also its own. */
START_TEST(jobs_of_another_queue_fill_shared_nodes) {
    import_jobs((const Job[]){{"bob", "cpu", "a", 0, 2, 3, 4, 16, 0, 4, 1},
                              {"ann", "cpu", "a", 0, 0, 2, 4, 8, 0, 1, 1},
                              {"cat", "cpu", "a", 0, 0, 2, 4, 8, 0, 3, 1},
                              {"eve", "big", "b", 0, 0, 2, 8, 8, 0, 1, 1},
                              {NULL}});
    import_nodes();
    view("load --finding full-but-idle");
    expect("* : rows=1 queue=cpu full=yes hours=2 wait_hours=2 alloc_cpus=16 idle_cpus=11");
    /* eve has exactly a whole node, which is held against her only once the queue is known to share them. */
    write_file("c.conf", "[cluster]\nwhole_node_queues = another\n");
    view("load --finding holders --config c.conf");
    expect("user=eve : idle_cpu_hours=14 share=0.7");
    expect("user=ann : idle_cpu_hours=6");
    expect("user=cat : rows=0");
}

START_TEST(the_review_has_the_load_of_the_view) {
    import_jobs(OBSTACLES);
    shell(0, "jobledger report --user ann --from 2025-06-08 --to 2025-06-12 --out out && tail -c +4 out/load.csv");
    expect("day=2025-06-10 : alloc_cpus=%f own_alloc_cpus=%f waiting_jobs=%f", 37 / 24.0, 23 / 24.0, 5 / 24.0);
    expect("* : rows=4");
}

SUITE(load, jobs_of_another_queue_fill_shared_nodes, the_review_has_the_load_of_the_view,
      inference_tells_the_obstacles_apart, settings_give_capacity_in_total, memory_takers_strand_cpus,
      memory_that_came_with_the_gpus_is_not_avoidable, load_counts_shared_nodes_once,
      a_running_period_stops_at_the_present, a_gap_without_jobs_is_not_free_time, unmeasured_use_is_unknown,
      full_but_idle_names_the_holders)
