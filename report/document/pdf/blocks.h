/* Each kind of block as boxes. report/document/document.h describes the arguments. */
#pragma once

#include "report/document/grid.h"
#include "report/document/pdf/layout.h"
#include "report/document/plot.h"

void pdf_title(PdfLayout *layout, const char *title, const char *subtitle);
void pdf_heading(PdfLayout *layout, int level, const char *text);
void pdf_paragraph(PdfLayout *layout, const char *text);
void pdf_bullet(PdfLayout *layout, const char *text);
void pdf_warning(PdfLayout *layout, const char *text);
void pdf_note(PdfLayout *layout, const char *text);
/* Says that a table or chart leaves rows out. */
void pdf_note_rows(PdfLayout *layout, RowsShown which, size_t shown, size_t all);
/* Lists, in the empty box at `index`, the sections that follow it. */
void pdf_contents(PdfLayout *layout, size_t index);
void pdf_figures(PdfLayout *layout, const Figure *figures, size_t count);
void pdf_facts(PdfLayout *layout, const Figure *facts, size_t count, FactsStyle style);
/* The first `rows` of `table`, which stands for `all` rows. */
void pdf_table(PdfLayout *layout, const Table *table, const char *columns, size_t rows, size_t all);
void pdf_chart(PdfLayout *layout, Plot *plot);

#define TICK_SIZE 7.3

/* The two ways of drawing a chart, below what the box holds. */
void pdf_plot_across(const PdfLayout *layout, const Plot *plot, Box *box);
void pdf_plot_downward(const PdfLayout *layout, const Plot *plot, Box *box);
/* The height that the latter gives each row. */
double pdf_bar_pitch(const PdfLayout *layout, const Plot *plot);
