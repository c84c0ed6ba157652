#include "analyze/measure/resources.h"

const Label resource_bases[] = {{"total", N_("CPU time")}, {"mean", N_("Mean")}, {"peak", N_("Peak")}, {NULL}};

static ResourceUse of_count(int64_t count, RunPart part) {
    return (ResourceUse){count == UNKNOWN ? NAN : (double)count * (double)part.micros / MICROS, NAN};
}

static ResourceUse of_holding(const Holding *holding, RunPart part, double unit) {
    if (holding->peak == UNKNOWN)
        return of_count(UNKNOWN, part);
    const Wide held = holding_integral(holding, part.before + part.micros) - holding_integral(holding, part.before);
    return (ResourceUse){(double)held / unit / MICROS, NAN};
}

ResourceUse resource_cpu_use(const Run *run, RunPart part) {
    ResourceUse use = of_count(run->shape->cpus, part);
    if (run->shape->cpus == UNKNOWN || !run_is_measured(run))
        return use;
    use.used = (double)run->cpu_micros / MICROS * part.fraction;
    use.excess = MAX(use.used - use.allocated, 0);
    return use;
}

/* Memory counts as used up to what was allocated, so that asking too much and too little never cancel. */
ResourceUse resource_memory_use(const Run *run, RunPart part) {
    const Shape *shape = run->shape;
    const Holding *phases = shape->holding_count ? holding_find(shape, "mem") : NULL;
    const int64_t peak = run_reserves_no_memory(run) ? 0 : shape->mem_bytes;
    const double gib_seconds_per_byte = (double)part.micros / MICROS / GIB;
    ResourceUse use = {peak == UNKNOWN ? NAN : (double)peak * gib_seconds_per_byte, NAN};
    if (phases)
        use = of_holding(phases, part, GIB);
    /* A run that is still going has not shown its peak yet. */
    if (peak == UNKNOWN || run->mem_used == UNKNOWN || run_is_open(run))
        return use;
    use.used = use.allocated;
    if (run->mem_used < peak)
        use.used *= (double)run->mem_used / (double)peak;
    use.excess = (double)MAX(run->mem_used - peak, 0) * gib_seconds_per_byte;
    use.basis = BASIS_PEAK;
    return use;
}

static ResourceUse with_gpu_memory(const Run *run, ResourceUse use) {
    const Extra *extra = run->extra;
    if (run->shape->gpus <= 0 || extra->gpu_mem_used <= 0)
        return use;
    use.card_used = (double)extra->gpu_mem_used / (double)run->shape->gpus;
    use.card_size = (double)MAX(extra->gpu_mem_size, 0) / (double)run->shape->gpus;
    return use;
}

/* Nothing records which of a run's GPUs were busy, so each has an equal part of the use. */
static ResourceUse with_gpu_use(const Run *run, ResourceUse use) {
    if (run_is_open(run))
        return use;
    use = with_gpu_memory(run, use);
    const bool has_mean = run->shape->gpus > 0 && run->extra->gpu_mean_milli != UNKNOWN;
    if (!has_mean && !run_gpu_use_is_known(run))
        return use;
    const int64_t milli = has_mean ? run->extra->gpu_mean_milli : run->extra->gpu_busy_milli;
    const double busy = (double)milli / 1000 / (double)run->shape->gpus;
    use.used = use.allocated * MIN(busy, 1);
    use.basis = has_mean ? BASIS_MEAN : BASIS_PEAK;
    return use;
}

ResourceUse resource_gpu_use(const Run *run, RunPart part) {
    return with_gpu_use(run, of_count(run->shape->gpus, part));
}

static ResourceUse untyped_gpu_use(const Run *run, RunPart part) {
    int64_t untyped = run->shape->gpus;
    for (uint32_t i = 0; i < run->shape->holding_count && untyped > 0; i++) {
        const Holding *holding = &run->shape->holdings[i];
        if (holding->resource && holding->peak != UNKNOWN && g_str_has_prefix(holding->resource, "gpu:"))
            untyped -= holding->peak / 1000;
    }
    return untyped > 0 ? with_gpu_use(run, of_count(untyped, part)) : of_count(0, part);
}

static ResourceUse node_use(const Run *run, RunPart part) {
    return of_count(run->shape->nodes, part);
}

static ResourceUse billing_use(const Run *run, RunPart part) {
    return of_count(run->shape->billing, part);
}

typedef enum { LISTED_ALWAYS, LISTED_IF_HELD, LISTED_IF_ASKED, LISTED_IF_NAMED } ResourceListing;

static const struct {
    const char *pattern;
    ResourceListing listing;
    ResourceUse (*use)(const Run *run, RunPart part);         /* NULL for one of Shape.holdings */
    ResourceUse (*measure)(const Run *run, ResourceUse held); /* adds the use of such a one; may be NULL */
} KINDS[] = {
    {"cpu", LISTED_ALWAYS, resource_cpu_use},
    {"mem_gib", LISTED_ALWAYS, resource_memory_use},
    {"gpu", LISTED_IF_HELD, resource_gpu_use},
    {"gpu:*", LISTED_IF_HELD, NULL, with_gpu_use},
    {"shard", LISTED_IF_HELD},
    {"mps", LISTED_IF_HELD},
    {"license:*", LISTED_IF_HELD},
    {"gres:*", LISTED_IF_HELD},
    {"node", LISTED_IF_ASKED, node_use},
    {"billing", LISTED_IF_ASKED, billing_use},
    {RESOURCE_UNTYPED_GPUS, LISTED_IF_NAMED, untyped_gpu_use},
};

enum { KIND_COUNT = G_N_ELEMENTS(KINDS) };

