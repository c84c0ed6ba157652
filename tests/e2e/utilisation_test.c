/* `load --resource`, against sreport and against arithmetic. */
#include "analyze/site/reserved.h"
#include "tests/support/opened_site.h"
#include "tests/support/program.h"

#define RECORDED "$SAMPLES/site/slurm-26.05/"
#define THAT_HOUR "--by hour --from 2027-01-02T16:00:00 --to 2027-01-02T17:00:00"
#define THE_DAY "--from 2026-03-02 --to 2026-03-03"

/* Two nodes of 8 CPUs, 16 GiB and 2 GPUs in queue gpu, and one of 16 CPUs and 32 GiB in queue cpu. */
static void import_nodes(void) {
    write_file("nodes", "NODELIST|PARTITION|CPUS|MEMORY|GRES\ng1|gpu|8|16384|gpu:a100:2(S:0,1)\n"
                        "g2|gpu|8|16384|gpu:h100:2,shard:h100:8\nc1|cpu|16|32768|(null)\n");
    shell(0, "jobledger import --cluster c --at 2026-03-01 nodes");
}

typedef struct {
    int from, to; /* hours of 2 March */
    const char *queue, *node, *tres, *reservation;
} Job;

static void import_jobs(const Job *jobs, size_t count) {
    g_autoptr(GString) text = g_string_new(
        "JobID|Cluster|User|Account|Partition|State|Submit|Start|End|ElapsedRaw|AllocTRES|NodeList|Reservation\n");
    for (const Job *job = jobs; job < jobs + count; job++)
        g_string_append_printf(
            text,
            "%td|c|u%td|lab|%s|COMPLETED|2026-03-02T00:00:00|2026-03-02T%02d:00:00|2026-03-02T%02d:00:00|%d|%s|%s|%s\n",
            job - jobs + 1, job - jobs + 1, job->queue, job->from, job->to, (job->to - job->from) * 3600, job->tres,
            job->node, job->reservation ? job->reservation : "");
    write_file("jobs", "%s", text->str);
    shell(0, "jobledger import jobs");
    import_nodes();
}
#define IMPORT_JOBS(...) import_jobs((Job[]){__VA_ARGS__}, sizeof(Job[]){__VA_ARGS__} / sizeof(Job))

static void import_text(const char *at, const char *text) {
    write_file("listing", "%s", text);
    shell(0, "jobledger import --cluster c --at %s listing", at);
}

#define EVENTS "Cluster|NodeName|TimeStart|TimeEnd|State\n"
#define RESERVATIONS "Cluster|Name|NodeName|Flags|TRES|TimeStart|TimeEnd\n"

/* The seconds are those of the two sreport files beside the samples. */
START_TEST(the_recorded_hour_agrees_with_sreport) {
    shell(0, "cd " RECORDED " && jobledger import --db \"$OLDPWD/jobledger.db\" sacct.txt scontrol_node.txt "
             "sacctmgr_event.txt scontrol_reservation.txt");
    view("load --resource 'cpu,gpu,gpu:*,shard,license:*' " THAT_HOUR);
    expect("resource=cpu : capacity=164 down=%f reserved=%f", (1144 + 1920) / 3600.0, (3592 + 480) / 3600.0);
    expect("resource=gpu : capacity=6 down=%f allocated=%f", 120 / 3600.0, 268 / 3600.0);
    expect("resource=gpu:a100 : capacity=4 down=%f allocated=%f", 120 / 3600.0, 186 / 3600.0);
    expect("resource=shard : capacity=16 down=%f allocated=%f", 480 / 3600.0, 84 / 3600.0);
    expect("resource=license:matlab : capacity= allocated=%f", 104 / 3600.0);
    /* The first reservation had ended before scontrol ran. sacct does not name it for the job that began with it. */
    write_file("course",
               RESERVATIONS "alder|course|gpu02|IGNORE_JOBS|cpu=32|2027-01-02T16:30:58|2027-01-02T16:32:58\n");
    shell(0, "jobledger import --cluster alder course " RECORDED
             "sacctmgr_reservation.txt $SAMPLES/site/slurm-22.05-licenses.txt");
    view("load --resource cpu,license:matlab " THAT_HOUR);
    expect("resource=cpu : reserved=%f", (3788 + 3592 + 480) / 3600.0);
    expect("resource=license:matlab : capacity=2 peak=2");
}
END_TEST

