#include "report/document/pdf/layout.h"

#include "report/document/pdf/wrap.h"

static void clear_mark(void *mark) {
    g_free(((Mark *)mark)->text);
}

Box *box_new(const Font *font) {
    Box *box = g_new0(Box, 1);
    box->font = font;
    box->marks = g_array_new(false, false, sizeof(Mark));
    g_array_set_clear_func(box->marks, clear_mark);
    return box;
}

void box_free(Box *box) {
    if (!box)
        return;
    g_array_unref(box->marks);
    g_free(box->bookmark);
    g_free(box);
}

Box *pdf_add_box(PdfLayout *layout, double gap) {
    Box *box = box_new(layout->font);
    box->gap = gap;
    box->room = layout->page_ended ? INFINITY : 0;
    layout->page_ended = false;
    g_ptr_array_add(layout->boxes, box);
    return box;
}

void pdf_keep_introduction(PdfLayout *layout) {
    enum { LINES_KEPT = 6 };
    for (size_t kept = 0; kept < MIN(layout->boxes->len, LINES_KEPT); kept++) {
        Box *box = layout->boxes->pdata[layout->boxes->len - 1 - kept];
        if (box->role != ROLE_PARAGRAPH)
            return;
        box->keep = true;
    }
}

void box_mark(Box *box, Mark mark) {
    box->height = MAX(box->height, mark.area.y + MAX(mark.area.height, 0));
    g_array_append_val(box->marks, mark);
}

void box_rectangle(Box *box, Area area, Colour colour) {
    box_mark(box, (Mark){MARK_RECTANGLE, area, {.colour = colour}});
}

void box_line(Box *box, Area area, double thickness, Colour colour) {
    box_mark(box, (Mark){MARK_LINE, area, {thickness, colour}});
}

double box_text(Box *box, Area area, Style style, const char *text) {
    g_autoptr(GPtrArray) lines = wrap_lines(box->font, text, area.width / style.size, style.max_lines);
    area.height = style.size * LEADING;
    for (size_t i = 0; i < lines->len; i++) {
        box_mark(box, (Mark){MARK_TEXT, area, style, g_steal_pointer(&lines->pdata[i])});
        area.y += area.height;
    }
    return area.y;
}

double pdf_text_width(const PdfLayout *layout, const char *text, double size, size_t lines) {
    return wrap_narrowest(layout->font, text, lines) * size;
}
