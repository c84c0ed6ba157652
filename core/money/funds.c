#include "core/money/funds.h"

#include "core/base/multimap.h"

struct FundList {
    GArray *rows;
    GHashTable *spans[2]; /* of projects, and of payers */
};

static void span_clear(void *span) {
    g_array_unref(((FundSpan *)span)->funds);
}

static GArray *spans_of(const GPtrArray *rows) {
    GArray *spans = g_array_new(false, false, sizeof(FundSpan));
    g_array_set_clear_func(spans, span_clear);
    for (Time from = 0; from < TIME_MAX;) {
        FundSpan span = {{from, TIME_MAX}, g_array_new(false, false, sizeof(Fund))};
        for (guint i = 0; i < rows->len; i++) {
            const Fund *fund = rows->pdata[i];
            if (fund->period.from > from)
                span.period.to = MIN(span.period.to, fund->period.from);
            if (!period_holds(fund->period, from))
                continue;
            span.period.to = MIN(span.period.to, fund->period.to);
            span.percent += fund->percent;
            g_array_append_vals(span.funds, fund, 1);
        }
        g_array_append_val(spans, span);
        from = span.period.to;
    }
    return spans;
}

static GHashTable *spans_by_name(GArray *rows, bool of_payer) {
    g_autoptr(GHashTable) named = multimap_new(NULL, NULL);
    for (guint i = 0; i < rows->len; i++) {
        Fund *fund = &g_array_index(rows, Fund, i);
        if (fund->of_payer == of_payer)
            multimap_add(named, fund->name, fund);
    }
    GHashTable *spans = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
    GHashTableIter each;
    void *name, *funds;
    for (g_hash_table_iter_init(&each, named); g_hash_table_iter_next(&each, &name, &funds);)
        g_hash_table_insert(spans, name, spans_of(funds));
    return spans;
}

FundList *fund_list_new(GArray *rows) {
    FundList *list = g_new(FundList, 1);
    list->rows = rows ? rows : g_array_new(false, false, sizeof(Fund));
    list->spans[false] = spans_by_name(list->rows, false);
    list->spans[true] = spans_by_name(list->rows, true);
    return list;
}

void fund_list_free(FundList *list) {
    if (!list)
        return;
    g_hash_table_unref(list->spans[false]);
    g_hash_table_unref(list->spans[true]);
    g_array_unref(list->rows);
    g_free(list);
}

const GArray *fund_list_rows(const FundList *list) {
    return list->rows;
}

const GArray *fund_list_spans(const FundList *list, const char *name, bool of_payer) {
    return g_hash_table_lookup(list->spans[of_payer], name);
}

const FundSpan *fund_span_at(const GArray *spans, Time time) {
    const FundSpan *span = &g_array_index(spans, FundSpan, spans->len - 1);
    while (span->period.from > MAX(time, 0))
        span--;
    return span;
}
