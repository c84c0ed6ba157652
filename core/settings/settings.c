#include "core/settings/settings.h"

#include "core/base/text.h"
#include "core/base/units.h"
#include "core/settings/keys.h"

#include <math.h>

/* Clusters' names are kept in lower case. */
struct Settings {
    GHashTable *values;   /* "section.key" or "cluster NAME.key" to text */
    GHashTable *entries;  /* "section.*" to a GArray of SettingEntry */
    GPtrArray *sections;  /* the NAME of each [cluster NAME], as it is written */
    GHashTable *clusters; /* each name that one of the ledger's clusters has had, to its present one */
    GHashTable *imported; /* "cluster NAME.key" to what that cluster's configuration says */
    GStringChunk *text;
};

static bool store(Settings *settings, const SettingKey *key, const char *section, const char *value, const char *folder,
                  GError **error) {
    static const char *const wanted[] = {
        [SETTING_COUNT] = "a whole number", [SETTING_NUMBER] = "a number such as 1.5", [SETTING_SWITCH] = "yes or no"};
    if (*value == '\0')
        return true;
    char *checked = setting_key_value(key, value, folder);
    if (!checked)
        return fail_usage(error, "%s must be %s%s, not \"%s\"", key->key, key->choices ? "one of " : "",
                          key->choices ? key->choices : wanted[key->type], value);
    g_hash_table_replace(settings->values, g_strconcat(section, ".", key->key, NULL), checked);
    return true;
}

bool settings_set(Settings *settings, const char *name, const char *value, GError **error) {
    const SettingKey *key = setting_key(name);
    return store(settings, key, key->section, value, NULL, error);
}

static bool fail_unknown(const char *group, const char *name, const char *word, GError **error) {
    const SettingKey *meant = setting_key_meant(name, word);
    if (meant)
        return fail(error, "unknown setting \"%s\" under [%s]; did you mean %s under [%s]?", word, group, meant->key,
                    meant->section);
    return fail(error, "unknown setting \"%s\" under [%s]; `jobledger init` writes a file with every setting", word,
                group);
}

static bool is_in_quotes(const char *value) {
    const bool opens = *value == '"' || *value == '\'';
    return opens && strchr(value + 1, *value) == value + strlen(value) - 1;
}

/* Without the quotes that people put around it. `key` is NULL for an entry. The caller frees it. */
static char *read_value(GKeyFile *file, const char *group, const char *word, const SettingKey *key, GError **error) {
    g_autofree char *value = g_strstrip(g_key_file_get_value(file, group, word, NULL));
    if (key && key->type == SETTING_COMMAND)
        return g_steal_pointer(&value);
    if (is_in_quotes(value))
        return g_strndup(value + 1, strlen(value) - 2);
    if (!g_regex_match_simple("(^|[ \t])#[ \t]", value, 0, 0))
        return g_steal_pointer(&value);
    fail(error, "the # after %s may begin a comment; give that a line of its own, or put the value in quotes", word);
    return NULL;
}

static bool load_key(Settings *settings, GKeyFile *file, const char *group, const char *word, const char *folder,
                     GError **error) {
    Span cluster = span_of(group);
    g_autofree char *section = g_ascii_strdown(group, (gssize)span_word(&cluster).size);
    cluster = span_trim(cluster);
    g_autofree char *lower = g_ascii_strdown(word, -1);
    g_autofree char *name = g_strconcat(section, ".", lower, NULL), *any = g_strconcat(section, ".*", NULL);
    GArray *entries = g_hash_table_lookup(settings->entries, any);
    const SettingKey *key = setting_key_find(name);
    if ((!key && !entries) || (cluster.size && strcmp(section, "cluster") != 0))
        return fail_unknown(group, name, word, error);
    g_autofree char *value = read_value(file, group, word, key, error);
    if (!value)
        return false;
    if (entries) {
        const SettingEntry entry = {g_string_chunk_insert(settings->text, word),
                                    g_string_chunk_insert(settings->text, value)};
        g_array_append_val(entries, entry);
        return true;
    }
    if (!cluster.size)
        return store(settings, key, section, value, folder, error);
    g_autofree char *written = span_dup(cluster), *folded = g_ascii_strdown(written, -1);
    g_autofree char *place = g_strconcat("cluster ", folded, NULL);
    if (!g_ptr_array_find_with_equal_func(settings->sections, written, g_str_equal, NULL))
        g_ptr_array_add(settings->sections, g_steal_pointer(&written));
    return store(settings, key, place, value, folder, error);
}

/* GKeyFile keeps no line numbers. Of a key that stands twice it keeps the last. */
static int64_t line_of(const char *text, const char *group, const char *word) {
    int64_t number = 1, found = 1;
    bool inside = false;
    for (Span rest = span_of(text); rest.size; number++) {
        Span line = span_trim(span_cut(&rest, '\n'));
        if (span_take(&line, "["))
            inside = span_is(span_cut(&line, ']'), group);
        else if (inside && span_is(span_trim(span_cut(&line, '=')), word))
            found = number;
    }
    return found;
}

