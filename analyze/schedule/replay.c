/* Slurm has two schedulers, and so has the model. The main one runs after each change, and in each queue goes no
 * further than the first job that does not fit. The backfill one runs at intervals and goes on past such jobs, keeping
 * room for them (backfill.h). LSF's one scheduler goes on past them and keeps no room. */
#include "analyze/schedule/replay.h"

#include "analyze/schedule/backfill.h"
#include "analyze/schedule/pace.h"

/* Slurm's defaults: bf_interval, bf_max_job_test and bf_max_job_array_resv. */
enum { BACKFILL_INTERVAL = 30, BACKFILL_JOBS = 500, BACKFILL_JOBS_OF_A_LINE = 20 };

/* Slurm's backfill stops after bf_max_time. The model's goes on, but after this many steps it keeps no more room. */
enum { PLANNING_STEPS = 20000 };

/* Putting one line in its place takes about as long as this many steps of a search. */
enum { STEPS_A_LINE = 4 };

typedef struct {
    JobHeap jobs;    /* ranked by when they became ready or, without rules, by their real start */
    uint32_t passed; /* how many of them this pass has gone past */
    bool listed;     /* in Replay.active */
} WaitingLine;

/* One of the two schedulers. */
typedef struct {
    Time due; /* TIME_MAX while nothing has changed */
    Time allowed;
    Pace pace;
} ReplayPass;

typedef struct {
    ReplaySetup setup;
    const ModelJob *jobs;
    uint32_t *starts;
    ModelState *state;
    Priorities *priorities;
    Backfill *backfill;
    size_t arrived;   /* of JobArrivals.timed */
    JobHeap released; /* followers whose time is known */
    JobHeap pinned;   /* jobs that keep their real start */
    JobHeap ends;     /* of positions in ModelState.running */
    WaitingLine *lines;
    GArray *active; /* of uint32_t: the lines that may have jobs */
    int64_t waiting, unfit;
    ReplayPass main, deep;
    /* In one pass: */
    JobHeap order;    /* the first job of each line */
    GArray *passed;   /* of entries taken from their lines */
    guint planned;    /* how many of those room has been kept for */
    int64_t planning; /* the steps that this has taken */
    bool *barred;     /* by group */
    bool *queue_open; /* by queue: it has jobs, and none has been found not to fit */
    int64_t open_queues;
} Replay;

/* From 0 to 1, and the same whenever `seed` and `number` are (SplitMix64). */
static double chance(uint32_t seed, uint32_t number) {
    uint64_t bits = ((uint64_t)seed << 32 | number) + UINT64_C(0x9E3779B97F4A7C15);
    bits = (bits ^ bits >> 30) * UINT64_C(0xBF58476D1CE4E5B9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94D049BB133111EB);
    return (double)((bits ^ bits >> 31) >> 11) * 0x1p-53;
}

static int64_t length_of(const Replay *replay, uint32_t job) {
    const int64_t seconds = replay->jobs[job].end - replay->jobs[job].start;
    if (replay->setup.seed == 0 || seconds == 0)
        return seconds;
    const double most = 1 + (double)seconds / 100;
    return seconds + llround(most * (2 * chance(replay->setup.seed, job) - 1));
}

static void release_followers(Replay *replay, uint32_t job, Time end) {
    const JobEvents followers = replay->setup.arrivals->followers;
    for (size_t i = events_from(followers, job); events_rank(followers, i) == job; i++) {
        const ModelJob *follower = &replay->jobs[heap_job(followers.at[i])];
        const Time ready = end + follower->ready - replay->jobs[job].end;
        heap_push(&replay->released, heap_entry(MAX(ready, follower->queued), heap_job(followers.at[i])));
    }
}

/* On ModelState.portions. */
static void start_job(Replay *replay, uint32_t number, Time start, Time end, Time due) {
    const ModelJob *job = &replay->jobs[number];
    replay->starts[number] = (uint32_t)start;
    const uint32_t running = state_start(replay->state, job, due);
    heap_push(&replay->ends, heap_entry(end + replay->setup.model->lag, running));
    if (replay->backfill)
        backfill_note_start(replay->backfill, running);
    if (replay->priorities)
        priorities_count(replay->priorities, job, start, replay->state->now, 1);
    release_followers(replay, number, end);
}

