#include "analyze/schedule/sweep.h"

#define PASSED_OVER UINT32_MAX /* in ModelSweep.running_of */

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

Time sweep_next(const ModelSweep *sweep) {
    const JobRecord *record = sweep->record;
    const Time ready = events_rank(record->readies, sweep->readied);
    const Time start = events_rank(record->starts, sweep->started);
    const Time end = events_rank(record->ends, sweep->ended), change = heap_first_rank(&sweep->state->changes);
    return MIN(MIN(ready, start), MIN(end, change));
}

static void end_running(ModelSweep *sweep, uint32_t running) {
    if (running == PASSED_OVER)
        return;
    if (sweep->watcher)
        sweep->watcher(sweep->state, state_running(sweep->state, running), -1, sweep->data);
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
    if (!model_job_ran_in(job, jobs->period) || (job->end <= next_look && !sweep->watcher))
        return;
    ModelState *state = sweep->state;
    state_place_as_recorded(state, job);
    const uint32_t running = state_start(state, job, job->start + MAX(job->shape->time_limit, 0));
    sweep->running_of[number] = running;
    if (sweep->watcher)
        sweep->watcher(state, state_running(state, running), 1, sweep->data);
}

/* Within one second, jobs end before others start in their place. */
void sweep_advance(ModelSweep *sweep, Time time) {
    const JobRecord *record = sweep->record;
    sweep->arrived->len = 0;
    for (Time now = sweep_next(sweep); now <= time; now = sweep_next(sweep)) {
        state_advance(sweep->state, now);
        while (events_rank(record->ends, sweep->ended) == now)
            end_running(sweep, sweep->running_of[heap_job(record->ends.at[sweep->ended++])]);
        while (events_rank(record->readies, sweep->readied) == now)
            join_queue(sweep, heap_job(record->readies.at[sweep->readied++]));
        while (events_rank(record->starts, sweep->started) == now)
            leave_queue(sweep, job_record_at(record, record->starts, sweep->started++), time);
    }
    state_advance(sweep->state, time);
}

void sweep_finish(ModelSweep *sweep) {
    const Time end = sweep->record->jobs->period.to;
    sweep_advance(sweep, end - 1);
    sweep->state->now = end;
    for (uint32_t i = 0; i < sweep->state->running->len; i++)
        if (state_running(sweep->state, i)->job)
            end_running(sweep, i);
}
