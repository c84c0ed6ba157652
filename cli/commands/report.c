#include "analyze/measure/totals.h"
#include "cli/command.h"
#include "cli/lists.h"
#include "cli/review_folder.h"
#include "cli/reviews.h"
#include "report/text/human.h"

#define OWN_GROUP "{name}" /* in the setting `group`: the value that a review of --each is for */

enum { DOCUMENTS = 3 }; /* a review's files that are not CSV */
enum { BATCH = 32, MOST_THREADS = 4 };

typedef struct {
    Session *session;
    const char *folder;
    const char *group; /* as set, or NULL */
    const Language *language;
    const Reviews *reviews;
} ReportJob;

/* `each` may be NULL. */
static bool read_reader(const Session *session, const Key *each, ReviewReader *reader, GError **error) {
    int bit = UNKNOWN;
    if (!session_choice(session, "for", "committee|director|leader|user", &bit, error))
        return false;
    *reader = READER_COMMITTEE;
    if (bit != UNKNOWN)
        *reader = 1U << bit;
    else if (each && (each->flags & KEY_PERSONAL))
        *reader = g_str_equal(each->column.name, "user") ? READER_USER : READER_LEADER;
    return true;
}

static bool picks_by(const Filter *filter, const char *key) {
    for (size_t i = 0; i < filter_count(filter); i++)
        if (g_str_equal(filter_condition(filter, i)->key->column.name, key))
            return true;
    return false;
}

static bool check_subject(const Filter *filter, const Key *each, ReviewReader reader, GError **error) {
    const bool each_user = each && g_str_equal(each->column.name, "user");
    if (reader == READER_USER && !each_user && !filter_value(filter, "user"))
        return fail_usage(error, "--for user needs --user NAME, or --each user");
    if (reader == READER_LEADER && !each && !filter_is_personal(filter))
        return fail_usage(
            error, "--for leader needs to know the group: give --project NAME, --where LEVEL=NAME or --each KEY");
    if (reader == READER_DIRECTOR && (each_user || picks_by(filter, "user")))
        return fail_usage(error, "the director's report shows no logins, so it cannot be chosen by user");
    return true;
}

/* NO_GROUP if none is set. `value` may be NULL. */
static bool find_group(const ReportJob *job, const char *value, gid_t *group, GError **error) {
    *group = NO_GROUP;
    if (!job->group || (!value && strstr(job->group, OWN_GROUP)))
        return true;
    g_autoptr(GString) name = g_string_new(job->group);
    if (value)
        g_string_replace(name, OWN_GROUP, value, 0);
    return review_folder_find_group(name->str, group, error);
}

/* The setting is for --each alone: the committee's review names everyone. */
static bool write_one(const ReportJob *job, GError **error) {
    g_autoptr(Review) review = reviews_make(job->reviews, NULL, job->language, error);
    g_autoptr(GArray) files = review ? review_files(review, error) : NULL;
    if (!files || !review_folder_make(job->folder, (FolderAccess){NO_GROUP}, error) ||
        !review_folder_write(job->folder, files, NO_GROUP, error))
        return false;
    g_autofree char *pdf = g_build_filename(job->folder, "review.pdf", NULL);
    console_say("Wrote %s, review.html, review.xlsx and %u CSV files.", pdf, files->len - DOCUMENTS);
    return true;
}

static char *folder_of(const ReportJob *job, const char *value) {
    g_autofree char *name = text_file_name(value);
    return g_build_filename(job->folder, name, NULL);
}

/* A review whose group cannot be given it is still written, for its owner alone. */
static bool write_own(const ReportJob *job, const char *value, const GArray *files, GError **error) {
    g_autofree char *folder = folder_of(job, value);
    g_autoptr(GError) refusal = NULL;
    gid_t group;
    if (!find_group(job, value, &group, &refusal) ||
        !review_folder_make(folder, (FolderAccess){group, .ours_alone = true}, &refusal)) {
        group = NO_GROUP;
        if (!review_folder_make(folder, (FolderAccess){NO_GROUP}, error))
            return false;
        console_say("%s. Only you can read %s.", refusal->message, folder);
        job->session->incomplete = true;
    }
    return review_folder_write(folder, files, group, error);
}

typedef struct {
    const char *value;
    Review *review;
    GArray *files; /* or NULL, and `error` says why */
    GError *error;
} Drawing;

static void drawing_clear(void *data) {
    Drawing *drawing = data;
    review_free(drawing->review);
    g_clear_pointer(&drawing->files, g_array_unref);
    g_clear_error(&drawing->error);
}

static void draw(void *item, G_GNUC_UNUSED void *data) {
    Drawing *drawing = item;
    drawing->files = review_files(drawing->review, &drawing->error);
}