static bool load_file(Settings *settings, const char *path, GError **error) {
    g_autofree char *content = NULL;
    if (!g_file_get_contents(path, &content, NULL, error))
        return false;
    /* GKeyFile takes lines that end in CR alone for one, and so all of a file for its first comment. */
    for (char *end = content; (end = strchr(end, '\r')); end++)
        if (end[1] != '\n')
            *end = '\n';
    Span text = span_of(content);
    span_take(&text, "\xef\xbb\xbf");
    g_autoptr(GKeyFile) file = g_key_file_new();
    g_autoptr(GError) problem = NULL;
    if (!g_utf8_validate(text.at, -1, NULL))
        return fail(error, "%s: not UTF-8 text; save it as UTF-8", path);
    if (!g_key_file_load_from_data(file, text.at, text.size, G_KEY_FILE_NONE, &problem))
        return fail(error, "%s: %s", path, problem->message);
    g_autofree char *folder = g_path_get_dirname(path);
    g_auto(GStrv) groups = g_key_file_get_groups(file, NULL);
    for (char **group = groups; *group; group++) {
        g_auto(GStrv) words = g_key_file_get_keys(file, *group, NULL, NULL);
        for (char **word = words; *word; word++)
            if (!load_key(settings, file, *group, *word, folder, &problem))
                return fail_at(error, path, line_of(text.at, *group, *word), "%s", problem->message);
    }
    return true;
}

Settings *settings_load(const char *path, GError **error) {
    g_autoptr(Settings) settings = g_new0(Settings, 1);
    settings->values = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    settings->entries = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_array_unref);
    settings->sections = g_ptr_array_new_with_free_func(g_free);
    settings->clusters = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    settings->imported = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    settings->text = g_string_chunk_new(1024);
    for (const SettingKey *key = setting_keys; key->name; key++)
        if (key->type == SETTING_ENTRIES)
            g_hash_table_insert(settings->entries, (void *)key->name, g_array_new(false, false, sizeof(SettingEntry)));
    return !path || load_file(settings, path, error) ? g_steal_pointer(&settings) : NULL;
}

void settings_free(Settings *settings) {
    if (!settings)
        return;
    g_hash_table_unref(settings->values);
    g_hash_table_unref(settings->entries);
    g_ptr_array_unref(settings->sections);
    g_hash_table_unref(settings->clusters);
    g_hash_table_unref(settings->imported);
    g_string_chunk_free(settings->text);
    g_free(settings);
}

const char *settings_text(const Settings *settings, const char *name) {
    const char *value = g_hash_table_lookup(settings->values, name);
    return value ? value : setting_key(name)->fallback;
}

static double as_number(const char *text) {
    return text ? g_ascii_strtod(text, NULL) : NAN;
}

int64_t settings_count(const Settings *settings, const char *name) {
    const char *text = settings_text(settings, name);
    return text ? g_ascii_strtoll(text, NULL, 10) : UNKNOWN;
}

double settings_number(const Settings *settings, const char *name) {
    return as_number(settings_text(settings, name));
}

bool settings_switch(const Settings *settings, const char *name) {
    const char *text = settings_text(settings, name);
    return text && text_choice(text, "yes|true|on") != UNKNOWN;
}

/* NULL if none of the ledger's clusters has had that name. */
static const char *present_name(const Settings *settings, const char *name) {
    g_autofree char *folded = g_ascii_strdown(name, -1);
    return g_hash_table_lookup(settings->clusters, folded);
}

static char *cluster_key(const char *cluster, const char *key) {
    g_autofree char *folded = g_ascii_strdown(cluster, -1);
    return g_strconcat("cluster ", folded, ".", key, NULL);
}

static const char *cluster_value(GHashTable *values, const char *cluster, const char *key) {
    g_autofree char *name = cluster_key(cluster, key);
    return g_hash_table_lookup(values, name);
}

const char *settings_cluster_text(const Settings *settings, const char *cluster, const char *key) {
    g_autofree char *shared = g_strconcat("cluster.", key, NULL);
    if (!cluster)
        return settings_text(settings, shared);
    const char *present = present_name(settings, cluster);
    const char *value = cluster_value(settings->values, present ? present : cluster, key);
    for (guint i = 0; present && !value && i < settings->sections->len; i++)
        if (g_strcmp0(present_name(settings, settings->sections->pdata[i]), present) == 0)
            value = cluster_value(settings->values, settings->sections->pdata[i], key);
    if (!value)
        value = g_hash_table_lookup(settings->values, shared);
    if (!value && present)
        value = cluster_value(settings->imported, present, key);
    return value ? value : setting_key(shared)->fallback;
}

void settings_forget_clusters(Settings *settings) {
    g_hash_table_remove_all(settings->clusters);
    g_hash_table_remove_all(settings->imported);
}

void settings_add_cluster_name(Settings *settings, const char *cluster, const char *name) {
    g_hash_table_replace(settings->clusters, g_ascii_strdown(name, -1), g_ascii_strdown(cluster, -1));
}

void settings_add_cluster_value(Settings *settings, const char *cluster, const char *key, const char *value) {
    g_autofree char *name = g_strconcat("cluster.", key, NULL);
    const SettingKey *declared = setting_key_find(name);
    g_autofree char *checked = declared ? setting_key_value(declared, value, NULL) : NULL;
    if (checked)
        g_hash_table_replace(settings->imported, cluster_key(cluster, key),
                             g_string_chunk_insert_const(settings->text, checked));
}

char *settings_stray_sections(const Settings *settings) {
    if (g_hash_table_size(settings->clusters) == 0)
        return NULL;
    GString *list = g_string_new("");
    for (guint i = 0; i < settings->sections->len; i++) {
        const char *name = settings->sections->pdata[i];
        if (!present_name(settings, name))
            g_string_append_printf(list, "%s[cluster %s]", list->len ? ", " : "", name);
    }
    return g_string_free(list, list->len == 0);
}

double settings_cluster_number(const Settings *settings, const char *cluster, const char *key) {
    return as_number(settings_cluster_text(settings, cluster, key));
}

const GArray *settings_entries(const Settings *settings, const char *section) {
    g_autofree char *name = g_strconcat(section, ".*", NULL);
    return g_hash_table_lookup(settings->entries, setting_key(name)->name);
}
