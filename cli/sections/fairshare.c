/* The review's fairshare pages, findings and CSV files. */
#include "analyze/fairshare/fairshare.h"
#include "cli/section.h"
#include "report/document/grid.h"
#include "report/review/fairshare_rows.h"
#include "report/text/human.h"

/* What fits a meeting. The CSV files hold the rest. */
enum { CHART_ROWS = 8, LIST_ROWS = 6, TREE_ROWS = 30, FACTOR_ROWS = 8, FOLDED_ROWS = 25 };

#define OWN_PAGES_FROM 0.25 /* of its cluster's CPU time: a queue's tree with less is one row of a table */
#define EXCESS_WEIGHT 0.25  /* going over a share harms nobody by itself */

/* One share tree. */
typedef struct {
    Review *review;
    Document *document;
    const Language *language;
    const Fairshare *all;
    bool personal; /* the tables hold one user or project, who is not to be ranked against anyone */
    bool whole;    /* they hold every member of each tree */
    size_t row;    /* in `trees` */
    char *name;    /* of the cluster and queue */
    Table *nodes, *headline;
    Table *under, *over; /* the accounts that missed the most while they waited, and that went furthest over */
} Page;

static Human ratio_in(const Table *table, size_t row, const char *column) {
    return human_ratio(table_real(table, row, column));
}

static Human number_in(const Table *table, size_t row, const char *column) {
    return human_number(table_real(table, row, column));
}

static Human count_in(const Table *table, size_t row, const char *column) {
    return human_count(table_integer(table, row, column));
}

static Table *own_rows(const Page *page, const Table *table) {
    g_autoptr(Table) of_cluster = table_where(table, "cluster", table_text(page->all->trees, page->row, "cluster"));
    return table_where(of_cluster, "queue", table_text(page->all->trees, page->row, "queue"));
}

/* Each takes the name, the months, the allocated and the entitled share, and the shares now and as suggested. */
static const Label DECISIONS[] = {
    {"raise",
     N_("%s: raise its shares? In the last %s months it got %s against a share of %s, and more work was waiting. "
        "Shares now %s, suggested %s.")},
    {"lower", N_("%s: lower its shares? In the last %s months it took %s against a share of %s, and hardly waited. "
                 "Shares now %s, suggested %s.")},
    {"check_queue",
     N_("%s: have the administrators find what delays its jobs? In the last %s months it got %s against a share "
        "of %s while work was waiting. It does not get the shares that it has, so more may not help.")},
    {"check_limits", N_("%s: ease its limits? In the last %s months it got %s against a share of %s, because limits or "
                        "licences held its jobs back.")},
    {"cut_waste",
     N_("%s: ask it to request fewer CPUs? In the last %s months it got %s against a share of %s, and left most "
        "of that idle.")},
};

static Human hours_in(const Page *page, const Table *rows, size_t row, const char *column) {
    return human_duration(llround(fabs(table_real(rows, row, column)) * HOUR), page->language);
}

/* What a replay of the period says of the change, or NULL. The caller frees it. */
static char *about_effect(const Page *page, const Table *rows, size_t row) {
    const Language *language = page->language;
    const double change = table_real(rows, row, "wait_change_hours");
    const char *other = table_text(rows, row, "most_affected");
    if (isnan(change))
        return NULL;
    g_autofree char *own = NULL;
    if (table_real(rows, row, "wait_change_low_hours") * table_real(rows, row, "wait_change_high_hours") <= 0)
        own = g_strdup(tr(language, "A replay shows no clear change in its waits."));
    else
        own = g_strdup_printf(change < 0 ? tr(language, "In a replay, its mean wait of %s falls by about %s.")
                                         : tr(language, "In a replay, its mean wait of %s grows by about %s."),
                              hours_in(page, rows, row, "wait_hours").text,
                              hours_in(page, rows, row, "wait_change_hours").text);
    if (!other)
        return g_steal_pointer(&own);
    g_autofree char *others = g_strdup_printf(table_real(rows, row, "most_affected_change_hours") < 0
                                                  ? tr(language, "Jobs of %s would wait about %s less.")
                                                  : tr(language, "Jobs of %s would wait about %s longer."),
                                              other, hours_in(page, rows, row, "most_affected_change_hours").text);
    return g_strdup_printf(tr(language, "%s %s"), own, others);
}

