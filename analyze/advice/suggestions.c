#include "analyze/advice/suggestions.h"

#include "analyze/advice/rules.h"

static const double WELL_UNDER_ONE = 0.5;
/* What is suggested beyond the memory that a run ran out of, and beyond what it took without a reservation. */
static const double MEMORY_GROWTH = 1.5, RESERVATION_ROOM = 1.1;

/* Few nodes have fewer CPUs, so a smaller job is hardly a whole node. */
enum { SMALLEST_NODE = 16 };

static const QueueFacts *queue_of(const FindingGrounds *grounds) {
    return waste_queue(grounds->context->waste, grounds->family->sums.example.owner);
}

static int64_t nodes_of(const FindingGrounds *grounds) {
    return MAX(grounds->family->sums.nodes.most, 1);
}

static guint person_of(const FindingGrounds *grounds) {
    return grounds->context->people[grounds->family->sums.example.owner->index];
}

/* How many threads or GPUs a program uses belongs to the script, so for that a name is judged by its own past. */
static RequestEvidence evidence_for(const FindingGrounds *grounds, FindingKind kind, int64_t request) {
    RequestEvidence evidence = past_evidence(grounds->history, person_of(grounds), kind, request, 0);
    const ScriptPast *script = grounds->script;
    if (!script)
        return evidence;
    evidence.most = script->most[kind];
    evidence.most_alike = MAX(evidence.most_alike, script->most[kind]);
    evidence.killed |= script->kills > 0;
    const Family *sums = &grounds->family->sums;
    evidence.one_node = sums->nodes.least == 1 && sums->nodes.most == 1;
    /* The runs of other names cannot vouch for a name that has hardly run. */
    if (kind != FINDING_SPARE_MEMORY && sums->proofs < grounds->context->limits.least_runs)
        evidence.most = MAX(evidence.most, evidence.most_alike);
    return evidence;
}

/* `request` is the whole job's, and the cut is for one of its `parts`. */
static SafeCut safe_cut(const FindingGrounds *grounds, FindingKind kind, int64_t request, int64_t parts) {
    const Family *sums = &grounds->family->sums;
    if (past_would_have_hurt(grounds->history, person_of(grounds), kind, 0))
        return (SafeCut){UNKNOWN, HINT_WOULD_HAVE_HURT};
    if (2 * sums->measured_hours < sums->hours)
        return (SafeCut){UNKNOWN, HINT_FEW_RUNS};
    const RequestEvidence evidence = evidence_for(grounds, kind, request);
    return sizing_cut(&grounds->context->limits, kind, divide_up(request, parts), &evidence);
}

/* For each node. Nothing records how memory was spread over the nodes, so each gets room for all of it. */
static SafeCut less_memory(const FindingGrounds *grounds, int64_t request) {
    return safe_cut(grounds, FINDING_SPARE_MEMORY, request, nodes_of(grounds));
}

/* Memory is often granted for each CPU or GPU, so a change of either says how much to keep. It is what the finding on
 * spare memory would say, so that the lines do not undo each other. */
static void keep_memory(const FindingGrounds *grounds, Finding *finding) {
    const Family *sums = &grounds->family->sums;
    const int64_t request = sums->mem_bytes.most;
    const double used = (double)sums->mem_used;
    /* A reservation in an unknown unit may be for each slot. It is no limit, so the jobs' own use is safe instead. */
    if (finding->example->shape->mem_assumed && used > 0 && nodes_of(grounds) == 1) {
        finding->change.mem_per_node = sizing_round_memory(grounds->context->limits.headroom * used);
        finding->hints |= HINT_MEMORY_SIZED;
        return;
    }
    if (request <= 0 || sums->mem_bytes.least != request) {
        finding->hints |= run_reserves_no_memory(finding->example) ? 0 : HINT_MEMORY_UNKNOWN;
        return;
    }
    const SafeCut cut = less_memory(grounds, request);
    finding->change.mem_per_node = cut.size != UNKNOWN ? cut.size : divide_up(request, MAX(sums->nodes.least, 1));
    finding->hints |= cut.size != UNKNOWN ? HINT_MEMORY_SIZED : HINT_MEMORY_KEPT;
}

/* Several tasks on one node, none of which had more than one busy thread, are as clear a case as one such task. */
static bool has_serial_tasks(const FindingGrounds *grounds, const Finding *finding) {
    const FamilySpread tasks = grounds->family->sums.tasks;
    const RequestEvidence evidence = evidence_for(grounds, FINDING_IDLE_CPUS, finding->requested);
    return run_traits(finding->example)->has_steps && tasks.most > 1 && tasks.least == tasks.most &&
           2 * tasks.most <= finding->requested && evidence.one_node &&
           evidence.most <= ONE_BUSY * (double)tasks.most &&
           sizing_shows_structure(&grounds->context->limits, &evidence);
}

