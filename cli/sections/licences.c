/* The review's section on licences: which are short, which are spare, and who holds them. */
#include "analyze/usage/licences.h"

#include "cli/section.h"
#include "report/advice/words.h"
#include "report/text/human.h"

enum { ROWS_SHOWN = 12, HOLDERS_SHOWN = 8, VERDICTS_SHOWN = 5 };

/* A verdict needs this much: of the hours held that jobs waited, of the time at the limit, or of the tokens spare. */
#define NOTABLE_WAITING 0.05
#define NOTABLE_FULL 0.2
#define NOTABLE_SPARE 0.25
/* Less than a fortnight says little of how many tokens a site needs. */
#define PERIOD_TO_JUDGE (14 * DAY)

#define VERDICT_COLUMNS(COLUMN) COLUMN(NUMBER, "stake", "", stake) COLUMN(TEXT, "words", "", words)

/* The caller frees these. NULL if there is nothing to say. */
static char *shortage(const Language *language, const Table *table, size_t row, Period period) {
    const double waited = table_real(table, row, "wait_hours"), full = table_real(table, row, "hours_full");
    const char *feature = table_text(table, row, "feature");
    const bool held_work_up = waited >= 1 && waited >= NOTABLE_WAITING * table_real(table, row, "alloc_hours");
    if (!held_work_up && full >= NOTABLE_FULL * (double)(period.to - period.from) / HOUR)
        return g_strdup_printf(tr(language, "All tokens of the licence %s (%s) were taken for %s hours."), feature,
                               human_count(table_integer(table, row, "tokens")).text, human_number(full).text);
    if (!held_work_up)
        return NULL;
    if (!(full > 0))
        return g_strdup_printf(tr(language, "Jobs waited %s hours for the licence %s."), human_number(waited).text,
                               feature);
    return g_strdup_printf(
        tr(language, "Jobs waited %s hours for the licence %s. All of its tokens (%s) were taken for %s hours."),
        human_number(waited).text, feature, human_count(table_integer(table, row, "tokens")).text,
        human_number(full).text);
}

static char *surplus(const Language *language, const Table *table, size_t row) {
    const int64_t owned = table_integer(table, row, "tokens"), enough = table_integer(table, row, "served_99");
    if (owned <= 0 || enough == UNKNOWN || (double)(owned - enough) < NOTABLE_SPARE * (double)owned)
        return NULL;
    return g_strdup_printf(
        tr(language, "For 99%% of the time, jobs held no more than %s of the %s tokens of the licence %s."),
        human_count(enough).text, human_count(owned).text, table_text(table, row, "feature"));
}

static void add_verdict(const Scope *scope, const Review *review, const Table *table, size_t row, Table *verdicts) {
    const Language *language = review_language(review);
    g_autofree char *resource = g_strconcat("license:", table_text(table, row, "feature"), NULL);
    g_autofree char *words = shortage(language, table, row, scope->period);
    /* A licence that holds work up puts its own worth at stake too. */
    double stake = fmax(review_stake_of_waiting(review, table_real(table, row, "wait_hours")),
                        review_stake_of_resource(review, resource));
    if (!words && scope->period.to - scope->period.from >= PERIOD_TO_JUDGE) {
        words = surplus(language, table, row);
        stake = review_stake_of_resource(review, resource) / 2;
    }
    if (words)
        TABLE_ADD(verdicts, VERDICT_COLUMNS);
}

static void draw_verdicts(const Scope *scope, Review *review, const Table *table) {
    g_autoptr(Table) verdicts = TABLE_NEW(VERDICT_COLUMNS);
    for (size_t row = 0; row < table_row_count(table); row++)
        add_verdict(scope, review, table, row, verdicts);
    table_sort(verdicts, "stake", LARGEST_FIRST);
    for (size_t row = 0; row < MIN(table_row_count(verdicts), VERDICTS_SHOWN); row++) {
        document_bullet(review_body(review), "%s", table_text(verdicts, row, "words"));
        review_finding(review, table_real(verdicts, row, "stake"), "%s", table_text(verdicts, row, "words"));
    }
}

static void draw_cost(const Scope *scope, Review *review, const Table *table) {
    const Language *language = review_language(review);
    double sum = 0;
    for (size_t row = 0; row < table_row_count(table); row++)
        sum += fmax(table_number(table, row, "amount"), 0);
    if (sum == 0)
        return;
    const double share = review_stake_of_money(review, sum);
    g_autofree char *money = finding_money(sum, scope->settings);
    g_autofree char *words = g_strdup_printf(
        tr(language, "Licences came to %s at list price, which is %s of all usage."), money, human_ratio(share).text);
    document_paragraph(review_body(review), "%s", words);
    review_finding(review, share / 2, "%s", words);
}

static void draw(const Scope *scope, Review *review, const Table *table, const Table *holders) {
    const Language *language = review_language(review);
    Document *body = review_body(review);
    const bool is_committee = review_reader(review) == READER_COMMITTEE;
    g_autofree char *columns = g_strconcat("cluster,feature,alloc_hours,amount",
                                           table_knows(table, "tokens") ? ",tokens,peak,hours_full" : ",peak",
                                           ",wait_hours,served_95,served_99", NULL);
    g_autofree char *holder_columns =
        g_strconcat(is_committee ? "user," : "", "project,feature,jobs,alloc_hours,amount", NULL);
    document_heading(body, 1, tr(language, "Licences"));
    draw_cost(scope, review, table);
    draw_verdicts(scope, review, table);
    document_table(body, table, columns, ROWS_SHOWN);
    document_note(body, "%s",
                  tr(language, "The last two columns are tokens, from what jobs held. Where jobs waited at the limit, "
                               "more were wanted. Use outside the scheduler is not seen."));
    if (!table_knows(table, "tokens") && is_committee)
        document_note(body, "%s",
                      tr(language, "The tokens owned are not known. Import scontrol show licenses or bhosts -s, or "
                                   "state them in the settings."));
    document_heading(body, 2, tr(language, "The largest holders"));
    document_table(body, holders, holder_columns, HOLDERS_SHOWN);
    review_method(review, "%s",
                  tr(language, "A licence counts as held while the job that reserved it runs. Hours waited are those "
                               "that the section on waiting gives to that licence, and some may be inferred."));
}

static bool add(const Scope *scope, Review *review, GError **error) {
    const Language *language = review_language(review);
    const Pricer *pricer;
    if (!lists_pricer(scope, &pricer, error))
        return false;
    const char *by = review_reader(review) == READER_COMMITTEE ? "user,project" : "project";
    g_autoptr(Table) table = licences_table(scope, pricer, error);
    g_autoptr(Table) holders = table ? licences_holders(scope, by, pricer, error) : NULL;
    if (!holders)
        return false;
    review_table(review, "licences", tr(language, "Licences"), table);
    review_table(review, "licence-holders", tr(language, "Licence holders"), holders);
    if (table_row_count(table) > 0)
        draw(scope, review, table, holders);
    return true;
}

const Section licences_section = {N_("Licences"), .place = 340, .readers = READER_COMMITTEE | READER_DIRECTOR,
                                  .add = add};
