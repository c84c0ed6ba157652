/* The keys that runs are grouped and filtered by. Each is one row of the table in keys.c; the levels of the
 * organisation come from the settings. */
#pragma once

#include "core/run/run.h"
#include "core/scheduler/reasons.h"
#include "core/settings/settings.h"
#include "core/table/table.h"

/* What is being counted: a run, one resource of it, or one part of its wait. */
typedef struct {
    const Run *run;
    const char *resource; /* interned; or NULL */
    const WaitPart *wait; /* or NULL */
} Observation;

/* What a key's value depends on. The engine works it out once for each owner where it can. */
typedef enum { KEY_OF_OWNER, KEY_OF_RUN, KEY_OF_RESOURCE, KEY_OF_WAIT, KEY_OF_TIME } KeySource;

typedef enum {
    KEY_NEEDS_TEXT = 1 << 0, /* the runs must be read WITH_TEXT */
    KEY_PERSONAL = 1 << 1,   /* a filter on it picks people, so the output must name nobody else */
    KEY_INTERNAL = 1 << 2,   /* a view may add it, but users cannot name it */
    KEY_MAY_LIST = 1 << 3,   /* its value may be a list such as "debug,high", and a filter matches any item */
    KEY_OF_PLACE = 1 << 4,   /* the summaries by cluster and queue can answer it */
} KeyFlag;

typedef struct Keys Keys;
typedef struct Key Key;

struct Key {
    Column column;
    KeySource source;
    unsigned flags;                                             /* KeyFlag bits */
    const char *(*text)(const Key *key, const Observation *of); /* NULL if unknown. A key of time has no function. */
    size_t detail;    /* for that function; the CalendarUnit of a key of time */
    const Keys *keys; /* that it is one of */
};

/* Gives the value of one level for each Owner.index, as an array that g_free() frees, of interned text or NULL. */
typedef const char **LevelFinder(size_t level, void *data, GError **error);

/* `find_level` is called when a level is first asked for. `settings` must outlive the keys. */
Keys *keys_new(const Settings *settings, LevelFinder *find_level, void *data, GError **error);
void keys_free(Keys *keys);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Keys, keys_free)

/* In any letter case. A name that is unknown, or internal without `internal`, is a usage error that lists the keys. */
const Key *keys_find(Keys *keys, Span name, bool internal, GError **error);

/* Whether a list of names, such as "user,day", has a key of time. */
bool keys_divide_time(const Keys *keys, const char *list);

static inline const char *key_of_run(const Key *key, const Run *run) {
    return key->text(key, &(Observation){run});
}

/* `key` is a KEY_OF_OWNER. */
static inline const char *key_of_owner(const Key *key, const Owner *owner) {
    return key_of_run(key, &(Run){owner});
}

/* The words of the keys `size` and `cpu_efficiency_band`, in ascending order and ending with a NULL word. */
extern const Label key_sizes[], key_efficiency_bands[];
/* The place of the run's size among those. */
size_t key_size_of(const Run *run);
