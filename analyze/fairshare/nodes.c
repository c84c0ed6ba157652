#include "analyze/fairshare/nodes.h"

#include "analyze/fairshare/verdict.h"

/* When people are shown a column. CSV and JSON always have it, but for a trial's when there is none. */
typedef enum { NEVER, ALWAYS, IF_MIXED, IF_NO_TREE, IN_REVIEW, IF_MEASURED, IN_TRIAL, OF_TRIAL } Shown;

/* X(type, name, title, shown) */
#define NODE_COLUMNS(X)                                                                                                \
    X(TEXT, cluster, N_("Cluster"), IF_MIXED)                                                                          \
    X(TEXT, queue, N_("Queue"), IF_MIXED)                                                                              \
    X(TEXT, account, N_("Account"), NEVER)                                                                             \
    X(TEXT, user, N_("User"), NEVER)                                                                                   \
    X(TEXT, partition, N_("Partition"), NEVER)                                                                         \
    X(TEXT, name, N_("Account or user"), ALWAYS)                                                                       \
    X(TEXT, raw_shares, N_("Shares"), NEVER)                                                                           \
    X(COUNT, own_shares, N_("Shares"), ALWAYS)                                                                         \
    X(COUNT, proposed_shares, N_("New shares"), OF_TRIAL)                                                              \
    X(RATIO, entitled_share, N_("Entitled"), ALWAYS)                                                                   \
    X(RATIO, proposed_entitled_share, N_("New entitled"), OF_TRIAL)                                                    \
    X(RATIO, allocated_share, N_("Allocated"), ALWAYS)                                                                 \
    X(RATIO, consumed_share, N_("Consumed"), IN_REVIEW)                                                                \
    X(HOURS, wait_hours, N_("Hours waited"), IN_REVIEW)                                                                \
    X(FACTOR, norm_shares, N_("NormShares"), NEVER)                                                                    \
    X(NUMBER, raw_usage, N_("RawUsage"), NEVER)                                                                        \
    X(FACTOR, effective_usage, N_("EffectvUsage"), NEVER)                                                              \
    X(FACTOR, level_fs, N_("LevelFS"), NEVER)                                                                          \
    X(FACTOR, priority, N_("Priority"), ALWAYS)                                                                        \
    X(FACTOR, proposed_priority, N_("New priority"), OF_TRIAL)                                                         \
    X(FACTOR, fairshare, N_("Fairshare factor"), ALWAYS)                                                               \
    X(FACTOR, proposed_fairshare, N_("New fairshare"), OF_TRIAL)                                                       \
    X(COUNT, fairshare_points, N_("Priority points"), IN_REVIEW)                                                       \
    X(FACTOR, fairshare_used, N_("Fairshare by use"), IF_MEASURED)                                                     \
    X(FACTOR, proposed_fairshare_used, N_("New by use"), OF_TRIAL)                                                     \
    X(COUNT, fairshare_used_points, N_("Points by use"), IF_MEASURED)                                                  \
    X(COUNT, rank, N_("Rank"), IN_TRIAL)                                                                               \
    X(COUNT, proposed_rank, N_("New rank"), OF_TRIAL)                                                                  \
    X(TEXT, verdict, N_("Verdict"), IN_REVIEW)                                                                         \
    X(HOURS, alloc_cpu_hours, N_("CPU-hours"), IF_NO_TREE)                                                             \
    X(HOURS, consumed_cpu_hours, N_("Consumed CPU-hours"), NEVER)                                                      \
    X(RATIO, measured_share, N_("Measured"), NEVER)                                                                    \
    X(HOURS, wasted_cpu_hours, N_("Avoidable idle CPU-hours"), NEVER)                                                  \
    X(RATIO, wasted_part, N_("Avoidable idle"), NEVER)                                                                 \
    X(HOURS, excess_cpu_hours, N_("CPU-hours over"), NEVER)                                                            \
    X(HOURS, missed_cpu_hours, N_("CPU-hours missed"), NEVER)                                                          \
    X(NUMBER, started, N_("Slots"), NEVER)                                                                             \
    X(NUMBER, cpu_time, N_("CPU time"), NEVER)                                                                         \
    X(NUMBER, run_time, N_("Run time"), NEVER)                                                                         \
    X(TIME, sshare_at, "", NEVER)                                                                                      \
    X(NUMBER, sshare_raw_usage, "", NEVER)                                                                             \
    X(FACTOR, sshare_fairshare, "", NEVER)                                                                             \
    X(FACTOR, sshare_fairshare_used, "", NEVER)                                                                        \
    X(COUNT, depth, N_("Depth"), NEVER)                                                                                \
    X(COUNT, headline, N_("Headline"), NEVER)

