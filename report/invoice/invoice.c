#include "report/invoice/invoice.h"

#include "report/document/document.h"
#include "report/document/pdf/pdf.h"
#include "report/invoice/words.h"
#include "report/text/human.h"

typedef struct {
    const Invoice *invoice;
    const Settings *settings;
    const Zone *zone;
    const Language *language;
    Document *document;
    GStringChunk *text; /* holds what format() makes */
} InvoicePage;

G_GNUC_PRINTF(2, 3) static const char *format(const InvoicePage *page, const char *pattern, ...) {
    va_list arguments;
    va_start(arguments, pattern);
    g_autofree char *text = g_strdup_vprintf(pattern, arguments);
    va_end(arguments);
    return g_string_chunk_insert(page->text, text);
}

/* Frees `text`, and gives a copy that lasts as long as the page. */
static const char *keep(const InvoicePage *page, char *text) {
    const char *copy = g_string_chunk_insert(page->text, text);
    g_free(text);
    return copy;
}

static const char *money(const InvoicePage *page, Decimal amount) {
    return keep(page, billing_money_text(amount, page->invoice->currency, page->invoice->decimals));
}

/* NULL if there are several, which get a table. */
static const char *only_fund(const Invoice *invoice) {
    if (invoice->funds->len == 0)
        return invoice->payer.fund_code;
    return invoice->funds->len == 1 ? g_array_index(invoice->funds, FundShare, 0).code : NULL;
}

static void draw_parties(const InvoicePage *page) {
    const Invoice *invoice = page->invoice;
    const Language *language = page->language;
    const Payer *payer = &invoice->payer;
    g_auto(GStrv) issuer_lines = billing_setting_lines(page->settings, "billing.issuer");
    g_autofree char *issuer = g_strjoinv("\n", issuer_lines);
    g_autoptr(GString) recipient = g_string_new(payer->name ? payer->name : payer->id);
    const char *const more[] = {payer->leader, payer->address, payer->email};
    for (size_t i = 0; i < G_N_ELEMENTS(more); i++)
        if (more[i])
            g_string_append_printf(recipient, "\n%s", more[i]);
    const Human date = human_date(invoice->date, page->zone), due = human_date(invoice->due, page->zone);
    const Human period = human_period(invoice->period, page->zone, language);
    Figure facts[] = {
        {tr(language, "Issued by"), issuer},
        {tr(language, "Billed to"), recipient->str},
        {tr(language, "Project"), payer->id},
        {tr(language, "Fund code"), only_fund(invoice)},
        {tr(language, "Cancels invoice"), invoice->cancels},
        {tr(language, "Replaces invoice"), invoice->replaces},
        {tr(language, "Period"), format(page, "%s (%s)", period.text, zone_name(page->zone))},
        {tr(language, "Date"), date.text},
        {tr(language, "Due"), invoice->due == UNKNOWN || invoice->total <= 0 ? NULL : due.text},
    };
    size_t kept = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(facts); i++)
        if (facts[i].value && *facts[i].value)
            facts[kept++] = facts[i];
    document_facts(page->document, facts, kept, FACTS_LEFT);
}

static const char *usage_text(const InvoicePage *page, const Line *line) {
    const Language *language = page->language;
    Span name = span_of(line->resource);
    const char *text = keep(page, billing_resource_text(line->resource, language));
    if (line->reserved && span_take(&name, "license:"))
        text = format(page, tr(language, "Licence-hours reserved, %s"), name.at);
    if (line->reason)
        text = format(page, tr(language, "%s, unused in reservation %s"), text, line->reason);
    if (line->qos)
        text = format(page, tr(language, "%s, QOS %s"), text, line->qos);
    if (line->price_from > 0)
        text = format(page, tr(language, "%s, from %s"), text, human_date(line->price_from, page->zone).text);
    if (line->kind == ITEM_PREPAID_HOURS)
        text = format(page, tr(language, "Prepaid: %s"), text);
    return line->amount == NO_DECIMAL ? format(page, tr(language, "%s (not charged)"), text) : text;
}

