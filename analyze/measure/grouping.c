#include "analyze/measure/grouping.h"

#include "core/base/arena.h"
#include "core/base/numbering.h"

/* Ends each value where the values of several keys are joined. It is never part of UTF-8. */
#define END_OF_VALUE '\xFF'

/* What tells groups apart: the words of a key in a Numbering. Equal texts are the same pointer. Most groupings need
 * only the first, whose bits are the number of the owner's values, the slice, and a wait's category and evidence. */
enum { OF_OWNER_AND_TIME, OF_RUN, OF_RESOURCE, OF_REASON, IDENTITY_WORDS };
enum { OWNER_SHIFT = 36, SLICE_SHIFT = 12, CATEGORY_SHIFT = 4 };
#define SLICE_BITS ((UINT64_C(1) << OWNER_SHIFT) - (UINT64_C(1) << SLICE_SHIFT))
G_STATIC_ASSERT(WAIT_CATEGORY_COUNT <= 1 << (SLICE_SHIFT - CATEGORY_SHIFT) && EVIDENCE_COUNT <= 1 << CATEGORY_SHIFT);

struct Grouping {
    Period period;
    const Zone *zone;
    GPtrArray *keys;
    unsigned sources; /* a bit for each KeySource among them */
    bool by_owner, by_category, by_evidence, by_reason, by_wanted;
    GArray *slices;
    size_t undated;
    Numbering identities;
    size_t words;          /* of each */
    GPtrArray *groups;     /* of Group, in `arena` */
    uint32_t *of_owner;    /* by Owner.index: the number from 1 of its values, once seen; NULL if no key is on owners */
    Numbering owner_texts; /* the joined values of the keys on owners */
    const Key *run_key;    /* the only key on runs, if there is one and its values last */
    Numbering run_values;  /* those */
    GPtrArray *run_texts;  /* each as join_values() gives it */
    GString *joined;       /* scratch */
    GStringChunk *texts;
    Arena *arena;
};

static bool add_keys(Grouping *grouping, Keys *keys, const char *list, bool internal, GError **error) {
    for (Span rest = span_of(list ? list : ""); rest.size;) {
        const Key *key = keys_find(keys, span_trim(span_cut(&rest, ',')), internal, error);
        if (!key)
            return false;
        if (!g_ptr_array_find(grouping->keys, key, NULL))
            g_ptr_array_add(grouping->keys, (void *)key);
        grouping->sources |= 1U << key->source;
        grouping->by_category |= g_str_equal(key->column.name, "category");
        grouping->by_evidence |= g_str_equal(key->column.name, "evidence");
        grouping->by_reason |= g_str_equal(key->column.name, "reason");
        grouping->by_wanted |= g_str_equal(key->column.name, "wanted");
    }
    return true;
}

static const Key *key_at(const Grouping *grouping, size_t index) {
    return grouping->keys->pdata[index];
}

static const Key *only_run_key(const Grouping *grouping) {
    const Key *found = NULL;
    for (guint i = 0; i < grouping->keys->len; i++) {
        const Key *key = key_at(grouping, i);
        if (key->source != KEY_OF_RUN)
            continue;
        if (found || key->flags & KEY_NEEDS_TEXT)
            return NULL;
        found = key;
    }
    return found;
}