static void draw_decision(const Page *page, const char *name, const Table *rows, size_t row) {
    for (const Label *decision = DECISIONS; decision < DECISIONS + G_N_ELEMENTS(DECISIONS); decision++) {
        if (!g_str_equal(decision->word, table_text(rows, row, "suggestion")))
            continue;
        g_autofree char *question =
            g_strdup_printf(tr(page->language, decision->title), name, count_in(rows, row, "months").text,
                            ratio_in(rows, row, "allocated_share").text, ratio_in(rows, row, "entitled_share").text,
                            count_in(rows, row, "current_shares").text, count_in(rows, row, "shares").text);
        g_autofree char *effect = about_effect(page, rows, row);
        document_bullet(page->document, effect ? tr(page->language, "%s %s") : "%s", question, effect);
    }
}

static void draw_decisions(const Page *page) {
    g_autoptr(Table) rows = own_rows(page, page->all->suggestions);
    const Table *trees = page->all->trees;
    const size_t count = table_row_count(rows);
    if (count == 0 && page->personal)
        return;
    document_heading(page->document, 2, tr(page->language, "For decision"));
    const size_t shown = grid_rows_shown(rows, LIST_ROWS);
    for (size_t row = 0; row < shown; row++)
        draw_decision(page, table_text(rows, row, "name"), rows, row);
    if (count > shown)
        document_note(page->document, tr(page->language, "The largest accounts are shown. %s has all %s rows."),
                      "fairshare-suggestions.csv", human_count((int64_t)count).text);
    if (count > 0)
        document_note(
            page->document,
            tr(page->language, "Nothing has been applied. To see what the suggested shares would do, run: %s"),
            "jobledger whatif --with fairshare-suggestions.csv --by project");
    else
        document_paragraph(page->document,
                           table_integer(trees, page->row, "months") < table_integer(trees, page->row, "months_needed")
                               ? tr(page->language,
                                    "Nothing yet. A change is suggested once a pattern has held for %s months, and "
                                    "the ledger has fewer.")
                               : tr(page->language, "Nothing. No account has needed a change for %s months in a row."),
                           count_in(trees, page->row, "months_needed").text);
}

static void draw_summary(const Page *page) {
    const Table *rows = page->headline;
    document_paragraph(
        page->document,
        tr(page->language,
           "%s CPU-hours were allocated. At the top of the tree, %s of %s stayed near their share, %s "
           "went over and %s fell short. Going over is no fault while others leave their share unused."),
        number_in(page->all->trees, page->row, "alloc_cpu_hours").text,
        human_count(fairshare_rows_count(rows, "near")).text, human_count((int64_t)table_row_count(rows)).text,
        human_count(fairshare_rows_count(rows, "over")).text, human_count(fairshare_rows_count(rows, "under")).text);
}

/* These two describe the first of `rows`, or give NULL. The caller frees the text. */
static char *about_under(const Page *page, const Table *rows) {
    if (table_row_count(rows) == 0)
        return NULL;
    return g_strdup_printf(tr(page->language, "%s was short-changed: it got %s of %s against a share of %s, while its "
                                              "waiting jobs could have used %s CPU-hours more."),
                           table_text(rows, 0, "name"), ratio_in(rows, 0, "allocated_share").text, page->name,
                           ratio_in(rows, 0, "entitled_share").text, number_in(rows, 0, "missed_cpu_hours").text);
}

static char *about_over(const Page *page, const Table *rows) {
    if (table_row_count(rows) == 0)
        return NULL;
    const bool idle = g_str_equal(table_text(rows, 0, "verdict"), "over_idle");
    return g_strdup_printf(
        idle ? tr(page->language, "%s got %s of %s against a share of %s, and left %s of its CPU time idle.")
             : tr(page->language, "%s got %s of %s against a share of %s, which is %s CPU-hours more."),
        table_text(rows, 0, "name"), ratio_in(rows, 0, "allocated_share").text, page->name,
        ratio_in(rows, 0, "entitled_share").text,
        (idle ? ratio_in(rows, 0, "wasted_part") : number_in(rows, 0, "excess_cpu_hours")).text);
}

