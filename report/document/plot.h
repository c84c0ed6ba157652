/* What a chart shows, whichever back end draws it: its series with their colours, its labels and its axis. */
#pragma once

#include "report/document/axis.h"
#include "report/document/blocks.h"
#include "report/document/palette.h"

typedef struct {
    size_t index; /* in the table */
    char *title;
    Colour colour;
    GPtrArray *texts; /* of char *: each row's value, for people */
} Series;

typedef struct {
    const Table *table;
    const Chart *chart;
    bool stacked;
    bool downward; /* rows run from top to bottom, as bars; else from left to right */
    size_t rows;
    GPtrArray *labels; /* of char *, for each row */
    Series *series;
    size_t series_count; /* at least 1 */
    size_t lanes;        /* the bars or columns that stand side by side in a row */
    Axis axis;
} Plot;

/* Of a BLOCK_CHART of `document`. */
Plot *plot_new(const Document *document, const Block *block, Palette *palette);
void plot_free(Plot *plot);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Plot, plot_free)

/* Whether the chart has any value but zero. */
bool plot_says_something(const Table *table, const Chart *chart);

/* NAN unless it is known and finite. */
double plot_value(const Plot *plot, size_t row, size_t series);

/* The stretch of the axis that a bar covers: from 0, or from the end of those stacked before it. */
typedef struct {
    double from, to; /* as from axis_position(), with from <= to; equal if there is nothing to draw */
} Extent;

Extent plot_extent(const Plot *plot, size_t row, size_t series);

static inline size_t plot_lane(const Plot *plot, size_t series) {
    return plot->stacked ? 0 : series;
}

/* Whether the title alone does not say what the series are. */
bool plot_needs_legend(const Plot *plot);

/* How many bytes each label can lose along an axis: days their year and moments their date, if all have the same. */
size_t plot_common_date_size(const Plot *plot);
