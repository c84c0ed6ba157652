/* The review's section on how long jobs waited and why. */
#include "analyze/waiting/waiting.h"
#include "analyze/waiting/pending.h"
#include "analyze/waiting/percentiles.h"
#include "analyze/waiting/purchases.h"
#include "cli/section.h"
#include "report/text/human.h"

enum { BARS_SHOWN = 8, ROWS_SHOWN = 8, PERCENTILES_SHOWN = 24, SHORTAGES_SHOWN = 5, OWN_CAUSES_SHOWN = 3 };

/* The names of the CSV files, and the titles of the sheets. */
static const Label FILES[WAITING_TABLE_COUNT] = {
    [WAITING_SUMMARY] = {"waiting-by-category", N_("Waiting by cause")},
    [WAITING_REASONS] = {"waiting-by-reason", N_("Waiting by reason")},
    [WAITING_BY_TIME] = {"waiting-over-time", N_("Waiting over time")},
    [WAITING_BY_PROJECT] = {"waiting-by-project", N_("Waiting by project")},
    [WAITING_BY_USER] = {"waiting-by-user", N_("Waiting by user")},
    [WAITING_SHORTAGES] = {"waiting-by-resource", N_("Waiting by resource")},
    [WAITING_PERCENTILES] = {"waiting-percentiles", N_("Waits by queue and job size")},
    [WAITING_LOAD] = {"load", N_("Load over time")},
    [WAITING_FULL_IDLE] = {"full-but-idle", N_("Full but idle")},
    [WAITING_HOLDERS] = {"full-but-idle-holders", N_("Holders of idle CPUs")},
    [WAITING_STRANDED] = {"stranded-cpus", N_("Stranded CPUs")},
};

static Table *rows_from(const Table *table, const char *column, double least) {
    Table *rows = table_new_like(table);
    for (size_t row = 0; row < table_row_count(table); row++)
        if (table_real(table, row, column) >= least)
            table_add(rows, table_row(table, row));
    return rows;
}

/* A copy with our own sentences translated. A scheduler's word, such as "Priority", stays as it is. */
static Table *translated(const Table *table, const Language *language) {
    Table *copy = table_new_like(table);
    for (size_t row = 0; row < table_row_count(table); row++) {
        g_autofree Cell *cells = g_memdup2(table_row(table, row), table_column_count(table) * sizeof(Cell));
        for (size_t i = 0; i < table_column_count(table); i++)
            if (table_columns(table)[i].type == COLUMN_TEXT && cells[i].text &&
                (strchr(cells[i].text, ' ') || g_str_equal(table_columns(table)[i].name, "actor")))
                cells[i].text = tr(language, cells[i].text);
        table_add(copy, cells);
    }
    return copy;
}

static void write_rows(Review *review, const WaitingTables *waiting, const Table *table, const char *columns,
                       size_t most) {
    section_table(review, table, table_varies(waiting->tables[WAITING_LOAD], "cluster"), columns, most);
}

static char *shown(Review *review, const Table *table, size_t row, const char *column) {
    return human_cell(table_cell(table, row, column), &table_columns(table)[table_column(table, column)],
                      review_zone(review), review_language(review));
}

/* Its columns are a key, the total, and the categories. */
static void write_spread(Review *review, const Table *spread, ChartKind kind, const char *title, size_t most) {
    if (table_row_count(spread) < 2)
        return;
    g_autoptr(GString) series = g_string_new("");
    for (size_t i = 2; i < table_column_count(spread); i++)
        g_string_append_printf(series, "%s%s", series->len ? "," : "", table_columns(spread)[i].name);
    document_chart(review_body(review), spread, (Chart){kind, title, table_columns(spread)[0].name, series->str, most});
}

static void write_lead(Review *review, const WaitingTables *waiting) {
    const Language *language = review_language(review);
    const Table *summary = waiting->tables[WAITING_SUMMARY];
    g_autofree char *top = shown(review, summary, 0, "category");
    const char *format = tr(language, "Jobs waited %s hours in all. The largest part, %s, was \"%s\".");
    if (table_real(summary, 0, "inferred") >= 0.5)
        format = tr(language, "Jobs waited %s hours in all. The largest part, %s, is inferred to be \"%s\".");
    if (waiting->unexplained_share >= 0.5)
        format = tr(language, "Jobs waited %s hours in all, mostly for reasons that the records do not show.");
    g_autofree char *lead = g_strdup_printf(format, human_number(waiting->wait_hours).text,
                                            human_ratio(table_real(summary, 0, "share")).text, top);
    document_paragraph(review_body(review), "%s", lead);
    review_finding(review, review_stake_of_waiting(review, waiting->wait_hours), "%s", lead);
}

