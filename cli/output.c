#include "cli/output.h"

#include <errno.h>

bool output_write(const char *folder, const char *name, GBytes *content, GError **error) {
    if (g_mkdir_with_parents(folder, 0700) != 0)
        return fail(error, "cannot make the folder %s: %s", folder, g_strerror(errno));
    g_autofree char *path = g_build_filename(folder, name, NULL);
    gsize size = 0;
    const char *bytes = g_bytes_get_data(content, &size);
    return g_file_set_contents_full(path, size ? bytes : "", (gssize)size,
                                    G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_ONLY_EXISTING, 0600, error);
}
