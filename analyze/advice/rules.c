#include "analyze/advice/rules.h"

#include "analyze/advice/sizing.h"

Thresholds thresholds_from(const Settings *settings) {
    return (Thresholds){
        .headroom = 1 + settings_number(settings, "advice.headroom_percent") / 100,
        .idle_cpu_hours = settings_number(settings, "advice.idle_cpu_hours"),
        .cpu_efficiency = settings_number(settings, "advice.cpu_efficiency_percent") / 100,
        .spare_gib_hours = settings_number(settings, "advice.spare_gib_hours"),
        .spare_gib_per_cpu = settings_number(settings, "advice.spare_gib_per_cpu"),
        .spare_limit_cpu_hours = settings_number(settings, "advice.spare_limit_cpu_hours"),
        .time_limit_use = settings_number(settings, "advice.time_limit_percent") / 100,
        .idle_gpu_hours = settings_number(settings, "advice.idle_gpu_hours"),
        .gpu_busy = settings_number(settings, "advice.gpu_busy_percent") / 100,
        .lost_cpu_hours = settings_number(settings, "advice.lost_cpu_hours"),
        .least_runs = settings_count(settings, "advice.least_runs"),
        .gib_per_cpu = MAX(settings_number(settings, "advice.gib_per_cpu"), 0.001),
        .cpus_per_gpu = settings_number(settings, "advice.cpus_per_gpu"),
    };
}

static double gib(int64_t bytes) {
    return (double)bytes / (double)GIB;
}

/* Whether `hours` reach a threshold, although they are a sum of fractions. */
static bool reaches(double hours, double threshold) {
    return hours > 0 && hours >= threshold - 1e-6;
}

bool rules_may_apply(const Thresholds *limits, RunGroup family, double hours) {
    if ((int64_t)family.count >= limits->least_runs)
        return true;
    const Shape *shape = family.at[0]->shape;
    /* A GiB strands at most one CPU on any real node. */
    return reaches(hours * (double)shape->cpus, MIN(limits->idle_cpu_hours, limits->lost_cpu_hours)) ||
           reaches(hours * gib(shape->mem_bytes), MIN(limits->spare_gib_hours, limits->idle_cpu_hours)) ||
           reaches(hours * (double)shape->gpus, limits->idle_gpu_hours);
}

static Finding finding_of(FindingKind kind, const Profile *profile, const Run *example, int64_t jobs, double hours) {
    return (Finding){
        .kind = kind,
        .family = profile->family,
        .example = example,
        .jobs = jobs,
        .requested = UNKNOWN,
        .suggested = UNKNOWN,
        .most_used = NAN,
        .wasted_hours = hours,
        .weight = hours,
        .amount = NAN,
        .worth = NAN,
        .change = NO_CHANGE,
    };
}

static bool find_idle_cpus(const Thresholds *limits, const Profile *profile, const Waste *waste, Finding *finding) {
    const double idle = profile->idle_cpu_hours;
    if (!reaches(idle, limits->idle_cpu_hours) || !profile_trusts(profile, &profile->cpu) ||
        profile->busy_cpu_hours >= limits->cpu_efficiency * (profile->busy_cpu_hours + idle))
        return false;
    const int64_t cores = waste_chosen_cpus(waste, profile->cpu.example);
    *finding = finding_of(FINDING_IDLE_CPUS, profile, profile->cpu.example, profile->cpu.runs, idle);
    finding->requested = profile->cpus;
    finding->most_used = profile->most_cpus;
    size_cpus(profile, limits->headroom, MAX(profile->cpus / cores, 1), finding);
    return cores > 1 && finding->suggested < finding->requested;
}

/* Memory is often granted for each CPU, so a change of CPUs always says how much to keep. */
static void keep_memory(const Thresholds *limits, const Profile *profile, Finding *finding) {
    const int64_t asked = asked_memory(profile);
    const bool measured = !profile->history.out_of_memory && profile_trusts(profile, &profile->memory);
    const bool gathered = finding->change.nodes < profile->nodes;
    int64_t kept = asked;
    if (measured && (asked == UNKNOWN || (gathered && size_memory(profile, limits->headroom) > asked)))
        kept = size_memory(profile, limits->headroom);
    else if (!measured && gathered && asked != UNKNOWN)
        kept = profile->shape->mem_bytes;
    const int64_t most = queue_most_memory(profile->queue, 1);
    finding->change.mem_per_node = kept > asked && most != UNKNOWN ? MIN(kept, most) : kept;
    finding->hints |= kept != UNKNOWN ? HINT_MEMORY_KEPT : HINT_MEMORY_UNKNOWN;
}

