#include "report/document/pdf/font.h"

#include "core/base/text.h"

#include <hb-subset.h>

struct Font {
    char *path;
    hb_face_t *face;
    hb_font_t *metrics;
    double em; /* in the font's units */
    double ascii_widths[128];
};

static char *default_path(void) {
    g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *folder = g_path_get_dirname(program ? program : "/");
    g_autofree char *bundled = g_build_filename(folder, "../share/jobledger/wqy-microhei.ttc", NULL);
    return g_strdup(g_file_test(bundled, G_FILE_TEST_EXISTS) ? bundled : JOBLEDGER_FONT);
}

static bool has_truetype_outlines(const hb_face_t *face) {
    hb_blob_t *outlines = hb_face_reference_table(face, HB_TAG('g', 'l', 'y', 'f'));
    const bool found = hb_blob_get_length(outlines) > 0;
    hb_blob_destroy(outlines);
    return found;
}

static double character_width(const Font *font, gunichar character) {
    hb_codepoint_t glyph = 0;
    hb_font_get_nominal_glyph(font->metrics, character, &glyph);
    return hb_font_get_glyph_h_advance(font->metrics, glyph) / font->em;
}

Font *font_open(const char *path, GError **error) {
    Font *font = g_new0(Font, 1);
    font->path = path ? g_strdup(path) : default_path();
    hb_blob_t *file = hb_blob_create_from_file(font->path);
    font->face = hb_face_create(file, 0);
    hb_blob_destroy(file);
    font->metrics = hb_font_create(font->face);
    font->em = hb_face_get_upem(font->face);
    for (gunichar character = 0; character < G_N_ELEMENTS(font->ascii_widths); character++)
        font->ascii_widths[character] = character_width(font, character);
    if (has_truetype_outlines(font->face))
        return font;
    fail(error,
         "%s: %s; install WenQuanYi Micro Hei (fonts-wqy-microhei), or name a TrueType file as `font` under "
         "[report] in the settings",
         font->path, g_file_test(font->path, G_FILE_TEST_EXISTS) ? "not a readable TrueType font" : "no such font");
    font_free(font);
    return NULL;
}

void font_free(Font *font) {
    if (!font)
        return;
    hb_font_destroy(font->metrics);
    hb_face_destroy(font->face);
    g_free(font->path);
    g_free(font);
}

const char *font_path(const Font *font) {
    return font->path;
}

char *font_drawable(const Font *font, const char *text) {
    g_autofree char *printable = text_printable(text);
    /* libharu does not place combining accents. */
    g_autofree char *composed = g_str_is_ascii(printable) ? NULL : g_utf8_normalize(printable, -1, G_NORMALIZE_NFC);
    if (!composed)
        return g_steal_pointer(&printable);
    GString *drawable = g_string_new("");
    for (const char *at = composed; *at; at = g_utf8_next_char(at)) {
        const gunichar character = g_utf8_get_char(at);
        hb_codepoint_t glyph;
        /* libharu draws a blank for any character past 16 bits. */
        if (character <= 0xFFFF && hb_font_get_nominal_glyph(font->metrics, character, &glyph))
            g_string_append_unichar(drawable, character);
        else
            g_string_append_printf(drawable, "[U+%04X]", character);
    }
    return g_string_free(drawable, false);
}

double font_width(const Font *font, Span text) {
    double width = 0;
    for (const char *at = text.at; at < span_end(text); at = g_utf8_next_char(at))
        width += *at & 0x80 ? character_width(font, g_utf8_get_char(at)) : font->ascii_widths[(guchar)*at];
    return width;
}

/* Subsetting is needed, not only thrifty: before 2.4.4, libharu loses the parts of a composite glyph that are numbered
 * above 32767, as those of most Chinese characters are. A subset numbers them afresh. */
GBytes *font_subset(const Font *font, Span text, GError **error) {
    hb_subset_input_t *input = hb_subset_input_create_or_fail();
    for (const char *at = text.at; at < span_end(text); at = g_utf8_next_char(at))
        hb_set_add(hb_subset_input_unicode_set(input), g_utf8_get_char(at));
    hb_set_add(hb_subset_input_set(input, HB_SUBSET_SETS_DROP_TABLE_TAG), HB_TAG('G', 'S', 'U', 'B'));
    hb_set_add(hb_subset_input_set(input, HB_SUBSET_SETS_DROP_TABLE_TAG), HB_TAG('G', 'P', 'O', 'S'));
    hb_subset_input_set_flags(input, HB_SUBSET_FLAGS_NAME_LEGACY); /* libharu reads the font's name from those */
    hb_set_add_range(hb_subset_input_set(input, HB_SUBSET_SETS_NAME_LANG_ID), 0, 0x0409);
    hb_face_t *subset = hb_subset_or_fail(font->face, input);
    hb_subset_input_destroy(input);
    if (!subset) {
        fail(error, "%s: this font cannot be embedded", font->path);
        return NULL;
    }
    hb_blob_t *file = hb_face_reference_blob(subset);
    GBytes *bytes = g_bytes_new(hb_blob_get_data(file, NULL), hb_blob_get_length(file));
    hb_blob_destroy(file);
    hb_face_destroy(subset);
    return bytes;
}
