/* Limits and scheduling parameters go in through the program, and are read back as the model reads them. */
#include "analyze/site/limits.h"
#include "analyze/site/scheduling.h"
#include "core/run/batch.h"
#include "ingest/reader.h"
#include "tests/support/opened_site.h"
#include "tests/support/program.h"

#define RECORDED "$SAMPLES/site/slurm-26.05/"
#define NOW INT64_C(1800000000)

static void import_text(const char *text) {
    write_file("listing", "%s", text);
    shell(0, "jobledger import --cluster c --at 2026-03-01 listing");
}

/* Counts from 0, in the order in which a test meets them. */
static guint number_of(const char *key) {
    static const char *keys[32];
    guint number = 0;
    while (keys[number] && !g_str_equal(keys[number], key))
        number++;
    keys[number] = g_intern_string(key);
    return number;
}

/* Each as NAME:RESOURCE=AMOUNT#NUMBER. Each owner needs an index of its own. */
static void expect_limits(SiteLimits *limits, Owner owner, const char *expected) {
    const GPtrArray *found = site_limits_of(limits, &owner);
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < found->len; i++) {
        const SiteLimit *limit = found->pdata[i];
        g_string_append_printf(text, "%s%s:%s=%g#%u", i ? ", " : "", limit->name, limit->resource, limit->amount,
                               number_of(limit->key));
    }
    ck_assert_str_eq(text->str, expected);
}

START_TEST(listings_and_the_dump_give_the_same_limits) {
    static const char *const sources[] = {RECORDED "sacctmgr_dump.cfg",
                                          RECORDED "sacctmgr_assoc.txt " RECORDED "sacctmgr_qos.txt"};
    for (size_t i = 0; i < G_N_ELEMENTS(sources); i++) {
        shell(0, "rm -f jobledger.db && jobledger import --cluster alder %s", sources[i]);
        g_auto(Opened) opened = open_site();
        g_autoptr(SiteLimits) limits = site_limits(opened.site, NOW, NULL);
        ck_assert(site_limits_are_known(limits));
        expect_limits(limits, (Owner){opened.cluster, .user = "carol", "cfd", "cpu", "limited"},
                      "MaxJobsPU of QOS limited:jobs=1#0, GrpTRES of account cfd:cpu=12#1");
        expect_limits(limits, (Owner){opened.cluster, .user = "bob", "grant", "gpu", "budget", .index = 1},
                      "GrpTRESMins of QOS budget:billing=720#2, GrpTRESMins of account grant:cpu=600#3");
    }
}
END_TEST

/* The order is that of Slurm's guide "Resource Limits". */
START_TEST(the_first_to_set_a_limit_decides) {
    import_text(
        "QOS - 'part':MaxTRESPerUser=cpu=8\nQOS - 'normal':MaxTRESPerUser=cpu=4,mem=2048\n"
        "QOS - 'over':Flags='OverPartQOS':MaxTRESPerUser=cpu=64:MaxJobsPerAccount=9\n"
        "Cluster - 'c':MaxJobs=5\nParent - 'root'\nAccount - 'top':GrpTRES=gres/gpu:a100=4:MaxWallDurationPerJob=60\n"
        "Parent - 'top'\nAccount - 'lab'\nParent - 'lab'\nUser - 'ann':MaxJobs=2\nUser - 'bob'\n");
    import_text("PartitionName=p QoS=part MaxTime=UNLIMITED TotalCPUs=8\n");
    g_auto(Opened) opened = open_site();
    g_autoptr(SiteLimits) limits = site_limits(opened.site, NOW, NULL);
    expect_limits(limits, (Owner){opened.cluster, .user = "ann", "lab", "p,q", "normal"},
                  "MaxTRESPU of QOS part:cpu=8#0, MaxTRESPU of QOS normal:mem_gib=2#1, MaxJobs of user ann in account "
                  "lab:jobs=2#2, "
                  "GrpTRES of account top:gpu:a100=4#3, MaxWall of account top:jobs=3600#4");
    expect_limits(
        limits, (Owner){opened.cluster, .user = "bob", "lab", "q", .index = 1},
        "GrpTRES of account top:gpu:a100=4#3, MaxWall of account top:jobs=3600#5, MaxJobs of account root:jobs=5#6");
    expect_limits(limits, (Owner){opened.cluster, .user = "bob", "lab", "p", "over", .index = 2},
                  "MaxTRESPU of QOS over:cpu=64#7, MaxJobsPA of QOS over:jobs=9#8, GrpTRES of account "
                  "top:gpu:a100=4#3, MaxWall of account top:jobs=3600#5");
}
END_TEST

