#include "analyze/advice/symptoms.h"

#include "analyze/advice/names.h"
#include "core/run/signals.h"

#include <signal.h>

/* Memory is polled, by default every 30 seconds, so a shorter run's peak says little. */
enum { POLLED_SECONDS = 120 };
static const double ONE_BUSY_PEAK = 1.25;
static const double SESSION_BUSY_CPUS = 0.02;
/* A run is far over its request if it is so both by this factor and by these bytes. */
static const double FAR_OVER = 1.5;
#define FAR_OVER_BYTES (4 * GIB)

static bool ran_out_of_memory(const Run *run) {
    return run->outcome->state == STATE_OUT_OF_MEMORY || (run->outcome->flags & RUN_STEP_OUT_OF_MEMORY);
}

bool symptoms_may_have_run_out(const Run *run) {
    return ran_out_of_memory(run) || (run->outcome->flags & RUN_STEP_KILLED) || run_signal(run) == SIGKILL;
}

static double hours_of(const Run *run) {
    return (double)MAX(run->elapsed, 0) / HOUR;
}

static double cpu_hours_of(const Run *run) {
    return hours_of(run) * (double)MAX(run->shape->cpus, 0);
}

/* Elapsed is in whole seconds, so a very short run would seem busier than it was. */
static double busy_cpus(const Run *run) {
    return run_is_measured(run) ? (double)run->cpu_micros / (double)(MAX(run->elapsed, 30) * MICROS) : NAN;
}

static double bytes_used(const Run *run) {
    const int64_t bytes = MAX(run->mem_used, run->extra->mem_side_by_side);
    return bytes > 0 ? (double)bytes : NAN;
}

int64_t symptoms_bytes_asked(const Run *run) {
    if (run_reserves_no_memory(run))
        return 0;
    return run->shape->mem_assumed ? UNKNOWN : run->shape->mem_bytes;
}

static Symptom idle_cpus(const AdviceContext *context, const Run *run) {
    Symptom symptom = {.request = waste_asked_cpus(run->shape), .use = NAN};
    symptom.applies = symptom.request > 1;
    if (!symptom.applies)
        return symptom;
    const double peak = (double)run->extra->cpu_peak_milli / 1000;
    symptom.use = peak > ONE_BUSY_PEAK ? fmax(peak, busy_cpus(run)) : busy_cpus(run);
    const int64_t chosen = waste_chosen_cpus(context->waste, run);
    symptom.shows = chosen > 1 && waste_exemption(context->waste, run) == EXEMPT_NONE;
    if (!symptom.shows)
        return symptom;
    symptom.proves = run->elapsed >= MINUTE;
    symptom.held = (double)chosen * hours_of(run);
    symptom.wasted = waste_idle_seconds(context->waste, run) / HOUR;
    return symptom;
}

static Symptom spare_memory(const AdviceContext *context, const Run *run) {
    Symptom symptom = {.request = symptoms_bytes_asked(run), .use = bytes_used(run)};
    symptom.applies = symptom.request > 0;
    if (ran_out_of_memory(run) && symptom.applies)
        symptom.use = fmax(symptom.use, (double)symptom.request);
    if (!symptom.applies || isnan(symptom.use) || run->elapsed < POLLED_SECONDS ||
        !waste_memory_is_judged(context->waste, run))
        return symptom;
    /* A run that failed may not have reached its peak. */
    symptom.proves = run->outcome->state == STATE_COMPLETED;
    symptom.shows = !waste_has_default_memory(context->waste, run);
    if (!symptom.shows)
        return symptom;
    const double spare = (double)symptom.request - symptom.use;
    const double cpus_kept = fmin((double)run->shape->cpus, ceil(busy_cpus(run)));
    symptom.held = resource_memory_use(run, run_part(run, ALL_TIME)).allocated / HOUR;
    if (spare > context->limits.spare_gib_per_cpu * fmax(cpus_kept, 0) * GIB)
        symptom.wasted = symptom.held * spare / (double)symptom.request;
    return symptom;
}

static Symptom idle_gpus(const AdviceContext *context, const Run *run) {
    Symptom symptom = {.applies = run->shape->gpus > 0, .request = run->shape->gpus, .use = NAN};
    if (!symptom.applies || run_is_open(run))
        return symptom;
    const ResourceUse use = resource_gpu_use(run, run_part(run, ALL_TIME));
    if (isnan(use.used))
        return symptom;
    symptom.use = (double)MAX(run->extra->gpu_busy_milli, run->extra->gpu_mean_milli) / 1000;
    const Exemption exemption = waste_exemption(context->waste, run);
    symptom.shows = exemption == EXEMPT_NONE || exemption == EXEMPT_GPU;
    if (!symptom.shows)
        return symptom;
    symptom.proves = run->outcome->state == STATE_COMPLETED && run->elapsed >= POLLED_SECONDS;
    symptom.held = use.allocated / HOUR;
    symptom.wasted = (use.allocated - use.used) / HOUR;
    return symptom;
}

