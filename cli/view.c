#include "cli/view.h"

#include "cli/filter_options.h"
#include "cli/import/importer.h"
#include "cli/lists.h"
#include "cli/period_options.h"
#include "core/site/gpu_cards.h"

bool view_top(const Session *session, int64_t *top, GError **error) {
    const char *text = session_option(session, "top");
    *top = INT64_MAX;
    return !text || (parse_count(span_of(text), top) && *top > 0) ||
           fail_usage(error, "--top takes a number of rows from 1, not \"%s\"", text);
}

/* An end that was not asked for is that of the data. */
static Period fill_period(Period asked, Period data) {
    Period period = asked;
    if (asked.from == UNKNOWN)
        period.from = asked.to == UNKNOWN ? data.from : MIN(data.from, asked.to);
    if (asked.to == UNKNOWN)
        period.to = MAX(data.to, period.from);
    return period;
}

const Scope *view_scope(Session *session, GError **error) {
    Scope *scope = &session->scope;
    const bool from_files = !scope->ledger && session->operands[0];
    Period asked;
    int64_t top;
    if (!scope->ledger && !session_open(session, from_files ? LEDGER_TEMPORARY : LEDGER_READ, error))
        return NULL;
    if (!period_options_read(session, &asked, error) || !view_top(session, &top, error))
        return NULL;
    scope->settings = session->settings;
    scope->zone = session_zone(session);
    scope->now = session->now;
    scope->lists = list_cache_new();
    scope->period_given = asked.from != UNKNOWN || asked.to != UNKNOWN;
    scope->keys = keys_new(session->settings, lists_level, scope, error);
    if (!scope->keys || !gpu_cards_check(session->settings, error))
        return NULL;
    const bool needs_dates = scope->period_given || keys_divide_time(scope->keys, view_keys(session, ""));
    if (from_files && !importer_for_view(session, !needs_dates, error))
        return NULL;
    scope->runs = runs_open(scope->ledger, error);
    if (!scope->runs)
        return NULL;
    scope->period = fill_period(asked, runs_extent(scope->runs, NULL));
    return filter_options_read(session, error) ? scope : NULL;
}

const char *view_keys(const Session *session, const char *fallback) {
    const char *keys = session_option(session, "by");
    return keys ? keys : fallback;
}

void view_say_notes(const Table *table) {
    const GPtrArray *notes = table_notes(table);
    for (guint i = 0; i < notes->len; i++)
        console_say("%s", (const char *)notes->pdata[i]);
}

static void print_page(const Session *session, const Table *page, size_t rows_before, bool last) {
    render_page(page, rows_before, last, session->format, session_zone(session), session->language, stdout);
    if (session->format != FORMAT_TABLE)
        view_say_notes(page);
}

static const Column *sort_column(const Table *table, const char *name, GError **error) {
    g_autoptr(GString) names = g_string_new("");
    for (const Column *column = table_columns(table); column < table_columns(table) + table_column_count(table);
         column++) {
        if (g_ascii_strcasecmp(column->name, name) == 0)
            return column;
        g_string_append_printf(names, " %s", column->name);
    }
    fail_usage(error, "--sort: there is no column '%s'; they are%s", name, names->str);
    return NULL;
}

GArray *view_shown_rows(const Session *session, const Table *table, GError **error) {
    const char *name = session_option(session, "sort");
    const Column *column = name ? sort_column(table, name, error) : NULL;
    int64_t top;
    if ((name && !column) || !view_top(session, &top, error))
        return NULL;
    GArray *rows = g_array_new(false, false, sizeof(size_t));
    for (size_t row = 0; row < table_row_count(table); row++)
        g_array_append_val(rows, row);
    if (column)
        table_sort_row_numbers(table, rows, column->name, column->type == COLUMN_TEXT ? SMALLEST_FIRST : LARGEST_FIRST);
    return g_array_set_size(rows, (guint)MIN(rows->len, top));
}

/* With --top, no more than a page beyond the best rows is ever held. */
static void rank_page(Session *session, const Table *page, bool last) {
    const char *name = session_option(session, "sort");
    int64_t top;
    if ((name && !sort_column(page, name, &session->unprinted)) || !view_top(session, &top, &session->unprinted))
        return;
    if (!session->ranked)
        session->ranked = table_new_like(page);
    table_add_rows(session->ranked, page, SIZE_MAX);
    if (!last && table_row_count(session->ranked) / 2 < (size_t)top)
        return;
    g_autoptr(Table) all = g_steal_pointer(&session->ranked);
    g_autoptr(GArray) rows = view_shown_rows(session, all, &session->unprinted);
    if (!rows)
        return;
    session->ranked = table_new_like(all);
    for (guint i = 0; i < rows->len; i++)
        table_add(session->ranked, table_row(all, g_array_index(rows, size_t, i)));
    table_add_notes(session->ranked, page);
    if (last)
        print_page(session, session->ranked, 0, true);
}

void view_print_page(const Table *page, size_t rows_before, bool last, void *data) {
    Session *session = data;
    if (session->unprinted)
        return;
    if (session_flag(session, "sort") || session_flag(session, "top"))
        rank_page(session, page, last);
    else
        print_page(session, page, rows_before, last);
}

bool view_print(Session *session, const Table *table) {
    if (table)
        view_print_page(table, 0, true, session);
    return table != NULL;
}
