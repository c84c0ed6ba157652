#include "sql/imports/rejects.h"
#include "cli/command.h"
#include "cli/import/importer.h"

/* A row that still cannot be read changes nothing and stays on the list. */
static bool retry(Session *session, const Reject *reject, GError **error) {
    g_autoptr(Zone) zone = zone_new(reject->zone, error);
    ImportOptions options;
    if (!zone || !importer_options_init(&options, session, error))
        return false;
    options.read.zone = zone;
    options.read.cluster = session_flag(session, "cluster") ? options.read.cluster : reject->cluster;
    options.read.now = reject->imported_at;
    options.all_or_nothing = true;
    gsize size = 0;
    const char *text = g_bytes_get_data(reject->text, &size);
    g_autofree char *name = g_strdup_printf("rejected row %" G_GINT64_FORMAT, reject->id);
    g_autoptr(Input) input = input_from_bytes(name, (Span){text, size});
    g_autoptr(GError) problem = NULL;
    if (importer_input(session, input, &options, NULL, &problem))
        return rejects_mark_read(session->scope.ledger, reject->id, error);
    console_say("%s:%" G_GINT64_FORMAT ": still cannot be read (%s)", reject->file, reject->line, problem->message);
    session->incomplete = true;
    return problem->code == ERROR_INPUT || fail(error, "%s", problem->message);
}

static bool act_on(Session *session, Span choice, bool retrying, GError **error) {
    Ledger *ledger = session->scope.ledger;
    int64_t id = UNKNOWN;
    if (!span_is(choice, "all") && !parse_count(choice, &id))
        return fail_usage(error, "\"" SPAN_FORMAT "\" is neither a row's id nor \"all\"", SPAN_ARGS(choice));
    g_autoptr(GArray) rejects = rejects_load(ledger, id, error);
    for (guint i = 0; rejects && i < rejects->len; i++) {
        const Reject *reject = &g_array_index(rejects, Reject, i);
        if (!(retrying ? retry(session, reject, error) : rejects_dismiss(ledger, reject->id, error)))
            return false;
    }
    return rejects != NULL;
}

static bool run_rejects(Session *session, GError **error) {
    const bool retrying = session_flag(session, "retry");
    const char *ids = session_option(session, retrying ? "retry" : "dismiss");
    if (retrying && session_flag(session, "dismiss"))
        return fail_usage(error, "give either --dismiss or --retry");
    if (!session_open(session, ids ? LEDGER_WRITE : LEDGER_READ, error))
        return false;
    if (!ids) {
        g_autoptr(Table) table = rejects_table(session->scope.ledger, error);
        return view_print(session, table);
    }
    bool done = ledger_begin(session->scope.ledger, error);
    for (Span rest = span_of(ids); done && rest.size;)
        done = act_on(session, span_cut(&rest, ','), retrying, error);
    return done && ledger_commit(session->scope.ledger, error);
}

static const Option options[] = {
    {"dismiss", "IDS", "Accept that these rows stay out. IDS are separated by commas, or \"all\""},
    {"retry", "IDS", "Read these rows again, as after an upgrade"},
    {"cluster", "NAME", "With --retry, the cluster of rows that name none"},
    {0},
};

const Command rejects_command = {
    .name = "rejects",
    .place = 160,
    .summary = "List, dismiss or retry the rows that could not be read",
    .example = "jobledger rejects --dismiss 3,4",
    .shared = TAKES_FORMAT,
    .options = options,
    .run = run_rejects,
    .details = "CSV and JSON also hold each row's text. To mend a row, import a corrected export and dismiss it.",
};
