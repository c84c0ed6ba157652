#include "analyze/site/timeline.h"

#include "analyze/site/repeats.h"

typedef struct {
    const char *name; /* interned, as is the text of its values */
    GArray *values;   /* of DatedValue, in time order */
    Time stated;      /* when a listing last gave it a value */
} Property;

struct SiteSubject {
    const char *name;
    GArray *properties; /* of Property */
    GArray *lives;      /* of Period: when it existed */
    Time listed;        /* last */
};

struct Timeline {
    Topic topic;
    GStringChunk *text;
    GPtrArray *subjects;
    GHashTable *by_name;
    GArray *changes;
    Time first;    /* when the first listing was taken */
    Time complete; /* when the first was taken that named every subject; TIME_MAX if none has */
    Time last;     /* when the last was taken; UNKNOWN if there is none */
};

static void subject_free(void *data) {
    SiteSubject *subject = data;
    for (guint i = 0; i < subject->properties->len; i++)
        g_array_unref(g_array_index(subject->properties, Property, i).values);
    g_array_unref(subject->properties);
    g_array_unref(subject->lives);
    g_free(subject);
}

void timeline_free(Timeline *timeline) {
    if (!timeline)
        return;
    g_ptr_array_unref(timeline->subjects);
    g_hash_table_unref(timeline->by_name);
    g_array_unref(timeline->changes);
    g_string_chunk_free(timeline->text);
    g_free(timeline);
}

static const char *intern(Timeline *timeline, const char *text) {
    return text ? g_string_chunk_insert_const(timeline->text, text) : NULL;
}

static void note_change(Timeline *timeline, Time at) {
    GArray *changes = timeline->changes;
    if (!changes->len || g_array_index(changes, Time, changes->len - 1) != at)
        g_array_append_val(changes, at);
}

/* The life that has not ended, or NULL. */
static Period *present_life(const SiteSubject *subject) {
    Period *last = subject->lives->len ? &g_array_index(subject->lives, Period, subject->lives->len - 1) : NULL;
    return last && last->to == G_MAXINT64 ? last : NULL;
}

/* A subject that is new to the timeline has always existed, unless a complete listing left it out. */
static SiteSubject *list_subject(Timeline *timeline, const char *name, Time at) {
    SiteSubject *subject = g_hash_table_lookup(timeline->by_name, name);
    const bool always = !subject && (at - timeline->first <= SURVEY_WINDOW || timeline->complete > at);
    if (!subject) {
        subject = g_new(SiteSubject, 1);
        *subject = (SiteSubject){intern(timeline, name), g_array_new(FALSE, FALSE, sizeof(Property)),
                                 g_array_new(FALSE, FALSE, sizeof(Period))};
        g_ptr_array_add(timeline->subjects, subject);
        g_hash_table_insert(timeline->by_name, (char *)subject->name, subject);
    }
    if (!present_life(subject)) {
        const Period life = {always ? G_MININT64 : at, G_MAXINT64};
        g_array_append_val(subject->lives, life);
        if (!always)
            note_change(timeline, at);
    }
    subject->listed = at;
    return subject;
}

/* NULL if nothing has been said of it. `subject` may be NULL. */
static Property *property_of(const SiteSubject *subject, const char *name) {
    for (guint i = 0; subject && i < subject->properties->len; i++)
        if (strcmp(g_array_index(subject->properties, Property, i).name, name) == 0)
            return &g_array_index(subject->properties, Property, i);
    return NULL;
}

static GArray *values_of(const SiteSubject *subject, const char *name) {
    const Property *property = property_of(subject, name);
    return property ? property->values : NULL;
}

/* The place of the value that holds at `time`: an override, else the last by then, else the first. */
static guint place_at(const GArray *values, Time time) {
    guint low = 0, high = values->len - 1;
    if (g_array_index(values, DatedValue, high).from == TIME_MAX)
        return high;
    while (low < high) {
        const guint middle = high - (high - low) / 2;
        if (g_array_index(values, DatedValue, middle).from <= time)
            low = middle;
        else
            high = middle - 1;
    }
    return low;
}

static bool is_set(const DatedValue *value) {
    return value->text || !isnan(value->number);
}

static DatedValue value_of(Timeline *timeline, const Cell *fact, Time at) {
    return (DatedValue){at, intern(timeline, fact[FACT_TEXT].text), fact[FACT_NUMBER].real};
}

