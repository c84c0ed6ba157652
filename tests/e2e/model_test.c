/* The model of the scheduler on cases small enough for arithmetic. Times are hours from 10 June 2025. */
#include "tests/support/lsf_records.h"
#include "tests/support/program.h"

enum { MIDNIGHT = 1749513600, HOUR = 3600 };

typedef struct {
    const char *user, *node;
    int submit, start, end;
    int cpus;
    int limit;          /* 0 for its length */
    const char *tres;   /* more, such as ",license/vcs=1" */
    const char *reason; /* NULL for None */
} ModelCase;

/* Ends with a NULL user. Nodes a and b have 8 CPUs each. Each user has a project of the same name. */
static void import_jobs(const ModelCase *jobs) {
    g_autoptr(GString) text =
        g_string_new("JobID|Cluster|User|Account|Partition|State|Reason|Submit|Eligible|Start|End|"
                     "ElapsedRaw|TimelimitRaw|AllocCPUS|NNodes|AllocTRES|NodeList\n");
    for (const ModelCase *job = jobs; job->user; job++) {
        const int submit = MIDNIGHT + job->submit * HOUR, hours = job->end - job->start;
        g_string_append_printf(text, "%d|c|%s|%s|cpu|COMPLETED|%s|%d|%d|%d|%d|%d|%d|%d|%d|cpu=%d%s|%s\n",
                               (int)(job - jobs) + 1, job->user, job->user, job->reason ? job->reason : "None", submit,
                               submit, MIDNIGHT + job->start * HOUR, MIDNIGHT + job->end * HOUR, hours * HOUR,
                               60 * (job->limit ? job->limit : hours), job->cpus, strchr(job->node, ',') ? 2 : 1,
                               job->cpus, job->tres ? job->tres : "", job->node);
    }
    write_file("jobs.txt", "%s", text->str);
    write_file("nodes.txt", "NODELIST|PARTITION|CPUS|MEMORY\na|cpu|8|65536\nb|cpu|8|65536\n");
    shell(0, "jobledger import jobs.txt nodes.txt");
}

#define IMPORT(...) import_jobs((const ModelCase[]){__VA_ARGS__, {NULL}})

static void import_licences(int total) {
    write_file("licences.txt", "LicenseName=vcs\n    Total=%d Used=0 Free=%d Reserved=0 Remote=no\n", total, total);
    shell(0, "jobledger import licences.txt");
}

/* bob needs both nodes at 4. cat's job would run past that, and dan's ends in time. */
START_TEST(room_is_kept_for_a_wide_job_and_short_ones_fill_it) {
    IMPORT({"ann", "a", 0, 0, 4, 8}, {"bob", "a,b", 1, 4, 5, 16}, {"cat", "a", 2, 5, 8, 4}, {"dan", "b", 2, 2, 3, 4});
    view("pending");
    expect("user=bob : category=resources wait_hours=3");
    expect("user=cat category=priority : evidence=inferred wait_hours=2");
    expect("user=cat category=resources : wait_hours=1");
    view("whatif --by user --add cpu=1");
    expect("scenario=actual user=bob : mean_wait_hours=3~0.05");
    expect("scenario=actual user=cat : mean_wait_hours=3~0.05");
    expect("scenario=actual user=dan : mean_wait_hours=0~0.01");
    expect("scenario=proposed user=bob : mean_wait_hours=0 change_hours=-3~0.05");
    view("whatif --add cpu=-1");
    expect_errors("1 jobs could not run at all");
}

START_TEST(the_last_reason_is_not_the_cause_of_the_whole_wait) {
    IMPORT({"ann", "a,b", 0, 0, 3, 16}, {"bob", "a", 0, 4, 5, 1, .reason = "QOSMaxJobsPerUserLimit"});
    view("pending");
    expect("category=resources : evidence=inferred wait_hours=3");
    expect("category=limit : evidence=recorded wait_hours=1");
}