static void write_why(Review *review, const WaitingTables *waiting) {
    const Language *language = review_language(review);
    Document *body = review_body(review);
    g_autoptr(Table) summary = translated(waiting->tables[WAITING_SUMMARY], language);
    document_table(body, summary, "category,wait_hours,share,inferred,cure,actor", 0);
    if (waiting->unexplained_share >= 0.2)
        document_note(body,
                      tr(language, "For %s of the waiting, the records do not show the exact cause. Running jobledger "
                                   "collect every few minutes samples the queue and the nodes, which do."),
                      human_ratio(waiting->unexplained_share).text);
    write_spread(review, waiting->tables[WAITING_TIME_SPREAD], CHART_STACKED_COLUMNS,
                 tr(language, "Hours waited over time"), 0);
    write_spread(review, waiting->tables[WAITING_PROJECT_SPREAD], CHART_STACKED_BARS,
                 tr(language, "Hours waited by project"), BARS_SHOWN);
    write_spread(review, waiting->tables[WAITING_USER_SPREAD], CHART_STACKED_BARS, tr(language, "Hours waited by user"),
                 BARS_SHOWN);
    if (waiting->inferred_share >= 0.01)
        document_note(body, tr(language, "%s of the waiting in these charts has an inferred cause."),
                      human_ratio(waiting->inferred_share).text);
    if (table_row_count(waiting->tables[WAITING_REASONS]) == table_row_count(summary) &&
        waiting->unexplained_share > 0.99)
        return;
    g_autoptr(Table) reasons = translated(waiting->tables[WAITING_REASONS], language);
    document_heading(body, 2, tr(language, "The reasons in detail"));
    document_table(body, reasons, "category,reason,evidence,jobs,wait_hours", ROWS_SHOWN);
}

static void write_full_idle(Review *review, const WaitingTables *waiting) {
    const Language *language = review_language(review);
    /* A trifle is no finding, and nobody is named on the page for one. */
    g_autoptr(Table) queues = rows_from(waiting->tables[WAITING_FULL_IDLE], "wait_hours", 1);
    g_autoptr(Table) holders = rows_from(waiting->tables[WAITING_HOLDERS], "share", 0.02);
    if (table_row_count(queues) == 0)
        return;
    const bool full = g_str_equal(table_text(queues, 0, "full"), "yes");
    g_autofree char *queue = shown(review, queues, 0, "queue");
    g_autofree char *lead = g_strdup_printf(
        full ? tr(language, "Jobs waited %s hours for the queue %s while it was full but idle: on average %s CPUs were "
                            "allocated, and %s of them did nothing.")
             : tr(language,
                  "Jobs waited %s hours for the queue %s while most of its allocated CPUs were idle: on average "
                  "%s were allocated, and %s of them did nothing."),
        human_number(table_real(queues, 0, "wait_hours")).text, queue,
        human_count(llround(table_real(queues, 0, "alloc_cpus"))).text,
        human_count(llround(table_real(queues, 0, "idle_cpus"))).text);
    review_finding(review, review_stake_of_waiting(review, table_real(queues, 0, "wait_hours")), "%s", lead);
    document_heading(review_body(review), 2, tr(language, "Full but idle"));
    document_paragraph(review_body(review), "%s", lead);
    if (table_row_count(queues) > 1)
        write_rows(review, waiting, queues, "queue,full,hours,wait_hours,alloc_cpus,idle_cpus", ROWS_SHOWN);
    if (table_row_count(holders) == 0)
        return;
    document_paragraph(
        review_body(review), "%s",
        tr(language, "These users' jobs held the idle CPUs in those hours, and could have asked for fewer."));
    write_rows(review, waiting, holders, "user,project,queue,jobs,idle_cpu_hours,share", BARS_SHOWN);
}

static void write_stranded(Review *review, const WaitingTables *waiting) {
    const Language *language = review_language(review);
    const Table *stranded = waiting->tables[WAITING_STRANDED];
    if (table_row_count(stranded) == 0)
        return;
    document_heading(review_body(review), 2, tr(language, "Stranded CPUs"));
    document_paragraph(review_body(review),
                       tr(language,
                          "%s CPU-hours were free but could not be used, because jobs had taken the memory of "
                          "their nodes. Users are named only where jobs used under half of that memory."),
                       human_number(waiting->stranded_hours).text);
    g_autoptr(Table) avoidable = rows_from(stranded, "avoidable_cpu_hours", 1);
    if (table_row_count(avoidable))
        write_rows(review, waiting, avoidable, "user,project,queue,stranded_cpu_hours,avoidable_cpu_hours", BARS_SHOWN);
}

