#include "analyze/schedule/whatif.h"
#include "cli/command.h"
#include "cli/proposal.h"

enum { ADDED_MOST = 100000 };

static bool has_queue_or_licence(const Scope *scope, const char *name) {
    const GPtrArray *owners = runs_owners(scope->runs);
    for (guint i = 0; i < owners->len; i++)
        if (g_strcmp0(((const Owner *)owners->pdata[i])->queue, name) == 0)
            return true;
    return g_str_has_prefix(name, "license:");
}

/* "gpu=2", "license:vcs=-5" */
static bool read_addition(const Scope *scope, const char *text, GArray *additions, GError **error) {
    const char *equals = strrchr(text, '=');
    ModelAddition addition = {0};
    if (!equals || !g_ascii_string_to_signed(equals + 1, 10, -ADDED_MOST, ADDED_MOST, &addition.count, NULL))
        return fail_usage(error, "--add is QUEUE=NODES or license:NAME=TOKENS, from -%d to %d, not '%s'", ADDED_MOST,
                          ADDED_MOST, text);
    g_autofree char *what = g_strndup(text, (size_t)(equals - text));
    if (!has_queue_or_licence(scope, what))
        return fail_usage(error, "--add names '%s', which is neither a queue that has jobs nor license:NAME", what);
    addition.what = g_intern_string(what);
    g_array_append_val(additions, addition);
    return true;
}

static bool is_of_one_cluster(const Scope *scope, GError **error) {
    const GPtrArray *clusters = runs_clusters(scope->runs);
    guint passed = 0;
    for (guint i = 0; i < clusters->len; i++)
        passed += filter_passes_cluster(scope->filter, clusters->pdata[i]);
    return passed <= 1 || fail_usage(error, "say with --cluster which cluster the change is for");
}

static bool run(Session *session, GError **error) {
    const Scope *scope = view_scope(session, error);
    if (!scope)
        return false;
    g_autoptr(Proposal) proposal = proposal_new();
    g_autoptr(GPtrArray) files = session_values(session, "with");
    if (files->len > 0 && session->operands[0] && runs_owners(scope->runs)->len == 0)
        return fail_usage(error, "%s holds no jobs; to try it too, put --with before it", session->operands[0]);
    for (guint i = 0; i < files->len; i++)
        if (!proposal_read(proposal, session, files->pdata[i], error))
            return false;
    g_autoptr(GArray) additions = g_array_new(false, false, sizeof(ModelAddition));
    g_autoptr(GPtrArray) added = session_values(session, "add");
    for (guint i = 0; i < added->len; i++)
        if (!read_addition(scope, added->pdata[i], additions, error))
            return false;

    runs_keep(scope->runs, scope->period);
    Scenario scenario = {files->len > 0 ? proposal->snapshots : NULL, added->len > 0 ? additions : NULL};
    g_autoptr(Advice) advice = NULL;
    if (files->len + added->len == 0) {
        scenario.advice = advice = advice_new(scope, NULL, error);
        if (!advice)
            return false;
    } else if (!is_of_one_cluster(scope, error)) {
        return false;
    }
    g_autoptr(Table) table = whatif_table(scope, session_option(session, "by"), scenario, error);
    return view_print(session, table);
}

const Command whatif_command = {
    .name = "whatif",
    .place = 110,
    .operands = "[FILE...]",
    .summary = "Predict the waits under other shares, limits or nodes, or with the advice applied",
    .example = "jobledger whatif --month last --with proposed.csv --by project",
    .shared = TAKES_VIEW,
    .options =
        (const Option[]){
            {"with", "FILE", "Try this configuration, or CSV of changed shares. May be repeated", .repeats = true},
            {"add", "WHAT=N",
             "Try N more nodes in a queue, or tokens of license:NAME; N may be negative. May be repeated",
             .repeats = true},
            VIEW_BY_OPTION("all jobs together"),
            {NULL},
        },
    .run = run,
};
