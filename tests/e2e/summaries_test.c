/* After any history of imports, the stored summaries give what a scan of the runs gives. */
#include "core/time/clock.h"
#include "tests/support/program.h"

#include <math.h>

enum { BEGIN = 1792713600 /* 2026-10-23, before clocks go back */, SPAN = 14 * DAY, JOBS = 40, EXPORTS = 5 };

static const char *const ZONES[] = {"Europe/Amsterdam", "America/Havana", "Asia/Kathmandu"};

typedef struct {
    int job;
    int64_t submit, start, end;
    const char *state;
    int seed;
} Pass;

/* One time in four falls on a midnight. */
static int64_t later(GRand *random, const Zone *zone, int64_t time, int most) {
    const int64_t next = time + (g_rand_int_range(random, 0, 5) ? g_rand_int_range(random, 0, most) : 0);
    return g_rand_int_range(random, 0, 4) ? next : calendar_period(zone, BY_DAY, next).to;
}

static GArray *draw_passes(GRand *random, const Zone *zone) {
    static const char *const STATES[] = {"COMPLETED", "FAILED", "TIMEOUT", "REQUEUED", "CANCELLED", "NODE_FAIL"};
    GArray *passes = g_array_new(false, false, sizeof(Pass));
    for (int job = 1; job <= JOBS; job++) {
        Pass pass = {job, later(random, zone, BEGIN, SPAN), .state = "REQUEUED"};
        for (pass.end = pass.submit; g_str_equal(pass.state, "REQUEUED");) {
            /* Slurm gives each pass a new submit time, but not in every version's records. */
            if (g_rand_boolean(random))
                pass.submit = pass.end;
            pass.start = later(random, zone, pass.end + 1, 2 * DAY);
            pass.end = later(random, zone, pass.start, 3 * DAY);
            pass.state = STATES[g_rand_int_range(random, 0, G_N_ELEMENTS(STATES))];
            pass.seed = g_rand_int_range(random, 0, 1000);
            g_array_append_val(passes, pass);
        }
    }
    return passes;
}

static void append_pass(GString *text, const Pass *pass, int64_t now, int correction) {
    const bool started = pass->start <= now && !g_str_equal(pass->state, "CANCELLED"), ended = pass->end <= now;
    const int64_t span = started ? MIN(pass->end, now) - pass->start : 0;
    const int64_t elapsed = pass->seed % 6 ? span : span * 5 / 7; /* it was suspended */
    const int cpus = 1 + pass->seed % 7, gpus = pass->seed % 3;
    const char *unfinished = started ? "RUNNING" : "PENDING";
    g_autofree char *start = started ? g_strdup_printf("%ld", pass->start) : g_strdup("None");
    g_autofree char *end = ended ? g_strdup_printf("%ld", pass->end) : g_strdup("Unknown");
    g_string_append_printf(text,
                           "%d|c|u%d|p%d|%s|%ld|%s|%s|%ld|5-00:00:00|%d|%ld:00|billing=9,node=2,cpu=%d,mem=%dG,gres/"
                           "gpu=%d,gres/gpu:t%d=%d%s|\n",
                           pass->job, pass->job % 5, pass->job % 2, ended ? pass->state : unfinished, pass->submit,
                           start, end, elapsed, cpus, elapsed * (pass->seed % 9) / 60 + correction, cpus,
                           1 + pass->seed % 11, gpus, pass->seed % 2, gpus, pass->seed % 4 ? "" : ",license/sim=2");
    if (started && ended && pass->seed % 5)
        g_string_append_printf(text, "%d.batch|c|||COMPLETED|%s|%s|%s|%ld||%d|00:01|cpu=%d|mem=%dM,gres/gpuutil=%d\n",
                               pass->job, start, start, end, elapsed, cpus, cpus, 9 * pass->seed, pass->seed % 100);
}

/* Some of the runs, as they stood at some moment. */
static void import_some(GRand *random, const GArray *passes) {
    const int64_t now = BEGIN + g_rand_int_range(random, SPAN / 3, 2 * SPAN);
    g_autoptr(GString) text = g_string_new("JobID|Cluster|User|Account|State|Submit|Start|End|ElapsedRaw|Timelimit|"
                                           "AllocCPUS|TotalCPU|AllocTRES|TRESUsageInTot\n");
    for (guint i = 0; i < passes->len; i++) {
        const Pass *pass = &g_array_index(passes, Pass, i);
        const bool is_next = i > 0 && pass[-1].job == pass->job;
        if ((is_next ? pass[-1].end : pass->submit) <= now && g_rand_int_range(random, 0, 3))
            append_pass(text, pass, now, g_rand_int_range(random, 0, 12) == 0);
    }
    write_file("export", "%s", text->str);
    shell(0, "jobledger import --at %ld export || test $? = 3", now);
}

