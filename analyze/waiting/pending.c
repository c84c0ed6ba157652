#include "analyze/waiting/pending.h"

#include "analyze/measure/measures.h"

Totals *pending_totals(const Scope *scope, const char *by, bool reasons, GError **error) {
    return totals_new(scope, &(TotalsQuery){{by, reasons ? "category,evidence,reason" : "category,evidence"}}, error);
}

Table *pending_table(const Totals *totals) {
    Table *table = measures_ranked(totals, "jobs,wait_hours", "wait_hours");
    /* The scheduler's text is long, and reads best at the end of the row. */
    if (table_has_column(table, "reason"))
        table_move_last(table, "reason");
    return table;
}

#define SUMMARY_COLUMNS(COLUMN)                                                                                        \
    COLUMN(TEXT, "category", N_("Why"), wait_titles[category].word, 0, wait_titles)                                    \
    COLUMN(HOURS, "wait_hours", N_("Hours waited"), waited[category])                                                  \
    COLUMN(RATIO, "share", N_("Of all waiting"), waited[category] / total)                                             \
    COLUMN(RATIO, "sampled", N_("Sampled"), by_evidence[category][EVIDENCE_SAMPLED] / waited[category])                \
    COLUMN(RATIO, "recorded", N_("Recorded"), by_evidence[category][EVIDENCE_RECORDED] / waited[category])             \
    COLUMN(RATIO, "inferred", N_("Inferred"), by_evidence[category][EVIDENCE_INFERRED] / waited[category])             \
    COLUMN(TEXT, "cure", N_("What to do"), wait_remedies[category].cure)                                               \
    COLUMN(TEXT, "actor", N_("Who can"), wait_remedies[category].actor)

static Evidence evidence_named(const char *word) {
    Evidence evidence = 0;
    while (evidence < EVIDENCE_NONE && !g_str_equal(word, evidence_titles[evidence].word))
        evidence++;
    return evidence;
}

Table *pending_summary(const Table *rows) {
    double by_evidence[WAIT_CATEGORY_COUNT][EVIDENCE_COUNT] = {{0}}, waited[WAIT_CATEGORY_COUNT] = {0}, total = 0;
    for (size_t row = 0; row < table_row_count(rows); row++) {
        const WaitCategory category = wait_category_named(table_text(rows, row, "category"));
        const double hours = table_real(rows, row, "wait_hours");
        by_evidence[category][evidence_named(table_text(rows, row, "evidence"))] += hours;
        waited[category] += hours;
        total += hours;
    }
    Table *table = TABLE_NEW(SUMMARY_COLUMNS);
    for (WaitCategory category = 0; category < WAIT_CATEGORY_COUNT; category++)
        if (waited[category] > 0)
            TABLE_ADD(table, SUMMARY_COLUMNS);
    table_sort(table, "wait_hours", LARGEST_FIRST);
    return table;
}

static size_t row_of(Grouping *rows, const Totals *totals, size_t number) {
    const Group *group = grouping_group(totals_grouping(totals), number);
    return grouping_find_owner(rows, group->owner, group->slice);
}

Table *pending_spread(const Totals *totals, const char *key, const Table *summary, size_t count) {
    count = MIN(count, table_row_count(summary));
    const size_t width = count + 2;
    Column columns[WAIT_CATEGORY_COUNT + 2] = {{"wait_hours", N_("Hours waited"), COLUMN_HOURS}};
    size_t place[WAIT_CATEGORY_COUNT];
    for (size_t i = 0; i < table_row_count(summary); i++) {
        const WaitCategory category = wait_category_named(table_text(summary, i, "category"));
        place[category] = 1 + MIN(i, count);
        columns[1 + i] = (Column){wait_titles[category].word, wait_titles[category].title, COLUMN_HOURS};
    }
    columns[width - 1] = (Column){"rest", N_("All the rest"), COLUMN_HOURS};

    g_autoptr(Grouping) rows = grouping_new(totals_scope(totals), (GroupingSpec){key}, NULL);
    for (size_t group = 0; group < totals_count(totals); group++)
        row_of(rows, totals, group);
    grouping_fill_slices(rows); /* a chart's axis needs the days on which nothing waited too */
    g_autofree Cell *cells = g_new0(Cell, grouping_count(rows) * width);
    for (size_t group = 0; group < totals_count(totals); group++) {
        Cell *row = &cells[row_of(rows, totals, group) * width];
        const double hours = totals_sums(totals, (int64_t)group)->waited / HOUR;
        row[0].real += hours;
        row[place[grouping_group(totals_grouping(totals), group)->wait.category]].real += hours;
    }
    const bool has_rest = count < table_row_count(summary);
    Table *table = grouping_table(rows, columns, has_rest ? width : width - 1);
    for (size_t row = 0; row < grouping_count(rows); row++)
        grouping_add_row(rows, table, row, &cells[row * width]);
    grouping_sort(rows, table, "wait_hours");
    return table;
}

typedef struct {
    Totals *totals;
    WaitCategory only; /* WAIT_CATEGORY_COUNT for all */
} PendingScan;

static void add_waits(const Run *run, const WaitPart *parts, size_t count, void *data) {
    const PendingScan *scan = data;
    if (scan->only == WAIT_CATEGORY_COUNT) {
        totals_add_waits(run, parts, count, scan->totals);
        return;
    }
    g_autofree WaitPart *wanted = g_new(WaitPart, count);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (parts[i].category == scan->only)
            wanted[kept++] = parts[i];
    totals_add_waits(run, wanted, kept, scan->totals);
}

static bool read_category(const char *word, WaitCategory *category, GError **error) {
    *category = word ? wait_category_named(word) : WAIT_CATEGORY_COUNT;
    if (!word || *category != WAIT_CATEGORY_COUNT)
        return true;
    g_autoptr(GString) words = g_string_new("");
    for (const Label *label = wait_titles; label->word; label++)
        g_string_append_printf(words, " %s", label->word);
    return fail_usage(error, "there is no category '%s'; they are:%s", word, words->str);
}

Table *pending_view(const Scope *scope, PendingQuery query, GError **error) {
    enum { CURES_SHOWN = 3 };
    g_autoptr(Totals) totals = pending_totals(scope, query.keys, query.reasons, error);
    PendingScan scan = {totals};
    if (!totals || !read_category(query.category, &scan.only, error) ||
        !waits_each(scope, true, grouping_detail(totals_grouping(totals)), add_waits, &scan, error))
        return NULL;
    Table *table = pending_table(totals);
    if (runs_owners(scope->runs)->len && runs_extent(scope->runs, NULL).to == 0)
        table_note(table, "These jobs have no dates, so their waits are not known. Export Submit, Start and End too.");
    g_autoptr(Table) summary = pending_summary(table);
    for (size_t i = 0; i < MIN(table_row_count(summary), CURES_SHOWN); i++) {
        const WaitCategory category = wait_category_named(table_text(summary, i, "category"));
        table_note(table, "%s (%s): %s", wait_titles[category].title, wait_remedies[category].actor,
                   wait_remedies[category].cure);
    }
    return table;
}
