/* The headline figures of page one, each beside that of the period before. */
#pragma once

#include "report/document/document.h"

/* Tiles stand in this order. The first three are ratios. */
typedef enum {
    TILE_FULLNESS,     /* how full a resource was */
    TILE_AVAILABILITY, /* how much of it was up */
    TILE_EFFICIENCY,   /* how much of what was allocated was used */
    TILE_WAIT,         /* seconds */
    TILE_MONEY,        /* in the rate card's currency */
    TILE_HOURS,
    TILE_COUNT,
} TileKind;

typedef struct {
    TileKind kind;
    const char *label;  /* translated, short, and able to begin a sentence: "GPU utilisation" */
    double now, before; /* NAN if unknown, as `before` is where there is no earlier period */
    double stake;       /* of all that the figure measures, such as review_stake_of_resource() */
} Tile;

typedef struct Tiles Tiles;

/* With `partial`, totals are shown without their change. `language` must outlive them. */
Tiles *tiles_new(const Language *language, bool partial);
void tiles_free(Tiles *tiles);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Tiles, tiles_free)

void tiles_add(Tiles *tiles, Tile tile);
void tiles_add_all(Tiles *tiles, const Tiles *others);
/* Those that matter most, in whole rows of four as far as they go. */
void tiles_draw(Tiles *tiles, Document *document);

/* Figures that move together, of which one change is news enough. */
typedef enum { STORY_VOLUME, STORY_AVAILABILITY, STORY_EFFICIENCY, STORY_WAITING, STORY_COUNT } TileStory;

/* A sentence on the large change with the most at stake, which the caller frees; NULL if there is none. */
char *tiles_news(const Tiles *tiles, TileStory story, double *stake);