START_TEST(peaks_and_levels_follow_each_moment) {
    IMPORT_JOBS({0, 12, "gpu", "g1", "cpu=1,gres/gpu=2,gres/gpu:a100=2"},
                {6, 7, "gpu", "g2", "cpu=1,gres/gpu=1,gres/gpu:h100=1"},
                {7, 8, "gpu", "g2", "cpu=1,gres/gpu=2,gres/gpu:h100=2"});
    view("load --resource 'gpu,gpu:*,shard' " THE_DAY);
    /* 4 GPUs for one hour, which is 4.2 %, and 3 for another. */
    expect("resource=gpu : capacity=4 allocated=1.125 peak=4 hours_full=1 served_95=3 served_99=4 down= reserved= "
           "used= alloc_cpus=0.583333");
    expect("resource=gpu:a100 : hours_full=12 utilisation=0.5");
    expect("resource=shard : capacity=8 allocated=0 peak=0");
    view("load --resource gpu --by hour " THE_DAY);
    expect("hour=2026-03-02T06:00 : peak=3 hours_full=0");
    expect("* : rows=24 sum(hours_full)=1");
    view("load --resource gpu --user u2 " THE_DAY);
    expect("* : allocated=1.125 peak=4 own_allocated=%f", 1 / 24.0);
    view("load --resource gpu --by user " THE_DAY);
    expect("user=u3 : peak=2 alloc_cpus=%f", 1 / 24.0);
    /* With g2 down, g1's two are all that there is. */
    import_text("2026-03-03", EVENTS "c|g2|2026-03-02T09:00:00|2026-03-02T15:00:00|DOWN\n");
    view("load --resource gpu " THE_DAY);
    expect("* : down=0.5 hours_full=4 availability=0.875");
}
END_TEST

START_TEST(a_node_counts_once) {
    IMPORT_JOBS({2, 4, "gpu", "g1", "cpu=4", "class"}, {0, 1, "cpu", "c1", "cpu=1"});
    import_text("2026-03-03", EVENTS "c|g1|2026-03-02T06:00:00|2026-03-02T14:00:00|DRAIN\n");
    import_text("2026-03-03", RESERVATIONS "c|class|g[1-2]||cpu=16|2026-03-02T00:00:00|2026-03-02T12:00:00\n"
                                           "c|demo|g2|OVERLAP|cpu=8|2026-03-02T01:00:00|2026-03-02T02:00:00\n"
                                           "c|upkeep|g1,c1|MAINT|cpu=24|2026-03-02T12:00:00|2026-03-02T18:00:00\n");
    view("load --resource cpu,gpu --by queue " THE_DAY);
    /* g1 is out from 6 to 18. It is reserved for 6 hours, less the job's 8 CPU-hours, and g2 for 12. */
    expect("queue=gpu resource=cpu : down=%f reserved=%f", 8 * 12 / 24.0, (8 * 18 - 8) / 24.0);
    expect("queue=gpu resource=gpu : down=1 reserved=1.5");
    expect("queue=cpu : rows=1 down=4 reserved=0");
}
END_TEST

