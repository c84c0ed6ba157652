#include "ingest/collect/acct_logs.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "ingest/lsf/tokens.h"

struct AcctLogs {
    GPtrArray *files; /* of FILE *; the Nth is lsb.acct.N */
    Time since, begin;
    char *line; /* for getline() */
    size_t room;
};

static void close_file(void *file) {
    (void)fclose(file);
}

void acct_logs_free(AcctLogs *logs) {
    if (!logs)
        return;
    g_ptr_array_unref(logs->files);
    free(logs->line);
    g_free(logs);
}

/* The time of the first record that begins at `offset` or later, or UNKNOWN. The file is left at that record. */
static Time seek_record(AcctLogs *logs, FILE *file, off_t offset) {
    if (fseeko(file, MAX(offset - 1, 0), SEEK_SET) != 0 || (offset > 0 && getline(&logs->line, &logs->room, file) < 0))
        return UNKNOWN;
    for (ssize_t size; (size = getline(&logs->line, &logs->room, file)) > 0;) {
        Tokens tokens = tokens_of((Span){logs->line, (size_t)size});
        tokens_string(&tokens, "type");
        tokens_string(&tokens, "version");
        const Time time = tokens_number(&tokens, "eventTime");
        if (time != UNKNOWN && tokens.at < tokens.end)
            return fseeko(file, -size, SEEK_CUR) == 0 ? time : UNKNOWN;
    }
    return UNKNOWN;
}

static char *log_name(guint number) {
    return number == 0 ? g_strdup("lsb.acct") : g_strdup_printf("lsb.acct.%u", number);
}

AcctLogs *acct_logs_open(const char *folder, Time since, GError **error) {
    g_autoptr(AcctLogs) logs = g_new(AcctLogs, 1);
    *logs = (AcctLogs){.files = g_ptr_array_new_with_free_func(close_file), .since = since, .begin = UNKNOWN};
    /* Rotation gives each log a higher number, so in this order it can repeat a log but never hide one. */
    while (logs->begin != since) {
        g_autofree char *name = log_name(logs->files->len), *path = g_build_filename(folder, name, NULL);
        FILE *file = fopen(path, "re");
        if (!file && errno == ENOENT && logs->files->len > 0)
            break;
        if (!file) {
            fail(error, "%s: %s", path, g_strerror(errno));
            return NULL;
        }
        g_ptr_array_add(logs->files, file);
        const Time first = seek_record(logs, file, 0);
        if (first != UNKNOWN)
            logs->begin = MAX(first, since);
    }
    return g_steal_pointer(&logs);
}

Time acct_logs_begin(const AcctLogs *logs) {
    return logs->begin;
}

/* Leaves the file at its first record that is not older than logs->since. False if there is none. */
static bool seek_since(AcctLogs *logs, FILE *file) {
    struct stat status;
    off_t low = 0, high = fstat(fileno(file), &status) == 0 ? status.st_size : 0;
    while (low < high) {
        const off_t middle = low + (high - low) / 2;
        const Time time = seek_record(logs, file, middle);
        if (time == UNKNOWN || time >= logs->since)
            high = middle;
        else
            low = middle + 1;
    }
    return seek_record(logs, file, low) != UNKNOWN;
}

/* *is_empty tells whether there was no whole line. */
static bool copy_lines(AcctLogs *logs, FILE *from, const char *path, bool *is_empty, GError **error) {
    FILE *to = fopen(path, "we");
    bool is_written = to != NULL;
    for (ssize_t size; is_written && (size = getline(&logs->line, &logs->room, from)) > 0;) {
        if (logs->line[size - 1] != '\n' && logs->files->len == 1)
            break;
        is_written = fwrite(logs->line, (size_t)size, 1, to) == 1;
        *is_empty = false;
    }
    is_written &= to && fclose(to) == 0;
    return is_written || fail(error, "%s: %s", path, g_strerror(errno));
}

bool acct_logs_next(AcctLogs *logs, const Workshop *workshop, Fetched **copy, GError **error) {
    *copy = NULL;
    while (logs->files->len > 0 && !*copy) {
        const guint oldest = logs->files->len - 1;
        FILE *file = logs->files->pdata[oldest];
        g_autofree char *name = log_name(oldest);
        g_autoptr(Fetched) path = workshop_path(workshop, name);
        bool is_empty = true;
        if (seek_since(logs, file) && !copy_lines(logs, file, path, &is_empty, error))
            return false;
        if (ferror(file))
            return fail(error, "%s: %s", name, g_strerror(errno));
        g_ptr_array_remove_index(logs->files, oldest);
        if (!is_empty)
            *copy = g_steal_pointer(&path);
    }
    return true;
}
