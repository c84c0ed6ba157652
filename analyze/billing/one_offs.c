#include "analyze/billing/one_offs.h"

#include "analyze/billing/lines.h"
#include "core/money/renewal.h"

/* The last invoice that had a one-off. */
typedef struct {
    Line line; /* of all its funds together */
    const char *number, *currency;
    bool rebilled;
    bool listed; /* the credits list still has it */
} AppliedOneOff;

typedef struct {
    const BillHistory *history;
    Period period;
    GHashTable *projects; /* a set: those that have run */
    GHashTable *applied;  /* an id to its AppliedOneOff; NULL if all rows are wanted */
    GArray *lines;
} OneOffListing;

static OneOffListing listing_begin(const BillHistory *history, Period period) {
    const OneOffListing listing = {history, period, g_hash_table_new(g_str_hash, g_str_equal), .lines = lines_new()};
    const GPtrArray *owners = runs_owners(history->scope->runs);
    for (guint i = 0; history->tariff->credits->len && i < owners->len; i++)
        if (((const Owner *)owners->pdata[i])->project)
            g_hash_table_add(listing.projects, (void *)((const Owner *)owners->pdata[i])->project);
    return listing;
}

static void listing_clear(OneOffListing *listing) {
    g_hash_table_unref(listing->projects);
    g_clear_pointer(&listing->applied, g_hash_table_unref);
    g_clear_pointer(&listing->lines, g_array_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(OneOffListing, listing_clear)

static GHashTable *applied_by_id(const GArray *issued) {
    GHashTable *applied = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    for (guint i = 0; i < issued->len; i++) {
        const IssuedLine *part = &g_array_index(issued, IssuedLine, i);
        AppliedOneOff *one_off = g_hash_table_lookup(applied, part->line.id);
        if (one_off && one_off->number == part->number) {
            one_off->line.quantity += part->line.quantity;
            one_off->line.amount += part->line.amount;
        } else if (!one_off || one_off->rebilled) {
            one_off = g_new(AppliedOneOff, 1);
            *one_off = (AppliedOneOff){part->line, part->number, part->currency, part->rebilled};
            one_off->line.fund = NULL;
            g_hash_table_insert(applied, (void *)part->line.id, one_off);
        }
    }
    return applied;
}

static const char *payer_of(const OneOffListing *listing, const Credit *credit, GError **error) {
    const Tariff *tariff = listing->history->tariff;
    bool several;
    const char *payer = tariff_payer_of(tariff, credit->project, &several);
    const bool is_a_guess = !project_list_payer(tariff->terms.projects, credit->project) &&
                            !project_list_named(tariff->terms.projects, credit->project);
    if (several)
        fail(error, "%s: project \"%s\" has several payers; name the payer", credit->place, credit->project);
    else if (!payer || (is_a_guess && !g_hash_table_contains(listing->projects, credit->project)))
        fail(error, "%s: project \"%s\" is not known; correct it, or put it on the project list", credit->place,
             credit->project);
    else
        return payer;
    return NULL;
}

static bool price_quantity(const OneOffListing *listing, const Credit *credit, Line *line, GError **error) {
    const Owner owner = {&(Cluster){.name = credit->cluster}, .project = credit->project};
    const Rate *rate = prices_rate(listing->history->tariff->terms.rates, &owner, credit->resource, line->date);
    if (!rate)
        return fail(error, "%s: the rate card has no price for %s on that date", credit->place, credit->resource);
    line->resource = credit->resource;
    line->price = rate->price;
    line->quantity = quantity_of_hours(credit->resource, credit->quantity);
    line->amount = decimal_scale(rate->price, credit->quantity, DECIMAL_ONE, listing->history->tariff->terms.decimals);
    return true;
}

static bool add_line(const OneOffListing *listing, const Credit *credit, const char *id, Time date, GError **error) {
    const int decimals = listing->history->tariff->terms.decimals;
    g_autofree char *with_job = credit->job ? g_strdup_printf("%s [%s]", credit->reason, credit->job) : NULL;
    Line line = {.kind = ITEM_ONE_OFF,
                 .payer = payer_of(listing, credit, error),
                 .period = listing->period,
                 .project = credit->project,
                 .resource = g_intern_string(credit->amount < 0 ? "credit" : "charge"),
                 .id = id,
                 .reason = with_job ? g_intern_string(with_job) : credit->reason,
                 .date = date,
                 .price = NO_DECIMAL,
                 .amount = credit->amount};
    if (!line.payer || (credit->resource && !price_quantity(listing, credit, &line, error)))
        return false;
    if (decimal_round(line.amount, decimals) != line.amount)
        return fail(error, "%s: the amount has more than the currency's %d decimals", credit->place, decimals);
    g_array_append_val(listing->lines, line);
    return true;
}

/* A row that recurs is named by its month, so that a new amount or day holds from the next time on. */
static const char *occurrence_id(const Credit *credit, Time date, const Zone *zone) {
    char month[TIME_TEXT_SIZE];
    if (!credit->every)
        return credit->id;
    g_autofree char *id = g_strconcat(credit->id, "/", calendar_label(zone, BY_MONTH, date, month), NULL);
    return g_intern_string(id);
}

static bool is_unchanged(const Credit *credit, const Line *applied) {
    if (credit->project != applied->project)
        return false;
    if (credit->resource)
        return credit->resource == applied->resource &&
               quantity_of_hours(credit->resource, credit->quantity) == applied->quantity;
    return credit->amount == applied->amount;
}

static bool add_row(const OneOffListing *listing, const Credit *credit, Period dates, GError **error) {
    const Zone *zone = listing->history->scope->zone;
    Time date = credit->date;
    for (int count = 1; date < credit->until; count++) {
        const char *id = occurrence_id(credit, date, zone);
        AppliedOneOff *applied = listing->applied ? g_hash_table_lookup(listing->applied, id) : NULL;
        const bool stands = applied && !applied->rebilled;
        if (applied)
            applied->listed = true;
        if (stands && !credit->every && !is_unchanged(credit, &applied->line))
            return fail(error, "%s: id \"%s\" is on invoice %s with another project or amount; give this row a new id",
                        credit->place, id, applied->number ? applied->number : "lines that came to nothing");
        const bool is_due = date < dates.to && (date >= dates.from || applied);
        if (!stands && is_due && !credit_is_of_job(credit) && !add_line(listing, credit, id, date, error))
            return false;
        if (!credit->every || date >= dates.to)
            break;
        date = renewal_date(zone, credit->date, count * credit->every);
    }
    return true;
}

static bool add_rows(const OneOffListing *listing, Period dates, GError **error) {
    const GArray *credits = listing->history->tariff->credits;
    for (guint i = 0; i < credits->len; i++)
        if (!add_row(listing, &g_array_index(credits, Credit, i), dates, error))
            return false;
    return true;
}

GArray *one_offs_dated(const BillHistory *history, Period dates, Period period, GError **error) {
    g_auto(OneOffListing) listing = listing_begin(history, period);
    if (!add_rows(&listing, dates, error))
        return NULL;
    lines_sort(listing.lines);
    return g_steal_pointer(&listing.lines);
}

/* Sites tidy old rows away, so a row that is gone does not mean that the charge is. */
static void add_those_no_longer_listed(BillHistory *history, const OneOffListing *listing) {
    for (guint i = 0; i < history->one_offs->len; i++) {
        AppliedOneOff *applied =
            g_hash_table_lookup(listing->applied, g_array_index(history->one_offs, IssuedLine, i).line.id);
        if (!applied->rebilled || applied->listed || applied->line.date >= listing->period.to)
            continue;
        applied->listed = true;
        Line line = applied->line;
        const char *payer = tariff_payer_of(history->tariff, line.project, &(bool){false});
        line.payer = payer ? payer : line.payer;
        line.period = listing->period;
        const bool is_chargeable = currency_continues(applied->currency, history->tariff->terms.currency);
        if (is_chargeable)
            g_array_append_val(listing->lines, line);
        const char *format = is_chargeable ? N_("\"%s\" is no longer on the credits list, and %s was cancelled. It is "
                                                "due again as it was. To drop it, list it with an amount of 0.")
                                           : N_("\"%s\" is no longer on the credits list, and %s was cancelled. It was "
                                                "in another currency, so it is not charged until it is listed again.");
        if (!filter_is_personal(history->scope->filter))
            bill_history_note(history, format, line.id, applied->number);
    }
}

static void note_early_rows(BillHistory *history, const OneOffListing *listing, Time start) {
    const GArray *credits = history->tariff->credits;
    for (guint i = 0; i < credits->len && !filter_is_personal(history->scope->filter); i++) {
        const Credit *credit = &g_array_index(credits, Credit, i);
        if (credit->date < start && !credit->every && !credit_is_of_job(credit) &&
            !g_hash_table_contains(listing->applied, credit->id))
            bill_history_note(
                history,
                "%s: \"%s\" is left out, because it is dated before the first invoiced period. A later date "
                "applies it.",
                credit->place, credit->id);
    }
}

GArray *one_offs_due(BillHistory *history, Period period, GError **error) {
    g_auto(OneOffListing) listing = listing_begin(history, period);
    listing.applied = applied_by_id(history->one_offs);
    const IssuedPeriod *first = periods_overlapping(history->issued, (Period){0, period.from});
    const Period dates = {first ? first->period.from : period.from, period.to};
    if (!add_rows(&listing, dates, error))
        return NULL;
    add_those_no_longer_listed(history, &listing);
    note_early_rows(history, &listing, dates.from);
    lines_sort(listing.lines);
    return g_steal_pointer(&listing.lines);
}

GArray *one_offs_left_out(const BillHistory *history, Time start) {
    g_auto(OneOffListing) listing = listing_begin(history, (Period){0, start});
    g_autoptr(GHashTable) applied = applied_by_id(history->one_offs);
    for (guint i = 0; i < history->tariff->credits->len; i++)
        add_row(&listing, &g_array_index(history->tariff->credits, Credit, i), listing.period, NULL);
    for (guint i = listing.lines->len; i-- > 0;)
        if (g_hash_table_contains(applied, g_array_index(listing.lines, Line, i).id))
            g_array_remove_index(listing.lines, i);
    return g_steal_pointer(&listing.lines);
}

GArray *one_offs_standing(const GArray *settled) {
    LineSums *sums = line_sums_new();
    for (guint i = 0; i < settled->len; i++) {
        Line line = g_array_index(settled, IssuedLine, i).line;
        line.fund = NULL;
        if (line.kind == ITEM_ONE_OFF)
            line_sums_add(sums, line);
    }
    return line_sums_finish(sums);
}
