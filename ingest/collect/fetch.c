#include "ingest/collect/fetch.h"

#include "core/base/child.h"
#include "core/base/new_file.h"

#include <glib/gstdio.h>
#include <stdio.h>
#include <unistd.h>

enum { HEAD_SIZE = 4096 };

void fetched_free(Fetched *path) {
    if (path)
        g_unlink(path);
    g_free(path);
}

/* Slurm's commands take options from variables, which could leave jobs out or change the format. */
static GStrv environment(void) {
    static const char *const PREFIXES[] = {"SACCT_", "SQUEUE_", "SCONTROL_", "SINFO_", "SLURM_CLUSTERS"};
    static const char *const FIXED[][2] = {{"TZ", "UTC"},
                                           {"LC_ALL", "C"},
                                           {"SLURM_TIME_FORMAT", "%s"},
                                           {"SLURM_BITSTR_LEN", "0"},
                                           {"LSB_DISPLAY_YEAR", "Y"}};
    GStrv variables = g_get_environ();
    g_auto(GStrv) names = g_listenv();
    for (char **name = names; *name; name++)
        for (size_t i = 0; i < G_N_ELEMENTS(PREFIXES); i++)
            if (g_str_has_prefix(*name, PREFIXES[i]))
                variables = g_environ_unsetenv(variables, *name);
    for (size_t i = 0; i < G_N_ELEMENTS(FIXED); i++)
        variables = g_environ_setenv(variables, FIXED[i][0], FIXED[i][1], true);
    return variables;
}

/* The beginning of a file, without white space at either end. */
static Span read_head(const char *path, char buffer[static HEAD_SIZE]) {
    FILE *file = fopen(path, "re");
    const size_t size = file ? fread(buffer, 1, HEAD_SIZE, file) : 0;
    if (file)
        (void)fclose(file);
    return span_trim((Span){buffer, size});
}

/* "No unfinished job found", "host group: No host group defined in the system" and the like. */
static bool says_nothing_found(Span text) {
    return (span_starts(text, "No ") || span_find(text, ": No ")) && !span_find(text, "\n") &&
           !span_find(text, "error") &&
           (span_find(text, " found") || span_find(text, " defined") || span_find(text, " configured"));
}

bool fetched_is_nothing(const Fetched *path) {
    char buffer[HEAD_SIZE];
    const Span head = read_head(path, buffer);
    return head.size == 0 || says_nothing_found(head);
}

bool fetched_ends_line(const Fetched *path) {
    FILE *file = fopen(path, "re");
    if (!file)
        return false;
    const bool is_ended = fseek(file, -1, SEEK_END) == 0 && getc(file) == '\n';
    (void)fclose(file);
    return is_ended;
}

bool fetch_lacked_option(const GError *failure) {
    g_autofree char *message = g_ascii_strdown(failure->message, -1);
    return strstr(message, "invalid option") || strstr(message, "illegal option") || strstr(message, "usage:");
}

/* What to add to a complaint that does not name its cure. */
static const char *cure_for(Span complaint) {
    if (span_find(complaint, "Too wide of a date range"))
        return ". Set window_hours under [collect] below MaxQueryTimeRange in slurmdbd.conf, or make this user an "
               "operator, whom that limit does not bind";
    if (span_find(complaint, "Access/permission denied"))
        return ". PrivateData hides this from all but operators: sacctmgr modify user NAME set AdminLevel=Operator";
    return "";
}

/* sacct can end well after the database has refused or dropped it. Other errors, such as one in slurm.conf, matter only
 * if nothing but a header follows. */
static bool is_refusal(Span complaint, Span printed) {
    if (!span_find(complaint, "error:"))
        return false;
    return !span_find(printed, "\n") || span_find(complaint, "slurmdbd") || span_find(complaint, "persist");
}

/* `ending` is NULL if the program succeeded. */
static bool check_outcome(const GError *ending, const char *program, const char *output, const char *complaints,
                          GError **error) {
    char buffers[2][HEAD_SIZE];
    const Span printed = read_head(output, buffers[0]), complaint = read_head(complaints, buffers[1]);
    if (says_nothing_found(printed) || (printed.size == 0 && says_nothing_found(complaint))) {
        g_autofree char *line = g_strdup_printf(SPAN_FORMAT "\n", SPAN_ARGS(printed.size > 0 ? printed : complaint));
        return new_file_save(output, span_of(line), error);
    }
    if (!ending && !is_refusal(complaint, printed))
        return true;
    Span cause = complaint;
    if (ending && complaint.size == 0)
        cause = span_of(ending->message);
    cause = span_cut(&cause, '\n');
    return fail(error, "%s failed: " SPAN_FORMAT "%s", program, SPAN_ARGS(cause), cure_for(complaint));
}

Fetched *fetch_output(const Spool *spool, const char *name, const char *const *arguments, GError **error) {
    g_autofree char *program = spool_find(spool, arguments[0]);
    if (!program) {
        fail(error, "%s is not on the PATH; name its folder in the setting collect.bin_dir", arguments[0]);
        return NULL;
    }
    g_autofree const char **words = g_memdup2(arguments, (g_strv_length((char **)arguments) + 1) * sizeof *words);
    words[0] = program;
    g_auto(GStrv) variables = environment();
    const int64_t seconds = settings_count(spool_settings(spool), "collect.timeout_seconds");
    g_autoptr(Fetched) output = spool_path(spool, name), complaints = spool_path(spool, "complaints");
    g_autoptr(GError) ending = NULL;
    /* A site's wrapper script must be stopped together with what it started. */
    const Child child = {words, seconds, variables, .output = output, .errors = complaints, .detached = true};
    const ChildEnd end = child_run(&child, &ending);
    if (end == CHILD_NOT_STARTED) {
        g_propagate_error(error, g_steal_pointer(&ending));
        return NULL;
    }
    if (end == CHILD_TIMED_OUT) {
        fail(error, "%s did not finish in %" G_GINT64_FORMAT " seconds (collect.timeout_seconds) and was stopped",
             arguments[0], seconds);
        return NULL;
    }
    return check_outcome(ending, arguments[0], output, complaints, error) ? g_steal_pointer(&output) : NULL;
}

char *fetch_text(const Spool *spool, const char *const *arguments, GError **error) {
    g_autoptr(Fetched) path = fetch_output(spool, arguments[0], arguments, error);
    char *text = NULL;
    return path && g_file_get_contents(path, &text, NULL, error) ? text : NULL;
}

char *fetch_printed_value(const char *text, const char *key) {
    for (Span rest = span_of(text); rest.size > 0;) {
        Span line = span_trim(span_cut(&rest, '\n'));
        if (!span_take(&line, key) || line.size == 0 || !strchr(" \t=:", *line.at))
            continue;
        while (line.size > 0 && strchr(" \t=:\"", *line.at))
            line = span_skip(line, 1);
        return span_dup(span_cut(&line, '"'));
    }
    return NULL;
}

char *fetch_value(const Spool *spool, const char *const *arguments, const char *key, GError **error) {
    g_autofree char *text = fetch_text(spool, arguments, error);
    char *value = text ? fetch_printed_value(text, key) : NULL;
    if (text && !value)
        fail(error, "%s gives no line \"%s\"", arguments[0], key);
    return value;
}

char *fetch_utc_text(Time time, const char *format) {
    g_autoptr(GDateTime) moment = g_date_time_new_from_unix_utc(time);
    return g_date_time_format(moment, format);
}
