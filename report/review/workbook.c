/* SpreadsheetML, as in ECMA-376, part 1. libxlsxwriter is not used: with its temporary files, printf and thorough
 * compression, it took longer than all the other formats together. */
#include "report/review/workbook.h"

#include "core/base/zip.h"
#include "report/text/human.h"
#include "report/text/markup.h"
#include "report/text/terminal.h"

enum { WIDTH_LEAST = 10, WIDTH_MOST = 60, DAYS_1900_TO_1970 = 25569, BYTES_HELD = 64 << 10 };
enum { TEXT_MOST = 32767, NAME_MOST = 31, ROWS_MOST = 1048576 }; /* Excel's limits */

#define XML "<?xml version=\"1.0\" encoding=\"UTF-8\" standalone=\"yes\"?>\n"
#define SCHEMAS "http://schemas.openxmlformats.org/"
#define MAIN " xmlns=\"" SCHEMAS "spreadsheetml/2006/main\""
#define RELATION SCHEMAS "officeDocument/2006/relationships"
#define RELATIONS XML "<Relationships xmlns=\"" SCHEMAS "package/2006/relationships\">"
#define TYPE "application/vnd.openxmlformats-officedocument.spreadsheetml."

/* A cell's style is its place here. Numbers follow with 0 to 6 decimals, from LOOK_NUMBER. */
typedef enum {
    LOOK_TEXT,
    LOOK_HEADING,
    LOOK_MONTH,
    LOOK_DAY,
    LOOK_TIME,
    LOOK_SECONDS,
    LOOK_GIB,
    LOOK_RATIO,
    LOOK_FACTOR,
    LOOK_NUMBER
} Look;

static const char *const PATTERNS[] = {"General",          "General",    "yyyy-mm",         "yyyy-mm-dd",
                                       "yyyy-mm-dd hh:mm", "[h]:mm:ss",  "#,##0.0 \"GiB\"", "0.0%",
                                       "0.000###",         "#,##0",      "#,##0.0",         "#,##0.00",
                                       "#,##0.000",        "#,##0.0000", "#,##0.00000",     "#,##0.000000"};

typedef struct {
    const Zone *zone;
    const Language *language;
    Zip *zip;
    GString *xml;                                  /* on its way into the archive */
    GHashTable *names;                             /* of the sheets, in lower case */
    GString *sheets, *filters, *relations, *types; /* what the other parts say of each sheet */
} Workbook;

static void flush(const Workbook *workbook) {
    zip_write(workbook->zip, (Span){workbook->xml->str, workbook->xml->len});
    g_string_truncate(workbook->xml, 0);
}

/* A number as Excel holds it, unless its look is LOOK_TEXT. */
typedef struct {
    double value;
    Look look;
} SheetNumber;

static SheetNumber date_number(Time as_utc, Look look) {
    return (SheetNumber){(double)as_utc / DAY + DAYS_1900_TO_1970, look};
}

/* Text columns that hold labels of the calendar. A project that is named like a date stays text. */
static bool holds_dates(const Column *column) {
    static const char *const NAMES[] = {"hour", "day", "month", "from", "to", "runs_out", "budget_end", NULL};
    return g_strv_contains(NAMES, column->name);
}

static SheetNumber date_of_label(const char *label) {
    const size_t size = strlen(label);
    Look look = LOOK_MONTH;
    if (size == strlen("2026-11-05T14:00"))
        look = LOOK_TIME;
    else if (size == strlen("2026-11-05"))
        look = LOOK_DAY;
    else if (size != strlen("2026-11"))
        return (SheetNumber){0};
    g_autofree char *full = g_strconcat(label, &"2026-11-01T00:00:00Z"[size], NULL);
    g_autoptr(GDateTime) date = g_date_time_new_from_iso8601(full, NULL);
    return date ? date_number(g_date_time_to_unix(date), look) : (SheetNumber){0};
}

/* With as many decimals as the amount has. */
static Look money_look(const char *amount) {
    const char *point = strchr(amount, '.');
    return (Look)MIN(LOOK_NUMBER + (point ? strlen(point + 1) : 0), G_N_ELEMENTS(PATTERNS) - 1);
}

