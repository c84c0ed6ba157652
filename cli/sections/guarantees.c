/* The review's page on LSF's guaranteed pools. */
#include "analyze/guarantees/guarantees.h"
#include "cli/section.h"
#include "report/text/human.h"

static void write_chart(Review *review, const Table *table) {
    const Column columns[] = {{"guarantee", NULL, COLUMN_TEXT},
                              table_columns(table)[table_column(table, "used_share")],
                              table_columns(table)[table_column(table, "unused_share")]};
    g_autoptr(Table) bars = table_new(columns, G_N_ELEMENTS(columns));
    for (size_t row = 0; row < table_row_count(table); row++) {
        g_autofree char *label =
            g_strjoin(" / ", table_text(table, row, "pool"), table_text(table, row, "service_class"),
                      table_varies(table, "cluster") ? table_text(table, row, "cluster") : NULL, NULL);
        if (!isnan(table_real(table, row, "used_share")))
            table_add(bars,
                      (Cell[]){{label}, table_cell(table, row, "used_share"), table_cell(table, row, "unused_share")});
    }
    if (table_row_count(bars) > 1)
        document_chart(review_body(review), bars,
                       (Chart){CHART_STACKED_BARS, tr(review_language(review), "How much of each guarantee was used"),
                               "guarantee", "used_share,unused_share", 20, COLOURS_USE});
}

/* So many hours of the pool's unit. The caller frees it. */
static char *unit_hours(const Language *language, const char *type, double hours) {
    const Human amount = human_number(hours);
    if (g_str_equal(type, "slots"))
        return g_strdup_printf(tr(language, "%s slot-hours"), amount.text);
    if (g_str_equal(type, "hosts"))
        return g_strdup_printf(tr(language, "%s host-hours"), amount.text);
    if (g_str_equal(type, "package"))
        return g_strdup_printf(tr(language, "%s package-hours"), amount.text);
    return g_strdup_printf(tr(language, "%s token-hours"), amount.text);
}

static bool is_mostly_unused(const Table *table, size_t row) {
    return table_real(table, row, "used_share") < 0.5;
}

/* What a guarantee cost and what it bought. With `brief`, in at most two sentences. The caller frees it. */
static char *verdict(const Language *language, const Table *table, size_t row, bool brief) {
    const bool blocks = is_mostly_unused(table, row) && table_real(table, row, "blocked_wait_hours") > 0;
    GString *words = g_string_new(NULL);
    g_autofree char *unused =
        unit_hours(language, table_text(table, row, "type"), table_real(table, row, "unused_hours"));
    g_string_printf(words, tr(language, "Service class %s used %s of its guarantee in pool %s, leaving %s unused."),
                    table_text(table, row, "service_class"), human_ratio(table_real(table, row, "used_share")).text,
                    table_text(table, row, "pool"), unused);
    const int64_t own = table_integer(table, row, "own_wait_seconds");
    const int64_t others = table_integer(table, row, "others_wait_seconds");
    if (own != UNKNOWN && others != UNKNOWN && !(brief && blocks))
        g_string_append_printf(words, tr(language, " Its jobs waited %s on average, against %s for others."),
                               human_duration(own, language).text, human_duration(others, language).text);
    const char *cure =
        tr(language, " Other jobs waited %s hours for what it reserves: consider lending it out with LOAN_POLICIES.");
    if (table_text(table, row, "loan_policies"))
        cure = tr(language,
                  " Other jobs waited %s hours for what it reserves: consider a smaller guarantee or wider loans.");
    if (blocks)
        g_string_append_printf(words, cure, human_number(table_real(table, row, "blocked_wait_hours")).text);
    return g_string_free(words, FALSE);
}

/* What is at stake is what was neither used nor lent. */
static double stake_of(const Review *review, const Table *table, size_t row) {
    const double kept = 1 - fmax(table_real(table, row, "loaned_hours") / table_real(table, row, "unused_hours"), 0);
    g_autofree char *license = g_strconcat("license:", table_text(table, row, "resource"), NULL);
    if (table_text(table, row, "resource"))
        return review_stake(review, license, kept * table_real(table, row, "unused_hours"));
    return review_stake(review, "cpu", kept * table_real(table, row, "unused_slot_hours"));
}

/* A few guarantees each get their words; of many, those that were mostly unused. */
static void write_verdicts(Review *review, const Table *table) {
    enum { FEW = 5 };
    for (size_t row = 0; row < table_row_count(table); row++) {
        if (isnan(table_real(table, row, "used_share")) ||
            (table_row_count(table) > FEW && !is_mostly_unused(table, row)))
            continue;
        g_autofree char *words = verdict(review_language(review), table, row, false);
        g_autofree char *brief = verdict(review_language(review), table, row, true);
        document_bullet(review_body(review), "%s", words);
        if (is_mostly_unused(table, row))
            review_finding(review, stake_of(review, table, row), "%s", brief);
    }
}

static void guarantees_write(Review *review, const Table *table) {
    const Language *language = review_language(review);
    Document *body = review_body(review);
    review_table(review, "guarantees", tr(language, "Guarantees"), table);
    if (table_row_count(table) == 0)
        return;
    const bool several_clusters = table_varies(table, "cluster");
    document_heading(body, 1, tr(language, "Guaranteed resources"));
    document_paragraph(body, "%s",
                       tr(language, "A pool reserves resources for its service classes. What a class does not use "
                                    "stays unused, unless the pool lends it to other jobs."));
    write_verdicts(review, table);
    write_chart(review, table);
    section_table(review, table, several_clusters,
                  "pool,service_class,type,guaranteed,used_hours,unused_hours,loaned_hours,blocked_wait_hours,"
                  "own_wait_seconds,others_wait_seconds",
                  0);
    document_note(body, "%s",
                  tr(language, "Hours are in the pool's unit, except those that others waited. A dash means that the "
                               "imported files cannot tell; the guarantees command says what is missing."));
    if (table_knows(table, "access_control") || table_knows(table, "loan_policies")) {
        section_table(review, table, several_clusters, "pool,service_class,access_control,loan_policies,evidence", 0);
    } else {
        for (size_t row = 0; row < table_row_count(table); row++)
            if (table_text(table, row, "evidence") && strcmp(table_text(table, row, "evidence"), "recorded") != 0)
                document_note(body, tr(language, "The use of %s is inferred from its access rules."),
                              table_text(table, row, "service_class"));
    }
    review_method(review, "%s",
                  tr(language,
                     "A guarantee's use is what its service class held on the pool's hosts, capped at each moment at "
                     "what is guaranteed. Unused resources were on loan when other jobs occupied more than the "
                     "unreserved part of the pool. LSF does not say which guarantee kept a job waiting, so such time "
                     "is divided among those that could have."));
}

static void *begin(const Scope *scope, WaitScan *waits, GError **error) {
    return guarantees_begin(scope, waits, error);
}

static bool finish(void *begun, const Scope *scope G_GNUC_UNUSED, Review *review, GError **error) {
    g_autoptr(Table) table = guarantees_finish(begun, error);
    if (table)
        guarantees_write(review, table);
    return table != NULL;
}

const Section guarantees_section = {N_("Guarantees"), .place = 300,
                                    .on_waits = {begin, finish, (GDestroyNotify)guarantees_free}};
