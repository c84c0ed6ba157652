#include "ingest/collect/workshop.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gstdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <unistd.h>

#include "core/text.h"

struct Workshop {
    const Settings *settings;
    char *folder;
    int lock; /* the kernel lets go of it however the process ends */
};

static bool take_lock(Workshop *workshop, GError **error) {
    g_autofree char *path = g_build_filename(workshop->folder, ".lock", NULL);
    if ((g_mkdir(workshop->folder, 0700) != 0 && errno != EEXIST) ||
        (workshop->lock = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600)) < 0)
        return fail(error, "%s: %s", workshop->folder, g_strerror(errno));
    const int64_t began = g_get_monotonic_time();
    while (flock(workshop->lock, LOCK_EX | LOCK_NB) != 0) {
        if (errno != EWOULDBLOCK)
            return fail(error, "%s: cannot be locked: %s", path, g_strerror(errno));
        if ((g_get_monotonic_time() - began) / MICROS >= settings_count(workshop->settings, "ledger.lock_wait_seconds"))
            return fail(error, "another collect is still running on this ledger; nothing was done");
        g_usleep(MICROS / 20);
    }
    return true;
}

/* The lock and the marks have names that begin with a dot. */
static void delete_output(const Workshop *workshop) {
    g_autoptr(GDir) dir = g_dir_open(workshop->folder, 0, NULL);
    for (const char *name; dir && (name = g_dir_read_name(dir)) != NULL;) {
        g_autofree char *path = workshop_path(workshop, name);
        if (*name != '.')
            g_unlink(path);
    }
}

static void workshop_free(Workshop *workshop) {
    if (workshop->lock >= 0)
        close(workshop->lock);
    g_free(workshop->folder);
    g_free(workshop);
}

Workshop *workshop_open(const char *ledger_path, const Settings *settings, GError **error) {
    g_autofree char *real = realpath(ledger_path, NULL); /* so that a link to the ledger leads to the same lock */
    Workshop *workshop = g_new(Workshop, 1);
    *workshop = (Workshop){settings, g_strconcat(real ? real : ledger_path, ".collect", NULL), -1};
    if (!take_lock(workshop, error)) {
        workshop_free(workshop);
        return NULL;
    }
    delete_output(workshop);
    return workshop;
}

void workshop_close(Workshop *workshop) {
    if (!workshop)
        return;
    delete_output(workshop);
    workshop_free(workshop);
}

char *workshop_path(const Workshop *workshop, const char *name) {
    return g_build_filename(workshop->folder, name, NULL);
}

static char *mark_path(const Workshop *workshop, const char *name) {
    g_autofree char *file = text_file_name(name);
    return g_strconcat(workshop->folder, "/.", file, NULL);
}

Time workshop_marked(const Workshop *workshop, const char *name) {
    g_autofree char *path = mark_path(workshop, name), *text = NULL;
    Time time = UNKNOWN;
    return g_file_get_contents(path, &text, NULL, NULL) && parse_count(span_of(text), &time) ? time : UNKNOWN;
}

bool workshop_mark(const Workshop *workshop, const char *name, Time time, GError **error) {
    g_autofree char *path = mark_path(workshop, name), *text = g_strdup_printf("%" G_GINT64_FORMAT, time);
    return g_file_set_contents(path, text, -1, error);
}

char *workshop_find(const Workshop *workshop, const char *program) {
    const char *folder = settings_text(workshop->settings, "collect.bin_dir");
    g_autofree char *path = folder ? g_build_filename(folder, program, NULL) : g_strdup(program);
    return g_find_program_in_path(path);
}

const Settings *workshop_settings(const Workshop *workshop) {
    return workshop->settings;
}
