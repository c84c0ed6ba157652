/* What every step of the advice works with. */
#pragma once

#include "analyze/usage/waste.h"
#include "core/advice/finding.h"
#include "sql/runs/run_piles.h"

/* A GPU that was busy for less than this did nothing. */
#define GPU_UNUSED 0.01

/* The settings of [advice], with percentages as fractions. */
typedef struct {
    double headroom; /* a factor above 1 */
    double idle_cpu_hours, cpu_efficiency;
    double spare_gib_hours, spare_gib_per_cpu, memory_efficiency, excess_gib_hours;
    double spare_limit_cpu_hours, time_limit_use;
    double idle_gpu_hours, gpu_busy;
    double session_hours, session_gib;
    double lost_cpu_hours;
    int64_t least_runs, least_days;
} Thresholds;

typedef struct {
    Scope scope;
    Thresholds limits;
    Waste *waste;
    const Key *app;
    /* By Owner.index: */
    guint *people;       /* a person is one user on one cluster, numbered from 0 */
    const char **queues; /* interned */
    guint person_count;
} AdviceContext;

/* What `scope` points to must outlive it. */
AdviceContext *advice_context_new(const Scope *scope, GError **error);
void advice_context_free(AdviceContext *context);

static inline guint advice_person(const AdviceContext *context, const Run *run) {
    return context->people[run->owner->index];
}

/* Of a run that was read WITH_TEXT; interned, or NULL. */
static inline const char *advice_app(const AdviceContext *context, const Run *run) {
    const char *app = key_of_run(context->app, run);
    return app ? g_intern_string(app) : NULL;
}

/* People are judged a few at a time. What is kept of a few fits in the processor's cache, and needs little memory
 * however many there are. */
enum { ADVICE_LOTS = 256 };

/* Reads the runs in `period` of everyone with an owner that passes the scope's filter, and piles them by lot. */
RunPiles *advice_deal(const AdviceContext *context, Period period, GError **error);

typedef struct {
    const RunPiles *piles;
    size_t number;
} AdviceLot;

/* Visits the lot's runs, with their text. */
static inline bool advice_each_run(AdviceLot lot, Period period, RunVisitor *visit, void *data, GError **error) {
    return run_piles_each(lot.piles, lot.number, period, WITH_TEXT, NULL, visit, data, error);
}
