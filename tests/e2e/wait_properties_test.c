/* Random jobs and samples, checked against a second-by-second reading of the rules. */
#include "tests/support/program.h"

enum { BEGIN = 1749549600, SPAN = 3000, JOBS = 30, SAMPLES = 14, REACH = 100, ABSENT = 3 };
static const char *const REASONS[] = {"Licenses", "JobHeldUser", "Reservation"};
static const char *const CATEGORIES[] = {"license", "hold", "reservation"};

typedef struct {
    int submit[JOBS], start[JOBS];
    int at[SAMPLES]; /* ascending */
    int reason[SAMPLES][JOBS];
} World;

static void write_jobs(World *world, GRand *random) {
    g_autoptr(GString) text = g_string_new("JobID|Cluster|User|Partition|State|Reason|Submit|Eligible|Start|End|"
                                           "ElapsedRaw|AllocCPUS|NNodes|NodeList\n");
    for (int job = 0; job < JOBS; job++) {
        const int submit = world->submit[job] = BEGIN + g_rand_int_range(random, 0, SPAN / 2);
        const int start = world->start[job] = submit + g_rand_int_range(random, 1, SPAN / 2);
        const int elapsed = g_rand_int_range(random, 1, 600);
        g_string_append_printf(text, "%d|c|u%d|cpu|COMPLETED|None|%d|%d|%d|%d|%d|%d|1|%c\n", job + 1, job, submit,
                               submit, start, start + elapsed, elapsed, g_rand_int_range(random, 1, 5), "ab"[job % 2]);
    }
    write_file("jobs.txt", "%s", text->str);
    write_file("nodes.txt", "NODELIST|PARTITION|CPUS|MEMORY\na|cpu|6|1000\nb|cpu|6|1000\n");
}

/* Each sample is in two files, as if it had been listed for half of the users at a time. */
static void write_samples(World *world, GRand *random) {
    for (int i = 0; i < SAMPLES; i++) {
        world->at[i] = (i ? world->at[i - 1] : BEGIN) + g_rand_int_range(random, 1, 4 * REACH);
        for (int half = 0; half < 2; half++) {
            g_autoptr(GString) text = g_string_new("EPOCH|JOBID|REASON\n");
            g_string_append_printf(text, "%d\n", world->at[i]);
            for (int job = half; job < JOBS; job += 2) {
                const int reason = world->reason[i][job] =
                    i && g_rand_boolean(random) ? world->reason[i - 1][job] : g_rand_int_range(random, 0, ABSENT + 1);
                if (reason != ABSENT)
                    g_string_append_printf(text, "%d|%d|%s\n", world->at[i], job + 1, REASONS[reason]);
            }
            g_autofree char *name = g_strdup_printf("sample-%02d", 2 * i + half);
            write_file(name, "%s", text->str);
        }
    }
}

static char *shuffled_samples(GRand *random) {
    int order[2 * SAMPLES];
    for (int i = 0; i < 2 * SAMPLES; i++) {
        const int other = g_rand_int_range(random, 0, i + 1);
        order[i] = other == i ? i : order[other];
        order[other] = i;
    }
    GString *names = g_string_new("");
    for (int i = 0; i < 2 * SAMPLES; i++)
        g_string_append_printf(names, " sample-%02d", order[i]);
    return g_string_free(names, false);
}

static int reason_at(const World *world, int job, int second) {
    int reason = ABSENT;
    double nearest = REACH;
    for (int i = 0; i < SAMPLES; i++) {
        const double distance = ABS(second + 0.25 - world->at[i]);
        if (world->at[i] >= world->submit[job] && world->at[i] <= world->start[job] && distance <= nearest) {
            nearest = distance;
            reason = world->reason[i][job];
        }
    }
    return reason;
}

static void check_period(const World *world, int from, int to) {
    view("pending --config c.conf --from %d --to %d", from, to);
    for (int job = 0; job < JOBS; job++) {
        int seconds[ABSENT + 1] = {0}, total = 0;
        for (int second = MAX(from, world->submit[job]); second < MIN(to, world->start[job]); second++, total++)
            seconds[reason_at(world, job, second)]++;
        g_autofree char *user = g_strdup_printf("user=u%d", job);
        ck_assert_double_eq_tol(column_sum(user, "wait_hours") * 3600, total, 0.1);
        for (int reason = 0; reason < ABSENT; reason++) {
            g_autofree char *filters = g_strdup_printf("%s category=%s", user, CATEGORIES[reason]);
            ck_assert_double_eq_tol(column_sum(filters, "wait_hours") * 3600, seconds[reason], 0.1);
        }
    }
}

START_TEST(the_parts_add_up_to_the_whole_wait) {
    write_file("c.conf", "[waiting]\nsample_reach_seconds = %d\n", REACH);
    for (guint32 seed = 1; seed <= 4; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        World world;
        shell(0, "rm -f jobledger.db jobs.txt sample-*");
        write_jobs(&world, random);
        write_samples(&world, random);
        g_autofree char *samples = shuffled_samples(random);
        shell(0, "jobledger import jobs.txt nodes.txt %s", samples);
        const int cut = BEGIN + g_rand_int_range(random, SPAN / 4, SPAN / 2);
        check_period(&world, BEGIN, BEGIN + SPAN);
        check_period(&world, BEGIN, cut);
        check_period(&world, cut, BEGIN + SPAN);
    }
}

static char *stored(const char *ledger) {
    shell(0,
          "sqlite3 %s 'SELECT at FROM sample ORDER BY 1; SELECT job, task, since, until, text FROM sample_interval "
          "JOIN sample_reason ON id = reason ORDER BY 1, 2, 3'",
          ledger);
    return g_strdup(last_output());
}

START_TEST(order_repetition_and_undo_leave_no_trace) {
    g_autoptr(GRand) random = g_rand_new_with_seed(5);
    World world;
    write_samples(&world, random);
    g_autofree char *first = shuffled_samples(random), *again = shuffled_samples(random);
    shell(0, "jobledger import --db a.db sample-*; jobledger import --db b.db %s %s", first, again);
    g_autofree char *in_order = stored("a.db"), *shuffled = stored("b.db");
    ck_assert(strlen(in_order) > 1000);
    ck_assert_str_eq(in_order, shuffled);

    shell(0, "jobledger import --db c.db sample-?[0145]");
    g_autofree char *before = stored("c.db");
    shell(0, "cat sample-* > series; jobledger import --db c.db series");
    g_autofree char *all = stored("c.db");
    ck_assert_str_eq(all, in_order);
    shell(0, "jobledger undo --db c.db");
    g_autofree char *after = stored("c.db");
    ck_assert_str_eq(before, after);
}

START_TEST(undo_can_be_repeated) {
    g_autoptr(GRand) random = g_rand_new_with_seed(6);
    World world;
    write_samples(&world, random);
    g_autofree char *names = shuffled_samples(random);
    g_auto(GStrv) files = g_strsplit(names + 1, " ", -1);
    g_autoptr(GPtrArray) states = g_ptr_array_new_with_free_func(g_free);
    for (char **file = files; *file; file++) {
        shell(0, "jobledger import --db a.db %s", *file);
        g_ptr_array_add(states, stored("a.db"));
    }
    for (guint left = states->len - 1; left > 0; left--) {
        shell(0, "jobledger undo --db a.db");
        g_autofree char *state = stored("a.db");
        ck_assert_str_eq(state, states->pdata[left - 1]);
    }
}

SUITE(wait_properties, undo_can_be_repeated, the_parts_add_up_to_the_whole_wait,
      order_repetition_and_undo_leave_no_trace)
