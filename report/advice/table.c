/* The `advice` view. */
#include "report/advice/script.h"
#include "report/advice/words.h"

#define FINDING_COLUMNS(COLUMN)                                                                                        \
    COLUMN(TEXT, "cluster", N_("Cluster"), owner->cluster->name, COLUMN_DETAIL)                                        \
    COLUMN(TEXT, "user", N_("User"), owner->user)                                                                      \
    COLUMN(TEXT, "project", N_("Project"), finding->project, COLUMN_DETAIL)                                            \
    COLUMN(TEXT, "queue", N_("Queue"), finding->queue, COLUMN_DETAIL)                                                  \
    COLUMN(TEXT, "name", N_("Names covered"), finding->name, COLUMN_DETAIL)                                            \
    COLUMN(TEXT, "script", N_("Job name"), finding->script ? finding->script : "*")                                    \
    COLUMN(TEXT, "finding", N_("Finding"), finding_titles[finding->kind].word, 0, finding_titles)                      \
    COLUMN(COUNT, "jobs", N_("Jobs"), finding->jobs)                                                                   \
    COLUMN(COUNT, "requested", N_("Requested"), finding->requested, COLUMN_DETAIL)                                     \
    COLUMN(COUNT, "suggested", N_("Suggested"), finding->suggested, COLUMN_DETAIL)                                     \
    COLUMN(NUMBER, "most_used", N_("Most used"), finding->most_used, COLUMN_DETAIL)                                    \
    COLUMN(TEXT, "use", N_("Most used / asked"), isnan(finding->most_used) ? NULL : use)                               \
    COLUMN(HOURS, "wasted_hours", N_("Hours"), finding->wasted_hours)                                                  \
    COLUMN(TEXT, "unit", N_("Unit"), finding_units[finding->kind].word, 0, finding_units)                              \
    COLUMN(DECIMAL, "amount", N_("At list price"), isnan(finding->stake.amount) ? NULL : amount.text)                  \
    COLUMN(TEXT, "change", N_("Change"), change)                                                                       \
    COLUMN(TEXT, "example", N_("Example job"), example->str, COLUMN_DETAIL)                                            \
    COLUMN(TEXT, "hints", N_("Hints"), hint_text, COLUMN_DETAIL)                                                       \
    COLUMN(TEXT, "app", N_("Application"), finding->app, COLUMN_DETAIL)                                                \
    COLUMN(NUMBER, "mean_used", N_("Mean used"), finding->mean_used, COLUMN_DETAIL)                                    \
    COLUMN(HOURS, "freed_hours", N_("Safe to free"), finding->freed_hours, COLUMN_DETAIL)                              \
    COLUMN(HOURS, "stranded_hours", N_("Stranded CPU-hours"),                                                          \
           finding->stranded_hours > 0 ? finding->stranded_hours : NAN, COLUMN_DETAIL)                                 \
    COLUMN(RATIO, "share", N_("Of the cluster"), finding->stake.share, COLUMN_DETAIL)

char *finding_change(const Finding *finding, const Settings *settings, const Language *language) {
    g_autofree char *line = script_line(finding, settings);
    return script_line_goes(finding) ? g_strdup_printf(tr(language, "remove %s"), line) : g_steal_pointer(&line);
}

static void add_row(Table *table, const Finding *finding, bool with_hints, const Settings *settings,
                    const Language *language) {
    const Owner *owner = finding->example->owner;
    char use[2 * sizeof(Human) + 8];
    g_snprintf(use, sizeof use, "%s / %s", finding_use(finding->kind, finding->most_used, language).text,
               finding_quantity(finding->kind, finding->requested, language).text);
    const NumberText amount = decimal_format_estimate(finding->stake.amount, settings);
    g_autofree char *change = finding_change(finding, settings, language);
    g_autoptr(GString) example = g_string_new(NULL);
    run_append_id(finding->example, example);
    g_auto(GStrv) hints = with_hints ? finding_hints(finding, language) : NULL;
    g_autofree char *hint_text = hints ? g_strjoinv(" ", hints) : NULL;
    TABLE_ADD(table, FINDING_COLUMNS);
}

Table *findings_table(const GPtrArray *ranked, bool with_hints, const Settings *settings, const Language *language) {
    Table *table = TABLE_NEW(FINDING_COLUMNS);
    for (guint i = 0; i < ranked->len; i++)
        add_row(table, ranked->pdata[i], with_hints, settings, language);
    if (!table_knows(table, "amount"))
        table_edit_column(table, "amount")->flags |= COLUMN_DETAIL;
    return table;
}