#define AS_MEMBER(type, name, title, shown) CELL_TYPE(type)(name);
#define AS_COLUMN(type, name, title, shown) {#name, title, COLUMN_##type},
#define AS_SHOWN(type, name, title, shown) shown,
#define AS_CELL(type, name, title, shown) {CELL_##type = row->name},

typedef struct {
    NODE_COLUMNS(AS_MEMBER)
} NodeRow;

static const Column columns[] = {NODE_COLUMNS(AS_COLUMN)};
static const Shown shown[] = {NODE_COLUMNS(AS_SHOWN)};
enum { COLUMNS = G_N_ELEMENTS(columns), SHARES_TEXT_SIZE = 24 };

Table *node_table_new(void) {
    return table_new(columns, COLUMNS);
}

/* One member as one standing has it. */
typedef struct {
    const ShareMember *member;
    const Factors *factors;
    char shares[SHARES_TEXT_SIZE];
} Side;

static Side side_of(const ShareStanding *standing, const char *key) {
    static const ShareMember absent = {.shares = UNKNOWN, .entitled = NAN};
    const ShareMember *member = standing ? roster_find(standing->roster, key) : NULL;
    Side side = {member ? member : &absent, &NO_FACTORS};
    if (member && member->in_tree && standing->factors)
        side.factors = &standing->factors[member - roster_member(standing->roster, 0)];
    if (side.member->shares >= 0)
        g_snprintf(side.shares, sizeof side.shares, "%" G_GINT64_FORMAT, side.member->shares);
    else if (side.member->shares == SHARES_PARENT)
        g_strlcpy(side.shares, "parent", sizeof side.shares);
    return side;
}

/* As sprio shows them. */
static int64_t points(const ShareMember *member, double factor, double weight) {
    return member->user && !isnan(factor * weight) ? llround(MIN(factor * weight, G_MAXUINT32)) : UNKNOWN;
}

static void fill_period(NodeRow *row, const ShareStanding *standing, const ShareMember *member,
                        const Settings *settings) {
    const Judgement judgement = verdict_judge(standing->roster, member, settings);
    const ShareUsage *tally = &member->tally;
    const double hour = standing->has_runs ? (double)HOUR : NAN;
    const double idle = tally->allocated > 0 && tally->measured == 0 ? NAN : tally->idle;
    row->allocated_share = judgement.allocated;
    row->consumed_share = judgement.consumed;
    row->verdict = verdict_titles[judgement.verdict].word;
    row->wait_hours = tally->waited / hour;
    row->alloc_cpu_hours = tally->allocated / hour;
    row->consumed_cpu_hours = share_usage_is_measured(tally) ? tally->consumed / hour : NAN;
    row->measured_share = tally->allocated > 0 ? tally->measured / tally->allocated : NAN;
    row->wasted_cpu_hours = idle / hour;
    row->wasted_part = tally->allocated > 0 ? idle / tally->allocated : NAN;
    row->excess_cpu_hours = judgement.gap / hour;
    row->missed_cpu_hours = judgement.missed / hour;
}

static void fill_usage(NodeRow *row, const ShareStanding *standing, const Recent *recent) {
    const bool lsf = standing->has_runs && standing->policy.algorithm == SHARING_LSF;
    row->raw_usage = standing->has_runs ? recent->charged : NAN;
    row->started = lsf ? recent->slots : NAN;
    row->cpu_time = lsf ? recent->cpu_time : NAN;
    row->run_time = lsf ? recent->run_time : NAN;
}

static void fill_factors(NodeRow *row, const Side *real, const Side *trial, const SitePolicy *policy) {
    row->raw_shares = *real->shares ? real->shares : NULL;
    row->own_shares = MAX(real->member->shares, UNKNOWN);
    row->entitled_share = real->member->entitled;
    row->norm_shares = real->factors->norm_shares;
    row->effective_usage = real->factors->effective_usage;
    row->level_fs = real->factors->level_fs;
    row->priority = real->factors->priority;
    row->fairshare = real->factors->fairshare;
    row->fairshare_used = real->factors->fairshare_used;
    row->fairshare_points = points(real->member, real->factors->fairshare, policy->weight);
    row->fairshare_used_points = points(real->member, real->factors->fairshare_used, policy->weight_used);
    row->rank = real->factors->rank;
    row->proposed_shares = MAX(trial->member->shares, UNKNOWN);
    row->proposed_entitled_share = trial->member->entitled;
    row->proposed_priority = trial->factors->priority;
    row->proposed_fairshare = trial->factors->fairshare;
    row->proposed_fairshare_used = trial->factors->fairshare_used;
    row->proposed_rank = trial->factors->rank;
}

