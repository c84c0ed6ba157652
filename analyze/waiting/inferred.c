#include "analyze/waiting/inferred.h"

#include "analyze/waiting/parts.h"

typedef enum { CANNOT_TELL, NO_CPUS, NO_GPUS, NO_MEMORY, SCATTERED, HAD_ROOM } Verdict;

static const struct {
    WaitCategory category;
    const char *text;
} VERDICTS[] = {
    [NO_CPUS] = {WAIT_RESOURCES, N_("Too few CPUs were free")},
    [NO_GPUS] = {WAIT_RESOURCES, N_("Too few GPUs were free")},
    [NO_MEMORY] = {WAIT_MEMORY, N_("CPUs were free, but not the memory")},
    [SCATTERED] = {WAIT_RESOURCES, N_("Enough CPUs were free, but on no single node")},
    [HAD_ROOM] = {WAIT_PRIORITY, N_("There was room: priority or policy")},
};

typedef struct {
    Room room;
    int64_t nodes; /* may be UNKNOWN */
} Need;

/* Each node that comes closer to fitting the job moves the verdict on. */
static Verdict judge_one_node(const Room *best, size_t count, Room need) {
    Verdict verdict = SCATTERED;
    for (size_t i = 0; i < count; i++) {
        if (best[i].cpus < need.cpus)
            continue;
        if (best[i].gpus < need.gpus)
            verdict = verdict == SCATTERED ? NO_GPUS : verdict;
        else if (best[i].mem_bytes < need.mem_bytes)
            verdict = NO_MEMORY;
        else
            return HAD_ROOM;
    }
    return verdict;
}

static Verdict judge(const Vacancies *timeline, const Vacancy *vacancy, Need need) {
    if (vacancy->free.cpus < need.room.cpus)
        return NO_CPUS;
    if (vacancy->free.gpus < need.room.gpus)
        return NO_GPUS;
    if (vacancy->free.mem_bytes < need.room.mem_bytes)
        return NO_MEMORY;
    if (vacancy->sight == SEEN_IN_PART)
        return CANNOT_TELL;
    if (vacancy->sight == SEEN_BY_NODE && need.nodes == 1)
        return judge_one_node(&g_array_index(timeline->best, Room, vacancy->first_best), vacancy->best_count,
                              need.room);
    /* The record does not say how the job's tasks had to be spread, so only ample room counts as room. */
    if (vacancy->sight == SEEN_BY_NODE && need.nodes != UNKNOWN)
        return vacancy->open_nodes < need.nodes ? NO_CPUS : vacancy->idle_nodes >= need.nodes ? HAD_ROOM : CANNOT_TELL;
    return need.room.cpus == 1 || 2 * vacancy->free.cpus >= timeline->size.cpus ? HAD_ROOM : CANNOT_TELL;
}

/* A job that the queue could never hold shows that its capacity is not what we were told. */
static bool could_fit(Room need, Room size) {
    return need.cpus > 0 && need.cpus <= size.cpus && (size.mem_bytes == UNKNOWN || need.mem_bytes <= size.mem_bytes) &&
           (size.gpus == UNKNOWN || need.gpus <= size.gpus);
}

static size_t vacancy_at(const Vacancies *timeline, Time time) {
    size_t low = 0, high = timeline->steps->len;
    while (high - low > 1) {
        const size_t middle = (low + high) / 2;
        if (g_array_index(timeline->steps, Vacancy, middle).from <= time)
            low = middle;
        else
            high = middle;
    }
    return low;
}

static void add_verdict(GArray *parts, WaitPart part, Period period, Verdict verdict, bool eligible) {
    if (verdict != CANNOT_TELL && (eligible || verdict != HAD_ROOM))
        part = (WaitPart){period, VERDICTS[verdict].category, EVIDENCE_INFERRED, VERDICTS[verdict].text};
    part.period = period;
    parts_add(parts, part);
}

static void explain_in(const Vacancies *timeline, Need need, WaitPart part, bool eligible, GArray *parts) {
    const Vacancy *vacancies = (const Vacancy *)timeline->steps->data;
    size_t at = vacancy_at(timeline, part.period.from);
    Time from = part.period.from;
    Verdict verdict = judge(timeline, &vacancies[at], need);
    for (at++; at < timeline->steps->len && vacancies[at].from < part.period.to; at++) {
        const Verdict next = judge(timeline, &vacancies[at], need);
        if (next == verdict)
            continue;
        add_verdict(parts, part, (Period){from, vacancies[at].from}, verdict, eligible);
        from = vacancies[at].from;
        verdict = next;
    }
    add_verdict(parts, part, (Period){from, part.period.to}, verdict, eligible);
}

void inferred_explain(const Occupancy *occupancy, const Run *run, WaitPart part, bool eligible, GArray *parts) {
    const GPtrArray *timelines = occupancy_timelines(occupancy, run->owner);
    Need need = {shape_room(run->shape), run->shape->nodes > 0 ? run->shape->nodes : UNKNOWN};
    if (need.room.cpus == 0)
        need.room.cpus = MAX(run->shape->requested_cpus, 0);
    if (need.room.cpus == 1)
        need.nodes = 1;
    for (size_t i = 0; timelines && i < timelines->len; i++) {
        const Vacancies *timeline = timelines->pdata[i];
        WaitPart inside = part;
        inside.period = period_within(part.period, timeline->period);
        if (inside.period.from >= inside.period.to || !could_fit(need.room, timeline->size))
            continue;
        add_verdict(parts, part, (Period){part.period.from, inside.period.from}, CANNOT_TELL, eligible);
        explain_in(timeline, need, inside, eligible, parts);
        part.period.from = inside.period.to;
    }
    parts_add(parts, part);
}
