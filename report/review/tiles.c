#include "report/review/tiles.h"

#include "report/text/human.h"

enum { ROW = 4, USUAL_TILES = 2 * ROW, MOST_TILES = 3 * ROW };

#define SCARCE 0.7 /* a resource that is this full is shown, however small it is */

/* A change is news from so many points of a ratio, this part of a total, or this factor and length of a wait. */
#define NEWS_POINTS 0.05
#define NEWS_PART 0.15
#define NEWS_FACTOR 1.5
#define NEWS_WAIT (15 * MINUTE)

static const struct {
    size_t places; /* that are kept for this kind; the others fill what is left */
    TileStory story;
} KINDS[] = {
    [TILE_FULLNESS] = {2, STORY_VOLUME},       [TILE_AVAILABILITY] = {1, STORY_AVAILABILITY},
    [TILE_EFFICIENCY] = {2, STORY_EFFICIENCY}, [TILE_WAIT] = {2, STORY_WAITING},
    [TILE_MONEY] = {1, STORY_VOLUME},          [TILE_HOURS] = {1, STORY_VOLUME},
    [TILE_COUNT] = {0, STORY_VOLUME},
};

struct Tiles {
    const Language *language;
    bool partial;
    GArray *offered; /* of Tile */
    GStringChunk *texts;
};

Tiles *tiles_new(const Language *language, bool partial) {
    Tiles *tiles = g_new(Tiles, 1);
    *tiles = (Tiles){language, partial, g_array_new(false, false, sizeof(Tile)), g_string_chunk_new(256)};
    return tiles;
}

void tiles_free(Tiles *tiles) {
    if (!tiles)
        return;
    g_array_unref(tiles->offered);
    g_string_chunk_free(tiles->texts);
    g_free(tiles);
}

void tiles_add(Tiles *tiles, Tile tile) {
    if (isnan(tile.now))
        return;
    tile.stake = isnan(tile.stake) ? 0 : tile.stake;
    tile.label = g_string_chunk_insert(tiles->texts, tile.label);
    g_array_append_val(tiles->offered, tile);
}

static const Tile *tile_at(const Tiles *tiles, guint index) {
    return &g_array_index(tiles->offered, Tile, index);
}

void tiles_add_all(Tiles *tiles, const Tiles *others) {
    for (guint i = 0; i < others->offered->len; i++)
        tiles_add(tiles, *tile_at(others, i));
}

static bool is_ratio(const Tile *tile) {
    return tile->kind <= TILE_EFFICIENCY;
}

/* Volumes grow with the part of a period that the ledger holds. */
static bool is_comparable(const Tiles *tiles, const Tile *tile) {
    return !isnan(tile->before) && !(tiles->partial && KINDS[tile->kind].story == STORY_VOLUME);
}

static Human value_text(const Tiles *tiles, const Tile *tile, double value) {
    if (is_ratio(tile))
        return human_ratio(value);
    if (tile->kind == TILE_WAIT)
        return human_duration(llround(value), tiles->language);
    if (tile->kind == TILE_COUNT)
        return human_count(llround(value));
    return tile->kind == TILE_MONEY && fabs(value) < 1000 ? human_fixed(value, 2) : human_number(value);
}

/* In percent. Points are the difference of these, so that they agree with the two figures beside them. */
static double as_shown(double fraction) {
    return rint(fraction * 1000) / 10;
}

static char *remark_on(const Tiles *tiles, const Tile *tile) {
    if (isnan(tile->before))
        return NULL;
    const Human before = value_text(tiles, tile, tile->before);
    const double percent =
        is_ratio(tile) ? as_shown(tile->now) - as_shown(tile->before) : as_shown(tile->now / tile->before - 1);
    if (!is_comparable(tiles, tile) || tile->kind == TILE_WAIT || !isfinite(percent) || percent == 0)
        return g_strdup_printf(tr(tiles->language, "was %s"), before.text);
    g_autofree char *change = g_strconcat(percent > 0 ? "+" : "", human_fixed(percent, 1).text, NULL);
    return g_strdup_printf(is_ratio(tile) ? tr(tiles->language, "was %s (%s points)")
                                          : tr(tiles->language, "was %s (%s%%)"),
                           before.text, change);
}

