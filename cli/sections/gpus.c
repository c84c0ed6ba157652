/* The review's section on how busy the allocated GPUs were. */
#include "analyze/usage/usage.h"
#include "cli/section.h"
#include "report/text/human.h"

enum { ROWS_SHOWN = 10, OWN_ROWS_SHOWN = 5 };

typedef struct {
    Table *whole, *before; /* one row for `gpu`, or none */
    Table *types, *projects, *project_types, *users;
} GpuTables;

static void gpu_tables_clear(GpuTables *tables) {
    table_free(tables->whole);
    table_free(tables->before);
    table_free(tables->types);
    table_free(tables->projects);
    table_free(tables->project_types);
    table_free(tables->users);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(GpuTables, gpu_tables_clear)

static bool load_tables(const Scope *scope, const Review *review, GpuTables *tables, GError **error) {
    const Pricer *pricer;
    if (!lists_pricer(scope, &pricer, error))
        return false;
    const struct {
        Table **table;
        const char *by, *key, *resources;
    } wanted[] = {
        {&tables->whole, NULL, "resource", "gpu"},
        {&tables->projects, "project", "resource", "gpu"},
        {&tables->types, "cluster", "gpu_type", USAGE_GPU_TYPES},
        {&tables->project_types, "project", "gpu_type", USAGE_GPU_TYPES},
        {&tables->users, "user,project", "gpu_type", USAGE_GPU_TYPES},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(wanted); i++) {
        *wanted[i].table =
            usage_idle_table(scope, (UsageQuery){wanted[i].by, wanted[i].resources, pricer}, wanted[i].key, error);
        if (!*wanted[i].table)
            return false;
    }
    Scope before;
    if (!section_before(scope, review, &before))
        return true;
    tables->before = usage_idle_table(&before, (UsageQuery){NULL, "gpu"}, "resource", error);
    return tables->before != NULL;
}

static bool is_peak(const Table *whole) {
    return g_strcmp0(table_text(whole, 0, "basis"), resource_bases[BASIS_PEAK].word) == 0;
}

/* The caller frees it. */
static char *summary_of(const Scope *scope, const Language *language, const Table *whole) {
    const Human held = human_number(table_number(whole, 0, "alloc_hours"));
    const Human idle = human_number(table_number(whole, 0, "idle_hours"));
    if (isnan(table_number(whole, 0, "efficiency")))
        return g_strdup_printf(
            tr(language, "Jobs held %s GPU-hours, and the data do not say how busy those GPUs were."), held.text);
    GString *words = g_string_new("");
    g_string_printf(words,
                    is_peak(whole) ? tr(language, "Of the %s GPU-hours that jobs held, at least %s were idle.")
                                   : tr(language, "Of the %s GPU-hours that jobs held, %s were idle."),
                    held.text, idle.text);
    if (table_text(whole, 0, "idle_amount"))
        g_string_append_printf(
            words, tr(language, " At list price that is %s."),
            human_money(table_text(whole, 0, "idle_amount"), settings_text(scope->settings, "billing.currency")).text);
    if (table_number(whole, 0, "measured_share") < 0.9)
        g_string_append_printf(words, tr(language, " Only %s of the GPU-hours were measured."),
                               human_ratio(table_number(whole, 0, "measured_share")).text);
    return g_string_free(words, false);
}

static void offer_news(Review *review, const GpuTables *tables, const char *summary) {
    const Language *language = review_language(review);
    const Table *whole = tables->whole;
    const double all = review_stake_of_resource(review, "gpu"), efficiency = table_real(whole, 0, "efficiency");
    double before = table_number(tables->before, 0, "efficiency");
    /* A mean set against the period before's peak would be no news. */
    if (!isnan(before) && is_peak(tables->before) != is_peak(whole))
        before = NAN;
    const char *label = is_peak(whole) ? tr(language, "GPU efficiency at peak") : tr(language, "GPU efficiency");
    review_tile(review, (Tile){TILE_EFFICIENCY, label, efficiency, before, all});
    /* What is not measured could all be idle, and could all be busy. */
    const double stake = isnan(efficiency) ? all / 4 : review_stake(review, "gpu", table_real(whole, 0, "idle_hours"));
    review_finding(review, stake, "%s", summary);
}

/* With `keys` first, and without the columns that would hold only dashes, or no hours. */
static void draw_table(Document *body, const Table *table, const char *keys, size_t rows) {
    static const char *const COLUMNS[] = {"gpu_type",      "alloc_hours",    "used_hours", "idle_hours",
                                          "efficiency",    "measured_share", "basis",      "gpu_mem_peak_bytes",
                                          "gpu_mem_share", "idle_amount"};
    g_autoptr(GString) columns = g_string_new(keys);
    for (size_t i = 0; i < G_N_ELEMENTS(COLUMNS); i++) {
        const bool of_hours = g_str_has_suffix(COLUMNS[i], "_hours");
        if (of_hours ? table_any_positive(table, COLUMNS[i]) : table_knows(table, COLUMNS[i]))
            g_string_append_printf(columns, "%s%s", columns->len ? "," : "", COLUMNS[i]);
    }
    document_table(body, table, columns->str, rows);
}

static void draw_notes(Review *review, const GpuTables *tables) {
    const Language *language = review_language(review);
    Document *body = review_body(review);
    if (is_peak(tables->whole))
        document_note(body, "%s",
                      tr(language, "Where the basis is a peak, a run counts as that busy throughout. Its true use was "
                                   "lower, and more was idle."));
    if (isnan(table_number(tables->whole, 0, "efficiency")) && review_reader(review) == READER_COMMITTEE)
        document_note(body, "%s",
                      tr(language, "Slurm records the use of GPUs when AccountingStorageTRES has gres/gpu and "
                                   "gres.conf has AutoDetect=nvml or rsmi. LSF needs NVIDIA DCGM."));
    if (table_knows(tables->types, "gpu_mem_peak_bytes") && !table_knows(tables->types, "gpu_mem_share") &&
        review_reader(review) == READER_COMMITTEE)
        document_note(
            body, "%s",
            tr(language,
               "To see GPU memory against the card's, give each type's size under [gpu_memory] in the settings."));
    review_method(
        review, "%s",
        tr(language,
           "A GPU's use is the mean from Jobstats or LSF where there is one, else the peak that Slurm recorded. A "
           "run's GPUs share its use equally. Peak GPU memory is each run's peak on one GPU, averaged by GPU-hours."));
}

static void draw(Review *review, const GpuTables *tables, const char *summary) {
    const Language *language = review_language(review);
    Document *body = review_body(review);
    document_heading(body, 1, tr(language, "GPU use"));
    document_paragraph(body, "%s", summary);
    draw_table(body, tables->types, "cluster", 0);
    if (table_row_count(tables->projects) > 1)
        document_chart(body, tables->projects,
                       (Chart){CHART_STACKED_BARS, tr(language, "GPU-hours by project"), "project",
                               "used_hours,idle_hours,unmeasured_hours", ROWS_SHOWN, COLOURS_USE});
    if (review_reader(review) == READER_COMMITTEE) {
        document_heading(body, 2,
                         table_any_positive(tables->users, "idle_hours") ? tr(language, "Who left GPUs idle")
                                                                         : tr(language, "Who held GPUs"));
        draw_table(body, tables->users, "user,project", ROWS_SHOWN);
    }
    draw_notes(review, tables);
}

static bool add(const Scope *scope, Review *review, GError **error) {
    const Language *language = review_language(review);
    g_auto(GpuTables) tables = {0};
    if (!load_tables(scope, review, &tables, error))
        return false;
    review_table(review, "gpu-types", tr(language, "GPUs by type"), tables.types);
    review_table(review, "gpu-projects", tr(language, "GPUs by project"), tables.project_types);
    review_table(review, "gpu-users", tr(language, "GPUs by user"), tables.users);
    if (!table_any_positive(tables.whole, "alloc_hours"))
        return true;
    g_autofree char *summary = summary_of(scope, language, tables.whole);
    offer_news(review, &tables, summary);
    draw(review, &tables, summary);
    return true;
}

static void *gather(const Readership *readership, GError **error) {
    const Pricer *pricer;
    g_autofree char *by = g_strconcat("user,", readership->key, NULL);
    if (!lists_pricer(readership->scope, &pricer, error))
        return NULL;
    return usage_idle_table(readership->scope, (UsageQuery){by, USAGE_GPU_TYPES, pricer}, "gpu_type", error);
}

static void add_own(const void *gathered, G_GNUC_UNUSED const Scope *own, Review *review) {
    const Language *language = review_language(review);
    g_autoptr(Table) rows = review_own_rows(review, gathered);
    if (!table_any_positive(rows, "idle_hours"))
        return;
    document_heading(review_body(review), 1, tr(language, "GPU use"));
    draw_table(review_body(review), rows, review_reader(review) == READER_LEADER ? "user" : "", OWN_ROWS_SHOWN);
}

const Section gpus_section = {N_("GPU use"), .place = 320,
                              .readers = READER_COMMITTEE | READER_DIRECTOR | READERS_OF_THEIR_OWN, .add = add,
                              .own = {35, gather, add_own, (GDestroyNotify)table_free}};
