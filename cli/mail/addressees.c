/* Who gets a message, and about whose jobs. */
#include "analyze/billing/balances.h"
#include "cli/mail/leaders.h"
#include "cli/mail/mailing.h"

/* A message with more attachments would be refused by many mail servers. */
enum { MOST_REPORTS = 10 };

void addressee_free(Addressee *addressee) {
    g_ptr_array_unref(addressee->owners);
    g_ptr_array_unref(addressee->names);
    g_ptr_array_unref(addressee->balances);
    g_ptr_array_unref(addressee->reports);
    g_free(addressee);
}

static Addressee *addressee_new(MessageKind kind, const Person *person) {
    Addressee *addressee = g_new(Addressee, 1);
    *addressee = (Addressee){kind, person, g_ptr_array_new(), g_ptr_array_new(), g_ptr_array_new(), g_ptr_array_new()};
    return addressee;
}

static int by_first_name(const void *a, const void *b) {
    const Addressee *left = *(const Addressee *const *)a;
    const Addressee *right = *(const Addressee *const *)b;
    const int order = text_compare_at(left->names->pdata, right->names->pdata);
    return order ? order : g_strcmp0(left->person->address, right->person->address);
}

/* From a Person to their Addressee. */
static GHashTable *by_person_new(void) {
    return g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)addressee_free);
}

static void add_owner(GHashTable *by_person, MessageKind kind, const Person *person, const Owner *owner,
                      const char *name) {
    if (!g_hash_table_contains(by_person, person))
        g_hash_table_insert(by_person, (void *)person, addressee_new(kind, person));
    const Addressee *addressee = g_hash_table_lookup(by_person, person);
    g_ptr_array_add(addressee->owners, (void *)owner);
    g_ptr_array_add(addressee->names, (void *)name);
}

static void sort_without_repeats(GPtrArray *names) {
    g_ptr_array_sort(names, text_compare_at);
    guint kept = 0;
    for (guint i = 0; i < names->len; i++)
        if (kept == 0 || strcmp(names->pdata[kept - 1], names->pdata[i]) != 0)
            names->pdata[kept++] = names->pdata[i];
    g_ptr_array_set_size(names, (int)kept);
}

/* An owner that is not active now may still count in the period before. */
static bool has_active_owner(const Mailing *mailing, const Addressee *addressee) {
    for (guint i = 0; i < addressee->owners->len; i++)
        if (briefings_active(mailing->briefings, addressee->owners->pdata[i]))
            return true;
    return false;
}

/* Moves those who were active to the mailing. */
static void take_active(Mailing *mailing, GHashTable *by_person) {
    GPtrArray *active = g_ptr_array_new();
    GHashTableIter each;
    Addressee *addressee = NULL;
    for (g_hash_table_iter_init(&each, by_person); g_hash_table_iter_next(&each, NULL, (void **)&addressee);) {
        if (!has_active_owner(mailing, addressee))
            continue;
        sort_without_repeats(addressee->names);
        g_ptr_array_add(active, addressee);
        g_hash_table_iter_steal(&each);
    }
    g_ptr_array_sort(active, by_first_name);
    g_ptr_array_extend_and_steal(mailing->addressees, active);
}

static void list_users(Mailing *mailing) {
    const Scope *scope = &mailing->session->scope;
    const GPtrArray *owners = runs_owners(scope->runs);
    g_autoptr(GHashTable) by_person = by_person_new();
    for (guint i = 0; i < owners->len; i++) {
        const Owner *owner = owners->pdata[i];
        if (owner->user && *owner->user && filter_passes_owner(scope->filter, owner))
            add_owner(by_person, MESSAGE_USER, people_by_login(mailing->people, owner->user), owner, owner->user);
    }
    take_active(mailing, by_person);
}

/* One that ended before the period is no news. */
static bool add_balances(Mailing *mailing, GHashTable *by_person, GError **error) {
    const Scope *scope = &mailing->session->scope;
    mailing->balances = balances_new(scope, &mailing->tariff, mailing_as_of(mailing), error);
    for (guint i = 0; mailing->balances && i < mailing->balances->len; i++) {
        Balance *balance = &g_array_index(mailing->balances, Balance, i);
        if (period_overlap(balance->period, scope->period) == 0 || !balance_is_known(balance))
            continue;
        const Payer *payer = project_list_payer(mailing->tariff.terms.projects, balance->payer);
        g_autoptr(GPtrArray) leaders = leaders_of(payer, mailing->people, scope->settings, error);
        if (!leaders)
            return false;
        for (guint n = 0; n < leaders->len; n++) {
            const Addressee *addressee = g_hash_table_lookup(by_person, leaders->pdata[n]);
            if (addressee)
                g_ptr_array_add(addressee->balances, balance);
        }
    }
    return mailing->balances != NULL;
}

