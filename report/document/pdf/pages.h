/* Cutting a document's boxes into pages. */
#pragma once

#include "report/document/pdf/layout.h"

typedef struct {
    const Box *box;
    size_t page; /* from 0 */
    double y;    /* from the top of the document's frame */
} PlacedBox;

typedef struct {
    GArray *placements; /* of PlacedBox, in the order of the pages */
    GPtrArray *footers; /* of Box *, one for each page; they are among the placements */
} Pages;

/* There is at least one page. */
Pages pages_cut(const PdfLayout *layout);
void pages_clear(Pages *pages);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Pages, pages_clear)

/* Where a box of the document first stands. */
const PlacedBox *pages_find(const Pages *pages, const Box *box);

/* The bytes of the PDF file; see write.c. */
GBytes *pdf_write(const PdfLayout *layout, const Pages *pages, GError **error);
