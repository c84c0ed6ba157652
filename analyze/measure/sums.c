#include "analyze/measure/sums.h"

enum { MEMBERS = offsetof(Sums, seen) / sizeof(double) };
G_STATIC_ASSERT(MEMBERS < 64); /* a bit for each, when packed */

static inline double member_of(const Sums *sums, size_t index) {
    double member;
    memcpy(&member, (const char *)sums + index * sizeof member, sizeof member);
    return member;
}

static inline void set_member(Sums *sums, size_t index, double member) {
    memcpy((char *)sums + index * sizeof member, &member, sizeof member);
}

static void add_seen(Sums *sums, Period seen) {
    if (sums->runs > 0)
        seen = (Period){MIN(sums->seen.from, seen.from), MAX(sums->seen.to, seen.to)};
    sums->seen = seen;
}

void sums_add(Sums *restrict sum, const Sums *restrict part) {
    if (part->runs > 0)
        add_seen(sum, part->seen);
    for (size_t i = 0; i < MEMBERS; i++)
        set_member(sum, i, member_of(sum, i) + member_of(part, i));
}

void sums_add_running(Sums *sums, const Run *run, RunPart part, bool only_cpu) {
    const ResourceUse cpu = resource_cpu_use(run, part);
    sums->jobs++;
    sums_add_use(&sums->cpu, cpu);
    if (only_cpu)
        return;
    sums_add_use(&sums->memory, resource_memory_use(run, part));
    sums_add_use(&sums->gpu, resource_gpu_use(run, part));
    if (part.micros > 0) {
        const double seconds = (double)part.micros / MICROS;
        sums->nodes += run->shape->nodes == UNKNOWN ? NAN : (double)run->shape->nodes * seconds;
        sums->billing += run->shape->billing == UNKNOWN ? NAN : (double)run->shape->billing * seconds;
    }
    if (run->shape->time_limit > 0) {
        const double size = (double)MAX(run->shape->cpus, 1);
        sums->limit += size * (double)run->shape->time_limit * part.fraction;
        sums->limited += size * (double)part.micros / MICROS;
    }
    if (run_failed(run)) {
        sums->failed_jobs++;
        sums->failed_cpu += isnan(cpu.allocated) ? 0 : cpu.allocated;
    }
}

void sums_add_presence(Sums *sums, const Run *run, Period slice) {
    add_seen(sums, run_extent(run));
    sums->runs++;
    sums->open_runs += run_is_open(run);
    sums->waited += (double)(run_job_count(run) * period_overlap(run_wait(run), slice));
}

void sums_drop_presence(Sums *sums) {
    sums->runs = sums->open_runs = sums->waited = 0;
    sums->seen = (Period){0};
}

static void move_count(double *from, double *to) {
    *to += *from;
    *from = 0;
}

static void move_resource_counts(ResourceSums *sums, ResourceSums *counts) {
    move_count(&sums->counted_runs, &counts->counted_runs);
    move_count(&sums->measured_runs, &counts->measured_runs);
    move_count(&sums->mean_runs, &counts->mean_runs);
    move_count(&sums->peak_runs, &counts->peak_runs);
}

void sums_move_counts(Sums *sums, Sums *counts) {
    if (sums->runs > 0)
        add_seen(counts, sums->seen);
    sums->seen = (Period){0};
    move_count(&sums->runs, &counts->runs);
    move_count(&sums->open_runs, &counts->open_runs);
    move_count(&sums->jobs, &counts->jobs);
    move_count(&sums->failed_jobs, &counts->failed_jobs);
    move_resource_counts(&sums->cpu, &counts->cpu);
    move_resource_counts(&sums->memory, &counts->memory);
    move_resource_counts(&sums->gpu, &counts->gpu);
}

/* A bit for each member that is not 0. */
static uint64_t members_set(const Sums *sums) {
    uint64_t set = 0;
    for (size_t i = 0; i < MEMBERS; i++)
        set |= (uint64_t)(member_of(sums, i) != 0) << i;
    return set;
}

bool sums_are_empty(const Sums *sums) {
    return sums->jobs == 0 && members_set(sums) == 0;
}

/* Most sums are whole numbers, which are packed doubled. Odd numbers are these. */
enum { EIGHT_BYTES_FOLLOW = 1, AS_BEFORE = 3 };

static uint8_t *pack_member(uint8_t *at, double member, double before) {
    if (member == before)
        return packing_put(at, AS_BEFORE);
    if (member > 0 && member < 0x1p53 && member == (double)(int64_t)member)
        return packing_put(at, (uint64_t)(int64_t)member << 1);
    *at++ = EIGHT_BYTES_FOLLOW;
    memcpy(at, &member, sizeof member);
    return at + sizeof member;
}

static double unpack_member(Packed *packed, double before) {
    const uint64_t number = packing_take(packed);
    if (number == AS_BEFORE)
        return before;
    double member = (double)(int64_t)(number >> 1);
    const void *bytes = number == EIGHT_BYTES_FOLLOW ? packing_take_bytes(packed, sizeof member) : NULL;
    if (bytes)
        memcpy(&member, bytes, sizeof member);
    return member;
}

uint8_t *sums_pack(const Sums *sums, uint8_t at[static SUMS_PACKED_MAX]) {
    uint64_t set = members_set(sums);
    at = packing_put(at, set);
    for (double before = 0; set; set &= set - 1) {
        const double member = member_of(sums, (size_t)__builtin_ctzll(set));
        at = pack_member(at, member, before);
        before = member;
    }
    if (sums->runs > 0)
        at = packing_put_signed(packing_put_signed(at, sums->seen.from), sums->seen.to - sums->seen.from);
    return at;
}

void sums_unpack(Packed *packed, Sums *sums) {
    *sums = (Sums){0};
    double member = 0;
    for (uint64_t set = packing_take(packed) & ((UINT64_C(1) << MEMBERS) - 1); set; set &= set - 1) {
        member = unpack_member(packed, member);
        set_member(sums, (size_t)__builtin_ctzll(set), member);
    }
    if (sums->runs > 0) {
        sums->seen.from = packing_take_signed(packed);
        sums->seen.to = (Time)((uint64_t)sums->seen.from + (uint64_t)packing_take_signed(packed));
    }
}

double sums_mean_allocated(const Sums *sums, Period period) {
    if (sums->resource.counted_runs < sums->jobs)
        return NAN;
    return sums_share(sums->resource.allocated, (double)(period.to - period.from));
}

double sums_mean_measured(const Sums *sums, double seconds, Period period) {
    const bool ran = sums->resource.allocated > 0 || sums->resource.counted_runs < sums->jobs;
    if (ran && sums->resource.measured == 0)
        return NAN;
    return sums_share(seconds, (double)(period.to - period.from));
}
