/* Files go in through the program; what they mean is read back through analyze/site/site.h. */
#include "analyze/site/site.h"
#include "core/site/share_rows.h"
#include "sql/runs/runs.h"
#include "tests/support/opened_site.h"
#include "tests/support/program.h"

#define SLURM_FILES "$SAMPLES/slurm/config/"
#define LSF_FILES "$SAMPLES/lsf/volclava-2.2/"
#define JANUARY INT64_C(1735689600) /* 2025 */
#define MARCH INT64_C(1740787200)

static void import_anew(const char *files) {
    shell(0, "rm -f jobledger.db && jobledger import %s", files);
}

static int compare_text(const void *a, const void *b, void *data G_GNUC_UNUSED) {
    return strcmp(a, b);
}

/* The nodes as PATH=SHARES, sorted. A user's name follows a colon, and -2 is `parent`. */
static char *tree_text(Site *site, Time time, const GPtrArray *owners) {
    g_autoptr(GPtrArray) trees = site_share_trees(site, time, owners, NULL);
    g_autoptr(GTree) sorted = g_tree_new_full(compare_text, NULL, g_free, NULL);
    for (guint t = 0; t < trees->len; t++) {
        const ShareTree *tree = trees->pdata[t];
        for (size_t i = 1; i < tree->count; i++) {
            const ShareNode *node = &tree->nodes[i];
            ck_assert_int_le(node->end, tree->nodes[node->parent].end);
            g_tree_insert(sorted,
                          g_strdup_printf("%s%s%s%s%s%s%s=%ld ", tree->queue ? tree->queue : "", tree->queue ? ">" : "",
                                          tree->nodes[node->parent].account, node->user ? ":" : "/",
                                          node->user ? node->user : node->account, node->partition ? "@" : "",
                                          node->partition ? node->partition : "", node->shares),
                          NULL);
        }
    }
    GString *text = g_string_new(NULL);
    for (GTreeNode *node = g_tree_node_first(sorted); node; node = g_tree_node_next(node))
        g_string_append(text, g_tree_node_key(node));
    return g_strchomp(g_string_free(text, FALSE));
}

static void expect_tree(Time time, const char *expected) {
    g_auto(Opened) opened = open_site();
    g_autofree char *text = tree_text(opened.site, time, NULL);
    ck_assert_str_eq(text, expected);
}

static void expect_refusal(const char *text, const char *message) {
    write_file("bad", "%s", text);
    shell(1, "jobledger import bad");
    expect_errors(message);
}

START_TEST(every_slurm_format_gives_the_same_tree) {
    const char *const files[] = {SLURM_FILES "sacctmgr_dump.cfg", SLURM_FILES "assoc_tree.txt",
                                 "$SAMPLES/slurm/oracle/sshare_fairtree.txt",
                                 "$SAMPLES/slurm/oracle/sshare_classic_default.txt"};
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        import_anew(files[i]);
        expect_tree(MARCH, "astro:alice=2 astro:bob=1 biology/genomics=60 biology/proteins=40 cfd:heidi=1 cfd:ivan=1 "
                           "engineering/cfd=1 genomics:dave=5 genomics:erin=3 genomics:frank=-2 physics/astro=3 "
                           "physics/plasma=1 plasma:carol=1 proteins:alice=1 proteins:grace=4 root/biology=30 "
                           "root/engineering=20 root/physics=50 root:root=1");
    }
}
END_TEST

