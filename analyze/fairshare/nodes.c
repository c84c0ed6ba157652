#include "analyze/fairshare/nodes.h"

#include "analyze/fairshare/verdict.h"
#include "analyze/measure/sums.h"

/* When people are shown a column. CSV and JSON always have it, but for a trial's when there is none. */
typedef enum { NEVER, ALWAYS, IF_MIXED, IF_NO_TREE, IN_REVIEW, IF_MEASURED, IN_TRIAL, OF_TRIAL } Shown;

/* Each ends with its Shown, in place of flags. */
#define NODE_COLUMNS(COLUMN)                                                                                           \
    COLUMN(TEXT, "cluster", N_("Cluster"), listed->roster->cluster->name, IF_MIXED)                                    \
    COLUMN(TEXT, "queue", N_("Queue"), listed->roster->queue, IF_MIXED)                                                \
    COLUMN(TEXT, "account", N_("Account"), member->account, NEVER)                                                     \
    COLUMN(TEXT, "user", N_("User"), member->user, NEVER)                                                              \
    COLUMN(TEXT, "partition", N_("Partition"), member->partition, NEVER)                                               \
    COLUMN(TEXT, "name", N_("Account or user"), name, ALWAYS)                                                          \
    COLUMN(TEXT, "raw_shares", N_("Shares"), *now.shares ? now.shares : NULL, NEVER)                                   \
    COLUMN(COUNT, "own_shares", N_("Shares"), MAX(now.member->shares, UNKNOWN), ALWAYS)                                \
    COLUMN(COUNT, "proposed_shares", N_("New shares"), MAX(tried.member->shares, UNKNOWN), OF_TRIAL)                   \
    COLUMN(RATIO, "entitled_share", N_("Entitled"), now.member->entitled, ALWAYS)                                      \
    COLUMN(RATIO, "proposed_entitled_share", N_("New entitled"), tried.member->entitled, OF_TRIAL)                     \
    COLUMN(RATIO, "allocated_share", N_("Allocated"), judgement.allocated, ALWAYS)                                     \
    COLUMN(RATIO, "consumed_share", N_("Consumed"), judgement.consumed, IN_REVIEW)                                     \
    COLUMN(HOURS, "wait_hours", N_("Hours waited"), tally->waited / hour, IN_REVIEW)                                   \
    COLUMN(FACTOR, "norm_shares", N_("NormShares"), now.factors->norm_shares, NEVER)                                   \
    COLUMN(NUMBER, "raw_usage", N_("RawUsage"), listed->has_runs ? recent->charged : NAN, NEVER)                       \
    COLUMN(FACTOR, "effective_usage", N_("EffectvUsage"), now.factors->effective_usage, NEVER)                         \
    COLUMN(FACTOR, "level_fs", N_("LevelFS"), now.factors->level_fs, NEVER)                                            \
    COLUMN(FACTOR, "priority", N_("Priority"), now.factors->priority, ALWAYS)                                          \
    COLUMN(FACTOR, "proposed_priority", N_("New priority"), tried.factors->priority, OF_TRIAL)                         \
    COLUMN(FACTOR, "fairshare", N_("Fairshare factor"), now.factors->fairshare, ALWAYS)                                \
    COLUMN(FACTOR, "proposed_fairshare", N_("New fairshare"), tried.factors->fairshare, OF_TRIAL)                      \
    COLUMN(COUNT, "fairshare_points", N_("Priority points"),                                                           \
           points(now.member, now.factors->fairshare, listed->policy.weight), IN_REVIEW)                               \
    COLUMN(FACTOR, "fairshare_used", N_("Fairshare by use"), now.factors->fairshare_used, IF_MEASURED)                 \
    COLUMN(FACTOR, "proposed_fairshare_used", N_("New by use"), tried.factors->fairshare_used, OF_TRIAL)               \
    COLUMN(COUNT, "fairshare_used_points", N_("Points by use"),                                                        \
           points(now.member, now.factors->fairshare_used, listed->policy.weight_used), IF_MEASURED)                   \
    COLUMN(COUNT, "rank", N_("Rank"), now.factors->rank, IN_TRIAL)                                                     \
    COLUMN(COUNT, "proposed_rank", N_("New rank"), tried.factors->rank, OF_TRIAL)                                      \
    COLUMN(TEXT, "verdict", N_("Verdict"), verdict_titles[judgement.verdict].word, IN_REVIEW)                          \
    COLUMN(HOURS, "alloc_cpu_hours", N_("CPU-hours"), tally->allocated / hour, IF_NO_TREE)                             \
    COLUMN(HOURS, "consumed_cpu_hours", N_("Consumed CPU-hours"), consumed / hour, NEVER)                              \
    COLUMN(RATIO, "measured_share", N_("Measured"), sums_share(tally->measured, tally->allocated), NEVER)              \
    COLUMN(HOURS, "wasted_cpu_hours", N_("Avoidable idle CPU-hours"), idle / hour, NEVER)                              \
    COLUMN(RATIO, "wasted_part", N_("Avoidable idle"), sums_share(idle, tally->allocated), NEVER)                      \
    COLUMN(HOURS, "excess_cpu_hours", N_("CPU-hours over"), judgement.gap / hour, NEVER)                               \
    COLUMN(HOURS, "missed_cpu_hours", N_("CPU-hours missed"), judgement.missed / hour, NEVER)                          \
    COLUMN(NUMBER, "started", N_("Slots"), lsf ? recent->slots : NAN, NEVER)                                           \
    COLUMN(NUMBER, "cpu_time", N_("CPU time"), lsf ? recent->cpu_time : NAN, NEVER)                                    \
    COLUMN(NUMBER, "run_time", N_("Run time"), lsf ? recent->run_time : NAN, NEVER)                                    \
    COLUMN(TIME, "sshare_at", "", printed ? listed->printed->taken : UNKNOWN, NEVER)                                   \
    COLUMN(NUMBER, "sshare_raw_usage", "", printed ? printed->raw_usage : NAN, NEVER)                                  \
    COLUMN(FACTOR, "sshare_fairshare", "", printed ? printed->fairshare : NAN, NEVER)                                  \
    COLUMN(FACTOR, "sshare_fairshare_used", "", printed ? printed->fairshare_used : NAN, NEVER)                        \
    COLUMN(COUNT, "depth", N_("Depth"), entry->depth, NEVER)                                                           \
    COLUMN(COUNT, "headline", N_("Headline"), entry->headline, NEVER)                                                  \
    COLUMN(COUNT, "node", "", entry->node, NEVER)

