/* A share tree that someone typed: a row for each account, with its parent, and for each user, with its account. */
#include "ingest/sheet.h"
#include "ingest/site/forest.h"

enum { ACCOUNT, PARENT, USER, SHARES, PARTITION, COLUMN_TOTAL };

static const SheetColumn COLUMNS[COLUMN_TOTAL] = {
    [ACCOUNT] = {"account|project|group", SHEET_REQUIRED},
    [PARENT] = {"parent|parent name|parent account"},
    [USER] = {"user|login|user name"},
    [SHARES] = {"shares|share|raw shares|fairshare", SHEET_HEADING | SHEET_NUMBER},
    [PARTITION] = {"partition"},
};
static const SheetLayout LAYOUT = {COLUMNS, COLUMN_TOTAL, false};

static bool is_root(const char *account) {
    return g_ascii_strcasecmp(account, "root") == 0;
}

static void read_row(Draft *draft, Forest *forest, const Sheet *sheet, size_t i) {
    ShareRow row = {sheet_text(sheet, i, ACCOUNT),   NULL,          sheet_text(sheet, i, USER),
                    sheet_text(sheet, i, PARTITION), SHARES_PARENT, NOT_PRINTED};
    row.parent = row.user ? NULL : sheet_text(sheet, i, PARENT);
    const char *shares = sheet_text(sheet, i, SHARES);
    if (!shares && (row.user || !is_root(row.account)))
        sheet_fail(sheet, i, &draft->fault, "the shares are missing; write a whole number or 'parent'");
    else if (shares && !span_is_like(span_of(shares), "parent"))
        sheet_count(sheet, i, SHARES, &row.shares, &draft->fault);
    if (row.shares > G_MAXUINT32)
        draft_fail(draft, sheet_line(sheet, i), "shares cannot exceed %u", G_MAXUINT32);
    forest_add_once(forest, NULL, row, sheet_line(sheet, i));
}

/* An account that appears only in its users' rows gets Slurm's default of one share. */
static void add_implied_accounts(Draft *draft, Forest *forest, const Sheet *sheet) {
    g_autoptr(GHashTable) listed = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (size_t i = 0; i < sheet_row_count(sheet); i++)
        if (!sheet_text(sheet, i, USER))
            g_hash_table_add(listed, g_ascii_strdown(sheet_text(sheet, i, ACCOUNT), -1));
    for (size_t i = 0; i < sheet_row_count(sheet); i++) {
        const char *account = sheet_text(sheet, i, ACCOUNT), *parent = sheet_text(sheet, i, PARENT);
        if (is_root(account) || !g_hash_table_add(listed, g_ascii_strdown(account, -1)))
            continue;
        const ShareRow row = {account, g_strcmp0(parent, account) ? parent : NULL, NULL, NULL, 1, NOT_PRINTED};
        forest_add(forest, NULL, row, sheet_line(sheet, i));
        sink_note(draft->sink, sheet_line(sheet, i), "account '%s' has no row of its own, so it gets 1 share", account);
    }
}

static bool detect(Span head, const ReadOptions *options G_GNUC_UNUSED) {
    return sheet_detect(head, &LAYOUT);
}

static bool read_sheet(Input *input, const ReadOptions *options G_GNUC_UNUSED, Sink *sink, GError **error) {
    g_autoptr(Sheet) sheet = sheet_read(input, &LAYOUT, error);
    if (!sheet)
        return false;
    Draft draft = draft_begin(input, sink);
    Forest *forest = forest_new(&draft, SHARES_OF_ANY);
    for (size_t i = 0; i < sheet_row_count(sheet) && !draft.fault; i++)
        read_row(&draft, forest, sheet, i);
    add_implied_accounts(&draft, forest, sheet);
    forest_finish(forest);
    return draft_finish(&draft, SLURM, error);
}

const Reader share_sheet_reader = {"shares CSV", detect, read_sheet};
