#include "core/scheduler/reasons.h"
#include "tests/support/suite.h"

static const struct {
    Scheduler scheduler;
    const char *text, *category;
} CASES[] = {
    {SLURM, "None", "resources_or_priority"},
    {SLURM, "Resources", "resources"},
    {SLURM, "Priority", "priority"},
    {SLURM, "DependencyNeverSatisfied", "dependency"},
    {SLURM, "JobHeldAdmin", "hold"},
    {SLURM, "launch failed requeued held", "hold"},
    {SLURM, "AssocGrpMemLimit", "limit"},
    {SLURM, "QOSMaxLicensePerUser", "limit"},
    {SLURM, "MaxCpuPerAccount", "limit"},
    {SLURM, "PartitionTimeLimit", "limit"},
    {SLURM, "JobArrayTaskLimit", "limit"},
    {SLURM, "PartitionDown", "node_unavailable"},
    {SLURM, "Licenses", "license"},
    {SLURM, "ReqNodeNotAvail, UnavailableNodes:cn[01-04]", "node_unavailable"},
    {SLURM, "ReqNodeNotAvail, Reserved for maintenance", "reservation"},
    {SLURM, "Nodes required for job are DOWN, DRAINED or reserved for jobs in higher priority partitions",
     "node_unavailable"},
    {SLURM, "NonZeroExitCode", "not_recorded"},
    {SLURM, "SomethingNew", "other"},
    {LSF, "Slots are reserved for guarantees", "guarantee"},
    {LSF, "Resource (mem) reserved for SLA guarantees, or not enough resources available", "guarantee"},
    {LSF, "Job slot limit reached", "resources"},
    {LSF, "Not enough job slot(s)", "resources"},
    {LSF, "Not enough job slot(s) while advance reservation is active", "reservation"},
    {LSF, "The queue has reached its job slot limit", "limit"},
    {LSF, "Host's per-user job slot limit reached", "limit"},
    {LSF, "Not enough per-user job slots of the queue for the parallel job", "limit"},
    {LSF, "Resource (mem) limit defined on queue has been reached", "limit"},
    {LSF, "Job's requirements for reserving resource (mem) not satisfied", "memory"},
    {LSF, "Job's requirements for reserving resource (vcs) not satisfied", "license"},
    {LSF, "Job's requirements for reserving resource (ngpus_physical) not satisfied", "resources"},
    {LSF, "Job was suspended by LSF admin or root while pending", "hold"},
    {LSF, "Dependency condition invalid or never satisfied", "dependency"},
    {LSF, "The job has a specified start time", "begin_time"},
    {LSF, "Closed by LSF administrator", "node_unavailable"},
    {LSF, "Unable to allocate memory to run job", "node_unavailable"},
};

START_TEST(texts_have_their_categories) {
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        const char *found = wait_titles[reason_category(CASES[i].scheduler, CASES[i].text)].word;
        ck_assert_msg(g_str_equal(found, CASES[i].category), "%s is %s", CASES[i].text, found);
    }
}

/* The texts of Slurm 20.02 to 26.05, OpenLava and LSF, each with a category that was checked by hand. */
START_TEST(every_known_text_has_a_row) {
    g_autofree char *path =
        g_build_filename(g_getenv("JOBLEDGER_SOURCE"), "data-samples/expected/pending-reasons.tsv", NULL);
    g_autofree char *content = NULL;
    ck_assert(g_file_get_contents(path, &content, NULL, NULL));
    g_auto(GStrv) lines = g_strsplit(g_strchomp(content), "\n", -1);
    ck_assert_uint_gt(g_strv_length(lines), 300);
    for (char **line = lines + 1; *line; line++) {
        g_auto(GStrv) cells = g_strsplit(*line, "\t", 3);
        const Scheduler scheduler = g_str_equal(cells[0], "lsf") ? LSF : SLURM;
        ck_assert_msg(reason_is_known(scheduler, cells[2]), "no row for %s", *line);
        ck_assert_msg(g_str_equal(wait_titles[reason_category(scheduler, cells[2])].word, cells[1]), "not %s", *line);
    }
    ck_assert(!reason_is_known(SLURM, "Prio"));
}

START_TEST(every_category_says_what_to_do_and_who_can) {
    for (WaitCategory category = 0; category < WAIT_CATEGORY_COUNT; category++)
        ck_assert(wait_remedies[category].actor && wait_remedies[category].cure);
}

SUITE(reasons, every_known_text_has_a_row, texts_have_their_categories, every_category_says_what_to_do_and_who_can)