static int by_kind_and_stake(const void *a, const void *b) {
    const Tile *first = a, *second = b;
    if (first->kind != second->kind)
        return (int)first->kind - (int)second->kind;
    return COMPARE(second->stake, first->stake);
}

/* The tiles are sorted. Each kind gets its places and each scarce resource one; the rest then fill the last row, the
 * kinds taking turns. */
static void choose(const Tiles *tiles, bool *chosen) {
    const guint offered = tiles->offered->len;
    g_autofree size_t *ranks = g_new0(size_t, offered);
    size_t count = 0;
    for (guint i = 0; i < offered; i++) {
        const Tile *tile = tile_at(tiles, i);
        if (i > 0 && tile_at(tiles, i - 1)->kind == tile->kind)
            ranks[i] = ranks[i - 1] + 1;
        const bool scarce = tile->kind == TILE_FULLNESS && tile->now >= SCARCE && ranks[i] < ROW;
        chosen[i] = ranks[i] < KINDS[tile->kind].places || scarce;
        count += chosen[i];
    }
    const size_t room = count > USUAL_TILES ? MOST_TILES : USUAL_TILES;
    for (size_t rank = 0; rank < offered; rank++)
        for (guint i = offered; i-- > 0;)
            if (ranks[i] == rank && !chosen[i] && count < room) {
                chosen[i] = true;
                count++;
            }
}

void tiles_draw(Tiles *tiles, Document *document) {
    g_array_sort(tiles->offered, by_kind_and_stake);
    g_autofree bool *chosen = g_new0(bool, tiles->offered->len);
    g_autofree Figure *figures = g_new(Figure, tiles->offered->len);
    size_t count = 0;
    choose(tiles, chosen);
    for (guint i = 0; i < tiles->offered->len; i++) {
        const Tile *tile = tile_at(tiles, i);
        if (!chosen[i])
            continue;
        const char *value = g_string_chunk_insert(tiles->texts, value_text(tiles, tile, tile->now).text);
        g_autofree char *remark = remark_on(tiles, tile);
        figures[count++] = (Figure){tile->label, value, remark ? g_string_chunk_insert(tiles->texts, remark) : NULL};
    }
    document_figures(document, figures, count);
}

/* What its change puts at stake, or 0 if that is no news. A longer wait counts at least by its length, as a day's wait
 * is news even where jobs run for weeks. */
static double news_stake(const Tile *tile) {
    const double change = fabs(tile->now - tile->before), larger = fmax(tile->now, tile->before);
    if (is_ratio(tile))
        return change >= NEWS_POINTS ? change * tile->stake : 0;
    if (tile->kind != TILE_WAIT)
        return change >= NEWS_PART * larger ? change / larger * tile->stake / 2 : 0;
    if (change < NEWS_WAIT || larger < NEWS_FACTOR * fmin(tile->now, tile->before))
        return 0;
    return change / larger * fmax(tile->stake, fmin(change / DAY, 1) / 2);
}

char *tiles_news(const Tiles *tiles, TileStory story, double *stake) {
    const Tile *told = NULL;
    *stake = 0;
    for (guint i = 0; i < tiles->offered->len; i++) {
        const Tile *tile = tile_at(tiles, i);
        if (KINDS[tile->kind].story != story || !is_comparable(tiles, tile) || !(news_stake(tile) > *stake))
            continue;
        /* Of waits, the first that was offered is told: the median says more than a percentile. */
        if (!told || story != STORY_WAITING)
            told = tile;
        *stake = news_stake(tile);
    }
    if (!told)
        return NULL;
    return g_strdup_printf(
        told->now > told->before ? tr(tiles->language, "%s rose to %s, from %s in the period before.")
                                 : tr(tiles->language, "%s fell to %s, from %s in the period before."),
        told->label, value_text(tiles, told, told->now).text, value_text(tiles, told, told->before).text);
}
