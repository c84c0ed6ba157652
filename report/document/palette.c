#include "report/document/palette.h"

#include <stdbool.h>

/* Neighbours differ in lightness as well as hue, for grey print and for colour-blind readers. Amber is kept for idle.
 */
static const Colour COLOURS[] = {ACCENT,   0x7CC4B2, 0xB5524B, SILVER,   0x6E5A9E, SKY,   NAVY,
                                 0xA9C77B, 0x8C6A4F, 0xD9A0B5, 0x2B7A6B, 0xDDE2E7, MUTED, 0xB9A9DB};

enum { COLOUR_COUNT = G_N_ELEMENTS(COLOURS) };

/* From a name to its element of COLOURS. */
Palette *palette_new(void) {
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

void palette_choose(Palette *palette, const char *const *names, size_t count, Colour *colours) {
    bool taken[COLOUR_COUNT] = {0};
    for (size_t i = 0; i < count; i++) {
        const Colour *known = g_hash_table_lookup(palette, names[i]);
        if (known)
            taken[known - COLOURS] = true;
    }
    for (size_t i = 0; i < count; i++) {
        if (!g_hash_table_contains(palette, names[i])) {
            size_t next = 0;
            while (next < COLOUR_COUNT && taken[next])
                next++;
            if (next == COLOUR_COUNT)
                next = i % COLOUR_COUNT;
            taken[next] = true;
            g_hash_table_insert(palette, g_strdup(names[i]), (void *)&COLOURS[next]);
        }
        colours[i] = *(const Colour *)g_hash_table_lookup(palette, names[i]);
    }
}
