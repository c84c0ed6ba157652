#include "analyze/schedule/prediction.h"

#include "analyze/measure/sums.h"
#include "analyze/schedule/replay.h"
#include "analyze/schedule/stretches.h"
#include "analyze/schedule/survey.h"

/* A replay that puts more than this part of the waiting in the wrong project, or adds or loses it, predicts nothing. */
#define MISPLACED_MOST 0.5

/* A stretch starts from the record again, so a short one would hide what a change does over time. */
#define SHORTEST_STRETCH (7 * DAY)

#define NOT_COUNTED UINT32_MAX

typedef struct {
    uint32_t job;
    const Shape *shape;
} AdvisedJob;

/* Seconds from being ready to starting, summed over one project's jobs. */
typedef struct {
    double recorded, replayed;
} ProjectWaits;

typedef struct {
    Prediction *prediction;
    const PredictionQuery *query;
    const Capacities *capacities;
    Grouping *projects;
    GArray *project_waits; /* of ProjectWaits */
    double jobs, cycles;   /* all that started, and the sum of Model.cycle over them */
    GPtrArray *proposed;   /* of one cluster, by scenario: the Capacities with its proposal, or NULL */
    /* Of one stretch: */
    Period period;
    GArray *group_of;   /* of uint32_t, by job */
    GArray *advised;    /* of AdvisedJob, for the scenario with advice */
    GHashTable *shapes; /* owns theirs */
} Predictor;

/* One stretch, ready to be replayed. */
typedef struct {
    ModelJobs *jobs;
    const Model *model;
    const JobArrivals *arrivals;
    const PriorityRules *rules;
    bool by_real_order; /* the rules do not reproduce the record, and the real order comes nearer */
    int replays;
    /* Of the latest replay: */
    uint32_t *starts;
    int64_t unfit;
    bool has_first; /* it is the first of those of what really happened, which need not be run again */
} ReplayStretch;

static guint shape_hash(const void *data) {
    const Shape *shape = data;
    return (guint)(((int64_t)shape->index * 31 + shape->cpus) * 31 + shape->mem_bytes / MIB);
}

static gboolean shapes_equal(const void *first, const void *second) {
    const Shape *a = first, *b = second;
    return a->index == b->index && a->cpus == b->cpus && a->nodes == b->nodes && a->mem_bytes == b->mem_bytes &&
           a->gpus == b->gpus;
}

static int64_t at_most(int64_t asked, int64_t advised) {
    return advised == UNKNOWN ? asked : MIN(asked, advised);
}

static void advise(Predictor *predictor, const Advice *advice, const Run *run) {
    if (waste_whole_nodes(advice->waste, run))
        return;
    const Request request = advice_request_for(advice, run);
    Shape shape = *run->shape;
    shape.cpus = at_most(shape.cpus, request.cpus);
    shape.nodes = at_most(shape.nodes, request.nodes);
    shape.mem_bytes = at_most(shape.mem_bytes, request.mem_bytes);
    shape.gpus = at_most(shape.gpus, request.gpus);
    if (shapes_equal(&shape, run->shape))
        return;
    shape.billing = UNKNOWN;
    if (!g_hash_table_contains(predictor->shapes, &shape))
        g_hash_table_add(predictor->shapes, g_memdup2(&shape, sizeof shape));
    const AdvisedJob job = {predictor->group_of->len, g_hash_table_lookup(predictor->shapes, &shape)};
    g_array_append_val(predictor->advised, job);
}

static bool starts_in(const ModelJob *job, Period period) {
    return model_job_started(job) && period_holds(period, job->start);
}

/* A ModelJobHook. */
static void note_job(const Run *run, ModelJob *job, void *data) {
    Predictor *predictor = data;
    Prediction *prediction = predictor->prediction;
    uint32_t group = NOT_COUNTED;
    if (model_job_started(job) && period_holds(predictor->period, run->start) &&
        filter_passes(prediction->scope.filter, run)) {
        const size_t slice = slices_find(grouping_slices(prediction->grouping), run->start);
        group = (uint32_t)grouping_find(prediction->grouping, &(Observation){run}, slice);
        g_array_set_size(prediction->jobs, (guint)grouping_count(prediction->grouping));
        g_array_index(prediction->jobs, int64_t, group)++;
        for (size_t i = 0; i < predictor->query->count; i++)
            if (predictor->query->scenarios[i].advice)
                advise(predictor, predictor->query->scenarios[i].advice, run);
    }
    g_array_append_val(predictor->group_of, group);
}

