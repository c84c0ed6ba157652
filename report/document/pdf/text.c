/* Titles, headings, running text and the contents. */
#include "report/document/pdf/blocks.h"
#include "report/document/pdf/wrap.h"

enum { LOGO_WIDTH = 130, LOGO_HEIGHT = 48, BULLET_INDENT = 14 };

static const Style BODY = {9.5, INK}, SMALL_PRINT = {8.2, MUTED};

static void set_bookmark(Box *box, int level, const char *text) {
    g_autoptr(GPtrArray) lines = wrap_lines(box->font, text, 80, 1);
    box->bookmark = g_steal_pointer(&lines->pdata[0]);
    box->level = level;
}

void pdf_title(PdfLayout *layout, const char *title, const char *subtitle) {
    const char *site = settings_text(layout->document->settings, "report.site_name");
    const double width = layout->frame.width;
    Box *box = pdf_add_box(layout, 0);
    Area area = {0, 0, width};
    if (settings_text(layout->document->settings, "report.logo")) {
        box_mark(box, (Mark){MARK_LOGO, {width - LOGO_WIDTH, 0, LOGO_WIDTH, LOGO_HEIGHT}});
        area.width -= LOGO_WIDTH + 12;
    }
    if (site)
        area.y = box_text(box, area, (Style){10.5, ACCENT, true, .max_lines = 2}, site) + 2;
    area.y = box_text(box, area, (Style){25, NAVY, true, .max_lines = 3}, title);
    if (subtitle)
        box_text(box, area, (Style){12.5, MUTED, .max_lines = 3}, subtitle);
    box_rectangle(box, (Area){0, box->height + 9, width, 1.6}, NAVY);
    box->height += 4;
    set_bookmark(box, 0, title);
}

void pdf_heading(PdfLayout *layout, int level, const char *text) {
    static const struct {
        double gap, size, room;
    } LOOKS[2][2] = {{{28, 16, 200}, {18, 11.5, 80}}, {{17, 13, 70}, {11, 10, 50}}}; /* by shortness and level */
    const size_t shortness = layout->document->most_pages > 0, rank = level > 1;
    const Area area = {0, 0, layout->frame.width};
    Box *box = pdf_add_box(layout, LOOKS[shortness][rank].gap);
    box_text(box, area, (Style){LOOKS[shortness][rank].size, NAVY, true, .max_lines = 3}, text);
    if (level == 1)
        box_rectangle(box, (Area){0, box->height + 2, area.width, 0.8}, NAVY);
    box->keep = true;
    box->room = MAX(box->room, LOOKS[shortness][rank].room);
    set_bookmark(box, level, text);
}

/* One box a line, so that the text can run over a page's end, though not by a single line. Returns the first. */
static Box *flow(PdfLayout *layout, Style style, double indent, const char *text) {
    const Area area = {indent, 0, layout->frame.width - indent, style.size * 1.5};
    g_autoptr(GPtrArray) lines = wrap_lines(layout->font, text, area.width / style.size, 0);
    for (size_t i = 0; i < lines->len; i++) {
        Box *box = pdf_add_box(layout, i ? 0 : style.size * 0.7);
        box_mark(box, (Mark){MARK_TEXT, area, style, g_steal_pointer(&lines->pdata[i])});
        box->role = style.size == BODY.size ? ROLE_PARAGRAPH : ROLE_NOTE;
        box->keep = i + 1 < lines->len && (i == 0 || i + 2 == lines->len);
    }
    return layout->boxes->pdata[layout->boxes->len - lines->len];
}

void pdf_paragraph(PdfLayout *layout, const char *text) {
    flow(layout, BODY, 0, text);
}

void pdf_bullet(PdfLayout *layout, const char *text) {
    box_rectangle(flow(layout, BODY, BULLET_INDENT, text), (Area){1, 4.8, 4, 4}, ACCENT);
}

void pdf_warning(PdfLayout *layout, const char *text) {
    const size_t first = layout->boxes->len;
    flow(layout, (Style){BODY.size, INK, true}, BULLET_INDENT, text);
    for (size_t i = first; i < layout->boxes->len; i++) {
        Box *line = layout->boxes->pdata[i];
        box_rectangle(line, (Area){1, 0, 4, line->height}, AMBER);
    }
}

/* A note belongs to what it follows, and must not stand alone on the next page. */
void pdf_note(PdfLayout *layout, const char *text) {
    Box *last = layout->boxes->len ? layout->boxes->pdata[layout->boxes->len - 1] : NULL;
    if (last && last->role != ROLE_NOTE)
        last->keep = true;
    flow(layout, SMALL_PRINT, 0, text);
}

/* In two columns, to leave page one to the news. */
void pdf_contents(PdfLayout *layout, size_t index) {
    const double gutter = 24, width = (layout->frame.width - gutter) / 2, pitch = 17;
    g_autoptr(GPtrArray) headings = g_ptr_array_new();
    for (size_t i = index; i < layout->boxes->len; i++)
        if (((const Box *)layout->boxes->pdata[i])->level == 1)
            g_ptr_array_add(headings, layout->boxes->pdata[i]);
    const size_t rows = (headings->len + 1) / 2;
    Box *box = layout->boxes->pdata[index];
    for (size_t i = 0; i < headings->len; i++) {
        const Box *heading = headings->pdata[i];
        const Area line = {i < rows ? 0 : width + gutter, (double)(i < rows ? i : i - rows) * pitch, width,
                           9 * LEADING};
        box_text(box, (Area){line.x, line.y, width - 20}, (Style){9, INK, .max_lines = 1}, heading->bookmark);
        box_mark(box, (Mark){MARK_REFERENCE, line, {9, MUTED, .align = ALIGN_RIGHT}, NULL, heading});
        box_line(box, (Area){line.x, line.y + line.height + 2, width, 0}, 0.5, GRID);
    }
}

void pdf_note_rows(PdfLayout *layout, RowsShown which, size_t shown, size_t all) {
    /* A short document is sent without its other files. */
    if (which == ROWS_FIRST_OF_FILE && layout->document->most_pages)
        which = ROWS_FIRST;
    g_autofree char *text = grid_rows_note(layout->document, which, shown, all);
    pdf_note(layout, text);
}