/* Drawing takes most of the time and shares nothing, so other threads do it while this one makes the next review. */
static bool write_batch(const ReportJob *job, void *const *values, guint count, GError **error) {
    g_autoptr(GArray) drawings = g_array_new(false, true, sizeof(Drawing));
    g_array_set_clear_func(g_array_set_size(drawings, count), drawing_clear);
    GThreadPool *pool = g_thread_pool_new(draw, NULL, (int)MIN(g_get_num_processors(), MOST_THREADS), true, NULL);
    bool made = true;
    for (guint i = 0; i < count && made; i++) {
        Drawing *drawing = &g_array_index(drawings, Drawing, i);
        *drawing = (Drawing){values[i], reviews_make(job->reviews, values[i], job->language, error)};
        made = drawing->review && g_thread_pool_push(pool, drawing, error);
    }
    g_thread_pool_free(pool, false, true);
    for (guint i = 0; i < count && made; i++) {
        Drawing *drawing = &g_array_index(drawings, Drawing, i);
        if (!drawing->files)
            g_propagate_error(error, g_steal_pointer(&drawing->error));
        made = drawing->files && write_own(job, drawing->value, drawing->files, error);
    }
    return made;
}

/* Those with a job in the period, and those whose folder would otherwise keep the review of an earlier one. */
static GPtrArray *find_subjects(const ReportJob *job, const Key *key, GError **error) {
    const Scope *scope = &job->session->scope;
    g_autoptr(Totals) totals =
        totals_scan(scope, &(TotalsQuery){{.keys = key->column.name}, .with_waiting = true, .only_cpu = true}, error);
    if (!totals)
        return NULL;
    GPtrArray *subjects = g_ptr_array_new();
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    const GPtrArray *owners = runs_owners(scope->runs);
    double nameless = 0;
    for (guint i = 0; i < owners->len; i++) {
        const char *value = key_of_owner(key, owners->pdata[i]);
        const double runs = totals_of_owner(totals, owners->pdata[i], 0)->runs;
        if (!value || !*value) {
            nameless = fmax(nameless, runs);
        } else if (filter_passes_owner(scope->filter, owners->pdata[i]) && g_hash_table_add(seen, (void *)value)) {
            g_autofree char *folder = folder_of(job, value);
            g_autofree char *earlier = g_build_filename(folder, "review.pdf", NULL);
            if (runs > 0 || g_file_test(earlier, G_FILE_TEST_EXISTS))
                g_ptr_array_add(subjects, (void *)value);
        }
    }
    if (nameless > 0)
        console_say("Runs that have no %s, and are in no review: %s.", key->column.name,
                    human_count((int64_t)nameless).text);
    g_ptr_array_sort(subjects, text_compare_at);
    return subjects;
}

static bool write_each(const ReportJob *job, const Key *key, GError **error) {
    FolderAccess access = {.passage = job->group && strstr(job->group, OWN_GROUP)};
    g_autoptr(GPtrArray) subjects = find_group(job, NULL, &access.group, error) ? find_subjects(job, key, error) : NULL;
    if (!subjects || !review_folder_make(job->folder, access, error))
        return false;
    for (guint i = 0; i < subjects->len; i += BATCH)
        if (!write_batch(job, subjects->pdata + i, MIN(BATCH, subjects->len - i), error))
            return false;
    console_say("Wrote %u %s to %s, a folder for each %s.", subjects->len, subjects->len == 1 ? "review" : "reviews",
                job->folder, key->column.name);
    return true;
}

static bool run(Session *session, GError **error) {
    const char *folder = session_required(session, "out", error);
    g_autoptr(Language) language =
        folder ? language_new(settings_text(session->settings, "report.language"), error) : NULL;
    const Scope *scope = language ? view_scope(session, error) : NULL;
    if (!scope)
        return false;
    if (session->misnamed)
        return fail_usage(error, "no review is written, as it would say that no jobs ran");
    const char *each = session_option(session, "each");
    const Key *key = each ? keys_find(scope->keys, span_of(each), false, error) : NULL;
    if (!each && session_option(session, "group"))
        return fail_usage(error, "--group is for the files of --each");
    ReviewReader reader;
    if ((each && !key) || !read_reader(session, key, &reader, error) ||
        !check_subject(scope->filter, key, reader, error))
        return false;
    g_autoptr(Reviews) reviews = reviews_new(scope, reader, each, error);
    if (!reviews)
        return false;
    const ReportJob job = {session, folder, settings_text(session->settings, "report.group"), language, reviews};
    return key ? write_each(&job, key, error) : write_one(&job, error);
}

const Command report_command = {
    .name = "report",
    .place = 135,
    .operands = "[FILE...]",
    .summary = "Write the review as PDF, web page, workbook and CSV files",
    .example = "jobledger report --month last --out review",
    .shared = TAKES_INPUT | TAKES_PERIOD | TAKES_FILTER,
    .options =
        (const Option[]){
            {"out", "DIR", "The folder to write to"},
            {"lang", "CODE", "The language: en, zh_CN or zh_TW", "report.language"},
            {"for", "READER", "Who reads it: committee, director, leader or user. Default: committee"},
            {"each", "KEY", "Write one for every project, user or level, each in a folder of its own"},
            {"group", "NAME", "The Unix group that may read the files of --each; {name} stands for each one's own",
             "report.group"},
            RATES_OPTION,
            {NULL},
        },
    .run = run,
};
