#include "analyze/billing/invoices.h"

#include "analyze/billing/balances.h"
#include "analyze/billing/lines.h"
#include "core/base/multimap.h"

static Invoice *invoice_for(const Bill *bill, const char *id) {
    const Scope *scope = bill->scope;
    const Payer *listed = project_list_payer(bill->tariff->terms.projects, id);
    const int64_t due_days = settings_count(scope->settings, "billing.due_days");
    Invoice *invoice = invoice_new();
    invoice->date = scope->now;
    if (due_days != UNKNOWN) {
        /* From noon, so that a change of the clocks cannot move the day. */
        const Time noon = calendar_period(scope->zone, BY_DAY, scope->now).from + 12 * HOUR;
        invoice->due = noon + MIN(due_days, (TIME_MAX - noon) / DAY) * DAY;
    }
    invoice->period = scope->period;
    invoice->payer = listed ? *listed : (Payer){id};
    invoice->payer.id = id;
    invoice->currency = bill->tariff->terms.currency;
    invoice->decimals = bill->tariff->terms.decimals;
    return invoice;
}

static int compare_funds(gconstpointer left, gconstpointer right) {
    return g_strcmp0(((const FundShare *)left)->code, ((const FundShare *)right)->code);
}

static void add_funds(Invoice *invoice) {
    bool is_split = false;
    for (guint i = 0; i < invoice->lines->len; i++) {
        const Line *line = &g_array_index(invoice->lines, Line, i);
        const FundShare share = {line->fund ? line->fund : invoice->payer.fund_code};
        guint at = 0;
        if (line_amount(line) == 0)
            continue;
        while (at < invoice->funds->len && compare_funds(&share, &g_array_index(invoice->funds, FundShare, at)) != 0)
            at++;
        if (at == invoice->funds->len)
            g_array_append_val(invoice->funds, share);
        g_array_index(invoice->funds, FundShare, at).total += line->amount;
        is_split |= line->fund != NULL;
    }
    for (guint i = invoice->funds->len; i-- > 0;)
        if (g_array_index(invoice->funds, FundShare, i).total == 0 && invoice->total != 0)
            g_array_remove_index(invoice->funds, i);
    g_array_sort(invoice->funds, compare_funds);
    if (!is_split)
        g_array_set_size(invoice->funds, 0);
}

/* One line of 0.00 says more than a remark on it would, so only several are folded away. */
static void prepare_to_show(Invoice *invoice) {
    g_autoptr(GArray) folded = lines_folded(invoice->lines);
    for (guint i = 0; i < folded->len; i++)
        invoice->free_lines += g_array_index(folded, Line, i).amount == 0;
    if (invoice->free_lines == 1)
        invoice->free_lines = 0;
    invoice->shown = lines_new();
    for (guint i = 0; i < folded->len; i++)
        if (invoice->free_lines == 0 || g_array_index(folded, Line, i).amount != 0)
            g_array_append_vals(invoice->shown, &g_array_index(folded, Line, i), 1);
    add_funds(invoice);
}

static int compare_users(gconstpointer left, gconstpointer right) {
    const BillingAccount *a = (*(const UsageCell *const *)left)->slice->account;
    const BillingAccount *b = (*(const UsageCell *const *)right)->slice->account;
    return a->payer != b->payer ? g_strcmp0(a->payer, b->payer) : g_strcmp0(a->owner.user, b->owner.user);
}

static int compare_shares(gconstpointer left, gconstpointer right) {
    const UserShare *a = left, *b = right;
    return COMPARE(b->amount, a->amount);
}

static Decimal cell_amount(const UsageCell *cell) {
    Decimal sum = 0;
    for (size_t i = 0; i < cell->charges->len; i++) {
        const Charge *charge = &g_array_index(cell->charges, Charge, i);
        if (charge->doubt == DOUBT_NONE)
            sum += quantity_cost(charge->resource, charge->quantity, charge->rate->price, DECIMAL_PLACES);
    }
    return sum;
}

/* Adds the user whose cells begin at `first` to the invoice, and returns the index after them. */
static size_t add_user(Invoice *invoice, const GPtrArray *cells, size_t first, CpuTime *time) {
    Wide cpus = 0, gpus = 0;
    Decimal amount = 0;
    size_t next = first;
    for (; next < cells->len && compare_users(&cells->pdata[first], &cells->pdata[next]) == 0; next++) {
        const UsageCell *cell = cells->pdata[next];
        if (cell->reservation)
            continue;
        cpu_time_add(time, &cell->cpu_time);
        cpus += cell->cpu_time.by_treatment[TREAT_BILLED];
        gpus += cell->billed_gpus;
        amount += cell_amount(cell);
        invoice->runs_with_suspension += cell->runs_with_suspension;
    }
    const UserShare share = {g_intern_string(((const UsageCell *)cells->pdata[first])->slice->account->owner.user),
                             quantity_hours("cpu", cpus), quantity_hours("gpu", gpus),
                             decimal_round(amount, invoice->decimals)};
    if (cpus > 0)
        g_array_append_val(invoice->users, share);
    return next;
}

