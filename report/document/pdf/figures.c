/* Labelled values: tiles and lists. */
#include "report/document/pdf/blocks.h"

enum { TILE_GAP = 8, TILE_PADDING = 9, FACT_GAP = 14 };

/* The largest size up to `size` at which `text` stays on one line, for a figure must never be cut. */
static double size_to_fit(const PdfLayout *layout, const char *text, double size, double width) {
    const double needed = pdf_text_width(layout, text, size, 1);
    return needed > width ? size * width / needed : size;
}

static void add_tile_row(PdfLayout *layout, const Figure *figures, size_t count, double tile_width, double gap) {
    const double width = tile_width - 2 * TILE_PADDING;
    const Style label = {8, MUTED, .max_lines = 2}, remark = {7.3, MUTED, .max_lines = 3};
    Box *box = pdf_add_box(layout, gap);
    double value_top = 0;
    for (size_t i = 0; i < count; i++)
        box_rectangle(box, (Area){(double)i * (tile_width + TILE_GAP), 0, tile_width, 0}, TINT);
    for (size_t i = 0; i < count; i++) {
        const Area area = {(double)i * (tile_width + TILE_GAP) + TILE_PADDING, TILE_PADDING - 1, width};
        value_top = fmax(value_top, box_text(box, area, label, figures[i].label));
    }
    for (size_t i = 0; i < count; i++) {
        const double largest = 19, size = size_to_fit(layout, figures[i].value, largest, width);
        Area area = {(double)i * (tile_width + TILE_GAP) + TILE_PADDING, value_top + largest - size, width};
        box_text(box, area, (Style){size, NAVY, true}, figures[i].value);
        area.y = value_top + largest * LEADING;
        if (figures[i].remark)
            box_text(box, area, remark, figures[i].remark);
    }
    box->height += TILE_PADDING - 2;
    for (size_t i = 0; i < count; i++)
        g_array_index(box->marks, Mark, i).area.height = box->height;
}

void pdf_figures(PdfLayout *layout, const Figure *figures, size_t count) {
    const bool suits_three = count <= 3 || count == 5 || (count % 3 == 0 && count % 4 != 0);
    const size_t across = suits_three ? 3 : 4;
    const double tile_width = (layout->frame.width + TILE_GAP) / (double)across - TILE_GAP;
    for (size_t i = 0; i < count; i += across)
        add_tile_row(layout, figures + i, MIN(across, count - i), tile_width, i ? TILE_GAP : 12);
}

static void add_left_facts(PdfLayout *layout, const Figure *facts, size_t count) {
    const Style label = {9, MUTED, .max_lines = 6}, value = {9, INK, .max_lines = 30};
    double left = 0;
    for (size_t i = 0; i < count; i++)
        left = fmax(left, pdf_text_width(layout, facts[i].label, label.size, 1));
    left = fmin(left, layout->frame.width * 0.4);
    for (size_t i = 0; i < count; i++) {
        Box *box = pdf_add_box(layout, i ? 2.5 : 10);
        box_text(box, (Area){0, 0, left}, label, facts[i].label);
        box_text(box, (Area){left + FACT_GAP, 0, layout->frame.width - left - FACT_GAP}, value,
                 facts[i].value ? facts[i].value : "-");
    }
}

static void add_totals(PdfLayout *layout, const Figure *facts, size_t count) {
    const double stressed = 11, padding = 5;
    double label_width = 110, value_width = 60;
    for (size_t i = 0; i < count; i++) {
        label_width = fmax(label_width, pdf_text_width(layout, facts[i].label, stressed, 1));
        value_width = fmax(value_width, pdf_text_width(layout, facts[i].value, stressed, 1));
    }
    value_width = fmin(value_width, layout->frame.width / 2);
    const double right = layout->frame.width - padding;
    const double left = fmax(right - value_width - FACT_GAP - label_width, padding);
    for (size_t i = 0; i < count; i++) {
        const bool last = i + 1 == count;
        Style style = {last ? stressed : 9, last ? NAVY : INK, last, .max_lines = 6};
        Box *box = pdf_add_box(layout, last ? 5 : 2.5);
        if (i == 0)
            box->gap = 10;
        box->keep = !last;
        if (last)
            box_rectangle(box, (Area){left - padding, 0, right - left + 2 * padding, 0.8}, NAVY);
        const double top = last ? 5 : 0;
        box_text(box, (Area){left, top, right - left - value_width - FACT_GAP}, style, facts[i].label);
        style.align = ALIGN_RIGHT;
        box_text(box, (Area){right - value_width, top, value_width}, style, facts[i].value);
    }
}

static void add_glossary(PdfLayout *layout, const Figure *facts, size_t count) {
    const double width = layout->frame.width, left = 72, padding = 4;
    for (size_t i = 0; i < count; i++) {
        Box *box = pdf_add_box(layout, facts[i].label ? padding : 2.5);
        const double top = facts[i].label ? padding : 0;
        if (facts[i].label) {
            box_line(box, (Area){0, 0, width, 0}, 0.5, RULE);
            box_text(box, (Area){0, top, left - padding}, (Style){8.5, NAVY, true}, facts[i].label);
        }
        box_text(box, (Area){left, top, width - left}, (Style){8.5, INK, .max_lines = 30}, facts[i].value);
    }
}

void pdf_facts(PdfLayout *layout, const Figure *facts, size_t count, FactsStyle style) {
    if (style == FACTS_GLOSSARY)
        add_glossary(layout, facts, count);
    else if (style == FACTS_TOTALS)
        add_totals(layout, facts, count);
    else
        add_left_facts(layout, facts, count);
}
