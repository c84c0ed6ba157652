#include "analyze/billing/bill_history.h"

#include "analyze/billing/job_credits.h"
#include "analyze/billing/lines.h"
#include "analyze/billing/one_offs.h"
#include "analyze/billing/settlement.h"
#include "sql/imports/imports.h"

void bill_history_note(BillHistory *history, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_ptr_array_add(history->notes, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}

void bill_history_copy_notes(const BillHistory *history, Table *table) {
    for (guint i = 0; i < history->notes->len; i++)
        table_note(table, "%s", (const char *)history->notes->pdata[i]);
}

BillHistory *bill_history_new(const Scope *scope, const Tariff *tariff, unsigned flags, Time until, GError **error) {
    g_autoptr(BillHistory) history = g_new(BillHistory, 1);
    *history = (BillHistory){.scope = scope,
                             .tariff = tariff,
                             .flags = flags,
                             .unfound_jobs = g_ptr_array_new_with_free_func(g_free),
                             .today = editions_of(&tariff->terms),
                             .meters = meters_new(),
                             .due = lines_new(),
                             .reached_payers = g_hash_table_new(NULL, NULL),
                             .notes = g_ptr_array_new_with_free_func(g_free)};
    history->issued = periods_issued(scope->ledger, error);
    history->one_offs = history->issued ? invoices_one_offs(scope->ledger, error) : NULL;
    history->job_credits =
        history->one_offs ? job_credits_find(scope, tariff, until, history->unfound_jobs, error) : NULL;
    history->queue_limits = history->job_credits ? queue_limits_new(scope, error) : NULL;
    if (!history->queue_limits || !imports_change_mark(scope->ledger, &history->mark, error))
        return NULL;
    return g_steal_pointer(&history);
}

void bill_history_free(BillHistory *history) {
    if (!history)
        return;
    g_clear_pointer(&history->issued, g_ptr_array_unref);
    g_clear_pointer(&history->one_offs, g_array_unref);
    g_clear_pointer(&history->job_credits, g_array_unref);
    g_clear_pointer(&history->pending_one_offs, g_array_unref);
    g_array_unref(history->today);
    g_ptr_array_unref(history->unfound_jobs);
    g_clear_pointer(&history->queue_limits, g_hash_table_unref);
    meters_free(history->meters);
    g_array_unref(history->due);
    g_hash_table_unref(history->reached_payers);
    g_ptr_array_unref(history->notes);
    g_free(history);
}

ChargerSpec bill_history_terms(const BillHistory *history, const GArray *editions, Purpose purpose) {
    const AllocationList *budgets = history->flags & HISTORY_BUDGETS ? history->tariff->terms.allocations : NULL;
    return (ChargerSpec){editions, budgets, history->job_credits, history->queue_limits, purpose};
}

bool bill_history_read_editions(BillHistory *history, IssuedPeriod *issued, GError **error) {
    const Terms *today = &history->tariff->terms;
    if (issued->editions)
        return true;
    if (!periods_read_editions(history->scope->ledger, issued, today, error))
        return false;
    Edition late = {UNKNOWN, EDITION_FOR_UNLISTED, NULL, editions_for_payer(issued->editions, NULL)->terms,
                    .idle = true};
    late.terms.projects = today->projects;
    late.terms.funds = today->funds;
    if (currency_continues(late.terms.currency, today->currency))
        late.terms.allocations = today->allocations;
    if (project_list_members(today->projects)->len > 0)
        g_array_append_val(issued->editions, late);
    return true;
}

static Time earliest_start(const AllocationList *list, AllocationKind kind, Period period, Time earliest) {
    for (guint i = 0; list && i < list->rows->len; i++) {
        const Allocation *allocation = list->rows->pdata[i];
        if (allocation->kind == kind && period_overlap(allocation->period, period) > 0)
            earliest = MIN(earliest, MAX(allocation->period.from, period.from));
    }
    return earliest;
}

/* The first moment of `gap` at which there is an allocation to use, or its end. */
static Time first_allocated(const ChargerSpec *terms, Period gap) {
    Time first = earliest_start(terms->budgets, ALLOCATION_BUDGET, gap, gap.to);
    for (guint i = 0; i < terms->editions->len; i++)
        first = earliest_start(g_array_index(terms->editions, Edition, i).terms.allocations, ALLOCATION_PREPAID, gap,
                               first);
    return first;
}

static GArray *pending_one_offs_in(const BillHistory *history, Period period) {
    GArray *lines = lines_new();
    for (guint i = 0; history->pending_one_offs && i < history->pending_one_offs->len; i++)
        if (period_holds(period, g_array_index(history->pending_one_offs, Line, i).date))
            g_array_append_vals(lines, &g_array_index(history->pending_one_offs, Line, i), 1);
    return lines;
}

/* Counts time for which nothing is invoiced, month by month as it would have been. */
static bool pass_through(BillHistory *history, const GArray *editions, Time until, GError **error) {
    const Scope *scope = history->scope;
    BillQuery query = {.terms = bill_history_terms(history, editions, FOR_PREVIEW), .selects_nothing = true};
    const Period gap = {first_allocated(&query.terms, (Period){history->reached, until}), until};
    history->reached = until;
    Period extent = runs_extent(scope->runs, NULL);
    for (guint i = 0; history->pending_one_offs && i < history->pending_one_offs->len; i++) {
        const Time date = g_array_index(history->pending_one_offs, Line, i).date;
        extent = (Period){MIN(extent.from, date), MAX(extent.to, date + 1)};
    }
    const Period used = period_within(gap, extent);
    if (used.from >= used.to)
        return true;
    const bool is_today = editions == history->today;
    g_autofree const Owner **stand_ins = is_today ? bill_stand_ins(scope->runs, history->tariff->terms.projects) : NULL;
    query.owners = is_today ? history->owners : NULL;
    query.amounts_only = is_today;
    query.stand_ins = stand_ins;
    for (Time from = used.from; from < used.to; from = query.period.to) {
        query.period = period_within(calendar_period(scope->zone, BY_MONTH, from), gap);
        g_autoptr(GArray) one_offs = is_today ? pending_one_offs_in(history, query.period) : NULL;
        g_autoptr(Assessment) assessment = assessment_new(scope, &query, one_offs, history->meters, error);
        if (!assessment)
            return false;
        assessment_count_budgets(assessment, scope->zone, NULL, history->meters);
    }
    return true;
}

static void digest_text(GChecksum *digest, const char *text) {
    const char *known = text ? text : "";
    g_checksum_update(digest, (const guchar *)known, (gssize)strlen(known) + 1);
}

/* Where a period's stretch begins, and what was left of the prepaid allocations then. */
typedef struct {
    Time from;
    uint64_t prepaid;
} Opening;

static Opening opening_of(const BillHistory *history) {
    return (Opening){history->reached, meters_prepaid_digest(history->meters)};
}

/* All that a period's result rests on besides its runs, its invoices and its frozen terms. */
static const char *basis_of(const BillHistory *history, Opening opening, Period period, bool unlisted) {
    const Terms *today = &history->tariff->terms;
    g_autoptr(GChecksum) digest = g_checksum_new(G_CHECKSUM_SHA256);
    g_autofree char *head = g_strdup_printf("%s %d %" G_GINT64_FORMAT " %" G_GUINT64_FORMAT, JOBLEDGER_VERSION,
                                            RULES_TODAY, opening.from, opening.prepaid);
    digest_text(digest, head);
    digest_text(digest, today->currency);
    for (guint i = 0; i < today->cluster_settings->len; i++) {
        const ClusterSetting *setting = &g_array_index(today->cluster_settings, ClusterSetting, i);
        digest_text(digest, setting->cluster);
        digest_text(digest, setting->key);
        digest_text(digest, setting->value);
    }
    for (guint i = 0; i < today->allocations->rows->len; i++) {
        const Allocation *row = today->allocations->rows->pdata[i];
        if (row->kind == ALLOCATION_BUDGET && period_overlap(row->period, (Period){opening.from, period.to}) > 0)
            digest_text(digest, row->key);
    }
    for (guint i = 0; i < history->job_credits->len; i++)
        if (g_array_index(history->job_credits, JobCredit, i).submitted.from < period.to)
            digest_text(digest, g_array_index(history->job_credits, JobCredit, i).id);
    const GPtrArray *members = project_list_members(today->projects);
    for (guint i = 0; unlisted && i < members->len; i++) {
        const Membership *member = members->pdata[i];
        digest_text(digest, member->cluster);
        digest_text(digest, member->project);
        digest_text(digest, member->user);
    }
    return g_intern_string(g_checksum_get_string(digest));
}

/* Looks at which editions the usage fell under. Returns whether some of it has no payer. */
static bool review_editions(BillHistory *history, IssuedPeriod *issued, const BillUsage *usage) {
    g_autoptr(GHashTable) dropped = g_hash_table_new(NULL, NULL);
    bool unlisted = false;
    const bool is_reissue = issued->period.from == history->scope->period.from;
    Edition *last = &g_array_index(issued->editions, Edition, issued->editions->len - 1);
    for (guint i = 0; i < usage->slices->len; i++) {
        const BillingAccount *account = ((const AccountSlice *)usage->slices->pdata[i])->account;
        const Edition *edition = account->edition->edition;
        unlisted |= account->treatment == TREAT_UNLISTED;
        if (!account->payer && account->payer_before && edition->id == UNKNOWN &&
            !filter_is_personal(history->scope->filter) && g_hash_table_add(dropped, (void *)account->project))
            bill_history_note(history,
                              "%s has no payer on today's project list, so its usage in %s is held, not charged again.",
                              account->project ? account->project : "Usage without a project",
                              period_label(issued->period, history->scope->zone));
        if (edition == last)
            last->idle = false;
        if (is_reissue && edition->id == UNKNOWN && edition->reach == EDITION_FOR_PAYERS) {
            g_hash_table_add(history->reached_payers, (void *)account->payer);
            g_hash_table_add(history->reached_payers, (void *)account->payer_before);
        }
    }
    return unlisted;
}

static bool add_due(BillHistory *history, const IssuedPeriod *issued, const Assessment *assessment,
                    const GArray *settled, bool *settled_in_full, GError **error) {
    const Scope *scope = history->scope;
    g_autoptr(GPtrArray) forgiven = invoices_forgiven(scope->ledger, issued->id, error);
    if (!forgiven)
        return false;
    g_auto(Settlement) settlement = settlement_of(
        &(SettlementInput){assessment->lines, settled, forgiven, issued->editions, history->tariff->terms.currency});
    g_array_append_vals(history->due, settlement.due->data, settlement.due->len);
    assessment_count_budgets(assessment, scope->zone, settlement.shares, history->meters);
    if (settlement.unsettleable)
        bill_history_note(
            history,
            "The bill of %s has changed, but it was invoiced in %s. Settle that with a one-off charge, or "
            "issue it again with `invoice --reissue`.",
            period_label(issued->period, scope->zone), settlement.unsettleable);
    *settled_in_full = !settlement.unsettleable;
    return true;
}

Assessment *bill_history_settle(BillHistory *history, IssuedPeriod *issued, const GArray *one_offs, GError **error) {
    const Scope *scope = history->scope;
    const Opening opening = opening_of(history);
    const guint first_draw = meters_log(history->meters)->len;
    if (!bill_history_read_editions(history, issued, error))
        return NULL;
    const BillQuery query = {issued->period, bill_history_terms(history, issued->editions, FOR_INVOICE)};
    PeriodCheck check = {history->mark, first_allocated(&query.terms, (Period){opening.from, issued->period.from})};
    g_autoptr(GArray) settled = invoices_settled_lines(scope->ledger, issued->period, error);
    if (!settled || !pass_through(history, issued->editions, issued->period.from, error))
        return NULL;
    g_autoptr(GArray) charged = one_offs_standing(settled);
    if (one_offs)
        g_array_append_vals(charged, one_offs->data, one_offs->len);
    lines_sort(charged);
    g_autoptr(Assessment) assessment = assessment_new(scope, &query, charged, history->meters, error);
    if (!assessment)
        return NULL;
    if (issued->id == UNKNOWN) {
        assessment_count_budgets(assessment, scope->zone, NULL, history->meters);
        check.settled = true;
    } else if (!add_due(history, issued, assessment, settled, &check.settled, error)) {
        return NULL;
    }
    history->reached = issued->period.to;

    check.unlisted = review_editions(history, issued, assessment->usage);
    check.basis = basis_of(history, opening, issued->period, check.unlisted);
    /* Nothing marks a change in the reservations, so such a period is read every time. */
    if (editions_charge_reservations(issued->editions))
        check.mark = UNKNOWN;
    const GArray *log = meters_log(history->meters);
    check.draws = g_array_new(false, false, sizeof(Draw));
    if (log->len > first_draw)
        g_array_append_vals(check.draws, &g_array_index(log, Draw, first_draw), log->len - first_draw);
    g_clear_pointer(&issued->check.draws, g_array_unref);
    issued->check = check;
    issued->read_again = true;
    return g_steal_pointer(&assessment);
}

static bool check_holds(const BillHistory *history, const IssuedPeriod *issued, bool *holds, GError **error) {
    const PeriodCheck *check = &issued->check;
    *holds = check->mark != UNKNOWN && (check->settled || !(history->flags & HISTORY_DUES)) &&
             check->basis == basis_of(history, opening_of(history), issued->period, check->unlisted);
    bool changed = false;
    if (*holds && !imports_changed_since(history->scope->ledger, check->mark, (Period){check->since, issued->period.to},
                                         &changed, error))
        return false;
    *holds = *holds && !changed;
    return true;
}

static bool pass_period(BillHistory *history, IssuedPeriod *issued, GError **error) {
    bool holds;
    if (!check_holds(history, issued, &holds, error))
        return false;
    if (!holds) {
        g_autoptr(Assessment) assessment = bill_history_settle(history, issued, NULL, error);
        return assessment != NULL;
    }
    if (!periods_read_draws(history->scope->ledger, issued, error))
        return false;
    for (guint i = 0; i < issued->check.draws->len; i++)
        meters_add(history->meters, g_array_index(issued->check.draws, Draw, i));
    history->reached = issued->period.to;
    return true;
}

/* Whether anything that is wanted depends on the time up to `until`. */
static bool matters(const BillHistory *history, Time until) {
    const AllocationList *allocations = history->tariff->terms.allocations;
    const Period before = {0, until};
    if (history->flags & HISTORY_DUES || earliest_start(allocations, ALLOCATION_PREPAID, ALL_TIME, TIME_MAX) < TIME_MAX)
        return true;
    return history->flags & HISTORY_BUDGETS && earliest_start(allocations, ALLOCATION_BUDGET, before, until) < until;
}

bool bill_history_advance(BillHistory *history, Time until, GError **error) {
    for (guint i = 0; i < history->issued->len; i++) {
        IssuedPeriod *issued = history->issued->pdata[i];
        if (issued->period.to <= history->reached)
            continue;
        if (issued->period.from >= until)
            break;
        if (!matters(history, issued->period.to)) {
            history->reached = MIN(until, issued->period.to);
            continue;
        }
        /* Part of an invoiced period has no bill of its own to settle. */
        if (issued->period.to > until || issued->period.from < history->reached) {
            if (!bill_history_read_editions(history, issued, error) ||
                !pass_through(history, issued->editions, MIN(until, issued->period.to), error))
                return false;
        } else if (!pass_period(history, issued, error)) {
            return false;
        }
    }
    return true;
}

bool bill_history_catch_up(BillHistory *history, Time until, GError **error) {
    return bill_history_advance(history, until, error) && pass_through(history, history->today, until, error);
}
