/* Lists of names, and the groups in them. */
#include "analyze/site/private.h"
#include "core/run/hosts.h"

const char *site_split_pair(char *pair) {
    char *sign = strrchr(pair, '=');
    if (!sign)
        return "";
    *sign = '\0';
    return sign + 1;
}

Names *names_new(void) {
    Names *names = g_new(Names, 1);
    *names = (Names){g_ptr_array_new_with_free_func(g_free), g_hash_table_new(g_str_hash, g_str_equal)};
    return names;
}

void names_free(Names *names) {
    if (!names)
        return;
    g_hash_table_unref(names->set);
    g_ptr_array_unref(names->list);
    g_free(names);
}

bool names_have(const Names *names, const char *name) {
    return name && g_hash_table_contains(names->set, name);
}

bool names_add(Names *names, const char *name) {
    if (names_have(names, name))
        return false;
    char *copy = g_strdup(name);
    g_ptr_array_add(names->list, copy);
    return g_hash_table_add(names->set, copy);
}

typedef struct {
    const Timeline *groups;
    Time time;
    const Names *everyone;
    GHashTable *expanded; /* group name to Names, so that each is worked out once; NULL while it is under way */
    int depth;
} Expansion;

static Names *expand(Expansion *work, const char *list);

static void add_host(const char *host, int64_t cpus G_GNUC_UNUSED, void *names) {
    names_add(names, host);
}

void names_add_hosts(Names *names, const char *list) {
    hosts_each(list, add_host, names);
}

void names_add_matching(Names *names, const Names *from, const char *pattern) {
    for (guint i = 0; from && i < from->list->len; i++)
        if (!pattern || g_pattern_match_simple(pattern, from->list->pdata[i]))
            names_add(names, from->list->pdata[i]);
}

static void add_word(Expansion *work, const char *word, Names *into) {
    const SiteEntry group = work->groups ? timeline_find(work->groups, word, work->time) : (SiteEntry){0};
    if (group.name && !g_hash_table_contains(work->expanded, word) && work->depth < SHARE_DEPTH_MAX) {
        g_hash_table_insert(work->expanded, (char *)group.name, NULL);
        g_hash_table_insert(work->expanded, (char *)group.name, expand(work, entry_text(group, "members")));
    }
    const Names *members = g_hash_table_lookup(work->expanded, word);
    if (members)
        names_add_matching(into, members, NULL);
    else if (strcmp(word, "all") == 0)
        names_add_matching(into, work->everyone, NULL);
    else if (strchr(word, '*'))
        names_add_matching(into, work->everyone, word);
    else
        names_add_hosts(into, word);
}

static Names *expand(Expansion *work, const char *list) {
    g_autoptr(Names) named = names_new();
    g_autoptr(Names) left_out = names_new();
    g_auto(GStrv) words = g_strsplit(list ? list : "", " ", -1);
    work->depth++;
    for (char **word = words; *word; word++)
        if (**word == '~')
            add_word(work, *word + 1, left_out);
        else
            add_word(work, *word, named);
    work->depth--;
    Names *members = names_new();
    for (guint i = 0; i < named->list->len; i++)
        if (!names_have(left_out, named->list->pdata[i]))
            names_add(members, named->list->pdata[i]);
    return members;
}

Names *site_expand_members(const Timeline *groups, Time time, const char *list, const Names *everyone) {
    g_autoptr(GHashTable) expanded = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)names_free);
    return expand(&(Expansion){groups, time, everyone, expanded, 0}, list);
}
