#include "analyze/schedule/sweep.h"

#include "analyze/schedule/heap.h"
#include "core/base/sort.h"

#define PASSED_OVER UINT32_MAX /* in ModelSweep.running_of */

static bool ran_in(const ModelJob *job, Period period) {
    return period_overlap((Period){job->start, job->end}, period) > 0;
}

/* A shape has a twin with unknown GPUs; see record_shelf_without_gpus(). */
static uint64_t kind_key(uint32_t owner, const Shape *shape) {
    return (uint64_t)owner << 33 | (uint64_t)shape->index << 1 | (shape->gpus == UNKNOWN);
}

int64_t job_record_kind(const JobRecord *record, uint32_t owner, const Shape *shape) {
    return numbering_look_up(&record->kinds, &(uint64_t){kind_key(owner, shape)}, 1);
}

JobRecord *job_record_new(const ModelJobs *jobs) {
    JobRecord *record = g_new(JobRecord, 1);
    *record = (JobRecord){jobs, {g_new(uint64_t, jobs->count)}, {g_new(uint64_t, jobs->count)}};
    const Period period = jobs->period;
    for (uint32_t i = 0; i < jobs->count; i++) {
        const ModelJob *job = &jobs->at[i];
        if (model_job_waited_in(job, period) || ran_in(job, period))
            record->starts.at[record->starts.count++] = heap_entry(MAX(job->start, period.from), i);
        if (ran_in(job, period))
            record->ends.at[record->ends.count++] = heap_entry(job->end, i);
    }
    sort_keys_above(record->starts.at, record->starts.count, 32);
    sort_keys_above(record->ends.at, record->ends.count, 32);
    return record;
}

void job_record_find_kinds(JobRecord *record, const Model *model) {
    const ModelJobs *jobs = record->jobs;
    record->readies = (JobEvents){g_renew(uint64_t, record->readies.at, jobs->count + 1)};
    record->kind_of = g_renew(uint32_t, record->kind_of, jobs->count + 1);
    record->examples = g_renew(uint32_t, record->examples, jobs->count + 1);
    numbering_clear(&record->kinds);
    for (uint32_t i = 0; i < jobs->count; i++) {
        const ModelJob *job = &jobs->at[i];
        record->kind_of[i] = NO_KIND;
        if (!model_job_waited_in(job, jobs->period) || !model_may_hold(model, job->owner, job->shape))
            continue;
        const uint32_t next = record->kinds.count;
        record->kind_of[i] = numbering_find(&record->kinds, &(uint64_t){kind_key(job->owner, job->shape)}, 1);
        if (record->kind_of[i] == next)
            record->examples[next] = i;
        record->readies.at[record->readies.count++] = heap_entry(MAX(job->ready, jobs->period.from), i);
    }
    sort_keys_above(record->readies.at, record->readies.count, 32);
}

static void keep_events(JobEvents *events, const bool *of_job) {
    size_t kept = 0;
    for (size_t i = 0; i < events->count; i++)
        if (of_job[heap_job(events->at[i])])
            events->at[kept++] = events->at[i];
    events->count = kept;
}

void job_record_narrow(JobRecord *record, const Model *model) {
    const ModelJobs *jobs = record->jobs;
    g_autofree bool *matters = g_new(bool, jobs->count + 1);
    bool all = true;
    for (uint32_t i = 0; i < jobs->count; i++) {
        matters[i] = model_may_hold(model, jobs->at[i].owner, jobs->at[i].shape);
        all &= matters[i];
    }
    keep_events(&record->starts, matters);
    keep_events(&record->ends, matters);
    if (!all || !record->kind_of)
        job_record_find_kinds(record, model);
}

void job_record_keep_only_kinds(JobRecord *record) {
    g_free(record->readies.at);
    g_free(record->starts.at);
    g_free(record->ends.at);
    g_free(record->kind_of);
    g_free(record->examples);
    *record = (JobRecord){.kinds = record->kinds};
}

void job_record_free(JobRecord *record) {
    if (!record)
        return;
    job_record_keep_only_kinds(record);
    numbering_clear(&record->kinds);
    g_free(record);
}

