#include "ingest/lists/list_cells.h"

enum { PROJECT, CLUSTER, USER, PAYER };
/* The columns from here on describe the payer. */
enum { NAME = PAYER + 1, LEADER, EMAIL, ADDRESS, FUND, DISCOUNT, TAX, BUDGET, START, END, BILLABLE, COUNT };

static const SheetColumn columns[] = {
    [PROJECT] = {HEADING_PROJECT, SHEET_HEADING},
    [CLUSTER] = {HEADING_CLUSTER},
    [USER] = {"user|login|用户|使用者"},
    [PAYER] = {HEADING_PAYER},
    [NAME] = {"name|display name|名称|名稱"},
    [LEADER] = {"leader|pi|负责人|負責人"},
    [EMAIL] = {"email|mail|email address|邮箱|电子邮件|電子郵件"},
    [ADDRESS] = {"address|地址"},
    [FUND] = {HEADING_FUND},
    [DISCOUNT] = {"discount|优惠|折扣", SHEET_NUMBER},
    [TAX] = {"tax_percent|tax|tax rate|税率|稅率", SHEET_NUMBER},
    [BUDGET] = {"budget|预算|預算", SHEET_NUMBER},
    [START] = {"budget_start|起始日期"},
    [END] = {"budget_end|截止日期"},
    [BILLABLE] = {"billable|计费|計費"},
};
static const SheetLayout layout = {columns, COUNT, false};

static bool read_budget(const Sheet *sheet, const size_t *rows, const Zone *zone, Payer *payer, GError **error) {
    if (!sheet_decimal(sheet, rows[BUDGET], BUDGET, &payer->budget, error))
        return false;
    if (payer->budget != NO_DECIMAL && payer->budget < 0)
        return sheet_fail_cell(sheet, rows[BUDGET], BUDGET, "is negative", error);
    return list_days(sheet, rows[START], START, rows[END], END, zone, &payer->budget_period, error);
}

/* `rows` says, for each column, which of the payer's rows gives it. */
static bool read_payer(const Sheet *sheet, const size_t *rows, const Zone *zone, ProjectList *list, Payer *payer,
                       GError **error) {
    const char **const texts[] = {&payer->name, &payer->leader, &payer->email, &payer->address, &payer->fund_code};
    for (size_t column = NAME; column <= FUND; column++)
        *texts[column - NAME] = project_list_keep(list, sheet_text(sheet, rows[column], column));
    if (!sheet_has(sheet, EMAIL) && payer->address && strchr(payer->address, '@') && !strchr(payer->address, ' '))
        payer->email = g_steal_pointer(&payer->address);
    if (!sheet_percent(sheet, rows[DISCOUNT], DISCOUNT, &payer->discount, error) ||
        !sheet_percent(sheet, rows[TAX], TAX, &payer->tax_percent, error))
        return false;
    payer->discount = MAX(payer->discount, 0);
    return read_budget(sheet, rows, zone, payer, error) &&
           sheet_switch(sheet, rows[BILLABLE], BILLABLE, &payer->billable, error);
}

/* A payer's details may stand on any of its rows, but those rows must not disagree. */
static bool merge_row(const Sheet *sheet, size_t row, size_t *rows, GError **error) {
    for (size_t column = NAME; column < COUNT; column++) {
        const char *text = sheet_text(sheet, row, column);
        const char *known = rows[column] == SIZE_MAX ? NULL : sheet_text(sheet, rows[column], column);
        if (!known) {
            rows[column] = row;
        } else if (text && strcmp(text, known) != 0) {
            g_autofree char *problem = g_strdup_printf("differs from line %" G_GINT64_FORMAT
                                                       ", which has the same payer; change one, or the payer",
                                                       sheet_line(sheet, rows[column]));
            return sheet_fail_cell(sheet, row, column, problem, error);
        }
    }
    return true;
}

/* A row with a user and no project is for all that user's projects. */
static Payer *add_row(const Sheet *sheet, size_t row, size_t levels, ProjectList *list, GError **error) {
    Membership member = {sheet_text(sheet, row, CLUSTER), sheet_text(sheet, row, PROJECT), sheet_text(sheet, row, USER),
                         .line = sheet_line(sheet, row)};
    const char *id = sheet_text(sheet, row, PAYER);
    if (!member.project && !member.user) {
        sheet_fail(sheet, row, error, "project is empty; a row needs a project or a user");
        return NULL;
    }
    if (!member.project)
        member.project = "*";
    if (!id && (member.user || membership_is_pattern(&member))) {
        sheet_fail(sheet, row, error, "a row with a user or a pattern needs a payer");
        return NULL;
    }
    for (size_t level = 0; level < MIN(levels, LEVELS_MAX); level++)
        member.levels[level] = sheet_text(sheet, row, COUNT + level);
    Payer *payer = project_list_add(list, member, id ? id : member.project);
    if (!payer)
        sheet_fail_cell(sheet, row, member.user ? USER : PROJECT, "is listed twice", error);
    return payer;
}

static bool read_rows(const Sheet *sheet, const Zone *zone, size_t levels, ProjectList *list, GError **error) {
    g_autoptr(GHashTable) rows_of = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    for (size_t row = 0; row < sheet_row_count(sheet); row++) {
        Payer *payer = add_row(sheet, row, levels, list, error);
        if (!payer)
            return false;
        size_t *rows = g_hash_table_lookup(rows_of, payer);
        if (!rows) {
            rows = memset(g_new(size_t, COUNT), 0xff, COUNT * sizeof *rows);
            g_hash_table_insert(rows_of, payer, rows);
        }
        if (!merge_row(sheet, row, rows, error) || !read_payer(sheet, rows, zone, list, payer, error))
            return false;
    }
    return true;
}

ProjectList *project_list_read(const ListFile *file, char *const *levels, GError **error) {
    g_autofree SheetLayout *with_levels = sheet_layout_extend(&layout, levels);
    g_autoptr(Sheet) sheet = sheet_open(file->path, file->encoding, with_levels, error);
    g_autoptr(ProjectList) list = project_list_new();
    return sheet && read_rows(sheet, file->zone, with_levels->count - COUNT, list, error) ? g_steal_pointer(&list)
                                                                                          : NULL;
}