/* Lays at least `cpus` out as tasks and threads, on as many nodes as before. */
static void lay_out_cpus(const FindingGrounds *grounds, int64_t cpus, Finding *finding) {
    const int64_t nodes = nodes_of(grounds);
    const bool has_steps = run_traits(finding->example)->has_steps;
    const int64_t tasks = has_steps ? grounds->family->sums.tasks.most : UNKNOWN;
    Change *change = &finding->change;
    change->nodes = nodes;
    /* Open MPI starts a helper on every node but the first, and then a rank for each task that was asked for. */
    const bool saw_only_helpers = tasks > 0 && tasks < nodes;
    if (saw_only_helpers || tasks > cpus) {
        change->tasks = divide_up(cpus, nodes) * nodes;
        change->cpus_per_task = 1;
        finding->hints |= HINT_IDLE_TASKS;
        return;
    }
    change->tasks = divide_up(MAX(tasks, 1), nodes) * nodes;
    change->cpus_per_task = divide_up(cpus, change->tasks);
    if (tasks > nodes)
        finding->hints |= HINT_IDLE_THREADS;
    else if (has_steps && change->cpus_per_task > 1)
        finding->hints |= HINT_TASKS_UNSEEN;
}

static void suggest_cpus(const FindingGrounds *grounds, Finding *finding) {
    const Family *sums = &grounds->family->sums;
    SafeCut cut = safe_cut(grounds, FINDING_IDLE_CPUS, finding->requested, 1);
    if (cut.size != 1 && cut.hints != HINT_WOULD_HAVE_HURT && has_serial_tasks(grounds, finding))
        cut = (SafeCut){sums->tasks.most, 0};
    if (cut.size == UNKNOWN) {
        finding->hints |= cut.hints;
        return;
    }
    Finding changed = *finding;
    changed.hints |= cut.hints;
    keep_memory(grounds, &changed);
    /* With MaxMemPerCPU, the memory that is kept brings CPUs with it. */
    const int64_t most_per_cpu = queue_of(grounds)->memory.max_per_cpu;
    if (most_per_cpu > 0) {
        const int64_t each = changed.change.mem_per_node;
        const int64_t bytes = each != UNKNOWN ? each * nodes_of(grounds) : sums->mem_bytes.most;
        cut.size = MAX(cut.size, divide_up(bytes, most_per_cpu));
    }
    lay_out_cpus(grounds, cut.size, &changed);
    changed.suggested = change_cpus(&changed.change);
    if (changed.suggested >= finding->requested)
        return;
    /* At worst, the work that ran side by side is added to the run's length. */
    const double slowest = (double)sums->longest * (1 + sums->most_used / (double)changed.suggested);
    if (sums->time_limit.most > 0 && slowest > (double)sums->time_limit.most)
        changed.hints |= HINT_NEAR_TIME_LIMIT;
    changed.freed_hours = MIN(sums->wasted, (double)(finding->requested - changed.suggested) * sums->job_hours);
    *finding = changed;
}

static void suggest_less_memory(const FindingGrounds *grounds, Finding *finding) {
    const SafeCut cut = less_memory(grounds, finding->requested);
    finding->hints |= cut.hints;
    if (cut.size == UNKNOWN)
        return;
    finding->change.mem_per_node = cut.size;
    finding->suggested = cut.size * nodes_of(grounds);
    if (finding->kind == FINDING_SPARE_MEMORY)
        finding->freed_hours =
            grounds->family->sums.held * (1 - (double)finding->suggested / (double)finding->requested);
}

static void suggest_gpus(const FindingGrounds *grounds, Finding *finding) {
    const Family *sums = &grounds->family->sums;
    const SafeCut cut = safe_cut(grounds, FINDING_IDLE_GPUS, finding->requested, 1);
    const int64_t each = divide_up(MAX(cut.size, 0), nodes_of(grounds));
    if (cut.size == UNKNOWN || each * nodes_of(grounds) >= finding->requested) {
        finding->hints |= (cut.size == UNKNOWN ? cut.hints : 0);
        finding->hints |= sums->most_used < GPU_UNUSED ? 0 : HINT_GPU_UNDERFED;
        finding->smaller_gpu = rules_smaller_gpu(grounds->context, finding->requested, sums);
        return;
    }
    finding->hints |= cut.hints;
    finding->change.gpus_per_node = each;
    finding->suggested = each * nodes_of(grounds);
    finding->freed_hours = MIN(sums->wasted, (double)(finding->requested - finding->suggested) * sums->job_hours);
    if (each > 0 && !run_traits(finding->example)->reserves_resources)
        keep_memory(grounds, finding);
}

