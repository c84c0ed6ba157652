#include "analyze/site/pools.h"

#include "analyze/site/private.h"

const Label pool_types[] = {
    {"slots", N_("slots")}, {"hosts", N_("hosts")}, {"package", N_("packages")}, {"resource", N_("tokens")}, {NULL}};

static void pool_clear(void *data) {
    Pool *pool = data;
    g_clear_pointer(&pool->hosts, g_hash_table_unref);
    g_array_unref(pool->guarantees);
}

static Pool *add_pool(GArray *pools, const char *name, const char *type_name) {
    Pool pool = {name, .package_slots = 1, .size = NAN, .guarantees = g_array_new(FALSE, FALSE, sizeof(Guarantee))};
    for (PoolType type = 0; type_name && type < POOL_TYPE_COUNT; type++)
        if (g_str_has_prefix(type_name, pool_types[type].word))
            pool.type = type;
    g_array_append_val(pools, pool);
    return &g_array_index(pools, Pool, pools->len - 1);
}

static void add_guarantee(Site *site, Time time, Pool *pool, const char *class_name, double amount) {
    const SiteEntry class = timeline_find(site->topics[TOPIC_CLASS], class_name, time);
    const bool has_rules = entry_text(class, "access") || entry_count(class, "auto_attach") == 1;
    const Guarantee guarantee = {site_keep(site, class_name), amount, entry_text(class, "access"),
                                 has_rules && entry_count(class, "other_rules") == 0};
    g_array_append_val(pool->guarantees, guarantee);
}

/* What one host adds to the pool, or NAN. bhosts does not show memory, which may limit the packages. */
static double host_size(const Pool *pool, SiteEntry node) {
    const double slots = entry_number(node, "cpus");
    if (pool->type == POOL_HOSTS)
        return node.name ? 1 : NAN;
    if (pool->type == POOL_SLOTS)
        return slots;
    return pool->package_mem ? NAN : floor(slots / (double)pool->package_slots);
}

static void find_hosts(Site *site, Pool *pool, SiteEntry entry, const Names *listed) {
    const char *list = entry_text(entry, "hosts");
    const bool everywhere = !list || strcmp(list, "all") == 0;
    const bool open_ended = everywhere || g_str_has_prefix(list, "all ") || strchr(list, '*');
    pool->hosts_exact = !entry_text(entry, "selection") && (everywhere || !open_ended || listed->list->len);
    g_autoptr(Names) hosts =
        site_expand_members(site->topics[TOPIC_HOST_GROUP], entry.time, list ? list : "all", listed);
    if (!everywhere && (!open_ended || listed->list->len))
        pool->hosts = g_hash_table_new(g_str_hash, g_str_equal);
    pool->size = pool->hosts_exact && hosts->list->len ? 0 : NAN;
    for (guint i = 0; i < hosts->list->len; i++) {
        const SiteEntry node = timeline_find(site->topics[TOPIC_NODE], hosts->list->pdata[i], entry.time);
        pool->size += host_size(pool, node);
        pool->hosts_listed = pool->hosts_listed || node.name;
        if (pool->hosts)
            g_hash_table_add(pool->hosts, (char *)site_keep(site, hosts->list->pdata[i]));
    }
}

static void add_described_pool(Site *site, GArray *pools, SiteEntry entry, const Names *listed) {
    Pool *pool = add_pool(pools, entry.name, entry_text(entry, "type"));
    pool->package_slots = MAX(entry_count(entry, "package_slots"), 1);
    pool->package_mem = entry_text(entry, "package_mem");
    pool->resource = entry_text(entry, "resource");
    pool->loans = entry_text(entry, "loans");
    if (pool->type == POOL_RESOURCE)
        pool->hosts_exact = true;
    else
        find_hosts(site, pool, entry, listed);
    if (isnan(pool->size))
        pool->size = entry_number(entry, "total");
    g_auto(GStrv) pairs = entry_list(entry, "distribution");
    for (char **pair = pairs; *pair; pair++) {
        char *unit;
        const double amount = g_ascii_strtod(site_split_pair(*pair), &unit);
        add_guarantee(site, entry.time, pool, *pair, *unit == '%' ? floor(pool->size * amount / 100) : amount);
    }
}

