#include "analyze/billing/charger.h"

const Label treatment_labels[] = {{"billed", N_("billed")},
                                  {"waived", N_("waived")},
                                  {"waived_refunded", N_("waived: refunded")},
                                  {"waived_not_billable", N_("waived: not billable")},
                                  {"unpriced", N_("unpriced")},
                                  {"held_runaway", N_("held: runaway")},
                                  {"held_unlisted", N_("held: project not listed")},
                                  {NULL, NULL}};

/* A JobCredit, and the accounts that it has moved runs to. */
typedef struct {
    const JobCredit *credit;
    GHashTable *accounts; /* by the Owner of the runs */
} CreditedJob;

struct Charger {
    ChargerSpec spec;
    ReadyEdition *editions;
    GPtrArray *accounts;
    BillingAccount **by_owner; /* NULL until asked for */
    GHashTable *credited;      /* a job's number to a GArray of CreditedJob */
    GHashTable *moved_from;    /* a set of projects */
};

static bool read_waived_states(const char *list, bool *waived, GError **error) {
    g_autofree char *upper = g_ascii_strup(list ? list : "", -1);
    g_auto(GStrv) words = text_split(upper, ",; \t");
    for (char **word = words; *word; word++) {
        const State state = state_from_name(span_of(*word));
        if (state != STATE_OTHER)
            waived[state] = true;
        else if (!g_str_equal(*word, "NONE"))
            return fail(error, "waived_states under [billing]: %s is not a state such as NODE_FAIL", *word);
    }
    return true;
}

static void account_free(void *data) {
    BillingAccount *account = data;
    g_clear_pointer(&account->allocations, g_ptr_array_unref);
    g_free(account);
}

static void credited_job_clear(void *job) {
    g_hash_table_unref(((CreditedJob *)job)->accounts);
}

static void index_job_credit(Charger *charger, const JobCredit *credit) {
    GArray *jobs = g_hash_table_lookup(charger->credited, GUINT_TO_POINTER(credit->job));
    if (!jobs) {
        jobs = g_array_new(false, false, sizeof(CreditedJob));
        g_array_set_clear_func(jobs, credited_job_clear);
        g_hash_table_insert(charger->credited, GUINT_TO_POINTER(credit->job), jobs);
    }
    const CreditedJob job = {credit, g_hash_table_new(NULL, NULL)};
    g_array_append_val(jobs, job);
    if (credit->move_to)
        g_hash_table_add(charger->moved_from, (void *)credit->project);
}

Charger *charger_new(ChargerSpec spec, const Runs *runs, GError **error) {
    g_autoptr(Charger) charger = g_new(Charger, 1);
    *charger = (Charger){.spec = spec,
                         .editions = g_new0(ReadyEdition, spec.editions->len + 1),
                         .accounts = g_ptr_array_new_with_free_func(account_free),
                         .by_owner = g_new0(BillingAccount *, runs_owners(runs)->len),
                         .credited = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref),
                         .moved_from = g_hash_table_new(g_str_hash, g_str_equal)};
    for (guint i = 0; i < spec.editions->len; i++) {
        ReadyEdition *ready = &charger->editions[i];
        ready->edition = &g_array_index(spec.editions, Edition, i);
        ready->terms = &ready->edition->terms;
        ready->prices_gpus = rate_card_prices(ready->terms->rates, "gpu");
        ready->prices_licenses = rate_card_prices(ready->terms->rates, "license:");
        if (!read_waived_states(ready->terms->waived_states, ready->waived, error))
            return NULL;
    }
    for (guint i = 0; i < spec.job_credits->len; i++)
        index_job_credit(charger, &g_array_index(spec.job_credits, JobCredit, i));
    return g_steal_pointer(&charger);
}

void charger_free(Charger *charger) {
    if (!charger)
        return;
    g_free(charger->editions);
    g_ptr_array_unref(charger->accounts);
    g_free(charger->by_owner);
    g_hash_table_unref(charger->credited);
    g_hash_table_unref(charger->moved_from);
    g_free(charger);
}

