#include "analyze/billing/enforcement.h"

#include "analyze/site/site.h"
#include "core/base/multimap.h"

/* Slurm's name for the resource, interned. */
static const char *tres_name(const char *unit) {
    Span name = span_of(unit);
    const char *family = "";
    if (span_take(&name, "license:"))
        family = "license/";
    else if (span_take(&name, "gres:") || g_str_has_prefix(unit, "gpu") || resource_shares_a_gpu(unit))
        family = "gres/";
    g_autofree char *tres = g_strconcat(family, g_str_equal(unit, "mem_gib") ? "mem" : name.at, NULL);
    return g_intern_string(tres);
}

/* Slurm counts memory in MB. */
static Wide tres_minutes(const Balance *balance) {
    return balance->amount * 60 * (g_str_equal(balance->unit, "mem_gib") ? 1024 : 1) / DECIMAL_ONE;
}

static void add_comment(GString *script, const char *name, const char *text) {
    g_autofree char *printable = text_printable(name);
    g_string_append_printf(script, "# %s: %s\n", printable, text);
}

/* The clusters with accounts on which the project has run or, if none, could. */
static GPtrArray *clusters_of(const Scope *scope, GHashTable *ran_on, const Balance *balance) {
    const GPtrArray *all = runs_clusters(scope->runs);
    GPtrArray *ran = g_hash_table_lookup(ran_on, balance->name);
    GPtrArray *clusters = g_ptr_array_new();
    for (guint i = 0; i < all->len; i++) {
        Cluster *cluster = all->pdata[i];
        const bool is_meant = balance->cluster ? g_str_equal(balance->cluster, cluster->name)
                                               : !ran || g_ptr_array_find(ran, cluster, NULL);
        if (is_meant && cluster_traits(cluster)->has_qos && filter_passes_cluster(scope->filter, cluster))
            g_ptr_array_add(clusters, cluster);
    }
    return clusters;
}

static const char *obstacle_to(const Balance *balance, const GPtrArray *clusters) {
    if (g_str_equal(balance->unit, UNIT_MONEY))
        return "Slurm cannot limit money. An allocation in billing units can stand for it.";
    if (balance->of_payer)
        return "this is a payer, not an account.";
    if (balance->queue)
        return "an account's limit cannot be confined to a partition.";
    if (clusters->len == 0)
        return "it is on no Slurm cluster.";
    return clusters->len > 1 ? "it runs on several clusters, and each would count apart. Give each its own row." : NULL;
}

/* One allocation as a limit. */
typedef struct {
    const Balance *balance;
    const Cluster *cluster;
    const char *tres; /* interned */
} TresLimit;

/* Of one TRES, budgets come first, and the smallest of them. */
static int compare_limits(gconstpointer left, gconstpointer right) {
    const TresLimit *a = left, *b = right;
    const int orders[] = {strcmp(a->balance->name, b->balance->name), strcmp(a->cluster->name, b->cluster->name),
                          strcmp(a->tres, b->tres), COMPARE(a->balance->kind, b->balance->kind),
                          COMPARE(a->balance->amount, b->balance->amount)};
    size_t at = 0;
    while (at + 1 < G_N_ELEMENTS(orders) && orders[at] == 0)
        at++;
    return orders[at];
}

static bool is_same_account(const TresLimit *a, const TresLimit *b) {
    return a->balance->name == b->balance->name && a->cluster == b->cluster;
}

static void append_word(GString *script, const char *key, const char *value) {
    g_autofree char *word = g_strconcat(key, "=", value, NULL), *quoted = g_shell_quote(word);
    const char *const PLAIN = G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_-.,:/=";
    g_string_append_printf(script, " %s", word[strspn(word, PLAIN)] ? quoted : word);
}

/* For the account of `limits`; returns the first of another. Prepaid allocations are drawn one after another, so they
 * add up. Each budget counts all usage, prepaid or not, so the smallest is the limit. */
