#include "analyze/schedule/whatif.h"

#include "analyze/measure/sums.h"

static const Label SCENARIOS[] = {
    {"actual", N_("As it was")}, {"proposed", N_("Proposed")}, {"right_sized", N_("Advice applied")}, {NULL, NULL}};

/* One row's figures. Times are hours for the mean job. */
typedef struct {
    int64_t peak;
    double wait, makespan, error;
    PredictedRange change;
    double utilisation, gpu_utilisation;
} WhatifFigures;

static const WhatifFigures NO_FIGURES = {UNKNOWN, NAN, NAN, NAN, {NAN, NAN, NAN}, NAN, NAN};

#define WHATIF_COLUMNS(COLUMN)                                                                                         \
    COLUMN(TEXT, "scenario", N_("Scenario"), scenario, 0, SCENARIOS)                                                   \
    COLUMN(COUNT, "jobs", N_("Jobs"), jobs)                                                                            \
    COLUMN(COUNT, "peak_running", N_("Most at once"), replayed.peak)                                                   \
    COLUMN(HOURS, "mean_wait_hours", N_("Mean wait (h)"), replayed.wait)                                               \
    COLUMN(HOURS, "makespan_hours", N_("Total time (h)"), replayed.makespan)                                           \
    COLUMN(COUNT, "recorded_peak_running", "Recorded most at once", recorded.peak, COLUMN_DETAIL)                      \
    COLUMN(HOURS, "recorded_mean_wait_hours", "Recorded mean wait (h)", recorded.wait, COLUMN_DETAIL)                  \
    COLUMN(HOURS, "recorded_makespan_hours", "Recorded total time (h)", recorded.makespan, COLUMN_DETAIL)              \
    COLUMN(HOURS, "mean_error_hours", "Mean error (h)", replayed.error, COLUMN_DETAIL)                                 \
    COLUMN(HOURS, "change_hours", N_("Change (h)"), replayed.change.mean)                                              \
    COLUMN(HOURS, "change_low_hours", N_("From"), replayed.change.low)                                                 \
    COLUMN(HOURS, "change_high_hours", N_("To"), replayed.change.high)                                                 \
    COLUMN(RATIO, "utilisation", N_("Utilisation"), replayed.utilisation)                                              \
    COLUMN(RATIO, "gpu_utilisation", "GPU utilisation", replayed.gpu_utilisation, COLUMN_DETAIL)

static WhatifFigures figures_of(const Prediction *prediction, const PredictedCase *of, size_t number) {
    const PredictedGroup *group = predicted_group(of, number);
    const double job_hours = HOUR * (double)g_array_index(prediction->jobs, int64_t, number);
    WhatifFigures figures = NO_FIGURES;
    figures.peak = group->peak;
    figures.wait = predicted_wait(group, NULL).mean / job_hours;
    figures.makespan = (double)(group->span.to - group->span.from) / HOUR;
    if (!grouping_has_source(prediction->grouping, KEY_OF_TIME)) {
        figures.utilisation = sums_share(group->cpu_seconds, group->cpu_capacity);
        figures.gpu_utilisation = sums_share(group->gpu_seconds, group->gpu_capacity);
    }
    if (of == &prediction->actual) {
        figures.error = group->error / job_hours;
        return figures;
    }
    const PredictedRange change = predicted_wait(group, predicted_group(&prediction->actual, number));
    figures.change = (PredictedRange){change.mean / job_hours, change.low / job_hours, change.high / job_hours};
    return figures;
}

static void add_row(Table *table, const Prediction *prediction, const PredictedCase *of, const char *scenario,
                    size_t group) {
    const int64_t jobs = g_array_index(prediction->jobs, int64_t, group);
    const WhatifFigures replayed = figures_of(prediction, of, group);
    WhatifFigures recorded = NO_FIGURES;
    if (of == &prediction->actual)
        recorded = figures_of(prediction, &prediction->recorded, group);
    grouping_add_row(prediction->grouping, table, group, TABLE_CELLS(WHATIF_COLUMNS));
}

static void note_lacks(Table *table, unsigned lacks) {
    static const char *const names[] = {
        "the capacity, for which the most CPUs seen in use stand in",
        "the sizes of the nodes",
        "some of the nodes on which jobs ran",
        "the shares",
        "the priority weights",
        "some or all of the limits, for which steady peaks stand in",
        "the number of each licence, for which steady peaks stand in",
        "outages",
        "the jobs' time limits",
    };
    g_autoptr(GString) list = g_string_new("");
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        if (lacks & 1U << i)
            g_string_append_printf(list, "%s%s", list->len ? "; " : "", names[i]);
    if (list->len)
        table_note(table, "The ledger lacks %s. `jobledger collect` imports them.", list->str);
}

static void add_notes(Table *table, const Prediction *prediction) {
    const PredictedCase *changed = &prediction->cases[0];
    if (!prediction->trusted)
        table_note(table, "There is no prediction, because the model cannot reproduce what really happened.");
    if (!isnan(prediction->misplaced))
        table_note(table,
                   "Once ready, the mean job waited %.2f h in the record and %.2f h in the replay. Project by project, "
                   "the replay is off by %.0f%% of all waiting.",
                   prediction->recorded_wait / HOUR, prediction->replayed_wait / HOUR, 100 * prediction->misplaced);
    note_lacks(table, prediction->lacks);
    if (!prediction->trusted)
        return;
    table_note(table, "Both scenarios are the mean of %d replays, and From and To are the range of the change.",
               prediction->replays);
    if (prediction->by_real_order)
        table_note(table, "Jobs go in the order in which they really started.");
    if (prediction->new_accounts > 0)
        table_note(table,
                   "The proposal adds %" G_GINT64_FORMAT " to the accounts and users that have shares. If it "
                   "should not, check how their names are spelt.",
                   prediction->new_accounts);
    if (!changed->differs)
        table_note(
            table,
            "The change moves no job's start. A capacity, half-life or weight in the settings outranks a file's.");
    if (changed->unfit > prediction->actual.unfit)
        table_note(table,
                   "%" G_GINT64_FORMAT " jobs could not run at all after the change. They keep their real waits.",
                   changed->unfit - prediction->actual.unfit);
}

Table *whatif_table(const Scope *scope, const char *by, Scenario scenario, GError **error) {
    g_autoptr(Prediction) prediction = prediction_new(scope, &(PredictionQuery){by, &scenario, 1}, error);
    if (!prediction)
        return NULL;
    if (prediction->cases->not_added) {
        fail(error, "the nodes of the queue %s are not known one by one; import them, and state no capacity for it",
             prediction->cases->not_added);
        return NULL;
    }
    const Grouping *grouping = prediction->grouping;
    Table *table = grouping_table(grouping, TABLE_COLUMNS(WHATIF_COLUMNS), TABLE_WIDTH(WHATIF_COLUMNS));
    if (prediction->jobs->len == 0) {
        table_note(table, "No job with dates started in this period, so there is nothing to replay.");
        return table;
    }
    for (size_t group = 0; group < prediction->jobs->len; group++) {
        add_row(table, prediction, &prediction->actual, "actual", group);
        if (prediction->trusted)
            add_row(table, prediction, prediction->cases, scenario.advice ? "right_sized" : "proposed", group);
    }
    grouping_sort(grouping, table, "jobs");
    add_notes(table, prediction);
    return table;
}
