/* What the review says about how LSF's reservations were read. */
#include "analyze/usage/assumptions.h"
#include "cli/section.h"
#include "report/text/human.h"

static const char *scope_words(const Language *language, const char *scope) {
    if (strcmp(scope, "host") == 0)
        return tr(language, "for each host");
    return strcmp(scope, "task") == 0 ? tr(language, "for each task") : tr(language, "for the whole job");
}

static void write_cluster(Review *review, const Table *clusters, size_t row) {
    const Language *language = review_language(review);
    g_autofree char *name = text_printable(table_text(clusters, row, "cluster"));
    const char *unit = table_text(clusters, row, "mem_unit");
    const char *scope = scope_words(language, table_text(clusters, row, "mem_scope"));
    const int64_t assumed = table_integer(clusters, row, "assumed_runs");
    const int64_t unsettled = table_integer(clusters, row, "unsettled_runs");
    if (assumed > 0)
        review_method(review,
                      tr(language,
                         "%s: rusage[mem=] is assumed to be in %s %s, as no export says. A wrong unit is off by "
                         "1,024 times, so this memory is neither invoiced nor advised on until lsf_mem_unit and "
                         "lsf_mem_scope are set. Runs concerned: %s."),
                      name, unit, scope, human_count(assumed).text);
    else
        review_method(review, tr(language, "%s: where rusage[mem=] does not say, it is read as %s %s."), name, unit,
                      scope);
    if (table_integer(clusters, row, "license_runs") > 0)
        review_method(review,
                      tr(language,
                         "%s: licence-hours are those reserved with rusage[], counted %s where the request does "
                         "not say. LSF does not record whether they were used."),
                      name, scope_words(language, table_text(clusters, row, "license_scope")));
    if (unsettled > 0)
        review_method(
            review,
            tr(language,
               "%s: where a request cannot be read, or offers alternatives with || and LSF did not record its "
               "choice, the reservation is unknown and in no total. Runs concerned: %s."),
            name, human_count(unsettled).text);
}

static bool add(const Scope *scope, Review *review, GError **error) {
    g_autoptr(Table) clusters = assumptions_table(scope, error);
    if (!clusters)
        return false;
    review_table(review, "lsf-reservations", tr(review_language(review), "LSF requests"), clusters);
    for (size_t row = 0; row < table_row_count(clusters); row++)
        write_cluster(review, clusters, row);
    return true;
}

const Section assumptions_section = {N_("LSF requests"), .place = 700, .add = add};