Grouping *grouping_new(const Scope *scope, GroupingSpec spec, GError **error) {
    g_autoptr(Grouping) grouping = g_new(Grouping, 1);
    *grouping = (Grouping){.period = scope->period,
                           .zone = scope->zone,
                           .keys = g_ptr_array_new(),
                           .by_owner = spec.by_owner,
                           .groups = g_ptr_array_new(),
                           .run_texts = g_ptr_array_new(),
                           .joined = g_string_new(""),
                           .texts = g_string_chunk_new(4096),
                           .arena = arena_new()};
    if (!add_keys(grouping, scope->keys, spec.by, false, error) ||
        !add_keys(grouping, scope->keys, spec.keys, true, error))
        return NULL;
    unsigned units = 0;
    for (guint i = 0; i < grouping->keys->len; i++)
        if (key_at(grouping, i)->source == KEY_OF_TIME)
            units |= 1U << key_at(grouping, i)->detail;
    grouping->slices =
        spec.slices ? g_array_copy((GArray *)spec.slices) : slices_by_units(scope->period, scope->zone, units);
    grouping->undated = spec.slices || units ? grouping->slices->len : 0;
    if (grouping_has_source(grouping, KEY_OF_OWNER) && !spec.by_owner)
        grouping->of_owner = g_new0(uint32_t, runs_owners(scope->runs)->len + 1);
    grouping->run_key = only_run_key(grouping);
    const bool has_details =
        grouping->sources & (1U << KEY_OF_RUN | 1U << KEY_OF_RESOURCE) || grouping->by_reason || grouping->by_wanted;
    grouping->words = has_details ? IDENTITY_WORDS : 1;
    return g_steal_pointer(&grouping);
}

void grouping_free(Grouping *grouping) {
    if (!grouping)
        return;
    g_ptr_array_unref(grouping->keys);
    g_clear_pointer(&grouping->slices, g_array_unref);
    g_ptr_array_unref(grouping->groups);
    numbering_clear(&grouping->identities);
    g_free(grouping->of_owner);
    numbering_clear(&grouping->owner_texts);
    numbering_clear(&grouping->run_values);
    g_ptr_array_unref(grouping->run_texts);
    g_string_free(grouping->joined, true);
    g_string_chunk_free(grouping->texts);
    arena_free(grouping->arena);
    g_free(grouping);
}

const GArray *grouping_slices(const Grouping *grouping) {
    return grouping->slices;
}

size_t grouping_undated_slice(const Grouping *grouping) {
    return grouping->undated;
}

Period grouping_period(const Grouping *grouping, size_t slice) {
    return slice == grouping->undated ? grouping->period : slices_at(grouping->slices, slice);
}

const GPtrArray *grouping_keys(const Grouping *grouping) {
    return grouping->keys;
}

bool grouping_is_by_place(const Grouping *grouping) {
    for (guint i = 0; i < grouping->keys->len; i++) {
        const Key *key = key_at(grouping, i);
        if (key->source == KEY_OF_OWNER && !(key->flags & KEY_OF_PLACE))
            return false;
    }
    return !grouping->by_owner;
}

bool grouping_has_source(const Grouping *grouping, KeySource source) {
    return (grouping->sources & 1U << source) != 0;
}

RunDetail grouping_detail(const Grouping *grouping) {
    for (guint i = 0; i < grouping->keys->len; i++)
        if (key_at(grouping, i)->flags & KEY_NEEDS_TEXT)
            return WITH_TEXT;
    return WITHOUT_TEXT;
}

static const char *join_values(Grouping *grouping, KeySource source, const Run *run) {
    g_string_truncate(grouping->joined, 0);
    for (guint i = 0; i < grouping->keys->len; i++) {
        if (key_at(grouping, i)->source != source)
            continue;
        const char *value = key_of_run(key_at(grouping, i), run);
        g_string_append_c(g_string_append(grouping->joined, value ? value : ""), END_OF_VALUE);
    }
    return g_string_chunk_insert_const(grouping->texts, grouping->joined->str);
}

static inline uint64_t owner_and_time(Grouping *grouping, const Owner *owner, size_t slice) {
    uint64_t number = grouping->by_owner ? owner->index : 0;
    if (grouping->of_owner) {
        uint32_t *known = &grouping->of_owner[owner->index];
        if (*known == 0) {
            const uint64_t text = (uintptr_t)join_values(grouping, KEY_OF_OWNER, &(Run){owner});
            *known = numbering_find(&grouping->owner_texts, &text, 1) + 1;
        }
        number = *known;
    }
    return number << OWNER_SHIFT | slice << SLICE_SHIFT;
}