static void append_value(Timeline *timeline, SiteSubject *subject, const char *property, DatedValue value) {
    GArray *values = values_of(subject, property);
    if (!values) {
        values = g_array_sized_new(FALSE, FALSE, sizeof(DatedValue), 1);
        g_array_append_vals(subject->properties, &(Property){intern(timeline, property), values, value.from}, 1);
    }
    g_array_append_val(values, value);
}

static void set_value(Timeline *timeline, SiteSubject *subject, const char *name, DatedValue value) {
    Property *property = property_of(subject, name);
    if (!property) {
        append_value(timeline, subject, name, value);
        return;
    }
    if (is_set(&value))
        property->stated = value.from;
    else if (value.from - property->stated <= SURVEY_WINDOW)
        return;
    DatedValue *last = &g_array_index(property->values, DatedValue, property->values->len - 1);
    const bool same_number = last->number == value.number || (isnan(last->number) && isnan(value.number));
    if (last->text == value.text && same_number)
        return;
    const bool fills_in = !is_set(last) && value.from - last->from <= SURVEY_WINDOW;
    if (value.from == last->from || fills_in) {
        last->text = value.text;
        last->number = value.number;
    } else {
        g_array_append_val(property->values, value);
        note_change(timeline, value.from);
    }
}

static bool says_it_is_whole(const Table *facts) {
    for (size_t row = 0; row < table_row_count(facts); row++)
        if (!table_row(facts, row)[FACT_SUBJECT].text)
            return true;
    return false;
}

/* A command's output does not say whether it was asked for everything. Where a subject that lingers would falsify
 * capacity, a listing counts as complete if it overlaps what is known and is more than half its size. */
static bool is_complete(const Timeline *timeline, const Table *facts) {
    if (says_it_is_whole(facts))
        return true;
    if (timeline->topic != TOPIC_NODE && timeline->topic != TOPIC_POOL && timeline->topic != TOPIC_CLASS)
        return false;
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t row = 0; row < table_row_count(facts); row++)
        g_hash_table_add(names, (char *)table_row(facts, row)[FACT_SUBJECT].text);
    guint known = 0;
    bool overlaps = false;
    for (guint i = 0; i < timeline->subjects->len; i++) {
        const SiteSubject *subject = timeline->subjects->pdata[i];
        if (present_life(subject)) {
            known++;
            overlaps = overlaps || g_hash_table_contains(names, subject->name);
        }
    }
    return overlaps && 2 * g_hash_table_size(names) > known;
}

static void add_listing(Timeline *timeline, const Table *facts, Time at) {
    const bool complete = is_complete(timeline, facts);
    timeline->first = MIN(timeline->first, at);
    if (complete)
        timeline->complete = MIN(timeline->complete, at);
    for (size_t row = 0; row < table_row_count(facts); row++) {
        const Cell *fact = table_row(facts, row);
        if (fact[FACT_SUBJECT].text)
            set_value(timeline, list_subject(timeline, fact[FACT_SUBJECT].text, at), fact[FACT_PROPERTY].text,
                      value_of(timeline, fact, at));
    }
    /* One command lists all the nodes, so there is no other part of the picture to wait for. */
    const int64_t window = timeline->topic == TOPIC_NODE && says_it_is_whole(facts) ? 0 : SURVEY_WINDOW;
    for (guint i = 0; complete && i < timeline->subjects->len; i++) {
        const SiteSubject *subject = timeline->subjects->pdata[i];
        Period *life = present_life(subject);
        if (life && at - subject->listed > window) {
            life->to = at;
            note_change(timeline, at);
        }
    }
}

Timeline *timeline_load(Ledger *ledger, const Cluster *cluster, Topic topic, GError **error) {
    g_autoptr(GArray) listings = snapshots_of_topic(ledger, cluster, topic, SURVEY_WINDOW, error);
    if (!listings)
        return NULL;
    Timeline *timeline = g_new(Timeline, 1);
    *timeline = (Timeline){topic,
                           g_string_chunk_new(4096),
                           g_ptr_array_new_with_free_func(subject_free),
                           g_hash_table_new(g_str_hash, g_str_equal),
                           g_array_new(FALSE, FALSE, sizeof(Time)),
                           TIME_MAX,
                           TIME_MAX,
                           listings->len ? g_array_index(listings, Dated, listings->len - 1).at : UNKNOWN};
    repeats_drop(listings);
    for (guint i = 0; i < listings->len; i++) {
        const Dated listing = g_array_index(listings, Dated, i);
        g_autoptr(Table) facts = snapshots_facts(ledger, &listing, topic, error);
        if (!facts) {
            timeline_free(timeline);
            return NULL;
        }
        add_listing(timeline, facts, listing.at);
    }
    return timeline;
}