START_TEST(limits_that_are_not_enforced_do_not_bind) {
    import_text("Name|UsageFactor|MaxJobsPU\nnormal|1|2\n");
    import_text("Configuration data as of 2026-03-01T00:00:00\nAccountingStorageEnforce = associations\n");
    g_auto(Opened) lax = open_site();
    g_autoptr(SiteLimits) none = site_limits(lax.site, NOW, NULL);
    expect_limits(none, (Owner){lax.cluster, .user = "ann", "lab", "p", "normal"}, "");
}
END_TEST

START_TEST(all_of_lsfs_limits_bind) {
    import_text("Begin Queue\nQUEUE_NAME = q\nPRIORITY = 40\nQJOB_LIMIT = 100\nUJOB_LIMIT = 10\nEnd Queue\n");
    import_text("Begin UserGroup\nGROUP_NAME GROUP_MEMBER\nverif (ann bob)\nEnd UserGroup\n"
                "Begin User\nUSER_NAME MAX_JOBS JL/P\nverif 30 -\nverif@ 20 -\nbob - -\ndefault 5 -\nEnd User\n");
    import_text(
        "Begin Limit\nNAME = sim\nPER_USER = all ~bob\nRESOURCE = [VCS,4]\nEnd Limit\n"
        "Begin Limit\nUSERS QUEUES PER_HOST SLOTS JOBS MEM\n(verif) (q) - - 7 2048\n- - (all) 1 - -\nEnd Limit\n");
    g_auto(Opened) opened = open_site();
    g_autoptr(SiteLimits) limits = site_limits(opened.site, NOW, NULL);
    ck_assert(site_limits_are_known(limits));
    expect_limits(limits, (Owner){opened.cluster, .user = "ann", .queue = "other"},
                  "MAX_JOBS of verif:cpu=30#0, MAX_JOBS of verif@:cpu=20#1, limit sim:license:vcs=4#2");
    expect_limits(limits, (Owner){opened.cluster, .user = "bob", .queue = "q", .index = 1},
                  "QJOB_LIMIT of queue q:cpu=100#3, UJOB_LIMIT of queue q:cpu=10#4, MAX_JOBS of verif:cpu=30#0, limit "
                  "NONAME000:jobs=7#5, limit NONAME000:mem_gib=2#6");
    expect_limits(limits, (Owner){opened.cluster, .user = "cy", .queue = "other", .index = 2},
                  "MAX_JOBS of default:cpu=5#7, limit sim:license:vcs=4#8");
}
END_TEST

START_TEST(settings_of_the_scheduler_and_its_queues) {
    import_text("Configuration data as of 2026-03-01T00:00:00\nJobDefaults = "
                "DefCpuPerGPU=2,DefMemPerGPU=1024\nMaxMemPerCPU = 4096\n"
                "PriorityMaxAge = 7-00:00:00\nPriorityWeightAge = 2000\nPriorityWeightTRES = CPU=10,GRES/gpu=30\n"
                "SchedulerType = sched/backfill\nSchedulerParameters = bf_continue,bf_window=60\nSelectTypeParameters "
                "= CR_CPU\n");
    import_text(
        "PartitionName=a Exclusive=TOPO PriorityTier=3 TotalCPUs=8 MaxMemPerNode=2048 TRESBillingWeights=Mem=0.25GB\n"
        "PartitionName=b Exclusive=USER TotalCPUs=8 JobDefaults=(null) MaxMemPerNode=UNLIMITED\n");
    g_auto(Opened) opened = open_site();
    SiteScheduling set;
    ck_assert(site_scheduling(opened.site, NOW, &set, NULL));
    ck_assert(set.weight_age == 2000 && isnan(set.weight_qos) && amounts_find(set.weight_resources, "gpu") == 30);
    ck_assert(set.max_age == 7 * DAY && set.backfill == 1 && set.backfill_window == HOUR &&
              set.backfill_interval == 30);
    ck_assert(set.allocates_memory == 0);
    g_autoptr(SiteLayout) layout = site_layout(opened.site, NOW, NULL);
    const SiteQueue *a = site_layout_queue(layout, "a"), *b = site_layout_queue(layout, "b");
    ck_assert(a->whole_nodes && a->priority_tier == 3 && a->memory.max_per_node == 2 * GIB &&
              a->memory.max_per_cpu == UNKNOWN);
    ck_assert(g_array_index(a->weights, BillingWeight, 0).weight == 0.25 / GIB);
    ck_assert(!b->whole_nodes && b->memory.max_per_cpu == 4 * GIB && b->memory.default_per_gpu == GIB);
}
END_TEST

