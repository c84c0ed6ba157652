/* The review's section on usage and efficiency. */
#include "cli/headline.h"
#include "cli/section.h"
#include "report/text/human.h"

enum { BARS_SHOWN = 8, ROWS_SHOWN = 20 };

static void write_over_time(Review *review, const Overview *overview) {
    const Language *language = review_language(review);
    Document *body = review_body(review);
    document_chart(body, overview->timeline,
                   (Chart){CHART_STACKED_COLUMNS, tr(language, "Allocated and used CPUs over time"), "from",
                           "busy_cpus,idle_cpus,unmeasured_cpus", 0, COLOURS_USE});
    if (review_reader(review) == READER_DIRECTOR)
        return;
    if (!review_gpus_lead(review))
        document_chart(body, overview->spread,
                       (Chart){CHART_COLUMNS, tr(language, "Measured jobs by their CPU efficiency"),
                               "cpu_efficiency_band", "alloc_share,job_share", 0, COLOURS_SHADES});
    if (table_row_count(overview->outcomes) > 1) {
        document_heading(body, 2, tr(language, "How jobs ended"));
        document_table(body, overview->outcomes, "state,jobs,job_share,alloc_cpu_hours,alloc_share", 0);
    }
}

static void write_idle(Review *review, const Overview *overview) {
    const Language *language = review_language(review);
    Document *body = review_body(review);
    const double idle = table_real(overview->summary, 0, "idle_cpu_hours");
    if (!(idle > 0) || review_reader(review) == READER_DIRECTOR)
        return;
    document_heading(body, 2, tr(language, "Idle CPUs"));
    document_paragraph(
        body,
        tr(language, "Of %s idle CPU-hours, %s were avoidable: users chose to ask for those CPUs. "
                     "Only these count towards any ranking. Nobody is blamed for whole nodes or hyper-threads "
                     "that a job had to take, for GPU jobs, or for a measurement that is in doubt."),
        human_number(idle).text, human_number(table_real(overview->summary, 0, "attributable_idle_cpu_hours")).text);
    if (table_row_count(overview->wasteful_users) > 1)
        document_chart(body, overview->wasteful_users,
                       (Chart){CHART_BARS, tr(language, "Avoidable idle CPU-hours by user"), "user",
                               "attributable_idle_cpu_hours", BARS_SHOWN, COLOURS_WASTE});
}

/* A table of one row would repeat page one. */
static void write_table(Review *review, const Overview *overview, const Table *table, const char *key,
                        const char *heading) {
    if (table_row_count(table) < 2)
        return;
    const bool clusters = table_has_column(table, "cluster") && table_row_count(overview->clusters) > 1;
    const bool gpus_lead = review_gpus_lead(review);
    const bool gpus_follow = !gpus_lead && table_real(overview->summary, 0, "gpu_hours") > 0;
    g_autofree char *columns = g_strconcat(
        clusters ? "cluster," : "", key,
        gpus_lead ? ",jobs,gpu_hours,alloc_cpu_hours" : ",jobs,alloc_cpu_hours,alloc_share",
        ",idle_cpu_hours,cpu_efficiency,mem_efficiency,time_limit_use", gpus_follow ? ",gpu_hours" : "", NULL);
    g_autoptr(Table) ranked = table_copy(table);
    if (gpus_lead)
        table_sort(ranked, "gpu_hours", LARGEST_FIRST);
    document_heading(review_body(review), 2, heading);
    document_table(review_body(review), ranked, columns, ROWS_SHOWN);
}

static void write_method(Review *review, const Overview *overview) {
    const Language *language = review_language(review);
    document_table(review_closing(review), overview->clusters, "cluster,jobs,alloc_cpu_hours,measured_share", 0);
    document_bullet(review_closing(review), "%s",
                    tr(language,
                       "A job that is still running, lost its node, or was exported without its CPU time is not "
                       "measured. It counts as allocated, and is left out of efficiency and idle time."));
    review_method(review,
                  tr(language,
                     "Allocated CPU time is a job's CPUs times its elapsed time. A job that crosses the edge of the "
                     "period counts in proportion to its time inside. Each array task, and each run of a requeued "
                     "job, counts as a job. Times are in the zone %s."),
                  zone_name(review_zone(review)));
    review_method(review, "%s",
                  tr(language,
                     "CPU efficiency is CPU time used over CPU time allocated, both summed over the measured jobs. "
                     "Idle time is their difference, job by job, and is never negative. Memory efficiency is peak "
                     "memory over allocated memory, weighted by elapsed time. A dash means unknown, not zero."));
}

static void write_efficiency(Review *review, const Overview *overview) {
    const Language *language = review_language(review);
    review_table(review, "summary", tr(language, "Summary"), overview->summary);
    review_table(review, "efficiency-by-user", tr(language, "Usage by user"), overview->users);
    review_table(review, "efficiency-by-project", tr(language, "Usage by project"), overview->projects);
    review_table(review, "efficiency-by-queue", tr(language, "Usage by queue"), overview->queues);
    review_table(review, "efficiency-by-cluster", tr(language, "Usage by cluster"), overview->clusters);
    review_table(review, "cpus-over-time", tr(language, "CPUs over time"), overview->timeline);
    review_table(review, "efficiency-spread", tr(language, "Jobs by CPU efficiency"), overview->spread);
    review_table(review, "outcomes", tr(language, "How jobs ended"), overview->outcomes);
    if (table_row_count(overview->users) == 0)
        return;
    document_heading(review_body(review), 1, tr(language, "Usage and efficiency"));
    write_over_time(review, overview);
    write_idle(review, overview);
    write_table(review, overview, overview->queues, "queue", tr(language, "Usage by queue"));
    if (review_reader(review) != READER_DIRECTOR) {
        write_table(review, overview, overview->projects, "project", tr(language, "Usage by project"));
        write_table(review, overview, overview->users, "user", tr(language, "Usage by user"));
    }
    write_method(review, overview);
}

static bool add(const Scope *scope, Review *review, GError **error) {
    g_auto(Overview) overview = {0};
    if (!overview_analyze(scope, review_subject(review)->before, &overview, error))
        return false;
    headline_write(review, &overview);
    write_efficiency(review, &overview);
    return true;
}

const Section efficiency_section = {N_("Efficiency"), .place = 100, .readers = READER_COMMITTEE | READER_DIRECTOR,
                                    .add = add};
