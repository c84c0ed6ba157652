/* Draws a document's pages with libharu. */
#include "report/document/pdf/logo.h"
#include "report/document/pdf/pages.h"
#include "report/text/human.h"

#include <glib/gstdio.h>
#include <hpdf.h>

#define BASELINE 1.06           /* ems below the top of a line */
#define BOLD_STROKE 0.036       /* ems; the font has no bold face, so bold text is outlined */
#define DENSE_BOLD_STROKE 0.024 /* any more fills in Chinese characters */

typedef struct {
    const PdfLayout *layout;
    const Pages *pages;
    HPDF_Doc pdf;
    HPDF_Font font;
    HPDF_Image logo;
    GPtrArray *sheets; /* of HPDF_Page */
    HPDF_STATUS failure;
} Writer;

static void remember_failure(HPDF_STATUS status, HPDF_STATUS detail G_GNUC_UNUSED, void *data) {
    Writer *writer = data;
    if (!writer->failure)
        writer->failure = status;
}

static GString *all_text(const Pages *pages) {
    GString *text = g_string_new(" 0123456789,");
    for (size_t i = 0; i < pages->placements->len; i++) {
        const GArray *marks = g_array_index(pages->placements, PlacedBox, i).box->marks;
        for (size_t m = 0; m < marks->len; m++)
            if (g_array_index(marks, Mark, m).text)
                g_string_append(text, g_array_index(marks, Mark, m).text);
    }
    return text;
}

/* libharu's own map from codes to Unicode is malformed, and viewers need one to search and copy. Each code is its own
 * character, and a range may vary only in its last byte. */
static void write_unicode_map(HPDF_Font font) {
    enum { RANGES = 256, RANGES_A_BLOCK = 64 };
    HPDF_Dict map = HPDF_Dict_GetItem(font, "ToUnicode", HPDF_OCLASS_DICT);
    if (!map)
        return;
    g_autoptr(GString) text = g_string_new("/CIDInit /ProcSet findresource begin 12 dict begin begincmap\n"
                                           "/CIDSystemInfo << /Registry (Adobe) /Ordering (UCS) /Supplement 0 >> def\n"
                                           "/CMapName /Adobe-Identity-UCS def /CMapType 2 def\n"
                                           "1 begincodespacerange <0000> <FFFF> endcodespacerange\n");
    for (unsigned block = 0; block < RANGES; block += RANGES_A_BLOCK) {
        g_string_append_printf(text, "%d beginbfrange\n", RANGES_A_BLOCK);
        for (unsigned high = block; high < block + RANGES_A_BLOCK; high++)
            g_string_append_printf(text, "<%02X00> <%02XFF> <%02X00>\n", high, high, high);
        g_string_append(text, "endbfrange\n");
    }
    g_string_append(text, "endcmap CMapName currentdict /CMap defineresource pop end end\n");
    HPDF_MemStream_FreeData(map->stream);
    HPDF_Stream_WriteStr(map->stream, text->str);
}

/* libharu 2.3 loads a font only from a file, which it keeps open. */
static bool load_font(Writer *writer, GError **error) {
    g_autoptr(GString) text = all_text(writer->pages);
    g_autoptr(GBytes) subset = font_subset(writer->layout->font, (Span){text->str, text->len}, error);
    g_autofree char *path = NULL;
    const int file = subset ? g_file_open_tmp("jobledger-font-XXXXXX", &path, error) : -1;
    if (file < 0)
        return false;
    g_close(file, NULL);
    /* This writes in place and would not shorten the file, which is new and empty. */
    const bool written = g_file_set_contents_full(
        path, g_bytes_get_data(subset, NULL), (gssize)g_bytes_get_size(subset), G_FILE_SET_CONTENTS_NONE, 0600, error);
    const char *name = written ? HPDF_LoadTTFontFromFile(writer->pdf, path, HPDF_TRUE) : NULL;
    g_unlink(path);
    writer->font = name ? HPDF_GetFont(writer->pdf, name, "UTF-8") : NULL;
    if (written && !writer->font)
        return fail(error, "%s: this font cannot be embedded (libharu's error %#lx)", font_path(writer->layout->font),
                    writer->failure);
    return written;
}

