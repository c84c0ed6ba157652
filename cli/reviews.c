#include "cli/reviews.h"

#include "analyze/usage/compare.h"
#include "analyze/usage/stakes.h"
#include "cli/section.h"
#include "report/text/human.h"

/* The Makefile lists the files of cli/sections/. */
#define SECTION(name) extern const Section name##_section;
#include "sections.def"
#undef SECTION

static const Section *const SECTIONS[] = {
#define SECTION(name) &name##_section,
#include "sections.def"
};

typedef struct {
    const Section *section;
    int place;
    void *gathered; /* for an OwnPart */
} ChosenSection;

struct Reviews {
    Scope scope;
    Readership readership;
    const Key *key; /* or NULL */
    bool partial;
    GArray *chosen; /* of ChosenSection, in order */
};

static void clear_chosen(void *data) {
    const ChosenSection *chosen = data;
    if (chosen->gathered)
        chosen->section->own.free(chosen->gathered);
}

static int by_place(const void *a, const void *b) {
    return ((const ChosenSection *)a)->place - ((const ChosenSection *)b)->place;
}

static bool choose_sections(Reviews *reviews, GError **error) {
    const ReviewReader reader = reviews->readership.reader;
    for (size_t i = 0; i < G_N_ELEMENTS(SECTIONS); i++) {
        const Section *section = SECTIONS[i];
        const unsigned readers = section->readers ? section->readers : READER_COMMITTEE;
        if (!(readers & reader))
            continue;
        ChosenSection chosen = {section, section->place};
        if (reader & READERS_OF_THEIR_OWN) {
            chosen = (ChosenSection){section, section->own.place, section->own.gather(&reviews->readership, error)};
            if (!chosen.gathered)
                return false;
        }
        g_array_append_val(reviews->chosen, chosen);
    }
    g_array_sort(reviews->chosen, by_place);
    return true;
}

static bool find_key(Reviews *reviews, const char *name, GError **error) {
    reviews->key = keys_find(reviews->scope.keys, span_of(name), false, error);
    if (!reviews->key)
        return false;
    if (reviews->key->source != KEY_OF_OWNER)
        return fail_usage(error,
                          "--each takes a key that says whose a job is, such as project, user or a level; not %s",
                          reviews->key->column.name);
    reviews->readership.key = reviews->key->column.name;
    return true;
}

Reviews *reviews_new(const Scope *scope, ReviewReader reader, const char *key, GError **error) {
    g_autoptr(Reviews) reviews = g_new(Reviews, 1);
    *reviews = (Reviews){
        *scope, {&reviews->scope, .reader = reader}, .chosen = g_array_new(false, false, sizeof(ChosenSection))};
    g_array_set_clear_func(reviews->chosen, clear_chosen);
    runs_keep(scope->runs, scope->period);
    if ((key && !find_key(reviews, key, error)) ||
        !comparison_period(scope, &reviews->readership.before, &reviews->partial, error) ||
        !choose_sections(reviews, error))
        return NULL;
    return g_steal_pointer(&reviews);
}

void reviews_free(Reviews *reviews) {
    if (!reviews)
        return;
    g_array_unref(reviews->chosen);
    g_free(reviews);
}

static Filter *own_filter(const Reviews *reviews, const char *value) {
    Filter *filter = filter_new(reviews->scope.runs);
    for (size_t i = 0; i < filter_count(reviews->scope.filter); i++)
        filter_add(filter, *filter_condition(reviews->scope.filter, i));
    if (reviews->key)
        filter_add(filter, (Condition){reviews->key, (char *[]){(char *)value, NULL}});
    return filter;
}

static Table *find_stakes(const Scope *scope, GError **error) {
    const Pricer *pricer;
    return lists_pricer(scope, &pricer, error) ? stakes_table(scope, pricer, error) : NULL;
}

/* With a review for each value, a list of people such as `--where project=a,b` would name b in the review of a. */
static bool names_others(const Reviews *reviews, const Condition *condition) {
    return reviews->key && (condition->key->flags & KEY_PERSONAL) && (condition->negated || condition->values[1]);
}

static char *describe(const Reviews *reviews, const Filter *filter, const Language *language) {
    GString *text = g_string_new("");
    for (size_t i = 0; i < filter_count(filter); i++) {
        const Condition *condition = filter_condition(filter, i);
        const bool superseded = condition->key == reviews->key && i + 1 < filter_count(filter);
        if (superseded || names_others(reviews, condition))
            continue;
        g_autofree char *joined = g_strjoinv(", ", condition->values);
        g_autofree char *values = text_printable(*joined ? joined : "-");
        g_autofree char *title = human_title(&condition->key->column, language);
        g_string_append(text, REVIEW_SEPARATOR);
        g_string_append_printf(text, condition->negated ? tr(language, "%s other than %s") : "%s %s", title, values);
    }
    return g_string_free(text, false);
}

Review *reviews_make(const Reviews *reviews, const char *value, const Language *language, GError **error) {
    const Readership *readership = &reviews->readership;
    const bool own = readership->reader & READERS_OF_THEIR_OWN;
    g_autoptr(Filter) filter = own_filter(reviews, value);
    const Scope scope = scope_with_filter(&reviews->scope, filter);
    g_autoptr(Table) stakes = own ? NULL : find_stakes(&scope, error);
    if (!own && !stakes)
        return NULL;
    g_autofree char *conditions = describe(reviews, filter, language);
    const Subject subject = {scope.period,       conditions,         readership->key,  value,
                             readership->reader, readership->before, reviews->partial, stakes};
    g_autoptr(Review) review = review_new(&subject, scope.settings, scope.zone, language);
    for (guint i = 0; i < reviews->chosen->len; i++) {
        const ChosenSection *chosen = &g_array_index(reviews->chosen, ChosenSection, i);
        if (own)
            chosen->section->own.add(chosen->gathered, &scope, review);
        else if (!chosen->section->add(&scope, review, error))
            return NULL;
        review_end_section(review, chosen->section->topic);
    }
    review_finish(review);
    return g_steal_pointer(&review);
}
