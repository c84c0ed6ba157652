/* Slurm's share tree as a listing: `sshare -a`, which shows the levels by indenting, and `sacctmgr show assoc`, which
 * names each account's parent or, with `tree`, indents too. Plain `sacctmgr show assoc` does neither, and gives limits
 * but no tree. */
#include "ingest/site/forest.h"
#include "ingest/site/slurm_facts.h"
#include "ingest/text/listing.h"

#define PARENT_COLUMN "ParentName/Par Name"

typedef struct {
    const char *required; /* columns */
    const char *command;  /* that prints all that is needed */
    bool is_sshare;
} AssociationFormat;

static const AssociationFormat SSHARE = {"Account,RawShares/Raw Shares", "sshare -a -m -P", true};
static const AssociationFormat SACCTMGR = {
    "Account,User,Share/Fairshare", "sacctmgr -P show assoc format=Cluster,Account,User,Partition,ParentName,Share",
    false};

typedef struct {
    const AssociationFormat *dialect;
    Survey *survey;
    Listing *listing;
    Forest *forest;
    int cluster, account, parent, user, partition, shares, usage, effective, factor, factor_used; /* columns */
    GPtrArray *path; /* the accounts from the root to the last one read, by indent */
    char *first_user;
    bool several_users, repeats;
    bool flat; /* nothing shows the tree */
    int64_t accounts;
} AssociationWalk;

static int64_t line_of(const AssociationWalk *walk) {
    return input_line_number(walk->survey->input);
}

/* NULL if the cell is empty. */
static char *name_cell(const AssociationWalk *walk, int column) {
    const Span cell = listing_cell(walk->listing, column);
    if (listing_cell_is_cut(walk->listing, column))
        survey_fail(walk->survey, line_of(walk), "the name '" SPAN_FORMAT "' was cut short; use: %s", SPAN_ARGS(cell),
                    walk->dialect->command);
    return cell.size ? text_from_bytes(cell) : NULL;
}

/* sshare leaves a cell empty, or prints "inf" or "nan", where it has no figure. Usage is a whole number. */
static double printed_cell(const AssociationWalk *walk, int column) {
    const Span cell = listing_cell(walk->listing, column);
    if (cell.size == 0 || !g_ascii_isdigit(*cell.at) || listing_cell_is_cut(walk->listing, column))
        return NAN;
    double number;
    if (!survey_parse_number(cell, &number) || (column == walk->usage && span_find(cell, ".")))
        survey_fail(walk->survey, line_of(walk),
                    "'" SPAN_FORMAT "' is not a number as sshare prints it; import its output unchanged",
                    SPAN_ARGS(cell));
    return number;
}

static const char *parent_by_indent(AssociationWalk *walk, const char *account) {
    const size_t indent = listing_indent(walk->listing, walk->account);
    if (indent > walk->path->len || (indent == 0) != (strcmp(account, "root") == 0)) {
        survey_fail(walk->survey, line_of(walk), "nothing shows which account '%s' is under; use: %s", account,
                    walk->dialect->command);
        return NULL;
    }
    g_ptr_array_set_size(walk->path, (int)indent);
    g_ptr_array_add(walk->path, g_strdup(account));
    return indent ? walk->path->pdata[indent - 1] : NULL;
}

static void note_user(AssociationWalk *walk, const char *user) {
    if (!walk->first_user)
        walk->first_user = g_strdup(user);
    walk->several_users = walk->several_users || strcmp(user, walk->first_user) != 0;
}

/* Without a tree the shares are kept beside the limits, where a proposal can change them. */
static void describe_association(const AssociationWalk *walk, const char *cluster, ShareRow row) {
    g_autofree char *subject = fact_association(row.account, row.user, row.partition);
    const About about = {survey_facts_of(walk->survey, cluster), TOPIC_ASSOCIATION, subject};
    slurm_describe_listed_limits(about, walk->survey, walk->listing);
    if (walk->flat && row.shares != UNKNOWN)
        fact_number(about, "raw_shares", (double)row.shares);
}

/* From the root's row. Only the classic algorithm gives it a factor, up to Slurm 25.05, or a NormShares above 0. */
static void describe_algorithm(const AssociationWalk *walk, ShareRow root) {
    const double shares = printed_cell(walk, listing_column(walk->listing, "NormShares/Norm Shares"));
    const bool classic = !isnan(root.printed.fairshare) || shares > 0;
    fact_text((About){walk->survey->facts, TOPIC_CLUSTER, ""}, "algorithm_seen", classic ? "classic" : "fair-tree");
}

static void read_row(AssociationWalk *walk) {
    g_autofree char *cluster = name_cell(walk, walk->cluster), *account = name_cell(walk, walk->account);
    g_autofree char *parent = name_cell(walk, walk->parent), *user = name_cell(walk, walk->user);
    g_autofree char *partition = name_cell(walk, walk->partition);
    if (!account || !listing_row_is_whole(walk->listing)) {
        survey_fail(walk->survey, line_of(walk), "this is not a whole row of the listing");
        return;
    }
    ShareRow row = {account, NULL, user, partition, UNKNOWN, NOT_PRINTED};
    if (user || strcmp(account, "root") != 0)
        row.shares = forest_read_shares(walk->survey, listing_cell(walk->listing, walk->shares), line_of(walk));
    if (!walk->dialect->is_sshare)
        describe_association(walk, cluster, row);
    if (walk->flat)
        return;
    if (user) {
        note_user(walk, user);
    } else {
        row.parent = walk->parent == UNKNOWN ? parent_by_indent(walk, account) : parent;
        if (!row.parent && strcmp(account, "root") != 0)
            survey_fail(walk->survey, line_of(walk), "account '%s' has no ParentName", account);
        walk->accounts++;
    }
    if (walk->dialect->is_sshare)
        row.printed = (PrintedShare){printed_cell(walk, walk->usage), printed_cell(walk, walk->effective),
                                     printed_cell(walk, walk->factor), printed_cell(walk, walk->factor_used)};
    if (walk->dialect->is_sshare && walk->factor != UNKNOWN && !user && walk->accounts == 1)
        describe_algorithm(walk, row);
    if (cluster && !walk->survey->cluster)
        walk->survey->cluster = g_strdup(cluster);
    const char *name = cluster ? cluster : walk->survey->cluster;
    if (walk->partition != UNKNOWN)
        forest_add_once(walk->forest, name, row, line_of(walk));
    else if (!forest_add(walk->forest, name, row, line_of(walk)))
        walk->repeats = true;
}

