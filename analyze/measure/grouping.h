/* Sorts what is counted into numbered groups, by any keys and by slices of time. */
#pragma once

#include "analyze/measure/scope.h"
#include "core/time/slices.h"

typedef struct {
    const char *by;   /* the user's keys, such as "user,month"; may be NULL. One that is unknown is a usage error. */
    const char *keys; /* the view's own, which follow them; may be NULL */
    bool by_owner;    /* each Owner is a group of its own, in place of keys on owners */
    const GArray *slices; /* of Period, in place of keys on time; may be NULL */
} GroupingSpec;

typedef struct Grouping Grouping;

/* It takes no notice of the scope's filter. */
Grouping *grouping_new(const Scope *scope, GroupingSpec spec, GError **error);
void grouping_free(Grouping *grouping);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Grouping, grouping_free)

/* The scope's period, cut wherever a key of time changes. Without such a key it is one slice. */
const GArray *grouping_slices(const Grouping *grouping);
/* The slice of a run without dates, which stands for the whole period and has no day or month. */
size_t grouping_undated_slice(const Grouping *grouping);
Period grouping_period(const Grouping *grouping, size_t slice);

/* Of const Key *. */
const GPtrArray *grouping_keys(const Grouping *grouping);
bool grouping_has_source(const Grouping *grouping, KeySource source);
/* Whether it tells owners apart by no more than their cluster and queue. */
bool grouping_is_by_place(const Grouping *grouping);

/* How the runs must be read. */
RunDetail grouping_detail(const Grouping *grouping);

/* Groups are numbered from 0 as they are first asked for. */
size_t grouping_find(Grouping *grouping, const Observation *observation, size_t slice);
/* For keys on owners and time alone. The second makes no group, and gives UNKNOWN if there is none. */
size_t grouping_find_owner(Grouping *grouping, const Owner *owner, size_t slice);
int64_t grouping_look_up(Grouping *grouping, const Owner *owner, size_t slice);
/* Gives whatever has a group in one slice a group in every slice. */
void grouping_fill_slices(Grouping *grouping);
size_t grouping_count(const Grouping *grouping);

/* Members that no key depends on are zeros. */
typedef struct {
    const Owner *owner; /* any one of those in the group */
    size_t slice;
    const char *resource;
    WaitPart wait; /* without its period */
} Group;

const Group *grouping_group(const Grouping *grouping, size_t group);

/* An empty table with a column for each key, then `columns`. */
Table *grouping_table(const Grouping *grouping, const Column *columns, size_t count);
/* Appends the group's keys, then `cells`, to such a table. */
void grouping_add_row(const Grouping *grouping, Table *table, size_t group, const Cell *cells);
/* Orders a table with those keys by time, then with the largest of `column` first, then by name. */
void grouping_sort(const Grouping *grouping, Table *table, const char *column);

/* The steps of that, each of which keeps the order of rows that it does not tell apart. */
void grouping_sort_by_name(const Grouping *grouping, Table *table);
void grouping_sort_by_time(const Grouping *grouping, Table *table);
