/* A document before it is cut into pages: a column of boxes, each of which holds marks and stays on one page.
 * Lengths are in points. Within a box x runs from the left margin and y runs down from the box's top. */
#pragma once

#include "report/document/blocks.h"
#include "report/document/palette.h"
#include "report/document/pdf/font.h"

typedef enum { ALIGN_LEFT, ALIGN_CENTRE, ALIGN_RIGHT } Align;

typedef struct {
    double size;
    Colour colour;
    bool bold;
    Align align;
    size_t max_lines; /* 0 for no limit */
} Style;

#define LEADING 1.4 /* a line's height, in ems */

typedef struct {
    double x, y, width, height;
} Area;

typedef struct Box Box;

typedef enum {
    MARK_TEXT,      /* one line, aligned within the area */
    MARK_RECTANGLE, /* filled */
    MARK_LINE,      /* from (x, y) to (x + width, y + height), `style.size` thick */
    MARK_LOGO,      /* as large as fits, at the area's top right */
    MARK_REFERENCE, /* the page number of `target`, as text; the area links to it */
} MarkKind;

typedef struct {
    MarkKind kind;
    Area area;
    Style style;
    char *text; /* drawable; the mark owns it */
    const Box *target;
} Mark;

typedef enum { ROLE_OTHER, ROLE_PARAGRAPH, ROLE_NOTE } Role;

struct Box {
    const Font *font;
    GArray *marks;
    double gap; /* above it, unless it is first on its page */
    double height;
    double room; /* it begins a page unless this much is left */
    bool keep;   /* on one page with the next box */
    Role role;
    const Box *repeat; /* drawn again above it if it is first on its page */
    char *bookmark;    /* or NULL; the box owns it */
    int level;         /* of the bookmark */
};

typedef struct {
    const Document *document;
    const Font *font;
    double paper_width, paper_height;
    Area frame;       /* where boxes go, from the paper's top left */
    GPtrArray *boxes; /* of Box * */
    bool page_ended;  /* the next box begins a page */
} PdfLayout;

Box *box_new(const Font *font);
void box_free(Box *box);

/* A new, empty box at the end of the document, which owns it. */
Box *pdf_add_box(PdfLayout *layout, double gap);

/* Keeps the few lines of text at the end of the document with the table or chart that comes next. */
void pdf_keep_introduction(PdfLayout *layout);

/* These make the box tall enough for what they add. */
void box_mark(Box *box, Mark mark);
void box_rectangle(Box *box, Area area, Colour colour);
void box_line(Box *box, Area area, double thickness, Colour colour);
/* Wraps any text to the area's width, ignoring its height. Returns the y below it. */
double box_text(Box *box, Area area, Style style, const char *text);

/* How wide `text` is if it may take `lines` lines. */
double pdf_text_width(const PdfLayout *layout, const char *text, double size, size_t lines);
