#include "analyze/advice/advice.h"
#include "analyze/billing/run_tables.h"
#include "analyze/waiting/story.h"
#include "cli/collect/collector.h"
#include "cli/command.h"
#include "cli/lists.h"
#include "report/story/story.h"
#include "sql/imports/imports.h"

/* The queue says why a job still waits. A site may keep it private, and the rest of the story needs none of it. */
static bool import_queue(Collector *collector, GError **error) {
    g_autoptr(GArray) open = imports_open_jobs(collector->session->scope.ledger, &collector->cluster, error);
    if (!open || open->len == 0)
        return open != NULL;
    const Time at = collector_now(collector);
    g_autoptr(Fetched) queue = collector->routine->fetch_queue(collector, NULL);
    return !queue || collector_import(collector, queue, at, NO_COVERAGE, error);
}

/* Asks the scheduler, and fills a temporary ledger. */
static bool import_live(Session *session, const char *id, GError **error) {
    g_auto(Collector) collector = {0};
    if (!collector_begin(&collector, session, spool_open_temporary(session->settings, error), error))
        return false;
    g_autoptr(Fetched) job = collector.routine->fetch_job(collector.spool, id, error);
    if (!job)
        return false;
    if (fetched_is_nothing(job))
        return fail(error, "the scheduler knows no job %s", id);
    return collector_open(&collector, LEDGER_TEMPORARY, collector.own_name, error) &&
           collector_import(&collector, job, session->now, NO_COVERAGE, error) && import_queue(&collector, error);
}

/* Advice rests on all of the user's like jobs, of the month in which this one ended. */
static Advice *advice_for(const JobStory *story, const RateCard *card, GError **error) {
    const Run *last = &g_array_index(story->runs, Run, story->runs->len - 1);
    g_autoptr(Filter) user = filter_new(story->scope.runs);
    char *names[] = {(char *)(last->owner->user ? last->owner->user : ""), NULL};
    filter_add(user, (Condition){keys_find(story->scope.keys, span_of("user"), false, NULL), names});
    Scope scope = scope_with_filter(&story->scope, user);
    if (last->end != UNKNOWN) {
        const Period month = calendar_period(scope.zone, BY_MONTH, scope.period.to - 1);
        scope.period = (Period){MIN(month.from, scope.period.from), month.to};
    }
    return advice_new(&scope, card, error);
}

/* Of Finding *, in the order of `advice`: those that any run of the job is among. */
static GPtrArray *findings_on(const JobStory *story, const Advice *advice) {
    g_autoptr(GHashTable) found = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < story->runs->len; i++) {
        g_autoptr(GPtrArray) own = advice_findings_on(advice, &g_array_index(story->runs, Run, i));
        for (guint f = 0; f < own->len; f++)
            g_hash_table_add(found, own->pdata[f]);
    }
    GPtrArray *findings = g_ptr_array_new();
    for (guint i = 0; i < advice->findings->len; i++)
        if (g_hash_table_contains(found, advice->findings->pdata[i]))
            g_ptr_array_add(findings, advice->findings->pdata[i]);
    return findings;
}

static bool tell(Session *session, const JobStory *story, const char *id, GError **error) {
    if (session->format == FORMAT_CSV)
        return view_print(session, story->job);
    g_auto(Tariff) tariff = {0};
    g_autoptr(Table) charges = NULL;
    if (settings_text(session->settings, "billing.rates")) {
        charges =
            lists_tariff(&story->scope, &tariff, error) ? bill_job_table(&story->scope, &tariff, id, error) : NULL;
        if (!charges)
            return false;
    }
    g_autoptr(Advice) advice = advice_for(story, NULL, error);
    if (!advice)
        return false;
    g_autoptr(GPtrArray) findings = findings_on(story, advice);
    const StoryParts parts = {story->job, story->waits, story->resources, story->endings, charges, findings};
    if (session->format == FORMAT_JSON)
        story_write_json(&parts, session->settings, session_zone(session), stdout);
    else
        story_write_text(&parts, session->settings, session_zone(session), session->language, stdout);
    return true;
}

/* The first operand becomes --job, which leaves the files. */
static const char *take_id(Session *session, GError **error) {
    const char *id = session->operands[0];
    if (!id || !g_ascii_isdigit(*id) || !run_parse_id(span_of(id), &(uint32_t){0}, &(int32_t){0}, &(Span){0})) {
        fail_usage(error, "give a job id such as 1234, 1234_5 or 1234[5] first");
        return NULL;
    }
    memmove(session->operands, session->operands + 1, g_strv_length(session->operands) * sizeof(char *));
    g_hash_table_insert(session->options, (void *)"job", (void *)id);
    session->whole_owners = false;
    return id;
}

static bool run(Session *session, GError **error) {
    const char *id = take_id(session, error);
    const bool live = session_flag(session, "live");
    if (!id)
        return false;
    if (live && session->operands[0])
        return fail_usage(error, "--live asks the scheduler, and takes no files");
    const Scope *scope = !live || import_live(session, id, error) ? view_scope(session, error) : NULL;
    g_autoptr(JobStory) story = scope ? story_new(scope, id, !live, error) : NULL;
    return story && tell(session, story, id, error);
}

const Command job_command = {
    .name = "job",
    .place = 55,
    .operands = "ID [FILE...]",
    .summary = "Tell one job's story: its wait, use, end and charge, and what to change",
    .example = "jobledger job --live 1234",
    .shared = TAKES_INPUT | TAKES_PERIOD | TAKES_FILTER | TAKES_FORMAT,
    .options =
        (const Option[]){
            {"live", NULL, "Ask the scheduler for the job; this needs no ledger"},
            {"scheduler", "slurm|lsf", "Whose commands --live runs, if both are installed", "collect.scheduler"},
            RATES_OPTION,
            {NULL},
        },
    .run = run,
};