START_TEST(later_listings_close_what_was_open) {
    IMPORT_JOBS({0, 1, "cpu", "c1", "cpu=1"});
    static const char open[] = EVENTS "c|c1|2026-03-02T12:00:00|Unknown|DOWN\n";
    import_text("2026-03-02T13:00:00", open);
    view("load --resource cpu " THE_DAY);
    expect("* : down=8");
    import_text("2026-03-03", EVENTS "c|c1|2026-03-02T12:00:00|2026-03-02T15:00:00|DOWN\n");
    import_text("2026-03-04", open);
    import_text("2026-03-02", "ReservationName=r StartTime=2026-03-02T00:00:00 EndTime=2027-03-02T00:00:00\n Nodes=g1 "
                              "Flags=\n TRES=cpu=2\n Users=(null) Accounts=a,b\n");
    import_text("2026-03-02T06:00:00", "No reservations in the system\n");
    view("load --resource cpu,gpu " THE_DAY);
    expect("resource=cpu : down=2 reserved=0.5");
    expect("resource=gpu : reserved=0");
    view("load --resource cpu --from 2026-03-01 --to 2026-03-02");
    expect("* : capacity=32 down= reserved=");
    view("load --resource cpu --from 2026-03-04 --to 2026-03-06");
    expect("day=2026-03-04 : down=0 reserved=");
    expect("day=2026-03-05 : down=");

    g_auto(Opened) opened = open_site();
    g_autoptr(Zone) zone = zone_new("UTC", NULL);
    const Scope scope = {opened.ledger, opened.runs, .settings = opened.settings, .zone = zone, .period = ALL_TIME};
    g_autoptr(GArray) unused = reserved_unused(&scope, NULL, NULL);
    ck_assert_uint_eq(unused->len, 2);
    const UnusedReservation *second = &g_array_index(unused, UnusedReservation, 1);
    ck_assert_str_eq(second->account, "b");
    ck_assert_str_eq(second->queue, "gpu");
    ck_assert_double_eq(second->seconds, 2 * 6 * 3600 / 2.0);
}
END_TEST

START_TEST(what_a_listing_leaves_out_is_unknown) {
    IMPORT_JOBS({0, 1, "cpu", "c1", "cpu=1"});
    import_text(
        "2026-03-03",
        "Cluster|Name|TRES|TimeStart|TimeEnd|UnusedWall\nc|r|cpu=8|2026-03-02T00:00:00|2026-03-02T06:00:00|0\n");
    view("load --resource cpu,gpu " THE_DAY);
    expect("resource=cpu : reserved=2");
    expect("resource=gpu : reserved=");
    view("load --resource cpu --by queue " THE_DAY);
    expect("* : reserved=");
    write_file("bad", EVENTS "c|c1|yesterday|Unknown|DOWN\n");
    shell(1, "jobledger import bad");
    expect_errors("bad:2: TIMESTART 'yesterday' is not a time");
}
END_TEST

START_TEST(lsf_hosts_and_tokens) {
    g_setenv("JOBLEDGER_NOW", "2027-03-01", true);
    shell(0, "jobledger import --cluster c --tz Asia/Shanghai --at 2027-01-03 $SAMPLES/lsf/volclava-2.2-jobs/lsb.acct "
             "$SAMPLES/site/volclava-2.2/*");
    view("load --resource cpu,mem_gib,license:vcs --from 2027-01-03 --to 2027-01-04");
    expect("resource=cpu : capacity=8 down=0 reserved=");
    expect("resource=mem_gib : capacity=%f", 24102 / 1024.0);
    expect("resource=license:vcs : capacity=1 peak=1");
    /* Tokens that are checked out are not listed, so the most that was seen holds for 30 days. */
    import_text(
        "2027-01-05",
        "RESOURCE TOTAL RESERVED LOCATION\nvcs 3.0 1.0 h1 h2\n                h3 h4\nvcs 2 0 h5\nlabel red - h1\n");
    import_text("2027-01-06", "RESOURCE TOTAL RESERVED LOCATION\nvcs 2 0.0 ALL\n");
    import_text("2027-01-05T06:00:00",
                "HOST_NAME STATUS JL/U MAX NJOBS\neda01 unavail - 8 0\nlost_and_found - - - 0\n");
    import_text("2027-01-05T12:00:00", "HOST_NAME STATUS JL/U MAX NJOBS\neda01 closed_Full - 8 8\n");
    import_text("2027-01-05", "HOST_NAME gpu_id gpu_model gpu_driver\neda01 0 TeslaT4 535.1\n      1 TeslaT4 535.1\n");
    view("load --resource 'cpu,gpu:*,license:*' --from 2027-01-05 --to 2027-02-10");
    expect("day=2027-01-05 resource=cpu : capacity=8 down=2");
    expect("day=2027-01-05 resource=gpu:teslat4 : capacity=2 down=0.5");
    expect("day=2027-02-04 resource=license:vcs : capacity=6");
    expect("day=2027-02-05 resource=license:vcs : capacity=2");
    write_file("jobledger.conf", "[cluster]\nlicenses = VCS=10, calibre=4\n");
    view("load --config jobledger.conf --resource 'license:*' --from 2027-01-05 --to 2027-01-06");
    expect("* : rows=2 sum(capacity)=14");
    write_file("condensed", "HOST_NAME STATUS JL/U MAX NJOBS\nracks ok 3/0/0/0 - 24 0\n");
    shell(1, "jobledger import condensed");
    expect_errors("bhosts -w -X");
}
END_TEST

