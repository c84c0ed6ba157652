#include "analyze/advice/sizing.h"

/* So many runs show a program's structure even if they fall on one day. */
enum { MANY_RUNS = 10 };
/* One step leaves at least a quarter of the memory and an eighth of the CPUs. */
enum { MEMORY_CUT = 4, CPU_CUT = 8 };
/* A smaller cut of memory is not worth the risk. */
static const double MEMORY_WORTHWHILE = 0.75;
/* A mean hides a program's parallel phases, and how well it scales changes with its input. */
static const double CPU_HEADROOM = 4;

/* Up to one of 1 to 8, 10, 12, 14, 16, 20, 24, 28, 32, 40 and so on. */
static int64_t round_count(double count) {
    const int64_t whole = (int64_t)ceil(CLAMP(count, 1, 1e9) - 1e-9);
    const int64_t step = INT64_C(1) << (MAX(g_bit_storage((gulong)whole), 3) - 3);
    return divide_up(whole, step) * step;
}

int64_t sizing_round_memory(double bytes) {
    const int64_t unit = bytes > 2 * GIB ? GIB : 512 * MIB;
    return round_count(bytes / (double)unit) * unit;
}

static bool is_enough(const Thresholds *limits, const RequestEvidence *evidence) {
    return evidence->runs >= MAX(limits->least_runs, 1) && evidence->days >= limits->least_days;
}

bool sizing_shows_structure(const Thresholds *limits, const RequestEvidence *evidence) {
    return is_enough(limits, evidence) || evidence->runs >= MAX(limits->least_runs, MANY_RUNS);
}

static SafeCut no_cut(Hint why) {
    return (SafeCut){UNKNOWN, why};
}

static SafeCut cut_cpus(const Thresholds *limits, int64_t request, const RequestEvidence *evidence) {
    if (evidence->one_node && evidence->most <= ONE_BUSY && sizing_shows_structure(limits, evidence))
        return (SafeCut){1, HINT_SINGLE_THREADED};
    if (!is_enough(limits, evidence))
        return no_cut(HINT_FEW_RUNS);
    const int64_t least = request / CPU_CUT;
    const int64_t size = round_count(MAX(CPU_HEADROOM * evidence->most_alike, (double)least));
    if (2 * size <= request)
        return (SafeCut){size, HINT_FIRST_STEP};
    return no_cut(evidence->most_alike > 2 * evidence->most ? HINT_OTHERS_NEED_MORE : 0);
}

static SafeCut cut_memory(const Thresholds *limits, int64_t request, const RequestEvidence *evidence) {
    if (evidence->killed)
        return no_cut(HINT_MAY_HAVE_RUN_OUT);
    if (!is_enough(limits, evidence))
        return no_cut(HINT_FEW_RUNS);
    const int64_t needed = sizing_round_memory(limits->headroom * evidence->most_alike);
    const int64_t size = MAX(needed, sizing_round_memory((double)request / MEMORY_CUT));
    if ((double)size > MEMORY_WORTHWHILE * (double)request)
        return no_cut(HINT_OTHERS_NEED_MORE);
    return (SafeCut){size, (double)needed <= MEMORY_WORTHWHILE * (double)size ? HINT_FIRST_STEP : 0};
}

static SafeCut cut_gpus(const Thresholds *limits, int64_t request, const RequestEvidence *evidence) {
    /* A program that uses its GPU at all may not start without one. */
    int64_t size = evidence->most < GPU_UNUSED ? 0 : 1;
    if (evidence->most > ONE_BUSY)
        size = round_count(limits->headroom * evidence->most);
    if (2 * size > request)
        return no_cut(0);
    if (!sizing_shows_structure(limits, evidence))
        return no_cut(HINT_FEW_RUNS);
    return (SafeCut){size, size > 0 ? HINT_GPU_MEMORY : 0};
}

SafeCut sizing_cut(const Thresholds *limits, FindingKind kind, int64_t request, const RequestEvidence *evidence) {
    if (kind == FINDING_IDLE_CPUS)
        return cut_cpus(limits, request, evidence);
    if (kind == FINDING_IDLE_GPUS)
        return cut_gpus(limits, request, evidence);
    return cut_memory(limits, request, evidence);
}

bool sizing_hurts(FindingKind kind, int64_t size, double use) {
    if (kind == FINDING_SPARE_MEMORY)
        return use > (double)size;
    return use > MAX(ONE_BUSY * (double)size, GPU_UNUSED);
}
