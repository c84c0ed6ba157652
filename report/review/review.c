#include "report/review/review.h"

#include "report/document/html/html.h"
#include "report/document/pdf/pdf.h"
#include "report/review/workbook.h"
#include "report/text/human.h"
#include "report/text/render.h"

#include <pthread.h>

enum { FINDINGS_LEAST = 3, FINDINGS_MOST = 7, OWN_PAGES = 3 };

#define RUNNER_UP 0.25 /* what is left of the weight of a finding that is not the first of its story */
#define GPU_SITE 0.8   /* of the CPU time */
#define TRIFLE 0.005   /* a stake */

typedef struct {
    double weight;
    char *text;
} Headline;

struct Review {
    const Language *language;
    const Settings *settings;
    const Zone *zone;
    Subject subject;
    Tiles *tiles;
    Document *title, *front, *body, *closing; /* in this order; the first takes the others in the end */
    GArray *findings;                         /* of Headline */
    size_t settled;                           /* findings of the stories that have ended */
    int64_t awaits_remark;                    /* the finding on idle CPUs, until it has one; else UNKNOWN */
    char *idle_remark;                        /* the first that was offered while no finding awaited one */
    GPtrArray *methods;                       /* of char * */
    GArray *glossary;                         /* of Figure: the methods of the sections that have ended */
    bool empty;
    GArray *tables; /* of TitledTable */
};

static void clear_finding(void *finding) {
    g_free(((Headline *)finding)->text);
}

static void clear_table(void *data) {
    TitledTable *titled = data;
    g_free(titled->name);
    g_free(titled->title);
    table_free(titled->table);
}

static void clear_file(void *data) {
    ReviewFile *file = data;
    g_free(file->name);
    g_bytes_unref(file->content);
}

static const char *title_for(ReviewReader reader, const Language *language) {
    if (reader == READER_DIRECTOR)
        return tr(language, "Computing service report");
    if (reader == READER_LEADER)
        return tr(language, "Group usage report");
    return reader == READER_USER ? tr(language, "Personal usage report") : tr(language, "Cluster usage review");
}

Review *review_new(const Subject *subject, const Settings *settings, const Zone *zone, const Language *language) {
    g_autofree char *subtitle =
        g_strconcat(human_period(subject->period, zone, language).text, subject->conditions, NULL);
    const char *title = title_for(subject->reader, language);
    g_autofree char *running_title = g_strconcat(title, REVIEW_SEPARATOR, subtitle, NULL);
    Review *review = g_new(Review, 1);
    *review = (Review){
        .language = language,
        .settings = settings,
        .zone = zone,
        .subject = *subject,
        .tiles = tiles_new(language, subject->partial),
        .awaits_remark = UNKNOWN,
        .title = document_new(running_title, settings, zone, language),
        .front = document_new(running_title, settings, zone, language),
        .body = document_new(running_title, settings, zone, language),
        .closing = document_new(running_title, settings, zone, language),
        .findings = g_array_new(false, false, sizeof(Headline)),
        .methods = g_ptr_array_new_with_free_func(g_free),
        .glossary = g_array_new(false, false, sizeof(Figure)),
        .tables = g_array_new(false, false, sizeof(TitledTable)),
    };
    g_array_set_clear_func(review->findings, clear_finding);
    g_array_set_clear_func(review->tables, clear_table);
    document_title(review->title, title, subtitle);
    return review;
}

void review_free(Review *review) {
    if (!review)
        return;
    tiles_free(review->tiles);
    document_free(review->title);
    document_free(review->front);
    document_free(review->body);
    document_free(review->closing);
    g_array_unref(review->findings);
    g_free(review->idle_remark);
    g_ptr_array_unref(review->methods);
    g_array_unref(review->glossary);
    g_array_unref(review->tables);
    g_free(review);
}

const Language *review_language(const Review *review) {
    return review->language;
}

const Zone *review_zone(const Review *review) {
    return review->zone;
}

ReviewReader review_reader(const Review *review) {
    return review->subject.reader;
}

const Subject *review_subject(const Review *review) {
    return &review->subject;
}

void review_note_comparison(const Review *review, Document *document) {
    const Language *language = review->language;
    const Period before = review->subject.before;
    if (before.to <= before.from)
        document_note(document, "%s", tr(language, "There is no earlier period in the data to compare with."));
    else
        document_note(document,
                      review->subject.partial
                          ? tr(language, "Compared with %s. The data seem to hold only part of one of the two "
                                         "periods, so totals are given without their change.")
                          : tr(language, "Compared with %s."),
                      human_period(before, review->zone, language).text);
}