/* `sshare -M` names the cluster on a line of its own. */
static bool take_cluster_line(Survey *survey, Span line) {
    if (!span_take(&line, "CLUSTER: "))
        return false;
    if (survey->cluster)
        survey_fail(survey, input_line_number(survey->input), "a second cluster begins; give each a file of its own");
    else
        survey->cluster = text_from_bytes(span_trim(line));
    return true;
}

static void read_rows(AssociationWalk *walk) {
    const Listing *listing = walk->listing;
    walk->cluster = listing_column(listing, "Cluster");
    walk->account = listing_column(listing, "Account");
    walk->parent = listing_column(listing, PARENT_COLUMN);
    walk->user = listing_column(listing, "User");
    walk->partition = listing_column(listing, "Partition");
    walk->shares = listing_column(listing, "RawShares/Raw Shares/Share/Fairshare");
    walk->usage = listing_column(listing, "RawUsage/Raw Usage");
    walk->effective = listing_column(listing, "EffectvUsage/Effectv Usage");
    walk->factor = listing_column(listing, "FairShare");
    walk->factor_used = listing_column(listing, "FairShareU/FairShareUsed");
    while (!walk->survey->fault && listing_next(walk->listing))
        if (!take_cluster_line(walk->survey, listing_line(listing)))
            read_row(walk);
    if (walk->dialect->is_sshare && !walk->several_users && walk->accounts > 2)
        survey_fail(walk->survey, 1, "this lists at most one user, as sshare does without -a; use: %s", SSHARE.command);
    if (walk->repeats)
        sink_note(walk->survey->sink, 0,
                  "a user has several associations in one account, and with no Partition column all its usage goes to "
                  "the first; use: %s",
                  walk->dialect->command);
}

/* Whether the first accounts below the root are indented, or there are none. */
static bool shows_indents(Span head) {
    g_autoptr(Input) input = input_from_bytes("", head);
    g_autoptr(Listing) listing = listing_open(input, SACCTMGR.required, NULL);
    size_t root_indent = 0;
    while (listing && listing_next(listing)) {
        const int account = listing_column(listing, "Account");
        if (listing_is_flush_right(listing, account) && listing_indent(listing, account) > 1)
            return false;
        if (!span_is(listing_cell(listing, account), "root"))
            return listing_indent(listing, account) > root_indent;
        if (listing_cell(listing, listing_column(listing, "User")).size == 0)
            root_indent = listing_indent(listing, account);
    }
    return true;
}

static bool read_listing(const AssociationFormat *dialect, Input *input, const ReadOptions *options, Sink *sink,
                         GError **error) {
    Survey survey = survey_begin(input, options, sink);
    Span head = input_peek(input, 16384);
    const bool indented = dialect->is_sshare || shows_indents(head);
    for (int i = 0; i < 3 && !survey.cluster; i++)
        take_cluster_line(&survey, span_cut(&head, '\n'));
    g_autoptr(Listing) listing = listing_open(input, dialect->required, &survey.fault);
    g_autoptr(GPtrArray) path = g_ptr_array_new_with_free_func(g_free);
    AssociationWalk walk = {dialect, &survey, listing, forest_new(&survey, SHARES_OF_SLURM), .path = path};
    walk.flat = listing && !indented && listing_column(listing, PARENT_COLUMN) == UNKNOWN;
    if (listing)
        read_rows(&walk);
    if (walk.flat) {
        sink_note(sink, 0, "this listing gives limits but no share tree; for that use: %s", SSHARE.command);
        forest_free(walk.forest);
    } else {
        forest_finish(walk.forest);
    }
    g_free(walk.first_user);
    return survey_finish(&survey, SLURM, error);
}

static bool detect_sshare(Span head, const ReadOptions *options G_GNUC_UNUSED) {
    return listing_detect(head, SSHARE.required);
}

static bool read_sshare(Input *input, const ReadOptions *options, Sink *sink, GError **error) {
    return read_listing(&SSHARE, input, options, sink, error);
}

/* "Par" is the first word of the heading "Par Name". A column headed "parent" is a person's own sheet. */
static bool detect_associations(Span head, const ReadOptions *options G_GNUC_UNUSED) {
    return listing_detect(head, "Account,User,Share/Fairshare,ParentName/Par Name/Par/Cluster/Partition") &&
           !listing_detect(head, "Account,User,Parent");
}

static bool read_associations(Input *input, const ReadOptions *options, Sink *sink, GError **error) {
    return read_listing(&SACCTMGR, input, options, sink, error);
}

const Reader sshare_reader = {"sshare", detect_sshare, read_sshare};
const Reader associations_reader = {"sacctmgr show assoc", detect_associations, read_associations};