START_TEST(sshare_keeps_what_it_printed) {
    write_file("sshare", "Account|User|Partition|RawShares|RawUsage|FairShare|FairShareU\nroot||||9||\n lab|||1|9||\n"
                         "  lab|ann||1|4|0.5|1.0\n  lab|ann|gpu|2|5|1.0|0.5\n");
    import_anew("--at 2025-01-01 sshare");
    shell(0, "sed -i 's/|4|/|7|/' sshare && jobledger import --at 2025-03-01 sshare");
    g_auto(Opened) opened = open_site();
    g_autoptr(ShareTree) tree = NULL;
    ck_assert(site_printed_tree(opened.site, MARCH - 1, &tree, NULL));
    const ShareNode *ann = &tree->nodes[share_tree_find(tree, &(Owner){opened.cluster, .user = "ann", "LAB", "cpu"})];
    ck_assert_double_eq(ann->printed.raw_usage, 4);
    ck_assert_double_eq(ann->printed.fairshare_used, 1);
    ck_assert_int_eq(tree->nodes[share_tree_find(tree, &(Owner){opened.cluster, .user = "ann", "lab", "gpu"})].shares,
                     2);
    ck_assert_int_eq(share_tree_find(tree, &(Owner){opened.cluster, .user = "ann", "other", "gpu"}), UNKNOWN);
    g_autoptr(GArray) periods = site_periods(opened.site, SITE_SHARES, ALL_TIME, NULL);
    ck_assert_uint_eq(periods->len, 1); /* the tree itself never changed */
}
END_TEST

START_TEST(a_tree_holds_until_the_next) {
    write_file("old.csv", "account,parent,user,shares\nlab,,,5\nlab,,ann,parent\n");
    write_file("new.csv", "Shares for spring\n\nShares;User;Account;Parent\n2;ann;lab;\n7;;lab;root\n");
    import_anew("--at 2025-03-01 new.csv");
    shell(0, "jobledger import --at 2025-01-01 old.csv");
    expect_tree(0, "lab:ann=-2 root/lab=5");
    expect_tree(MARCH - 1, "lab:ann=-2 root/lab=5");
    expect_tree(MARCH, "lab:ann=2 root/lab=7");
}
END_TEST

START_TEST(a_proposed_sheet_changes_only_its_rows) {
    write_file("tree.csv", "account,parent,user,shares\nlab,,,5\nsub,lab,,2\nsub,,ann,1\n");
    import_anew("tree.csv");
    g_auto(Opened) opened = open_site();
    g_autoptr(Table) rows = share_rows_new();
    share_rows_add(rows, (ShareRow){"SUB", .shares = 9});
    share_rows_add(rows, (ShareRow){"lab", .shares = UNKNOWN});
    share_rows_add(rows, (ShareRow){"lab", .user = "bob", .shares = 3});
    ck_assert(site_propose(opened.site, &(Snapshot){.kind = SHARES_OF_ANY, .rows = rows}));
    g_autofree char *text = tree_text(opened.site, MARCH, NULL);
    ck_assert_str_eq(text, "lab/sub=9 lab:bob=3 root/lab=5 sub:ann=1");
}
END_TEST

START_TEST(faulty_files_are_refused) {
    expect_refusal("account,parent,shares\nc,a,1\na,b,1\nb,a,1\n", "bad:3: account 'a' is its own ancestor");
    expect_refusal("account,parent,shares\na,nowhere,1\n", "bad:2: 'a' is under account 'nowhere'");
    expect_refusal("account,parent,shares\na,,1\nA,,2\n", "bad:3: account 'A' is listed twice");
    expect_refusal("account,user,shares\na,u,1\na,u,2\n", "bad:3: user 'u' is listed twice");
    expect_refusal("account,parnet,shares\na,b,1\n", "parnet");
    expect_refusal("Account|User|RawShares\nroot||\n a||many\n", "bad:3: shares 'many'");
    expect_refusal("Account|User|RawShares\nroot||\n a||1\n  a|me|1\n b||1\n", "without -a");
    expect_refusal("Account    User RawShares\n------- ------- ---------\nroot\n root   longna+         1\n",
                   "bad:4: the name 'longna+' was cut short");
    expect_refusal("Begin UserGroup\nGROUP_NAME GROUP_MEMBER\na (b)\nb (a)\nEnd UserGroup\n", "bad:3: group 'a'");
    expect_refusal("Begin Queue\nQUEUE_NAME = q\n", "bad:1: Begin Queue has no End Queue");
    expect_refusal("Begin Queue\nQUEUE_NAME = q\nFAIRSHARE = USER_SHARES[[a]]\nEnd Queue\n", "bad:3: FAIRSHARE");
    expect_refusal("Account|User|ParentName|Share\nroot|||1\na|||1\n", "bad:3: account 'a' has no ParentName");
    expect_refusal("NODELIST|PARTITION|CPUS\nn1|p|4\nn2||4\n", "bad:3: this is not a whole row");
    expect_refusal("PartitionName=a TotalCPUs=1\rPartitionName=b TotalCPUs=2\r", "bad:1: its lines end in");
    expect_refusal("PartitionName=p Nodes=n[1-99999999] TotalCPUs=1\n", "bad:1: NODES");

    shell(1, "jobledger import " SLURM_FILES "slurm.conf");
    expect_errors("scontrol show config");
    shell(1, "jobledger import " LSF_FILES "bugroup.txt");
    expect_errors("bugroup -l");
    shell(1, "jobledger import " SLURM_FILES "sacct_helpformat.txt");
    shell(1, "(echo account,parent,shares; echo a0,,1; for i in $(seq 64); do echo a$i,a$((i-1)),1; done) | jobledger "
             "import -");
    expect_errors(":66: the tree is more than 64 levels deep");
}
END_TEST