/* `column` of the resource's row in the stakes, or NAN. */
static double stake_figure(const Review *review, const char *resource, const char *column) {
    const Table *stakes = review->subject.stakes;
    return stakes ? table_number(stakes, table_find(stakes, "resource", resource), column) : NAN;
}

double review_stake(const Review *review, const char *resource, double hours) {
    const double stake = hours * stake_figure(review, resource, "stake");
    return stake > 0 ? fmin(stake, 1) : 0;
}

double review_stake_of_resource(const Review *review, const char *resource) {
    return review_stake(review, resource, stake_figure(review, resource, "quantity"));
}

double review_stake_of_money(const Review *review, double amount) {
    return review_stake(review, "money", amount);
}

double review_stake_of_waiting(const Review *review, double hours) {
    return review_stake(review, "waiting", hours);
}

bool review_gpus_lead(const Review *review) {
    return stake_figure(review, "gpu", "reach") >= GPU_SITE;
}

void review_tile(Review *review, Tile tile) {
    tiles_add(review->tiles, tile);
}

Table *review_own_rows(const Review *review, const Table *table) {
    const Subject *subject = &review->subject;
    return subject->key ? table_where(table, subject->key, subject->value) : table_copy(table);
}

Document *review_body(Review *review) {
    return review->body;
}

Document *review_front(Review *review) {
    return review->front;
}

Document *review_closing(Review *review) {
    return review->closing;
}

G_GNUC_PRINTF(3, 0) static void add_finding(Review *review, double stake, const char *format, va_list arguments) {
    const Headline finding = {isnan(stake) ? 0 : stake, g_strdup_vprintf(format, arguments)};
    g_array_append_val(review->findings, finding);
}

void review_finding(Review *review, double stake, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    add_finding(review, stake, format, arguments);
    va_end(arguments);
}

void review_idle_finding(Review *review, double stake, const char *format, ...) {
    review->awaits_remark = review->findings->len;
    va_list arguments;
    va_start(arguments, format);
    add_finding(review, stake, format, arguments);
    va_end(arguments);
}

void review_idle_remark(Review *review, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *remark = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (review->awaits_remark == UNKNOWN) {
        if (!review->idle_remark)
            review->idle_remark = g_steal_pointer(&remark);
        return;
    }
    Headline *first = &g_array_index(review->findings, Headline, review->awaits_remark);
    review->awaits_remark = UNKNOWN;
    g_autofree char *before = first->text;
    first->text = g_strdup_printf(tr(review->language, "%s %s"), before, remark);
}

/* A section that is drawn once for each cluster may say the same again. */
void review_method(Review *review, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (!g_ptr_array_find_with_equal_func(review->methods, text, g_str_equal, NULL))
        g_ptr_array_add(review->methods, g_steal_pointer(&text));
}

void review_table(Review *review, const char *name, const char *title, const Table *table) {
    if (review->subject.reader == READER_DIRECTOR && table_has_column(table, "user"))
        return;
    const TitledTable titled = {g_strdup(name), g_strdup(title), table_copy(table)};
    g_array_append_val(review->tables, titled);
}

static int weightiest_first(const void *a, const void *b) {
    const double first = ((const Headline *)a)->weight, second = ((const Headline *)b)->weight;
    return COMPARE(second, first);
}

void review_next_story(Review *review) {
    Headline *first = NULL;
    for (; review->settled < review->findings->len; review->settled++) {
        Headline *finding = &g_array_index(review->findings, Headline, review->settled);
        finding->weight *= RUNNER_UP;
        if (!first || finding->weight > first->weight)
            first = finding;
    }
    if (first)
        first->weight /= RUNNER_UP;
}

Review *review_fork(const Review *review) {
    return review_new(&review->subject, review->settings, review->zone, review->language);
}

static void move_items(GArray *to, GArray *from) {
    gsize count = 0;
    g_autofree void *items = g_array_steal(from, &count);
    g_array_append_vals(to, items, (guint)count);
}

