#include "analyze/measure/keys.h"

#include "analyze/measure/resources.h"
#include "core/organisation/levels.h"

typedef struct {
    const char *name;
    GPtrArray *patterns; /* of GPatternSpec */
} App;

struct Keys {
    GArray *all;       /* of Key: those of the table, then the levels */
    GArray *apps;      /* of App */
    GPtrArray *levels; /* for each, what the LevelFinder gave; NULL until it is asked for */
    LevelFinder *find_level;
    void *data;
};

static const Label STATES[] = {
    {"COMPLETED", N_("Completed")},         {"FAILED", N_("Failed")},
    {"CANCELLED", N_("Cancelled")},         {"TIMEOUT", N_("Out of time")},
    {"OUT_OF_MEMORY", N_("Out of memory")}, {"NODE_FAIL", N_("Node failure")},
    {"BOOT_FAIL", N_("Boot failure")},      {"PREEMPTED", N_("Preempted")},
    {"REQUEUED", N_("Requeued")},           {"RESIZING", N_("Resized")},
    {"DEADLINE", N_("Past its deadline")},  {"RUNNING", N_("Still running")},
    {"SUSPENDED", N_("Suspended")},         {NULL},
};

const Label key_sizes[] = {
    {"unknown", N_("Size not known")},
    {"1 CPU", N_("1 CPU")},
    {"2-8 CPUs", N_("2-8 CPUs")},
    {"9-64 CPUs", N_("9-64 CPUs")},
    {"65-512 CPUs", N_("65-512 CPUs")},
    {"over 512 CPUs", N_("Over 512 CPUs")},
    {NULL},
};

const Label key_efficiency_bands[] = {{"0-10%"},  {"10-20%"}, {"20-30%"}, {"30-40%"}, {"40-50%"}, {"50-60%"},
                                      {"60-70%"}, {"70-80%"}, {"80-90%"}, {"90%+"},   {NULL}};

size_t key_size_of(const Run *run) {
    static const int64_t LIMITS[] = {0, 1, 8, 64, 512};
    size_t size = 0;
    while (size < G_N_ELEMENTS(LIMITS) && run->shape->cpus > LIMITS[size])
        size++;
    return size;
}

static const char *owner_member(const Key *key, const Observation *of) {
    return G_STRUCT_MEMBER(const char *, of->run->owner, key->detail);
}

static const char *level_of(const Key *key, const Observation *of) {
    const char *const *by_owner = key->keys->levels->pdata[key->detail];
    return by_owner[of->run->owner->index];
}

static const char *app_of(const Key *key, const Observation *of) {
    const Run *run = of->run;
    if (run->owner->application && *run->owner->application)
        return run->owner->application;
    for (guint i = 0; run->name && i < key->keys->apps->len; i++) {
        const App *app = &g_array_index(key->keys->apps, App, i);
        for (guint j = 0; j < app->patterns->len; j++)
            if (g_pattern_spec_match_string(app->patterns->pdata[j], run->name))
                return app->name;
    }
    return NULL;
}

static const char *band_of(G_GNUC_UNUSED const Key *key, const Observation *of) {
    enum { BANDS = G_N_ELEMENTS(key_efficiency_bands) - 1 };
    const ResourceUse cpu = resource_cpu_use(of->run, run_part(of->run, ALL_TIME));
    if (isnan(cpu.used) || cpu.allocated <= 0)
        return NULL;
    const double band = cpu.used / cpu.allocated * BANDS + 1e-9; /* exactly 30% belongs to 30-40% */
    return key_efficiency_bands[(size_t)MIN(band, BANDS - 1)].word;
}

/* "a100" of "gpu:a100". */
static const char *name_after_kind(const char *resource) {
    const char *colon = strchr(resource, ':');
    return colon ? colon + 1 : NULL;
}