void timeline_override(Timeline *timeline, const Table *all_facts) {
    g_autoptr(Table) facts = facts_new();
    for (size_t row = 0; row < table_row_count(all_facts); row++)
        if (g_str_equal(table_row(all_facts, row)[FACT_TOPIC].text, topic_name(timeline->topic)))
            table_add(facts, table_row(all_facts, row));
    const bool complete = is_complete(timeline, facts);
    for (guint i = 0; complete && i < timeline->subjects->len; i++)
        g_array_set_size(((SiteSubject *)timeline->subjects->pdata[i])->lives, 0);
    if (complete)
        timeline->complete = MIN(timeline->complete, TIME_MAX - 1);
    for (size_t row = 0; row < table_row_count(facts); row++) {
        const Cell *fact = table_row(facts, row);
        if (!fact[FACT_SUBJECT].text)
            continue;
        SiteSubject *subject = list_subject(timeline, fact[FACT_SUBJECT].text, 0);
        present_life(subject)->from = G_MININT64;
        append_value(timeline, subject, fact[FACT_PROPERTY].text, value_of(timeline, fact, TIME_MAX));
    }
}

bool timeline_has_subjects(const Timeline *timeline) {
    return timeline->subjects->len > 0;
}

bool timeline_is_listed(const Timeline *timeline) {
    return timeline_has_subjects(timeline) || timeline->complete != TIME_MAX;
}

Time timeline_last_listed(const Timeline *timeline) {
    return timeline->last;
}

const GArray *timeline_changes(const Timeline *timeline) {
    return timeline->changes;
}

static SiteEntry entry_of(const SiteSubject *subject, Time time) {
    for (guint i = 0; subject && i < subject->lives->len; i++)
        if (period_holds(g_array_index(subject->lives, Period, i), time))
            return (SiteEntry){subject->name, subject, time};
    return (SiteEntry){NULL, NULL, time};
}

SiteEntry timeline_find(const Timeline *timeline, const char *name, Time time) {
    return entry_of(name ? g_hash_table_lookup(timeline->by_name, name) : NULL, time);
}

bool timeline_knows(const Timeline *timeline, const char *name) {
    return g_hash_table_contains(timeline->by_name, name);
}

GArray *timeline_entries(const Timeline *timeline, Time time) {
    GArray *entries = g_array_new(FALSE, FALSE, sizeof(SiteEntry));
    for (guint i = 0; i < timeline->subjects->len; i++) {
        const SiteEntry entry = entry_of(timeline->subjects->pdata[i], time);
        if (entry.name)
            g_array_append_val(entries, entry);
    }
    return entries;
}

static DatedValue entry_value(SiteEntry entry, const char *property) {
    const GArray *values = values_of(entry.subject, property);
    return values ? g_array_index(values, DatedValue, place_at(values, entry.time)) : (DatedValue){UNKNOWN, NULL, NAN};
}

bool entry_has(SiteEntry entry, const char *property) {
    return values_of(entry.subject, property) != NULL;
}

const char *entry_text(SiteEntry entry, const char *property) {
    return entry_value(entry, property).text;
}

double entry_number(SiteEntry entry, const char *property) {
    return entry_value(entry, property).number;
}

int64_t entry_count(SiteEntry entry, const char *property) {
    const double number = entry_number(entry, property);
    return number >= 0 && number < 0x1p62 ? (int64_t)number : UNKNOWN;
}

Time entry_taken(SiteEntry entry, const char *property) {
    return entry_value(entry, property).from;
}

char **entry_list(SiteEntry entry, const char *property) {
    const char *text = entry_text(entry, property);
    return g_strsplit(text ? text : "", " ", -1);
}

ValueHistory entry_history(SiteEntry entry, const char *property) {
    const GArray *values = values_of(entry.subject, property);
    if (!values)
        return (ValueHistory){0};
    return (ValueHistory){&g_array_index(values, DatedValue, 0), values->len, place_at(values, entry.time)};
}