START_TEST(a_wait_with_room_is_unexplained_and_predicts_nothing) {
    IMPORT({"ann", "a", 0, 0, 9, 1}, {"bob", "b", 0, 8, 9, 1});
    view("pending");
    expect("* : rows=1 user=bob category=unexplained wait_hours=8");
    view("whatif --add cpu=1");
    expect("* : rows=1 scenario=actual recorded_mean_wait_hours=4");
    expect_errors("no prediction");
    expect_errors("the limits");
}

/* Of 40 CPU-hours bob has 8 and is entitled to 20; the job that waited could have filled 8 of the 12. */
START_TEST(verdicts_on_shares_use_the_same_causes) {
    write_file("shares.csv", "account,shares\nann,1\nbob,1\n");
    IMPORT({"ann", "a", 0, 0, 4, 8}, {"bob", "b", 0, 2, 3, 8});
    view("fairshare jobs.txt nodes.txt shares.csv");
    expect("account=bob user= : verdict=under_unexplained missed_cpu_hours=8");
    shell(0, "rm jobledger.db jobs.txt nodes.txt");
    IMPORT({"ann", "a,b", 0, 0, 2, 16}, {"bob", "b", 0, 2, 3, 8});
    view("fairshare jobs.txt nodes.txt shares.csv");
    expect("account=bob user= : verdict=under_waiting missed_cpu_hours=8");
}

START_TEST(a_user_who_waits_only_at_a_steady_peak_is_at_a_limit) {
    IMPORT({"ann", "a", 0, 0, 1, 1}, {"ann", "a", 0, 1, 2, 1}, {"ann", "a", 0, 2, 3, 1}, {"ann", "a", 0, 3, 4, 1});
    view("pending");
    expect("* : rows=1 category=limit evidence=inferred wait_hours=6");
    view("whatif --add cpu=1");
    expect("scenario=proposed : change_hours=0");
}

#define VCS ",license/vcs=1"

START_TEST(a_licence_is_counted_and_can_be_bought) {
    IMPORT({"ann", "a", 0, 0, 2, 1, .tres = VCS}, {"bob", "a", 0, 2, 3, 1, .tres = VCS});
    import_licences(1);
    view("pending");
    expect("* : rows=1 user=bob category=license wait_hours=2");
    view("whatif --add license:vcs=1");
    expect("scenario=proposed : mean_wait_hours=0 change_hours=-1~0.02");
    shell(0, "sed s/=1/=2/g licences.txt > two.txt");
    view("whatif --with two.txt");
    expect("scenario=proposed : mean_wait_hours=0");
    shell(0, "jobledger report --for director --out out && tail -c +4 out/waiting-additions.csv");
    expect("* : rows=1 kind=license name=vcs saved_share=1 saved_hours=2~0.04");
}

/* Three tokens of one were in use at once, so the count held nobody, and two would hold nobody either. */
START_TEST(more_of_a_licence_that_held_nobody_changes_nothing) {
    IMPORT({"ann", "a", 0, 0, 2, 1, .tres = VCS}, {"bob", "a", 0, 0, 2, 1, .tres = VCS},
           {"cat", "a", 0, 0, 2, 1, .tres = VCS});
    import_licences(1);
    view("whatif --add license:vcs=1");
    expect("scenario=proposed : mean_wait_hours=0 change_hours=0");
}

/* ann ran two jobs at once in spite of it. bob's second job waits 4 hours for his first, however many nodes there are.
 */
START_TEST(a_limit_that_one_user_escaped_still_holds_the_others) {
    IMPORT({"ann", "a", 0, 0, 1, 1}, {"ann", "a", 0, 0, 1, 1}, {"bob", "a", 0, 0, 4, 1}, {"bob", "a", 0, 4, 5, 1});
    write_file("dump.cfg", "QOS - 'one':MaxJobsPerUser=1\nCluster - 'c'\nParent - 'root'\nAccount - 'ann'\n");
    write_file("partitions.txt", "PartitionName=cpu QoS=one Nodes=a,b TotalCPUs=16\n");
    shell(0, "jobledger import dump.cfg partitions.txt");
    view("whatif --by user --add cpu=1");
    expect("scenario=proposed user=bob : mean_wait_hours=2~0.03 change_hours=0");
}

