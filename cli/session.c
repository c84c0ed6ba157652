#include "cli/session.h"

#include "cli/importer.h"

void session_clear(Session *session) {
    runs_free(session->scope.runs);
    ledger_close(session->scope.ledger);
    zone_free(session->zone);
    settings_free(session->settings);
    g_hash_table_unref(session->options);
    g_free(session->operands);
}

const char *session_option(const Session *session, const char *name) {
    return g_hash_table_lookup(session->options, name);
}

bool session_flag(const Session *session, const char *name) {
    return session_option(session, name) != NULL;
}

const char *session_required(const Session *session, const char *name, GError **error) {
    const char *value = session_option(session, name);
    if (value && *value)
        return value;
    fail_usage(error, "--%s is needed", name);
    return NULL;
}

const Zone *session_zone(const Session *session) {
    return session->zone ? session->zone : ledger_zone(session->scope.ledger);
}

bool session_parse_time(const Session *session, const char *name, Span text, Time *time, GError **error) {
    Reading reading;
    if (!parse_time(span_trim(text), session_zone(session), &reading))
        return fail_usage(
            error, "--%s: \"" SPAN_FORMAT "\" is not a time; write 2026-11-05, 2026-11-05T14:30:00 or Unix seconds",
            name, SPAN_ARGS(text));
    *time = reading.first;
    return true;
}

bool session_time(const Session *session, const char *name, Time *time, GError **error) {
    const char *text = session_option(session, name);
    *time = UNKNOWN;
    return !text || session_parse_time(session, name, span_of(text), time, error);
}

const char *session_named_ledger(const Session *session) {
    const char *from_environment = g_getenv("JOBLEDGER_DB");
    if (session_flag(session, "db"))
        return session_option(session, "db");
    return from_environment && *from_environment ? from_environment : settings_text(session->settings, "ledger.file");
}

bool session_open(Session *session, LedgerMode mode, GError **error) {
    const char *path = session_named_ledger(session), *set_zone = settings_text(session->settings, "ledger.time_zone");
    g_autoptr(Zone) zone = zone_new(set_zone ? set_zone : session_option(session, "tz"), error);
    return zone &&
           (session->scope.ledger = ledger_open(path ? path : "jobledger.db", mode, zone, session->settings, error));
}

static bool read_month(const Session *session, const char *month, Period *period, GError **error) {
    const Zone *zone = session_zone(session);
    Reading first = {calendar_period(zone, BY_MONTH, session->now).from - 1};
    g_autofree char *date = g_strconcat(month, "-01", NULL);
    if (strcmp(month, "last") != 0 && !parse_time(span_of(date), zone, &first))
        return fail_usage(error, "--month must be like 2026-11, or \"last\"; not \"%s\"", month);
    *period = calendar_period(zone, BY_MONTH, first.first);
    return true;
}

/* Either end is UNKNOWN if it was not given. */
static bool read_period(const Session *session, Period *period, GError **error) {
    const char *month = session_option(session, "month");
    if (month && (session_flag(session, "from") || session_flag(session, "to")))
        return fail_usage(error, "give either --month, or --from and --to");
    if (month)
        return read_month(session, month, period, error);
    return session_time(session, "from", &period->from, error) && session_time(session, "to", &period->to, error) &&
           (period->to == UNKNOWN || period->from < period->to || fail_usage(error, "--from must be before --to"));
}

/* A slip in a filter would otherwise look like a quiet month. */
static void question_filter(const Scope *scope, const char *what, const char *wanted, size_t member) {
    const GPtrArray *owners = runs_owners(scope->runs);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (guint i = 0; wanted && i < owners->len; i++) {
        const char *name = G_STRUCT_MEMBER(const char *, owners->pdata[i], member);
        if (g_strcmp0(name, wanted) == 0)
            return;
        if (name)
            g_ptr_array_add(names, (void *)name);
    }
    g_ptr_array_add(names, NULL);
    g_autofree char *suggestion = wanted ? text_suggestion(wanted, (const char *const *)names->pdata) : NULL;
    if (wanted)
        say("No run has the %s \"%s\"%s", what, wanted, *suggestion ? suggestion : ".");
}

static bool open_for_view(Session *session, GError **error) {
    return session->scope.ledger || session_open(session, session->operands[0] ? LEDGER_TEMPORARY : LEDGER_READ, error);
}

const Scope *session_scope(Session *session, GError **error) {
    Scope *scope = &session->scope;
    const bool from_files = !scope->ledger && session->operands[0];
    Period asked = {UNKNOWN, UNKNOWN};
    if (!open_for_view(session, error) || !read_period(session, &asked, error))
        return NULL;
    scope->period_given = asked.from != UNKNOWN || asked.to != UNKNOWN;
    const char *keys = session_option(session, "by");
    const bool needs_dates = scope->period_given || (keys && (strstr(keys, "day") || strstr(keys, "month")));
    if ((from_files && !import_for_view(session, !needs_dates, error)) ||
        !(scope->runs = runs_open(scope->ledger, error)))
        return NULL;
    const Period all = runs_extent(scope->runs, NULL);
    scope->period.from = asked.from != UNKNOWN ? asked.from : asked.to != UNKNOWN ? MIN(all.from, asked.to) : all.from;
    scope->period.to = asked.to != UNKNOWN ? asked.to : MAX(all.to, scope->period.from);
    scope->settings = session->settings;
    scope->zone = session_zone(session);
    scope->now = session->now;
    scope->filter = (Filter){session_option(session, "cluster"), session_option(session, "user"),
                             session_option(session, "project"), session_option(session, "queue")};
    question_filter(scope, "user", scope->filter.user, offsetof(Owner, user));
    question_filter(scope, "project", scope->filter.project, offsetof(Owner, project));
    question_filter(scope, "queue", scope->filter.queue, offsetof(Owner, queue));
    return scope;
}

void session_print_page(const Table *page, size_t rows_before, bool last, void *session) {
    const Format format = ((const Session *)session)->format;
    render_page(page, rows_before, last, format, session_zone(session), stdout);
    for (guint i = 0; format != FORMAT_TABLE && i < table_notes(page)->len; i++)
        say("%s", (const char *)table_notes(page)->pdata[i]);
}

bool session_print(Session *session, const Table *table) {
    if (table)
        session_print_page(table, 0, true, session);
    return table != NULL;
}

void say(const char *format, ...) {
    va_list args;
    va_start(args, format);
    g_autofree char *message = g_strdup_vprintf(format, args);
    va_end(args);
    g_autofree char *printable = text_printable(message);
    fprintf(stderr, "%s\n", printable);
}

void say_error(const GError *error) {
    say("%s%s", g_error_matches(error, JOBLEDGER_ERROR, ERROR_INPUT) ? "" : "jobledger: ", error->message);
}