static Time end_of(const ReplayStretch *stretch, uint32_t job) {
    return (Time)stretch->starts[job] + stretch->jobs->at[job].end - stretch->jobs->at[job].start;
}

static void measure_peaks(const Predictor *predictor, const ReplayStretch *stretch, PredictedCase *of) {
    g_autofree uint64_t *starts = g_new(uint64_t, stretch->jobs->count), *ends = g_new(uint64_t, stretch->jobs->count);
    size_t count = 0;
    for (uint32_t i = 0; i < stretch->jobs->count; i++) {
        const uint32_t group = g_array_index(predictor->group_of, uint32_t, i);
        if (group == NOT_COUNTED)
            continue;
        starts[count] = heap_entry(stretch->starts[i], group);
        ends[count++] = heap_entry(end_of(stretch, i), group);
    }
    sort_keys_above(starts, count, 32);
    sort_keys_above(ends, count, 32);
    g_autofree int64_t *running = g_new0(int64_t, of->groups->len);
    for (size_t started = 0, ended = 0; started < count; started++) {
        for (; ended < count && heap_rank(ends[ended]) <= heap_rank(starts[started]); ended++)
            running[heap_job(ends[ended])]--;
        const uint32_t number = heap_job(starts[started]);
        PredictedGroup *group = &g_array_index(of->groups, PredictedGroup, number);
        running[number]++;
        group->peak = MAX(group->peak, running[number]);
    }
}

/* Adds the replay that `stretch->starts` holds, which is the `nth` of `replays`. */
static void measure(const Predictor *predictor, const ReplayStretch *stretch, int nth, int replays, PredictedCase *of) {
    g_array_set_size(of->groups, predictor->prediction->jobs->len);
    for (uint32_t i = 0; i < stretch->jobs->count; i++) {
        const uint32_t number = g_array_index(predictor->group_of, uint32_t, i);
        if (number == NOT_COUNTED)
            continue;
        PredictedGroup *group = &g_array_index(of->groups, PredictedGroup, number);
        const ModelJob *job = &stretch->jobs->at[i];
        const Period ran = {stretch->starts[i], end_of(stretch, i)};
        for (int slot = nth; slot < PREDICTION_REPLAYS; slot += replays)
            group->waited[slot] += (double)(ran.from - job->queued);
        const double seconds = (double)period_overlap(ran, predictor->prediction->scope.period) / replays;
        group->cpu_seconds += seconds * (double)MAX(job->shape->cpus, 0);
        group->gpu_seconds += seconds * (double)MAX(job->shape->gpus, 0);
        if (nth > 0)
            continue;
        const Time first = MAX(job->queued, predictor->prediction->scope.period.from);
        group->error += fabs((double)(ran.from - job->start));
        group->span.from = group->span.to == 0 ? first : MIN(group->span.from, first);
        group->span.to = MAX(group->span.to, ran.to);
    }
    if (nth == 0)
        measure_peaks(predictor, stretch, of);
}

static void add_capacity(const Model *model, PredictedCase *of) {
    const Room size = model_size(model);
    const double seconds = (double)(model->jobs->period.to - model->jobs->period.from);
    of->cpu_seconds += seconds * (double)size.cpus;
    of->gpu_seconds += seconds * (double)size.gpus;
}

/* Adds the replay that `stretch->starts` holds to `waits`, with a weight. */
static void add_project_waits(const Predictor *predictor, const ReplayStretch *stretch, double weight, GArray *waits) {
    const ModelJobs *jobs = stretch->jobs;
    for (uint32_t i = 0; i < jobs->count; i++) {
        const ModelJob *job = &jobs->at[i];
        if (!starts_in(job, jobs->period))
            continue;
        const size_t project = grouping_find_owner(predictor->projects, jobs->owners[job->owner], 0);
        if (project >= waits->len)
            g_array_set_size(waits, (guint)project + 1);
        const Time from = MAX(job->ready, jobs->period.from);
        g_array_index(waits, ProjectWaits, project).recorded += weight * (double)(job->start - from);
        g_array_index(waits, ProjectWaits, project).replayed += weight * (double)(stretch->starts[i] - from);
    }
}

