#include "report/sections/coverage.h"

#include "report/human.h"

enum { GAPS_SHOWN = 12 };

static void write_cluster(Review *review, const char *cluster, double covered) {
    const Language *language = review_language(review);
    g_autofree char *name = text_printable(cluster ? cluster : "-");
    Document *closing = review_closing(review);
    if (isnan(covered)) {
        document_bullet(
            closing,
            tr(language, "%s: no import says what time it covers, so the data cannot be shown to be complete."), name);
    } else if (covered >= 1) {
        document_bullet(closing, tr(language, "%s: the imports cover the whole period."), name);
    } else {
        document_bullet(closing, tr(language, "%s: the imports cover %s of the period."), name,
                        human_ratio(covered).text);
        document_warning(
            review_front(review),
            tr(language, "The data have gaps: the imports of %s cover %s of this period, so totals may be too low."),
            name, human_ratio(covered).text);
    }
}

void coverage_write(Review *review, const Table *clusters, const Table *gaps, int64_t rejected_rows) {
    const Language *language = review_language(review);
    Document *closing = review_closing(review);
    review_csv(review, "coverage", clusters);
    review_csv(review, "coverage-gaps", gaps);
    document_heading(closing, 2, tr(language, "What was imported"));
    for (size_t row = 0; row < table_row_count(clusters); row++)
        write_cluster(review, table_cell(clusters, row, "cluster").text,
                      table_cell(clusters, row, "covered_share").real);
    if (rejected_rows == 0)
        document_bullet(closing, "%s", tr(language, "No rejected row of input is outstanding."));
    else
        document_bullet(
            closing,
            tr_count(language, "%s row of input could not be read and is in no figure; \"jobledger rejects\" shows it.",
                     "%s rows of input could not be read and are in no figure; \"jobledger rejects\" shows them.",
                     rejected_rows),
            human_count(rejected_rows).text);
    if (table_row_count(gaps) > 0)
        document_table(closing, gaps, "cluster,from,to,seconds", GAPS_SHOWN);
}