static int by_text(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

static GStrv cells_of(const char *ledger, const char *arguments) {
    view("%s --db %s", arguments, ledger);
    g_auto(GStrv) lines = g_strsplit(last_output(), "\n", -1);
    qsort(lines, g_strv_length(lines), sizeof *lines, by_text);
    g_autofree char *joined = g_strjoinv(",", lines);
    return g_strsplit(joined, ",", -1);
}

/* Sums in another order may round the other way. Counts may not. */
static double last_digit(const char *number) {
    const char *point = strchr(number, '.');
    return point ? 1.5 * pow(10, -(double)strlen(point + 1)) : 0;
}

static void expect_same(const char *ledger, const char *arguments) {
    g_auto(GStrv) summed = cells_of(ledger, arguments), scanned = cells_of("scanned.db", arguments);
    ck_assert_msg(g_strv_length(summed) == g_strv_length(scanned), "%s: other rows", arguments);
    for (size_t i = 0; summed[i]; i++) {
        char *rest;
        const double number = g_ascii_strtod(summed[i], &rest);
        const bool is_near = *summed[i] && *scanned[i] && !*rest &&
                             fabs(number - g_ascii_strtod(scanned[i], NULL)) < last_digit(summed[i]);
        ck_assert_msg(is_near || g_str_equal(summed[i], scanned[i]), "%s: %s from summaries, %s from runs", arguments,
                      summed[i], scanned[i]);
    }
}

/* One copy has no usable summaries. The other has false runs, so that only its summaries can give the answer. */
static void copy_ledger(void) {
    shell(
        0,
        "cp jobledger.db scanned.db && sqlite3 scanned.db 'DELETE FROM summary_rules' && cp jobledger.db summed.db && "
        "sqlite3 summed.db 'DROP TRIGGER run_updated; UPDATE run SET elapsed = elapsed + 999 WHERE NOT open'");
}

static void expect_summaries_right(GRand *random) {
    g_autofree char *days = g_strdup_printf("--from 2026-10-%d --to 2026-11-%02d", g_rand_int_range(random, 22, 32),
                                            g_rand_int_range(random, 1, 12));
    g_autofree char *usage = g_strconcat("usage --by project --rates rates.csv ", days, NULL),
                    *status = g_strconcat("status ", days, NULL);
    copy_ledger();
    expect_same("summed.db", usage);
    expect_same("summed.db", status);
    expect_same("summed.db", g_rand_boolean(random) ? "efficiency --by user,month"
                                                    : "usage --by quarter --rates rates.csv --where user!=u1");
    expect_same("summed.db", g_rand_boolean(random) ? "efficiency --by day" : "load --by day,queue");
}

/* Money must agree to the last digit. Runs that have not ended are read in either case. */
static void expect_same_output(const char *ledger, const char *command) {
    shell(0, "%s --db scanned.db", command);
    g_autofree char *scanned = g_strdup(last_output());
    shell(0, "%s --db %s", command, ledger);
    ck_assert_str_eq(last_output(), scanned);
}

static void expect_balances_right(const char *ledger, const char *rows) {
    write_file("allocations.csv", "project,kind,amount,unit,from,to,every\n%s", rows);
    expect_same_output(ledger, "jobledger balance --at 2027-03-01 --rates rates.csv --allocations allocations.csv "
                               "--projects projects.csv --format csv");
}

static void expect_money_right(void) {
    write_file("projects.csv", "project,user,payer,discount\np0,,dept,12.5%%\np1,,dept,\np1,u3,other,\n");
    expect_balances_right("summed.db",
                          "p0,budget,900,money,2026-10-27\ndept,budget,9,money,,2026-11-04\np1,prepaid,4000,money\n"
                          "p0,budget,9,gpu\np0,budget,9,mem_gib\np1,budget,9,billing\np1,budget,9,license:sim\n");
    expect_balances_right("summed.db", "p0,prepaid,90000,money,2026-10-26,2026-11-02\nother,prepaid,90000,gpu:t1\n");
    /* Here the order of the runs decides, so they must be read. */
    expect_balances_right("jobledger.db",
                          "p0,prepaid,200,cpu\np0,prepaid,900,money\np0,budget,9,money\np1,prepaid,99,node\n");
}

START_TEST(summaries_equal_a_scan) {
    for (size_t i = 0; i < G_N_ELEMENTS(ZONES); i++) {
        g_autoptr(GRand) random = g_rand_new_with_seed((guint32)i);
        g_autoptr(Zone) zone = zone_new(ZONES[i], NULL);
        g_autoptr(GArray) passes = draw_passes(random, zone);
        shell(0, "rm -f jobledger.db");
        write_file("rates.csv", "resource,price,from\ncpu,1,\nmem_gib,0.005,\ncpu,3,2026-11-03\ngpu,5,\ngpu:t1,7,2026-"
                                "10-29\nlicense:sim,2,\n");
        write_file("jobledger.conf", "[ledger]\ntime_zone = %s\n", ZONES[i]);
        for (int step = 0; step < EXPORTS; step++) {
            import_some(random, passes);
            if (step % 3 == 2) {
                import_some(random, passes);
                shell(0, "jobledger undo");
            }
            expect_summaries_right(random);
        }
        expect_money_right();
        expect_same_output("summed.db", "cost() { jobledger report --for director --year 2026 --rates rates.csv --out "
                                        "out $@ && cat out/cost-by-month.csv; }; cost");
    }
}

/* LSF keeps a job's submit time when it is requeued, so each pass's wait depends on the one before. */
START_TEST(requeued_lsf_jobs_in_any_order) {
    shell(0, "for kind in lsb.acct bhist; do jobgen $kind --jobs 3000 --days 6 >$kind; done && "
             "awk 'NR %% 2' lsb.acct | tac >odd && awk 'NR %% 2 == 0' lsb.acct >even");
    static const char *const STEPS[] = {"import odd", "import even", "import bhist", "undo", "undo"};
    for (size_t i = 0; i < G_N_ELEMENTS(STEPS); i++) {
        shell(0, "jobledger %s", STEPS[i]);
        copy_ledger();
        expect_same("summed.db", "status --from 2026-11-03 --to 2026-11-05");
        expect_same("summed.db", "usage --by queue,day");
    }
}

START_TEST(other_settings_are_never_answered_from_old_summaries) {
    shell(0, "jobgen lsb.acct --site demo-lsf --days 3 >lsb.acct && jobledger import lsb.acct");
    view("usage --by cluster --resource mem_gib");
    const double in_megabytes = column_sum("*", "alloc_hours");
    write_file("jobledger.conf", "[cluster lsf]\nlsf_mem_unit = GB\n");
    view("usage --by cluster --resource mem_gib");
    expect("* : alloc_hours=%f~0.01", 1024 * in_megabytes);
    shell(0, "jobgen bhosts --site demo-lsf >bhosts && jobledger import bhosts");
    copy_ledger();
    view("usage --by cluster --resource mem_gib --db summed.db");
    expect("* : alloc_hours=%f~0.01", 1024 * in_megabytes);
}

START_TEST(what_days_cannot_answer_comes_from_the_runs) {
    shell(0, "jobgen sacct --jobs 600 --days 5 >export && jobledger import export");
    copy_ledger();
    expect_same("jobledger.db", "usage --by day --tz Asia/Shanghai");
    expect_same("jobledger.db", "efficiency --from 2026-11-02T06:00 --to 2026-11-04");
    shell(0, "for ledger in jobledger.db scanned.db; do sqlite3 $ledger 'DELETE FROM run WHERE job %% 3 = 0'; done");
    expect_same("jobledger.db", "efficiency --month 2026-11");
    shell(0, "cp scanned.db jobledger.db && jobledger import export && sqlite3 jobledger.db \"UPDATE summary SET sums "
             "= x'ff'\"");
    copy_ledger();
    expect_same("jobledger.db", "efficiency --month 2026-11");
}

SUITE(summaries, summaries_equal_a_scan, requeued_lsf_jobs_in_any_order,
      other_settings_are_never_answered_from_old_summaries, what_days_cannot_answer_comes_from_the_runs)
