#include "report/document/html/html.h"

#include "core/base/embedded.h"
#include "report/document/html/page.h"

void html_element(HtmlPage *page, const char *tag, const char *text) {
    g_string_append_printf(page->out, "<%s>", tag);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (char **line = lines; *line; line++) {
        g_string_append(page->out, line == lines ? "" : "<br>");
        markup_append(page->out, *line);
    }
    g_string_append_printf(page->out, "</%.*s>\n", (int)strcspn(tag, " "), tag);
}

static bool write_logo(HtmlPage *page, GError **error) {
    const char *path = settings_text(page->document->settings, "report.logo");
    g_autofree char *bytes = NULL;
    size_t size;
    if (!path)
        return true;
    if (!g_file_get_contents(path, &bytes, &size, error))
        return false;
    g_autofree char *encoded = g_base64_encode((const guchar *)bytes, size);
    g_string_append_printf(page->out, "<img class=\"logo\" alt=\"\" src=\"data:image/%s;base64,%s\">\n",
                           g_str_has_prefix(bytes, "\x89PNG") ? "png" : "jpeg", encoded);
    return true;
}

static void write_title(HtmlPage *page, const Block *block) {
    const char *site = settings_text(page->document->settings, "report.site_name");
    g_string_append(page->out, "<header>\n");
    if (site)
        html_element(page, "p class=\"site\"", site);
    html_element(page, "h1", block->text);
    if (block->subtitle)
        html_element(page, "p class=\"subtitle\"", block->subtitle);
    g_string_append(page->out, "</header>\n");
}

static void write_heading(HtmlPage *page, const Block *block) {
    g_autofree char *tag = g_strdup_printf("h%d id=\"b%u\"", block->level + 1, page->block);
    html_element(page, tag, block->text);
}

static const Block *block_at(const HtmlPage *page, guint index) {
    return index < page->document->blocks->len ? page->document->blocks->pdata[index] : NULL;
}

static bool is_bullet(const Block *block) {
    return block && block->kind == BLOCK_BULLET;
}

static void write_bullet(HtmlPage *page, const Block *block) {
    if (!is_bullet(block_at(page, page->block - 1)))
        g_string_append(page->out, "<ul>\n");
    html_element(page, "li", block->text);
    if (!is_bullet(block_at(page, page->block + 1)))
        g_string_append(page->out, "</ul>\n");
}

static void write_contents(HtmlPage *page) {
    g_string_append(page->out, "<nav>\n");
    for (guint i = page->block; block_at(page, i); i++) {
        if (block_at(page, i)->kind != BLOCK_HEADING || block_at(page, i)->level != 1)
            continue;
        g_autofree char *tag = g_strdup_printf("a href=\"#b%u\"", i);
        html_element(page, tag, block_at(page, i)->text);
    }
    g_string_append(page->out, "</nav>\n");
}

static void write_figures(HtmlPage *page, const Block *block) {
    g_string_append(page->out, "<dl class=\"tiles\">\n");
    for (const Figure *figure = block->figures; figure < block->figures + block->count; figure++) {
        g_string_append(page->out, "<div>");
        html_element(page, "dt", figure->label);
        html_element(page, "dd", figure->value);
        if (figure->remark)
            html_element(page, "dd class=\"note\"", figure->remark);
        g_string_append(page->out, "</div>\n");
    }
    g_string_append(page->out, "</dl>\n");
}

static void write_facts(HtmlPage *page, const Block *block) {
    static const char *const CLASSES[] = {
        [FACTS_LEFT] = "", [FACTS_TOTALS] = " totals", [FACTS_GLOSSARY] = " glossary"};
    g_string_append_printf(page->out, "<dl class=\"facts%s\">\n", CLASSES[block->style]);
    for (const Figure *fact = block->figures; fact < block->figures + block->count; fact++) {
        if (fact->label)
            html_element(page, "dt", fact->label);
        html_element(page, "dd", fact->value ? fact->value : "-");
    }
    g_string_append(page->out, "</dl>\n");
}

static void write_block(HtmlPage *page, const Block *block) {
    /* clang-format off */
    switch (block->kind) {
    case BLOCK_TITLE:      write_title(page, block); break;
    case BLOCK_HEADING:    write_heading(page, block); break;
    case BLOCK_PARAGRAPH:  html_element(page, "p", block->text); break;
    case BLOCK_BULLET:     write_bullet(page, block); break;
    case BLOCK_WARNING:    html_element(page, "p class=\"warning\"", block->text); break;
    case BLOCK_NOTE:       html_element(page, "p class=\"note\"", block->text); break;
    case BLOCK_PAGE_BREAK: g_string_append(page->out, "<div class=\"break\"></div>\n"); break;
    case BLOCK_CONTENTS:   write_contents(page); break;
    case BLOCK_FIGURES:    write_figures(page, block); break;
    case BLOCK_FACTS:      write_facts(page, block); break;
    case BLOCK_TABLE:      html_table(page, block); break;
    case BLOCK_CHART:      html_chart(page, block); break;
    case BLOCK_DRILL:      html_drill(page, block); break;
    }
    /* clang-format on */
}

/* In Base64, as a content security policy names a script. */
static char *digest_of(const EmbeddedFile *file) {
    guint8 digest[256 / 8];
    size_t size = sizeof digest;
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    g_checksum_update(checksum, (const guchar *)file->data, (gssize)file->size);
    g_checksum_get_digest(checksum, digest, &size);
    return g_base64_encode(digest, size);
}

/* The policy lets the browser fetch nothing, and run no script but this one. */
static void write_head(HtmlPage *page, const EmbeddedFile *script) {
    const Language *language = page->document->language;
    g_autofree char *code = g_strdelimit(g_strdup(language_code(language)), "_", '-');
    g_autofree char *digest = digest_of(script);
    g_string_append_printf(page->out,
                           "<!DOCTYPE html>\n<html lang=\"%s\">\n<head>\n<meta charset=\"utf-8\">\n"
                           "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; img-src data:; "
                           "style-src 'unsafe-inline'; script-src 'sha256-%s'\">\n"
                           "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n",
                           code, digest);
    html_element(page, "title", page->document->title);
    g_string_append_printf(page->out, "<style>\n%s</style>\n</head>\n<body data-filter=\"",
                           embedded_find("report/templates/html/page.css")->data);
    markup_append(page->out, tr(language, "Filter rows"));
    g_string_append(page->out, "\">\n<main>\n");
}

GBytes *html_render(const Document *document, GError **error) {
    const EmbeddedFile *script = embedded_find("report/templates/html/page.js");
    g_autoptr(Palette) palette = palette_new();
    g_autoptr(GString) out = g_string_new("");
    HtmlPage page = {document, out, palette};
    write_head(&page, script);
    if (!write_logo(&page, error))
        return NULL;
    for (; block_at(&page, page.block); page.block++)
        write_block(&page, block_at(&page, page.block));
    g_string_append_printf(out, "</main>\n<script>%s</script>\n</body>\n</html>\n", script->data);
    return g_string_free_to_bytes(g_steal_pointer(&out));
}