/* The lines of one family must not undo each other. `memory` are its findings on memory. */
static void agree_on_memory(const Thresholds *limits, const Profile *profile, Finding *idle, Finding *memory,
                            size_t count) {
    if (count == 0 || memory->change.mem_per_node == UNKNOWN) {
        keep_memory(limits, profile, idle);
        return;
    }
    idle->change.mem_per_node = memory->change.mem_per_node;
    idle->hints |= HINT_MEMORY_SIZED;
    /* LSF may reserve memory for each slot, so there an amount is right only beside its number of slots. */
    for (size_t i = 0; i < count && idle->example->owner->cluster->scheduler == LSF; i++)
        memory[i].change = idle->change;
}

static bool has_default_memory(const Profile *profile) {
    const Shape *shape = profile->shape;
    return shape->mem_bytes == profile->queue->default_mem_per_cpu * shape->cpus ||
           shape->mem_bytes == profile->queue->default_mem_per_node * profile->nodes;
}

/* A request of at most half the memory, whether or not that saves enough to mention. */
static bool find_less_memory(const Thresholds *limits, const Profile *profile, Finding *finding) {
    const int64_t asked = asked_memory(profile);
    const int64_t needed = size_memory(profile, limits->headroom);
    if (profile->history.out_of_memory || !profile_trusts(profile, &profile->memory) || 2 * needed > asked ||
        has_default_memory(profile))
        return false;
    const double hours = gib((asked - needed) * profile->nodes) * profile->memory.hours;
    *finding = finding_of(FINDING_SPARE_MEMORY, profile, profile->memory.example, profile->memory.runs, hours);
    finding->requested = profile->shape->mem_bytes;
    finding->suggested = needed * profile->nodes;
    finding->most_used = (double)profile->most_bytes;
    finding->weight = hours / limits->gib_per_cpu;
    finding->change.mem_per_node = needed;
    return true;
}

/* A job with a larger part of a node's memory than of its CPUs keeps the difference from others. This is the number of
 * such CPUs that less memory would free, on the kind of node that is kindest to the user. */
static double stranded_per_node(const Profile *profile, int64_t needed) {
    const int64_t asked = asked_memory(profile);
    const double held = (double)profile->shape->cpus / (double)profile->nodes;
    double least = INFINITY;
    for (guint i = 0; i < profile->queue->node_sizes->len; i++) {
        const NodeSize *node = &g_array_index(profile->queue->node_sizes, NodeSize, i);
        const double cpus_per_byte = (double)node->cpus / (double)node->mem_bytes;
        if (node->mem_bytes >= asked)
            least = MIN(least, (double)asked * cpus_per_byte - MAX(held, (double)needed * cpus_per_byte));
    }
    return isfinite(least) && least >= held ? least : 0;
}

static void add_memory_findings(const Thresholds *limits, const Profile *profile, Finding less, int64_t cpus_kept,
                                GArray *findings) {
    if (reaches(less.wasted_hours, limits->spare_gib_hours) &&
        gib(less.requested - less.suggested) > limits->spare_gib_per_cpu * (double)cpus_kept)
        g_array_append_val(findings, less);
    less.kind = FINDING_STRANDED_CPUS;
    less.wasted_hours =
        stranded_per_node(profile, less.change.mem_per_node) * (double)profile->nodes * profile->memory.hours;
    less.weight = less.wasted_hours;
    /* The CPUs beside a GPU job are of little use to others without its GPUs. */
    if (reaches(less.wasted_hours, limits->idle_cpu_hours) && profile->shape->gpus <= 0)
        g_array_append_val(findings, less);
}