START_TEST(listings_survive_a_spreadsheet) {
    write_file("tree", "\"Account\",\"User\",\"RawShares\"\n\"root\",\"\",\"\"\n\" lab\",\"\",\"5\"\n"
                       "\"\",\"\",\"\"\n\"  lab\",\"ann\",\"2\"\n\"Total\",\"\",\"7\"\n");
    write_file("qos", "Name,Preempt,UsageFactor,Flags\nhigh,\"low,total\",2,\ntotal,,3,\nTotal,,5,\n");
    shell(0, "sed -i 's/$/\\r/' tree");
    import_anew("tree qos");
    expect_tree(MARCH, "lab:ann=2 root/lab=5");
    g_auto(Opened) opened = open_site();
    double high, named_total, sum;
    ck_assert(site_qos_factor(opened.site, MARCH, "high", &high, NULL) && high == 2);
    ck_assert(site_qos_factor(opened.site, MARCH, "total", &named_total, NULL) && named_total == 3);
    ck_assert(site_qos_factor(opened.site, MARCH, "Total", &sum, NULL) && isnan(sum));
}
END_TEST

START_TEST(a_row_of_sums_is_no_account) {
    write_file("shares", "account,parent,user,shares\nchem,,,30\nbio,,,10\nchem,,ann,1\nTotal,,,41\n");
    import_anew("shares");
    expect_tree(MARCH, "chem:ann=1 root/bio=10 root/chem=30");
    write_file("shares", "account,parent,shares\nchem,root,30\nTotal,root,5\n");
    import_anew("shares");
    expect_tree(MARCH, "root/Total=5 root/chem=30");
    expect_refusal("account,shares\nchem,30\nTotal,5\n", "bad:3: \"Total\" seems to head a row of sums");
    expect_refusal("account,shares\nchem,1.000\n", "bad:2: shares \"1.000\" may have decimals or thousands");
}
END_TEST

/* From 25.11 only the root's NormShares tells the classic algorithm from Fair Tree. */
START_TEST(a_wide_number_pushes_sshares_columns_along) {
    write_file("sshare", "Account          User  RawShares  NormShares    RawUsage  FairShare \n"
                         "---------- ---------- ---------- ----------- ----------- ---------- \n"
                         "root                                1.000000 5123067132527            \n"
                         " chem                          1    1.000000 5123067132527            \n"
                         "  chem            ann          1    0.500000 5101623110594   0.250000 \n");
    import_anew("--at 2025-01-01 sshare");
    g_auto(Opened) opened = open_site();
    g_autoptr(ShareTree) tree = NULL;
    SitePolicy policy;
    ck_assert(site_printed_tree(opened.site, MARCH, &tree, NULL) &&
              site_policy(opened.site, MARCH, NULL, &policy, NULL));
    ck_assert(tree->nodes[2].printed.raw_usage == 5101623110594 && tree->nodes[2].printed.fairshare == 0.25);
    ck_assert_int_eq(policy.algorithm, SHARING_CLASSIC);
}
END_TEST