static void fill_printed(NodeRow *row, const ShareStanding *standing, const ShareMember *member) {
    const ShareTree *tree = standing->printed;
    const Owner owner = {standing->roster->cluster, .user = member->user, member->account, member->partition};
    int32_t node = UNKNOWN;
    if (tree)
        node = member->user ? share_tree_find(tree, &owner) : share_tree_account(tree, member->account);
    const PrintedShare printed = node == UNKNOWN ? (PrintedShare){NAN, NAN, NAN, NAN} : tree->nodes[node].printed;
    row->sshare_at = node == UNKNOWN ? UNKNOWN : tree->taken;
    row->sshare_raw_usage = printed.raw_usage;
    row->sshare_fairshare = printed.fairshare;
    row->sshare_fairshare_used = printed.fairshare_used;
}

void node_table_add(Table *table, const Scope *scope, const GArray *entries, const ShareStanding *listed,
                    const ShareStanding *real) {
    const ShareStanding *trial = real ? listed : NULL;
    real = real ? real : listed;
    for (guint i = 0; i < entries->len; i++) {
        const LineupEntry *entry = &g_array_index(entries, LineupEntry, i);
        const ShareMember *member = entry->member;
        g_autofree char *name = lineup_entry_name(entry, false);
        NodeRow *row = &(NodeRow){.cluster = listed->roster->cluster->name,
                                  .queue = listed->roster->queue,
                                  .account = member->account,
                                  .user = member->user,
                                  .partition = member->partition,
                                  .name = name,
                                  .depth = entry->depth,
                                  .headline = entry->headline};
        const Side now = side_of(real, member->key), tried = side_of(trial, member->key);
        if (now.member->key)
            fill_period(row, real, now.member, scope->settings);
        else /* only proposed */
            fill_period(row, listed, member, scope->settings);
        fill_usage(row, listed, &now.member->recent);
        fill_printed(row, listed, member);
        fill_factors(row, &now, &tried, &listed->policy);
        table_add(table, (const Cell[]){NODE_COLUMNS(AS_CELL)});
    }
}

static bool any_known(const Table *table, size_t column) {
    for (size_t row = 0; row < table_row_count(table); row++)
        if (cell_is_known(table_row(table, row)[column], &columns[column]))
            return true;
    return false;
}

static bool is_mixed(const Table *table, size_t column) {
    for (size_t row = 1; row < table_row_count(table); row++)
        if (g_strcmp0(table_row(table, row)[column].text, table_row(table, 0)[column].text) != 0)
            return true;
    return false;
}

static Column column_as_shown(const Table *table, size_t index, bool trial) {
    Column column = columns[index];
    const Shown when = shown[index];
    const bool wanted = when == ALWAYS || (when == IF_MIXED && is_mixed(table, index)) ||
                        (when == IF_NO_TREE && !any_known(table, table_column(table, "entitled_share"))) ||
                        (when == IF_MEASURED && !trial && any_known(table, table_column(table, "consumed_share"))) ||
                        (trial ? when == IN_TRIAL || when == OF_TRIAL : when == IN_REVIEW);
    if (!wanted || !any_known(table, index))
        column.flags = COLUMN_DETAIL;
    if (g_str_equal(column.name, "name"))
        column.flags = COLUMN_BRANCH;
    else if (g_str_equal(column.name, "depth"))
        column.flags |= COLUMN_DEPTH;
    else if (g_str_equal(column.name, "verdict"))
        column.labels = verdict_titles;
    return column;
}

Table *node_table_finish(Table *table, bool trial) {
    Column kept[COLUMNS];
    size_t sources[COLUMNS], count = 0;
    for (size_t i = 0; i < COLUMNS; i++) {
        if (shown[i] == OF_TRIAL && !trial)
            continue;
        kept[count] = column_as_shown(table, i, trial);
        sources[count++] = i;
    }
    Table *finished = table_new(kept, count);
    for (size_t row = 0; row < table_row_count(table); row++) {
        Cell cells[COLUMNS];
        for (size_t i = 0; i < count; i++)
            cells[i] = table_row(table, row)[sources[i]];
        table_add(finished, cells);
    }
    table_free(table);
    return finished;
}
