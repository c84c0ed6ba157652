/* Runs come back from their piles as they went in, from memory and from the temporary file. */
#include "sql/runs/run_piles.h"
#include "tests/support/suite.h"

enum { OWNER_COUNT = 5, PILES = 3, BEGIN = 1793491200, FEW = 700, MANY = 60000 };

static const uint8_t PILE_OF[OWNER_COUNT] = {0, 2, 0, 2, 2};
static const Owner OWNERS_BY_INDEX[OWNER_COUNT] = {
    {.index = 0}, {.index = 1}, {.index = 2}, {.index = 3}, {.index = 4}};

static int64_t or_unknown(GRand *random, int64_t value) {
    return g_rand_int_range(random, 0, 9) ? value : UNKNOWN;
}

static Run draw_run(GRand *random, uint32_t job, Arena *arena) {
    Run run = NO_RUN;
    run.owner = &OWNERS_BY_INDEX[g_rand_int_range(random, 0, OWNER_COUNT)];
    run.job = job % 1000 ? job : UINT32_MAX - job;
    run.task = g_rand_int_range(random, -5, 5);
    run.submit = BEGIN + (Time)job * 10;
    run.queued = run.submit + g_rand_int_range(random, 0, 3);
    run.eligible = or_unknown(random, run.submit + g_rand_int_range(random, 0, DAY));
    run.start = or_unknown(random, run.queued + g_rand_int_range(random, 0, 100));
    run.end = MAX(run.start, run.queued) + g_rand_int_range(random, 0, 100);
    run.elapsed = run.start == UNKNOWN ? 0 : run.end - run.start;
    run.cpu_micros = or_unknown(random, (int64_t)g_rand_int(random) << g_rand_int_range(random, 0, 31));
    run.mem_used = or_unknown(random, g_rand_int(random));
    run.name = job % 3 ? arena_text(arena, job % 2 ? "仿真 run" : "") : NULL;
    run.hosts = job % 5 ? "n[1-4]" : NULL;
    Extra extra = NO_EXTRA;
    extra.range = job % 14 ? NULL : "1-9:2";
    extra.gpu_busy_milli = job % 7 ? UNKNOWN : (int64_t)job;
    run.extra = extra_copy(&extra, arena);
    return run;
}

/* What one reading must give, and how far it has come. */
typedef struct {
    const GArray *all;
    size_t pile;
    Period period;
    const bool *owners;
    guint next;
} Expected;

static const Run *next_expected(Expected *expected) {
    while (expected->next < expected->all->len) {
        const Run *run = &g_array_index(expected->all, Run, expected->next++);
        const uint32_t owner = run->owner->index;
        if (PILE_OF[owner] == expected->pile && run_in_period(run, expected->period) &&
            (!expected->owners || expected->owners[owner]))
            return run;
    }
    return NULL;
}

static bool is_same(const Run *a, const Run *b) {
    return a->owner == b->owner && a->shape == b->shape && a->outcome == b->outcome && a->job == b->job &&
           a->task == b->task && a->submit == b->submit && a->queued == b->queued && a->eligible == b->eligible &&
           a->start == b->start && a->end == b->end && a->elapsed == b->elapsed && a->cpu_micros == b->cpu_micros &&
           a->mem_used == b->mem_used && g_strcmp0(a->name, b->name) == 0 && g_strcmp0(a->hosts, b->hosts) == 0 &&
           g_strcmp0(a->extra->range, b->extra->range) == 0 && a->extra->gpu_busy_milli == b->extra->gpu_busy_milli;
}

static void compare_runs(const Run *batch, size_t count, void *expected) {
    for (const Run *run = batch; run < batch + count; run++) {
        const Run *wanted = next_expected(expected);
        if (!wanted || !is_same(run, wanted))
            ck_abort_msg("job %u came back changed, or unasked", run->job);
    }
}

static RunPiles *deal(GArray *all, guint count, Arena *arena) {
    g_autoptr(GRand) random = g_rand_new_with_seed(count);
    for (uint32_t job = 0; job < count; job++)
        g_array_append_vals(all, (Run[]){draw_run(random, job, arena)}, 1);
    RunPiles *piles = run_piles_new(PILE_OF, PILES);
    run_piles_add(&g_array_index(all, Run, 0), all->len, piles);
    return piles;
}

static void expect_round_trip(guint count) {
    g_autoptr(Arena) arena = arena_new();
    g_autoptr(GArray) all = g_array_new(false, false, sizeof(Run));
    g_autoptr(RunPiles) piles = deal(all, count, arena);
    ck_assert(run_piles_close(piles, NULL));
    static const bool some[OWNER_COUNT] = {true, false, false, true, false};
    const Period middle = {BEGIN + (Time)count * 3, BEGIN + (Time)count * 6};
    for (size_t pile = 0; pile < PILES; pile++) {
        Expected readings[] = {{all, pile, ALL_TIME}, {all, pile, middle}, {all, pile, middle, some}};
        for (Expected *each = readings; each < readings + G_N_ELEMENTS(readings); each++) {
            ck_assert(run_piles_each(piles, pile, each->period, WITH_TEXT, each->owners, compare_runs, each, NULL));
            ck_assert_ptr_null(next_expected(each));
        }
    }
}

START_TEST(runs_come_back_unchanged) {
    expect_round_trip(FEW);
    expect_round_trip(MANY);
}
END_TEST

SUITE(run_piles, runs_come_back_unchanged)
