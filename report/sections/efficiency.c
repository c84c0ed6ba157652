#include "report/human.h"
#include "report/sections/overview.h"

enum { BARS_SHOWN = 10, ROWS_SHOWN = 40 };

/* The timeline under labels that fit the length of its slices. */
static Table *labelled_timeline(const Table *timeline, const Zone *zone) {
    const size_t count = table_column_count(timeline), rows = table_row_count(timeline);
    const int64_t length =
        rows ? table_cell(timeline, rows / 2, "to").integer - table_cell(timeline, rows / 2, "from").integer : 0;
    g_autofree Column *columns = g_memdup2(table_columns(timeline), count * sizeof(Column));
    columns[0].type = COLUMN_TEXT;
    Table *labelled = table_new(columns, count);
    for (size_t row = 0; row < rows; row++) {
        g_autofree Cell *cells = g_memdup2(table_row(timeline, row), count * sizeof(Cell));
        Human label = human_time(cells[0].integer, zone);
        if (length > HOUR)
            calendar_label(zone, length > 2 * DAY ? BY_MONTH : BY_DAY, cells[0].integer, label.text);
        cells[0].text = label.text;
        table_add(labelled, cells);
    }
    return labelled;
}

static void write_over_time(Review *review, const Overview *overview) {
    const Language *language = review_language(review);
    Document *body = review_body(review);
    g_autoptr(Table) timeline = labelled_timeline(overview->timeline, review_zone(review));
    document_chart(body, timeline,
                   (Chart){CHART_STACKED_COLUMNS, tr(language, "Allocated and used CPUs over time"), "from",
                           "busy_cpus,idle_cpus,unmeasured_cpus", 0, COLOURS_USE});
    document_chart(body, overview->spread,
                   (Chart){CHART_COLUMNS, tr(language, "Measured jobs by their CPU efficiency"), "cpu_efficiency_band",
                           "alloc_share,job_share", 0, COLOURS_SHADES});
    document_chart(
        body, overview->outcomes,
        (Chart){CHART_BARS, tr(language, "How jobs ended"), "state", "alloc_share,job_share", 0, COLOURS_SHADES});
}

static void write_idle(Review *review, const Overview *overview) {
    const Language *language = review_language(review);
    Document *body = review_body(review);
    const double idle = table_cell(overview->summary, 0, "idle_cpu_hours").real;
    if (!(idle > 0))
        return;
    document_heading(body, 2, tr(language, "Idle CPUs"));
    document_paragraph(body,
                       tr(language,
                          "Of %s idle CPU-hours, %s were avoidable: users chose to ask for those CPUs. "
                          "Only these count towards any ranking. Nobody is blamed for whole nodes or hyper-threads "
                          "that a job had to take, for GPU jobs, or for a measurement that is in doubt."),
                       human_number(idle).text,
                       human_number(table_cell(overview->summary, 0, "attributable_idle_cpu_hours").real).text);
    if (table_row_count(overview->projects) > 1)
        document_chart(body, overview->wasteful_projects,
                       (Chart){CHART_BARS, tr(language, "Avoidable idle CPU-hours by project"), "project",
                               "attributable_idle_cpu_hours", BARS_SHOWN, COLOURS_WASTE});
    if (table_row_count(overview->users) > 1)
        document_chart(body, overview->wasteful_users,
                       (Chart){CHART_BARS, tr(language, "Avoidable idle CPU-hours by user"), "user",
                               "attributable_idle_cpu_hours", BARS_SHOWN, COLOURS_WASTE});
}

static void write_table(Review *review, const Overview *overview, const Table *table, const char *key,
                        const char *heading) {
    if (table_row_count(table) == 1 && !table_cell(table, 0, key).text)
        return; /* the export does not have this column */
    const bool clusters = table_has_column(table, "cluster") && table_row_count(overview->clusters) > 1;
    g_autoptr(GString) columns = g_string_new(clusters ? "cluster," : "");
    g_string_append_printf(columns, "%s,jobs,alloc_cpu_hours,alloc_share", key);
    static const char *const IF_KNOWN[] = {"idle_cpu_hours", "cpu_efficiency", "mem_efficiency", "time_limit_use"};
    for (size_t i = 0; i < G_N_ELEMENTS(IF_KNOWN); i++)
        if (!isnan(table_cell(overview->summary, 0, IF_KNOWN[i]).real))
            g_string_append_printf(columns, ",%s", IF_KNOWN[i]);
    if (table_cell(overview->summary, 0, "gpu_hours").real > 0)
        g_string_append(columns, ",gpu_hours");
    document_heading(review_body(review), 2, heading);
    document_table(review_body(review), table, columns->str, ROWS_SHOWN);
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

void efficiency_write(Review *review, const Overview *overview) {
    const Language *language = review_language(review);
    review_csv(review, "efficiency-by-user", overview->users);
    review_csv(review, "efficiency-by-project", overview->projects);
    review_csv(review, "efficiency-by-queue", overview->queues);
    review_csv(review, "efficiency-by-cluster", overview->clusters);
    review_csv(review, "cpus-over-time", overview->timeline);
    review_csv(review, "efficiency-spread", overview->spread);
    review_csv(review, "outcomes", overview->outcomes);
    if (table_row_count(overview->users) == 0)
        return;
    document_heading(review_body(review), 1, tr(language, "Usage and efficiency"));
    write_over_time(review, overview);
    write_idle(review, overview);
    write_table(review, overview, overview->queues, "queue", tr(language, "Usage by queue"));
    write_table(review, overview, overview->projects, "project", tr(language, "Usage by project"));
    write_table(review, overview, overview->users, "user", tr(language, "Usage by user"));
    write_method(review, overview);
}
