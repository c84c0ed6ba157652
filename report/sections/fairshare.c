#include "report/sections/fairshare.h"

#include "report/human.h"
#include "report/sections/fairshare_rows.h"

/* What fits a meeting. The CSV files hold the rest. */
enum { TREES_MAX = 4, CHART_ROWS = 12, LIST_ROWS = 6, TREND_SERIES = 6, TREE_ROWS = 40, FACTOR_ROWS = 12 };

/* One share tree. */
typedef struct {
    Review *review;
    Document *document;
    const Language *language;
    const FairshareTables *all;
    size_t row;       /* in `trees` */
    const char *name; /* of the cluster and queue */
    const Table *nodes, *headline;
} Page;

static Human ratio_in(const Table *table, size_t row, const char *column) {
    return human_ratio(table_cell(table, row, column).real);
}

static Human number_in(const Table *table, size_t row, const char *column) {
    return human_number(table_cell(table, row, column).real);
}

static Table *own_rows(const Page *page, const Table *table) {
    return rows_of_tree(table, table_cell(page->all->trees, page->row, "cluster").text,
                        table_cell(page->all->trees, page->row, "queue").text);
}

/* The finding concerns `column` CPU-hours of the first of `rows`. */
static void conclude(const Page *page, const Table *rows, const char *column, const char *text) {
    const double weight = table_cell(rows, 0, column).real / table_cell(page->all->trees, page->row, "all_hours").real;
    review_finding(page->review, weight, "%s", text);
    document_bullet(page->document, "%s", text);
}

static void draw_summary(const Page *page) {
    const Table *rows = page->headline;
    document_paragraph(
        page->document,
        tr(page->language, "%s CPU-hours were allocated. At the top of the tree, %s of %s stayed near their share and "
                           "%s went over; %s fell short while their jobs waited, and %s for want of demand."),
        number_in(page->all->trees, page->row, "alloc_cpu_hours").text, human_count(rows_count(rows, "near")).text,
        human_count((int64_t)table_row_count(rows)).text,
        human_count(rows_count(rows, "over") + rows_count(rows, "over_idle")).text,
        human_count(rows_count(rows, "under_waiting")).text, human_count(rows_count(rows, "under_no_demand")).text);
}

static void draw_findings(const Page *page, const Table *under, const Table *over) {
    if (table_row_count(under) > 0) {
        g_autofree char *text = g_strdup_printf(
            tr(page->language, "%s got %s of %s against a share of %s, while its jobs waited %s hours in all."),
            table_cell(under, 0, "name").text, ratio_in(under, 0, "allocated_share").text, page->name,
            ratio_in(under, 0, "entitled_share").text, number_in(under, 0, "wait_hours").text);
        conclude(page, under, "missed_cpu_hours", text);
    } else if (!page->all->personal) {
        document_bullet(page->document, "%s",
                        tr(page->language, "No account was under its share while its jobs waited."));
    }
    if (table_row_count(over) > 0) {
        const bool idle = g_str_equal(table_cell(over, 0, "verdict").text, "over_idle");
        g_autofree char *text = g_strdup_printf(
            idle ? tr(page->language, "%s got %s of %s against a share of %s, and left %s of its CPU time idle.")
                 : tr(page->language, "%s got %s of %s against a share of %s, which is %s CPU-hours more."),
            table_cell(over, 0, "name").text, ratio_in(over, 0, "allocated_share").text, page->name,
            ratio_in(over, 0, "entitled_share").text,
            (idle ? ratio_in(over, 0, "wasted_part") : number_in(over, 0, "excess_cpu_hours")).text);
        conclude(page, over, "excess_cpu_hours", text);
    }
}

static void draw_list(const Page *page, const char *title, const Table *rows, const char *columns) {
    if (table_row_count(rows) == 0)
        return;
    document_heading(page->document, 2, title);
    document_table(page->document, rows, columns, LIST_ROWS);
}

