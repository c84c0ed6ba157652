#include "analyze/billing/objections.h"

#include "analyze/billing/names.h"
#include "core/base/multimap.h"
#include "sql/imports/imports.h"

const char *const objection_names[] = {"unpriced", "unknown", "names",      "funds", "changed",
                                       "rejects",  "gaps",    "unfinished", NULL};

static void objection_clear(void *objection) {
    g_free(((Objection *)objection)->text);
}

Objection *objections_add(GArray *objections, ObjectionKind kind, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    Objection objection = {kind, g_strdup_vprintf(format, arguments)};
    va_end(arguments);
    objection.record = objection.text;
    g_array_append_val(objections, objection);
    return &g_array_index(objections, Objection, objections->len - 1);
}

enum { PLACES_SHOWN = 5 };

/* "cpu on alpha/newgpu, gpu on alpha/newgpu": where the lines with that doubt are. NULL if there are none. */
static char *doubtful_places(const Bill *bill, Doubt doubt, bool adjustment) {
    g_autoptr(GPtrArray) places = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < bill->lines->len && places->len <= PLACES_SHOWN; i++) {
        const Line *line = &g_array_index(bill->lines, Line, i);
        if (line->doubt != doubt || line->adjustment != adjustment)
            continue;
        g_autoptr(GString) place = g_string_new(NULL);
        g_string_printf(place, "%s on %s/%s", line->resource, line->cluster ? line->cluster : "?",
                        line->queue ? line->queue : "?");
        if (adjustment)
            g_string_append_printf(place, " in %s", period_label(line->period, bill->scope->zone));
        if (!g_ptr_array_find_with_equal_func(places, place->str, g_str_equal, NULL))
            g_ptr_array_add(places, g_strdup(places->len < PLACES_SHOWN ? place->str : "and more"));
    }
    g_ptr_array_add(places, NULL);
    return places->len > 1 ? g_strjoinv(", ", (char **)places->pdata) : NULL;
}

static void object_to_doubts(const Bill *bill, GArray *objections) {
    static const char *const formats[DOUBT_COUNT] = {
        [DOUBT_NO_PRICE] = "There is no price for %s. Add a row to the rate card, with a price of 0 if it is free. "
                           "Accepted as it is, it is not charged.",
        [DOUBT_NO_QUANTITY] = "For some runs the export does not say how much they held: %s. Import a fuller export.",
        [DOUBT_ASSUMED] = "LSF memory is not invoiced while its unit or scope is assumed: %s. Set lsf_mem_unit and "
                          "lsf_mem_scope under [cluster].",
    };
    for (Doubt doubt = DOUBT_NO_PRICE; doubt < DOUBT_COUNT; doubt++) {
        const ObjectionKind kind = doubt == DOUBT_NO_PRICE ? OBJECTION_UNPRICED : OBJECTION_UNKNOWN;
        g_autofree char *own = doubtful_places(bill, doubt, false), *late = doubtful_places(bill, doubt, true);
        if (own)
            objections_add(objections, kind, formats[doubt], own);
        if (late && doubt == DOUBT_NO_PRICE)
            objections_add(
                objections, kind,
                "Runs of an earlier period have no price on its terms: %s. Add a row to the rate card, and charge "
                "that period again with `invoice --reissue`.",
                late);
        else if (late)
            objections_add(objections, kind, formats[doubt], late);
    }
}

static void object_to_funds(const Bill *bill, GArray *objections) {
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < bill->lines->len; i++) {
        const Line *line = &g_array_index(bill->lines, Line, i);
        const char *name = line->project ? line->project : line->payer;
        char day[TIME_TEXT_SIZE];
        if (line->unfunded && line_amount(line) > 0 && g_hash_table_add(seen, (void *)name))
            objections_add(objections, OBJECTION_FUNDS,
                           "The funds of %s do not make 100%% on %s, when it has charges. Mend the funds list%s. "
                           "Accepted as it is, the rest goes to the payer's own fund code.",
                           name, calendar_label(bill->scope->zone, BY_DAY, line->unfunded, day),
                           line->adjustment ? ", and issue that period again with --reissue" : "");
    }
}

/* A row that would price the owner if what its export leaves out were what the row names. */
static const Rate *undecided_among(const GPtrArray *rates, const Owner *owner, bool lacks_qos) {
    for (size_t i = 0; rates && i < rates->len; i++) {
        const Rate *rate = rates->pdata[i];
        Owner fuller = *owner;
        fuller.qos = lacks_qos ? rate->qos : owner->qos;
        fuller.queue = owner->queue ? owner->queue : rate->queue;
        if (!rate_matches(rate, owner) && rate_matches(rate, &fuller))
            return rate;
    }
    return NULL;
}