static void import_states(const char *at, const char *g1, const char *g2) {
    g_autofree char *text = g_strdup_printf(
        "NodeName=g1 CPUTot=8 RealMemory=16384 State=%s\nNodeName=g2 CPUTot=8 RealMemory=16384 State=%s\n"
        "NodeName=c1 CPUTot=16 RealMemory=32768 State=IDLE\n",
        g1, g2);
    import_text(at, text);
}

START_TEST(states_stand_in_for_events) {
    IMPORT_JOBS({0, 1, "cpu", "c1", "cpu=1"});
    import_states("2026-03-02T00:00:00", "DOWN*", "MIXED+DRAIN");
    import_states("2026-03-02T03:00:00", "DOWN*", "IDLE+DRAIN");
    import_text("2026-03-02T04:00:00", "NodeName=c1 CPUTot=16 RealMemory=32768 State=IDLE\n");
    import_states("2026-03-02T06:00:00", "IDLE", "IDLE+DRAIN");
    import_states("2026-03-02T09:00:00", "IDLE", "IDLE");
    import_states("2026-03-02T18:00:00", "DOWN", "IDLE");
    view("load --resource cpu " THE_DAY);
    expect("* : down=%f", 8 * (6 + 6 + 6) / 24.0);
    shell(0, "sqlite3 jobledger.db \"SELECT count(DISTINCT content) FROM site_fact WHERE subject = 'g1'\"");
    ck_assert_str_eq(last_output(), "2\n");
    import_text("2026-03-02T01:00:00", EVENTS "c|g1|2026-03-01T00:00:00|Unknown|DOWN\n");
    view("load --resource cpu " THE_DAY);
    expect("* : down=2");
}
END_TEST

START_TEST(the_review_leads_with_the_fullest_resource) {
    IMPORT_JOBS({0, 23, "gpu", "g[1-2]", "cpu=2,gres/gpu=4"});
    import_text("2026-03-03", EVENTS "c|c1|2026-03-02T00:00:00|2026-03-02T12:00:00|DOWN\n");
    shell(0, "jobledger report " THE_DAY " --out review && pdftotext review/review.pdf - | tr '\\n' ' '");
    expect_output("GPU utilisation was 95.8%, against 6.0% for CPUs");
    expect_output("25.0% of CPU capacity was down");
}
END_TEST

#define BHOSTS "HOST_NAME STATUS JL/U MAX NJOBS\nh1 ok - 8 0\nh2 ok - 8 0\n"

START_TEST(listings_of_single_nodes_end_no_outage) {
    IMPORT_JOBS({0, 1, "cpu", "c1", "cpu=1"});
    import_states("2026-03-02T00:00:00", "DOWN", "IDLE");
    import_text("2026-03-02T03:00:00", "NodeName=c1 CPUTot=16 RealMemory=32768 State=DOWN\n");
    import_text("2026-03-02T04:00:00", "NodeName=g2 CPUTot=8 RealMemory=16384 State=IDLE\n");
    import_states("2026-03-02T12:00:00", "IDLE", "IDLE");
    view("load --resource cpu " THE_DAY);
    expect("* : down=%f", 8 * 12 / 24.0);
}
END_TEST

