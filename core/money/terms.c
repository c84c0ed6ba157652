#include "core/money/terms.h"

Terms terms_empty(void) {
    return (Terms){.rates = rate_card_new(NULL, NULL),
                   .projects = project_list_new(),
                   .funds = fund_list_new(NULL),
                   .allocations = allocation_list_new(),
                   .cluster_settings = g_array_new(false, false, sizeof(ClusterSetting)),
                   .rules = RULES_TODAY,
                   .runaway_hours = TIME_MAX,
                   .decimals = 2};
}

void terms_clear(Terms *terms) {
    g_clear_pointer(&terms->rates, rate_card_free);
    g_clear_pointer(&terms->projects, project_list_free);
    g_clear_pointer(&terms->funds, fund_list_free);
    g_clear_pointer(&terms->allocations, allocation_list_free);
    g_clear_pointer(&terms->cluster_settings, g_array_unref);
}

const char *terms_cluster_setting(const Terms *terms, const char *cluster, const char *key) {
    for (guint i = 0; i < terms->cluster_settings->len; i++) {
        const ClusterSetting *setting = &g_array_index(terms->cluster_settings, ClusterSetting, i);
        if (g_strcmp0(setting->cluster, cluster) == 0 && g_str_equal(setting->key, key))
            return setting->value;
    }
    return NULL;
}

static void edition_clear(void *data) {
    Edition *edition = data;
    if (edition->id != UNKNOWN)
        terms_clear(&edition->terms);
    g_clear_pointer(&edition->payers, g_ptr_array_unref);
}

GArray *editions_new(void) {
    GArray *editions = g_array_new(false, false, sizeof(Edition));
    g_array_set_clear_func(editions, edition_clear);
    return editions;
}

GArray *editions_of(const Terms *terms) {
    const Edition only = {UNKNOWN, EDITION_FOR_EVERYONE, NULL, *terms};
    return g_array_append_vals(editions_new(), &only, 1);
}

bool edition_names(const Edition *edition, const char *payer) {
    return edition->payers && g_ptr_array_find(edition->payers, payer, NULL);
}

const Edition *editions_for_payer(const GArray *editions, const char *payer) {
    const Edition *edition = &g_array_index(editions, Edition, editions->len - 1);
    while (edition->reach != EDITION_FOR_EVERYONE && !edition_names(edition, payer))
        edition--;
    return edition;
}

bool editions_charge_reservations(const GArray *editions) {
    for (guint i = 0; i < editions->len; i++)
        if (g_array_index(editions, Edition, i).terms.charges_reservations)
            return true;
    return false;
}
