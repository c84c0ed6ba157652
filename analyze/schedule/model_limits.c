/* The model's limits and licences. Where none were imported it lists those that there may be, for survey.c to judge. */
#include "analyze/schedule/model.h"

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

static void add_limit(Model *model, const char *key, ModelLimit limit) {
    limit.key = key;
    limit.name = g_intern_string(limit.name);
    limit.resource = g_intern_string(limit.resource);
    limit.measure = measure_of(limit.resource);
    g_array_append_val(model->limits, limit);
}

/* Lists the limits of one owner after another. */
typedef struct {
    Model *model;
    GHashTable *places; /* a key to the position from 1 of the first limit that has it */
    GString *scratch;
} Binder;

/* Binds the owner to the limits with `key`, which are added if there are none yet. */
static void bind(const Binder *binder, const char *key, const ModelLimit *limits, size_t count) {
    Model *model = binder->model;
    uint32_t place = GPOINTER_TO_UINT(g_hash_table_lookup(binder->places, key));
    if (place == 0) {
        place = model->limits->len + 1;
        char *kept = g_string_chunk_insert(model->text, key);
        g_hash_table_insert(binder->places, kept, GUINT_TO_POINTER(place));
        for (size_t i = 0; i < count; i++)
            add_limit(model, kept, limits[i]);
    }
    for (uint32_t limit = place - 1; limit < place - 1 + count; limit++)
        g_array_append_val(model->bindings, ((ModelBinding){limit, model_limit(model, limit)->measure}));
}

static void bind_imported(const Binder *binder, const GPtrArray *limits) {
    for (guint i = 0; i < limits->len; i++) {
        const SiteLimit *stated = limits->pdata[i];
        const ModelLimit limit = {NULL,           stated->name, stated->kind, .resource = stated->resource,
                                  stated->amount, WAIT_LIMIT};
        if (stated->kind != LIMIT_BUDGET)
            bind(binder, stated->key, &limit, 1);
    }
}

/* Limits are mostly set for a user in a QOS or a queue, for a project, or for a queue. Each is a resource and a name.
 */
enum { SUSPECTS_MAX = 3 };
static const Label ON_USER[] = {{AMOUNT_OF_JOBS, N_("The user's running jobs were at their steady peak")},
                                {"cpu", N_("The user's CPUs were at their steady peak")},
                                {"gpu", N_("The user's GPUs were at their steady peak")},
                                {NULL}};
static const Label ON_PROJECT[] = {{AMOUNT_OF_JOBS, N_("The project's running jobs were at their steady peak")},
                                   {"cpu", N_("The project's CPUs were at their steady peak")},
                                   {"gpu", N_("The project's GPUs were at their steady peak")},
                                   {NULL}};
static const Label ON_QUEUE[] = {{"cpu", N_("The queue's CPUs were at their steady peak")},
                                 {"gpu", N_("The queue's GPUs were at their steady peak")},
                                 {NULL}};

static void bind_suspects(const Binder *binder, const Owner *owner) {
    /* Where its nodes are not known, a queue at its peak is more likely to be full. */
    const WaitCategory of_queue = model_pooled_node(binder->model, owner->index) ? WAIT_RESOURCES : WAIT_LIMIT;
    const struct {
        const Label *suspects;
        WaitCategory category;
        const char *what, *who, *where;
    } scopes[] = {{ON_USER, WAIT_LIMIT, "user in QOS\n", owner->user, owner->qos},
                  {ON_USER, WAIT_LIMIT, "user in queue\n", owner->user, owner->queue},
                  {ON_PROJECT, WAIT_LIMIT, "project\n", owner->project},
                  {ON_QUEUE, of_queue, "queue\n", owner->queue}};
    for (size_t i = 0; i < G_N_ELEMENTS(scopes); i++) {
        if (!scopes[i].who)
            continue;
        ModelLimit limits[SUSPECTS_MAX];
        size_t count = 0;
        for (const Label *suspect = scopes[i].suspects; suspect->word; suspect++)
            limits[count++] = (ModelLimit){.name = suspect->title,
                                           LIMIT_AT_ONCE,
                                           .resource = suspect->word,
                                           .category = scopes[i].category,
                                           LIMIT_SUSPECTED};
        GString *key = g_string_append(g_string_assign(binder->scratch, scopes[i].what), scopes[i].who);
        g_string_append_c(key, '\n');
        g_string_append(key, scopes[i].where ? scopes[i].where : "");
        bind(binder, key->str, limits, count);
    }
}

static bool add_licences(Model *model, const GArray *additions, GError **error) {
    SiteAmounts tokens;
    if (!site_licenses(model->site, model->scope->settings, model->moment, &tokens, error))
        return false;
    for (guint i = 0; i < model->jobs->licences->len; i++) {
        const char *licence = model->jobs->licences->pdata[i];
        ModelLimit limit = {.name = N_("Too few licences were free"), LIMIT_AT_ONCE, .resource = licence};
        limit.category = WAIT_LICENSE;
        limit.amount = amounts_find(tokens, licence);
        if (isnan(limit.amount)) {
            limit.name = N_("The licence was at its steady peak");
            limit.amount = 0;
            limit.status = LIMIT_SUSPECTED;
        }
        for (guint a = 0; additions && a < additions->len; a++)
            if (g_ascii_strcasecmp(g_array_index(additions, ModelAddition, a).what, licence) == 0)
                limit.amount += (double)g_array_index(additions, ModelAddition, a).count;
        add_limit(model, licence, limit);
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
    g_autoptr(GString) scratch = g_string_new("");
    const Binder binder = {model, places, scratch};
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
