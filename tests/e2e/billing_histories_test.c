/* Random histories of imports, corrections and invoices, on Slurm and LSF, in which every invoice and every payer's net
 * must equal those of tests/support/billing_model.h. $JOBLEDGER_HISTORIES sets how many each test tries. */
#include "tests/support/billing_model.h"
#include "tests/support/lsf_records.h"
#include "tests/support/program.h"

#include <glib/gstdio.h>
#include <math.h>

#define ACCEPT "--accept unknown,names,gaps"

enum { STEPS = 45, FUNDED_PROJECT = 3 };

typedef struct {
    BillingModel model;
    GRand *random;
    bool writes_off;
    GArray *before_imports; /* of ModelJobs, for undo */
    GString *credits, *log;
    int renames;
} RandomHistory;

static int pick(const RandomHistory *history, int count) {
    return g_rand_int_range(history->random, 0, count);
}

static void write_lists(const RandomHistory *history) {
    const ModelTerms *terms = &history->model.today;
    write_file("rates.csv", "resource,price,queue\ncpu,%d.%03d,normal\ncpu,%d.%03d,big\n", terms->price[0] / 1000,
               terms->price[0] % 1000, terms->price[1] / 1000, terms->price[1] % 1000);
    g_autoptr(GString) projects = g_string_new("project,payer,discount\n");
    for (int project = 0; project < MODEL_PROJECTS; project++)
        g_string_append_printf(projects, "p%d,payer%d,%d%%\n", project, terms->payer[project],
                               terms->discount[terms->payer[project]]);
    for (int payer = 0; payer < MODEL_PAYERS; payer++)
        g_string_append_printf(projects, "idle%d,payer%d,\n", payer, payer);
    write_file("projects.csv", "%s", projects->str);
    write_file("credits.csv", "%s", history->credits->str);
}

static void change_terms(RandomHistory *history) {
    ModelTerms *terms = &history->model.today;
    terms->price[pick(history, MODEL_QUEUES)] = pick(history, 8) ? 1 + pick(history, 1500) : 0;
    terms->payer[pick(history, MODEL_PROJECTS)] = pick(history, MODEL_PAYERS);
    terms->discount[pick(history, MODEL_PAYERS)] = pick(history, 3) * 13;
}

static int job_id(int month, int day) {
    return 100 * (month + 1) + day;
}

static void export_job(GString *sacct, const ModelJob *job, int month, int day) {
    g_autoptr(GDateTime) time = g_date_time_new_utc(2025, month + 1, day + 1, 10, 0, 0);
    const int64_t start = g_date_time_to_unix(time);
    g_autofree char *project = g_strdup_printf("p%d", job->project), *slots = g_strdup_printf("1 \"%d*h1\"", job->cpus);
    if (job->on_lsf)
        append_acct_record("lsb.acct",
                           (AcctRecord){job_id(month, day), .submit = start, .start = start, .end = start + 3600,
                                        .run_time = 3600, .project = project, .hosts = slots, .slots = slots});
    else
        g_string_append_printf(sacct, "%d|alpha|u%d|%s|%s|%s|%ld|%ld|%ld|3600|cpu=%d,mem=1G,node=1\n",
                               job_id(month, day), day % 3, project, job->queue ? "big" : "normal",
                               job->waived ? "NODE_FAIL" : "COMPLETED", (long)start, (long)start, (long)start + 3600,
                               job->cpus);
}

/* New jobs, on time or late; on Slurm also other figures for jobs that are there. */
static void import_jobs(RandomHistory *history, bool on_lsf, int count) {
    BillingModel *model = &history->model;
    const ModelJobs before = model->jobs;
    g_autoptr(GString) sacct =
        g_string_new("JobID|Cluster|User|Account|Partition|State|Submit|Start|End|ElapsedRaw|AllocTRES\n");
    bool done[MODEL_MONTHS][MODEL_DAYS] = {0};
    g_remove("lsb.acct");
    while (count > 0) {
        const int month = pick(history, MIN(model->months_issued + 2, MODEL_MONTHS)), day = pick(history, MODEL_DAYS);
        ModelJob *job = &model->jobs.on[month][day];
        if (done[month][day] || (job->cpus > 0 && (job->on_lsf || on_lsf)))
            continue;
        *job =
            (ModelJob){job->cpus % 50 + 1 + pick(history, 40), job->cpus ? job->project : pick(history, MODEL_PROJECTS),
                       on_lsf ? 0 : pick(history, MODEL_QUEUES), on_lsf, !on_lsf && pick(history, 5) == 0};
        export_job(sacct, job, month, day);
        done[month][day] = true;
        count--;
    }
    write_file("sacct.txt", "%s", sacct->str);
    shell(0, "jobledger import %s", on_lsf ? "--cluster beta lsb.acct" : "sacct.txt");
    g_array_append_val(history->before_imports, before);
}

