#include "analyze/billing/job_credits.h"

#include "sql/billing/periods.h"

typedef struct {
    const Credit *row;
    JobCredit credit;
    Time before;
    GArray *runs; /* of Period: from submission to end */
    bool on_several_clusters;
    const char *other_project; /* that a job of that id ran in */
} JobSearch;

static void add_runs(const Run *batch, size_t count, void *data) {
    JobSearch *search = data;
    JobCredit *credit = &search->credit;
    for (const Run *run = batch; run < batch + count; run++) {
        const char *cluster = g_intern_string(run->owner->cluster->name);
        if (run->job != credit->job || (credit->task != TASK_NONE && run->task != credit->task) ||
            run->submit == UNKNOWN || run->submit >= search->before ||
            (search->row->cluster && search->row->cluster != cluster))
            continue;
        if (g_strcmp0(run->owner->project, credit->project) != 0) {
            search->other_project = run->owner->project;
            continue;
        }
        search->on_several_clusters |= credit->cluster && credit->cluster != cluster;
        credit->cluster = cluster;
        const Period life = {run->submit, MAX(run->submit, run->end)};
        g_array_append_val(search->runs, life);
    }
}

static int compare_submissions(gconstpointer left, gconstpointer right) {
    const Period *a = left, *b = right;
    return COMPARE(a->from, b->from);
}

/* Ids are used again. A requeued job is submitted anew as its run ends, so a pause of a day begins another job. The
 * latest is meant, with any run that is still to follow it. */
static Period latest_job(GArray *runs) {
    g_array_sort(runs, compare_submissions);
    Period job = g_array_index(runs, Period, 0);
    for (guint i = 1; i < runs->len; i++) {
        const Period run = g_array_index(runs, Period, i);
        if (run.from > job.to + DAY)
            job.from = run.from;
        job.to = MAX(job.to, run.to);
    }
    return (Period){job.from, job.to + DAY};
}

static char *search_problem(const JobSearch *search) {
    const Credit *row = search->row;
    if (search->on_several_clusters)
        return g_strdup_printf("%s: several clusters have a job %s; name one under cluster.", row->place, row->job);
    if (search->runs->len > 0)
        return NULL;
    if (search->other_project)
        return g_strdup_printf("%s: job %s ran in project %s, not in %s.", row->place, row->job, search->other_project,
                               row->project);
    return g_strdup_printf("%s: no job %s had been submitted by that date.", row->place, row->job);
}

static bool add_new(const Scope *scope, const Credit *row, JobCredit credit, GArray *credits, GPtrArray *problems,
                    GError **error) {
    g_autoptr(GArray) runs = g_array_new(false, false, sizeof(Period));
    JobSearch search = {row, credit, calendar_period(scope->zone, BY_DAY, row->date).to, runs};
    if (!runs_select(scope->runs, ALL_TIME, WITHOUT_TEXT, (RunSelection){NULL, credit.job}, add_runs, &search, error))
        return false;
    char *problem = search_problem(&search);
    if (problem) {
        g_ptr_array_add(problems, problem);
        return true;
    }
    search.credit.submitted = latest_job(runs);
    g_array_append_val(credits, search.credit);
    return true;
}

GArray *job_credits_find(const Scope *scope, const Tariff *tariff, Time until, GPtrArray *problems, GError **error) {
    g_autoptr(GArray) credits = periods_job_credits(scope->ledger, error);
    g_autoptr(GHashTable) places = g_hash_table_new(NULL, NULL);
    for (guint i = 0; credits && i < credits->len; i++)
        g_hash_table_insert(places, (void *)g_array_index(credits, JobCredit, i).id, GUINT_TO_POINTER(i + 1));
    for (guint i = 0; credits && i < tariff->credits->len; i++) {
        const Credit *row = &g_array_index(tariff->credits, Credit, i);
        JobCredit credit = {row->id, NULL, row->project, row->move_to};
        if (credit_is_of_job(row))
            run_parse_id(span_of(row->job), &credit.job, &credit.task, &(Span){0});
        const guint place = GPOINTER_TO_UINT(g_hash_table_lookup(places, row->id));
        const JobCredit *stored = place ? &g_array_index(credits, JobCredit, place - 1) : NULL;
        if (stored && (stored->job != credit.job || stored->task != credit.task || stored->move_to != credit.move_to)) {
            fail(error, "%s: id \"%s\" has been applied to a job in another way; give this row a new id", row->place,
                 row->id);
            return NULL;
        }
        if (!stored && credit_is_of_job(row) && row->date < until &&
            !add_new(scope, row, credit, credits, problems, error))
            return NULL;
    }
    return g_steal_pointer(&credits);
}
