#include "analyze/billing/prices.h"

#include "core/run/holding.h"

#include <math.h>

struct RateGroup {
    Rate names;            /* its project, QOS, queue and cluster */
    GPtrArray *rates;      /* of Rate *, by date */
    GHashTable *resources; /* to a GPtrArray of those for one resource, by date */
    GPtrArray *holdings;   /* the resources among them that runs have as holdings */
};

struct Prices {
    GHashTable *groups;     /* a set of RateGroup */
    unsigned specificities; /* a bit for each that some row has */
    GHashTable *resources;  /* a set */
};

static guint text_hash(const char *text) {
    return text ? g_str_hash(text) : 0;
}

static guint group_hash(gconstpointer data) {
    const Rate *names = data;
    return ((text_hash(names->project) * 31 + text_hash(names->qos)) * 31 + text_hash(names->queue)) * 31 +
           text_hash(names->cluster);
}

static gboolean group_equal(gconstpointer left, gconstpointer right) {
    const Rate *a = left, *b = right;
    return g_strcmp0(a->project, b->project) == 0 && g_strcmp0(a->qos, b->qos) == 0 &&
           g_strcmp0(a->queue, b->queue) == 0 && g_strcmp0(a->cluster, b->cluster) == 0;
}

static void group_free(void *data) {
    RateGroup *group = data;
    g_ptr_array_unref(group->rates);
    g_hash_table_unref(group->resources);
    g_ptr_array_unref(group->holdings);
    g_free(group);
}

static guint resource_hash(gconstpointer resource) {
    guint hash = 0;
    for (const char *c = resource; *c; c++)
        hash = hash * 33 + (guchar)(*c | 0x20);
    return hash;
}

static gboolean resource_equal(gconstpointer a, gconstpointer b) {
    return g_ascii_strcasecmp(a, b) == 0;
}

static bool is_holding(const char *resource) {
    return g_str_has_prefix(resource, "gpu:") || g_str_has_prefix(resource, "license:") ||
           g_str_has_prefix(resource, "gres:") || resource_shares_a_gpu(resource);
}

static void add_rate(Prices *prices, Rate *rate) {
    RateGroup *group = g_hash_table_lookup(prices->groups, rate);
    if (!group) {
        group = g_new(RateGroup, 1);
        *group =
            (RateGroup){*rate, g_ptr_array_new(),
                        g_hash_table_new_full(resource_hash, resource_equal, NULL, (GDestroyNotify)g_ptr_array_unref),
                        g_ptr_array_new()};
        g_hash_table_add(prices->groups, group);
    }
    if (!g_hash_table_contains(group->resources, rate->resource)) {
        g_hash_table_insert(group->resources, (void *)rate->resource, g_ptr_array_new());
        if (is_holding(rate->resource))
            g_ptr_array_add(group->holdings, (void *)rate->resource);
    }
    g_ptr_array_add(g_hash_table_lookup(group->resources, rate->resource), rate);
    g_ptr_array_add(group->rates, rate);
    g_hash_table_add(prices->resources, (void *)rate->resource);
    prices->specificities |= 1U << rate_specificity(rate);
}

static int compare_dates(gconstpointer left, gconstpointer right) {
    const Rate *a = *(const Rate *const *)left, *b = *(const Rate *const *)right;
    return COMPARE(a->from, b->from);
}

Prices *prices_new(const RateCard *card) {
    Prices *prices = g_new(Prices, 1);
    *prices = (Prices){g_hash_table_new_full(group_hash, group_equal, group_free, NULL), 0,
                       g_hash_table_new(g_str_hash, g_str_equal)};
    g_autoptr(GPtrArray) by_date = g_ptr_array_sized_new(card->rates->len);
    for (guint i = 0; i < card->rates->len; i++)
        g_ptr_array_add(by_date, &g_array_index(card->rates, Rate, i));
    g_ptr_array_sort(by_date, compare_dates);
    for (guint i = 0; i < by_date->len; i++)
        add_rate(prices, by_date->pdata[i]);
    return prices;
}

void prices_free(Prices *prices) {
    if (!prices)
        return;
    g_hash_table_unref(prices->groups);
    g_hash_table_unref(prices->resources);
    g_free(prices);
}

static gboolean begins_with(void *resource, G_GNUC_UNUSED void *value, void *prefix) {
    return g_str_has_prefix(resource, prefix);
}

bool prices_have(const Prices *prices, const char *prefix) {
    return g_hash_table_find(prices->resources, begins_with, (void *)prefix) != NULL;
}

