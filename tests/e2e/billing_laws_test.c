/* What must hold for any jobs: here random ones, some suspended, many crossing month ends and price changes. */
#include "tests/support/program.h"

enum { PARTS = 3, JOBS = 240, YEAR_START = 1735689600 /* 2025 */, DAY = 86400 };
#define YEAR "bill --from 2025-01-01 --to 2026-01-01"

/* Writes part0.txt and so on. Returns the CPU-hours that are not lost to a node failure. */
static double write_year(guint32 seed) {
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    double hours = 0;
    for (int part = 0; part < PARTS; part++) {
        g_autoptr(GString) text =
            g_string_new("JobID|User|Account|Partition|State|Submit|Start|End|ElapsedRaw|AllocTRES\n");
        for (int job = 1 + part; job <= JOBS; job += PARTS) {
            const int start = YEAR_START + g_rand_int_range(random, 0, 320 * DAY);
            const int length = g_rand_int_range(random, 1, 40 * DAY), cpus = g_rand_int_range(random, 1, 64);
            const int elapsed = job % 5 ? length : g_rand_int_range(random, 0, length);
            g_string_append_printf(text, "%d|u%d|p%d|cpu|%s|%d|%d|%d|%d|cpu=%d,mem=%dM,node=1,gres/gpu=%d\n", job,
                                   job % 7, job % 2, job % 11 ? "COMPLETED" : "NODE_FAIL", start, start, start + length,
                                   elapsed, cpus, g_rand_int_range(random, 1, 99999), job % 3);
            hours += job % 11 ? (double)cpus * elapsed / 3600 : 0;
        }
        g_autofree char *name = g_strdup_printf("part%d.txt", part);
        write_file(name, "%s", text->str);
    }
    write_file("rates.csv", "resource,price,from\ncpu,0.0137,\ncpu,0.021,2025-03-17\ngpu,1.1,\nmem_gib,0.0031,\n");
    write_file("jobledger.conf", "[billing]\nrates=rates.csv\n");
    return hours;
}

START_TEST(twelve_months_make_the_year) {
    const double cpu_hours = write_year(1);
    shell(0, "jobledger import part*.txt");
    double cpu = 0, gpu = 0, memory = 0;
    for (int month = 1; month <= 12; month++) {
        view("bill --month 2025-%02d", month);
        cpu += column_sum("resource=cpu", "hours");
        gpu += column_sum("resource=gpu", "hours");
        memory += column_sum("resource=mem_gib", "hours");
    }
    ck_assert_double_eq_tol(cpu, cpu_hours, 2e-5);
    view(YEAR);
    expect("resource=cpu : sum(hours)=%f~0.00002", cpu);
    expect("resource=gpu : sum(hours)=%f~0.00002", gpu);
    expect("resource=mem_gib : sum(hours)=%f~0.00002", memory);
}

START_TEST(the_order_of_imports_changes_no_amount) {
    write_year(2);
    shell(0, "jobledger import --db a.db part0.txt part1.txt part2.txt");
    shell(0, "jobledger import --db b.db part2.txt part0.txt part2.txt part1.txt");
    view(YEAR " --db a.db");
    expect("* : rows=8");
    g_autofree char *first = g_strdup(last_output());
    view(YEAR " --db b.db");
    ck_assert_str_eq(last_output(), first);
}

/* Each quarter is invoiced before some of its jobs have arrived. */
START_TEST(invoices_and_adjustments_make_a_fresh_bill) {
    static const char *const edges[] = {"2025-01-01", "2025-04-01", "2025-07-01", "2025-10-01", "2026-01-01"};
    write_year(3);
    double invoiced = 0, adjusted = 0;
    for (int quarter = 0; quarter < 4; quarter++) {
        shell(0, "jobledger import --covers 2025-01-01,2026-01-01 part%d.txt", MAX(quarter - 1, 0));
        view("invoice --from %s --to %s --out out", edges[quarter], edges[quarter + 1]);
        invoiced += column_sum("*", "total");
        adjusted += column_sum("*", "adjustments");
    }
    ck_assert(adjusted > 0);
    view(YEAR);
    /* Half a cent for each of at most 8 lines in 4 quarters, 5 adjustments and the fresh bill. */
    expect("* : sum(amount)=%f~0.4", invoiced);
}

SUITE(billing_laws, twelve_months_make_the_year, the_order_of_imports_changes_no_amount,
      invoices_and_adjustments_make_a_fresh_bill)
