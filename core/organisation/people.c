#include "core/organisation/people.h"

#include <string.h>

struct People {
    char *domain;
    GPtrArray *all;         /* owns each Person */
    GHashTable *by_login;   /* to Person * */
    GHashTable *by_address; /* in lower case, to Person * */
};

static void person_free(void *data) {
    Person *person = data;
    g_free(person->address);
    g_free(person->name);
    g_free(person->language);
    g_free(person);
}

People *people_new(const char *domain) {
    People *people = g_new(People, 1);
    *people = (People){g_strdup(domain), g_ptr_array_new_with_free_func(person_free),
                       g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                       g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    return people;
}

void people_free(People *people) {
    if (!people)
        return;
    g_free(people->domain);
    g_ptr_array_unref(people->all);
    g_hash_table_unref(people->by_login);
    g_hash_table_unref(people->by_address);
    g_free(people);
}

static Person *person_new(People *people, const char *address) {
    Person *person = g_new0(Person, 1);
    person->address = g_strdup(address);
    g_ptr_array_add(people->all, person);
    return person;
}

Person *people_by_address(People *people, const char *address) {
    char *key = g_ascii_strdown(address, -1);
    Person *person = g_hash_table_lookup(people->by_address, key);
    if (!person)
        person = person_new(people, address);
    g_hash_table_insert(people->by_address, key, person);
    return person;
}

Person *people_add(People *people, const char *login, const char *address) {
    g_autofree char *made = !address && people->domain ? g_strconcat(login, "@", people->domain, NULL) : NULL;
    if (made && people_address_is_valid(made))
        address = made;
    Person *known = g_hash_table_lookup(people->by_login, login);
    Person *person = known;
    if (address)
        person = people_by_address(people, address);
    else if (!known || known->address)
        person = person_new(people, NULL);
    if (known && known != person)
        return NULL;
    g_hash_table_insert(people->by_login, g_strdup(login), person);
    return person;
}

Person *people_by_login(People *people, const char *login) {
    Person *person = g_hash_table_lookup(people->by_login, login);
    return person ? person : people_add(people, login, NULL);
}

bool people_address_is_valid(const char *address) {
    enum { ADDRESS_MAX = 254 };
    const size_t local = strspn(address, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "._+-='");
    if (local == 0 || address[local] != '@' || strchr("-.", address[0]) || address[local - 1] == '.')
        return false;
    const char *domain = address + local + 1;
    const size_t size = strspn(domain, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS ".-");
    return size > 0 && !domain[size] && g_ascii_isalnum(domain[0]) && g_ascii_isalnum(domain[size - 1]) &&
           !strstr(address, "..") && strlen(address) <= ADDRESS_MAX;
}
