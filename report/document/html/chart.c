/* Charts as SVG. Places are percentages and sizes of type are not, so a chart fits any width and stays legible. */
#include "report/document/html/page.h"
#include "report/document/plot.h"

enum { BAR_HEIGHT = 14, LABELS_ON_A_PHONE = 4, LABELS_AT_MOST = 12, DOTS_AT_MOST = 24 };

/* An area over the whole row, which names its values when it is pointed at. */
static void write_values(HtmlPage *page, const Plot *plot, size_t row, double left, double width) {
    g_string_append_printf(page->out, "<rect class=\"hover\" x=\"%.2f%%\" width=\"%.2f%%\" height=\"100%%\"><title>",
                           left, width);
    markup_append(page->out, plot->labels->pdata[row]);
    for (size_t i = 0; i < plot->series_count; i++) {
        if (plot->stacked && !(fabs(plot_value(plot, row, i)) > 0))
            continue;
        g_autofree char *line = g_strdup_printf(tr(page->document->language, "%s: %s"), plot->series[i].title,
                                                (const char *)plot->series[i].texts->pdata[row]);
        g_string_append_c(page->out, '\n');
        markup_append(page->out, line);
    }
    g_string_append(page->out, "</title></rect>\n");
}

static void write_text(HtmlPage *page, const char *place, double percent, const char *text) {
    g_autofree char *tag = g_strdup_printf("text %s=\"%.2f%%\"", place, percent);
    html_element(page, tag, text);
}

static double tick_percent(const Plot *plot, int tick) {
    return 100.0 * tick / plot->axis.steps;
}

static void write_bar_row(HtmlPage *page, const Plot *plot, size_t row) {
    html_element(page, "span", plot->labels->pdata[row]);
    g_string_append_printf(page->out, "<svg height=\"%zu\">", plot->lanes * BAR_HEIGHT + 6);
    for (int tick = 0; tick <= plot->axis.steps; tick++)
        g_string_append_printf(page->out, "<line class=\"grid\" x1=\"%.2f%%\" x2=\"%.2f%%\" y2=\"100%%\"/>",
                               tick_percent(plot, tick), tick_percent(plot, tick));
    for (size_t i = 0; i < plot->series_count; i++) {
        const Extent extent = plot_extent(plot, row, i);
        const size_t top = 3 + plot_lane(plot, i) * BAR_HEIGHT;
        if (extent.to > extent.from)
            g_string_append_printf(
                page->out, "<rect x=\"%.2f%%\" y=\"%zu\" width=\"%.2f%%\" height=\"%d\" fill=\"#%06X\"/>",
                100 * extent.from, top, 100 * (extent.to - extent.from), BAR_HEIGHT, plot->series[i].colour);
        if (plot->stacked)
            continue;
        g_autofree char *place = g_strdup_printf("dx=\"4\" y=\"%zu\" x", top + BAR_HEIGHT - 3);
        write_text(page, place, 100 * extent.to, plot->series[i].texts->pdata[row]);
    }
    write_values(page, plot, row, 0, 100);
    g_string_append(page->out, "</svg>\n");
}

static void write_downward(HtmlPage *page, const Plot *plot) {
    g_string_append(page->out, "<div class=\"bars\">\n");
    for (size_t row = 0; row < plot->rows; row++)
        write_bar_row(page, plot, row);
    g_string_append(page->out, "<span></span><svg height=\"18\" text-anchor=\"middle\">");
    for (int tick = 0; tick <= plot->axis.steps; tick++) {
        const bool on_phone = tick == 0 || tick == plot->axis.steps;
        write_text(page, on_phone ? "y=\"14\" x" : "class=\"wide\" y=\"14\" x", tick_percent(plot, tick),
                   axis_label(&plot->axis, tick).text);
    }
    g_string_append(page->out, "</svg>\n</div>\n");
}

static double middle_of(const Plot *plot, size_t row) {
    return 100 * ((double)row + 0.5) / (double)plot->rows;
}

static void write_columns(HtmlPage *page, const Plot *plot, size_t series) {
    const double lanes = (double)plot->lanes, lane = (double)plot_lane(plot, series);
    const double width = fmin(76.0 / (double)plot->rows / lanes, 9);
    for (size_t row = 0; row < plot->rows; row++) {
        const Extent extent = plot_extent(plot, row, series);
        if (extent.to > extent.from)
            g_string_append_printf(page->out, "<rect x=\"%.2f%%\" y=\"%.2f%%\" width=\"%.2f%%\" height=\"%.2f%%\"/>",
                                   middle_of(plot, row) + (lane - lanes / 2) * width, 100 * (1 - extent.to), width,
                                   100 * (extent.to - extent.from));
    }
}

