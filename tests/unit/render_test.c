#include "report/text/render.h"
#include "tests/support/suite.h"

#include <jansson.h>

static const Column COLUMNS[] = {
    {"name", "Name", COLUMN_TEXT},
    {"jobs", "Jobs", COLUMN_COUNT},
    {"share", "Share of all", COLUMN_RATIO},
    {"start", "Start", COLUMN_TIME, COLUMN_DETAIL},
    {"amount", "Amount", COLUMN_DECIMAL, COLUMN_DETAIL},
};

static char *rendered(const Table *table, Format format) {
    g_autoptr(Zone) zone = zone_new("Asia/Shanghai", NULL);
    char *text = NULL;
    size_t size = 0;
    FILE *memory = open_memstream(&text, &size);
    render_table(table, format, zone, memory);
    ck_assert_int_eq(fclose(memory), 0);
    return text;
}

static void expect_rendered(const Table *table, Format format, const char *expected) {
    g_autofree char *text = rendered(table, format);
    ck_assert_str_eq(text, expected);
}

static void add(Table *table, const char *name, double share) {
    table_add(table, (Cell[]){{.text = name}, {.integer = 1200}, {.real = share}, {.integer = 0}, {.text = "-1.50"}});
}

static Table *sample(void) {
    Table *table = table_new(COLUMNS, G_N_ELEMENTS(COLUMNS));
    add(table, "芯片", 2.0 / 3);
    table_add(table,
              (Cell[]){{.text = NULL}, {.integer = UNKNOWN}, {.real = NAN}, {.integer = UNKNOWN}, {.text = NULL}});
    return table;
}

START_TEST(csv_and_json_hold_plain_values) {
    g_autoptr(Table) table = sample();
#define CSV "name,jobs,share,start,amount\n芯片,1200,0.666667,1970-01-01T08:00:00,-1.50\n,,,,\n"
    expect_rendered(table, FORMAT_CSV, CSV);
    g_autoptr(Zone) zone = zone_new("Asia/Shanghai", NULL);
    g_autoptr(GBytes) file = render_csv_bytes(table, 0, zone);
    ck_assert(span_is(span_of_bytes(file), "\uFEFF" CSV));
    expect_rendered(table, FORMAT_JSON,
                    "[\n {\"name\": \"芯片\", \"jobs\": 1200, \"share\": 0.666667, \"start\": \"1970-01-01T08:00:00\", "
                    "\"amount\": -1.50},\n"
                    " {\"name\": null, \"jobs\": null, \"share\": null, \"start\": null, \"amount\": null}\n]\n");
}

START_TEST(the_terminal_aligns_chinese_and_hides_controls) {
    g_autoptr(Table) table = sample();
    add(table, "a\033[2J", 1);
    table_note(table, "A note.");
    expect_rendered(table, FORMAT_TABLE,
                    "                  Share\n"
                    "Name       Jobs  of all\n"
                    "芯片      1,200   66.7%\n"
                    "-             -       -\n"
                    "a\\x1b[2J  1,200  100.0%\n"
                    "\nA note.\n");
}

START_TEST(one_long_name_does_not_widen_the_terminal_table) {
    g_autoptr(Table) table = table_new(COLUMNS, 2);
    add(table, "一二三四五六七八九十一二三四五六", 0);
    for (int i = 0; i < 5; i++)
        add(table, "a", 0);
    g_autofree char *text = rendered(table, FORMAT_TABLE);
    ck_assert_msg(strstr(text, "\n一二三四五六七八九十一二三四  1,200\n五六\n"), "%s", text);
}

START_TEST(the_terminal_folds_between_words) {
    g_autoptr(Table) table = table_new(COLUMNS, 1);
    for (int i = 0; i < 9; i++)
        table_add(table, &(Cell){i ? "x" : "#SBATCH --time=1:00:00 --mem=32G"});
    g_autofree char *text = rendered(table, FORMAT_TABLE);
    ck_assert_msg(strstr(text, "#SBATCH --time=1:00:00\n--mem=32G\nx\n"), "%s", text);
}

