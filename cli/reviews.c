#include "cli/reviews.h"

#include "analyze/usage/compare.h"
#include "analyze/usage/stakes.h"
#include "cli/section.h"
#include "report/text/human.h"

#include <malloc.h>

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

/* Sections take turns at needing much memory. Each can use what the last has freed if all threads have one heap. Large
 * arrays stay out of it, so that they grow without leaving a copy behind. Threads that draw many short documents would
 * only wait for its lock. */
static void share_one_heap(void) {
    enum { LARGE_BYTES = 4 << 20 };
    mallopt(M_ARENA_MAX, 1);
    mallopt(M_MMAP_THRESHOLD, LARGE_BYTES);
    mallopt(M_TRIM_THRESHOLD, 2 * LARGE_BYTES);
    /* Where malloc is replaced, as by a sanitizer, glibc sets up its heap in the first trim, and takes no lock for it.
     * The sections' threads all trim, so that call must come before them. */
    malloc_trim(0);
}

Reviews *reviews_new(const Scope *scope, ReviewReader reader, const char *key, GError **error) {
    g_autoptr(Reviews) reviews = g_new(Reviews, 1);
    *reviews = (Reviews){
        *scope, {&reviews->scope, .reader = reader}, .chosen = g_array_new(false, false, sizeof(ChosenSection))};
    g_array_set_clear_func(reviews->chosen, clear_chosen);
    if (!(reader & READERS_OF_THEIR_OWN))
        share_one_heap();
    /* The period before is read nearly as often. */
    const Period before = period_previous(scope->period, scope->zone);
    runs_keep(scope->runs, (Period){scope->period_given ? before.from : scope->period.from, scope->period.to});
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

/* One section of one review. */
typedef struct {
    const Section *section; /* NULL for the task of inferring the causes of waiting */
    void *begun;
    Review *part;
    GError *error;
} SectionTask;

static void clear_task(void *data) {
    SectionTask *task = data;
    if (task->begun)
        task->section->on_waits.free(task->begun);
    review_free(task->part);
    g_clear_error(&task->error);
}

typedef struct {
    const Scope *scope;
    WaitScan *waits;
} SectionInputs;

/* What it has gathered is freed at once, as other sections may need the memory. The scan must be done with it first. */
static void finish_on_waits(SectionTask *task, const SectionInputs *inputs) {
    task->section->on_waits.finish(task->begun, inputs->scope, task->part, &task->error);
    wait_scan_run(inputs->waits, NULL);
    task->section->on_waits.free(g_steal_pointer(&task->begun));
}

static void run_task(void *item, void *data) {
    SectionTask *task = item;
    const SectionInputs *inputs = data;
    if (!task->section)
        wait_scan_run(inputs->waits, NULL);
    else if (task->begun)
        finish_on_waits(task, inputs);
    else
        task->section->add(inputs->scope, task->part, &task->error);
    malloc_trim(0);
}

/* The inference is the longest task and comes first. The sections that wait for it come last. */
static void run_tasks(GArray *tasks, SectionInputs inputs) {
    enum { THREADS = 3 }; /* more would take more memory than they save time */
    SectionTask inference = {NULL};
    GThreadPool *pool = g_thread_pool_new(run_task, &inputs, THREADS, true, NULL);
    g_thread_pool_push(pool, &inference, NULL);
    for (int on_waits = 0; on_waits <= 1; on_waits++)
        for (guint i = 0; i < tasks->len; i++)
            if ((g_array_index(tasks, SectionTask, i).section->on_waits.begin != NULL) == on_waits)
                g_thread_pool_push(pool, &g_array_index(tasks, SectionTask, i), NULL);
    g_thread_pool_free(pool, false, true);
}

static bool add_sections(const Reviews *reviews, const Scope *scope, Review *review, GError **error) {
    g_autoptr(WaitScan) waits = wait_scan_new(scope);
    g_autoptr(GArray) tasks = g_array_new(false, true, sizeof(SectionTask));
    g_array_set_clear_func(g_array_set_size(tasks, reviews->chosen->len), clear_task);
    for (guint i = 0; i < tasks->len; i++) {
        const Section *section = g_array_index(reviews->chosen, ChosenSection, i).section;
        void *begun = section->on_waits.begin ? section->on_waits.begin(scope, waits, error) : NULL;
        if (section->on_waits.begin && !begun)
            return false;
        g_array_index(tasks, SectionTask, i) = (SectionTask){section, begun, review_fork(review)};
    }
    run_tasks(tasks, (SectionInputs){scope, waits});
    for (guint i = 0; i < tasks->len; i++) {
        SectionTask *task = &g_array_index(tasks, SectionTask, i);
        if (task->error) {
            g_propagate_error(error, g_steal_pointer(&task->error));
            return false;
        }
        review_join(review, task->part);
        review_end_section(review, task->section->topic);
    }
    return true;
}

static void add_own_parts(const Reviews *reviews, const Scope *scope, Review *review) {
    for (guint i = 0; i < reviews->chosen->len; i++) {
        const ChosenSection *chosen = &g_array_index(reviews->chosen, ChosenSection, i);
        chosen->section->own.add(chosen->gathered, scope, review);
        review_end_section(review, chosen->section->topic);
    }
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
    if (own)
        add_own_parts(reviews, &scope, review);
    else if (!add_sections(reviews, &scope, review, error))
        return NULL;
    review_finish(review);
    return g_steal_pointer(&review);
}
