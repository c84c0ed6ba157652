#include "cli/mail/preview.h"

#include "cli/console.h"
#include "core/base/new_file.h"
#include "core/base/text.h"

#include <errno.h>
#include <stdio.h>

struct Preview {
    const char *folder;
    GHashTable *written; /* the files' names */
};

Preview *preview_new(const char *folder) {
    Preview *preview = g_new(Preview, 1);
    *preview = (Preview){folder, g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    return preview;
}

void preview_free(Preview *preview) {
    if (!preview)
        return;
    g_hash_table_unref(preview->written);
    g_free(preview);
}

const char *preview_write(Preview *preview, const char *kind, const char *label, GBytes *message, GError **error) {
    g_autofree char *safe = text_file_name(label);
    g_autoptr(GString) readable = g_string_new(safe);
    g_string_replace(readable, "%40", "@", 0);
    char *name = g_strdup_printf("%s-%s.eml", kind, readable->str);
    for (int copy = 2; g_hash_table_contains(preview->written, name); copy++) {
        g_free(name);
        name = g_strdup_printf("%s-%s-%d.eml", kind, readable->str, copy);
    }
    g_hash_table_add(preview->written, name);
    /* ext4 flushes a file that is renamed over another, which for thousands of them takes seconds. */
    g_autofree char *path = g_build_filename(preview->folder, name, NULL);
    remove(path);
    return new_file_save(path, span_of_bytes(message), error) ? name : NULL;
}

bool preview_set_aside_others(const Preview *preview, const char *const *kinds, GError **error) {
    g_autoptr(GDir) files = g_dir_open(preview->folder, 0, NULL);
    g_autofree char *aside = g_build_filename(preview->folder, "earlier", NULL);
    int count = 0;
    for (const char *name; files && (name = g_dir_read_name(files));) {
        g_autofree char *kind = g_strndup(name, strcspn(name, "-"));
        if (!g_strv_contains(kinds, kind) || !g_str_has_suffix(name, ".eml") ||
            g_hash_table_contains(preview->written, name))
            continue;
        g_autofree char *from = g_build_filename(preview->folder, name, NULL);
        g_autofree char *to = g_build_filename(aside, name, NULL);
        if (g_mkdir_with_parents(aside, 0700) != 0 || rename(from, to) != 0)
            return fail(error, "cannot move %s to %s: %s", from, aside, g_strerror(errno));
        count++;
    }
    if (count > 0)
        console_say("Messages of an earlier run, moved to %s: %d", aside, count);
    return true;
}