static const TresLimit *append_command(GString *script, const TresLimit *limits, const TresLimit *end,
                                       const Zone *zone) {
    g_autoptr(GString) tres = g_string_new(NULL);
    Time first_start = TIME_MAX;
    const TresLimit *next = limits;
    for (const TresLimit *head = next; head < end && is_same_account(head, limits); head = next) {
        Wide minutes = 0;
        for (; next < end && is_same_account(next, head) && next->tres == head->tres; next++) {
            if (next != head && head->balance->kind == ALLOCATION_BUDGET)
                continue;
            minutes += tres_minutes(next->balance);
            first_start = MIN(first_start, next->balance->period.from);
        }
        g_string_append_printf(tres, "%s%s=%s", tres->len ? "," : "", head->tres,
                               number_format(minutes, 0, NUMBER_PLAIN).text);
    }
    g_string_append(script, "sacctmgr -i modify account where");
    append_word(script, "name", limits->balance->name);
    append_word(script, "cluster", limits->cluster->name);
    g_string_append(script, " set");
    append_word(script, "GrpTRESMins", tres->str);
    char day[TIME_TEXT_SIZE];
    if (first_start > 0)
        g_string_append_printf(script, "  # counted from %s", calendar_label(zone, BY_DAY, first_start, day));
    g_string_append_c(script, '\n');
    return next;
}

static bool warn_of_decay(GString *script, const Scope *scope, GError **error) {
    const GPtrArray *clusters = runs_clusters(scope->runs);
    for (guint i = 0; i < clusters->len; i++) {
        const Cluster *cluster = clusters->pdata[i];
        g_autoptr(Site) site = site_new(scope->ledger, cluster);
        SitePolicy policy;
        if (!site_policy(site, TIME_MAX - 1, NULL, &policy, error))
            return false;
        if (cluster_traits(cluster)->has_qos && policy.half_life > 0)
            add_comment(script, cluster->name, "usage decays on this cluster, so these limits would let more through.");
    }
    return true;
}

/* A project to the cluster of each of its owners. */
static GHashTable *clusters_by_project(const Runs *runs) {
    GHashTable *ran_on = multimap_new(NULL, NULL);
    const GPtrArray *owners = runs_owners(runs);
    for (guint i = 0; i < owners->len; i++) {
        const Owner *owner = owners->pdata[i];
        multimap_add(ran_on, g_intern_string(owner->project), owner->cluster);
    }
    return ran_on;
}

char *enforcement_script(const Scope *scope, const GArray *balances, GError **error) {
    g_autoptr(GString) script = g_string_new(
        "# Slurm compares GrpTRESMins with an account's raw usage. That matches an allocation only with\n"
        "# PriorityDecayHalfLife=0, and if the usage was reset on the allocation's first day. Jobs are stopped only\n"
        "# with AccountingStorageEnforce=limits or safe. A limit also ends the use of a prepaid allocation for pay.\n");
    if (!warn_of_decay(script, scope, error))
        return NULL;
    g_autoptr(GHashTable) ran_on = clusters_by_project(scope->runs);
    g_autoptr(GArray) limits = g_array_new(false, false, sizeof(TresLimit));
    for (guint i = 0; i < balances->len; i++) {
        const Balance *balance = &g_array_index(balances, Balance, i);
        if (balance->state == BALANCE_EXPIRED || balance->state == BALANCE_NOT_BEGUN)
            continue;
        g_autoptr(GPtrArray) clusters = clusters_of(scope, ran_on, balance);
        const char *obstacle = obstacle_to(balance, clusters);
        if (obstacle)
            add_comment(script, balance->name, obstacle);
        else
            g_array_append_vals(limits, &(TresLimit){balance, clusters->pdata[0], tres_name(balance->unit)}, 1);
    }
    g_array_sort(limits, compare_limits);
    const TresLimit *all = (const TresLimit *)(void *)limits->data;
    for (size_t next = 0; next < limits->len;)
        next = (size_t)(append_command(script, all + next, all + limits->len, scope->zone) - all);
    return g_strdup(script->str);
}