START_TEST(slurm_settings_are_typed) {
    import_anew(SLURM_FILES "scontrol_config.txt " SLURM_FILES "qos.txt");
    write_file("grep", "PriorityDecayHalfLife   = 7-00:00:00\nPriorityFlags           = NO_FAIR_TREE,MAX_TRES\n"
                       "PriorityUsageResetPeriod = MONTHLY\nPriorityWeightFairshareUsed = 3000\n");
    shell(0, "jobledger import --at 2030-01-01 grep");
    g_auto(Opened) opened = open_site();
    SitePolicy before, after;
    ck_assert(site_policy(opened.site, MARCH, NULL, &before, NULL) &&
              site_policy(opened.site, TIME_MAX, NULL, &after, NULL));
    ck_assert(before.algorithm == SHARING_FAIR_TREE && before.half_life == 0 && !before.max_tres);
    ck_assert(after.algorithm == SHARING_CLASSIC && after.half_life == 7 * DAY && after.max_tres);
    ck_assert(after.reset == RESET_MONTHLY && after.calc_period == 60 && after.weight == 10000 &&
              after.weight_used == 3000);
    double factor;
    ck_assert(site_qos_factor(opened.site, MARCH, "scavenger", &factor, NULL) && factor == 0.5);
    ck_assert(site_qos_factor(opened.site, MARCH, "absent", &factor, NULL) && isnan(factor));
}
END_TEST

START_TEST(every_source_gives_the_same_capacity) {
    const char *const files[] = {SLURM_FILES "scontrol_partition.txt", SLURM_FILES "scontrol_node.txt",
                                 SLURM_FILES "sinfo_nodes.txt",
                                 SLURM_FILES "scontrol_node.txt $SAMPLES/slurm/mid/sinfo.txt"};
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        import_anew(files[i]);
        g_auto(Opened) opened = open_site();
        g_autoptr(SiteLayout) layout = site_layout(opened.site, MARCH, NULL);
        ck_assert_int_eq(layout->cpus, 5 * 32 + 4); /* cn03 is in two partitions */
        const SiteQueue *gpu = site_layout_queue(layout, "gpu");
        ck_assert(gpu->cpus == 64 && gpu->gpus == 6 && gpu->mem_bytes == 448000 * MIB && gpu->nodes->len == 2);
        ck_assert_int_eq(site_layout_queue(layout, "cpu")->cpus, 96);
        ck_assert_int_eq(site_layout_queue(layout, "bigmem")->mem_bytes, 500 * GIB);
    }
}
END_TEST

START_TEST(partitions_carry_their_weights) {
    import_anew(SLURM_FILES "scontrol_partition.txt " SLURM_FILES "scontrol_config.txt");
    g_auto(Opened) opened = open_site();
    g_autoptr(SiteLayout) layout = site_layout(opened.site, MARCH, NULL);
    const SiteQueue *gpu = site_layout_queue(layout, "gpu");
    const BillingWeight *weights = &g_array_index(gpu->weights, BillingWeight, 0);
    ck_assert_uint_eq(gpu->weights->len, 3);
    ck_assert(strcmp(weights[1].name, "mem") == 0 && weights[1].weight * GIB == 0.25);
    ck_assert(strcmp(weights[2].name, "gpu") == 0 && weights[2].weight == 8);
    ck_assert(gpu->max_time == DAY && gpu->memory.default_per_cpu == 512 * MIB && !gpu->whole_nodes);
}
END_TEST

