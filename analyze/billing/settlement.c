#include "analyze/billing/settlement.h"

#include "analyze/billing/lines.h"
#include "core/base/multimap.h"

/* One payer's part of the period. Credits are in none of the sums: they are no part of what usage comes to. */
typedef struct {
    Decimal bill;
    Decimal invoiced; /* less credit notes */
    Decimal written_off;
    bool has_lines;       /* on an invoice, with an amount */
    const char *currency; /* of those lines, if it is not today's */
} PayerPosition;

static PayerPosition *position_of(GHashTable *positions, const char *payer) {
    return struct_map_at(positions, payer, sizeof(PayerPosition));
}

static void add_bill(const SettlementInput *input, GHashTable *positions, LineSums *differences) {
    for (guint i = 0; i < input->bill->len; i++) {
        const Line *line = &g_array_index(input->bill, Line, i);
        if (line->kind == ITEM_ONE_OFF)
            continue;
        position_of(positions, line->payer)->bill += line_amount(line);
        line_sums_add(differences, *line);
    }
}

static void subtract_settled(const SettlementInput *input, GHashTable *positions, LineSums *differences) {
    for (guint i = 0; i < input->settled->len; i++) {
        const IssuedLine *issued = &g_array_index(input->settled, IssuedLine, i);
        Line line = issued->line;
        const Decimal amount = line_amount(&line);
        PayerPosition *position = position_of(positions, line.payer);
        if (line.kind == ITEM_ONE_OFF && amount < 0)
            continue;
        Decimal *sum = issued->written_off ? &position->written_off : &position->invoiced;
        *sum += amount;
        position->has_lines |= line.amount != NO_DECIMAL;
        if (!currency_continues(issued->currency, input->currency))
            position->currency = issued->currency;
        line.adjustment = false;
        if (line.kind == ITEM_ONE_OFF)
            position->bill += amount;
        else if (line.kind != ITEM_WRITTEN_OFF)
            line_sums_add(differences, line_reversed(line));
    }
}

/* What the payer's invoices for the period should come to. A refund that was cancelled is a negative write-off. */
static Decimal rightful_total(const PayerPosition *position, bool forgiven) {
    if (forgiven)
        return MAX(position->invoiced, 0);
    if (position->written_off == 0)
        return position->bill;
    const Decimal less_write_off = MAX(position->bill - position->written_off, 0);
    return CLAMP(position->invoiced, MIN(position->bill, less_write_off), MAX(position->bill, less_write_off));
}

/* Under the rules of format 1 adjustments were rounded by themselves, so its invoices can be a cent off their bill.
 * That alone is no reason for an adjustment. */
static bool usage_has_changed(const GArray *differences, size_t first, size_t end, int decimals) {
    for (size_t i = first; i < end; i++) {
        const Line *line = &g_array_index(differences, Line, i);
        if (line->kind == ITEM_USAGE && line->amount != NO_DECIMAL &&
            quantity_cost(line->resource, line->quantity, line->price, decimals) != 0)
            return true;
    }
    return false;
}

static bool has_amounts(const GArray *lines, size_t first, size_t end) {
    for (size_t i = first; i < end; i++)
        if (line_amount(&g_array_index(lines, Line, i)) != 0)
            return true;
    return false;
}

typedef struct {
    const SettlementInput *input;
    const GArray *differences;
    Settlement *settlement;
    LineSums *due;
} Settling;

static void add_written_off(const Settling *settling, size_t first, size_t end, Line line, int decimals) {
    const Decimal changed = lines_sum(settling->differences, first, end);
    if (changed == 0)
        line_sums_add(settling->due, line);
    else
        lines_spread(settling->differences, first, end, (RunningProduct){line.amount, changed, decimals}, line,
                     settling->due);
}

/* Its differences are those from `first` up to `end`, which may be none. */
static void settle_payer(const Settling *settling, const char *payer, const PayerPosition *position, size_t first,
                         size_t end) {
    const SettlementInput *input = settling->input;
    const GArray *differences = settling->differences;
    const Terms *terms = &editions_for_payer(input->editions, payer)->terms;
    const Decimal total = rightful_total(position, g_ptr_array_find((GPtrArray *)input->forgiven, payer, NULL));
    const Decimal due = total - position->invoiced;
    const Decimal written_off = due - lines_sum(differences, first, end);
    if (total < position->bill && position->bill > 0) {
        Decimal *share = struct_map_at(settling->settlement->shares, payer, sizeof *share);
        *share = decimal_scale(DECIMAL_ONE, position->bill - total, position->bill, DECIMAL_PLACES);
    }

    bool is_due = due != 0 || (position->written_off == 0 && has_amounts(differences, first, end));
    if (terms->rules == RULES_OF_FORMAT_1 && position->written_off == 0)
        is_due = written_off != 0 || usage_has_changed(differences, first, end, terms->decimals);
    const char *currency = currency_continues(terms->currency, input->currency) ? position->currency : terms->currency;
    if (is_due && currency) {
        settling->settlement->unsettleable = currency;
        return;
    }
    /* Usage without an amount is listed once. Usage that rounds to nothing waits until something else is due. */
    for (size_t i = first; i < end; i++) {
        const Line *line = &g_array_index(differences, Line, i);
        if (line->amount == NO_DECIMAL ? line->quantity > 0 : is_due)
            line_sums_add(settling->due, *line);
    }
    if (is_due && written_off != 0) {
        const Period period = g_array_index(input->settled, IssuedLine, 0).line.period;
        const Line line = {ITEM_WRITTEN_OFF, payer, period, .price = NO_DECIMAL, .amount = written_off};
        add_written_off(settling, first, end, line, terms->decimals);
    }
}

Settlement settlement_of(const SettlementInput *input) {
    g_autoptr(GHashTable) positions = struct_map_new();
    LineSums *sums = line_sums_new();
    add_bill(input, positions, sums);
    subtract_settled(input, positions, sums);
    g_autoptr(GArray) differences = line_sums_finish(sums);
    Settlement settlement = {.shares = struct_map_new()};
    const Settling settling = {input, differences, &settlement, line_sums_new()};

    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (size_t first = 0, end; first < differences->len; first = end) {
        end = lines_payer_end(differences, first);
        const char *payer = g_array_index(differences, Line, first).payer;
        settle_payer(&settling, payer, position_of(positions, payer), first, end);
        g_hash_table_add(seen, (void *)payer);
    }
    g_autoptr(GList) payers = g_hash_table_get_keys(positions);
    for (const GList *payer = payers; payer; payer = payer->next)
        if (!g_hash_table_contains(seen, payer->data))
            settle_payer(&settling, payer->data, position_of(positions, payer->data), 0, 0);

    settlement.due = line_sums_finish(settling.due);
    for (guint i = 0; i < settlement.due->len; i++) {
        Line *line = &g_array_index(settlement.due, Line, i);
        line->adjustment = true;
        line->brought_forward = !position_of(positions, line->payer)->has_lines;
    }
    return settlement;
}

void settlement_clear(Settlement *settlement) {
    g_clear_pointer(&settlement->due, g_array_unref);
    g_clear_pointer(&settlement->shares, g_hash_table_unref);
}
