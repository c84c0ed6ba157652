/* The title and legend of charts. */
#include "report/document/pdf/blocks.h"

enum { SWATCH = 7, CHART_MARGINS = 150 };

static void draw_legend(const PdfLayout *layout, const Plot *plot, Box *box) {
    const double width = layout->frame.width;
    const Style style = {7.5, MUTED, .max_lines = 1};
    Area at = {0, box->height + 2};
    for (size_t i = 0; i < plot->series_count; i++) {
        const char *title = plot->series[i].title;
        at.width = fmin(pdf_text_width(layout, title, style.size, 1), width / 2);
        if (at.x + SWATCH + 4 + at.width > width)
            at = (Area){0, box->height + 1, at.width};
        box_rectangle(box, (Area){at.x, at.y + 2, SWATCH, SWATCH}, plot->series[i].colour);
        at.x += SWATCH + 4;
        box_text(box, at, style, title);
        at.x += at.width + 10;
    }
}

void pdf_chart(PdfLayout *layout, Plot *plot) {
    const size_t wanted = plot->rows;
    if (plot->downward)
        plot->rows = MIN(wanted, (size_t)((layout->frame.height - CHART_MARGINS) / pdf_bar_pitch(layout, plot)));
    pdf_keep_introduction(layout);
    Box *box = pdf_add_box(layout, 13);
    if (plot->chart->title)
        box_text(box, (Area){0, 0, layout->frame.width}, (Style){9.3, INK, true, .max_lines = 2}, plot->chart->title);
    if (plot_needs_legend(plot))
        draw_legend(layout, plot, box);
    if (plot->downward)
        pdf_plot_downward(layout, plot, box);
    else
        pdf_plot_across(layout, plot, box);
    box->height += 3;
    if (plot->rows < wanted)
        pdf_note_rows(layout, ROWS_FIRST_OF_FILE, plot->rows, wanted);
}
