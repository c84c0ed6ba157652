#include "analyze/advice/backtest.h"

#include "analyze/advice/symptoms.h"

/* The earlier months of the history are the evidence for these. */
enum { TESTED_MONTHS = 3 };

typedef struct {
    const AdviceContext *context;
    const AdvicePast *history;
    Backtest *result;
} BacktestScan;

/* Memory is suggested for each node. UNKNOWN unless the run would have been cut. */
static int64_t cut_for(const BacktestScan *scan, const Run *run, FindingKind kind, int64_t request, int month) {
    if (kind == FINDING_SPARE_MEMORY && run->shape->nodes > 1)
        return UNKNOWN;
    return past_suggestion(scan->history, advice_person(scan->context, run), kind, request, month);
}

static double hours_freed(FindingKind kind, const Run *run, int64_t request, int64_t size) {
    const double hours = (double)(request - size) * (double)run->elapsed / HOUR;
    return kind == FINDING_SPARE_MEMORY ? hours / GIB : hours;
}

static void add_symptom(const BacktestScan *scan, const Run *run, FindingKind kind, const Symptom *symptom) {
    Hindsight *sums = &scan->result->kinds[kind];
    const int ended = past_month_of(scan->history, run->end);
    if (ended >= 1 && ended <= TESTED_MONTHS && symptom->shows) {
        const int64_t own = cut_for(scan, run, kind, symptom->request, ended);
        if (own != UNKNOWN)
            sums->promised_hours += hours_freed(kind, run, symptom->request, own);
    }
    if (!period_holds(scan->result->period, run->submit) || isnan(symptom->use))
        return;
    const int64_t size = cut_for(scan, run, kind, symptom->request, past_month_of(scan->history, run->submit) + 1);
    if (size == UNKNOWN)
        return;
    sums->jobs++;
    if (sizing_hurts(kind, size, symptom->use))
        sums->hurt++;
    else
        sums->freed_hours += hours_freed(kind, run, symptom->request, size);
}

static void add_runs(const Run *batch, size_t count, void *data) {
    const BacktestScan *scan = data;
    for (const Run *run = batch; run < batch + count; run++) {
        if (!past_has_suggestions(scan->history, advice_person(scan->context, run)) || !run_started(run) ||
            !filter_passes_owner(scan->context->scope.filter, run->owner))
            continue;
        Symptom symptoms[FINDING_COUNT];
        symptoms_of(scan->context, run, symptoms);
        for (FindingKind kind = 0; kind < FINDING_CUT_COUNT; kind++)
            if (symptoms[kind].applies)
                add_symptom(scan, run, kind, &symptoms[kind]);
    }
}

Backtest backtest_begin(const AdvicePast *history) {
    return (Backtest){{past_month(history, TESTED_MONTHS - 1).from, past_month(history, 0).to}};
}

bool backtest_add(const AdviceContext *context, const AdvicePast *history, AdviceLot lot, Backtest *result,
                  GError **error) {
    const Period period = {past_month(history, TESTED_MONTHS).from, result->period.to};
    return advice_each_run(lot, period, add_runs, &(BacktestScan){context, history, result}, error);
}
