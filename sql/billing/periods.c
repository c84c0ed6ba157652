#include "sql/billing/periods.h"

#include "sql/billing/editions.h"
#include "sql/billing/rows.h"

void issued_period_free(IssuedPeriod *issued) {
    if (!issued)
        return;
    g_clear_pointer(&issued->editions, g_array_unref);
    g_clear_pointer(&issued->check.draws, g_array_unref);
    g_free(issued);
}

static void read_period(Row *row, void *periods) {
    IssuedPeriod *issued = g_new(IssuedPeriod, 1);
    *issued = (IssuedPeriod){.id = row_int(row, 0),
                             .period = {row_int(row, 1), row_int(row, 2)},
                             .check = {.mark = row_int(row, 3),
                                       .since = row_int(row, 4),
                                       .basis = row_name(row, 5),
                                       .unlisted = row_int(row, 6) == 1,
                                       .settled = row_int(row, 7) == 1}};
    g_ptr_array_add(periods, issued);
}

GPtrArray *periods_issued(Ledger *ledger, GError **error) {
    g_autoptr(GPtrArray) periods = g_ptr_array_new_with_free_func((GDestroyNotify)issued_period_free);
    if (!query_each(ledger, SQL_INVOICE_PERIODS, NULL, read_period, periods, error))
        return NULL;
    return g_steal_pointer(&periods);
}

IssuedPeriod *periods_overlapping(const GPtrArray *issued, Period period) {
    for (size_t i = 0; i < issued->len; i++)
        if (period_overlap(((const IssuedPeriod *)issued->pdata[i])->period, period) > 0)
            return issued->pdata[i];
    return NULL;
}

static void read_draw(Row *row, void *draws) {
    const bool prepaid = g_str_equal(row_text(row, 1), allocation_kinds[ALLOCATION_PREPAID].word);
    const Draw draw = {.key = row_name(row, 0),
                       .kind = prepaid ? ALLOCATION_PREPAID : ALLOCATION_BUDGET,
                       .term = row_int(row, 2),
                       .when = {row_int(row, 3), row_int(row, 4)},
                       .used = row_decimal(row, 5),
                       .omitted = (unsigned)row_int(row, 6),
                       .demand = row_decimal(row, 7)};
    g_array_append_val(draws, draw);
}

bool periods_read_draws(Ledger *ledger, IssuedPeriod *issued, GError **error) {
    if (!issued->check.draws)
        issued->check.draws =
            rows_read(ledger, SQL_INVOICE_DRAWS, ARGS(ARG_INT(issued->id)), read_draw, sizeof(Draw), error);
    return issued->check.draws != NULL;
}

static bool store_check(Ledger *ledger, int64_t period, const PeriodCheck *check, GError **error) {
    bool stored = query_run(ledger, SQL_INVOICE_INSERT_CHECK,
                            ARGS(ARG_INT(period), ARG_INT(check->mark), ARG_INT(check->since), ARG_TEXT(check->basis),
                                 ARG_INT(check->unlisted), ARG_INT(check->settled)),
                            error);
    for (guint i = 0; stored && check->mark != UNKNOWN && i < check->draws->len; i++) {
        const Draw *draw = &g_array_index(check->draws, Draw, i);
        stored = query_run(ledger, SQL_INVOICE_INSERT_DRAW,
                           ARGS(ARG_INT(period), ARG_TEXT(draw->key), ARG_TEXT(allocation_kinds[draw->kind].word),
                                ARG_INT(draw->term), ARG_INT(draw->when.from), ARG_INT(draw->when.to),
                                ARG_DECIMAL(draw->used, 0), ARG_INT(draw->omitted), ARG_DECIMAL(draw->demand, 0)),
                           error);
    }
    return stored;
}

bool periods_store(Ledger *ledger, IssuedPeriod *issued, Time now, GError **error) {
    if (issued->id == UNKNOWN) {
        const Terms *terms = &g_array_index(issued->editions, Edition, 0).terms;
        if (!query_run(ledger, SQL_INVOICE_INSERT_PERIOD,
                       ARGS(ARG_INT(issued->period.from), ARG_INT(issued->period.to), ARG_INT(now),
                            ARG_TEXT(terms->currency), ARG_TEXT(terms->waived_states), ARG_INT(terms->runaway_hours)),
                       error))
            return false;
        issued->id = query_last_id(ledger);
    }
    for (guint i = 0; issued->editions && i < issued->editions->len; i++) {
        const Edition *edition = &g_array_index(issued->editions, Edition, i);
        if (edition->id == UNKNOWN && !edition->idle && !editions_store(ledger, issued->id, edition, error))
            return false;
    }
    return !issued->read_again || store_check(ledger, issued->id, &issued->check, error);
}

bool periods_release(Ledger *ledger, int64_t period, const char *payer, GError **error) {
    return query_run(ledger, SQL_INVOICE_INSERT_RELEASE, ARGS(ARG_INT(period), ARG_TEXT(payer)), error);
}

static void read_job_credit(Row *row, void *credits) {
    const JobCredit credit = {.id = row_name(row, 0),
                              .cluster = row_name(row, 1),
                              .project = row_name(row, 2),
                              .move_to = row_name(row, 3),
                              .job = (uint32_t)row_int(row, 4),
                              .task = (int32_t)row_int(row, 5),
                              .submitted = {row_int(row, 6), row_int(row, 7)},
                              .stored = true};
    g_array_append_val(credits, credit);
}

GArray *periods_job_credits(Ledger *ledger, GError **error) {
    return rows_read(ledger, SQL_INVOICE_JOB_CREDITS, NULL, read_job_credit, sizeof(JobCredit), error);
}

bool periods_store_job_credit(Ledger *ledger, const JobCredit *credit, GError **error) {
    return query_run(ledger, SQL_INVOICE_INSERT_JOB_CREDIT,
                     ARGS(ARG_TEXT(credit->id), ARG_TEXT(credit->cluster), ARG_TEXT(credit->project),
                          ARG_TEXT(credit->move_to), ARG_INT(credit->job), ARG_SIGNED(credit->task),
                          ARG_INT(credit->submitted.from), ARG_INT(credit->submitted.to)),
                     error);
}

bool periods_renamed_cluster(Ledger *ledger, const char *former, char **name, GError **error) {
    return query_string(ledger, SQL_INVOICE_RENAMED_CLUSTER, ARGS(ARG_TEXT(former)), name, error);
}

bool periods_store_accepted(Ledger *ledger, int64_t period, const char *kind, const char *detail, const char *login,
                            GError **error) {
    return query_run(ledger, SQL_INVOICE_INSERT_ACCEPTED,
                     ARGS(ARG_INT(period), ARG_TEXT(kind), ARG_TEXT(detail), ARG_TEXT(login)), error);
}

Table *periods_accepted(Ledger *ledger, int64_t period, GError **error) {
    static const Column columns[] = {
        {"kind", "", COLUMN_TEXT}, {"detail", "", COLUMN_TEXT}, {"login", "", COLUMN_TEXT}};
    return query_table(ledger, SQL_INVOICE_ACCEPTED, ARGS(ARG_INT(period)), columns, G_N_ELEMENTS(columns), error);
}

bool periods_was_accepted(Ledger *ledger, const char *kind, const char *detail, bool *accepted, GError **error) {
    int64_t count = 0;
    const bool read =
        query_int(ledger, SQL_INVOICE_WAS_ACCEPTED, ARGS(ARG_TEXT(kind), ARG_TEXT(detail)), &count, error);
    *accepted = count > 0;
    return read;
}