static void start_pinned(Replay *replay, uint32_t number) {
    const ModelJob *job = &replay->jobs[number];
    const int64_t limit = state_need(replay->state, job).until - replay->state->now;
    const Time start = job->start < replay->setup.model->jobs->period.from ? job->start : replay->state->now;
    state_place_as_recorded(replay->state, job);
    start_job(replay, number, start, start + job->end - job->start, start + limit);
}

static void end_job(Replay *replay, uint32_t running) {
    const ModelJob *job = state_running(replay->state, running)->job;
    if (replay->priorities)
        priorities_count(replay->priorities, job, replay->starts[job - replay->jobs], replay->state->now, -1);
    state_end(replay->state, running);
}

static void arrive(Replay *replay, uint64_t entry) {
    const uint32_t number = heap_job(entry);
    const ModelJob *job = &replay->jobs[number];
    const JobNeed need = state_need(replay->state, job);
    const bool stays =
        job->start < replay->setup.model->jobs->period.from || (job->flags & MODEL_JOB_RESERVED) || need.room.cpus == 0;
    if (stays || !state_could_fit(replay->state, &need, false)) {
        replay->unfit += !stays;
        heap_push(&replay->pinned, heap_entry(job->start, number));
        return;
    }
    const uint32_t line_number = replay->setup.arrivals->line_of[number];
    WaitingLine *line = &replay->lines[line_number];
    heap_push(&line->jobs, replay->priorities ? entry : heap_entry(job->start, number));
    replay->waiting++;
    if (!line->listed)
        g_array_append_val(replay->active, line_number);
    line->listed = true;
}

static void put_in_order(Replay *replay, const WaitingLine *line) {
    if (line->jobs.count == 0)
        return;
    uint64_t entry = line->jobs.at[0];
    const uint32_t job = heap_job(entry);
    if (replay->priorities)
        entry = heap_entry(priorities_rank(replay->priorities, &replay->jobs[job], heap_rank(entry)), job);
    heap_push(&replay->order, entry);
    replay->state->steps += STEPS_A_LINE;
}

static void begin_pass(Replay *replay) {
    const Model *model = replay->setup.model;
    memset(replay->barred, 0, model->groups->len * sizeof(bool));
    memset(replay->queue_open, 0, model->queues->len * sizeof(bool));
    replay->order.count = 0;
    replay->open_queues = 0;
    guint kept = 0;
    for (guint i = 0; i < replay->active->len; i++) {
        const uint32_t number = g_array_index(replay->active, uint32_t, i);
        WaitingLine *line = &replay->lines[number];
        line->passed = 0;
        line->listed = line->jobs.count > 0;
        if (!line->listed)
            continue;
        g_array_index(replay->active, uint32_t, kept++) = number;
        const uint32_t owner = replay->jobs[heap_job(line->jobs.at[0])].owner;
        bool *open = &replay->queue_open[model->owners[owner].queue];
        if (!*open && !state_queue_has_cpus(replay->state, owner))
            continue;
        replay->open_queues += !*open;
        *open = true;
        put_in_order(replay, line);
    }
    replay->active->len = kept;
}

static WaitingLine *line_of(const Replay *replay, uint32_t job) {
    return &replay->lines[replay->setup.arrivals->line_of[job]];
}

/* The first job of its line, which state_place() has placed. */
static void start_first(Replay *replay, uint32_t job, const JobNeed *need) {
    WaitingLine *line = line_of(replay, job);
    heap_pop(&line->jobs);
    replay->waiting--;
    const Time now = replay->state->now;
    start_job(replay, job, now, now + length_of(replay, job), need->until);
    put_in_order(replay, line);
}

static void close_queue(Replay *replay, uint32_t owner) {
    const Model *model = replay->setup.model;
    const GArray *groups = model_queue_of(model, owner)->groups;
    for (guint i = 0; i < groups->len; i++)
        replay->barred[g_array_index(groups, uint32_t, i)] = true;
    replay->queue_open[model->owners[owner].queue] = false;
    replay->open_queues--;
}

static int64_t backfill_interval(const Model *model) {
    return model->scheduling.backfill_interval > 0 ? model->scheduling.backfill_interval : BACKFILL_INTERVAL;
}

/* A job that is held by a limit, a licence or closed nodes holds up no other. On a large cluster the budget allows
 * fewer backfill passes than there really were, and this pass fills gaps in their place, by the last one's plans. */