static const char *description(const InvoicePage *page, const Line *line) {
    if (line->kind == ITEM_DISCOUNT)
        return format(page, tr(page->language, "Discount, %s%%"), decimal_format(line->price, 0).text);
    if (line->kind == ITEM_WRITTEN_OFF)
        return tr(page->language, "Set against what was written off");
    const char *text = tr(page->language, "Paid from allocations");
    if (line->kind == ITEM_ONE_OFF)
        text = format(page, "%s (%s)", line->reason, line->id);
    else if (line->kind != ITEM_PREPAID_MONEY)
        text = usage_text(page, line);
    return line->project && line->project != line->payer ? format(page, "%s: %s", line->project, text) : text;
}

/* As few decimals, from 2, as let a reader multiply the quantity by the rate and arrive at the amount. An adjustment is
 * the difference of two rounded amounts, so no number of decimals need do that for it. */
static int quantity_places(const Invoice *invoice) {
    enum { MOST = 6 };
    int places = 2;
    for (size_t i = 0; i < invoice->shown->len; i++) {
        const Line *line = &g_array_index(invoice->shown, Line, i);
        while (line_multiplies_out(line, MOST, invoice->decimals) &&
               !line_multiplies_out(line, places, invoice->decimals))
            places++;
    }
    return places;
}

/* These stand among the totals. */
static bool is_total(const Line *line) {
    return line->kind == ITEM_TAX || (line->kind == ITEM_PREPAID_MONEY && !line->adjustment);
}

static bool same_group(const Line *a, const Line *b) {
    return !is_total(b) && a->adjustment == b->adjustment && a->period.from == b->period.from &&
           (a->kind == ITEM_ONE_OFF) == (b->kind == ITEM_ONE_OFF);
}

#define INVOICE_LINE_COLUMNS(COLUMN)                                                                                   \
    COLUMN(TEXT, "description", N_("Description"), text)                                                               \
    COLUMN(TEXT, "cluster", N_("Cluster"), is_counted ? line->cluster : "")                                            \
    COLUMN(TEXT, "queue", N_("Queue"), is_counted ? line->queue : "")                                                  \
    COLUMN(DECIMAL, "quantity", N_("Quantity"), is_counted ? DECIMAL_TEXT(hours, places) : "")                         \
    COLUMN(DECIMAL, "rate", N_("Unit price"), is_counted ? DECIMAL_TEXT(line->price, page->invoice->decimals) : "")    \
    COLUMN(DECIMAL, "amount", N_("Amount"), DECIMAL_TEXT(line->amount, page->invoice->decimals))

static void add_line(const InvoicePage *page, Table *table, const Line *line, const char *text, int places) {
    const bool is_counted = line->quantity != 0;
    const Decimal exact = is_counted ? line_hours(line) : NO_DECIMAL;
    const Decimal hours = exact == NO_DECIMAL ? exact : decimal_round(exact, places);
    TABLE_ADD(table, INVOICE_LINE_COLUMNS);
}

static const char *group_heading(const InvoicePage *page, const Line *head) {
    const Human period = human_period(head->period, page->zone, page->language);
    if (head->kind == ITEM_ONE_OFF)
        return tr(page->language, "Credits and other charges");
    if (head->brought_forward)
        return format(page, tr(page->language, "Brought forward from %s"), period.text);
    if (head->adjustment)
        return format(page, tr(page->language, "Adjustment to %s"), period.text);
    return format(page, tr(page->language, "Usage in %s"), period.text);
}