struct ResourceSet {
    GStrv patterns;                  /* NULL for the usual ones */
    const char *counted[KIND_COUNT]; /* the name of each wanted kind that has a `use` */
    bool every_gpu;                  /* each type is wanted, whatever the patterns */
    GHashTable *kinds; /* a holding's resource to its kind + 1, which is KIND_COUNT + 1 if it is not wanted */
};

/* KIND_COUNT if there is none. */
static size_t kind_of(const char *resource) {
    size_t kind = 0;
    while (kind < KIND_COUNT && !g_pattern_match_simple(KINDS[kind].pattern, resource))
        kind++;
    return kind;
}

static bool is_wanted(const ResourceSet *set, const char *resource, size_t kind) {
    if (set->every_gpu && g_str_has_prefix(resource, "gpu:"))
        return true;
    if (KINDS[kind].listing == LISTED_IF_NAMED)
        return set->patterns && g_strv_contains((const char *const *)set->patterns, resource);
    if (!set->patterns)
        return KINDS[kind].listing != LISTED_IF_ASKED;
    g_autofree char *lower = g_ascii_strdown(resource, -1);
    for (char **pattern = set->patterns; *pattern; pattern++)
        if (g_pattern_match_simple(*pattern, lower))
            return true;
    return false;
}

ResourceSet *resource_set_new(const char *list, GError **error) {
    g_autoptr(ResourceSet) set = g_new0(ResourceSet, 1);
    g_autofree char *valid = list ? text_from_bytes(span_of(list)) : NULL; /* GLib aborts on any other pattern */
    g_autofree char *lower = valid ? g_ascii_strdown(valid, -1) : NULL;
    set->kinds = g_hash_table_new(NULL, NULL);
    set->patterns = lower ? g_strsplit(lower, ",", -1) : NULL;
    for (char **pattern = set->patterns; pattern && *pattern; pattern++) {
        if (kind_of(g_strstrip(*pattern)) < KIND_COUNT || g_str_equal(*pattern, "*"))
            continue;
        fail_usage(error,
                   "there is no resource '%s'; they are cpu, mem_gib, gpu, gpu:TYPE, shard, mps, license:NAME, "
                   "gres:NAME, node and billing, and gpu:* is every type",
                   *pattern);
        return NULL;
    }
    for (size_t kind = 0; kind < KIND_COUNT; kind++)
        if (KINDS[kind].use && is_wanted(set, KINDS[kind].pattern, kind))
            set->counted[kind] = g_intern_static_string(KINDS[kind].pattern);
    return g_steal_pointer(&set);
}

void resource_set_free(ResourceSet *set) {
    if (!set)
        return;
    g_strfreev(set->patterns);
    g_hash_table_unref(set->kinds);
    g_free(set);
}

/* KIND_COUNT if it is not wanted. */
static size_t wanted_kind(ResourceSet *set, const char *resource) {
    const size_t known = GPOINTER_TO_SIZE(g_hash_table_lookup(set->kinds, resource));
    if (known)
        return known - 1;
    size_t kind = kind_of(resource);
    if (kind < KIND_COUNT && !(KINDS[kind].use ? set->counted[kind] != NULL : is_wanted(set, resource, kind)))
        kind = KIND_COUNT;
    g_hash_table_insert(set->kinds, (void *)resource, GSIZE_TO_POINTER(kind + 1));
    return kind;
}

ResourceSet *resource_set_of_extras(void) {
    ResourceSet *set = resource_set_new(NULL, NULL);
    for (size_t kind = 0; kind < KIND_COUNT; kind++)
        if (KINDS[kind].listing == LISTED_ALWAYS)
            set->counted[kind] = NULL;
    set->counted[kind_of(RESOURCE_UNTYPED_GPUS)] = g_intern_static_string(RESOURCE_UNTYPED_GPUS);
    return set;
}

ResourceSet *resource_set_for_prices(const ResourceSet *set) {
    const size_t gpu = kind_of("gpu");
    ResourceSet *priced = g_memdup2(set, sizeof *set);
    priced->patterns = g_strdupv(set->patterns);
    priced->kinds = g_hash_table_new(NULL, NULL);
    priced->every_gpu = set->counted[gpu] != NULL;
    priced->counted[gpu] = NULL;
    if (priced->every_gpu)
        priced->counted[kind_of(RESOURCE_UNTYPED_GPUS)] = g_intern_static_string(RESOURCE_UNTYPED_GPUS);
    return priced;
}

bool resource_set_is_usual(const ResourceSet *set) {
    for (size_t kind = 0; kind < KIND_COUNT; kind++)
        if (KINDS[kind].listing == LISTED_IF_ASKED && set->counted[kind])
            return false;
    return true;
}

bool resource_set_has(ResourceSet *set, const char *resource) {
    return wanted_kind(set, resource) < KIND_COUNT;
}

void resource_set_each(ResourceSet *set, const Run *run, RunPart part, ResourceVisitor *visit, void *data) {
    for (size_t kind = 0; kind < KIND_COUNT; kind++) {
        if (!set->counted[kind])
            continue;
        /* A run of no length holds what it would hold for a moment. */
        if (KINDS[kind].listing == LISTED_ALWAYS || KINDS[kind].use(run, (RunPart){0, 1}).allocated > 0)
            visit(set->counted[kind], KINDS[kind].use(run, part), data);
    }
    for (uint32_t i = 0; i < run->shape->holding_count; i++) {
        const Holding *holding = &run->shape->holdings[i];
        const size_t kind = holding->resource ? wanted_kind(set, holding->resource) : KIND_COUNT;
        if (kind == KIND_COUNT)
            continue;
        const ResourceUse held = of_holding(holding, part, 1000);
        visit(holding->resource, KINDS[kind].measure ? KINDS[kind].measure(run, held) : held, data);
    }
}
