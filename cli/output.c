#include "cli/output.h"

#include <errno.h>
#include <stdio.h>
#include <unistd.h>

bool output_write(const char *folder, const char *name, GBytes *content, GError **error) {
    if (g_mkdir_with_parents(folder, 0700) != 0)
        return fail(error, "cannot make the folder %s: %s", folder, g_strerror(errno));
    g_autofree char *path = g_build_filename(folder, name, NULL);
    gsize size = 0;
    const char *bytes = g_bytes_get_data(content, &size);
    /* GLib waits for the disk when it replaces a file, which takes minutes for thousands of them. */
    g_autofree char *fresh = g_strdup_printf("%s.%d.new", path, (int)getpid());
    return g_file_set_contents_full(fresh, size ? bytes : "", (gssize)size,
                                    G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_ONLY_EXISTING, 0600, error) &&
           output_move(fresh, path, error);
}

bool output_move(const char *finished, const char *path, GError **error) {
    if (rename(finished, path) == 0)
        return true;
    fail(error, "cannot write %s: %s", path, g_strerror(errno));
    unlink(finished);
    return false;
}
