#include "report/document/pdf/pages.h"

#include "report/text/human.h"

enum { FOOTER_GAP = 18, PAGE_NUMBER_WIDTH = 110 };

static const Box *box_at(const PdfLayout *layout, size_t index) {
    return layout->boxes->pdata[index];
}

/* The room that a box asks for, unless all that follows it on its page needs less. */
static double room_asked(const PdfLayout *layout, size_t index) {
    const double room = box_at(layout, index)->room;
    double rest = box_at(layout, index)->height;
    for (size_t i = index + 1; rest < room && i < layout->boxes->len && isfinite(box_at(layout, i)->room); i++)
        rest += box_at(layout, i)->gap + box_at(layout, i)->height;
    return isfinite(room) ? MIN(room, rest) : room;
}

/* The height of a box and of those that it must stay with. A chain that fits on no page breaks where it has to. */
static double room_needed(const PdfLayout *layout, size_t index) {
    double needed = box_at(layout, index)->height;
    if (index == 0 || !box_at(layout, index - 1)->keep)
        for (size_t i = index; box_at(layout, i)->keep && i + 1 < layout->boxes->len; i++)
            needed += box_at(layout, i + 1)->gap + box_at(layout, i + 1)->height;
    return fmax(needed, room_asked(layout, index));
}

static void place(Pages *pages, const Box *box, PlacedBox *at) {
    at->box = box;
    g_array_append_val(pages->placements, *at);
    at->y += box->height;
}

static void end_page(const PdfLayout *layout, Pages *pages, PlacedBox *at) {
    Box *footer = box_new(layout->font);
    g_ptr_array_add(pages->footers, footer);
    at->y = layout->frame.height + FOOTER_GAP;
    place(pages, footer, at);
    *at = (PlacedBox){.page = at->page + 1};
}

static void write_footer(const PdfLayout *layout, Box *footer, int64_t page, int64_t count) {
    const double width = layout->frame.width;
    const char *site = settings_text(layout->document->settings, "report.site_name");
    g_autofree char *name = g_strconcat(site ? site : "", site ? "  ·  " : "", layout->document->title, NULL);
    g_autofree char *number = g_strdup_printf(tr(layout->document->language, "Page %s of %s"), human_count(page).text,
                                              human_count(count).text);
    box_line(footer, (Area){0, 0, width, 0}, 0.5, RULE);
    box_text(footer, (Area){0, 5, width - PAGE_NUMBER_WIDTH}, (Style){7.5, MUTED, .max_lines = 1}, name);
    box_text(footer, (Area){0, 5, width}, (Style){7.5, MUTED, .align = ALIGN_RIGHT}, number);
}

Pages pages_cut(const PdfLayout *layout) {
    Pages pages = {g_array_new(false, false, sizeof(PlacedBox)),
                   g_ptr_array_new_with_free_func((GDestroyNotify)box_free)};
    PlacedBox at = {0};
    for (size_t i = 0; i < layout->boxes->len; i++) {
        const Box *box = box_at(layout, i);
        if (at.y > 0 && at.y + box->gap + room_needed(layout, i) > layout->frame.height) {
            end_page(layout, &pages, &at);
            if (box->repeat)
                place(&pages, box->repeat, &at);
        }
        at.y += at.y > 0 ? box->gap : 0;
        place(&pages, box, &at);
    }
    end_page(layout, &pages, &at);
    for (unsigned i = 0; i < pages.footers->len; i++)
        write_footer(layout, pages.footers->pdata[i], i + 1, pages.footers->len);
    return pages;
}

void pages_clear(Pages *pages) {
    g_clear_pointer(&pages->placements, g_array_unref);
    g_clear_pointer(&pages->footers, g_ptr_array_unref);
}

const PlacedBox *pages_find(const Pages *pages, const Box *box) {
    const PlacedBox *placement = &g_array_index(pages->placements, PlacedBox, 0);
    while (placement->box != box)
        placement++;
    return placement;
}
