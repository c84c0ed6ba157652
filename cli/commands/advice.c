#include "analyze/advice/advice.h"
#include "cli/command.h"
#include "cli/lists.h"
#include "report/advice/words.h"

enum { EXPLAINED = 5, PAGE_ROWS = 1000 };

/* The terminal has no room for sentences in a row, so the first rows that it shows are explained below the table. */
static bool explain(Table *table, const Advice *advice, const Session *session, GError **error) {
    const GPtrArray *findings = advice->findings;
    g_autoptr(GArray) shown = view_shown_rows(session, table, error);
    if (!shown)
        return false;
    for (guint i = 0; i < MIN(shown->len, EXPLAINED); i++) {
        const size_t row = g_array_index(shown, size_t, i);
        g_autofree char *evidence = finding_evidence(findings->pdata[row], session->language);
        g_auto(GStrv) hints = finding_hints(findings->pdata[row], session->language);
        g_autofree char *hint_text = g_strjoinv(" ", hints);
        table_note(table, "%u. %s Example: job %s. %s", i + 1, evidence, table_text(table, row, "example"), hint_text);
    }
    if (shown->len > EXPLAINED)
        table_note(table, "--format csv has the example job and the hints of every row.");
    if (findings->len == 0)
        table_note(table, advice->any_measured
                              ? "No family of measured jobs leaves enough idle to pass the thresholds under [advice]."
                              : "No job's use was measured, so there is nothing to judge.");
    return true;
}

static bool add_notes(Table *table, const Advice *advice, const Session *session, GError **error) {
    if (session->format == FORMAT_TABLE && !explain(table, advice, session, error))
        return false;
    g_autofree char *queues = advice_unknown_queues(advice);
    if (queues)
        table_note(table, UNKNOWN_QUEUES_NOTE, queues);
    return true;
}

static bool run(Session *session, GError **error) {
    const Scope *scope = view_scope(session, error);
    g_autoptr(RateCard) card = scope ? lists_rate_card(scope, error) : NULL;
    g_autoptr(Advice) advice = card ? advice_ask(scope, &(AdviceQuery){card, .only_listed = true}, error) : NULL;
    if (!advice)
        return false;
    const GPtrArray *findings = advice->findings;
    const Language *language = session->format == FORMAT_TABLE ? session->language : NULL;
    const guint page_size = session->format == FORMAT_TABLE ? MAX(findings->len, 1) : PAGE_ROWS;
    for (guint first = 0; first == 0 || first < findings->len; first += page_size) {
        g_autoptr(GPtrArray) page = g_ptr_array_new();
        for (guint i = first; i < findings->len && page->len < page_size; i++)
            g_ptr_array_add(page, findings->pdata[i]);
        g_autoptr(Table) table = findings_table(page, session->format != FORMAT_TABLE, scope->settings, language);
        const bool last = first + page->len == findings->len;
        if (last && !add_notes(table, advice, session, error))
            return false;
        view_print_page(table, first, last, session);
    }
    return true;
}

const Command advice_command = {
    .name = "advice",
    .place = 100,
    .operands = "[FILE...]",
    .summary = "Show what each user could change, with the line to put in the script",
    .example = "jobledger advice --month last --user ann",
    .shared = TAKES_VIEW,
    .options = (const Option[]){RATES_OPTION, {NULL}},
    .run = run,
};