/* Keys whose value is an expression of the Observation `of`: name, title, source, flags, labels and value. */
#define PLAIN_KEYS(KEY)                                                                                                \
    KEY(cluster, N_("Cluster"), KEY_OF_OWNER, KEY_OF_PLACE, NULL, of->run->owner->cluster->name)                       \
    KEY(state, N_("Outcome"), KEY_OF_RUN, 0, STATES, of->run->outcome->state_name)                                     \
    KEY(size, N_("Job size"), KEY_OF_RUN, 0, key_sizes, key_sizes[key_size_of(of->run)].word)                          \
    KEY(name, N_("Name"), KEY_OF_RUN, KEY_NEEDS_TEXT, NULL, of->run->name)                                             \
    KEY(resource, N_("Resource"), KEY_OF_RESOURCE, KEY_INTERNAL, NULL, of->resource)                                   \
    KEY(gpu_type, N_("GPU type"), KEY_OF_RESOURCE, KEY_INTERNAL, NULL, name_after_kind(of->resource))                  \
    KEY(feature, N_("Licence"), KEY_OF_RESOURCE, KEY_INTERNAL, NULL, name_after_kind(of->resource))                    \
    KEY(category, N_("Why"), KEY_OF_WAIT, KEY_INTERNAL, wait_titles, wait_titles[of->wait->category].word)             \
    KEY(evidence, N_("Evidence"), KEY_OF_WAIT, KEY_INTERNAL, evidence_titles,                                          \
        evidence_titles[of->wait->evidence].word)                                                                      \
    KEY(wanted, N_("Resource"), KEY_OF_WAIT, KEY_INTERNAL, NULL, of->wait->resource)                                   \
    KEY(reason, N_("Reason"), KEY_OF_WAIT, KEY_INTERNAL, NULL, of->wait->reason)

#define DEFINE_PLAIN_KEY(name, title, source, flags, labels, value)                                                    \
    static const char *plain_##name(G_GNUC_UNUSED const Key *key, const Observation *of) {                             \
        return value;                                                                                                  \
    }
PLAIN_KEYS(DEFINE_PLAIN_KEY)

