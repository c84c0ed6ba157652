/* A web page while it is written. Its look and behaviour are in report/templates/html/. */
#pragma once

#include "report/document/blocks.h"
#include "report/document/palette.h"
#include "report/text/markup.h"

typedef struct {
    const Document *document;
    GString *out;
    Palette *palette;
    guint block; /* the number of the one being written, for ids */
} HtmlPage;

/* Appends <TAG>text</TAG>. `tag` may have attributes. */
void html_element(HtmlPage *page, const char *tag, const char *text);

void html_table(HtmlPage *page, const Block *block);
void html_drill(HtmlPage *page, const Block *block);
void html_chart(HtmlPage *page, const Block *block);
