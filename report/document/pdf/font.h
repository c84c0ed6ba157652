/* The one font of a PDF file: what it can draw, how wide that is, and the part of it to embed. */
#pragma once

#include "core/base/fail.h"
#include "core/base/span.h"

typedef struct Font Font;

/* With a NULL `path`, WenQuanYi Micro Hei from ../share/jobledger/ beside the program, else from where the build was
 * told that the system keeps it. */
Font *font_open(const char *path, GError **error);
void font_free(Font *font);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Font, font_free)
const char *font_path(const Font *font);

/* Any text as one line that can be drawn: a character that cannot becomes "[U+1F600]". The caller frees it. */
char *font_drawable(const Font *font, const char *text);

/* In ems. */
double font_width(const Font *font, Span text);

/* A TrueType file with only the characters of `text`. */
GBytes *font_subset(const Font *font, Span text, GError **error);
