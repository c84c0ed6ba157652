#include "core/base/units.h"
#include "ingest/text/listing.h"
#include "tests/support/suite.h"

/* The Name and Value of each row, with "!" after a value that was cut and "?" after a short row. */
static void expect_rows(const char *text, const char *expected) {
    ck_assert(listing_detect(span_of(text), "Name,Value/Worth"));
    g_autoptr(Input) input = input_from_bytes("listing", span_of(text));
    g_autoptr(Listing) listing = listing_open(input, "Name,Value/Worth", NULL);
    const int name = listing_column(listing, "Name"), value = listing_column(listing, "Value/Worth");
    ck_assert_int_eq(listing_column(listing, "Absent"), UNKNOWN);
    g_autoptr(GString) rows = g_string_new(NULL);
    while (listing_next(listing))
        g_string_append_printf(rows, SPAN_FORMAT "=" SPAN_FORMAT "%s%s;", SPAN_ARGS(listing_cell(listing, name)),
                               SPAN_ARGS(listing_cell(listing, value)), listing_cell_is_cut(listing, value) ? "!" : "",
                               listing_row_is_whole(listing) ? "" : "?");
    ck_assert_str_eq(rows->str, expected);
}

START_TEST(every_layout_gives_the_same_rows) {
    expect_rows("Name|Value\na|1\nb|\n", "a=1;b=;");
    expect_rows("NAME|worth|\r\na|1|\r\n||\r\nb||\r\n", "a=1;b=;");
    expect_rows("$ command\n\nName;Value\na;1\nName;Value\nb;\n[me@login ~]$ ", "a=1;b=;");
    expect_rows("Name Value\n---- -----\n   a     1\n   b\n", "a=1;b=;");
}

START_TEST(the_last_column_takes_the_rest) {
    expect_rows("Name   Value\na  one two\nb\n", "a=one two;b=?;");
    expect_rows("Name|Value\na|x|y\nb\n", "a=x|y;b=?;");
}

START_TEST(only_a_full_cell_is_cut) {
    expect_rows("Name Value\n---- -----\n   a abcd+\n   b c++  \n", "a=abcd+!;b=c++;");
}

SUITE(listing, every_layout_gives_the_same_rows, the_last_column_takes_the_rest, only_a_full_cell_is_cut)
