/* What the review says about missing data: in full on the closing page, and as a warning on the first. */
#include "analyze/usage/coverage.h"
#include "cli/section.h"
#include "report/text/human.h"
#include "sql/imports/imports.h"

enum { GAPS_SHOWN = 12 };

#define WELL_SPANNED 0.9

static void warn_of_gaps(Review *review, const char *name, double covered) {
    document_warning(review_front(review),
                     tr(review_language(review),
                        "The data have gaps: the imports of %s cover %s of this period, so totals may be too low."),
                     name, human_ratio(covered).text);
}

/* A month that was exported half-way through must not pass for a quiet one. */
static void warn_of_a_short_span(Review *review, const char *name, const Table *clusters, size_t row) {
    const double spanned = table_real(clusters, row, "spanned_share");
    if (spanned > 0 && spanned < WELL_SPANNED)
        document_warning(
            review_front(review),
            tr(review_language(review), "The data of %s reach only from %s to %s, so totals may be too low."), name,
            human_time(table_integer(clusters, row, "jobs_from"), review_zone(review)).text,
            human_time(table_integer(clusters, row, "jobs_to"), review_zone(review)).text);
}

static void write_clusters(Review *review, const Table *clusters) {
    const Language *language = review_language(review);
    Document *closing = review_closing(review);
    size_t whole = 0;
    for (size_t row = 0; row < table_row_count(clusters); row++) {
        const char *cluster = table_text(clusters, row, "cluster");
        const double covered = table_real(clusters, row, "covered_share");
        g_autofree char *name = text_printable(cluster ? cluster : "-");
        if (covered >= 1) {
            whole++;
        } else if (isnan(covered)) {
            document_bullet(
                closing,
                tr(language, "%s: no import says what time it covers, so the data cannot be shown to be complete."),
                name);
            warn_of_a_short_span(review, name, clusters, row);
        } else {
            document_bullet(closing, tr(language, "%s: the imports cover %s of the period."), name,
                            human_ratio(covered).text);
            warn_of_gaps(review, name, covered);
        }
    }
    if (whole > 0)
        document_bullet(closing, "%s",
                        whole == table_row_count(clusters)
                            ? tr(language, "The imports cover the whole period.")
                            : tr(language, "For every other cluster, the imports cover the whole period."));
}

static bool add(const Scope *scope, Review *review, GError **error) {
    g_autoptr(Table) clusters = NULL, gaps = NULL;
    int64_t rejected_rows;
    if (!coverage_tables(scope, &clusters, &gaps, error) || !imports_open_rejects(scope->ledger, &rejected_rows, error))
        return false;
    const Language *language = review_language(review);
    Document *closing = review_closing(review);
    review_table(review, "coverage", tr(language, "Coverage"), clusters);
    review_table(review, "coverage-gaps", tr(language, "Gaps in the data"), gaps);
    write_clusters(review, clusters);
    if (rejected_rows > 0 && review_reader(review) == READER_DIRECTOR)
        document_bullet(closing, tr(language, "Rows of input that could not be read, and are in no figure: %s."),
                        human_count(rejected_rows).text);
    else if (rejected_rows > 0)
        document_bullet(
            closing,
            tr_count(language, "%s row of input could not be read and is in no figure; \"jobledger rejects\" shows it.",
                     "%s rows of input could not be read and are in no figure; \"jobledger rejects\" shows them.",
                     rejected_rows),
            human_count(rejected_rows).text);
    if (table_row_count(gaps) > 0)
        document_table(closing, gaps, "cluster,from,to,seconds", GAPS_SHOWN);
    return true;
}

static void *gather(const Readership *readership, GError **error) {
    g_autoptr(Table) clusters = NULL, gaps = NULL;
    return coverage_tables(readership->scope, &clusters, &gaps, error) ? g_steal_pointer(&clusters) : NULL;
}

static bool has_used(const Scope *own, const char *cluster) {
    const GPtrArray *owners = runs_owners(own->runs);
    for (guint i = 0; i < owners->len; i++) {
        const Owner *owner = owners->pdata[i];
        if (filter_passes_owner(own->filter, owner) && g_strcmp0(owner->cluster->name, cluster) == 0)
            return true;
    }
    return false;
}

/* Only the warnings, as the closing page is not drawn. */
static void add_own(const void *clusters, const Scope *own, Review *review) {
    g_autoptr(Table) used = table_new_like(clusters);
    for (size_t row = 0; row < table_row_count(clusters); row++)
        if (has_used(own, table_text(clusters, row, "cluster")))
            table_add(used, table_row(clusters, row));
    write_clusters(review, used);
}

const Section coverage_section = {N_("Coverage"), .place = 800,
                                  .readers = READER_COMMITTEE | READER_DIRECTOR | READERS_OF_THEIR_OWN, .add = add,
                                  .own = {0, gather, add_own, (GDestroyNotify)table_free}};