static void object_to_undecided_rates(const Bill *bill, GArray *objections) {
    const RateCard *card = bill->tariff->terms.rates;
    /* The rows that name a QOS or queue. Those without a project are under NULL, and also under their queue. */
    g_autoptr(GHashTable) by_project = multimap_new(NULL, NULL), by_queue = multimap_new(NULL, NULL);
    for (guint i = 0; i < card->rates->len; i++) {
        const Rate *rate = &g_array_index(card->rates, Rate, i);
        if ((!rate->qos && !rate->queue) || rate->from >= bill->usage->period.to)
            continue;
        multimap_add(by_project, rate->project, rate);
        if (!rate->project)
            multimap_add(by_queue, rate->queue, rate);
    }
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    const Rate *undecided = NULL;
    for (size_t i = 0; i < bill->usage->cells->len && !undecided; i++) {
        const UsageCell *cell = bill->usage->cells->pdata[i];
        const BillingAccount *account = cell->slice->account;
        const bool lacks_qos = !account->owner.qos && cluster_traits(account->owner.cluster)->has_qos;
        if (!cell->selected || cell->reservation || cell->charges->len == 0 || (!lacks_qos && account->queue) ||
            !g_hash_table_add(seen, (void *)account))
            continue;
        const GPtrArray *candidates[] = {g_hash_table_lookup(account->queue ? by_queue : by_project, NULL),
                                         g_hash_table_lookup(by_queue, account->queue),
                                         g_hash_table_lookup(by_project, account->project)};
        for (size_t j = 0; j < G_N_ELEMENTS(candidates) && !undecided; j++)
            undecided = undecided_among(candidates[j], &account->owner, lacks_qos);
    }
    if (undecided)
        objections_add(objections, OBJECTION_UNKNOWN,
                       "%s:%" G_GINT64_FORMAT ": this price depends on a queue or QOS, which the export of some runs "
                       "does not give. Import an export that has Partition and QOS.",
                       card->file, undecided->line);
}

static void object_to_owners(const Bill *bill, GArray *objections) {
    bool no_project = false, uncounted = false;
    for (size_t i = 0; i < bill->usage->cells->len; i++) {
        const UsageCell *cell = bill->usage->cells->pdata[i];
        const BillingAccount *account = cell->slice->account;
        if (!cell->selected || cell->reservation)
            continue;
        no_project |= !account->project && !account->member;
        for (guint j = 0; account->allocations && j < account->allocations->len; j++)
            uncounted |= cell->slice->units[j].incomplete &&
                         ((const Allocation *)account->allocations->pdata[j])->kind == ALLOCATION_PREPAID;
    }
    if (no_project)
        objections_add(objections, OBJECTION_UNKNOWN,
                       "Some runs have no project, so nobody can be invoiced for them. Import an export that has "
                       "Account, or give their users a payer on the project list.");
    if (uncounted)
        objections_add(objections, OBJECTION_UNKNOWN,
                       "Some runs should draw prepaid billing units or nodes, but their export does not give those. "
                       "Import an export that has AllocTRES.");
}

static void object_to_settings(const Bill *bill, GArray *objections) {
    g_autofree char *stray = settings_stray_sections(bill->scope->settings);
    if (stray)
        objections_add(objections, OBJECTION_UNKNOWN,
                       "The settings have %s, but the ledger has no such cluster, so they do not apply. Mend the name.",
                       stray);
    const GPtrArray *unfound = bill->history->unfound_jobs;
    for (guint i = 0; i < unfound->len && !filter_is_personal(bill->scope->filter); i++)
        objections_add(objections, OBJECTION_UNKNOWN, "%s Accepted as it is, the row waits.",
                       (const char *)unfound->pdata[i]);
}

/* `since` says that the period was invoiced earlier. */
static bool object_to_gaps(const Scope *scope, Period period, const char *since, GArray *objections, GError **error) {
    const GPtrArray *clusters = runs_clusters(scope->runs);
    if (clusters->len == 0)
        objections_add(objections, OBJECTION_GAPS, "Nothing has been imported.");
    for (size_t i = 0; i < clusters->len; i++) {
        const Cluster *cluster = clusters->pdata[i];
        if (!filter_passes_cluster(scope->filter, cluster))
            continue;
        g_autoptr(GArray) gaps = imports_gaps(scope->ledger, cluster, period, error);
        if (!gaps)
            return false;
        if (gaps->len)
            objections_add(objections, OBJECTION_GAPS,
                           "%sNo import is known to cover %s%s on cluster %s. Import that time with --covers FROM,TO.",
                           since, period_label(g_array_index(gaps, Period, 0), scope->zone),
                           gaps->len > 1 ? " and later gaps" : "", cluster->name);
    }
    return true;
}