static void draw_shares(const Page *page) {
    g_autoptr(Table) under = rows_foremost(page->nodes, (const char *[]){"under_waiting", NULL}, "missed_cpu_hours");
    g_autoptr(Table) over = rows_foremost(page->nodes, (const char *[]){"over", "over_idle", NULL}, "excess_cpu_hours");
    g_autoptr(Table) idle = rows_foremost(page->nodes, NULL, "wasted_cpu_hours");
    if (!page->all->personal)
        draw_summary(page);
    draw_findings(page, under, over);
    document_chart(page->document, page->headline,
                   (Chart){CHART_BARS,
                           table_row_count(page->headline) > CHART_ROWS
                               ? tr(page->language, "Consumption, allocation and share of the largest")
                               : tr(page->language, "Consumption, allocation and share"),
                           "name", "consumed_share,allocated_share,entitled_share", CHART_ROWS});
    if (page->all->personal)
        return;
    draw_list(page, tr(page->language, "Under their share while their jobs waited"), under,
              "name,entitled_share,allocated_share,wait_hours,missed_cpu_hours");
    draw_list(page, tr(page->language, "Over their share"), over,
              "name,entitled_share,allocated_share,wait_hours,excess_cpu_hours");
    draw_list(page, tr(page->language, "Who left the most idle"), idle,
              "name,allocated_share,consumed_share,wasted_part,wasted_cpu_hours");
}

static void draw_trend(const Page *page) {
    g_autoptr(Table) trend = own_rows(page, page->all->trend);
    g_autoptr(GString) series = g_string_new(NULL);
    g_autoptr(Table) months = rows_by_month(trend, page->headline, TREND_SERIES, series);
    if (table_row_count(months) > 1 && table_row_count(page->headline) > (page->all->personal ? 0 : 1))
        document_chart(
            page->document, months,
            (Chart){CHART_LINES, tr(page->language, "Allocated share, month by month"), "month", series->str});
}

static void draw_suggestions(const Page *page) {
    g_autoptr(Table) suggestions = own_rows(page, page->all->suggestions);
    if (table_row_count(suggestions) == 0)
        return;
    draw_list(page, tr(page->language, "For decision: changes of shares"), suggestions,
              "name,entitled_share,allocated_share,current_shares,shares,suggestion");
    document_note(page->document,
                  tr(page->language, "Each has held for %s months in a row; the percentages are means over those. "
                                     "Nothing has been applied. To see the effect, run: %s"),
                  human_count(table_cell(suggestions, 0, "months").integer).text,
                  "jobledger fairshare --shares fairshare-suggestions.csv");
}

static void draw_tree(const Page *page, const char *title, const char *columns) {
    g_autoptr(Table) tree = rows_pruned(page->nodes, TREE_ROWS);
    document_heading(page->document, 2, title);
    document_table(page->document, tree, columns, 0);
    if (table_row_count(tree) < table_row_count(page->nodes))
        document_note(page->document, tr(page->language, "The largest accounts are shown. %s has all %s rows."),
                      "fairshare.csv", human_count((int64_t)table_row_count(page->nodes)).text);
}

/* The users that the scheduler serves last, who are the ones that ask why. */
static void draw_factors(const Page *page) {
    g_autoptr(Table) users = rows_last_served(page->nodes, FACTOR_ROWS);
    if (table_row_count(users) == 0)
        return;
    g_autoptr(GString) columns = g_string_new("user,account,rank");
    static const char *const factors[] = {"priority", "fairshare", "fairshare_points", "fairshare_used",
                                          "fairshare_used_points"};
    for (size_t i = 0; i < G_N_ELEMENTS(factors); i++)
        if (cell_is_known(table_cell(users, 0, factors[i]), &table_columns(users)[table_column(users, factors[i])]))
            g_string_append_printf(columns, ",%s", factors[i]);
    document_heading(page->document, 2,
                     page->all->personal ? tr(page->language, "Priority at the end of the period")
                                         : tr(page->language, "Served last at the end of the period"));
    document_table(page->document, users, columns->str, 0);
}