/* Draws the lines from `first` that stand under the heading of `head`, and returns the index after them. */
static size_t draw_group(const InvoicePage *page, const Line *head, size_t first, size_t free_lines, int places) {
    const GArray *lines = page->invoice->shown;
    g_autoptr(Table) table = TABLE_NEW(INVOICE_LINE_COLUMNS);
    bool has_quantities = false;
    size_t next = first;
    for (; next < lines->len && same_group(head, &g_array_index(lines, Line, next)); next++) {
        const Line *line = &g_array_index(lines, Line, next);
        add_line(page, table, line, description(page, line), places);
        has_quantities |= line->quantity != 0;
    }
    if (free_lines > 0)
        add_line(page, table, &(Line){0},
                 format(page, tr(page->language, "%s lines that are free or round to nothing"),
                        human_count((int64_t)free_lines).text),
                 places);
    if (table_row_count(table) == 0)
        return next;
    const char *columns = "description,cluster,queue,quantity,rate,amount";
    if (head->kind == ITEM_ONE_OFF || !has_quantities)
        columns = has_quantities ? "description,quantity,rate,amount" : "description,amount";
    document_heading(page->document, 2, group_heading(page, head));
    document_table(page->document, table, columns, 0);
    return next;
}

static void draw_lines(const InvoicePage *page) {
    const Invoice *invoice = page->invoice;
    const int places = quantity_places(invoice);
    size_t next = draw_group(page, &(Line){.period = invoice->period}, 0, invoice->free_lines, places);
    while (next < invoice->shown->len && !is_total(&g_array_index(invoice->shown, Line, next)))
        next = draw_group(page, &g_array_index(invoice->shown, Line, next), next, 0, places);
}

static void draw_totals(const InvoicePage *page) {
    const Invoice *invoice = page->invoice;
    const Language *language = page->language;
    const char *name = settings_text(page->settings, "billing.tax_name");
    g_autoptr(GArray) totals = g_array_new(false, false, sizeof(Figure));
    for (size_t i = 0; i < invoice->shown->len; i++) {
        const Line *line = &g_array_index(invoice->shown, Line, i);
        if (!is_total(line))
            continue;
        const Figure subtotal = {tr(language, "Subtotal"), money(page, invoice->net)};
        Figure figure = {.value = money(page, line->amount)};
        if (line->kind == ITEM_TAX) {
            g_array_append_val(totals, subtotal);
            figure.label =
                format(page, "%s %s%%", name ? name : tr(language, "Tax"), decimal_format(line->price, 0).text);
        } else {
            figure.label = description(page, line);
        }
        g_array_append_val(totals, figure);
    }
    const Figure total = {invoice->total < 0 ? tr(language, "Total, in your favour") : tr(language, "Total"),
                          money(page, invoice->total)};
    g_array_append_val(totals, total);
    document_facts(page->document, &g_array_index(totals, Figure, 0), totals->len, FACTS_TOTALS);
}

static void draw_remarks(const InvoicePage *page) {
    const Invoice *invoice = page->invoice;
    const Language *language = page->language;
    g_auto(GStrv) terms = billing_setting_lines(page->settings, "billing.payment_terms");
    for (char **line = terms; *line && !invoice->cancels; line++)
        document_paragraph(page->document, "%s", *line);
    if (invoice->runs_with_suspension > 0)
        document_paragraph(page->document,
                           tr(language, "The scheduler's records of %s of these runs do not say whether they were "
                                        "suspended, so any suspended time could not be left out."),
                           human_count(invoice->runs_with_suspension).text);
}

#define FUND_COLUMNS(COLUMN)                                                                                           \
    COLUMN(TEXT, "fund", N_("Fund code"), share->code)                                                                 \
    COLUMN(DECIMAL, "total", N_("Total"), DECIMAL_TEXT(share->total, page->invoice->decimals))

static void draw_funds(const InvoicePage *page) {
    const GArray *funds = page->invoice->funds;
    if (funds->len < 2)
        return;
    g_autoptr(Table) table = TABLE_NEW(FUND_COLUMNS);
    for (guint i = 0; i < funds->len; i++) {
        const FundShare *share = &g_array_index(funds, FundShare, i);
        TABLE_ADD(table, FUND_COLUMNS);
    }
    document_heading(page->document, 2, tr(page->language, "Total by fund"));
    document_table(page->document, table, "fund,total", 0);
}