/* On page one the two sides are one finding, so that neither is shown without the other. */
static void offer_finding(const Page *page) {
    g_autofree char *loser = about_under(page, page->under), *winner = about_over(page, page->over);
    const double missed = fmax(table_number(page->under, 0, "missed_cpu_hours"), 0);
    const double hours = missed + fmax(table_number(page->over, 0, "excess_cpu_hours"), 0) * EXCESS_WEIGHT;
    /* A share is of the whole cluster, so the price of a CPU-hour would understate it. */
    const double stake = hours / table_real(page->all->trees, page->row, "all_hours");
    if (loser && winner)
        review_finding(page->review, stake, tr(page->language, "%s %s"), loser, winner);
    else if (loser || winner)
        review_finding(page->review, stake, "%s", loser ? loser : winner);
}

static void draw_outliers(const Page *page) {
    g_autoptr(Table) whole = table_copy(page->under);
    g_autoptr(Table) excerpt = table_new_like(page->under);
    table_add_rows(whole, page->over, SIZE_MAX);
    table_add_rows(excerpt, page->under, grid_rows_shown(page->under, LIST_ROWS));
    table_add_rows(excerpt, page->over, grid_rows_shown(page->over, LIST_ROWS));
    if (table_row_count(whole) == 0)
        return;
    document_heading(page->document, 2, tr(page->language, "Furthest from their share"));
    document_excerpt(page->document, whole, excerpt,
                     "name,entitled_share,allocated_share,excess_cpu_hours,missed_cpu_hours,wasted_part,verdict");
}

static void draw_shares(const Page *page) {
    const bool personal = page->personal;
    document_heading(page->document, 2, tr(page->language, "Who got what"));
    if (!personal)
        draw_summary(page);
    if (!personal && table_row_count(page->under) == 0 && !isnan(table_real(page->nodes, 0, "wait_hours")))
        document_paragraph(page->document, "%s",
                           tr(page->language, "No account was kept from its share by waiting for room."));
    document_chart(page->document, page->headline,
                   (Chart){CHART_BARS,
                           table_row_count(page->headline) > CHART_ROWS
                               ? tr(page->language, "Consumption, allocation and share of the largest")
                               : tr(page->language, "Consumption, allocation and share"),
                           "name", "consumed_share,allocated_share,entitled_share", CHART_ROWS, COLOURS_SHADES});
    /* A small tree is shown whole below, with the same figures. */
    if (!personal && table_row_count(page->nodes) > TREE_ROWS / 2)
        draw_outliers(page);
}

static void draw_trend(const Page *page) {
    g_autoptr(Table) trend = own_rows(page, page->all->trend);
    g_autoptr(Table) months = fairshare_rows_by_month(trend, page->headline);
    if (table_row_count(months) > 1 && table_row_count(page->headline) > (page->personal ? 0 : 1))
        document_chart(page->document, months,
                       (Chart){CHART_LINES, tr(page->language, "Allocated share, month by month"), "month"});
}

static void draw_tree(const Page *page) {
    g_autoptr(Table) excerpt = fairshare_rows_pruned(page->nodes, grid_rows_shown(page->nodes, TREE_ROWS));
    document_heading(page->document, 2, tr(page->language, "The share tree"));
    document_excerpt(page->document, page->nodes, excerpt,
                     "name,own_shares,entitled_share,allocated_share,consumed_share,wait_hours,verdict");
}

/* The users that the scheduler serves last, who are the ones that ask why. */
static void draw_factors(const Page *page) {
    g_autoptr(Table) users = fairshare_rows_last_served(page->nodes, page->whole);
    if (table_row_count(users) == 0)
        return;
    g_autoptr(Table) excerpt = table_new_like(users);
    table_add_rows(excerpt, users, grid_rows_shown(users, FACTOR_ROWS));
    document_heading(page->document, 2,
                     page->personal ? tr(page->language, "Priority at the end of the period")
                                    : tr(page->language, "Served last at the end of the period"));
    document_table(page->document, users,
                   "user,account,rank,priority,fairshare,fairshare_points,fairshare_used,rank_by_use", FACTOR_ROWS);
    if (table_knows(excerpt, "rank_by_use"))
        document_note(page->document, "%s",
                      tr(page->language, "Fairshare by use is shown where counting only the CPU time really used would "
                                         "change a user's rank."));
}

