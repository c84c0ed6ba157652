/* A message as it is put together, in plain text and in HTML at once. */
#pragma once

#include "core/base/fail.h"

typedef enum {
    LINE_BLANK,
    LINE_SUBJECT,
    LINE_TEXT,
    LINE_HEADING,
    LINE_SUBHEADING,
    LINE_BULLET,
    LINE_CODE,
    LINE_SMALL,
    LINE_ROW, /* the first of a table is its heading */
} LineKind;

typedef struct {
    GString *subject, *text;
    GString *html;   /* what goes inside the page's frame */
    LineKind open;   /* the kind of the last line */
    GPtrArray *rows; /* of the open table: of GStrv */
} Body;

Body *body_new(void);
void body_free(Body *body);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Body, body_free)

/* Takes over `cells`: one, or several for a row. They are plain text, whatever they hold. Lines of one kind that
 * follow each other make one paragraph, list or table, and a blank line, which must also come last, ends it. */
void body_add(Body *body, LineKind kind, GStrv cells);

/* body_add() for one cell. Any text may go into it: it stays on one line. */
void body_line(Body *body, LineKind kind, const char *format, ...) G_GNUC_PRINTF(3, 4);
/* Ends a paragraph, list or table. */
void body_break(Body *body);