static void draw_balances(const InvoicePage *page) {
    const Invoice *invoice = page->invoice;
    if (invoice->balances->len == 0)
        return;
    bool names_projects = false;
    for (guint i = 0; i < invoice->balances->len; i++)
        names_projects |= g_array_index(invoice->balances, Balance, i).name != invoice->payer.id;
    g_autoptr(Table) table =
        billing_balances_table(invoice->balances, invoice->currency, invoice->decimals, page->zone, page->language);
    document_heading(page->document, 2, tr(page->language, "Allocations at the end of this period, before tax"));
    document_table(page->document, table,
                   names_projects ? "project,allocation,last,amount,recent,used,left"
                                  : "allocation,last,amount,recent,used,left",
                   0);
}

static bool invoice_adjusts(const Invoice *invoice) {
    for (size_t i = 0; i < invoice->lines->len; i++)
        if (g_array_index(invoice->lines, Line, i).adjustment)
            return true;
    return false;
}

#define USER_COLUMNS(COLUMN)                                                                                           \
    COLUMN(TEXT, "user", N_("User"), share->user)                                                                      \
    COLUMN(DECIMAL, "cpu", N_("CPU-hours"), DECIMAL_TEXT(decimal_round(share->cpu_hours, 2), 2))                       \
    COLUMN(DECIMAL, "gpu", N_("GPU-hours"), DECIMAL_TEXT(decimal_round(share->gpu_hours, 2), 2))                       \
    COLUMN(DECIMAL, "amount", N_("Amount"), DECIMAL_TEXT(share->amount, invoice->decimals))

static void draw_users(const InvoicePage *page) {
    const Invoice *invoice = page->invoice;
    g_autoptr(Table) table = TABLE_NEW(USER_COLUMNS);
    bool gpus = false;
    for (size_t i = 0; i < invoice->users->len; i++) {
        const UserShare *share = &g_array_index(invoice->users, UserShare, i);
        gpus = gpus || share->gpu_hours > 0;
        TABLE_ADD(table, USER_COLUMNS);
    }
    if (invoice->users->len) {
        document_heading(page->document, 2, tr(page->language, "Usage by user"));
        document_table(page->document, table, gpus ? "user,cpu,gpu,amount" : "user,cpu,amount", 0);
        document_note(page->document, "%s",
                      tr(page->language, "Amounts by user are before discount and tax, and are rounded one by one. The "
                                         "CSV file beside this invoice lists every run."));
    }
    if (invoice_adjusts(invoice) && !invoice->cancels)
        document_note(
            page->document, "%s",
            tr(page->language,
               "Each adjusted period has a CSV file of its own, which lists all its runs as they are now known."));
    if (invoice->cpu_hours.imported > 0)
        document_note(page->document, "%s",
                      keep(page, billing_reconciliation_text(&invoice->cpu_hours, page->language)));
}

GBytes *invoice_render(const Invoice *invoice, const Settings *settings, const Zone *zone, const Language *language,
                       GError **error) {
    g_autoptr(GStringChunk) text = g_string_chunk_new(4096);
    InvoicePage page = {invoice, settings, zone, language, NULL, text};
    const char *kind = invoice->cancels ? tr(language, "Credit note") : tr(language, "Invoice");
    const char *title = invoice->number ? format(&page, "%s %s", kind, invoice->number)
                                        : format(&page, tr(language, "%s: draft, not for payment"), kind);
    g_autoptr(Document) document = page.document = document_new(title, settings, zone, language);
    document_title(document, title, invoice->payer.name ? invoice->payer.name : invoice->payer.id);
    draw_parties(&page);
    draw_lines(&page);
    draw_totals(&page);
    draw_funds(&page);
    draw_remarks(&page);
    draw_balances(&page);
    draw_users(&page);
    return pdf_render(document, error);
}