/* How many of `rates`, which are by date, have taken effect by `time`. */
static guint count_begun(const GPtrArray *rates, Time time) {
    guint low = 0, high = rates->len;
    while (low < high) {
        const guint middle = low + (high - low) / 2;
        if (((const Rate *)rates->pdata[middle])->from <= time)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static const RateGroup *matching_group(const Prices *prices, const Owner *owner, unsigned specificity) {
    const Rate names = {.project = specificity & RATE_BY_PROJECT ? owner->project : NULL,
                        .qos = specificity & RATE_BY_QOS ? owner->qos : NULL,
                        .queue = specificity & RATE_BY_QUEUE ? owner->queue : NULL,
                        .cluster = specificity & RATE_BY_CLUSTER ? owner->cluster->name : NULL};
    if (!(prices->specificities & 1U << specificity) || rate_specificity(&names) != specificity)
        return NULL;
    return g_hash_table_lookup(prices->groups, &names);
}

PriceSet prices_at(const Prices *prices, const Owner *owner, Time time) {
    PriceSet set = {.period = ALL_TIME};
    for (unsigned specificity = RATE_SPECIFICITIES; specificity-- > 0;) {
        const RateGroup *group = matching_group(prices, owner, specificity);
        if (!group)
            continue;
        set.groups[set.group_count++] = group;
        const guint begun = count_begun(group->rates, MAX(time, 0));
        if (begun > 0)
            set.period.from = MAX(set.period.from, ((const Rate *)group->rates->pdata[begun - 1])->from);
        if (begun < group->rates->len)
            set.period.to = MIN(set.period.to, ((const Rate *)group->rates->pdata[begun])->from);
    }
    set.cpu = price_set_find(&set, "cpu");
    set.gpu = price_set_find(&set, "gpu");
    set.mem_gib = price_set_find(&set, "mem_gib");
    set.node = price_set_find(&set, "node");
    set.billing = price_set_find(&set, "billing");
    return set;
}

const Rate *price_set_find(const PriceSet *set, const char *resource) {
    for (size_t i = 0; i < set->group_count; i++) {
        const GPtrArray *rates = g_hash_table_lookup(set->groups[i]->resources, resource);
        const guint begun = rates ? count_begun(rates, set->period.from) : 0;
        if (begun > 0)
            return rates->pdata[begun - 1];
    }
    return NULL;
}

const Rate *price_set_rate(const PriceSet *set, const char *resource) {
    const Rate *own = price_set_find(set, resource);
    if (!set->gpu || !g_str_has_prefix(resource, "gpu:"))
        return own;
    return own && rate_specificity(own) >= rate_specificity(set->gpu) ? own : set->gpu;
}

const Rate *prices_rate(const Prices *prices, const Owner *owner, const char *resource, Time time) {
    const PriceSet set = prices_at(prices, owner, time);
    return price_set_rate(&set, resource);
}

const Rate *price_set_any_holding(const PriceSet *set) {
    for (size_t i = 0; i < set->group_count; i++) {
        const GPtrArray *holdings = set->groups[i]->holdings;
        for (guint j = 0; j < holdings->len; j++) {
            const Rate *rate = price_set_find(set, holdings->pdata[j]);
            if (rate && rate->price > 0)
                return rate;
        }
    }
    return NULL;
}

static double price_of(const Rate *rate) {
    return rate ? decimal_to_double(rate->price) : NAN;
}

/* `sum` and the cost of `count` at `rate`, where either may be unknown. */
static double plus(double sum, const Rate *rate, double count) {
    if (!rate || count < 0)
        return sum;
    return (isnan(sum) ? 0 : sum) + price_of(rate) * count;
}

static double gpu_cost(const PriceSet *set, const Shape *shape) {
    if (shape->gpus <= 0)
        return price_of(set->gpu);
    double sum = NAN, untyped = (double)shape->gpus;
    for (size_t i = 0; i < shape->holding_count; i++) {
        const Holding *holding = &shape->holdings[i];
        const Rate *rate = g_str_has_prefix(holding->name, "gpu:") ? price_set_rate(set, holding->name) : NULL;
        if (rate && holding->peak != UNKNOWN) {
            sum = plus(sum, rate, (double)holding->peak / 1000);
            untyped -= (double)holding->peak / 1000;
        }
    }
    return plus(sum, set->gpu, untyped) / (double)shape->gpus;
}

HourlyCost price_set_hourly(const PriceSet *set, const Shape *shape) {
    const double cpus = (double)MAX(shape->cpus, 1);
    const double cpu = plus(price_of(set->cpu), set->node, (double)shape->nodes / cpus);
    return (HourlyCost){plus(cpu, set->billing, (double)shape->billing / cpus), gpu_cost(set, shape),
                        price_of(set->mem_gib)};
}

HourlyCost prices_hourly(const Prices *prices, const Run *run) {
    const PriceSet set = prices_at(prices, run->owner, price_time(run));
    return price_set_hourly(&set, run->shape);
}