/* Sets *sum, and returns the seconds that are misplaced. */
static double sum_project_waits(const GArray *waits, ProjectWaits *sum) {
    double misplaced = 0;
    *sum = (ProjectWaits){0};
    for (guint i = 0; i < waits->len; i++) {
        const ProjectWaits *project = &g_array_index(waits, ProjectWaits, i);
        sum->recorded += project->recorded;
        sum->replayed += project->replayed;
        misplaced += fabs(project->replayed - project->recorded);
    }
    return misplaced;
}

/* In one replay, as a part of the recorded waiting. */
static double misplaced_by(const Predictor *predictor, ReplayStretch *stretch, const PriorityRules *rules) {
    stretch->unfit = replay_run(&(ReplaySetup){stretch->model, stretch->arrivals, rules}, stretch->starts);
    g_autoptr(GArray) waits = g_array_new(false, true, sizeof(ProjectWaits));
    add_project_waits(predictor, stretch, 1, waits);
    ProjectWaits sum;
    const double misplaced = sum_project_waits(waits, &sum);
    return misplaced / fmax(sum.recorded, 1);
}

static bool real_order_is_nearer(const Predictor *predictor, ReplayStretch *stretch) {
    const double by_rules = misplaced_by(predictor, stretch, stretch->rules);
    const bool nearer = by_rules > MISPLACED_MOST / 2 && misplaced_by(predictor, stretch, NULL) < by_rules;
    stretch->has_first = nearer || by_rules <= MISPLACED_MOST / 2;
    return nearer;
}

static bool has_jobs_in(const Model *model, const char *queue) {
    for (guint i = 0; i < model->queues->len; i++)
        if (g_str_equal(model_queue(model, i)->name, queue))
            return true;
    return false;
}

static void replay_case(Predictor *predictor, ReplayStretch *stretch, const Model *model, const PriorityRules *rules,
                        PredictedCase *of) {
    for (int nth = 0; nth < stretch->replays; nth++) {
        const ReplaySetup setup = {model, stretch->arrivals, stretch->by_real_order ? NULL : rules, (uint32_t)nth};
        if (!stretch->has_first)
            stretch->unfit = replay_run(&setup, stretch->starts);
        stretch->has_first = false;
        if (nth == 0)
            of->unfit += stretch->unfit;
        measure(predictor, stretch, nth, stretch->replays, of);
        if (of == &predictor->prediction->actual)
            add_project_waits(predictor, stretch, 1.0 / stretch->replays, predictor->project_waits);
    }
    add_capacity(model, of);
    if (model->not_added && has_jobs_in(model, model->not_added))
        of->not_added = model->not_added;
}

static void swap_advised(const Predictor *predictor, ModelJobs *jobs) {
    for (guint i = 0; i < predictor->advised->len; i++) {
        AdvisedJob *advised = &g_array_index(predictor->advised, AdvisedJob, i);
        const Shape *shape = jobs->at[advised->job].shape;
        jobs->at[advised->job].shape = advised->shape;
        advised->shape = shape;
    }
}

static unsigned lacks_of(const ReplayStretch *stretch) {
    const Model *model = stretch->model;
    const ModelJobs *jobs = stretch->jobs;
    unsigned lacks = 0;
    for (guint i = 0; i < model->nodes->len; i++)
        if (!model_node(model, i)->name)
            lacks |= model_node(model, i)->assumed ? LACKS_CAPACITY : LACKS_NODES;
    for (guint i = 0; !lacks && i < jobs->hosts->len; i++)
        if (model->node_of_host[i] == UNKNOWN)
            lacks |= LACKS_SOME_NODES;
    for (guint i = 0; i < model->limits->len; i++)
        if (model_limit(model, i)->category == WAIT_LICENSE && model_limit(model, i)->status != LIMIT_IMPORTED)
            lacks |= LACKS_LICENCES;
    uint32_t unlimited = 0;
    for (uint32_t i = 0; i < jobs->count; i++)
        unlimited += jobs->at[i].shape->time_limit == UNKNOWN;
    if (model->holds_room && unlimited > jobs->count / 2)
        lacks |= LACKS_TIME_LIMITS;
    if (priority_rules_accounts(stretch->rules) == 0 && model->scheduling.multifactor != 0)
        lacks |= LACKS_SHARES;
    if (!priority_rules_have_weights(stretch->rules))
        lacks |= LACKS_WEIGHTS;
    if (!model->limits_known)
        lacks |= LACKS_LIMITS;
    if (!model->outages_known)
        lacks |= LACKS_OUTAGES;
    return lacks;
}