/* An area as PDF has it: from the paper's bottom left. */
static HPDF_Rect on_paper(const Writer *writer, const PlacedBox *placement, Area area) {
    const PdfLayout *layout = writer->layout;
    const double left = layout->frame.x + area.x;
    const double top = layout->paper_height - layout->frame.y - placement->y - area.y;
    g_assert(isfinite(left + top + area.width + area.height)); /* libharu would corrupt the page and say nothing */
    return (HPDF_Rect){(float)left, (float)(top - area.height), (float)(left + area.width), (float)top};
}

static void set_colour(HPDF_Page sheet, Colour colour) {
    const float red = (float)(colour >> 16) / 255, green = (float)(colour >> 8 & 0xFF) / 255,
                blue = (float)(colour & 0xFF) / 255;
    const HPDF_RGBColor now = HPDF_Page_GetRGBFill(sheet);
    if (now.r == red && now.g == green && now.b == blue)
        return;
    HPDF_Page_SetRGBFill(sheet, red, green, blue);
    HPDF_Page_SetRGBStroke(sheet, red, green, blue);
}

static void draw_text(const Writer *writer, HPDF_Page sheet, HPDF_Rect rect, Style style, const char *text) {
    if (!*text)
        return;
    if (style.bold)
        HPDF_Page_SetLineWidth(sheet, (float)(style.size * (g_str_is_ascii(text) ? BOLD_STROKE : DENSE_BOLD_STROKE)));
    HPDF_Page_BeginText(sheet);
    HPDF_Page_SetFontAndSize(sheet, writer->font, (float)style.size);
    HPDF_Page_SetTextRenderingMode(sheet, style.bold ? HPDF_FILL_THEN_STROKE : HPDF_FILL);
    const float spare = rect.right - rect.left - (float)(font_width(writer->layout->font, span_of(text)) * style.size);
    static const float SPARE_AT_LEFT[] = {[ALIGN_LEFT] = 0, [ALIGN_CENTRE] = 0.5F, [ALIGN_RIGHT] = 1};
    const float indent = spare * SPARE_AT_LEFT[style.align];
    HPDF_Page_TextOut(sheet, rect.left + indent, rect.top - (float)(style.size * BASELINE), text);
    HPDF_Page_EndText(sheet);
}

static void draw_logo(const Writer *writer, HPDF_Page sheet, HPDF_Rect rect) {
    const HPDF_Point size = HPDF_Image_GetSize(writer->logo);
    const float scale = MIN((rect.right - rect.left) / size.x, (rect.top - rect.bottom) / size.y);
    HPDF_Page_DrawImage(sheet, writer->logo, rect.right - size.x * scale, rect.top - size.y * scale, size.x * scale,
                        size.y * scale);
}

static HPDF_Destination destination(const Writer *writer, const PlacedBox *placement) {
    HPDF_Destination place = HPDF_Page_CreateDestination(writer->sheets->pdata[placement->page]);
    HPDF_Destination_SetFitH(place, on_paper(writer, placement, (Area){0, -LEADING * 10}).top);
    return place;
}

static void draw_reference(const Writer *writer, HPDF_Page sheet, HPDF_Rect rect, const Mark *mark) {
    const PlacedBox *target = pages_find(writer->pages, mark->target);
    draw_text(writer, sheet, rect, mark->style, human_count((int64_t)target->page + 1).text);
    HPDF_LinkAnnot_SetBorderStyle(HPDF_Page_CreateLinkAnnot(sheet, rect, destination(writer, target)), 0, 0, 0);
}