/* From each project to the number of its owners, or with `only_active` of those that were. */
static GHashTable *count_projects(const Mailing *mailing, const GPtrArray *owners, bool only_active) {
    GHashTable *counts = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < owners->len; i++) {
        const Owner *owner = owners->pdata[i];
        if (!owner->project || (only_active && !briefings_active(mailing->briefings, owner)))
            continue;
        const guint count = GPOINTER_TO_UINT(g_hash_table_lookup(counts, owner->project));
        g_hash_table_insert(counts, (void *)owner->project, GUINT_TO_POINTER(count + 1));
    }
    return counts;
}

/* A project's report names all its users, so it goes only to a leader who answers for them all. */
static bool add_reports(Mailing *mailing, guint first_leader, GError **error) {
    const Scope *scope = &mailing->session->scope;
    if (first_leader == mailing->addressees->len || !settings_switch(scope->settings, "mail.attach_reports"))
        return true;
    g_autoptr(GHashTable) everyones = count_projects(mailing, runs_owners(scope->runs), false);
    g_autoptr(GHashTable) active = count_projects(mailing, runs_owners(scope->runs), true);
    for (guint i = first_leader; i < mailing->addressees->len; i++) {
        const Addressee *leader = mailing->addressees->pdata[i];
        g_autoptr(GHashTable) own = count_projects(mailing, leader->owners, false);
        for (guint n = 0; n < leader->names->len && leader->reports->len < MOST_REPORTS; n++) {
            char *project = leader->names->pdata[n];
            if (g_hash_table_contains(active, project) &&
                g_hash_table_lookup(own, project) == g_hash_table_lookup(everyones, project))
                g_ptr_array_add(leader->reports, project);
        }
    }
    mailing->reviews = reviews_new(scope, READER_LEADER, "project", error);
    return mailing->reviews != NULL;
}

static bool list_leaders(Mailing *mailing, GError **error) {
    const Scope *scope = &mailing->session->scope;
    const Terms *terms = &mailing->tariff.terms;
    if (!leaders_need_list(&mailing->tariff, "project_digests", error))
        return false;
    const GPtrArray *owners = runs_owners(scope->runs);
    g_autofree const void **payers = g_new0(const void *, owners->len + 1);
    g_autoptr(GHashTable) by_person = by_person_new();
    for (guint i = 0; i < owners->len; i++) {
        const Owner *owner = owners->pdata[i];
        const Payer *payer = payers[i] = project_list_find(terms->projects, owner);
        g_autoptr(GPtrArray) leaders = leaders_of(payer, mailing->people, scope->settings, error);
        if (!leaders)
            return false;
        for (guint n = 0; n < leaders->len; n++)
            add_owner(by_person, MESSAGE_LEADER, leaders->pdata[n], owner, owner->project ? owner->project : payer->id);
    }
    const guint first = mailing->addressees->len;
    if (!add_balances(mailing, by_person, error))
        return false;
    take_active(mailing, by_person);
    mailing->leaders_advice = advice_ask(scope, &(AdviceQuery){terms->rates, payers}, error);
    return mailing->leaders_advice && add_reports(mailing, first, error);
}

static void list_admin(Mailing *mailing, const char *address, Fate fate) {
    const Person *person = people_by_address(mailing->people, address);
    for (guint i = 0; i < mailing->addressees->len; i++) {
        const Addressee *other = mailing->addressees->pdata[i];
        if (other->kind == MESSAGE_ADMIN && other->person == person)
            return;
    }
    Addressee *addressee = addressee_new(MESSAGE_ADMIN, person);
    g_ptr_array_extend(addressee->owners, (GPtrArray *)runs_owners(mailing->session->scope.runs), NULL, NULL);
    addressee->withheld = fate;
    /* The jobs may only not be imported yet, and an empty digest would use up the period's one. */
    if (has_active_owner(mailing, addressee))
        g_ptr_array_add(mailing->addressees, addressee);
    else
        addressee_free(addressee);
}

static bool list_admins(Mailing *mailing, GError **error) {
    const char *list = settings_text(mailing->session->settings, "mail.admins");
    if (!list)
        list_admin(mailing, post_sender(mailing->post), FATE_NO_ADMINS);
    g_auto(GStrv) addresses = text_split(list, ",; ");
    for (char **address = addresses; *address; address++) {
        if (!people_address_is_valid(*address))
            return fail_usage(error, "admins: \"%s\" is not a plain address, such as hpc@example.org", *address);
        list_admin(mailing, *address, FATE_WRITTEN);
    }
    return true;
}

bool mailing_list_addressees(Mailing *mailing, GError **error) {
    list_users(mailing);
    /* A digest of part of the jobs would use up the period's one digest. */
    if (filter_goes_beyond(mailing->session->scope.filter, ""))
        return true;
    return (!settings_switch(mailing->session->settings, "mail.project_digests") || list_leaders(mailing, error)) &&
           list_admins(mailing, error);
}
