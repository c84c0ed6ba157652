#include "analyze/advice/families.h"

#include "analyze/waste.h"

struct Families {
    const Run **runs;     /* by kin, owner, request and job */
    uint32_t *kin_starts; /* in `runs`, with one more for the end */
    uint32_t *requests;   /* by Shape.index: equal for shapes that ask for the same */
    GHashTable *people;   /* "CLUSTER\nUSER" to its number, from 1 */
    GHashTable *kins;     /* Kin * to its number, from 1 */
};

typedef struct {
    guint person;
    guint hash;
    const char *name;
} Kin;

/* The next character of a name in which each number, such as "12" or "0.5", reads as "*". */
static inline char stem_next(const char **name) {
    const char *at = *name;
    while (g_ascii_isdigit(*at) || (at > *name && *at == '.' && g_ascii_isdigit(at[1])))
        at++;
    if (at == *name)
        return *(*name)++;
    *name = at;
    return '*';
}

static Kin kin_of(guint person, const char *name) {
    Kin kin = {person, person, name ? name : ""};
    for (const char *at = kin.name; *at;)
        kin.hash = kin.hash * 16777619U + (unsigned char)stem_next(&at);
    return kin;
}

static guint kin_hash(const void *kin) {
    return ((const Kin *)kin)->hash;
}

static gboolean kin_equal(const void *left, const void *right) {
    Kin a = *(const Kin *)left;
    Kin b = *(const Kin *)right;
    while (*a.name && *b.name)
        if (stem_next(&a.name) != stem_next(&b.name))
            return false;
    return a.person == b.person && *a.name == *b.name;
}

/* The number of `key`, from 1, in a table that owns its keys. Takes over `key`. */
static guint number(GHashTable *table, void *key) {
    const guint known = GPOINTER_TO_UINT(g_hash_table_lookup(table, key));
    const guint result = known ? known : g_hash_table_size(table) + 1;
    g_hash_table_insert(table, key, GUINT_TO_POINTER(result));
    return result;
}

static char *person_key(const char *cluster, const char *user) {
    return g_strconcat(cluster ? cluster : "", "\n", user, NULL);
}

/* By Owner.index; 0 for an owner that is left out. */
static guint *number_people(Families *families, const Scope *scope) {
    const Filter filter = {.cluster = scope->filter.cluster, .user = scope->filter.user};
    const GPtrArray *owners = runs_owners(scope->runs);
    guint *people = g_new0(guint, owners->len);
    for (guint i = 0; i < owners->len; i++) {
        const Owner *owner = owners->pdata[i];
        if (filter_passes(&filter, owner))
            people[i] = number(families->people, person_key(owner->cluster->name, owner->user));
    }
    return people;
}

static uint32_t *number_requests(const GPtrArray *shapes) {
    g_autoptr(GHashTable) seen =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
    uint32_t *requests = g_new(uint32_t, shapes->len);
    for (guint i = 0; i < shapes->len; i++) {
        const Shape *shape = shapes->pdata[i];
        const int64_t request[] = {shape_asked_cpus(shape), MAX(shape->gpus, 0), shape->mem_bytes, shape->time_limit};
        requests[i] = number(seen, g_bytes_new(request, sizeof request)) - 1;
    }
    return requests;
}

static uint32_t find_or_add_kin(Families *families, guint person, const char *name) {
    const Kin kin = kin_of(person, name);
    const guint known = GPOINTER_TO_UINT(g_hash_table_lookup(families->kins, &kin));
    return (known ? known : number(families->kins, g_memdup2(&kin, sizeof kin))) - 1;
}

/* A run while it is being sorted. */
enum { BY_REQUEST, BY_OWNER, BY_KIN, KEY_COUNT };
typedef struct {
    uint32_t run;
    uint32_t keys[KEY_COUNT];
} Entry;

static size_t list_entries(Families *families, const Scope *scope, RunSet set, Entry *entries) {
    g_autofree guint *people = number_people(families, scope);
    size_t count = 0;
    const Run *previous = NULL;
    uint32_t kin = 0;
    for (const Run *run = set.at; run < set.at + set.count; run++) {
        const guint person = people[run->owner->index];
        if (!person || !run_ran_in(run, scope->period))
            continue;
        if (!previous || run->job != previous->job || run->task < 0 || previous->task < 0 ||
            run->submit != previous->submit || person != people[previous->owner->index])
            kin = find_or_add_kin(families, person, run->name);
        entries[count++] =
            (Entry){(uint32_t)(run - set.at), {families->requests[run->shape->index], run->owner->index, kin}};
        previous = run;
    }
    return count;
}

