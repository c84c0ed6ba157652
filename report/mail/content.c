#include "report/mail/content.h"

#include "report/advice/script.h"
#include "report/advice/words.h"
#include "report/invoice/words.h"

enum { WAITS_SHOWN = 4, USERS_SHOWN = 15 };

#define STANDING_NAMES                                                                                                 \
    "jobs cpu_hours cpu_efficiency measured_share idle_hours mem_efficiency gpu_hours jobs_before cpu_hours_before "   \
    "cpu_efficiency_before measured_share_before idle_hours_before mem_efficiency_before gpu_hours_before"

const Vocabulary MAIL_VOCABULARY[] = {
    {NULL, "site period previous_period only reply_to name about for_admins has_before has_gpus partly_measured "
           "finding_count more_findings wait_hours waited_for_room has_inferred follow_up_count followed_count "
           "as_of has_report alert_nearly_used alert_used_up alert_expiring review_differs review_cpu_efficiency "
           "review_mem_efficiency " STANDING_NAMES},
    {"findings",
     "number title user cluster project queue job_name evidence example requested suggested wasted unit "
     "amount share change remove idle_cpus spare_memory out_of_memory long_time_limit idle_gpus stranded_cpus "
     "repeated_failures memory_over_request idle_session timeouts"},
    {"hints", "hint"},
    {"balances", "project prepaid awarded used left over used_share last_day runs_out expired incomplete"},
    {"resources", "resource is_memory is_gpu licence measured hours hours_before efficiency efficiency_before"},
    {"waits", "reason hours share inferred"},
    {"follow_ups",
     "title user job_name then suggested followed unchanged failures_rose more_at_once request request_before "
     "runs runs_before at_once at_once_before batch_jobs batch_jobs_before batch_time "
     "batch_time_before failed failed_before"},
    {"users", "user times_told share amount " STANDING_NAMES},
    {NULL, NULL},
};

static void set_pair(Fields *fields, const char *name, Human now, const char *name_before, Human before) {
    fields_set(fields, name, now.text);
    fields_set(fields, name_before, before.text);
}

/* Sets NAME and NAME_before from one member of two structs. */
#define SET_PAIR(fields, name, human, now, before, member)                                                             \
    set_pair(fields, name, human((now)->member), name "_before", human((before)->member))

static void set_standing(Fields *fields, const Standing *now, const Standing *before) {
    static const Standing NOTHING = {UNKNOWN, NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN};
    before = before->jobs != 0 ? before : &NOTHING;
    SET_PAIR(fields, "jobs", human_count, now, before, jobs);
    SET_PAIR(fields, "cpu_hours", human_number, now, before, cpu_hours);
    SET_PAIR(fields, "cpu_efficiency", human_ratio, now, before, cpu_efficiency);
    SET_PAIR(fields, "measured_share", human_ratio, now, before, measured_share);
    SET_PAIR(fields, "idle_hours", human_number, now, before, idle_hours);
    SET_PAIR(fields, "mem_efficiency", human_ratio, now, before, mem_efficiency);
    SET_PAIR(fields, "gpu_hours", human_number, now, before, gpu_hours);
}

static void set_job_name(Fields *fields, const char *name, const Language *language) {
    g_autofree char *shown = finding_jobs_name(name, language);
    fields_set(fields, "job_name", shown);
}

static void set_quantity(Fields *fields, const char *name, FindingKind kind, int64_t value, const Language *language) {
    fields_set(fields, name, value != UNKNOWN ? finding_quantity(kind, value, language).text : NULL);
}

static void set_finding(Fields *fields, const Finding *finding, const Settings *settings, const Language *language) {
    const Owner *owner = finding->example->owner;
    fields_flag(fields, finding_titles[finding->kind].word, true);
    fields_set(fields, "title", tr(language, finding_titles[finding->kind].title));
    fields_set(fields, "user", owner->user);
    fields_set(fields, "cluster", owner->cluster->name);
    fields_set(fields, "project", finding->project);
    fields_set(fields, "queue", finding->queue);
    set_job_name(fields, finding->script, language);
    g_autofree char *evidence = finding_evidence(finding, language);
    fields_set(fields, "evidence", evidence);
    g_autoptr(GString) example = g_string_new(NULL);
    run_append_id(finding->example, example);
    fields_set(fields, "example", example->str);
    set_quantity(fields, "requested", finding->kind, finding->requested, language);
    set_quantity(fields, "suggested", finding->kind, finding->suggested, language);
    fields_set(fields, "wasted", human_number(finding->wasted_hours).text);
    fields_set(fields, "unit", tr(language, finding_units[finding->kind].title));
    g_autofree char *amount = finding->stake.amount > 0 ? finding_money(finding->stake.amount, settings) : NULL;
    fields_set(fields, "amount", amount);
    fields_set(fields, "share", human_ratio(finding->stake.share).text);
    g_autofree char *line = script_line(finding, settings);
    fields_set(fields, script_line_goes(finding) ? "remove" : "change", line);
    g_auto(GStrv) hints = finding_hints(finding, language);
    for (char **hint = hints; *hint; hint++)
        fields_set(fields_add(fields, "hints"), "hint", *hint);
}