/* Interned, or NULL. Without a project list, each project pays for itself. */
static const char *payer_under(const Terms *terms, const Owner *owner) {
    if (project_list_members(terms->projects)->len == 0)
        return g_intern_string(owner->project);
    const Payer *payer = project_list_find(terms->projects, owner);
    return payer ? g_intern_string(payer->id) : NULL;
}

static bool takes_over(const Edition *edition, const char *payer_before, const char *payer) {
    switch (edition->reach) {
    case EDITION_FOR_PAYERS:
        return edition_names(edition, payer_before) || edition_names(edition, payer);
    case EDITION_FOR_UNLISTED:
        return !payer_before && payer;
    default:
        return true;
    }
}

static void choose_edition(const Charger *charger, BillingAccount *account) {
    account->edition = charger->editions;
    for (const ReadyEdition *ready = charger->editions; ready->edition; ready++) {
        const char *payer = payer_under(ready->terms, &account->owner);
        if (takes_over(ready->edition, account->payer, payer)) {
            account->edition = ready;
            account->payer_before = account->payer;
            account->payer = payer;
        }
    }
}

static void add_allocations_of(BillingAccount *account, const AllocationList *list, AllocationKind kind,
                               bool of_payer) {
    const GPtrArray *rows = allocation_list_named(list, of_payer ? account->payer : account->project);
    for (guint i = 0; rows && i < rows->len; i++) {
        Allocation *row = rows->pdata[i];
        const bool is_here =
            (!row->cluster || row->cluster == account->cluster) && (!row->queue || row->queue == account->queue);
        if (row->kind != kind || row->of_payer != of_payer || !is_here)
            continue;
        if (!account->allocations)
            account->allocations = g_ptr_array_new();
        g_ptr_array_add(account->allocations, row);
    }
}

static void add_allocations_and_funds(const Charger *charger, BillingAccount *account) {
    const Terms *terms = account->edition->terms;
    for (int of_payer = false; of_payer <= true; of_payer++) {
        add_allocations_of(account, terms->allocations, ALLOCATION_PREPAID, of_payer);
        if (charger->spec.budgets)
            add_allocations_of(account, charger->spec.budgets, ALLOCATION_BUDGET, of_payer);
    }
    /* A project's funds belong to its own payer, not to one who pays for a user. */
    if (!account->member || !account->member->user)
        account->funds = fund_list_spans(terms->funds, account->project, false);
    if (!account->funds)
        account->funds = fund_list_spans(terms->funds, account->payer, true);
}

static LicenseHours license_hours_under(const Terms *terms, const char *cluster) {
    if (terms->rules == RULES_OF_FORMAT_1)
        return LICENSES_WHILE_RESERVED;
    const char *frozen = terms_cluster_setting(terms, cluster, "lsf_license_hours");
    if (!frozen)
        return LICENSES_BY_SETTING;
    return g_str_equal(frozen, "reserved") ? LICENSES_WHILE_RESERVED : LICENSES_WHOLE_RUN;
}

static BillingAccount *account_new(Charger *charger, Owner owner) {
    BillingAccount *account = g_new(BillingAccount, 1);
    *account = (BillingAccount){.owner = owner,
                                .index = charger->accounts->len,
                                .is_derived = true,
                                .project = g_intern_string(owner.project),
                                .cluster = g_intern_string(owner.cluster->name),
                                .queue = g_intern_string(owner.queue)};
    g_ptr_array_add(charger->accounts, account);
    return account;
}

BillingAccount *charger_add_account(Charger *charger, Owner owner) {
    BillingAccount *account = account_new(charger, owner);
    choose_edition(charger, account);
    const Terms *terms = account->edition->terms;
    account->member = project_list_member(terms->projects, &owner);
    const bool has_list = project_list_members(terms->projects)->len > 0;
    if (account->member) {
        account->discount = account->member->payer->discount;
        account->treatment = account->member->payer->billable ? TREAT_BILLED : TREAT_NOT_BILLABLE;
    } else if (has_list || (!account->payer && charger->spec.purpose == FOR_INVOICE)) {
        account->treatment = TREAT_UNLISTED;
    }
    account->license_hours = license_hours_under(terms, account->cluster);
    add_allocations_and_funds(charger, account);
    return account;
}