static const char *payer_at(const GPtrArray *cells, size_t index) {
    return ((const UsageCell *)cells->pdata[index])->slice->account->payer;
}

static void add_users(const BillUsage *usage, GHashTable *by_payer) {
    g_autoptr(GPtrArray) cells = bill_usage_cells(usage, compare_users);
    for (size_t next = 0; next < cells->len;) {
        const char *payer = payer_at(cells, next);
        Invoice *invoice = g_hash_table_lookup(by_payer, payer);
        CpuTime time = {0};
        while (next < cells->len && payer_at(cells, next) == payer)
            next = invoice ? add_user(invoice, cells, next, &time) : next + 1;
        if (!invoice)
            continue;
        g_array_sort(invoice->users, compare_shares);
        invoice->cpu_hours = cpu_time_reconcile(&time, 2);
    }
}

/* Once, and only if there is an invoice. */
static void show_balance(Invoice *invoice, const Balance *balance) {
    GArray *shown = invoice ? invoice->balances : NULL;
    if (shown && (shown->len == 0 || g_array_index(shown, Balance, shown->len - 1).key != balance->key))
        g_array_append_vals(shown, balance, 1);
}

/* A project's allocation is shown to its own payer, and to any other whose lines draw on it. */
static void add_balances(const Bill *bill, GHashTable *by_payer) {
    g_autoptr(GHashTable) drawers = multimap_new(NULL, NULL);
    for (guint i = 0; i < bill->lines->len; i++) {
        const Line *line = &g_array_index(bill->lines, Line, i);
        if (line->kind == ITEM_PREPAID_HOURS || line->kind == ITEM_PREPAID_MONEY)
            multimap_add(drawers, line->project, line->payer);
    }
    g_autoptr(GArray) balances = balances_after(bill->history, bill->scope->period, bill->lines);
    for (guint i = 0; i < balances->len; i++) {
        const Balance *balance = &g_array_index(balances, Balance, i);
        const bool is_shared = !balance->of_payer && balance->kind == ALLOCATION_PREPAID;
        const GPtrArray *others = is_shared ? g_hash_table_lookup(drawers, balance->name) : NULL;
        show_balance(g_hash_table_lookup(by_payer, balance->payer), balance);
        for (guint j = 0; others && j < others->len; j++)
            show_balance(g_hash_table_lookup(by_payer, others->pdata[j]), balance);
    }
}

static bool has_an_amount(const GArray *lines, size_t first, size_t end) {
    for (size_t i = first; i < end; i++) {
        const Line *line = &g_array_index(lines, Line, i);
        if (line->amount != NO_DECIMAL && (line->amount != 0 || line->kind != ITEM_ONE_OFF))
            return true;
    }
    return false;
}

GPtrArray *bill_invoices(const Bill *bill, GArray *loose) {
    GPtrArray *invoices = g_ptr_array_new_with_free_func((GDestroyNotify)invoice_free);
    g_autoptr(GHashTable) by_payer = g_hash_table_new(NULL, NULL);
    for (size_t first = 0, end; first < bill->lines->len; first = end) {
        end = lines_payer_end(bill->lines, first);
        const Line *lines = &g_array_index(bill->lines, Line, first);
        if (!has_an_amount(bill->lines, first, end)) {
            g_array_append_vals(loose, lines, (guint)(end - first));
            continue;
        }
        Invoice *invoice = invoice_for(bill, lines->payer);
        for (size_t i = 0; i < end - first; i++)
            invoice_add(invoice, lines[i]);
        prepare_to_show(invoice);
        g_ptr_array_add(invoices, invoice);
        g_hash_table_insert(by_payer, (void *)lines->payer, invoice);
    }
    add_users(bill->usage, by_payer);
    add_balances(bill, by_payer);
    return invoices;
}

Invoice *bill_credit_note(const Invoice *invoice, Time date, bool rebill) {
    Invoice *note = invoice_new();
    note->cancels = invoice->number;
    note->rebill = rebill;
    note->date = date;
    note->period = invoice->period;
    note->payer = invoice->payer;
    note->currency = invoice->currency;
    note->decimals = invoice->decimals;
    for (size_t i = 0; i < invoice->lines->len; i++)
        invoice_add(note, line_reversed(g_array_index(invoice->lines, Line, i)));
    prepare_to_show(note);
    return note;
}