/* The licence is free from 1, but the nodes are full until 2. */
START_TEST(a_stale_sample_yields_to_the_facts) {
    IMPORT({"ann", "a", 0, 0, 1, 8, .tres = VCS}, {"eve", "b", 0, 0, 2, 8}, {"eve", "a", 1, 1, 2, 8},
           {"bob", "a", 0, 2, 3, 1, .tres = VCS});
    write_file("squeue.txt", "EPOCH|JOBID|REASON\n%d|4|Licenses\n%d|4|Licenses\n", MIDNIGHT + 1800, MIDNIGHT + 5400);
    shell(0, "jobledger import squeue.txt");
    view("pending");
    expect("category=license evidence=sampled : wait_hours=%f", 40 / 60.0);
    import_licences(1);
    view("pending");
    expect("category=license evidence=sampled : wait_hours=%f", 20 / 60.0);
    expect("category=license : sum(wait_hours)=1");
    expect("category=resources : sum(wait_hours)=1");
}

START_TEST(closed_nodes_are_a_cause_only_if_no_other_would_do) {
    IMPORT({"bob", "a,b", 0, 2, 3, 16}, {"ann", "a", 0, 0, 1, 8}, {"cat", "a", 0, 1, 2, 8});
    write_file("events.txt",
               "Cluster|NodeName|TimeStart|TimeEnd|State\nc|b|2025-06-10T00:00:00|2025-06-10T02:00:00|DOWN\n");
    shell(0, "jobledger import events.txt");
    view("pending");
    expect("user=bob : rows=1 category=node_unavailable wait_hours=2");
    expect("user=cat : rows=1 category=resources wait_hours=1");
}

/* The model takes a month at a time. */
START_TEST(a_wait_over_several_months_is_one_wait) {
    IMPORT({"ann", "a,b", 0, 0, 2000, 16}, {"bob", "a", 1, 2000, 2001, 1});
    view("pending");
    expect("* : rows=1 category=resources jobs=1 wait_hours=1999");
    view("pending --by month");
    expect("month=2025-07 : wait_hours=744");
}

static void write_partition(const char *name, int cpus) {
    write_file(name, "PartitionName=cpu\n   Nodes=a,b\n   State=UP TotalCPUs=%d TotalNodes=2\n", cpus);
}

/* With 32 CPUs bob starts at once, and so the mean of the two waits falls from two hours to none. */
START_TEST(a_queue_that_is_known_by_its_total_can_be_enlarged) {
    IMPORT({"ann", "a,b", 0, 0, 4, 16}, {"bob", "a,b", 0, 4, 5, 16});
    write_partition("now.txt", 16);
    write_partition("larger.txt", 32);
    write_file("larger-nodes.txt", "NODELIST|PARTITION|CPUS|MEMORY\na|cpu|16|65536\nb|cpu|16|65536\n");
    shell(0, "rm jobledger.db && jobledger import jobs.txt now.txt");
    view("whatif --with larger.txt");
    expect("scenario=proposed : change_hours=-2~0.05");
    view("whatif --with larger-nodes.txt");
    expect("scenario=proposed : change_hours=-2~0.05");
    view("whatif --with now.txt");
    expect("scenario=proposed : change_hours=0");
}

static void write_pool(const char *name, const char *loans) {
    write_file(name,
               "Begin GuaranteedResourcePool\nNAME = pool\nTYPE = slots\nDISTRIBUTION = [silver,1]\n%s"
               "End GuaranteedResourcePool\n",
               loans);
}