static bool find_out_of_memory(const Thresholds *limits, const Profile *profile, Finding *finding) {
    const Losses *lost = &profile->out_of_memory;
    if (!reaches(lost->cpu_hours, limits->lost_cpu_hours) || profile->shape->mem_assumed)
        return false;
    *finding = finding_of(FINDING_OUT_OF_MEMORY, profile, lost->example, lost->runs, lost->cpu_hours);
    const int64_t more = size_more_memory(profile, limits->headroom, &finding->hints);
    finding->requested = profile->shape->mem_bytes > 0 ? profile->shape->mem_bytes : UNKNOWN;
    finding->suggested = more != UNKNOWN ? more * profile->nodes : UNKNOWN;
    finding->change.mem_per_node = more;
    return true;
}

static bool find_long_time_limit(const Thresholds *limits, const Profile *profile, Finding *finding) {
    const int64_t limit = profile->shape->time_limit;
    if (profile->time.runs - profile->failed.runs < limits->least_runs || profile->history.timed_out ||
        !profile_trusts(profile, &profile->time) ||
        (double)profile->most_seconds >= limits->time_limit_use * (double)limit)
        return false;
    const int64_t enough = size_time_limit(profile, limits->headroom);
    const double hours = (double)(limit - enough) / HOUR * (double)profile->cpus * (double)profile->time.runs;
    *finding = finding_of(FINDING_LONG_TIME_LIMIT, profile, profile->time.example, profile->time.runs, hours);
    finding->requested = limit;
    finding->suggested = finding->change.time_limit = enough;
    finding->most_used = (double)profile->most_seconds;
    finding->weight = 0; /* the time is given back when the job ends */
    return reaches(hours, limits->spare_limit_cpu_hours);
}

static bool find_idle_gpus(const Thresholds *limits, const Profile *profile, Finding *finding) {
    if (!reaches(profile->idle_gpu_hours, limits->idle_gpu_hours) || !profile_trusts(profile, &profile->gpu))
        return false;
    const bool unused = profile->most_gpus < limits->gpu_busy;
    const int64_t needed = unused ? 0 : size_count(profile->most_gpus, limits->headroom);
    *finding = finding_of(FINDING_IDLE_GPUS, profile, profile->gpu.example, profile->gpu.runs, profile->idle_gpu_hours);
    finding->hints = unused ? HINT_GPU_UNUSED : HINT_GPU_MEMORY;
    finding->change.gpus_per_node = (needed + profile->nodes - 1) / profile->nodes;
    finding->requested = profile->shape->gpus;
    finding->suggested = finding->change.gpus_per_node * profile->nodes;
    finding->most_used = profile->most_gpus;
    finding->weight = profile->idle_gpu_hours * limits->cpus_per_gpu;
    return 2 * finding->suggested <= finding->requested;
}

static bool find_repeated_failures(const Thresholds *limits, const Profile *profile, Finding *finding) {
    const Losses *lost = &profile->failed;
    if (!reaches(lost->cpu_hours, limits->lost_cpu_hours) || lost->runs < limits->least_runs ||
        2 * lost->runs < (int64_t)profile->family.count)
        return false;
    *finding = finding_of(FINDING_REPEATED_FAILURES, profile, lost->example, lost->runs, lost->cpu_hours);
    const bool is_array = lost->example->task >= 0;
    finding->hints = is_array ? HINT_ONE_TASK_FIRST : HINT_TEST_FIRST;
    finding->change.array_task = is_array ? lost->example->task : UNKNOWN;
    finding->change.tell_of_failure = !is_array;
    return true;
}

void rules_apply(const Thresholds *limits, const Profile *profile, const Waste *waste, GArray *findings) {
    Finding idle;
    Finding other;
    const bool has_idle_cpus = find_idle_cpus(limits, profile, waste, &idle);
    const guint first = findings->len;
    if (find_out_of_memory(limits, profile, &other))
        g_array_append_val(findings, other);
    else if (find_less_memory(limits, profile, &other))
        add_memory_findings(limits, profile, other, has_idle_cpus ? idle.suggested : profile->cpus, findings);
    if (has_idle_cpus) {
        const size_t count = findings->len - first;
        agree_on_memory(limits, profile, &idle, count ? &g_array_index(findings, Finding, first) : NULL, count);
        g_array_append_val(findings, idle);
    }
    if (find_idle_gpus(limits, profile, &other))
        g_array_append_val(findings, other);
    if (find_repeated_failures(limits, profile, &other))
        g_array_append_val(findings, other);
    if (find_long_time_limit(limits, profile, &other))
        g_array_append_val(findings, other);
}