/* clang-format off */
#define PLAIN_KEY(name, title, source, flags, labels, value) \
    {{#name, title, COLUMN_TEXT, 0, labels}, source, flags, plain_##name},
#define OWNER_KEY(member, title, flags) \
    {{#member, title, COLUMN_TEXT}, KEY_OF_OWNER, flags, owner_member, offsetof(Owner, member)},
#define TIME_KEY(name, title, unit) {{name, title, COLUMN_TEXT}, KEY_OF_TIME, 0, NULL, unit},

static const Key TABLE[] = {
    OWNER_KEY(user, N_("User"), KEY_PERSONAL)
    OWNER_KEY(project, N_("Project"), KEY_PERSONAL)
    OWNER_KEY(queue, N_("Queue"), KEY_MAY_LIST | KEY_OF_PLACE)
    OWNER_KEY(qos, N_("QOS"), 0)
    PLAIN_KEYS(PLAIN_KEY)
    {{"app", N_("Application"), COLUMN_TEXT}, KEY_OF_RUN, KEY_NEEDS_TEXT, app_of},
    OWNER_KEY(wckey, N_("WCKey"), KEY_PERSONAL)
    OWNER_KEY(reservation, N_("Reservation"), 0)
    OWNER_KEY(job_group, N_("Job group"), KEY_PERSONAL)
    OWNER_KEY(service_class, N_("Service class"), 0)
    OWNER_KEY(license_project, N_("Licence project"), KEY_PERSONAL)
    {{"cpu_efficiency_band", N_("CPU efficiency"), COLUMN_TEXT}, KEY_OF_RUN, KEY_INTERNAL, band_of},
    TIME_KEY("hour", N_("Hour"), BY_HOUR)
    TIME_KEY("day", N_("Day"), BY_DAY)
    TIME_KEY("week", N_("Week"), BY_WEEK)
    TIME_KEY("month", N_("Month"), BY_MONTH)
    TIME_KEY("quarter", N_("Quarter"), BY_QUARTER)
    TIME_KEY("year", N_("Year"), BY_YEAR)
};
/* clang-format on */

static void clear_app(void *app) {
    g_ptr_array_unref(((App *)app)->patterns);
}

static void add_apps(Keys *keys, const Settings *settings) {
    const GArray *entries = settings_entries(settings, "apps");
    for (guint i = 0; i < entries->len; i++) {
        const SettingEntry *entry = &g_array_index(entries, SettingEntry, i);
        const App app = {entry->name, g_ptr_array_new_with_free_func((GDestroyNotify)g_pattern_spec_free)};
        g_auto(GStrv) patterns = g_strsplit(entry->value, ",", -1);
        for (char **pattern = patterns; *pattern; pattern++)
            g_ptr_array_add(app.patterns, g_pattern_spec_new(g_strstrip(*pattern)));
        g_array_append_val(keys->apps, app);
    }
}

static const Key *key_named(const Keys *keys, Span name) {
    for (guint i = 0; i < keys->all->len; i++)
        if (span_is_like(name, g_array_index(keys->all, Key, i).column.name))
            return &g_array_index(keys->all, Key, i);
    return NULL;
}

static bool add_levels(Keys *keys, const Settings *settings, GError **error) {
    g_auto(GStrv) names = levels_named(settings);
    if (g_strv_length(names) > LEVELS_MAX)
        return fail(error, "levels under [organisation] may name at most %d", LEVELS_MAX);
    for (size_t level = 0; names[level]; level++) {
        if (key_named(keys, span_of(names[level])))
            return fail(error, "levels under [organisation]: %s is a key already; give the level another name",
                        names[level]);
        const char *name = g_intern_string(names[level]);
        const Key key = {{name, name, COLUMN_TEXT}, KEY_OF_OWNER, KEY_PERSONAL, level_of, level};
        g_array_append_val(keys->all, key);
        g_ptr_array_add(keys->levels, NULL);
    }
    return true;
}

Keys *keys_new(const Settings *settings, LevelFinder *find_level, void *data, GError **error) {
    g_autoptr(Keys) keys = g_new(Keys, 1);
    *keys = (Keys){g_array_new(false, false, sizeof(Key)), g_array_new(false, false, sizeof(App)),
                   g_ptr_array_new_with_free_func(g_free), find_level, data};
    g_array_set_clear_func(keys->apps, clear_app);
    g_array_append_vals(keys->all, TABLE, G_N_ELEMENTS(TABLE));
    add_apps(keys, settings);
    if (!add_levels(keys, settings, error))
        return NULL;
    for (guint i = 0; i < keys->all->len; i++)
        g_array_index(keys->all, Key, i).keys = keys;
    return g_steal_pointer(&keys);
}

void keys_free(Keys *keys) {
    if (!keys)
        return;
    g_array_unref(keys->all);
    g_array_unref(keys->apps);
    g_ptr_array_unref(keys->levels);
    g_free(keys);
}

static void fail_unknown(const Keys *keys, Span name, GError **error) {
    g_autoptr(GString) names = g_string_new("");
    for (guint i = 0; i < keys->all->len; i++) {
        const Key *key = &g_array_index(keys->all, Key, i);
        if (!(key->flags & KEY_INTERNAL))
            g_string_append_printf(names, " %s", key->column.name);
    }
    fail_usage(error,
               "there is no key '" SPAN_FORMAT "'; the keys are%s. Slurm's account is project and its partition is "
               "queue, and levels under [organisation] adds keys such as faculty",
               SPAN_ARGS(name), names->str);
}

const Key *keys_find(Keys *keys, Span name, bool internal, GError **error) {
    const Key *key = key_named(keys, name);
    if (!key || (key->flags & KEY_INTERNAL && !internal)) {
        fail_unknown(keys, name, error);
        return NULL;
    }
    if (key->text != level_of)
        return key;
    void **level = &keys->levels->pdata[key->detail];
    G_LOCK_DEFINE_STATIC(levels); /* the sections of a review share the keys */
    G_LOCK(levels);
    if (!*level)
        *level = keys->find_level(key->detail, keys->data, error);
    const bool found = *level != NULL;
    G_UNLOCK(levels);
    return found ? key : NULL;
}

bool keys_divide_time(const Keys *keys, const char *list) {
    for (Span rest = span_of(list); rest.size;) {
        const Key *key = key_named(keys, span_trim(span_cut(&rest, ',')));
        if (key && key->source == KEY_OF_TIME)
            return true;
    }
    return false;
}
