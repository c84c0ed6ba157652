#include "sql/imports/store_ranges.h"

#include "core/run/tasks.h"
#include "sql/ledger/query.h"

/* Whether `other` is a later word on its tasks than `range`. A requeued task has a later submit time, but so has an
 * array that reuses the number. */
static bool supersedes(const Run *other, const Run *range) {
    if (other->task == TASK_RANGE)
        return run_is_open(range) && !run_is_open(other) && other->submit == range->submit;
    if (run_is_open(range))
        return other->task >= 0 && other->submit >= range->submit &&
               g_strcmp0(other->owner->user, range->owner->user) == 0;
    return other->task >= 0 && other->submit == range->submit && (run_started(other) || !run_is_open(other));
}

/* The range's tasks that nothing supersedes; NULL if that is all of them. */
static GArray *remaining_tasks(const Run *range, const GArray *family) {
    g_autoptr(GArray) tasks = NULL;
    g_autoptr(GArray) singles = g_array_new(FALSE, FALSE, sizeof(int32_t));
    for (guint i = 0; i < family->len; i++) {
        const Run *other = &g_array_index(family, Run, i);
        if (!supersedes(other, range))
            continue;
        tasks = tasks ? tasks : tasks_parse(span_of(range->extra->range));
        g_autoptr(GArray) others = other->task == TASK_RANGE ? tasks_parse(span_of(other->extra->range)) : NULL;
        if (others)
            tasks_remove(tasks, others);
        else if (other->outcome->flags & RUN_LAST_TASK && run_is_open(range))
            g_array_set_size(tasks, 0);
        else
            g_array_append_val(singles, other->task);
    }
    if (tasks)
        tasks_remove(tasks, singles);
    return tasks && tasks->len < run_job_count(range) ? g_steal_pointer(&tasks) : NULL;
}

/* Tasks that were last seen waiting one by one, and have since been cancelled together. */
static bool remove_cancelled_tasks(Store *store, const Run *range, const GArray *family, GError **error) {
    g_autoptr(GArray) tasks = NULL;
    for (guint i = 0, at = 0; i < family->len; i++) {
        const Run *other = &g_array_index(family, Run, i);
        if (other->task < 0 || other->submit != range->submit || supersedes(other, range))
            continue;
        tasks = tasks ? tasks : tasks_parse(span_of(range->extra->range));
        while (at + 1 < tasks->len && g_array_index(tasks, int32_t, at) < other->task)
            at++;
        if (g_array_index(tasks, int32_t, at) == other->task &&
            !run_rows_remove(store->ledger, store->import, other, false, error))
            return false;
    }
    return true;
}

static bool settle_range(Store *store, const Run *range, const GArray *family, GError **error) {
    if (!run_is_open(range) && !remove_cancelled_tasks(store, range, family, error))
        return false;
    g_autoptr(GArray) tasks = remaining_tasks(range, family);
    if (!tasks)
        return true;
    if (tasks->len == 0 && g_hash_table_remove(store->new_ranges, GUINT_TO_POINTER(range->job)))
        store_count_as_known(store);
    g_autofree char *text = tasks_format(tasks);
    Extra extra = *range->extra;
    extra.range = text;
    Run rest = *range;
    rest.extra = &extra;
    return run_rows_remove(store->ledger, store->import, range, false, error) &&
           run_rows_insert(store->ledger, store->import, &rest, tasks->len > 0, error);
}

bool store_settle_ranges(Store *store, const Target *target, GError **error) {
    const int64_t cluster = target->stored->cluster.id;
    g_autoptr(GArray) jobs = query_jobs(
        store->ledger, SQL_RUN_RANGES,
        ARGS(ARG_INT(cluster), ARG_INT(job_key_job(target->lowest)), ARG_INT(job_key_job(target->highest))), error);
    if (!jobs)
        return false;
    for (guint i = 0; i < jobs->len; i++) {
        const uint32_t job = g_array_index(jobs, uint32_t, i);
        const GArray *family =
            store_read_keys(store, cluster, job_key(job, TASK_RANGE), job_key(job, INT32_MAX), error);
        if (!family)
            return false;
        for (guint j = 0; j < family->len && g_array_index(family, Run, j).task == TASK_RANGE; j++)
            if (!settle_range(store, &g_array_index(family, Run, j), family, error))
                return false;
    }
    return true;
}