static void explain_terms(Review *review, const Language *language) {
    review_method(review, "%s",
                  tr(language, "Entitled is an account's part of all shares. Allocated is its part of the usage that "
                               "the scheduler charged, with billing weights and QOS factors. Consumed is its part of "
                               "the CPU time really used; a job that was not measured, or was killed, counts as fully "
                               "used, and a dash means that most was not measured. Fairshare by use is the Fair Tree "
                               "factor worked out from consumed time."));
    review_method(
        review, "%s",
        tr(language,
           "CPU-hours missed are the part of a shortfall that waiting jobs could have filled: each job's CPUs "
           "times its wait, up to its own length. Holds, dependencies, begin times and waits under five minutes do not "
           "count. "
           "Waiting is given as the cause of a shortfall only if it explains at least half."));
}

static void explain_algorithm(const Page *page, const char *algorithm) {
    const int64_t half_life = table_integer(page->all->trees, page->row, "half_life");
    const char *name = g_str_equal(algorithm, "fair-tree") ? "Fair Tree" : algorithm;
    if (g_str_equal(algorithm, "lsf"))
        review_method(page->review,
                      tr(page->language, "For %s, factors follow LSF's dynamic priority, with HIST_HOURS=%s."),
                      page->name, number_in(page->all->trees, page->row, "hist_hours").text);
    else if (half_life > 0)
        review_method(page->review,
                      tr(page->language, "For %s, factors follow Slurm's %s algorithm, with a half-life of %s."),
                      page->name, name, human_duration(half_life, page->language).text);
    else
        review_method(page->review, tr(page->language, "For %s, factors follow Slurm's %s algorithm, without decay."),
                      page->name, name);
}

static char *tree_name(const Table *trees, size_t row, const Language *language) {
    const char *cluster = table_text(trees, row, "cluster"), *queue = table_text(trees, row, "queue");
    if (queue)
        return g_strdup_printf(tr(language, "queue %s on %s"), queue, cluster);
    for (size_t i = 0; i < table_row_count(trees); i++)
        if (i != row && g_str_equal(table_text(trees, i, "cluster"), cluster))
            return g_strdup_printf(tr(language, "the other queues on %s"), cluster);
    return g_strdup(cluster);
}

static void page_clear(Page *page) {
    g_free(page->name);
    table_free(page->nodes);
    table_free(page->headline);
    table_free(page->under);
    table_free(page->over);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Page, page_clear)

static Page page_of(Review *review, const Fairshare *tables, const Filter *filter, size_t row) {
    Page page = {review, review_body(review),        review_language(review),
                 tables, filter_is_personal(filter), !filter_goes_beyond(filter, "cluster"),
                 row};
    page.name = tree_name(tables->trees, row, page.language);
    page.nodes = own_rows(&page, tables->nodes);
    if (g_str_equal(table_text(tables->trees, row, "algorithm"), "lsf")) {
        table_edit_column(page.nodes, "account")->title = N_("User group");
        table_edit_column(page.nodes, "name")->title = N_("User group or user");
    }
    page.headline = fairshare_rows_headline(page.nodes);
    page.under = fairshare_rows_foremost(page.nodes, (const char *[]){"under_waiting", NULL}, "missed_cpu_hours");
    page.over = fairshare_rows_foremost(page.nodes, (const char *[]){"over", "over_idle", NULL}, "excess_cpu_hours");
    return page;
}

static void draw_whole(const Page *page) {
    g_autofree char *title = g_strdup_printf(tr(page->language, "Fairshare: %s"), page->name);
    document_heading(page->document, 1, title);
    draw_decisions(page);
    draw_shares(page);
    draw_trend(page);
    draw_tree(page);
    draw_factors(page);
    explain_terms(page->review, page->language);
    explain_algorithm(page, table_text(page->all->trees, page->row, "algorithm"));
}

/* An LSF site may have a tree for each of dozens of queues. */
static bool is_folded(const Table *trees, size_t row) {
    double of_cluster = 0;
    size_t count = 0;
    for (size_t i = 0; i < table_row_count(trees); i++)
        if (g_strcmp0(table_text(trees, i, "cluster"), table_text(trees, row, "cluster")) == 0) {
            of_cluster += fmax(table_real(trees, i, "alloc_cpu_hours"), 0);
            count++;
        }
    return count > 1 && !(table_real(trees, row, "alloc_cpu_hours") > of_cluster * OWN_PAGES_FROM);
}

