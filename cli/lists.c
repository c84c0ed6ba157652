#include "cli/lists.h"

#include "analyze/site/accounts.h"
#include "ingest/lists/billing_lists.h"
#include "ingest/lists/user_list.h"
#include <pthread.h>

static const char *encoding(const Scope *scope) {
    return settings_text(scope->settings, "billing.encoding");
}

struct ListCache {
    pthread_mutex_t lock;
    RateCard *card; /* NULL until it is read */
    Pricer pricer;
};

ListCache *list_cache_new(void) {
    return g_memdup2(&(ListCache){PTHREAD_MUTEX_INITIALIZER}, sizeof(ListCache));
}

void list_cache_free(ListCache *cache) {
    if (cache)
        rate_card_free(cache->card);
    g_free(cache);
}

static double hourly_price(const Owner *owner, const char *resource, Time time, const void *card) {
    const Rate *rate = prices_rate(card, owner, resource, time);
    return rate ? decimal_to_double(rate->price) : NAN;
}

RateCard *lists_rate_card(const Scope *scope, GError **error) {
    ListCache *cache = scope->lists;
    const char *path = settings_text(scope->settings, "billing.rates");
    pthread_mutex_lock(&cache->lock);
    if (!cache->card) {
        cache->card =
            path ? rate_card_read(path, encoding(scope), ledger_zone(scope->ledger), error) : rate_card_new("", NULL);
        cache->pricer = (Pricer){cache->card ? cache->card->terms : NULL, hourly_price, cache->card};
    }
    RateCard *card = cache->card ? rate_card_share(cache->card) : NULL;
    pthread_mutex_unlock(&cache->lock);
    return card;
}

bool lists_pricer(const Scope *scope, const Pricer **pricer, GError **error) {
    g_autoptr(RateCard) card = lists_rate_card(scope, error);
    *pricer = card && card->rates->len > 0 ? &scope->lists->pricer : NULL;
    return card != NULL;
}

ProjectList *lists_projects(const Scope *scope, GError **error) {
    const char *path = settings_text(scope->settings, "billing.projects");
    g_auto(GStrv) levels = levels_named(scope->settings);
    return path ? project_list_read(path, encoding(scope), ledger_zone(scope->ledger), levels, error)
                : project_list_new();
}

static GArray *read_credits(const Scope *scope, GError **error) {
    const char *path = settings_text(scope->settings, "billing.credits");
    return path ? credits_read(path, encoding(scope), ledger_zone(scope->ledger), error)
                : g_array_new(false, false, sizeof(Credit));
}

static bool read_allocations(const Scope *scope, Tariff *tariff, GError **error) {
    const char *path = settings_text(scope->settings, "billing.allocations");
    g_autoptr(GArray) rows =
        path ? allocations_read(path, encoding(scope), ledger_zone(scope->ledger), tariff->terms.currency, error)
             : g_array_new(false, false, sizeof(Allocation));
    return rows && tariff_set_allocations(tariff, scope, rows, error);
}

static bool read_funds(const Scope *scope, Tariff *tariff, GError **error) {
    const char *path = settings_text(scope->settings, "billing.funds");
    GArray *rows = path ? funds_read(path, encoding(scope), ledger_zone(scope->ledger), error)
                        : g_array_new(false, false, sizeof(Fund));
    if (rows)
        tariff_set_funds(tariff, rows);
    return rows != NULL;
}

bool lists_tariff(const Scope *scope, Tariff *tariff, GError **error) {
    if (!tariff_read_settings(tariff, scope, error))
        return false;
    tariff->terms.rates = lists_rate_card(scope, error);
    tariff->terms.projects = tariff->terms.rates ? lists_projects(scope, error) : NULL;
    tariff->credits = tariff->terms.projects ? read_credits(scope, error) : NULL;
    return tariff->credits && read_allocations(scope, tariff, error) && read_funds(scope, tariff, error);
}

static GHashTable *read_user_level(const Scope *scope, size_t level, GError **error) {
    const char *path = settings_text(scope->settings, "mail.user_list");
    g_auto(GStrv) levels = levels_named(scope->settings);
    return path ? user_list_level(path, settings_text(scope->settings, "mail.encoding"), levels, level, error)
                : g_hash_table_new(g_str_hash, g_str_equal);
}

const char **lists_level(size_t level, void *scope_data, GError **error) {
    const Scope *scope = scope_data;
    g_autoptr(ProjectList) projects = lists_projects(scope, error);
    g_autoptr(GHashTable) users = projects ? read_user_level(scope, level, error) : NULL;
    g_autoptr(GPtrArray) accounts = users ? accounts_by_owner(scope, error) : NULL;
    if (!accounts)
        return NULL;
    const GPtrArray *owners = runs_owners(scope->runs);
    const char **values = g_new0(const char *, owners->len + 1);
    for (guint i = 0; i < owners->len; i++) {
        const Owner *owner = owners->pdata[i];
        const Membership *member = project_list_member(projects, owner);
        if (member && !member->levels[level])
            member = project_list_member(projects, &(Owner){owner->cluster, .project = owner->project});
        const GPtrArray *path = accounts->pdata[i];
        if (member)
            values[i] = g_intern_string(member->levels[level]);
        if (!values[i] && owner->user)
            values[i] = g_hash_table_lookup(users, owner->user);
        if (!values[i] && path && level < path->len)
            values[i] = path->pdata[level];
    }
    return values;
}
