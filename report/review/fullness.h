/* The charts and tables on how full the machines were. Their tables are from utilisation_table(). */
#pragma once

#include "report/review/review.h"

/* One resource of one cluster whose capacity is known, in resource-hours. Unknown is NAN. */
typedef struct {
    const char *cluster, *resource;
    double capacity, allocated, reserved, down;
    double stake; /* of the resource in all clusters */
} Fullness;

/* "GPU", "Memory", "vcs licence". The caller frees it. */
char *fullness_title(const Language *language, const char *resource);

/* A bar for each of `rows`, a GArray of Fullness. */
void fullness_draw_parts(Review *review, const GArray *rows, bool several_clusters);

/* A line for each of the first few `rows`, which are one cluster's, and one for the CPUs that were used. `unit` is the
 * key of time in `over_time`. Without rows, it draws how many CPUs were allocated and used. */
void fullness_draw_lines(Review *review, const Table *over_time, const char *unit, const char *cluster,
                         const GArray *rows);

/* The rows that have a capacity, with each resource by its title. `keep`, unless it is NULL, picks among them. */
Table *fullness_for_people(const Language *language, const Table *table, bool (*keep)(const Table *, size_t));