START_TEST(a_copy_keeps_its_rows_when_the_table_changes) {
    Table *table = table_new(COLUMNS, 1);
    table_add(table, &(Cell){"b"});
    table_add(table, &(Cell){"a"});
    g_autoptr(Table) copy = table_copy(table), renamed = table_copy(table);
    table_sort(table, "name", SMALLEST_FIRST);
    table_set_text(renamed, 0, "name", "c");
    expect_rendered(table, FORMAT_CSV, "name\na\nb\n");
    table_free(table);
    expect_rendered(copy, FORMAT_CSV, "name\nb\na\n");
    expect_rendered(renamed, FORMAT_CSV, "name\nc\na\n");
}

START_TEST(the_terminal_draws_trees) {
    const Column columns[] = {{"account", "Account", COLUMN_TEXT, COLUMN_BRANCH},
                              {"depth", "Depth", COLUMN_COUNT, COLUMN_DEPTH | COLUMN_DETAIL}};
    g_autoptr(Table) table = table_new(columns, 2);
    const char *const names[] = {"root", "a", "a1", "a2", "b", "b1"};
    const int depths[] = {0, 1, 2, 2, 1, 2};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
        table_add(table, (Cell[]){{.text = names[i]}, {.integer = depths[i]}});
    expect_rendered(table, FORMAT_TABLE, "Account\nroot\n├─a\n│ ├─a1\n│ └─a2\n└─b\n  └─b1\n");
}

START_TEST(csv_text_stays_text) {
    const char *const cases[][2] = {
        {"=1+1", "'=1+1"},
        {"+1", "'+1"},
        {"-1", "'-1"},
        {"@A1", "'@A1"},
        {" =1", "\"' =1\""},
        {"＝1", "'＝1"},
        {"a,\"b\"", "\"a,\"\"b\"\"\""},
        {"a\nb", "\"a\nb\""},
        {"a;=1", "\"a;=1\""},
        {"a=1", "a=1"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Table) table = table_new(COLUMNS, 1);
        table_add(table, &(Cell){.text = cases[i][0]});
        g_autofree char *expected = g_strdup_printf("name\n%s\n", cases[i][1]);
        expect_rendered(table, FORMAT_CSV, expected);
    }
}

START_TEST(any_text_and_number_survives_json) {
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int round = 0; round < 300; round++) {
        g_autoptr(Table) table = table_new(COLUMNS, G_N_ELEMENTS(COLUMNS));
        g_autoptr(GString) name = g_string_new("");
        for (int i = 0; i < round % 9; i++)
            g_string_append_unichar(name, g_rand_int_range(random, 1, round % 2 ? 0x80 : 0xD000));
        const double number = g_rand_double_range(random, -1, 1) * pow(10, round % 16 - 4);
        add(table, name->str, number);
        add(table, "", INFINITY);
        g_autofree char *text = rendered(table, FORMAT_JSON);
        json_t *rows = json_loads(text, 0, NULL);
        ck_assert_str_eq(json_string_value(json_object_get(json_array_get(rows, 0), "name")), name->str);
        ck_assert_double_eq_tol(json_real_value(json_object_get(json_array_get(rows, 0), "share")), number,
                                6e-7 + fabs(number) * 1e-15);
        ck_assert_str_eq(json_string_value(json_object_get(json_array_get(rows, 1), "share")), "inf");
        json_decref(rows);
    }
}

SUITE(render, the_terminal_folds_between_words, a_copy_keeps_its_rows_when_the_table_changes,
      csv_and_json_hold_plain_values, the_terminal_aligns_chinese_and_hides_controls, the_terminal_draws_trees,
      one_long_name_does_not_widen_the_terminal_table, csv_text_stays_text, any_text_and_number_survives_json)
