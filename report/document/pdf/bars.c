/* Horizontal bars. */
#include "report/document/pdf/blocks.h"
#include "report/document/pdf/wrap.h"

enum { LABEL_GAP = 8, VALUE_ROOM = 48, ROW_GAP = 5, LABEL_LINES = 3 };

#define LABEL_SIZE 8
#define LABEL_SHARE 0.36 /* of the width, at most */

static double bar_thickness(const Plot *plot) {
    return plot->lanes == 1 ? 10 : 8;
}

static double bars_height(const Plot *plot) {
    return bar_thickness(plot) * (double)plot->lanes;
}

/* Long names wrap, as those that differ only at their ends would look alike if they were cut. */
static double label_height(const PdfLayout *layout, const Plot *plot, size_t row) {
    const double ems = layout->frame.width * LABEL_SHARE / LABEL_SIZE;
    g_autoptr(GPtrArray) lines = wrap_lines(layout->font, plot->labels->pdata[row], ems, LABEL_LINES);
    return lines->len * LABEL_SIZE * LEADING;
}

double pdf_bar_pitch(const PdfLayout *layout, const Plot *plot) {
    double pitch = bars_height(plot) + ROW_GAP;
    for (size_t row = 0; row < plot->rows; row++)
        pitch = fmax(pitch, label_height(layout, plot, row) + ROW_GAP / 2.0);
    return pitch;
}

static void draw_grid(const Plot *plot, Box *box, Area field) {
    const double spacing = field.width / plot->axis.steps, zero = field.x + axis_position(&plot->axis, 0) * field.width;
    for (int tick = 0; tick <= plot->axis.steps; tick++) {
        const double x = field.x + tick * spacing;
        box_line(box, (Area){x, field.y, 0, field.height}, 0.5, GRID);
        box_text(box, (Area){x - spacing, field.y + field.height + 2, 2 * spacing},
                 (Style){TICK_SIZE, MUTED, .align = ALIGN_CENTRE}, axis_label(&plot->axis, tick).text);
    }
    box_line(box, (Area){zero, field.y, 0, field.height}, 0.6, MUTED);
}

static void draw_series(const Plot *plot, Box *box, Area field, size_t series) {
    const double thickness = bar_thickness(plot), size = plot->series_count == 1 ? TICK_SIZE : 6.5;
    const double pitch = field.height / (double)plot->rows;
    for (size_t row = 0; row < plot->rows; row++) {
        const Extent extent = plot_extent(plot, row, series);
        const double top = field.y + (double)row * pitch + (pitch - bars_height(plot)) / 2;
        const Area bar = {field.x + extent.from * field.width, top + (double)plot_lane(plot, series) * thickness,
                          (extent.to - extent.from) * field.width, thickness};
        if (bar.width > 0)
            box_rectangle(box, bar, plot->series[series].colour);
        if (!plot->stacked)
            box_text(box, (Area){bar.x + bar.width + 3, bar.y + (thickness - size * LEADING) / 2, 3 * VALUE_ROOM},
                     (Style){size, INK}, plot->series[series].texts->pdata[row]);
    }
}

void pdf_plot_downward(const PdfLayout *layout, const Plot *plot, Box *box) {
    const double width = layout->frame.width, pitch = pdf_bar_pitch(layout, plot);
    const Style label = {LABEL_SIZE, INK, .align = ALIGN_RIGHT, .max_lines = LABEL_LINES};
    double label_width = 50;
    for (size_t row = 0; row < plot->rows; row++)
        label_width = fmax(label_width, pdf_text_width(layout, plot->labels->pdata[row], label.size, 1));
    label_width = fmin(label_width, width * LABEL_SHARE);
    const Area field = {label_width + LABEL_GAP, box->height + 7, width - label_width - LABEL_GAP - VALUE_ROOM,
                        pitch * (double)plot->rows};
    draw_grid(plot, box, field);
    for (size_t row = 0; row < plot->rows; row++) {
        const double top = field.y + (double)row * pitch + (pitch - label_height(layout, plot, row)) / 2;
        box_text(box, (Area){0, top, label_width}, label, plot->labels->pdata[row]);
    }
    for (size_t series = 0; series < plot->series_count; series++)
        draw_series(plot, box, field, series);
}