void review_join(Review *review, Review *part) {
    document_append(review->front, part->front);
    document_append(review->body, part->body);
    document_append(review->closing, part->closing);
    tiles_add_all(review->tiles, part->tiles);
    if (part->idle_remark)
        review_idle_remark(review, "%s", part->idle_remark);
    if (part->awaits_remark != UNKNOWN)
        review->awaits_remark = review->findings->len + part->awaits_remark;
    review->settled = review->findings->len + part->settled;
    move_items(review->findings, part->findings);
    move_items(review->tables, part->tables);
    for (guint i = 0; i < part->methods->len; i++)
        review_method(review, "%s", (const char *)part->methods->pdata[i]);
    review->empty |= part->empty;
}

void review_end_section(Review *review, const char *topic) {
    review_next_story(review);
    const guint first = review->glossary->len;
    for (guint i = first; i < review->methods->len; i++) {
        const Figure entry = {i == first ? tr(review->language, topic) : NULL, review->methods->pdata[i]};
        g_array_append_val(review->glossary, entry);
    }
}

static void add_news(Review *review) {
    for (TileStory story = 0; story < STORY_COUNT; story++) {
        double stake;
        g_autofree char *news = tiles_news(review->tiles, story, &stake);
        if (news)
            review_finding(review, stake, "%s", news);
    }
}

static void write_findings(Review *review) {
    g_array_sort(review->findings, weightiest_first);
    document_heading(review->front, 2, tr(review->language, "Main findings"));
    for (size_t i = 0; i < MIN(review->findings->len, FINDINGS_MOST); i++) {
        const Headline *finding = &g_array_index(review->findings, Headline, i);
        if (i < FINDINGS_LEAST || finding->weight >= TRIFLE)
            document_bullet(review->front, "%s", finding->text);
    }
}

static void write_methods(Review *review) {
    document_heading(review->closing, 2, tr(review->language, "How the figures are worked out"));
    document_facts(review->closing, (const Figure *)(void *)review->glossary->data, review->glossary->len,
                   FACTS_GLOSSARY);
}

static void bind_sections(Review *review) {
    add_news(review);
    tiles_draw(review->tiles, review->title);
    review_note_comparison(review, review->title);
    write_findings(review);
    write_methods(review);
    document_page_break(review->body);
    document_heading(review->body, 1, tr(review->language, "Data coverage and method"));
    document_append(review->body, review->closing);
    document_heading(review->front, 2, tr(review->language, "Contents"));
    document_contents(review->front);
    document_page_break(review->front);
    document_append(review->front, review->body);
}

void review_set_empty(Review *review) {
    review->empty = true;
}

static void bind_own_parts(Review *review) {
    document_limit_pages(review->title, OWN_PAGES);
    document_append(review->front, review->body);
    for (guint i = 0; i < review->methods->len; i++)
        document_note(review->front, "%s", (const char *)review->methods->pdata[i]);
}

void review_finish(Review *review) {
    if (review->subject.reader & READERS_OF_THEIR_OWN)
        bind_own_parts(review);
    else if (review->empty)
        document_append(review->front, review->closing);
    else
        bind_sections(review);
    document_append(review->title, review->front);
    document_drop_bare_headings(review->title);
}

GBytes *review_pdf(const Review *review, GError **error) {
    return pdf_render(review->title, error);
}

static void add_file(GArray *files, const char *stem, const char *ending, GBytes *content) {
    g_array_append_vals(files, &(ReviewFile){g_strconcat(stem, ending, NULL), content}, 1);
}

static void *draw_workbook(void *data) {
    const Review *review = data;
    return workbook_render(review->tables, review->zone, review->language);
}

/* The workbook takes as long as all the rest, so it is drawn beside them. */
GArray *review_files(const Review *review, GError **error) {
    g_autoptr(GArray) files = g_array_new(false, false, sizeof(ReviewFile));
    g_array_set_clear_func(files, clear_file);
    pthread_t beside;
    const bool is_beside = pthread_create(&beside, NULL, draw_workbook, (void *)review) == 0;
    GBytes *pdf = review_pdf(review, error);
    GBytes *html = pdf ? html_render(review->title, error) : NULL;
    add_file(files, "review", ".pdf", pdf);
    add_file(files, "review", ".html", html);
    for (guint i = 0; i < review->tables->len; i++) {
        const TitledTable *titled = &g_array_index(review->tables, TitledTable, i);
        add_file(files, titled->name, ".csv", render_csv_bytes(titled->table, 0, review->zone));
    }
    void *workbook = NULL;
    if (is_beside)
        pthread_join(beside, &workbook);
    else
        workbook = draw_workbook((void *)review);
    add_file(files, "review", ".xlsx", workbook);
    return html ? g_steal_pointer(&files) : NULL;
}