static SheetNumber number_of(const Workbook *workbook, const Table *table, size_t row, size_t index, bool is_date) {
    const ColumnType type = table_columns(table)[index].type;
    const Cell cell = table_row(table, row)[index];
    if (type == COLUMN_TEXT)
        return is_date ? date_of_label(cell.text) : (SheetNumber){0};
    const double value = table_number_at(table, row, index);
    if (isnan(value))
        return (SheetNumber){0};
    /* clang-format off */
    switch (type) {
    case COLUMN_DECIMAL: return (SheetNumber){value, money_look(cell.text)};
    case COLUMN_COUNT:   return (SheetNumber){value, LOOK_NUMBER};
    case COLUMN_SECONDS: return (SheetNumber){value / DAY, LOOK_SECONDS};
    case COLUMN_BYTES:   return (SheetNumber){value / GIB, LOOK_GIB};
    case COLUMN_TIME:    return date_number(civil_as_utc(zone_civil(workbook->zone, cell.integer)), LOOK_TIME);
    case COLUMN_RATIO:   return (SheetNumber){value, LOOK_RATIO};
    case COLUMN_FACTOR:  return (SheetNumber){value, LOOK_FACTOR};
    default:             return (SheetNumber){value, LOOK_NUMBER + 1};
    }
    /* clang-format on */
}

/* "A" to "Z", then "AA". */
static GString *append_letters(GString *xml, size_t index) {
    if (index >= 26)
        g_string_append_c(xml, (char)('A' + index / 26 - 1));
    return g_string_append_c(xml, (char)('A' + index % 26));
}

static void open_cell(GString *xml, size_t line, size_t index, Look look) {
    text_append_count(append_letters(g_string_append(xml, "<c r=\""), index), (int64_t)line);
    if (look != LOOK_TEXT)
        text_append_count(g_string_append(xml, "\" s=\""), look);
}

/* Excel never takes a string for a formula. Takes `text`. */
static void write_text(GString *xml, size_t line, size_t index, Look look, char *text) {
    if (strlen(text) > TEXT_MOST)
        *g_utf8_find_prev_char(text, text + TEXT_MOST) = '\0';
    open_cell(xml, line, index, look);
    const bool has_outer_blank = *text == ' ' || g_str_has_suffix(text, " ");
    g_string_append(xml, has_outer_blank ? "\" t=\"inlineStr\"><is><t xml:space=\"preserve\">"
                                         : "\" t=\"inlineStr\"><is><t>");
    markup_append(xml, text);
    g_string_append(xml, "</t></is></c>");
    g_free(text);
}

/* An unknown value leaves its cell empty. Days need nine decimals to tell seconds apart. */
static void write_row(const Workbook *workbook, const Table *table, size_t row, size_t line, const bool *dates) {
    GString *xml = workbook->xml;
    for (size_t i = 0; i < table_column_count(table); i++) {
        const Column *column = &table_columns(table)[i];
        const Cell cell = table_row(table, row)[i];
        if (!cell_is_known(cell, column))
            continue;
        const SheetNumber number = number_of(workbook, table, row, i, dates[i]);
        if (number.look == LOOK_TEXT) {
            write_text(xml, line, i, LOOK_TEXT, human_cell(cell, column, workbook->zone, workbook->language));
            continue;
        }
        open_cell(xml, line, i, number.look);
        markup_append_number(g_string_append(xml, "\"><v>"), number.value, number.look <= LOOK_GIB ? 9 : 6);
        g_string_append(xml, "</v></c>");
    }
}

static char *column_title(const Workbook *workbook, const Column *column) {
    return *column->title ? human_title(column, workbook->language) : g_strdup(column->name);
}

/* A number that does not fit shows as ###, so the largest decides. */
static size_t column_width(const Workbook *workbook, const Table *table, size_t index) {
    const Column *column = &table_columns(table)[index];
    g_autofree char *title = column_title(workbook, column);
    size_t width = MAX(WIDTH_LEAST, terminal_width(title) + 2);
    double largest = 1;
    for (const Label *label = column->labels; label && label->word; label++)
        width = MAX(width, terminal_width(tr(workbook->language, label->title)));
    for (size_t row = 0; row < table_row_count(table); row++) {
        const Cell cell = table_row(table, row)[index];
        if (column_holds_text(column) && cell.text)
            width = MAX(width, terminal_width(cell.text) * (column->type == COLUMN_DECIMAL ? 4 : 3) / 3);
        else if (!column_holds_text(column))
            largest = fmax(largest, fabs(table_number_at(table, row, index)));
    }
    const size_t digits =
        column->type == COLUMN_TIME ? strlen(PATTERNS[LOOK_TIME]) : (size_t)log10(largest) * 4 / 3 + strlen("-0.0");
    return MIN(MAX(width, digits) + 2, WIDTH_MOST);
}

