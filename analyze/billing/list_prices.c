#include "analyze/billing/list_prices.h"

#include "analyze/billing/prices.h"

struct ListPrices {
    Prices *prices; /* NULL if the card is empty */
    GArray *terms;
    Pricer pricer;
};

static double hourly_price(const Owner *owner, const char *resource, Time time, const void *prices) {
    const Rate *rate = prices_rate(prices, owner, resource, time);
    return rate ? decimal_to_double(rate->price) : NAN;
}

static int by_time(const void *a, const void *b) {
    return COMPARE(*(const Time *)a, *(const Time *)b);
}

static GArray *terms_of(const RateCard *card) {
    g_autoptr(GArray) ends = g_array_new(false, false, sizeof(Time));
    for (guint i = 0; i < card->rates->len; i++)
        g_array_append_val(ends, g_array_index(card->rates, Rate, i).from);
    g_array_append_vals(ends, &(Time){TIME_MAX}, 1);
    g_array_sort(ends, by_time);
    GArray *terms = g_array_new(false, false, sizeof(Period));
    Period term = {0, 0};
    for (guint i = 0; i < ends->len; i++) {
        term = (Period){term.to, g_array_index(ends, Time, i)};
        if (term.from < term.to)
            g_array_append_val(terms, term);
    }
    return terms;
}

ListPrices *list_prices_new(const RateCard *card) {
    ListPrices *prices = g_new(ListPrices, 1);
    *prices = (ListPrices){card->rates->len ? prices_new(card) : NULL, terms_of(card)};
    prices->pricer = (Pricer){prices->terms, hourly_price, prices->prices};
    return prices;
}

void list_prices_free(ListPrices *prices) {
    if (!prices)
        return;
    prices_free(prices->prices);
    g_array_unref(prices->terms);
    g_free(prices);
}

const Pricer *list_prices_pricer(const ListPrices *prices) {
    return prices->prices ? &prices->pricer : NULL;
}
