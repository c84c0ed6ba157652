/* The model's limits and licences. Where none were imported it lists those that there may be, for survey.c to judge. */
#include "analyze/schedule/model.h"
#include "core/base/text.h"
#include "core/run/holding.h"

static ModelMeasure measure_of(const char *resource) {
    static const char *const names[OF_HOLDING] = {AMOUNT_OF_JOBS, "cpu", "mem_gib", "gpu", "node", "billing"};
    ModelMeasure measure = 0;
    while (measure < OF_HOLDING && !g_str_equal(resource, names[measure]))
        measure++;
    return measure;
}

double model_held_amount(const Shape *shape, const char *resource) {
    for (const Holding *held = shape->holdings; held < shape->holdings + shape->holding_count; held++)
        if (held->resource && (held->resource == resource || g_ascii_strcasecmp(held->resource, resource) == 0))
            return (double)MAX(held->peak, 0) / 1000;
    return 0;
}

const ModelLimit *model_refusal(const Model *model, uint32_t owner, const Shape *shape) {
    MODEL_LIMITS_FOR_EACH (use, model, owner, shape) {
        const ModelLimit *limit = model_limit(model, use.limit);
        if (limit->kind == LIMIT_JOB_TIME || limit->kind == LIMIT_REMAINING)
            use.amount *= (double)MAX(shape->time_limit, 0);
        if (limit->status == LIMIT_IMPORTED && limit->category != WAIT_LICENSE && use.amount > limit->amount)
            return limit;
    }
    return NULL;
}

static ModelLimit interned(ModelLimit limit) {
    limit.name = g_intern_string(limit.name);
    limit.resource = g_intern_string(limit.resource);
    limit.measure = measure_of(limit.resource);
    return limit;
}

/* Limits are mostly set for a user in a QOS or a queue, for a project, or for a queue. */
typedef enum { ON_USER, ON_PROJECT, ON_QUEUE, ON_POOLED_QUEUE, SUSPECT_KINDS } SuspectKind;

enum { SUSPECTS_MAX = 3 };

/* Those that are suspected together. */
typedef struct {
    ModelLimit at[SUSPECTS_MAX];
    size_t count;
} Suspects;

static Suspects suspects_of(SuspectKind kind) {
    static const char *const RESOURCES[SUSPECTS_MAX] = {AMOUNT_OF_JOBS, "cpu", "gpu"};
    static const char *const NAMES[][SUSPECTS_MAX] = {
        {N_("The user's running jobs were at their steady peak"), N_("The user's CPUs were at their steady peak"),
         N_("The user's GPUs were at their steady peak")},
        {N_("The project's running jobs were at their steady peak"), N_("The project's CPUs were at their steady peak"),
         N_("The project's GPUs were at their steady peak")},
        {NULL, N_("The queue's CPUs were at their steady peak"), N_("The queue's GPUs were at their steady peak")},
    };
    /* Where its nodes are not known, a queue at its peak is more likely to be full. */
    const WaitCategory category = kind == ON_POOLED_QUEUE ? WAIT_RESOURCES : WAIT_LIMIT;
    Suspects suspects = {0};
    for (size_t i = 0; i < SUSPECTS_MAX; i++) {
        const char *name = NAMES[MIN(kind, ON_QUEUE)][i];
        if (name)
            suspects.at[suspects.count++] = interned(
                (ModelLimit){NULL, name, LIMIT_AT_ONCE, .resource = RESOURCES[i], 0, category, LIMIT_SUSPECTED});
    }
    return suspects;
}

/* Lists the limits of one owner after another. */
typedef struct {
    Model *model;
    GHashTable *places; /* a key to the position from 1 of the first limit that has it */
    GString *key;
    Suspects suspects[SUSPECT_KINDS];
} Binder;

