#include "ingest/collect/acct_logs.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "ingest/lsf/tokens.h"
#include "ingest/text/input.h"

/* A plain log is searched. A compressed one can only be read from its start. */
typedef struct {
    FILE *plain;
    Input *packed;
    char *line; /* for getline() */
    size_t room;
} Log;

struct AcctLogs {
    GPtrArray *logs; /* of Log; the Nth is lsb.acct.N */
    Time since, begin;
};

static void log_free(void *data) {
    Log *log = data;
    if (log->plain)
        (void)fclose(log->plain);
    input_free(log->packed);
    free(log->line);
    g_free(log);
}

void acct_logs_free(AcctLogs *logs) {
    if (!logs)
        return;
    g_ptr_array_unref(logs->logs);
    g_free(logs);
}

/* UNKNOWN if the line does not begin a record. */
static Time record_time(Span line) {
    Tokens tokens = tokens_of(line);
    tokens_string(&tokens, "type");
    tokens_string(&tokens, "version");
    const Time time = tokens_number(&tokens, "eventTime");
    return tokens.at < tokens.end ? time : UNKNOWN;
}

/* The time of the first record that begins at `offset` or later, or UNKNOWN. The file is left at that record. */
static Time seek_record(Log *log, off_t offset) {
    FILE *file = log->plain;
    if (fseeko(file, MAX(offset - 1, 0), SEEK_SET) != 0 || (offset > 0 && getline(&log->line, &log->room, file) < 0))
        return UNKNOWN;
    for (ssize_t size; (size = getline(&log->line, &log->room, file)) > 0;) {
        const Time time = record_time((Span){log->line, (size_t)size});
        if (time != UNKNOWN)
            return fseeko(file, -size, SEEK_CUR) == 0 ? time : UNKNOWN;
    }
    return UNKNOWN;
}

/* Reads on to the first record that is not older than `since`, and returns its time or UNKNOWN. */
static Time skip_records(Input *input, Time since) {
    enum { RECORD_HEAD = 100 };
    Span line;
    do {
        const Time time = record_time(input_peek(input, RECORD_HEAD));
        if (time != UNKNOWN && time >= since)
            return time;
    } while (input_line(input, &line));
    return UNKNOWN;
}

/* Leaves the log at its first record that is not older than `since`, and returns its time or UNKNOWN. */
static Time seek_since(Log *log, Time since) {
    if (log->packed)
        return skip_records(log->packed, since);
    struct stat status;
    off_t low = 0, high = fstat(fileno(log->plain), &status) == 0 ? status.st_size : 0;
    while (low < high) {
        const off_t middle = low + (high - low) / 2;
        const Time time = seek_record(log, middle);
        if (time == UNKNOWN || time >= since)
            high = middle;
        else
            low = middle + 1;
    }
    return seek_record(log, low);
}

static char *log_name(guint number) {
    return number == 0 ? g_strdup("lsb.acct") : g_strdup_printf("lsb.acct.%u", number);
}

/* *log is NULL if a rotated log of that number does not exist. */
static bool log_open(const char *folder, guint number, Log **log, GError **error) {
    g_autofree char *name = log_name(number), *path = g_build_filename(folder, name, NULL);
    Log opened = {.plain = fopen(path, "re")};
    if (!opened.plain && (errno != ENOENT || number == 0))
        return fail(error, "%s: %s", path, g_strerror(errno));
    static const char *const SUFFIXES[] = {".gz", ".xz", ".zst", ".bz2"};
    for (size_t i = 0; i < G_N_ELEMENTS(SUFFIXES) && !opened.plain && !opened.packed; i++) {
        g_autofree char *packed = g_strconcat(path, SUFFIXES[i], NULL);
        if (!g_file_test(packed, G_FILE_TEST_EXISTS))
            continue;
        opened.packed = input_open(packed, NULL, error);
        if (!opened.packed)
            return false;
    }
    *log = opened.plain || opened.packed ? g_memdup2(&opened, sizeof opened) : NULL;
    return true;
}

AcctLogs *acct_logs_open(const char *folder, Time since, GError **error) {
    g_autoptr(AcctLogs) logs = g_new(AcctLogs, 1);
    *logs = (AcctLogs){.logs = g_ptr_array_new_with_free_func(log_free), .since = since, .begin = UNKNOWN};
    /* Rotation gives each log a higher number, so in this order it can repeat a log but never hide one. */
    while (logs->begin != since) {
        Log *log = NULL;
        if (!log_open(folder, logs->logs->len, &log, error))
            return NULL;
        if (!log)
            break;
        g_ptr_array_add(logs->logs, log);
        const Time first = seek_since(log, 0);
        if (first != UNKNOWN)
            logs->begin = MAX(first, since);
    }
    return g_steal_pointer(&logs);
}

Time acct_logs_begin(const AcctLogs *logs) {
    return logs->begin;
}

/* Without its line end. LSF may still be writing the last line of a log that `is_live`. */
static bool next_line(Log *log, bool is_live, Span *line) {
    if (log->packed)
        return input_line(log->packed, line);
    const ssize_t size = getline(&log->line, &log->room, log->plain);
    if (size <= 0)
        return false;
    const bool is_ended = log->line[size - 1] == '\n';
    *line = (Span){log->line, (size_t)size - is_ended};
    return is_ended || !is_live;
}

/* *is_empty tells whether there was no whole line. */
static bool copy_lines(Log *log, bool is_live, const char *path, bool *is_empty, GError **error) {
    FILE *to = fopen(path, "we");
    bool is_written = to != NULL;
    for (Span line; is_written && next_line(log, is_live, &line); *is_empty = false)
        is_written = fwrite(line.at, 1, line.size, to) == line.size && putc('\n', to) != EOF;
    is_written &= to && fclose(to) == 0;
    return is_written || fail(error, "%s: %s", path, g_strerror(errno));
}

bool acct_logs_next(AcctLogs *logs, const Spool *spool, Fetched **copy, GError **error) {
    *copy = NULL;
    while (logs->logs->len > 0 && !*copy) {
        const guint oldest = logs->logs->len - 1;
        Log *log = logs->logs->pdata[oldest];
        g_autofree char *name = log_name(oldest);
        g_autoptr(Fetched) path = spool_path(spool, name);
        bool is_empty = true;
        if (seek_since(log, logs->since) != UNKNOWN && !copy_lines(log, oldest == 0, path, &is_empty, error))
            return false;
        if (log->plain && ferror(log->plain))
            return fail(error, "%s: %s", name, g_strerror(errno));
        if (log->packed && !input_finish(log->packed, error))
            return false;
        g_ptr_array_remove_index(logs->logs, oldest);
        if (!is_empty)
            *copy = g_steal_pointer(&path);
    }
    return true;
}
