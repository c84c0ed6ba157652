#include "analyze/fairshare/factors.h"

const Factors NO_FACTORS = {NAN, NAN, NAN, NAN, NAN, NAN, UNKNOWN};

static bool has_own_shares(const ShareNode *node) {
    return node->shares != SHARES_PARENT;
}

static double part_of(double part, double whole) {
    return whole > 0 ? part / whole : 0;
}

ShareLevel *factors_levels(const ShareTree *tree) {
    ShareLevel *levels = g_new(ShareLevel, tree->count);
    g_autofree int64_t *totals = g_new0(int64_t, tree->count);
    levels[0] = (ShareLevel){UNKNOWN, 0, 1, 1};
    for (size_t i = 1; i < tree->count; i++) {
        const int32_t parent = tree->nodes[i].parent;
        levels[i].parent = has_own_shares(&tree->nodes[parent]) ? parent : levels[parent].parent;
        totals[levels[i].parent] += MAX(tree->nodes[i].shares, 0);
    }
    for (size_t i = 1; i < tree->count; i++) {
        ShareLevel *level = &levels[i];
        const bool own = has_own_shares(&tree->nodes[i]);
        level->total = totals[level->parent];
        level->fraction = own ? part_of((double)tree->nodes[i].shares, (double)level->total) : NAN;
        level->overall = levels[level->parent].overall * (own ? level->fraction : 1);
    }
    return levels;
}

/* The walk that turns scores among siblings into one order of all users. */
typedef struct {
    const ShareTree *tree;
    const long double *scores;
    double *factors;
    size_t users, rank, unranked;
} TreeWalk;

static void gather_rivals(const ShareTree *tree, int32_t parent, GArray *rivals) {
    for (int32_t i = parent + 1; i < tree->nodes[parent].end; i = tree->nodes[i].end) {
        if (tree->nodes[i].user || has_own_shares(&tree->nodes[i]))
            g_array_append_val(rivals, i);
        else
            gather_rivals(tree, i, rivals);
    }
}

static int compare_rivals(const void *first, const void *second, void *data) {
    const TreeWalk *walk = data;
    const int32_t a = *(const int32_t *)first, b = *(const int32_t *)second;
    if (walk->scores[a] != walk->scores[b])
        return walk->scores[a] > walk->scores[b] ? -1 : 1;
    return (walk->tree->nodes[b].user != NULL) - (walk->tree->nodes[a].user != NULL);
}

/* Depth first by falling score, users before accounts. The rank counts down from the number of users.
 *   1. A user who ties with the sibling before shares its rank, and the ranks after are skipped.
 *   2. The first user of an account that ties with the sibling before shares the last rank given.
 * Slurm's comments say that tied accounts are merged, but its code and a real sshare do this. */
static void walk_account(TreeWalk *walk, int32_t account, bool tied) {
    g_autoptr(GArray) rivals = g_array_new(false, false, sizeof(int32_t));
    gather_rivals(walk->tree, account, rivals);
    g_array_sort_with_data(rivals, compare_rivals, walk);
    for (guint i = 0; i < rivals->len; i++) {
        const int32_t node = g_array_index(rivals, int32_t, i);
        if (i > 0)
            tied = walk->scores[node] == walk->scores[g_array_index(rivals, int32_t, i - 1)];
        if (!walk->tree->nodes[node].user) {
            walk_account(walk, node, tied);
            continue;
        }
        if (!tied)
            walk->rank = walk->unranked;
        walk->factors[node] = (double)walk->rank / (double)walk->users;
        walk->unranked--;
    }
}

/* Rank / number of users for each user, and NAN for accounts. The caller frees it. */
static double *rank_by(const ShareTree *tree, const long double *scores) {
    TreeWalk walk = {tree, scores, g_new(double, tree->count)};
    for (size_t i = 0; i < tree->count; i++) {
        walk.factors[i] = NAN;
        walk.users += tree->nodes[i].user != NULL;
    }
    walk.rank = walk.unranked = walk.users;
    walk_account(&walk, 0, false);
    return walk.factors;
}

/* LevelFS = S / U, the node's part of its siblings' shares over its part of their usage. It is 0 without shares, and
 * infinite without usage or for a `parent` user. The precision is Slurm's, so that the same nodes tie. */
static long double level_fs(const ShareLevel *level, double usage, double parent_usage) {
    if (level->fraction == 0)
        return 0;
    if (isnan(level->fraction) || usage <= 0)
        return INFINITY;
    return level->fraction / ((long double)usage / parent_usage);
}

/* NormShares and EffectvUsage as Fair Tree defines them: within the parent. */
static void local_parts(const ShareTree *tree, const ShareLevel *levels, const Recent *usage, Factors *factors) {
    factors[0].norm_shares = 0;
    factors[0].effective_usage = 1;
    for (size_t i = 1; i < tree->count; i++) {
        const int32_t parent = levels[i].parent;
        factors[i].norm_shares = has_own_shares(&tree->nodes[i]) ? levels[i].fraction : factors[parent].norm_shares;
        factors[i].effective_usage = part_of(usage[i].charged, usage[parent].charged);
    }
}

double factors_lsf_priority(int64_t shares, const Recent *usage, const SitePolicy *policy) {
    const double seconds = usage->cpu_time * policy->cpu_time_factor + usage->run_time * policy->run_time_factor +
                           usage->committed_time * policy->committed_run_time_factor +
                           usage->gpu_run_time * policy->gpu_run_time_factor;
    /* The floor keeps an idle user's priority finite where RUN_JOB_FACTOR is 0. */
    return (double)shares / MAX(seconds / HOUR + (1 + usage->slots) * policy->run_job_factor, 0.01);
}

