#include "ingest/text/sheet.h"
#include "tests/support/suite.h"

static const SheetColumn columns[] = {{"item|thing", SHEET_REQUIRED}, {"unit_price", SHEET_HEADING | SHEET_NUMBER}};
static const SheetLayout layout = {columns, G_N_ELEMENTS(columns), false};

/* "item=price " for each row, or the error. */
static char *outcome(const char *text) {
    g_autoptr(GError) error = NULL;
    g_autoptr(Input) input = input_from_bytes("f.csv", span_of(text));
    g_autoptr(Sheet) sheet = sheet_read(input, &layout, &error);
    g_autoptr(GString) rows = g_string_new(NULL);
    Decimal price;
    for (size_t row = 0; sheet && row < sheet_row_count(sheet) && sheet_decimal(sheet, row, 1, &price, &error); row++)
        g_string_append_printf(rows, "%s=%s ", sheet_text(sheet, row, 0), decimal_format(price, 0).text);
    return g_strdup(error ? error->message : rows->str);
}

static void check_cases(const char *const (*cases)[2], size_t count) {
    for (size_t i = 0; i < count; i++) {
        g_autofree char *actual = outcome(cases[i][0]);
        ck_assert_msg(g_str_has_prefix(actual, cases[i][1]), "%s gave %s", cases[i][0], actual);
    }
}

START_TEST(every_form_gives_the_same_rows) {
    static const char *const forms[] = {
        "item,unit_price\na,0.5\nb,\n",
        "\xEF\xBB\xBFPrices; \"new;\r\n;;\r\nUnit Price;THING;\r\n0,5;a;\r\n;;\r\n;b\r\n",
        "sep=|\nitem | Unit-Price | Note\n a | .5 | \"two\nlines\"\nitem|unit-price|note\nb",
        "item\tunit_price\ra\t5E-01\rb\r",
        "```csv\nitem,unit_price\n\033[32ma\033[0m,0.5\nb,\n```\n",
        "# it's a \"comment\n\"item\",\"unit_price\"\n\"# so, is this\",\n\"a\xC2\xA0\",\"$0.50\"\n\nb,\n",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(forms); i++) {
        g_autofree char *actual = outcome(forms[i]);
        ck_assert_str_eq(actual, "a=0.5 b= ");
        ck_assert(sheet_detect(span_of(forms[i]), &layout));
    }
    ck_assert(!sheet_detect(span_of("item,count\na,1\n"), &layout));
}

START_TEST(numbers_are_read_as_the_file_means_them) {
    static const char *const cases[][2] = {
        {"item;unit_price\na;1.234,50 €\nb;2.500\n", "a=1234.5 b=2500 "},
        {"item;unit_price\na;1,234.50\nb;2.500\n", "a=1234.5 b=2.5 "},
        {"item;unit_price\na;1 234,5\nb;(12)\nc;0,125\n", "a=1234.5 b=-12 c=0.125 "},
        {"item,unit_price\na,1.234\n", "a=1.234 "},
        {"item;unit_price\nchip\u00A0design;1\u00A0234,5\n", "chip design=1234.5 "},
        {"item;unit_price\na;1.234\n", "f.csv:2: unit_price \"1.234\" may have decimals or thousands"},
        {"item,unit_price\na,\"1,234\"\n", "f.csv:2: unit_price \"1,234\" may have decimals or thousands"},
        {"item;unit_price\na;1,23,4\n", "f.csv:2: unit_price \"1,23,4\" is not a number"},
        {"item;unit_price\na;1 2\n", "f.csv:2: unit_price \"1 2\" is not a number"},
        {"item;unit_price\na;5%\n", "f.csv:2: unit_price \"5%\" cannot be a percentage"},
    };
    check_cases(cases, G_N_ELEMENTS(cases));
}

START_TEST(faults_name_their_line) {
    static const char *const cases[][2] = {
        {"", "f.csv:1: found no header with the column \"item\""},
        {"Title\nitem,unit_pirce\n", "f.csv:2: found no header with the column \"unit_price\""},
        {"item,unit_price,colour\n", "f.csv:1: unknown column \"colour\""},
        {"item,thing,unit_price\n", "f.csv:1: two columns mean the same"},
        {"item,unit_price\na,1\n\"b,2\nc,3\n", "f.csv:3: a quote in this row is not closed"},
        {"item,unit_price\n\"a\nb\",1\nc,0,5\n", "f.csv:4: \"5\" stands under no heading"},
        {"item,unit_price\n,1\n", "f.csv:2: this row has no item"},
        {"item,unit_price\n#a,1\n", "f.csv:2: \"#a\" may be data or a comment"},
        {"item,unit_price\n\xBB\xAF,1\n", "f.csv:2: this is not UTF-8"},
    };
    check_cases(cases, G_N_ELEMENTS(cases));
}

START_TEST(any_text_gives_rows_or_an_error) {
    static const char *const pieces[] = {"\"", ",", ";", "\n", "\r", "#", " ", "1", ".", "(", ")", "%", "€", "e", "-"};
    g_autoptr(GRand) random = g_rand_new_with_seed(6);
    for (int round = 0; round < 2000; round++) {
        g_autoptr(GString) text = g_string_new("item;unit_price\na;");
        for (int i = g_rand_int_range(random, 0, 9); i > 0; i--)
            g_string_append(text, pieces[g_rand_int_range(random, 0, G_N_ELEMENTS(pieces))]);
        g_autofree char *actual = outcome(text->str);
        ck_assert_msg(g_str_has_prefix(actual, "a=") || g_str_has_prefix(actual, "f.csv:"), "%s", actual);
    }
}

SUITE(sheet, every_form_gives_the_same_rows, numbers_are_read_as_the_file_means_them, faults_name_their_line,
      any_text_gives_rows_or_an_error)
