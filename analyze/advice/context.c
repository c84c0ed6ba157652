#include "analyze/advice/context.h"

static Thresholds read_thresholds(const Settings *settings) {
    return (Thresholds){
        .headroom = 1 + settings_number(settings, "advice.headroom_percent") / 100,
        .idle_cpu_hours = settings_number(settings, "advice.idle_cpu_hours"),
        .cpu_efficiency = settings_number(settings, "advice.cpu_efficiency_percent") / 100,
        .spare_gib_hours = settings_number(settings, "advice.spare_gib_hours"),
        .spare_gib_per_cpu = settings_number(settings, "advice.spare_gib_per_cpu"),
        .memory_efficiency = settings_number(settings, "advice.memory_efficiency_percent") / 100,
        .excess_gib_hours = settings_number(settings, "advice.excess_gib_hours"),
        .spare_limit_cpu_hours = settings_number(settings, "advice.spare_limit_cpu_hours"),
        .time_limit_use = settings_number(settings, "advice.time_limit_percent") / 100,
        .idle_gpu_hours = settings_number(settings, "advice.idle_gpu_hours"),
        .gpu_busy = settings_number(settings, "advice.gpu_busy_percent") / 100,
        .session_hours = settings_number(settings, "advice.session_hours"),
        .session_gib = settings_number(settings, "advice.session_gib"),
        .lost_cpu_hours = settings_number(settings, "advice.lost_cpu_hours"),
        .least_runs = settings_count(settings, "advice.least_runs"),
        .least_days = settings_count(settings, "advice.least_days"),
    };
}

static void number_people(AdviceContext *context) {
    const GPtrArray *owners = runs_owners(context->scope.runs);
    g_autoptr(GHashTable) numbers = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    context->people = g_new0(guint, owners->len);
    context->queues = g_new0(const char *, owners->len);
    for (guint i = 0; i < owners->len; i++) {
        const Owner *owner = owners->pdata[i];
        char *key = g_strdup_printf("%" G_GINT64_FORMAT " %s", owner->cluster->id, owner->user ? owner->user : "");
        guint from_one = GPOINTER_TO_UINT(g_hash_table_lookup(numbers, key));
        if (from_one == 0)
            from_one = ++context->person_count;
        g_hash_table_insert(numbers, key, GUINT_TO_POINTER(from_one));
        context->people[i] = from_one - 1;
        context->queues[i] = g_intern_string(owner->queue);
    }
}

AdviceContext *advice_context_new(const Scope *scope, GError **error) {
    Waste *waste = waste_new(scope, error);
    if (!waste)
        return NULL;
    AdviceContext *context = g_new(AdviceContext, 1);
    *context = (AdviceContext){*scope, read_thresholds(scope->settings), waste,
                               keys_find(scope->keys, span_of("app"), false, NULL)};
    number_people(context);
    return context;
}

void advice_context_free(AdviceContext *context) {
    if (!context)
        return;
    waste_free(context->waste);
    g_free(context->people);
    g_free(context->queues);
    g_free(context);
}

/* A person's lot goes by their name, so that it does not depend on the order of imports. */
RunPiles *advice_deal(const AdviceContext *context, Period period, GError **error) {
    const GPtrArray *owners = runs_owners(context->scope.runs);
    g_autofree bool *wanted = g_new0(bool, context->person_count + 1);
    for (guint i = 0; i < owners->len; i++)
        wanted[context->people[i]] |= filter_passes_owner(context->scope.filter, owners->pdata[i]);
    g_autofree bool *selected = g_new0(bool, owners->len + 1);
    g_autofree uint8_t *lots = g_new0(uint8_t, owners->len + 1);
    bool everyone = true;
    for (guint i = 0; i < owners->len; i++) {
        const char *user = ((const Owner *)owners->pdata[i])->user;
        selected[i] = wanted[context->people[i]];
        everyone &= selected[i];
        lots[i] = (uint8_t)(g_str_hash(user ? user : "") % ADVICE_LOTS);
    }
    g_autoptr(RunPiles) piles = run_piles_new(lots, ADVICE_LOTS);
    const RunSelection selection = {everyone ? NULL : selected, UNKNOWN};
    if (!runs_select(context->scope.runs, period, WITH_TEXT, selection, run_piles_add, piles, error) ||
        !run_piles_close(piles, error))
        return NULL;
    return g_steal_pointer(&piles);
}
