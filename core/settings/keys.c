#include "core/settings/keys.h"

#include "core/base/parse.h"
#include "core/base/text.h"

#define SETTING(section, key, type, fallback, help) {section "." key, section, key, type, NULL, fallback, help},
#define CHOICE(section, key, choices, fallback, help)                                                                  \
    {section "." key, section, key, SETTING_TEXT, choices, fallback, help},
#define ENTRIES(section, example, help) {section ".*", section, example, SETTING_ENTRIES, NULL, NULL, help},

const SettingKey setting_keys[] = {
#include "settings.def"
    {NULL}};

const SettingKey *setting_key_find(const char *name) {
    for (const SettingKey *key = setting_keys; key->name; key++)
        if (strcmp(key->name, name) == 0)
            return key;
    return NULL;
}

const SettingKey *setting_key(const char *name) {
    const SettingKey *key = setting_key_find(name);
    if (!key)
        g_error("the setting %s is not declared", name);
    return key;
}

const SettingKey *setting_key_meant(const char *name, const char *word) {
    const char *names[G_N_ELEMENTS(setting_keys)] = {NULL};
    for (size_t i = 0; setting_keys[i].name; i++) {
        /* The right key in the wrong section. */
        if (strcmp(setting_keys[i].key, word) == 0)
            return &setting_keys[i];
        names[i] = setting_keys[i].name;
    }
    const char *nearest = text_nearest(name, names);
    return nearest ? setting_key_find(nearest) : NULL;
}

static char *chosen_word(const char *choices, const char *value) {
    for (Span rest = span_of(choices); rest.size;) {
        const Span choice = span_cut(&rest, '|');
        if (span_is_like(choice, value))
            return span_dup(choice);
    }
    return NULL;
}

char *setting_key_value(const SettingKey *key, const char *value, const char *folder) {
    int64_t number = 0;
    switch (key->type) {
    case SETTING_PATH:
        return folder && !g_path_is_absolute(value) ? g_build_filename(folder, value, NULL) : g_strdup(value);
    case SETTING_COUNT:
        return parse_count(span_of(value), &number) ? g_strdup(value) : NULL;
    case SETTING_NUMBER:
        return parse_scaled(span_of(value), 1, &number) ? g_strdup(value) : NULL;
    case SETTING_SWITCH:
        return chosen_word("yes|no|true|false|on|off", value);
    default:
        return key->choices ? chosen_word(key->choices, value) : g_strdup(value);
    }
}

static void describe_section(GString *text, const char *section, const char *const *names) {
    g_string_append_printf(text, "\n[%s]\n", section);
    if (strcmp(section, "cluster") == 0)
        g_string_append(text, "# These hold for every cluster. To set them for one, add a section [cluster NAME].\n");
    for (const SettingKey *key = setting_keys; key->name; key++) {
        if (strcmp(key->section, section) != 0 || (names && !g_strv_contains(names, key->name)))
            continue;
        g_autofree char *help =
            key->choices ? g_strdup_printf("%s (%s)", key->help, key->choices) : g_strdup(key->help);
        g_string_append(text, "\n");
        text_append_wrapped(text, help, "# ", 100);
        if (key->type == SETTING_ENTRIES)
            g_string_append_printf(text, "# For example: %s\n", key->key);
        else
            g_string_append_printf(text, "#%s =%s%s\n", key->key, key->fallback ? " " : "",
                                   key->fallback ? key->fallback : "");
    }
}

char *settings_template(const char *const *names) {
    GString *text = g_string_new("# jobledger's settings. Each is shown with its default; remove the # to change one.\n"
                                 "# Paths are relative to this file.\n");
    g_autoptr(GHashTable) described = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; names ? names[i] : setting_keys[i].name; i++) {
        const SettingKey *key = names ? setting_key(names[i]) : &setting_keys[i];
        if (g_hash_table_add(described, (void *)key->section))
            describe_section(text, key->section, names);
    }
    if (names)
        g_string_append(
            text, "\n# There are more. `jobledger init --out DIR`, without --scheduler, writes a file with all.\n");
    return g_string_free(text, FALSE);
}