/* The model and rules of one Scenario; NULL where they are the ledger's. */
typedef struct {
    Model *model;
    PriorityRules *rules;
} ScenarioModel;

static void scenario_model_clear(void *data) {
    ScenarioModel *changed = data;
    priority_rules_free(changed->rules);
    model_free(changed->model);
}

static GArray *model_scenarios(const Predictor *predictor, const ReplayStretch *stretch, GError **error) {
    g_autoptr(GArray) models = g_array_new(false, true, sizeof(ScenarioModel));
    g_array_set_clear_func(models, scenario_model_clear);
    g_array_set_size(models, (guint)predictor->query->count);
    for (guint i = 0; i < models->len; i++) {
        const Scenario *scenario = &predictor->query->scenarios[i];
        ScenarioModel *changed = &g_array_index(models, ScenarioModel, i);
        if (!scenario->proposal && !scenario->additions)
            continue;
        const Capacities *capacities = scenario->proposal ? predictor->proposed->pdata[i] : predictor->capacities;
        changed->model = model_new(stretch->model->scope, stretch->jobs, capacities, stretch->model->moment,
                                   scenario->additions, error);
        if (!changed->model)
            return NULL;
        model_adopt(changed->model, stretch->model);
        if (!scenario->proposal)
            continue;
        changed->rules = priority_rules_new(changed->model, error);
        if (!changed->rules)
            return NULL;
    }
    return g_steal_pointer(&models);
}

static bool replay_stretch(Predictor *predictor, ReplayStretch *stretch, GError **error) {
    Prediction *prediction = predictor->prediction;
    g_autoptr(GArray) models = model_scenarios(predictor, stretch, error);
    if (!models)
        return false;
    bool tries_priorities = false;
    for (guint i = 0; i < models->len; i++) {
        const PriorityRules *rules = g_array_index(models, ScenarioModel, i).rules;
        if (!rules)
            continue;
        tries_priorities |= priority_rules_differ(rules, stretch->rules);
        prediction->new_accounts = priority_rules_accounts(rules) - priority_rules_accounts(stretch->rules);
    }
    const unsigned lacks = lacks_of(stretch);
    prediction->lacks |= lacks;
    /* Other shares cannot be set against shares that are not known. */
    if (tries_priorities && (lacks & LACKS_SHARES))
        prediction->trusted = false;
    prediction->replays = MIN(prediction->replays, stretch->replays);

    for (uint32_t i = 0; i < stretch->jobs->count; i++) {
        const ModelJob *job = &stretch->jobs->at[i];
        stretch->starts[i] = job->start;
        if (!starts_in(job, predictor->period))
            continue;
        predictor->jobs++;
        predictor->cycles += (double)stretch->model->cycle;
    }
    measure(predictor, stretch, 0, 1, &prediction->recorded);
    stretch->by_real_order = !tries_priorities && real_order_is_nearer(predictor, stretch);
    prediction->by_real_order |= stretch->by_real_order;
    replay_case(predictor, stretch, stretch->model, stretch->rules, &prediction->actual);
    for (guint i = 0; i < models->len; i++) {
        const ScenarioModel *changed = &g_array_index(models, ScenarioModel, i);
        if (predictor->query->scenarios[i].advice)
            swap_advised(predictor, stretch->jobs);
        replay_case(predictor, stretch, changed->model ? changed->model : stretch->model,
                    changed->rules ? changed->rules : stretch->rules, &prediction->cases[i]);
        if (predictor->query->scenarios[i].advice)
            swap_advised(predictor, stretch->jobs);
    }
    return true;
}