static void undo(RandomHistory *history) {
    GArray *stack = history->before_imports;
    if (stack->len == 0)
        return;
    shell(0, "jobledger undo --force");
    history->model.jobs = g_array_index(stack, ModelJobs, stack->len - 1);
    g_array_set_size(stack, stack->len - 1);
}

static void rename_cluster(RandomHistory *history) {
    const int count = history->renames++;
    g_autofree char *old = count ? g_strdup_printf("alpha%d", count) : g_strdup("alpha");
    shell(0, "jobledger rename-cluster %s alpha%d", old, count + 1);
}

/* They are kept off the two projects with allocations, and dated after the fund that ends. */
static void add_one_off(RandomHistory *history) {
    BillingModel *model = &history->model;
    const ModelOneOff one_off = {2, pick(history, MODEL_MONTHS),
                                 (pick(history, 2) ? 1 : -1) * (1L + pick(history, 3000)), -1};
    model->one_offs[model->one_off_count++] = one_off;
    g_string_append_printf(history->credits, "C%d,2025-%02d-20,p2,%s%ld.%02ld%s,why,,\n", model->one_off_count,
                           one_off.month + 1, one_off.cents > 0 ? "," : "", ABS(one_off.cents) / 100,
                           ABS(one_off.cents) % 100, one_off.cents > 0 ? "" : ",");
}

static void credit_a_job(RandomHistory *history) {
    BillingModel *model = &history->model;
    for (int tries = 0; tries < 50; tries++) {
        const int month = pick(history, MODEL_MONTHS), day = pick(history, MODEL_DAYS);
        const ModelJob *job = &model->jobs.on[month][day];
        ModelJobCredit *credit = &model->job_credits[month][day];
        if (job->cpus == 0 || credit->listed ||
            !g_array_index(history->before_imports, ModelJobs, 0).on[month][day].cpus)
            continue;
        *credit = (ModelJobCredit){true, false, job->project, pick(history, MODEL_PROJECTS + 2) - 2};
        g_string_append_printf(history->credits, "J%1$d,2025-%2$02d-%3$02d,p%4$d,,,why,%1$d,", job_id(month, day),
                               month + 1, day + 1, job->project);
        g_string_append_printf(history->credits, credit->move_to < 0 ? "\n" : "p%d\n", credit->move_to);
        return;
    }
}

static void check_nets(const RandomHistory *history) {
    view("bill --show books");
    for (int payer = 0; payer < MODEL_PAYERS; payer++) {
        g_autofree char *filter = g_strdup_printf("project=payer%d", payer);
        const long net = lround(column_sum(filter, "net") * 100), expected = billing_model_net(&history->model, payer);
        ck_assert_msg(net == expected, "payer%d has %ld, not %ld, after:%s", payer, net, expected, history->log->str);
    }
}

static void issue(RandomHistory *history, int month, int payer) {
    BillingModel *model = &history->model;
    g_autoptr(GString) options = g_string_new(month < model->months_issued ? "--reissue" : "");
    if (payer >= 0)
        g_string_append_printf(options, " --payer payer%d", payer);
    g_string_append_printf(history->log, " (month %d %s)", month + 1, options->str);
    write_lists(history);
    view("invoice --month 2025-%02d %s --out out " ACCEPT, month + 1, options->str);
    int issued[MODEL_PAYERS];
    billing_model_issue(model, month, payer, issued);
    g_auto(GStrv) rows = g_strsplit(last_output(), "\n", -1);
    for (char **row = rows + 1; *row && **row; row++) {
        g_auto(GStrv) cells = g_strsplit(*row, ",", -1);
        const int index = issued[cells[3][strlen("payer")] - '0'];
        if (*cells[16])
            continue;
        ck_assert_msg(index >= 0 && lround(g_ascii_strtod(cells[12], NULL) * 100) == model->invoices[index].net,
                      "%s should be %ld, after:%s", *row, index < 0 ? 0 : model->invoices[index].net,
                      history->log->str);
        g_strlcpy(model->invoices[index].number, cells[0], sizeof model->invoices[index].number);
    }
    check_nets(history);
}

