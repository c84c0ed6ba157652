#include "report/invoice/words.h"

#include "report/text/human.h"

char *billing_money_text(Decimal amount, const char *currency, int decimals) {
    return g_strdup(human_money(decimal_format(amount, decimals).text, currency).text);
}

char *billing_resource_text(const char *resource, const Language *language) {
    static const Label PLAIN[] = {{"cpu", N_("CPU-hours")},
                                  {"gpu", N_("GPU-hours")},
                                  {"shard", N_("GPU shard-hours")},
                                  {"mps", N_("GPU MPS-hours")},
                                  {"mem_gib", N_("Memory, GiB-hours")},
                                  {"node", N_("Node-hours")},
                                  {"billing", N_("Billing-unit hours")}};
    for (size_t i = 0; i < G_N_ELEMENTS(PLAIN); i++)
        if (g_str_equal(resource, PLAIN[i].word))
            return g_strdup(tr(language, PLAIN[i].title));
    Span name = span_of(resource);
    if (span_take(&name, "gpu:"))
        return g_strdup_printf(tr(language, "GPU-hours, %s"), name.at);
    if (span_take(&name, "license:"))
        return g_strdup_printf(tr(language, "Licence-hours, %s"), name.at);
    if (span_take(&name, "gres:"))
        return g_strdup_printf(tr(language, "Hours of %s"), name.at);
    return g_strdup(resource);
}

/* Hours are whole where the fraction would say nothing. */
static int hour_places(Decimal amount) {
    return ABS(amount) >= 100 * DECIMAL_ONE || amount % DECIMAL_ONE == 0 ? 0 : 2;
}

char *billing_quantity_text(Decimal amount, const char *unit, const char *currency, int decimals,
                            const Language *language) {
    if (g_str_equal(unit, UNIT_MONEY))
        return billing_money_text(amount, currency, decimals);
    g_autofree char *resource = billing_resource_text(unit, language);
    const NumberText hours = decimal_format(decimal_round(amount, hour_places(amount)), hour_places(amount));
    return g_strconcat(human_decimal(hours.text).text, " ", resource, NULL);
}

static char *allocation_text(const Balance *balance, const char *currency, const Language *language) {
    const char *kind = tr(language, allocation_kinds[balance->kind].title);
    g_autofree char *unit =
        g_str_equal(balance->unit, UNIT_MONEY) ? g_strdup(currency) : billing_resource_text(balance->unit, language);
    g_autoptr(GString) text = g_string_new(kind);
    if (unit)
        g_string_printf(text, tr(language, "%s: %s"), kind, unit);
    if (balance->owned != NO_DECIMAL)
        g_string_append_printf(text, tr(language, " (owns %s)"), decimal_format(balance->owned, 0).text);
    if (balance->cluster || balance->queue)
        g_string_append_printf(text, " @ %s%s%s", balance->cluster ? balance->cluster : "",
                               balance->cluster && balance->queue ? "/" : "", balance->queue ? balance->queue : "");
    return g_strdup(text->str);
}

#define AMOUNT(value) DECIMAL_TEXT(decimal_round(value, places), places)

#define SHOWN_BALANCE_COLUMNS(COLUMN)                                                                                  \
    COLUMN(TEXT, "project", N_("Project"), balance->name)                                                              \
    COLUMN(TEXT, "allocation", N_("Allocation"), allocation)                                                           \
    COLUMN(TEXT, "last", N_("Last day"), term.to < TIME_MAX ? human_date(term.to - 1, zone).text : NULL)               \
    COLUMN(DECIMAL, "amount", N_("Awarded"), AMOUNT(balance->amount))                                                  \
    COLUMN(DECIMAL, "recent", N_("This period"), is_known ? AMOUNT(balance->recent) : NULL)                            \
    COLUMN(DECIMAL, "used", N_("Used in all"), is_known ? AMOUNT(balance->used) : NULL)                                \
    COLUMN(DECIMAL, "left", N_("Left"), is_known ? AMOUNT(balance->left) : NULL)                                       \
    COLUMN(RATIO, "used_share", N_("Share used"), is_known ? balance_used_share(balance) : NAN)                        \
    COLUMN(TEXT, "runs_out", N_("Runs out on"),                                                                        \
           balance->state == BALANCE_RUNS_OUT ? human_date(balance->runs_out, zone).text : NULL)                       \
    COLUMN(TEXT, "outlook", N_("Outlook"), is_known ? balance_states[balance->state].word : NULL, 0, balance_states)

Table *billing_balances_table(const GArray *balances, const char *currency, int decimals, const Zone *zone,
                              const Language *language) {
    Table *table = TABLE_NEW(SHOWN_BALANCE_COLUMNS);
    for (guint i = 0; i < balances->len; i++) {
        const Balance *balance = &g_array_index(balances, Balance, i);
        const Period term = balance->period;
        const bool is_known = balance_is_known(balance);
        const int hours = balance->amount >= 1000 * DECIMAL_ONE ? 0 : 2;
        const int places = g_str_equal(balance->unit, UNIT_MONEY) ? decimals : hours;
        g_autofree char *allocation = allocation_text(balance, currency, language);
        TABLE_ADD(table, SHOWN_BALANCE_COLUMNS);
    }
    return table;
}

static Human exact_hours(Decimal hours) {
    return human_decimal(decimal_format(hours, 2).text);
}

char *billing_reconciliation_text(const Reconciliation *hours, const Language *language) {
    if (hours->prepaid == 0)
        return g_strdup_printf(
            tr(language, "CPU-hours in this period: %s imported = %s billed + %s waived + %s unpriced + %s held."),
            exact_hours(hours->imported).text, exact_hours(hours->billed).text, exact_hours(hours->waived).text,
            exact_hours(hours->unpriced).text, exact_hours(hours->held).text);
    return g_strdup_printf(tr(language, "CPU-hours in this period: %s imported = %s billed + %s prepaid + %s waived + "
                                        "%s unpriced + %s held."),
                           exact_hours(hours->imported).text, exact_hours(hours->billed).text,
                           exact_hours(hours->prepaid).text, exact_hours(hours->waived).text,
                           exact_hours(hours->unpriced).text, exact_hours(hours->held).text);
}

GStrv billing_setting_lines(const Settings *settings, const char *name) {
    const char *text = settings_text(settings, name);
    char **lines = g_strsplit(text ? text : "", "|", -1);
    for (char **line = lines; *line; line++)
        g_strstrip(*line);
    return lines;
}