static bool propose_batch(Batch *batch, void *site) {
    for (guint i = 0; i < batch->snapshots->len; i++)
        site_propose(site, &g_array_index(batch->snapshots, Snapshot, i));
    batch_free(batch);
    return true;
}

static void propose(const Opened *opened, const char *text) {
    g_autoptr(Zone) zone = zone_new("UTC", NULL);
    g_autoptr(Input) input = input_from_bytes("proposal", span_of(text));
    const ReadOptions options = {opened->settings, zone, NOW, UNKNOWN, .undated_ok = true};
    Sink *sink = sink_new(propose_batch, opened->site);
    ck_assert(reader_detect(input, &options, NULL)->read(input, &options, sink, NULL));
    sink_close(sink);
}

static int64_t cpus_with(const char *nodes) {
    g_auto(Opened) opened = open_site();
    propose(&opened, nodes);
    g_autoptr(SiteLayout) layout = site_layout(opened.site, NOW, NULL);
    return site_layout_queue(layout, "p")->cpus;
}

START_TEST(a_proposal_lies_over_the_ledger) {
    import_text("NODELIST|PARTITION|CPUS\nn[1-4]|p|8\n");
    import_text("PartitionName=p Nodes=n[1-4] TotalCPUs=32\n");
    import_text("Cluster - 'c'\nParent - 'root'\nAccount - 'lab':GrpJobs=3:Fairshare=2\n");
    ck_assert_int_eq(cpus_with("NODELIST|PARTITION|CPUS\nn[1-3]|p|8\n"), 24);
    ck_assert_int_eq(cpus_with("NODELIST|PARTITION|CPUS\nn5|p|16\n"), 48);
    ck_assert_int_eq(cpus_with("NODELIST|PARTITION|CPUS\nn1|p|16\n"), 40);

    g_auto(Opened) opened = open_site();
    propose(&opened, "Cluster|Account|User|Partition|Share|GrpJobs\nc|root|||1|\nc|lab|||7|\n");
    propose(&opened, "LicenseName=Matlab\n Total=4 Used=0\n");
    g_autoptr(SiteLimits) limits = site_limits(opened.site, NOW, NULL);
    expect_limits(limits, (Owner){opened.cluster, .user = "ann", "lab"}, "");
    g_autoptr(GPtrArray) trees = site_share_trees(opened.site, NOW, NULL, NULL);
    ck_assert_int_eq(((const ShareTree *)trees->pdata[0])->nodes[1].shares, 7);
    SiteAmounts tokens;
    ck_assert(settings_set(opened.settings, "cluster.licenses", "matlab=2", NULL));
    ck_assert(site_licenses(opened.site, opened.settings, NOW, &tokens, NULL) &&
              amounts_find(tokens, "license:matlab") == 4);
}
END_TEST

START_TEST(typed_shards_are_part_of_the_total) {
    import_text("Name|UsageFactor|GrpTRES\nnormal|1|gres/shard=8,gres/shard:a100=4\n");
    g_auto(Opened) opened = open_site();
    g_autoptr(SiteLimits) limits = site_limits(opened.site, NOW, NULL);
    expect_limits(limits, (Owner){opened.cluster, .user = "ann", "lab", "p", "normal"},
                  "GrpTRES of QOS normal:shard=8#0");
}
END_TEST

SUITE(limits, listings_and_the_dump_give_the_same_limits, the_first_to_set_a_limit_decides,
      limits_that_are_not_enforced_do_not_bind, all_of_lsfs_limits_bind, settings_of_the_scheduler_and_its_queues,
      a_proposal_lies_over_the_ledger, typed_shards_are_part_of_the_total)