/* One that was written off may be made due again. */
static void cancel(RandomHistory *history) {
    BillingModel *model = &history->model;
    const int index = model->invoice_count ? pick(history, model->invoice_count) : 0;
    const ModelInvoice *invoice = &model->invoices[index];
    if (!*invoice->number || invoice->fate == MODEL_REBILLED)
        return;
    const bool rebill = !history->writes_off || invoice->fate == MODEL_WRITTEN_OFF || pick(history, 3) == 0;
    g_string_append_printf(history->log, " (%s %s)", rebill ? "rebill" : "write off", invoice->number);
    view("invoice --cancel %s %s --out out", invoice->number, rebill ? "--rebill" : "");
    billing_model_cancel(model, index, rebill);
}

static void take_step(RandomHistory *history) {
    const int months = history->model.months_issued, step = pick(history, 20);
    g_string_append_printf(history->log, " %d", step);
    if (step < 5)
        import_jobs(history, step == 0, 1 + pick(history, step == 0 ? 2 : 8));
    else if (step == 5 && history->before_imports->len > 1)
        undo(history);
    else if (step == 6)
        rename_cluster(history);
    else if (step < 9)
        change_terms(history);
    else if (step == 9)
        add_one_off(history);
    else if (step == 10)
        credit_a_job(history);
    else if (step < 15)
        cancel(history);
    else if (step < 17 && months > 0)
        issue(history, pick(history, months), step == 15 ? -1 : pick(history, MODEL_PAYERS));
    else if (months < MODEL_MONTHS - 1)
        issue(history, months, -1);
}

static void set_up(RandomHistory *history) {
    g_setenv("JOBLEDGER_NOW", "2026-01-02", true);
    shell(0, "rm -rf out jobledger.db");
    write_file("jobledger.conf",
               "[billing]\nrates=rates.csv\nprojects=projects.csv\ncredits=credits.csv\nfunds=funds.csv\n"
               "allocations=allocations.csv\ntax_percent=8.25\nminimum_charge=%ld\n",
               history->model.minimum / 100);
    write_file("allocations.csv", "project,kind,amount,unit,every\np0,prepaid,%d,money,\np1,prepaid,%d,cpu,month\n",
               MODEL_PREPAID_CENTS / 100, MODEL_PREPAID_HOURS);
    write_file("funds.csv", "project,fund_code,percent,from,to\np0,A,33.33%%\np0,B,66.67%%\np2,A,50%%\np2,B,50%%\n"
                            "p3,OLD,100%%,,2025-02-15\np3,A,60%%,2025-02-16\np3,B,40%%,2025-02-16\n");
    for (int i = 0; i < 6; i++)
        change_terms(history);
    import_jobs(history, false, 20);
    import_jobs(history, true, 4);
    /* The first jobs are never taken back, so a row of the credits list can rely on them. */
    g_array_set_size(history->before_imports, 0);
    g_array_append_val(history->before_imports, history->model.jobs);
}

static void try_history(guint32 seed, bool writes_off, long minimum) {
    g_autofree RandomHistory *history = g_new0(RandomHistory, 1);
    g_autoptr(GRand) random = history->random = g_rand_new_with_seed(seed);
    g_autoptr(GArray) stack = history->before_imports = g_array_new(false, false, sizeof(ModelJobs));
    g_autoptr(GString) credits = history->credits = g_string_new("id,date,project,credit,charge,reason,job,move_to\n");
    g_autoptr(GString) log = history->log = g_string_new(NULL);
    g_string_printf(log, " seed %u:", seed);
    history->writes_off = writes_off;
    history->model.minimum = minimum;
    set_up(history);
    for (int step = 0; step < STEPS; step++)
        take_step(history);
    issue(history, history->model.months_issued, -1);
    if (writes_off || minimum > 0)
        return;
    /* Each of a month's three lines, its discount and its split among funds can be half a cent off. */
    const double old_fund = billing_model_cost_until(&history->model, FUNDED_PROJECT, 1, 14) / 100;
    ck_assert_msg(fabs(column_sum("fund_code=OLD", "net") - old_fund) < 0.06, "fund OLD should have %f:%s", old_fund,
                  log->str);
}

static void try_histories(guint32 first_seed, bool writes_off, long minimum) {
    const char *count = g_getenv("JOBLEDGER_HISTORIES");
    for (guint32 i = 0; i < (count ? g_ascii_strtoull(count, NULL, 10) : 1); i++)
        try_history(first_seed + i, writes_off, minimum);
}

START_TEST(corrections_add_up_to_the_bill) {
    try_histories(1000, false, 0);
}

START_TEST(write_offs_are_neither_charged_again_nor_refunded) {
    try_histories(2000, true, 0);
}

START_TEST(small_amounts_are_carried_forward) {
    try_histories(3000, true, 2000);
}

SUITE(billing_histories, corrections_add_up_to_the_bill, write_offs_are_neither_charged_again_nor_refunded,
      small_amounts_are_carried_forward)
