#include "report/document/pdf/pdf.h"

#include "report/document/grid.h"
#include "report/document/pdf/blocks.h"
#include "report/document/pdf/pages.h"

enum { SIDE_MARGIN = 52, TOP_MARGIN = 52, BOTTOM_MARGIN = 64, CONTENTS_GAP = 6 };

/* What is given up, step by step, until a short document fits its pages. */
typedef struct {
    size_t most_rows; /* of any table; 0 for no limit */
    bool charts, notes;
} Squeeze;

static const Squeeze SQUEEZES[] = {{0, true, true},  {12, true, true}, {8, true, true},  {8, false, true},
                                   {5, false, true}, {3, false, true}, {1, false, false}};

static void add_table(PdfLayout *layout, const Block *block, Squeeze squeeze) {
    const Table *table = block->excerpt ? block->excerpt : block->table;
    size_t rows = grid_rows_shown(table, block->count);
    if (squeeze.most_rows)
        rows = MIN(rows, grid_rows_shown(table, squeeze.most_rows));
    pdf_table(layout, table, block->text, rows, table_row_count(block->table));
}

static void add_chart(PdfLayout *layout, const Block *block, Palette *palette) {
    g_autoptr(Plot) plot = plot_new(layout->document, block, palette);
    pdf_chart(layout, plot);
}

static void add_block(PdfLayout *layout, const Block *block, Squeeze squeeze, Palette *palette) {
    if ((block->kind == BLOCK_CHART && !squeeze.charts) || (block->kind == BLOCK_NOTE && !squeeze.notes))
        return;
    /* clang-format off */
    switch (block->kind) {
    case BLOCK_TITLE:      pdf_title(layout, block->text, block->subtitle); break;
    case BLOCK_HEADING:    pdf_heading(layout, block->level, block->text); break;
    case BLOCK_PARAGRAPH:  pdf_paragraph(layout, block->text); break;
    case BLOCK_BULLET:     pdf_bullet(layout, block->text); break;
    case BLOCK_WARNING:    pdf_warning(layout, block->text); break;
    case BLOCK_NOTE:       pdf_note(layout, block->text); break;
    case BLOCK_PAGE_BREAK: layout->page_ended = true; break;
    case BLOCK_FIGURES:    pdf_figures(layout, block->figures, block->count); break;
    case BLOCK_FACTS:      pdf_facts(layout, block->figures, block->count, block->style); break;
    case BLOCK_TABLE:      add_table(layout, block, squeeze); break;
    case BLOCK_CHART:      add_chart(layout, block, palette); break;
    case BLOCK_CONTENTS:   pdf_add_box(layout, CONTENTS_GAP); break;
    case BLOCK_DRILL:      break;
    }
    /* clang-format on */
}

static void lay_out(PdfLayout *layout, Squeeze squeeze) {
    g_autoptr(Palette) palette = palette_new();
    const GPtrArray *blocks = layout->document->blocks;
    int64_t contents = UNKNOWN; /* the place of its box, which is filled once the headings are known */
    g_ptr_array_set_size(layout->boxes, 0);
    layout->page_ended = false;
    for (guint i = 0; i < blocks->len; i++) {
        const Block *block = blocks->pdata[i];
        if (block->kind == BLOCK_CONTENTS)
            contents = layout->boxes->len;
        add_block(layout, block, squeeze, palette);
    }
    if (contents != UNKNOWN)
        pdf_contents(layout, (size_t)contents);
}

GBytes *pdf_render(const Document *document, GError **error) {
    g_autoptr(Font) font = font_open(settings_text(document->settings, "report.font"), error);
    g_autoptr(GPtrArray) boxes = g_ptr_array_new_with_free_func((GDestroyNotify)box_free);
    const bool letter = strcmp(settings_text(document->settings, "report.paper"), "Letter") == 0;
    PdfLayout layout = {document, font, letter ? 612 : 595.276, letter ? 792 : 841.89, .boxes = boxes};
    layout.frame = (Area){SIDE_MARGIN, TOP_MARGIN, layout.paper_width - 2 * SIDE_MARGIN,
                          layout.paper_height - TOP_MARGIN - BOTTOM_MARGIN};
    for (size_t step = 0; font; step++) {
        lay_out(&layout, SQUEEZES[step]);
        g_auto(Pages) pages = pages_cut(&layout);
        if (!document->most_pages || pages.footers->len <= document->most_pages || step + 1 == G_N_ELEMENTS(SQUEEZES))
            return pdf_write(&layout, &pages, error);
    }
    return NULL;
}