/* Fair Tree and LSF both compare siblings level by level, the one by LevelFS and the other by priority. */
static void by_levels(const ShareTree *tree, const ShareLevel *levels, const Recent *usage, const SitePolicy *policy,
                      Factors *factors) {
    local_parts(tree, levels, usage, factors);
    g_autofree long double *scores = g_new0(long double, tree->count);
    for (size_t i = 1; i < tree->count; i++) {
        const bool own = has_own_shares(&tree->nodes[i]);
        const int32_t parent = levels[i].parent;
        if (policy->algorithm == SHARING_LSF) {
            factors[i].priority =
                own ? factors_lsf_priority(tree->nodes[i].shares, &usage[i], policy) : factors[parent].priority;
            scores[i] = own ? factors[i].priority : INFINITY;
        } else {
            scores[i] = level_fs(&levels[i], usage[i].charged, usage[parent].charged);
            factors[i].level_fs = own ? (double)scores[i] : NAN;
        }
    }
    g_autofree double *ranked = rank_by(tree, scores);
    for (size_t i = 0; i < tree->count; i++)
        factors[i].fairshare = ranked[i];
}

/* DEPTH_OBLIVIOUS: UE / S = Rp x Rl^k, where Rp is that ratio for the parent and Rl the node's among its siblings. k is
 * 1 if both lie on the same side of 1, else 1 / (1 + (5 ln Rp)^2). */
static double depth_oblivious(const Factors *parent, double shares, double usage, double sibling_usage) {
    if (shares <= 0 || usage <= 0 || parent->effective_usage <= 0)
        return usage;
    const double above = parent->effective_usage / parent->norm_shares;
    const double local = (usage / shares) / (sibling_usage / parent->norm_shares);
    const double k = log(above) * log(local) >= 0 ? 1 : 1 / (1 + pow(5 * log(above), 2));
    return above * pow(local, k) * shares;
}

/* FairShare = 2^(-UE / S / dampening). S is the node's part of the whole tree. UE is its part UA of all usage directly
 * under the root, and below that UA + (the parent's UE - UA) x its part of its siblings' shares. */
static void classic(const ShareTree *tree, const ShareLevel *levels, const Recent *usage, const SitePolicy *policy,
                    Factors *factors) {
    g_autofree double *below = g_new0(double, tree->count); /* UA of the children that have shares of their own */
    for (size_t i = 1; i < tree->count; i++)
        if (has_own_shares(&tree->nodes[i]))
            below[levels[i].parent] += part_of(usage[i].charged, usage[0].charged);
    for (size_t i = 0; i < tree->count; i++) {
        const ShareLevel *level = &levels[i];
        const Factors *parent = &factors[MAX(level->parent, 0)];
        const double actual = i == 0 ? 1 : part_of(usage[i].charged, usage[0].charged);
        double effective = parent->effective_usage;
        if (!has_own_shares(&tree->nodes[i])) {
            factors[i] = *parent;
            continue;
        }
        if (level->parent <= 0)
            effective = actual;
        else if (policy->algorithm == SHARING_DEPTH_OBLIVIOUS)
            effective = depth_oblivious(parent, level->overall, actual, below[level->parent]);
        else if (level->total > 0)
            effective = actual + (parent->effective_usage - actual) * level->fraction;
        factors[i].norm_shares = level->overall;
        factors[i].effective_usage = effective;
        factors[i].fairshare = level->overall > 0 ? exp2(-effective / level->overall / policy->dampening) : 0;
    }
}

static void add_fairshare_used(const ShareTree *tree, const ShareLevel *levels, const Recent *usage, Factors *factors) {
    g_autofree long double *scores = g_new0(long double, tree->count);
    for (size_t i = 1; i < tree->count; i++)
        scores[i] = level_fs(&levels[i], usage[i].consumed, usage[levels[i].parent].consumed);
    g_autofree double *ranked = rank_by(tree, scores);
    for (size_t i = 0; i < tree->count; i++)
        factors[i].fairshare_used = ranked[i];
}

static int by_falling_factor(const void *first, const void *second) {
    const double a = (*(Factors *const *)first)->fairshare, b = (*(Factors *const *)second)->fairshare;
    return COMPARE(b, a);
}

static void add_ranks(const ShareTree *tree, Factors *factors) {
    g_autoptr(GPtrArray) users = g_ptr_array_new();
    for (size_t i = 0; i < tree->count; i++)
        if (tree->nodes[i].user)
            g_ptr_array_add(users, &factors[i]);
    g_ptr_array_sort(users, by_falling_factor);
    for (guint i = 0; i < users->len; i++) {
        Factors *user = users->pdata[i];
        const Factors *before = i > 0 ? users->pdata[i - 1] : NULL;
        user->rank = before && before->fairshare == user->fairshare ? before->rank : i + 1;
    }
}

Factors *factors_compute(const ShareTree *tree, const Recent *usage, const SitePolicy *policy) {
    g_autofree ShareLevel *levels = factors_levels(tree);
    Factors *factors = g_new(Factors, tree->count);
    for (size_t i = 0; i < tree->count; i++)
        factors[i] = NO_FACTORS;
    if (policy->algorithm == SHARING_FAIR_TREE || policy->algorithm == SHARING_LSF)
        by_levels(tree, levels, usage, policy, factors);
    else
        classic(tree, levels, usage, policy, factors);
    add_fairshare_used(tree, levels, usage, factors);
    add_ranks(tree, factors);
    return factors;
}