/* Each divides PREDICTION_REPLAYS. Chance evens out over many jobs, so they need fewer. */
static int replays_for(const PredictionQuery *query, uint32_t jobs) {
    const double work = (double)jobs * (double)(query->count + 1);
    if (work <= 2e4)
        return PREDICTION_REPLAYS;
    if (work <= 1e5)
        return 6;
    return work <= 4e5 ? 3 : 2;
}

static bool add_stretch(Predictor *predictor, const Cluster *cluster, ModelStretch when, GError **error) {
    const Scope *scope = &predictor->prediction->scope;
    predictor->period = when.period;
    predictor->group_of->len = predictor->advised->len = 0;
    g_autoptr(ModelJobs) jobs = model_jobs_new(scope, cluster, when.period, note_job, predictor, error);
    if (!jobs || jobs->count == 0)
        return jobs != NULL;
    g_autoptr(Model) model = model_new(scope, jobs, predictor->capacities, when.moment, NULL, error);
    if (!model)
        return false;
    JobRecord *record = job_record_new(jobs);
    model_survey(model, record);
    job_record_free(record);
    g_autoptr(PriorityRules) rules = priority_rules_new(model, error);
    if (!rules)
        return false;
    g_autoptr(JobArrivals) arrivals = arrivals_new(jobs, model->cycle);
    g_autofree uint32_t *starts = g_new(uint32_t, jobs->count);
    ReplayStretch stretch = {jobs,  model, arrivals, rules, .replays = replays_for(predictor->query, jobs->count),
                             starts};
    return replay_stretch(predictor, &stretch, error);
}

/* `before` is Prediction.jobs as it was before the cluster. */
static void credit_capacity(const Prediction *prediction, const GArray *before, PredictedCase *of) {
    for (guint i = 0; i < of->groups->len; i++) {
        if (i < before->len && g_array_index(before, int64_t, i) == g_array_index(prediction->jobs, int64_t, i))
            continue;
        g_array_index(of->groups, PredictedGroup, i).cpu_capacity += of->cpu_seconds;
        g_array_index(of->groups, PredictedGroup, i).gpu_capacity += of->gpu_seconds;
    }
    of->cpu_seconds = of->gpu_seconds = 0;
}

static bool add_cluster(Predictor *predictor, const Cluster *cluster, GError **error) {
    const Scope *scope = &predictor->prediction->scope;
    g_autoptr(GPtrArray) proposed = g_ptr_array_new_with_free_func((GDestroyNotify)capacities_free);
    for (size_t i = 0; i < predictor->query->count; i++) {
        const GArray *proposal = predictor->query->scenarios[i].proposal;
        g_ptr_array_add(proposed, proposal ? capacities_proposed(scope, cluster, proposal, error) : NULL);
        if (proposal && !proposed->pdata[i])
            return false;
    }
    predictor->proposed = proposed;
    Site *site = capacities_site(predictor->capacities, cluster);
    g_autoptr(GArray) stretches = model_stretches(scope, cluster, site, SHORTEST_STRETCH, error);
    if (!stretches)
        return false;
    Prediction *prediction = predictor->prediction;
    g_autoptr(GArray) before = g_array_copy(prediction->jobs);
    for (guint i = 0; i < stretches->len; i++)
        if (!add_stretch(predictor, cluster, g_array_index(stretches, ModelStretch, i), error))
            return false;
    credit_capacity(prediction, before, &prediction->actual);
    for (size_t i = 0; i < prediction->count; i++)
        credit_capacity(prediction, before, &prediction->cases[i]);
    return true;
}

static void judge_replay(const Predictor *predictor) {
    Prediction *prediction = predictor->prediction;
    ProjectWaits sum;
    const double misplaced = sum_project_waits(predictor->project_waits, &sum);
    prediction->recorded_wait = sums_share(sum.recorded, predictor->jobs);
    prediction->replayed_wait = sums_share(sum.replayed, predictor->jobs);
    prediction->misplaced = sums_share(misplaced, sum.recorded);
    /* Where next to nothing waits, the scheduler's own pace is most of it. */
    if (misplaced > fmax(MISPLACED_MOST * sum.recorded, predictor->cycles))
        prediction->trusted = false;
    for (size_t i = 0; i < prediction->count; i++)
        for (guint group = 0; group < prediction->jobs->len; group++) {
            const PredictedRange change = predicted_wait(predicted_group(&prediction->cases[i], group),
                                                         predicted_group(&prediction->actual, group));
            prediction->cases[i].differs |= change.low != 0 || change.high != 0;
        }
}

