/* What the review chooses to show: tiles, news, colours, rows and accounts. */
#include "report/document/grid.h"
#include "report/document/palette.h"
#include "report/review/fairshare_rows.h"
#include "report/review/tiles.h"
#include "tests/support/suite.h"

static void expect_news(Tile tile, bool partial, TileStory story, const char *sentence) {
    g_autoptr(Tiles) tiles = tiles_new(NULL, partial);
    double stake;
    tiles_add(tiles, tile);
    g_autofree char *news = tiles_news(tiles, story, &stake);
    ck_assert_pstr_eq(news, sentence);
}

START_TEST(only_large_changes_are_news) {
    expect_news((Tile){TILE_WAIT, "Median wait", 17 * HOUR, 7 * MINUTE, 0.01}, true, STORY_WAITING,
                "Median wait rose to 17h 00m, from 7m 00s in the period before.");
    expect_news((Tile){TILE_WAIT, "Median wait", 5 * MINUTE, 1, 0.5}, false, STORY_WAITING, NULL);
    expect_news((Tile){TILE_WAIT, "Median wait", 17 * HOUR, 12 * HOUR, 0.5}, false, STORY_WAITING, NULL);
    expect_news((Tile){TILE_FULLNESS, "Use", 0.5, 0.75, 1}, false, STORY_VOLUME,
                "Use fell to 50.0%, from 75.0% in the period before.");
    expect_news((Tile){TILE_FULLNESS, "Use", 0.5, 0.75, 1}, true, STORY_VOLUME, NULL);
    expect_news((Tile){TILE_HOURS, "Hours", 110, 100, 1}, false, STORY_VOLUME, NULL);
    expect_news((Tile){TILE_HOURS, "Hours", 110, NAN, 1}, false, STORY_VOLUME, NULL);
}
END_TEST

START_TEST(a_scarce_resource_has_a_tile_however_small) {
    g_autoptr(Tiles) tiles = tiles_new(NULL, false);
    g_autoptr(Document) document = document_new("", NULL, NULL, NULL);
    const Tile offered[] = {
        {TILE_COUNT, "users", 1, NAN, 0.1},
        {TILE_COUNT, "jobs", 1, NAN, 0.01},
        {TILE_FULLNESS, "cpu", 0.5, NAN, 0.6},
        {TILE_FULLNESS, "gpu", 0.5, NAN, 0.3},
        {TILE_FULLNESS, "memory", 0.2, NAN, 0.1},
        {TILE_FULLNESS, "vcs", 0.99, NAN, 0.001},
        {TILE_EFFICIENCY, "unknown", NAN, 1, 1},
        {TILE_WAIT, "median", 1, NAN, 0},
        {TILE_WAIT, "p95", 1, NAN, 0},
        {TILE_MONEY, "cost", 1, NAN, 1},
        {TILE_HOURS, "hours", 1, NAN, 1},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(offered); i++)
        tiles_add(tiles, offered[i]);
    tiles_draw(tiles, document);
    const Block *block = document->blocks->pdata[0];
    g_autoptr(GString) labels = g_string_new("");
    for (size_t i = 0; i < block->count; i++)
        g_string_append_printf(labels, "%s ", block->figures[i].label);
    ck_assert_str_eq(labels->str, "cpu gpu vcs median p95 cost hours users ");
}
END_TEST

START_TEST(a_name_keeps_its_colour) {
    g_autoptr(Palette) palette = palette_new();
    Colour first[2], second[3];
    palette_choose(palette, (const char *[]){"physics", "biology"}, 2, first);
    palette_choose(palette, (const char *[]){"law", "biology", "physics"}, 3, second);
    ck_assert_uint_eq(second[2], first[0]);
    ck_assert_uint_eq(second[1], first[1]);
    ck_assert(first[0] != first[1] && second[0] != first[0] && second[0] != first[1]);
}
END_TEST

START_TEST(no_note_stands_for_a_row_or_two) {
    g_autoptr(Table) table = table_new(&(Column){"factor", "Factor", COLUMN_FACTOR}, 1);
    g_autoptr(Document) document = document_new("", NULL, NULL, NULL);
    while (table_row_count(table) < 13)
        table_add(table, &(Cell){.real = 2.0 / 3});
    ck_assert_uint_eq(grid_rows_shown(table, 12), 13);
    ck_assert_uint_eq(grid_rows_shown(table, 5), 5);
    g_autoptr(GArray) columns = grid_columns(document, table, "factor", 1);
    ck_assert_str_eq(g_array_index(columns, GridColumn, 0).texts->pdata[0], "0.667");
}
END_TEST

#define ACCOUNT_COLUMNS(COLUMN)                                                                                        \
    COLUMN(TEXT, "name", "", name)                                                                                     \
    COLUMN(TEXT, "user", "", NULL)                                                                                     \
    COLUMN(COUNT, "depth", "", depth)                                                                                  \
    COLUMN(COUNT, "headline", "", depth == 1)                                                                          \
    COLUMN(TEXT, "verdict", "", "under_waiting")                                                                       \
    COLUMN(HOURS, "missed", "", missed)

static void add_account(Table *nodes, const char *name, int64_t depth, double missed) {
    TABLE_ADD(nodes, ACCOUNT_COLUMNS);
}

START_TEST(a_faculty_is_named_unless_one_group_explains_it) {
    g_autoptr(Table) nodes = TABLE_NEW(ACCOUNT_COLUMNS);
    add_account(nodes, "root", 0, 0);
    add_account(nodes, "science", 1, 114612);
    add_account(nodes, "optics", 2, 4846);
    add_account(nodes, "arts", 1, 9000);
    add_account(nodes, "music", 2, 8000);
    g_autoptr(Table) rows = fairshare_rows_foremost(nodes, (const char *[]){"under_waiting", NULL}, "missed");
    ck_assert_uint_eq(table_row_count(rows), 3);
    ck_assert_str_eq(table_text(rows, 0, "name"), "science");
    ck_assert_str_eq(table_text(rows, 1, "name"), "music");
}
END_TEST

#define TREND_COLUMNS(COLUMN)                                                                                          \
    COLUMN(COUNT, "node", "", node)                                                                                    \
    COLUMN(TEXT, "name", "", "design")                                                                                 \
    COLUMN(TEXT, "month", "", month)                                                                                   \
    COLUMN(RATIO, "allocated_share", "", share)

static void add_month(Table *table, int64_t node, const char *month, double share) {
    TABLE_ADD(table, TREND_COLUMNS);
}

START_TEST(nodes_of_one_name_have_each_their_own_trend) {
    g_autoptr(Table) trend = TABLE_NEW(TREND_COLUMNS), headline = TABLE_NEW(TREND_COLUMNS);
    add_month(trend, 3, "2026-10", 0.25);
    add_month(trend, 3, "2026-11", 0.125);
    add_month(trend, 7, "2026-10", 0.75);
    add_month(trend, 7, "2026-11", 0.875);
    add_month(headline, 7, NULL, NAN);
    add_month(headline, 3, NULL, NAN);
    g_autoptr(Table) months = fairshare_rows_by_month(trend, headline);
    ck_assert_uint_eq(table_row_count(months), 2);
    ck_assert_double_eq(table_number_at(months, 1, 1), 0.875);
    ck_assert_double_eq(table_number_at(months, 1, 2), 0.125);
}
END_TEST

SUITE(review_parts, nodes_of_one_name_have_each_their_own_trend, only_large_changes_are_news,
      a_scarce_resource_has_a_tile_however_small, a_name_keeps_its_colour, no_note_stands_for_a_row_or_two,
      a_faculty_is_named_unless_one_group_explains_it)
