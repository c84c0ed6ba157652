#include "core/site/gpu_cards.h"

#include "core/base/parse.h"

/* The number before the last "gb". */
static int64_t bytes_in_name(const char *name) {
    const char *unit = g_strrstr(name, "gb"), *digits = unit;
    while (digits && digits > name && g_ascii_isdigit(digits[-1]))
        digits--;
    int64_t count;
    return digits && parse_count(span_between(digits, unit), &count) && count < KIB ? count * GIB : UNKNOWN;
}

static int64_t bytes_in_entry(const SettingEntry *entry) {
    int64_t bytes;
    return parse_size(span_of(entry->value), GIB, &bytes) && bytes > 0 ? bytes : UNKNOWN;
}

int64_t gpu_card_bytes(const Settings *settings, const char *type) {
    const GArray *entries = settings_entries(settings, "gpu_memory");
    for (guint i = 0; i < entries->len; i++)
        if (g_ascii_strcasecmp(g_array_index(entries, SettingEntry, i).name, type) == 0)
            return bytes_in_entry(&g_array_index(entries, SettingEntry, i));
    return bytes_in_name(type);
}

bool gpu_cards_check(const Settings *settings, GError **error) {
    const GArray *entries = settings_entries(settings, "gpu_memory");
    for (guint i = 0; i < entries->len; i++) {
        const SettingEntry *entry = &g_array_index(entries, SettingEntry, i);
        if (bytes_in_entry(entry) == UNKNOWN)
            return fail(error, "%s under [gpu_memory] takes a size such as 80G, not \"%s\"", entry->name, entry->value);
    }
    return true;
}
