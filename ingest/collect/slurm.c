#include "ingest/collect/slurm.h"

#include "ingest/slurm/export.h"

/* A busy controller often has a few records on their way, but not for long. */
enum { BACKLOG_LOOKS = 5, BACKLOG_PAUSE = MICROS / 4 };

char *slurm_cluster_name(const Spool *spool, GError **error) {
    return fetch_value(spool, ARGUMENTS("scontrol", "show", "config"), "ClusterName", error);
}

bool slurm_await_backlog(const Spool *spool, bool *is_caught_up, GError **error) {
    *is_caught_up = false;
    for (int look = 0; look < BACKLOG_LOOKS && !*is_caught_up; look++) {
        if (look > 0)
            g_usleep(BACKLOG_PAUSE);
        g_autofree char *size = fetch_value(spool, ARGUMENTS("sdiag"), "DBD Agent queue size", error);
        if (!size)
            return false;
        *is_caught_up = g_str_equal(size, "0");
    }
    return true;
}

/* `choice` ends with NULL. */
static Fetched *fetch_export(const Spool *spool, const char *name, const char *const *choice, GError **error) {
    static const char FORMAT[] = "--format=" SACCT_EXPORT_FIELDS;
    g_autofree char *delimiter = export_delimiter_new(),
                    *delimiter_option = g_strconcat("--delimiter=", delimiter, NULL);
    const char *const fixed[] = {"sacct",       "--allusers",  "--duplicates",   "--local",
                                 "--parsable2", "--noconvert", delimiter_option, FORMAT};
    g_autoptr(GArray) arguments = g_array_new(true, false, sizeof(char *));
    g_array_append_vals(arguments, fixed, G_N_ELEMENTS(fixed));
    g_array_append_vals(arguments, choice, g_strv_length((char **)choice));
    g_autoptr(Fetched) output = fetch_output(spool, name, (const char *const *)(void *)arguments->data, error);
    if (output && !fetched_ends_line(output)) {
        fail(error, "the answer of sacct was cut off; the next run will ask again");
        return NULL;
    }
    return g_steal_pointer(&output);
}

/* `state` is one more option, or NULL. */
static Fetched *fetch_period(const Spool *spool, const char *kind, Period window, const char *state, GError **error) {
    g_autofree char *from = fetch_utc_text(window.from, "%FT%T"), *to = fetch_utc_text(window.to, "%FT%T");
    g_autofree char *name = g_strconcat(kind, "-", from, "Z", NULL);
    return fetch_export(spool, name, ARGUMENTS("--starttime", from, "--endtime", to, state), error);
}

Fetched *slurm_fetch_window(const Spool *spool, Period window, GError **error) {
    return fetch_period(spool, "sacct", window, NULL, error);
}

Fetched *slurm_fetch_cancelled(const Spool *spool, Period window, GError **error) {
    return fetch_period(spool, "sacct-cancelled", window, "--state=CANCELLED,DEADLINE", error);
}

typedef struct {
    Period window;
    GPtrArray *ids;
} Crossing;

static bool note_crossing(Batch *batch, void *data) {
    const Crossing *crossing = data;
    for (guint i = 0; i < batch->runs->len; i++) {
        const Run *run = &g_array_index(batch->runs, ReadRun, i).run;
        if (!run_started(run) || run_is_open(run) ||
            (run->start > crossing->window.from && run->end < crossing->window.to))
            continue;
        GString *id = g_string_new("");
        run_append_id(run, id);
        g_ptr_array_add(crossing->ids, g_string_free(id, false));
    }
    batch_free(batch);
    return true;
}

GPtrArray *slurm_crossing_jobs(const Fetched *path, const char *encoding, const ReadOptions *options, Period window,
                               GError **error) {
    g_autoptr(GPtrArray) ids = g_ptr_array_new_with_free_func(g_free);
    const bool is_read = reader_read_file(path, encoding, options, note_crossing, &(Crossing){window, ids}, error);
    return is_read ? g_steal_pointer(&ids) : NULL;
}

Fetched *slurm_fetch_jobs(const Spool *spool, const char *const *ids, size_t count, GError **error) {
    g_autoptr(GString) option = g_string_new("--jobs");
    for (size_t i = 0; i < count; i++)
        g_string_append_printf(option, "%c%s", i == 0 ? '=' : ',', ids[i]);
    return fetch_export(spool, "sacct-jobs", ARGUMENTS(option->str), error);
}

GHashTable *slurm_queued_jobs(const Spool *spool, GError **error) {
    g_autofree char *ids =
        fetch_text(spool, ARGUMENTS("squeue", "--all", "--local", "--noheader", "--format=%i"), error);
    if (!ids)
        return NULL;
    GHashTable *jobs = g_hash_table_new(NULL, NULL);
    for (Span rest = span_of(ids), id, range; (id = span_word(&rest)).size > 0;) {
        uint32_t job = 0;
        int32_t task = 0;
        if (run_parse_id(id, &job, &task, &range))
            g_hash_table_add(jobs, GUINT_TO_POINTER(job));
    }
    return jobs;
}

Fetched *slurm_fetch_queue(const Spool *spool, GError **error) {
    return fetch_output(spool, "squeue",
                        ARGUMENTS("squeue", "--all", "--local", "--states=PENDING", "--format=%i|%T|%V|%r"), error);
}
