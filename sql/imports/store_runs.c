#include "sql/imports/store_runs.h"

#include "core/run/merge.h"
#include "sql/imports/job_runs.h"
#include "sql/imports/store_clusters.h"

enum {
    MET_BITS = 1 << 25,
    AHEAD = 8,       /* runs, for fetching their owners from memory */
    MANY_READS = 16, /* of one key in a batch; only a part of its runs is then read from the ledger */
};

static JobKey key_of(const Run *run) {
    return job_key(run->job, run->task);
}

/* False only if the ledger cannot have the key. That spares a new file nearly every search. */
static bool may_be_stored(Store *store, Target *target, JobKey key) {
    if (!store->met)
        store->met = g_malloc0(MET_BITS / 8);
    const uint32_t bit = (job_key_job(key) + (uint32_t)(job_key_task(key) + 1) * UINT32_C(2654435761)) % MET_BITS;
    const bool met = key <= target->highest && store->met[bit / 8] >> bit % 8 & 1;
    store->met[bit / 8] |= (uint8_t)(1 << bit % 8);
    return met || key <= target->last_before;
}

static bool are_near(JobKey a, JobKey b) {
    return job_key_job(a) == job_key_job(b) ? b - a <= NEAR_KEYS : job_key_job(b) - job_key_job(a) <= NEAR_KEYS;
}

/* How many of the reads have the first one's key. */
static size_t count_alike(ReadRun *const *reads, size_t count) {
    size_t alike = 1;
    while (alike < count && key_of(&reads[alike]->run) == key_of(&reads[0]->run))
        alike++;
    return alike;
}

/* A job that scrontab runs each minute has half a million runs a year. Of one key's, only those without a submit time
 * and those submitted near the reads matter. The margin takes in the turns around a shifted one. */
static bool load_keys(Store *store, RunQuery query, ReadRun *const *reads, size_t count, GError **error) {
    Period submitted = {TIME_MAX, UNKNOWN};
    const bool are_many = query.first == query.last && count >= MANY_READS;
    for (size_t i = 0; are_many && i < count; i++)
        submitted = (Period){MIN(submitted.from, reads[i]->run.submit), MAX(submitted.to, reads[i]->run.submit)};
    const int64_t margin = 3 * (int64_t)SHIFT_MOST;
    if (are_many && submitted.from > margin) {
        store->read_in_part = true;
        query.submitted = (Period){UNKNOWN, 0};
        if (!run_rows_read(store->ledger, store->catalog, &query, store->stored, store->arena, error))
            return false;
        query.submitted = (Period){submitted.from - margin, submitted.to + margin};
    }
    return run_rows_read(store->ledger, store->catalog, &query, store->stored, store->arena, error);
}

/* Fills store->stored with at least the ledger's runs that the reads could be. */
static bool load_stored(Store *store, Target *target, ReadRun *const *reads, size_t count, GError **error) {
    RunQuery query = {target->stored->cluster.id, 0, 0, {INT64_MIN, INT64_MAX}, WITH_TEXT};
    g_array_set_size(store->stored, 0);
    store->read_in_part = false;
    size_t from = 0, to = 0; /* the reads that `query` stands for */
    bool stands_alone = false;
    for (size_t i = 0, alike = 0; i < count; i += alike) {
        const JobKey key = key_of(&reads[i]->run);
        alike = count_alike(reads + i, count - i);
        if (!may_be_stored(store, target, key))
            continue;
        if (from == to || stands_alone || alike >= MANY_READS || !are_near(query.last, key)) {
            if (from < to && !load_keys(store, query, reads + from, to - from, error))
                return false;
            query.first = key;
            from = i;
        }
        query.last = key;
        to = i + alike;
        stands_alone = alike >= MANY_READS;
    }
    target->lowest = MIN(target->lowest, key_of(&reads[0]->run));
    target->highest = MAX(target->highest, key_of(&reads[count - 1]->run));
    return from == to || load_keys(store, query, reads + from, to - from, error);
}

static bool same_extra(const Extra *a, const Extra *b) {
    if (a == b)
        return true;
    RECORD_FOR_EACH (field, EXTRAS) {
        if (!record_fields_equal(field, a, b))
            return false;
    }
    return true;
}

static bool same_row(const Run *a, const Run *b) {
    return a->owner == b->owner && a->shape == b->shape && a->outcome == b->outcome && a->submit == b->submit &&
           a->eligible == b->eligible && a->start == b->start && a->end == b->end && a->elapsed == b->elapsed &&
           a->cpu_micros == b->cpu_micros && a->mem_used == b->mem_used && g_strcmp0(a->name, b->name) == 0 &&
           g_strcmp0(a->hosts, b->hosts) == 0 && same_extra(a->extra, b->extra);
}

static void add_case(Cases *cases, const ReadRun *read, const char *what) {
    if (cases->count++)
        return;
    GString *text = g_string_new("");
    g_string_printf(text, "the %s of job ", what);
    run_append_id(&read->run, text);
    cases->first = g_string_free(text, FALSE);
    cases->line = read->line;
}

