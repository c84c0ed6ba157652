/* The colours of documents, and which series of a chart gets which. */
#pragma once

#include <glib.h>
#include <stdint.h>

typedef uint32_t Colour; /* 0xRRGGBB */

enum {
    INK = 0x1F2933,
    MUTED = 0x52606D,
    NAVY = 0x1B3A5C,
    ACCENT = 0x2F6DA3,
    SKY = 0x9CC3E4,
    SILVER = 0xA0ABB7,
    AMBER = 0xE9A23B,
    RULE = 0xCBD2D9,
    GRID = 0xE4E7EB,
    TINT = 0xF3F6F9,
};

/* Remembers the colour of each name, so that a category or an account keeps it through a document. */
typedef GHashTable Palette;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Palette, g_hash_table_unref)

Palette *palette_new(void);

/* Gives the `count` names of one chart their colours. A new name gets one that the others in the chart do not have. */
void palette_choose(Palette *palette, const char *const *names, size_t count, Colour *colours);