static void import_hosts(const char *date, const char *hosts) {
    shell(
        0,
        "(echo HOST_NAME STATUS JL/U MAX NJOBS; for h in %s; do echo $h ok - 10 0; done) | jobledger import --at %s -",
        hosts, date);
}

START_TEST(only_a_full_listing_drops_nodes) {
    import_hosts("2025-01-01", "a b c d");
    import_hosts("2025-02-01", "a");
    import_hosts("2025-03-01", "a b c");
    import_hosts("2025-04-01", "a b c e f");
    g_auto(Opened) opened = open_site();
    const int64_t expected[][2] = {{0, 40}, {MARCH - 1, 40}, {MARCH, 30}, {TIME_MAX, 50}};
    for (size_t i = 0; i < G_N_ELEMENTS(expected); i++) {
        g_autoptr(SiteLayout) layout = site_layout(opened.site, expected[i][0], NULL);
        ck_assert_int_eq(layout->cpus, expected[i][1]);
    }
}
END_TEST

#define VOLCLAVA_TREE                                                                                                  \
    "normal>layout:carol=1 normal>layout:zhang_xiaoming_ic=1 normal>root/layout=40 normal>root/verif=60 "              \
    "normal>verif:alice=3 normal>verif:bob=1"

START_TEST(every_lsf_source_gives_the_same_tree) {
    const char *const files[] = {LSF_FILES "bqueues-r.txt", LSF_FILES "bqueues-l.txt " LSF_FILES "bugroup-l.txt",
                                 LSF_FILES "lsb.users " LSF_FILES "lsb.queues"};
    for (size_t i = 0; i < G_N_ELEMENTS(files); i++) {
        import_anew(files[i]);
        expect_tree(MARCH, VOLCLAVA_TREE);
    }
    shell(0, "jobledger import --at 2040-01-01 $SAMPLES/lsf/openlava-4.0/bqueues-l.txt");
    expect_tree(TIME_MAX, VOLCLAVA_TREE); /* it shows no shares, and so takes none away */
}
END_TEST

START_TEST(lsf_files_combine_in_any_order) {
    const char *files[] = {LSF_FILES "lsb.params", LSF_FILES "bparams-l.txt", LSF_FILES "lsb.users",
                           LSF_FILES "bhosts.txt", LSF_FILES "bqueues-l.txt", "short"};
    write_file(
        "short",
        "Begin Queue\nQUEUE_NAME = short # a comment\nCPU_TIME_FACTOR = \\\n 0\nRUNLIMIT = 5 1:30/host\nEnd Queue\n");
    g_autoptr(GRand) random = g_rand_new_with_seed(7);
    for (int round = 0; round < 6; round++) {
        shell(0, "rm -f jobledger.db");
        for (int left = G_N_ELEMENTS(files); left > 0; left--) {
            const int pick = g_rand_int_range(random, 0, left);
            const char *file = files[pick];
            files[pick] = files[left - 1];
            files[left - 1] = file;
            shell(0, "jobledger import --at %ld %s", MARCH - (round % 2 ? left : 0), file);
        }
        expect_tree(JANUARY, VOLCLAVA_TREE);
        g_auto(Opened) opened = open_site();
        SitePolicy normal, brief;
        ck_assert(site_policy(opened.site, JANUARY, "normal", &normal, NULL));
        ck_assert(site_policy(opened.site, JANUARY, "short", &brief, NULL));
        ck_assert(normal.cpu_time_factor == 0.7 && brief.cpu_time_factor == 0 && brief.hist_hours == 3);
        g_autoptr(SiteLayout) layout = site_layout(opened.site, JANUARY, NULL);
        const SiteQueue *queue = site_layout_queue(layout, "short");
        ck_assert(queue->cpus == 8 && queue->max_time == 90 * MINUTE);
    }
}
END_TEST

