#include "analyze/usage/jobs.h"
#include "cli/command.h"

/* --sort orders the rows itself, and they come fastest by id. */
static bool is_ranked(const Session *session) {
    return !session_flag(session, "sort") && (session->format == FORMAT_TABLE || session_flag(session, "top"));
}

static bool run(Session *session, GError **error) {
    enum { LARGEST, ID };
    int order = is_ranked(session) ? LARGEST : ID;
    if (!session_choice(session, "order", "largest|id", &order, error))
        return false;
    int64_t most = INT64_MAX;
    if (!session_flag(session, "sort") && !view_top(session, &most, error))
        return false;
    const Scope *scope = view_scope(session, error);
    return scope &&
           jobs_each_page(scope, order == ID ? JOBS_BY_ID : JOBS_LARGEST_FIRST, most, view_print_page, session, error);
}

const Command jobs_command = {
    .name = "jobs",
    .place = 40,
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
