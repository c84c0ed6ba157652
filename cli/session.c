#include "cli/session.h"

#include "cli/lists.h"
#include "sql/imports/imports.h"
#include "sql/views/views.h"

#include <signal.h>
#include <unistd.h>

void session_clear(Session *session) {
    table_free(session->ranked);
    filter_free(session->filter);
    keys_free(session->scope.keys);
    list_cache_free(session->scope.lists);
    g_array_unref(session->repeated);
    runs_free(session->scope.runs);
    ledger_close(session->scope.ledger);
    zone_free(session->zone);
    language_free(session->language);
    settings_free(session->settings);
    g_hash_table_unref(session->options);
    g_free(session->operands);
}

const char *session_option(const Session *session, const char *name) {
    return g_hash_table_lookup(session->options, name);
}

GPtrArray *session_values(const Session *session, const char *name) {
    GPtrArray *values = g_ptr_array_new();
    for (guint i = 0; i < session->repeated->len; i++)
        if (g_str_equal(g_array_index(session->repeated, OptionValue, i).name, name))
            g_ptr_array_add(values, (void *)g_array_index(session->repeated, OptionValue, i).value);
    return values;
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

bool session_choice(const Session *session, const char *name, const char *choices, int *place, GError **error) {
    const char *word = session_option(session, name);
    if (word)
        *place = text_choice(word, choices);
    if (!word || *place != UNKNOWN)
        return true;
    const char *last = strrchr(choices, '|');
    g_autoptr(GString) others = g_string_new_len(choices, last - choices);
    g_string_replace(others, "|", ", ", 0);
    return fail_usage(error, "--%s must be %s or %s, not \"%s\"", name, others->str, last + 1, word);
}

const Zone *session_zone(const Session *session) {
    return session->zone ? session->zone : ledger_zone(session->scope.ledger);
}

bool session_parse_time(const Session *session, const char *name, Span text, Time *time, GError **error) {
    Reading reading;
    if (!time_parse(span_trim(text), session_zone(session), &reading))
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

static void say_logged(G_GNUC_UNUSED const char *domain, G_GNUC_UNUSED GLogLevelFlags level, const char *message,
                       G_GNUC_UNUSED void *data) {
    console_say("%s", message);
}

bool session_open(Session *session, LedgerMode mode, GError **error) {
    /* Under cron, a wait that ends well is not worth a mail. */
    if (mode == LEDGER_READ || isatty(STDERR_FILENO))
        g_log_set_handler(LEDGER_WAIT_DOMAIN, G_LOG_LEVEL_INFO, say_logged, NULL);
    const char *path = session_named_ledger(session), *set_zone = settings_text(session->settings, "ledger.time_zone");
    g_autoptr(Zone) zone = zone_new(set_zone ? set_zone : session_option(session, "tz"), error);
    session->scope.ledger =
        zone ? ledger_open(path ? path : "jobledger.db", mode, zone, session->settings, error) : NULL;
    if (!session->scope.ledger || !imports_describe_clusters(session->scope.ledger, session->settings, error))
        return false;
    views_catch_up(session->scope.ledger);
    return true;
}

void session_mark_changed(Session *session) {
    session->changed = true;
    signal(SIGPIPE, SIG_IGN);
}
