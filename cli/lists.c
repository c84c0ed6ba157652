#include "cli/lists.h"

#include "analyze/site/accounts.h"
#include "ingest/lists/billing_lists.h"
#include "ingest/lists/user_list.h"

#include <pthread.h>

/* The list that a setting names. It lasts to the end of the block. */
#define LIST_FILE(scope, setting)                                                                                      \
    (&(ListFile){settings_text((scope)->settings, setting), settings_text((scope)->settings, "billing.encoding"),      \
                 ledger_zone((scope)->ledger), settings_text((scope)->settings, "billing.currency")})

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
    pthread_mutex_lock(&cache->lock);
    if (!cache->card) {
        cache->card = rate_card_read(LIST_FILE(scope, "billing.rates"), error);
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
    g_auto(GStrv) levels = levels_named(scope->settings);
    return project_list_read(LIST_FILE(scope, "billing.projects"), levels, error);
}

bool lists_tariff(const Scope *scope, Tariff *tariff, GError **error) {
    if (!tariff_read_settings(tariff, scope, error))
        return false;
    tariff->terms.rates = lists_rate_card(scope, error);
    tariff->terms.projects = tariff->terms.rates ? lists_projects(scope, error) : NULL;
    tariff->credits = tariff->terms.projects ? credits_read(LIST_FILE(scope, "billing.credits"), error) : NULL;
    if (!tariff->credits)
        return false;
    g_autoptr(GArray) allocations = allocations_read(LIST_FILE(scope, "billing.allocations"), error);
    if (!allocations || !tariff_set_allocations(tariff, scope, allocations, error))
        return false;
    GArray *funds = funds_read(LIST_FILE(scope, "billing.funds"), error);
    if (funds)
        tariff_set_funds(tariff, funds);
    return funds != NULL;
}

static GHashTable *read_user_level(const Scope *scope, size_t level, GError **error) {
    const char *path = settings_text(scope->settings, "mail.user_list");
    g_auto(GStrv) levels = levels_named(scope->settings);
    return user_list_level(path, settings_text(scope->settings, "mail.encoding"), levels, level, error);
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
