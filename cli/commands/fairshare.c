#include "analyze/fairshare/fairshare.h"
#include "cli/command.h"
#include "cli/proposal.h"

static bool read_algorithm(const Session *session, Sharing *algorithm, GError **error) {
    static const Sharing NAMED[] = {SHARING_FAIR_TREE, SHARING_CLASSIC, SHARING_DEPTH_OBLIVIOUS, SHARING_LSF};
    int place = UNKNOWN;
    const bool read = session_choice(session, "algorithm", "fair-tree|classic|depth-oblivious|lsf", &place, error);
    *algorithm = place == UNKNOWN ? SHARING_UNKNOWN : NAMED[place];
    return read;
}

/* A bare number is refused: Slurm would read it as minutes, and people mean days. */
static bool read_half_life(const char *text, int64_t *seconds, GError **error) {
    *seconds = text ? 0 : UNKNOWN;
    if (!text || g_str_equal(text, "0"))
        return true;
    const Span span = span_of(text);
    if (parse_time_span(span, seconds))
        return true;
    if (!parse_duration(span, seconds))
        return fail_usage(error, "--half-life is a time such as 14d, 36h or 7-00:00:00, or 0 for no decay, not '%s'",
                          text);
    *seconds /= MICROS;
    return true;
}

static void note_caveats(Table *table, const Table *caveats) {
    for (size_t row = 0; row < table_row_count(caveats); row++)
        table_note(table, table_text(caveats, row, "format"), table_text(caveats, row, "cluster"),
                   table_text(caveats, row, "detail"));
}

/* The lines of a tree would join sorted rows to the wrong accounts. */
static void show_as_list(Table *nodes) {
    table_edit_column(nodes, "depth")->flags &= ~(unsigned)COLUMN_DEPTH;
    table_edit_column(nodes, "account")->flags &= ~(unsigned)COLUMN_DETAIL;
    table_edit_column(nodes, "user")->flags &= ~(unsigned)COLUMN_DETAIL;
    table_edit_column(nodes, "name")->flags |= COLUMN_DETAIL;
}

static bool run(Session *session, GError **error) {
    const char *shares = session_option(session, "shares"), *half_life = session_option(session, "half-life");
    const bool trend = session_flag(session, "trend"), suggest = session_flag(session, "suggest");
    if (trend + suggest + (shares || half_life) > 1)
        return fail_usage(error, "--trend, --suggest and a trial of --shares or --half-life are separate tables");
    FairshareRequest request = {.history = trend || suggest, .predict = suggest};
    if (!read_algorithm(session, &request.algorithm, error) ||
        !read_half_life(half_life, &request.trial_half_life, error))
        return false;
    const Scope *scope = view_scope(session, error);
    if (!scope || !session_time(session, "at", &request.at, error))
        return false;
    g_autoptr(Proposal) proposal = proposal_new();
    if (shares && !proposal_read(proposal, session, shares, error))
        return false;
    request.proposal = shares ? proposal->snapshots : NULL;
    g_autoptr(Fairshare) fairshare = fairshare_analyze(scope, &request, error);
    if (!fairshare)
        return false;
    if (session_flag(session, "sort"))
        show_as_list(fairshare->nodes);
    Table *table = suggest ? fairshare->suggestions : fairshare->nodes;
    if (trend)
        table = fairshare->trend;
    if (suggest && table_row_count(table) == 0)
        table_note(table, "No demand has differed from its share for %" G_GINT64_FORMAT " months in a row.",
                   settings_count(scope->settings, "fairshare.sustained_months"));
    note_caveats(table, fairshare->caveats);
    return view_print(session, table);
}

const Command fairshare_command = {
    .name = "fairshare",
    .place = 60,
    .operands = "[FILE...]",
    .summary = "Show each account's share against its use, and the scheduler's factors",
    .example = "jobledger fairshare --month last --shares proposed.csv",
    .shared = TAKES_OWNER_VIEW,
    .options =
        (const Option[]){
            {"algorithm", "NAME", "fair-tree, classic, depth-oblivious or lsf (default: what the cluster uses)"},
            {"shares", "FILE", "Show factors and ranks under these shares beside the real ones"},
            {"half-life", "TIME", "Show factors and ranks under this half-life, such as 14d, beside the real ones"},
            {"trend", NULL, "Show each account in each of up to twelve months"},
            {"suggest", NULL, "Suggest changes of shares from sustained demand"},
            {NULL},
        },
    .run = run,
};
