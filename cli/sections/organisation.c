/* Who used the clusters: faculties, departments and projects, and for the director how many people. */
#include "analyze/usage/organisation.h"
#include "analyze/usage/newcomers.h"
#include "cli/section.h"
#include "report/text/human.h"

enum { ROWS_SHOWN = 15 };

#define NOTABLE_CHANGE 0.25

static const char *key_of(const Table *units) {
    return table_columns(units)[0].name;
}

/* The share stands beside the hours that it is a share of. */
static const char *use_columns(const Review *review, const Table *table) {
    if (review_gpus_lead(review))
        return "users,jobs,gpu_hours,share,alloc_cpu_hours";
    return table_any_positive(table, "gpu_hours") ? "users,jobs,alloc_cpu_hours,share,cpu_efficiency,gpu_hours"
                                                  : "users,jobs,alloc_cpu_hours,share,cpu_efficiency";
}

static void write_units(Review *review, const Table *units) {
    const Language *language = review_language(review);
    g_autofree char *level = human_title(&table_columns(units)[0], language);
    g_autofree char *lower = g_utf8_strdown(level, -1);
    g_autofree char *title = g_strdup_printf(tr(language, "Use by %s"), lower);
    g_autofree char *safe_key = text_file_name(key_of(units));
    g_autofree char *file = g_strconcat("use-by-", safe_key, NULL);
    g_autofree char *columns = g_strconcat(key_of(units), ",", use_columns(review, units), ",change", NULL);
    review_table(review, file, title, units);
    if (table_row_count(units) < 2)
        return;
    document_heading(review_body(review), 2, title);
    document_table(review_body(review), units, columns, ROWS_SHOWN);
}

static void write_trend(Review *review, const Table *trend) {
    const Language *language = review_language(review);
    if (table_row_count(trend) < 2 || table_column_count(trend) < 4)
        return;
    document_chart(review_body(review), trend,
                   (Chart){CHART_STACKED_COLUMNS,
                           review_gpus_lead(review) ? tr(language, "GPU-hours, month by month")
                                                    : tr(language, "CPU-hours, month by month"),
                           "month"});
}

/* The unit whose use changed by the most hours. */
static void find_mover(Review *review, const Table *units) {
    const Language *language = review_language(review);
    const bool gpus = review_gpus_lead(review);
    const char *hours = gpus ? "gpu_hours" : "alloc_cpu_hours";
    double most = 0;
    size_t mover = 0;
    for (size_t row = 0; row < table_row_count(units); row++) {
        const double change = table_real(units, row, "change");
        const double moved = table_real(units, row, hours) * fabs(change) / (1 + change);
        if (table_row(units, row)[0].text && fabs(change) >= NOTABLE_CHANGE && moved > most) {
            most = moved;
            mover = row;
        }
    }
    if (most == 0 || table_row_count(units) < 2)
        return;
    const double change = table_real(units, mover, "change");
    review_finding(review, review_stake(review, gpus ? "gpu" : "cpu", most) / 2,
                   change > 0 ? tr(language, "Use by %s rose by %s since the period before, to %s %s.")
                              : tr(language, "Use by %s fell by %s since the period before, to %s %s."),
                   table_row(units, mover)[0].text, human_ratio(fabs(change)).text,
                   human_number(table_real(units, mover, hours)).text,
                   gpus ? tr(language, "GPU-hours") : tr(language, "CPU-hours"));
}

/* Only if it is known of every month. */
static void find_newcomers(Review *review, const Table *people) {
    double users = 0;
    for (size_t row = 0; row < table_row_count(people); row++)
        users += table_number(people, row, "new_users");
    review_tile(review, (Tile){TILE_COUNT, tr(review_language(review), "New users"), users, NAN,
                               review_stake_of_resource(review, "cpu") / 20});
}

static bool add_people(const Scope *scope, Review *review, GError **error) {
    const Language *language = review_language(review);
    g_autoptr(Table) people = newcomers_table(scope, error);
    if (!people)
        return false;
    review_table(review, "users-by-month", tr(language, "Active and new users"), people);
    if (table_row_count(people) == 0)
        return true;
    find_newcomers(review, people);
    document_heading(review_body(review), 2, tr(language, "Active and new users"));
    document_table(review_body(review), people, "month,active_users,new_users,active_projects,new_projects", 0);
    review_method(review,
                  tr(language, "A user or project is active in a month if a job of theirs ran in it, and new if none "
                               "had since the records began, on %s. In their first month, who is new is unknown."),
                  human_date(runs_extent(scope->runs, NULL).from, scope->zone).text);
    return true;
}

/* The committee has projects in the section on efficiency, which this one continues. */
static bool add(const Scope *scope, Review *review, GError **error) {
    const Language *language = review_language(review);
    const bool director = review_reader(review) == READER_DIRECTOR;
    OrganisationRequest request = {.by_gpus = review_gpus_lead(review), .with_users = !director};
    if (!review_subject(review)->partial)
        request.before = review_subject(review)->before;
    g_auto(Organisation) organisation = {0};
    if (!organisation_analyze(scope, request, &organisation, error))
        return false;
    const GPtrArray *units = organisation.units;
    if (director)
        document_heading(review_body(review), 1, tr(language, "Who used it"));
    write_trend(review, organisation.trend);
    const guint shown = director ? units->len : units->len - 1;
    for (guint i = 0; i < shown; i++)
        write_units(review, units->pdata[i]);
    find_mover(review, units->pdata[0]);
    g_autofree char *columns = g_strconcat("name,", use_columns(review, organisation.tree), NULL);
    if (table_row_count(organisation.tree) > table_row_count(units->pdata[0]))
        document_drill(review_body(review), tr(language, "Use, from the top down"), organisation.tree, columns);
    return !director || add_people(scope, review, error);
}

const Section organisation_section = {N_("Users"), .place = 110, .readers = READER_COMMITTEE | READER_DIRECTOR,
                                      .add = add};