START_TEST(default_others_and_each_member_are_expanded) {
    write_file("lsb",
               "Begin UserGroup\nGROUP_NAME GROUP_MEMBER USER_SHARES\npair (ann bob) ()\n"
               "lab (pair cy) ([cy,2] [default,3])\nEnd UserGroup\n"
               "Begin Queue\nQUEUE_NAME=a\nFAIRSHARE=USER_SHARES[[lab,5] [default,1]]\nFAIRSHARE_QUEUES=c\nEnd Queue\n"
               "Begin Queue\nQUEUE_NAME=b\nFAIRSHARE=USER_SHARES[[pair@,4] [others,6]]\nEnd Queue\n");
    import_anew("lsb");
    g_auto(Opened) opened = open_site();
    Owner known[] = {{opened.cluster, .user = "ann", .queue = "a", .share_path = "/lab/pair"},
                     {opened.cluster, .user = "dee", .queue = "c"},
                     {opened.cluster, .user = "eve", .queue = "b", .share_path = "/others/eve"}};
    g_autoptr(GPtrArray) owners = g_ptr_array_new();
    for (size_t i = 0; i < G_N_ELEMENTS(known); i++)
        g_ptr_array_add(owners, &known[i]);
    g_autofree char *text = tree_text(opened.site, MARCH, owners);
    ck_assert_str_eq(text, "a>lab/pair=3 a>lab:cy=2 a>pair:ann=-2 a>pair:bob=-2 a>root/lab=5 a>root:dee=1 "
                           "b>others:eve=-2 b>root/others=6 b>root:ann=4 b>root:bob=4");
}
END_TEST

START_TEST(a_sheet_serves_an_lsf_cluster_too) {
    write_file("tree.csv", "account,user,shares\nlab,,5\nlab,ann,2\n");
    import_anew("--at 2025-01-01 " LSF_FILES "bqueues-r.txt");
    shell(0, "jobledger import --at 2025-03-01 tree.csv");
    expect_tree(MARCH - 1, VOLCLAVA_TREE);
    expect_tree(MARCH, "lab:ann=2 root/lab=5");
}
END_TEST

START_TEST(listings_as_people_save_them) {
    write_file("hosts",
               "\x1b[1mHOST_NAME\x1b[0m\xc2\xa0STATUS MAX NJOBS\nh1\xc2\xa0\xc2\xa0ok \x1b[01;31m\x1b[K8\x1b[m 0\n");
    write_file("shares", "account,user,shares\rlab,,7\rlab,ann,2\r");
    shell(0, "jobledger import --cluster c hosts shares && sqlite3 jobledger.db \"SELECT subject, number FROM "
             "site_fact WHERE "
             "property = 'cpus'; SELECT sum(shares) FROM share_row\"");
    ck_assert_str_eq(last_output(), "h1|8.0\n9\n");
    expect_refusal("Account|User|RawShares|RawUsage\nroot|||9.633\n", "bad:2: '9.633' is not a number as sshare");
    expect_refusal("Account|User|RawShares|FairShare\nroot|||0,5\n", "bad:2: '0,5' is not a number as sshare");
    expect_refusal("NODELIST|PARTITION|CPUS\nn1|p|1.28E+02\n", "bad:2: CPUS '1.28E+02'");
    expect_refusal("TimeStart|TimeEnd|Reason|NodeName\n2026-03-02T00:00:00|Unknown|bad|DIMM|n1\n",
                   "bad:2: this row has more cells");
}
END_TEST

SUITE(configuration, a_sheet_serves_an_lsf_cluster_too, every_slurm_format_gives_the_same_tree,
      sshare_keeps_what_it_printed, a_tree_holds_until_the_next, a_proposed_sheet_changes_only_its_rows,
      faulty_files_are_refused, listings_survive_a_spreadsheet, a_row_of_sums_is_no_account,
      a_wide_number_pushes_sshares_columns_along, slurm_settings_are_typed, every_source_gives_the_same_capacity,
      partitions_carry_their_weights, only_a_full_listing_drops_nodes, every_lsf_source_gives_the_same_tree,
      lsf_files_combine_in_any_order, default_others_and_each_member_are_expanded, listings_as_people_save_them)
