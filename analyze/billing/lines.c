#include "analyze/billing/lines.h"

#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

static Line *line_at(const GArray *lines, size_t index) {
    return &g_array_index(lines, Line, index);
}

static int compare_lines(gconstpointer left, gconstpointer right) {
    const Line *a = left, *b = right;
    if (a->payer != b->payer)
        return g_strcmp0(a->payer, b->payer);
    const int by_place[] = {COMPARE(MAX(a->kind, ITEM_DISCOUNT), MAX(b->kind, ITEM_DISCOUNT)),
                            COMPARE(a->adjustment, b->adjustment), COMPARE(a->period.from, b->period.from),
                            COMPARE(a->kind, b->kind)};
    for (size_t i = 0; i < G_N_ELEMENTS(by_place); i++)
        if (by_place[i])
            return by_place[i];
    const char *const names[][2] = {{a->id, b->id},
                                    {a->project, b->project},
                                    {a->cluster, b->cluster},
                                    {a->queue, b->queue},
                                    {a->resource, b->resource}};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        if (names[i][0] != names[i][1])
            return g_strcmp0(names[i][0], names[i][1]);
    return a->doubt != b->doubt ? COMPARE(a->doubt, b->doubt) : COMPARE(a->price, b->price);
}

void lines_sort(GArray *lines) {
    g_array_sort(lines, compare_lines);
}

void lines_merge(GArray *lines, const Charger *charger, int decimals) {
    lines_sort(lines);
    guint kept = 0;
    for (size_t next = 0; next < lines->len;) {
        Line line = *line_at(lines, next++);
        while (next < lines->len && compare_lines(&line, line_at(lines, next)) == 0) {
            const Line *more = line_at(lines, next++);
            line.quantity += more->quantity;
            line.qos = line.qos == more->qos ? line.qos : NULL;
            line.price_from = MIN(line.price_from, more->price_from);
        }
        line.amount = charger_prices_doubt(charger, line.doubt)
                          ? decimal_scale(line.price, line.quantity, quantity_per_hour(line.resource), decimals)
                          : NO_DECIMAL;
        if (line.quantity != 0)
            *line_at(lines, kept++) = line;
    }
    g_array_set_size(lines, kept);
}

size_t lines_payer_end(const GArray *lines, size_t first) {
    size_t end = first;
    while (end < lines->len && line_at(lines, end)->payer == line_at(lines, first)->payer)
        end++;
    return end;
}

Decimal lines_sum(const GArray *lines, size_t first, size_t end) {
    Decimal sum = 0;
    for (size_t i = first; i < end; i++)
        sum += line_at(lines, i)->amount == NO_DECIMAL ? 0 : line_at(lines, i)->amount;
    return sum;
}

static Decimal percent_of(Decimal amount, Decimal percent, int decimals) {
    return decimal_scale(percent, amount, 100 * DECIMAL_ONE, decimals);
}

void lines_add_discounts(GArray *lines, const ProjectList *projects, int decimals) {
    g_autoptr(GArray) more = g_array_new(false, false, sizeof(Line));
    for (size_t first = 0, end; first < lines->len; first = end) {
        end = lines_payer_end(lines, first);
        const Line *usage = line_at(lines, first);
        const Payer *payer = usage->payer ? project_list_payer(projects, usage->payer) : NULL;
        if (!payer)
            continue;
        const Line discount = {.kind = ITEM_DISCOUNT,
                               .payer = usage->payer,
                               .period = usage->period,
                               .adjustment = usage->adjustment,
                               .price = payer->discount,
                               .amount = -percent_of(lines_sum(lines, first, end), payer->discount, decimals)};
        if (discount.amount != 0)
            g_array_append_val(more, discount);
    }
    g_array_append_vals(lines, more->data, more->len);
}

void lines_add_tax(GArray *lines, Decimal percent, Period period, int decimals) {
    g_autoptr(GArray) more = g_array_new(false, false, sizeof(Line));
    for (size_t first = 0, end; first < lines->len; first = end) {
        end = lines_payer_end(lines, first);
        const Decimal net = lines_sum(lines, first, end);
        const Line tax = {.kind = ITEM_TAX,
                          .payer = line_at(lines, first)->payer,
                          .period = period,
                          .price = percent,
                          .amount = percent_of(net, percent, decimals)};
        if (percent != 0 && net != 0)
            g_array_append_val(more, tax);
    }
    g_array_append_vals(lines, more->data, more->len);
}
