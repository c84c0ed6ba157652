#include "analyze/jobs.h"
#include "cli/command.h"

static void print_page(const Table *page, size_t rows_before, bool last, void *data) {
    const Session *session = data;
    render_page(page, rows_before, last, session->format, session->scope.zone, stdout);
    for (size_t i = 0; session->format != FORMAT_TABLE && i < table_notes(page)->len; i++)
        say("%s", (const char *)table_notes(page)->pdata[i]);
}

static bool run(Session *session, GError **error) {
    const char *order = session_option(session, "order");
    if (!order)
        order = session->format == FORMAT_TABLE ? "largest" : "id";
    if (strcmp(order, "largest") != 0 && strcmp(order, "id") != 0)
        return fail_usage(error, "--order is 'largest' or 'id', not '%s'", order);
    const Scope *scope = session_scope(session, error);
    return scope && jobs_each_page(scope, strcmp(order, "id") == 0 ? JOBS_BY_ID : JOBS_LARGEST_FIRST, print_page,
                                   session, error);
}

const Command jobs_command = {
    .name = "jobs",
    .operands = "[FILE...]",
    .summary = "List each run with its wait, its size and its efficiency",
    .example = "jobledger jobs --month last --user alice",
    .shared = TAKES_VIEW,
    .options =
        (const Option[]){
            {"order", "largest|id", "By allocated CPU time (the default for a table) or by job id"},
            {NULL},
        },
    .run = run,
};