/* Excel takes only short names, not every character, and no name twice. The caller frees it. */
static char *sheet_name(const Workbook *workbook, const char *title) {
    enum { NUMBER_ROOM = 3 };
    g_autofree char *plain = g_strdelimit(g_strdup(title), "[]:*?/\\'", ' ');
    for (int repeat = 1;; repeat++) {
        const long room = NAME_MOST - (repeat > 1 ? NUMBER_ROOM : 0);
        g_autofree char *cut = g_utf8_substring(plain, 0, MIN(g_utf8_strlen(plain, -1), room));
        g_autofree char *name = repeat > 1 ? g_strdup_printf("%s %d", cut, repeat) : g_strdup(cut);
        if (g_hash_table_add(workbook->names, g_utf8_casefold(name, -1)))
            return g_markup_escape_text(name, -1);
    }
}

static void begin_sheet(const Workbook *workbook, const char *title, const char *last_column, size_t lines) {
    g_autofree char *name = sheet_name(workbook, title);
    const guint number = g_hash_table_size(workbook->names);
    g_autofree char *path = g_strdup_printf("xl/worksheets/sheet%u.xml", number);
    g_string_append_printf(workbook->sheets, "<sheet name=\"%s\" sheetId=\"%u\" r:id=\"rId%u\"/>", name, number,
                           number);
    g_string_append_printf(
        workbook->filters,
        "<definedName name=\"_xlnm._FilterDatabase\" localSheetId=\"%u\" hidden=\"1\">'%s'!$A$1:$%s$%zu</definedName>",
        number - 1, name, last_column, lines);
    g_string_append_printf(workbook->relations,
                           "<Relationship Id=\"rId%u\" Type=\"" RELATION "/worksheet\" Target=\"%s\"/>", number,
                           path + strlen("xl/"));
    g_string_append_printf(workbook->types, "<Override PartName=\"/%s\" ContentType=\"" TYPE "worksheet+xml\"/>", path);
    zip_begin(workbook->zip, path);
    g_string_append_printf(workbook->xml,
                           XML "<worksheet" MAIN
                               "><dimension ref=\"A1:%s%zu\"/><sheetViews><sheetView workbookViewId=\"0\">"
                               "<pane ySplit=\"1\" topLeftCell=\"A2\" activePane=\"bottomLeft\" "
                               "state=\"frozen\"/><selection pane=\"bottomLeft\"/></sheetView></sheetViews>",
                           last_column, lines);
}

/* Of the rows from `first`. Returns the first that is left. */
static size_t write_sheet(const Workbook *workbook, const TitledTable *titled, size_t first) {
    const Table *table = titled->table;
    const size_t columns = table_column_count(table), lines = MIN(table_row_count(table) - first + 1, ROWS_MOST);
    g_autoptr(GString) last_column = append_letters(g_string_new(NULL), columns - 1);
    g_autofree bool *dates = g_new(bool, columns);
    GString *xml = workbook->xml;
    begin_sheet(workbook, titled->title, last_column->str, lines);
    g_string_append(xml, "<cols>");
    for (size_t i = 0; i < columns; i++) {
        g_string_append_printf(xml, "<col min=\"%zu\" max=\"%zu\" width=\"%zu\" customWidth=\"1\"/>", i + 1, i + 1,
                               column_width(workbook, table, i));
        dates[i] = holds_dates(&table_columns(table)[i]);
    }
    g_string_append(xml, "</cols><sheetData><row r=\"1\">");
    for (size_t i = 0; i < columns; i++)
        write_text(xml, 1, i, LOOK_HEADING, column_title(workbook, &table_columns(table)[i]));
    for (size_t line = 2; line <= lines; line++) {
        text_append_count(g_string_append(xml, "</row><row r=\""), (int64_t)line);
        g_string_append(xml, "\">");
        write_row(workbook, table, first++, line, dates);
        if (xml->len > BYTES_HELD)
            flush(workbook);
    }
    g_string_append_printf(xml, "</row></sheetData><autoFilter ref=\"A1:%s%zu\"/></worksheet>", last_column->str,
                           lines);
    flush(workbook);
    return first;
}

/* Takes a list of texts that ends with NULL. */
#define WRITE_PART(workbook, path, ...) write_part(workbook, path, (const char *const[]){__VA_ARGS__, NULL})
static void write_part(const Workbook *workbook, const char *path, const char *const *texts) {
    zip_begin(workbook->zip, path);
    for (; *texts; texts++)
        zip_write(workbook->zip, span_of(*texts));
}