static void explain_algorithm(const Page *page, const char *algorithm) {
    const int64_t half_life = table_cell(page->all->trees, page->row, "half_life").integer;
    const char *name = g_str_equal(algorithm, "fair-tree") ? "Fair Tree" : algorithm;
    if (g_str_equal(algorithm, "lsf"))
        review_method(page->review,
                      tr(page->language, "%s: factors follow LSF's dynamic priority, with HIST_HOURS=%s."), page->name,
                      number_in(page->all->trees, page->row, "hist_hours").text);
    else if (half_life > 0)
        review_method(page->review,
                      tr(page->language, "%s: factors follow Slurm's %s algorithm, with a half-life of %s."),
                      page->name, name, human_seconds(half_life).text);
    else
        review_method(page->review, tr(page->language, "%s: factors follow Slurm's %s algorithm, without decay."),
                      page->name, name);
}

static char *tree_name(const Table *trees, size_t row, const Language *language) {
    const char *cluster = table_cell(trees, row, "cluster").text, *queue = table_cell(trees, row, "queue").text;
    if (queue)
        return g_strdup_printf(tr(language, "queue %s on %s"), queue, cluster);
    for (size_t i = 0; i < table_row_count(trees); i++)
        if (i != row && g_str_equal(table_cell(trees, i, "cluster").text, cluster))
            return g_strdup_printf(tr(language, "the other queues on %s"), cluster);
    return g_strdup(cluster);
}

static void draw_one(Page page) {
    const char *algorithm = table_cell(page.all->trees, page.row, "algorithm").text;
    g_autofree char *name = tree_name(page.all->trees, page.row, page.language);
    g_autofree char *title = g_strdup_printf(tr(page.language, "Fairshare: %s"), name);
    g_autoptr(Table) nodes = own_rows(&page, page.all->nodes);
    g_autoptr(Table) headline = rows_headline(nodes);
    page.name = name;
    page.nodes = nodes;
    page.headline = headline;
    document_heading(page.document, algorithm || page.row == 0 ? 1 : 2, title);
    if (!algorithm) {
        document_paragraph(page.document, "%s",
                           tr(page.language, "No share tree covers these jobs, so only their usage is shown."));
        document_table(page.document, headline, "name,allocated_share,consumed_share,alloc_cpu_hours,wait_hours",
                       CHART_ROWS);
        draw_trend(&page);
        return;
    }
    draw_shares(&page);
    draw_trend(&page);
    draw_suggestions(&page);
    draw_tree(&page, tr(page.language, "The share tree"),
              "name,own_shares,entitled_share,allocated_share,consumed_share,wait_hours,verdict");
    draw_factors(&page);
    explain_algorithm(&page, algorithm);
}

static void draw_caveats(Review *review, const Table *caveats) {
    for (size_t row = 0; row < table_row_count(caveats); row++)
        document_note(review_body(review), tr(review_language(review), table_cell(caveats, row, "format").text),
                      table_cell(caveats, row, "cluster").text, table_cell(caveats, row, "detail").text);
}

void fairshare_page(Review *review, const FairshareTables *tables) {
    const Language *language = review_language(review);
    const size_t count = table_row_count(tables->trees);
    if (count == 0)
        return;
    review_method(review, "%s",
                  tr(language, "Entitled is an account's part of all shares. Allocated is its part of the usage that "
                               "the scheduler charged, with billing weights and QOS factors. Consumed is its part of "
                               "the CPU time really used; a job that was not measured, or was killed, counts as fully "
                               "used. Hours missed are the part of a shortfall that its waiting jobs could have "
                               "filled. Fairshare by use is the Fair Tree factor worked out from consumed time."));
    for (size_t row = 0; row < MIN(count, TREES_MAX); row++)
        draw_one((Page){review, review_body(review), language, tables, row});
    if (count > TREES_MAX)
        document_note(review_body(review), tr(language, "The busiest share trees are shown. %s has all %s."),
                      "fairshare.csv", human_count((int64_t)count).text);
    draw_caveats(review, tables->caveats);
    review_csv(review, "fairshare", tables->nodes);
    review_csv(review, "fairshare-trend", tables->trend);
    review_csv(review, "fairshare-suggestions", tables->suggestions);
}