static void write_method(Review *review, const WaitingTables *waiting) {
    const Language *language = review_language(review);
    review_method(review,
                  tr(language,
                     "Waiting runs from submission to the start, and each array task counts. Each second has one "
                     "cause: from a queue sample within %s unless the facts show it to be stale, or else from the "
                     "accounting record and a model of the scheduler. Causes from the model are marked as inferred."),
                  human_duration(waiting->sample_reach, language).text);
    if (waiting->inference_step == 0)
        review_method(review, "%s", tr(language, "The capacity is not known, so no cause of waiting was inferred."));
    else
        review_method(
            review,
            tr(language,
               "The model follows the nodes, limits, licences and outages in steps of up to %s. It assumes that "
               "the export holds every user's jobs."),
            human_duration(waiting->inference_step, language).text);
    if (table_row_count(waiting->tables[WAITING_FULL_IDLE]))
        review_method(review, "%s",
                      tr(language,
                         "A queue is full but idle in an hour when nine tenths of its CPUs are allocated and at "
                         "least half of those are measured to be idle."));
}

static void write_for_committee(Review *review, const WaitingTables *waiting) {
    write_why(review, waiting);
    if (table_row_count(waiting->tables[WAITING_PERCENTILES])) {
        document_heading(review_body(review), 2, tr(review_language(review), "Waits by queue and job size"));
        write_rows(review, waiting, waiting->tables[WAITING_PERCENTILES],
                   "queue,size,jobs,median_wait_seconds,p95_wait_seconds", PERCENTILES_SHOWN);
    }
    write_full_idle(review, waiting);
    write_stranded(review, waiting);
}

static void write_purchases(Review *review, const WaitingTables *waiting, const Table *purchases) {
    const Language *language = review_language(review);
    Document *body = review_body(review);
    document_heading(body, 2, tr(language, "What the next node or licence would buy"));
    if (table_row_count(purchases) == 0) {
        document_paragraph(body, "%s",
                           tr(language,
                              "There is no prediction. It needs the number of nodes or licences, and a replay "
                              "of the period that comes near to the real waits."));
        return;
    }
    write_rows(review, waiting, purchases, "kind,name,saved_share,saved_low_share,saved_high_share,saved_hours", 0);
    const Period period = {table_integer(purchases, 0, "from"), table_integer(purchases, 0, "to")};
    document_note(body,
                  tr(language,
                     "Each addition is tried alone, in several replays of the jobs of %s. The shares are of all "
                     "waiting on the cluster. A shorter queue may draw more work, which the replays leave out."),
                  human_period(period, review_zone(review), language).text);
    if (table_real(purchases, 0, "saved_low_share") < 0.05)
        return;
    const char *format = tr(language, "One more node in the queue %s is predicted to cut the waiting on %s by %s.");
    if (g_str_equal(table_text(purchases, 0, "kind"), "license"))
        format = tr(language, "One more licence of %s is predicted to cut the waiting on %s by %s.");
    g_autofree char *name = shown(review, purchases, 0, "name"), *cluster = shown(review, purchases, 0, "cluster");
    review_finding(review, review_stake_of_waiting(review, waiting->wait_hours), format, name, cluster,
                   human_ratio(table_real(purchases, 0, "saved_share")).text);
}

static bool write_for_director(const Scope *scope, Review *review, const WaitingTables *waiting, GError **error) {
    const Language *language = review_language(review);
    const Table *shortages = waiting->tables[WAITING_SHORTAGES];
    g_autoptr(Table) months = percentiles_by(scope, "month", error);
    g_autoptr(Table) purchases = months ? purchases_table(scope, shortages, error) : NULL;
    if (!purchases)
        return false;
    review_table(review, "waiting-by-month", tr(language, "Waits by month"), months);
    review_table(review, "waiting-additions", tr(language, "The next node or licence"), purchases);
    if (table_row_count(months) > 1)
        document_table(review_body(review), months, "month,jobs,median_wait_seconds,p95_wait_seconds", 0);
    g_autoptr(Table) worth_telling = rows_from(shortages, "share", 0.01);
    if (table_row_count(worth_telling) == 0)
        return true;
    document_heading(review_body(review), 2, tr(language, "Where demand outran capacity"));
    write_rows(review, waiting, worth_telling, "queue,resource,wait_hours,share", SHORTAGES_SHOWN);
    document_note(review_body(review), "%s",
                  tr(language, "What was short is inferred from what was free at the time."));
    write_purchases(review, waiting, purchases);
    return true;
}