static void merge_into(Store *store, JobRuns *runs, JobRun *member, const ReadRun *read) {
    const bool waiting = job_run_is_waiting(&member->run);
    member->read = true;
    if (!waiting && same_row(&member->run, &read->run)) {
        store->tally.unchanged++;
        return;
    }
    Merged merged;
    run_merge(&member->run, &read->run, &merged);
    merged.run.extra = extra_copy(&merged.extra, store->arena);
    records_keep_run(store->catalog->records, member->run.owner->cluster, &merged.run);
    if (merged.dispute)
        add_case(&store->disputed, read, merged.dispute);
    if (merged.clipped)
        add_case(&store->clipped, read, "run");
    if (same_row(&member->run, &merged.run))
        store->tally.unchanged++;
    else
        member->updates++;
    /* A run that is still waiting is written again, to learn when this export last saw it. */
    member->rewritten |= waiting;
    member->disputed |= merged.dispute != NULL;
    job_runs_replace(runs, member, &merged.run);
}

static bool fail_shifted(const Store *store, const Run *stored, const ReadRun *read, GError **error) {
    return fail_at(
        error, store->source->file, read->line,
        "job %u has already been read with times %g hours from these, so one of the two exports was read in the "
        "wrong time zone. This one was read as %s; give the zone that it was printed in with --tz",
        stored->job, (double)ABS(stored->submit - read->run.submit) / HOUR, zone_name(store->source->zone));
}

static bool take_run(Store *store, Target *target, JobRuns *runs, const ReadRun *read, GError **error) {
    const JobRunMatch match = job_runs_match(runs, &read->run);
    if (match.same) {
        merge_into(store, runs, match.same, read);
        return true;
    }
    const JobRun *shifted = match.shifted;
    /* Inside one file, a likeness or two are chance; more are exports from two zones, joined. */
    const bool in_this_file = shifted && (shifted->read || key_of(&read->run) > target->last_before);
    if (shifted && (!in_this_file || (shifted->run.outcome->state == STATE_COMPLETED && ++store->shifted > 2)))
        return fail_shifted(store, &shifted->run, read, error);
    store->tally.added++;
    if (read->run.task == TASK_RANGE)
        g_hash_table_add(store->new_ranges, GUINT_TO_POINTER(read->run.job));
    job_runs_add(runs, &read->run);
    return store_check_doubles(store, target, read, error);
}

static void note_change(Store *store, const Run *run) {
    if (!run || run->start == UNKNOWN)
        return;
    store->changed = (Period){MIN(store->changed.from, run->start), MAX(store->changed.to, run->end)};
    store->earliest_end = MIN(store->earliest_end, run->end);
}

static int compare_rows(const void *first, const void *second) {
    const Run *a = &(*(JobRun *const *)first)->run, *b = &(*(JobRun *const *)second)->run;
    return run_rows_are_in_order(b, a) - run_rows_are_in_order(a, b);
}

/* A run that only follows its job's others changes none of their waits, and its own is known. See RunWatcher. */
static void set_waits(GPtrArray *members, bool are_all) {
    if (members->len > 1)
        g_ptr_array_sort(members, compare_rows);
    Time last_end = UNKNOWN;
    bool only_follow = are_all, has_changed = false;
    for (guint i = 0; i < members->len; i++) {
        JobRun *member = members->pdata[i];
        only_follow &= member->rewritten || !has_changed;
        has_changed |= member->rewritten;
        member->run.queued = run_rows_queued(&member->run, last_end);
        if (!member->absorbed)
            last_end = MAX(last_end, member->run.end);
    }
    for (guint i = 0; !only_follow && i < members->len; i++)
        ((JobRun *)members->pdata[i])->run.queued = UNKNOWN;
}

/* A record counts as an update only if its run ends up other than it was. */
static void count_updates(Store *store, JobRun *member) {
    const bool is_same = member->stored && !member->absorbed && same_row(member->stored, &member->run);
    *(is_same ? &store->tally.unchanged : &store->tally.updated) += member->updates;
    member->rewritten |= !is_same;
}

static bool write_member(Store *store, const JobRun *member, GError **error) {
    if (!member->rewritten)
        return true;
    if (member->stored && !run_rows_remove(store->ledger, store->import, member->stored, member->disputed, error))
        return false;
    note_change(store, member->stored);
    note_change(store, &member->run);
    if (!member->absorbed)
        g_array_append_vals(store->outgoing, &member->run, 1);
    else if (!member->stored)
        store_count_as_known(store);
    return true;
}

