/* The review's section on memory that was reserved and idle, and on memory that was used and not reserved. */
#include "analyze/usage/usage.h"
#include "cli/section.h"
#include "report/text/human.h"

enum { ROWS_SHOWN = 8, EXCESS_ROWS_SHOWN = 5 };

/* Of all use. Less beyond the reservations is the sampler's rounding. */
#define NOTABLE_EXCESS 0.001
/* How much idle memory counts on page one. A job needs a margin above its peak, and a site that prices other things and
 * not memory has said what it cares about. */
#define WELL_FITTED 0.7
#define WORTH 0.5
#define WORTH_IF_FREE 0.1

static void draw_idle(const Scope *scope, Review *review, const Table *whole, const Table *users, bool is_priced) {
    const Language *language = review_language(review);
    const double idle = table_real(whole, 0, "idle_hours");
    const char *amount = table_text(whole, 0, "idle_amount");
    g_autoptr(GString) words = g_string_new("");
    g_string_printf(
        words,
        tr(language, "At their peaks, jobs used %s of the memory that they reserved, and left %s GiB-hours idle."),
        human_ratio(table_real(whole, 0, "efficiency")).text, human_number(idle).text);
    if (amount)
        g_string_append_printf(words, tr(language, " At list price that is %s."),
                               human_money(amount, settings_text(scope->settings, "billing.currency")).text);
    document_paragraph(review_body(review), "%s", words->str);
    const bool is_free = is_priced && !amount;
    if (table_real(whole, 0, "efficiency") < WELL_FITTED)
        review_finding(review, review_stake(review, "mem_gib", idle) * (is_free ? WORTH_IF_FREE : WORTH), "%s",
                       words->str);
    document_table(review_body(review), users,
                   "user,project,jobs,alloc_hours,used_hours,idle_hours,efficiency,idle_amount", ROWS_SHOWN);
}

static void draw_excess(Review *review, const Table *whole, const Table *users) {
    const Language *language = review_language(review);
    const double excess = table_real(whole, 0, "excess_hours");
    g_autoptr(Table) beyond = table_new_like(users);
    for (size_t row = 0; row < table_row_count(users); row++)
        if (table_real(users, row, "excess_hours") > 0)
            table_add(beyond, table_row(users, row));
    table_sort(beyond, "excess_hours", LARGEST_FIRST);
    g_autofree char *words = g_strdup_printf(
        tr(language,
           "At their peaks, jobs took %s GiB-hours of memory that they had not reserved, which can bring a node down."),
        human_number(excess).text);
    document_heading(review_body(review), 2, tr(language, "Use beyond the reservation"));
    document_paragraph(review_body(review), "%s", words);
    document_table(review_body(review), beyond, "user,project,jobs,alloc_hours,excess_hours", EXCESS_ROWS_SHOWN);
    review_finding(review, review_stake(review, "mem_gib", excess), "%s", words);
}

static bool add(const Scope *scope, Review *review, GError **error) {
    const Language *language = review_language(review);
    const Pricer *pricer;
    if (!lists_pricer(scope, &pricer, error))
        return false;
    g_autoptr(Table) whole = usage_idle_table(scope, (UsageQuery){NULL, "mem_gib", pricer}, "resource", error);
    g_autoptr(Table) users =
        whole ? usage_idle_table(scope, (UsageQuery){"user,project", "mem_gib", pricer}, "resource", error) : NULL;
    if (!users)
        return false;
    review_table(review, "memory", tr(language, "Memory"), users);
    const bool has_idle = table_any_positive(whole, "idle_hours");
    const bool has_excess =
        table_number(whole, 0, "excess_hours") > NOTABLE_EXCESS * table_number(whole, 0, "used_hours");
    if (!has_idle && !has_excess)
        return true;
    document_heading(review_body(review), 1, tr(language, "Memory"));
    if (has_idle)
        draw_idle(scope, review, whole, users, pricer != NULL);
    if (has_excess)
        draw_excess(review, whole, users);
    document_note(
        review_body(review), "%s",
        tr(language, "Hours are GiB-hours. A peak at the job's limit may be file cache, which the job did not need."));
    review_method(review, "%s",
                  tr(language, "A run counts as using its peak memory throughout, up to what it reserved. What it used "
                               "beyond that is shown apart, so that asking too much and too little never cancel."));
    return true;
}

const Section memory_section = {N_("Memory"), .place = 360, .add = add};