static void count_runs(const Run *batch, size_t count, void *data) {
    (void)batch;
    *(int64_t *)data += (int64_t)count;
}

static bool shorten_period(Scope *scope, int64_t most_jobs, GError **error) {
    int64_t jobs = 0;
    if (most_jobs == 0)
        return true;
    if (!runs_each(scope->runs, scope->period, WITHOUT_TEXT, count_runs, &jobs, error))
        return false;
    if (jobs <= most_jobs)
        return true;
    const Period held = period_within(scope->period, runs_extent(scope->runs, NULL));
    const Time from = held.to - (held.to - held.from) * most_jobs / jobs;
    scope->period.from = MAX(calendar_period(scope->zone, BY_DAY, from).from, scope->period.from);
    return true;
}

static PredictedCase blank_case(void) {
    return (PredictedCase){g_array_new(false, true, sizeof(PredictedGroup))};
}

Prediction *prediction_new(const Scope *scope, const PredictionQuery *query, GError **error) {
    g_autoptr(Prediction) prediction = g_new(Prediction, 1);
    *prediction = (Prediction){*scope,
                               .jobs = g_array_new(false, true, sizeof(int64_t)),
                               blank_case(),
                               blank_case(),
                               g_new(PredictedCase, query->count),
                               query->count,
                               .trusted = true,
                               .replays = PREDICTION_REPLAYS};
    for (size_t i = 0; i < query->count; i++)
        prediction->cases[i] = blank_case();
    if (!shorten_period(&prediction->scope, query->most_jobs, error))
        return NULL;
    prediction->grouping = grouping_new(&prediction->scope, (GroupingSpec){query->by}, error);
    g_autoptr(Capacities) capacities = prediction->grouping ? capacities_new(scope, error) : NULL;
    if (!capacities)
        return NULL;
    g_autoptr(Grouping) projects = grouping_new(scope, (GroupingSpec){"cluster,project"}, NULL);
    g_autoptr(GArray) waits = g_array_new(false, true, sizeof(ProjectWaits));
    g_autoptr(GArray) groups = g_array_new(false, false, sizeof(uint32_t));
    g_autoptr(GArray) advised = g_array_new(false, false, sizeof(AdvisedJob));
    g_autoptr(GHashTable) shapes = g_hash_table_new_full(shape_hash, shapes_equal, g_free, NULL);
    Predictor predictor = {prediction, query, capacities, projects, waits, .group_of = groups, advised, shapes};
    const GPtrArray *clusters = runs_clusters(scope->runs);
    for (guint i = 0; i < clusters->len; i++)
        if (filter_passes_cluster(scope->filter, clusters->pdata[i]) &&
            (!query->cluster || query->cluster == clusters->pdata[i]) &&
            !add_cluster(&predictor, clusters->pdata[i], error))
            return NULL;
    judge_replay(&predictor);
    return g_steal_pointer(&prediction);
}

void prediction_free(Prediction *prediction) {
    if (!prediction)
        return;
    grouping_free(prediction->grouping);
    g_array_unref(prediction->jobs);
    g_array_unref(prediction->recorded.groups);
    g_array_unref(prediction->actual.groups);
    for (size_t i = 0; i < prediction->count; i++)
        g_array_unref(prediction->cases[i].groups);
    g_free(prediction->cases);
    g_free(prediction);
}

PredictedRange predicted_wait(const PredictedGroup *group, const PredictedGroup *less) {
    PredictedRange range = {0, INFINITY, -INFINITY};
    for (size_t i = 0; i < PREDICTION_REPLAYS; i++) {
        const double seconds = group->waited[i] - (less ? less->waited[i] : 0);
        range = (PredictedRange){range.mean + seconds, fmin(range.low, seconds), fmax(range.high, seconds)};
    }
    range.mean /= PREDICTION_REPLAYS;
    return range;
}