static const char *values_of_run(Grouping *grouping, const Run *run) {
    if (!grouping->run_key)
        return join_values(grouping, KEY_OF_RUN, run);
    const uint64_t value = (uintptr_t)key_of_run(grouping->run_key, run);
    const uint32_t number = numbering_find(&grouping->run_values, &value, 1);
    if (number == grouping->run_texts->len)
        g_ptr_array_add(grouping->run_texts, (void *)join_values(grouping, KEY_OF_RUN, run));
    return grouping->run_texts->pdata[number];
}

static inline int64_t look_up(const Grouping *grouping, const uint64_t *identity) {
    if (grouping->words == 1)
        return numbering_look_up(&grouping->identities, identity, 1);
    return numbering_look_up(&grouping->identities, identity, IDENTITY_WORDS);
}

static size_t add_group(Grouping *grouping, const uint64_t *identity, Group group) {
    g_ptr_array_add(grouping->groups, arena_copy(grouping->arena, &group, sizeof group));
    return numbering_add(&grouping->identities, identity, grouping->words);
}

/* With only the members that keys depend on. */
static inline WaitPart cause_by_keys(const Grouping *grouping, const WaitPart *cause) {
    return (WaitPart){.category = grouping->by_category ? cause->category : 0,
                      .evidence = grouping->by_evidence ? cause->evidence : 0,
                      .reason = grouping->by_reason ? cause->reason : NULL,
                      .resource = grouping->by_wanted ? cause->resource : NULL};
}

G_GNUC_NO_INLINE static size_t add_observed(Grouping *grouping, const uint64_t *identity,
                                            const Observation *observation, size_t slice) {
    Group group = {observation->run->owner, slice, observation->resource};
    if (observation->wait)
        group.wait = cause_by_keys(grouping, observation->wait);
    /* A reason lasts only as long as whatever explained the wait. */
    if (group.wait.reason)
        group.wait.reason = g_string_chunk_insert_const(grouping->texts, group.wait.reason);
    return add_group(grouping, identity, group);
}

size_t grouping_find(Grouping *grouping, const Observation *observation, size_t slice) {
    uint64_t identity[IDENTITY_WORDS] = {
        owner_and_time(grouping, observation->run->owner, slice), [OF_RESOURCE] = (uintptr_t)observation->resource};
    if (grouping_has_source(grouping, KEY_OF_RUN))
        identity[OF_RUN] = (uintptr_t)values_of_run(grouping, observation->run);
    if (observation->wait) {
        const WaitPart cause = cause_by_keys(grouping, observation->wait);
        identity[OF_OWNER_AND_TIME] |= cause.category << CATEGORY_SHIFT | cause.evidence;
        identity[OF_RESOURCE] = (uintptr_t)cause.resource;
        identity[OF_REASON] = (uintptr_t)cause.reason;
    }
    const int64_t known = look_up(grouping, identity);
    return known != UNKNOWN ? (size_t)known : add_observed(grouping, identity, observation, slice);
}

size_t grouping_find_owner(Grouping *grouping, const Owner *owner, size_t slice) {
    const int64_t known = grouping_look_up(grouping, owner, slice);
    return known != UNKNOWN ? (size_t)known : grouping_find(grouping, &(Observation){&(Run){owner}}, slice);
}

int64_t grouping_look_up(Grouping *grouping, const Owner *owner, size_t slice) {
    return look_up(grouping, (uint64_t[IDENTITY_WORDS]){owner_and_time(grouping, owner, slice)});
}

static void add_in_slice(Grouping *grouping, uint32_t like, size_t slice) {
    uint64_t identity[IDENTITY_WORDS] = {0};
    memcpy(identity, numbering_key(&grouping->identities, like, grouping->words), grouping->words * sizeof *identity);
    identity[OF_OWNER_AND_TIME] = (identity[OF_OWNER_AND_TIME] & ~SLICE_BITS) | slice << SLICE_SHIFT;
    Group group = *grouping_group(grouping, like);
    group.slice = slice;
    if (look_up(grouping, identity) == UNKNOWN)
        add_group(grouping, identity, group);
}

