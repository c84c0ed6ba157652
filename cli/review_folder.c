#include "cli/review_folder.h"

#include "cli/console.h"
#include "core/base/new_file.h"

#include <errno.h>
#include <grp.h>
#include <sys/stat.h>
#include <unistd.h>

/* Lists the review's files, one a line. Another reader's review has other files, which may name other people. */
#define LIST_NAME ".review-files"

/* The same for a review of version 0.1.0, which left no list. */
static const char UNLISTED[] =
    "advice.csv cost.csv coverage.csv coverage-gaps.csv cpus-over-time.csv efficiency-by-cluster.csv "
    "efficiency-by-project.csv efficiency-by-queue.csv efficiency-by-user.csv efficiency-spread.csv fairshare.csv "
    "fairshare-suggestions.csv fairshare-trend.csv guarantees.csv lsf-reservations.csv outcomes.csv summary.csv "
    "waiting-by-category.csv waiting-by-reason.csv waiting-over-time.csv waiting-by-project.csv waiting-by-user.csv "
    "waiting-percentiles.csv load.csv full-but-idle.csv full-but-idle-holders.csv stranded-cpus.csv";

bool review_folder_find_group(const char *name, gid_t *group, GError **error) {
    const struct group *entry = getgrnam(name);
    guint64 number = entry ? entry->gr_gid : 0;
    if (!entry && !g_ascii_string_to_unsigned(name, 10, 0, NO_GROUP - 1, &number, NULL))
        return fail(error, "group under [report]: this system has no group \"%s\"", name);
    *group = (gid_t)number;
    return true;
}

/* The group comes first, so that no other is let in for a moment. */
static bool let_in(const char *path, gid_t group, mode_t mode, GError **error) {
    if ((group != NO_GROUP && chown(path, (uid_t)-1, group) != 0) || chmod(path, mode) != 0)
        return fail(error, "cannot give %s to its group: %s; only root and the group's members can", path,
                    g_strerror(errno));
    return true;
}

static mode_t mode_for(FolderAccess access) {
    if (access.passage)
        return 0711;
    return access.group == NO_GROUP ? 0700 : 0750;
}

static bool shuts_out(const struct stat *folder, FolderAccess access) {
    const bool group_passes = folder->st_gid == access.group && (folder->st_mode & S_IXGRP);
    return mode_for(access) != 0700 && !(folder->st_mode & S_IXOTH) && !group_passes;
}

static bool make_missing(const char *folder, FolderAccess access, GError **error) {
    g_autofree char *whole = g_canonicalize_filename(folder, NULL);
    g_autofree char *parent = g_path_get_dirname(whole);
    if (!g_file_test(parent, G_FILE_TEST_EXISTS) && !make_missing(parent, access, error))
        return false;
    if (mkdir(folder, 0700) != 0)
        return fail(error, "cannot make the folder %s: %s", folder, g_strerror(errno));
    return mode_for(access) == 0700 || let_in(folder, access.group, mode_for(access), error);
}

bool review_folder_make(const char *folder, FolderAccess access, GError **error) {
    struct stat found;
    if (stat(folder, &found) != 0)
        return make_missing(folder, access, error);
    if (!S_ISDIR(found.st_mode))
        return fail(error, "cannot make the folder %s: %s", folder, g_strerror(ENOTDIR));
    if (access.ours_alone && access.group != NO_GROUP)
        return let_in(folder, access.group, mode_for(access), error);
    if (shuts_out(&found, access))
        console_say("%s was there already and keeps its mode, which shuts the group out; chmod go+x lets it pass.",
                    folder);
    return true;
}

static bool is_among(const GArray *files, const char *name) {
    for (guint i = 0; i < files->len; i++)
        if (g_str_equal(g_array_index(files, ReviewFile, i).name, name))
            return true;
    return false;
}

static bool remove_earlier(const char *folder, const char *list_path, const GArray *files, GError **error) {
    g_autofree char *list = NULL;
    g_autofree char *pdf = g_build_filename(folder, "review.pdf", NULL);
    if (!g_file_get_contents(list_path, &list, NULL, NULL) && !g_file_test(pdf, G_FILE_TEST_EXISTS))
        return true;
    g_auto(GStrv) names = list ? g_strsplit(list, "\n", -1) : g_strsplit(UNLISTED, " ", -1);
    for (char **name = names; *name; name++) {
        g_autofree char *path = g_build_filename(folder, *name, NULL);
        const bool stale = g_str_has_suffix(*name, ".csv") && !strchr(*name, '/') && !is_among(files, *name);
        if (stale && unlink(path) != 0 && errno != ENOENT)
            return fail(error, "cannot remove %s, of an earlier review: %s", path, g_strerror(errno));
    }
    return true;
}

bool review_folder_write(const char *folder, const GArray *files, gid_t group, GError **error) {
    g_autofree char *list_path = g_build_filename(folder, LIST_NAME, NULL);
    g_autoptr(GString) names = g_string_new("");
    for (guint i = 0; i < files->len; i++)
        g_string_append_printf(names, "%s\n", g_array_index(files, ReviewFile, i).name);
    if (!remove_earlier(folder, list_path, files, error) || !new_file_save(list_path, span_of(names->str), error))
        return false;
    for (guint i = 0; i < files->len; i++) {
        const ReviewFile *file = &g_array_index(files, ReviewFile, i);
        g_autofree char *path = g_build_filename(folder, file->name, NULL);
        if (!new_file_save(path, span_of_bytes(file->content), error) ||
            (group != NO_GROUP && !let_in(path, group, 0640, error)))
            return false;
    }
    return true;
}