static void draw_mark(const Writer *writer, const PlacedBox *placement, const Mark *mark) {
    HPDF_Page sheet = writer->sheets->pdata[placement->page];
    const HPDF_Rect rect = on_paper(writer, placement, mark->area);
    set_colour(sheet, mark->style.colour);
    switch (mark->kind) {
    case MARK_TEXT:
        draw_text(writer, sheet, rect, mark->style, mark->text);
        break;
    case MARK_RECTANGLE:
        HPDF_Page_Rectangle(sheet, rect.left, rect.bottom, rect.right - rect.left, rect.top - rect.bottom);
        HPDF_Page_Fill(sheet);
        break;
    case MARK_LINE:
        HPDF_Page_SetLineWidth(sheet, (float)mark->style.size);
        HPDF_Page_MoveTo(sheet, rect.left, rect.top);
        HPDF_Page_LineTo(sheet, rect.right, rect.bottom);
        HPDF_Page_Stroke(sheet);
        break;
    case MARK_LOGO:
        draw_logo(writer, sheet, rect);
        break;
    case MARK_REFERENCE:
        draw_reference(writer, sheet, rect, mark);
        break;
    }
}

static void add_sheets(Writer *writer) {
    for (size_t i = 0; i < writer->pages->footers->len && !writer->failure; i++) {
        HPDF_Page sheet = HPDF_AddPage(writer->pdf);
        HPDF_Page_SetWidth(sheet, (float)writer->layout->paper_width);
        HPDF_Page_SetHeight(sheet, (float)writer->layout->paper_height);
        HPDF_Page_SetLineCap(sheet, HPDF_ROUND_END);
        HPDF_Page_SetLineJoin(sheet, HPDF_ROUND_JOIN);
        g_ptr_array_add(writer->sheets, sheet);
    }
}

static void draw_pages(Writer *writer) {
    HPDF_Outline section = NULL;
    for (size_t i = 0; i < writer->pages->placements->len && !writer->failure; i++) {
        const PlacedBox *placement = &g_array_index(writer->pages->placements, PlacedBox, i);
        const Box *box = placement->box;
        for (size_t m = 0; m < box->marks->len; m++)
            draw_mark(writer, placement, &g_array_index(box->marks, Mark, m));
        if (!box->bookmark)
            continue;
        HPDF_Outline outline = HPDF_CreateOutline(writer->pdf, box->level > 1 ? section : NULL, box->bookmark,
                                                  HPDF_GetCurrentEncoder(writer->pdf));
        HPDF_Outline_SetDestination(outline, destination(writer, placement));
        section = box->level > 1 ? section : outline;
    }
}

static GBytes *write_pdf(Writer *writer, GError **error) {
    HPDF_SetCompressionMode(writer->pdf, HPDF_COMP_ALL);
    HPDF_UseUTFEncodings(writer->pdf);
    HPDF_SetCurrentEncoder(writer->pdf, "UTF-8");
    const char *logo = settings_text(writer->layout->document->settings, "report.logo");
    if (!load_font(writer, error) || (logo && !(writer->logo = logo_load(writer->pdf, logo, error))))
        return NULL;
    write_unicode_map(writer->font);
    g_autofree char *title = font_drawable(writer->layout->font, writer->layout->document->title);
    HPDF_SetInfoAttr(writer->pdf, HPDF_INFO_TITLE, title);
    HPDF_SetInfoAttr(writer->pdf, HPDF_INFO_CREATOR, "jobledger");
    add_sheets(writer);
    draw_pages(writer);
    if (writer->failure || HPDF_SaveToStream(writer->pdf) != HPDF_OK) {
        fail(error, "the PDF cannot be made (libharu's error %#lx)", writer->failure);
        return NULL;
    }
    HPDF_UINT32 size = HPDF_GetStreamSize(writer->pdf);
    HPDF_BYTE *bytes = g_malloc(size);
    HPDF_ReadFromStream(writer->pdf, bytes, &size);
    return g_bytes_new_take(bytes, size);
}

GBytes *pdf_write(const PdfLayout *layout, const Pages *pages, GError **error) {
    g_autoptr(GPtrArray) sheets = g_ptr_array_new();
    Writer writer = {layout, pages, .sheets = sheets};
    writer.pdf = HPDF_New(remember_failure, &writer);
    GBytes *bytes = write_pdf(&writer, error);
    HPDF_Free(writer.pdf);
    return bytes;
}