/* How an export is read is no term that can be frozen: a wrong unit must be put right. But never unawares. */
static void object_to_changed_settings(const Bill *bill, const IssuedPeriod *issued, GArray *objections) {
    const GArray *frozen = editions_for_payer(issued->editions, NULL)->terms.cluster_settings;
    for (guint i = 0; i < frozen->len; i++) {
        const ClusterSetting *then = &g_array_index(frozen, ClusterSetting, i);
        const char *now = terms_cluster_setting(&bill->tariff->terms, then->cluster, then->key);
        if (now != then->value && !g_str_equal(then->key, "lsf_license_hours"))
            objections_add(objections, OBJECTION_CHANGED,
                           "%s of cluster %s was %s when %s was invoiced, and is now %s. Accepted, that period is "
                           "adjusted to the new value.",
                           then->key, then->cluster, then->value, period_label(issued->period, bill->scope->zone),
                           now ? now : "not set");
    }
}

/* A refund may only mean that runs were taken out of the ledger. */
static bool object_to_refund(const Bill *bill, Period period, const char *cluster, GArray *objections, GError **error) {
    const Scope *scope = bill->scope;
    g_autoptr(Filter) filter = filter_new(scope->runs);
    filter_add(filter,
               (Condition){keys_find(scope->keys, span_of("cluster"), false, NULL), (char *[]){(char *)cluster, NULL}});
    const Scope of_cluster = scope_with_filter(scope, filter);
    return object_to_gaps(&of_cluster, period, "An invoiced period would be refunded. ", objections, error);
}

static bool object_to_adjustments(const Bill *bill, GArray *objections, GError **error) {
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < bill->lines->len; i++) {
        const Line *line = &g_array_index(bill->lines, Line, i);
        if (!line->adjustment || line->brought_forward || line->kind != ITEM_USAGE || line_amount(line) == 0 ||
            line->period.from == bill->usage->period.from)
            continue;
        if (g_hash_table_add(seen, g_strdup_printf("%" G_GINT64_FORMAT, line->period.from)))
            object_to_changed_settings(bill, periods_overlapping(bill->history->issued, line->period), objections);
        if (line->amount < 0 &&
            g_hash_table_add(seen, g_strdup_printf("%" G_GINT64_FORMAT " %s", line->period.from, line->cluster)) &&
            !object_to_refund(bill, line->period, line->cluster, objections, error))
            return false;
    }
    return true;
}

static bool drop_those_accepted_for_good(Ledger *ledger, GArray *objections, GError **error) {
    for (guint i = objections->len; i-- > 0;) {
        const Objection *objection = &g_array_index(objections, Objection, i);
        bool accepted = false;
        if ((objection->kind == OBJECTION_NAMES || objection->kind == OBJECTION_CHANGED) &&
            !periods_was_accepted(ledger, objection_names[objection->kind], objection->record, &accepted, error))
            return false;
        if (accepted)
            g_array_remove_index(objections, i);
    }
    return true;
}

GArray *bill_objections(const Bill *bill, GError **error) {
    const Scope *scope = bill->scope;
    g_autoptr(GArray) objections = g_array_new(false, false, sizeof(Objection));
    g_array_set_clear_func(objections, objection_clear);
    object_to_doubts(bill, objections);
    object_to_owners(bill, objections);
    object_to_undecided_rates(bill, objections);
    object_to_settings(bill, objections);
    if (!filter_is_personal(scope->filter) && !names_object(bill, objections, error))
        return NULL;
    object_to_funds(bill, objections);
    int64_t rejects;
    if (!object_to_adjustments(bill, objections, error) || !imports_open_rejects(scope->ledger, &rejects, error))
        return NULL;
    if (rejects > 0)
        objections_add(objections, OBJECTION_REJECTS,
                       "Rejected rows may hold usage (%" G_GINT64_FORMAT " unresolved). Retry or dismiss them with "
                       "`jobledger rejects`.",
                       rejects);
    if (scope->period_given && !object_to_gaps(scope, scope->period, "", objections, error))
        return NULL;
    if (scope->period_given && scope->period.to > scope->now)
        objections_add(objections, OBJECTION_UNFINISHED, "The period has not ended.");
    return drop_those_accepted_for_good(scope->ledger, objections, error) ? g_steal_pointer(&objections) : NULL;
}