static bool add_tiles(const Scope *scope, Review *review, double hours, GError **error) {
    Scope earlier;
    const bool compared = section_before(scope, review, &earlier);
    g_autoptr(Table) now = percentiles_by(scope, NULL, error);
    g_autoptr(Table) before = now && compared ? percentiles_by(&earlier, NULL, error) : NULL;
    if (!now || (compared && !before))
        return false;
    static const Label figures[] = {{"median_wait_seconds", N_("Median wait")},
                                    {"p95_wait_seconds", N_("Wait, 95th percentile")}};
    for (const Label *figure = figures; figure < figures + G_N_ELEMENTS(figures); figure++)
        review_tile(review,
                    (Tile){TILE_WAIT, tr(review_language(review), figure->title), table_number(now, 0, figure->word),
                           table_number(before, 0, figure->word), review_stake_of_waiting(review, hours)});
    return true;
}

static void *begin(const Scope *scope, WaitScan *waits, GError **error) {
    return waiting_begin(scope, waits, error);
}

static bool finish(void *sums, const Scope *scope, Review *review, GError **error) {
    const Language *language = review_language(review);
    g_auto(WaitingTables) waiting = {0};
    if (!waiting_finish(sums, &waiting, error) || !add_tiles(scope, review, waiting.wait_hours, error))
        return false;
    const bool for_director = review_reader(review) == READER_DIRECTOR;
    /* The director's files name nobody, and the name of a limit can hold a login. */
    for (size_t i = 0; i < WAITING_TABLE_COUNT; i++)
        if (FILES[i].word && !(for_director && i == WAITING_REASONS))
            review_table(review, FILES[i].word, tr(language, FILES[i].title), waiting.tables[i]);
    const bool waited = table_row_count(waiting.tables[WAITING_SUMMARY]) > 0;
    if (waited) {
        document_heading(review_body(review), 1, tr(language, "Why jobs waited"));
        write_lead(review, &waiting);
        write_method(review, &waiting);
    }
    if (for_director)
        return write_for_director(scope, review, &waiting, error);
    if (waited)
        write_for_committee(review, &waiting);
    return true;
}

/* For all leaders or users, by Readership.key. */
typedef struct {
    Table *percentiles, *causes;
} OwnWaits;

static void own_free(void *data) {
    OwnWaits *own = data;
    table_free(own->percentiles);
    table_free(own->causes);
    g_free(own);
}

static void *gather(const Readership *who, GError **error) {
    g_autoptr(Totals) totals = pending_totals(who->scope, who->key, false, error);
    if (!totals || !waits_each(who->scope, true, WITHOUT_TEXT, totals_add_waits, totals, error))
        return NULL;
    Table *percentiles = percentiles_by(who->scope, who->key, error);
    if (!percentiles)
        return NULL;
    return g_memdup2(&(OwnWaits){percentiles, pending_table(totals)}, sizeof(OwnWaits));
}

static void add_own(const void *gathered, const Scope *scope, Review *review) {
    (void)scope;
    const OwnWaits *all = gathered;
    const Language *language = review_language(review);
    g_autoptr(Table) percentiles = review_own_rows(review, all->percentiles);
    g_autoptr(Table) causes = review_own_rows(review, all->causes);
    if (!(table_number(percentiles, 0, "p95_wait_seconds") >= MINUTE))
        return;
    Document *body = review_body(review);
    document_heading(body, 1, tr(language, "Why jobs waited"));
    document_paragraph(body, tr(language, "Half of the jobs started within %s, and 19 in 20 within %s."),
                       human_duration(table_integer(percentiles, 0, "median_wait_seconds"), language).text,
                       human_duration(table_integer(percentiles, 0, "p95_wait_seconds"), language).text);
    g_autoptr(Table) summary = pending_summary(causes);
    for (size_t row = 0; row < MIN(table_row_count(summary), OWN_CAUSES_SHOWN); row++) {
        const WaitCategory category = wait_category_named(table_text(summary, row, "category"));
        if (table_real(summary, row, "share") < 0.05)
            break;
        const bool inferred = table_real(summary, row, "inferred") >= 0.5;
        document_bullet(body,
                        inferred ? tr(language, "%s (inferred): %s of the waiting. %s")
                                 : tr(language, "%s: %s of the waiting. %s"),
                        tr(language, wait_titles[category].title), human_ratio(table_real(summary, row, "share")).text,
                        tr(language, wait_user_cure(category)));
    }
}

const Section waiting_section = {
    N_("Waiting"), .place = 400, .readers = READER_COMMITTEE | READER_DIRECTOR | READERS_OF_THEIR_OWN,
    .on_waits = {begin, finish, (GDestroyNotify)waiting_sums_free}, .own = {40, gather, add_own, own_free}};
