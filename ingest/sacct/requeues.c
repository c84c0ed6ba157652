#include "ingest/sacct/requeues.h"

void requeues_clear(Requeues *requeues) {
    g_clear_pointer(&requeues->resized, g_hash_table_unref);
}

int64_t requeues_undated_overlap(const Requeues *requeues, const Run *run) {
    if (!requeues->resized || run->submit != UNKNOWN || run->task != TASK_NONE)
        return 0;
    return GPOINTER_TO_INT(g_hash_table_lookup(requeues->resized, GUINT_TO_POINTER(run->job)));
}

static void observe_undated(Requeues *requeues, const Run *run) {
    if (!requeues->resized)
        requeues->resized = g_hash_table_new(NULL, NULL);
    const int64_t held = requeues_undated_overlap(requeues, run) + run->elapsed;
    if (run->outcome->state == STATE_RESIZING && run->task == TASK_NONE)
        g_hash_table_insert(requeues->resized, GUINT_TO_POINTER(run->job), GINT_TO_POINTER((int)MIN(held, INT32_MAX)));
    else
        g_hash_table_remove(requeues->resized, GUINT_TO_POINTER(run->job));
}

/* Numbers are given out in the order of submission. So a job submitted after one with a higher number was submitted
 * again, and if its number lies inside the export's, its earlier run should be there too. */
void requeues_observe(Requeues *requeues, const Run *run, int64_t line) {
    if (run->submit == UNKNOWN) {
        observe_undated(requeues, run);
        return;
    }
    const guint cluster = run->owner->cluster->name ? g_str_hash(run->owner->cluster->name) : 0;
    if (cluster != requeues->cluster || requeues->highest_job == 0) {
        requeues->cluster = cluster;
        requeues->first_job = requeues->highest_job = run->job;
        requeues->highest_submit = run->submit;
    }
    uint8_t *const byte = &requeues->interrupted[run->job / 8 % sizeof requeues->interrupted];
    const uint8_t bit = (uint8_t)(1 << run->job % 8);
    if (run->job > requeues->highest_job) {
        requeues->highest_job = run->job;
        requeues->highest_submit = run->submit;
    } else if (run->job >= requeues->first_job && run->job < requeues->highest_job &&
               run->submit > requeues->highest_submit + 5 && !(*byte & bit) &&
               !(run->outcome->flags & RUN_AFTER_RESIZE) && requeues->missing++ == 0) {
        requeues->missing_job = run->job;
        requeues->missing_line = line;
    }
    if (run->outcome->state != STATE_COMPLETED)
        *byte |= bit;
    requeues->has_duplicates |= run->outcome->state == STATE_REQUEUED && !run_is_open(run);
}

void requeues_report(const Requeues *requeues, Sink *sink) {
    if (requeues->missing && !requeues->has_duplicates)
        sink_note(sink, requeues->missing_line,
                  "job %u was requeued, but its earlier runs are not in the file (%" G_GINT64_FORMAT
                  " such in all). If "
                  "sacct ran without --duplicates their time is missing; export again with it and import that too",
                  requeues->missing_job, requeues->missing);
}