ModelSweep *sweep_new(const Model *model, const JobRecord *record, SweepWatcher *watcher, void *data) {
    ModelSweep *sweep = g_new(ModelSweep, 1);
    *sweep = (ModelSweep){record,
                          state_new(model),
                          g_new0(WaitingKind, record->kinds.count),
                          g_array_new(false, false, sizeof(uint32_t)),
                          g_array_new(false, false, sizeof(uint32_t)),
                          .running_of = g_new(uint32_t, record->jobs->count),
                          .watcher = watcher,
                          .data = data};
    return sweep;
}

void sweep_free(ModelSweep *sweep) {
    if (!sweep)
        return;
    state_free(sweep->state);
    g_free(sweep->kinds);
    g_array_unref(sweep->waiting);
    g_array_unref(sweep->arrived);
    g_free(sweep->running_of);
    g_free(sweep);
}

static Time time_of(JobEvents events, size_t next) {
    return next < events.count ? heap_rank(events.at[next]) : TIME_MAX;
}

Time sweep_next(const ModelSweep *sweep) {
    const JobRecord *record = sweep->record;
    const Time ready = time_of(record->readies, sweep->readied), start = time_of(record->starts, sweep->started);
    const Time end = time_of(record->ends, sweep->ended), change = state_next_change(sweep->state);
    return MIN(MIN(ready, start), MIN(end, change));
}

static void end_running(ModelSweep *sweep, uint32_t running) {
    if (running == PASSED_OVER)
        return;
    if (sweep->watcher)
        sweep->watcher(sweep->state, &g_array_index(sweep->state->running, RunningJob, running), -1, sweep->data);
    state_end(sweep->state, running);
}

static void join_queue(ModelSweep *sweep, uint32_t job) {
    const uint32_t number = sweep->record->kind_of[job];
    WaitingKind *kind = &sweep->kinds[number];
    if (kind->jobs++ > 0)
        return;
    kind->place = sweep->waiting->len;
    kind->since = (uint32_t)sweep->state->now;
    g_array_append_val(sweep->waiting, number);
    g_array_append_val(sweep->arrived, number);
}

/* Nobody looks at the state before `next_look`, unless there is a watcher. */
static void leave_queue(ModelSweep *sweep, const ModelJob *job, Time next_look) {
    const ModelJobs *jobs = sweep->record->jobs;
    const size_t number = (size_t)(job - jobs->at);
    if (sweep->record->kind_of[number] != NO_KIND) {
        WaitingKind *kind = &sweep->kinds[sweep->record->kind_of[number]];
        if (--kind->jobs == 0) {
            const uint32_t last = g_array_index(sweep->waiting, uint32_t, --sweep->waiting->len);
            g_array_index(sweep->waiting, uint32_t, kind->place) = last;
            sweep->kinds[last].place = kind->place;
        }
    }
    sweep->running_of[number] = PASSED_OVER;
    if (!ran_in(job, jobs->period) || (job->end <= next_look && !sweep->watcher))
        return;
    ModelState *state = sweep->state;
    state_place_as_recorded(state, job);
    const uint32_t running = state_start(state, job, job->start + MAX(job->shape->time_limit, 0));
    sweep->running_of[number] = running;
    if (sweep->watcher)
        sweep->watcher(state, &g_array_index(state->running, RunningJob, running), 1, sweep->data);
}

/* Within one second, jobs end before others start in their place. */
void sweep_advance(ModelSweep *sweep, Time time) {
    const JobRecord *record = sweep->record;
    sweep->arrived->len = 0;
    for (Time now = sweep_next(sweep); now <= time; now = sweep_next(sweep)) {
        state_advance(sweep->state, now);
        while (time_of(record->ends, sweep->ended) == now)
            end_running(sweep, sweep->running_of[heap_job(record->ends.at[sweep->ended++])]);
        while (time_of(record->readies, sweep->readied) == now)
            join_queue(sweep, heap_job(record->readies.at[sweep->readied++]));
        while (time_of(record->starts, sweep->started) == now)
            leave_queue(sweep, job_record_at(record, record->starts, sweep->started++), time);
    }
    state_advance(sweep->state, time);
}

void sweep_finish(ModelSweep *sweep) {
    const Time end = sweep->record->jobs->period.to;
    sweep_advance(sweep, end - 1);
    sweep->state->now = end;
    for (uint32_t i = 0; i < sweep->state->running->len; i++)
        if (g_array_index(sweep->state->running, RunningJob, i).job)
            end_running(sweep, i);
}