static void set_follow_up(Fields *fields, const FollowUp *follow_up, const Zone *zone, const Language *language) {
    const Record *after = &follow_up->after;
    const Record *before = &follow_up->before;
    fields_set(fields, "title", tr(language, finding_titles[follow_up->kind].title));
    fields_set(fields, "user", follow_up->user);
    set_job_name(fields, follow_up->name, language);
    fields_set(fields, "then", human_period(follow_up->period, zone, language).text);
    set_quantity(fields, "suggested", follow_up->kind, follow_up->suggested, language);
    fields_flag(fields, "followed", follow_up->verdict == VERDICT_FOLLOWED);
    fields_flag(fields, "unchanged", follow_up->verdict == VERDICT_UNCHANGED);
    fields_flag(fields, "failures_rose", follow_up->failures_rose);
    fields_flag(fields, "more_at_once", after->peak_running > before->peak_running);
    set_quantity(fields, "request", follow_up->kind, after->request, language);
    fields_set(fields, "request_before", finding_quantity(follow_up->kind, before->request, language).text);
    SET_PAIR(fields, "runs", human_count, after, before, jobs);
    SET_PAIR(fields, "at_once", human_count, after, before, peak_running);
    SET_PAIR(fields, "batch_jobs", human_count, after, before, batch_jobs);
    set_pair(fields, "batch_time", human_duration(after->batch_seconds, language), "batch_time_before",
             human_duration(before->batch_seconds, language));
    SET_PAIR(fields, "failed", human_ratio, after, before, failed_share);
}

static void set_follow_ups(Fields *fields, const Letter *letter, const Zone *zone, const Language *language) {
    int64_t followed = 0;
    for (guint i = 0; i < letter->follow_ups->len; i++) {
        const FollowUp *follow_up = letter->follow_ups->pdata[i];
        followed += follow_up->verdict == VERDICT_FOLLOWED;
        set_follow_up(fields_add(fields, "follow_ups"), follow_up, zone, language);
    }
    fields_set(fields, "follow_up_count", human_count(letter->follow_ups->len).text);
    fields_set(fields, "followed_count", human_count(followed).text);
}

static void set_waits(Fields *fields, const Briefing *briefing, const Language *language) {
    bool has_inferred = false;
    bool for_room = false;
    /* Less than an hour in a whole period is not worth the reader's time. */
    for (guint i = 0; briefing->wait_hours >= 1 && i < MIN(briefing->waits->len, WAITS_SHOWN); i++) {
        const WaitShare *wait = &g_array_index(briefing->waits, WaitShare, i);
        Fields *item = fields_add(fields, "waits");
        fields_set(item, "reason", tr(language, wait_titles[wait->category].title));
        fields_set(item, "hours", human_number(wait->hours).text);
        fields_set(item, "share", human_ratio(wait->share).text);
        fields_flag(item, "inferred", wait->inferred);
        has_inferred |= wait->inferred;
        for_room |= i == 0 && wait_is_for_room(wait->category);
    }
    fields_set(fields, "wait_hours", human_number(briefing->wait_hours).text);
    fields_flag(fields, "has_inferred", has_inferred);
    fields_flag(fields, "waited_for_room", for_room);
}

static void set_users(Fields *fields, const GArray *users, const Settings *settings) {
    for (guint i = 0; i < MIN(users->len, USERS_SHOWN); i++) {
        const UserStanding *user = &g_array_index(users, UserStanding, i);
        if (!(user->stake.share > 0))
            continue;
        Fields *item = fields_add(fields, "users");
        g_autofree char *amount = user->stake.amount > 0 ? finding_money(user->stake.amount, settings) : NULL;
        fields_set(item, "user", user->login);
        fields_set(item, "share", human_ratio(user->stake.share).text);
        fields_set(item, "amount", amount ? amount : human_number(NAN).text);
        fields_set(item, "times_told", human_count(user->times_told).text);
        set_standing(item, &user->now, &user->before);
    }
}

static void set_resources(Fields *fields, const GArray *resources) {
    for (guint i = 0; i < resources->len; i++) {
        const ResourceStanding *standing = &g_array_index(resources, ResourceStanding, i);
        Fields *item = fields_add(fields, "resources");
        Span licence = span_of(standing->resource);
        fields_set(item, "resource", standing->resource);
        fields_flag(item, "is_memory", g_str_equal(standing->resource, "mem_gib"));
        fields_flag(item, "is_gpu", g_str_equal(standing->resource, "gpu"));
        fields_set(item, "licence", span_take(&licence, "license:") ? licence.at : NULL);
        fields_flag(item, "measured", !isnan(standing->efficiency));
        set_pair(item, "hours", human_number(standing->hours), "hours_before", human_number(standing->hours_before));
        set_pair(item, "efficiency", human_ratio(standing->efficiency), "efficiency_before",
                 human_ratio(standing->efficiency_before));
    }
}

