/* The settings that exist, as core/settings/AREA.def declares them. Private to core/settings/. */
#pragma once

#include "core/settings/settings.h"

typedef struct {
    const char *name; /* "section.key" */
    const char *section, *key;
    SettingType type;
    const char *choices; /* "a|b|c", or NULL */
    const char *fallback, *help;
} SettingKey;

/* Ends with a NULL name. */
extern const SettingKey setting_keys[];

/* NULL if there is none. */
const SettingKey *setting_key_find(const char *name);
/* The same for a name that must be declared. */
const SettingKey *setting_key(const char *name);
/* What someone who wrote `word`, as the unknown key `name`, probably meant; or NULL. */
const SettingKey *setting_key_meant(const char *name, const char *word);

/* `value` as it is kept, or NULL if it does not fit the key. A path is relative to `folder`, unless that is NULL. The
 * caller frees it. */
char *setting_key_value(const SettingKey *key, const char *value, const char *folder);