/* `reads` have one key, and `runs` holds what the ledger has for it. */
static bool store_job(Store *store, Target *target, JobRuns *runs, ReadRun *const *reads, size_t count,
                      GError **error) {
    /* A record of a wait joins the next run, so the runs are taken first. */
    for (size_t i = 0; i < count; i++)
        if (!job_run_is_waiting(&reads[i]->run) && !take_run(store, target, runs, reads[i], error))
            return false;
    for (size_t i = 0; i < count; i++)
        if (job_run_is_waiting(&reads[i]->run) && !take_run(store, target, runs, reads[i], error))
            return false;
    if (job_runs_settle(runs) && store->overlapped++ == 0)
        store_note(store, reads[0]->line,
                   "two runs of job %u overlap, so the earlier is taken to have ended when the later began",
                   reads[0]->run.job);
    for (guint i = 0; i < runs->all->len; i++)
        count_updates(store, runs->all->pdata[i]);
    set_waits(runs->all, count < MANY_READS || !store->read_in_part);
    for (guint i = 0; i < runs->all->len; i++)
        if (!write_member(store, runs->all->pdata[i], error))
            return false;
    g_ptr_array_set_size(runs->all, 0);
    return true;
}

/* `reads` are one cluster's, in the order of their keys. */
static bool store_sorted(Store *store, Target *target, ReadRun *const *reads, size_t count, GError **error) {
    arena_reset(store->arena);
    g_array_set_size(store->outgoing, 0);
    if (!load_stored(store, target, reads, count, error))
        return false;
    /* Only now, so that an old shape which the stored runs have brought in is not stored a second time. */
    for (size_t i = 0; i < count; i++)
        catalog_adopt(store->catalog, &target->stored->cluster, &reads[i]->run);
    g_autoptr(GPtrArray) members = g_ptr_array_new();
    JobRuns runs = {members, store->arena, store->catalog->records};
    const Run *stored = (const Run *)(void *)store->stored->data;
    const size_t stored_count = store->stored->len;
    for (size_t i = 0, alike = 0, next = 0; i < count; i += alike) {
        const JobKey key = key_of(&reads[i]->run);
        while (next < stored_count && key_of(&stored[next]) < key)
            next++;
        const size_t first = next;
        while (next < stored_count && key_of(&stored[next]) == key)
            next++;
        if (next > first)
            job_runs_load(&runs, stored + first, next - first);
        alike = count_alike(reads + i, count - i);
        if (!store_job(store, target, &runs, reads + i, alike, error))
            return false;
    }
    return catalog_save(store->catalog, store->ledger, store->import, error) &&
           run_rows_insert(store->ledger, store->import, (const Run *)(void *)store->outgoing->data,
                           store->outgoing->len, error);
}

static int compare_keys(const void *first, const void *second) {
    const Run *a = &(*(ReadRun *const *)first)->run, *b = &(*(ReadRun *const *)second)->run;
    return (key_of(a) > key_of(b)) - (key_of(a) < key_of(b));
}

static void observe(Store *store, Run *run) {
    if (run->end == UNKNOWN && run->submit != UNKNOWN)
        run->end = run->start != UNKNOWN ? run->start + run->elapsed : run->submit;
    store->latest = MAX(store->latest, run->end);
    store->has_running |= run_is_open(run) && run_started(run);
}

/* Stores those of `waiting` that name the same cluster as the first, and takes them out. */
static bool store_one_cluster(Store *store, GPtrArray *waiting, const GArray *all, GError **error) {
    const Cluster *given = ((const ReadRun *)waiting->pdata[0])->run.owner->cluster;
    StoredCluster *cluster = store_find_cluster(store, *given, all, error);
    Target *target = cluster ? store_target(store, cluster, error) : NULL;
    if (!target)
        return false;
    g_autoptr(GPtrArray) reads = g_ptr_array_sized_new(waiting->len);
    guint left = 0;
    bool sorted = true;
    for (guint i = 0; i < waiting->len; i++) {
        ReadRun *read = waiting->pdata[i];
        if (i + AHEAD < waiting->len)
            __builtin_prefetch(record_counterpart(((const ReadRun *)waiting->pdata[i + AHEAD])->run.owner));
        if (record_cluster(read->run.owner) != given) {
            waiting->pdata[left++] = read;
            continue;
        }
        observe(store, &read->run);
        sorted = sorted && (reads->len == 0 || compare_keys(&reads->pdata[reads->len - 1], &read) <= 0);
        g_ptr_array_add(reads, read);
    }
    g_ptr_array_set_size(waiting, (gint)left);
    if (!sorted)
        g_ptr_array_sort(reads, compare_keys);
    return store_sorted(store, target, (ReadRun *const *)reads->pdata, reads->len, error);
}

bool store_runs(Store *store, GArray *runs, GError **error) {
    g_autoptr(GPtrArray) waiting = g_ptr_array_sized_new(runs->len);
    for (guint i = 0; i < runs->len; i++)
        g_ptr_array_add(waiting, &g_array_index(runs, ReadRun, i));
    while (waiting->len)
        if (!store_one_cluster(store, waiting, runs, error))
            return false;
    return true;
}
