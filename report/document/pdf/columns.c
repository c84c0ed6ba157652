/* Vertical columns, and lines. */
#include "report/document/pdf/blocks.h"

enum { FIELD_HEIGHT = 118, SHORT_FIELD_HEIGHT = 80, LABEL_GAP = 6 };

/* Draws the ticks, and returns the field that is left for the data. */
static Area draw_grid(const PdfLayout *layout, const Plot *plot, Box *box) {
    double left = 0;
    for (int tick = 0; tick <= plot->axis.steps; tick++)
        left = fmax(left, pdf_text_width(layout, axis_label(&plot->axis, tick).text, TICK_SIZE, 1));
    const Area field = {left + LABEL_GAP, box->height + 11, layout->frame.width - left - LABEL_GAP,
                        layout->document->most_pages ? SHORT_FIELD_HEIGHT : FIELD_HEIGHT};
    for (int tick = 0; tick <= plot->axis.steps; tick++) {
        const double y = field.y + field.height * (1 - (double)tick / plot->axis.steps);
        box_line(box, (Area){field.x, y, field.width, 0}, 0.5, GRID);
        box_text(box, (Area){0, y - TICK_SIZE * LEADING / 2, left}, (Style){TICK_SIZE, MUTED, .align = ALIGN_RIGHT},
                 axis_label(&plot->axis, tick).text);
    }
    return field;
}

/* Every row is named if the names fit on two lines; otherwise every second, third and so on. */
static void draw_labels(const PdfLayout *layout, const Plot *plot, Box *box, Area field) {
    const double pitch = field.width / (double)plot->rows;
    const size_t skipped = plot_common_date_size(plot);
    double widest = 0;
    for (size_t row = 0; row < plot->rows; row++) {
        const char *label = plot->labels->pdata[row];
        widest = fmax(widest, pdf_text_width(layout, label + skipped, TICK_SIZE, 2));
    }
    const size_t stride = pitch >= 60 ? 1 : (size_t)ceil((fmin(widest, 60) + LABEL_GAP) / pitch);
    const double width = fmin(pitch * (double)stride - 2, 120);
    for (size_t row = 0; row < plot->rows; row += stride) {
        const double middle = field.x + ((double)row + 0.5) * pitch;
        if (stride > 1)
            box_line(box, (Area){middle, field.y + field.height, 0, 2.5}, 0.5, MUTED);
        box_text(box, (Area){middle - width / 2, field.y + field.height + 3, width},
                 (Style){TICK_SIZE, MUTED, .align = ALIGN_CENTRE, .max_lines = 2},
                 (char *)plot->labels->pdata[row] + skipped);
    }
}

static void draw_columns(const Plot *plot, Box *box, Area field, size_t series) {
    const double pitch = field.width / (double)plot->rows, lanes = (double)plot->lanes;
    const double width = fmin(pitch * (pitch < 3 ? 1 : 0.76) / lanes, 44);
    for (size_t row = 0; row < plot->rows; row++) {
        const Extent extent = plot_extent(plot, row, series);
        const double middle = field.x + ((double)row + 0.5) * pitch;
        const Area column = {middle + ((double)plot_lane(plot, series) - lanes / 2) * width,
                             field.y + (1 - extent.to) * field.height, width, (extent.to - extent.from) * field.height};
        if (column.height > 0)
            box_rectangle(box, column, plot->series[series].colour);
    }
}

static void draw_line(const Plot *plot, Box *box, Area field, size_t series) {
    const double pitch = field.width / (double)plot->rows;
    const Colour colour = plot->series[series].colour;
    double before = NAN;
    for (size_t row = 0; row < plot->rows; row++) {
        const double x = field.x + ((double)row + 0.5) * pitch;
        const double y = field.y + (1 - axis_position(&plot->axis, plot_value(plot, row, series))) * field.height;
        const bool alone = isnan(before) && (row + 1 == plot->rows || isnan(plot_value(plot, row + 1, series)));
        if (!isnan(y) && !isnan(before))
            box_line(box, (Area){x - pitch, before, pitch, y - before}, plot->rows > 200 ? 0.8 : 1.4, colour);
        if (!isnan(y) && (alone || pitch > 30))
            box_line(box, (Area){x, y, 0.01, 0}, 4, colour); /* a dot, as lines have round ends */
        before = y;
    }
}

void pdf_plot_across(const PdfLayout *layout, const Plot *plot, Box *box) {
    const Area field = draw_grid(layout, plot, box);
    for (size_t series = 0; series < plot->series_count; series++)
        if (plot->chart->kind == CHART_LINES)
            draw_line(plot, box, field, series);
        else
            draw_columns(plot, box, field, series);
    box_line(box, (Area){field.x, field.y + (1 - axis_position(&plot->axis, 0)) * field.height, field.width, 0}, 0.6,
             MUTED);
    draw_labels(layout, plot, box, field);
}