static void main_pass(Replay *replay) {
    ModelState *state = replay->state;
    const bool fills_gaps = replay->backfill && replay->deep.allowed > state->now + backfill_interval(state->model);
    while (replay->order.count > 0 && (replay->open_queues > 0 || fills_gaps)) {
        const uint32_t number = heap_job(heap_pop(&replay->order));
        const ModelJob *job = &replay->jobs[number];
        const bool open = replay->queue_open[state->model->owners[job->owner].queue];
        state->steps += STEPS_A_LINE;
        if ((!open && !fills_gaps) || state_limit_reached(state, job) != UNKNOWN)
            continue;
        JobNeed need = state_need(state, job);
        need.first = true;
        if (open && state_place(state, &need, replay->barred)) {
            start_first(replay, number, &need);
            continue;
        }
        if (open && state_could_fit(state, &need, true))
            close_queue(replay, job->owner);
        need.first = false;
        if (fills_gaps && state_place(state, &need, NULL))
            start_first(replay, number, &need);
    }
}

/* Room is kept for the jobs that were passed only once a later one could otherwise take it. */
static bool fits_among_plans(Replay *replay, const JobNeed *need) {
    ModelState *state = replay->state;
    if (!state_place(state, need, NULL))
        return false;
    if (!replay->backfill || replay->planned == replay->passed->len || replay->planning > PLANNING_STEPS)
        return true;
    for (; replay->planned < replay->passed->len && replay->planning <= PLANNING_STEPS; replay->planned++) {
        const int64_t steps = state->steps;
        const ModelJob *job = &replay->jobs[heap_job(g_array_index(replay->passed, uint64_t, replay->planned))];
        const JobNeed earlier = state_need(state, job);
        if (state_limit_reached(state, job) == UNKNOWN)
            backfill_plan(replay->backfill, &earlier);
        replay->planning += state->steps - steps;
    }
    return state_place(state, need, NULL);
}

/* Whether the next job of the line is worth a look, after one of `shape` could not start. */
static bool goes_on(const Replay *replay, const WaitingLine *line, const Shape *shape, int64_t limit) {
    if (line->jobs.count == 0 || line->passed >= BACKFILL_JOBS_OF_A_LINE)
        return false;
    if (limit == UNKNOWN && replay->backfill)
        return true;
    if (limit != UNKNOWN && model_limit(replay->setup.model, (size_t)limit)->measure == OF_JOBS)
        return false;
    return replay->jobs[heap_job(line->jobs.at[0])].shape != shape;
}

static void deep_pass(Replay *replay) {
    ModelState *state = replay->state;
    int64_t depth = INT64_MAX;
    if (replay->backfill) {
        depth = state->model->scheduling.backfill_jobs > 0 ? state->model->scheduling.backfill_jobs : BACKFILL_JOBS;
        backfill_forget(replay->backfill);
    }
    while (replay->order.count > 0 && depth > 0) {
        const uint32_t number = heap_job(heap_pop(&replay->order));
        const ModelJob *job = &replay->jobs[number];
        const int64_t limit = state_limit_reached(state, job);
        const JobNeed need = state_need(state, job);
        state->steps += (int64_t)2 * STEPS_A_LINE;
        if (limit == UNKNOWN && fits_among_plans(replay, &need)) {
            start_first(replay, number, &need);
            continue;
        }
        WaitingLine *line = line_of(replay, number);
        g_array_append_vals(replay->passed, &(uint64_t){heap_pop(&line->jobs)}, 1);
        line->passed++;
        if (limit == UNKNOWN)
            depth--;
        if (goes_on(replay, line, job->shape, limit))
            put_in_order(replay, line);
    }
    for (guint i = 0; i < replay->passed->len; i++) {
        const uint64_t entry = g_array_index(replay->passed, uint64_t, i);
        heap_push(&line_of(replay, heap_job(entry))->jobs, entry);
    }
    replay->passed->len = replay->planned = 0;
    replay->planning = 0;
    if (replay->backfill)
        backfill_end_pass(replay->backfill);
}

static void run_if_due(Replay *replay, ReplayPass *pass, void (*go_through)(Replay *)) {
    const Time now = replay->state->now;
    if (pass->due > now)
        return;
    const int64_t steps = replay->state->steps;
    if (replay->priorities)
        priorities_advance(replay->priorities, now);
    begin_pass(replay);
    go_through(replay);
    pass->allowed = pace_spend(&pass->pace, now, (double)(replay->state->steps - steps));
    pass->due = TIME_MAX;
}