/* bsla shows what a class has in each pool. That settles a percentage, and stands in for a pool never described. */
static void add_class_pools(Site *site, GArray *pools, SiteEntry class) {
    g_auto(GStrv) pairs = entry_list(class, "pools");
    for (char **pair = pairs; *pair; pair++) {
        const double amount = g_ascii_strtod(site_split_pair(*pair), NULL);
        g_auto(GStrv) name_and_type = g_strsplit(*pair, ":", 2);
        const char *name = site_keep(site, *name_and_type ? *name_and_type : "");
        Pool *pool = NULL;
        for (guint i = 0; i < pools->len; i++)
            if (g_str_equal(g_array_index(pools, Pool, i).name, name))
                pool = &g_array_index(pools, Pool, i);
        if (*name && !timeline_knows(site->topics[TOPIC_POOL], name))
            add_guarantee(site, class.time, pool ? pool : add_pool(pools, name, name_and_type[1]), class.name, amount);
        for (guint i = 0; pool && i < pool->guarantees->len; i++) {
            Guarantee *guarantee = &g_array_index(pool->guarantees, Guarantee, i);
            if (isnan(guarantee->amount) && strcmp(guarantee->service_class, class.name) == 0)
                guarantee->amount = amount;
        }
    }
}

bool site_has_had_pools(const Site *site) {
    return timeline_has_subjects(site->topics[TOPIC_POOL]) || timeline_has_subjects(site->topics[TOPIC_CLASS]);
}

GArray *site_pools(Site *site, Time time, GError **error) {
    if (!site_load(site, SITE_GUARANTEES, error))
        return NULL;
    g_autoptr(GArray) nodes = timeline_entries(site->topics[TOPIC_NODE], time);
    g_autoptr(GArray) described = timeline_entries(site->topics[TOPIC_POOL], time);
    g_autoptr(GArray) classes = timeline_entries(site->topics[TOPIC_CLASS], time);
    g_autoptr(Names) listed = names_new();
    for (guint i = 0; i < nodes->len; i++)
        names_add(listed, g_array_index(nodes, SiteEntry, i).name);
    GArray *pools = g_array_new(FALSE, FALSE, sizeof(Pool));
    g_array_set_clear_func(pools, pool_clear);
    for (guint i = 0; i < described->len; i++)
        add_described_pool(site, pools, g_array_index(described, SiteEntry, i), listed);
    for (guint i = 0; i < classes->len; i++)
        add_class_pools(site, pools, g_array_index(classes, SiteEntry, i));
    return pools;
}

enum { BY_QUEUE, BY_USER, BY_PROJECT, RULE_COUNT };

static const char *owner_value(const Owner *owner, int rule) {
    const char *const values[RULE_COUNT] = {owner->queue, owner->user, owner->project};
    return values[rule];
}

static bool is_charged_to_any(const Owner *owner, char **groups) {
    for (Span rest = span_of(owner->share_path ? owner->share_path : ""); rest.size;) {
        g_autofree char *step = span_dup(span_cut(&rest, '/'));
        if (g_strv_contains((const char *const *)groups, step))
            return true;
    }
    return false;
}

/* A job must meet every rule that the class has. */
static void admit(const Site *site, SiteEntry class, const GPtrArray *owners, const char **admitting) {
    static const char *const properties[RULE_COUNT] = {"queues", "users", "projects"};
    g_autoptr(GPtrArray) allowed = g_ptr_array_new_with_free_func((GDestroyNotify)names_free);
    for (int rule = 0; rule < RULE_COUNT; rule++) {
        g_autoptr(Names) everyone = names_new();
        const char *list = entry_text(class, properties[rule]);
        for (guint i = 0; list && i < owners->len; i++)
            if (owner_value(owners->pdata[i], rule))
                names_add(everyone, owner_value(owners->pdata[i], rule));
        const Timeline *groups = rule == BY_USER ? site->topics[TOPIC_USER_GROUP] : NULL;
        g_ptr_array_add(allowed, list ? site_expand_members(groups, class.time, list, everyone) : NULL);
    }
    g_auto(GStrv) share_groups = entry_list(class, "share_groups");
    for (guint i = 0; i < owners->len; i++) {
        const Owner *owner = owners->pdata[i];
        bool admitted = !admitting[i] && (!*share_groups || is_charged_to_any(owner, share_groups));
        for (int rule = 0; admitted && rule < RULE_COUNT; rule++)
            admitted = !allowed->pdata[rule] || names_have(allowed->pdata[rule], owner_value(owner, rule));
        if (admitted)
            admitting[i] = class.name;
    }
}

const char **site_service_classes(Site *site, Time time, const GPtrArray *owners, GError **error) {
    if (!site_load(site, SITE_GUARANTEES, error))
        return NULL;
    const char **admitting = g_new0(const char *, owners->len + 1);
    for (guint i = 0; i < owners->len; i++)
        admitting[i] = ((const Owner *)owners->pdata[i])->service_class;
    g_autoptr(GArray) classes = timeline_entries(site->topics[TOPIC_CLASS], time);
    for (int automatic = 1; automatic >= 0; automatic--) {
        for (guint i = 0; i < classes->len; i++) {
            const SiteEntry class = g_array_index(classes, SiteEntry, i);
            if (entry_count(class, "auto_attach") == automatic && entry_count(class, "other_rules") == 0 &&
                (automatic || entry_text(class, "access")))
                admit(site, class, owners, admitting);
        }
    }
    return admitting;
}
