#include "core/organisation/projects.h"

#include "core/base/multimap.h"
#include "core/base/text.h"

struct ProjectList {
    GStringChunk *text;
    GHashTable *payers; /* by id */
    GPtrArray *members;
    GHashTable *index;    /* a set of the same members, by cluster, project and user */
    GHashTable *named;    /* a project to a GPtrArray of them */
    GHashTable *patterns; /* a pattern_key() to a GPtrArray of them */
};

GStrv payer_addresses(const Payer *payer) {
    return text_split(payer->email, ",; \t\r\n");
}

static guint member_hash(gconstpointer data) {
    const Membership *member = data;
    return g_str_hash(member->project) * 31 + (member->user ? g_str_hash(member->user) : 0);
}

static gboolean member_equal(gconstpointer left, gconstpointer right) {
    const Membership *a = left, *b = right;
    return g_strcmp0(a->cluster, b->cluster) == 0 && g_strcmp0(a->user, b->user) == 0 &&
           g_str_equal(a->project, b->project);
}

ProjectList *project_list_new(void) {
    ProjectList *list = g_new(ProjectList, 1);
    *list = (ProjectList){.text = g_string_chunk_new(4096),
                          .payers = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free),
                          .members = g_ptr_array_new_with_free_func(g_free),
                          .index = g_hash_table_new(member_hash, member_equal),
                          .named = multimap_new(g_str_hash, g_str_equal),
                          .patterns = multimap_new(g_str_hash, g_str_equal)};
    return list;
}

void project_list_free(ProjectList *list) {
    if (!list)
        return;
    g_hash_table_unref(list->patterns);
    g_hash_table_unref(list->named);
    g_hash_table_unref(list->index);
    g_ptr_array_unref(list->members);
    g_hash_table_unref(list->payers);
    g_string_chunk_free(list->text);
    g_free(list);
}

/* Of two that rank alike, the one that is listed first. */
static bool outranks(const Membership *a, const Membership *b) {
    const int order =
        COMPARE(2 * strlen(a->project) + (a->cluster != NULL), 2 * strlen(b->project) + (b->cluster != NULL));
    return order ? order > 0 : a->line < b->line;
}

/* Patterns are filed under their user and the text before their first wildcard. */
static GString *pattern_key(const char *user, const char *project, size_t size) {
    return g_string_append_len(g_string_append_c(g_string_new(user), '\n'), project, (gssize)size);
}

/* Of the rows whose user is exactly that of `wanted`, which may be none. */
static const Membership *best_member(const ProjectList *list, Membership wanted) {
    const Membership *best = g_hash_table_lookup(list->index, &wanted);
    if (!best)
        best = g_hash_table_lookup(list->index, &(Membership){NULL, wanted.project, wanted.user});
    if (best || g_hash_table_size(list->patterns) == 0)
        return best;
    g_autoptr(GString) key = pattern_key(wanted.user, wanted.project, strlen(wanted.project));
    for (size_t left = strlen(wanted.project) + 1; left-- > 0; g_string_truncate(key, key->len - 1)) {
        const GPtrArray *patterns = g_hash_table_lookup(list->patterns, key->str);
        for (guint i = 0; patterns && i < patterns->len; i++) {
            const Membership *member = patterns->pdata[i];
            const bool is_here = !member->cluster || g_strcmp0(member->cluster, wanted.cluster) == 0;
            if (is_here && (!best || outranks(member, best)) && g_pattern_match_simple(member->project, wanted.project))
                best = member;
        }
    }
    return best;
}

const Membership *project_list_member(const ProjectList *list, const Owner *owner) {
    Membership wanted = {owner->cluster->name, owner->project ? owner->project : "", owner->user};
    const Membership *member = wanted.user ? best_member(list, wanted) : NULL;
    wanted.user = NULL;
    return member ? member : best_member(list, wanted);
}

const Payer *project_list_find(const ProjectList *list, const Owner *owner) {
    const Membership *member = project_list_member(list, owner);
    return member ? member->payer : NULL;
}

const Payer *project_list_payer(const ProjectList *list, const char *id) {
    return id ? g_hash_table_lookup(list->payers, id) : NULL;
}

const GPtrArray *project_list_named(const ProjectList *list, const char *project) {
    return g_hash_table_lookup(list->named, project);
}

const GPtrArray *project_list_members(const ProjectList *list) {
    return list->members;
}

const char *project_list_keep(ProjectList *list, const char *text) {
    return text ? g_string_chunk_insert_const(list->text, text) : NULL;
}

Payer *project_list_add(ProjectList *list, Membership row, const char *id) {
    if (g_hash_table_contains(list->index, &row))
        return NULL;
    Payer *payer = g_hash_table_lookup(list->payers, id);
    if (!payer) {
        char *key = g_string_chunk_insert_const(list->text, id);
        payer = g_new(Payer, 1);
        *payer = (Payer){
            .id = key, .tax_percent = NO_DECIMAL, .budget = NO_DECIMAL, .budget_period = ALL_TIME, .billable = true};
        g_hash_table_insert(list->payers, key, payer);
    }
    Membership *member = g_new(Membership, 1);
    *member = (Membership){project_list_keep(list, row.cluster), project_list_keep(list, row.project),
                           project_list_keep(list, row.user), payer, .line = row.line};
    for (size_t level = 0; level < LEVELS_MAX; level++)
        member->levels[level] = project_list_keep(list, row.levels[level]);
    g_ptr_array_add(list->members, member);
    g_hash_table_add(list->index, member);
    multimap_add(list->named, member->project, member);
    if (membership_is_pattern(member)) {
        g_autoptr(GString) key = pattern_key(member->user, member->project, strcspn(member->project, "*?"));
        multimap_add(list->patterns, project_list_keep(list, key->str), member);
    }
    return payer;
}
