/* What a leader's group, or one user, ran. */
#include "analyze/usage/own_usage.h"
#include "cli/section.h"
#include "report/text/human.h"

enum { PEOPLE_SHOWN = 20, ROWS_SHOWN = 6 };

typedef struct {
    Review *review;
    const Language *language;
    Table *tables[OWN_TABLE_COUNT];
} OwnPage;

/* NAN without an earlier period; a total is 0 if nothing ran in it. */
static double figure_in(const Table *summary, const char *column, TileKind kind) {
    if (summary && table_row_count(summary) == 0 && kind != TILE_EFFICIENCY)
        return 0;
    return table_number(summary, 0, column);
}

static bool has_gpus(const OwnPage *page) {
    return table_real(page->tables[OWN_NOW], 0, "gpu_hours") > 0;
}

static void write_figures(const OwnPage *page) {
    static const struct {
        TileKind kind;
        const char *column, *label;
    } FIGURES[] = {
        {TILE_HOURS, "alloc_cpu_hours", N_("Allocated CPU-hours")},
        {TILE_HOURS, "gpu_hours", N_("GPU-hours")},
        {TILE_EFFICIENCY, "cpu_efficiency", N_("CPU efficiency")},
        {TILE_EFFICIENCY, "mem_efficiency", N_("Memory efficiency")},
        {TILE_COUNT, "jobs", N_("Jobs")},
    };
    g_autoptr(Tiles) tiles = tiles_new(page->language, review_subject(page->review)->partial);
    size_t count = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(FIGURES) && count < 4; i++) {
        const double now = figure_in(page->tables[OWN_NOW], FIGURES[i].column, FIGURES[i].kind);
        if (isnan(now) || (FIGURES[i].kind == TILE_HOURS && now == 0))
            continue;
        tiles_add(tiles, (Tile){FIGURES[i].kind, tr(page->language, FIGURES[i].label), now,
                                figure_in(page->tables[OWN_BEFORE], FIGURES[i].column, FIGURES[i].kind)});
        count++;
    }
    tiles_draw(tiles, review_body(page->review));
    if (page->tables[OWN_BEFORE])
        review_note_comparison(page->review, review_body(page->review));
}

/* A table of one row would repeat the figures, unless it says who that was. */
static void write_usage(const OwnPage *page, OwnTable kind, const char *key, const char *title) {
    const Table *table = page->tables[kind];
    const bool people = kind == OWN_USERS;
    if (table_row_count(table) < 2 && !(people && table_text(table, 0, key)))
        return;
    g_autofree char *columns = g_strconcat(key, ",jobs,alloc_cpu_hours,alloc_share", has_gpus(page) ? ",gpu_hours" : "",
                                           ",idle_cpu_hours,cpu_efficiency,mem_efficiency", NULL);
    document_heading(review_body(page->review), 2, tr(page->language, title));
    document_table(review_body(page->review), table, columns, people ? PEOPLE_SHOWN : ROWS_SHOWN);
}

static void write_group(const OwnPage *page) {
    write_usage(page, OWN_USERS, "user", N_("Who used what"));
    write_usage(page, OWN_PROJECTS, "project", N_("Usage by project"));
    if (table_row_count(page->tables[OWN_TIMELINE]) > 1)
        document_chart(review_body(page->review), page->tables[OWN_TIMELINE],
                       (Chart){CHART_STACKED_COLUMNS, tr(page->language, "Allocated and used CPUs over time"), "from",
                               "busy_cpus,idle_cpus,unmeasured_cpus", 0, COLOURS_USE});
}

static void write_user(const OwnPage *page) {
    Document *body = review_body(page->review);
    write_usage(page, OWN_PROJECTS, "project", N_("Usage by project"));
    write_usage(page, OWN_QUEUES, "queue", N_("Usage by queue"));
    if (table_row_count(page->tables[OWN_OUTCOMES]) > 1) {
        document_heading(body, 2, tr(page->language, "How jobs ended"));
        document_table(body, page->tables[OWN_OUTCOMES], "state,jobs,alloc_cpu_hours,alloc_share", 0);
    }
    if (table_row_count(page->tables[OWN_JOBS]) > 0) {
        document_heading(body, 2, tr(page->language, "Largest jobs"));
        document_table(body, page->tables[OWN_JOBS],
                       "job_id,name,start,elapsed_seconds,cpus,gpus,cpu_efficiency,mem_efficiency,state", 0);
    }
}

static void write_files(const OwnPage *page) {
    static const struct {
        OwnTable kind;
        const char *name, *title;
    } FILES[] = {
        {OWN_USERS, "efficiency-by-user", N_("Usage by user")},
        {OWN_PROJECTS, "efficiency-by-project", N_("Usage by project")},
        {OWN_QUEUES, "efficiency-by-queue", N_("Usage by queue")},
        {OWN_OUTCOMES, "outcomes", N_("How jobs ended")},
        {OWN_JOBS, "largest-jobs", N_("Largest jobs")},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(FILES); i++)
        if (page->tables[FILES[i].kind])
            review_table(page->review, FILES[i].name, tr(page->language, FILES[i].title), page->tables[FILES[i].kind]);
}

static void write_page(const OwnPage *page) {
    Document *body = review_body(page->review);
    document_heading(body, 1, tr(page->language, "Usage and efficiency"));
    if (table_row_count(page->tables[OWN_NOW]) == 0) {
        document_paragraph(body, "%s", tr(page->language, "The records hold no job that ran in this period."));
        return;
    }
    write_figures(page);
    if (table_real(page->tables[OWN_NOW], 0, "measured_share") > 0)
        document_note(body,
                      tr(page->language,
                         "Efficiency is the part of the allocated CPU time, or at the peak of the allocated "
                         "memory, that jobs used. It was measured for %s of the CPU time."),
                      human_ratio(table_real(page->tables[OWN_NOW], 0, "measured_share")).text);
    if (review_reader(page->review) == READER_USER)
        write_user(page);
    else
        write_group(page);
}

static void add_own(const void *usage, G_GNUC_UNUSED const Scope *own, Review *review) {
    OwnPage page = {review, review_language(review)};
    for (OwnTable kind = 0; kind < OWN_TABLE_COUNT; kind++)
        page.tables[kind] = own_usage_table(usage, kind, review_subject(review)->value);
    write_files(&page);
    write_page(&page);
    for (OwnTable kind = 0; kind < OWN_TABLE_COUNT; kind++)
        table_free(page.tables[kind]);
}

static void *gather(const Readership *readership, GError **error) {
    return own_usage_new(readership->scope, readership->key, readership->before, readership->reader == READER_USER,
                         error);
}

const Section own_usage_section = {N_("Efficiency"), .readers = READERS_OF_THEIR_OWN,
                                   .own = {30, gather, add_own, (GDestroyNotify)own_usage_free}};