static void write_styles(const Workbook *workbook) {
    enum { FIRST_OWN_FORMAT = 164 };
    const size_t count = G_N_ELEMENTS(PATTERNS);
    g_autoptr(GString) formats = g_string_new(NULL), looks = g_string_new(NULL);
    g_string_printf(formats, "<numFmts count=\"%zu\">", count - LOOK_MONTH);
    g_string_printf(
        looks,
        "<cellXfs count=\"%zu\"><xf numFmtId=\"0\" fontId=\"0\" fillId=\"0\" borderId=\"0\" xfId=\"0\"/>"
        "<xf numFmtId=\"0\" fontId=\"1\" fillId=\"0\" borderId=\"1\" xfId=\"0\" applyFont=\"1\" applyBorder=\"1\"/>",
        count);
    for (size_t i = LOOK_MONTH; i < count; i++) {
        g_string_append_printf(formats, "<numFmt numFmtId=\"%zu\" formatCode=\"", FIRST_OWN_FORMAT + i);
        markup_append(formats, PATTERNS[i]);
        g_string_append(formats, "\"/>");
        g_string_append_printf(
            looks, "<xf numFmtId=\"%zu\" fontId=\"0\" fillId=\"0\" borderId=\"0\" xfId=\"0\" applyNumberFormat=\"1\"/>",
            FIRST_OWN_FORMAT + i);
    }
    WRITE_PART(
        workbook, "xl/styles.xml", XML "<styleSheet" MAIN ">", formats->str,
        "</numFmts><fonts count=\"2\"><font><sz val=\"11\"/><name val=\"Calibri\"/></font>"
        "<font><b/><sz val=\"11\"/><name val=\"Calibri\"/></font></fonts><fills count=\"2\">"
        "<fill><patternFill patternType=\"none\"/></fill><fill><patternFill patternType=\"gray125\"/></fill></fills>"
        "<borders count=\"2\"><border><left/><right/><top/><bottom/><diagonal/></border><border><left/><right/><top/>"
        "<bottom style=\"thin\"><color auto=\"1\"/></bottom><diagonal/></border></borders>"
        "<cellStyleXfs count=\"1\"><xf numFmtId=\"0\" fontId=\"0\" fillId=\"0\" borderId=\"0\"/></cellStyleXfs>",
        looks->str,
        "</cellXfs><cellStyles count=\"1\"><cellStyle name=\"Normal\" xfId=\"0\" "
        "builtinId=\"0\"/></cellStyles></styleSheet>");
}

static void write_package(const Workbook *workbook) {
    write_styles(workbook);
    WRITE_PART(workbook, "xl/workbook.xml",
               XML "<workbook" MAIN " xmlns:r=\"" RELATION "\"><bookViews><workbookView/></bookViews><sheets>",
               workbook->sheets->str, "</sheets><definedNames>", workbook->filters->str, "</definedNames></workbook>");
    WRITE_PART(workbook, "xl/_rels/workbook.xml.rels", RELATIONS, workbook->relations->str,
               "<Relationship Id=\"rId0\" Type=\"" RELATION "/styles\" Target=\"styles.xml\"/></Relationships>");
    WRITE_PART(workbook, "_rels/.rels",
               RELATIONS "<Relationship Id=\"rId1\" Type=\"" RELATION
                         "/officeDocument\" Target=\"xl/workbook.xml\"/></Relationships>");
    WRITE_PART(workbook, "[Content_Types].xml",
               XML
               "<Types xmlns=\"" SCHEMAS "package/2006/content-types\">"
               "<Default Extension=\"rels\" ContentType=\"application/vnd.openxmlformats-package.relationships+xml\"/>"
               "<Default Extension=\"xml\" ContentType=\"application/xml\"/>"
               "<Override PartName=\"/xl/workbook.xml\" ContentType=\"" TYPE "sheet.main+xml\"/>"
               "<Override PartName=\"/xl/styles.xml\" ContentType=\"" TYPE "styles+xml\"/>",
               workbook->types->str, "</Types>");
}

GBytes *workbook_render(const GArray *tables, const Zone *zone, const Language *language) {
    g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GString) xml = g_string_new(NULL), sheets = g_string_new(NULL), filters = g_string_new(NULL);
    g_autoptr(GString) relations = g_string_new(NULL), types = g_string_new(NULL);
    const Workbook workbook = {zone, language, zip_new(), xml, names, sheets, filters, relations, types};
    for (guint i = 0; i < tables->len; i++) {
        const TitledTable *titled = &g_array_index(tables, TitledTable, i);
        for (size_t row = write_sheet(&workbook, titled, 0); row < table_row_count(titled->table);)
            row = write_sheet(&workbook, titled, row);
    }
    /* A workbook must have a sheet. */
    g_autoptr(Table) nothing = table_new(&(Column){"", "", COLUMN_TEXT}, 1);
    if (tables->len == 0)
        write_sheet(&workbook, &(TitledTable){NULL, (char *)"-", nothing}, 0);
    write_package(&workbook);
    return zip_finish(workbook.zip);
}