static void write_line(HtmlPage *page, const Plot *plot, size_t series) {
    double before = NAN;
    for (size_t row = 0; row < plot->rows; row++) {
        const double y = 100 * (1 - axis_position(&plot->axis, plot_value(plot, row, series)));
        if (!isnan(y) && !isnan(before))
            g_string_append_printf(page->out, "<line x1=\"%.2f%%\" y1=\"%.2f%%\" x2=\"%.2f%%\" y2=\"%.2f%%\"/>",
                                   middle_of(plot, row - 1), before, middle_of(plot, row), y);
        if (!isnan(y) && (isnan(before) || plot->rows <= DOTS_AT_MOST))
            g_string_append_printf(page->out, "<circle cx=\"%.2f%%\" cy=\"%.2f%%\" r=\"3\"/>", middle_of(plot, row), y);
        before = y;
    }
}

static void write_labels(HtmlPage *page, const Plot *plot) {
    const size_t skipped = plot_common_date_size(plot);
    const size_t stride = (plot->rows - 1) / LABELS_AT_MOST + 1;
    const size_t phone_stride = stride * ((plot->rows - 1) / stride / LABELS_ON_A_PHONE + 1);
    g_string_append(page->out, "<g text-anchor=\"middle\">");
    for (size_t row = 0; row < plot->rows; row += stride)
        write_text(page, row % phone_stride ? "class=\"wide\" y=\"100%\" dy=\"16\" x" : "y=\"100%\" dy=\"16\" x",
                   middle_of(plot, row), (const char *)plot->labels->pdata[row] + skipped);
    g_string_append(page->out, "</g>\n");
}

static void write_across(HtmlPage *page, const Plot *plot) {
    const size_t widest =
        MAX(strlen(axis_label(&plot->axis, 0).text), strlen(axis_label(&plot->axis, plot->axis.steps).text));
    g_string_append_printf(page->out, "<div class=\"across\" style=\"--digits:%zu\"><svg height=\"190\">\n", widest);
    for (int tick = 0; tick <= plot->axis.steps; tick++) {
        const double y = 100 - tick_percent(plot, tick);
        g_string_append_printf(page->out, "<line class=\"grid\" x2=\"100%%\" y1=\"%.2f%%\" y2=\"%.2f%%\"/>", y, y);
        write_text(page, "text-anchor=\"end\" x=\"-6\" dy=\"4\" y", y, axis_label(&plot->axis, tick).text);
    }
    for (size_t i = 0; i < plot->series_count; i++) {
        g_string_append_printf(page->out, "<g class=\"series\" color=\"#%06X\">", plot->series[i].colour);
        if (plot->chart->kind == CHART_LINES)
            write_line(page, plot, i);
        else
            write_columns(page, plot, i);
        g_string_append(page->out, "</g>\n");
    }
    write_labels(page, plot);
    const double pitch = 100 / (double)plot->rows;
    for (size_t row = 0; row < plot->rows; row++)
        write_values(page, plot, row, pitch * (double)row, pitch);
    g_string_append(page->out, "</svg></div>\n");
}

static void write_legend(HtmlPage *page, const Plot *plot) {
    g_string_append(page->out, "<p class=\"legend\">");
    for (size_t i = 0; i < plot->series_count; i++) {
        g_autofree char *tag = g_strdup_printf("span style=\"--colour:#%06X\"", plot->series[i].colour);
        html_element(page, tag, plot->series[i].title);
    }
    g_string_append(page->out, "</p>\n");
}

void html_chart(HtmlPage *page, const Block *block) {
    g_autoptr(Plot) plot = plot_new(page->document, block, page->palette);
    g_string_append(page->out, "<figure>\n");
    if (plot->chart->title)
        html_element(page, "figcaption", plot->chart->title);
    if (plot_needs_legend(plot))
        write_legend(page, plot);
    if (plot->downward)
        write_downward(page, plot);
    else
        write_across(page, plot);
    g_string_append(page->out, "</figure>\n");
}