/* The most that a job may ask for on a node, or UNKNOWN. Some of a node's memory may be kept back for its system. */
static int64_t most_memory(const FindingGrounds *grounds, const Finding *finding) {
    const QueueFacts *queue = queue_of(grounds);
    const int64_t node =
        queue_most_memory(queue, divide_up(waste_asked_cpus(finding->example->shape), nodes_of(grounds)));
    if (node == UNKNOWN)
        return queue->memory.max_per_node;
    const int64_t unit = node > 20 * GIB ? GIB : MIB;
    const int64_t usable = node / 100 * 95 / unit * unit;
    return queue->memory.max_per_node > 0 ? MIN(usable, queue->memory.max_per_node) : usable;
}

/* `reached` is for each node. */
static void suggest_more_memory(const FindingGrounds *grounds, double reached, double factor, Finding *finding) {
    if (!(reached > 0))
        return;
    const int64_t most = most_memory(grounds, finding);
    if (most != UNKNOWN && (double)most <= reached) {
        finding->hints |= HINT_NODE_FULL;
        return;
    }
    const int64_t wanted = sizing_round_memory(reached * factor);
    finding->hints |= most == UNKNOWN ? HINT_NODE_UNKNOWN : 0;
    finding->change.mem_per_node = most == UNKNOWN ? wanted : MIN(wanted, most);
    finding->suggested = finding->change.mem_per_node * nodes_of(grounds);
}

/* A run that is killed for its memory is often killed between two polls, so its recorded use may be far too low. */
static void suggest_after_running_out(const FindingGrounds *grounds, Finding *finding) {
    double reached = fmax((double)finding->requested, grounds->family->sums.most_used) / (double)nodes_of(grounds);
    if (grounds->script)
        reached = fmax(reached, (double)grounds->script->too_little);
    suggest_more_memory(grounds, reached, MAX(MEMORY_GROWTH, grounds->context->limits.headroom), finding);
}

static unsigned hints_on_jobs(const FindingGrounds *grounds, const Finding *finding) {
    const Family *sums = &grounds->family->sums;
    const int64_t longest_limit = queue_of(grounds)->max_time;
    const bool may_be_whole_node = !queue_of(grounds)->described && run_traits(finding->example)->allocates_threads &&
                                   finding->example->shape->cpus >= SMALLEST_NODE * nodes_of(grounds);
    switch (finding->kind) {
    case FINDING_IDLE_CPUS:
        return (sums->most_used < WELL_UNDER_ONE ? HINT_WAITING : 0) | (may_be_whole_node ? HINT_QUEUE_UNKNOWN : 0);
    case FINDING_SPARE_MEMORY:
        return may_be_whole_node ? HINT_QUEUE_UNKNOWN : 0;
    case FINDING_IDLE_GPUS:
        return sums->most_used < GPU_UNUSED ? HINT_GPU_UNUSED : 0;
    case FINDING_TIMEOUTS:
        return longest_limit > 0 && finding->requested >= longest_limit ? HINT_AT_LONGEST_LIMIT : 0;
    case FINDING_IDLE_SESSION:
        return sums->use_may_be_lost ? HINT_USE_MAY_BE_LOST : 0;
    case FINDING_REPEATED_FAILURES:
        return finding->example->task >= 0 ? HINT_ONE_TASK_FIRST : HINT_TEST_FIRST;
    default:
        return 0;
    }
}

void suggestions_make(const FindingGrounds *grounds, Finding *finding) {
    finding->hints = hints_on_jobs(grounds, finding);
    if (finding->is_scattered)
        return;
    switch (finding->kind) {
    case FINDING_IDLE_CPUS:
        suggest_cpus(grounds, finding);
        break;
    case FINDING_SPARE_MEMORY:
    case FINDING_STRANDED_CPUS:
        suggest_less_memory(grounds, finding);
        break;
    case FINDING_IDLE_GPUS:
        suggest_gpus(grounds, finding);
        break;
    case FINDING_OUT_OF_MEMORY:
        suggest_after_running_out(grounds, finding);
        break;
    case FINDING_MEMORY_OVER_REQUEST:
        suggest_more_memory(grounds, finding->most_used / (double)nodes_of(grounds), RESERVATION_ROOM, finding);
        break;
    case FINDING_REPEATED_FAILURES:
        finding->change.array_task = finding->example->task >= 0 ? finding->example->task : UNKNOWN;
        finding->change.tell_of_failure = finding->example->task < 0;
        break;
    default:
        break;
    }
}
