/* LSF's guaranteed pools of slots, packages and hosts, all counted in CPUs, and their loan policies. */
#include "analyze/schedule/model.h"
#include "analyze/site/pools.h"

/* What stands in the brackets after `word` in "QUEUES[all ~short] DURATION[30]". NULL if the word is not there. */
static char *loan_policy(const char *loans, const char *word) {
    g_autofree char *upper = g_ascii_strup(loans, -1);
    const char *found = strstr(upper, word);
    if (!found)
        return NULL;
    Span rest = span_of(loans + (found - upper));
    span_cut(&rest, '[');
    return span_dup(span_trim(span_cut(&rest, ']')));
}

/* A policy that names no queues lends to all. A "!" marks a queue that RETAIN and DURATION do not bind. */
static bool lends_to(const char *queues, const char *queue) {
    g_auto(GStrv) names = g_strsplit_set(queues ? queues : "all", " ,", -1);
    bool lends = false;
    for (char **name = names; *name; name++) {
        const char *plain = *name + strspn(*name, "~!");
        if (g_str_equal(plain, "all") || g_strcmp0(plain, queue) == 0)
            lends = **name != '~';
    }
    return lends;
}

static void read_loans(const Model *model, const Pool *described, int64_t cpus, double cpus_a_unit, ModelPool *pool) {
    if (!described->loans)
        return;
    g_autofree char *queues = loan_policy(described->loans, "QUEUES");
    g_autofree char *minutes = loan_policy(described->loans, "DURATION");
    g_autofree char *retain = loan_policy(described->loans, "RETAIN");
    if (!retain)
        retain = loan_policy(described->loans, "IDLE_BUFFER");
    if (minutes)
        pool->loan_seconds = llround(fmin(g_ascii_strtod(minutes, NULL), TIME_MAX) * MINUTE);
    if (retain) {
        const double unit = strchr(retain, '%') ? (double)cpus / 100 : cpus_a_unit;
        pool->retained = llround(fmin(g_ascii_strtod(retain, NULL) * unit, (double)cpus));
    }
    for (size_t i = 0; i < model->jobs->owner_count; i++)
        pool->borrows[i] = model->jobs->owners[i] && lends_to(queues, model->jobs->owners[i]->queue);
}

static void add_guarantees(const Model *model, const Pool *described, double cpus_a_unit, const char **classes,
                           ModelPool *pool) {
    for (size_t i = 0; i < model->jobs->owner_count; i++)
        pool->guarantee_of[i] = UNKNOWN;
    for (guint g = 0; g < described->guarantees->len; g++) {
        const Guarantee *guarantee = &g_array_index(described->guarantees, Guarantee, g);
        if (!(guarantee->amount > 0))
            continue;
        for (size_t i = 0; i < model->jobs->owner_count; i++)
            if (g_strcmp0(classes[i], guarantee->service_class) == 0)
                pool->guarantee_of[i] = (int32_t)pool->guarantees->len;
        const int64_t cpus = llround(guarantee->amount * cpus_a_unit);
        g_array_append_val(pool->guarantees, cpus);
    }
}

/* A host belongs to the first pool that names it. */
static void add_pool(Model *model, const Pool *described, const SiteLayout *layout, const char **classes,
                     GHashTable *pool_of_host) {
    int64_t hosts = 0, cpus = 0;
    for (guint i = 0; i < layout->nodes->len; i++) {
        const SiteNode *node = &g_array_index(layout->nodes, SiteNode, i);
        if (g_hash_table_contains(pool_of_host, node->name) || !pool_has_host(described, node->name))
            continue;
        g_hash_table_insert(pool_of_host, (void *)node->name, GUINT_TO_POINTER(model->pools->len + 1));
        hosts++;
        cpus += MAX(node->cpus, 0);
    }
    if (hosts == 0)
        return;
    const double cpus_a_unit =
        described->type == POOL_HOSTS ? (double)cpus / (double)hosts : (double)described->package_slots;
    const size_t owners = model->jobs->owner_count;
    ModelPool pool = {g_array_new(false, false, sizeof(int64_t)), g_new(int32_t, owners), g_new0(bool, owners),
                      UNKNOWN};
    add_guarantees(model, described, cpus_a_unit, classes, &pool);
    read_loans(model, described, cpus, cpus_a_unit, &pool);
    g_array_append_val(model->pools, pool);
}

bool model_read_pools(Model *model, const SiteLayout *layout, GHashTable *pool_of_host, GError **error) {
    if (!cluster_traits(model->jobs->cluster)->has_guarantees)
        return true;
    g_autoptr(GArray) pools = site_pools(model->site, model->moment, error);
    if (!pools)
        return false;
    if (pools->len == 0)
        return true;
    g_autofree const char **classes =
        site_service_classes(model->site, model->moment, runs_owners(model->scope->runs), error);
    if (!classes)
        return false;
    for (guint i = 0; i < pools->len; i++)
        if (g_array_index(pools, Pool, i).type != POOL_RESOURCE)
            add_pool(model, &g_array_index(pools, Pool, i), layout, classes, pool_of_host);
    return true;
}