BillingAccount *charger_one_off_account(Charger *charger, const Line *one_off) {
    static const Cluster NOWHERE = {0};
    BillingAccount *account = account_new(charger, (Owner){&NOWHERE, .project = one_off->project});
    const Edition *edition = editions_for_payer(charger->spec.editions, one_off->payer);
    account->edition = &charger->editions[edition - charger->editions->edition];
    account->payer = one_off->payer;
    add_allocations_and_funds(charger, account);
    return account;
}

BillingAccount *charger_owner_account(Charger *charger, const Owner *owner) {
    if (!charger->by_owner[owner->index]) {
        charger->by_owner[owner->index] = charger_add_account(charger, *owner);
        charger->by_owner[owner->index]->is_derived = false;
    }
    return charger->by_owner[owner->index];
}

static bool credit_names_run(const JobCredit *credit, const Run *run) {
    return (credit->task == TASK_NONE || credit->task == run->task) && period_holds(credit->submitted, run->submit) &&
           g_str_equal(credit->cluster, run->owner->cluster->name) &&
           g_strcmp0(credit->project, run->owner->project) == 0;
}

/* The latest that names the run, or NULL. */
static const CreditedJob *credited_job(const Charger *charger, const Run *run) {
    if (charger->spec.job_credits->len == 0)
        return NULL;
    const GArray *jobs = g_hash_table_lookup(charger->credited, GUINT_TO_POINTER(run->job));
    for (guint i = jobs ? jobs->len : 0; i-- > 0;)
        if (credit_names_run(g_array_index(jobs, CreditedJob, i).credit, run))
            return &g_array_index(jobs, CreditedJob, i);
    return NULL;
}

BillingAccount *charger_account(Charger *charger, const Run *run) {
    const CreditedJob *job = credited_job(charger, run);
    if (!job || !job->credit->move_to)
        return charger_owner_account(charger, run->owner);
    if (!g_hash_table_contains(job->accounts, run->owner)) {
        Owner moved = *run->owner;
        moved.project = job->credit->move_to;
        g_hash_table_insert(job->accounts, (void *)run->owner, charger_add_account(charger, moved));
    }
    return g_hash_table_lookup(job->accounts, run->owner);
}

bool charger_moves_from(const Charger *charger, const char *project) {
    return project && g_hash_table_contains(charger->moved_from, project);
}

static bool is_runaway(const Charger *charger, const Terms *terms, const Run *run) {
    if (!run_is_open(run))
        return false;
    int64_t limit = run->shape->time_limit;
    if (limit == UNKNOWN && terms->rules != RULES_OF_FORMAT_1)
        limit = queue_limits_time(charger->spec.queue_limits, run->owner);
    if (limit == UNKNOWN && terms->longest_run_days > 0)
        limit = MIN(terms->longest_run_days, TIME_MAX) * DAY;
    return limit != UNKNOWN && run->elapsed - limit > MIN(terms->runaway_hours, TIME_MAX) * HOUR;
}

Treatment charger_treatment(const Charger *charger, const BillingAccount *account, const Run *run) {
    if (account->edition->waived[run->outcome->state])
        return TREAT_WAIVED;
    const CreditedJob *job = credited_job(charger, run);
    if (job && !job->credit->move_to)
        return TREAT_REFUNDED;
    if (account->treatment != TREAT_NOT_BILLABLE && is_runaway(charger, account->edition->terms, run))
        return TREAT_RUNAWAY;
    return account->treatment;
}

bool charger_prices_doubt(const Charger *charger, Doubt doubt) {
    return doubt == DOUBT_NONE || (doubt == DOUBT_ASSUMED && charger->spec.purpose == FOR_PREVIEW);
}

const PriceSet *billing_account_prices(BillingAccount *account, Time time) {
    if (!period_holds(account->prices.period, MIN(time, TIME_MAX - 1)))
        account->prices = prices_at(account->edition->terms->rates, &account->owner, time);
    return &account->prices;
}