/* Binds the owner to the limits with `binder->key`, which are added if there are none yet. */
static void bind(const Binder *binder, const ModelLimit *limits, size_t count) {
    Model *model = binder->model;
    uint32_t place = GPOINTER_TO_UINT(g_hash_table_lookup(binder->places, binder->key->str));
    if (place == 0) {
        place = model->limits->len + 1;
        char *key = g_string_chunk_insert(model->text, binder->key->str);
        g_hash_table_insert(binder->places, key, GUINT_TO_POINTER(place));
        g_array_append_vals(model->limits, limits, (guint)count);
        for (size_t i = 0; i < count; i++)
            model_limit(model, place - 1 + i)->key = key;
    }
    ModelBinding bindings[SUSPECTS_MAX];
    for (uint32_t i = 0; i < count; i++)
        bindings[i] = (ModelBinding){place - 1 + i, limits[i].measure};
    g_array_append_vals(model->bindings, bindings, (guint)count);
}

static void bind_imported(const Binder *binder, const GPtrArray *limits) {
    for (guint i = 0; i < limits->len; i++) {
        const SiteLimit *stated = limits->pdata[i];
        if (stated->kind == LIMIT_BUDGET)
            continue;
        text_append_count(g_string_truncate(binder->key, 0), stated->index);
        const ModelLimit limit = interned(
            (ModelLimit){NULL, stated->name, stated->kind, .resource = stated->resource, stated->amount, WAIT_LIMIT});
        bind(binder, &limit, 1);
    }
}

static void bind_suspects(const Binder *binder, const Owner *owner) {
    const struct {
        SuspectKind kind;
        const char *what, *who, *where;
    } scopes[] = {
        {ON_USER, "user in QOS\n", owner->user, owner->qos},
        {ON_USER, "user in queue\n", owner->user, owner->queue},
        {ON_PROJECT, "project\n", owner->project},
        {model_pooled_node(binder->model, owner->index) ? ON_POOLED_QUEUE : ON_QUEUE, "queue\n", owner->queue}};
    for (size_t i = 0; i < G_N_ELEMENTS(scopes); i++) {
        if (!scopes[i].who)
            continue;
        g_string_append_c(g_string_append(g_string_assign(binder->key, scopes[i].what), scopes[i].who), '\n');
        g_string_append(binder->key, scopes[i].where ? scopes[i].where : "");
        bind(binder, binder->suspects[scopes[i].kind].at, binder->suspects[scopes[i].kind].count);
    }
}

static bool add_licences(Model *model, const GArray *additions, GError **error) {
    SiteAmounts tokens;
    if (!site_licenses(model->site, model->scope->settings, model->moment, &tokens, error))
        return false;
    for (guint i = 0; i < model->jobs->licences->len; i++) {
        const char *licence = model->jobs->licences->pdata[i];
        ModelLimit limit = {licence,
                            N_("Too few licences were free"),
                            LIMIT_AT_ONCE,
                            .resource = licence,
                            amounts_find(tokens, licence),
                            WAIT_LICENSE};
        if (isnan(limit.amount)) {
            limit.name = N_("The licence was at its steady peak");
            limit.amount = 0;
            limit.status = LIMIT_SUSPECTED;
        }
        for (guint a = 0; additions && a < additions->len; a++)
            if (g_ascii_strcasecmp(g_array_index(additions, ModelAddition, a).what, licence) == 0)
                limit.amount += (double)g_array_index(additions, ModelAddition, a).count;
        limit = interned(limit);
        g_array_append_val(model->limits, limit);
        g_hash_table_insert(model->licences, (void *)licence, GUINT_TO_POINTER(model->limits->len));
    }
    return true;
}

bool model_read_limits(Model *model, const GArray *additions, GError **error) {
    g_autoptr(SiteLimits) limits = site_limits(model->site, model->moment, error);
    if (!limits)
        return false;
    model->limits_known = site_limits_are_known(limits);
    g_autoptr(GHashTable) places = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GString) key = g_string_new("");
    Binder binder = {model, places, key};
    for (SuspectKind kind = ON_USER; kind < SUSPECT_KINDS; kind++)
        binder.suspects[kind] = suspects_of(kind);
    for (size_t i = 0; i < model->jobs->owner_count; i++) {
        const Owner *owner = model->jobs->owners[i];
        if (!owner)
            continue;
        model->owners[i].first_limit = model->bindings->len;
        bind_imported(&binder, site_limits_of(limits, owner));
        if (!model->limits_known)
            bind_suspects(&binder, owner);
        model->owners[i].limit_count = model->bindings->len - model->owners[i].first_limit;
    }
    return add_licences(model, additions, error);
}
