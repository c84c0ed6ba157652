#include "core/money/rates.h"

#include "core/base/multimap.h"
#include "core/run/holding.h"

#include <math.h>

struct RateGroup {
    Rate names;            /* its project, QOS, queue and cluster */
    GPtrArray *rates;      /* of Rate *, by date */
    GHashTable *resources; /* to a GPtrArray of those for one resource, by date */
    GPtrArray *holdings;   /* the resources among them that runs have as holdings */
};

static bool allows(const char *wanted, const char *name) {
    return !wanted || g_strcmp0(wanted, name) == 0;
}

bool rate_matches(const Rate *rate, const Owner *owner) {
    return allows(rate->project, owner->project) && allows(rate->qos, owner->qos) &&
           allows(rate->queue, owner->queue) && allows(rate->cluster, owner->cluster->name);
}

unsigned rate_specificity(const Rate *rate) {
    return (rate->project ? RATE_BY_PROJECT : 0U) | (rate->qos ? RATE_BY_QOS : 0U) |
           (rate->queue ? RATE_BY_QUEUE : 0U) | (rate->cluster ? RATE_BY_CLUSTER : 0U);
}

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

static void add_rate(RateCard *card, Rate *rate) {
    RateGroup *group = g_hash_table_lookup(card->groups, rate);
    if (!group) {
        group = g_new(RateGroup, 1);
        *group = (RateGroup){*rate, g_ptr_array_new(), multimap_new(resource_hash, resource_equal), g_ptr_array_new()};
        g_hash_table_add(card->groups, group);
    }
    const GPtrArray *earlier = g_hash_table_lookup(group->resources, rate->resource);
    const Rate *latest = earlier ? earlier->pdata[earlier->len - 1] : NULL;
    if (latest && latest->from == rate->from && !card->tie[0]) {
        card->tie[0] = latest;
        card->tie[1] = rate;
    }
    if (!earlier && is_holding(rate->resource))
        g_ptr_array_add(group->holdings, (void *)rate->resource);
    multimap_add(group->resources, rate->resource, rate);
    g_ptr_array_add(group->rates, rate);
    g_hash_table_add(card->resources, (void *)rate->resource);
    card->specificities |= 1U << rate_specificity(rate);
    Period *last = &g_array_index(card->terms, Period, card->terms->len - 1);
    if (rate->from > last->from && rate->from < TIME_MAX) {
        last->to = rate->from;
        g_array_append_vals(card->terms, &(Period){rate->from, TIME_MAX}, 1);
    }
}

static int compare_dates(gconstpointer left, gconstpointer right) {
    const Rate *a = *(const Rate *const *)left, *b = *(const Rate *const *)right;
    return COMPARE(a->from, b->from);
}

RateCard *rate_card_new(const char *file, GArray *rates) {
    RateCard *card = g_atomic_rc_box_new(RateCard);
    *card = (RateCard){g_intern_string(file),
                       rates ? rates : g_array_new(false, false, sizeof(Rate)),
                       g_array_append_vals(g_array_new(false, false, sizeof(Period)), &ALL_TIME, 1),
                       g_hash_table_new_full(group_hash, group_equal, group_free, NULL),
                       0,
                       g_hash_table_new(NULL, NULL)};
    g_autoptr(GPtrArray) by_date = g_ptr_array_sized_new(card->rates->len);
    for (guint i = 0; i < card->rates->len; i++)
        g_ptr_array_add(by_date, &g_array_index(card->rates, Rate, i));
    g_ptr_array_sort(by_date, compare_dates);
    for (guint i = 0; i < by_date->len; i++)
        add_rate(card, by_date->pdata[i]);
    return card;
}

RateCard *rate_card_share(RateCard *card) {
    return g_atomic_rc_box_acquire(card);
}

static void card_clear(void *data) {
    RateCard *card = data;
    g_hash_table_unref(card->groups);
    g_hash_table_unref(card->resources);
    g_array_unref(card->terms);
    g_array_unref(card->rates);
}

void rate_card_free(RateCard *card) {
    if (card)
        g_atomic_rc_box_release_full(card, card_clear);
}

static gboolean begins_with(void *resource, G_GNUC_UNUSED void *value, void *prefix) {
    return g_str_has_prefix(resource, prefix);
}

bool rate_card_prices(const RateCard *card, const char *prefix) {
    return g_hash_table_find(card->resources, begins_with, (void *)prefix) != NULL;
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

static const RateGroup *matching_group(const RateCard *card, const Owner *owner, unsigned specificity) {
    const Rate names = {.project = specificity & RATE_BY_PROJECT ? owner->project : NULL,
                        .qos = specificity & RATE_BY_QOS ? owner->qos : NULL,
                        .queue = specificity & RATE_BY_QUEUE ? owner->queue : NULL,
                        .cluster = specificity & RATE_BY_CLUSTER ? owner->cluster->name : NULL};
    if (!(card->specificities & 1U << specificity) || rate_specificity(&names) != specificity)
        return NULL;
    return g_hash_table_lookup(card->groups, &names);
}

PriceSet prices_at(const RateCard *card, const Owner *owner, Time time) {
    PriceSet set = {.period = ALL_TIME};
    for (unsigned specificity = RATE_SPECIFICITIES; specificity-- > 0;) {
        const RateGroup *group = matching_group(card, owner, specificity);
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

const Rate *prices_rate(const RateCard *card, const Owner *owner, const char *resource, Time time) {
    const PriceSet set = prices_at(card, owner, time);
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

HourlyCost prices_hourly(const RateCard *card, const Run *run) {
    const PriceSet set = prices_at(card, run->owner, price_time(run));
    return price_set_hourly(&set, run->shape);
}
