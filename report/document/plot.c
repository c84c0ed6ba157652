#include "report/document/plot.h"

static size_t rows_drawn(const Table *table, const Chart *chart) {
    return chart->max_rows ? MIN(chart->max_rows, table_row_count(table)) : table_row_count(table);
}

static bool has_value(const Table *table, size_t rows, size_t column, bool zero_counts) {
    for (size_t row = 0; row < rows; row++) {
        const double value = table_number_at(table, row, column);
        if (!isnan(value) && (zero_counts || value != 0))
            return true;
    }
    return false;
}

/* Of size_t: where the chart's series are in the table. */
static GArray *series_places(const Table *table, const Chart *chart) {
    GArray *places = g_array_new(false, false, sizeof(size_t));
    for (size_t place = 1; !chart->series_columns && place < table_column_count(table); place++)
        g_array_append_val(places, place);
    g_auto(GStrv) names = g_strsplit(chart->series_columns ? chart->series_columns : "", ",", -1);
    for (char **name = names; *name; name++)
        g_array_append_vals(places, &(size_t){table_column(table, g_strstrip(*name))}, 1);
    return places;
}

bool plot_says_something(const Table *table, const Chart *chart) {
    g_autoptr(GArray) places = series_places(table, chart);
    for (guint i = 0; i < places->len; i++)
        if (has_value(table, rows_drawn(table, chart), g_array_index(places, size_t, i), false))
            return true;
    return false;
}

double plot_value(const Plot *plot, size_t row, size_t series) {
    return table_number_at(plot->table, row, plot->series[series].index);
}

/* Negative values stack away from 0 on their own side. */
static double base_of(const Plot *plot, size_t row, size_t series) {
    double base = 0;
    for (size_t i = 0; plot->stacked && i < series; i++)
        if (plot_value(plot, row, i) * plot_value(plot, row, series) > 0)
            base += plot_value(plot, row, i);
    return base;
}

Extent plot_extent(const Plot *plot, size_t row, size_t series) {
    const double base = base_of(plot, row, series), end = base + plot_value(plot, row, series);
    return (Extent){axis_position(&plot->axis, fmin(base, end)), axis_position(&plot->axis, fmax(base, end))};
}

static Axis fit_axis(const Plot *plot) {
    double low = 0, high = 0;
    for (size_t row = 0; row < plot->rows; row++)
        for (size_t i = 0; i < plot->series_count; i++) {
            low = fmin(low, base_of(plot, row, i) + plot_value(plot, row, i));
            high = fmax(high, base_of(plot, row, i) + plot_value(plot, row, i));
        }
    return axis_new(low, high, table_columns(plot->table)[plot->series[0].index].type);
}

/* A series with nothing to draw is left out. Where colours have meanings, the others keep theirs. */
static void choose_series(Plot *plot, const Document *document) {
    static const Colour MEANINGS[][3] = {[COLOURS_SHADES] = {ACCENT, SKY, SILVER},
                                         [COLOURS_USE] = {ACCENT, AMBER, SILVER},
                                         [COLOURS_WASTE] = {AMBER, AMBER, AMBER}};
    g_autoptr(GArray) places = series_places(plot->table, plot->chart);
    plot->series = g_new(Series, places->len);
    for (guint i = 0; i < places->len; i++) {
        const size_t index = g_array_index(places, size_t, i);
        if (has_value(plot->table, plot->rows, index, !plot->stacked))
            plot->series[plot->series_count++] =
                (Series){index, human_title(&table_columns(plot->table)[index], document->language),
                         MEANINGS[plot->chart->colours][i % 3],
                         human_column(plot->table, index, plot->rows, document->zone, document->language)};
    }
}