static const char *first_name(const Table *rows) {
    return table_row_count(rows) > 0 ? table_text(rows, 0, "name") : NULL;
}

#define FOLDED_COLUMNS(COLUMN)                                                                                         \
    COLUMN(TEXT, "tree", N_("Share tree"), page.name)                                                                  \
    COLUMN(HOURS, "hours", N_("CPU-hours"), table_real(tables->trees, row, "alloc_cpu_hours"))                         \
    COLUMN(TEXT, "under", N_("Most short-changed"), first_name(page.under))                                            \
    COLUMN(HOURS, "missed", N_("CPU-hours missed"), table_number(page.under, 0, "missed_cpu_hours"))                   \
    COLUMN(TEXT, "over", N_("Furthest over"), first_name(page.over))                                                   \
    COLUMN(HOURS, "excess", N_("CPU-hours over"), table_number(page.over, 0, "excess_cpu_hours"))

static void draw_folded(Review *review, const Fairshare *tables, const Filter *filter) {
    const Language *language = review_language(review);
    g_autoptr(Table) folded = TABLE_NEW(FOLDED_COLUMNS);
    size_t decisions = 0;
    document_heading(review_body(review), 1, tr(language, "Fairshare: smaller queues"));
    for (size_t row = 0; row < table_row_count(tables->trees); row++) {
        if (!table_text(tables->trees, row, "algorithm") || !is_folded(tables->trees, row))
            continue;
        g_auto(Page) page = page_of(review, tables, filter, row);
        g_autoptr(Table) suggestions = own_rows(&page, tables->suggestions);
        offer_finding(&page);
        TABLE_ADD(folded, FOLDED_COLUMNS);
        for (size_t i = 0; i < table_row_count(suggestions) && decisions++ < LIST_ROWS; i++) {
            g_autofree char *name = g_strdup_printf("%s (%s)", table_text(suggestions, i, "name"), page.name);
            draw_decision(&page, name, suggestions, i);
        }
    }
    if (decisions > LIST_ROWS)
        document_note(review_body(review), tr(language, "%s has more suggestions."), "fairshare-suggestions.csv");
    if (table_row_count(folded) == 0)
        return;
    document_table(review_body(review), folded, "tree,hours,under,missed,over,excess", FOLDED_ROWS);
    explain_terms(review, language);
}

static void explain_caveats(Review *review, const Table *caveats) {
    for (size_t row = 0; row < table_row_count(caveats); row++)
        review_method(review, tr(review_language(review), table_text(caveats, row, "format")),
                      table_text(caveats, row, "cluster"), table_text(caveats, row, "detail"));
}

static void *begin(const Scope *scope, WaitScan *waits, GError **error) {
    const FairshareRequest request = {.at = UNKNOWN, .trial_half_life = UNKNOWN, .history = true, .predict = true};
    return fairshare_begin(scope, &request, waits, error);
}

/* Usage that no tree governs has no pages here, as the section on usage shows it. */
static bool finish(void *work, const Scope *scope, Review *review, GError **error) {
    g_autoptr(Fairshare) tables = fairshare_finish(work, error);
    if (!tables)
        return false;
    const Language *language = review_language(review);
    review_table(review, "fairshare", tr(language, "The share tree"), tables->nodes);
    review_table(review, "fairshare-trend", tr(language, "Shares, month by month"), tables->trend);
    review_table(review, "fairshare-suggestions", tr(language, "Suggested shares"), tables->suggestions);
    for (size_t row = 0; row < table_row_count(tables->trees); row++) {
        if (!table_text(tables->trees, row, "algorithm") || is_folded(tables->trees, row))
            continue;
        g_auto(Page) page = page_of(review, tables, scope->filter, row);
        offer_finding(&page);
        draw_whole(&page);
    }
    draw_folded(review, tables, scope->filter);
    explain_caveats(review, tables->caveats);
    return true;
}

const Section fairshare_section = {N_("Fairshare"), .place = 200,
                                   .on_waits = {begin, finish, (GDestroyNotify)fairshare_work_free}};