/* For a counting sort: where the entries of each value of a key begin, and where the last end. */
static uint32_t *starts_of(const Entry *entries, size_t count, int key, size_t values) {
    uint32_t *starts = g_new0(uint32_t, values + 1);
    for (size_t i = 0; i < count; i++)
        starts[entries[i].keys[key] + 1]++;
    for (size_t value = 0; value < values; value++)
        starts[value + 1] += starts[value];
    return starts;
}

static void sort_by(Entry **entries, Entry **spare, size_t count, int key, size_t values) {
    Entry *from = *entries;
    Entry *to = *spare;
    g_autofree uint32_t *next = starts_of(from, count, key, values);
    for (size_t i = 0; i < count; i++)
        to[next[from[i].keys[key]]++] = from[i];
    *entries = to;
    *spare = from;
}

Families *families_new(const Scope *scope, GError **error) {
    RunSet set;
    if (!runs_load(scope->runs, scope->period, &set, error))
        return NULL;
    Families *families = g_new0(Families, 1);
    families->people = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    families->kins = g_hash_table_new_full(kin_hash, kin_equal, g_free, NULL);
    families->requests = number_requests(runs_shapes(scope->runs));

    g_autofree Entry *entries = g_new(Entry, set.count + 1);
    const size_t count = list_entries(families, scope, set, entries);
    Entry *spare = g_new0(Entry, count + 1);
    sort_by(&entries, &spare, count, BY_REQUEST, runs_shapes(scope->runs)->len);
    sort_by(&entries, &spare, count, BY_OWNER, runs_owners(scope->runs)->len);
    g_free(spare);

    const size_t kins = families_kin_count(families);
    families->kin_starts = starts_of(entries, count, BY_KIN, kins);
    g_autofree uint32_t *next = g_memdup2(families->kin_starts, (kins + 1) * sizeof *next);
    families->runs = g_new(const Run *, count + 1);
    for (size_t i = 0; i < count; i++)
        families->runs[next[entries[i].keys[BY_KIN]]++] = &set.at[entries[i].run];
    return families;
}

void families_free(Families *families) {
    if (!families)
        return;
    g_free(families->runs);
    g_free(families->kin_starts);
    g_free(families->requests);
    g_hash_table_unref(families->people);
    g_hash_table_unref(families->kins);
    g_free(families);
}

size_t families_kin_count(const Families *families) {
    return g_hash_table_size(families->kins);
}

RunGroup families_kin(const Families *families, size_t kin) {
    const uint32_t *start = &families->kin_starts[kin];
    return (RunGroup){families->runs + start[0], start[1] - start[0]};
}

RunGroup families_find_kin(const Families *families, const char *cluster, const char *user, const char *name) {
    g_autofree char *person = person_key(cluster, user);
    const Kin kin = kin_of(GPOINTER_TO_UINT(g_hash_table_lookup(families->people, person)), name);
    const guint found = GPOINTER_TO_UINT(g_hash_table_lookup(families->kins, &kin));
    return found ? families_kin(families, found - 1) : (RunGroup){NULL, 0};
}

RunGroup families_take(const Families *families, RunGroup *kin) {
    const Run *first = kin->at[0];
    const uint32_t request = families->requests[first->shape->index];
    RunGroup family = {kin->at, 1};
    while (family.count < kin->count && kin->at[family.count]->owner == first->owner &&
           families->requests[kin->at[family.count]->shape->index] == request)
        family.count++;
    *kin = (RunGroup){kin->at + family.count, kin->count - family.count};
    return family;
}

char *family_name(RunGroup family) {
    const char *name = family.at[0]->name;
    size_t same = 1;
    while (same < family.count && g_strcmp0(family.at[same]->name, name) == 0)
        same++;
    if (!name || same == family.count)
        return g_strdup(name);
    GString *stem = g_string_new(NULL);
    while (*name)
        g_string_append_c(stem, stem_next(&name));
    return g_string_free(stem, false);
}
