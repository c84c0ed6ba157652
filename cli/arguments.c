#include "cli/arguments.h"

#include <getopt.h>

enum { FIRST_OPTION = 256 }; /* getopt's code for the first of a command's options */

static bool fail_unknown(const Command *command, const GPtrArray *options, const char *word, GError **error) {
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < options->len; i++)
        g_ptr_array_add(names, g_strconcat("--", ((const Option *)options->pdata[i])->name, NULL));
    g_ptr_array_add(names, NULL);
    g_autofree char *name = g_strndup(word, strcspn(word, "="));
    g_autofree char *suggestion = text_suggestion(name, (const char *const *)names->pdata);
    return fail_usage(error, "%s has no option %s%s", command->name, name, suggestion);
}

/* getopt takes any unique beginning of a name, which a new option could later change the meaning of. */
static bool is_spelled_out(const char *word, const Option *option) {
    Span name = span_of(word);
    return span_take(&name, "--") && span_is(span_cut(&name, '='), option->name);
}

bool arguments_parse(Session *session, const Command *command, int count, char **words, GError **error) {
    g_autoptr(GPtrArray) options = command_options(command);
    g_autofree struct option *table = g_new0(struct option, options->len + 1);
    for (guint i = 0; i < options->len; i++) {
        const Option *option = options->pdata[i];
        table[i] =
            (struct option){option->name, option->value ? required_argument : no_argument, NULL, FIRST_OPTION + (int)i};
    }
    session->whole_owners = (command->shared & TAKES_FILTER) && !(command->shared & TAKES_RUN_FILTER);
    g_autoptr(GPtrArray) operands = g_ptr_array_new();
    for (int code = 0, at = 1; (code = getopt_long(count, words, "-:h", table, NULL)) != -1; at = optind) {
        const Option *option = code >= FIRST_OPTION ? options->pdata[code - FIRST_OPTION] : NULL;
        if (code == 1)
            g_ptr_array_add(operands, optarg);
        else if (code == 'h')
            g_hash_table_insert(session->options, (void *)"help", (void *)"");
        else if (code == ':')
            return fail_usage(error, "%s needs a value", words[at]);
        else if (!option || !is_spelled_out(words[at], option))
            return fail_unknown(command, options, words[at], error);
        else if (option->repeats)
            g_array_append_val(session->repeated, ((OptionValue){option->name, optarg}));
        else if (!g_hash_table_insert(session->options, (void *)option->name, option->value ? optarg : (void *)""))
            return fail_usage(error, "--%s is given twice", option->name);
    }
    while (optind < count)
        g_ptr_array_add(operands, words[optind++]);
    if (operands->len && !(command->shared & (TAKES_INPUT | TAKES_OPERANDS)))
        return fail_usage(error, "%s takes no files or other operands, but was given \"%s\"", command->name,
                          (char *)operands->pdata[0]);
    g_ptr_array_add(operands, NULL);
    session->operands = (char **)g_ptr_array_free(g_steal_pointer(&operands), FALSE);
    return true;
}

static bool read_clock(Session *session, GError **error) {
    const char *zone = session_option(session, "tz"), *now = g_getenv("JOBLEDGER_NOW");
    session->now = g_get_real_time() / MICROS;
    if (zone && !(session->zone = zone_new(zone, error)))
        return false;
    g_autoptr(Zone) system = now ? zone_new(NULL, NULL) : NULL;
    Reading reading = {session->now, session->now};
    if (now && !time_parse(span_of(now), system, &reading))
        return fail_usage(error, "$JOBLEDGER_NOW is not a time");
    session->now = reading.first;
    return true;
}

static const char *settings_path(const Session *session) {
    const char *named =
        session_flag(session, "config") ? session_option(session, "config") : g_getenv("JOBLEDGER_CONFIG");
    if (named && *named)
        return named;
    return g_file_test("jobledger.conf", G_FILE_TEST_EXISTS) ? "jobledger.conf" : NULL;
}

static bool read_language(Session *session, GError **error) {
    const char *code = session_option(session, "lang");
    session->language = language_new(code ? code : settings_text(session->settings, "report.terminal_language"), error);
    return session->language != NULL;
}

/* --encoding also holds for the lists, unless their setting says otherwise. */
static bool lend_encoding(const Session *session, const char *setting, GError **error) {
    const char *encoding = session_option(session, "encoding");
    return !encoding || settings_text(session->settings, setting) ||
           settings_set(session->settings, setting, encoding, error);
}

bool arguments_apply(Session *session, const Command *command, GError **error) {
    int format = FORMAT_TABLE;
    if (!session_choice(session, "format", "table|csv|json", &format, error) || !read_clock(session, error))
        return false;
    session->format = (Format)format;
    session->settings = settings_load(settings_path(session), error);
    if (!session->settings)
        return false;
    if (session->zone)
        zone_set_year_start(session->zone, (int)settings_count(session->settings, "organisation.fiscal_year_start"));
    g_autoptr(GPtrArray) options = command_options(command);
    for (guint i = 0; i < options->len; i++) {
        const Option *option = options->pdata[i];
        const char *value = session_option(session, option->name);
        if (value && option->setting &&
            !settings_set(session->settings, option->setting, option->value ? value : "yes", error))
            return false;
    }
    return read_language(session, error) && lend_encoding(session, "billing.encoding", error) &&
           lend_encoding(session, "mail.encoding", error);
}