START_TEST(a_guarantee_holds_free_slots_until_it_is_lent) {
    for (int job = 0; job < 2; job++)
        append_acct_record("lsb.acct",
                           (AcctRecord){job + 1, .submit = MIDNIGHT, .start = MIDNIGHT + job * HOUR,
                                        .end = MIDNIGHT + (job + 1) * HOUR, .run_time = HOUR, .hosts = "1 \"h1\""});
    write_file("bhosts.txt", "HOST_NAME STATUS JL/U MAX NJOBS RUN SSUSP USUSP RSV\nh1 ok - 2 0 0 0 0 0\n");
    write_pool("lsb.resources", "");
    write_pool("lent", "LOAN_POLICIES = QUEUES[all]\n");
    write_pool("retained", "LOAN_POLICIES = QUEUES[all] RETAIN[1]\n");
    shell(0, "jobledger import lsb.acct bhosts.txt lsb.resources");
    view("pending");
    expect("* : rows=1 category=guarantee evidence=inferred wait_hours=1");
    view("whatif --with lent");
    expect("scenario=proposed : mean_wait_hours=0 change_hours=-0.5~0.01");
    view("whatif --with retained");
    expect("scenario=proposed : change_hours=0");
}

START_TEST(bad_trials_are_refused) {
    IMPORT({"ann", "a", 0, 0, 1, 1});
    shell(1, "jobledger whatif --with jobs.txt");
    expect_errors("no configuration");
    shell(2, "jobledger whatif --add cpu");
    shell(2, "jobledger whatif --add gpu=1");
    expect_errors("'gpu'");
    shell(1, "jobledger whatif --add cpu=1 jobs.txt");
    expect_errors("not known one by one");
    write_file("shares.csv", "account,shares\nann,1\n");
    write_file("misspelt.csv", "account,shares\nanne,2\n");
    shell(0, "jobledger import shares.csv && jobledger whatif --with misspelt.csv");
    expect_output("The proposal adds 1");
}

/* Random jobs of one node each go first come, first served, which the replay must reproduce. */
START_TEST(the_replay_reproduces_a_queue_of_whole_nodes) {
    for (guint32 seed = 1; seed <= 3; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        ModelCase jobs[41] = {0};
        int submit = 0, free_at[2] = {0};
        for (int i = 0; i < 40; i++) {
            submit += g_rand_int_range(random, 0, 3);
            const int node = free_at[1] < free_at[0], start = MAX(submit, free_at[node]);
            free_at[node] = start + g_rand_int_range(random, 1, 6);
            jobs[i] = (ModelCase){i % 3 ? "ann" : "bob", node ? "b" : "a", submit, start, free_at[node], 8};
        }
        shell(0, "rm -f jobledger.db jobs.txt nodes.txt");
        import_jobs(jobs);
        view("whatif --add cpu=1");
        expect("scenario=actual : mean_error_hours=0");
        ck_assert_double_lt(column_sum("scenario=proposed", "change_high_hours"), 0);
        view("pending");
        expect("* : category=resources");
    }
}

SUITE(model, a_queue_that_is_known_by_its_total_can_be_enlarged, room_is_kept_for_a_wide_job_and_short_ones_fill_it,
      the_last_reason_is_not_the_cause_of_the_whole_wait, a_wait_with_room_is_unexplained_and_predicts_nothing,
      a_user_who_waits_only_at_a_steady_peak_is_at_a_limit, a_licence_is_counted_and_can_be_bought,
      more_of_a_licence_that_held_nobody_changes_nothing, a_limit_that_one_user_escaped_still_holds_the_others,
      a_stale_sample_yields_to_the_facts, closed_nodes_are_a_cause_only_if_no_other_would_do,
      a_wait_over_several_months_is_one_wait, a_guarantee_holds_free_slots_until_it_is_lent, bad_trials_are_refused,
      verdicts_on_shares_use_the_same_causes, the_replay_reproduces_a_queue_of_whole_nodes)