START_TEST(a_repeat_an_hour_later_drops_a_node) {
    shell(0, "jobledger import --cluster c $SAMPLES/cases/guarantee.acct");
    import_text("2026-03-02T00:00:00", BHOSTS "h3 ok - 8 0\n");
    import_text("2026-03-02T00:30:00", BHOSTS);
    import_text("2026-03-02T01:00:00", BHOSTS);
    import_text("2026-03-02T03:00:00", BHOSTS);
    view("load --resource cpu " THE_DAY);
    expect("* : capacity=%f", 16 + 8 * 3 / 24.0);
}
END_TEST

/* LSF's reference: slots that follow the CPUs are 1 until mbatchd has their number. A dash is no limit. */
START_TEST(a_host_that_does_not_answer_keeps_its_size) {
    shell(0, "jobledger import --cluster c $SAMPLES/cases/guarantee.acct");
    import_text("2026-03-02T00:00:00", BHOSTS "h3 ok - 64 0\nh4 unavail - 1 0\nh5 ok - - 0\n");
    import_text("2026-03-02T12:00:00", BHOSTS "h3 unavail - 1 0\nh4 unavail - 1 0\nh5 ok - - 0\n");
    import_text("2026-03-02", "HOST_NAME ncpus maxmem\nh5 4 8G\n");
    view("load --resource cpu " THE_DAY);
    expect("* : capacity=%d down=%d", 16 + 64 + 1 + 4, 64 / 2 + 1);
}
END_TEST

START_TEST(licences_of_a_reservation_are_used_from_any_node) {
    IMPORT_JOBS({0, 6, "cpu", "c1", "cpu=4,license/vcs=2", "class"});
    import_text("2026-03-03", "LicenseName=vcs Total=10\n");
    import_text("2026-03-03",
                RESERVATIONS "c|class|g1|FLEX|cpu=8,license/vcs=2|2026-03-02T00:00:00|2026-03-02T12:00:00\n");
    view("load --resource cpu,license:vcs " THE_DAY);
    expect("resource=cpu : reserved=4");
    expect("resource=license:vcs : reserved=%f", 2 * 6 / 24.0);
}
END_TEST

START_TEST(use_of_a_reservation_is_split_over_its_days) {
    IMPORT_JOBS({1, 5, "gpu", "g[1-2]", "cpu=4"}, {20, 23, "gpu", "g1", "cpu=8", "long"});
    import_text("2026-03-05", RESERVATIONS "c|long|g1||cpu=8|2026-02-27T12:00:00|2026-03-04T00:00:00\n");
    view("load --resource cpu --from 2026-03-01 --to 2026-03-04");
    expect("day=2026-03-02 : reserved=%f", 8 - (2 * 4 + 8 * 3) / 24.0);
    expect("* : sum(reserved)=%f", 24 - (2 * 4 + 8 * 3) / 24.0);
    view("load --resource cpu --by hour --from 2026-03-02T04:30:00 --to 2026-03-02T06:00:00");
    expect("hour=2026-03-02T04:00 : reserved=6");
    expect("hour=2026-03-02T05:00 : reserved=8");
}
END_TEST

SUITE(utilisation, the_recorded_hour_agrees_with_sreport, peaks_and_levels_follow_each_moment, a_node_counts_once,
      later_listings_close_what_was_open, what_a_listing_leaves_out_is_unknown, lsf_hosts_and_tokens,
      states_stand_in_for_events, the_review_leads_with_the_fullest_resource, listings_of_single_nodes_end_no_outage,
      a_repeat_an_hour_later_drops_a_node, a_host_that_does_not_answer_keeps_its_size,
      licences_of_a_reservation_are_used_from_any_node, use_of_a_reservation_is_split_over_its_days)