static bool holds_something_scarce(const Thresholds *limits, const Run *run) {
    const Shape *shape = run->shape;
    for (uint32_t i = 0; i < shape->holding_count; i++)
        if (g_str_has_prefix(shape->holdings[i].name, "license:"))
            return true;
    return waste_has_gpus(shape) || (double)symptoms_bytes_asked(run) >= limits->session_gib * GIB;
}

static bool is_idle_session(const Thresholds *limits, const Run *run) {
    if (hours_of(run) < limits->session_hours || run->shape->nodes > 1 || !(busy_cpus(run) < SESSION_BUSY_CPUS) ||
        !holds_something_scarce(limits, run))
        return false;
    const ResourceUse gpus = resource_gpu_use(run, run_part(run, ALL_TIME));
    if (!isnan(gpus.used))
        return gpus.used < GPU_UNUSED * gpus.allocated;
    /* Where work is measured in steps, that of a killed job, or work that left them, shows as next to no CPU time. */
    if (!run_traits(run)->has_steps || (run->outcome->flags & RUN_INTERACTIVE) || job_name_is_interactive(run->name))
        return true;
    return run->shape->nodes == 1 && run->cpu_micros >= MINUTE * MICROS;
}

/* For the kinds in which a run is lost whole or not at all. */
static Symptom loss(const Run *run, int64_t request, bool lost) {
    const double hours = cpu_hours_of(run);
    const double wasted = lost ? hours : 0;
    return (Symptom){!run_is_open(run), lost, .request = request, .use = NAN, .held = hours, .wasted = wasted};
}

static Symptom memory_over_request(const Run *run) {
    Symptom symptom = {.request = symptoms_bytes_asked(run), .use = bytes_used(run)};
    const double asked = (double)symptom.request;
    /* Where memory is no reservation, asking for none gives a job all of the node's. */
    const bool is_limit = symptom.request > 0 || run_reserves_no_memory(run);
    const bool is_far_over = symptom.use > fmax(FAR_OVER * asked, asked + FAR_OVER_BYTES);
    symptom.applies = symptom.shows = is_limit && is_far_over && !run_is_open(run) && !ran_out_of_memory(run);
    symptom.held = symptom.wasted = (symptom.use - asked) / GIB * hours_of(run);
    return symptom;
}

static Symptom long_time_limit(const Run *run, int64_t cpus) {
    const int64_t limit = run->shape->time_limit;
    Symptom symptom = {.applies = limit > 0 && !run_is_open(run), .request = cpus, .use = (double)run->elapsed};
    symptom.shows = symptom.applies && run->outcome->state == STATE_COMPLETED;
    if (symptom.shows) {
        symptom.held = (double)limit / HOUR * (double)MAX(cpus, 0);
        symptom.wasted = (double)MAX(limit - run->elapsed, 0) / HOUR * (double)MAX(cpus, 0);
    }
    return symptom;
}

void symptoms_of(const AdviceContext *context, const Run *run, Symptom symptoms[static FINDING_COUNT]) {
    const int64_t cpus = waste_asked_cpus(run->shape);
    if (is_idle_session(&context->limits, run)) {
        for (FindingKind kind = 0; kind < FINDING_COUNT; kind++)
            symptoms[kind] = (Symptom){.use = NAN};
        symptoms[FINDING_IDLE_SESSION] =
            (Symptom){true, true, .request = cpus, .use = NAN, .held = hours_of(run), .wasted = hours_of(run)};
        return;
    }
    const State state = run->outcome->state;
    const bool ran_out = state != STATE_COMPLETED && ran_out_of_memory(run);
    symptoms[FINDING_IDLE_CPUS] = idle_cpus(context, run);
    symptoms[FINDING_SPARE_MEMORY] = spare_memory(context, run);
    symptoms[FINDING_IDLE_GPUS] = idle_gpus(context, run);
    symptoms[FINDING_STRANDED_CPUS] = symptoms[FINDING_IDLE_SESSION] = (Symptom){.use = NAN};
    symptoms[FINDING_OUT_OF_MEMORY] = loss(run, symptoms_bytes_asked(run), ran_out);
    symptoms[FINDING_OUT_OF_MEMORY].applies = ran_out;
    symptoms[FINDING_OUT_OF_MEMORY].use = bytes_used(run);
    symptoms[FINDING_MEMORY_OVER_REQUEST] = memory_over_request(run);
    symptoms[FINDING_TIMEOUTS] = loss(run, cpus, state == STATE_TIMEOUT && !ran_out);
    symptoms[FINDING_REPEATED_FAILURES] = loss(run, cpus, state == STATE_FAILED && !ran_out);
    symptoms[FINDING_LONG_TIME_LIMIT] = long_time_limit(run, cpus);
}