static void colour_by_name(Plot *plot, Palette *palette) {
    g_autofree const char **names = g_new(const char *, plot->series_count);
    g_autofree Colour *colours = g_new(Colour, plot->series_count);
    for (size_t i = 0; i < plot->series_count; i++)
        names[i] = plot->series[i].title;
    palette_choose(palette, names, plot->series_count, colours);
    for (size_t i = 0; i < plot->series_count; i++) {
        const bool rest = g_str_equal(table_columns(plot->table)[plot->series[i].index].name, CHART_REST);
        plot->series[i].colour = rest ? RULE : colours[i];
    }
}

static bool labels_are_dates(const Plot *plot) {
    g_autoptr(GRegex) date = g_regex_new("^\\d{4}-\\d\\d-\\d\\d([T ]\\d\\d:\\d\\d)?$", 0, 0, NULL);
    for (size_t row = 0; row < plot->rows; row++)
        if (!g_regex_match(date, plot->labels->pdata[row], 0, NULL))
            return false;
    return true;
}

/* Moments that are days or months apart are named as such. */
static void name_slices(const Plot *plot, size_t column, const Zone *zone) {
    double longest = 0;
    for (size_t row = 1; row < plot->rows; row++)
        longest =
            fmax(longest, table_number_at(plot->table, row, column) - table_number_at(plot->table, row - 1, column));
    for (size_t row = 0; longest > 12 * HOUR && row < plot->rows; row++) {
        const Time time = table_row(plot->table, row)[column].integer;
        char label[TIME_TEXT_SIZE];
        if (time == UNKNOWN)
            continue;
        g_free(plot->labels->pdata[row]);
        plot->labels->pdata[row] = g_strdup(calendar_label(zone, longest > 27 * DAY ? BY_MONTH : BY_DAY, time, label));
    }
}

Plot *plot_new(const Document *document, const Block *block, Palette *palette) {
    const Chart *chart = &block->chart;
    Plot *plot = g_new(Plot, 1);
    *plot = (Plot){
        .table = block->table,
        .chart = chart,
        .stacked = chart->kind == CHART_STACKED_BARS || chart->kind == CHART_STACKED_COLUMNS,
        .downward = chart->kind == CHART_BARS || chart->kind == CHART_STACKED_BARS,
        .rows = rows_drawn(block->table, chart),
    };
    const size_t label = table_column(plot->table, chart->label_column);
    plot->labels = human_column(plot->table, label, plot->rows, document->zone, document->language);
    if (table_columns(plot->table)[label].type == COLUMN_TIME)
        name_slices(plot, label, document->zone);
    if (labels_are_dates(plot))
        for (size_t row = 0; row < plot->rows; row++)
            g_strdelimit(plot->labels->pdata[row], "T", ' ');
    choose_series(plot, document);
    g_assert(plot->series_count > 0); /* the document took it, so it says something */
    if (chart->colours == COLOURS_DISTINCT)
        colour_by_name(plot, palette);
    plot->lanes = plot->stacked ? 1 : plot->series_count;
    plot->axis = fit_axis(plot);
    return plot;
}

void plot_free(Plot *plot) {
    if (!plot)
        return;
    for (size_t i = 0; i < plot->series_count; i++) {
        g_free(plot->series[i].title);
        g_ptr_array_unref(plot->series[i].texts);
    }
    g_free(plot->series);
    g_ptr_array_unref(plot->labels);
    g_free(plot);
}

bool plot_needs_legend(const Plot *plot) {
    const Chart *chart = plot->chart;
    return !chart->series_columns || strchr(chart->series_columns, ',') || chart->kind == CHART_LINES || !chart->title;
}

size_t plot_common_date_size(const Plot *plot) {
    const size_t year_size = strlen("2026-"), date_size = strlen("2026-11-05 ");
    const char *first = plot->labels->pdata[0], *last = plot->labels->pdata[plot->rows - 1];
    if (!labels_are_dates(plot))
        return 0;
    if (strlen(first) > date_size && strncmp(first, last, date_size) == 0)
        return date_size;
    return strncmp(first, last, year_size) == 0 ? year_size : 0;
}