/* After a change. */
static void call_passes(Replay *replay) {
    const Model *model = replay->setup.model;
    const Time now = replay->state->now;
    if (replay->waiting == 0) {
        replay->main.due = replay->deep.due = TIME_MAX;
        return;
    }
    if (!model->holds_room) {
        replay->deep.due = MAX(now, replay->deep.allowed);
        return;
    }
    replay->main.due = MAX(now, replay->main.allowed);
    if (!replay->backfill || replay->deep.due < TIME_MAX)
        return;
    const int64_t interval = backfill_interval(model);
    const Time from = MAX(now, replay->deep.allowed);
    const Time phase = (Time)(chance(replay->setup.seed, UINT32_MAX) * (double)interval);
    replay->deep.due = from + interval - 1 - (from + phase) % interval;
}

static Time next_arrival(const Replay *replay) {
    return events_rank(replay->setup.arrivals->timed, replay->arrived);
}

static Time next_change(const Replay *replay) {
    const Time arrival = MIN(next_arrival(replay), heap_first_rank(&replay->released));
    const Time job = MIN(heap_first_rank(&replay->pinned), heap_first_rank(&replay->ends));
    const Time node = replay->waiting > 0 ? heap_first_rank(&replay->state->changes) : TIME_MAX;
    return MIN(arrival, MIN(job, node));
}

static void take_changes(Replay *replay, Time now) {
    while (heap_is_due(&replay->ends, now))
        end_job(replay, heap_job(heap_pop(&replay->ends)));
    while (next_arrival(replay) <= now)
        arrive(replay, replay->setup.arrivals->timed.at[replay->arrived++]);
    while (heap_is_due(&replay->released, now))
        arrive(replay, heap_pop(&replay->released));
    while (heap_is_due(&replay->pinned, now))
        start_pinned(replay, heap_job(heap_pop(&replay->pinned)));
    call_passes(replay);
}

static void run_to_the_end(Replay *replay) {
    for (;;) {
        const Time change = next_change(replay), pass = MIN(replay->main.due, replay->deep.due);
        if (MIN(change, pass) >= TIME_MAX)
            return;
        const Time now = MAX(MIN(change, pass), replay->state->now);
        state_advance(replay->state, now);
        if (replay->priorities && replay->waiting > 0)
            priorities_advance(replay->priorities, now);
        if (change <= now)
            take_changes(replay, now);
        run_if_due(replay, &replay->main, main_pass);
        if (replay->waiting > 0)
            run_if_due(replay, &replay->deep, deep_pass);
        else
            replay->deep.due = TIME_MAX;
    }
}

int64_t replay_run(const ReplaySetup *setup, uint32_t *starts) {
    const Model *model = setup->model;
    const ModelJobs *jobs = model->jobs;
    for (uint32_t i = 0; i < jobs->count; i++)
        starts[i] = jobs->at[i].start;
    g_autoptr(ModelState) state = state_new(model);
    g_autoptr(Priorities) priorities =
        setup->rules ? priorities_new(setup->rules, chance(setup->seed, UINT32_MAX - 1)) : NULL;
    g_autoptr(Backfill) backfill = model->holds_room && model->scheduling.backfill != 0 ? backfill_new(state) : NULL;
    g_autofree WaitingLine *lines = g_new0(WaitingLine, setup->arrivals->lines);
    g_autoptr(GArray) active = g_array_new(false, false, sizeof(uint32_t));
    g_autoptr(GArray) passed = g_array_new(false, false, sizeof(uint64_t));
    g_autofree bool *barred = g_new(bool, model->groups->len + 1), *queue_open = g_new(bool, model->queues->len + 1);
    const ReplayPass quick = {TIME_MAX, 0, pace_new(jobs->period, 3e6 + 40.0 * jobs->count)};
    const ReplayPass deep = {TIME_MAX, 0, pace_new(jobs->period, 3e6 + 20.0 * jobs->count)};
    Replay replay = {*setup,
                     jobs->at,
                     starts,
                     state,
                     priorities,
                     backfill,
                     .lines = lines,
                     .active = active,
                     .main = quick,
                     .deep = deep,
                     .passed = passed,
                     .barred = barred,
                     .queue_open = queue_open};
    run_to_the_end(&replay);
    for (uint32_t i = 0; i < setup->arrivals->lines; i++)
        g_free(lines[i].jobs.at);
    g_free(replay.released.at);
    g_free(replay.pinned.at);
    g_free(replay.ends.at);
    g_free(replay.order.at);
    return replay.unfit + replay.waiting;
}