static void set_review_figures(Fields *fields, const Standing *now) {
    const Human cpu = human_ratio(now->plain_cpu_efficiency), memory = human_ratio(now->plain_mem_efficiency);
    fields_set(fields, "review_cpu_efficiency", cpu.text);
    fields_set(fields, "review_mem_efficiency", memory.text);
    fields_flag(fields, "review_differs",
                strcmp(cpu.text, human_ratio(now->cpu_efficiency).text) != 0 ||
                    strcmp(memory.text, human_ratio(now->mem_efficiency).text) != 0);
}

static void set_amount(Fields *fields, const char *name, const Balance *balance, Decimal amount,
                       const MailContext *context, const Language *language) {
    const char *currency = settings_text(context->settings, "billing.currency");
    g_autofree char *text = billing_quantity_text(amount, balance->unit, currency, context->decimals, language);
    fields_set(fields, name, text);
}

static void add_balance(Fields *fields, const Balance *balance, const MailContext *context, const Language *language) {
    Fields *item = fields_add(fields, "balances");
    fields_set(item, "project", balance->name);
    fields_flag(item, "prepaid", balance->kind == ALLOCATION_PREPAID);
    fields_flag(item, "expired", balance->state == BALANCE_EXPIRED);
    fields_flag(item, "incomplete", balance->omitted != 0);
    set_amount(item, "awarded", balance, balance->amount, context, language);
    set_amount(item, "used", balance, balance->used, context, language);
    if (balance->left != 0)
        set_amount(item, balance->left > 0 ? "left" : "over", balance, ABS(balance->left), context, language);
    fields_set(item, "used_share", human_ratio(balance_used_share(balance)).text);
    if (balance->period.to < TIME_MAX)
        fields_set(item, "last_day", human_date(balance->period.to - 1, context->zone).text);
    if (balance->runs_out != UNKNOWN)
        fields_set(item, "runs_out", human_date(balance->runs_out, context->zone).text);
}

static Fields *common_fields(const MailContext *context) {
    Fields *fields = fields_new();
    fields_set(fields, "site", settings_text(context->settings, "report.site_name"));
    fields_set(fields, "reply_to", context->reply_to);
    fields_set(fields, "as_of", human_date(context->as_of, context->zone).text);
    return fields;
}

Fields *alert_fields(const Balance *balance, AlertKind kind, const char *name, const MailContext *context,
                     const Language *language) {
    Fields *fields = common_fields(context);
    fields_set(fields, "name", name);
    fields_flag(fields, "alert_nearly_used", kind == ALERT_NEARLY_USED);
    fields_flag(fields, "alert_used_up", kind == ALERT_USED_UP);
    fields_flag(fields, "alert_expiring", kind == ALERT_EXPIRING);
    add_balance(fields, balance, context, language);
    return fields;
}

Fields *letter_fields(const Letter *letter, const MailContext *context, const Language *language) {
    const Briefing *briefing = letter->briefing;
    Fields *fields = common_fields(context);
    for (guint i = 0; letter->balances && i < letter->balances->len; i++)
        add_balance(fields, letter->balances->pdata[i], context, language);
    fields_flag(fields, "has_report", letter->has_report);
    fields_set(fields, "period", human_period(context->period, context->zone, language).text);
    fields_set(fields, "previous_period",
               human_period(period_previous(context->period, context->zone), context->zone, language).text);
    fields_set(fields, "only", context->only);
    const bool greets_by_login = !letter->name && !letter->is_digest;
    fields_set(fields, "name", greets_by_login ? letter->about : letter->name);
    fields_set(fields, "about", letter->about);
    fields_flag(fields, "for_admins", !letter->about);
    set_standing(fields, &briefing->now, &briefing->before);
    set_review_figures(fields, &briefing->now);
    set_resources(fields, briefing->resources);
    fields_flag(fields, "has_before", briefing->before.jobs != 0);
    fields_flag(fields, "has_gpus", briefing->now.gpu_hours > 0 || briefing->before.gpu_hours > 0);
    fields_flag(fields, "partly_measured", briefing->now.measured_share < 0.95);
    fields_set(fields, "finding_count", human_count(briefing->findings->len).text);
    fields_flag(fields, "more_findings", briefing->findings->len > letter->findings->len);
    for (guint i = 0; i < letter->findings->len; i++) {
        Fields *item = fields_add(fields, "findings");
        fields_set(item, "number", human_count(i + 1).text);
        set_finding(item, letter->findings->pdata[i], context->settings, language);
    }
    set_follow_ups(fields, letter, context->zone, language);
    set_waits(fields, briefing, language);
    if (letter->is_digest)
        set_users(fields, briefing->users, context->settings);
    return fields;
}
