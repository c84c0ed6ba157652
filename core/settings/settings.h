/* The settings file, jobledger.conf. Every key is declared in core/settings/AREA.def as
 *
 *     SETTING(section, key, TYPE, default, "What it does.")
 *
 * where the default is text, or NULL for none. Keys of the section "cluster" can also be set for one cluster, under
 * [cluster NAME]. Values are checked when the file is read, so the getters cannot fail. Asking for a key that is not
 * declared is a bug and aborts. */
#pragma once

#include "core/base/fail.h"

typedef enum {
    SETTING_TEXT,
    SETTING_COMMAND, /* text whose quotes are those of a shell */
    SETTING_PATH,    /* relative to the settings file */
    SETTING_COUNT,   /* a whole number from 0 */
    SETTING_NUMBER,  /* a decimal number from 0 */
    SETTING_SWITCH,  /* yes or no */
    SETTING_ENTRIES,
} SettingType;

/* CHOICE(section, key, "a|b|c", default, help) declares text that must be one of those words, in any letter case. The
 * getter gives the declared spelling. */

/* ENTRIES(section, "example = line", help) declares a section whose keys the site chooses. */

typedef struct Settings Settings;

/* With a NULL `path`, every key has its default. */
Settings *settings_load(const char *path, GError **error);
void settings_free(Settings *settings);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Settings, settings_free)

/* Overrides a key, as a command-line option does. `name` is "section.key". */
bool settings_set(Settings *settings, const char *name, const char *value, GError **error);

/* `name` is "section.key". A key with no value gives NULL, UNKNOWN, NAN or false. */
const char *settings_text(const Settings *settings, const char *name);
int64_t settings_count(const Settings *settings, const char *name);
double settings_number(const Settings *settings, const char *name);
bool settings_switch(const Settings *settings, const char *name);

/* `key` under [cluster NAME], else under [cluster], else as the cluster's own configuration gave it, else its default.
 * NAME is any name that the cluster has had, in any letter case. */
const char *settings_cluster_text(const Settings *settings, const char *cluster, const char *key);
double settings_cluster_number(const Settings *settings, const char *cluster, const char *key);

/* What the ledger knows of its clusters; see imports_describe_clusters(). `name` is the cluster's own, or a former
 * one. A `value` that does not fit its key is passed over. */
void settings_forget_clusters(Settings *settings);
void settings_add_cluster_name(Settings *settings, const char *cluster, const char *name);
void settings_add_cluster_value(Settings *settings, const char *cluster, const char *key, const char *value);

/* "[cluster a], [cluster b]": the sections that match none of the ledger's clusters. NULL if there are none, or the
 * ledger has no cluster yet. The caller frees it. */
char *settings_stray_sections(const Settings *settings);

typedef struct {
    const char *name, *value;
} SettingEntry;

/* A GArray of SettingEntry: those of a section declared with ENTRIES, in the order of the file. */
const GArray *settings_entries(const Settings *settings, const char *section);

/* A settings file with keys explained and commented out: those in the NULL-terminated `names`, or with NULL all. The
 * caller frees it. */
char *settings_template(const char *const *names);