#define AS_COLUMN(type, name, title, value, shown) {name, title, COLUMN_##type},
#define AS_SHOWN(type, name, title, value, shown) shown,

static const Column COLUMNS[] = {NODE_COLUMNS(AS_COLUMN)};
static const Shown SHOWN[] = {NODE_COLUMNS(AS_SHOWN)};
enum { WIDTH = G_N_ELEMENTS(COLUMNS), SHARES_TEXT_SIZE = 24 };

Table *node_table_new(bool trial) {
    Column kept[WIDTH];
    size_t count = 0;
    for (size_t i = 0; i < WIDTH; i++)
        if (trial || SHOWN[i] != OF_TRIAL)
            kept[count++] = COLUMNS[i];
    return table_new(kept, count);
}

/* One member as one standing has it. */
typedef struct {
    const ShareMember *member;
    const Factors *factors;
    char shares[SHARES_TEXT_SIZE];
} Side;

static Side side_of(const ShareStanding *standing, const char *key) {
    const ShareMember *member = roster_find_or_absent(standing->roster, key);
    Side side = {member, &NO_FACTORS};
    if (member->in_tree && standing->factors)
        side.factors = &standing->factors[member - roster_member(standing->roster, 0)];
    if (member->shares >= 0)
        g_snprintf(side.shares, sizeof side.shares, "%" G_GINT64_FORMAT, member->shares);
    else if (member->shares == SHARES_PARENT)
        g_strlcpy(side.shares, "parent", sizeof side.shares);
    return side;
}

/* As sprio shows them. */
static int64_t points(const ShareMember *member, double factor, double weight) {
    return member->user && !isnan(factor * weight) ? llround(MIN(factor * weight, G_MAXUINT32)) : UNKNOWN;
}

/* What sshare last printed of the member, or NULL. */
static const PrintedShare *printed_of(const ShareStanding *standing, const ShareMember *member) {
    const ShareTree *tree = standing->printed;
    if (!tree)
        return NULL;
    const Owner owner = {standing->roster->cluster, .user = member->user, member->account, member->partition};
    const int32_t node = member->user ? share_tree_find(tree, &owner) : share_tree_account(tree, member->account);
    return node == UNKNOWN ? NULL : &tree->nodes[node].printed;
}

void node_table_add(Table *table, const Settings *settings, const LineupEntry *entry, const ShareStanding *listed,
                    const ShareStanding *real) {
    const bool trial = table_column_count(table) == WIDTH;
    const ShareMember *member = entry->member;
    const Side now = side_of(real, member->key), tried = side_of(listed, member->key);
    const bool only_proposed = !now.member->key;
    const ShareMember *judged = only_proposed ? member : now.member;
    const Judgement judgement = verdict_judge(only_proposed ? listed->roster : real->roster, judged, settings);
    const ShareUsage *tally = &judged->tally;
    const double hour = listed->has_runs ? (double)HOUR : NAN;
    const double consumed = share_usage_is_measured(tally) ? tally->consumed : NAN;
    const double idle = tally->allocated > 0 && tally->measured == 0 ? NAN : tally->idle;
    const bool lsf = listed->has_runs && listed->policy.algorithm == SHARING_LSF;
    const Recent *recent = &now.member->recent;
    const PrintedShare *printed = printed_of(listed, member);
    g_autofree char *name = lineup_entry_name(entry, false);
    Cell cells[] = {NODE_COLUMNS(TABLE_CELL_)};
    size_t count = 0;
    for (size_t i = 0; i < WIDTH; i++)
        if (trial || SHOWN[i] != OF_TRIAL)
            cells[count++] = cells[i];
    table_add(table, cells);
}

static bool is_wanted(const Table *table, size_t column, bool trial) {
    switch (SHOWN[column]) {
    case IF_MIXED:
        return table_varies(table, COLUMNS[column].name);
    case IF_NO_TREE:
        return !table_knows(table, "entitled_share");
    case IF_MEASURED:
        return !trial && table_knows(table, "consumed_share");
    case IN_REVIEW:
        return !trial;
    case IN_TRIAL:
    case OF_TRIAL:
        return trial;
    default:
        return SHOWN[column] == ALWAYS;
    }
}

void node_table_finish(Table *table, bool trial) {
    for (size_t i = 0; i < WIDTH; i++) {
        const char *name = COLUMNS[i].name;
        if (table_has_column(table, name) && !(is_wanted(table, i, trial) && table_knows(table, name)))
            table_edit_column(table, name)->flags = COLUMN_DETAIL;
    }
    table_edit_column(table, "name")->flags = COLUMN_BRANCH;
    table_edit_column(table, "depth")->flags |= COLUMN_DEPTH;
    table_edit_column(table, "verdict")->labels = verdict_titles;
}