/* All get the first slice, and those of the first slice then get the rest, so that none is gone through twice. */
void grouping_fill_slices(Grouping *grouping) {
    for (guint i = 0; grouping->slices->len && i < grouping->groups->len; i++)
        add_in_slice(grouping, i, 0);
    for (guint i = 0; i < grouping->groups->len; i++)
        for (size_t slice = 1; grouping_group(grouping, i)->slice == 0 && slice < grouping->slices->len; slice++)
            add_in_slice(grouping, i, slice);
}

size_t grouping_count(const Grouping *grouping) {
    return grouping->groups->len;
}

const Group *grouping_group(const Grouping *grouping, size_t group) {
    return grouping->groups->pdata[group];
}

Table *grouping_table(const Grouping *grouping, const Column *columns, size_t count) {
    g_autoptr(GArray) all = g_array_new(false, false, sizeof(Column));
    for (guint i = 0; i < grouping->keys->len; i++)
        g_array_append_val(all, key_at(grouping, i)->column);
    g_array_append_vals(all, columns, (guint)count);
    return table_new(&g_array_index(all, Column, 0), all->len);
}

/* `of_run` is what is left of the group's joined values. The caller frees the result. */
static char *key_value(const Grouping *grouping, const Key *key, const Group *group, Span *of_run) {
    if (key->source == KEY_OF_RUN)
        return span_dup(span_cut(of_run, END_OF_VALUE));
    if (key->source != KEY_OF_TIME)
        return g_strdup(key->text(key, &(Observation){&(Run){group->owner}, group->resource, &group->wait}));
    if (group->slice == grouping->undated)
        return NULL;
    char label[TIME_TEXT_SIZE];
    return g_strdup(calendar_label(grouping->zone, (CalendarUnit)key->detail,
                                   slices_at(grouping->slices, group->slice).from, label));
}

void grouping_add_row(const Grouping *grouping, Table *table, size_t group, const Cell *cells) {
    const size_t keys = grouping->keys->len;
    g_autofree Cell *all = g_new(Cell, table_column_count(table));
    g_autoptr(GPtrArray) values = g_ptr_array_new_with_free_func(g_free);
    Span of_run = span_of("");
    if (grouping_has_source(grouping, KEY_OF_RUN))
        of_run = span_of((const char *)numbering_key(&grouping->identities, (uint32_t)group, IDENTITY_WORDS)[OF_RUN]);
    for (size_t i = 0; i < keys; i++) {
        char *value = key_value(grouping, key_at(grouping, i), grouping_group(grouping, group), &of_run);
        g_ptr_array_add(values, value);
        all[i].text = value && *value ? value : NULL;
    }
    memcpy(all + keys, cells, (table_column_count(table) - keys) * sizeof *cells);
    table_add(table, all);
}

/* The sort is stable, so the weakest order comes first. Labels of time sort as the times do. */
static void sort_by_keys(const Grouping *grouping, Table *table, bool of_time) {
    for (size_t i = grouping->keys->len; i-- > 0;)
        if ((key_at(grouping, i)->source == KEY_OF_TIME) == of_time)
            table_sort(table, key_at(grouping, i)->column.name, SMALLEST_FIRST);
}

void grouping_sort_by_name(const Grouping *grouping, Table *table) {
    sort_by_keys(grouping, table, false);
}

void grouping_sort_by_time(const Grouping *grouping, Table *table) {
    sort_by_keys(grouping, table, true);
}

void grouping_sort(const Grouping *grouping, Table *table, const char *column) {
    grouping_sort_by_name(grouping, table);
    table_sort(table, column, LARGEST_FIRST);
    grouping_sort_by_time(grouping, table);
}
