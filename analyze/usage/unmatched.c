#include "analyze/usage/unmatched.h"

#include "analyze/site/accounts.h"
#include "core/organisation/levels.h"

enum { VALUES_NAMED = 12 };

typedef struct {
    const Key *key;
    GHashTable *values; /* a set that owns them */
} KeyValues;

static void add_values(const Run *batch, size_t count, void *data) {
    const KeyValues *found = data;
    for (const Run *run = batch; run < batch + count; run++) {
        const char *value = key_of_run(found->key, run);
        if (value && !g_hash_table_contains(found->values, value))
            g_hash_table_add(found->values, g_strdup(value));
    }
}

/* Only names need the runs themselves. Every other value stands in one of the records that they share. */
static bool find_values(const Scope *scope, KeyValues *found, GError **error) {
    if (found->key->flags & KEY_NEEDS_TEXT)
        return runs_each(scope->runs, scope->period, WITH_TEXT, add_values, found, error);
    const GPtrArray *owners = runs_owners(scope->runs), *outcomes = runs_outcomes(scope->runs);
    if (found->key->source == KEY_OF_OWNER) {
        for (guint i = 0; i < owners->len; i++)
            add_values(&(Run){owners->pdata[i]}, 1, found);
        return true;
    }
    const GPtrArray *shapes = runs_shapes(scope->runs, error);
    /* Made-up runs, in which each shape and each outcome stands at least once. */
    for (guint i = 0; shapes && i < MAX(shapes->len, outcomes->len); i++) {
        const Run run = {owners->pdata[i % owners->len], shapes->pdata[i % shapes->len],
                         outcomes->pdata[i % outcomes->len]};
        add_values(&run, 1, found);
    }
    return shapes != NULL;
}

/* Ends with NULL. The caller frees the array alone. */
static const char **sorted_members(GHashTable *set) {
    guint count;
    const char **members = (const char **)g_hash_table_get_keys_as_array(set, &count);
    qsort(members, count, sizeof *members, text_compare_at);
    return members;
}

/* Appends the filter that selects the runs under `account`, if that is the parent of some projects. */
static bool name_children(const Scope *scope, const GPtrArray *paths, const char *account, GString *message) {
    g_autoptr(GHashTable) projects = g_hash_table_new(g_str_hash, g_str_equal);
    guint depth = 0;
    for (guint i = 0; i < paths->len; i++) {
        const Owner *owner = runs_owners(scope->runs)->pdata[i];
        guint at;
        if (!paths->pdata[i] || !owner->project ||
            !g_ptr_array_find_with_equal_func(paths->pdata[i], account, g_str_equal, &at))
            continue;
        g_hash_table_add(projects, (void *)owner->project);
        depth = at;
    }
    if (g_hash_table_size(projects) == 0)
        return false;
    g_autofree const char **names = sorted_members(projects);
    g_autofree char *list = g_strjoinv(",", (char **)names);
    g_auto(GStrv) levels = levels_named(scope->settings);
    g_string_append(message, ": it is a parent account. Its runs are those of --where ");
    if (depth < g_strv_length(levels))
        g_string_append_printf(message, "%s=%s", levels[depth], account);
    else
        g_string_append_printf(message, "project=%s", list);
    return true;
}

/* Returns whether it could tell what was meant. Other people are not listed, as the output may be for one of them. */
static bool name_alternatives(const Key *key, const char *const *values, const char *wanted, GString *message) {
    g_autofree char *suggestion = text_suggestion(wanted, values);
    const guint count = g_strv_length((char **)values);
    g_string_append(message, *suggestion ? suggestion : ".");
    if (!*suggestion && count > 0 && count <= VALUES_NAMED && !(key->flags & KEY_PERSONAL)) {
        g_autofree char *list = g_strjoinv(", ", (char **)values);
        g_string_append_printf(message, " They have %s.", list);
    }
    return *suggestion;
}

static bool has_value(const Key *key, const char *const *values, const char *wanted) {
    while (*values && !filter_value_matches(key, wanted, *values))
        values++;
    return *values || *wanted == '\0';
}

static bool check_condition(const Scope *scope, const Condition *condition, GPtrArray *messages, bool *misnamed,
                            GError **error) {
    const Key *key = condition->key;
    g_autoptr(GHashTable) set = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    if (!find_values(scope, &(KeyValues){key, set}, error))
        return false;
    const GPtrArray *clusters = runs_clusters(scope->runs);
    for (guint i = 0; g_str_equal(key->column.name, "cluster") && i < clusters->len; i++)
        g_hash_table_add(set, g_strdup(((const Cluster *)clusters->pdata[i])->name));
    g_autofree const char **values = sorted_members(set);
    g_autoptr(GPtrArray) paths = NULL;
    bool any_matched = false, any_meant = false;
    for (char **wanted = condition->values; *wanted; wanted++) {
        if (has_value(key, values, *wanted)) {
            any_matched = true;
            continue;
        }
        if (!paths && g_str_equal(key->column.name, "project")) {
            paths = accounts_by_owner(scope, error);
            if (!paths)
                return false;
        }
        GString *message = g_string_new("");
        g_string_printf(message, "No run has the %s \"%s\"", key->column.name, *wanted);
        any_meant |= (paths && name_children(scope, paths, *wanted, message)) ||
                     name_alternatives(key, values, *wanted, message);
        g_ptr_array_add(messages, g_string_free(message, false));
    }
    *misnamed |= any_meant && !any_matched && !condition->negated;
    return true;
}

static void note_any(G_GNUC_UNUSED const Run *batch, G_GNUC_UNUSED size_t count, void *any) {
    *(bool *)any = true;
}

GPtrArray *unmatched_values(const Scope *scope, bool *misnamed, GError **error) {
    g_autoptr(GPtrArray) messages = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < filter_count(scope->filter); i++)
        if (!check_condition(scope, filter_condition(scope->filter, i), messages, misnamed, error))
            return NULL;
    bool any = !filter_has_job(scope->filter);
    if (!any && !scope_each_run(scope, WITHOUT_TEXT, note_any, &any, error))
        return NULL;
    if (!any)
        g_ptr_array_add(messages, g_strdup("No run of that job fits the period and the filters."));
    return g_steal_pointer(&messages);
}
